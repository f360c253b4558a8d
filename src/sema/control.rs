//! Blocks, jumps and `defer`: every way for control to arrive at the end of a construct.
//!
//! A construct that can be left opens a label. A jump that no run-time condition guards unwinds the
//! evaluator to that label and costs no code. Any other becomes an arrival, and when the label closes, the
//! types of its arrivals are resolved and its code is wrapped in something that the IR can break out of.

use super::frame::Naming;
use super::{Exit, Hint, Operand, Outcome, Sema};
use crate::diagnostic::Error;
use crate::ir::{self, Instruction, Op, RegionId};
use crate::pool::{Type, TypeKind};
use crate::resolve::Binding;
use crate::syntax::ast::{self, Expr, NodeId, NodeKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Break(NodeId),
    Continue(NodeId),
    /// The `continue` of an inline loop, which must not depend on run-time conditions.
    InlineContinue(NodeId),
    /// Only the evaluator itself jumps here.
    Anonymous,
}

#[derive(Clone)]
pub struct Label<'a> {
    target: Target,
    pub hint: Hint<'a>,
    deferred_count: usize,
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

#[derive(Clone, Copy)]
pub struct Deferred<'a> {
    body: Expr<'a>,
    is_on_error: bool,
}

/// The regions directly inside a structured instruction; the first was made before any nested in them.
fn regions_of(op: &Op) -> Vec<RegionId> {
    match op {
        Op::If { then, otherwise, .. } => vec![*then, *otherwise],
        Op::Switch(switch) => switch.cases.iter().map(|case| case.body).chain([switch.default]).collect(),
        Op::Loop(body) | Op::Block(body) => vec![*body],
        _ => Vec::new(),
    }
}

impl<'a> Sema<'a> {
    /// Evaluates `body`, to which the position of a new label is given.
    pub(super) fn labelled(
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
            runtime_depth: self.unit.runtime_depth,
            position: self.unit.builder.position(),
            arrivals: Vec::new(),
            carried: None,
        });
        self.frame.labels.len() as u32 - 1
    }

    fn close_label(&mut self, result: Outcome) -> Outcome {
        let mut label = self.frame.labels.pop().expect("labels open and close in pairs");
        let last = match result {
            Ok(operand) => Some(self.comply(operand, label.hint)?),
            Err(Exit::Jump(index)) if index as usize == self.frame.labels.len() => label.carried,
            Err(Exit::Diverged) => None,
            Err(exit) => return Err(exit),
        };
        if label.arrivals.is_empty() {
            return last.ok_or(Exit::Diverged);
        }
        let outer = self.unit.builder.region();
        let tail = self.unit.builder.regions[outer].split_off(label.position);
        let body = self.unit.builder.regions.push(tail);
        label.arrivals.extend(last.map(|operand| Arrival { region: body, operand }));
        let Some(construct) = self.take_sole_construct(body, &label.arrivals) else {
            return self.merge(Op::Block(body), &label.arrivals);
        };
        let before = std::mem::take(&mut self.unit.builder.regions[body]);
        self.unit.builder.regions[outer].extend(before);
        self.merge(construct, &label.arrivals)
    }

    /// If `body` ends in a construct that holds every arrival, that construct can be the target itself.
    fn take_sole_construct(&mut self, body: RegionId, arrivals: &[Arrival]) -> Option<Op> {
        let builder = &mut self.unit.builder;
        let &[.., construct, _] = builder.regions[body].as_slice() else { return None };
        let first = regions_of(&builder.instructions[construct].op).into_iter().min()?;
        if self.unit.closed_construct != Some(construct) || arrivals.iter().any(|arrival| arrival.region < first) {
            return None;
        }
        let length = builder.regions[body].len();
        builder.regions[body].truncate(length - 2);
        Some(std::mem::replace(&mut builder.instructions[construct].op, Op::Unreachable))
    }

    /// Emits a structured instruction from which control leaves only by jumps.
    pub(super) fn emit_closed<T>(&mut self, op: Op) -> Outcome<T> {
        self.unit.closed_construct = Some(self.emit(op, ir::Type::Void)?);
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
            return self.raise(
                Error::new(self.here, message).help("give the result a run-time type, as in 'const x: u32 = ...'"),
            );
        }
        let lowered = if constant.is_some() { ir::Type::Void } else { self.lower_type(ty)? };
        let falls_out = if matches!(op, Op::Loop(_)) { Vec::new() } else { regions_of(&op) };
        let target = self.unit.builder.instructions.push(Instruction { op, ty: lowered, span: self.here });
        for arrival in arrivals {
            self.in_region(arrival.region, |sema| {
                let mut value = None;
                if lowered != ir::Type::Void {
                    let coerced = sema.coerce(arrival.operand, ty)?;
                    value = Some(sema.runtime(coerced)?);
                } else if falls_out.contains(&arrival.region) {
                    return Ok(());
                }
                sema.perform(Op::Break { target, value })
            })?;
        }
        self.unit.builder.append(target);
        constant.map_or_else(|| self.operand_from(target, ty), Ok)
    }

    /// Makes a branch's result what the hint asks for, so that branches need no common type of their own.
    fn comply(&mut self, operand: Operand, hint: Hint<'a>) -> Outcome {
        match hint {
            Hint::Type(ty) => self.coerce(operand, ty),
            Hint::Discard => self.discard(operand),
            Hint::None | Hint::Items(_) | Hint::Reference(None) => Ok(operand),
            Hint::Reference(Some(ty)) => Ok(self.try_coerce(operand, ty)?.unwrap_or(operand)),
        }
    }

    /// Takes `operand` to the end of a label's construct. Deferred code has already run.
    pub(super) fn arrive<T>(&mut self, index: u32, operand: Operand) -> Outcome<T> {
        let operand = self.comply(operand, self.frame.labels[index as usize].hint)?;
        let (label, inner) = self.frame.labels[index as usize..].split_first_mut().expect("an open label");
        if label.runtime_depth == self.unit.runtime_depth && inner.iter().all(|label| label.arrivals.is_empty()) {
            label.carried = Some(operand);
            return Err(Exit::Jump(index));
        }
        if matches!(label.target, Target::InlineContinue(_)) {
            let error = Error::new(self.here, "this 'continue' of an inline loop depends on a run-time condition");
            return self.raise(error.help("put the rest of the loop's body under an 'if' instead"));
        }
        // An inner label with arrivals will move the end of this region, so the break needs a region of its own.
        let will_move =
            inner.iter().any(|label| label.runtime_depth == self.unit.runtime_depth && !label.arrivals.is_empty());
        self.require_runtime()?;
        let region = if will_move { self.runtime_region(|_| Ok(()))? } else { self.unit.builder.region() };
        self.frame.labels[index as usize].arrivals.push(Arrival { region, operand });
        if will_move {
            self.perform(Op::Block(region))?;
            return self.diverge(Op::Unreachable);
        }
        Err(Exit::Diverged)
    }

    pub(super) fn block(&mut self, node: Expr<'a>, block: &ast::Block<'a>, hint: Hint<'a>) -> Outcome {
        if block.label.is_none() {
            self.statements(block.statements)?;
            return self.finish(self.void(), hint);
        }
        self.labelled(Target::Break(node.id), hint, |sema, _| {
            sema.statements(block.statements)?;
            sema.finish(sema.void(), hint)
        })
    }

    fn statements(&mut self, statements: &[Expr<'a>]) -> Outcome<()> {
        let (count, safety) = (self.frame.deferred.len(), self.frame.safety);
        let result = statements.iter().try_for_each(|statement| self.statement(statement));
        let result = result.and_then(|()| self.run_deferred(count, false));
        self.frame.deferred.truncate(count);
        self.frame.safety = safety;
        result
    }

    /// Evaluates for the effect alone. A result other than `void` is an error.
    pub(super) fn statement(&mut self, node: Expr<'a>) -> Outcome<()> {
        if let NodeKind::Defer(body) | NodeKind::Errdefer(body) = node.kind {
            self.frame.deferred.push(Deferred { body, is_on_error: matches!(node.kind, NodeKind::Errdefer(_)) });
            return Ok(());
        }
        let result = self.evaluate(node, Hint::None)?;
        let help = match self.pool.kind(result.ty) {
            TypeKind::Void => return Ok(()),
            TypeKind::ErrorUnion { .. } | TypeKind::ErrorSet(_) => "handle the error with 'try', 'catch' or 'if'",
            _ => "to drop it, assign it to '_'",
        };
        self.raise(Error::new(node.span, format!("this {} is not used", self.show(result.ty))).help(help))
    }

    /// `_ = operand`
    pub(super) fn discard(&mut self, operand: Operand) -> Outcome {
        if matches!(self.pool.kind(operand.ty), TypeKind::ErrorUnion { .. } | TypeKind::ErrorSet(_)) {
            let error = Error::new(operand.span, "an error cannot be discarded");
            return self.raise(error.help("handle it with 'try', 'catch' or 'if'"));
        }
        Ok(self.void())
    }

    /// Runs what has been deferred since there were `count` entries, last first.
    fn run_deferred(&mut self, count: usize, is_error: bool) -> Outcome<()> {
        (count..self.frame.deferred.len()).rev().try_for_each(|index| match self.frame.deferred[index] {
            Deferred { is_on_error: true, .. } if !is_error => Ok(()),
            Deferred { body, .. } => self.statement(body),
        })
    }

    /// `break` and `continue`.
    pub(super) fn jump(&mut self, node: Expr<'a>, value: Option<Expr<'a>>) -> Outcome {
        let Binding::Target(construct) = self.binding(node.id) else { return Err(Exit::Failed) };
        let is_break = matches!(node.kind, NodeKind::Break(..));
        let index = self.frame.labels.iter().rposition(|label| match label.target {
            Target::Break(id) => is_break && id == construct,
            Target::Continue(id) | Target::InlineContinue(id) => !is_break && id == construct,
            Target::Anonymous => false,
        });
        let index = index.ok_or(Exit::Failed)?;
        let Label { hint, deferred_count, .. } = self.frame.labels[index];
        let operand = match value {
            Some(value) => self.evaluate(value, hint)?,
            None => self.finish(self.void(), hint)?,
        };
        let operand = self.comply(operand, hint)?;
        self.run_deferred(deferred_count, false)?;
        self.arrive(index as u32, operand)
    }

    pub(super) fn return_expression(&mut self, value: Option<Expr<'a>>) -> Outcome {
        let Some(ty) = self.frame.result else { return self.fail("'return' is only possible in a function") };
        let operand = match value {
            Some(value) => {
                self.frame.naming = Some((value.id, Naming::Call));
                self.evaluate(value, Hint::Type(ty))?
            }
            None => self.void(),
        };
        if value.is_some_and(|value| matches!(value.kind, NodeKind::ErrorValue(_))) {
            self.trace_error(true)?;
        }
        self.return_operand(operand)
    }

    /// Runs the deferred code, with `errdefer` if the operand is an error, and leaves the function.
    pub(super) fn return_operand(&mut self, operand: Operand) -> Outcome {
        let Some(ty) = self.frame.result else { return self.fail("'try' is only possible in a function") };
        if ty == Type::NORETURN {
            return self.fail("this function is declared 'noreturn', but it returns");
        }
        let is_error = self.pool.is_error_set(operand.ty);
        let may_be_error = self.pool.as_error_union(operand.ty).is_some();
        let result = self.coerce(operand, ty)?;
        if !may_be_error || !self.frame.deferred.iter().any(|deferred| deferred.is_on_error) {
            return self.leave(result, is_error);
        }
        let is_payload = self.is_payload(result)?;
        self.branch(is_payload, Hint::None, |sema| sema.leave(result, false), |sema| sema.leave(result, true))
    }

    fn leave(&mut self, result: Operand, is_error: bool) -> Outcome {
        self.run_deferred(0, is_error)?;
        if self.frame.is_inlined {
            return self.arrive(0, result);
        }
        if self.frame.is_comptime {
            let error =
                Error::new(self.here, "a function that is called at run time cannot return from a comptime scope");
            return self.raise(error.help("write 'return comptime ...' instead"));
        }
        let value = self.runtime_if_stored(result)?;
        self.diverge(Op::Return(value))
    }
}
