//! Finds the vector operations that SPIR-V has one instruction for. This runs last, as nothing folds them.

use super::Options;
use crate::ir::{BinaryOperator, Function, Op, Type, ValueId, Values};

/// Returns whether anything changed, and so left dead code.
pub fn combine(function: &mut Function, options: &Options) -> bool {
    let mut changed = false;
    for value in function.instructions.ids() {
        let ty = function.type_of(value);
        if !matches!(ty, Type::Vector(..)) || !ty.is_native() {
            continue;
        }
        let idiom = match *function.op(value) {
            Op::Construct(ref lanes) => {
                // The translator to LLVM, which OpenCL drivers share, takes every part of a vector for one lane.
                let joined = || if options.is_opencl() { None } else { join(function, lanes) };
                shuffle(function, lanes).or_else(|| insert(function, lanes, ty)).or_else(joined)
            }
            Op::Binary(BinaryOperator::Multiply, a, b) if ty.is_float() => {
                scale(function, a, b).or_else(|| scale(function, b, a))
            }
            _ => None,
        };
        if let Some(op) = idiom {
            function.instructions[value].op = op;
            changed = true;
        }
    }
    changed
}

/// The native vector that a value is a lane of, with the lane and the number of lanes.
fn origin(function: &Function, value: ValueId) -> Option<(ValueId, u32, u32)> {
    let Op::Extract(vector, lane) = *function.op(value) else { return None };
    match function.type_of(vector) {
        Type::Vector(_, count @ 2..=4) => Some((vector, lane, count)),
        _ => None,
    }
}

fn shuffle(function: &Function, lanes: &Values) -> Option<Op> {
    let (first, _, first_count) = origin(function, lanes[0])?;
    let mut second = None;
    let mut picks = Vec::with_capacity(lanes.len());
    for &value in lanes {
        let (vector, lane, _) = origin(function, value)?;
        if vector != first && *second.get_or_insert(vector) != vector {
            return None;
        }
        picks.push(if vector == first { lane } else { first_count + lane } as u8);
    }
    Some(Op::Shuffle(first, second.unwrap_or(first), picks.into()))
}

fn insert(function: &Function, lanes: &Values, ty: Type) -> Option<Op> {
    let (vector, ..) = lanes.iter().find_map(|&value| origin(function, value))?;
    let mut changed = (0..).zip(lanes).filter(|&(lane, &value)| *function.op(value) != Op::Extract(vector, lane));
    let (lane, &value) = changed.next()?;
    (changed.next().is_none() && function.type_of(vector) == ty).then_some(Op::Insert { vector, lane, value })
}

/// A `Construct` of a vector may take whole shorter vectors, as in `vec4(position, 1)`.
fn join(function: &Function, lanes: &Values) -> Option<Op> {
    let mut parts = Values::new();
    let mut rest = &lanes[..];
    while let Some(&next) = rest.first() {
        let is_whole = |&(vector, _, count): &(ValueId, u32, u32)| {
            (0..count).all(|lane| {
                rest.get(lane as usize).is_some_and(|&value| *function.op(value) == Op::Extract(vector, lane))
            })
        };
        let (part, _, count) = origin(function, next).filter(is_whole).unwrap_or((next, 0, 1));
        parts.push(part);
        rest = &rest[count as usize..];
    }
    (parts.len() < lanes.len()).then_some(Op::Construct(parts))
}

fn scale(function: &Function, vector: ValueId, factor: ValueId) -> Option<Op> {
    match *function.op(factor) {
        Op::Splat(factor) => Some(Op::Scale(vector, factor)),
        _ => None,
    }
}
