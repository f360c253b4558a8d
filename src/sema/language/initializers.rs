//! `T{ ... }` and `.{ ... }`.

use crate::diagnostic::Error;
use crate::pool::{ContainerKind, Field, Members, Packing, Type};
use crate::resolve::Binding;
use crate::sema::editor::focus::{Scope, Subject};
use crate::sema::program::report::counted;
use crate::sema::{Body, Hint, Operand, Outcome};
use crate::syntax::ast::{Expr, FieldInit, Name, NodeKind};

impl<'a> Body<'_, 'a> {
    /// The type that an initializer builds: the written one, or else the result type.
    fn initialized_type(&mut self, written: Option<Expr<'a>>, count: usize, hint: Hint<'a>) -> Outcome<Option<Type>> {
        Ok(match written.map(|node| (node, node.kind)) {
            Some((node, NodeKind::ArrayType(array))) if self.binding(array.length.id) == Binding::Discard => {
                Some(self.at(node.span, |this| this.array_type(array, count as u64))?)
            }
            Some((node, _)) => Some(self.evaluate_type(node)?),
            None => hint.ty().filter(|&ty| ty != Type::ANYOPAQUE).map(|ty| self.pool.innermost_payload(ty)),
        })
    }

    /// `T{ .a = x }`, `.{ .a = x }` and `.{}`
    pub fn struct_initializer(
        &mut self,
        node: Expr<'a>,
        written: Option<Expr<'a>>,
        inits: &[FieldInit<'a>],
        hint: Hint<'a>,
    ) -> Outcome {
        let Some(ty) = self.initialized_type(written, 0, hint)? else { return self.anonymous_struct(node, inits) };
        if self.pool.is_union(ty) {
            return self.union_initializer(ty, inits);
        }
        if self.pool.is_struct(ty) {
            let mut fields = vec![None; self.fields(ty)?.len()];
            for init in inits {
                let (index, value) = self.field_initializer(ty, init)?;
                fields[index] = Some(value);
            }
            return self.complete_struct(ty, fields);
        }
        if inits.is_empty() && self.pool.as_sequence(ty).is_some() {
            return self.sequence_initializer(ty, &[]);
        }
        let span = match written {
            Some(node) if !inits.is_empty() => node.span,
            _ => self.here,
        };
        self.fail_at(span, format!("{} cannot be initialised with fields in braces", self.show(ty)))
    }

    /// The position of the field that an initializer names.
    pub fn initialized_field(&mut self, ty: Type, name: Name<'a>) -> Outcome<usize> {
        self.program.focus.notice_scope(name, Scope::Fields(ty));
        let Some(index) = self.find_field(ty, name.text)? else { return self.fail_no_field(ty, name) };
        self.program.focus.notice(name, Subject::Field(ty, index));
        Ok(index)
    }

    /// The position of the field that `init` names, and its value.
    pub fn field_initializer(&mut self, ty: Type, init: &FieldInit<'a>) -> Outcome<(usize, Operand)> {
        let index = self.initialized_field(ty, init.name)?;
        let field = self.fields(ty)?[index];
        let value = self.evaluate(init.value, Hint::Type(field.ty))?;
        Ok((index, self.field_value(field, value.at(init.name.span))?))
    }

    fn anonymous_struct(&mut self, node: Expr<'a>, inits: &[FieldInit<'a>]) -> Outcome {
        let items = inits.iter().map(|init| Ok((init.name.text, self.evaluate(init.value, Hint::None)?)));
        let items = items.collect::<Outcome<Vec<_>>>()?;
        self.struct_of(node, &items)
    }

    /// A value of a new struct type with these fields.
    pub fn struct_of(&mut self, node: Expr<'a>, items: &[(&'a str, Operand)]) -> Outcome {
        if items.is_empty() {
            return self.anonymous_tuple(&[]);
        }
        let fields = self.program.arena.alloc_slice_fill_iter(items.iter().map(|&(name, item)| {
            let default = self.as_comptime_field(item);
            Field { default, is_comptime: default.is_some(), ..Field::new(name, item.ty) }
        }));
        let ty = self.build_container(
            node.id,
            ContainerKind::Struct,
            Packing::Auto,
            Members { fields, ..Members::default() },
        );
        self.construct(ty, &items.iter().map(|item| item.1).collect::<Vec<_>>())
    }

    fn union_initializer(&mut self, ty: Type, inits: &[FieldInit<'a>]) -> Outcome {
        let [init] = inits else {
            return self.fail(format!("a union is initialised with exactly one field, and this has {}", inits.len()));
        };
        let (index, payload) = self.field_initializer(ty, init)?;
        self.union_value(ty, index, payload)
    }

    /// `T{ x, y }` and `.{ x, y }`
    pub fn array_initializer(&mut self, written: Option<Expr<'a>>, items: &[Expr<'a>], hint: Hint<'a>) -> Outcome {
        let Some(ty) = self.initialized_type(written, items.len(), hint)? else {
            let types = if let Hint::Items(types) = hint { types } else { &[] };
            let operands =
                items.iter().enumerate().map(|(at, item)| self.evaluate_to(item, types.get(at).copied().flatten()));
            let operands = operands.collect::<Outcome<Vec<_>>>()?;
            return self.anonymous_tuple(&operands);
        };
        if self.pool.as_sequence(ty).is_some() {
            return self.sequence_initializer(ty, items);
        }
        let Some(fields) = self.pool.as_tuple(ty) else {
            let span = written.map_or(self.here, |node| node.span);
            let error = Error::new(span, format!("{} cannot be initialised with a list of items", self.show(ty)));
            let is_slice = self.pool.as_pointer(ty).is_some();
            return self.raise(if is_slice { error.help("take the address of an array with '&'") } else { error });
        };
        if items.len() > fields.len() {
            return self.fail_item_count(ty, items.len());
        }
        let given = fields.iter().enumerate().map(|(index, &field)| {
            let operand = items.get(index).map(|item| self.evaluate(item, Hint::Type(field.ty))).transpose()?;
            operand.map(|operand| self.field_value(field, operand)).transpose()
        });
        let given = given.collect::<Outcome<Vec<_>>>()?;
        self.complete_struct(ty, given)
    }

    fn sequence_initializer(&mut self, ty: Type, items: &[Expr<'a>]) -> Outcome {
        if items.len() as u64 != self.pool.item_count(ty) {
            return self.fail_item_count(ty, items.len());
        }
        let element = self.pool.item_type(ty, 0);
        let operands = items.iter().map(|item| self.evaluate_as(item, element)).collect::<Outcome<Vec<_>>>()?;
        self.construct(ty, &operands)
    }

    fn fail_item_count<T>(&mut self, ty: Type, found: usize) -> Outcome<T> {
        self.fail(format!("{} has {}, but this has {found}", self.show(ty), counted(self.pool.item_count(ty), "item")))
    }
}
