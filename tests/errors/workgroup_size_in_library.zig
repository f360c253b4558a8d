// flags: --lib
export fn width() u32 {
    return @import("shader").specWorkgroupSize(0, .{ 8, 1, 1 })[0];
}
