//! `--keep-unused`: which bindings and varyings stay, and with which entry points.

use zspv::spirv::Module;
use zspv::{Optimize, Options, Severity, Target};

use crate::support::{InMemory, Scratch, build, text, validate};

const DRAWING: &str = r#"const gpu = @import("shader");
const Block = extern struct { scale: f32 };
const place = gpu.input(gpu.Vec4, "place", .{ .location = 0 });
const bones = gpu.input(gpu.UVec4, "bones", .{ .location = 1 });
const weights = gpu.input(gpu.Vec4, "weights", .{ .location = 7 });
const uv_out = gpu.output(gpu.Vec2, "uv_out", .{ .location = 0 });
const kind_out = gpu.output(u32, "kind_out", .{ .location = 1 });
const camera = gpu.uniform(Block, "camera", .{ .set = 1, .binding = 0 });
const uv = gpu.input(gpu.Vec2, "uv", .{ .location = 0 });
const kind = gpu.input(u32, "kind", .{ .location = 1 });
const colour = gpu.output(gpu.Vec4, "colour", .{ .location = 0 });
const albedo = gpu.texture("albedo", .{ .set = 2, .binding = 0 });
const spare = struct {
    const maps = .{ gpu.texture("rough", .{ .set = 2, .binding = 1 }), gpu.textureArray("heap", null, .{ .set = 2, .binding = 2 }) };
    const lights = gpu.buffer(u16, "lights", .{ .set = 2, .binding = 3 });
    const skin = gpu.uniform(Block, "skin", .{ .set = 1, .binding = 1 });
};
export fn vert() callconv(gpu.vertex) void {
    gpu.position.* = gpu.scale(place.*, camera.scale);
    uv_out.* = .{ 0, 1 };
}
const fog = gpu.uniform(Block, "fog", .{ .set = 3, .binding = 0 });
export fn frag() callconv(gpu.fragment) void {
    colour.* = albedo.sample(uv.*);
}
"#;

fn keeping() -> Options {
    let mut options = Options::new("main.zig");
    options.keep_unused = true;
    options
}

/// For each entry point, the names of the variables that it lists, sorted.
fn interfaces(module: &Module) -> Vec<String> {
    let name = |id: &u32| {
        let mut names = module.instructions().filter(|found| found.is(zspv::spirv::Op::Name));
        names.find(|found| found.operands()[0] == *id).unwrap().string(1).0
    };
    let list = |entry: zspv::spirv::EntryPoint| {
        let mut names: Vec<_> = entry.interface.iter().map(name).collect();
        names.sort();
        names.join(" ")
    };
    module.entry_points().map(list).collect()
}

#[test]
fn each_goes_to_the_stage_that_it_was_declared_for() {
    let source = InMemory(DRAWING.as_bytes());
    assert_eq!(
        interfaces(&build(&Options::new("main.zig"), &source)),
        ["camera place position uv_out", "albedo colour uv"]
    );
    let module = build(&keeping(), &source);
    let expected =
        ["bones camera kind_out place position skin uv_out weights", "albedo colour fog heap kind lights rough uv"];
    assert_eq!(interfaces(&module), expected);
    let reflection = module.reflect();
    let [vertex, fragment] = &reflection.entry_points[..] else { panic!() };
    assert!(!vertex.inputs[1].is_flat && vertex.outputs[1].is_flat && fragment.inputs[1].is_flat);
    assert!(reflection.resources.len() == 7 && reflection.resources.iter().all(|resource| resource.is_read_only));
}

#[test]
fn they_stay_where_an_entry_point_cannot_list_them_and_without_names() {
    let mut options = keeping();
    (options.target, options.optimize) = (Target::parse("spirv32-vulkan", Some("generic")).unwrap(), Optimize::Small);
    let reflection = build(&options, &InMemory(DRAWING.as_bytes())).reflect();
    assert_eq!((reflection.resources.len(), reflection.entry_points[0].inputs.len()), (7, 3));
}

#[test]
fn a_variable_whose_uses_are_optimised_away_stays_wherever_it_is_declared() {
    let source = r#"const gpu = @import("shader");
        export fn main() callconv(.kernel) void {
            _ = gpu.buffer(u32, "idle", .{ .binding = 0 })[0];
        }"#;
    assert_eq!(interfaces(&build(&Options::new("main.zig"), &InMemory(source.as_bytes()))), [""]);
    assert_eq!(interfaces(&build(&keeping(), &InMemory(source.as_bytes()))), ["idle"]);
}

#[test]
fn a_kernel_takes_a_kept_buffer_as_a_parameter() {
    let source = br#"const gpu = @import("shader");
        const idle = gpu.storage(extern struct { n: u32 }, "idle", .{ .binding = 0 });
        const data = gpu.storage(extern struct { n: u32 }, "data", .{ .binding = 1 });
        export fn main() callconv(.kernel) void { data.n = 1; }"#;
    let mut options = keeping();
    options.target = Target::parse("spirv64-opencl", None).unwrap();
    let reflection = build(&options, &InMemory(source)).reflect();
    let names: Vec<_> = reflection.entry_points[0].parameters.iter().map(|parameter| &parameter.name).collect();
    assert_eq!(names, ["idle", "data"]);
}

#[test]
fn other_unused_declarations_change_nothing() {
    let source = r#"const gpu = @import("shader");
        const host = @import("missing.zig");
        const retired = @compileError("gone");
        const Other = struct { export fn other() callconv(.kernel) void {} };
        const varying = gpu.input(f32, "varying", .{ .location = 0 });
        const push = gpu.pushConstants(extern struct { n: u32 }, "push");
        const broken = gpu.buffer(u32, "broken", .{ .binding = -1 });
        const data = gpu.buffer(u32, "data", .{ .binding = 0 });
        const twin = gpu.uniform(extern struct { n: u32 }, "twin", .{ .binding = 0 });
        export fn main() callconv(.kernel) void { data[0] = 1; }"#;
    let compilation = zspv::compile(&keeping(), &InMemory(source.as_bytes()));
    let said: Vec<_> = compilation.diagnostics.iter().map(|found| (found.severity, &found.message[..])).collect();
    assert_eq!(said, [(Severity::Warning, "'broken' cannot be kept, since it has an error")]);
    assert_eq!(interfaces(&compilation.module.unwrap()), ["data"]);
}

#[test]
fn the_flag_and_the_project_file_ask_for_it() {
    let scratch = Scratch::new();
    scratch.write("main.zig", DRAWING);
    let has_fog = |arguments: &[&str]| text(&scratch.zspv(arguments).stdout).contains("fog");
    assert!(!has_fog(&["reflect", "main.zig"]) && has_fog(&["reflect", "main.zig", "--keep-unused"]));
    scratch.write("zspv.json", r#"{ "version": 1, "keep_unused": true }"#);
    assert!(scratch.zspv(&["build", "main.zig", "-g", "--checks", "0:0"]).status.success());
    validate(&scratch.read("main.spv"), Some("vulkan1.2"));
    assert!(has_fog(&["reflect", "main.spv"]));
}
