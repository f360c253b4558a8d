//! Local variables, assignment and destructuring.

use crate::pool::{AddressSpace, Pointer, Type};
use crate::resolve::Binding;
use crate::sema::body::frame::{Local, Naming};
use crate::sema::program::report::counted;
use crate::sema::values::places::Intent;
use crate::sema::{Body, Hint, Operand, Outcome};
use crate::syntax::ast::{self, BinaryOperator, Expr, NodeKind};

/// Where one item of a destructured value goes.
enum Destination<'a> {
    Discard,
    Variable(&'a ast::Variable<'a>, Option<Type>),
    Memory(Operand),
}

fn is_literal(node: Expr) -> bool {
    use NodeKind::*;
    matches!(node.kind, Integer(_) | BigInteger { .. } | Float(_) | String(_) | EnumLiteral(_) | ErrorValue(_))
}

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
            let initial = this.evaluate_to(initializer, ty)?;
            this.declare(variable, initial)
        })
    }

    fn declare(&mut self, variable: &ast::Variable<'a>, initial: Operand) -> Outcome<()> {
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
                self.query().at(variable.binder.name.span, |query| query.check_variable_type(initial.ty))?;
                Local::Memory(self.initialized_local(variable.binder.name.text, pointer, initial)?)
            }
        };
        self.bind(variable.binder, local);
        Ok(())
    }

    fn is_discard(&self, node: Expr) -> bool {
        self.binding(node.id) == Binding::Discard
    }

    /// The address of the left side of an assignment.
    pub fn assignable(&mut self, target: Expr<'a>) -> Outcome {
        let place = self.locate(target, Intent::Address)?;
        Ok(self.address(place)?.at(target.span))
    }

    /// `target = value`
    pub fn assign(&mut self, target: Expr<'a>, value: Expr<'a>) -> Outcome<()> {
        if self.is_discard(target) {
            let operand = self.evaluate(value, Hint::Discard)?;
            return self.discard(operand).map(drop);
        }
        let address = self.assignable(target)?;
        self.evaluate_into(address, value)
    }

    /// As in Zig, each item of a `.{ ... }` is stored before the next is evaluated, and the next can see it.
    fn evaluate_into(&mut self, address: Operand, value: Expr<'a>) -> Outcome<()> {
        let pointer = self.pointer_of(address);
        let ty = pointer.child;
        let is_piecewise = pointer.space == AddressSpace::Generic && !pointer.is_const && !self.pool.is_packed(ty);
        match value.kind {
            NodeKind::StructInit(None, inits @ [_, rest @ ..])
                if is_piecewise && self.pool.is_struct(ty) && !rest.iter().all(|init| is_literal(init.value)) =>
            {
                self.at(value.span, |this| this.store_fields(address, inits))
            }
            NodeKind::ArrayInit(None, items @ [_, rest @ ..])
                if is_piecewise && self.has_plain_items(ty, items.len()) && !rest.iter().copied().all(is_literal) =>
            {
                items.iter().enumerate().try_for_each(|(index, item)| {
                    let index = self.integer(Type::USIZE, index);
                    let slot = self.item_pointer(address, index)?;
                    self.at(item.span, |this| this.evaluate_into(slot, item))
                })
            }
            _ => {
                let operand = self.evaluate(value, Hint::Type(ty))?;
                self.store(address, operand)
            }
        }
    }

    fn has_plain_items(&self, ty: Type, count: usize) -> bool {
        let is_plain =
            self.pool.as_tuple(ty).is_some() || self.pool.as_sequence(ty).is_some_and(|array| array.sentinel.is_none());
        is_plain && self.pool.item_count(ty) == count as u64
    }

    fn store_fields(&mut self, address: Operand, inits: &[ast::FieldInit<'a>]) -> Outcome<()> {
        let ty = self.pointer_of(address).child;
        let mut given = vec![None; self.fields(ty)?.len()];
        for init in inits {
            let index = self.initialized_field(ty, init.name)?;
            let slot = self.field_pointer(address, index)?;
            self.at(init.name.span, |this| this.evaluate_into(slot, init.value))?;
            given[index] = Some(slot);
        }
        let complete = self.with_defaults(ty, given.clone())?;
        for (index, default) in complete.into_iter().enumerate().filter(|&(index, _)| given[index].is_none()) {
            let slot = self.field_pointer(address, index)?;
            self.store(slot, default)?;
        }
        Ok(())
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

    /// `a, const b = value`
    pub fn destructure(&mut self, syntax: &ast::Destructure<'a>) -> Outcome<()> {
        self.comptime_if(syntax.is_comptime, |this| {
            let destinations =
                syntax.targets.iter().map(|target| this.destination(target)).collect::<Outcome<Vec<_>>>()?;
            let types =
                this.program.arena.alloc_slice_fill_iter(destinations.iter().map(|destination| match *destination {
                    Destination::Discard => None,
                    Destination::Variable(_, ty) => ty,
                    Destination::Memory(address) => Some(this.pointer_of(address).child),
                }));
            let whole = this.evaluate(syntax.value, Hint::Items(types))?;
            let items = this.destructured_items(whole, destinations.len())?;
            destinations.into_iter().zip(items).try_for_each(|(destination, item)| match destination {
                Destination::Discard => this.discard(item).map(drop),
                Destination::Memory(address) => this.store(address, item),
                Destination::Variable(variable, ty) => {
                    let item = ty.map_or(Ok(item), |ty| this.coerce(item, ty))?;
                    this.declare(variable, item)
                }
            })
        })
    }

    fn destination(&mut self, target: Expr<'a>) -> Outcome<Destination<'a>> {
        Ok(match target.kind {
            NodeKind::Variable(variable) => {
                Destination::Variable(variable, variable.ty.map(|ty| self.evaluate_type(ty)).transpose()?)
            }
            _ if self.is_discard(target) => Destination::Discard,
            _ => Destination::Memory(self.assignable(target)?),
        })
    }

    fn destructured_items(&mut self, whole: Operand, count: usize) -> Outcome<Vec<Operand>> {
        if self.pool.as_tuple(whole.ty).is_none() && self.pool.as_sequence(whole.ty).is_none() {
            return self.fail_expected(whole.span, "a tuple, an array or a vector", whole.ty);
        }
        match self.pool.item_count(whole.ty) {
            found if found == count as u64 => self.unpack(whole),
            found => self.fail_at(
                whole.span,
                format!("this has {}, but it is destructured into {count}", counted(found, "item")),
            ),
        }
    }
}
