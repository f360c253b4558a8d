//! The forms that a function has on its way from analysis to code generation.

use super::{AtomicOperator, Op};
use crate::named::named_enum;

named_enum! {
    /// What holds of a function between two passes. [`verify`](super::verify) checks all of it.
    ///
    /// In every phase, each instruction keeps the contract that [`Op`] gives it. What a phase rules out stays out in
    /// the later ones. Only [the exact form](Self::is_exact) comes and goes.
    pub enum Phase {
        /// As analysis gives it. A `Break` carries the result of its construct, and there are no phis. `Wrap` and
        /// `Extract` name the members of a union.
        Analysed "analysed",
        /// No construct has a result: phis carry the values, and may be assigned and read anywhere. No `Break` names
        /// an `If`. The parts of a union or a wide integer are those of its [shape](super::Shape).
        Prepared "prepared",
        /// Exact. Each `Reinterpret` has become operations on bits.
        Optimised "optimised",
        /// Exact. Every call is direct, no function can call itself, and each `Abort` has become a return.
        Returning "returning",
        /// There is no `Spill`, so every pointer that is not physical leads into a `Local` or a `Global`.
        Placed "placed",
        /// A pointer value is only a number. Memory is reached through *places*: `Local`, `Global`, `Access` and
        /// `Element`. An access has the type of its place, and no place is passed, chosen or stored.
        Lowered "lowered",
        /// The target has an instruction for every operation, as [`is_legal`](super::is_legal) says.
        Legal "legal",
        /// A `Break` leaves the innermost `Block`, `Switch` or `Loop`, and a `Continue` repeats the innermost `Loop`.
        Flat "flat",
        /// Exact, and what code generation takes. Only here are there `Scale`, `Shuffle` and `Insert`, and vectors
        /// that are constructed from shorter ones.
        Final "final",
    }
}

impl Phase {
    /// Whether a function is in *exact form*, which the optimiser leaves and most other passes lose:
    ///
    /// - Phis directly follow a construct or open a loop. Each edge that leads there ends with one `Assign` to each
    ///   of them, and there is no other `Assign`. So a phi is an `OpPhi`.
    /// - `Unreachable` follows a construct that nothing leaves.
    /// - No region lists a constant or a parameter, and `Bits` has a type without parts.
    /// - An instruction that no region lists floats or has no value, so a pass may scan the table and not the tree.
    pub fn is_exact(self) -> bool {
        matches!(self, Self::Optimised | Self::Returning | Self::Final)
    }

    /// Whether an operation of this kind exists in the phase.
    pub fn admits(self, op: &Op) -> bool {
        match op {
            Op::Wrap { .. } => self == Self::Analysed,
            Op::Reinterpret(_) => self == Self::Prepared,
            Op::Abort | Op::CallIndirect(..) => self < Self::Returning,
            Op::Spill(_) => self < Self::Placed,
            Op::Offset(..) | Op::Index { .. } | Op::Cast(_) | Op::Distance(..) => self < Self::Lowered,
            Op::Atomic { operator: AtomicOperator::Nand, .. } => self < Self::Lowered,
            Op::Undefined | Op::Phi | Op::Assign { .. } => self >= Self::Prepared,
            Op::Access(..) | Op::Element { .. } | Op::AddressOf(_) => self >= Self::Lowered,
            Op::MultiplyHigh(..) => self >= Self::Legal,
            Op::Scale(..) | Op::Shuffle(..) | Op::Insert { .. } => self == Self::Final,
            // It never leaves the optimiser.
            Op::Copy(_) => false,
            Op::Parameter(_) | Op::Bits(_) | Op::Constant(_) | Op::Global(_) => true,
            Op::Unary(..) | Op::Binary(..) | Op::Compare(..) | Op::MultiplyAdd(..) | Op::Reduce(..) => true,
            Op::Convert(_) | Op::Bitcast(_) | Op::Select { .. } => true,
            Op::Construct(_) | Op::Splat(_) | Op::Extract(..) => true,
            Op::Local(_) | Op::Load { .. } | Op::Store { .. } | Op::ArrayLength { .. } | Op::Atomic { .. } => true,
            Op::Call(..) | Op::Intrinsic(..) | Op::Assembly(_) => true,
            Op::Block(_) | Op::If { .. } | Op::Switch(_) | Op::Loop(_) => true,
            Op::Break { .. } | Op::Continue(_) | Op::Return(_) | Op::Unreachable => true,
        }
    }
}
