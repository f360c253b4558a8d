//! The members of a container, and the shape that each kind of container must have.

use super::Definition;
use super::resolver::{Resolver, repeats};
use crate::diagnostic::Error;
use crate::source::Span;
use crate::syntax::ast::{
    Container, ContainerKind, ContainerLayout, Declaration, DeclarationKind, Expr, Field, Name, NodeKind,
};

impl<'a> Resolver<'a> {
    /// What a file has besides its declarations, which are in scope already.
    pub fn file_fields(&mut self, root: &Container<'a>) {
        match root.fields.iter().find(|field| field.name.is_none()) {
            Some(field) => {
                self.in_frame(root.id, |this| {
                    this.reject(field_type_span(field), "a field of a file is written 'name: Type'");
                });
                root.fields.iter().for_each(|field| self.account_for_repairs(root.id, field.span));
                self.fields(&Container { fields: &[], ..*root });
            }
            None => self.fields(root),
        }
    }

    pub fn container(&mut self, container: &Container<'a>) {
        if container.fields.iter().any(|field| field.name.is_none()) {
            // A tuple type has no identity and no scope: its fields are expressions of the code around it.
            self.check_shape(container);
            return self.at_comptime(|this| {
                this.values(container.fields.iter().flat_map(|field| [field.ty, field.value]).flatten())
            });
        }
        self.captures.push(Vec::new());
        self.scoped(|this| {
            this.declare_members(container);
            this.fields(container);
            container.declarations.iter().for_each(|declaration| this.declaration(declaration));
            this.provide_for_deferred(container);
            this.account_for_repairs(container.id, container.span);
        });
        if let Some(captures) = self.captures.pop().filter(|captures| !captures.is_empty()) {
            self.resolution.captures.insert(container.id, captures);
        }
    }

    fn fields(&mut self, container: &Container<'a>) {
        self.in_frame(container.id, |this| {
            this.check_names_differ(container);
            this.check_shape(container);
            this.values(container.argument);
            this.values(container.fields.iter().flat_map(|field| [field.ty, field.alignment, field.value]).flatten());
        });
        container.fields.iter().for_each(|field| self.account_for_repairs(container.id, field.span));
        self.note_definitions(|| container.fields.iter().filter_map(|field| Definition::of_field(container, field)));
    }

    pub fn declare_members(&mut self, container: &Container<'a>) {
        self.scopes.reserve(container.declarations.len());
        for (index, declaration) in container.declarations.iter().enumerate() {
            declaration.name().into_iter().for_each(|name| self.declare_member(name, index));
        }
        let declared = container.declarations.iter().filter_map(Definition::of_declaration);
        self.note_definitions(|| declared.map(|definition| definition.within(container.span)));
    }

    fn check_names_differ(&mut self, container: &Container<'a>) {
        let fields = container.fields.iter().filter_map(|field| field.name);
        for (first, name) in repeats(fields.chain(container.declarations.iter().filter_map(Declaration::name))) {
            self.fail(
                Error::new(first, format!("two members are named '{}'", name.text))
                    .note(name.span, "the other is here"),
            );
        }
        let strings = container.declarations.iter().filter_map(|declaration| test_name(declaration, true));
        let identifiers = container.declarations.iter().filter_map(|declaration| test_name(declaration, false));
        for (first, name) in repeats(strings).into_iter().chain(repeats(identifiers)) {
            self.report_and_continue(
                Error::new(first, format!("two tests are named '{}'", name.text)).note(name.span, "the other is here"),
            );
        }
    }

    fn check_shape(&mut self, container: &Container<'a>) {
        let problem = match container.kind {
            ContainerKind::Struct if container.fields.iter().any(|field| field.name.is_none()) => {
                check_tuple(container)
            }
            ContainerKind::Struct => check_struct(container),
            ContainerKind::Enum => check_enum(container),
            ContainerKind::Union => check_union(container),
            ContainerKind::Opaque => check_opaque(container),
        };
        if let Err(error) = problem {
            self.fail(error);
        }
    }
}

fn test_name<'a>(declaration: &Declaration<'a>, is_string: bool) -> Option<Name<'a>> {
    let DeclarationKind::Test { name: Some(name), .. } = declaration.kind else { return None };
    match name.kind {
        NodeKind::String(bytes) if is_string => Some(Name { text: str::from_utf8(bytes).ok()?, span: name.span }),
        NodeKind::Identifier { name: text, .. } if !is_string => Some(Name { text, span: name.span }),
        _ => None,
    }
}

/// Fails if there is an offender.
fn forbid(offender: Option<Span>, message: &str) -> Result<(), Error> {
    offender.map_or(Ok(()), |span| Err(Error::new(span, message)))
}

fn span_of(node: Option<Expr<'_>>) -> Option<Span> {
    node.map(|node| node.span)
}

fn field_type_span(field: &Field<'_>) -> Span {
    span_of(field.ty).unwrap_or(field.span)
}

fn comptime_keyword(field: &Field<'_>) -> Option<Span> {
    field.is_comptime.then(|| field.span.at(field.span.start))
}

fn layout_keyword(container: &Container<'_>) -> Option<Span> {
    (container.layout != ContainerLayout::Auto).then(|| container.span.at(container.span.start))
}

fn check_struct(container: &Container<'_>) -> Result<(), Error> {
    let is_packed = container.layout == ContainerLayout::Packed;
    if !is_packed {
        forbid(span_of(container.argument), "only a packed struct has a backing integer")?;
    }
    for field in container.fields {
        if container.layout != ContainerLayout::Auto {
            forbid(comptime_keyword(field), "a packed or extern struct has no comptime fields")?;
        }
        if field.value.is_none() {
            forbid(comptime_keyword(field), "a comptime field needs a value")?;
        }
        if is_packed {
            forbid(span_of(field.alignment), "the fields of a packed struct have no alignment of their own")?;
        }
    }
    Ok(())
}

fn check_tuple(container: &Container<'_>) -> Result<(), Error> {
    if container.layout != ContainerLayout::Auto {
        return Err(Error::new(container.span, "a tuple cannot be packed or extern"));
    }
    forbid(span_of(container.argument), "a tuple has no backing integer")?;
    forbid(container.declarations.first().map(|declaration| declaration.span), "a tuple holds no declarations")?;
    for field in container.fields {
        forbid(field.name.map(|name| name.span), "either every field has a name, or none has")?;
        if field.alignment.is_some() {
            return Err(Error::new(field.span, "the fields of a tuple have no alignment of their own"));
        }
        if field.value.is_none() {
            forbid(comptime_keyword(field), "a comptime field needs a value")?;
        } else if !field.is_comptime {
            return Err(Error::new(field.span, "only a comptime field of a tuple has a value"));
        }
    }
    Ok(())
}

fn check_enum(container: &Container<'_>) -> Result<(), Error> {
    forbid(layout_keyword(container), "an enum cannot be packed or extern; give it a tag type, as in 'enum(u32)'")?;
    let has_tag_type = container.argument.is_some();
    for field in container.fields {
        forbid(comptime_keyword(field), "an enum has no comptime fields")?;
        if field.name.is_none() {
            return Err(Error::new(field_type_span(field), "a field of an enum is a name"));
        }
        forbid(span_of(field.ty), "a field of an enum has no type; 'union(enum)' gives each field one")?;
        forbid(span_of(field.alignment), "a field of an enum has no alignment")?;
        if field.value.is_some() && !has_tag_type {
            return Err(Error::new(container.span, "an enum with values needs a tag type, as in 'enum(u32)'"));
        }
    }
    if container.is_open && !has_tag_type {
        return Err(Error::new(container.span, "an enum that ends in '_' needs a tag type, as in 'enum(u32)'"));
    }
    Ok(())
}

fn check_union(container: &Container<'_>) -> Result<(), Error> {
    let tag = match container.layout {
        ContainerLayout::Auto => None,
        _ if container.infers_tag => Some(container.span.at(container.span.caret + "union(".len() as u32)),
        ContainerLayout::Extern => span_of(container.argument),
        ContainerLayout::Packed => None,
    };
    forbid(tag, "a packed or extern union has no tag")?;
    container.fields.iter().try_for_each(|field| check_union_field(container, field))
}

fn check_union_field(container: &Container<'_>, field: &Field<'_>) -> Result<(), Error> {
    forbid(comptime_keyword(field), "a union has no comptime fields")?;
    if field.name.is_none() {
        return Err(Error::new(field_type_span(field), "a field of a union is written 'name: Type'"));
    }
    let is_tagged = container.infers_tag || (container.argument.is_some() && container.layout == ContainerLayout::Auto);
    if field.ty.is_none() && !is_tagged {
        return Err(Error::new(field.span, "a field of an untagged union needs a type"));
    }
    if container.layout == ContainerLayout::Packed {
        forbid(span_of(field.alignment), "the fields of a packed union have no alignment of their own")?;
    }
    let has_values = container.infers_tag && container.argument.is_some();
    if field.value.is_some() && !has_values {
        return Err(Error::new(container.span, "a union gives values to its tags only as 'union(enum(T))'"));
    }
    Ok(())
}

fn check_opaque(container: &Container<'_>) -> Result<(), Error> {
    forbid(layout_keyword(container), "an opaque type cannot be packed or extern")?;
    forbid(container.fields.first().map(|field| field.span), "an opaque type has no fields")
}
