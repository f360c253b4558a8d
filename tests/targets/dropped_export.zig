// flags:
// has: OpEntryPoint GLCompute
// has: LocalSize 1 1 1
// lacks: dropped
export fn dropped() void {}
export fn main() callconv(.kernel) void {}
