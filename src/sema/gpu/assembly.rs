//! `asm`: evaluating the template and the operands. Later stages read the SPIR-V text.

use crate::budget::Limit;
use crate::diagnostic::Error;
use crate::ir::{self, AssemblyInput, Op};
use crate::pool::{Type, TypeKind, ValueKind};
use crate::sema::body::Code;
use crate::sema::gpu::barriers::is_optimisation_barrier;
use crate::sema::values::places::Place;
use crate::sema::{Body, Hint, Operand, Outcome};
use crate::syntax::ast::{self, AssemblyOperand, Expr, NodeKind};

impl<'a> Body<'_, 'a> {
    /// An `asm` expression. In a comptime scope, one without an output belongs to the module.
    pub fn assembly(&mut self, syntax: &ast::Assembly<'a>) -> Outcome {
        if self.frame.is_comptime && syntax.outputs.is_empty() {
            return self.module_assembly(syntax);
        }
        let mut template = self.evaluate_template(syntax.template)?;
        if is_optimisation_barrier(syntax, &template) {
            return self.optimisation_barrier(syntax, template);
        }
        let (output, destination, ty) = match syntax.outputs {
            [] => (None, None, Type::VOID),
            [only] if only.has_arrow => (Some(only), None, self.evaluate_type(only.operand)?),
            [only] => {
                let address = self.assignable(only.operand)?;
                self.check_writable(address)?;
                (Some(only), Some(address), self.pointer_of(address).child)
            }
            [_, second, ..] => return self.fail_at(second.name.span, "SPIR-V assembly has at most one output"),
        };
        if let Some(output) = output
            && (self.is_comptime_only(ty)? || self.pool.is_opaque(ty))
        {
            return self.fail_at(output.operand.span, format!("assembly cannot yield {}", self.show(ty)));
        }
        let inputs = syntax
            .inputs
            .iter()
            .map(|input| Ok((input.name.text.into(), self.assembly_input(input, &mut template)?)))
            .collect::<Outcome<_>>()?;
        let assembly = ir::Assembly {
            template: self.query().intern_template(template),
            inputs,
            output: output.map(|output| output.name.text.into()),
            is_volatile: syntax.is_volatile || output.is_none(),
        };
        let result = self.compute(Op::Assembly(Box::new(assembly)), ty)?;
        destination.map_or(Ok(result), |address| self.store(address, result).map(|()| self.void()))
    }

    fn evaluate_template(&mut self, node: Expr<'a>) -> Outcome<ir::Template> {
        let template = self.evaluate_text(node)?;
        if !Limit::TemplateBytes.admits(template.len()) {
            return self.raise(Limit::TemplateBytes.error(node.span));
        }
        self.pool.budget.spend(template.len() as u64)?;
        // An error in the library's assembly is shown at the user's call.
        let line_starts = if self.program.is_users(node.span) { self.template_lines(node) } else { Vec::new() };
        Ok(ir::Template { text: template.into(), line_starts, literals: Vec::new() })
    }

    /// Assembly at comptime declares things for the whole module. It gets a function of its own.
    fn module_assembly(&mut self, syntax: &ast::Assembly<'a>) -> Outcome {
        let mut code = Code::new(&mut self.program.functions);
        let result = self.emitting_to(&mut code, |this| this.assembly(syntax))?;
        let function = self.program.functions.declare("comptime".into(), Vec::new(), ir::Type::Void, false, self.here);
        code.finish(&mut self.program.functions, function);
        self.program.module.module_assembly.push(function);
        Ok(result)
    }

    /// Where each line of a multiline literal starts, or the one line of a plain literal without escapes.
    fn template_lines(&self, template: Expr) -> Vec<u32> {
        let (text, start) = (self.program.sources.text(template.span), template.span.start);
        match template.kind {
            NodeKind::String(_) if text.starts_with('"') => Vec::from_iter((!text.contains('\\')).then_some(start + 1)),
            NodeKind::String(_) => {
                let lines = text
                    .split_inclusive('\n')
                    .scan(start, |next, line| Some((std::mem::replace(next, *next + line.len() as u32), line)));
                lines
                    .filter(|(_, line)| line.trim_start().starts_with("\\\\"))
                    .filter_map(|(at, line)| Some(at + line.find('\\')? as u32 + 2))
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    /// A literal becomes a part of the template.
    fn assembly_input(&mut self, input: &AssemblyOperand<'a>, template: &mut ir::Template) -> Outcome<AssemblyInput> {
        match input.constraint {
            b"t" => self.evaluate_type(input.operand).and_then(|ty| self.assembly_type(ty)),
            b"c" => {
                let operand = self.evaluate(input.operand, Hint::None)?;
                template.literals.push((input.name.text.into(), self.assembly_literal(operand)?));
                Ok(AssemblyInput::Literal)
            }
            b"" | b"i" => self.evaluate(input.operand, Hint::None).and_then(|operand| self.assembly_value(operand)),
            _ => self.raise(
                Error::new(input.name.span, "SPIR-V has no such constraint")
                    .help("use \"\" for a value, \"t\" for a type, or \"c\" for a literal"),
            ),
        }
    }

    /// The IR forgets what a logical pointer points to, and assembly needs to know.
    fn assembly_type(&mut self, ty: Type) -> Outcome<AssemblyInput> {
        let lowered = self.lower_type(ty)?;
        let (ir::Type::Pointer(space, None), Some(pointer)) = (lowered, self.pool.as_maybe_optional_pointer(ty)) else {
            return Ok(AssemblyInput::Type(lowered));
        };
        let pointee = self.lower_type(pointer.child)?;
        let pointee = (pointee != ir::Type::Void).then(|| self.program.module.pointees.push(pointee));
        Ok(AssemblyInput::Type(ir::Type::Pointer(space, pointee)))
    }

    fn assembly_literal(&mut self, operand: Operand) -> Outcome<String> {
        let value = self.require_defined(operand, "an input with the constraint \"c\"")?;
        match self.pool.get(value) {
            ValueKind::EnumLiteral(name) => Ok(name.into()),
            ValueKind::Bool(truth) => Ok(u8::from(truth).to_string()),
            ValueKind::Float(float) => Ok(format!("{:?}", f64::from_bits(float.convert(64).to_bits() as u64))),
            _ => self.pool.integer(value).map_or_else(
                || self.fail_expected(operand.span, "a number or an enum literal", operand.ty),
                |integer| Ok(integer.to_string()),
            ),
        }
    }

    fn assembly_value(&mut self, operand: Operand) -> Outcome<AssemblyInput> {
        let operand = match self.pool.kind(self.pool.through_single_pointer(operand.ty)) {
            TypeKind::Function(_) => {
                let function = self.callee(operand)?;
                return Ok(AssemblyInput::Function(self.query().plain_function(function)?));
            }
            TypeKind::Type if operand.ty == Type::TYPE => {
                return self.read_type(Place::Value(operand)).and_then(|ty| self.assembly_type(ty));
            }
            TypeKind::ComptimeInt => self.coerce(operand, Type::U32)?,
            _ => operand,
        };
        let Some(id) = self.runtime_if_stored(operand)? else {
            return self.fail_expected(operand.span, "a value that has a size", operand.ty);
        };
        match self.pool.as_pointer(operand.ty).filter(|pointer| !pointer.is_slice()) {
            Some(pointer) => Ok(AssemblyInput::Pointer(id, self.lower_type(pointer.child)?)),
            None => Ok(AssemblyInput::Value(id)),
        }
    }
}
