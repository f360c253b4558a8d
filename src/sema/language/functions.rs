//! The prototypes of functions, and their bodies.

use crate::diagnostic::Error;
use crate::ir::FUNCTION_ALIGNMENT;
use crate::ir::Op;
use crate::pool::{Convention, DeclarationId, Parameter, Signature, Type, TypeKind};
use crate::sema::body::Code;
use crate::sema::program::error_sets::SetOwner;
use crate::sema::program::instances::{Instance, InstanceId, Specialization};
use crate::sema::{Body, Exit, Outcome};
use crate::source::Span;
use crate::syntax::ast::{self, Expr, Modifier};

impl<'a> Body<'_, 'a> {
    /// The type of a declared function. What depends on a parameter is left out of it.
    pub fn function_declaration_type(&mut self, id: DeclarationId, prototype: &ast::Prototype<'a>) -> Outcome<Type> {
        self.function_alignment(prototype)?;
        let modifier = self.program.declarations[id].syntax.modifier;
        let implied = match modifier {
            Modifier::Export | Modifier::Extern => Convention::Device,
            Modifier::Inline => Convention::Inline,
            Modifier::None | Modifier::Noinline => Convention::Auto,
        };
        let unless_generic =
            |result: Outcome<Type>| if result == Err(Exit::Generic) { Ok(None) } else { result.map(Some) };
        let mut signature = self.signature(prototype, implied, unless_generic)?;
        if let (Modifier::Noinline, Convention::Inline, Some(node)) =
            (modifier, signature.convention, prototype.calling_convention)
        {
            return self.fail_at(node.span, "a function cannot be both 'noinline' and inline");
        }
        if prototype.infers_errors {
            // Each instance of a generic function infers a set of its own.
            signature.result = match signature.result {
                Some(payload) if !self.query().is_generic(&signature)? => {
                    Some(self.query().with_inferred_errors(SetOwner::Function(id), id, payload))
                }
                _ => None,
            };
        }
        Ok(self.pool.function_type(signature))
    }

    /// What `align` says, which the address of every function satisfies.
    pub fn function_alignment(&mut self, prototype: &ast::Prototype<'a>) -> Outcome<Option<u32>> {
        let Some(node) = prototype.placement.alignment else { return Ok(None) };
        match self.evaluate_alignment(node)? {
            bytes @ ..=FUNCTION_ALIGNMENT => Ok(Some(bytes)),
            _ => self.fail_at(node.span, format!("a function can be aligned to at most {FUNCTION_ALIGNMENT} bytes")),
        }
    }

    /// `accept` says what becomes of a type that could not be evaluated.
    pub fn signature(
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
            parameters: self.program.arena.alloc_slice_copy(&parameters),
            result,
            convention,
            is_variadic: prototype.is_variadic,
        };
        self.query().check_signature(&signature, Some(prototype))?;
        Ok(signature)
    }

    /// Evaluates the block of an instance, and defines its function in the IR.
    pub fn build_instance(&mut self, id: InstanceId, block: Expr<'a>) -> Outcome<()> {
        let Instance { declaration, parameters, result, branch_quota, .. } = self.program.instances.table[id];
        (self.instance, self.quota.limit, self.frame.result) = (Some(id), branch_quota, Some(result));
        let function = self.query().ir_function(id)?;
        let mut code = Code::new(&mut self.program.functions);
        let is_function = self.program.prototype(declaration).is_some();
        code.is_naked = is_function && self.signature_of(declaration)?.convention == Convention::Naked;
        let outcome = self.emitting_to(&mut code, |this| {
            this.bind_instance_parameters(declaration, parameters)?;
            this.run_function_body(declaration, block)
        });
        match outcome {
            Err(Exit::Diverged) => code.finish(&mut self.program.functions, function),
            Err(exit) => return Err(exit),
            Ok(_) => unreachable!("a function ends with a return"),
        }
        Ok(())
    }

    fn bind_instance_parameters(&mut self, function: DeclarationId, parameters: &[Specialization]) -> Outcome<()> {
        let mut position = 0;
        for (written, specialization) in self.program.written_parameters(function).iter().zip(parameters) {
            let operand = match *specialization {
                Specialization::Comptime(value) => self.known(value),
                Specialization::Runtime(ty) if self.size_of(ty)? == 0 => self.undefined(ty)?,
                Specialization::Runtime(ty) => {
                    position += 1;
                    self.at(written.span, |this| this.compute(Op::Parameter(position - 1), ty))?
                }
            };
            self.bind_parameter(written, operand);
        }
        Ok(())
    }

    /// A naked function has no frame, and no way back to its caller. `action` would need one of those.
    pub fn refuse_if_naked(&mut self, action: &str) -> Outcome<()> {
        if !self.code.is_naked {
            return Ok(());
        }
        let error = Error::new(self.here, format!("a naked function cannot {action}"));
        self.raise(error.help("remove 'callconv(.naked)', which is for the assembly of a CPU"))
    }

    /// Evaluates a body up to its `return`, which may be implied.
    pub fn run_function_body(&mut self, declaration: DeclarationId, body: Expr<'a>) -> Outcome {
        if self.is_debugged() {
            let name = self.program.declaration_name(declaration);
            self.note_scope(self.program.declarations[declaration].syntax.span, Some(name));
        }
        self.statement(body)?;
        let result = self.frame.result.expect("a function has a result");
        let is_void = self.pool.innermost_payload(result) == Type::VOID
            && !matches!(self.pool.kind(result), TypeKind::Optional(_));
        if !is_void {
            let span = self.program.prototype(declaration).map_or(self.here, |prototype| prototype.return_type.span);
            let error = Error::new(
                span,
                format!("this function's result is {}, but it can reach its end without 'return'", self.show(result)),
            );
            return self.raise(error.note(Span::new(body.span.end - 1, body.span.end), "it ends here"));
        }
        self.at(Span::new(body.span.end - 1, body.span.end), |this| this.return_operand(this.void()))
    }
}
