//! The inputs of `benches/idioms`, laid out as their shaders declare them.

use super::{Workload, floats, fraction, fractions, noise, words};
use crate::random::Random;

const SPHERES: usize = 2048;
const SPHERES_IN_LEAF: usize = 4;
const TRIANGLES: usize = 65536;
const EMITTERS: usize = 64;
const PARTICLES: usize = 131_072;
const POINTS: usize = 512;
const QUERIES: usize = 16384;
const PRODUCTS: usize = 2048;
const MESSAGES: usize = 16384;
const MAX_MESSAGE_BYTES: usize = 128;

pub fn workload(name: &str) -> Workload {
    let random = &mut Random(1);
    match name {
        "blake3" => Workload::new(128, noise(random, 8192 * 256), 8 * 8192),
        "bvh" => Workload::new(1024, hierarchy(random), 2 * 256 * 256).within(1e-3).with_outliers(1),
        "clip" => Workload::new(1024, planes_and_triangles(random), 2 * TRIANGLES).within(1e-4),
        "emitter" => Workload::new(2048, emitters_and_particles(random), 8 * PARTICLES).within(1e-4),
        "knn" => Workload::new(256, points_and_queries(random), 2 * 8 * QUERIES),
        "modmul" => Workload::new(32, field_elements(random), 8 * PRODUCTS),
        "radix" => Workload::new(512, noise(random, 512 * 512), 512 * 512),
        "varint" => Workload::new(256, spans_and_messages(random), 4 * MESSAGES),
        _ => panic!("no idiom is named {name}"),
    }
}

fn between(random: &mut Random, low: f32, high: f32) -> f32 {
    low + (high - low) * fraction(random)
}

/// A complete tree in heap order, split at the median, and then its spheres.
fn hierarchy(random: &mut Random) -> Vec<u8> {
    let sphere = |_| [fraction(random), fraction(random), fraction(random), between(random, 0.005, 0.02)];
    let mut spheres: Vec<[f32; 4]> = (0..SPHERES).map(sphere).collect();
    let mut bytes = Vec::new();
    for index in 0..2 * SPHERES / SPHERES_IN_LEAF - 1 {
        let depth = (index + 1).ilog2() as usize;
        let (count, axis) = (SPHERES >> depth, depth % 3);
        let start = (index + 1 - (1 << depth)) * count;
        let own = &mut spheres[start..start + count];
        own.sort_by(|one, other| one[axis].total_cmp(&other[axis]));
        let (first, held) = if count == SPHERES_IN_LEAF { (start, count) } else { (2 * index + 1, 0) };
        bytes.extend(node(own, first as u32, held as u32));
    }
    [bytes, floats(spheres.concat())].concat()
}

fn node(spheres: &[[f32; 4]], first: u32, held: u32) -> Vec<u8> {
    let low = |axis: usize| spheres.iter().map(|sphere| sphere[axis] - sphere[3]).fold(f32::MAX, f32::min);
    let high = |axis: usize| spheres.iter().map(|sphere| sphere[axis] + sphere[3]).fold(f32::MIN, f32::max);
    [floats((0..3).map(low)), words([first]), floats((0..3).map(high)), words([held])].concat()
}

/// The view volume, and triangles of which most cross it.
fn planes_and_triangles(random: &mut Random) -> Vec<u8> {
    let mut planes = [[0.0, 0.0, 0.0, 1.0]; 6];
    for (index, plane) in planes.iter_mut().enumerate() {
        plane[index / 2] = [1.0, -1.0][index % 2];
    }
    let corner = |_| [(-3.0, 3.0), (-3.0, 3.0), (-3.0, 3.0), (1.0, 2.0)].map(|(low, high)| between(random, low, high));
    floats(planes.into_iter().chain((0..3 * TRIANGLES).map(corner)).flatten())
}

/// A particle is an emitter's index and an age.
fn emitters_and_particles(random: &mut Random) -> Vec<u8> {
    let emitters: Vec<u8> = (0..EMITTERS).flat_map(|_| emitter(random)).collect();
    let particle = |_| [random.below(EMITTERS) as u32, between(random, 0.0, 1.5).to_bits()];
    [emitters, words((0..PARTICLES).flat_map(particle))].concat()
}

fn emitter(random: &mut Random) -> Vec<u8> {
    let transform_and_gradient = fractions(random, 16 + 4 * 16);
    let key_counts = words([(); 2].map(|()| 2 + random.below(15) as u32));
    let lifetime_and_scale = floats([(); 2].map(|()| between(random, 1.0, 2.0)));
    [transform_and_gradient, curve(random), curve(random), key_counts, lifetime_and_scale].concat()
}

/// Sixteen times that rise from 0, each with a value.
fn curve(random: &mut Random) -> Vec<u8> {
    floats((0..16u8).flat_map(|key| {
        let time = if key == 0 { 0.0 } else { (f32::from(key) + between(random, 0.0, 0.5)) / 16.0 };
        [time, fraction(random)]
    }))
}

fn points_and_queries(random: &mut Random) -> Vec<u8> {
    words((0..2 * (POINTS + QUERIES)).map(|_| random.below(10_000) as u32))
}

/// Pairs of 256-bit numbers, each of whose top word is below that of BN254's modulus.
fn field_elements(random: &mut Random) -> Vec<u8> {
    (0..2 * PRODUCTS).flat_map(|_| [noise(random, 7), words([random.word() % 0x3064_4e72])].concat()).collect()
}

/// A span is a start and a length.
fn spans_and_messages(random: &mut Random) -> Vec<u8> {
    let fields: Vec<_> = (0..4096).map(|_| field(random)).collect();
    let fields: Vec<_> = fields.iter().map(Vec::as_slice).collect();
    let (mut spans, mut stream) = (Vec::new(), Vec::new());
    for _ in 0..MESSAGES {
        let message = message(random, &fields);
        spans.extend([stream.len() as u32, message.len() as u32]);
        stream.extend(message);
    }
    stream.resize(MESSAGES * MAX_MESSAGE_BYTES, 0);
    [words(spans), stream].concat()
}

/// One in eight is damaged: cut short, or given too long a number or an unknown wire type.
fn message(random: &mut Random, fields: &[&[u8]]) -> Vec<u8> {
    let mut message = [(); 18].map(|()| random.choose(fields)).concat();
    match random.below(24) {
        0 => message.truncate(message.len() - 1),
        1 => message.extend([0xff; 6]),
        2 => message.push(0x0f),
        _ => {}
    }
    message.truncate(MAX_MESSAGE_BYTES);
    message
}

fn field(random: &mut Random) -> Vec<u8> {
    const VARINT: u32 = 0;
    const BYTES: u32 = 2;
    const FIXED: u32 = 5;
    let (number, wire_type) = (1 + random.below(39) as u32, random.choose(&[VARINT, VARINT, BYTES, FIXED]));
    let body = match wire_type {
        VARINT => varint(random.word() >> random.below(32)),
        BYTES => {
            let length = random.below(12);
            [&varint(length as u32), &noise(random, 3)[..length]].concat()
        }
        _ => noise(random, 1),
    };
    [varint(number << 3 | wire_type), body].concat()
}

fn varint(value: u32) -> Vec<u8> {
    if value < 128 { vec![value as u8] } else { [vec![value as u8 | 128], varint(value >> 7)].concat() }
}
