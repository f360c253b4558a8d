export fn main() callconv(.kernel) void {
    asm volatile (
        \\OpNop
        \\OpMemoryBarier %scope %semantics
    );
}
