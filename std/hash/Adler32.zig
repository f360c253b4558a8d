//! The checksum of RFC 1950.

adler: u32 = 1,

const modulus = 65521;

pub fn permute(state: u32, input: []const u8) u32 {
    var low = state & 0xffff;
    var high = state >> 16;
    for (input) |byte| {
        low = (low + byte) % modulus;
        high = (high + low) % modulus;
    }
    return high << 16 | low;
}

pub fn update(self: *@This(), input: []const u8) void {
    self.adler = permute(self.adler, input);
}

pub fn hash(input: []const u8) u32 {
    return permute(1, input);
}
