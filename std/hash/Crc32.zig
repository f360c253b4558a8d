//! The CRC of zlib and PNG. It works bit by bit, since a table would take a kilobyte in each invocation.

crc: u32,

const reflected_polynomial = 0xedb8_8320;

pub fn init() @This() {
    return .{ .crc = 0xffff_ffff };
}

pub fn update(self: *@This(), bytes: []const u8) void {
    for (bytes) |byte| {
        self.crc ^= byte;
        inline for (0..8) |_| self.crc = self.crc >> 1 ^ (self.crc & 1) * reflected_polynomial;
    }
}

pub fn final(self: @This()) u32 {
    return ~self.crc;
}

pub fn hash(bytes: []const u8) u32 {
    var state = init();
    state.update(bytes);
    return state.final();
}
