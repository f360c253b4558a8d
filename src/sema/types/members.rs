//! The fields of structs, enums and unions, evaluated when something first needs them.

use crate::pool::{ContainerId, Field, Resolved, Type, Value};
use crate::sema::body::frame::Frame;
use crate::sema::{Answer, Query};
use crate::source::Span;

impl<'a> Query<'_, 'a> {
    /// The members of a container or a tuple. Other types have none.
    #[inline]
    pub fn members(&mut self, ty: Type) -> Answer<Resolved<'a>> {
        match self.pool.resolved(ty) {
            Some(resolved) => Ok(resolved),
            None => self.resolve_members(ty),
        }
    }

    #[cold]
    fn resolve_members(&mut self, ty: Type) -> Answer<Resolved<'a>> {
        let container = self.pool.container_id(ty).expect("only a container can be unresolved");
        self.lazily(
            |program| &mut program.namespaces[container].members,
            |query| format!("the list of fields of {}", query.show(ty)),
            |query| query.define_container(container),
        )?;
        Ok(self.pool.resolved(ty).expect("it is defined now"))
    }

    fn define_container(&mut self, container: ContainerId) -> Answer<()> {
        let frame = Frame::of_container(self.program, container);
        let syntax = self.program.namespaces[container].syntax.expect("a type without source is defined at once");
        if self.program.is_ruled_out(frame.file, syntax.id) {
            return Err(self.program.reports.earlier());
        }
        let members = self.evaluating(frame, syntax.span, |body| body.declared_members(syntax))?;
        self.pool.containers[container].define(members);
        Ok(())
    }

    /// The fields of a container or a tuple. Other types have none.
    pub fn fields(&mut self, ty: Type) -> Answer<&'a [Field<'a>]> {
        Ok(self.members(ty)?.fields)
    }

    /// The position of the field with this name.
    pub fn find_field(&mut self, ty: Type, name: &str) -> Answer<Option<usize>> {
        let members = self.members(ty)?;
        Ok(self.pool.field_named(members, name))
    }

    /// An enum itself, or the tag of a tagged union.
    pub fn enum_of(&mut self, ty: Type) -> Answer<Option<Type>> {
        if self.pool.is_union(ty) { Ok(self.members(ty)?.tag) } else { Ok(self.pool.is_enum(ty).then_some(ty)) }
    }

    /// The value of an enum's field, by its position.
    pub fn enum_value(&mut self, ty: Type, field: usize) -> Answer<Value> {
        let members = self.members(ty)?;
        Ok(self.pool.enum_value(members, field))
    }

    /// The default value of a field of a struct or a tuple, if it has one.
    pub fn field_default(&mut self, ty: Type, index: usize) -> Answer<Option<Value>> {
        let field = self.fields(ty)?[index];
        let (None, Some(container)) = (field.default, self.pool.container_id(ty)) else { return Ok(field.default) };
        let Some(node) = self.program.namespaces[container].syntax.and_then(|syntax| syntax.fields[index].value) else {
            return Ok(None);
        };
        let value = self.lazily(
            |program| program.namespaces[container].defaults.entry(index).or_default(),
            |_| format!("the default value of '{}'", field.name),
            |query| {
                let frame = Frame::of_container(query.program, container);
                query.evaluating(frame, node.span, |body| body.evaluate_default(node, field.ty))
            },
        );
        value.map(Some)
    }

    /// Where the type of a field is written in the source of `container`, or else the current point.
    pub(super) fn field_type_span(&self, container: ContainerId, field: &Field) -> Span {
        let fields = self.program.namespaces[container].syntax.map_or(&[][..], |syntax| syntax.fields);
        match fields.binary_search_by_key(&field.span.start, |written| written.span.start) {
            Ok(position) => fields[position].ty.map_or(fields[position].span, |ty| ty.span),
            Err(_) => self.here,
        }
    }
}
