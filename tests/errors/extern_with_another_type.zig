const elsewhere = struct {
    export fn noise(x: f32) f32 {
        return x;
    }
};
extern fn noise(x: u32) u32;

export fn main() callconv(.kernel) void {
    _ = elsewhere;
    _ = noise(1);
}
