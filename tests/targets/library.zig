// flags: --lib
// flags: --lib -target spirv64-opencl
// has: LinkageAttributes "twice" Export
// has: LinkageAttributes "once" Import
extern fn once(x: u32) u32;

export fn twice(x: u32) u32 {
    return once(once(x));
}
