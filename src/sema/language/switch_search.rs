//! Finds which of many ranges holds an integer, in as many steps as halving them takes.

use crate::ir::{BinaryOperator, Comparison};
use crate::pool::{Type, Value};
use crate::sema::{Body, Hint, Operand, Outcome};

/// Both ends are included.
pub struct Numbered {
    pub first: Value,
    pub last: Value,
    pub number: u32,
}

impl Body<'_, '_> {
    /// The `u32` number of the range that holds the key, or zero. The ranges are in order, and there is one at least.
    pub fn search_ranges(&mut self, key: Operand, ranges: &[Numbered]) -> Outcome {
        let hint = Hint::Type(Type::U32);
        if let [only] = ranges {
            let from = self.compare(Comparison::GreaterEqual, key, self.known(only.first))?;
            let up_to = self.compare(Comparison::LessEqual, key, self.known(only.last))?;
            let within = self.apply(BinaryOperator::And, from, up_to)?;
            let [number, none] = [only.number, 0].map(|number| self.integer(Type::U32, number));
            return self.branch(within, hint, |_| Ok(number), |_| Ok(none));
        }
        let (lower, upper) = ranges.split_at(ranges.len() / 2);
        let is_lower = self.compare(Comparison::Less, key, self.known(upper[0].first))?;
        self.branch(is_lower, hint, |this| this.search_ranges(key, lower), |this| this.search_ranges(key, upper))
    }
}
