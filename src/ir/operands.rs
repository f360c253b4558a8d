//! What instructions refer to.

use super::{AssemblyInput, Op, RegionId, ValueId};

/// One body for the shared and the mutable visitor, so that they cannot disagree.
macro_rules! visit_operands {
    ($op:expr, $visit:ident, $iter:ident $(, $mutable:tt)?) => {
        match $op {
            Op::Unary(_, a)
            | Op::Convert(a)
            | Op::Bitcast(a)
            | Op::Reduce(_, a)
            | Op::Splat(a)
            | Op::Wrap { payload: a, .. }
            | Op::Extract(a, _)
            | Op::Spill(a)
            | Op::Offset(a, _)
            | Op::Cast(a)
            | Op::Load { pointer: a, .. }
            | Op::ArrayLength { array: a, .. }
            | Op::If { condition: a, .. }
            | Op::Break { value: Some(a), .. }
            | Op::Return(Some(a))
            | Op::Copy(a)
            | Op::Reinterpret(a)
            | Op::Assign { value: a, .. }
            | Op::AddressOf(a) => $visit(a),
            Op::Binary(_, a, b)
            | Op::Compare(_, a, b)
            | Op::Index { base: a, index: b, .. }
            | Op::Distance(a, b)
            | Op::Store { pointer: a, value: b, .. }
            | Op::Element { base: a, index: b, .. }
            | Op::MultiplyHigh(a, b)
            | Op::Scale(a, b)
            | Op::Shuffle(a, b, _)
            | Op::Insert { vector: a, value: b, .. } => {
                $visit(a);
                $visit(b);
            }
            Op::MultiplyAdd(a, b, c) | Op::Select { condition: a, if_true: b, if_false: c } => {
                $visit(a);
                $visit(b);
                $visit(c);
            }
            Op::Construct(values) | Op::Call(_, values) | Op::Intrinsic(_, values) => values.$iter().for_each($visit),
            Op::Atomic { pointer: a, operands: values, .. } | Op::Access(a, values) | Op::CallIndirect(a, values) => {
                $visit(a);
                values.$iter().for_each($visit);
            }
            Op::Switch(switch) => $visit(& $($mutable)? switch.selector),
            Op::Assembly(assembly) => {
                for (_, input) in assembly.inputs.$iter() {
                    if let AssemblyInput::Value(a) | AssemblyInput::Pointer(a, _) = input {
                        $visit(a);
                    }
                }
            }
            Op::Parameter(_)
            | Op::Bits(_)
            | Op::Constant(_)
            | Op::Local(_)
            | Op::Block(_)
            | Op::Loop(_)
            | Op::Break { value: None, .. }
            | Op::Continue(_)
            | Op::Return(None)
            | Op::Abort
            | Op::Unreachable
            | Op::Undefined
            | Op::Global(_)
            | Op::Phi => {}
        }
    };
}

impl Op {
    /// Visits the values that this reads. The target of a jump or of an `Assign` is not one.
    pub fn for_each_operand(&self, mut visit: impl FnMut(ValueId)) {
        let mut visit = |operand: &ValueId| visit(*operand);
        visit_operands!(self, visit, iter);
    }

    /// Replaces the operands, in the order of [`Self::for_each_operand`].
    pub fn map_operands(&mut self, mut map: impl FnMut(ValueId) -> ValueId) {
        let mut visit = |operand: &mut ValueId| *operand = map(*operand);
        visit_operands!(self, visit, iter_mut, mut);
    }

    /// The construct that a jump names, or the phi that an `Assign` sets.
    pub fn target_mut(&mut self) -> Option<&mut ValueId> {
        match self {
            Self::Break { target, .. } | Self::Continue(target) | Self::Assign { phi: target, .. } => Some(target),
            _ => None,
        }
    }

    /// Visits the regions that this holds itself, in program order. A switch has its default last.
    pub fn for_each_region(&self, mut visit: impl FnMut(RegionId)) {
        match self {
            Self::Block(body) | Self::Loop(body) => visit(*body),
            Self::If { then, otherwise, .. } => [*then, *otherwise].into_iter().for_each(visit),
            Self::Switch(switch) => switch.cases.iter().map(|case| case.body).chain([switch.default]).for_each(visit),
            _ => {}
        }
    }

    pub fn map_regions(&mut self, mut map: impl FnMut(RegionId) -> RegionId) {
        let mut visit = |region: &mut RegionId| *region = map(*region);
        match self {
            Self::Block(body) | Self::Loop(body) => visit(body),
            Self::If { then, otherwise, .. } => [then, otherwise].into_iter().for_each(visit),
            Self::Switch(switch) => {
                switch.cases.iter_mut().map(|case| &mut case.body).chain([&mut switch.default]).for_each(visit);
            }
            _ => {}
        }
    }

    pub fn regions(&self) -> smallvec::SmallVec<[RegionId; 4]> {
        let mut regions = smallvec::SmallVec::new();
        self.for_each_region(|region| regions.push(region));
        regions
    }

    /// Whether this holds regions.
    pub fn is_construct(&self) -> bool {
        matches!(self, Self::Block(_) | Self::If { .. } | Self::Switch(_) | Self::Loop(_))
    }

    /// Whether control never goes on to the next instruction.
    pub fn is_terminator(&self) -> bool {
        matches!(self, Self::Break { .. } | Self::Continue(_) | Self::Return(_) | Self::Abort | Self::Unreachable)
    }

    /// Whether this has no operands and means the same anywhere in its function.
    pub fn is_leaf(&self) -> bool {
        matches!(self, Self::Parameter(_) | Self::Bits(_) | Self::Constant(_) | Self::Undefined | Self::Global(_))
    }
}
