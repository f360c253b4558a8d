//! `struct`, `enum`, `union` and `opaque`: the identity and the name of a type, and later its fields.

use dashu_int::IBig;

use crate::diagnostic::Error;
use crate::pool::{ContainerKind, Field, Members, Packing, Type, Value};
use crate::resolve::{Binding, Captured};
use crate::sema::body::frame::{Local, Naming};
use crate::sema::program::namespaces::{Capture, Identity, container_kind};
use crate::sema::{Body, Exit, Operand, Outcome};
use crate::source::Span;
use crate::syntax::ast::{self, Expr, NodeId};

impl<'a> Body<'_, 'a> {
    /// `struct { ... }` and its like: the same type as before, if it captures the same values. No field is evaluated.
    pub fn container_expression(&mut self, node: NodeId, syntax: &'a ast::Container<'a>) -> Outcome {
        if syntax.fields.iter().any(|field| field.name.is_none()) {
            let tuple = self.tuple_declaration(syntax)?;
            return Ok(self.type_operand(tuple));
        }
        let sources = self.program.files.resolution(self.frame.file).captures(syntax.id).to_vec();
        let captures = sources.into_iter().map(|source| self.capture(source)).collect::<Outcome<Vec<_>>>()?;
        let identity = Identity::Declared(syntax.span, captures.clone());
        if let Some(&ty) = self.program.identities.get(&identity) {
            return Ok(self.type_operand(ty));
        }
        let name = self.name_for_type(node, container_kind(syntax));
        let captures = self.program.arena.alloc_slice_copy(&captures);
        let (file, parent) = (self.frame.file, self.frame.container);
        let ty = self.query().declare_container(syntax, file, Some(parent), captures, &name);
        self.program.identities.insert(identity, ty);
        Ok(self.type_operand(ty))
    }

    fn capture(&mut self, source: Captured) -> Outcome<Capture> {
        match source {
            Captured::Outer(index) => Ok(self.program.namespaces[self.frame.container].captures[index as usize]),
            Captured::Container { depth } => Ok(Capture::Container(self.enclosing_container(depth))),
            Captured::Local(slot) => match self.frame.local(slot) {
                Local::Unbound if self.frame.is_indexed && self.code.is_hypothetical => Ok(Capture::Unknown),
                Local::Poisoned(_) if self.frame.is_indexed => Ok(Capture::Unknown),
                Local::Unbound => Err(Exit::Generic),
                Local::Poisoned(reported) => Err(reported.into()),
                Local::Value(operand) => self.capture_operand(operand),
                Local::Memory(pointer) if self.pointer_of(pointer).is_const && self.is_comptime_memory(pointer) => {
                    let operand = self.load(pointer)?;
                    self.capture_operand(operand)
                }
                Local::Memory(pointer) => Ok(Capture::Runtime(self.pointer_of(pointer).child)),
            },
        }
    }

    fn capture_operand(&mut self, operand: Operand) -> Outcome<Capture> {
        match operand.value() {
            Some(value) if self.pool.reaches_variable(value) => {
                let error = Error::new(self.here, "a type cannot capture a pointer to a comptime variable");
                self.raise(error.help("copy the variable to a 'const', and point to that"))
            }
            Some(value) => Ok(Capture::Value(value)),
            None => Ok(Capture::Runtime(operand.ty)),
        }
    }

    /// Makes a type that has no source but its fields, or finds the one that this expression made before.
    pub fn build_container(
        &mut self,
        node: NodeId,
        kind: ContainerKind,
        packing: Packing,
        members: Members<'a>,
    ) -> Type {
        let identity = Identity::Built(self.here, packing, members);
        if let Some(&ty) = self.program.identities.get(&identity) {
            return ty;
        }
        let (name, file) = (self.name_for_type(node, kind), self.frame.file);
        let ty = self.query().add_defined_container(file, kind, packing, &name, members);
        self.program.identities.insert(identity, ty);
        ty
    }

    fn name_for_type(&self, node: NodeId, kind: ContainerKind) -> String {
        let context = match self.frame.owner {
            Some(owner) => self.program.qualified_name(owner),
            None => self.pool.containers[self.frame.container].name.into(),
        };
        match self.frame.naming.filter(|naming| naming.0 == node).map(|naming| naming.1) {
            Some(Naming::Declaration) => context,
            Some(Naming::Local(name)) => format!("{context}.{name}"),
            Some(Naming::Call) => format!("{context}({})", self.argument_texts().join(",")),
            None => format!("{context}__{}_{}", kind.keyword(), self.program.namespaces.len()),
        }
    }

    /// The known arguments of the current call.
    fn argument_texts(&self) -> Vec<String> {
        let Some(prototype) = self.frame.owner.and_then(|owner| self.program.prototype(owner)) else {
            return Vec::new();
        };
        let texts = prototype.parameters.iter().filter_map(|parameter| {
            let Binding::Local(slot) = self.binding(parameter.binder?.id) else { return None };
            let Local::Value(argument) = self.frame.local(slot) else { return None };
            Some(self.pool.value_text(argument.value()?))
        });
        texts.collect()
    }

    /// Evaluates the fields of the frame's container, which has this source.
    pub fn declared_members(&mut self, syntax: &ast::Container<'a>) -> Outcome<Members<'a>> {
        let container = self.frame.container;
        let (kind, packing) = (self.pool.containers[container].kind, self.pool.containers[container].packing);
        let argument = match syntax.argument {
            Some(node) => Some((self.evaluate_type(node)?, node.span)),
            None => None,
        };
        match kind {
            ContainerKind::Opaque => Ok(Members::default()),
            ContainerKind::Enum => self.declared_enum(syntax, argument),
            ContainerKind::Union if packing == Packing::Auto => self.declared_union(syntax, argument),
            ContainerKind::Struct | ContainerKind::Union => {
                let fields = self.declared_fields(syntax)?;
                Ok(self.query().record_members(container, kind, packing, fields, argument)?)
            }
        }
    }

    fn declared_fields(&mut self, syntax: &ast::Container<'a>) -> Outcome<&'a [Field<'a>]> {
        let fields = syntax.fields.iter().map(|field| {
            let ty = field.ty.map_or(Ok(Type::VOID), |node| self.evaluate_type(node))?;
            let default = match field.value {
                Some(node) if field.is_comptime => Some(self.evaluate_constant(node, ty)?),
                _ => None,
            };
            Ok(Field {
                default,
                is_comptime: field.is_comptime,
                alignment: field.alignment.map(|node| self.evaluate_alignment(node)).transpose()?,
                span: field.span,
                ..Field::new(field.name.map_or("", |name| name.text), ty)
            })
        });
        let fields = fields.collect::<Outcome<Vec<_>>>()?;
        Ok(self.program.arena.alloc_slice_copy(&fields))
    }

    fn declared_enum(&mut self, syntax: &ast::Container<'a>, backing: Option<(Type, Span)>) -> Outcome<Members<'a>> {
        let count = syntax.fields.len() as u64;
        let integer_type = match backing {
            Some((ty, span)) => self.query().at(span, |query| query.check_enum_backing(ty, count, syntax.is_open))?,
            None if count == 0 => Type::NORETURN,
            None => self.pool.unsigned_type_holding(count - 1),
        };
        let mut next = IBig::ZERO;
        let mut fields = Vec::with_capacity(syntax.fields.len());
        for field in syntax.fields {
            let value = match field.value {
                Some(node) => self.evaluate_defined(node, integer_type)?,
                None if self.pool.as_int(integer_type).is_some_and(|int| int.holds(&next)) => {
                    self.pool.int(integer_type, next)
                }
                None => {
                    let counted = self.integer(Type::COMPTIME_INT, next.clone()).at(field.span);
                    let counted = self.coerce(counted, integer_type)?;
                    self.require_known(counted, "an enum value")?
                }
            };
            next = self.pool.integer(value).unwrap_or_default() + 1;
            let name = field.name.map_or("", |name| name.text);
            fields.push(Field { default: Some(value), span: field.span, ..Field::new(name, Type::VOID) });
        }
        let value_spans = syntax.fields.iter().map(|field| field.value.map_or(field.span, |node| node.span));
        let members = self.query().enum_members(&fields, value_spans, integer_type, syntax.is_open)?;
        Ok(Members { backing_is_explicit: backing.is_some(), ..members })
    }

    fn declared_union(&mut self, syntax: &ast::Container<'a>, argument: Option<(Type, Span)>) -> Outcome<Members<'a>> {
        let tag = if syntax.infers_tag {
            let members = self.declared_enum(syntax, argument)?;
            let name = format!("@typeInfo({}).@\"union\".tag_type.?", self.pool.containers[self.frame.container].name);
            let file = self.frame.file;
            Some((
                self.query().add_defined_container(file, ContainerKind::Enum, Packing::Auto, &name, members),
                self.here,
            ))
        } else {
            argument
        };
        let fields = self.declared_fields(syntax)?;
        Ok(self.query().union_members(fields, tag)?)
    }

    /// `struct { A, B }`
    pub fn tuple_declaration(&mut self, syntax: &ast::Container<'a>) -> Outcome<Type> {
        let items = syntax.fields.iter().map(|field| {
            let Some(node) = field.ty else { return self.fail_as_broken() };
            let ty = self.evaluate_type(node)?;
            self.query().at(node.span, |query| query.check_embeddable(ty))?;
            Ok((ty, field.value.map(|node| self.evaluate_constant(node, ty)).transpose()?))
        });
        let items = items.collect::<Outcome<Vec<_>>>()?;
        Ok(self.pool.tuple_type(&items)?)
    }

    /// The default value of a field of type `ty`.
    pub fn evaluate_default(&mut self, node: Expr<'a>, ty: Type) -> Outcome<Value> {
        let value = self.evaluate_constant(node, ty)?;
        if self.pool.reaches_variable(value) {
            return self.fail("a default value cannot point to a comptime variable");
        }
        Ok(value)
    }
}
