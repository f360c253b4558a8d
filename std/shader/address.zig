//! Device addresses that a host and a shader can both hold.

/// The address of a `T`, or of the first of several, in a buffer. It has the same 8 bytes on both sides, where a
/// pointer would not: native Zig has no such address space. Following one needs the target `spirv64-vulkan`. GLSL: a
/// `buffer_reference` block.
pub fn Address(comptime T: type) type {
    return extern struct {
        /// What `vkGetBufferDeviceAddress` gives.
        bits: u64,

        const Self = @This();
        /// The address of nothing. GLSL: a reference made from `0ul`.
        pub const none: Self = .{ .bits = 0 };

        /// Whether it is `none`. GLSL: `uint64_t(reference) == 0`.
        pub inline fn isNone(self: Self) bool {
            return self.bits == 0;
        }

        /// The address that is so many items further on. GLSL: `reference + count`.
        pub inline fn add(self: Self, count: u64) Self {
            return .{ .bits = self.bits + count * @sizeOf(T) };
        }

        /// In a shader, a pointer to the one item. GLSL: `reference.member`.
        pub inline fn pointer(self: Self) *addrspace(.physical_storage_buffer) T {
            return @ptrFromInt(self.bits);
        }

        /// In a shader, a pointer to that item and those after it. GLSL: `reference[index]`.
        pub inline fn items(self: Self) [*]addrspace(.physical_storage_buffer) T {
            return @ptrFromInt(self.bits);
        }
    };
}
