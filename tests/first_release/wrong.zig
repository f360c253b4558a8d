const value = 1;

export fn main() callconv(.kernel) void {
    _ = valeu;
}
