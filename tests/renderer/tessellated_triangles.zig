const parts = @import("parts.zig");

comptime {
    parts.use(&.{ .corners, .patches, .triangles, .facing });
}
