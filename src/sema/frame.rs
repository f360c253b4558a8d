//! The state of one analysis, and of one call within it.

use super::control::{Deferred, Label};
use super::emit::Builder;
use super::files::FileId;
use super::function::InstanceId;
use super::place::Place;
use super::{Operand, Outcome, Sema};
use crate::diagnostic;
use crate::index::Id;
use crate::ir::ValueId;
use crate::pool::{ContainerId, DeclarationId, Type};
use crate::resolve::{Binding, Slot};
use crate::source::Span;
use crate::syntax::ast::{Binder, NodeId};

/// The analysis of one declaration or function body, with the comptime and inline calls that it makes.
#[derive(Default)]
pub struct Unit {
    pub builder: Builder,
    pub instance: Option<InstanceId>,
    /// How many run-time branches and loops enclose the current point.
    pub runtime_depth: u32,
    /// Inside `@TypeOf`: the code is thrown away, so what it calls need not exist.
    pub is_hypothetical: bool,
    /// The latest instruction from which control leaves only by jumps.
    pub closed_construct: Option<ValueId>,
    pub branches: u64,
    /// The largest argument of `@setEvalBranchQuota` so far.
    pub branch_quota: u64,
}

pub struct Frame<'a> {
    pub file: FileId,
    pub container: ContainerId,
    /// The declaration whose code this is; `None` for the fields of the container.
    pub owner: Option<DeclarationId>,
    locals: Vec<Local>,
    pub labels: Vec<Label<'a>>,
    pub deferred: Vec<Deferred<'a>>,
    /// What `return` coerces to. An inline or comptime call returns through its first label.
    pub result: Option<Type>,
    pub is_inlined: bool,
    pub is_comptime: bool,
    /// What `@setRuntimeSafety` says, if it has been called in an enclosing block.
    pub safety: Option<bool>,
    /// A type expression, and how the type that it makes is to be named.
    pub naming: Option<(NodeId, Naming<'a>)>,
}

#[derive(Clone, Copy)]
pub enum Naming<'a> {
    /// After the declaration that it initialises.
    Declaration,
    /// After a local constant.
    Local(&'a str),
    /// After the call that returns it.
    Call,
}

#[derive(Clone, Copy)]
pub enum Local {
    /// A parameter while its prototype is evaluated without a call.
    Unbound,
    Value(Operand),
    /// A variable, by its address.
    Memory(Operand),
}

impl Frame<'_> {
    /// A frame for comptime code. Nothing is evaluated in the outermost one.
    pub fn outermost() -> Self {
        Self {
            file: FileId::from_index(0),
            container: ContainerId::from_index(0),
            owner: None,
            locals: Vec::new(),
            labels: Vec::new(),
            deferred: Vec::new(),
            result: None,
            is_inlined: false,
            is_comptime: true,
            safety: None,
            naming: None,
        }
    }

    pub fn local(&self, slot: Slot) -> Local {
        self.locals.get(slot.index()).copied().unwrap_or(Local::Unbound)
    }
}

impl<'a> Sema<'a> {
    pub(super) fn container_frame(&self, container: ContainerId) -> Frame<'a> {
        Frame { file: self.namespaces[container].file, container, ..Frame::outermost() }
    }

    pub(super) fn declaration_frame(&self, declaration: DeclarationId) -> Frame<'a> {
        Frame { owner: Some(declaration), ..self.container_frame(self.declarations[declaration].container) }
    }

    pub(super) fn binding(&self, node: NodeId) -> Binding {
        self.files.resolution(self.frame.file).binding(node)
    }

    pub(super) fn bind(&mut self, binder: Binder<'a>, local: Local) {
        match local {
            Local::Value(operand) => self.notice_binder(binder.name, Place::Value(operand)),
            Local::Memory(pointer) => self.notice_binder(binder.name, Place::Memory(pointer)),
            Local::Unbound => {}
        }
        if let Binding::Local(slot) = self.binding(binder.id) {
            let locals = &mut self.frame.locals;
            if locals.len() <= slot.index() {
                locals.resize(slot.index() + 1, Local::Unbound);
            }
            locals[slot.index()] = local;
        }
    }

    /// Runs `work` in another frame of the current unit.
    pub(super) fn in_frame<T>(&mut self, frame: &mut Frame<'a>, work: impl FnOnce(&mut Self) -> T) -> T {
        std::mem::swap(&mut self.frame, frame);
        let result = work(self);
        std::mem::swap(&mut self.frame, frame);
        result
    }

    /// Sets the current analysis aside to run another, which starts at `span`.
    pub(super) fn in_unit<T>(
        &mut self,
        mut frame: Frame<'a>,
        span: Span,
        work: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        let suspended = std::mem::take(&mut self.unit);
        let outer = diagnostic::current_declaration();
        diagnostic::set_current_declaration(span);
        let result = self.nested("needed here", |sema| sema.in_frame(&mut frame, |sema| sema.at(span, work)));
        diagnostic::set_current_declaration(outer);
        self.unit = suspended;
        result
    }

    /// Runs `work` with errors and instructions located at `span`.
    pub(super) fn at<T>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.here, span);
        let result = work(self);
        self.here = outer;
        result
    }

    /// Runs `work` in a comptime scope if `is_comptime`, and otherwise in the current one.
    pub(super) fn comptime_if<T>(&mut self, is_comptime: bool, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.frame.is_comptime;
        self.frame.is_comptime |= is_comptime;
        let result = work(self);
        self.frame.is_comptime = outer;
        result
    }
}
