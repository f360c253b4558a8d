//! Follows a ray within one shader, of any stage.

const intrinsic = @import("../intrinsic.zig");
const emit = intrinsic.emit;
const Transform = @import("ray.zig").Transform;
const Vec3 = @Vector(3, f32);

/// A ray under way. A copy is the same query.
pub const Query = struct {
    state: *State,

    pub const State = intrinsic.Opaque(.ray_query, {});
    pub const Candidate = Hit(false);
    pub const Committed = Hit(true);

    /// Goes on to the next hit that the shader must judge: a box, or a triangle that is not opaque.
    pub inline fn next(self: Query) ?Candidate {
        return if (emit(.query_proceed, bool, .{self.state})) .{ .state = self.state } else null;
    }

    /// The closest hit that counts so far. It is final once `next` has given null.
    pub inline fn closest(self: Query) ?Committed {
        return if (emit(.query_type, u32, .{ self.state, 1 }) != 0) .{ .state = self.state } else null;
    }

    /// Makes the next call of `next` give null.
    pub inline fn terminate(self: Query) void {
        emit(.query_terminate, void, .{self.state});
    }
};

/// It describes the query's current hit, so it lasts until the query goes on.
fn Hit(comptime is_committed: bool) type {
    return struct {
        state: *Query.State,

        const Self = @This();
        const which: u32 = @intFromBool(is_committed);

        /// Makes a candidate triangle count.
        pub inline fn confirm(self: Query.Candidate) void {
            emit(.query_confirm, void, .{self.state});
        }

        /// Makes a candidate box count, as a hit at a distance that is within the ray's current range.
        pub inline fn generate(self: Query.Candidate, at: f32) void {
            emit(.query_generate, void, .{ self.state, at });
        }

        /// Of a candidate box.
        pub inline fn isOpaque(self: Query.Candidate) bool {
            return emit(.query_is_opaque, bool, .{self.state});
        }

        pub inline fn isTriangle(self: Self) bool {
            return emit(.query_type, u32, .{ self.state, which }) == which;
        }

        /// A candidate box has none.
        pub inline fn distance(self: Self) f32 {
            return emit(.query_distance, f32, .{ self.state, which });
        }

        pub inline fn instance(self: Self) u32 {
            return emit(.query_instance, u32, .{ self.state, which });
        }

        pub inline fn customIndex(self: Self) u32 {
            return emit(.query_custom_index, u32, .{ self.state, which });
        }

        /// The instance's offset among the hit groups.
        pub inline fn hitOffset(self: Self) u32 {
            return emit(.query_hit_offset, u32, .{ self.state, which });
        }

        pub inline fn geometry(self: Self) u32 {
            return emit(.query_geometry, u32, .{ self.state, which });
        }

        pub inline fn primitive(self: Self) u32 {
            return emit(.query_primitive, u32, .{ self.state, which });
        }

        /// The weights of a triangle's second and third vertices.
        pub inline fn barycentrics(self: Self) @Vector(2, f32) {
            return emit(.query_barycentrics, @Vector(2, f32), .{ self.state, which });
        }

        pub inline fn isFrontFace(self: Self) bool {
            return emit(.query_front_face, bool, .{ self.state, which });
        }

        /// A triangle's vertices, in the space of its object.
        pub inline fn positions(self: Self) [3]Vec3 {
            return emit(.query_positions, [3]Vec3, .{ self.state, which });
        }

        pub inline fn objectOrigin(self: Self) Vec3 {
            return emit(.query_origin, Vec3, .{ self.state, which });
        }

        pub inline fn objectDirection(self: Self) Vec3 {
            return emit(.query_direction, Vec3, .{ self.state, which });
        }

        pub inline fn objectToWorld(self: Self) Transform {
            return .{ .columns = emit(.query_to_world, [4]Vec3, .{ self.state, which }) };
        }

        pub inline fn worldToObject(self: Self) Transform {
            return .{ .columns = emit(.query_to_object, [4]Vec3, .{ self.state, which }) };
        }
    };
}
