//! What a mutation may write. In a pattern, `#` stands for the text that it replaces.

/// Separated by spaces. Each word may stand in for the others of its line.
pub const ALTERNATIVES: &[&str] = &[
    "u0 u1 u3 u8 u16 u24 u32 u33 u64 u65 u128 u200 i1 i7 i8 i16 i32 i48 i64 i128 usize isize",
    "f16 f32 f64 f32 f64 f80 f128 comptime_float",
    "u8 i16 u32 i32 u64 f16 f32 f64 bool void comptime_int anyerror noreturn type anyopaque",
    "+ - * / % +% -% *% +| -| *| & | ^",
    "= += -= *= /= +%= -%= *%= +|= -|= *|= &= |= ^= >>= <<=",
    "<< >> <<|",
    "== != < <= > >=",
    "and or",
    "true false undefined null",
    "const var",
    "extern packed",
    "struct union",
    "break continue return",
    "defer errdefer",
    "inline noinline pub export",
    "@intCast @truncate @bitCast @floatCast @floatFromInt @intFromFloat @ptrCast @alignCast @addrSpaceCast @splat",
    "@intFromBool @intFromEnum @enumFromInt @intFromPtr @ptrFromInt @intFromError @tagName @errorName @constCast",
    "@clz @ctz @popCount @byteSwap @bitReverse @abs",
    "@sqrt @sin @cos @tan @exp @exp2 @log @log2 @log10 @floor @ceil @trunc @round @abs",
    "@min @max @divTrunc @divFloor @divExact @mod @rem @shlExact @shrExact",
    "@addWithOverflow @subWithOverflow @mulWithOverflow @shlWithOverflow",
    "@sizeOf @alignOf @bitSizeOf",
    "@memcpy @memmove @memset",
    "generic private local input output uniform push_constant storage_buffer shared global constant physical_storage_buffer",
    "kernel spirv_kernel spirv_vertex spirv_fragment spirv_task spirv_mesh spirv_device",
    "location flat",
    "Add Sub Mul And Or Xor Nand Min Max Xchg",
    "unordered monotonic acquire release acq_rel seq_cst",
    "@\"1d\" @\"2d\" @\"3d\" cube",
    "sampled storage unknown",
    "unknown rgba32f rgba16f rgba8unorm r32f r32u r32i rgba32u rgba8i",
    "unknown depth not_depth",
    "unknown read_only write_only read_write",
    "cross_device device workgroup subgroup invocation queue_family shader_call_khr",
    "position point_size clip_distance vertex_index frag_coord frag_depth front_facing sample_mask layer primitive_id \
     view_index workgroup_size global_invocation_id local_invocation_index subgroup_size subgroup_eq_mask work_dim \
     cull_primitive primitive_triangle_indices viewport_index sample_id draw_index",
];

pub const NUMBERS: &[&str] = &[
    "0",
    "0",
    "1",
    "1",
    "2",
    "3",
    "4",
    "5",
    "7",
    "8",
    "16",
    "17",
    "31",
    "32",
    "33",
    "64",
    "129",
    "255",
    "4096",
    "65536",
    "0x7fffffff",
    "0xffffffff",
    "0x100000000",
    "-1",
    "0.5",
    "1e39",
    "undefined",
];

pub const TYPES: &[&str] = &[
    "[0]#",
    "[1]#",
    "[3]#",
    "[2][2]#",
    "[200]#",
    "[2:0]#",
    "?#",
    "*#",
    "[]const #",
    "*addrspace(.global) #",
    "?*addrspace(.physical_storage_buffer) #",
    "anyerror!#",
    "@Vector(0, #)",
    "@Vector(1, #)",
    "@Vector(2, #)",
    "@Vector(3, #)",
    "@Vector(4, #)",
    "@Vector(8, #)",
    "enum(#) { a, b, _ }",
    "struct { #, u8 }",
    "extern struct { a: # }",
    "extern struct { a: u8, b: # align(1) }",
    "extern struct { a: # align(16), b: extern struct {} }",
    "extern union { a: #, b: u16 }",
    "packed struct { a: #, b: u8 }",
    "union(enum) { a: #, b: f32, c }",
    "@SpirvType(.{ .runtime_array = # })",
];

/// `coin()` is a condition that is not known at comptime.
pub const EXPRESSIONS: &[&str] = &[
    "undefined",
    "unreachable",
    "(comptime #)",
    "(&#).*",
    "(if (coin()) # else undefined)",
    "(if (coin()) # else #)",
    "(if (coin()) # else return)",
    "(if (coin()) # else @trap())",
    "(if (coin()) &# else &#).*",
    "(while (true) { if (coin()) break #; })",
    "@as(?@TypeOf(#), #).?",
    "@as(@TypeOf(#), undefined)",
    "@as(@TypeOf(#), @bitCast(#))",
    "@as(*const volatile @TypeOf(#), &#).*",
    "@as(*align(1) const @TypeOf(#), @ptrCast(@import(\"std\").mem.asBytes(&#))).*",
    "([2]@TypeOf(#){ #, # })[@intFromBool(coin())]",
    "@import(\"std\").mem.zeroes(@TypeOf(#))",
    "through(#)",
    "through(&#).*",
];

pub const STATEMENTS: &[&str] = &[
    "",
    "# #",
    "if (coin()) { # }",
    "if (coin()) { # } else { # }",
    "if (coin()) { # unreachable; }",
    "while (coin()) { # }",
    "while (true) { # }",
    "while (true) { # if (coin()) break; }",
    "while (coin()) : ({ # }) { if (coin()) continue; }",
    "inline for (0..2) |_| { # }",
    "defer { # }",
    "comptime { # }",
    "if (coin()) return; #",
    "if (coin()) return undefined; #",
    "if (coin()) break; #",
    "if (coin()) continue; #",
    "if (coin()) @trap(); #",
    "if (true) @panic(\"\"); #",
    "if (coin()) while (true) {}; #",
    "again: switch (@as(u64, @intFromBool(coin()))) { 0 => { # continue :again 5; }, 1...9 => {}, else => { # } }",
];

/// Declares what the patterns use.
pub const PRELUDE: &str = "
var coin_state: u32 = 1;
fn coin() bool {
    if (@inComptime()) return true;
    while (coin_state % 7 != 3) coin_state *%= 5;
    return coin_state > 99;
}
noinline fn through(passed_value: anytype) @TypeOf(passed_value) {
    return passed_value;
}
";
