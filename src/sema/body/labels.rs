//! Labels and arrivals: every way for control to reach the end of a construct, and the value that it brings.
//!
//! A construct that can be left opens a *label*, before anything is known of how it will be left. Control reaches
//! the label in one of two ways:
//!
//! - **By unwinding.** If no run-time condition lies between the label and a jump, the rest of the construct is dead.
//!   The label keeps the operand, `Exit::Jump` passes up through the evaluator, and no code is emitted. This is all
//!   that comptime control flow is.
//! - **By an arrival.** Otherwise the jump happens only sometimes. Its `Break` cannot be emitted yet: the value must
//!   be coerced to the peer type of all that arrive, and the target does not exist. So the label records the region
//!   and the operand, and the region is left *without a terminator*.
//!
//! When the label closes, its code is cut from the end of the current region and wrapped in the target, and each
//! recorded region gets its coercion and its `Break`. Three things must hold meanwhile:
//!
//! 1. Nothing is appended to a region after its arrival. The arrival gives `Exit::Diverged`, which passes up to
//!    whoever made the region.
//! 2. An unwinding jump passes no label that has arrivals, since the code after that label is alive. It becomes an
//!    arrival itself.
//! 3. An arrival's region still ends at the jump when its label closes. An inner label that closes first moves the
//!    tail of the region that it opened in, so an arrival from there is given a region of its own.
//!
//! In `a: { b: { if (x) break :b; break :a; } f(); }`, `break :b` arrives from the arm of the `if`. No run-time
//! condition encloses `break :a`, yet by 2 it may not unwind, or `f()` would be lost; by 3 it gets its own region.

use smallvec::SmallVec;

use crate::diagnostic::Error;
use crate::ir::{self, Instruction, Op, RegionId};
use crate::pool::TypeKind;
use crate::sema::{Body, Exit, Hint, Operand, Outcome};
use crate::syntax::ast::NodeId;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Break(NodeId),
    Continue(NodeId),
    /// The `continue` of an inline loop, which must not depend on run-time conditions.
    InlineContinue(NodeId),
    /// Only the evaluator itself jumps here.
    Anonymous,
}

/// A construct that is being evaluated, and that control can leave.
pub struct Label<'a> {
    pub target: Target,
    /// What the construct's context wants of its value.
    pub hint: Hint<'a>,
    /// How many of the frame's deferred statements are outside it.
    pub deferred_count: usize,
    runtime_depth: u32,
    /// Where the construct's code starts in the current region.
    position: usize,
    arrivals: Vec<Arrival>,
    /// What a jump that is unwinding to this label carries.
    carried: Option<Operand>,
}

/// A region that is to end in a break.
#[derive(Clone, Copy)]
struct Arrival {
    region: RegionId,
    operand: Operand,
}

/// How many arrivals each open label had at some time.
pub struct Marks(SmallVec<[u32; 16]>);

/// The regions directly inside a structured instruction; the first was made before any nested in them.
fn regions_of(op: &Op) -> Vec<RegionId> {
    match op {
        Op::If { then, otherwise, .. } => vec![*then, *otherwise],
        Op::Switch(switch) => switch.cases.iter().map(|case| case.body).chain([switch.default]).collect(),
        Op::Loop(body) | Op::Block(body) => vec![*body],
        _ => Vec::new(),
    }
}

impl<'a> Body<'_, 'a> {
    /// Evaluates `body`, to which the position of a new label is given.
    pub fn labelled(
        &mut self,
        target: Target,
        hint: Hint<'a>,
        body: impl FnOnce(&mut Self, u32) -> Outcome,
    ) -> Outcome {
        let index = self.open_label(target, hint);
        let result = body(self, index);
        self.close_label(result)
    }

    fn open_label(&mut self, target: Target, hint: Hint<'a>) -> u32 {
        self.frame.labels.push(Label {
            target,
            hint,
            deferred_count: self.frame.deferred.len(),
            runtime_depth: self.code.runtime_depth,
            position: self.code.position(),
            arrivals: Vec::new(),
            carried: None,
        });
        self.frame.labels.len() as u32 - 1
    }

    fn close_label(&mut self, result: Outcome) -> Outcome {
        let mut label = self.frame.labels.pop().expect("labels open and close in pairs");
        let last = match result {
            Ok(operand) => Some(self.apply_hint(operand, label.hint)?),
            Err(Exit::Jump(index)) if index as usize == self.frame.labels.len() => label.carried,
            Err(Exit::Diverged) => None,
            Err(exit) => return Err(exit),
        };
        if label.arrivals.is_empty() {
            return last.ok_or(Exit::Diverged);
        }
        let outer = self.code.region();
        let tail = self.code.regions[outer].split_off(label.position);
        let body = self.code.regions.push(tail);
        label.arrivals.extend(last.map(|operand| Arrival { region: body, operand }));
        let Some(construct) = self.take_sole_construct(body, &label.arrivals) else {
            return self.merge(Op::Block(body), &label.arrivals);
        };
        let before = std::mem::take(&mut self.code.regions[body]);
        self.code.regions[outer].extend(before);
        self.merge(construct, &label.arrivals)
    }

    /// If `body` ends in a construct that holds every arrival, that construct can be the target itself.
    fn take_sole_construct(&mut self, body: RegionId, arrivals: &[Arrival]) -> Option<Op> {
        let code = &mut *self.code;
        let &[.., construct, _] = code.regions[body].as_slice() else { return None };
        let first = regions_of(&code.instructions[construct].op).into_iter().min()?;
        if code.closed_construct != Some(construct) || arrivals.iter().any(|arrival| arrival.region < first) {
            return None;
        }
        let length = code.regions[body].len();
        code.regions[body].truncate(length - 2);
        Some(std::mem::replace(&mut code.instructions[construct].op, Op::Unreachable))
    }

    /// Emits a structured instruction from which control leaves only by jumps.
    pub fn emit_closed<T>(&mut self, op: Op) -> Outcome<T> {
        self.code.closed_construct = Some(self.emit(op, ir::Type::Void)?);
        self.diverge(Op::Unreachable)
    }

    /// Emits `op` as the target of the arrivals, and ends each of their regions with its break.
    fn merge(&mut self, op: Op, arrivals: &[Arrival]) -> Outcome {
        let operands: Vec<_> = arrivals.iter().map(|arrival| arrival.operand).collect();
        let ty = self.peer_type(&operands)?;
        let constant = Some(operands[0]).filter(|only| operands.len() == 1 && only.value().is_some());
        let layout = self.layout(ty)?;
        if constant.is_none() && layout.is_comptime_only && layout.size > 0 {
            let message =
                format!("{} exists only at comptime, but this value depends on a run-time condition", self.show(ty));
            let example = if self.pool.is_float(ty) { "f32" } else { "u32" };
            let advice = format!("give the result a run-time type, as in 'const x: {example} = ...'");
            return self.raise(Error::new(self.here, message).help(advice));
        }
        let lowered = if constant.is_some() { ir::Type::Void } else { self.lower_type(ty)? };
        let falls_out = if matches!(op, Op::Loop(_)) { Vec::new() } else { regions_of(&op) };
        let construct = Instruction { op, ty: lowered, float_mode: self.frame.float_mode, span: self.here };
        let target = self.code.instructions.push(construct);
        for arrival in arrivals {
            self.in_region(arrival.region, |this| {
                let mut value = None;
                if lowered != ir::Type::Void {
                    let coerced = this.coerce(arrival.operand, ty)?;
                    value = Some(this.runtime(coerced)?);
                } else if falls_out.contains(&arrival.region) {
                    return Ok(());
                }
                this.perform(Op::Break { target, value })
            })?;
        }
        self.code.append(target);
        constant.map_or_else(|| self.operand_from(target, ty), Ok)
    }

    /// Makes a branch's result what the hint asks for, so that branches need no common type of their own.
    pub fn apply_hint(&mut self, operand: Operand, hint: Hint<'a>) -> Outcome {
        match hint {
            Hint::Type(ty) => self.coerce(operand, ty),
            Hint::Location(location) => self.coerce(operand, location.ty),
            Hint::Discard => self.discard(operand),
            Hint::None | Hint::Items(_) | Hint::Choice(_) | Hint::Reference(None) => Ok(operand),
            Hint::Reference(Some(ty)) => Ok(self.try_coerce(operand, ty)?.unwrap_or(operand)),
        }
    }

    /// Takes `operand` to the end of a label's construct. Deferred code has already run.
    pub fn arrive<T>(&mut self, index: u32, operand: Operand) -> Outcome<T> {
        let operand = self.apply_hint(operand, self.frame.labels[index as usize].hint)?;
        let (label, inner) = self.frame.labels[index as usize..].split_first_mut().expect("an open label");
        if label.runtime_depth == self.code.runtime_depth && inner.iter().all(|label| label.arrivals.is_empty()) {
            label.carried = Some(operand);
            return Err(Exit::Jump(index));
        }
        if matches!(label.target, Target::InlineContinue(_)) {
            let error = Error::new(self.here, "this 'continue' of an inline loop depends on a run-time condition");
            return self.raise(error.help("put the rest of the loop's body under an 'if' instead"));
        }
        // An inner label with arrivals will move the end of this region, so the break needs a region of its own.
        let will_move =
            inner.iter().any(|label| label.runtime_depth == self.code.runtime_depth && !label.arrivals.is_empty());
        self.require_runtime()?;
        let region = if will_move { self.runtime_region(|_| Ok(()))? } else { self.code.region() };
        self.frame.labels[index as usize].arrivals.push(Arrival { region, operand });
        if will_move {
            self.perform(Op::Block(region))?;
            return self.diverge(Op::Unreachable);
        }
        Err(Exit::Diverged)
    }

    /// `_ = operand`
    pub fn discard(&mut self, operand: Operand) -> Outcome {
        if matches!(self.pool.kind(operand.ty), TypeKind::ErrorUnion { .. } | TypeKind::ErrorSet(_)) {
            let error = Error::new(operand.span, "an error cannot be discarded");
            return self.raise(error.help("handle it with 'try', 'catch' or 'if'"));
        }
        Ok(self.void())
    }

    /// Notes the arrivals so far.
    pub fn mark_labels(&self) -> Marks {
        Marks(self.frame.labels.iter().map(|label| label.arrivals.len() as u32).collect())
    }

    /// Whether the code since then has a jump to one of the labels that were open.
    pub fn has_arrivals_since(&self, marks: &Marks) -> bool {
        self.frame.labels.iter().zip(&marks.0).any(|(label, &count)| label.arrivals.len() > count as usize)
    }

    /// Drops the arrivals from code that is thrown away.
    pub(super) fn forget_arrivals_since(&mut self, marks: Marks) {
        for (label, count) in self.frame.labels.iter_mut().zip(marks.0) {
            label.arrivals.truncate(count as usize);
        }
    }
}
