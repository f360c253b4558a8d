//! Matrices of `f32`, stored column by column as std430 stores GLSL's.

const intrinsic = @import("../intrinsic.zig");
const portable = @import("portable_matrix.zig");
const Shared = @import("vector.zig").Shared;

/// A matrix of `f32` with `width` columns and `height` rows, each from 2 to 4. GLSL: `matCxR`.
pub fn Mat(comptime width: comptime_int, comptime height: comptime_int) type {
    if (@min(width, height) < 2 or @max(width, height) > 4) @compileError("a matrix has 2 to 4 columns and rows");
    return extern struct {
        columns: [width]Shared(Column) align(if (height == 2) 8 else 16),

        const Self = @This();
        /// A column, and what the product with a vector on the right gives. GLSL: `vecR` for a `matCxR`.
        pub const Column = @Vector(height, f32);
        /// A row, and what the product with a vector on the left gives. GLSL: `vecC` for a `matCxR`.
        pub const Row = @Vector(width, f32);
        /// How many columns there are. GLSL: `m.length()`.
        pub const column_count = width;
        /// How many rows there are. GLSL: `m[0].length()`.
        pub const row_count = height;
        /// Ones on the diagonal, and zeros elsewhere. GLSL: `mat4(1.0)`.
        pub const identity: Self = portable.identity(Self);

        /// From a tuple of columns, or from the top left of another matrix. What that lacks is as in the identity.
        /// GLSL: `mat2(a, b)` and `mat3(m)`.
        pub inline fn from(source: anytype) Self {
            var result: Self = if (comptime isMatrix(@TypeOf(source))) identity else undefined;
            if (comptime !isMatrix(@TypeOf(source))) {
                inline for (&result.columns, source) |*column, given| column.* = @as(Column, given);
                return result;
            }
            inline for (0..@min(width, @TypeOf(source).column_count)) |column| {
                inline for (0..@min(height, @TypeOf(source).row_count)) |row| result.columns[column][row] = source.columns[column][row];
            }
            return result;
        }

        /// The product with a column vector or a matrix on the right. GLSL: `m * right`.
        pub inline fn mul(self: Self, right: anytype) Product(Self, @TypeOf(right)) {
            const Result = Product(Self, @TypeOf(right));
            if (Result == Column) return apply(.matrix_times_vector, Column, self, @as(Row, right));
            return apply(.matrix_times_matrix, Result, self, right);
        }

        /// The product with a row vector on the left. GLSL: `left * m`.
        pub inline fn mulLeft(self: Self, left: Column) Row {
            return apply(.vector_times_matrix, Row, left, self);
        }

        /// Multiplies each element by a number. GLSL: `m * factor`.
        pub inline fn scale(self: Self, factor: f32) Self {
            return apply(.matrix_times_scalar, Self, self, factor);
        }

        /// Adds element by element. GLSL: `m + other`.
        pub inline fn add(self: Self, other: Self) Self {
            var sum = self;
            inline for (&sum.columns, other.columns) |*column, term| column.* = @as(Column, column.*) + term;
            return sum;
        }

        /// Multiplies element by element. GLSL: `matrixCompMult`.
        pub inline fn compMult(self: Self, other: Self) Self {
            var product = self;
            inline for (&product.columns, other.columns) |*column, factor| column.* = @as(Column, column.*) * factor;
            return product;
        }

        /// Exchanges rows and columns. GLSL: `transpose`.
        pub inline fn transpose(self: Self) Mat(height, width) {
            return apply(.transpose, Mat(height, width), self, {});
        }

        /// The determinant of a square matrix. GLSL: `determinant`.
        pub inline fn determinant(self: Self) f32 {
            if (width != height) @compileError("only a square matrix has a determinant");
            return apply(.determinant, f32, self, {});
        }

        /// The inverse of a square matrix. It is undefined for a singular one. GLSL: `inverse`.
        pub inline fn inverse(self: Self) Self {
            if (width != height) @compileError("only a square matrix has an inverse");
            return apply(.inverse, Self, self, {});
        }
    };
}

/// The matrix that is a column vector times a row vector. GLSL: `outerProduct`.
pub inline fn outerProduct(column: anytype, row: anytype) Outer(@TypeOf(column), @TypeOf(row)) {
    const Result = Outer(@TypeOf(column), @TypeOf(row));
    return apply(.outer_product, Result, @as(Result.Column, column), @as(Result.Row, row));
}

fn Outer(comptime Column: type, comptime Row: type) type {
    return Mat(@typeInfo(Row).vector.len, @typeInfo(Column).vector.len);
}

fn Product(comptime Left: type, comptime Right: type) type {
    if (!isMatrix(Right)) return Left.Column;
    if (Right.row_count != Left.column_count) @compileError("the right matrix needs a row for each column of the left one");
    return Mat(Right.column_count, Left.row_count);
}

fn isMatrix(comptime T: type) bool {
    return @typeInfo(T) == .@"struct" and @hasField(T, "columns");
}

/// The intrinsics take and give a matrix as the array of its columns. Without a second operand, `b` is `{}`.
inline fn apply(comptime name: @EnumLiteral(), comptime Result: type, a: anytype, b: anytype) Result {
    if (!intrinsic.exists(name, f32)) return @field(portable, @tagName(name))(Result, a, b);
    const plain = intrinsic.emit(name, Plain(Result), .{
        if (Plain(@TypeOf(a)) == @TypeOf(a)) a else a.columns,
        if (Plain(@TypeOf(b)) == @TypeOf(b)) b else b.columns,
    });
    return if (Plain(Result) == Result) plain else .{ .columns = plain };
}

fn Plain(comptime T: type) type {
    return if (isMatrix(T)) @FieldType(T, "columns") else T;
}
