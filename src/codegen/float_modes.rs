//! Tells the driver what the float modes forbid. Unless told, a shader's driver may treat floats as real numbers.

use rspirv::spirv::{Capability, ExecutionMode, Op as Opcode};
use rustc_hash::FxHashMap;

use super::fragment::Fragment;
use crate::ir::{
    BinaryOperator, EntryPoint, FloatMode, Function, FunctionId, Op, Scalar, Type, UnaryOperator, ValueId,
};
use crate::source::Span;
use crate::spirv::Section;
use crate::target::Os;

pub type StrictFunctions = FxHashMap<FunctionId, Vec<(u16, Span)>>;

/// Whether an instruction of a shader needs `NoContraction`.
///
/// That also keeps it from being reordered, and SPIR-V has no way to forbid only that. So a fused sum has it unless
/// there is a product to fuse with. On all arithmetic it would cost eight times as many cycles on AMD's compiler.
pub fn forbids_contraction(function: &Function, value: ValueId) -> bool {
    use BinaryOperator::{Add, Divide, Multiply, Subtract};
    let instruction = &function.instructions[value];
    match instruction.op {
        _ if !instruction.ty.is_float() => false,
        Op::Binary(Add | Subtract, left, right) if instruction.float_mode == FloatMode::Fused => {
            !may_fuse(function, left) && !may_fuse(function, right)
        }
        // Mesa otherwise makes one conversion of two, and drops the rounding between them.
        Op::Convert(source) if is_narrowing(function.type_of(source), instruction.ty) => {
            instruction.float_mode >= FloatMode::Fused
        }
        Op::Convert(source) if !function.type_of(source).is_float() => instruction.float_mode == FloatMode::Strict,
        Op::Binary(Add | Subtract | Multiply | Divide, ..)
        | Op::Unary(UnaryOperator::Negate, _)
        | Op::MultiplyAdd(..)
        | Op::Scale(..) => instruction.float_mode >= FloatMode::Unfused,
        _ => false,
    }
}

fn is_narrowing(from: Type, to: Type) -> bool {
    from.is_float() && from.lane().map(Scalar::bits) > to.lane().map(Scalar::bits)
}

/// Whether an operand is a product that may fuse into a sum.
fn may_fuse(function: &Function, operand: ValueId) -> bool {
    let instruction = &function.instructions[operand];
    let is_product = matches!(instruction.op, Op::Binary(BinaryOperator::Multiply, ..) | Op::Scale(..));
    is_product && instruction.float_mode <= FloatMode::Fused
}

/// The width of each float type that a function computes with strictly, and where it first does.
pub fn strict_widths(function: &Function) -> Vec<(u16, Span)> {
    let mut widths: Vec<(u16, Span)> = Vec::new();
    for (_, instruction) in function.instructions.iter() {
        if instruction.float_mode != FloatMode::Strict || !function.has_float_mode(&instruction.op, instruction.ty) {
            continue;
        }
        let mut types = vec![instruction.ty];
        instruction.op.for_each_operand(|operand| types.push(function.type_of(operand)));
        for lane in types.into_iter().filter(|ty| ty.is_float()).filter_map(|ty| ty.lane()) {
            if widths.iter().all(|&(width, _)| width != lane.bits()) {
                widths.push((lane.bits(), instruction.span));
            }
        }
    }
    widths
}

impl Fragment<'_> {
    /// Gives each entry point that reaches strict code the modes for it, which only an entry point can have.
    /// `strict` has the [widths](strict_widths) of each function that has any.
    pub fn float_controls(&mut self, strict: &StrictFunctions) {
        if strict.is_empty() {
            return;
        }
        for entry in &self.context.module.entry_points {
            let reached = self.context.program.calls.reached_from(entry.function);
            let mut widths: Vec<_> = reached.into_iter().filter_map(|id| strict.get(&id)).flatten().copied().collect();
            widths.sort_by_key(|&(width, _)| width);
            widths.dedup_by_key(|&mut (width, _)| width);
            self.strict_modes(entry, &widths);
        }
    }

    fn strict_modes(&mut self, entry: &EntryPoint, widths: &[(u16, Span)]) {
        match self.context.options.target.os {
            // A kernel always keeps NaN, infinity and signed zero, and the order of its sums.
            Os::OpenCl if !widths.is_empty() => self.execution_mode(entry, ExecutionMode::ContractionOff, &[]),
            // OpenGL has no way to ask for them.
            Os::OpenCl | Os::OpenGl => {}
            Os::Vulkan => {
                for &(width, span) in widths {
                    self.span = span;
                    self.require(Capability::SignedZeroInfNanPreserve);
                    let (function, mode) =
                        (self.context.function_id(entry.function), ExecutionMode::SignedZeroInfNanPreserve);
                    self.push(Section::ExecutionModes, Opcode::ExecutionMode, &[function, mode as u32, width.into()]);
                }
            }
        }
    }
}
