//! Checks that a template declares only types, constants and imports that SPIR-V has.

use rspirv::spirv::Op;

use super::Template;
use super::signatures::Class;

const INSTRUCTION_SETS: [&str; 4] = ["GLSL.std.450", "OpenCL.std", "OpenCL.DebugInfo.100", "DebugInfo"];
const PREFIXES_OF_SETS: [&str; 2] = ["NonSemantic.", "SPV_AMD_"];

pub fn is_instruction_set(name: &str) -> bool {
    INSTRUCTION_SETS.contains(&name) || PREFIXES_OF_SETS.iter().any(|prefix| name.starts_with(prefix))
}

impl Template<'_, '_, '_> {
    /// What is wrong with a declaration. The operands are without the result.
    pub(super) fn objection(&self, op: Op, operands: &[u32]) -> Option<&'static str> {
        let is = |ty: u32, test: fn(Class, u32) -> bool| self.numbers(ty).is_some_and(|own| test(own.class, own.lanes));
        let is_void = |&ty: &u32| matches!(self.definition(ty), Some((Op::TypeVoid, _)));
        let (holds, rule) = match (op, operands) {
            (Op::TypeInt, &[bits, sign]) => (
                matches!(bits, 8 | 16 | 32 | 64) && sign <= 1,
                "an integer has 8, 16, 32 or 64 bits, and the sign 0 or 1",
            ),
            (Op::TypeFloat, &[bits]) => (matches!(bits, 16 | 32 | 64), "a float has 16, 32 or 64 bits"),
            (Op::TypeVector, &[lane, lanes]) => {
                let is_wide = self.emitter.fragment.is_opencl() && matches!(lanes, 8 | 16);
                (
                    is(lane, |_, lanes| lanes == 1) && (matches!(lanes, 2..=4) || is_wide),
                    "a vector has 2 to 4 numbers or bools",
                )
            }
            (Op::TypeMatrix, &[column, columns]) => (
                is(column, |class, lanes| class == Class::Float && lanes > 1) && matches!(columns, 2..=4),
                "a matrix has 2 to 4 columns, each a vector of floats",
            ),
            (Op::TypeArray, &[element, length]) => (
                !is_void(&element) && self.is_length(length),
                "an array has a positive, constant number of items that are not void",
            ),
            (Op::TypeStruct | Op::TypeRuntimeArray, parts) => {
                (!parts.iter().any(is_void), "a member or an item cannot be void")
            }
            (Op::ConstantTrue | Op::ConstantFalse | Op::SpecConstantTrue | Op::SpecConstantFalse, &[ty]) => {
                (is(ty, |class, lanes| class == Class::Bool && lanes == 1), "this constant is one bool")
            }
            _ => return None,
        };
        (!holds).then_some(rule)
    }

    fn is_length(&self, constant: u32) -> bool {
        let Some((op, &[ty, ref words @ ..])) = self.definition(constant) else { return false };
        let is_integer = self.numbers(ty).is_some_and(|own| own.class == Class::Integer && own.lanes == 1);
        is_integer && (op != Op::Constant || words.iter().any(|&word| word != 0)) && op != Op::ConstantNull
    }
}
