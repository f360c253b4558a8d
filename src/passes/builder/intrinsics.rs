//! Folds an intrinsic whose operands are all constants, as its row says.

use smallvec::SmallVec;

use super::{Builder, evaluate};
use crate::gpu::Intrinsic;
use crate::gpu::intrinsics::Lanes;
use crate::ir::{Op, Type, ValueId};

impl Builder<'_> {
    pub(super) fn fold_intrinsic(&mut self, intrinsic: Intrinsic, operands: &[ValueId], ty: Type) -> Option<ValueId> {
        let (fold, scalar) = (intrinsic.row().fold?, ty.lane()?);
        let operands: SmallVec<[Lanes; 3]> =
            operands.iter().map(|&operand| self.constant_lanes(operand)).collect::<Option<_>>()?;
        let results = fold.apply(&operands).into_iter().map(|lane| evaluate::from_double(scalar, lane));
        let results: SmallVec<[u64; 4]> = results.collect::<Option<_>>()?;
        if let Type::Scalar(_) = ty {
            return Some(self.bits(ty, results[0]));
        }
        let lanes = results.into_iter().map(|bits| self.bits(Type::Scalar(scalar), bits)).collect();
        Some(self.add(Op::Construct(lanes), ty))
    }

    fn constant_lanes(&self, value: ValueId) -> Option<Lanes> {
        let scalar = self.type_of(value).lane()?;
        let number = |lane| evaluate::to_double(scalar, self.as_bits(lane)?);
        match (self.op(value), self.type_of(value)) {
            (Op::Construct(lanes), _) => lanes.iter().map(|&lane| number(lane)).collect(),
            (&Op::Splat(lane), Type::Vector(_, count)) => Some(Lanes::from_elem(number(lane)?, count as usize)),
            _ => Some(Lanes::from_elem(number(value)?, 1)),
        }
    }
}
