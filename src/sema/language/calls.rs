//! Calls: finding the callee, binding arguments, and running it at comptime, inline or at run time.

use std::path::Path;

use crate::budget::steps;
use crate::diagnostic::Error;
use crate::gpu::Intrinsic;
use crate::ir::{Op, Values};
use crate::named::Named;
use crate::pool::{Convention, DeclarationId, PointerSize, Signature, Type, ValueKind};
use crate::sema::body::frame::Frame;
use crate::sema::body::labels::Target;
use crate::sema::editor::index::Scope;
use crate::sema::lang::Item;
use crate::sema::lang::options::CallModifier;
use crate::sema::language::initializers::item_spans;
use crate::sema::program::error_sets::SetOwner;
use crate::sema::program::instances::Specialization;
use crate::sema::program::report::counted;
use crate::sema::values::places::{Intent, Place};
use crate::sema::{Body, Hint, Operand, Outcome};
use crate::syntax::ast::{Expr, Modifier, Name, NodeKind};

#[derive(Clone, Copy)]
pub enum Argument<'a> {
    Written(Expr<'a>),
    Evaluated(Operand),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Runtime,
    Inline,
    Comptime,
}

/// A call whose arguments are evaluated. The callee's frame knows the comptime ones, and the types of the rest.
struct Call<'a> {
    function: DeclarationId,
    frame: Frame<'a>,
    /// Each argument, and whether the callee is specialised for its value.
    arguments: Vec<(Operand, bool)>,
    /// Without the errors that a bare `!` infers.
    result: Type,
    infers_errors: bool,
}

impl<'a> Body<'_, 'a> {
    /// `callee(arguments)`, where the callee may be a method or a `.name` of the result type.
    pub fn call_expression(&mut self, callee: Expr<'a>, written: &[Expr<'a>], hint: Hint<'a>) -> Outcome {
        let (function, receiver) = self.at(callee.span, |this| match (callee.kind, this.literal_scope(hint)) {
            (NodeKind::Field(object, name), _) => this.method(object, *name),
            (NodeKind::EnumLiteral(name), Some(scope)) => match this.visible_declaration(scope, *name)? {
                Some(declaration) => Ok((this.read(Place::Declaration(declaration))?, None)),
                None => this.fail_no_member(scope, *name),
            },
            _ => Ok((this.evaluate(callee, Hint::None)?, None)),
        })?;
        let arguments =
            receiver.map(Argument::Evaluated).into_iter().chain(written.iter().map(|&node| Argument::Written(node)));
        let errors = self.program.reports.errors.len();
        let result = self.call(function.at(callee.span), &arguments.collect::<Vec<_>>(), Mode::Runtime);
        if result.is_err() {
            self.advise_on_call(callee, written, errors);
        }
        result
    }

    /// `object.name` as a callee, with the receiver if it is a method.
    fn method(&mut self, object: Expr<'a>, name: Name<'a>) -> Outcome<(Operand, Option<Operand>)> {
        let object = self.object(object, Intent::Receive)?;
        let place = object.place;
        let outer = self.place_type(place)?;
        let ty = self.pool.through_single_pointer(outer);
        if ty != Type::TYPE {
            self.index_scope(name, Scope::Value(ty));
        }
        let is_field = !self.pool.is_enum(ty) && self.find_field(ty, name.text)?.is_some();
        if is_field || self.pool.container(ty).is_none() {
            let has_no_methods =
                self.pool.as_array(ty).is_some() || self.pool.as_pointer(ty).is_some_and(|pointer| pointer.is_slice());
            if has_no_methods && !matches!(name.text, "len" | "ptr") {
                let error = Error::new(self.here, format!("{} has no method named '{}'", self.show(ty), name.text));
                return self.raise(error.help("arrays and slices have no methods; pass it to a function"));
            }
            let member = self.member(place, name, Intent::Read)?;
            return Ok((self.read(member)?, None));
        }
        let Some(declaration) = self.visible_declaration(ty, name)? else {
            return self.fail_no_member(ty, Name { span: self.here, ..name });
        };
        let callee = self.read(Place::Declaration(declaration))?;
        let signature = self.pool.as_function(self.pool.through_single_pointer(callee.ty));
        let Some(first) = signature.and_then(|signature| signature.parameters.first()) else {
            return self.fail_not_a_method(ty, name, declaration);
        };
        let place = if ty == outer { place } else { Place::Memory(self.read(place)?) };
        let wanted = first.ty.map(|wanted| self.pool.innermost_payload(wanted));
        let points_to_it = |wanted| {
            self.pool
                .as_pointer(wanted)
                .is_some_and(|pointer| pointer.child == ty && pointer.size != PointerSize::Slice)
        };
        let receiver = match wanted {
            Some(wanted) if wanted == ty => self.read(place)?,
            Some(wanted) if !points_to_it(wanted) => return self.fail_not_a_method(ty, name, declaration),
            _ if ty == outer => self.object_place(&object).and_then(|place| self.address(place))?,
            _ => self.address(place)?,
        };
        Ok((callee, Some(receiver.at(self.here))))
    }

    fn fail_not_a_method<T>(&mut self, ty: Type, name: Name, declaration: DeclarationId) -> Outcome<T> {
        let error = Error::new(
            self.here,
            format!("'{}' is not a method: it does not take a {} first", name.text, self.show(ty)),
        );
        self.raise(error.note(self.program.declarations[declaration].syntax.span, "it is declared here"))
    }

    /// The declaration of a function, or of the one that a pointer known at comptime points to.
    pub fn callee(&mut self, operand: Operand) -> Outcome<DeclarationId> {
        let ty = self.pool.through_single_pointer(operand.ty);
        if self.pool.as_function(ty).is_none() {
            return self.fail_expected(operand.span, "a function", operand.ty);
        }
        if ty != operand.ty && !self.is_comptime_memory(operand) {
            self.reject_undefined(operand)?;
            return self.fail_at(operand.span, "this function must be known at comptime");
        }
        let function = if ty == operand.ty { operand } else { self.load(operand)?.at(operand.span) };
        let value = self.require_defined(function, "a function")?;
        match self.pool.get(value) {
            ValueKind::Function(declaration) => Ok(declaration),
            _ => self.fail_expected(operand.span, "a function", function.ty),
        }
    }

    /// `least` is the earliest that the call must be made.
    pub fn call(&mut self, callee: Operand, arguments: &[Argument<'a>], least: Mode) -> Outcome {
        self.reject_undefined(callee.at(self.here))?;
        let pointee = self.pool.as_function(self.pool.through_single_pointer(callee.ty));
        if let Some(signature) = pointee
            && self.pool.as_pointer(callee.ty).is_some()
            && !self.is_comptime_memory(callee)
        {
            return self.indirect_call(callee, signature, arguments, least);
        }
        if let (true, None, Some(result)) =
            (self.code.is_hypothetical, callee.value(), pointee.and_then(|signature| signature.result))
        {
            return Ok(Operand::placeholder(result, self.here));
        }
        let function = self.callee(callee)?;
        if Some(self.program.file_of(function)) == self.program.files.intrinsics {
            return self.call_primitive(function, arguments);
        }
        let signature = self.signature_of(function)?;
        if let (Some(cast), Mode::Runtime) = (pointee, least)
            && self.is_cast_call(callee, cast, signature)?
        {
            return self.indirect_call(callee, cast, arguments, least);
        }
        if signature.is_variadic {
            for (parameter, &argument) in signature.parameters.iter().zip(arguments) {
                self.argument(argument, parameter.ty, false)?;
            }
        }
        if let Some(error) = self.objection_to_call(signature, arguments.len(), callee) {
            // An editor asks about the arguments that have been typed so far.
            if self.frame.is_indexed {
                let _ = self.bind_arguments(function, signature, arguments, false);
            }
            return self
                .raise(error.note(self.program.declarations[function].syntax.span, "the function is declared here"));
        }
        let is_inline = least == Mode::Inline || signature.convention == Convention::Inline;
        let is_comptime = least == Mode::Comptime
            || self.frame.is_comptime
            || (!is_inline && signature.result.map_or(Ok(false), |ty| self.is_comptime_only(ty))?);
        let call =
            self.comptime_if(is_comptime, |this| this.bind_arguments(function, signature, arguments, is_inline))?;
        if is_comptime || (!is_inline && self.is_comptime_only(call.result)?) {
            self.comptime_call(call)
        } else if is_inline {
            self.expand_call(call, Mode::Inline)
        } else {
            self.runtime_call(call, signature)
        }
    }

    /// A function that the compiler relies on, in a file of the embedded library, whatever `std` names.
    pub fn embedded_function(&mut self, file: &str, name: &str) -> Outcome {
        let root = self.query().import_embedded(Path::new(file))?;
        let function = self.query().find_declaration(root, name).expect("a function of the embedded library");
        let value = self.declaration_value(function)?;
        Ok(self.known(value))
    }

    /// Calls an [embedded function](Self::embedded_function) at run time.
    pub fn call_embedded(&mut self, file: &str, name: &str, arguments: &[Operand]) -> Outcome {
        let callee = self.embedded_function(file, name)?;
        let arguments: Vec<_> = arguments.iter().copied().map(Argument::Evaluated).collect();
        self.call(callee, &arguments, Mode::Runtime)
    }

    /// Why a function of this type cannot be called with so many arguments.
    pub(super) fn objection_to_call(&self, signature: &Signature, count: usize, callee: Operand) -> Option<Error> {
        let expected = signature.parameters.len();
        Some(if signature.is_variadic && count >= expected {
            Error::unsupported(self.here, "calls of variadic functions")
        } else if count != expected {
            Error::new(
                callee.span,
                format!("this function takes {}, but is given {count}", counted(expected, "argument")),
            )
        } else if matches!(signature.convention, Convention::Naked | Convention::Entry(_)) {
            Error::new(callee.span, "a function with this calling convention cannot be called")
                .help("move its body to a plain function")
        } else {
            return None;
        })
    }

    fn bind_arguments(
        &mut self,
        function: DeclarationId,
        signature: &Signature,
        given: &[Argument<'a>],
        is_inline: bool,
    ) -> Outcome<Call<'a>> {
        self.pool.budget.spend(steps::CALL)?;
        let mut frame = Frame::of_declaration(self.program, function);
        let mut arguments = Vec::with_capacity(given.len());
        for ((parameter, written), &argument) in
            signature.parameters.iter().zip(self.program.written_parameters(function)).zip(given)
        {
            let ty = match (parameter.ty, written.ty) {
                (None, Some(node)) => Some(self.dependent_type(&mut frame, node)?),
                (ty, _) => ty,
            };
            let is_comptime = parameter.is_comptime || ty.map_or(Ok(false), |ty| self.is_comptime_only(ty))?;
            let operand = self.comptime_if(is_comptime, |this| this.argument(argument, ty, is_comptime));
            let operand = self.or_check(operand, |this| this.later_arguments(signature, given, arguments.len()))?;
            let is_comptime = is_comptime || self.is_comptime_only(operand.ty)?;
            arguments.push((operand, is_comptime));
            let is_visible = is_comptime || self.frame.is_comptime || is_inline || self.size_of(operand.ty)? == 0;
            let visible = if is_visible { operand } else { Operand::placeholder(operand.ty, operand.span) };
            self.in_frame(&mut frame).bind_parameter(written, visible);
        }
        if self.frame.is_indexed {
            self.index_swizzle(&frame, arguments.first().map(|first| first.0), given);
        }
        let prototype = self.program.prototype(function);
        let infers_errors = prototype.is_some_and(|prototype| prototype.infers_errors);
        let result = match (signature.result, prototype) {
            (Some(result), _) if infers_errors => {
                self.pool.as_error_union(result).map_or(result, |(_, payload)| payload)
            }
            (Some(result), _) => result,
            (None, Some(prototype)) => self.dependent_type(&mut frame, prototype.return_type)?,
            (None, None) => unreachable!("a test has a result type"),
        };
        Ok(Call { function, frame, arguments, result, infers_errors })
    }

    /// Evaluates the run-time arguments after the one at `position`, where their types do not depend on it.
    #[cold]
    fn later_arguments(&mut self, signature: &Signature, given: &[Argument<'a>], position: usize) -> Outcome<()> {
        let later = signature.parameters.iter().zip(given).skip(position + 1);
        let checked = self.each_part(later, |this, (parameter, &argument)| match parameter.ty {
            Some(ty) if !parameter.is_comptime && !this.is_comptime_only(ty)? => {
                this.argument(argument, Some(ty), false)
            }
            _ => Ok(this.void()),
        });
        checked.map(drop)
    }

    /// Tells an editor which lanes the letters of a swizzle may name.
    fn index_swizzle(&mut self, callee: &Frame, first: Option<Operand>, given: &[Argument<'a>]) {
        if let (Some(vector), Some(Argument::Written(letters))) = (first, given.get(1))
            && let NodeKind::EnumLiteral(&name) = letters.kind
            && self.program.files.embedded_path(callee.file) == Some(Path::new("shader/swizzle.zig"))
            && let Some(array) = self.pool.as_sequence(self.pool.through_single_pointer(vector.ty))
        {
            self.index_scope(name, Scope::Lanes(array.length.min(4) as u32));
        }
    }

    /// A type in a prototype that depends on earlier arguments.
    fn dependent_type(&mut self, frame: &mut Frame<'a>, node: Expr<'a>) -> Outcome<Type> {
        let ty = self.nested("called here", |this| this.in_frame(frame).evaluate_type(node))?;
        if self.pool.is_opaque(ty) {
            return self
                .fail_at(node.span, format!("a function cannot take or return the opaque type {}", self.show(ty)));
        }
        Ok(ty)
    }

    /// Evaluates an argument unless that is done, and coerces it to its parameter's type if there is one.
    pub fn argument(&mut self, argument: Argument<'a>, ty: Option<Type>, is_comptime: bool) -> Outcome {
        let operand = match argument {
            Argument::Written(node) => self.evaluate(node, Hint::of(ty))?,
            Argument::Evaluated(operand) => operand,
        };
        if is_comptime {
            self.require_known(operand, "the argument of a comptime parameter")?;
        }
        ty.map_or(Ok(operand), |ty| self.coerce(operand, ty))
    }

    fn comptime_call(&mut self, call: Call<'a>) -> Outcome {
        let values =
            call.arguments.iter().map(|&(operand, _)| self.require_known(operand, "an argument of a comptime call"));
        let key = (call.function, values.collect::<Outcome<Vec<_>>>()?);
        if let Some(&value) = self.program.memo.get(&key) {
            return Ok(self.known(value));
        }
        let result = self.expand_call(call, Mode::Comptime)?;
        let value = self.require_known(result, "the result of a comptime call")?;
        if !key.1.iter().chain([&value]).any(|&value| self.pool.reaches_variable(value)) {
            self.pool.hold(2 * size_of_val(&key) + size_of_val(&key.1[..]));
            self.program.memo.insert(key, value);
        }
        Ok(result)
    }

    /// Evaluates the callee's body as part of the current unit.
    fn expand_call(&mut self, mut call: Call<'a>, mode: Mode) -> Outcome {
        let Some(body) = self.program.function_body(call.function) else {
            return self.fail("an 'extern' function can only be called at run time");
        };
        if mode == Mode::Inline && self.program.declarations[call.function].syntax.modifier == Modifier::Noinline {
            return self.fail("a 'noinline' function cannot be called inline");
        }
        self.count_branch()?;
        let result = if call.infers_errors {
            self.query().with_inferred_errors(SetOwner::Call, call.function, call.result)
        } else {
            call.result
        };
        (call.frame.result, call.frame.is_inlined, call.frame.is_comptime) =
            (Some(result), true, mode == Mode::Comptime);
        let note = if mode == Mode::Comptime { "called at comptime here" } else { "called inline here" };
        let (first, span) = (self.code.instruction_count(), self.here);
        let is_marked = self.is_debugged() && self.in_frame(&mut call.frame).is_debugged();
        if is_marked {
            self.mark_call(Intrinsic::EnterCall)?;
        }
        let outcome = self.nested(note, |this| {
            let mut callee = this.in_frame(&mut call.frame);
            for (written, &(operand, _)) in callee.program.written_parameters(call.function).iter().zip(&call.arguments)
            {
                callee.bind_parameter(written, operand);
            }
            callee.labelled(Target::Anonymous, Hint::None, |callee, _| callee.run_function_body(call.function, body))
        });
        if self.program.files.is_library(call.frame.file) && !self.program.files.is_library(self.frame.file) {
            self.code.attribute(first, span);
        }
        if is_marked && outcome.is_ok() {
            self.mark_call(Intrinsic::LeaveCall)?;
        }
        outcome
    }

    fn runtime_call(&mut self, call: Call<'a>, signature: &Signature) -> Outcome {
        let mut parameters = Vec::with_capacity(call.arguments.len());
        let mut values = Values::new();
        for &(operand, is_comptime) in &call.arguments {
            match operand.value() {
                Some(value) if is_comptime => parameters.push(Specialization::Comptime(value)),
                _ => {
                    parameters.push(Specialization::Runtime(operand.ty));
                    values.extend(self.runtime_if_stored(operand)?);
                }
            }
        }
        let quota = self.quota.limit;
        let instance =
            self.query().instance(call.function, parameters, quota, |query, instance| match signature.result {
                None if call.infers_errors => {
                    query.with_inferred_errors(SetOwner::Instance(instance), call.function, call.result)
                }
                declared => declared.unwrap_or(call.result),
            })?;
        let ty = self.program.instances.table[instance].result;
        if self.code.is_hypothetical {
            return Ok(Operand::placeholder(ty, self.here));
        }
        self.refuse_if_naked("call another at run time")?;
        let function = self.query().ir_function(instance)?;
        if self.program.declarations[call.function].syntax.modifier == Modifier::Extern {
            self.program.functions.wanted.insert(function);
        }
        self.emit_call(Op::Call(function, values), ty)
    }

    /// Emits a call whose result is a `ty`. If there is no such value, control does not come back.
    pub(super) fn emit_call(&mut self, call: Op, ty: Type) -> Outcome {
        if self.layout(ty)?.is_instantiable {
            return self.compute(call, ty);
        }
        let lowered = self.lower_type(ty)?;
        self.emit(call, lowered)?;
        self.diverge(Op::Unreachable)
    }

    /// `@call`
    pub fn call_builtin(&mut self, modifier: Expr<'a>, callee: Expr<'a>, arguments: Expr<'a>) -> Outcome {
        let modifier = self.evaluate_variant(modifier, Item::CallModifier)?;
        let callee = self.evaluate(callee, Hint::None)?;
        let tuple = self.evaluate(arguments, Hint::None)?;
        if self.pool.as_tuple(tuple.ty).is_none() {
            return self.fail_expected(tuple.span, "a tuple of arguments", tuple.ty);
        }
        let is_inline = self
            .pool
            .as_function(self.pool.through_single_pointer(callee.ty))
            .is_some_and(|signature| signature.convention == Convention::Inline);
        let mode = match modifier {
            CallModifier::CompileTime => Mode::Comptime,
            CallModifier::AlwaysInline => Mode::Inline,
            CallModifier::NeverInline | CallModifier::NeverTail if self.frame.is_comptime || is_inline => {
                return self.fail(format!("a comptime or inline call cannot be '.{}'", modifier.name()));
            }
            _ => Mode::Runtime,
        };
        let arguments: Vec<_> =
            self.unpack_at(tuple, &item_spans(arguments))?.into_iter().map(Argument::Evaluated).collect();
        self.call(callee, &arguments, mode)
    }
}
