//! The matrix intrinsics, in plain Zig and under the names that their table gives them. Each takes its result type first.

pub fn identity(comptime Matrix: type) Matrix {
    var result: Matrix = .{ .columns = @splat(@splat(0)) };
    inline for (0..@min(Matrix.column_count, Matrix.row_count)) |index| result.columns[index][index] = 1;
    return result;
}

pub fn matrix_times_vector(comptime Column: type, matrix: anytype, vector: anytype) Column {
    var sum: Column = @splat(0);
    inline for (matrix.columns, 0..) |column, index| sum += column * @as(Column, @splat(vector[index]));
    return sum;
}

pub fn vector_times_matrix(comptime Row: type, vector: anytype, matrix: anytype) Row {
    var row: Row = undefined;
    inline for (matrix.columns, 0..) |column, index| row[index] = @reduce(.Add, vector * column);
    return row;
}

pub fn matrix_times_matrix(comptime Matrix: type, left: anytype, right: anytype) Matrix {
    var product: Matrix = undefined;
    for (&product.columns, right.columns) |*column, factor| column.* = matrix_times_vector(Matrix.Column, left, factor);
    return product;
}

pub fn matrix_times_scalar(comptime Matrix: type, matrix: Matrix, factor: f32) Matrix {
    var product = matrix;
    for (&product.columns) |*column| column.* = column.* * @as(Matrix.Column, @splat(factor));
    return product;
}

pub fn outer_product(comptime Matrix: type, column: Matrix.Column, row: Matrix.Row) Matrix {
    var product: Matrix = undefined;
    inline for (&product.columns, 0..) |*scaled, index| scaled.* = column * @as(Matrix.Column, @splat(row[index]));
    return product;
}

pub fn transpose(comptime Matrix: type, matrix: anytype, _: void) Matrix {
    var result: Matrix = undefined;
    inline for (&result.columns, 0..) |*column, across| {
        inline for (matrix.columns, 0..) |row, down| column[down] = row[across];
    }
    return result;
}

pub fn determinant(comptime Result: type, matrix: anytype, _: void) Result {
    return expand(matrix.columns.len, elements(matrix));
}

/// The adjugate over the determinant.
pub fn inverse(comptime Matrix: type, matrix: Matrix, _: void) Matrix {
    @setEvalBranchQuota(100_000);
    const size = Matrix.column_count;
    const cells = elements(matrix);
    const whole = expand(size, cells);
    var result: Matrix = undefined;
    inline for (&result.columns, 0..) |*column, across| {
        inline for (0..size) |down| column[down] = cofactor(size, cells, down, across) / whole;
    }
    return result;
}

fn elements(matrix: anytype) [matrix.columns.len][matrix.columns.len]f32 {
    var cells: [matrix.columns.len][matrix.columns.len]f32 = undefined;
    for (&cells, matrix.columns) |*cell, column| cell.* = column;
    return cells;
}

/// The determinant, by expansion along the first row.
fn expand(comptime size: usize, cells: [size][size]f32) f32 {
    if (size == 1) return cells[0][0];
    var sum: f32 = 0;
    for (0..size) |column| sum += cells[column][0] * cofactor(size, cells, column, 0);
    return sum;
}

fn cofactor(comptime size: usize, cells: [size][size]f32, column: usize, row: usize) f32 {
    var minor: [size - 1][size - 1]f32 = undefined;
    for (&minor, 0..) |*kept, across| {
        for (kept, 0..) |*cell, down| cell.* = cells[across + @intFromBool(across >= column)][down + @intFromBool(down >= row)];
    }
    const magnitude = expand(size - 1, minor);
    return if ((column + row) % 2 == 0) magnitude else -magnitude;
}
