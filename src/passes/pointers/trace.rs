//! Follows address arithmetic back to where a pointer came from.

use smallvec::SmallVec;

use crate::ir::{BUFFER_STRIDE, BinaryOperator, Function, Module, Op, Space, UnaryOperator, ValueId};

/// A value times a number of bytes.
#[derive(Clone, Copy)]
pub struct Term {
    pub index: ValueId,
    pub stride: u64,
}

pub type Terms = SmallVec<[Term; 2]>;

/// A pointer as its origin plus a constant plus a sum of terms.
pub struct Trace {
    pub origin: ValueId,
    /// The space of the origin, which a cast on the way does not change.
    pub space: Space,
    pub offset: i64,
    pub terms: Terms,
    /// Whether it passed a `Cast`, or its origin is a global that was cast at compile time.
    pub is_cast: bool,
    /// Whether a step went backwards, so that `offset` may lie outside the array that the terms index.
    pub is_reversed: bool,
}

/// Ends at the first value that is no `Offset`, `Index` or `Cast`.
pub fn trace(module: &Module, function: &Function, pointer: ValueId) -> Trace {
    let mut trace = Trace {
        origin: pointer,
        space: Space::Private,
        offset: 0,
        terms: Terms::new(),
        is_cast: false,
        is_reversed: false,
    };
    loop {
        trace.origin = match *function.op(trace.origin) {
            Op::Offset(base, bytes) => {
                trace.offset = trace.offset.wrapping_add(bytes);
                trace.is_reversed |= bytes < 0;
                base
            }
            Op::Index { base, index, stride } => {
                trace.terms.insert(0, Term { index, stride });
                trace.is_reversed |=
                    is_negation(function, index) || (i32::try_from(stride).is_err() && stride != BUFFER_STRIDE);
                base
            }
            Op::Cast(base) => {
                trace.is_cast = true;
                base
            }
            _ => break,
        };
    }
    trace.is_cast |= matches!(*function.op(trace.origin), Op::Global(id) if module.globals[id].is_cast);
    trace.space = function.type_of(trace.origin).space().unwrap_or(Space::Private);
    trace
}

fn is_negation(function: &Function, value: ValueId) -> bool {
    match *function.op(value) {
        Op::Binary(BinaryOperator::SubtractWrap | BinaryOperator::Subtract, left, _) => {
            *function.op(left) == Op::Bits(0)
        }
        ref op => matches!(op, Op::Unary(UnaryOperator::Negate, _)),
    }
}
