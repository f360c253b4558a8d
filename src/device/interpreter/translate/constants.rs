//! The types and the constants of a module, with the host's specialization.

use std::rc::Rc;

use rspirv::spirv::{Decoration, Op};

use super::{Parts, Translator};
use crate::device::Result;
use crate::device::interpreter::memory::read_scalar;
use crate::device::interpreter::operations::{self, Operands, Operation, mask};
use crate::device::interpreter::types::Type;
use crate::device::interpreter::{invalid, unsupported};
use crate::spirv::Section;

impl Translator<'_> {
    pub fn declarations(&mut self) -> Result<()> {
        for instruction in self.module.section(Section::Globals) {
            let parts = Parts::of(instruction)?;
            match (parts.op, parts.operands) {
                (Op::TypeForwardPointer, &[id, ref class @ ..]) => {
                    self.types.declare(parts.op, id, class, None, &self.annotations)?
                }
                (op, operands) if op.is_type() => {
                    let length = operands.get(1).and_then(|&length| self.constant_scalar(length));
                    self.types.declare(op, parts.id, operands, length, &self.annotations)?;
                }
                // What the interpreter cannot compute matters only if the entry point uses it.
                (op, _) if op.is_constant() || op == Op::Undef => {
                    let ty = self.types.get(parts.ty)?;
                    if let Ok(scalars) = self.constant(parts, &ty) {
                        self.constants.insert(parts.id, (scalars, ty));
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    pub fn constant_scalar(&self, id: u32) -> Option<u64> {
        if let [bits] = self.constants.get(&id)?.0[..] { Some(bits) } else { None }
    }

    pub fn known(&self, id: u32) -> Result<&(Vec<u64>, Rc<Type>)> {
        self.constants.get(&id).ok_or_else(|| unsupported("a constant that holds an address or an image"))
    }

    fn constant(&self, parts: Parts, ty: &Type) -> Result<Vec<u64>> {
        let id = self.annotations.get((parts.id, None), Decoration::SpecId);
        let given = self.inputs.specialization.iter().find(|(given, _)| Some(*given) == id);
        let given = given.map(|(_, bytes)| read_scalar(&bytes[..bytes.len().min(8)]));
        let scalars = match (parts.op, given) {
            (Op::SpecConstantTrue | Op::SpecConstantFalse, Some(bits)) => vec![(bits != 0).into()],
            (Op::SpecConstant, Some(bits)) => vec![bits & mask(ty.bits())],
            (Op::ConstantTrue | Op::SpecConstantTrue, _) => vec![1],
            (Op::ConstantFalse | Op::SpecConstantFalse | Op::ConstantNull | Op::Undef, _) => {
                vec![0; ty.registers()? as usize]
            }
            (Op::Constant | Op::SpecConstant, _) => {
                vec![
                    parts.operands.iter().take(2).rfold(0, |high, &word| high << 32 | u64::from(word))
                        & mask(ty.bits()),
                ]
            }
            (Op::ConstantComposite | Op::SpecConstantComposite, _) => {
                let mut scalars = Vec::with_capacity(ty.registers()? as usize);
                for &part in parts.operands {
                    scalars.extend(&self.known(part)?.0);
                }
                scalars
            }
            (Op::SpecConstantOp, _) => self.constant_operation(parts, ty)?,
            _ => return Err(parts.unsupported()),
        };
        if scalars.len() as u64 == ty.count { Ok(scalars) } else { Err(invalid("a constant has the wrong type")) }
    }

    fn constant_operation(&self, parts: Parts, ty: &Type) -> Result<Vec<u64>> {
        let ([opcode, first], rest) = parts.split()?;
        let (op, (scalars, first_type)) = (Op::from_u32(opcode).unwrap_or(Op::Nop), self.known(first)?);
        if op == Op::CompositeExtract {
            let (start, count) = super::values::part_at(first_type, rest)?;
            return Ok(scalars[start as usize..][..count as usize].to_vec());
        }
        let function = match operations::scalar(op) {
            Some(Operation::Lanes(function)) => function,
            _ if op == Op::Select => |x: &Operands| Some(if x.a != 0 { x.b } else { x.c }),
            _ => return Err(parts.unsupported()),
        };
        let others = rest.iter().map(|&id| Ok(&self.known(id)?.0)).collect::<Result<Vec<_>>>()?;
        let lane = |lane: usize| {
            let pick = |scalars: Option<&Vec<u64>>| {
                scalars.and_then(|all| all.get(lane).or(all.first()).copied()).unwrap_or(0)
            };
            let [a, b, c] = [Some(scalars), others.first().copied(), others.get(1).copied()].map(pick);
            let operands = Operands { a, b, c, d: 0, width: first_type.bits(), result_width: ty.bits() };
            function(&operands).unwrap_or(0) & mask(ty.bits())
        };
        Ok((0..ty.registers()? as usize).map(lane).collect())
    }
}
