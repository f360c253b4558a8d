//! The types that builtins take and return.

const interface = @import("lang/interface.zig");

pub const Type = @import("lang/type.zig").Type;
pub const TypeId = @typeInfo(Type).@"union".tag_type.?;
pub const AddressSpace = interface.AddressSpace;
pub const CallingConvention = interface.CallingConvention;
pub const ExternOptions = interface.ExternOptions;
pub const GlobalLinkage = interface.GlobalLinkage;
pub const ReduceOp = interface.ReduceOp;
pub const SymbolVisibility = interface.SymbolVisibility;
pub const OptimizeMode = Optimize;

pub const Signedness = enum(u1) { signed, unsigned };
pub const AtomicOrder = enum { unordered, monotonic, acquire, release, acq_rel, seq_cst };
pub const AtomicRmwOp = enum { Xchg, Add, Sub, And, Nand, Or, Xor, Max, Min };
pub const BranchHint = enum(u3) { none, likely, unlikely, cold, unpredictable };
pub const CallModifier = enum { auto, never_tail, never_inline, no_suspend, always_tail, always_inline, compile_time };
pub const CodeModel = enum(u4) { default, extreme, kernel, large, medany, medium, medlow, medmid, normal, small, tiny };
pub const FloatMode = enum { strict, optimized };
pub const LinkMode = enum(u1) { static, dynamic };
pub const OutputMode = enum(u2) { Exe, Lib, Obj };
pub const UnwindTables = enum { none, sync, async };
pub const StackTrace = struct { index: usize, instruction_addresses: []usize };

pub const SourceLocation = struct {
    module: [:0]const u8,
    file: [:0]const u8,
    fn_name: [:0]const u8,
    line: u32,
    column: u32,
};

pub const Endian = enum {
    big,
    little,

    pub const native: Endian = .little;
    pub const foreign: Endian = .big;
};

pub const Optimize = enum {
    debug,
    safe,
    fast,
    small,

    pub const Debug: Optimize = .debug;
    pub const ReleaseSafe: Optimize = .safe;
    pub const ReleaseFast: Optimize = .fast;
    pub const ReleaseSmall: Optimize = .small;

    pub fn runtimeSafety(mode: Optimize) bool {
        return mode == .debug or mode == .safe;
    }
};

pub const PrefetchOptions = struct {
    rw: Rw = .read,
    locality: u2 = 3,
    cache: Cache = .data,

    pub const Rw = enum(u1) { read, write };
    pub const Cache = enum(u1) { instruction, data };
};

pub const CompilerBackend = enum(u64) {
    other,
    stage1,
    stage2_llvm,
    stage2_c,
    stage2_wasm,
    stage2_arm,
    stage2_x86_64,
    stage2_aarch64,
    stage2_x86,
    stage2_riscv64,
    stage2_sparc64,
    stage2_spirv,
    stage2_powerpc,
    stage2_loongarch,
    zsf_spork8,
    _,
};

pub const ExportOptions = struct {
    name: []const u8,
    linkage: GlobalLinkage = .strong,
    section: ?[]const u8 = null,
    visibility: SymbolVisibility = .default,
};
