//! The 32-bit xxHash.

const readInt = @import("../mem/bytes.zig").readInt;
const rotl = @import("../math/bits.zig").rotl;

lanes: [4]u32,
/// The bytes since the last whole stripe.
pending: [16]u8 = @splat(0),
length: usize = 0,

const primes = [_]u32{ 0x9e37_79b1, 0x85eb_ca77, 0xc2b2_ae3d, 0x27d4_eb2f, 0x1656_67b1 };

pub fn init(seed: u32) @This() {
    return .{ .lanes = .{ seed +% primes[0] +% primes[1], seed +% primes[1], seed, seed -% primes[0] } };
}

pub fn update(self: *@This(), input: []const u8) void {
    for (input) |byte| {
        self.pending[self.length % 16] = byte;
        self.length += 1;
        if (self.length % 16 != 0) continue;
        inline for (0..4) |lane| self.lanes[lane] = rotl(u32, self.lanes[lane] +% self.word(lane) *% primes[1], 13) *% primes[0];
    }
}

pub fn final(self: *@This()) u32 {
    var state: u32 = @truncate(self.length);
    if (self.length < 16) {
        state +%= self.lanes[2] +% primes[4];
    } else {
        inline for (self.lanes, .{ 1, 7, 12, 18 }) |lane, turn| state +%= rotl(u32, lane, turn);
    }
    const left = self.length % 16;
    for (0..left / 4) |index| state = rotl(u32, state +% self.word(index) *% primes[2], 17) *% primes[3];
    for (self.pending[left / 4 * 4 .. left]) |byte| state = rotl(u32, state +% byte *% primes[4], 11) *% primes[0];
    state = (state ^ state >> 15) *% primes[1];
    state = (state ^ state >> 13) *% primes[2];
    return state ^ state >> 16;
}

pub fn hash(seed: u32, input: anytype) u32 {
    var state = init(seed);
    state.update(input[0..]);
    return state.final();
}

fn word(self: *const @This(), index: usize) u32 {
    return readInt(u32, self.pending[index * 4 ..][0..4], .little);
}
