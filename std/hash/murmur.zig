//! The 32-bit MurmurHash functions.

const readVarInt = @import("../mem/bytes.zig").readVarInt;
const rotl = @import("../math/bits.zig").rotl;

pub const Murmur2_32 = Murmur(struct {
    const multiplier = 0x5bd1_e995;

    fn start(seed: u32, length: u32) u32 {
        return seed ^ length;
    }

    fn word(state: u32, value: u32) u32 {
        const product = value *% multiplier;
        return state *% multiplier ^ (product ^ product >> 24) *% multiplier;
    }

    fn tail(state: u32, value: u32) u32 {
        return (state ^ value) *% multiplier;
    }

    fn finish(state: u32, _: u32) u32 {
        const product = (state ^ state >> 13) *% multiplier;
        return product ^ product >> 15;
    }
});

pub const Murmur3_32 = Murmur(struct {
    fn start(seed: u32, _: u32) u32 {
        return seed;
    }

    fn word(state: u32, value: u32) u32 {
        return rotl(u32, tail(state, value), 13) *% 5 +% 0xe654_6b64;
    }

    fn tail(state: u32, value: u32) u32 {
        return state ^ rotl(u32, value *% 0xcc9e_2d51, 15) *% 0x1b87_3593;
    }

    fn finish(state: u32, length: u32) u32 {
        var mixed = state ^ length;
        mixed = (mixed ^ mixed >> 16) *% 0x85eb_ca6b;
        mixed = (mixed ^ mixed >> 13) *% 0xc2b2_ae35;
        return mixed ^ mixed >> 16;
    }
});

fn Murmur(comptime steps: type) type {
    return struct {
        const default_seed = 0xc70f_6907;

        pub fn hash(str: []const u8) u32 {
            return hashWithSeed(str, default_seed);
        }

        pub fn hashWithSeed(str: []const u8, seed: u32) u32 {
            const length: u32 = @truncate(str.len);
            var state = steps.start(seed, length);
            var rest = str;
            while (rest.len >= 4) : (rest = rest[4..]) state = steps.word(state, readVarInt(u32, rest[0..4], .little));
            if (rest.len != 0) state = steps.tail(state, readVarInt(u32, rest, .little));
            return steps.finish(state, length);
        }

        pub fn hashUint32(v: u32) u32 {
            return hashUint32WithSeed(v, default_seed);
        }

        pub fn hashUint32WithSeed(v: u32, seed: u32) u32 {
            return steps.finish(steps.word(steps.start(seed, 4), v), 4);
        }

        pub fn hashUint64(v: u64) u32 {
            return hashUint64WithSeed(v, default_seed);
        }

        pub fn hashUint64WithSeed(v: u64, seed: u32) u32 {
            return steps.finish(steps.word(steps.word(steps.start(seed, 8), @truncate(v)), @intCast(v >> 32)), 8);
        }
    };
}
