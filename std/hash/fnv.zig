//! The FNV-1a hashes.

pub fn Fnv1a(comptime T: type, comptime prime: T, comptime offset_basis: T) type {
    return struct {
        value: T,

        pub fn init() @This() {
            return .{ .value = offset_basis };
        }

        pub fn update(self: *@This(), input: []const u8) void {
            for (input) |byte| self.value = (self.value ^ byte) *% prime;
        }

        pub fn final(self: *@This()) T {
            return self.value;
        }

        pub fn hash(input: []const u8) T {
            var state = init();
            state.update(input);
            return state.value;
        }
    };
}
