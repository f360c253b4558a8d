//! `asm`: evaluating the template and the operands. Later stages read the SPIR-V text.

use crate::budget::Limit;
use crate::diagnostic::Error;
use crate::index::Table;
use crate::ir::{self, AssemblyInput, Op};
use crate::pool::{Type, TypeKind, ValueKind};
use crate::sema::place::Place;
use crate::sema::{Hint, Operand, Outcome, Sema};
use crate::syntax::ast::{self, AssemblyOperand, Expr, NodeKind};

impl<'a> Sema<'a> {
    pub(in crate::sema) fn assembly(&mut self, syntax: &ast::Assembly<'a>) -> Outcome {
        if self.frame.is_comptime && syntax.outputs.is_empty() {
            return self.module_assembly(syntax);
        }
        let mut template = self.evaluate_template(syntax.template)?;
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
        if let (Some(output), true) = (output, self.is_comptime_only(ty)? || self.pool.is_opaque(ty)) {
            return self.fail_at(output.operand.span, format!("assembly cannot yield {}", self.show(ty)));
        }
        let inputs = syntax
            .inputs
            .iter()
            .map(|input| Ok((input.name.text.into(), self.assembly_input(input, &mut template)?)))
            .collect::<Outcome<_>>()?;
        let assembly = ir::Assembly {
            template: self.intern_template(template),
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
        self.count_steps(template.len() as u64)?;
        // An error in the library's assembly is shown at the user's call.
        let line_starts = if self.is_users(node.span) { self.template_lines(node) } else { Vec::new() };
        Ok(ir::Template { text: template.into(), line_starts, literals: Vec::new() })
    }

    fn intern_template(&mut self, template: ir::Template) -> ir::TemplateId {
        let templates = &mut self.module.templates;
        *self.lowered.templates.entry(template).or_insert_with_key(|template| templates.push(template.clone()))
    }

    /// Assembly at comptime declares things for the whole module. It gets a function of its own.
    fn module_assembly(&mut self, syntax: &ast::Assembly<'a>) -> Outcome {
        let builder = std::mem::take(&mut self.unit.builder);
        let region = self.unit.builder.region();
        self.frame.is_comptime = false;
        let result = self.assembly(syntax);
        self.frame.is_comptime = true;
        let function = self.module.functions.push(ir::Function {
            name: "comptime".into(),
            parameters: Vec::new(),
            result: ir::Type::Void,
            body: None,
            is_noinline: false,
            instructions: Table::default(),
            regions: Table::default(),
            span: self.here,
        });
        self.finish_function(function, region);
        self.module.module_assembly.push(function);
        self.unit.builder = builder;
        result
    }

    /// Where each line of a multiline literal starts, or the one line of a plain literal without escapes.
    fn template_lines(&self, template: Expr) -> Vec<u32> {
        let (text, start) = (self.sources.text(template.span), template.span.start);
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
            b"t" => self.evaluate_type(input.operand).and_then(|ty| self.lower_type(ty)).map(AssemblyInput::Type),
            b"c" => {
                let operand = self.evaluate(input.operand, Hint::None)?;
                template.literals.push((input.name.text.into(), self.assembly_literal(operand)?));
                Ok(AssemblyInput::Literal)
            }
            b"" => self.evaluate(input.operand, Hint::None).and_then(|operand| self.assembly_value(operand)),
            _ => self.raise(
                Error::new(input.name.span, "SPIR-V has no such constraint")
                    .help("use \"\" for a value, \"t\" for a type, or \"c\" for a literal"),
            ),
        }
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
        let operand = match self.pool.kind(self.through_single_pointer(operand.ty)) {
            TypeKind::Function(_) => {
                let instance = self.callee(operand).and_then(|function| self.plain_instance(function))?;
                return self.ir_function(instance).map(AssemblyInput::Function);
            }
            TypeKind::Type if operand.ty == Type::TYPE => {
                return self
                    .read_type(Place::Value(operand))
                    .and_then(|ty| self.lower_type(ty))
                    .map(AssemblyInput::Type);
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
