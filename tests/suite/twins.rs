//! Whole shaders in `tests/twins`, each in Zig and in GLSL. They must draw the same, and be about as long.

use std::collections::BTreeSet;
use std::fs;

use crate::examples::decode_png;
use crate::renderer::link_files;
use crate::support::{Scratch, path, run};

/// The name, the stages that the GLSL has, and what they are given.
const TWINS: [(&str, &[&str], &str); 5] = [
    ("antialias", &["frag"], "--set scene=@sunset.png --set settings=0.05,8,0.5,0.8"),
    ("raymarch", &["frag"], "--size 64x48 --set frame.size=64,48 --set frame.time=0.25"),
    ("fringes", &["frag"], "--set scene=@sunset.png --set settings=1.5,0.6,0.02,1.2"),
    ("marble", &["frag"], "--size 64x48 --set frame.size=64,48 --set frame.time=0.25"),
    (
        "skinned_pbr",
        &["vert", "frag"],
        "--size 64x48 --set camera.to_clip=[1,0,0,0],[0,1,0,0],[0,0,0.1,0],[0,0,0.5,1] --set camera.eye=0,0,2 \
        --set camera.exposure=1.5 --set joints=@joints.json --set lights=@lights.json \
        --set albedo_map=@sunset.png --set normal_map=[[[0.6,0.4,0.9]]] --set material_map=[[[0.9,0.4,0.3]]] \
        --set position=[-1,-1,0],[1,-1,0],[0,1,0.2] --set normal=[0,0,1],[0.3,0,1],[0,0.3,1] \
        --set tangent=[1,0,0,1],[1,0,0,1],[1,0.2,0,1] --set uv=[0,0],[1,0],[0.5,1] \
        --set bones=[0,1,0,0],[1,0,0,0],[0,0,1,1] --set weights=[0.5,0.5,0,0],[1,0,0,0],[0.4,0.1,0.2,0.3]",
    ),
];

const JOINTS: &str =
    "[[[1,0,0,0],[0,1,0,0],[0,0,1,0],[0,0,0,1]], [[0.8,0.2,0,0],[-0.2,0.8,0.1,0],[0,0,1,0],[0.1,0,0,1]]]";
const LIGHTS: &str = "[[[1,1,1],9,[1,0.8,0.6],8], [[-1,0,2],5,[0.3,0.4,1],12]]";

/// Words, numbers, strings and operators, as each language's lexer has them. Comments and `#version` are left out.
fn token_count(file: &str) -> usize {
    const PAIRS: [&str; 11] = ["..", ".*", "++", "+=", "-=", "*=", "<=", ">=", "==", "!=", "=>"];
    let source = fs::read_to_string(path("tests/twins").join(file)).unwrap();
    let code: Vec<_> = source.lines().filter(|line| !line.starts_with(['#', '/'])).collect();
    let mut count = 0;
    for mut rest in code.iter().flat_map(|line| line.split_whitespace()) {
        while !rest.is_empty() {
            let is_number = rest.starts_with(|letter: char| letter.is_ascii_digit());
            let is_inside = |&(at, letter): &(usize, char)| {
                letter.is_alphanumeric()
                    || "_@\"".contains(letter)
                    || (is_number && letter == '.' && !rest[at..].starts_with(".."))
            };
            let word = rest.char_indices().take_while(is_inside).count();
            rest = &rest[word.max(1 + usize::from(PAIRS.iter().any(|pair| rest.starts_with(pair))))..];
            count += 1;
        }
    }
    count
}

/// The manual quotes the counts, so this keeps it true.
#[test]
fn the_manual_says_how_much_longer_zig_is() {
    let manual = fs::read_to_string(path("docs/shader-library.md")).unwrap();
    let rows = TWINS.map(|(name, stages, _)| {
        let glsl: usize = stages.iter().map(|stage| token_count(&format!("{name}.{stage}"))).sum();
        let zig = token_count(&format!("{name}.zig"));
        format!("| `{name}` | {zig} | {glsl} | {:.2} |", zig as f64 / glsl as f64)
    });
    assert!(rows.iter().all(|row| manual.contains(row)), "{rows:#?}");
}

#[test]
fn twins_draw_the_same_picture() {
    for (name, stages, arguments) in TWINS {
        let files: Vec<_> = stages.iter().map(|stage| path(&format!("tests/twins/{name}.{stage}"))).collect();
        let Some(scratch) = link_files(&files) else { return };
        scratch.write("twin.zig", fs::read(path(&format!("tests/twins/{name}.zig"))).unwrap());
        let (Some(ours), Some(theirs)) =
            (draw(&scratch, "twin.zig", arguments), draw(&scratch, "scene.spv", arguments))
        else {
            return;
        };
        let wrong = ours.iter().zip(&theirs).filter(|(ours, theirs)| ours.abs_diff(**theirs) > 2).count();
        assert!(wrong <= ours.len() / 1000, "{name}: {wrong} of {} channels differ", ours.len());
        assert!(BTreeSet::from_iter(&ours).len() > 100, "{name} is too plain to show a difference");
    }
}

fn draw(scratch: &Scratch, program: &str, arguments: &str) -> Option<Vec<u8>> {
    scratch.write("sunset.png", fs::read(path("docs/images/sunset.png")).unwrap());
    scratch.write("joints.json", JOINTS);
    scratch.write("lights.json", LIGHTS);
    run(scratch, &format!("{program} {arguments} -o out.png"))?;
    Some(decode_png(&scratch.read("out.png")).1)
}
