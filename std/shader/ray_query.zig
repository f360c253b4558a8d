//! Follows a ray within one shader, of any stage.

const intrinsic = @import("../intrinsic.zig");
const emit = intrinsic.emit;
const Transform = @import("ray.zig").Transform;
const Vec3 = @Vector(3, f32);

/// A ray under way. A copy is the same query. GLSL: `rayQueryEXT`.
pub const Query = struct {
    state: *State,

    /// The variable that holds a query, which cannot be copied. GLSL: `rayQueryEXT`.
    pub const State = intrinsic.Opaque(.ray_query, {});
    /// A hit that the shader is yet to judge. GLSL: `false` as the argument `committed`.
    pub const Candidate = Hit(false);
    /// A hit that counts. GLSL: `true` as the argument `committed`.
    pub const Committed = Hit(true);

    /// Goes on to the next hit that the shader must judge: a box, or a triangle that is not opaque.
    /// GLSL: `rayQueryProceedEXT`.
    pub inline fn next(self: Query) ?Candidate {
        return if (emit(.query_proceed, bool, .{self.state})) .{ .state = self.state } else null;
    }

    /// The closest hit that counts so far. It is final once `next` has given null.
    /// GLSL: `rayQueryGetIntersectionTypeEXT(query, true)`.
    pub inline fn closest(self: Query) ?Committed {
        return if (emit(.query_type, u32, .{ self.state, 1 }) != 0) .{ .state = self.state } else null;
    }

    /// Makes the next call of `next` give null. GLSL: `rayQueryTerminateEXT`.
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

        /// Makes a candidate triangle count. GLSL: `rayQueryConfirmIntersectionEXT`.
        pub inline fn confirm(self: Query.Candidate) void {
            emit(.query_confirm, void, .{self.state});
        }

        /// Makes a candidate box count, as a hit at a distance that is within the ray's current range.
        /// GLSL: `rayQueryGenerateIntersectionEXT`.
        pub inline fn generate(self: Query.Candidate, at: f32) void {
            emit(.query_generate, void, .{ self.state, at });
        }

        /// Whether a candidate box is opaque. GLSL: `rayQueryGetIntersectionCandidateAABBOpaqueEXT`.
        pub inline fn isOpaque(self: Query.Candidate) bool {
            return emit(.query_is_opaque, bool, .{self.state});
        }

        /// Whether the hit is of a triangle, and not of a box. GLSL: `rayQueryGetIntersectionTypeEXT`.
        pub inline fn isTriangle(self: Self) bool {
            return emit(.query_type, u32, .{ self.state, which }) == which;
        }

        /// How far along the ray the hit is. A candidate box has none. GLSL: `rayQueryGetIntersectionTEXT`.
        pub inline fn distance(self: Self) f32 {
            return emit(.query_distance, f32, .{ self.state, which });
        }

        /// The instance's place in the scene. GLSL: `rayQueryGetIntersectionInstanceIdEXT`.
        pub inline fn instance(self: Self) u32 {
            return emit(.query_instance, u32, .{ self.state, which });
        }

        /// The number that the host gave the instance. GLSL: `rayQueryGetIntersectionInstanceCustomIndexEXT`.
        pub inline fn customIndex(self: Self) u32 {
            return emit(.query_custom_index, u32, .{ self.state, which });
        }

        /// The instance's offset among the hit groups.
        /// GLSL: `rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT`.
        pub inline fn hitOffset(self: Self) u32 {
            return emit(.query_hit_offset, u32, .{ self.state, which });
        }

        /// The geometry's place in its bottom-level structure. GLSL: `rayQueryGetIntersectionGeometryIndexEXT`.
        pub inline fn geometry(self: Self) u32 {
            return emit(.query_geometry, u32, .{ self.state, which });
        }

        /// The place of the triangle or the box in its geometry. GLSL: `rayQueryGetIntersectionPrimitiveIndexEXT`.
        pub inline fn primitive(self: Self) u32 {
            return emit(.query_primitive, u32, .{ self.state, which });
        }

        /// The weights of a triangle's second and third vertices. GLSL: `rayQueryGetIntersectionBarycentricsEXT`.
        pub inline fn barycentrics(self: Self) @Vector(2, f32) {
            return emit(.query_barycentrics, @Vector(2, f32), .{ self.state, which });
        }

        /// Whether the ray meets the front of a triangle. GLSL: `rayQueryGetIntersectionFrontFaceEXT`.
        pub inline fn isFrontFace(self: Self) bool {
            return emit(.query_front_face, bool, .{ self.state, which });
        }

        /// A triangle's vertices, in the space of its object.
        /// GLSL: `rayQueryGetIntersectionTriangleVertexPositionsEXT`.
        pub inline fn positions(self: Self) [3]Vec3 {
            return emit(.query_positions, [3]Vec3, .{ self.state, which });
        }

        /// Where the ray starts, in the space of the instance. GLSL: `rayQueryGetIntersectionObjectRayOriginEXT`.
        pub inline fn objectOrigin(self: Self) Vec3 {
            return emit(.query_origin, Vec3, .{ self.state, which });
        }

        /// Where the ray points, in the space of the instance. GLSL: `rayQueryGetIntersectionObjectRayDirectionEXT`.
        pub inline fn objectDirection(self: Self) Vec3 {
            return emit(.query_direction, Vec3, .{ self.state, which });
        }

        /// The transform from the space of the instance to that of the scene.
        /// GLSL: `rayQueryGetIntersectionObjectToWorldEXT`.
        pub inline fn objectToWorld(self: Self) Transform {
            return .{ .columns = emit(.query_to_world, [4]Vec3, .{ self.state, which }) };
        }

        /// The transform from the space of the scene to that of the instance.
        /// GLSL: `rayQueryGetIntersectionWorldToObjectEXT`.
        pub inline fn worldToObject(self: Self) Transform {
            return .{ .columns = emit(.query_to_object, [4]Vec3, .{ self.state, which }) };
        }
    };
}
