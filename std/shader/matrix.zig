//! Matrices of `f32`, stored column by column as std430 stores GLSL's.

const assembly = @import("assembly.zig");
const portable = @import("portable_matrix.zig");
const Shared = @import("vector.zig").Shared;

/// GLSL's `matCxR`.
pub fn Mat(comptime width: comptime_int, comptime height: comptime_int) type {
    if (@min(width, height) < 2 or @max(width, height) > 4) @compileError("a matrix has 2 to 4 columns and rows");
    return extern struct {
        columns: [width]Shared(Column) align(if (height == 2) 8 else 16),

        const Self = @This();
        pub const Column = @Vector(height, f32);
        pub const Row = @Vector(width, f32);
        pub const column_count = width;
        pub const row_count = height;
        pub const identity: Self = portable.identity(Self);

        /// The product with a column vector or a matrix on the right.
        pub inline fn mul(self: Self, right: anytype) Product(Self, @TypeOf(right)) {
            const Result = Product(Self, @TypeOf(right));
            if (Result == Column) return apply("OpMatrixTimesVector", Column, self, @as(Row, right));
            return apply("OpMatrixTimesMatrix", Result, self, right);
        }

        /// The product with a row vector on the left.
        pub inline fn mulLeft(self: Self, left: Column) Row {
            return apply("OpVectorTimesMatrix", Row, left, self);
        }

        pub inline fn scale(self: Self, factor: f32) Self {
            return apply("OpMatrixTimesScalar", Self, self, factor);
        }

        pub inline fn add(self: Self, other: Self) Self {
            var sum = self;
            inline for (&sum.columns, other.columns) |*column, term| column.* = @as(Column, column.*) + term;
            return sum;
        }

        /// Multiplies element by element.
        pub inline fn compMult(self: Self, other: Self) Self {
            var product = self;
            inline for (&product.columns, other.columns) |*column, factor| column.* = @as(Column, column.*) * factor;
            return product;
        }

        pub inline fn transpose(self: Self) Mat(height, width) {
            return apply("OpTranspose", Mat(height, width), self, {});
        }

        pub inline fn determinant(self: Self) f32 {
            if (width != height) @compileError("only a square matrix has a determinant");
            return apply("Determinant", f32, self, {});
        }

        pub inline fn inverse(self: Self) Self {
            if (width != height) @compileError("only a square matrix has an inverse");
            return apply("MatrixInverse", Self, self, {});
        }
    };
}

pub inline fn outerProduct(column: anytype, row: anytype) Outer(@TypeOf(column), @TypeOf(row)) {
    const Result = Outer(@TypeOf(column), @TypeOf(row));
    return apply("OpOuterProduct", Result, @as(Result.Column, column), @as(Result.Row, row));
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

/// Zig has no matrix type, so the template makes SPIR-V's from the columns and takes the result apart again.
inline fn apply(comptime name: []const u8, comptime Result: type, a: anytype, b: anytype) Result {
    if (!assembly.has_glsl or @inComptime()) return @field(portable, name)(Result, a, b);
    const Plain = if (comptime isMatrix(Result)) @FieldType(Result, "columns") else Result;
    const plain = asm (template(name, Result, @TypeOf(a), @TypeOf(b))
        : [plain] "" (-> Plain),
        : [Plain] "t" (Plain),
          [f32] "t" (f32),
          [a] "" (if (comptime isMatrix(@TypeOf(a))) a.columns else a),
          [b] "" (if (comptime isMatrix(@TypeOf(b))) b.columns else if (@TypeOf(b) == void) 0 else b),
    );
    return if (Plain == Result) plain else .{ .columns = plain };
}

fn template(comptime name: []const u8, comptime Result: type, comptime A: type, comptime B: type) []const u8 {
    const operands = (if (isMatrix(A)) " %am" else " %a") ++ if (isMatrix(B)) " %bm" else if (B == void) "" else " %b";
    const Type = if (isMatrix(Result)) " %rM" else " %Plain";
    const operation = if (name[0] == 'O') name ++ Type else "OpExtInst" ++ Type ++ " %glsl " ++ name;
    const before = "%glsl = OpExtInstImport \"GLSL.std.450\"\n" ++ fromColumns("%a", A) ++ fromColumns("%b", B);
    if (!isMatrix(Result)) return before ++ "%plain = " ++ operation ++ operands;
    return before ++ declare("%r", Result) ++ "%r = " ++ operation ++ operands ++ "\n" ++ regroup("%r", Result, "%plain", "%Plain");
}

fn fromColumns(comptime id: []const u8, comptime T: type) []const u8 {
    return if (isMatrix(T)) declare(id, T) ++ regroup(id, T, id ++ "m", id ++ "M") else "";
}

/// Declares the types of a column and of the matrix, as `id` followed by `C` and by `M`.
fn declare(comptime id: []const u8, comptime T: type) []const u8 {
    return id ++ "C = OpTypeVector %f32 " ++ digit(T.row_count) ++ "\n" ++
        id ++ "M = OpTypeMatrix " ++ id ++ "C " ++ digit(T.column_count) ++ "\n";
}

/// Puts the columns of `id` into `result`, which has the type `Type`.
fn regroup(comptime id: []const u8, comptime T: type, comptime result: []const u8, comptime Type: []const u8) []const u8 {
    var extracts: []const u8 = "";
    var construct: []const u8 = result ++ " = OpCompositeConstruct " ++ Type;
    for (0..T.column_count) |index| {
        extracts = extracts ++ id ++ digit(index) ++ " = OpCompositeExtract " ++ id ++ "C " ++ id ++ " " ++ digit(index) ++ "\n";
        construct = construct ++ " " ++ id ++ digit(index);
    }
    return extracts ++ construct ++ "\n";
}

fn digit(comptime number: comptime_int) []const u8 {
    return &.{'0' + number};
}
