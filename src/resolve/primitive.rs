//! Recognises the names that the language defines.

use super::Primitive;

/// The names other than `iN` and `uN`, for suggestions.
pub const COMMON_NAMES: [&str; 14] = [
    "usize",
    "isize",
    "bool",
    "void",
    "noreturn",
    "type",
    "anyerror",
    "anyopaque",
    "comptime_int",
    "comptime_float",
    "true",
    "false",
    "null",
    "undefined",
];

/// `None` for an ordinary name; an error for one that only looks like an integer type.
pub fn primitive(name: &str) -> Option<Result<Primitive, &'static str>> {
    if let [sign @ (b'i' | b'u'), digits @ ..] = name.as_bytes()
        && !digits.is_empty()
        && digits.iter().all(u8::is_ascii_digit)
    {
        return Some(match (name[1..].parse::<u16>(), *sign == b'i') {
            _ if digits.len() > 1 && digits[0] == b'0' => Err("the width of an integer type cannot start with a zero"),
            (Err(_), _) => Err("an integer type has at most 65535 bits"),
            (Ok(0), true) => Err("a signed integer needs a bit for its sign; the empty integer is 'u0'"),
            (Ok(bits), signed) => Ok(Primitive::Int { signed, bits }),
        });
    }
    Some(Ok(match name {
        "f16" => Primitive::Float { bits: 16 },
        "f32" => Primitive::Float { bits: 32 },
        "f64" => Primitive::Float { bits: 64 },
        "f80" => Primitive::Float { bits: 80 },
        "f128" => Primitive::Float { bits: 128 },
        "usize" => Primitive::Usize,
        "isize" => Primitive::Isize,
        "c_char" => Primitive::CChar,
        "c_short" => Primitive::CShort,
        "c_ushort" => Primitive::CUshort,
        "c_int" => Primitive::CInt,
        "c_uint" => Primitive::CUint,
        "c_long" => Primitive::CLong,
        "c_ulong" => Primitive::CUlong,
        "c_longlong" => Primitive::CLonglong,
        "c_ulonglong" => Primitive::CUlonglong,
        "c_longdouble" => Primitive::CLongdouble,
        "bool" => Primitive::Bool,
        "void" => Primitive::Void,
        "noreturn" => Primitive::Noreturn,
        "type" => Primitive::Type,
        "anyerror" => Primitive::Anyerror,
        "anyopaque" => Primitive::Anyopaque,
        "comptime_int" => Primitive::ComptimeInt,
        "comptime_float" => Primitive::ComptimeFloat,
        "true" => Primitive::True,
        "false" => Primitive::False,
        "null" => Primitive::Null,
        "undefined" => Primitive::Undefined,
        _ => return None,
    }))
}

/// The module that a name is for by convention.
pub fn usual_import(name: &str) -> Option<&'static str> {
    match name {
        "std" => Some("std"),
        "gpu" => Some("shader"),
        _ => None,
    }
}
