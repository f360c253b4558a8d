//! Calls against their callees, intrinsics against their rows, and assembly against its template.

use super::{Verdict, Verifier, require, require_result};
use crate::gpu::Intrinsic;
use crate::gpu::intrinsics::Rule;
use crate::index::Id;
use crate::ir::{Argument, Assembly, AssemblyInput, FunctionId, Mismatch, Op, Type, ValueId, match_signature};

impl Verifier<'_> {
    pub fn check_call(&self, callee: FunctionId, arguments: &[ValueId], ty: Type) -> Verdict {
        let callee = &self.module.functions[callee];
        require(arguments.len() == callee.parameters.len(), "has the wrong number of operands")?;
        for (&argument, parameter) in arguments.iter().zip(&callee.parameters) {
            require(self.type_of(argument).is_like(parameter.ty), "has an argument of the wrong type")?;
        }
        require_result(ty, callee.result)
    }

    pub fn check_intrinsic(&self, intrinsic: Intrinsic, operands: &[ValueId], ty: Type) -> Verdict {
        let arguments: Vec<_> = operands.iter().map(|&operand| self.argument(operand)).collect();
        match_signature(self.module, intrinsic, &arguments, ty).map_err(|mismatch| match mismatch {
            Mismatch::Count => "has the wrong number of operands",
            Mismatch::Operand(..) => "has an operand that its row does not allow",
            Mismatch::Result(_) => "has the wrong type",
            Mismatch::Sample => "disagrees with its image about samples",
        })?;
        let signature = &intrinsic.row().signature;
        for (&rule, argument) in signature.operands.iter().zip(&arguments) {
            let is_text = argument.word.is_some_and(|word| (word as usize) < self.module.texts.len());
            require(rule != Rule::Text || is_text, "names no text")?;
        }
        let subject = signature.subject().and_then(|position| arguments[position].ty.lane());
        require(intrinsic.opcode(self.os, subject).is_some(), "has no instruction on the target")
    }

    /// Code generation repeats a `Combine` at each intrinsic that reads the image, so nothing else can use one.
    pub fn check_use_of_combinations(&self, op: &Op) -> Verdict {
        let mut uses_one = false;
        op.for_each_operand(|operand| {
            uses_one |= matches!(self.function.op(operand), Op::Intrinsic(Intrinsic::Combine, _))
        });
        let can_repeat = matches!(op, Op::Intrinsic(intrinsic, _) if *intrinsic != Intrinsic::NonUniform);
        require(!uses_one || can_repeat, "keeps an image that is combined with a sampler")
    }

    /// Code generation reads a constant `u32` from its `Bits`, so no other form of one counts.
    fn argument(&self, operand: ValueId) -> Argument {
        let (op, ty) = (self.function.op(operand), self.type_of(operand));
        if ty != Type::U32 {
            return Argument { ty, is_constant: self.function.is_constant(operand), word: None };
        }
        let word = if let Op::Bits(bits) = *op { Some(bits as u32) } else { None };
        Argument { ty, is_constant: word.is_some(), word }
    }

    pub fn check_assembly(&self, assembly: &Assembly, ty: Type) -> Verdict {
        require(assembly.template.index() < self.module.templates.len(), "names no template")?;
        for (_, input) in &assembly.inputs {
            if let AssemblyInput::Pointer(pointer, _) = *input {
                require(self.type_of(pointer).space().is_some(), "needs a pointer")?;
            }
        }
        require(ty == Type::Void || assembly.output.is_some(), "has a result, but no output")
    }
}
