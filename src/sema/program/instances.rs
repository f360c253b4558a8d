//! The instances of functions: one for each list of comptime arguments and run-time types.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::budget::Limit;
use crate::index::{Table, define_id};
use crate::ir;
use crate::pool::{Convention, DeclarationId, Signature, Type, Value, ValueKind};
use crate::sema::program::Task;
use crate::sema::program::lazy::Lazy;
use crate::sema::{Answer, Program, Query};
use crate::source::Span;
use crate::syntax::ast::Modifier;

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
    pub declaration: DeclarationId,
    pub parameters: &'a [Specialization],
    pub result: Type,
    /// That of the caller, since a generic function may loop over its comptime arguments.
    pub branch_quota: u64,
    function: Option<ir::FunctionId>,
    body: Lazy<()>,
    /// The call that first needed it, and the instance that makes that call.
    origin: (Span, Option<InstanceId>),
}

#[derive(Default)]
pub struct Instances<'a> {
    pub table: Table<InstanceId, Instance<'a>>,
    by_key: FxHashMap<(DeclarationId, Vec<Specialization>), InstanceId>,
    by_function: FxHashMap<ir::FunctionId, InstanceId>,
}

impl Instances<'_> {
    /// The instance that a function of the IR stands for.
    pub fn behind(&self, function: ir::FunctionId) -> Option<InstanceId> {
        self.by_function.get(&function).copied()
    }
}

impl Program<'_> {
    /// The calls that made an instance, for as long as they chose its types or led into std.
    pub fn instantiation_chain(&self, innermost: Option<InstanceId>) -> impl Iterator<Item = (Span, &'static str)> {
        let instances = std::iter::successors(innermost, |&instance| self.instances.table[instance].origin.1);
        let instances = instances.map(|instance| &self.instances.table[instance]);
        instances
            .take_while(|instance| self.depends_on_caller(instance))
            .map(|instance| (instance.origin.0, "instantiated here"))
    }

    fn depends_on_caller(&self, instance: &Instance) -> bool {
        let Some(prototype) = self.prototype(instance.declaration) else { return false };
        let declaration = &self.declarations[instance.declaration];
        let mut parameters = prototype.parameters.iter().zip(instance.parameters);
        parameters.any(|(written, given)| written.ty.is_none() || matches!(given, Specialization::Comptime(_)))
            || !self.namespaces[declaration.container].captures.is_empty()
            || !self.is_users(declaration.syntax.span)
    }

    /// Whether an instance's body can add nothing that an index wants.
    pub(super) fn has_unwanted_body(&self, id: InstanceId) -> bool {
        self.is_unwanted(self.declarations[self.instances.table[id].declaration].syntax)
    }

    /// The functions of which some instance's body has been analysed, with or without errors.
    pub(super) fn analysed_functions(&self) -> FxHashSet<DeclarationId> {
        let instances = self.instances.table.as_slice().iter();
        instances
            .filter(|instance| matches!(instance.body, Lazy::Done(_)))
            .map(|instance| instance.declaration)
            .collect()
    }

    /// Whether the analysis of an instance's body has begun and not ended.
    pub fn is_under_way(&self, id: InstanceId) -> bool {
        matches!(self.instances.table[id].body, Lazy::Working)
    }
}

impl<'a> Query<'_, 'a> {
    /// The signature of a declaration that is a function or a test.
    pub fn signature_of(&mut self, function: DeclarationId) -> Answer<&'a Signature<'a>> {
        let value = self.declaration_value(function)?;
        Ok(self.pool.as_function(self.pool.type_of(value)).expect("a function"))
    }

    /// Whether a function needs an instance for each list of comptime arguments.
    pub fn is_generic(&mut self, signature: &Signature) -> Answer<bool> {
        for parameter in signature.parameters {
            if parameter.is_comptime || parameter.ty.map_or(Ok(true), |ty| self.is_comptime_only(ty))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// If `value` is a function that can exist at run time, has its body analysed.
    pub fn queue_function(&mut self, value: Value) -> Answer<()> {
        let ValueKind::Function(function) = self.pool.get(value) else { return Ok(()) };
        if self.exists_at_run_time(function)? {
            self.plain_function(function)?;
        }
        Ok(())
    }

    /// Whether a function has one body that a pointer can lead to at run time.
    pub fn exists_at_run_time(&mut self, function: DeclarationId) -> Answer<bool> {
        let signature = self.signature_of(function)?;
        Ok(signature.convention != Convention::Inline
            && !self.is_generic(signature)?
            && !signature.result.map_or(Ok(true), |result| self.is_comptime_only(result))?)
    }

    /// The function in the IR of one that is not generic. Asking for it has its body analysed.
    pub fn plain_function(&mut self, function: DeclarationId) -> Answer<ir::FunctionId> {
        let instance = self.plain_instance(function)?;
        self.ir_function(instance)
    }

    /// The only instance of a function that is not generic.
    pub fn plain_instance(&mut self, function: DeclarationId) -> Answer<InstanceId> {
        let signature = self.signature_of(function)?;
        let parameters = signature.parameters.iter().map(|parameter| parameter.ty.map(Specialization::Runtime));
        match (parameters.collect(), signature.result) {
            (Some(parameters), Some(result)) => self.instance(function, parameters, 0, |_, _| result),
            _ => self.fail("a generic function has no single instance"),
        }
    }

    /// Finds or makes an instance. A new one gets its result type from `result`.
    pub fn instance(
        &mut self,
        declaration: DeclarationId,
        parameters: Vec<Specialization>,
        branch_quota: u64,
        result: impl FnOnce(&mut Self, InstanceId) -> Type,
    ) -> Answer<InstanceId> {
        let key = (declaration, parameters);
        if let Some(&instance) = self.program.instances.by_key.get(&key) {
            return Ok(instance);
        }
        self.pool.budget.require(Limit::Instances, self.program.instances.table.len() as u64 + 1)?;
        let result = result(self, self.program.instances.table.next_id());
        let calls = self.program.reports.trail.iter().map(|link| link.0).chain([self.here]);
        let call = calls.rev().find(|&span| self.program.is_users(span)).unwrap_or(self.here);
        let instance = self.program.instances.table.push(Instance {
            declaration,
            parameters: self.program.arena.alloc_slice_copy(&key.1),
            result,
            branch_quota,
            function: None,
            body: Lazy::Pending,
            origin: (call, self.instance),
        });
        self.program.instances.by_key.insert(key, instance);
        Ok(instance)
    }

    /// The instance's function in the IR. Asking for it has its body analysed.
    pub fn ir_function(&mut self, id: InstanceId) -> Answer<ir::FunctionId> {
        let Instance { declaration, parameters: specializations, result, function, .. } =
            self.program.instances.table[id];
        if let Some(function) = function {
            return Ok(function);
        }
        let mut parameters = Vec::new();
        for (written, specialization) in self.program.written_parameters(declaration).iter().zip(specializations) {
            let Specialization::Runtime(ty) = *specialization else { continue };
            let points_to_constant = self.pool.as_maybe_optional_pointer(ty).is_some_and(|pointer| pointer.is_const);
            let (name, ty) = (written.binder.map_or("", |binder| binder.name.text).into(), self.lower_type(ty)?);
            parameters.extend((ty != ir::Type::Void).then_some(ir::Parameter { name, ty, points_to_constant }));
        }
        let syntax = self.program.declarations[declaration].syntax;
        let (name, result) = (self.program.declaration_name(declaration), self.lower_type(result)?);
        let span = syntax.name().map_or(syntax.span, |name| name.span);
        let function =
            self.program.functions.declare(name, parameters, result, syntax.modifier == Modifier::Noinline, span);
        self.program.instances.table[id].function = Some(function);
        self.program.instances.by_function.insert(function, id);
        self.program.queue.push_back(Task::Body(id));
        Ok(function)
    }

    /// Analyses an instance's body now, unless that is done, and defines its function in the IR.
    pub fn analyze_body(&mut self, id: InstanceId) -> Answer<()> {
        let declaration = self.program.instances.table[id].declaration;
        let Some(block) = self.program.function_body(declaration) else { return Ok(()) };
        self.lazily(
            |program| &mut program.instances.table[id].body,
            |query| format!("the inferred error set of '{}'", query.program.declaration_name(declaration)),
            |query| {
                query.at(Span::default(), |query| {
                    query.in_declaration(declaration, |body| body.build_instance(id, block))
                })
            },
        )
    }
}
