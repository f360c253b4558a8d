//! `while` and `for`: unrolled at comptime or when `inline`, and otherwise loops in the IR.

use crate::diagnostic::Error;
use crate::ir::BinaryOperator;
use crate::pool::{AddressSpace, Pointer, Type};
use crate::sema::body::gaps::Gap;
use crate::sema::body::labels::Target;
use crate::sema::program::accesses::Extent;
use crate::sema::values::places::{Intent, Place};
use crate::sema::{Body, Exit, Hint, Operand, Outcome};
use crate::source::Span;
use crate::syntax::ast::{self, Expr, ForInput, NodeId};

/// An evaluated input of a `for` loop.
#[derive(Clone, Copy)]
enum Input {
    /// An array, a vector or a tuple.
    Value(Operand),
    /// An indexable pointer.
    Pointer(Operand),
    /// An array in shared memory that is read in place until the loop turns out to write it.
    Shared(Snapshot),
    Counter {
        start: Operand,
    },
}

/// Zig iterates over a copy of an array. A larger one than this many bytes would not fit in an invocation's memory.
const LARGEST_SNAPSHOT: u64 = 16 << 10;

/// The copy of an array, which may never be made.
#[derive(Clone, Copy)]
struct Snapshot {
    array: Operand,
    memory: Extent,
    declaration: Gap,
    copying: Gap,
}

/// The item that an iteration has read from the input at a position.
struct Reading {
    position: usize,
    index: Operand,
    item: Operand,
}

impl<'a> Body<'_, 'a> {
    fn loop_body(&mut self, node: NodeId, is_unrolled: bool, body: Expr<'a>) -> Outcome<()> {
        let target = if is_unrolled { Target::InlineContinue(node) } else { Target::Continue(node) };
        self.labelled(target, Hint::None, |this, _| this.statement(body).map(|()| this.void())).map(drop)
    }

    /// `while`. `node` is what its jumps name.
    pub fn while_loop(&mut self, node: Expr<'a>, syntax: &ast::While<'a>, hint: Hint<'a>) -> Outcome {
        let is_unrolled = syntax.is_inline || self.frame.is_comptime;
        self.labelled(Target::Break(node.id), hint, |this, exit| {
            this.repeat(is_unrolled, |this| {
                let condition = this.condition(syntax.condition, syntax.capture, syntax.otherwise);
                let condition = this.after_head(node, condition)?;
                if is_unrolled {
                    this.require_known(condition.holds, "the condition of an inline or comptime loop")?;
                }
                this.guard(condition.holds, |this| {
                    let result = this.else_arm(condition, syntax.otherwise, hint, None)?;
                    this.arrive(exit, result)
                })?;
                this.bind_payload(condition, syntax.capture)?;
                this.loop_body(node.id, is_unrolled, syntax.body)?;
                syntax.continuation.map_or(Ok(()), |continuation| this.statement(continuation))
            })
        })
    }

    /// `for`. `node` is what its jumps name.
    pub fn for_loop(&mut self, node: Expr<'a>, syntax: &ast::For<'a>, hint: Hint<'a>) -> Outcome {
        let is_unrolled = syntax.is_inline || self.frame.is_comptime;
        let inputs = self.for_inputs(syntax);
        let (inputs, count) = self.after_head(node, inputs)?;
        if is_unrolled {
            self.require_known(count, "the length of an inline or comptime loop")?;
        }
        let mut readings = Vec::new();
        let result = self.labelled(Target::Break(node.id), hint, |this, exit| {
            let iteration = |this: &mut Self, index| {
                for (position, (&input, capture)) in inputs.iter().zip(syntax.captures).enumerate() {
                    let place = this.input_item(input, index)?;
                    if let (Input::Shared(_), Place::Value(item)) = (input, place) {
                        readings.push(Reading { position, index, item });
                    }
                    this.bind_capture(capture, place)?;
                }
                this.loop_body(node.id, is_unrolled, syntax.body)
            };
            this.count_up(count, is_unrolled, iteration, |this| {
                let result = match syntax.otherwise {
                    Some(otherwise) => this.evaluate(otherwise.body, hint)?,
                    None => this.yield_value(this.void(), hint)?,
                };
                this.arrive(exit, result)
            })
        });
        if !readings.is_empty() && !matches!(result, Err(Exit::Failed(_))) {
            self.take_snapshots(&inputs, &readings)?;
        }
        result
    }

    /// Copies each shared array that the loop may write, and has the iterations read the copy.
    fn take_snapshots(&mut self, inputs: &[Input], readings: &[Reading]) -> Outcome<()> {
        for (position, &input) in inputs.iter().enumerate() {
            let Input::Shared(Snapshot { array, memory, declaration, copying }) = input else { continue };
            if !self.may_change(copying, memory) {
                continue;
            }
            let copy = self.local_in_gap(declaration, Pointer::to(self.pointer_of(array).child))?;
            self.fill_gap(copying, |this| this.load(array).and_then(|items| this.store(copy, items)))?;
            for reading in readings.iter().filter(|reading| reading.position == position) {
                self.recompute(reading.item, |this| {
                    this.unchecked_item_pointer(copy, reading.index).and_then(|item| this.load(item))
                })?;
            }
        }
        Ok(())
    }

    /// `None` if the array that `array` points to is always read in place.
    fn snapshot(&mut self, array: Operand) -> Outcome<Option<Snapshot>> {
        let pointer = self.pointer_of(array);
        let can_copy = self.pool.as_sequence(pointer.child).is_some()
            && (1..=LARGEST_SNAPSHOT).contains(&self.size_of(pointer.child)?)
            && !self.memory_of(pointer.space).row().is_read_only;
        if !can_copy || self.frame.is_comptime || self.code.is_hypothetical || self.is_comptime_memory(array) {
            return Ok(None);
        }
        let Some(memory) = self.memory_at(array)? else { return Ok(None) };
        Ok(Some(Snapshot { array, memory, declaration: self.leave_gap(), copying: self.leave_gap() }))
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
            Place::Memory(pointer)
                if self.pool.has_items(ty) && self.pointer_of(pointer).space != AddressSpace::Generic =>
            {
                if let (None, Some(snapshot)) = (star, self.snapshot(pointer)?) {
                    return Ok((Input::Shared(snapshot), self.length_of(pointer)?));
                }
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

    fn input_item(&mut self, input: Input, index: Operand) -> Outcome<Place> {
        Ok(match input {
            Input::Counter { start } => Place::Value(self.apply(BinaryOperator::Add, index, start)?),
            Input::Value(items) => self.item(Place::Value(items), index.at(items.span))?,
            Input::Pointer(items) if self.pool.as_tuple(self.pool.through_single_pointer(items.ty)).is_some() => {
                self.item(Place::Memory(items), index.at(items.span))?
            }
            Input::Pointer(items) => {
                Place::Memory(self.at(items.span, |this| this.unchecked_item_pointer(items, index.at(items.span)))?)
            }
            Input::Shared(Snapshot { array, .. }) => {
                let item = self.unchecked_item_pointer(array, index.at(array.span))?;
                Place::Value(self.load(item)?)
            }
        })
    }
}
