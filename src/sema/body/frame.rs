//! The state of one call: its locals, its open labels and what it has deferred.

use crate::index::Id;
use crate::ir::FloatMode;
use crate::pool::{ContainerId, DeclarationId, Type, Value};
use crate::resolve::{Binding, Slot};
use crate::sema::body::labels::Label;
use crate::sema::language::choices::Alternative;
use crate::sema::language::locations::Assignment;
use crate::sema::program::Reported;
use crate::sema::program::files::FileId;
use crate::sema::values::places::Place;
use crate::sema::{Body, Operand, Program};
use crate::syntax::ast::{self, Binder, Expr, NodeId};

pub struct Frame<'a> {
    pub file: FileId,
    pub container: ContainerId,
    /// The declaration whose code this is; `None` for the fields of the container.
    pub owner: Option<DeclarationId>,
    locals: Vec<Local>,
    pub labels: Vec<Label<'a>>,
    pub deferred: Vec<Deferred<'a>>,
    /// Those whose literals are being evaluated, outermost first.
    pub assignments: Vec<Assignment>,
    /// The branches so far of each choice that is being evaluated.
    pub choices: Vec<Vec<Alternative>>,
    /// What `return` coerces to. An inline or comptime call returns through its first label.
    pub result: Option<Type>,
    pub is_inlined: bool,
    pub is_comptime: bool,
    /// What `@setRuntimeSafety` says, if it has been called in an enclosing block.
    pub safety: Option<bool>,
    /// What `@setFloatMode` says in an enclosing block, or else the file's mode. A callee does not inherit it.
    pub float_mode: FloatMode,
    /// A type expression, and how the type that it makes is to be named.
    pub naming: Option<(NodeId, Naming<'a>)>,
    /// Whether an editor wants to know what the names here mean.
    pub is_indexed: bool,
    /// After a failure: the depth of run-time conditions at which the code that follows may be dead.
    pub doubt: Option<u32>,
    /// A local that is bound although its initialiser has just failed.
    pub salvaged: Option<NodeId>,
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
    /// Its declaration has failed.
    Poisoned(Reported),
    Value(Operand),
    /// A variable, by its address.
    Memory(Operand),
}

/// A `defer` or an `errdefer` whose block is still open.
#[derive(Clone, Copy)]
pub struct Deferred<'a> {
    pub body: Expr<'a>,
    pub is_on_error: bool,
    /// How many returns have evaluated it.
    pub copies: u32,
    /// Where the returns that share a copy meet: those without an error, and those with one.
    pub labels: [Option<u32>; 2],
}

impl<'a> Deferred<'a> {
    /// A statement that nothing has run yet.
    pub fn new(body: Expr<'a>, is_on_error: bool) -> Self {
        Self { body, is_on_error, copies: 0, labels: [None; 2] }
    }
}

impl Frame<'_> {
    /// A frame for the comptime code in the fields of a container.
    pub fn of_container(program: &Program, container: ContainerId) -> Self {
        let file = program.namespaces[container].file;
        Self {
            file,
            container,
            owner: None,
            locals: Vec::new(),
            labels: Vec::new(),
            deferred: Vec::new(),
            assignments: Vec::new(),
            choices: Vec::new(),
            result: None,
            is_inlined: false,
            is_comptime: true,
            safety: None,
            float_mode: program.files.float_mode(file),
            naming: None,
            is_indexed: program.is_indexed(file),
            doubt: None,
            salvaged: None,
        }
    }

    /// A frame for a declaration, which starts out comptime.
    pub fn of_declaration(program: &Program, declaration: DeclarationId) -> Self {
        Self { owner: Some(declaration), ..Self::of_container(program, program.declarations[declaration].container) }
    }

    /// A frame that sees the same names, and from which nothing can jump or return to this one.
    pub(super) fn isolated(&self, program: &Program) -> Self {
        let Self { owner, result, is_comptime, .. } = *self;
        Self { owner, result, is_comptime, locals: self.locals.clone(), ..Self::of_container(program, self.container) }
    }

    /// What a parameter or a local is bound to.
    pub fn local(&self, slot: Slot) -> Local {
        self.locals.get(slot.index()).copied().unwrap_or(Local::Unbound)
    }

    /// The values and the addresses of the locals so far, where those are known at comptime.
    pub fn known_locals(&self) -> impl Iterator<Item = Value> {
        self.locals.iter().filter_map(|local| match local {
            Local::Value(operand) | Local::Memory(operand) => operand.value(),
            Local::Unbound | Local::Poisoned(_) => None,
        })
    }
}

impl<'a> Body<'_, 'a> {
    /// What a name, a binder or a jump in the frame's file refers to.
    pub fn binding(&self, node: NodeId) -> Binding {
        self.program.files.resolution(self.frame.file).binding(node)
    }

    /// Gives a local its meaning from here on, in this frame.
    pub fn bind(&mut self, binder: Binder<'a>, local: Local) {
        match local {
            Local::Value(operand) => self.index_place(binder.name.span, Place::Value(operand)),
            Local::Memory(pointer) => self.index_place(binder.name.span, Place::Memory(pointer)),
            Local::Unbound | Local::Poisoned(_) => {}
        }
        if let Binding::Local(slot) = self.binding(binder.id) {
            if self.is_debugged() {
                // Only a limit can stop this, and the next step meets that too.
                let _ = self.watch(binder.name, local);
            }
            let locals = &mut self.frame.locals;
            if locals.len() <= slot.index() {
                locals.resize(slot.index() + 1, Local::Unbound);
            }
            locals[slot.index()] = local;
        }
    }

    /// Binds a parameter, unless it has no name.
    pub fn bind_parameter(&mut self, parameter: &ast::Parameter<'a>, operand: Operand) {
        if let Some(binder) = parameter.binder {
            self.bind(binder, Local::Value(operand));
        }
    }

    /// The container that is `depth` levels around the frame's.
    pub fn enclosing_container(&self, depth: u16) -> ContainerId {
        (0..depth).fold(self.frame.container, |inner, _| self.program.namespaces[inner].parent.unwrap_or(inner))
    }
}
