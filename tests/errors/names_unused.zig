fn run(unused: u32, used: u32) u32 {
    var constant: u32 = used;
    const idle = 2;
    _ = used;
    block: {}
    return constant;
}
