//! Structs, enums, unions and opaque types, and the file itself.

use super::{Builder, Links};
use crate::diagnostic::Error;
use crate::source::Span;
use crate::syntax::ast::{
    Container, ContainerKind, ContainerLayout, Declaration, DeclarationKind, Expr, Field, Name, NodeKind, Tree,
};
use crate::syntax::token::{Kind, Token};

#[derive(Clone, Copy)]
pub enum Member<'a> {
    Declaration(&'a Declaration<'a>),
    Field(&'a WrittenField<'a>),
}

/// A field as the grammar sees it: a lone identifier is a type until the kind of container is known.
pub struct WrittenField<'a>(Field<'a>);

pub struct ContainerHead<'a> {
    pub keyword: Token,
    pub argument: Option<Expr<'a>>,
    pub infers_tag: bool,
}

impl<'a> Builder<'a> {
    pub fn field(
        &mut self,
        comptime: Option<Token>,
        (name, ty): (Option<Token>, Expr<'a>),
        alignment: Option<Expr<'a>>,
        value: Option<Expr<'a>>,
    ) -> &'a WrittenField<'a> {
        let caret = name.map_or(ty.span.start, |name| name.start);
        let end = value.or(alignment).unwrap_or(ty).span.end;
        let span = Span { start: comptime.map_or(caret, |keyword| keyword.start), caret, end };
        let name = name.map(|name| self.name(name));
        self.alloc(WrittenField(Field { span, name, is_comptime: comptime.is_some(), ty: Some(ty), alignment, value }))
    }

    pub fn container(
        &mut self,
        layout: Option<Token>,
        head: ContainerHead<'a>,
        members: Links<'a, Member<'a>>,
        close: Token,
    ) -> Expr<'a> {
        let span = head.keyword.within(layout.unwrap_or(head.keyword).start, close.end);
        let kind = match head.keyword.kind {
            Kind::Struct => ContainerKind::Struct,
            Kind::Enum => ContainerKind::Enum,
            Kind::Union => ContainerKind::Union,
            _ => ContainerKind::Opaque,
        };
        let container = self.plain_container(span, kind, &members.to_vec());
        (container.argument, container.infers_tag) = (head.argument, head.infers_tag);
        container.layout = match layout.map(|keyword| keyword.kind) {
            None => ContainerLayout::Auto,
            Some(Kind::Extern) => ContainerLayout::Extern,
            Some(_) => ContainerLayout::Packed,
        };
        self.node(span, NodeKind::Container(container))
    }

    pub fn tree(&mut self, members: &[Member<'a>]) -> Tree<'a> {
        let root = self.plain_container(
            Span::new(self.base, self.base + self.text.len() as u32),
            ContainerKind::Struct,
            members,
        );
        Tree { root, id_count: self.id_count, repairs: &[] }
    }

    fn plain_container(&mut self, span: Span, kind: ContainerKind, members: &[Member<'a>]) -> &'a mut Container<'a> {
        if !self.is_recovering {
            self.check_fields_are_together(members);
        }
        let mut declarations = Vec::with_capacity(members.len());
        let mut fields = Vec::new();
        let mut marker = None;
        for member in members {
            match *member {
                Member::Declaration(declaration) => declarations.push(*declaration),
                Member::Field(WrittenField(field)) => {
                    if let Some(marker) = marker.take() {
                        self.report(marker, "'_' must come after every field of the enum");
                    }
                    match (kind, field.name, field.ty.map(|ty| (ty.kind, ty.span))) {
                        (
                            ContainerKind::Enum,
                            None,
                            Some((NodeKind::Identifier { name: "_", quoted: false }, span)),
                        ) => {
                            marker = Some(span);
                            if let Some(value) = field.value {
                                self.report(value.span, "'_' stands for every other value, so it takes none");
                            }
                        }
                        (
                            ContainerKind::Enum | ContainerKind::Union,
                            None,
                            Some((NodeKind::Identifier { name, .. }, span)),
                        ) => {
                            fields.push(Field { name: Some(Name { text: name, span }), ty: None, ..*field });
                        }
                        _ => fields.push(*field),
                    }
                }
            }
        }
        // Stray text reads as the field of a tuple, which would cost the container its other members.
        if self.is_recovering && (!declarations.is_empty() || fields.iter().any(|field| field.name.is_some())) {
            fields.retain(|field| field.name.is_some());
        }
        let (fields, declarations) = (self.arena.alloc_slice_copy(&fields), self.arena.alloc_slice_copy(&declarations));
        let (id, is_open) = (self.id(), marker.is_some());
        self.alloc(Container {
            id,
            span,
            kind,
            layout: ContainerLayout::Auto,
            argument: None,
            infers_tag: false,
            is_open,
            fields,
            declarations,
        })
    }

    fn check_fields_are_together(&mut self, members: &[Member<'a>]) {
        let field_span =
            |member: &Member<'a>| if let Member::Field(field) = member { Some(field.0.span) } else { None };
        let Some(first) = members.iter().position(|member| field_span(member).is_some()) else { return };
        let intruder = members.iter().enumerate().skip(first).find_map(|(index, member)| match member {
            Member::Declaration(declaration) if !matches!(declaration.kind, DeclarationKind::Invalid(_)) => {
                Some((index, declaration.span))
            }
            _ => None,
        });
        if let Some((index, span)) = intruder
            && let Some(later) = members[index..].iter().find_map(field_span)
        {
            let error = Error::new(span, "a declaration cannot stand between two fields");
            self.errors.push(error.note(later, "move this field up, or the declaration down"));
        }
    }
}
