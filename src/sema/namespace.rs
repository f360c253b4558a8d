//! Making container types: their identity, their names and their declarations.

use rustc_hash::FxHashMap;

use super::declaration::{Declaration, Lazy};
use super::files::FileId;
use super::frame::{Local, Naming};
use super::limits::TYPE_STEPS;
use super::{Exit, Operand, Outcome, Sema, Task};
use crate::diagnostic::Error;
use crate::index::Id;
use crate::pool::{Body, Container, ContainerId, ContainerKind, DeclarationId, Packing, Type, TypeKind, Value};
use crate::resolve::{Binding, Captured};
use crate::source::Span;
use crate::syntax::ast::{self, DeclarationKind, Modifier, NodeId};

/// A type's name stops growing here, since names of generic types nest.
const MAX_NAME_BYTES: usize = 1024;

/// What analysis knows of a container besides its fields.
pub struct Namespace<'a> {
    pub ty: Type,
    /// `None` for a type that a builtin or an anonymous literal made.
    pub syntax: Option<&'a ast::Container<'a>>,
    pub file: FileId,
    pub parent: Option<ContainerId>,
    pub captures: &'a [Capture],
    first_declaration: DeclarationId,
    /// Built by the first lookup.
    by_name: FxHashMap<&'a str, u32>,
    pub fields: Lazy<()>,
    pub layout: Lazy<()>,
    /// The default values of fields, by position.
    pub defaults: FxHashMap<usize, Lazy<Value>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Capture {
    Value(Value),
    /// A run-time value or a variable, of which only the type can be used.
    Runtime(Type),
    Container(ContainerId),
}

/// Evaluating a type expression again gives the same type if this is the same.
#[derive(PartialEq, Eq, Hash)]
pub enum Identity<'a> {
    Declared(Span, Vec<Capture>),
    Built(Span, Packing, Body<'a>),
}

impl<'a> Sema<'a> {
    pub(super) fn container_expression(&mut self, node: NodeId, syntax: &'a ast::Container<'a>) -> Outcome {
        if syntax.fields.iter().any(|field| field.name.is_none()) {
            let tuple = self.tuple_declaration(syntax)?;
            return Ok(self.type_operand(tuple));
        }
        let sources = self.files.resolution(self.frame.file).captures(syntax.id).to_vec();
        let captures = sources.into_iter().map(|source| self.capture(source)).collect::<Outcome<Vec<_>>>()?;
        let identity = Identity::Declared(syntax.span, captures.clone());
        if let Some(&ty) = self.identities.get(&identity) {
            return Ok(self.type_operand(ty));
        }
        let name = self.name_for_type(node, container_kind(syntax));
        let captures = self.arena.alloc_slice_copy(&captures);
        let ty = self.declare_container(syntax, self.frame.file, Some(self.frame.container), captures, &name);
        self.identities.insert(identity, ty);
        Ok(self.type_operand(ty))
    }

    fn capture(&mut self, source: Captured) -> Outcome<Capture> {
        match source {
            Captured::Outer(index) => Ok(self.namespaces[self.frame.container].captures[index as usize]),
            Captured::Container { depth } => Ok(Capture::Container(self.enclosing_container(depth))),
            Captured::Local(slot) => match self.frame.local(slot) {
                Local::Unbound => Err(Exit::Generic),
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

    pub(super) fn enclosing_container(&self, depth: u16) -> ContainerId {
        (0..depth).fold(self.frame.container, |inner, _| self.namespaces[inner].parent.unwrap_or(inner))
    }

    /// Makes a type from its source, and queues what Zig analyses in every container that exists.
    pub(super) fn declare_container(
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
        let container = self.add_container(container_kind(syntax), packing, name, syntax.span);
        let namespace = &mut self.namespaces[container];
        (namespace.syntax, namespace.file, namespace.parent, namespace.captures) =
            (Some(syntax), file, parent, captures);
        self.pool.hold(2 * syntax.declarations.len() * size_of::<Declaration>());
        for syntax in syntax.declarations {
            let declaration = self.declarations.push(Declaration::new(container, syntax));
            let is_root = match syntax.kind {
                DeclarationKind::Comptime(_) => true,
                DeclarationKind::Test { .. } => self.wants_test(declaration),
                _ => syntax.modifier == Modifier::Export,
            };
            if is_root {
                self.queue.push_back(Task::Declaration(declaration));
            }
        }
        self.namespaces[container].ty
    }

    /// Makes a type that has no source but its fields, or finds the one that this expression made before.
    pub(super) fn build_container(
        &mut self,
        node: NodeId,
        kind: ContainerKind,
        packing: Packing,
        body: Body<'a>,
    ) -> Type {
        let identity = Identity::Built(self.here, packing, body);
        if let Some(&ty) = self.identities.get(&identity) {
            return ty;
        }
        let name = self.name_for_type(node, kind);
        let ty = self.add_defined_container(kind, packing, &name, body);
        self.identities.insert(identity, ty);
        ty
    }

    pub(super) fn add_defined_container(
        &mut self,
        kind: ContainerKind,
        packing: Packing,
        name: &str,
        body: Body<'a>,
    ) -> Type {
        let container = self.add_container(kind, packing, name, self.here);
        self.pool.containers[container].define(body);
        self.namespaces[container].fields = Lazy::Done(());
        self.namespaces[container].ty
    }

    fn add_container(&mut self, kind: ContainerKind, packing: Packing, name: &str, span: Span) -> ContainerId {
        let name = self.arena.alloc_str(&name[..name.floor_char_boundary(MAX_NAME_BYTES)]);
        self.effort.steps += TYPE_STEPS;
        self.pool.hold(2 * size_of::<(Container, Namespace, Identity)>());
        let container = self.pool.containers.push(Container::new(kind, packing, name, span));
        self.namespaces.push(Namespace {
            ty: self.pool.ty(TypeKind::Container(container)),
            syntax: None,
            file: self.frame.file,
            parent: None,
            captures: &[],
            first_declaration: self.declarations.next_id(),
            by_name: FxHashMap::default(),
            fields: Default::default(),
            layout: Default::default(),
            defaults: FxHashMap::default(),
        })
    }

    fn name_for_type(&self, node: NodeId, kind: ContainerKind) -> String {
        let context = match self.frame.owner {
            Some(owner) => self.qualified_name(owner),
            None => self.pool.containers[self.frame.container].name.into(),
        };
        match self.frame.naming.filter(|naming| naming.0 == node).map(|naming| naming.1) {
            Some(Naming::Declaration) => context,
            Some(Naming::Local(name)) => format!("{context}.{name}"),
            Some(Naming::Call) => format!("{context}({})", self.argument_texts().join(",")),
            None => format!("{context}__{}_{}", kind.keyword(), self.namespaces.len()),
        }
    }

    /// The known arguments of the current call.
    fn argument_texts(&self) -> Vec<String> {
        let Some(prototype) = self.frame.owner.and_then(|owner| self.prototype(owner)) else { return Vec::new() };
        let texts = prototype.parameters.iter().filter_map(|parameter| {
            let Binding::Local(slot) = self.binding(parameter.binder?.id) else { return None };
            let Local::Value(argument) = self.frame.local(slot) else { return None };
            Some(self.pool.value_text(argument.value()?))
        });
        texts.collect()
    }

    /// Parses the declaration if that was deferred.
    pub(super) fn nth_declaration(&mut self, container: ContainerId, index: u32) -> DeclarationId {
        let namespace = &self.namespaces[container];
        let id = DeclarationId::from_index(namespace.first_declaration.index() + index as usize);
        if let syntax @ ast::Declaration { kind: DeclarationKind::Deferred(_), .. } = self.declarations[id].syntax {
            self.declarations[id].syntax = self.parse_deferred(namespace.file, syntax);
        }
        id
    }

    pub(super) fn declarations_of(&self, ty: Type) -> &'a [ast::Declaration<'a>] {
        let syntax = self.pool.container_id(ty).and_then(|container| self.namespaces[container].syntax);
        syntax.map_or(&[], |syntax| syntax.declarations)
    }

    /// The declaration of `ty` with this name, public or not.
    pub(super) fn find_declaration(&mut self, ty: Type, name: &str) -> Option<DeclarationId> {
        let (container, declarations) = (self.pool.container_id(ty)?, self.declarations_of(ty));
        let by_name = &mut self.namespaces[container].by_name;
        if by_name.is_empty() {
            by_name
                .extend(declarations.iter().zip(0..).filter_map(|(syntax, index)| Some((syntax.name()?.text, index))));
        }
        let index = *by_name.get(name)?;
        Some(self.nth_declaration(container, index))
    }
}

fn container_kind(syntax: &ast::Container) -> ContainerKind {
    match syntax.kind {
        ast::ContainerKind::Struct => ContainerKind::Struct,
        ast::ContainerKind::Enum => ContainerKind::Enum,
        ast::ContainerKind::Union => ContainerKind::Union,
        ast::ContainerKind::Opaque => ContainerKind::Opaque,
    }
}
