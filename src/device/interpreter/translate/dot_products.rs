//! Dot products of integers, in vectors or packed as the bytes of a word.

use rspirv::spirv::Op;

use super::{Parts, Translator};
use crate::device::Result;
use crate::device::interpreter::operations::{Operands, ScalarFunction, mask, signed};

impl Translator<'_> {
    pub fn dot_product(&mut self, parts: Parts) -> Result<()> {
        let ([left, right], _) = parts.split()?;
        let (left, result) = (self.value(left)?, self.scalar(parts.id)?);
        let (right, result_width) = (self.registers(right, left.registers.count)?, self.value(parts.id)?.ty.bits());
        let is_packed = left.registers.count == 1;
        let (lanes, width) = if is_packed { (4, 8) } else { (left.registers.count, left.ty.bits()) };
        let add_product: ScalarFunction = match parts.op {
            Op::SDot | Op::SDotAccSat => |x| add_product(x, signed_lane(x, x.a), signed_lane(x, x.b)),
            Op::UDot | Op::UDotAccSat => |x| add_product(x, unsigned_lane(x, x.a), unsigned_lane(x, x.b)),
            _ => |x| add_product(x, signed_lane(x, x.a), unsigned_lane(x, x.b)),
        };
        for lane in 0..lanes {
            let shift = if is_packed { self.literal((8 * lane).into()) } else { 0 };
            let sum = if lane == 0 { 0 } else { result };
            let operands = [left.registers.lane(lane), right.lane(lane), sum, shift];
            self.compute(add_product, result, &operands, [width, result_width]);
        }
        let saturate: ScalarFunction = match parts.op {
            Op::UDotAccSat => |x| Some(x.a.saturating_add(x.b).min(mask(x.width))),
            Op::SDotAccSat | Op::SUDotAccSat => add_signed_saturating,
            _ => return Ok(()),
        };
        let ([_, _, accumulator], _) = parts.split()?;
        let accumulator = self.scalar(accumulator)?;
        self.compute(saturate, result, &[result, accumulator], [result_width; 2]);
        Ok(())
    }
}

/// `c` is the sum so far.
fn add_product(operands: &Operands, left: u64, right: u64) -> Option<u64> {
    Some(operands.c.wrapping_add(left.wrapping_mul(right)))
}

/// `d` is how many bits lie below the lane.
fn signed_lane(operands: &Operands, bits: u64) -> u64 {
    signed(bits >> operands.d, operands.width).cast_unsigned()
}

fn unsigned_lane(operands: &Operands, bits: u64) -> u64 {
    bits >> operands.d & mask(operands.width)
}

fn add_signed_saturating(operands: &Operands) -> Option<u64> {
    let most = (mask(operands.width) >> 1).cast_signed();
    let sum = signed(operands.a, operands.width).saturating_add(signed(operands.b, operands.width));
    Some(sum.clamp(-most - 1, most).cast_unsigned())
}
