//! A row for each intrinsic. The library names one by its text, as in `intrinsic.emit(.mix, ...)`.

use rspirv::spirv::Capability::{
    DemoteToHelperInvocation, DerivativeControl, DotProductInput4x8BitPacked, GroupNonUniform,
    GroupNonUniformArithmetic, GroupNonUniformQuad, GroupNonUniformShuffle, GroupNonUniformShuffleRelative,
    GroupNonUniformVote, ImageQuery, RayQueryPositionFetchKHR, SampledImageArrayNonUniformIndexing, SparseResidency,
};
use rspirv::spirv::{GlslStd450Op as Glsl, Op, OpenclStd100Op as OpenCl};
use smallvec::smallvec;

use super::Rule::{self, *};
use super::Size::{K, M, N};
use super::rows::*;
use super::{Convergence, Effect, LaneTypes, Opcode, Rest, Row, fold};
use crate::gpu::{OpaqueKind, Scalar, Space, Stages};
use crate::named::named_enum;

const FLOATS: LaneTypes = NARROW_FLOATS.and(LaneTypes::F64);
const NARROW_FLOATS: LaneTypes = LaneTypes::F16.and(LaneTypes::F32);
const SIGNED: LaneTypes = LaneTypes::I32.and(LaneTypes::I64);
const UNSIGNED: LaneTypes = LaneTypes::U32.and(LaneTypes::U64);
const WORDS: LaneTypes = LaneTypes::I32.and(LaneTypes::U32);
const INTEGERS: LaneTypes = SIGNED.and(UNSIGNED);
const ANY: LaneTypes = FLOATS.and(INTEGERS).and(LaneTypes::BOOL);

const BOOL: Rule = Exactly(Scalar::Bool, 1);
const FLOAT: Rule = Exactly(Scalar::F32, 1);
const INT: Rule = Exactly(Scalar::I32, 1);
const WORD: Rule = Exactly(Scalar::U32, 1);
const VEC2: Rule = Exactly(Scalar::F32, 2);
const VEC3: Rule = Exactly(Scalar::F32, 3);
const VEC4: Rule = Exactly(Scalar::F32, 4);
const DOUBLE: Rule = Exactly(Scalar::Float { bits: 64 }, 1);
const BALLOT: Rule = Exactly(Scalar::U32, 4);
const SCENE: Rule = Opaque(OpaqueKind::AccelerationStructure);
const PAYLOAD: Rule = Variable(&[Space::RayPayload, Space::IncomingRayPayload]);
const CALLABLE_DATA: Rule = Variable(&[Space::CallableData, Space::IncomingCallableData]);
const TILE: Rule = Opaque(OpaqueKind::CooperativeMatrix);
/// The items that a cooperative matrix may have, and those of them that fill their registers.
const TILE_ITEMS: LaneTypes = TILE_NUMBERS.and(LaneTypes::BYTES);
const TILE_NUMBERS: LaneTypes = NARROW_FLOATS.and(WORDS);

const UNARY: Row = pure(&[Subject], Same);
const BINARY: Row = pure(&[Subject, Same], Same);
const TERNARY: Row = pure(&[Subject, Same, Same], Same);
const DERIVATIVE: Row = UNARY.uses_neighbours();
/// Two words of four bytes each, and the number of that format.
const PACKED_DOT: Row = pure(&[WORD, WORD, Literal], Numbers).needs(DotProductInput4x8BitPacked);
const ITEMWISE: Row = cooperative(&[Witness, TILE, TILE], TILE);
const SCAN: Row = among(&[GroupOperation, Subject], Same, GroupNonUniformArithmetic).then(Rest::Each(Constant));

/// The forms of a row that has one.
macro_rules! glsl {
    ($op:ident) => {
        glsl!($op, FLOATS)
    };
    ($op:ident, $takes:expr) => {
        &[form($takes, Opcode::Glsl(Glsl::$op))]
    };
}
macro_rules! core {
    ($op:ident) => {
        core!($op, ANY)
    };
    ($op:ident, $takes:expr) => {
        &[form($takes, Opcode::Core(Op::$op))]
    };
}
macro_rules! by_lane {
    ($opcode:ident: $($takes:expr => $op:ident),*) => { &[$(form($takes, Opcode::$opcode(Op::$op))),*] };
}
macro_rules! opencl {
    ($op:ident) => {
        &[form(LaneTypes::F32.and(LaneTypes::F64), Opcode::OpenCl(OpenCl::$op))]
    };
}
macro_rules! subgroup {
    ($op:ident) => { subgroup!(ANY => $op) };
    ($($takes:expr => $op:ident),*) => { &[$(form($takes, Opcode::Subgroup(Op::$op))),*] };
}

named_enum! {
    pub enum Intrinsic: Row {
        Abs "abs" => UNARY
            .shader(&[form(FLOATS, Opcode::Glsl(Glsl::FAbs)), form(LaneTypes::I32, Opcode::Glsl(Glsl::SAbs))])
            .folds(|x| x[0].abs())
            .speculatable(),
        Sign "sign" => UNARY
            .shader(&[form(FLOATS, Opcode::Glsl(Glsl::FSign)), form(LaneTypes::I32, Opcode::Glsl(Glsl::SSign))])
            .folds(|x| fold::sign(x[0]))
            .speculatable(),
        Min "min" => BINARY
            .shader(&by_kind(Glsl::FMin, Glsl::SMin, Glsl::UMin))
            .folds(|x| x[0].min(x[1]))
            .speculatable(),
        Max "max" => BINARY
            .shader(&by_kind(Glsl::FMax, Glsl::SMax, Glsl::UMax))
            .folds(|x| x[0].max(x[1]))
            .speculatable(),
        Clamp "clamp" => TERNARY
            .shader(&by_kind(Glsl::FClamp, Glsl::SClamp, Glsl::UClamp))
            .folds(|x| x[0].max(x[1]).min(x[2])),
        Round "round" => UNARY.shader(glsl!(Round)).folds(|x| x[0].round_ties_even()),
        RoundEven "round_even" => UNARY.shader(glsl!(RoundEven)).folds(|x| x[0].round_ties_even()),
        Fract "fract" => UNARY.shader(glsl!(Fract)).folds(|x| x[0] - x[0].floor()),
        Mod "mod" => BINARY.shader(core!(FMod, FLOATS)).folds(|x| x[0] - x[1] * (x[0] / x[1]).floor()),
        Mix "mix" => TERNARY.shader(glsl!(FMix)).folds(|x| x[0] * (1.0 - x[2]) + x[1] * x[2]),
        Step "step" => BINARY.shader(glsl!(Step)).folds(|x| f64::from(x[1] >= x[0])).speculatable(),
        Smoothstep "smoothstep" => TERNARY.shader(glsl!(SmoothStep)).folds(|x| fold::smoothstep(x[0], x[1], x[2])),
        IsNan "is_nan" => pure(&[Subject], Lanes(Scalar::Bool))
            .shader(core!(IsNan, FLOATS))
            .folds(|x| f64::from(x[0].is_nan()))
            .speculatable(),
        IsInf "is_inf" => pure(&[Subject], Lanes(Scalar::Bool))
            .shader(core!(IsInf, FLOATS))
            .folds(|x| f64::from(x[0].is_infinite()))
            .speculatable(),
        Modf "modf" => pure(&[Subject], Pair(None)).shader(glsl!(ModfStruct)),
        Frexp "frexp" => pure(&[Subject], Pair(Some(Scalar::I32))).shader(glsl!(FrexpStruct)),
        Ldexp "ldexp" => pure(&[Subject, Lanes(Scalar::I32)], Same)
            .shader(glsl!(Ldexp))
            .folds(|x| libm::ldexp(x[0], x[1] as i32)),

        InverseSqrt "inverse_sqrt" => UNARY.shader(glsl!(InverseSqrt)).folds(|x| 1.0 / x[0].sqrt()),
        Radians "radians" => UNARY.shader(glsl!(Radians, NARROW_FLOATS)).folds(|x| x[0].to_radians()),
        Degrees "degrees" => UNARY.shader(glsl!(Degrees, NARROW_FLOATS)).folds(|x| x[0].to_degrees()),
        Pow "pow" => BINARY.shader(glsl!(Pow, NARROW_FLOATS)).kernel(opencl!(pow)).folds(|x| libm::pow(x[0], x[1])),
        Asin "asin" => UNARY.shader(glsl!(Asin, NARROW_FLOATS)).kernel(opencl!(asin)).folds(|x| libm::asin(x[0])),
        Acos "acos" => UNARY.shader(glsl!(Acos, NARROW_FLOATS)).kernel(opencl!(acos)).folds(|x| libm::acos(x[0])),
        Atan "atan" => UNARY.shader(glsl!(Atan, NARROW_FLOATS)).kernel(opencl!(atan)).folds(|x| libm::atan(x[0])),
        Atan2 "atan2" => BINARY
            .shader(glsl!(Atan2, NARROW_FLOATS))
            .kernel(opencl!(atan2))
            .folds(|x| libm::atan2(x[0], x[1])),
        Sinh "sinh" => UNARY.shader(glsl!(Sinh, NARROW_FLOATS)).kernel(opencl!(sinh)).folds(|x| libm::sinh(x[0])),
        Cosh "cosh" => UNARY.shader(glsl!(Cosh, NARROW_FLOATS)).kernel(opencl!(cosh)).folds(|x| libm::cosh(x[0])),
        Tanh "tanh" => UNARY.shader(glsl!(Tanh, NARROW_FLOATS)).kernel(opencl!(tanh)).folds(|x| libm::tanh(x[0])),
        Asinh "asinh" => UNARY.shader(glsl!(Asinh, NARROW_FLOATS)).kernel(opencl!(asinh)).folds(|x| libm::asinh(x[0])),
        Acosh "acosh" => UNARY.shader(glsl!(Acosh, NARROW_FLOATS)).kernel(opencl!(acosh)).folds(|x| libm::acosh(x[0])),
        Atanh "atanh" => UNARY.shader(glsl!(Atanh, NARROW_FLOATS)).kernel(opencl!(atanh)).folds(|x| libm::atanh(x[0])),
        Cbrt "cbrt" => UNARY.kernel(opencl!(cbrt)).folds(|x| libm::cbrt(x[0])),
        Expm1 "expm1" => UNARY.kernel(opencl!(expm1)).folds(|x| libm::expm1(x[0])),
        Log1p "log1p" => UNARY.kernel(opencl!(log1p)).folds(|x| libm::log1p(x[0])),
        Hypot "hypot" => BINARY.kernel(opencl!(hypot)).folds(|x| libm::hypot(x[0], x[1])),

        Dot "dot" => pure(&[VectorSubject, Same], Lane)
            .shader(core!(Dot, FLOATS))
            .kernel(core!(Dot, LaneTypes::F32.and(LaneTypes::F64)))
            .folds_whole(|v| smallvec![fold::dot(&v[0], &v[1])]),
        SignedDot "signed_dot" => PACKED_DOT.shader(core!(SDot)),
        UnsignedDot "unsigned_dot" => PACKED_DOT.shader(core!(UDot)),
        /// The first word's bytes are signed.
        MixedDot "mixed_dot" => PACKED_DOT.shader(core!(SUDot)),
        Cross "cross" => pure(&[VectorSubject, Same], Same)
            .shader(glsl!(Cross))
            .folds_whole(|v| fold::cross(&v[0], &v[1])),
        Length "length" => pure(&[Subject], Lane).shader(glsl!(Length)).folds_whole(|v| smallvec![fold::length(&v[0])]),
        Distance "distance" => pure(&[Subject, Same], Lane)
            .shader(glsl!(Distance))
            .folds_whole(|v| smallvec![fold::distance(&v[0], &v[1])]),
        Normalize "normalize" => UNARY.shader(glsl!(Normalize)).folds_whole(|v| fold::normalize(&v[0])),
        FaceForward "face_forward" => TERNARY.shader(glsl!(FaceForward)),
        Reflect "reflect" => BINARY.shader(glsl!(Reflect)),
        Refract "refract" => pure(&[Subject, Same, Lane], Same).shader(glsl!(Refract)),

        PackUnorm4x8 "pack_unorm4x8" => pure(&[VEC4], WORD).shader(glsl!(PackUnorm4x8)),
        PackSnorm4x8 "pack_snorm4x8" => pure(&[VEC4], WORD).shader(glsl!(PackSnorm4x8)),
        PackUnorm2x16 "pack_unorm2x16" => pure(&[VEC2], WORD).shader(glsl!(PackUnorm2x16)),
        PackSnorm2x16 "pack_snorm2x16" => pure(&[VEC2], WORD).shader(glsl!(PackSnorm2x16)),
        PackHalf2x16 "pack_half2x16" => pure(&[VEC2], WORD).shader(glsl!(PackHalf2x16)),
        PackDouble2x32 "pack_double2x32" => pure(&[Exactly(Scalar::U32, 2)], DOUBLE).shader(glsl!(PackDouble2x32)),
        UnpackUnorm4x8 "unpack_unorm4x8" => pure(&[WORD], VEC4).shader(glsl!(UnpackUnorm4x8)),
        UnpackSnorm4x8 "unpack_snorm4x8" => pure(&[WORD], VEC4).shader(glsl!(UnpackSnorm4x8)),
        UnpackUnorm2x16 "unpack_unorm2x16" => pure(&[WORD], VEC2).shader(glsl!(UnpackUnorm2x16)),
        UnpackSnorm2x16 "unpack_snorm2x16" => pure(&[WORD], VEC2).shader(glsl!(UnpackSnorm2x16)),
        UnpackHalf2x16 "unpack_half2x16" => pure(&[WORD], VEC2).shader(glsl!(UnpackHalf2x16)),
        UnpackDouble2x32 "unpack_double2x32" => {
            pure(&[DOUBLE], Exactly(Scalar::U32, 2)).shader(glsl!(UnpackDouble2x32))
        },

        MatrixTimesVector "matrix_times_vector" => {
            pure(&[Matrix(N, M), Vector(N)], Vector(M)).shader(core!(MatrixTimesVector))
        },
        VectorTimesMatrix "vector_times_matrix" => {
            pure(&[Vector(M), Matrix(N, M)], Vector(N)).shader(core!(VectorTimesMatrix))
        },
        MatrixTimesMatrix "matrix_times_matrix" => {
            pure(&[Matrix(K, M), Matrix(N, K)], Matrix(N, M)).shader(core!(MatrixTimesMatrix))
        },
        MatrixTimesScalar "matrix_times_scalar" => {
            pure(&[Matrix(N, M), FLOAT], Matrix(N, M)).shader(core!(MatrixTimesScalar))
        },
        OuterProduct "outer_product" => pure(&[Vector(M), Vector(N)], Matrix(N, M)).shader(core!(OuterProduct)),
        Transpose "transpose" => pure(&[Matrix(N, M)], Matrix(M, N)).shader(core!(Transpose)),
        Determinant "determinant" => pure(&[Matrix(N, N)], FLOAT).shader(glsl!(Determinant)),
        Inverse "inverse" => pure(&[Matrix(N, N)], Matrix(N, N)).shader(glsl!(MatrixInverse)),

        Dx "dx" => DERIVATIVE.shader(core!(DPdx, LaneTypes::F32)),
        Dy "dy" => DERIVATIVE.shader(core!(DPdy, LaneTypes::F32)),
        Width "width" => DERIVATIVE.shader(core!(Fwidth, LaneTypes::F32)),
        DxFine "dx_fine" => DERIVATIVE.shader(core!(DPdxFine, LaneTypes::F32)).needs(DerivativeControl),
        DyFine "dy_fine" => DERIVATIVE.shader(core!(DPdyFine, LaneTypes::F32)).needs(DerivativeControl),
        WidthFine "width_fine" => DERIVATIVE.shader(core!(FwidthFine, LaneTypes::F32)).needs(DerivativeControl),
        DxCoarse "dx_coarse" => DERIVATIVE.shader(core!(DPdxCoarse, LaneTypes::F32)).needs(DerivativeControl),
        DyCoarse "dy_coarse" => DERIVATIVE.shader(core!(DPdyCoarse, LaneTypes::F32)).needs(DerivativeControl),
        WidthCoarse "width_coarse" => DERIVATIVE.shader(core!(FwidthCoarse, LaneTypes::F32)).needs(DerivativeControl),
        AtCentroid "at_centroid" => interpolation(&[Input]).shader(glsl!(InterpolateAtCentroid)),
        AtSample "at_sample" => interpolation(&[Input, WORD]).shader(glsl!(InterpolateAtSample)),
        AtOffset "at_offset" => interpolation(&[Input, VEC2]).shader(glsl!(InterpolateAtOffset)),
        Discard "discard" => action(&[], Effect::Ends).only_in(Stages::FRAGMENT).shader(core!(Kill)),
        Demote "demote" => action(&[], Effect::Writes)
            .only_in(Stages::FRAGMENT)
            .shader(core!(DemoteToHelperInvocation))
            .needs(DemoteToHelperInvocation),
        SetMeshOutputs "set_mesh_outputs" => {
            action(&[WORD, WORD], Effect::Signals).only_in(Stages::MESH).shader(core!(SetMeshOutputsEXT))
        },
        /// Code generation adds the entry point's payload.
        EmitMeshTasks "emit_mesh_tasks" => {
            action(&[WORD, WORD, WORD], Effect::Ends).only_in(Stages::TASK).shader(core!(EmitMeshTasksEXT))
        },
        EmitVertex "emit_vertex" => action(&[], Effect::Writes).only_in(Stages::GEOMETRY).shader(core!(EmitVertex)),
        EndPrimitive "end_primitive" => {
            action(&[], Effect::Signals).only_in(Stages::GEOMETRY).shader(core!(EndPrimitive))
        },

        /// The words are the flags, the mask, the offset and the stride of the hit groups, and the miss shader.
        TraceRay "trace_ray" => {
            action(&[SCENE, WORD, WORD, WORD, WORD, WORD, VEC3, FLOAT, VEC3, FLOAT, PAYLOAD], Effect::Writes)
                .only_in(Stages::TRACERS)
                .shader(core!(TraceRayKHR))
        },
        ExecuteCallable "execute_callable" => action(&[WORD, CALLABLE_DATA], Effect::Writes)
            .only_in(Stages::TRACERS.and(Stages::CALLABLE))
            .shader(core!(ExecuteCallableKHR)),
        ReportIntersection "report_intersection" => Row { effect: Effect::Writes, ..pure(&[FLOAT, WORD], BOOL) }
            .only_in(Stages::INTERSECTION)
            .shader(core!(ReportIntersectionKHR)),
        IgnoreIntersection "ignore_intersection" => {
            action(&[], Effect::Ends).only_in(Stages::ANY_HIT).shader(core!(IgnoreIntersectionKHR))
        },
        TerminateRay "terminate_ray" => {
            action(&[], Effect::Ends).only_in(Stages::ANY_HIT).shader(core!(TerminateRayKHR))
        },

        QueryStart "query_start" => query(&[QUERY, SCENE, WORD, WORD, VEC3, FLOAT, VEC3, FLOAT], Void, Effect::Writes)
            .shader(core!(RayQueryInitializeKHR)),
        QueryProceed "query_proceed" => query(&[QUERY], BOOL, Effect::Writes).shader(core!(RayQueryProceedKHR)),
        QueryConfirm "query_confirm" => {
            query(&[QUERY], Void, Effect::Writes).shader(core!(RayQueryConfirmIntersectionKHR))
        },
        QueryGenerate "query_generate" => {
            query(&[QUERY, FLOAT], Void, Effect::Writes).shader(core!(RayQueryGenerateIntersectionKHR))
        },
        QueryTerminate "query_terminate" => query(&[QUERY], Void, Effect::Writes).shader(core!(RayQueryTerminateKHR)),
        QueryIsOpaque "query_is_opaque" => {
            query(&[QUERY], BOOL, Effect::Reads).shader(core!(RayQueryGetIntersectionCandidateAABBOpaqueKHR))
        },
        QueryType "query_type" => query_hit(WORD).shader(core!(RayQueryGetIntersectionTypeKHR)),
        QueryDistance "query_distance" => query_hit(FLOAT).shader(core!(RayQueryGetIntersectionTKHR)),
        QueryInstance "query_instance" => query_hit(WORD).shader(core!(RayQueryGetIntersectionInstanceIdKHR)),
        QueryCustomIndex "query_custom_index" => {
            query_hit(WORD).shader(core!(RayQueryGetIntersectionInstanceCustomIndexKHR))
        },
        QueryHitOffset "query_hit_offset" => {
            query_hit(WORD).shader(core!(RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR))
        },
        QueryGeometry "query_geometry" => query_hit(WORD).shader(core!(RayQueryGetIntersectionGeometryIndexKHR)),
        QueryPrimitive "query_primitive" => query_hit(WORD).shader(core!(RayQueryGetIntersectionPrimitiveIndexKHR)),
        QueryBarycentrics "query_barycentrics" => query_hit(VEC2).shader(core!(RayQueryGetIntersectionBarycentricsKHR)),
        QueryFrontFace "query_front_face" => query_hit(BOOL).shader(core!(RayQueryGetIntersectionFrontFaceKHR)),
        QueryOrigin "query_origin" => query_hit(VEC3).shader(core!(RayQueryGetIntersectionObjectRayOriginKHR)),
        QueryDirection "query_direction" => query_hit(VEC3).shader(core!(RayQueryGetIntersectionObjectRayDirectionKHR)),
        QueryToWorld "query_to_world" => query_hit(Matrix(N, M)).shader(core!(RayQueryGetIntersectionObjectToWorldKHR)),
        QueryToObject "query_to_object" => query_hit(Matrix(N, M)).shader(core!(RayQueryGetIntersectionWorldToObjectKHR)),
        QueryPositions "query_positions" => query_hit(Triangle)
            .needs(RayQueryPositionFetchKHR)
            .shader(core!(RayQueryGetIntersectionTriangleVertexPositionsKHR)),

        /// After the pointer come the order, which is 1 for column by column, and the stride.
        TileLoad "tile_load" => Row { effect: Effect::Reads, ..cooperative(&[Witness, Items, Constant, WORD], TILE) }
            .shader(core!(CooperativeMatrixLoadKHR, TILE_ITEMS)),
        TileStore "tile_store" => {
            Row { effect: Effect::Writes, ..cooperative(&[Witness, Items, TILE, Constant, WORD], Void) }
                .shader(core!(CooperativeMatrixStoreKHR, TILE_ITEMS))
        },
        /// The literal has a bit for each operand that is signed, and one for the result.
        TileMultiplyAdd "tile_multiply_add" => {
            cooperative(&[TILE, TILE, TILE, Literal], TILE).shader(core!(CooperativeMatrixMulAddKHR))
        },
        TileSplat "tile_splat" => cooperative(&[Subject], TILE).shader(core!(CompositeConstruct, TILE_NUMBERS)),
        TileAdd "tile_add" => ITEMWISE.shader(by_lane!(Core: NARROW_FLOATS => FAdd, TILE_ITEMS => IAdd)),
        TileSubtract "tile_subtract" => ITEMWISE.shader(by_lane!(Core: NARROW_FLOATS => FSub, TILE_ITEMS => ISub)),
        TileScale "tile_scale" => cooperative(&[TILE, Subject], TILE).shader(core!(MatrixTimesScalar, TILE_NUMBERS)),
        /// The witness has the items of the operand, and the result has floats.
        TileConvert "tile_convert" => cooperative(&[Witness, TILE], TILE).shader(by_lane!(
            Core: NARROW_FLOATS => FConvert, LaneTypes::I32 => ConvertSToF, LaneTypes::U32 => ConvertUToF
        )),
        /// How many items this invocation holds.
        TileLength "tile_length" => pure(&[TILE], WORD).shader(core!(CooperativeMatrixLengthKHR)),
        TileGet "tile_get" => pure(&[Witness, TILE, WORD], Same).shader(by_lane!(MatrixItem: TILE_NUMBERS => Load)),
        TileSet "tile_set" => pure(&[TILE, WORD, Subject], TILE).shader(by_lane!(MatrixItem: TILE_NUMBERS => Store)),

        /// SPIR-V wants it in the block that uses it, so code generation repeats it for each use.
        Combine "combine" => pure(&[Image, Sampler], SampledImage).shader(core!(SampledImage)),
        ImageOf "image_of" => pure(&[SampledImage], Image).shader(core!(Image)),
        /// Says that the invocations may have loaded this from different items of an array.
        NonUniform "non_uniform" => pure(&[AnyImage], SameHandle)
            .shader(&[form(ANY, Opcode::NonUniform)])
            .needs(SampledImageArrayNonUniformIndexing),
        Sample "sample" => {
            texel(&[SampledImage, Coordinate], Texel).uses_neighbours().shader(core!(ImageSampleImplicitLod))
        },
        SampleLevel "sample_level" => texel(&[SampledImage, Coordinate], Texel).shader(core!(ImageSampleExplicitLod)),
        Compare "compare" => texel(&[SampledImage, Coordinate, FLOAT], FLOAT)
            .uses_neighbours()
            .shader(core!(ImageSampleDrefImplicitLod)),
        CompareLevel "compare_level" => {
            texel(&[SampledImage, Coordinate, FLOAT], FLOAT).shader(core!(ImageSampleDrefExplicitLod))
        },
        Gather "gather" => texel(&[SampledImage, Coordinate, Constant], Texel).shader(core!(ImageGather)),
        GatherCompare "gather_compare" => {
            texel(&[SampledImage, Coordinate, FLOAT], Texel).shader(core!(ImageDrefGather))
        },
        Fetch "fetch" => texel(&[Image, Position], Texel).shader(core!(ImageFetch)),
        ImageRead "image_read" => {
            Row { effect: Effect::Reads, ..texel(&[Image, Position], Texel) }.all(core!(ImageRead))
        },
        ImageWrite "image_write" => {
            action(&[Image, Position, Texel], Effect::Writes).then(Rest::ImageOptions).all(core!(ImageWrite))
        },
        SparseSample "sparse_sample" => {
            sparse(&[SampledImage, Coordinate], &Texel).uses_neighbours().shader(core!(ImageSparseSampleImplicitLod))
        },
        SparseSampleLevel "sparse_sample_level" => {
            sparse(&[SampledImage, Coordinate], &Texel).shader(core!(ImageSparseSampleExplicitLod))
        },
        SparseCompare "sparse_compare" => sparse(&[SampledImage, Coordinate, FLOAT], &FLOAT)
            .uses_neighbours()
            .shader(core!(ImageSparseSampleDrefImplicitLod)),
        SparseCompareLevel "sparse_compare_level" => {
            sparse(&[SampledImage, Coordinate, FLOAT], &FLOAT).shader(core!(ImageSparseSampleDrefExplicitLod))
        },
        SparseGather "sparse_gather" => {
            sparse(&[SampledImage, Coordinate, Constant], &Texel).shader(core!(ImageSparseGather))
        },
        SparseGatherCompare "sparse_gather_compare" => {
            sparse(&[SampledImage, Coordinate, FLOAT], &Texel).shader(core!(ImageSparseDrefGather))
        },
        SparseFetch "sparse_fetch" => sparse(&[Image, Position], &Texel).shader(core!(ImageSparseFetch)),
        SparseRead "sparse_read" => {
            Row { effect: Effect::Reads, ..sparse(&[Image, Position], &Texel) }.shader(core!(ImageSparseRead))
        },
        IsResident "is_resident" => pure(&[WORD], BOOL).needs(SparseResidency).shader(core!(ImageSparseTexelsResident)),
        TexelExchange "texel_exchange" => {
            texel_atomic(by_lane!(TexelAtomic: INTEGERS.and(LaneTypes::F32) => AtomicExchange))
        },
        /// After the new value comes the one that is expected.
        TexelCompareExchange "texel_compare_exchange" => {
            texel_atomic(by_lane!(TexelAtomic: INTEGERS => AtomicCompareExchange)).then(Rest::Each(Same))
        },
        TexelAdd "texel_add" => {
            texel_atomic(by_lane!(TexelAtomic: INTEGERS => AtomicIAdd, LaneTypes::F32 => AtomicFAddEXT))
        },
        TexelMin "texel_min" => texel_atomic(by_lane!(
            TexelAtomic: SIGNED => AtomicSMin, UNSIGNED => AtomicUMin, LaneTypes::F32 => AtomicFMinEXT
        )),
        TexelMax "texel_max" => texel_atomic(by_lane!(
            TexelAtomic: SIGNED => AtomicSMax, UNSIGNED => AtomicUMax, LaneTypes::F32 => AtomicFMaxEXT
        )),
        TexelAnd "texel_and" => texel_atomic(by_lane!(TexelAtomic: INTEGERS => AtomicAnd)),
        TexelOr "texel_or" => texel_atomic(by_lane!(TexelAtomic: INTEGERS => AtomicOr)),
        TexelXor "texel_xor" => texel_atomic(by_lane!(TexelAtomic: INTEGERS => AtomicXor)),
        ImageSize "image_size" => pure(&[Image], Extent).all(core!(ImageQuerySize)).needs(ImageQuery),
        LevelSize "level_size" => pure(&[Image, INT], Extent).shader(core!(ImageQuerySizeLod)).needs(ImageQuery),
        Levels "levels" => pure(&[Image], INT).shader(core!(ImageQueryLevels)).needs(ImageQuery),
        Samples "samples" => pure(&[Image], INT).shader(core!(ImageQuerySamples)).needs(ImageQuery),
        QueryLod "query_lod" => {
            pure(&[SampledImage, Gradient], VEC2).uses_neighbours().shader(core!(ImageQueryLod)).needs(ImageQuery)
        },

        ControlBarrier "control_barrier" => Row {
            convergence: Convergence::Active,
            ..action(&[ExecutionScope, MemoryScope, Semantics], Effect::Writes).all(core!(ControlBarrier))
        },
        MemoryBarrier "memory_barrier" => action(&[MemoryScope, Semantics], Effect::Writes).all(core!(MemoryBarrier)),

        Elect "elect" => among(&[], BOOL, GroupNonUniform).all(subgroup!(GroupNonUniformElect)),
        All "all" => among(&[BOOL], BOOL, GroupNonUniformVote).all(subgroup!(GroupNonUniformAll)),
        Any "any" => among(&[BOOL], BOOL, GroupNonUniformVote).all(subgroup!(GroupNonUniformAny)),
        AllEqual "all_equal" => among(&[Subject], BOOL, GroupNonUniformVote).all(subgroup!(GroupNonUniformAllEqual)),
        Ballot "ballot" => ballot(&[BOOL], BALLOT).all(subgroup!(GroupNonUniformBallot)),
        InverseBallot "inverse_ballot" => ballot(&[BALLOT], BOOL).all(subgroup!(GroupNonUniformInverseBallot)),
        BallotBit "ballot_bit" => ballot(&[BALLOT, WORD], BOOL).all(subgroup!(GroupNonUniformBallotBitExtract)),
        BallotCount "ballot_count" => {
            ballot(&[GroupOperation, BALLOT], WORD).all(subgroup!(GroupNonUniformBallotBitCount))
        },
        BallotLowest "ballot_lowest" => ballot(&[BALLOT], WORD).all(subgroup!(GroupNonUniformBallotFindLSB)),
        BallotHighest "ballot_highest" => ballot(&[BALLOT], WORD).all(subgroup!(GroupNonUniformBallotFindMSB)),
        Broadcast "broadcast" => ballot(&[Subject, Constant], Same).all(subgroup!(GroupNonUniformBroadcast)),
        BroadcastFirst "broadcast_first" => ballot(&[Subject], Same).all(subgroup!(GroupNonUniformBroadcastFirst)),
        Shuffle "shuffle" => shuffle(GroupNonUniformShuffle).all(subgroup!(GroupNonUniformShuffle)),
        ShuffleXor "shuffle_xor" => shuffle(GroupNonUniformShuffle).all(subgroup!(GroupNonUniformShuffleXor)),
        ShuffleUp "shuffle_up" => shuffle(GroupNonUniformShuffleRelative).all(subgroup!(GroupNonUniformShuffleUp)),
        ShuffleDown "shuffle_down" => {
            shuffle(GroupNonUniformShuffleRelative).all(subgroup!(GroupNonUniformShuffleDown))
        },
        QuadBroadcast "quad_broadcast" => {
            among(&[Subject, Constant], Same, GroupNonUniformQuad).all(subgroup!(GroupNonUniformQuadBroadcast))
        },
        QuadSwap "quad_swap" => {
            among(&[Subject, Constant], Same, GroupNonUniformQuad).all(subgroup!(GroupNonUniformQuadSwap))
        },
        ScanAdd "scan_add" => SCAN.all(subgroup!(FLOATS => GroupNonUniformFAdd, INTEGERS => GroupNonUniformIAdd)),
        ScanMul "scan_mul" => SCAN.all(subgroup!(FLOATS => GroupNonUniformFMul, INTEGERS => GroupNonUniformIMul)),
        ScanMin "scan_min" => SCAN.all(subgroup!(
            FLOATS => GroupNonUniformFMin, SIGNED => GroupNonUniformSMin, UNSIGNED => GroupNonUniformUMin
        )),
        ScanMax "scan_max" => SCAN.all(subgroup!(
            FLOATS => GroupNonUniformFMax, SIGNED => GroupNonUniformSMax, UNSIGNED => GroupNonUniformUMax
        )),
        ScanAnd "scan_and" => {
            SCAN.all(subgroup!(LaneTypes::BOOL => GroupNonUniformLogicalAnd, INTEGERS => GroupNonUniformBitwiseAnd))
        },
        ScanOr "scan_or" => {
            SCAN.all(subgroup!(LaneTypes::BOOL => GroupNonUniformLogicalOr, INTEGERS => GroupNonUniformBitwiseOr))
        },
        ScanXor "scan_xor" => {
            SCAN.all(subgroup!(LaneTypes::BOOL => GroupNonUniformLogicalXor, INTEGERS => GroupNonUniformBitwiseXor))
        },

        /// The default, the id by which the host replaces it, and a name, which may be empty.
        Specialization "specialization" => {
            pure(&[Default, Literal, Text], Numbers).all(&[form(ANY, Opcode::Specialization)])
        },
        /// The three defaults, and the first of three ids.
        WorkgroupSize "workgroup_size" => Row {
            effect: Effect::Signals,
            ..pure(&[Literal; 4], Exactly(Scalar::U32, 3)).all(&[form(ANY, Opcode::WorkgroupSize)])
        },
        Print "print" => action(&[Text], Effect::Signals).then(Rest::Each(Numbers)).all(&[form(ANY, Opcode::Print)]),
        /// For a debugger, the two ends of an inlined call. Their span is that of the call.
        EnterCall "enter_call" => action(&[], Effect::Signals).all(&[form(ANY, Opcode::Mark)]),
        LeaveCall "leave_call" => action(&[], Effect::Signals).all(&[form(ANY, Opcode::Mark)]),
    }
}
