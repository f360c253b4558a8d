//! What the branches around a point say of their conditions there.

use rustc_hash::FxHashMap;

use crate::ir::{BinaryOperator, Comparison, Op, RegionId, Type, UnaryOperator, ValueId};
use crate::passes::builder::Builder;

/// A question with one spelling, so that `a < b` also answers `b <= a`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Question {
    Holds(ValueId),
    Equal(ValueId, ValueId),
    Less(ValueId, ValueId),
}

/// Each answer is true for the rest of its region.
#[derive(Default)]
pub struct Facts(FxHashMap<Question, (bool, RegionId)>);

impl Facts {
    /// Notes the value that a condition has from here to the end of the current region.
    pub fn assume(&mut self, builder: &Builder, condition: ValueId, holds: bool) {
        if self.answer(builder, condition).is_some() {
            return;
        }
        let (question, is_same) = question(builder, condition);
        self.0.insert(question, (holds == is_same, builder.current_region()));
        if let (&Op::Binary(BinaryOperator::And, left, right), true)
        | (&Op::Binary(BinaryOperator::Or, left, right), false) = (builder.op(condition), holds)
        {
            self.assume(builder, left, holds);
            self.assume(builder, right, holds);
        }
    }

    /// A simpler value that equals this one here: a constant for a known condition, or what one selects.
    pub fn refine(&self, builder: &mut Builder, mut value: ValueId) -> ValueId {
        if self.0.is_empty() {
            return value;
        }
        while let Op::Select { condition, if_true, if_false } = *builder.op(value)
            && let Some(holds) = self.answer(builder, condition)
        {
            value = if holds { if_true } else { if_false };
        }
        self.answer(builder, value).map_or(value, |holds| builder.bits(Type::BOOL, holds.into()))
    }

    fn answer(&self, builder: &Builder, condition: ValueId) -> Option<bool> {
        if builder.type_of(condition) != Type::BOOL {
            return None;
        }
        let (question, is_same) = question(builder, condition);
        let &(answer, region) = self.0.get(&question)?;
        builder.is_open(region).then_some(answer == is_same)
    }
}

/// The question that a condition asks, and whether the condition holds when the answer is yes.
fn question(builder: &Builder, condition: ValueId) -> (Question, bool) {
    match *builder.op(condition) {
        Op::Unary(UnaryOperator::Not, inverse) => {
            let (question, is_same) = question(builder, inverse);
            (question, !is_same)
        }
        // With a NaN, neither a comparison nor its opposite holds.
        Op::Compare(comparison, left, right) if !builder.type_of(left).is_float() => match comparison {
            Comparison::Equal => (Question::Equal(left, right), true),
            Comparison::NotEqual => (Question::Equal(left, right), false),
            Comparison::Less => (Question::Less(left, right), true),
            Comparison::GreaterEqual => (Question::Less(left, right), false),
            Comparison::Greater => (Question::Less(right, left), true),
            Comparison::LessEqual => (Question::Less(right, left), false),
        },
        _ => (Question::Holds(condition), true),
    }
}
