//! Every behaviour test. They pass under `zig test` too, which is what makes them right.

test {
    _ = @import("addresses.zig");
    _ = @import("aggregates.zig");
    _ = @import("barriers.zig");
    _ = @import("calls.zig");
    _ = @import("control.zig");
    _ = @import("errors.zig");
    _ = @import("floats.zig");
    _ = @import("generics.zig");
    _ = @import("idioms.zig");
    _ = @import("integers.zig");
    _ = @import("locations.zig");
    _ = @import("order.zig");
    _ = @import("pointers.zig");
    _ = @import("recursion.zig");
    _ = @import("wide_floats.zig");
}
