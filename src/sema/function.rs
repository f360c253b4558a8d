//! Function types, the instances of functions, and the analysis of their bodies.

use rustc_hash::FxHashMap;

use super::declaration::Lazy;
use super::emit::Builder;
use super::errors::SetOwner;
use super::frame::Local;
use super::layout::ExternPosition;
use super::limits::MAX_INSTANCES;
use super::{Exit, Operand, Outcome, Sema, Task};
use crate::diagnostic::Error;
use crate::index::{Table, define_id};
use crate::ir::{self, Op};
use crate::pool::{Convention, DeclarationId, Parameter, Signature, Type, TypeKind, Value, ValueKind};
use crate::source::Span;
use crate::syntax::ast::{self, DeclarationKind, Expr, Modifier};

define_id! {
    /// A function with its comptime arguments: what becomes one function of the IR.
    pub struct InstanceId;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Specialization {
    Comptime(Value),
    Runtime(Type),
}

pub struct Instance<'a> {
    declaration: DeclarationId,
    parameters: &'a [Specialization],
    pub result: Type,
    function: Option<ir::FunctionId>,
    body: Lazy<()>,
    /// The call that first needed it, and the instance that makes that call.
    origin: (Span, Option<InstanceId>),
    /// That of the caller, since a generic function may loop over its comptime arguments.
    branch_quota: u64,
}

#[derive(Default)]
pub struct Instances<'a> {
    pub table: Table<InstanceId, Instance<'a>>,
    by_key: FxHashMap<(DeclarationId, Vec<Specialization>), InstanceId>,
    /// The buffer in which the last body was built.
    scratch: Vec<ir::Instruction>,
}

impl<'a> Sema<'a> {
    pub(super) fn prototype(&self, declaration: DeclarationId) -> Option<&'a ast::Prototype<'a>> {
        match self.declarations[declaration].syntax.kind {
            DeclarationKind::Function { prototype, .. } => Some(prototype),
            _ => None,
        }
    }

    pub(super) fn function_body(&self, declaration: DeclarationId) -> Option<Expr<'a>> {
        match self.declarations[declaration].syntax.kind {
            DeclarationKind::Function { body, .. } => body,
            DeclarationKind::Test { body, .. } => Some(body),
            _ => None,
        }
    }

    pub(super) fn function_declaration_type(
        &mut self,
        id: DeclarationId,
        prototype: &ast::Prototype<'a>,
    ) -> Outcome<Type> {
        if let Some(alignment) = prototype.placement.alignment {
            return self.fail_at(alignment.span, "a function on a GPU has no address, so it has no alignment");
        }
        let implied = match self.declarations[id].syntax.modifier {
            Modifier::Export | Modifier::Extern => Convention::Device,
            Modifier::Inline => Convention::Inline,
            Modifier::None | Modifier::Noinline => Convention::Auto,
        };
        let unless_generic =
            |result: Outcome<Type>| if result == Err(Exit::Generic) { Ok(None) } else { result.map(Some) };
        let mut signature = self.signature(prototype, implied, unless_generic)?;
        if prototype.infers_errors {
            let is_generic = self.is_generic(&signature)?;
            signature.result = signature
                .result
                .filter(|_| !is_generic)
                .map(|payload| self.with_inferred_errors(SetOwner::Function(id), id, payload));
        }
        Ok(self.pool.function_type(signature))
    }

    /// `accept` says what becomes of a type that could not be evaluated.
    pub(super) fn signature(
        &mut self,
        prototype: &ast::Prototype<'a>,
        implied: Convention,
        accept: fn(Outcome<Type>) -> Outcome<Option<Type>>,
    ) -> Outcome<Signature<'a>> {
        let parameters = prototype.parameters.iter().map(|parameter| {
            let ty = parameter.ty.map_or(Ok(None), |node| accept(self.evaluate_type(node)))?;
            Ok(Parameter { ty, is_comptime: parameter.is_comptime, is_noalias: parameter.is_noalias })
        });
        let parameters = parameters.collect::<Outcome<Vec<_>>>()?;
        let convention = prototype.calling_convention.map_or(Ok(implied), |node| self.evaluate_convention(node))?;
        let result = accept(self.evaluate_type(prototype.return_type))?;
        let signature = Signature {
            parameters: self.arena.alloc_slice_copy(&parameters),
            result,
            convention,
            is_variadic: prototype.is_variadic,
        };
        self.check_signature(&signature, Some(prototype))?;
        Ok(signature)
    }

    pub(super) fn check_signature(&mut self, signature: &Signature, prototype: Option<&ast::Prototype>) -> Outcome<()> {
        let is_fixed = !matches!(signature.convention, Convention::Auto | Convention::Inline);
        for (index, parameter) in signature.parameters.iter().enumerate() {
            let span = prototype.map_or(self.here, |prototype| prototype.parameters[index].span);
            self.at(span, |sema| sema.check_parameter(*parameter, is_fixed))?;
        }
        if signature.is_variadic && signature.convention != Convention::Device {
            return self.fail("only a function with 'callconv(.c)' can be variadic");
        }
        let span = prototype.map_or(self.here, |prototype| prototype.return_type.span);
        match signature.result {
            Some(ty) if self.pool.is_opaque(ty) => {
                self.fail_at(span, format!("a function cannot return the opaque type {}", self.show(ty)))
            }
            Some(ty) if is_fixed => self.at(span, |sema| sema.check_extern_compatible(ty, ExternPosition::Result)),
            _ => Ok(()),
        }
    }

    fn check_parameter(&mut self, parameter: Parameter, is_fixed: bool) -> Outcome<()> {
        if is_fixed && (parameter.is_comptime || parameter.ty.is_none()) {
            return self.fail("a function with this calling convention cannot be generic");
        }
        let Some(ty) = parameter.ty else { return Ok(()) };
        if ty == Type::NORETURN || self.pool.is_opaque(ty) {
            return self.fail(format!("a parameter cannot have the type {}", self.show(ty)));
        }
        if parameter.is_noalias && self.pool.as_maybe_optional_pointer(ty).is_none() {
            return self.fail("only a pointer can be 'noalias'");
        }
        if is_fixed { self.check_extern_compatible(ty, ExternPosition::Parameter) } else { Ok(()) }
    }

    pub(super) fn is_generic(&mut self, signature: &Signature) -> Outcome<bool> {
        for parameter in signature.parameters {
            if parameter.is_comptime || parameter.ty.map_or(Ok(true), |ty| self.is_comptime_only(ty))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub(super) fn signature_of(&mut self, function: DeclarationId) -> Outcome<&'a Signature<'a>> {
        let value = self.declaration_value(function)?;
        Ok(self.pool.as_function(self.pool.type_of(value)).expect("a function"))
    }

    /// If `value` is a function that can exist at run time, has its body analysed.
    pub(super) fn queue_function(&mut self, value: Value) -> Outcome<()> {
        let ValueKind::Function(function) = self.pool.get(value) else { return Ok(()) };
        let signature = self.signature_of(function)?;
        let exists = signature.convention != Convention::Inline
            && !self.is_generic(signature)?
            && !signature.result.map_or(Ok(true), |result| self.is_comptime_only(result))?;
        if exists {
            let instance = self.plain_instance(function)?;
            self.ir_function(instance)?;
        }
        Ok(())
    }

    /// The only instance of a function that is not generic.
    pub(super) fn plain_instance(&mut self, function: DeclarationId) -> Outcome<InstanceId> {
        let signature = self.signature_of(function)?;
        let parameters = signature.parameters.iter().map(|parameter| parameter.ty.map(Specialization::Runtime));
        match (parameters.collect(), signature.result) {
            (Some(parameters), Some(result)) => self.instance(function, parameters, |_, _| result),
            _ => self.fail("a generic function has no single instance"),
        }
    }

    pub(super) fn instance(
        &mut self,
        declaration: DeclarationId,
        parameters: Vec<Specialization>,
        result: impl FnOnce(&mut Self, InstanceId) -> Type,
    ) -> Outcome<InstanceId> {
        let key = (declaration, parameters);
        if let Some(&instance) = self.instances.by_key.get(&key) {
            return Ok(instance);
        }
        if self.instances.table.len() >= MAX_INSTANCES {
            return self.exhaust(format!("{MAX_INSTANCES} function instances"));
        }
        let result = result(self, self.instances.table.next_id());
        let call = self.reports.trail.iter().map(|link| link.0).chain([self.here]).rfind(|&span| self.is_users(span));
        let origin = (call.unwrap_or(self.here), self.unit.instance);
        let parameters = self.arena.alloc_slice_copy(&key.1);
        let instance = self.instances.table.push(Instance {
            declaration,
            parameters,
            result,
            function: None,
            body: Lazy::Pending,
            origin,
            branch_quota: self.unit.branch_quota,
        });
        self.instances.by_key.insert(key, instance);
        Ok(instance)
    }

    /// The calls that made the current instance, for as long as they chose its types or led into std.
    pub(super) fn instantiation_chain(&self) -> impl Iterator<Item = (Span, &'static str)> {
        let instances = std::iter::successors(self.unit.instance, |&instance| self.instances.table[instance].origin.1);
        instances.map(|instance| &self.instances.table[instance]).map_while(|instance| {
            let declaration = &self.declarations[instance.declaration];
            let is_generic = !self.namespaces[declaration.container].captures.is_empty()
                || self
                    .prototype(instance.declaration)?
                    .parameters
                    .iter()
                    .zip(instance.parameters)
                    .any(|(written, given)| written.ty.is_none() || matches!(given, Specialization::Comptime(_)));
            (is_generic || !self.is_users(declaration.syntax.span)).then_some((instance.origin.0, "instantiated here"))
        })
    }

    /// The instance's function in the IR. Asking for it has its body analysed.
    pub(super) fn ir_function(&mut self, id: InstanceId) -> Outcome<ir::FunctionId> {
        let Instance { declaration, parameters: specializations, result, function, .. } = self.instances.table[id];
        if let Some(function) = function {
            return Ok(function);
        }
        let mut parameters = Vec::new();
        for (written, specialization) in self.written_parameters(declaration).iter().zip(specializations) {
            let Specialization::Runtime(ty) = *specialization else { continue };
            let (name, ty) = (written.binder.map_or("", |binder| binder.name.text).into(), self.lower_type(ty)?);
            parameters.extend((ty != ir::Type::Void).then_some(ir::Parameter { name, ty }));
        }
        let syntax = self.declarations[declaration].syntax;
        let function = ir::Function {
            name: self.declaration_name(declaration),
            parameters,
            result: self.lower_type(result)?,
            body: None,
            is_noinline: syntax.modifier == Modifier::Noinline,
            instructions: Table::default(),
            regions: Table::default(),
            span: syntax.name().map_or(syntax.span, |name| name.span),
        };
        let function = self.module.functions.push(function);
        self.instances.table[id].function = Some(function);
        self.queue.push_back(Task::Body(id));
        Ok(function)
    }

    pub(super) fn written_parameters(&self, function: DeclarationId) -> &'a [ast::Parameter<'a>] {
        self.prototype(function).map_or(&[], |prototype| prototype.parameters)
    }

    pub(super) fn is_under_way(&self, id: InstanceId) -> bool {
        matches!(self.instances.table[id].body, Lazy::Working)
    }

    pub(super) fn analyze_body(&mut self, id: InstanceId) -> Outcome<()> {
        let declaration = self.instances.table[id].declaration;
        let Some(body) = self.function_body(declaration) else { return Ok(()) };
        self.lazily(
            |sema| &mut sema.instances.table[id].body,
            |sema| format!("the inferred error set of '{}'", sema.declaration_name(declaration)),
            |sema| sema.at(Span::default(), |sema| sema.in_declaration(declaration, |sema| sema.build_body(id, body))),
        )
    }

    fn build_body(&mut self, id: InstanceId, body: Expr<'a>) -> Outcome<()> {
        let Instance { declaration, parameters, result, branch_quota, .. } = self.instances.table[id];
        (self.unit.instance, self.unit.branch_quota) = (Some(id), branch_quota);
        (self.frame.is_comptime, self.frame.result) = (false, Some(result));
        let function = self.ir_function(id)?;
        self.unit.builder = Builder::reusing(std::mem::take(&mut self.instances.scratch));
        let region = self.unit.builder.region();
        let mut position = 0;
        for (written, specialization) in self.written_parameters(declaration).iter().zip(parameters) {
            let operand = match *specialization {
                Specialization::Comptime(value) => self.known(value),
                Specialization::Runtime(ty) if self.size_of(ty)? == 0 => self.undefined(ty)?,
                Specialization::Runtime(ty) => {
                    position += 1;
                    self.at(written.span, |sema| sema.compute(Op::Parameter(position - 1), ty))?
                }
            };
            self.bind_parameter(written, operand);
        }
        match self.run_function_body(declaration, body) {
            Err(Exit::Diverged) => {}
            _ => return Err(Exit::Failed),
        }
        self.finish_function(function, region);
        Ok(())
    }

    /// Moves the unit's code into `function`.
    pub(super) fn finish_function(&mut self, function: ir::FunctionId, region: ir::RegionId) {
        let builder = std::mem::take(&mut self.unit.builder);
        self.effort.instructions += builder.instructions.len();
        let (mut scratch, mut exact) = (Vec::from(builder.instructions), Vec::new());
        exact.append(&mut scratch);
        self.instances.scratch = scratch;
        let function = &mut self.module.functions[function];
        (function.body, function.instructions, function.regions) = (Some(region), exact.into(), builder.regions);
    }

    pub(super) fn bind_parameter(&mut self, parameter: &ast::Parameter<'a>, operand: Operand) {
        if let Some(binder) = parameter.binder {
            self.bind(binder, Local::Value(operand));
        }
    }

    /// Evaluates a body up to its `return`, which may be implied.
    pub(super) fn run_function_body(&mut self, declaration: DeclarationId, body: Expr<'a>) -> Outcome {
        self.statement(body)?;
        let result = self.frame.result.ok_or(Exit::Failed)?;
        let is_void = self.pool.innermost_payload(result) == Type::VOID
            && !matches!(self.pool.kind(result), TypeKind::Optional(_));
        if !is_void {
            let span = self.prototype(declaration).map_or(self.here, |prototype| prototype.return_type.span);
            let error = Error::new(
                span,
                format!("this function's result is {}, but it can reach its end without 'return'", self.show(result)),
            );
            return self.raise(error.note(Span::new(body.span.end - 1, body.span.end), "it ends here"));
        }
        self.at(Span::new(body.span.end - 1, body.span.end), |sema| sema.return_operand(sema.void()))
    }
}
