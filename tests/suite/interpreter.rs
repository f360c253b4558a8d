//! `--device interpreter`: what it finds, what it lets pass, and when it stands in for a driver.

use std::fs;

use serde_json::json;

use crate::support::{Ran, Scratch, files, for_each, path, results, run_tests, text, try_run, zspv};

/// The body is on line 5.
fn shader(body: &str) -> String {
    format!(
        r#"const gpu = @import("shader");
        const data = gpu.buffer(u32, "data", .{{ .binding = 0 }});
        var tile: [4]u32 addrspace(.shared) = undefined;
        export fn main() callconv(gpu.compute(4, 1, 1)) void {{ const i = gpu.local_invocation_index; _ = .{{i}};
            {body}
        }}"#
    )
}

fn interpret(source: &str, arguments: &str) -> Ran {
    let scratch = Scratch::new();
    scratch.write("main.zig", source);
    try_run(&scratch, &format!("main.zig --device interpreter {arguments}")).unwrap()
}

#[test]
fn each_kind_of_fault_is_found_at_its_line() {
    let cases = [
        ("tile[i] = i; data[i] = tile[3 - i];", "", "data race: invocation 2 writes byte 8 of 'tile'"),
        ("data[0] = i;", "", "data race: invocation 1 writes byte 0 of 'data'"),
        ("data[i] = 1;", "--groups 2", "they are in different workgroups"),
        ("data[i] = i; gpu.barrier(); data[i + 4] = data[3 - i];", "", "put a memory barrier for buffers"),
        ("if (i == 0) data[0] = 1 else _ = @atomicRmw(u32, &data[0], .Add, 1, .monotonic);", "", "atomically writes"),
        ("data[i + 5] = 1;", "", "writes out of range: the index is 8, and the length is 8"),
        (
            "var own = [2]u32{ 1, 2 }; data[i] = (&own)[i];",
            "",
            "reads out of range: the index is 2, and the length is 2",
        ),
        ("data[i] = tile[i];", "", "workgroup memory that nothing has written"),
        ("if (i < 2) gpu.barrier(); data[i] = 1;", "", "only some invocations of a workgroup reach this barrier"),
        ("data[i] = 7 / data[i];", "", "a division by zero"),
        (
            "if (@as(u32, @intFromFloat(@as(f32, @floatFromInt(i)) - 2)) > 1) data[i] = 1;",
            "",
            "it decides a branch here",
        ),
    ];
    for (body, arguments, expected) in cases {
        let ran = interpret(&shader(body), &format!("--set data=zeros:8 {arguments}"));
        assert!(
            ran.status == 1 && ran.errors.starts_with("main.zig:5:") && ran.errors.contains(expected),
            "{body}\n{}",
            ran.errors
        );
    }
}

#[test]
fn a_race_shows_both_accesses() {
    let errors = interpret(&shader("tile[i] = i;\ndata[i] = tile[i / 2];"), "--set data=zeros:4").errors;
    let lines: Vec<_> = errors.lines().collect();
    assert!(lines[0].starts_with("main.zig:6:") && lines[0].contains("invocation 1 reads"), "{errors}");
    assert!(lines[1].starts_with("main.zig:5:") && lines[1].contains("invocation 0 writes"), "{errors}");
}

#[test]
fn instructions_are_counted_as_they_run() {
    let count = |rounds: u32| -> u32 {
        let source = shader("if (i == 0) for (0..data[0]) |_| { data[1] +%= 3; gpu.memoryBarrier(); };");
        let errors = interpret(&source, &format!("--set data={rounds},0 --time")).errors;
        errors.trim_end_matches(" instructions\n").rsplit(' ').next().unwrap().parse().unwrap()
    };
    let each = count(2) - count(1);
    assert!((7..14).contains(&each) && count(101) == count(1) + 100 * each, "{each}");
}

#[test]
fn a_misaligned_pointer_is_found() {
    let source = "export fn main(bytes: [*]addrspace(.global) align(4) u8, at: u32) callconv(.kernel) void {
        @as(*addrspace(.global) u32, @ptrCast(@alignCast(bytes + at))).* = 1; }";
    let errors = interpret(source, "-target spirv64-opencl --set bytes=zeros:8 --set at=2").errors;
    assert!(errors.contains("not aligned to 4 bytes"), "{errors}");
}

/// The last workgroup to finish sums what all have written.
const PUBLISH: &str = "if (i != 0) return;
    data[2 + gpu.workgroup_id[0]] = 10;
    if (@atomicRmw(u32, &data[0], .Add, 1, .ORDER) == 2) data[1] = data[2] + data[3] + data[4];";

#[test]
fn only_a_release_and_an_acquire_order_two_workgroups() {
    for model in ["", "-mcpu +vulkan_memory_model"] {
        let arguments = format!("--groups 3 --set data=zeros:5 {model}");
        let ordered = interpret(&shader(&PUBLISH.replace("ORDER", "acq_rel")), &arguments);
        assert_eq!((&*ordered.errors, &results(&ordered.output)["data"]), ("", &json!([3, 30, 10, 10, 10])));
        assert!(interpret(&shader(&PUBLISH.replace("ORDER", "monotonic")), &arguments).errors.contains("data race"));
    }
}

#[test]
fn what_is_harmless_is_no_fault() {
    let bodies = [
        ("data[i] = if (i == 0) 9 else 6 / i;", json!([9, 6, 3, 2])),
        ("_ = @atomicRmw(u32, &data[0], .Add, i, .monotonic);", json!([6, 0, 0, 0])),
        ("data[i] = gpu.subgroup.inclusiveScan(.add, i + 1);", json!([1, 3, 6, 10])),
        ("@as([*]addrspace(.storage_buffer) u8, @ptrCast(&data[0]))[i] = 1;", json!([0x0101_0101, 0, 0, 0])),
        (
            "if (i == 3) @atomicStore(u32, &data[3], 1, .release); while (@atomicLoad(u32, &data[3], .acquire) == 0) {}",
            json!([0, 0, 0, 1]),
        ),
    ];
    for (body, expected) in bodies {
        let ran = interpret(&shader(body), "--set data=zeros:4");
        assert_eq!((&*ran.errors, &results(&ran.output)["data"]), ("", &expected), "{body}");
    }
}

#[test]
fn the_benchmark_kernels_are_clean_until_any_barrier_is_removed() {
    for_each(files("benches/kernels", "zig"), |file| {
        let (source, barrier) = (fs::read_to_string(file).unwrap(), "spirv.workgroupBarrier();");
        let arguments = "--set input=zeros:131072 --set output=zeros:65536 -o /dev/null --timeout 300";
        // Its one workgroup alone would take most of a minute in a build without optimisation.
        if !source.contains("bodies") {
            assert_eq!(interpret(&source, arguments).errors, "");
        }
        for (at, _) in source.match_indices(barrier) {
            let errors = interpret(&[&source[..at], &source[at + barrier.len()..]].concat(), arguments).errors;
            assert!(errors.contains("data race"), "{}: {errors}", file.display());
        }
    });
}

#[test]
fn an_endless_program_meets_the_timeout_and_an_image_is_unsupported() {
    let endless =
        interpret(&shader("while (@atomicLoad(u32, &data[0], .monotonic) == 0) {}"), "--set data=0 --timeout 1");
    assert!(endless.status == 1 && endless.errors.contains("still running after 1 s"), "{}", endless.errors);
    let source = fs::read_to_string(path("examples/sunset.zig")).unwrap();
    assert!(interpret(&source, "--size 1x1").errors.contains("unsupported: drawing in the interpreter"));
}

#[test]
fn it_stands_in_for_a_missing_driver_and_says_so() {
    let scratch = Scratch::new();
    scratch.write("main.zig", shader("data[i] = i;") + "test {}");
    for (arguments, expected) in
        [("run main.zig --set data=zeros:4", "data = [0,1,2,3]"), ("test main.zig", "All 1 tests passed")]
    {
        let mut command = zspv();
        command
            .args(arguments.split(' '))
            .env("ZSPV_VULKAN_LIBRARY", scratch.path("absent"))
            .current_dir(scratch.path(""));
        let output = command.output().unwrap();
        let printed = text(&[output.stderr, output.stdout].concat());
        assert!(output.status.success() && printed.starts_with("note: this runs in zspv's interpreter"), "{printed}");
        assert!(printed.contains(expected) && printed.contains("install"), "{printed}");
    }
}

#[test]
fn it_passes_the_behaviour_tests_and_fails_a_test_with_a_race() {
    let scratch = Scratch::new();
    for target in ["spirv32-vulkan", "spirv64-opencl"] {
        let mut command = zspv();
        command.arg("test").arg(path("tests/behaviour/all.zig")).args(["--device", "interpreter", "-target", target]);
        let printed = text(&command.args(["--warnings", "off"]).output().unwrap().stderr);
        assert!(printed.starts_with("All "), "{printed}");
    }
    scratch.write("t.zig", shader("") + "test { try gpu.testWorkgroup(2, 1, 1); tile[0] = 1; }");
    let printed = run_tests(&scratch, "t.zig --device interpreter").unwrap();
    assert!(printed.contains("data race") && printed.ends_with("1 failed.\n"), "{printed}");
}
