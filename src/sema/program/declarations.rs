//! Container-level declarations, each analysed on first use.

use crate::pool::{Address, Base, ContainerId, DeclarationId, Pointer, Value};
use crate::sema::body::frame::Frame;
use crate::sema::program::Task;
use crate::sema::program::files::FileId;
use crate::sema::program::lazy::Lazy;
use crate::sema::{Answer, Body, Outcome, Program, Query};
use crate::syntax::ast::{self, DeclarationKind, Expr, Modifier, NodeKind};

pub struct Declaration<'a> {
    pub container: ContainerId,
    pub syntax: &'a ast::Declaration<'a>,
    /// The type of its address. It comes first if the type is written, so that the value may point to itself.
    pointer: Lazy<Pointer>,
    /// A constant's value, a function, or a variable's initialiser.
    value: Lazy<Value>,
    is_address_taken: bool,
}

impl<'a> Declaration<'a> {
    /// A declaration of which nothing is evaluated yet.
    pub fn new(container: ContainerId, syntax: &'a ast::Declaration<'a>) -> Self {
        Self { container, syntax, pointer: Lazy::Pending, value: Lazy::Pending, is_address_taken: false }
    }

    /// Whether its value has been asked for.
    pub fn is_evaluated(&self) -> bool {
        !matches!(self.value, Lazy::Pending)
    }

    /// Whether its contents are unknown at comptime.
    pub fn is_memory(&self) -> bool {
        matches!(self.syntax.kind, DeclarationKind::Variable(variable) if !variable.is_const || variable.value.is_none())
    }
}

impl<'a> Program<'a> {
    /// The name without its container's.
    pub fn declaration_name(&self, declaration: DeclarationId) -> String {
        let syntax = self.declarations[declaration].syntax;
        match (syntax.name(), syntax.kind) {
            (Some(name), _) => name.text.into(),
            (_, DeclarationKind::Test { name, .. }) => match name.map(|name| name.kind) {
                Some(NodeKind::String(text)) => format!("test.{}", String::from_utf8_lossy(text)),
                Some(NodeKind::Identifier { name, .. }) => format!("decltest.{name}"),
                _ => "test".into(),
            },
            _ => "comptime".into(),
        }
    }

    /// The name with its container's.
    pub fn qualified_name(&self, declaration: DeclarationId) -> String {
        let container = &self.namespaces[self.declarations[declaration].container];
        format!("{}.{}", container.name, self.declaration_name(declaration))
    }

    /// The file that has a declaration.
    pub fn file_of(&self, declaration: DeclarationId) -> FileId {
        self.namespaces[self.declarations[declaration].container].file
    }

    /// `None` unless the declaration is a function. A test has none.
    pub fn prototype(&self, declaration: DeclarationId) -> Option<&'a ast::Prototype<'a>> {
        match self.declarations[declaration].syntax.kind {
            DeclarationKind::Function { prototype, .. } => Some(prototype),
            _ => None,
        }
    }

    /// Those of a function's prototype.
    pub fn written_parameters(&self, function: DeclarationId) -> &'a [ast::Parameter<'a>] {
        self.prototype(function).map_or(&[], |prototype| prototype.parameters)
    }

    /// The block of a function or a test. An `extern` function has none.
    pub fn function_body(&self, declaration: DeclarationId) -> Option<Expr<'a>> {
        match self.declarations[declaration].syntax.kind {
            DeclarationKind::Function { body, .. } => body,
            DeclarationKind::Test { body, .. } => Some(body),
            _ => None,
        }
    }
}

impl<'a> Query<'_, 'a> {
    /// Evaluates some of a declaration's source, unless an earlier stage found it broken.
    pub fn in_declaration<T>(
        &mut self,
        id: DeclarationId,
        work: impl FnOnce(&mut Body<'_, 'a>) -> Outcome<T>,
    ) -> Answer<T> {
        let (frame, syntax) = (Frame::of_declaration(self.program, id), self.program.declarations[id].syntax);
        if self.program.is_ruled_out(frame.file, syntax.id) {
            self.program.note_skipped(frame.file, syntax.span);
            return Err(self.program.reports.earlier());
        }
        self.evaluating(frame, syntax.span, work)
    }

    /// Analyses a declaration for its own sake.
    pub(super) fn analyze_declaration(&mut self, id: DeclarationId) -> Answer<()> {
        let syntax = self.program.declarations[id].syntax;
        match syntax.kind {
            DeclarationKind::Comptime(block) => return self.in_declaration(id, |body| body.statement(block)),
            DeclarationKind::Test { .. } => return self.add_test(id),
            _ => {}
        }
        let pointer = self.declaration_pointer(id)?;
        if syntax.modifier != Modifier::Extern {
            let value = self.declaration_value(id)?;
            self.queue_function(value)?;
        }
        if syntax.modifier != Modifier::Export {
            return Ok(());
        }
        let name = self.program.declaration_name(id);
        self.in_declaration(id, |body| {
            let address = body.pointer_at(pointer, Address::of(Base::Declaration(id)));
            body.export(address, name)
        })
    }

    /// A constant's value, a function, or a variable's initialiser.
    pub fn declaration_value(&mut self, id: DeclarationId) -> Answer<Value> {
        self.lazily(
            |program| &mut program.declarations[id].value,
            |query| format!("the value of '{}'", query.program.declaration_name(id)),
            |query| {
                query
                    .in_declaration(id, |body| body.evaluate_declaration(id))
                    .inspect_err(|_| query.note_skipped_declaration(id))
            },
        )
    }

    /// What `&declaration` points to, and with which qualifiers.
    pub fn declaration_pointer(&mut self, id: DeclarationId) -> Answer<Pointer> {
        self.lazily(
            |program| &mut program.declarations[id].pointer,
            |query| format!("the type of '{}'", query.program.declaration_name(id)),
            |query| match query.program.declarations[id].syntax.kind {
                DeclarationKind::Variable(variable) => {
                    let inferred = if variable.ty.is_none() { Some(query.declaration_value(id)?) } else { None };
                    let pointer = query.in_declaration(id, |body| body.variable_pointer(id, variable, inferred));
                    pointer.inspect_err(|_| query.note_skipped_declaration(id))
                }
                kind => {
                    let function = query.declaration_value(id)?;
                    let alignment = match kind {
                        DeclarationKind::Function { prototype, .. } if prototype.placement.alignment.is_some() => {
                            query.in_declaration(id, |body| body.function_alignment(prototype))?
                        }
                        _ => None,
                    };
                    Ok(Pointer { alignment, ..Pointer::to_const(query.pool.type_of(function)) })
                }
            },
        )
    }

    fn note_skipped_declaration(&mut self, id: DeclarationId) {
        self.program.note_skipped(self.program.file_of(id), self.program.declarations[id].syntax.span);
    }

    /// The type of `&declaration`. As in Zig, taking that address also has the declaration analysed.
    pub fn take_address(&mut self, id: DeclarationId) -> Answer<Pointer> {
        let pointer = self.declaration_pointer(id)?;
        let declaration = &mut self.program.declarations[id];
        let is_queued = declaration.is_address_taken || declaration.syntax.modifier == Modifier::Export;
        declaration.is_address_taken = true;
        if !is_queued {
            self.program.queue.push_back(Task::Declaration(id));
        }
        Ok(pointer)
    }
}
