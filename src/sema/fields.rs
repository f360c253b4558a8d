//! The fields of structs, enums and unions, evaluated when something first needs them.

use dashu_int::IBig;
use rustc_hash::FxHashMap;

use super::{Exit, Outcome, Sema};
use crate::diagnostic::Error;
use crate::pool::{Body, ContainerId, ContainerKind, Field, Packing, Type, Value};
use crate::source::Span;
use crate::syntax::ast;

impl<'a> Sema<'a> {
    /// The body of a container or a tuple. Other types have an empty one.
    pub(super) fn body(&mut self, ty: Type) -> Outcome<Body<'a>> {
        if let Some(container) = self.pool.container_id(ty) {
            self.lazily(
                |sema| &mut sema.namespaces[container].fields,
                |sema| format!("the list of fields of {}", sema.show(ty)),
                |sema| sema.define_container(container),
            )?;
        }
        Ok(self.pool.body(ty))
    }

    pub(super) fn fields(&mut self, ty: Type) -> Outcome<&'a [Field<'a>]> {
        Ok(self.body(ty)?.fields)
    }

    pub(super) fn find_field(&mut self, ty: Type, name: &str) -> Outcome<Option<usize>> {
        self.body(ty)?;
        Ok(self.pool.field_named(ty, name))
    }

    fn define_container(&mut self, container: ContainerId) -> Outcome<()> {
        let frame = self.container_frame(container);
        let syntax = self.namespaces[container].syntax.ok_or(Exit::Failed)?;
        if self.files.resolution(frame.file).is_broken(syntax.id) {
            return Err(Exit::Failed);
        }
        let (kind, packing) = (self.pool.containers[container].kind, self.pool.containers[container].packing);
        let body = self.in_unit(frame, syntax.span, |sema| {
            let argument = syntax.argument.map(|node| Ok((sema.evaluate_type(node)?, node.span))).transpose()?;
            match kind {
                ContainerKind::Opaque => Ok(Body::default()),
                ContainerKind::Enum => sema.declared_enum(syntax, argument),
                ContainerKind::Union if packing == Packing::Auto => sema.declared_union(syntax, argument),
                ContainerKind::Struct | ContainerKind::Union => {
                    let fields = sema.declared_fields(syntax)?;
                    sema.record_body(kind, packing, fields, argument)
                }
            }
        })?;
        self.pool.containers[container].define(body);
        Ok(())
    }

    fn declared_fields(&mut self, syntax: &ast::Container<'a>) -> Outcome<&'a [Field<'a>]> {
        let fields = syntax.fields.iter().map(|field| {
            let ty = field.ty.map_or(Ok(Type::VOID), |node| self.evaluate_type(node))?;
            let default = field.value.filter(|_| field.is_comptime).map(|node| self.evaluate_constant(node, ty));
            Ok(Field {
                default: default.transpose()?,
                is_comptime: field.is_comptime,
                alignment: field.alignment.map(|node| self.evaluate_alignment(node)).transpose()?,
                span: field.span,
                ..Field::new(field.name.map_or("", |name| name.text), ty)
            })
        });
        let fields = fields.collect::<Outcome<Vec<_>>>()?;
        Ok(self.arena.alloc_slice_copy(&fields))
    }

    /// The body of a struct, or of a union without a tag. `backing` is the integer type that the source names.
    pub(super) fn record_body(
        &mut self,
        kind: ContainerKind,
        packing: Packing,
        fields: &'a [Field<'a>],
        backing: Option<(Type, Span)>,
    ) -> Outcome<Body<'a>> {
        if kind == ContainerKind::Union && fields.is_empty() {
            return self.fail("an extern or packed union needs at least one field");
        }
        let body = Body { fields, backing_is_explicit: backing.is_some(), ..Body::default() };
        if packing != Packing::Packed {
            return Ok(body);
        }
        let bits = self.packed_width(kind, fields, backing)?;
        let Some((backing, span)) = backing else {
            let Ok(bits) = u16::try_from(bits) else {
                return self.fail(format!("the fields have {bits} bits, but an integer has at most 65535"));
            };
            return Ok(Body { backing: Some(self.pool.unsigned_type(bits)), ..body });
        };
        match self.pool.as_int(backing) {
            Some(int) if u64::from(int.bits) == bits => Ok(Body { backing: Some(backing), ..body }),
            Some(int) => self.fail(format!("the fields have {bits} bits, but {} has {}", self.show(backing), int.bits)),
            None => self.fail_expected(span, "an integer type", backing),
        }
    }

    fn packed_width(&mut self, kind: ContainerKind, fields: &[Field], backing: Option<(Type, Span)>) -> Outcome<u64> {
        let mut total = backing.and_then(|backing| self.pool.as_int(backing.0)).map(|int| u64::from(int.bits));
        total = total.filter(|_| kind == ContainerKind::Union);
        for field in fields {
            let bits = self.at(self.field_type_span(field), |sema| sema.packed_field_bits(field.ty))?;
            total = match (kind, total) {
                (ContainerKind::Union, Some(expected)) if expected != bits => {
                    let message =
                        format!("this field has {bits} bits, but each field of this packed union must have {expected}");
                    return self.fail_at(self.field_type_span(field), message);
                }
                (ContainerKind::Union, _) => Some(bits),
                _ => Some(total.unwrap_or(0) + bits),
            };
        }
        Ok(total.unwrap_or(0))
    }

    /// Where the type of a field of the current container is written, or else the current point.
    pub(super) fn field_type_span(&self, field: &Field) -> Span {
        let fields = self.namespaces[self.frame.container].syntax.map_or(&[][..], |syntax| syntax.fields);
        let position = fields.binary_search_by_key(&field.span.start, |written| written.span.start);
        position
            .map(|position| &fields[position])
            .map_or(self.here, |written| written.ty.map_or(written.span, |ty| ty.span))
    }

    fn declared_enum(&mut self, syntax: &ast::Container<'a>, backing: Option<(Type, Span)>) -> Outcome<Body<'a>> {
        let count = syntax.fields.len() as u64;
        let integer_type = match backing {
            Some((ty, span)) => self.at(span, |sema| sema.check_enum_backing(ty, count, syntax.is_open))?,
            None if count == 0 => Type::NORETURN,
            None => self.pool.unsigned_type_holding(count - 1),
        };
        let mut next = IBig::ZERO;
        let mut fields = Vec::with_capacity(syntax.fields.len());
        for field in syntax.fields {
            let value = match field.value {
                Some(node) => self.evaluate_defined(node, integer_type)?,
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
        let body = self.enum_body(&fields, value_spans, integer_type, syntax.is_open)?;
        Ok(Body { backing_is_explicit: backing.is_some(), ..body })
    }

    pub(super) fn check_enum_backing(&mut self, ty: Type, field_count: u64, is_open: bool) -> Outcome<Type> {
        match (ty == Type::NORETURN, field_count == 0 && !is_open) {
            (true, true) => Ok(ty),
            (true, false) => self.fail("an enum that has values cannot be backed by 'noreturn'"),
            (false, _) if self.pool.as_int(ty).is_none() => self.fail_expected(self.here, "a sized integer type", ty),
            (false, true) => self.fail("an enum without values must be backed by 'noreturn'"),
            (false, false) => Ok(ty),
        }
    }

    pub(super) fn enum_body(
        &mut self,
        fields: &[Field<'a>],
        value_spans: impl Iterator<Item = Span>,
        backing: Type,
        is_open: bool,
    ) -> Outcome<Body<'a>> {
        let mut taken = FxHashMap::default();
        for (field, span) in fields.iter().zip(value_spans) {
            if let Some(earlier) = taken.insert(field.default, field) {
                let error = Error::new(span, format!("'{}' has the same value as '{}'", field.name, earlier.name));
                return self.raise(error.note(earlier.span, "the value is first used here"));
            }
        }
        let bits = self.pool.as_int(backing).map_or(u32::MAX, |int| int.bits.into());
        if is_open && 1_usize.checked_shl(bits) == Some(fields.len()) {
            return self.fail("this enum names every value of its integer type, so it cannot be non-exhaustive");
        }
        let fields = self.arena.alloc_slice_copy(fields);
        Ok(Body { fields, backing: Some(backing), backing_is_explicit: true, tag: None, is_open })
    }

    fn declared_union(&mut self, syntax: &ast::Container<'a>, argument: Option<(Type, Span)>) -> Outcome<Body<'a>> {
        let tag = if syntax.infers_tag {
            let body = self.declared_enum(syntax, argument)?;
            let name = format!("@typeInfo({}).@\"union\".tag_type.?", self.pool.containers[self.frame.container].name);
            Some((self.add_defined_container(ContainerKind::Enum, Packing::Auto, &name, body), self.here))
        } else {
            argument
        };
        let fields = self.declared_fields(syntax)?;
        self.union_body(fields, tag)
    }

    /// The body of a union that is neither extern nor packed.
    pub(super) fn union_body(&mut self, fields: &'a [Field<'a>], tag: Option<(Type, Span)>) -> Outcome<Body<'a>> {
        let body = Body { fields, tag: tag.map(|tag| tag.0), ..Body::default() };
        let Some((tag, span)) = tag else { return Ok(body) };
        if !self.pool.is_enum(tag) {
            return self.fail_expected(span, "an enum type", tag);
        }
        let names = self.fields(tag)?;
        let span_of = |field: &Field, fallback| if field.span == Span::default() { fallback } else { field.span };
        if let Some(field) = fields.iter().find(|field| self.pool.field_named(tag, field.name).is_none()) {
            let error =
                Error::new(span_of(field, self.here), format!("{} has no field '{}'", self.show(tag), field.name));
            return self.raise(self.with_declaration(error, tag));
        }
        if fields.len() < names.len()
            && let Some(name) = names.iter().find(|name| fields.iter().all(|field| field.name != name.name))
        {
            let error = Error::new(self.here, format!("this union has no field for the tag '{}'", name.name));
            return self.raise(error.note(name.span, "the tag is declared here"));
        }
        match fields.iter().zip(names).find(|(field, name)| field.name != name.name) {
            Some((field, _)) => {
                let error =
                    Error::new(self.here, format!("the fields are not in the order of the tags of {}", self.show(tag)));
                self.raise(error.note(field.span, "this is the first that is out of place"))
            }
            None => Ok(body),
        }
    }

    /// `struct { A, B }`
    pub(super) fn tuple_declaration(&mut self, syntax: &ast::Container<'a>) -> Outcome<Type> {
        let items = syntax.fields.iter().map(|field| {
            let node = field.ty.ok_or(Exit::Failed)?;
            let ty = self.evaluate_type(node)?;
            self.at(node.span, |sema| sema.check_embeddable(ty))?;
            Ok((ty, field.value.map(|node| self.evaluate_constant(node, ty)).transpose()?))
        });
        let items = items.collect::<Outcome<Vec<_>>>()?;
        Ok(self.pool.tuple_type(&items))
    }

    /// The default value of a field of a struct or a tuple whose fields are known.
    pub(super) fn field_default(&mut self, ty: Type, index: usize) -> Outcome<Option<Value>> {
        let field = self.pool.fields(ty)[index];
        let container = self.pool.container_id(ty).filter(|_| field.default.is_none());
        let written = container.and_then(|container| self.namespaces[container].syntax?.fields[index].value);
        let (Some(container), Some(node)) = (container, written) else { return Ok(field.default) };
        let value = self.lazily(
            |sema| sema.namespaces[container].defaults.entry(index).or_default(),
            |_| format!("the default value of '{}'", field.name),
            |sema| {
                sema.in_unit(sema.container_frame(container), node.span, |sema| {
                    let value = sema.evaluate_constant(node, field.ty)?;
                    if sema.pool.reaches_variable(value) {
                        return sema.fail("a default value cannot point to a comptime variable");
                    }
                    Ok(value)
                })
            },
        );
        value.map(Some)
    }
}
