//! The types that common instructions take and give. SPIR-V's grammar tables leave these out.

use rspirv::spirv::Op;

use self::Class::{Bool, Float, Integer};
use self::Rule::*;
use crate::spirv::grammar::ExtendedSet;

/// What a scalar or the lanes of a vector are.
#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Bool,
    Integer,
    Float,
}

/// A condition on the type of a result or an operand.
#[derive(Clone, Copy)]
pub enum Rule {
    /// A scalar or a vector.
    Numbers(Class),
    Scalar(Class),
    Vector(Class),
    /// So many lanes of 32 bits.
    Words(Class, u32),
    Unsigned,
    /// As many lanes as the result has.
    Lanes(Class),
    /// Likewise, but of another width than the result's.
    Resized(Class),
    SameAsResult,
    SameAsFirst,
    /// The result's type, in either signedness.
    LikeResult,
    LikeFirst,
    LaneOfResult,
    /// A scalar or a vector of the result's type.
    MadeOfResult,
}

/// The rule for the result, then one for each operand. The last holds for any further operands.
pub type Signature = &'static [Rule];

const FLOATS: Signature = &[Numbers(Float), SameAsResult];
const INTEGERS: Signature = &[Numbers(Integer), LikeResult];
const MEASURE: Signature = &[Scalar(Float), MadeOfResult, SameAsFirst];

pub fn of_core(op: Op) -> Option<Signature> {
    use Op::*;
    Some(match op {
        IAdd | ISub | IMul | SDiv | SRem | SMod | SNegate | Not | BitwiseAnd | BitwiseOr | BitwiseXor => INTEGERS,
        UDiv | UMod => &[Unsigned, SameAsResult],
        ShiftLeftLogical | ShiftRightLogical | ShiftRightArithmetic => &[Numbers(Integer), LikeResult, Lanes(Integer)],
        BitReverse => &[Numbers(Integer), SameAsResult],
        BitCount => &[Numbers(Integer), Lanes(Integer)],
        BitFieldSExtract | BitFieldUExtract => &[Numbers(Integer), SameAsResult, Scalar(Integer)],
        BitFieldInsert => &[Numbers(Integer), SameAsResult, SameAsResult, Scalar(Integer)],
        FAdd | FSub | FMul | FDiv | FRem | FMod | FNegate | QuantizeToF16 => FLOATS,
        DPdx | DPdy | Fwidth | DPdxFine | DPdyFine | FwidthFine | DPdxCoarse | DPdyCoarse | FwidthCoarse => FLOATS,
        VectorTimesScalar => &[Vector(Float), SameAsResult, LaneOfResult],
        Dot => MEASURE,
        LogicalAnd | LogicalOr | LogicalNot | LogicalEqual | LogicalNotEqual => &[Numbers(Bool), SameAsResult],
        Any | All => &[Scalar(Bool), Vector(Bool)],
        IEqual | INotEqual | ULessThan | ULessThanEqual | UGreaterThan | UGreaterThanEqual | SLessThan
        | SLessThanEqual | SGreaterThan | SGreaterThanEqual => &[Numbers(Bool), Lanes(Integer), LikeFirst],
        FOrdEqual
        | FOrdNotEqual
        | FOrdLessThan
        | FOrdLessThanEqual
        | FOrdGreaterThan
        | FOrdGreaterThanEqual
        | FUnordEqual
        | FUnordNotEqual
        | FUnordLessThan
        | FUnordLessThanEqual
        | FUnordGreaterThan
        | FUnordGreaterThanEqual
        | IsNan
        | IsInf => &[Numbers(Bool), Lanes(Float), SameAsFirst],
        ConvertFToU => &[Unsigned, Lanes(Float)],
        ConvertFToS => &[Numbers(Integer), Lanes(Float)],
        ConvertSToF | ConvertUToF => &[Numbers(Float), Lanes(Integer)],
        UConvert => &[Unsigned, Resized(Integer)],
        SConvert => &[Numbers(Integer), Resized(Integer)],
        FConvert => &[Numbers(Float), Resized(Float)],
        _ => return of_subgroup(op),
    })
}

/// The first operand is the scope.
fn of_subgroup(op: Op) -> Option<Signature> {
    use Op::*;
    const WORD: Rule = Scalar(Integer);
    Some(match op {
        GroupNonUniformElect | GroupNonUniformAll | GroupNonUniformAny => &[Scalar(Bool), WORD, SameAsResult],
        GroupNonUniformBallot => &[Words(Integer, 4), WORD, Scalar(Bool)],
        _ if (GroupNonUniformBroadcast..=GroupNonUniformBroadcastFirst).contains(&op) => {
            &[SameAsResult, WORD, SameAsResult, WORD]
        }
        _ if (GroupNonUniformShuffle..=GroupNonUniformShuffleDown).contains(&op) => {
            &[SameAsResult, WORD, SameAsResult, WORD]
        }
        GroupNonUniformQuadBroadcast | GroupNonUniformQuadSwap => &[SameAsResult, WORD, SameAsResult, WORD],
        GroupNonUniformFAdd | GroupNonUniformFMul | GroupNonUniformFMin | GroupNonUniformFMax => {
            &[Numbers(Float), WORD, SameAsResult, Numbers(Integer)]
        }
        GroupNonUniformLogicalAnd | GroupNonUniformLogicalOr | GroupNonUniformLogicalXor => {
            &[Numbers(Bool), WORD, SameAsResult, Numbers(Integer)]
        }
        _ if (GroupNonUniformIAdd..=GroupNonUniformBitwiseXor).contains(&op) => {
            &[Numbers(Integer), WORD, SameAsResult, Numbers(Integer)]
        }
        _ => return None,
    })
}

pub fn of_extended(set: ExtendedSet, name: &str) -> Option<Signature> {
    if set == ExtendedSet::Glsl { of_glsl(name) } else { of_opencl(name) }
}

fn of_glsl(name: &str) -> Option<Signature> {
    Some(match name {
        "SAbs" | "SSign" | "UMin" | "SMin" | "UMax" | "SMax" | "UClamp" | "SClamp" => INTEGERS,
        "FindILsb" | "FindSMsb" | "FindUMsb" => INTEGERS,
        "Length" | "Distance" => MEASURE,
        "Ldexp" => &[Numbers(Float), SameAsResult, Lanes(Integer)],
        "Refract" => &[Numbers(Float), SameAsResult, SameAsResult, Scalar(Float)],
        "Cross" => &[Vector(Float), SameAsResult],
        "PackSnorm4x8" | "PackUnorm4x8" => &[Words(Integer, 1), Words(Float, 4)],
        "PackSnorm2x16" | "PackUnorm2x16" | "PackHalf2x16" => &[Words(Integer, 1), Words(Float, 2)],
        "UnpackSnorm4x8" | "UnpackUnorm4x8" => &[Words(Float, 4), Words(Integer, 1)],
        "UnpackSnorm2x16" | "UnpackUnorm2x16" | "UnpackHalf2x16" => &[Words(Float, 2), Words(Integer, 1)],
        "Determinant" | "MatrixInverse" | "Modf" | "ModfStruct" | "Frexp" | "FrexpStruct" | "IMix" => return None,
        _ if name.starts_with("Interpolate") || name.ends_with("Double2x32") => return None,
        _ => FLOATS,
    })
}

fn of_opencl(name: &str) -> Option<Signature> {
    Some(match ["native_", "half_", "fast_"].iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name) {
        "acos" | "acosh" | "asin" | "asinh" | "atan" | "atan2" | "atanh" | "cos" | "cosh" | "sin" | "sinh" | "tan"
        | "tanh" | "cbrt" | "sqrt" | "rsqrt" | "exp" | "exp2" | "exp10" | "expm1" | "log" | "log2" | "log10"
        | "log1p" | "pow" | "powr" | "hypot" | "ceil" | "floor" | "rint" | "round" | "trunc" | "copysign" | "fabs"
        | "fma" | "mad" | "fmax" | "fmin" | "fmod" | "fclamp" | "mix" | "step" | "smoothstep" | "sign" | "degrees"
        | "radians" | "cross" | "normalize" => FLOATS,
        "acospi" | "asinpi" | "atanpi" | "atan2pi" | "cospi" | "sinpi" | "tanpi" | "erf" | "erfc" | "lgamma"
        | "tgamma" => FLOATS,
        "fdim" | "logb" | "maxmag" | "minmag" | "nextafter" | "remainder" | "divide" | "recip" | "fmax_common"
        | "fmin_common" => FLOATS,
        "s_abs_diff" | "u_abs_diff" | "u_abs" | "s_hadd" | "u_hadd" | "s_rhadd" | "u_rhadd" | "s_mad_hi"
        | "u_mad_hi" => INTEGERS,
        "s_mad_sat" | "u_mad_sat" | "s_mad24" | "u_mad24" | "s_mul24" | "u_mul24" => INTEGERS,
        "ilogb" => &[Numbers(Integer), Lanes(Float)],
        "nan" => &[Numbers(Float), Lanes(Integer)],
        "clz" | "ctz" | "popcount" | "rotate" | "s_abs" | "s_min" | "u_min" | "s_max" | "u_max" | "s_clamp"
        | "u_clamp" | "s_add_sat" | "u_add_sat" | "s_sub_sat" | "u_sub_sat" | "s_mul_hi" | "u_mul_hi" => INTEGERS,
        "length" | "distance" => MEASURE,
        "ldexp" | "pown" | "rootn" => &[Numbers(Float), SameAsResult, Lanes(Integer)],
        _ => return None,
    })
}
