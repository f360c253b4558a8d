//! What GLSL has built in. The vectors, matrices and maths also work at comptime, on OpenCL and under native Zig.
//!
//! Every program that imports the library parses this file, so it holds only names.

const barriers = @import("shader/barriers.zig");
const builtins = @import("shader/builtins.zig");
const geometry = @import("shader/geometry.zig");
const interface = @import("shader/interface.zig");
const matrix = @import("shader/matrix.zig");
const numbers = @import("shader/numbers.zig");
const operation = @import("shader/operation.zig");
const specialization = @import("shader/specialization.zig");
const spirv = @import("std").spirv;
const stages = @import("shader/stages.zig");
const textures = @import("shader/texture.zig");
const vector = @import("shader/vector.zig");
const Convention = @import("std").lang.CallingConvention;
const Unary = operation.Unary;
const Binary = operation.Binary;
const Ternary = operation.Ternary;
const Conversion = operation.Conversion;

pub const Vec2 = @Vector(2, f32);
pub const Vec3 = @Vector(3, f32);
pub const Vec4 = @Vector(4, f32);
pub const IVec2 = @Vector(2, i32);
pub const IVec3 = @Vector(3, i32);
pub const IVec4 = @Vector(4, i32);
pub const UVec2 = @Vector(2, u32);
pub const UVec3 = @Vector(3, u32);
pub const UVec4 = @Vector(4, u32);
pub const vec2 = vector.vec2;
pub const vec3 = vector.vec3;
pub const vec4 = vector.vec4;
pub const join = vector.join;
pub const swizzle = vector.swizzle;
pub const scale = vector.scale;

pub const Shared = vector.Shared;
pub const Mat = matrix.Mat;
pub const Mat2 = Mat(2, 2);
pub const Mat3 = Mat(3, 3);
pub const Mat4 = Mat(4, 4);
pub const outerProduct = matrix.outerProduct;

pub const abs = Unary(.abs).call;
pub const sign = Unary(.sign).call;
pub const floor = builtins.floor;
pub const ceil = builtins.ceil;
pub const trunc = builtins.trunc;
pub const round = Unary(.round).call;
pub const roundEven = Unary(.round_even).call;
pub const fract = Unary(.fract).call;
pub const mod = Binary(.mod).call;
pub const min = Binary(.min).call;
pub const max = Binary(.max).call;
pub const clamp = Ternary(.clamp).call;
pub const mix = Ternary(.mix).call;
pub const step = Binary(.step).call;
pub const smoothstep = Ternary(.smoothstep).call;
pub const fma = builtins.fma;
pub const isnan = numbers.isnan;
pub const isinf = numbers.isinf;
pub const modf = numbers.modf;
pub const frexp = numbers.frexp;
pub const ldexp = numbers.ldexp;

pub const pow = Binary(.pow).call;
pub const exp = builtins.exp;
pub const exp2 = builtins.exp2;
pub const log = builtins.log;
pub const log2 = builtins.log2;
pub const sqrt = builtins.sqrt;
pub const inversesqrt = Unary(.inverse_sqrt).call;

pub const radians = Unary(.radians).call;
pub const degrees = Unary(.degrees).call;
pub const sin = builtins.sin;
pub const cos = builtins.cos;
pub const tan = builtins.tan;
pub const asin = Unary(.asin).call;
pub const acos = Unary(.acos).call;
pub const atan = Unary(.atan).call;
pub const atan2 = Binary(.atan2).call;
pub const sinh = Unary(.sinh).call;
pub const cosh = Unary(.cosh).call;
pub const tanh = Unary(.tanh).call;
pub const asinh = Unary(.asinh).call;
pub const acosh = Unary(.acosh).call;
pub const atanh = Unary(.atanh).call;

pub const dot = geometry.dot;
pub const cross = geometry.cross;
pub const length = geometry.length;
pub const distance = geometry.distance;
pub const normalize = geometry.normalize;
pub const faceforward = geometry.faceforward;
pub const reflect = geometry.reflect;
pub const refract = geometry.refract;

pub const packUnorm4x8 = Conversion(.pack_unorm4x8, Vec4, u32).call;
pub const packSnorm4x8 = Conversion(.pack_snorm4x8, Vec4, u32).call;
pub const packUnorm2x16 = Conversion(.pack_unorm2x16, Vec2, u32).call;
pub const packSnorm2x16 = Conversion(.pack_snorm2x16, Vec2, u32).call;
pub const packHalf2x16 = Conversion(.pack_half2x16, Vec2, u32).call;
pub const packDouble2x32 = Conversion(.pack_double2x32, UVec2, f64).call;
pub const unpackUnorm4x8 = Conversion(.unpack_unorm4x8, u32, Vec4).call;
pub const unpackSnorm4x8 = Conversion(.unpack_snorm4x8, u32, Vec4).call;
pub const unpackUnorm2x16 = Conversion(.unpack_unorm2x16, u32, Vec2).call;
pub const unpackSnorm2x16 = Conversion(.unpack_snorm2x16, u32, Vec2).call;
pub const unpackHalf2x16 = Conversion(.unpack_half2x16, u32, Vec2).call;
pub const unpackDouble2x32 = Conversion(.unpack_double2x32, f64, UVec2).call;

pub const vertex: Convention = .spirv_vertex;
pub const fragment: Convention = .{ .spirv_fragment = .{} };
pub const compute = interface.compute;
pub const input = interface.input;
pub const output = interface.output;
pub const uniform = interface.uniform;
pub const storage = interface.storage;
pub const buffer = interface.buffer;
pub const pushConstants = interface.pushConstants;
pub const texture = textures.texture;
pub const textureArray = textures.textureArray;
pub const sampler = textures.sampler;
pub const image = @import("shader/image.zig").image;
pub const Texture = textures.Texture;
pub const TextureArray = textures.Array;
pub const Sampler = textures.Sampler;
pub const Image = @import("shader/image.zig").Image;
pub const specConstant = specialization.constant;
pub const specWorkgroupSize = specialization.workgroupSize;

pub const position = @extern(*addrspace(.output) Vec4, .{ .name = "position" });
pub extern const vertex_index: u32 addrspace(.input);
pub extern const instance_index: u32 addrspace(.input);
pub extern const frag_coord: Vec4 addrspace(.input);
pub extern const front_facing: bool addrspace(.input);
pub extern const num_workgroups: UVec3 addrspace(.input);
pub extern const workgroup_id: UVec3 addrspace(.input);
pub extern const local_invocation_id: UVec3 addrspace(.input);
pub extern const global_invocation_id: UVec3 addrspace(.input);
pub extern const local_invocation_index: u32 addrspace(.input);

pub const dFdx = stages.Derivative(.dx).call;
pub const dFdy = stages.Derivative(.dy).call;
pub const fwidth = stages.Derivative(.width).call;
pub const dFdxFine = stages.Derivative(.dx_fine).call;
pub const dFdyFine = stages.Derivative(.dy_fine).call;
pub const fwidthFine = stages.Derivative(.width_fine).call;
pub const dFdxCoarse = stages.Derivative(.dx_coarse).call;
pub const dFdyCoarse = stages.Derivative(.dy_coarse).call;
pub const fwidthCoarse = stages.Derivative(.width_coarse).call;
pub const interpolateAtCentroid = stages.interpolateAtCentroid;
pub const interpolateAtSample = stages.interpolateAtSample;
pub const interpolateAtOffset = stages.interpolateAtOffset;
pub const discard = stages.discard;
pub const demote = stages.demote;
pub const barrier = spirv.workgroupBarrier;
pub const memoryBarrier = barriers.memoryBarrier;
pub const groupMemoryBarrier = barriers.groupMemoryBarrier;
pub const memoryBarrierBuffer = barriers.memoryBarrierBuffer;
pub const memoryBarrierShared = barriers.memoryBarrierShared;
pub const memoryBarrierImage = barriers.memoryBarrierImage;
pub const subgroup = @import("shader/subgroup.zig");
pub const printf = @import("shader/printf.zig").printf;

/// Makes a test run on every invocation of one workgroup, so that it can use barriers and workgroup memory. The test
/// passes if all of them do. On a CPU it is skipped.
pub inline fn testWorkgroup(comptime x: u32, comptime y: u32, comptime z: u32) error{SkipZigTest}!void {
    return @import("intrinsic.zig").testWorkgroup(.{ x, y, z });
}
