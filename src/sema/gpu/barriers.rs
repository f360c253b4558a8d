//! `asm volatile ("")` with a processor's constraints, which portable code uses to hold the optimiser back.
//!
//! SPIR-V has no such operands. Each one passes through a volatile variable instead, so that an input must be computed
//! and nothing is known of an output. A pointer is not followed, since it may dangle.

use crate::ir::{self, Op};
use crate::pool::{Packing, Pointer};
use crate::sema::{Body, Hint, Operand, Outcome};
use crate::syntax::ast::{Assembly, AssemblyOperand};

/// Whether assembly has no instructions, and an operand that is not written for SPIR-V.
pub(super) fn is_optimisation_barrier(syntax: &Assembly, template: &ir::Template) -> bool {
    let is_foreign_input = |input: &AssemblyOperand| !matches!(input.constraint, b"" | b"i" | b"t" | b"c");
    template.text.trim().is_empty()
        && (syntax.inputs.iter().any(is_foreign_input)
            || syntax.outputs.iter().any(|output| !output.constraint.is_empty()))
}

impl<'a> Body<'_, 'a> {
    /// Assembly that [is only a barrier](is_optimisation_barrier).
    pub(super) fn optimisation_barrier(&mut self, syntax: &Assembly<'a>, template: ir::Template) -> Outcome {
        let mut tied = vec![None; syntax.outputs.len()];
        for input in syntax.inputs {
            let operand = self.evaluate(input.operand, Hint::None)?;
            let position = str::from_utf8(input.constraint).ok().and_then(|digits| digits.parse::<usize>().ok());
            match position.and_then(|position| tied.get_mut(position)) {
                Some(slot) => *slot = Some(operand),
                None => _ = self.hidden(operand)?,
            }
        }
        // Even with no text, this may write any memory as far as the passes know.
        let template = self.query().intern_template(template);
        let assembly = ir::Assembly { template, inputs: Vec::new(), output: None, is_volatile: true };
        self.perform(Op::Assembly(Box::new(assembly)))?;

        let mut result = self.void();
        for (output, input) in syntax.outputs.iter().zip(tied) {
            match output.has_arrow {
                true => result = self.barrier_result(output, input)?,
                false => self.barrier_assignment(output, input)?,
            }
        }
        Ok(result)
    }

    /// An output `(-> T)`. `input` is the one whose constraint is its number.
    fn barrier_result(&mut self, output: &AssemblyOperand<'a>, input: Option<Operand>) -> Outcome {
        let ty = self.evaluate_type(output.operand)?;
        if (self.pool.is_struct(ty) || self.pool.is_union(ty)) && self.pool.packing(ty) == Packing::Auto {
            return self.fail_at(
                output.operand.span,
                format!("{} has no fixed layout, so assembly cannot yield it", self.show(ty)),
            );
        }
        let Some(input) = input else {
            return self.fail_at(output.name.span, "no instruction or input gives this output a value");
        };
        let value = self.coerce(input, ty)?;
        self.hidden(value)
    }

    /// An output to a variable, which keeps its value unless an input is tied to it.
    fn barrier_assignment(&mut self, output: &AssemblyOperand<'a>, input: Option<Operand>) -> Outcome<()> {
        let address = self.assignable(output.operand)?;
        let value = input.map_or_else(|| self.load(address), Ok)?;
        let value = self.hidden(value)?;
        self.store(address, value)
    }

    /// The same value, by way of a volatile variable if it can be stored.
    fn hidden(&mut self, operand: Operand) -> Outcome {
        if self.is_comptime_only(operand.ty)? || self.size_of(operand.ty)? == 0 {
            return Ok(operand);
        }
        self.query().check_variable_type(operand.ty)?;
        let variable = self.initialized_local("", Pointer { is_volatile: true, ..Pointer::to(operand.ty) }, operand)?;
        self.load(variable)
    }
}
