//! A shader that only moves halves between buffers and wider floats needs no capability to compute with them.
//!
//! So those instructions name the type as memory has it, and every other use of a half asks for `Float16`.

use rspirv::spirv::{self as spec, Capability};

use super::Emitter;
use crate::codegen::types::Form;
use crate::ir::{Op, Scalar, Type, ValueId};

pub fn is_half(ty: Type) -> bool {
    ty.lane() == Some(Scalar::Float { bits: 16 })
}

impl Emitter<'_, '_> {
    pub(super) fn require_for_halves(&mut self, op: &Op) {
        let is_buffer = |pointer| self.function.type_of(pointer).space().is_some_and(|space| space.is_buffer());
        let is_only_moved = match *op {
            Op::Store { pointer, .. } => is_buffer(pointer),
            Op::Convert(half) => matches!(*self.function.op(half), Op::Load { pointer, .. } if is_buffer(pointer)),
            _ => false,
        };
        let mut has_half = false;
        op.for_each_operand(|operand| has_half |= is_half(self.function.type_of(operand)));
        if has_half && !is_only_moved {
            self.fragment.require(Capability::Float16);
        }
    }

    /// A conversion between floats, either of which may be a half that is only stored.
    pub(super) fn convert_float(&mut self, id: u32, ty: Type) -> u32 {
        let ty = self.fragment.type_id(ty, Form::Memory);
        self.compute_as(spec::Op::FConvert, ty, &[id])
    }

    /// The id of a value that goes to a buffer. A constant half needs the capability, so it is narrowed from an `f32`.
    pub(super) fn stored_id(&mut self, value: ValueId) -> u32 {
        match *self.function.op(value) {
            Op::Bits(bits) if is_half(self.function.type_of(value)) && !self.fragment.is_opencl() => {
                let Some(single) = widened(bits as u16) else { return self.id(value) };
                let single = self.fragment.bits(Type::Scalar(Scalar::F32), single.to_bits().into());
                self.convert_float(single, self.function.type_of(value))
            }
            _ => self.id(value),
        }
    }
}

/// `None` for a half that a conversion need not keep: a subnormal number, a negative zero, an infinity or a NaN.
fn widened(half: u16) -> Option<f32> {
    let (sign, magnitude) = (u32::from(half & 0x8000), u32::from(half & 0x7fff));
    let rebiased = f32::from_bits(sign << 16 | (magnitude + ((127 - 15) << 10)) << 13);
    if half == 0 { Some(0.0) } else { (0x0400..0x7c00).contains(&magnitude).then_some(rebiased) }
}
