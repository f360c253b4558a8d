fn open() void {
    if (true) {
}

pub fn next() void {}
