//! Functions that call themselves at run time.

const std = @import("std");
const expect = std.testing.expect;
const expectEqual = std.testing.expectEqual;
const runtime = @import("support.zig").runtime;

fn fibonacci(n: u32) u64 {
    return if (n < 2) n else fibonacci(n - 1) + fibonacci(n - 2);
}

test "a value outlives a call" {
    try expectEqual(144, fibonacci(runtime(u32, 12)));
}

fn isEven(n: u32) bool {
    return if (n == 0) true else isOdd(n - 1);
}

fn isOdd(n: u32) bool {
    return if (n == 0) false else isEven(n - 1);
}

test "calls in tail position have no limit" {
    try expect(isEven(runtime(u32, 3000)));
    try expect(isOdd(runtime(u32, 3001)));
}

const Scope = struct { outer: ?*Scope, value: u32 };

fn nest(outer: ?*Scope, depth: u32) u32 {
    var scope: Scope = .{ .outer = outer, .value = depth };
    if (depth == 0) {
        var cursor = outer;
        while (cursor) |each| : (cursor = each.outer) each.value *= 2;
        return 0;
    }
    const inner = nest(&scope, depth - 1);
    return 10 * inner + scope.value;
}

test "a call writes the locals of outer calls" {
    try expectEqual(2468, nest(null, runtime(u32, 4)));
}

fn handOn(total: *const u32, steps: u32) u32 {
    if (steps == 0) return total.*;
    var next: u32 = 1;
    next += 2 * total.*;
    return handOn(&next, steps - 1);
}

test "a last call may use its caller's local" {
    try expectEqual(31, handOn(&0, runtime(u32, 5)));
}

const Parser = struct {
    text: []const u8,
    groups: u32 = 0,

    const Error = error{Unbalanced};

    fn accept(parser: *Parser, byte: u8) bool {
        if (parser.text.len == 0 or parser.text[0] != byte) return false;
        parser.text = parser.text[1..];
        return true;
    }

    fn sum(parser: *Parser) Error!i32 {
        var total = try parser.product();
        while (parser.accept('+')) total += try parser.product();
        return total;
    }

    fn product(parser: *Parser) Error!i32 {
        var total = try parser.term();
        while (parser.accept('*')) total *= try parser.term();
        return total;
    }

    fn term(parser: *Parser) Error!i32 {
        if (parser.accept('-')) return -try parser.term();
        if (!parser.accept('(')) {
            defer parser.text = parser.text[1..];
            return parser.text[0] - '0';
        }
        defer parser.groups += 1;
        const inner = try parser.sum();
        return if (parser.accept(')')) inner else error.Unbalanced;
    }
};

test "a cycle with loops, errors and deferred statements, entered at two functions" {
    var parser: Parser = .{ .text = runtime([]const u8, "2*(3+-(4*5))+1") };
    try expectEqual(-33, try parser.sum());
    parser.text = runtime([]const u8, "((1+2)*3");
    try std.testing.expectError(error.Unbalanced, parser.term());
    try expectEqual(4, parser.groups);
}

const Tree = union(enum) {
    leaf: u32,
    branch: []const Tree,

    fn fold(tree: Tree, combine: *const fn (u32, Tree) u32) u32 {
        if (tree == .leaf) return tree.leaf;
        var total: u32 = 0;
        for (tree.branch) |child| total = combine(total, child);
        return total;
    }

    fn add(total: u32, tree: Tree) u32 {
        return total + tree.fold(runtime(*const fn (u32, Tree) u32, largest));
    }

    fn largest(total: u32, tree: Tree) u32 {
        return @max(total, tree.fold(add));
    }
};

test "a cycle through pointers" {
    const inner: Tree = .{ .branch = &.{ .{ .leaf = 2 }, .{ .leaf = 3 } } };
    const tree: Tree = .{ .branch = &.{ .{ .leaf = 10 }, .{ .branch = &.{ .{ .leaf = 4 }, inner } } } };
    try expectEqual(15, runtime(Tree, tree).fold(Tree.add));
}

fn triangle(n: u32) u64 {
    return if (n == 0) 0 else fibonacci(n) + triangle(n - 1);
}

test "one cycle calls another" {
    try expectEqual(20, triangle(runtime(u32, 6)));
}
