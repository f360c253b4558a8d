//! `while` and `for`: unrolled at comptime or when `inline`, and otherwise loops in the IR.

use crate::diagnostic::Error;
use crate::ir::BinaryOperator;
use crate::pool::{AddressSpace, Type};
use crate::sema::body::labels::Target;
use crate::sema::values::places::{Intent, Place};
use crate::sema::{Body, Hint, Operand, Outcome};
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

impl<'a> Body<'_, 'a> {
    fn loop_body(&mut self, node: NodeId, is_unrolled: bool, body: Expr<'a>) -> Outcome<()> {
        let target = if is_unrolled { Target::InlineContinue(node) } else { Target::Continue(node) };
        self.labelled(target, Hint::None, |this, _| this.statement(body).map(|()| this.void())).map(drop)
    }

    /// `while`. `node` is what its jumps name.
    pub fn while_loop(&mut self, node: NodeId, syntax: &ast::While<'a>, hint: Hint<'a>) -> Outcome {
        let is_unrolled = syntax.is_inline || self.frame.is_comptime;
        self.labelled(Target::Break(node), hint, |this, exit| {
            this.repeat(is_unrolled, |this| {
                let condition = this.condition(syntax.condition, syntax.capture, syntax.otherwise)?;
                if is_unrolled {
                    this.require_known(condition.holds, "the condition of an inline or comptime loop")?;
                }
                this.guard(condition.holds, |this| {
                    let result = this.else_arm(condition, syntax.otherwise, hint, None)?;
                    this.arrive(exit, result)
                })?;
                this.bind_payload(condition, syntax.capture)?;
                this.loop_body(node, is_unrolled, syntax.body)?;
                syntax.continuation.map_or(Ok(()), |continuation| this.statement(continuation))
            })
        })
    }

    /// `for`. `node` is what its jumps name.
    pub fn for_loop(&mut self, node: NodeId, syntax: &ast::For<'a>, hint: Hint<'a>) -> Outcome {
        let is_unrolled = syntax.is_inline || self.frame.is_comptime;
        let (inputs, count) = self.for_inputs(syntax)?;
        if is_unrolled {
            self.require_known(count, "the length of an inline or comptime loop")?;
        }
        self.labelled(Target::Break(node), hint, |this, exit| {
            let iteration = |this: &mut Self, index| {
                for (&input, capture) in inputs.iter().zip(syntax.captures) {
                    this.bind_item(input, capture, index)?;
                }
                this.loop_body(node, is_unrolled, syntax.body)
            };
            this.count_up(count, is_unrolled, iteration, |this| {
                let result = match syntax.otherwise {
                    Some(otherwise) => this.evaluate(otherwise.body, hint)?,
                    None => this.yield_value(this.void(), hint)?,
                };
                this.arrive(exit, result)
            })
        })
    }

    /// The inputs, and the length that they share.
    fn for_inputs(&mut self, syntax: &ast::For<'a>) -> Outcome<(Vec<Input>, Operand)> {
        let mut inputs = Vec::with_capacity(syntax.inputs.len());
        let mut shared: Option<Operand> = None;
        for (input, capture) in syntax.inputs.iter().zip(syntax.captures) {
            let (input, length) = match *input {
                ForInput::Sequence(node) => self.at(node.span, |this| this.sequence_input(node, capture.star))?,
                ForInput::Range { start, end, span } => self.at(span, |this| this.range_input(start, end))?,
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

    fn range_input(&mut self, start: Expr<'a>, end: Option<Expr<'a>>) -> Outcome<(Input, Option<Operand>)> {
        let start = self.evaluate_as(start, Type::USIZE)?;
        let end = end.map(|end| self.evaluate_as(end, Type::USIZE)).transpose()?;
        let length = end.map(|end| self.apply_checked(BinaryOperator::Subtract, end, start)).transpose()?;
        Ok((Input::Counter { start }, length))
    }

    fn sequence_input(&mut self, node: Expr<'a>, star: Option<Span>) -> Outcome<(Input, Option<Operand>)> {
        let place = self.locate(node, Intent::Read)?;
        let ty = self.place_type(place)?;
        let sequence = match self.value_or_memory(place, Intent::Read)? {
            // Zig iterates over a copy. Memory that the host shares can be large, and is read in place.
            Place::Memory(pointer)
                if self.pool.has_items(ty) && self.pointer_of(pointer).space != AddressSpace::Generic =>
            {
                pointer
            }
            _ => self.read(place)?,
        };
        if self.pool.is_indexable_pointer(sequence.ty) {
            let length = self.length_of(sequence)?;
            length.map(|length| self.reject_undefined(length)).transpose()?;
            return Ok((Input::Pointer(sequence), length));
        }
        if !self.pool.has_items(ty) {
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
            Input::Pointer(items) if self.pool.as_tuple(self.pool.through_single_pointer(items.ty)).is_some() => {
                self.item(Place::Memory(items), index.at(items.span))?
            }
            Input::Pointer(items) => Place::Memory(self.unchecked_item_pointer(items, index.at(items.span))?),
        };
        self.bind_capture(capture, place)
    }
}
