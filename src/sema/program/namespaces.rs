//! Container types as analysis knows them: their identity, where they come from, and their declarations.

use rustc_hash::FxHashMap;

use crate::budget::steps;
use crate::index::Id;
use crate::pool::{
    Container, ContainerId, ContainerKind, DeclarationId, Layout, Members, Packing, Type, TypeKind, Value,
};
use crate::sema::Query;
use crate::sema::program::Task;
use crate::sema::program::declarations::Declaration;
use crate::sema::program::files::FileId;
use crate::sema::program::lazy::Lazy;
use crate::source::Span;
use crate::syntax::ast::{self, DeclarationKind, Modifier};

/// A type's name stops growing here, since names of generic types nest.
const MAX_NAME_BYTES: usize = 1024;
/// So many are quicker to search than to index.
const FEW_DECLARATIONS: usize = 32;

/// What analysis knows of a container besides its fields.
pub struct Namespace<'a> {
    pub ty: Type,
    pub name: &'a str,
    /// `None` for a type that a builtin or an anonymous literal made.
    pub syntax: Option<&'a ast::Container<'a>>,
    pub file: FileId,
    pub parent: Option<ContainerId>,
    pub captures: &'a [Capture],
    /// For a file of Zig's own library, the embedded file whose public declarations come first.
    pub(super) overlay: Option<Type>,
    first_declaration: DeclarationId,
    /// Built by the first lookup, unless there are few.
    by_name: FxHashMap<&'a str, u32>,
    pub members: Lazy<()>,
    pub layout: Lazy<&'a Layout<'a>>,
    /// The default values of fields, by position.
    pub defaults: FxHashMap<usize, Lazy<Value>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Capture {
    Value(Value),
    /// A run-time value or a variable, of which only the type can be used.
    Runtime(Type),
    Container(ContainerId),
    /// What an editor's index has to do without.
    Unknown,
}

/// Evaluating a type expression again gives the same type if this is the same.
#[derive(PartialEq, Eq, Hash)]
pub enum Identity<'a> {
    Declared(Span, Vec<Capture>),
    Built(Span, Packing, Members<'a>),
}

impl<'a> Query<'_, 'a> {
    /// Makes a type from its source, and queues what Zig analyses in every container that exists.
    pub fn declare_container(
        &mut self,
        syntax: &'a ast::Container<'a>,
        file: FileId,
        parent: Option<ContainerId>,
        captures: &'a [Capture],
        name: &str,
    ) -> Type {
        let packing = match syntax.layout {
            ast::ContainerLayout::Auto => Packing::Auto,
            ast::ContainerLayout::Extern => Packing::Extern,
            ast::ContainerLayout::Packed => Packing::Packed,
        };
        let container = self.add_container(file, container_kind(syntax), packing, name, syntax.span);
        let namespace = &mut self.program.namespaces[container];
        (namespace.syntax, namespace.parent, namespace.captures) = (Some(syntax), parent, captures);
        self.pool.hold(2 * syntax.declarations.len() * size_of::<Declaration>());
        for syntax in syntax.declarations {
            let declaration = self.program.declarations.push(Declaration::new(container, syntax));
            let is_root = match syntax.kind {
                DeclarationKind::Comptime(_) => true,
                DeclarationKind::Test { .. } => self.program.wants_test(declaration),
                _ => syntax.modifier == Modifier::Export,
            };
            if is_root {
                self.program.queue.push_back(Task::Declaration(declaration));
            }
        }
        self.program.namespaces[container].ty
    }

    /// Makes a type that has no source but its members. `file` is where that happens.
    pub fn add_defined_container(
        &mut self,
        file: FileId,
        kind: ContainerKind,
        packing: Packing,
        name: &str,
        members: Members<'a>,
    ) -> Type {
        let container = self.add_container(file, kind, packing, name, self.here);
        self.pool.containers[container].define(members);
        self.program.namespaces[container].ty
    }

    fn add_container(
        &mut self,
        file: FileId,
        kind: ContainerKind,
        packing: Packing,
        name: &str,
        span: Span,
    ) -> ContainerId {
        let name = self.program.arena.alloc_str(&name[..name.floor_char_boundary(MAX_NAME_BYTES)]);
        self.pool.budget.charge(steps::TYPE);
        self.pool.hold(2 * size_of::<(Container, Namespace, Identity)>());
        let container = self.pool.containers.push(Container::new(kind, packing, name, span));
        self.program.namespaces.push(Namespace {
            ty: self.pool.ty(TypeKind::Container(container)),
            syntax: None,
            name,
            file,
            parent: None,
            captures: &[],
            overlay: None,
            first_declaration: self.program.declarations.next_id(),
            by_name: FxHashMap::default(),
            members: Lazy::Pending,
            layout: Lazy::Pending,
            defaults: FxHashMap::default(),
        })
    }

    /// The declaration at a position in a container's source, or what an overlay puts in its place.
    pub fn nth_declaration(&mut self, container: ContainerId, index: u32) -> DeclarationId {
        let namespace = &self.program.namespaces[container];
        if namespace.overlay.is_some()
            && let Some(name) = self.declarations_of(namespace.ty)[index as usize].name()
            && let Some(replacement) = self.overlaid(container, name.text)
        {
            return replacement;
        }
        self.nth_own_declaration(container, index)
    }

    /// Parses the declaration if that was deferred.
    fn nth_own_declaration(&mut self, container: ContainerId, index: u32) -> DeclarationId {
        let namespace = &self.program.namespaces[container];
        let id = DeclarationId::from_index(namespace.first_declaration.index() + index as usize);
        if let syntax @ ast::Declaration { kind: DeclarationKind::Deferred(_), .. } =
            self.program.declarations[id].syntax
            && let Some(container) = namespace.syntax
        {
            self.program.declarations[id].syntax = self.parse_deferred(namespace.file, container.id, syntax);
        }
        id
    }

    /// The declarations of a type as they are written, some of which may not be parsed yet.
    pub fn declarations_of(&self, ty: Type) -> &'a [ast::Declaration<'a>] {
        let syntax = self.pool.container_id(ty).and_then(|container| self.program.namespaces[container].syntax);
        syntax.map_or(&[], |syntax| syntax.declarations)
    }

    /// The declaration of `ty` with this name, public or not.
    pub fn find_declaration(&mut self, ty: Type, name: &str) -> Option<DeclarationId> {
        self.overlaid(self.pool.container_id(ty)?, name).or_else(|| self.find_own_declaration(ty, name))
    }

    /// The same, without regard to an overlay.
    pub(super) fn find_own_declaration(&mut self, ty: Type, name: &str) -> Option<DeclarationId> {
        let (container, declarations) = (self.pool.container_id(ty)?, self.declarations_of(ty));
        let mut names =
            declarations.iter().enumerate().filter_map(|(index, syntax)| Some((syntax.name()?.text, index)));
        let index = if declarations.len() <= FEW_DECLARATIONS {
            names.rfind(|&(declared, _)| declared == name)?.1 as u32
        } else {
            let by_name = &mut self.program.namespaces[container].by_name;
            if by_name.is_empty() {
                by_name.reserve(declarations.len());
                by_name.extend(names.map(|(declared, index)| (declared, index as u32)));
            }
            *by_name.get(name)?
        };
        Some(self.nth_own_declaration(container, index))
    }
}

/// The pool's name for the keyword of a container.
pub fn container_kind(syntax: &ast::Container) -> ContainerKind {
    match syntax.kind {
        ast::ContainerKind::Struct => ContainerKind::Struct,
        ast::ContainerKind::Enum => ContainerKind::Enum,
        ast::ContainerKind::Union => ContainerKind::Union,
        ast::ContainerKind::Opaque => ContainerKind::Opaque,
    }
}
