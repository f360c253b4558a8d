//! Generated programs of any size.

use std::fs;
use std::path::{Path, PathBuf};

/// Calls in each intermediate function, so that no function grows with the program.
const GROUP: usize = 100;

const OUTPUT: &str = r#"const out = @extern(*addrspace(.storage_buffer) extern struct { value: u32 }, .{
    .name = "out",
    .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } },
});
"#;

/// One program in one language. `$name` is replaced.
struct Language {
    extension: &'static str,
    head: &'static str,
    leaf: &'static str,
    group: &'static str,
    main: &'static str,
}

const ZIG: Language = Language {
    extension: "zig",
    head: OUTPUT,
    leaf: "fn f_$i(x: u32) u32 {
    var v: V = .{ x, x ^ $a, x +% $b, $c };
    var k: u32 = 0;
    while (k < $n) : (k +%= 1) {
        if ((v[0] & $mask) == 0) {
            v = v *% @as(V, @splat($a)) +% V{ v[1], v[2], v[3], k };
        } else {
            v = v ^ V{ v[3], $b, v[0], v[1] >> 3 };
        }
    }
    return v[0] +% (v[1] ^ v[2]) +% v[3];
}

",
    group: "fn g_$i(x: u32) u32 {\n    var r = x;\n$steps    return r;\n}\n",
    main: "const V = @Vector(4, u32);\nexport fn main() callconv(.kernel) void {\n    var r: u32 = 1;\n$steps    out.value = r;\n}\n",
};

const GLSL: Language = Language {
    extension: "comp",
    head: "#version 450\nlayout(local_size_x = 1) in;\nlayout(set = 0, binding = 0) buffer Out { uint value; } result;\n",
    leaf: "uint f_$i(uint x) {
    uvec4 v = uvec4(x, x ^ $au, x + $bu, $cu);
    for (uint k = 0u; k < $nu; k++) {
        if ((v.x & $masku) == 0u) {
            v = v * uvec4($au) + uvec4(v.y, v.z, v.w, k);
        } else {
            v = v ^ uvec4(v.w, $bu, v.x, v.y >> 3u);
        }
    }
    return v.x + (v.y ^ v.z) + v.w;
}

",
    group: "uint g_$i(uint x) {\n    uint r = x;\n$steps    return r;\n}\n",
    main: "void main() {\n    uint r = 1u;\n$steps    result.value = r;\n}\n",
};

const WGSL: Language = Language {
    extension: "wgsl",
    head: "struct Out { value: u32 }\n@group(0) @binding(0) var<storage, read_write> result: Out;\n",
    leaf: "fn f_$i(x: u32) -> u32 {
    var v = vec4u(x, x ^ $au, x + $bu, $cu);
    for (var k = 0u; k < $nu; k++) {
        if (v.x & $masku) == 0u {
            v = v * vec4u($au) + vec4u(v.y, v.z, v.w, k);
        } else {
            v = v ^ vec4u(v.w, $bu, v.x, v.y >> 3u);
        }
    }
    return v.x + (v.y ^ v.z) + v.w;
}

",
    group: "fn g_$i(x: u32) -> u32 {\n    var r = x;\n$steps    return r;\n}\n",
    main: "@compute @workgroup_size(1)\nfn main() {\n    var r = 1u;\n$steps    result.value = r;\n}\n",
};

fn lines(range: std::ops::Range<usize>, line: impl Fn(usize) -> String) -> String {
    range.map(|index| line(index) + "\n").collect()
}

/// `count` small functions that all differ, each called once.
fn functions(language: &Language, count: usize) -> String {
    let leaves = lines(0..count, |index| {
        let noise = (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let values = [
            ("$i", index as u64),
            ("$a", noise >> 48 | 1),
            ("$b", noise >> 32 & 0xffff),
            ("$c", noise >> 16 & 0xffff),
            ("$n", 2 + (noise >> 12) % 4),
            ("$mask", 1 << ((noise >> 8) % 8)),
        ];
        values.iter().fold(language.leaf.to_owned(), |text, (name, value)| text.replace(name, &value.to_string()))
    });
    let steps = |prefix: &str, range| lines(range, |index| format!("    r = {prefix}_{index}(r);"));
    let group = |index: usize| {
        language
            .group
            .replace("$i", &index.to_string())
            .replace("$steps", &steps("f", index * GROUP..count.min((index + 1) * GROUP)))
    };
    let groups = 0..count.div_ceil(GROUP);
    format!(
        "{}{leaves}{}{}",
        language.head,
        lines(groups.clone(), group),
        language.main.replace("$steps", &steps("g", groups))
    )
}

pub fn write_functions(directory: &Path, count: usize) -> PathBuf {
    let stem = directory.join("functions");
    for language in [ZIG, GLSL, WGSL] {
        fs::write(stem.with_extension(language.extension), functions(&language, count)).expect("a writable directory");
    }
    stem
}

pub fn write(directory: &Path, program: &str) -> PathBuf {
    fs::write(directory.join("program.zig"), program).expect("a writable directory");
    directory.join("program")
}

/// A kernel whose `body` updates `x`.
fn kernel(declarations: &str, body: &str) -> String {
    format!(
        "{OUTPUT}{declarations}export fn main() callconv(.kernel) void {{\n@setEvalBranchQuota(100_000_000);\nvar x = out.value;\n{body}\nout.value = x;\n}}\n"
    )
}

fn long_function(size: usize) -> String {
    kernel(
        "",
        &lines(0..size, |step| format!("if (x & {} == 0) x = x *% {step} +% 1 else x ^= x >> 3;", step % 31 + 1)),
    )
}

/// As deep as SPIR-V allows, at ten times the size.
fn nesting(size: usize) -> String {
    kernel(
        "",
        &(lines(0..size, |step| format!("if (x > {step}) {{\nx = x *% 3 +% {step};")) + &"x ^= 5;\n}\n".repeat(size)),
    )
}

fn instances(size: usize) -> String {
    let generic = "fn Mixer(comptime k: u32) type {\nreturn struct {\nfn mix(x: u32) u32 {\nreturn (x *% k) ^ (x >> 3);\n}\n};\n}\n";
    kernel(generic, &format!("inline for (0..{size}) |k| x = Mixer(k).mix(x);"))
}

fn table(size: usize) -> String {
    let items = lines(0..size, |index| format!("{},", (index as u32).wrapping_mul(2_654_435_761)));
    kernel(&format!("const table = [_]u32{{\n{items}}};\n"), "x = table[x % table.len];")
}

fn comptime_loop(size: usize) -> String {
    kernel(
        "",
        &format!(
            "x +%= comptime sum: {{\nvar sum: u32 = 0;\nfor (0..{size}) |i| sum = sum *% 31 +% i;\nbreak :sum sum;\n}};"
        ),
    )
}

fn comptime_list(size: usize) -> String {
    let list = format!("var list: []const u32 = &.{{}};\nfor (0..{size}) |i| list = list ++ .{{i}};");
    kernel("", &format!("x +%= comptime last: {{\n{list}\nbreak :last list[list.len - 1];\n}};"))
}

/// A way to grow, the smaller size, and the program of any size.
type Growth = (&'static str, usize, fn(usize) -> String);

pub const GROWTH: [Growth; 7] = [
    ("more functions", 1000, |size| functions(&ZIG, size)),
    ("one long function", 2000, long_function),
    ("deeper nesting", 100, nesting),
    ("generic instances", 1000, instances),
    ("a constant table", 6000, table),
    ("a comptime loop", 100_000, comptime_loop),
    ("a comptime list", 10_000, comptime_list),
];

/// A table of 65,536 entries, and an insertion sort of 512 of them.
pub fn comptime_heavy() -> String {
    let tables = "const table = made: {
    @setEvalBranchQuota(100_000_000);
    var items: [65536]u32 = undefined;
    for (&items, 0..) |*item, i| item.* = (@as(u32, i) *% 2654435761) >> 7;
    break :made items;
};
const sorted = made: {
    @setEvalBranchQuota(100_000_000);
    var items = table[0..512].*;
    for (1..items.len) |i| {
        const item = items[i];
        var j = i;
        while (j > 0 and items[j - 1] > item) : (j -= 1) items[j] = items[j - 1];
        items[j] = item;
    }
    break :made items;
};
";
    kernel(tables, "x +%= table[54321] +% sorted[100];")
}
