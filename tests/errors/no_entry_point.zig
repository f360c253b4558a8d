// An export without a stage is no entry point.
// flags: -target spirv64-vulkan -mcpu vulkan_v1_2
export fn nothing() void {}
