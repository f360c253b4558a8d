//! Rounds offsets to multiples. An alignment is a power of two unless the name says `AnyAlign`.

pub fn alignForward(comptime T: type, addr: T, alignment: T) T {
    if (!isValidAlignGeneric(T, alignment)) unreachable;
    const padding = -%addr & (alignment - 1);
    return addr + padding;
}

pub fn alignBackward(comptime T: type, addr: T, alignment: T) T {
    if (!isValidAlignGeneric(T, alignment)) unreachable;
    return addr - (addr & (alignment - 1));
}

pub fn alignForwardAnyAlign(comptime T: type, addr: T, alignment: T) T {
    const excess = @mod(addr, alignment);
    return if (excess == 0) addr else addr + (alignment - excess);
}

pub fn alignBackwardAnyAlign(comptime T: type, addr: T, alignment: T) T {
    return addr - @mod(addr, alignment);
}

pub fn alignForwardLog2(addr: usize, log2_alignment: u8) usize {
    return alignForward(usize, addr, @as(usize, 1) << @intCast(log2_alignment));
}

pub fn isValidAlign(alignment: usize) bool {
    return isValidAlignGeneric(usize, alignment);
}

pub fn isValidAlignGeneric(comptime T: type, alignment: T) bool {
    return alignment > 0 and alignment & (alignment - 1) == 0;
}

pub fn isAligned(addr: usize, alignment: usize) bool {
    return isAlignedGeneric(usize, addr, alignment);
}

pub fn isAlignedGeneric(comptime T: type, addr: T, alignment: T) bool {
    return alignBackward(T, addr, alignment) == addr;
}

pub fn isAlignedAnyAlign(i: usize, alignment: usize) bool {
    return i % alignment == 0;
}

pub fn isAlignedLog2(addr: usize, log2_alignment: u8) bool {
    return @ctz(addr) >= log2_alignment;
}
