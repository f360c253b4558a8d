const size = 4;
fn scale(size: u32) u32 {
    return size;
}
const Outer = struct {
    const size = 8;
    const double = size * 2;
};
const u7 = u8;
