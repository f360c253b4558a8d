//! Bindings and ids that are used twice, and literals that read their own targets.

use super::assert_each;

fn fragment(declarations_and_body: &str) -> String {
    let (declarations, body) = declarations_and_body.split_once(" | ").unwrap();
    format!(
        r#"const gpu = @import("shader");
        const colour = gpu.output(gpu.Vec4, "colour", .{{ .location = 0 }});
        {declarations}
        export fn main() callconv(gpu.fragment) void {{ {body} }}"#
    )
}

#[test]
fn two_resources_at_one_binding_are_reported_unless_one_is_a_view() {
    let buffers = |case: &str| {
        let [ty, name, binding] = case.splitn(3, ' ').collect::<Vec<_>>()[..] else { panic!() };
        fragment(&format!(
            r#"const a = gpu.buffer(f32, "data", .{{ .binding = 0 }});
            const b = gpu.buffer({ty}, "{name}", .{{ .binding = {binding} }}); | a[0] = @floatFromInt(b.len);"#
        ))
    };
    assert_each(
        &["f32 other 0", "u32 other 0, .read_only = true", "f32 data_out 0"],
        buffers,
        1,
        "both have binding 0 of set 0",
    );
    assert_each(
        &["f32 other 1", "u32 other 0", "u32 data_words 0, .read_only = true", "f32 data 0, .read_only = true"],
        buffers,
        0,
        "",
    );
    let textures = r#"const a = gpu.texture("a", .{ .binding = 2 }); const b = gpu.texture("b", .{ .binding = 2 });
        | colour.* = a.sample(.{ 0, 0 }) + b.sample(.{ 0, 0 });"#;
    assert_each(&[textures], fragment, 1, "'b' and 'a' both have binding 2 of set 0");
    let apart = r#"const a = gpu.buffer(u32, "a", .{ .binding = 0 }); const b = gpu.buffer(u32, "b", .{ .binding = 0 });
        export fn other() callconv(.kernel) void { b[0] = 1; } | a[0] = 1;"#;
    assert_each(&[apart], fragment, 0, "");
}

#[test]
fn one_specialization_id_for_two_constants_is_reported() {
    let program = |second: &str| {
        format!(
            r#"const gpu = @import("shader");
            const data = gpu.buffer(u32, "data", .{{ .binding = 0 }});
            const count = gpu.specConstant(u32, "count", .{{ .id = 1, .default = 8 }});
            export fn main() callconv(.kernel) void {{ data[0] = count.get(); data[1] = {second}; }}"#
        )
    };
    let clashes = [
        r#"gpu.specConstant(u32, "other", .{ .id = 1, .default = 8 }).get()"#,
        r#"@intFromBool(gpu.specConstant(bool, "flag", .{ .id = 1, .default = true }).get())"#,
        r#"@import("std").spirv.specConst(u32, 9, 1)"#,
        "gpu.specWorkgroupSize(0, .{ 8, 1, 1 })[0]",
    ];
    assert_each(&clashes, program, 1, "and 'count' both have the specialization id 1");
    let agreements = [
        "count.get()",
        r#"gpu.specConstant(u32, "other", .{ .id = 2, .default = 8 }).get()"#,
        r#"@import("std").spirv.specConst(u32, 8, 1)"#,
        "gpu.specWorkgroupSize(1, .{ 8, 1, 1 })[0]",
    ];
    assert_each(&agreements, program, 0, "");
}

fn with_variables(statement: &str) -> String {
    fragment(&format!(
        r#"const Pair = extern struct {{
            a: f32,
            b: f32,
            noinline fn sum(self: Pair) f32 {{ return self.a + self.b; }}
        }};
        const pairs = gpu.buffer(Pair, "pairs", .{{ .binding = 0 }});
        var global: Pair = undefined;
        noinline fn change(target: *Pair, other: *Pair) void {{
            var p: gpu.Vec2 = .{{ target.a, other.b }};
            var s, var i = .{{ target.*, @as(u32, @intFromFloat(other.a)) }};
            var nested: struct {{ pair: Pair, last: f32 }} = .{{ .pair = s, .last = 0 }};
            var bits: packed struct {{ low: u4, high: u4 }} = @bitCast(@as(u8, @truncate(i)));
            _ = .{{ &p, &s, &i, &nested, &bits }};
            {statement};
            colour.* = .{{ p[0] + p[1], s.sum(), nested.last, @floatFromInt(bits.low) }};
        }} | var pair = pairs[0]; change(&pair, &global);"#
    ))
}

#[test]
fn a_literal_that_reads_what_it_has_overwritten_is_reported() {
    let statements = [
        "p = .{ p[1], p[0] }",
        "p = .{ p[0] * 0.6 - p[1] * 0.8, p[0] * 0.8 + p[1] * 0.6 }",
        "p = .{ 1, gpu.length(p) }",
        "p = if (i == 0) .{ 1, 2 } else .{ p[1], p[0] }",
        "s = .{ .b = s.a, .a = s.b }",
        "s = .{ .a = 1, .b = s.sum() }",
        "target.* = .{ .a = target.b, .b = target.a }",
        "global = .{ .a = global.b, .b = global.a }",
        "pairs[i + 1] = .{ .a = pairs[i + 1].b, .b = pairs[i + 1].a }",
        "nested = .{ .pair = .{ .a = 1, .b = 2 }, .last = nested.pair.b }",
        "nested = .{ .pair = .{ .a = 1, .b = nested.pair.a }, .last = 0 }",
        "s.a, s.b = .{ s.b, s.a }",
    ];
    assert_each(&statements, with_variables, 1, "already overwritten");
}

#[test]
fn a_literal_that_reads_only_what_is_intact_is_not() {
    let statements = [
        "p = .{ p[1], p[1] }",
        "p = .{ p[0] + 1, p[1] + 1 }",
        "p = .{ p[0], p[0] }",
        "p = gpu.vec2(p[1], p[0])",
        "const old = p; p = .{ old[1], old[0] }",
        "p = if (i == 0) .{ 1, p[1] } else .{ p[0] + 1, 2 }",
        "s = .{ .a = s.sum(), .b = s.b }",
        "target.* = .{ .a = other.b, .b = other.a }",
        "pairs[i] = .{ .a = pairs[i + 1].b, .b = pairs[i + 1].a }",
        "nested = .{ .pair = if (i == 0) .{ .a = 1, .b = nested.pair.b } else .{ .a = nested.pair.a, .b = 1 }, .last = 0 }",
        "bits = .{ .low = 1, .high = bits.high }",
        "bits.low, bits.high = .{ 1, bits.high }",
        "s.a, s.b = .{ s.b, s.b + 1 }",
    ];
    assert_each(&statements, with_variables, 0, "");
}
