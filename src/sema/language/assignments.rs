//! Local variables and assignment.

use crate::pool::{Pointer, Type};
use crate::resolve::Binding;
use crate::sema::body::frame::{Local, Naming};
use crate::sema::language::locations::Reach;
use crate::sema::values::places::Intent;
use crate::sema::{Body, Exit, Hint, Operand, Outcome};
use crate::syntax::ast::{self, BinaryOperator, Expr};

impl<'a> Body<'_, 'a> {
    /// A local `const` or `var`, which is bound from here on.
    pub fn local_variable(&mut self, variable: &ast::Variable<'a>) -> Outcome<()> {
        let Some(initializer) = variable.value else { return self.fail("a local needs an initial value") };
        let ty = variable.ty.map(|node| self.evaluate_type(node)).transpose()?;
        let is_runtime = !variable.is_const && !variable.is_comptime && !self.frame.is_comptime;
        if is_runtime && let (Some(ty), Some(node)) = (ty, variable.ty) {
            self.query().at(node.span, |query| query.check_variable_type(ty))?;
        }
        self.frame.naming = Some((initializer.id, Naming::Local(variable.binder.name.text)));
        self.comptime_if(variable.is_comptime, |this| {
            let initial = this.evaluate_to(initializer, ty).inspect_err(|&exit| this.salvage(variable, ty, exit))?;
            this.declare(variable, initial)
        })
    }

    /// The uses of a run-time variable depend only on its type, so they can be checked without its initial value. So can
    /// those of a constant, for an editor, which does not mind the error if one needs it at comptime.
    #[cold]
    fn salvage(&mut self, variable: &ast::Variable<'a>, ty: Option<Type>, exit: Exit) {
        let is_wanted = !variable.is_const || self.frame.is_indexed;
        let (Some(ty), Exit::Failed(_), true) = (ty, exit, is_wanted && !self.frame.is_comptime) else { return };
        let address = self.runtime_local(variable.binder.name.text, Pointer::to(ty));
        if let Ok(address) = address {
            self.bind(variable.binder, Local::Memory(address));
            self.frame.salvaged = Some(variable.binder.id);
        }
    }

    /// Binds a local, whose initial value has its type.
    pub fn declare(&mut self, variable: &ast::Variable<'a>, initial: Operand) -> Outcome<()> {
        let alignment = variable.placement.alignment.map(|node| self.evaluate_alignment(node)).transpose()?;
        let pointer = Pointer { alignment, ..Pointer::to(initial.ty) };
        let local = match (variable.is_const, alignment) {
            (true, None) => Local::Value(initial),
            (true, Some(_)) => {
                let address = match initial.value() {
                    Some(_) => self.reference(initial)?,
                    None => self.initialized_local(variable.binder.name.text, pointer, initial)?,
                };
                Local::Memory(self.offset_pointer(address, 0, Pointer { is_const: true, ..pointer })?)
            }
            (false, _) if self.frame.is_comptime || variable.is_comptime => {
                let value = self.require_known(initial, "the value of a comptime variable")?;
                Local::Memory(self.comptime_local(pointer, value)?)
            }
            (false, _) => {
                self.refuse_if_naked("have a variable")?;
                self.query().at(variable.binder.name.span, |query| query.check_variable_type(initial.ty))?;
                Local::Memory(self.initialized_local(variable.binder.name.text, pointer, initial)?)
            }
        };
        self.bind(variable.binder, local);
        Ok(())
    }

    /// Whether `node` is `_`.
    pub fn is_discard(&self, node: Expr) -> bool {
        self.binding(node.id) == Binding::Discard
    }

    /// The address of the left side of an assignment.
    pub fn assignable(&mut self, target: Expr<'a>) -> Outcome {
        let place = self.locate(target, Intent::Address)?;
        let address = self.address(place)?.at(target.span);
        self.refuse_assigning_the_pointer(address)?;
        Ok(address)
    }

    /// `target = value`
    pub fn assign(&mut self, target: Expr<'a>, value: Expr<'a>) -> Outcome<()> {
        if self.is_discard(target) {
            let operand = self.evaluate(value, Hint::Discard)?;
            return self.discard(operand).map(drop);
        }
        let address = self.assignable(target)?;
        self.evaluate_into(address, value, Reach::ThroughBranches)
    }

    /// `target += value` and its like.
    pub fn update(&mut self, operator: BinaryOperator, target: Expr<'a>, value: Expr<'a>) -> Outcome<()> {
        let address = self.assignable(target)?;
        let old = self.load(address)?.at(target.span);
        let right = match operator {
            BinaryOperator::ShiftLeft | BinaryOperator::ShiftRight => self.shift_amount(old, value)?,
            BinaryOperator::ShiftLeftSaturate => self.evaluate(value, Hint::None)?,
            _ if self.pool.as_pointer(old.ty).is_some() => self.evaluate(value, Hint::Type(Type::USIZE))?,
            _ => self.evaluate_as(value, old.ty)?,
        };
        let new = self.binary(operator, old, right)?;
        self.store(address, new)
    }
}
