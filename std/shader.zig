//! What GLSL has built in. The vectors, matrices and maths also work at comptime, on OpenCL and under native Zig.
//!
//! Every program that imports the library parses this file, so it holds only names. A name's comment is where it is
//! defined, and ends with its twin in GLSL.

const angles = @import("shader/angles.zig");
const arithmetic = @import("shader/arithmetic.zig");
const barriers = @import("shader/barriers.zig");
const builtins = @import("shader/builtins.zig");
const common = @import("shader/common.zig");
const derivatives = @import("shader/derivatives.zig");
const directions = @import("shader/geometry.zig");
const fetched = @import("shader/fetched.zig");
const images = @import("shader/image.zig");
const interface = @import("shader/interface.zig");
const matrix = @import("shader/matrix.zig");
const numbers = @import("shader/numbers.zig");
const packing = @import("shader/packing.zig");
const specialization = @import("shader/specialization.zig");
const spirv = @import("std").spirv;
const stages = @import("shader/stages.zig");
const swizzles = @import("shader/swizzle.zig");
const textures = @import("shader/texture.zig");
const varyings = @import("shader/varyings.zig");
const vector = @import("shader/vector.zig");
const Convention = @import("std").lang.CallingConvention;

/// Two floats. GLSL: `vec2`.
pub const Vec2 = @Vector(2, f32);
/// Three floats. GLSL: `vec3`.
pub const Vec3 = @Vector(3, f32);
/// Four floats. GLSL: `vec4`.
pub const Vec4 = @Vector(4, f32);
/// Two signed integers. GLSL: `ivec2`.
pub const IVec2 = @Vector(2, i32);
/// Three signed integers. GLSL: `ivec3`.
pub const IVec3 = @Vector(3, i32);
/// Four signed integers. GLSL: `ivec4`.
pub const IVec4 = @Vector(4, i32);
/// Two unsigned integers. GLSL: `uvec2`.
pub const UVec2 = @Vector(2, u32);
/// Three unsigned integers. GLSL: `uvec3`.
pub const UVec3 = @Vector(3, u32);
/// Four unsigned integers. GLSL: `uvec4`.
pub const UVec4 = @Vector(4, u32);
pub const vec2 = vector.vec2;
pub const vec3 = vector.vec3;
pub const vec4 = vector.vec4;
pub const vec = vector.vec;
pub const join = vector.join;
pub const float = vector.float;
pub const int = vector.int;
pub const uint = vector.uint;
/// Three floats in 12 bytes, which coerce to and from a `Vec3`. In a buffer, declare such a field `align(16)`. GLSL: a
/// `vec3` in a block.
pub const PackedVec3 = [3]f32;

pub const swizzle = swizzles.swizzle;
pub const xy = swizzles.xy;
pub const xz = swizzles.xz;
pub const yx = swizzles.yx;
pub const yz = swizzles.yz;
pub const zw = swizzles.zw;
pub const xyz = swizzles.xyz;
pub const xyw = swizzles.xyw;
pub const yzw = swizzles.yzw;
pub const yzx = swizzles.yzx;
pub const zxy = swizzles.zxy;
pub const zyx = swizzles.zyx;
pub const rg = swizzles.rg;
pub const rgb = swizzles.rgb;
pub const bgr = swizzles.bgr;
pub const set = swizzles.set;
pub const lane = swizzles.lane;
pub const setLane = swizzles.setLane;

pub const add = arithmetic.add;
pub const sub = arithmetic.sub;
pub const mul = arithmetic.mul;
pub const div = arithmetic.div;
pub const scale = arithmetic.scale;
pub const saturate = arithmetic.saturate;

pub const Shared = vector.Shared;
pub const Address = @import("shader/address.zig").Address;
pub const Mat = matrix.Mat;
/// Two columns of two floats. GLSL: `mat2`.
pub const Mat2 = Mat(2, 2);
/// Three columns of three floats. GLSL: `mat3`.
pub const Mat3 = Mat(3, 3);
/// Four columns of four floats. GLSL: `mat4`.
pub const Mat4 = Mat(4, 4);
pub const outerProduct = matrix.outerProduct;
pub const CooperativeMatrix = @import("shader/cooperative.zig").Matrix;

pub const abs = common.abs;
pub const sign = common.sign;
pub const floor = builtins.floor;
pub const ceil = builtins.ceil;
pub const trunc = builtins.trunc;
pub const round = common.round;
pub const roundEven = common.roundEven;
pub const fract = common.fract;
pub const mod = common.mod;
pub const min = common.min;
pub const max = common.max;
pub const clamp = common.clamp;
pub const mix = common.mix;
pub const step = common.step;
pub const smoothstep = common.smoothstep;
pub const fma = builtins.fma;
pub const isnan = numbers.isnan;
pub const isinf = numbers.isinf;
pub const modf = numbers.modf;
pub const frexp = numbers.frexp;
pub const ldexp = numbers.ldexp;

pub const pow = common.pow;
pub const exp = builtins.exp;
pub const exp2 = builtins.exp2;
pub const log = builtins.log;
pub const log2 = builtins.log2;
pub const sqrt = builtins.sqrt;
pub const inversesqrt = common.inversesqrt;

pub const radians = angles.radians;
pub const degrees = angles.degrees;
pub const sin = builtins.sin;
pub const cos = builtins.cos;
pub const tan = builtins.tan;
pub const asin = angles.asin;
pub const acos = angles.acos;
pub const atan = angles.atan;
pub const atan2 = angles.atan2;
pub const sinh = angles.sinh;
pub const cosh = angles.cosh;
pub const tanh = angles.tanh;
pub const asinh = angles.asinh;
pub const acosh = angles.acosh;
pub const atanh = angles.atanh;

pub const dot = directions.dot;
pub const cross = directions.cross;
pub const length = directions.length;
pub const distance = directions.distance;
pub const normalize = directions.normalize;
pub const faceforward = directions.faceforward;
pub const reflect = directions.reflect;
pub const refract = directions.refract;

pub const packUnorm4x8 = packing.packUnorm4x8;
pub const packSnorm4x8 = packing.packSnorm4x8;
pub const packUnorm2x16 = packing.packUnorm2x16;
pub const packSnorm2x16 = packing.packSnorm2x16;
pub const packHalf2x16 = packing.packHalf2x16;
pub const packDouble2x32 = packing.packDouble2x32;
pub const unpackUnorm4x8 = packing.unpackUnorm4x8;
pub const unpackSnorm4x8 = packing.unpackSnorm4x8;
pub const unpackUnorm2x16 = packing.unpackUnorm2x16;
pub const unpackSnorm2x16 = packing.unpackSnorm2x16;
pub const unpackHalf2x16 = packing.unpackHalf2x16;
pub const unpackDouble2x32 = packing.unpackDouble2x32;

/// The calling convention of a vertex shader. GLSL: the `main` of a `.vert` file.
pub const vertex: Convention = .spirv_vertex;
/// The calling convention of a fragment shader. GLSL: the `main` of a `.frag` file.
pub const fragment: Convention = .{ .spirv_fragment = .{} };
pub const fragmentWith = interface.fragmentWith;
pub const compute = interface.compute;
/// The two stages that divide a patch into primitives. GLSL: `.tesc` and `.tese` files.
pub const tessellation = @import("shader/tessellation.zig");
/// The stage that makes primitives from one. GLSL: `.geom` files.
pub const geometry = @import("shader/primitives.zig");
/// Task shaders and mesh shaders. GLSL: `GL_EXT_mesh_shader`.
pub const mesh = @import("shader/mesh.zig");
/// Ray pipelines and ray queries. GLSL: `GL_EXT_ray_tracing` and `GL_EXT_ray_query`.
pub const ray = @import("shader/ray.zig");

pub const input = interface.input;
pub const output = interface.output;
pub const inputs = varyings.inputs;
pub const outputs = varyings.outputs;
pub const inputsAt = varyings.inputsAt;
pub const outputsAt = varyings.outputsAt;
pub const uniform = interface.uniform;
pub const storage = interface.storage;
pub const buffer = interface.buffer;
pub const uniformArray = interface.uniformArray;
pub const storageArray = interface.storageArray;
pub const bufferArray = interface.bufferArray;
pub const sharedArray = interface.sharedArray;
pub const Items = interface.Items;
pub const pushConstants = interface.pushConstants;
pub const texture = textures.texture;
pub const textureArray = textures.textureArray;
pub const sampler = textures.sampler;
pub const image = images.image;
pub const imageArray = images.imageArray;
pub const texelBuffer = fetched.texelBuffer;
pub const subpassInput = fetched.subpassInput;
pub const Texture = textures.Texture;
pub const TextureArray = textures.Array;
pub const Sampler = textures.Sampler;
pub const Image = images.Image;
pub const ImageArray = images.Array;
pub const TexelBuffer = fetched.TexelBuffer;
pub const SubpassInput = fetched.SubpassInput;
pub const specConstant = specialization.constant;
pub const specWorkgroupSize = specialization.workgroupSize;

/// Where the vertex is, in clip space. GLSL: `gl_Position`.
pub const position = @extern(*addrspace(.output) Vec4, .{ .name = "position" });
/// A `position` for which the same expression gives the same bits in every shader. GLSL: `invariant gl_Position`.
pub const invariant_position = @import("intrinsic.zig").external(*addrspace(.output) Vec4, .{ .name = "position" }, .{ .invariant = true });
pub const inputPositions = stages.inputPositions;
pub const outputPositions = spirv.meshPositions;
pub const clipDistances = spirv.clipDistances;
pub const cullDistances = spirv.cullDistances;
/// The width of a point, in pixels. GLSL: `gl_PointSize`.
pub const point_size = @extern(*addrspace(.output) f32, .{ .name = "point_size" });
/// The layer of the target that the primitive is drawn into. GLSL: `gl_Layer`.
pub const layer = @extern(*addrspace(.output) u32, .{ .name = "layer" });
/// The viewport that the primitive is drawn through. GLSL: `gl_ViewportIndex`.
pub const viewport_index = @extern(*addrspace(.output) u32, .{ .name = "viewport_index" });
/// The depth that replaces the fragment's own. GLSL: `gl_FragDepth`.
pub const frag_depth = @extern(*addrspace(.output) f32, .{ .name = "frag_depth" });
/// The size of fragment that the primitive asks for. GLSL: `gl_PrimitiveShadingRateEXT`.
pub const primitive_shading_rate = @extern(*addrspace(.output) stages.ShadingRate, .{ .name = "primitive_shading_rate" });
/// The number of this vertex, which includes the draw's first vertex or offset. GLSL: `gl_VertexIndex`.
pub extern const vertex_index: u32 addrspace(.input);
/// The number of this instance, which includes the draw's first instance. GLSL: `gl_InstanceIndex`.
pub extern const instance_index: u32 addrspace(.input);
/// The view that a multiview pass is drawing. GLSL: `gl_ViewIndex`.
pub extern const view_index: u32 addrspace(.input);
/// Which of the invocations for one patch or primitive this is. GLSL: `gl_InvocationID`.
pub extern const invocation_id: u32 addrspace(.input);
/// The number of the primitive or the patch that comes in. GLSL: `gl_PrimitiveID`, or in a geometry shader
/// `gl_PrimitiveIDIn`.
pub extern const primitive_id: u32 addrspace(.input);
/// Where in its point the fragment is, from 0 to 1. GLSL: `gl_PointCoord`.
pub extern const point_coord: Vec2 addrspace(.input);
/// The weight of each of the triangle's vertices at this fragment. GLSL: `gl_BaryCoordEXT`.
pub extern const bary_coord: Vec3 addrspace(.input);
/// The weights of `bary_coord`, without the correction for perspective. GLSL: `gl_BaryCoordNoPerspEXT`.
pub extern const bary_coord_no_persp: Vec3 addrspace(.input);
/// How many pixels this fragment covers. GLSL: `gl_ShadingRateEXT`.
pub extern const shading_rate: stages.ShadingRate addrspace(.input);
/// The fragment's place in pixels, its depth, and the reciprocal of its `w`. GLSL: `gl_FragCoord`.
pub extern const frag_coord: Vec4 addrspace(.input);
/// Whether the fragment is on the front of its primitive. GLSL: `gl_FrontFacing`.
pub extern const front_facing: bool addrspace(.input);
/// How many workgroups the dispatch has. GLSL: `gl_NumWorkGroups`.
pub extern const num_workgroups: UVec3 addrspace(.input);
/// This workgroup's place in the dispatch. GLSL: `gl_WorkGroupID`.
pub extern const workgroup_id: UVec3 addrspace(.input);
/// This invocation's place in its workgroup. GLSL: `gl_LocalInvocationID`.
pub extern const local_invocation_id: UVec3 addrspace(.input);
/// This invocation's place in the dispatch. GLSL: `gl_GlobalInvocationID`.
pub extern const global_invocation_id: UVec3 addrspace(.input);
/// `local_invocation_id` as one number, in which x varies fastest. GLSL: `gl_LocalInvocationIndex`.
pub extern const local_invocation_index: u32 addrspace(.input);

pub const dFdx = derivatives.dFdx;
pub const dFdy = derivatives.dFdy;
pub const fwidth = derivatives.fwidth;
pub const dFdxFine = derivatives.dFdxFine;
pub const dFdyFine = derivatives.dFdyFine;
pub const fwidthFine = derivatives.fwidthFine;
pub const dFdxCoarse = derivatives.dFdxCoarse;
pub const dFdyCoarse = derivatives.dFdyCoarse;
pub const fwidthCoarse = derivatives.fwidthCoarse;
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
/// Operations among the invocations of a subgroup. GLSL: the extensions `GL_KHR_shader_subgroup_*`.
pub const subgroup = @import("shader/subgroup.zig");
pub const printf = @import("shader/printf.zig").printf;

/// Makes a test run on every invocation of one workgroup, so that it can use barriers and workgroup memory. The test
/// passes if all of them do. On a CPU it is skipped. GLSL has none.
pub inline fn testWorkgroup(comptime x: u32, comptime y: u32, comptime z: u32) error{SkipZigTest}!void {
    return @import("intrinsic.zig").testWorkgroup(.{ x, y, z });
}
