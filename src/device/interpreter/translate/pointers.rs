//! Access chains, loads, stores, atomic operations and barriers.

use std::rc::Rc;

use rspirv::spirv::{Decoration, MemoryAccess, Op, Scope};

use super::{Parts, Translator};
use crate::device::Result;
use crate::device::interpreter::order::Semantics;
use crate::device::interpreter::program::{Atomic, Bound, Chain, Register, Step, Term, Transfer};
use crate::device::interpreter::types::{Kind, Type};
use crate::device::interpreter::{invalid, operations};

impl Translator<'_> {
    /// The register of a pointer, and what it points to.
    fn pointer(&mut self, id: u32) -> Result<(Register, Rc<Type>)> {
        let value = self.value(id)?;
        let (.., declared) = self.target_of(&value.ty)?;
        Ok((value.registers.first, self.pointees.get(&id).cloned().unwrap_or(declared)))
    }

    fn term(&mut self, index: u32, stride: u64, bound: Bound) -> Result<Term> {
        Ok(Term { index: self.scalar(index)?, width: self.value(index)?.ty.bits(), stride, bound })
    }

    pub fn chain(&mut self, parts: Parts) -> Result<()> {
        let ([base], mut indices) = parts.split()?;
        let (register, mut ty) = self.pointer(base)?;
        let mut chain = Chain { result: self.scalar(parts.id)?, base: register, offset: 0, terms: Vec::new() };
        if matches!(parts.op, Op::PtrAccessChain | Op::InBoundsPtrAccessChain) {
            let ([_, element], rest) = parts.split()?;
            let declared =
                self.result_types.get(&base).and_then(|&id| self.annotations.get((id, None), Decoration::ArrayStride));
            chain.terms.push(self.term(element, declared.map_or(ty.size, u64::from), Bound::None)?);
            indices = rest;
        }
        for &index in indices {
            ty = match &ty.kind {
                Kind::Record(members) if let Some((offset, member)) = members.get(self.word(index)? as usize) => {
                    chain.offset = chain.offset.wrapping_add(*offset);
                    member.clone()
                }
                Kind::Sequence { element, stride, length } => {
                    match (self.constant_scalar(index), *length) {
                        (Some(index), Some(length)) if index < length => {
                            chain.offset = chain.offset.wrapping_add(index.wrapping_mul(*stride))
                        }
                        _ => chain.terms.push(self.term(
                            index,
                            *stride,
                            length.map_or(Bound::Rest(chain.offset), Bound::Length),
                        )?),
                    }
                    element.clone()
                }
                _ => return Err(invalid("an index selects no part of its type")),
            };
        }
        self.pointees.insert(parts.id, ty);
        self.push(Step::Chain(Box::new(chain)));
        Ok(())
    }

    pub fn array_length(&mut self, parts: Parts) -> Result<()> {
        let (pointer, ty) = self.pointer(parts.split::<1>()?.0[0])?;
        if let Kind::Record(members) = &ty.kind
            && let Some((offset, array)) = members.last()
            && let Kind::Sequence { stride, .. } = array.kind
        {
            let result = self.scalar(parts.id)?;
            self.push(Step::ArrayLength { result, pointer, offset: *offset, stride });
            return Ok(());
        }
        Err(invalid("a struct does not end in a runtime array"))
    }

    pub fn transfer(&mut self, parts: Parts) -> Result<()> {
        match (parts.op, parts.operands) {
            (Op::Load, &[pointer, ref options @ ..]) => {
                let value = self.value(parts.id)?.registers;
                let load = self.access(pointer, value.first, value.count, options)?;
                self.push(Step::Load(load));
            }
            (Op::Store, &[pointer, value, ref options @ ..]) => {
                let value = self.value(value)?.registers;
                let store = self.access(pointer, value.first, value.count, options)?;
                self.push(Step::Store(store));
            }
            (Op::CopyMemory, &[target, source, ref options @ ..]) => {
                let (_, ty) = self.pointer(source)?;
                let value = self.allocate(ty)?.registers;
                let load = self.access(source, value.first, value.count, &[])?;
                let store = self.access(target, value.first, value.count, options)?;
                [Step::Load(load), Step::Store(store)].into_iter().for_each(|step| self.push(step));
            }
            _ => return Err(invalid("an instruction lacks an operand")),
        }
        Ok(())
    }

    /// `options` are the instruction's memory operands.
    fn access(&mut self, pointer: u32, value: Register, count: u32, options: &[u32]) -> Result<Transfer> {
        let (pointer, ty) = self.pointer(pointer)?;
        let alignment = match *options {
            [flags, alignment, ..] if flags & MemoryAccess::ALIGNED.bits() != 0 => alignment.max(1),
            _ => 1,
        };
        if ty.registers()? != count {
            return Err(invalid("a pointer does not point to the type that is moved"));
        }
        Ok(Transfer { pointer, value, leaves: ty.leaves()?, alignment })
    }

    fn semantics(&self, scope: u32, flags: u32) -> Result<Semantics> {
        Ok(Semantics::new(self.word(scope)?, self.word(flags)?))
    }

    pub fn atomic(&mut self, parts: Parts) -> Result<()> {
        let ([pointer, scope, flags], rest) = parts.split()?;
        let ((pointer, ty), update) = (self.pointer(pointer)?, operations::atomic(parts.op));
        let (&[leaf], true) = (&*ty.leaves()?, update.is_some() || parts.op == Op::AtomicLoad) else {
            return Err(parts.unsupported());
        };
        let (value, expected) = match *rest {
            [unequal, value, comparator] => {
                (self.scalar(value)?, Some((self.scalar(comparator)?, self.semantics(scope, unequal)?)))
            }
            [value] => (self.scalar(value)?, None),
            _ => (0, None),
        };
        let result = if parts.op == Op::AtomicStore { None } else { Some(self.scalar(parts.id)?) };
        let semantics = self.semantics(scope, flags)?;
        self.push(Step::Atomic(Box::new(Atomic { pointer, result, update, value, expected, leaf, semantics })));
        Ok(())
    }

    pub fn barrier(&mut self, parts: Parts) -> Result<()> {
        let step = match *parts.operands {
            [execution, scope, flags] => {
                let is_whole = self.word(execution)? != Scope::Subgroup as u32;
                self.program.uses_subgroups |= !is_whole;
                Step::Barrier { is_whole, semantics: self.semantics(scope, flags)? }
            }
            [scope, flags] => Step::Fence(self.semantics(scope, flags)?),
            _ => return Err(invalid("an instruction lacks an operand")),
        };
        self.push(step);
        Ok(())
    }
}
