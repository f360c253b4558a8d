//! Matrices that the invocations of a subgroup hold and multiply together. All of them must make each call alike.

const intrinsic = @import("../intrinsic.zig");
const emit = intrinsic.emit;

/// Where a matrix stands in `left * right + accumulator`.
pub const Role = enum { left, right, accumulator };
pub const Order = enum(u32) { row_major, column_major };

/// A matrix that the invocations of a subgroup hold together. A device lists the items and the sizes that it has.
/// GLSL: `coopmat`.
pub fn Matrix(comptime Item: type, comptime rows: u16, comptime columns: u16, comptime role: Role) type {
    switch (Item) {
        f16, f32, i8, u8, i32, u32 => {},
        else => @compileError("a cooperative matrix holds 'f16', 'f32', or integers of 8 or 32 bits"),
    }
    if (rows == 0 or columns == 0) @compileError("a cooperative matrix has rows and columns");
    return struct {
        items: Items,

        const Self = @This();
        const Items = intrinsic.Opaque(.cooperative_matrix, .{ Item, rows, columns, role });
        const witness: Item = 0;
        /// The arguments that made this type. GLSL has none.
        pub const shape = .{ .Item = Item, .rows = rows, .columns = columns, .role = role };

        /// The matrix whose items are all `item`. GLSL: the constructor `coopmat<...>(item)`.
        pub inline fn splat(item: Item) Self {
            return .{ .items = emit(.tile_splat, Items, .{item}) };
        }

        /// Reads a matrix. `first` points into an array, in which each row or column starts `stride` items after the
        /// one before. GLSL: `coopMatLoad`.
        pub inline fn load(first: *const Item, stride: u32, comptime order: Order) Self {
            return .{ .items = emit(.tile_load, Items, .{ witness, first, @backingInt(order), stride }) };
        }

        /// Writes the matrix, laid out as `load` reads it. GLSL: `coopMatStore`.
        pub inline fn store(self: Self, first: *Item, stride: u32, comptime order: Order) void {
            emit(.tile_store, void, .{ witness, first, self.items, @backingInt(order), stride });
        }

        /// `left * right + self`. GLSL: `coopMatMulAdd`.
        pub inline fn addProduct(self: Self, left: anytype, right: anytype) Self {
            const a, const b = .{ @TypeOf(left).shape, @TypeOf(right).shape };
            if (a.role != .left or b.role != .right or role != .accumulator) {
                @compileError("an '.accumulator' takes the product of a '.left' and a '.right'");
            }
            if (a.rows != rows or a.columns != b.rows or b.columns != columns) @compileError("the sizes of these matrices do not fit");
            const signs = comptime sign(a.Item) | sign(b.Item) << 1 | sign(Item) << 2 | sign(Item) << 3;
            return .{ .items = emit(.tile_multiply_add, Items, .{ left.items, right.items, self.items, signs }) };
        }

        /// The sum, item by item. GLSL: `m + other`.
        pub inline fn add(self: Self, other: Self) Self {
            return .{ .items = emit(.tile_add, Items, .{ witness, self.items, other.items }) };
        }

        /// The difference, item by item. GLSL: `m - other`.
        pub inline fn sub(self: Self, other: Self) Self {
            return .{ .items = emit(.tile_subtract, Items, .{ witness, self.items, other.items }) };
        }

        /// Multiplies each item by a number. GLSL: `m * factor`.
        pub inline fn scale(self: Self, factor: Item) Self {
            return .{ .items = emit(.tile_scale, Items, .{ self.items, factor }) };
        }

        /// The same matrix with items of a float type. GLSL: the constructor `coopmat<...>(m)`.
        pub inline fn convert(self: Self, comptime Float: type) Matrix(Float, rows, columns, role) {
            if (@typeInfo(Float) != .float) @compileError("a cooperative matrix converts only to floats");
            const Converted = @FieldType(Matrix(Float, rows, columns, role), "items");
            return .{ .items = if (Float == Item) self.items else emit(.tile_convert, Converted, .{ witness, self.items }) };
        }

        /// Applies a function to each item. GLSL: a loop over `m[i]`.
        pub inline fn map(self: Self, comptime function: fn (Item) Item) Self {
            var items = self.items;
            var index: u32 = 0;
            while (index < emit(.tile_length, u32, .{items})) : (index += 1) {
                items = emit(.tile_set, Items, .{ items, index, function(emit(.tile_get, Item, .{ witness, items, index })) });
            }
            return .{ .items = items };
        }
    };
}

fn sign(comptime Item: type) u32 {
    return @intFromBool(Item == i8 or Item == i32);
}
