//! `f80` and `f128` on a device, against `rustc_apfloat`. Native Zig rounds some of their results wrongly.

use rustc_apfloat::ieee::{Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert, Round};
use zspv::device::{Api, Inputs, Resource, Shader};

use crate::support::{InMemory, Random, build, device, in_own_process, options, seeds};

/// How many `soft_floats.zig` computes from each three operands.
const RESULTS: usize = 20;

trait Wide: Float + FloatConvert<Quad> {
    type Other: Wide;
}

impl Wide for Quad {
    type Other = X87DoubleExtended;
}

impl Wide for X87DoubleExtended {
    type Other = Quad;
}

fn quad<F: FloatConvert<Quad>>(value: F) -> Quad {
    value.convert(&mut false).value
}

fn narrowed<F: Float>(value: Quad) -> F
where
    Quad: FloatConvert<F>,
{
    value.convert(&mut false).value
}

/// Any NaN counts as the one that the device computes.
fn bits<F: Float>(value: F) -> u128 {
    if value.is_nan() { F::NAN } else { value }.to_bits()
}

/// Favours the ends of each format's range, and runs of ones and zeros. It is often close to `neighbour`.
fn operand<F: Float>(random: &mut Random, neighbour: F) -> F {
    let noise = (0..4).fold(0, |bits, _| bits << 32 | u128::from(random.word()));
    let (shift, ones) = (random.below(128), u128::MAX >> (128 - F::PRECISION));
    let significand = F::from_u128(random.choose(&[1, ones, ones << shift, noise << shift, noise, noise])).value;
    let near = if neighbour.is_finite_non_zero() { neighbour.ilogb() } else { 0 };
    let edge = random.choose(&[0, 15, -14, -24, 127, -149, 1023, -1074, F::MAX_EXP, F::MIN_EXP, F::MIN_EXP / 2]);
    let anywhere = random.below(1 << 15) as i32 - (1 << 14);
    let centre = random.choose(&[0, near, near, edge, edge, anywhere]);
    let spread = random.choose(&[1, 130]);
    let exponent = centre + random.below(2 * spread + 1) as i32 - spread as i32;
    let size = match random.below(12) {
        0 => random.choose(&[F::ZERO, F::ZERO, F::INFINITY, F::NAN, F::largest(), F::SMALLEST]),
        1 => random.choose(&[neighbour, neighbour.next_up().value]),
        _ if significand.is_zero() => significand,
        _ => significand.scalbn(exponent - significand.ilogb()),
    };
    // A NaN stays positive, as `@min` and the roundings hand it on.
    if size.is_nan() { F::NAN } else { random.choose(&[size, -size]) }
}

fn row<F: Wide>(seed: u64) -> Vec<u128>
where
    Quad: FloatConvert<F> + FloatConvert<F::Other>,
{
    let mut random = Random(seed.wrapping_mul(0xd134_2543_de82_ef95));
    let a = operand(&mut random, F::ZERO);
    let b = operand(&mut random, a);
    let c = operand(&mut random, (a * b).value);
    let mut row = vec![bits(a), bits(b), bits(c)];
    row.extend([a + b, a - b, a * b, a / b, a.c_fmod(b), a.mul_add(b, c)].map(|result| bits(result.value)));
    row.extend(
        if a.is_nan() {
            [b, b]
        } else if b.is_nan() {
            [a, a]
        } else {
            [a.minimum(b), a.maximum(b)]
        }
        .map(bits),
    );
    let modes = [Round::TowardNegative, Round::TowardPositive, Round::TowardZero, Round::NearestTiesToAway];
    row.extend(modes.map(|mode| bits(a.round_to_integral(mode).value)));
    row.extend([bits::<Half>(narrowed(quad(a))), bits::<Single>(narrowed(quad(a))), bits::<Double>(narrowed(quad(a)))]);
    row.push(bits::<F::Other>(narrowed(quad(a))));
    row.push(bits::<F>(narrowed(quad(Single::from_bits(bits(c) >> 32 & 0xffff_ffff)))));
    row.push(bits(F::from_i128(bits(c) as i128).value));
    row.push(if a.abs() < F::from_u128(1 << 127).value { a.to_i128(128).value as u128 } else { 0 });
    let truths = [a == b, a != b, a < b, a <= b, a > b, a >= b];
    row.push(truths.iter().rev().fold(0, |all, &truth| all << 1 | u128::from(truth)));
    row
}

fn check<F: Wide>(api: Api)
where
    Quad: FloatConvert<F> + FloatConvert<F::Other>,
{
    let types = format!("const Float = f{}; const Other = f{};", F::BITS, F::Other::BITS);
    let source = format!("{types} const results = {RESULTS};\n{}", include_str!("soft_floats.zig"));
    let module = build(&options("main.zig", api), &InMemory(source.as_bytes()));
    let rows: Vec<_> = seeds(0..2000).map(row::<F>).collect();
    let operands = rows.iter().flat_map(|row| [&row[..3], &[0; RESULTS]].concat());
    let buffer = Resource::Buffer(operands.flat_map(u128::to_le_bytes).collect());
    let mut inputs = Inputs::default();
    let data = if api == Api::Vulkan { inputs.bind(0, 0, buffer) } else { inputs.push(buffer) };
    let Some(mut device) = device(api) else { return };
    device.dispatch(Shader { module: &module, entry_point: "main" }, [rows.len() as u32, 1, 1], &mut inputs).unwrap();
    let found: Vec<_> = inputs.bytes(data).as_chunks().0.iter().map(|&bytes| u128::from_le_bytes(bytes)).collect();
    for (found, expected) in found.chunks(3 + RESULTS).zip(&rows) {
        assert_eq!(format!("{found:x?}"), format!("{expected:x?}"));
    }
}

fn results_are_correctly_rounded(api: Api) {
    check::<X87DoubleExtended>(api);
    check::<Quad>(api);
}

#[test]
fn results_are_correctly_rounded_on_vulkan() {
    results_are_correctly_rounded(Api::Vulkan);
}

#[test]
fn results_are_correctly_rounded_on_opencl() {
    let name = "soft_floats::results_are_correctly_rounded_on_opencl";
    in_own_process(name, || results_are_correctly_rounded(Api::OpenCl));
}
