//! Numbers. The functions of floats also take vectors, and never use `f64` for an `f32`.

pub const e = 2.7182818284590452353602874713526624977572;
pub const pi = 3.1415926535897932384626433832795028841972;
pub const tau = 6.2831853071795864769252867665590057683943;
pub const phi = 1.6180339887498948482045868343656381177203;
pub const log2e = 1.4426950408889634073599246810018921374266;
pub const log10e = 0.4342944819032518276511289189166050822944;
pub const ln2 = 0.6931471805599453094172321214581765680755;
pub const ln10 = 2.3025850929940456840179914546843642076011;
pub const two_sqrtpi = 1.1283791670955125738961589031215451716881;
pub const sqrt2 = 1.4142135623730950488016887242096980785697;
pub const sqrt1_2 = 0.7071067811865475244008443621048490392848;
pub const rad_per_deg = 0.0174532925199432957692369076848861271344;
pub const deg_per_rad = 57.2957795130823208767981548141051703324055;

pub const Sign = enum(u1) { positive, negative };
pub const scalbn = ldexp;

pub const shl = @import("math/bits.zig").shl;
pub const shr = @import("math/bits.zig").shr;
pub const rotl = @import("math/bits.zig").rotl;
pub const rotr = @import("math/bits.zig").rotr;
pub const isPowerOfTwo = @import("math/bits.zig").isPowerOfTwo;
pub const log2_int = @import("math/bits.zig").log2_int;
pub const log2_int_ceil = @import("math/bits.zig").log2_int_ceil;
pub const floorPowerOfTwo = @import("math/bits.zig").floorPowerOfTwo;
pub const ceilPowerOfTwoPromote = @import("math/bits.zig").ceilPowerOfTwoPromote;
pub const ceilPowerOfTwo = @import("math/bits.zig").ceilPowerOfTwo;
pub const ceilPowerOfTwoAssert = @import("math/bits.zig").ceilPowerOfTwoAssert;

pub const add = @import("math/checked.zig").add;
pub const sub = @import("math/checked.zig").sub;
pub const mul = @import("math/checked.zig").mul;
pub const negate = @import("math/checked.zig").negate;
pub const shlExact = @import("math/checked.zig").shlExact;
pub const mulWide = @import("math/checked.zig").mulWide;
pub const divTrunc = @import("math/checked.zig").divTrunc;
pub const divFloor = @import("math/checked.zig").divFloor;
pub const divCeil = @import("math/checked.zig").divCeil;
pub const divExact = @import("math/checked.zig").divExact;
pub const mod = @import("math/checked.zig").mod;
pub const rem = @import("math/checked.zig").rem;
pub const gcd = @import("math/checked.zig").gcd;
pub const lcm = @import("math/checked.zig").lcm;

pub const isNan = @import("math/classify.zig").isNan;
pub const isSignalNan = @import("math/classify.zig").isSignalNan;
pub const isInf = @import("math/classify.zig").isInf;
pub const isPositiveInf = @import("math/classify.zig").isPositiveInf;
pub const isNegativeInf = @import("math/classify.zig").isNegativeInf;
pub const isFinite = @import("math/classify.zig").isFinite;
pub const isNormal = @import("math/classify.zig").isNormal;
pub const isPositiveZero = @import("math/classify.zig").isPositiveZero;
pub const isNegativeZero = @import("math/classify.zig").isNegativeZero;
pub const signbit = @import("math/classify.zig").signbit;
pub const copysign = @import("math/classify.zig").copysign;
pub const approxEqAbs = @import("math/classify.zig").approxEqAbs;
pub const approxEqRel = @import("math/classify.zig").approxEqRel;

pub const clamp = @import("math/common.zig").clamp;
pub const lerp = @import("math/common.zig").lerp;
pub const sign = @import("math/common.zig").sign;
pub const wrap = @import("math/common.zig").wrap;
pub const radiansToDegrees = @import("math/common.zig").radiansToDegrees;
pub const degreesToRadians = @import("math/common.zig").degreesToRadians;
pub const sin = @import("math/common.zig").sin;
pub const cos = @import("math/common.zig").cos;
pub const tan = @import("math/common.zig").tan;
pub const exp = @import("math/common.zig").exp;
pub const exp2 = @import("math/common.zig").exp2;
pub const round = @import("math/common.zig").round;
pub const trunc = @import("math/common.zig").trunc;
pub const floor = @import("math/common.zig").floor;
pub const ceil = @import("math/common.zig").ceil;

pub const Frexp = @import("math/decompose.zig").Frexp;
pub const Modf = @import("math/decompose.zig").Modf;
pub const frexp = @import("math/decompose.zig").frexp;
pub const ldexp = @import("math/decompose.zig").ldexp;
pub const ilogb = @import("math/decompose.zig").ilogb;
pub const modf = @import("math/decompose.zig").modf;
pub const nextAfter = @import("math/decompose.zig").nextAfter;

pub const expm1 = @import("math/exponential.zig").expm1;
pub const log1p = @import("math/exponential.zig").log1p;
pub const sinh = @import("math/exponential.zig").sinh;
pub const cosh = @import("math/exponential.zig").cosh;
pub const tanh = @import("math/exponential.zig").tanh;
pub const asinh = @import("math/exponential.zig").asinh;
pub const acosh = @import("math/exponential.zig").acosh;
pub const atanh = @import("math/exponential.zig").atanh;

pub const floatExponentBits = @import("math/float.zig").floatExponentBits;
pub const floatMantissaBits = @import("math/float.zig").floatMantissaBits;
pub const floatFractionalBits = @import("math/float.zig").floatFractionalBits;
pub const floatExponentMax = @import("math/float.zig").floatExponentMax;
pub const floatExponentMin = @import("math/float.zig").floatExponentMin;
pub const floatTrueMin = @import("math/float.zig").floatTrueMin;
pub const floatMin = @import("math/float.zig").floatMin;
pub const floatMax = @import("math/float.zig").floatMax;
pub const floatEps = @import("math/float.zig").floatEps;
pub const floatEpsAt = @import("math/float.zig").floatEpsAt;
pub const inf = @import("math/float.zig").inf;
pub const nan = @import("math/float.zig").nan;
pub const snan = @import("math/float.zig").snan;

pub const maxInt = @import("math/integer.zig").maxInt;
pub const minInt = @import("math/integer.zig").minInt;
pub const Log2Int = @import("math/integer.zig").Log2Int;
pub const Log2IntCeil = @import("math/integer.zig").Log2IntCeil;
pub const IntFittingRange = @import("math/integer.zig").IntFittingRange;
pub const ByteAlignedInt = @import("math/integer.zig").ByteAlignedInt;
pub const Min = @import("math/integer.zig").Min;
pub const cast = @import("math/integer.zig").cast;
pub const lossyCast = @import("math/integer.zig").lossyCast;
pub const negateCast = @import("math/integer.zig").negateCast;
pub const signExtend = @import("math/integer.zig").signExtend;
pub const boolMask = @import("math/integer.zig").boolMask;
pub const comptimeMod = @import("math/integer.zig").comptimeMod;

pub const Order = @import("math/order.zig").Order;
pub const CompareOperator = @import("math/order.zig").CompareOperator;
pub const order = @import("math/order.zig").order;
pub const compare = @import("math/order.zig").compare;

pub const pow = @import("math/power.zig").pow;
pub const powi = @import("math/power.zig").powi;
pub const sqrt = @import("math/power.zig").sqrt;
pub const cbrt = @import("math/power.zig").cbrt;
pub const hypot = @import("math/power.zig").hypot;
pub const log = @import("math/power.zig").log;
pub const log2 = @import("math/power.zig").log2;
pub const log10 = @import("math/power.zig").log10;
pub const log10_int = @import("math/power.zig").log10_int;
pub const log_int = @import("math/power.zig").log_int;

pub const asin = @import("math/trigonometric.zig").asin;
pub const acos = @import("math/trigonometric.zig").acos;
pub const atan = @import("math/trigonometric.zig").atan;
pub const atan2 = @import("math/trigonometric.zig").atan2;
