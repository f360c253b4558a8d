const Twice = struct { a: u32, a: u32 };
const Valued = enum { one = 1 };
const Bare = union { a };
const Split = struct {
    a: u32,
    const between = 0;
    b: u32,
};
