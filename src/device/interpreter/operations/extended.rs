//! The instructions of `GLSL.std.450` and `OpenCL.std`.
//!
//! Where GLSL leaves a result undefined outside a function's domain, this gives the NaN or the infinity that C does.

use rspirv::spirv::{GlslStd450Op as Glsl, OpenclStd100Op as OpenCl};

use super::Operation::{Lanes, Linear, Pack, Pair, Unpack};
use super::{Operands, Operation, ScalarFunction, from_float, linear, mask, signed, to_float};

pub fn glsl(number: u32) -> Option<Operation> {
    let op = Glsl::from_u32(number)?;
    Some(match op {
        Glsl::ModfStruct => Pair(|x| x.unary(|a| libm::modf(a).0), |x| x.unary(f64::trunc)),
        Glsl::FrexpStruct => Pair(|x| x.unary(|a| libm::frexp(a).0), |x| Some(libm::frexp(x.floats().0).1 as u64)),
        Glsl::Length => Linear(|m| vec![m[0].length()]),
        Glsl::Distance => Linear(|m| vec![m[0].combined(1.0, &m[1], -1.0).length()]),
        Glsl::Normalize => Linear(|m| m[0].scaled(m[0].length().recip())),
        Glsl::Cross => Linear(linear::cross),
        Glsl::FaceForward => Linear(|m| m[0].scaled(if m[2].dot(&m[1]) < 0.0 { 1.0 } else { -1.0 })),
        Glsl::Reflect => Linear(|m| m[0].combined(1.0, &m[1], -2.0 * m[1].dot(&m[0])).items),
        Glsl::Refract => Linear(linear::refract),
        Glsl::Determinant => Linear(|m| vec![m[0].determinant()]),
        Glsl::MatrixInverse => Linear(|m| m[0].inverse()),
        Glsl::PackUnorm4x8 => Pack(|x| pack(x, 8, |lane| normalised(lane, 0.0, 255.0))),
        Glsl::PackSnorm4x8 => Pack(|x| pack(x, 8, |lane| normalised(lane, -1.0, 127.0))),
        Glsl::PackUnorm2x16 => Pack(|x| pack(x, 16, |lane| normalised(lane, 0.0, 65535.0))),
        Glsl::PackSnorm2x16 => Pack(|x| pack(x, 16, |lane| normalised(lane, -1.0, 32767.0))),
        Glsl::PackHalf2x16 => Pack(|x| pack(x, 16, |lane| from_float(lane, 16))),
        Glsl::PackDouble2x32 => Pack(|x| Some(x.a | x.b << 32)),
        Glsl::UnpackUnorm4x8 => Unpack(|x| x.rounded(lane(x, 8) as f64 / 255.0)),
        Glsl::UnpackSnorm4x8 => Unpack(|x| x.rounded((signed(lane(x, 8), 8) as f64 / 127.0).max(-1.0))),
        Glsl::UnpackUnorm2x16 => Unpack(|x| x.rounded(lane(x, 16) as f64 / 65535.0)),
        Glsl::UnpackSnorm2x16 => Unpack(|x| x.rounded((signed(lane(x, 16), 16) as f64 / 32767.0).max(-1.0))),
        Glsl::UnpackHalf2x16 => Unpack(|x| x.rounded(to_float(lane(x, 16), 16))),
        Glsl::UnpackDouble2x32 => Unpack(|x| Some(lane(x, 32))),
        _ => return glsl_lanes(op).map(Lanes).or_else(|| opencl(twin(op)? as u32)),
    })
}

fn normalised(value: f64, least: f64, scale: f64) -> u64 {
    (value.clamp(least, 1.0) * scale).round_ties_even() as i64 as u64
}

fn pack(x: &Operands, width: u32, convert: fn(f64) -> u64) -> Option<u64> {
    Some([x.a, x.b, x.c, x.d].iter().rfold(0, |high, &lane| high << width | convert(x.float(lane)) & mask(width)))
}

fn lane(x: &Operands, width: u32) -> u64 {
    x.a.unbounded_shr(x.b as u32 * width) & mask(width)
}

fn highest_bit(bits: u64) -> Option<u64> {
    Some(bits.checked_ilog2().map_or(u64::MAX, u64::from))
}

fn glsl_lanes(op: Glsl) -> Option<ScalarFunction> {
    Some(match op {
        Glsl::Fract => |x| x.unary(|a| a - a.floor()),
        Glsl::FMix => |x| x.ternary(|a, b, c| a * (1.0 - c) + b * c),
        Glsl::SSign => |x| Some(x.signed().0.signum() as u64),
        Glsl::FindILsb => |x| highest_bit(x.a & x.a.wrapping_neg()),
        Glsl::FindUMsb => |x| highest_bit(x.a),
        Glsl::FindSMsb => |x| highest_bit((x.signed().0 ^ x.signed().0 >> 63) as u64),
        _ => return None,
    })
}

/// The instruction of OpenCL that computes the same.
fn twin(op: Glsl) -> Option<OpenCl> {
    Some(match op {
        Glsl::Round | Glsl::RoundEven => OpenCl::rint,
        Glsl::Trunc => OpenCl::trunc,
        Glsl::FAbs => OpenCl::fabs,
        Glsl::SAbs => OpenCl::s_abs,
        Glsl::FSign => OpenCl::sign,
        Glsl::Floor => OpenCl::floor,
        Glsl::Ceil => OpenCl::ceil,
        Glsl::Radians => OpenCl::radians,
        Glsl::Degrees => OpenCl::degrees,
        Glsl::Sin => OpenCl::sin,
        Glsl::Cos => OpenCl::cos,
        Glsl::Tan => OpenCl::tan,
        Glsl::Asin => OpenCl::asin,
        Glsl::Acos => OpenCl::acos,
        Glsl::Atan => OpenCl::atan,
        Glsl::Sinh => OpenCl::sinh,
        Glsl::Cosh => OpenCl::cosh,
        Glsl::Tanh => OpenCl::tanh,
        Glsl::Asinh => OpenCl::asinh,
        Glsl::Acosh => OpenCl::acosh,
        Glsl::Atanh => OpenCl::atanh,
        Glsl::Atan2 => OpenCl::atan2,
        Glsl::Pow => OpenCl::pow,
        Glsl::Exp => OpenCl::exp,
        Glsl::Log => OpenCl::log,
        Glsl::Exp2 => OpenCl::exp2,
        Glsl::Log2 => OpenCl::log2,
        Glsl::Sqrt => OpenCl::sqrt,
        Glsl::InverseSqrt => OpenCl::rsqrt,
        Glsl::FMin | Glsl::NMin => OpenCl::fmin,
        Glsl::FMax | Glsl::NMax => OpenCl::fmax,
        Glsl::UMin => OpenCl::u_min,
        Glsl::UMax => OpenCl::u_max,
        Glsl::SMin => OpenCl::s_min,
        Glsl::SMax => OpenCl::s_max,
        Glsl::FClamp | Glsl::NClamp => OpenCl::fclamp,
        Glsl::UClamp => OpenCl::u_clamp,
        Glsl::SClamp => OpenCl::s_clamp,
        Glsl::Step => OpenCl::step,
        Glsl::SmoothStep => OpenCl::smoothstep,
        Glsl::Fma => OpenCl::fma,
        Glsl::Ldexp => OpenCl::ldexp,
        _ => return None,
    })
}

pub fn opencl(number: u32) -> Option<Operation> {
    let op = OpenCl::from_u32(number)?;
    match op {
        OpenCl::length | OpenCl::fast_length => glsl(Glsl::Length as u32),
        OpenCl::distance | OpenCl::fast_distance => glsl(Glsl::Distance as u32),
        OpenCl::normalize | OpenCl::fast_normalize => glsl(Glsl::Normalize as u32),
        OpenCl::cross => glsl(Glsl::Cross as u32),
        _ => exact(op).or_else(|| transcendental(op)).or_else(|| integer(op)).map(Lanes),
    }
}

fn exact(op: OpenCl) -> Option<ScalarFunction> {
    Some(match op {
        OpenCl::fabs => |x| Some(x.a & !x.sign_bit()),
        OpenCl::copysign => |x| Some(x.a & !x.sign_bit() | x.b & x.sign_bit()),
        OpenCl::sign => |x| x.unary(|a| if a == 0.0 { a } else { a.signum() }),
        OpenCl::rint => |x| x.unary(f64::round_ties_even),
        OpenCl::round => |x| x.unary(f64::round),
        OpenCl::trunc => |x| x.unary(f64::trunc),
        OpenCl::floor => |x| x.unary(f64::floor),
        OpenCl::ceil => |x| x.unary(f64::ceil),
        OpenCl::sqrt | OpenCl::native_sqrt => |x| x.unary(f64::sqrt),
        OpenCl::fmin | OpenCl::fmin_common => |x| x.binary(f64::min),
        OpenCl::fmax | OpenCl::fmax_common => |x| x.binary(f64::max),
        OpenCl::fclamp => |x| x.ternary(|a, least, most| a.max(least).min(most)),
        OpenCl::fmod => |x| x.binary(libm::fmod),
        OpenCl::remainder => |x| x.binary(libm::remainder),
        OpenCl::fdim => |x| x.binary(libm::fdim),
        OpenCl::fma | OpenCl::mad => Operands::fused,
        OpenCl::ldexp => |x| x.unary(|a| libm::ldexp(a, x.b as i32)),
        OpenCl::step => |x| x.binary(|edge, b| f64::from(b >= edge)),
        OpenCl::mix => |x| x.ternary(|a, b, c| a + (b - a) * c),
        OpenCl::smoothstep => |x| {
            let smooth = |part: f64| part * part * (3.0 - 2.0 * part);
            x.ternary(|low, high, c| smooth(((c - low) / (high - low)).clamp(0.0, 1.0)))
        },
        _ => return None,
    })
}

fn transcendental(op: OpenCl) -> Option<ScalarFunction> {
    Some(match op {
        OpenCl::radians => |x| x.unary(f64::to_radians),
        OpenCl::degrees => |x| x.unary(f64::to_degrees),
        OpenCl::rsqrt | OpenCl::native_rsqrt => |x| x.unary(|a| a.sqrt().recip()),
        OpenCl::cbrt => |x| x.unary(libm::cbrt),
        OpenCl::sin | OpenCl::native_sin => |x| x.unary(libm::sin),
        OpenCl::cos | OpenCl::native_cos => |x| x.unary(libm::cos),
        OpenCl::tan | OpenCl::native_tan => |x| x.unary(libm::tan),
        OpenCl::asin => |x| x.unary(libm::asin),
        OpenCl::acos => |x| x.unary(libm::acos),
        OpenCl::atan => |x| x.unary(libm::atan),
        OpenCl::sinh => |x| x.unary(libm::sinh),
        OpenCl::cosh => |x| x.unary(libm::cosh),
        OpenCl::tanh => |x| x.unary(libm::tanh),
        OpenCl::asinh => |x| x.unary(libm::asinh),
        OpenCl::acosh => |x| x.unary(libm::acosh),
        OpenCl::atanh => |x| x.unary(libm::atanh),
        OpenCl::exp | OpenCl::native_exp => |x| x.unary(libm::exp),
        OpenCl::exp2 | OpenCl::native_exp2 => |x| x.unary(libm::exp2),
        OpenCl::exp10 | OpenCl::native_exp10 => |x| x.unary(libm::exp10),
        OpenCl::expm1 => |x| x.unary(libm::expm1),
        OpenCl::log | OpenCl::native_log => |x| x.unary(libm::log),
        OpenCl::log2 | OpenCl::native_log2 => |x| x.unary(libm::log2),
        OpenCl::log10 | OpenCl::native_log10 => |x| x.unary(libm::log10),
        OpenCl::log1p => |x| x.unary(libm::log1p),
        OpenCl::erf => |x| x.unary(libm::erf),
        OpenCl::erfc => |x| x.unary(libm::erfc),
        OpenCl::lgamma => |x| x.unary(libm::lgamma),
        OpenCl::tgamma => |x| x.unary(libm::tgamma),
        OpenCl::atan2 => |x| x.binary(libm::atan2),
        OpenCl::hypot => |x| x.binary(libm::hypot),
        OpenCl::pow | OpenCl::powr | OpenCl::native_powr => |x| x.binary(libm::pow),
        _ => return None,
    })
}

fn integer(op: OpenCl) -> Option<ScalarFunction> {
    Some(match op {
        OpenCl::s_abs => |x| Some(x.signed().0.unsigned_abs()),
        OpenCl::u_abs => |x| Some(x.a),
        OpenCl::s_min => Operands::signed_minimum,
        OpenCl::s_max => Operands::signed_maximum,
        OpenCl::u_min => |x| Some(x.a.min(x.b)),
        OpenCl::u_max => |x| Some(x.a.max(x.b)),
        OpenCl::s_clamp => |x| Some(x.signed().0.max(x.signed().1).min(signed(x.c, x.width)) as u64),
        OpenCl::u_clamp => |x| Some(x.a.max(x.b).min(x.c)),
        OpenCl::s_mul_hi => Operands::signed_high,
        OpenCl::u_mul_hi => Operands::unsigned_high,
        OpenCl::clz => |x| Some((x.a.leading_zeros() + x.width - 64).into()),
        OpenCl::ctz => |x| Some(x.a.trailing_zeros().min(x.width).into()),
        OpenCl::popcount => |x| Some(x.a.count_ones().into()),
        OpenCl::rotate => |x| {
            let count = x.b as u32 % x.width;
            Some(x.a << count | x.a.unbounded_shr(x.width - count))
        },
        OpenCl::bitselect => |x| Some(x.a & !x.c | x.b & x.c),
        _ => return None,
    })
}
