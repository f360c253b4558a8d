// Each line that ends in a comment has one error, and no other line has any.
const Pair = struct { first: u8, second: u8 };
var flag: bool = false;
var number: u32 = 0;

fn add(left: u8, right: u8) u8 {
    return left +% right;
}

fn reachedAfterAnError() void {
    flag = 1; // In a callee.
}

export fn main() callconv(.kernel) void {
    const small: u8 = 256; // A statement.
    number = small + missing; // A name.
    var typed: u8 = true; // The variable keeps its type,
    typed = 1.5; // so this is checked.
    if (flag) {
        number = -1; // One arm,
    } else {
        number = null; // and the other.
    }
    while (number) { // A condition,
        flag = 2; // and the body.
        if (flag) break;
    }
    switch (number) {
        0 => flag = 3, // A prong,
        1 => flag = 4, // another,
        else => flag = 5, // and the last.
    }
    _ = add(
        300, // An argument,
        400, // and the next.
    );
    _ = Pair{
        .first = 500, // A field,
        .second = 600, // and the next.
    };
    _ = @sqrt(); // Ill formed.
    defer flag = 6; // Deferred.
    reachedAfterAnError();
}
