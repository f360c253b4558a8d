export fn main() callconv(.kernel) void {
    asm volatile ("OpKill");
}
