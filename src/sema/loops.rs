//! `while` and `for`: unrolled at comptime or when `inline`, and otherwise loops in the IR.

use super::control::Target;
use super::place::{Intent, Place};
use super::{Hint, Operand, Outcome, Sema};
use crate::diagnostic::Error;
use crate::ir::{BinaryOperator, Comparison, Op};
use crate::pool::{AddressSpace, Pointer, Type};
use crate::source::Span;
use crate::syntax::ast::{self, Capture, Expr, ForInput, NodeId};

/// An evaluated input of a `for` loop.
#[derive(Clone, Copy)]
enum Input {
    /// An array, a vector or a tuple.
    Value(Operand),
    /// An indexable pointer.
    Pointer(Operand),
    Counter {
        start: Operand,
    },
}

impl<'a> Sema<'a> {
    /// Repeats `iteration` until it jumps out.
    pub(super) fn repeat(&mut self, is_unrolled: bool, mut iteration: impl FnMut(&mut Self) -> Outcome<()>) -> Outcome {
        if !is_unrolled {
            let body = self.runtime_region(iteration)?;
            return self.emit_closed(Op::Loop(body));
        }
        loop {
            iteration(self)?;
            self.count_branch()?;
        }
    }

    fn loop_body(&mut self, node: NodeId, is_unrolled: bool, body: Expr<'a>) -> Outcome<()> {
        let target = if is_unrolled { Target::InlineContinue(node) } else { Target::Continue(node) };
        self.labelled(target, Hint::None, |sema, _| sema.statement(body).map(|()| sema.void())).map(drop)
    }

    pub(super) fn while_loop(&mut self, node: NodeId, syntax: &ast::While<'a>, hint: Hint<'a>) -> Outcome {
        let is_unrolled = syntax.is_inline || self.frame.is_comptime;
        self.labelled(Target::Break(node), hint, |sema, exit| {
            sema.repeat(is_unrolled, |sema| {
                let condition = sema.condition(syntax.condition, syntax.capture, syntax.otherwise)?;
                if is_unrolled {
                    sema.require_known(condition.holds, "the condition of an inline or comptime loop")?;
                }
                sema.guard(condition.holds, |sema| {
                    let result = sema.else_arm(condition, syntax.otherwise, hint, None)?;
                    sema.arrive(exit, result)
                })?;
                sema.bind_payload(condition, syntax.capture)?;
                sema.loop_body(node, is_unrolled, syntax.body)?;
                syntax.continuation.map_or(Ok(()), |continuation| sema.statement(continuation))
            })
        })
    }

    pub(super) fn for_loop(&mut self, node: NodeId, syntax: &ast::For<'a>, hint: Hint<'a>) -> Outcome {
        let is_unrolled = syntax.is_inline || self.frame.is_comptime;
        let (inputs, count) = self.for_inputs(syntax)?;
        if is_unrolled {
            self.require_known(count, "the length of an inline or comptime loop")?;
        }
        self.labelled(Target::Break(node), hint, |sema, exit| {
            let iteration = |sema: &mut Self, index| {
                for (&input, capture) in inputs.iter().zip(syntax.captures) {
                    sema.bind_item(input, capture, index)?;
                }
                sema.loop_body(node, is_unrolled, syntax.body)
            };
            sema.count_up(count, is_unrolled, iteration, |sema| {
                let result = match syntax.otherwise {
                    Some(otherwise) => sema.evaluate(otherwise.body, hint)?,
                    None => sema.finish(sema.void(), hint)?,
                };
                sema.arrive(exit, result)
            })
        })
    }

    /// Runs `body` with each `usize` below `count`, then `leave`, which jumps out.
    pub(super) fn count_up(
        &mut self,
        count: Operand,
        is_unrolled: bool,
        mut body: impl FnMut(&mut Self, Operand) -> Outcome<()>,
        leave: impl Fn(&mut Self) -> Outcome,
    ) -> Outcome {
        if let Some(count) = self.known_u64(count).filter(|&count| is_unrolled || count == 0) {
            for index in 0..count {
                let index = self.integer(Type::USIZE, index);
                body(self, index)?;
                self.count_branch()?;
            }
            return leave(self);
        }
        let [zero, one] = [0, 1].map(|integer| self.integer(Type::USIZE, integer));
        let counter = self.initialized_local("", Pointer::to(Type::USIZE), zero)?;
        self.repeat(false, |sema| {
            let index = sema.load(counter)?;
            let in_range = sema.compare(Comparison::Less, index, count)?;
            sema.guard(in_range, &leave)?;
            body(sema, index)?;
            let next = sema.apply(BinaryOperator::Add, index, one)?;
            sema.store(counter, next)
        })
    }

    /// The inputs, and the length that they share.
    fn for_inputs(&mut self, syntax: &ast::For<'a>) -> Outcome<(Vec<Input>, Operand)> {
        let mut inputs = Vec::with_capacity(syntax.inputs.len());
        let mut shared: Option<Operand> = None;
        for (input, capture) in syntax.inputs.iter().zip(syntax.captures) {
            let (input, length) = match *input {
                ForInput::Sequence(node) => self.at(node.span, |sema| sema.sequence_input(node, capture.star))?,
                ForInput::Range { start, end, span } => self.at(span, |sema| sema.range_input(start, end))?,
            };
            inputs.push(input);
            shared = match (shared, length) {
                (Some(earlier), Some(length)) => Some(self.common_length(earlier, length, "loop inputs")?),
                _ => shared.or(length),
            };
        }
        match shared {
            Some(length) => Ok((inputs, length)),
            None => self.raise(
                Error::new(self.here, "no input of this loop has an end").help("slice a pointer, or bound a range"),
            ),
        }
    }

    /// Of two lengths that must be equal, the one that is better known.
    pub(super) fn common_length(&mut self, first: Operand, second: Operand, what: &str) -> Outcome {
        match (self.known_u64(first), self.known_u64(second)) {
            (Some(one), Some(other)) if one != other => {
                self.fail(format!("the {what} differ in length: {one} and {other}"))
            }
            (_, known) => {
                if self.wants_safety() {
                    let are_equal = self.compare(Comparison::Equal, first, second)?;
                    self.check(are_equal, "the lengths differ")?;
                }
                Ok(if known.is_some() { second } else { first })
            }
        }
    }

    fn range_input(&mut self, start: Expr<'a>, end: Option<Expr<'a>>) -> Outcome<(Input, Option<Operand>)> {
        let start = self.evaluate_as(start, Type::USIZE)?;
        let end = end.map(|end| self.evaluate_as(end, Type::USIZE)).transpose()?;
        let length = end.map(|end| self.checked(BinaryOperator::Subtract, end, start)).transpose()?;
        Ok((Input::Counter { start }, length))
    }

    fn sequence_input(&mut self, node: Expr<'a>, star: Option<Span>) -> Outcome<(Input, Option<Operand>)> {
        let place = self.locate(node, Intent::Read)?;
        let ty = self.place_type(place)?;
        let sequence = match self.settle(place, Intent::Read)? {
            // Zig iterates over a copy. Memory that the host shares can be large, and is read in place.
            Place::Memory(pointer) if self.has_items(ty) && self.pointer_of(pointer).space != AddressSpace::Generic => {
                pointer
            }
            _ => self.read(place)?,
        };
        if self.is_indexable_pointer(sequence.ty) {
            let length = self.length_of(sequence)?;
            length.map(|length| self.defined(length)).transpose()?;
            return Ok((Input::Pointer(sequence), length));
        }
        if !self.has_items(ty) {
            return self.fail_expected(self.here, "an array, a slice, a tuple, a vector or a range", ty);
        }
        if let Some(star) = star {
            return self.raise(
                Error::new(star, "these items are a copy, so they have no addresses").help("iterate over '&array'"),
            );
        }
        Ok((Input::Value(sequence), Some(self.integer(Type::USIZE, self.pool.item_count(ty)))))
    }

    fn bind_item(&mut self, input: Input, capture: &Capture<'a>, index: Operand) -> Outcome<()> {
        let place = match input {
            Input::Counter { start } => Place::Value(self.apply(BinaryOperator::Add, index, start)?),
            Input::Value(items) => self.item(Place::Value(items), index.at(items.span))?,
            Input::Pointer(items) if self.pool.as_tuple(self.through_single_pointer(items.ty)).is_some() => {
                self.item(Place::Memory(items), index.at(items.span))?
            }
            Input::Pointer(items) => Place::Memory(self.unchecked_item_pointer(items, index.at(items.span))?),
        };
        self.bind_capture(capture, place)
    }
}
