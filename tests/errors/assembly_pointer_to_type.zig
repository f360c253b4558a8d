export fn main() callconv(.kernel) void {
    asm volatile ("OpNop"
        :
        : [pointer] "" (&f32),
    );
}
