//! `zspv run` on every stage and resource of a renderer, as small scenes in `tests/renderer`.
//!
//! A scene is GLSL, and `SCENE.zig` if that is there. Both must give what the table says. The entry point of
//! `SCENE.NAME.STAGE` is called `NAME`, and any other `main`.

use std::path::{Path, PathBuf};

use serde_json::Value;
use zspv::spirv::{LinkOptions, Module, link};

use crate::examples::decode_png;
use crate::support::{Scratch, glslang, path, results, skip, text, validate, zspv};

/// One run of a scene.
#[derive(Clone, Copy)]
struct Run {
    /// `$` stands for the directory of the scenes.
    arguments: &'static str,
    /// The flag that chooses it, if it is not the first.
    device: &'static str,
    /// The rows of `out.png`, between spaces. A pixel is the first letter of its colour, and a dot if it is black.
    picture: &'static str,
    /// An object with some of the results that are printed, or saved as `NAME.json`.
    values: &'static str,
    /// What some devices lack. They must then say so.
    optional: Option<&'static str>,
}

const fn draws(arguments: &'static str, picture: &'static str) -> Run {
    Run { arguments, device: "", picture, values: "{}", optional: None }
}

const fn gives(arguments: &'static str, values: &'static str) -> Run {
    Run { arguments, device: "", picture: "", values, optional: None }
}

impl Run {
    const fn and(self, values: &'static str) -> Self {
        Self { values, ..self }
    }

    /// The run on a device, and the same in the interpreter.
    const fn also_interpreted(self) -> [Self; 2] {
        [self, Self { device: "--device interpreter", ..self }]
    }

    const fn unless_lacking(self, feature: &'static str) -> Self {
        Self { optional: Some(feature), ..self }
    }
}

/// Each row is a test: the scene, its GLSL in the order of the module, the flags that its Zig needs, and its runs.
macro_rules! scenes {
    ($($scene:ident: $files:literal, $zig_flags:literal => $runs:expr;)*) => {
        $(#[test]
        fn $scene() {
            check_scene(stringify!($scene), $files, $zig_flags, &$runs);
        })*
    };
}

scenes! {
    tessellated_triangles: "corners.vert patches.tesc tessellated_triangles.tese facing.frag", "" => [
        draws("--size 4x4 --set points=0,0 --set corner=[-1,-1],[1.1,-1],[-1,1.1],[0,0]", "mmmm mmm. mm.. m...").and(r#"{"points":[5,4]}"#),
    ];
    tessellated_quads: "corners.vert patches.tesc tessellated_quads.tese facing.frag", "" => [
        draws("--size 4x2 --set points=0,0 --set corner=[-1,-1],[0,-1],[-1,1],[0,1],[1,0],[0.5,0],[1,1],[0.5,1]", "rr.. rr.c")
            .and(r#"{"points":[6,4]}"#),
    ];
    tessellated_isolines: "corners.vert patches.tesc tessellated_isolines.tese tint.frag", "" => [
        draws("--size 3x8 --set points=0,0 --set corner=[-2,-0.875],[2,-0.875],[-2,1.125],[2,1.125]", "rrr ... rrr ... rrr ... rrr ...")
            .and(r#"{"points":[4,5]}"#),
    ];
    tessellated_points: "corners.vert tessellated_points.tesc tessellated_points.tese tessellated_points.frag", "" => [
        draws("--size 8x4 --patch-size 2 --set corner=[-1,0],[0.75,0]", ".bm.bm.. .cw.cw.. .bm.bm.. .cw.cw.."),
        draws("--size 8x4 --set corner=[[0.125,0]]", "..bm.bm. ..cw.cw. ..bm.bm. ..cw.cw."),
    ];
    geometry_layers: "corners.vert geometry_layers.geom tint.frag", "" => [
        draws("--size 2x2 --layers 2 --set corner=[-1,-1],[1.1,-1],[-1,1.1]", "rr r. yy .y"),
    ];
    geometry_viewports: "corners.vert geometry_viewports.geom geometry_viewports.frag", "" => [
        draws("--size 4x2 --viewports 2 --set corner=[0,-1],[-1,0]", ".r.. ..g."),
    ];
    geometry_lines: "corners.vert geometry_lines.geom tint.frag", "" => [
        draws("--size 2x4 --set corner=[-2,0.75],[-2,-0.25],[2,-0.25],[2,0.75]", ".. ww .. gg"),
    ];
    views: "views.vert tint.frag", "" => [draws("--size 2x1 --layers 2", "bb cc")];
    views_of_patches: "corners.vert patches.tesc tessellated_quads.tese views_of_patches.geom tint.frag", "" => [
        draws("--size 2x1 --layers 2 --set points=0,0 --set corner=[-1,-1],[0,-1],[-1,1],[0,1]", "r. m."),
    ];
    clipping: "clipping.vert tint.frag", "" => [draws("--size 4x1 --vertices 6", "..gg")];
    meshlets: "meshlets.task meshlets.mesh meshlets.frag", "" => [
        draws("--size 4x2 --set pushed.visible=13", "r.rr g.gg"),
    ];
    rays: "rays.rgen rays.sky.rmiss rays.lit.rmiss rays.floor.rchit rays.holes.rahit rays.disc.rchit rays.round.rint \
        rays.keep.rcall rays.add.rcall", "" => [
        draws("--size 8x3 --set scene=@$/rays.json --set record=[1,1,1] --set add:record.colour=0,0,1", "wggwrrw. wccwrrw. wwwwwwwb"),
        draws("--set picture=8x3 --set scene=@$/rays.json --set scene.opaque=true", ".gg.rr.. .gg.rr.. ........"),
    ];
    ray_groups: "ray_groups.rgen ray_groups.numbers.rchit ray_groups.corner.rchit", "" => [
        gives(
            "--size 4x1 --set hits=zeros:4 --set scene=@$/ray_groups.json",
            r#"{"hits":[[0.0,9.0,0.0,1.0],[2.0,0.0,3.0,3.0],[1.0,0.0,0.0,5.0],[-1.0,-1.0,-1.0,-1.0]]}"#,
        ),
        gives(
            "--groups 3 --set hits=zeros:3 --set scene=@$/ray_groups.json --hit-group corner --hit-group numbers",
            r#"{"hits":[[1.0,0.0,2.0,2.0],[0.0,9.0,1.0,0.0],[1.0,0.0,0.0,0.0]]}"#,
        ),
    ];
    ray_query: "ray_query.comp", "" => [
        gives("--set hits=zeros:5 --set scene=@$/ray_query.json", r#"{"hits":[[1,10,2,0],[1,11,4,0],[2,12,7,0],[0,0,0,0],[0,0,0,0]]}"#),
        gives("--set hits=zeros:5 --set scene=[]", r#"{"hits":[[0,0,0,0],[0,0,0,0],[0,0,0,0],[0,0,0,0],[0,0,0,0]]}"#),
    ];
    ray_shadow: "ray_shadow.frag", "" => [
        draws("--size 3x2 --set scene=[0,0,1],[2.2,0,1],[0,2.2,1]", "..w .ww"),
        draws("--size 3x2 --set scene.triangles=@$/ray_shadow.csv --set scene.indices=0,1,2,2,1,3", "w.. w.."),
    ];
    buffer_arrays: "buffer_arrays.comp", "" =>
        gives(
            "--set scales=2 --set scales[1].factor=10 --set lists=1,2 --set lists[1]=7,3,7,7 --set lists[2]=4,5,6",
            r#"{"totals[0]":{"sum":0,"count":12},"totals[1]":{"sum":44,"count":0},"lists[0]":[2,2],"lists[1]":[7,30,7,7],"lists[2]":[4,5,12]}"#,
        )
        .also_interpreted();
    texture_arrays: "texture_arrays.frag", "" => [
        draws("--size 3x1 --set textures=[[[1,0,0]]] --set textures[2]=[[[0,1,0]]]", "rrg"),
    ];
    lengths: "lengths.comp", "" =>
        gives("--set numbers=1,2,3 --set COUNT=3", r#"{"numbers":{"items":[3,2,1]},"copies[2]":{"item":3}}"#)
        .also_interpreted();
    texel_buffers: "texel_buffers.comp", "" => [
        gives(
            "--set weights=2,0.5,9 --set pairs=[1,2],[3,5] --set counts=zeros:3",
            r#"{"pairs":[[4,2],[2.5,1.5]],"counts":[0,0,6]}"#,
        ),
    ];
    image_atomics: "image_atomics.comp", "" => [
        gives(
            "--groups 1 --set counts=10,5,7 --set least=[4],[4] --set sums=[1] --save counts=counts.json \
            --save least=least.json --save sums=sums.json",
            r#"{"counts":[[16,7,1]],"least":[[4],[-3]],"sums":[[3.0]]}"#,
        ),
    ];
    subpass: "subpass.frag", "" => [draws("--set albedo=[[[1,0,0],[1,1,0],[1,1,1]]] --set mask=1,1,0", "bc.")];
    dual_source: "corners.vert dual_source.frag", "" => [
        draws("--size 4x1 --set corner=[0,-9],[0,9],[-9,0],[-0.5,-9],[-0.5,9],[9,0]", "rygg"),
    ];
    components: "components.vert components.frag", "" => [
        draws("--size 4x1 --set corner=[0,-9,0],[0,9,0],[-9,0,0],[-0.5,-9,0.5],[-0.5,9,0.5],[9,0,0.5]", "ggcc")
            .and(r#"{"shaded":{"count":4}}"#),
    ];
    sparse: "sparse.frag", "" => [
        draws("--size 2x1 --set texels=@$/sparse.png --set texels.sampler=nearest --set pushed.offset=1,0", "gr"),
    ];
    dot_products: "dot_products.comp", "-mcpu vulkan_v1_2+dot_product" =>
        // The bytes are 255, 2, 3, 128 and 254, 5, 0, 1.
        gives("--set sums=zeros:8 --set words=2147681023,16778750", r#"{"sums":[64908,-116,-372,64908,-116,-372,-2147483648,-1]}"#)
        .also_interpreted();
    matrices: "matrices.comp", "" => [
        gives("--set 0=64 --set diagonal=zeros:3", r#"{"diagonal":[140.0,204.0,284.0]}"#).unless_lacking("cooperative"),
    ];
    barycentrics: "corners.vert barycentrics.frag", "" => [
        draws("--size 4x1 --set corner=[-1,0],[1,-9],[1,9]", "rr..").unless_lacking("fragmentShaderBarycentric"),
    ];
    shading_rate: "shading_rate.frag", "" => [draws("--size 2x1", "gg").unless_lacking("pipelineFragmentShadingRate")];
}

/// Compiles and links files of `tests/renderer` into `scene.spv`. `None` after a skip.
pub fn link_scene(files: &str) -> Option<Scratch> {
    link_files(&files.split_whitespace().map(|file| path("tests/renderer").join(file)).collect::<Vec<_>>())
}

pub fn link_files(files: &[PathBuf]) -> Option<Scratch> {
    let compile = |file: &PathBuf| {
        let name = Path::new(file.file_stem()?).extension().and_then(|name| name.to_str()).unwrap_or("main");
        let bytes = glslang(file, &["-e", name, "--source-entrypoint", "main"])?;
        Some(Module::decode(&bytes).unwrap())
    };
    let modules = files.iter().map(compile).collect::<Option<Vec<_>>>()?;
    let (scratch, linked) = (Scratch::new(), link(&modules, LinkOptions::default()).unwrap().encode());
    validate(&linked, Some("vulkan1.2"));
    scratch.write("scene.spv", linked);
    Some(scratch)
}

fn check_scene(scene: &str, files: &str, zig_flags: &str, runs: &[Run]) {
    if let Some(linked) = link_scene(files) {
        runs.iter().for_each(|run| check_run(&linked.path("scene.spv"), "", run));
    }
    let twin = path(&format!("tests/renderer/{scene}.zig"));
    if twin.exists() {
        let built = Scratch::new().produce(zspv().arg("build").arg(&twin).args(zig_flags.split_whitespace()).arg("-o"));
        validate(&built, Some(if zig_flags.contains("v1_6") { "vulkan1.3" } else { "vulkan1.2" }));
        for mode in ["fast", "debug"] {
            runs.iter().for_each(|run| check_run(&twin, &format!("{zig_flags} -O {mode}"), run));
        }
    }
}

fn check_run(program: &Path, flags: &str, run: &Run) {
    let (scratch, directory) = (Scratch::new(), path("tests/renderer"));
    let output = if run.picture.is_empty() { "" } else { "-o out.png" };
    let words = [run.arguments, run.device, flags, output].into_iter().flat_map(str::split_whitespace);
    let mut command = zspv();
    command.arg("run").arg(program).args(words.map(|word| word.replace('$', directory.to_str().unwrap())));
    let ran = command.current_dir(scratch.path("")).output().unwrap();
    let errors = text(&ran.stderr);
    let is_lacking = errors.contains("the device lacks");
    if is_lacking && run.optional.is_some_and(|feature| errors.contains(feature)) {
        return assert_eq!(ran.status.code(), Some(1));
    }
    if is_lacking || errors.contains("; install") {
        return skip(&errors);
    }
    assert!(ran.status.success(), "{command:?}\n{errors}");
    if !run.picture.is_empty() {
        assert_eq!(letters(&scratch.read("out.png")), run.picture, "{command:?}");
    }
    let printed = results(&text(&ran.stdout));
    for (name, expected) in run.values.parse::<Value>().unwrap().as_object().unwrap() {
        let saved = || serde_json::from_slice::<Value>(&scratch.read(&format!("{name}.json"))).unwrap()["value"].take();
        assert_eq!(&printed.get(name).cloned().unwrap_or_else(saved), expected, "'{name}' of {command:?}");
    }
}

/// A pixel that is not opaque, or has a channel between 0 and 1, is a question mark.
fn letters(png: &[u8]) -> String {
    let ((width, _), bytes) = decode_png(png);
    let letter = |pixel: &[u8]| match *pixel {
        [red @ (0 | 255), green @ (0 | 255), blue @ (0 | 255), 255] => {
            char::from(b".rgybmcw"[usize::from(red & 1 | green & 2 | blue & 4)])
        }
        _ => '?',
    };
    let rows: Vec<String> = bytes.chunks(4 * width as usize).map(|row| row.chunks(4).map(letter).collect()).collect();
    rows.join(" ")
}
