//! Container-level declarations, each analysed on first use.

use super::frame::Naming;
use super::{Exit, Hint, Outcome, Sema, Task};
use crate::diagnostic::Error;
use crate::pool::{Address, AddressSpace, Base, ContainerId, DeclarationId, Pointer, Type, Value, ValueKind};
use crate::syntax::ast::{self, DeclarationKind, Expr, Modifier, NodeKind};

/// A result that is computed at most once.
#[derive(Clone, Copy, Default)]
pub enum Lazy<T> {
    #[default]
    Pending,
    Working,
    Failed,
    Done(T),
}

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
    pub fn new(container: ContainerId, syntax: &'a ast::Declaration<'a>) -> Self {
        Self { container, syntax, pointer: Lazy::Pending, value: Lazy::Pending, is_address_taken: false }
    }

    /// Whether its contents are unknown at comptime.
    pub fn is_memory(&self) -> bool {
        matches!(self.syntax.kind, DeclarationKind::Variable(variable) if !variable.is_const || variable.value.is_none())
    }
}

impl<'a> Sema<'a> {
    /// Computes the result in `slot` unless it is there. `cycle` describes it if it turns out to need itself.
    pub(super) fn lazily<T: Copy>(
        &mut self,
        slot: impl Fn(&mut Self) -> &mut Lazy<T>,
        cycle: impl FnOnce(&Self) -> String,
        compute: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        match *slot(self) {
            Lazy::Done(result) => Ok(result),
            Lazy::Failed => Err(Exit::Failed),
            Lazy::Working => self.fail(format!("{} depends on itself", cycle(self))),
            Lazy::Pending => {
                *slot(self) = Lazy::Working;
                let result = compute(self);
                *slot(self) = result.map_or(Lazy::Failed, Lazy::Done);
                result.map_err(|_| Exit::Failed)
            }
        }
    }

    /// The name without its container's.
    pub(super) fn declaration_name(&self, declaration: DeclarationId) -> String {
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

    pub(super) fn qualified_name(&self, declaration: DeclarationId) -> String {
        let container = &self.pool.containers[self.declarations[declaration].container];
        format!("{}.{}", container.name, self.declaration_name(declaration))
    }

    /// Runs `work` as the analysis of a declaration, unless an earlier stage found it broken.
    pub(super) fn in_declaration<T>(
        &mut self,
        id: DeclarationId,
        work: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        let (frame, syntax) = (self.declaration_frame(id), self.declarations[id].syntax);
        if self.files.resolution(frame.file).is_broken(syntax.id) {
            return Err(Exit::Failed);
        }
        self.in_unit(frame, syntax.span, work)
    }

    /// Analyses a declaration for its own sake.
    pub(super) fn analyze_declaration(&mut self, id: DeclarationId) -> Outcome<()> {
        let syntax = self.declarations[id].syntax;
        match syntax.kind {
            DeclarationKind::Comptime(body) => self.in_declaration(id, |sema| sema.statement(body)),
            DeclarationKind::Test { .. } => self.add_test(id),
            _ => {
                let pointer = self.declaration_pointer(id)?;
                if syntax.modifier != Modifier::Extern {
                    let value = self.declaration_value(id)?;
                    self.queue_function(value)?;
                }
                if syntax.modifier == Modifier::Export {
                    let name = self.declaration_name(id);
                    let address = self.pointer_at(pointer, Address::of(Base::Declaration(id)));
                    self.in_declaration(id, |sema| sema.export(address.at(syntax.span), name))?;
                }
                Ok(())
            }
        }
    }

    pub(super) fn declaration_value(&mut self, id: DeclarationId) -> Outcome<Value> {
        self.lazily(
            |sema| &mut sema.declarations[id].value,
            |sema| format!("the value of '{}'", sema.declaration_name(id)),
            |sema| sema.in_declaration(id, |sema| sema.compute_value(id)),
        )
    }

    fn compute_value(&mut self, id: DeclarationId) -> Outcome<Value> {
        let syntax = self.declarations[id].syntax;
        let ty = match syntax.kind {
            DeclarationKind::Variable(variable) => return self.compute_initializer(id, variable),
            DeclarationKind::Function { prototype, .. } => self.function_declaration_type(id, prototype)?,
            DeclarationKind::Test { .. } => self.test_type(),
            DeclarationKind::Comptime(_) | DeclarationKind::Invalid(_) => return Err(Exit::Failed),
            DeclarationKind::Deferred(_) => unreachable!("finding a declaration parses it"),
        };
        Ok(self.pool.value(ty, ValueKind::Function(id)))
    }

    fn compute_initializer(&mut self, id: DeclarationId, variable: &'a ast::Variable<'a>) -> Outcome<Value> {
        let initializer = variable.value.ok_or(Exit::Failed)?;
        let ty = variable.ty.map(|_| self.at(Default::default(), |sema| sema.declaration_pointer(id))).transpose()?;
        self.frame.naming = Some((initializer.id, Naming::Declaration));
        let operand = self.evaluate_to(initializer, ty.map(|pointer| pointer.child))?;
        let value = self.require_known(operand, "the initialiser of a container-level declaration")?;
        if self.pool.reaches_variable(value) {
            let error =
                Error::new(initializer.span, "a container-level declaration cannot point to a comptime variable");
            return self.raise(error.help("copy the variable to a 'const', and point to that"));
        }
        if variable.ty.is_none()
            && (variable.placement.alignment.is_some()
                || variable.placement.section.is_some()
                || variable.placement.address_space.is_some())
        {
            self.check_placement(variable.placement, operand.ty)?;
        }
        Ok(value)
    }

    /// What `&declaration` points to, and with which qualifiers.
    pub(super) fn declaration_pointer(&mut self, id: DeclarationId) -> Outcome<Pointer> {
        self.lazily(
            |sema| &mut sema.declarations[id].pointer,
            |sema| format!("the type of '{}'", sema.declaration_name(id)),
            |sema| match sema.declarations[id].syntax.kind {
                DeclarationKind::Variable(variable) => {
                    let inferred = if variable.ty.is_none() { Some(sema.declaration_value(id)?) } else { None };
                    sema.in_declaration(id, |sema| sema.variable_pointer(id, variable, inferred))
                }
                _ => sema.declaration_value(id).map(|function| Pointer::to_const(sema.pool.type_of(function))),
            },
        )
    }

    fn variable_pointer(
        &mut self,
        id: DeclarationId,
        variable: &ast::Variable<'a>,
        inferred: Option<Value>,
    ) -> Outcome<Pointer> {
        let child = match (variable.ty, inferred) {
            (Some(ty), _) => self.evaluate_type(ty)?,
            (None, value) => self.pool.type_of(value.ok_or(Exit::Failed)?),
        };
        self.check_placement(variable.placement, child)?;
        let alignment = variable.placement.alignment.map(|node| self.evaluate_alignment(node)).transpose()?;
        let space = variable.placement.address_space.map(|node| self.evaluate_address_space(node)).transpose()?;
        let pointer = Pointer {
            is_const: variable.is_const,
            alignment,
            space: space.unwrap_or(AddressSpace::Generic),
            ..Pointer::to(child)
        };
        let type_span = variable.ty.or(variable.value).map_or(self.here, |node| node.span);
        if self.declarations[id].syntax.modifier == Modifier::Extern {
            self.at(type_span, |sema| sema.check_extern_variable(pointer))?;
        } else if !variable.is_const {
            self.at(type_span, |sema| sema.check_variable_type(child))?;
        }
        if let (Some(node), Some(_)) = (variable.placement.address_space, variable.value) {
            self.at(node.span, |sema| sema.check_initialized_space(pointer.space))?;
        }
        Ok(pointer)
    }

    /// Only what exists at run time can be placed.
    fn check_placement(&mut self, placement: ast::Placement<'a>, ty: Type) -> Outcome<()> {
        let Some(first) = placement.alignment.or(placement.address_space).or(placement.section) else { return Ok(()) };
        if self.layout(ty)?.is_comptime_only {
            return self.fail_at(
                first.span,
                format!("{} exists only at comptime, so it has no place in memory", self.show(ty)),
            );
        }
        placement.section.map_or(Ok(()), |section: Expr<'a>| self.evaluate_text(section).map(drop))
    }

    /// The type of a `var` that exists at run time.
    pub(super) fn check_variable_type(&mut self, ty: Type) -> Outcome<()> {
        let layout = self.layout(ty)?;
        if layout.is_comptime_only {
            let help = if self.pool.is_number(ty) {
                "give it a sized type, as in 'var x: u32 = 0;'"
            } else {
                "make it 'const' or 'comptime var'"
            };
            let error = Error::new(
                self.here,
                format!("{} exists only at comptime, so a run-time variable cannot hold it", self.show(ty)),
            );
            return self.raise(error.help(help));
        }
        if self.pool.is_opaque(ty) {
            return self.fail(format!("a variable cannot have the opaque type {}", self.show(ty)));
        }
        self.check_holdable(ty)
    }

    /// `&declaration`. As in Zig, this also has it analysed.
    pub(super) fn declaration_address(&mut self, id: DeclarationId) -> Outcome {
        let pointer = self.declaration_pointer(id)?;
        if !std::mem::replace(&mut self.declarations[id].is_address_taken, true)
            && self.declarations[id].syntax.modifier != Modifier::Export
        {
            self.queue.push_back(Task::Declaration(id));
        }
        if self.pool.as_function(pointer.child).is_some() {
            let function = self.declaration_value(id)?;
            return self.reference(self.known(function));
        }
        Ok(self.pointer_at(pointer, Address::of(Base::Declaration(id))))
    }

    /// Evaluates at comptime, and coerces to `ty`.
    pub(super) fn evaluate_constant(&mut self, node: Expr<'a>, ty: Type) -> Outcome<Value> {
        let operand = self.comptime_if(true, |sema| {
            let operand = sema.evaluate(node, Hint::Type(ty))?;
            sema.require_known(operand, "this expression")?;
            sema.coerce(operand, ty)
        })?;
        self.require_known(operand, "this expression")
    }
}
