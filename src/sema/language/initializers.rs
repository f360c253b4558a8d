//! `T{ ... }` and `.{ ... }`.

use crate::diagnostic::Error;
use crate::pool::{ContainerKind, Field, Members, Packing, Type};
use crate::resolve::{Binding, ungrouped};
use crate::sema::editor::index::Scope;
use crate::sema::language::locations::{Location, Step};
use crate::sema::program::report::counted;
use crate::sema::values::places::Place;
use crate::sema::{Body, Hint, Operand, Outcome};
use crate::source::Span;
use crate::syntax::ast::{Expr, FieldInit, Name, NodeKind};

/// Where each item is, if an expression is a literal that lists them.
pub fn item_spans(node: Expr) -> Vec<Span> {
    match ungrouped(node).kind {
        NodeKind::ArrayInit(_, items) => items.iter().map(|item| item.span).collect(),
        _ => Vec::new(),
    }
}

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
        match hint {
            Hint::Location(location) if inits.is_empty() => {
                let whole = self.named_items(ty, written, inits, None)?;
                self.deliver(location, whole)
            }
            Hint::Location(location) => {
                self.literal_at(location, |this, inner| this.named_items(ty, written, inits, Some(inner)))
            }
            _ => self.named_items(ty, written, inits, None),
        }
    }

    fn named_items(
        &mut self,
        ty: Type,
        written: Option<Expr<'a>>,
        inits: &[FieldInit<'a>],
        at: Option<Location>,
    ) -> Outcome {
        if self.frame.is_indexed {
            inits.iter().for_each(|init| self.index_scope(init.name, Scope::Fields(ty)));
        }
        if self.pool.is_union(ty) {
            return self.union_initializer(ty, inits, at);
        }
        if self.pool.is_struct(ty) {
            let mut fields = vec![None; self.fields(ty)?.len()];
            self.each_part(inits, |this, init| {
                let index = this.initialized_field(ty, init.name)?;
                fields[index] = Some(this.field_item(ty, index, init.value, init.name.span, at)?);
                Ok(())
            })?;
            return self.add_defaults(ty, fields, at);
        }
        if inits.is_empty() && self.pool.as_sequence(ty).is_some() {
            return self.sequence_initializer(ty, &[], None);
        }
        let span = match written {
            Some(node) if !inits.is_empty() => node.span,
            _ => self.here,
        };
        self.fail_at(span, format!("{} cannot be initialised with fields in braces", self.show(ty)))
    }

    /// The position of the field that an initializer names.
    fn initialized_field(&mut self, ty: Type, name: Name<'a>) -> Outcome<usize> {
        self.index_scope(name, Scope::Fields(ty));
        self.find_field(ty, name.text)?.map_or_else(|| self.fail_no_field(ty, name), Ok)
    }

    /// The position of the field that `init` names, and its value.
    pub fn field_initializer(&mut self, ty: Type, init: &FieldInit<'a>) -> Outcome<(usize, Operand)> {
        let index = self.initialized_field(ty, init.name)?;
        Ok((index, self.field_item(ty, index, init.value, init.name.span, None)?))
    }

    /// The value of a field of the literal that goes to `at`. Errors about it are located at `span`.
    fn field_item(&mut self, ty: Type, index: usize, node: Expr<'a>, span: Span, at: Option<Location>) -> Outcome {
        let field = self.fields(ty)?[index];
        let Some(whole) = at.filter(|_| !field.is_comptime) else {
            let value = self.evaluate(node, Hint::Type(field.ty))?;
            return self.field_value(field, value.at(span));
        };
        let location = self.part_location(whole, Step::Field(index), field.ty);
        self.evaluate_at(location, node, span)
    }

    /// Completes a struct or a tuple. The defaults are stored after all that is written.
    fn add_defaults(&mut self, ty: Type, given: Vec<Option<Operand>>, at: Option<Location>) -> Outcome {
        let Some(whole) = at else { return self.complete_struct(ty, given) };
        let values = self.with_defaults(ty, given.clone())?;
        for (index, field) in self.fields(ty)?.iter().enumerate() {
            if given[index].is_none() && !field.is_comptime {
                let location = self.part_location(whole, Step::Field(index), field.ty);
                self.deliver(location, values[index])?;
            }
        }
        self.construct(ty, &values)
    }

    fn anonymous_struct(&mut self, node: Expr<'a>, inits: &[FieldInit<'a>]) -> Outcome {
        let items = self.each_part(inits, |this, init| {
            let item = this.evaluate(init.value, Hint::None)?;
            this.index_place(init.name.span, Place::Value(item));
            Ok((init.name.text, item))
        })?;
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

    fn union_initializer(&mut self, ty: Type, inits: &[FieldInit<'a>], at: Option<Location>) -> Outcome {
        let [init] = inits else {
            return self.fail(format!("a union is initialised with exactly one field, and this has {}", inits.len()));
        };
        let index = self.initialized_field(ty, init.name)?;
        if self.fields(ty)?[index].ty == Type::NORETURN {
            // The value may be a jump, and then no union is made.
            self.evaluate(init.value, Hint::None)?;
            return self.fail(format!("the field '{}' is 'noreturn', so it can never be active", init.name.text));
        }
        at.map_or(Ok(()), |location| self.select_field(location, index))?;
        let payload = self.field_item(ty, index, init.value, init.name.span, at)?;
        self.union_value(ty, index, payload)
    }

    /// `T{ x, y }` and `.{ x, y }`
    pub fn array_initializer(&mut self, written: Option<Expr<'a>>, items: &[Expr<'a>], hint: Hint<'a>) -> Outcome {
        let Some(ty) = self.initialized_type(written, items.len(), hint)? else {
            let operands = self.each_part(items, |this, item| this.evaluate(item, Hint::None))?;
            return self.anonymous_tuple(&operands);
        };
        match hint {
            Hint::Location(location) => {
                self.literal_at(location, |this, inner| this.listed_items(ty, written, items, Some(inner)))
            }
            _ => self.listed_items(ty, written, items, None),
        }
    }

    fn listed_items(
        &mut self,
        ty: Type,
        written: Option<Expr<'a>>,
        items: &[Expr<'a>],
        at: Option<Location>,
    ) -> Outcome {
        if self.pool.as_sequence(ty).is_some() {
            return self.sequence_initializer(ty, items, at);
        }
        let Some(fields) = self.pool.as_tuple(ty) else {
            // This is how the first field of a struct looks until its `=` is typed.
            if let NodeKind::EnumLiteral(&name) = items[0].kind {
                self.index_scope(name, Scope::Fields(ty));
            }
            let span = written.map_or(self.here, |node| node.span);
            let error = Error::new(span, format!("{} cannot be initialised with a list of items", self.show(ty)));
            let is_slice = self.pool.as_pointer(ty).is_some();
            return self.raise(if is_slice { error.help("take the address of an array with '&'") } else { error });
        };
        if items.len() > fields.len() {
            return self.fail_item_count(ty, items.len());
        }
        let mut given = vec![None; fields.len()];
        for (index, item) in items.iter().enumerate() {
            given[index] = Some(self.field_item(ty, index, item, item.span, at)?);
        }
        self.add_defaults(ty, given, at)
    }

    fn sequence_initializer(&mut self, ty: Type, items: &[Expr<'a>], at: Option<Location>) -> Outcome {
        let element = self.pool.item_type(ty, 0);
        if items.len() as u64 != self.pool.item_count(ty) {
            // An editor asks about the items that have been typed so far.
            if self.frame.is_indexed {
                items.iter().for_each(|item| _ = self.evaluate_as(item, element));
            }
            return self.fail_item_count(ty, items.len());
        }
        let operands = self.each_part(items.iter().enumerate(), |this, (index, item)| {
            let Some(whole) = at else { return this.evaluate_as(item, element) };
            let location = this.part_location(whole, Step::Item(index), element);
            this.evaluate_at(location, item, item.span)
        })?;
        if let (Some(whole), Some(sentinel)) = (at, self.pool.as_array(ty).and_then(|array| array.sentinel)) {
            let location = self.part_location(whole, Step::Item(items.len()), element);
            self.deliver(location, self.known(sentinel))?;
        }
        self.construct(ty, &operands)
    }

    fn fail_item_count<T>(&mut self, ty: Type, found: usize) -> Outcome<T> {
        self.fail(format!("{} has {}, but this has {found}", self.show(ty), counted(self.pool.item_count(ty), "item")))
    }
}
