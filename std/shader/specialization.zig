//! Values that the host may replace when it makes a pipeline.

/// Declares a bool or a number, which `.get()` reads.
pub fn constant(comptime T: type, comptime name: []const u8, comptime options: struct { id: u32, default: T }) type {
    const declaration = switch (@typeInfo(T)) {
        .bool => if (options.default) "OpSpecConstantTrue %T" else "OpSpecConstantFalse %T",
        .int, .float => "OpSpecConstant %T $default",
        else => @compileError("a specialization constant is a bool or a number, not '" ++ @typeName(T) ++ "'"),
    };
    const naming = "OpName %value " ++ @import("printf.zig").quote(name);
    return struct {
        pub inline fn get() T {
            return asm ("%value = " ++ declaration ++ "\nOpDecorate %value SpecId $id\n" ++ naming
                : [value] "" (-> T),
                : [T] "t" (T),
                  [default] "c" (options.default),
                  [id] "c" (options.id),
            );
        }
    };
}

/// Lets the host choose the size of every workgroup in the module, through `first_id` and the two ids after it.
/// Returns that size, which overrides the calling convention's.
pub inline fn workgroupSize(comptime first_id: u32, comptime default: [3]u32) @Vector(3, u32) {
    // The copy is a use, which keeps the constant in the module when the caller ignores it.
    return asm volatile (
        \\%x = OpSpecConstant %u32 $width
        \\%y = OpSpecConstant %u32 $height
        \\%z = OpSpecConstant %u32 $depth
        \\%size = OpSpecConstantComposite %Size %x %y %z
        \\%copy = OpCopyObject %Size %size
        \\OpDecorate %x SpecId $x_id
        \\OpDecorate %y SpecId $y_id
        \\OpDecorate %z SpecId $z_id
        \\OpDecorate %size BuiltIn WorkgroupSize
        : [copy] "" (-> @Vector(3, u32)),
        : [u32] "t" (u32),
          [Size] "t" (@Vector(3, u32)),
          [width] "c" (default[0]),
          [height] "c" (default[1]),
          [depth] "c" (default[2]),
          [x_id] "c" (first_id),
          [y_id] "c" (first_id + 1),
          [z_id] "c" (first_id + 2),
    );
}
