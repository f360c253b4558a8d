//! The three float modes, and exact remainders.

use zspv::device::{Api, Inputs, Resource, Shader};
use zspv::{FloatMode, Options, Target};

use crate::listing::Listing;
use crate::support::{InMemory, Random, Scratch, build, device, in_own_process, options, run, text};

/// A compute shader with the run-time numbers `a`, `b` and `c`.
fn shader(body: &str) -> String {
    format!(
        r#"const gpu = @import("shader");
        const data = gpu.buffer(f32, "data", .{{ .binding = 0 }});
        inline fn twice(x: f32) f32 {{ return x * 2; }}
        export fn main() callconv(.kernel) void {{
            const a, const b, const c = .{{ data[0], data[1], data[2] }};
            _ = .{{ a, b, c }};
            {body}
        }}"#
    )
}

#[track_caller]
fn assert_marks(float_mode: FloatMode, body: &str, no_contractions: usize, preserved_widths: usize) {
    let mut options = Options::new("main.zig");
    options.float_mode = float_mode;
    let expected = [("NoContraction", no_contractions), ("OpExecutionMode SignedZeroInfNanPreserve", preserved_widths)];
    Listing::of(&shader(body), &options).assert_counts(&expected);
}

#[test]
fn each_mode_marks_what_it_forbids() {
    let body = "data[3] = a * b + c - a;";
    assert_marks(FloatMode::Fused, body, 1, 0);
    assert_marks(FloatMode::Strict, body, 3, 1);
    assert_marks(FloatMode::Fast, body, 0, 0);
    assert_marks(FloatMode::Strict, "data[3] = @floatCast(@as(f64, a) / b);", 2, 2);
    assert_marks(FloatMode::Strict, "data[3] = if (a != a) 1 else 2;", 0, 1);
    assert_marks(FloatMode::Strict, "data[3] = @reduce(.Add, gpu.vec2(a, b) * gpu.vec2(b, c));", 2, 1);
}

#[test]
fn a_mode_lasts_for_its_block_and_no_callee_inherits_it() {
    assert_marks(FloatMode::Fast, "{ @setFloatMode(.strict); data[3] = a * b; } data[4] = a * c;", 1, 1);
    assert_marks(FloatMode::Strict, "@setFloatMode(.optimized); data[3] = a + b + c;", 0, 0);
    assert_marks(FloatMode::Fused, "@setFloatMode(.strict); data[3] = twice(a);", 0, 0);
    assert_marks(FloatMode::Strict, "data[3] = gpu.scale(gpu.vec2(a, b), c)[1];", 0, 0);
}

#[test]
fn a_strict_operation_is_not_replaced_by_an_earlier_fast_one() {
    assert_marks(FloatMode::Fast, "data[3] = a + b; @setFloatMode(.strict); data[4] = a + b;", 1, 1);
}

#[test]
fn our_own_expansions_round_as_written_in_every_mode() {
    assert_marks(FloatMode::Fast, "data[3] = @round(a);", 3, 0);
    assert_marks(FloatMode::Fast, "data[3] = @floatCast(@exp2(@as(f64, a)));", 31, 0);
}

#[test]
fn strict_code_is_marked_as_each_api_allows() {
    let kernel = "export fn main(x: *addrspace(.global) f32) callconv(.kernel) void { x.* = x.* * x.* + 1; }";
    let mut options = options("main.zig", Api::OpenCl);
    Listing::of(kernel, &options).assert_counts(&[("ContractionOff", 0)]);
    options.float_mode = FloatMode::Strict;
    Listing::of(kernel, &options).assert_counts(&[("ContractionOff", 1), ("NoContraction", 0)]);
    options.target = Target::parse("spirv32-opengl", None).unwrap();
    let listing = Listing::of(&shader("data[3] = a * b;"), &options);
    listing.assert_counts(&[("NoContraction", 1), ("SignedZeroInfNanPreserve", 0)]);
}

#[test]
fn the_flag_overrides_the_project_file() {
    let scratch = Scratch::new();
    scratch.write("main.zig", shader("data[3] = a * b + c - a;"));
    scratch.write("zspv.json", r#"{ "version": 1, "float_mode": "strict" }"#);
    let marks = |flags: &[&str]| {
        let listing = scratch.zspv(&[&["build", "main.zig", "--emit", "asm"], flags].concat()).stdout;
        text(&listing).matches("NoContraction").count()
    };
    assert_eq!([marks(&[]), marks(&["--float-mode", "fused"]), marks(&["--float-mode=fast"])], [3, 1, 0]);
}

#[test]
fn a_device_keeps_the_order_of_sums_and_the_special_values_of_strict_code() {
    let scratch = Scratch::new();
    let body = "data[0] = (a + 0x1p23) - 0x1p23; @setFloatMode(.strict); data[1] = c / b * 0; data[2] = 1 / (-b + -b);";
    scratch.write("main.zig", shader(body));
    let Some(printed) = run(&scratch, "main.zig --set data=2.25,0,1") else { return };
    assert_eq!(printed.to_lowercase(), "data = [2.0,\"nan\",\"-inf\"]\n");
}

#[test]
fn a_device_rounds_a_float_that_is_narrowed_and_widened_again() {
    let scratch = Scratch::new();
    scratch.write("main.zig", shader("data[0] = @as(f16, @floatCast(a));"));
    let Some(printed) = run(&scratch, "main.zig --set data=2048.25,0,0") else { return };
    assert_eq!(printed, "data = [2048.0,0.0,0.0]\n");
    let body = "@setFloatMode(.strict); data[0] = @as(f16, @floatFromInt(@as(i32, @intFromFloat(a))));";
    scratch.write("main.zig", shader(body));
    assert_eq!(run(&scratch, "main.zig --set data=2049,0,0").unwrap(), "data = [2048.0,0.0,0.0]\n");
}

/// Each row of `data` has two operands, and takes four results: by the second operand, and by a constant.
const REMAINDERS: &str = r#"
const gpu = @import("shader");
fn fill(row: anytype) void {
    @setFloatMode(.strict);
    row[2..].* = .{ @rem(row[0], row[1]), @mod(row[0], row[1]), @rem(row[0], 4), @mod(row[0], 4) };
}
fn shader() callconv(.kernel) void {
    fill(&gpu.buffer([6]Float, "data", .{ .binding = 0 })[gpu.global_invocation_id[0]]);
}
fn kernel(data: [*]addrspace(.global) [6]Float) callconv(.kernel) void {
    fill(&data[gpu.global_invocation_id[0]]);
}
comptime {
    @export(if (@import("builtin").os.tag == .opencl) &kernel else &shader, .{ .name = "main" });
}
"#;

/// Compares with Rust's `%`, which is exact.
macro_rules! check_remainders {
    ($float:ident, $api:expr) => {{
        let mut random = Random(7);
        let mut any = || $float::from_bits((u64::from(random.word()) << 32 | u64::from(random.word())) as _);
        let edges = [0.0, -0.0, 1.0, -3.0, 0.1, -6.0, 1e9, $float::MAX, $float::INFINITY, $float::NAN];
        let mut pairs: Vec<_> = edges.iter().flat_map(|&left| edges.map(|right| (left, right))).collect();
        pairs.extend((0..2000).map(|_| (any(), any())));
        let modulo = |left: $float, right| if left < 0.0 { (left % right + right) % right } else { left % right };
        let row = |&(left, right): &($float, $float)| {
            [left, right, left % right, modulo(left, right), left % 4.0, modulo(left, 4.0)]
        };
        // A device may flush subnormal numbers, and the sum in `@mod` may overflow for a negative divisor.
        let is_plain = |row: &[$float; 6]| row.iter().all(|x| !x.is_subnormal()) && row[1] > $float::MIN / 2.0;
        let rows: Vec<_> = pairs.iter().map(row).filter(|row| row[1].is_nan() || is_plain(row)).collect();

        let source = format!("const Float = {};{REMAINDERS}", stringify!($float));
        let module = build(&options("main.zig", $api), &InMemory(source.as_bytes()));
        let operands = rows.iter().flat_map(|row| [row[0], row[1], 9.0, 9.0, 9.0, 9.0]);
        let buffer = Resource::Buffer(operands.flat_map($float::to_le_bytes).collect());
        let mut inputs = Inputs::default();
        let data = if $api == Api::Vulkan { inputs.bind(0, 0, buffer) } else { inputs.push(buffer) };
        let Some(mut device) = device($api) else { return };
        let shader = Shader { module: &module, entry_point: "main" };
        device.dispatch(shader, [rows.len() as u32, 1, 1], &mut inputs).unwrap();
        let found: Vec<_> =
            inputs.bytes(data).as_chunks().0.iter().map(|&bytes| $float::from_le_bytes(bytes)).collect();
        for (found, expected) in found.chunks(6).zip(&rows) {
            assert_eq!(format!("{found:?}"), format!("{expected:?}"));
        }
    }};
}

fn remainders_are_exact(api: Api) {
    check_remainders!(f32, api);
    check_remainders!(f64, api);
}

#[test]
fn remainders_are_exact_on_vulkan() {
    remainders_are_exact(Api::Vulkan);
}

#[test]
fn remainders_are_exact_on_opencl() {
    in_own_process("floats::remainders_are_exact_on_opencl", || remainders_are_exact(Api::OpenCl));
}
