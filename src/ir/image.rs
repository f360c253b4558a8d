//! The bytes of constants as they would lie in memory, and the addresses among them.

use rustc_hash::FxHashSet;

use super::{ConstantId, ConstantKind, Function, FunctionId, GlobalId, Module, Op};
use crate::budget::Limit;
use crate::diagnostic::Error;
use crate::source::Span;

/// Zeros for [`Module::write_image`] to write over. `span` is what needs them.
pub fn blank_image(size: u64, span: Span) -> Result<Vec<u8>, Error> {
    if size > Limit::ConstantBytes.most() { Err(Limit::ConstantBytes.error(span)) } else { Ok(vec![0; size as usize]) }
}

impl Module {
    /// Writes a constant at the start of `bytes`. Padding, undefined parts and addresses are left as they are.
    pub fn write_image(&self, constant: ConstantId, bytes: &mut [u8]) {
        let constant = &self.constants[constant];
        let shape = self.shape(constant.ty);
        let mut write_part = |index, part| self.write_image(part, &mut bytes[shape.part(index).1 as usize..]);
        match &constant.kind {
            ConstantKind::Undefined | ConstantKind::Address { .. } => {}
            ConstantKind::Composite(parts) => (0..).zip(parts).for_each(|(index, &part)| write_part(index, part)),
            ConstantKind::Repeated(part) => (0..shape.count()).for_each(|index| write_part(index, *part)),
            ConstantKind::Union { payload, .. } => self.write_image(*payload, bytes),
            ConstantKind::Bits(bits) => {
                let source = bits.to_le_bytes();
                let length = source.len().min(self.size_of(constant.ty) as usize);
                bytes[..length].copy_from_slice(&source[..length]);
            }
        }
    }

    /// The first global whose address is part of a constant.
    pub fn first_address(&self, constant: ConstantId) -> Option<GlobalId> {
        let mut first = None;
        self.for_each_address(constant, &mut |global| _ = first.get_or_insert(global));
        first
    }

    /// Fails if a constant has an address, which no image can hold. `span` is what needs the image.
    pub fn refuse_addresses(&self, constant: ConstantId, span: Span) -> Result<(), Error> {
        let Some(global) = self.first_address(constant) else { return Ok(()) };
        let what = format!("a constant that holds the address of '{}'", self.globals[global].name);
        Err(Error::unsupported(span, what).help("store the address at run time"))
    }

    /// The functions whose addresses a function mentions, or that its globals hold, each with a place of mention.
    /// The program has no use for them unless it has indirect calls, and then there are none.
    pub fn mentioned_functions(&self, function: &Function) -> Vec<(FunctionId, Span)> {
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        if !self.has_indirect_calls {
            return found;
        }
        for (_, instruction) in function.instructions.iter() {
            let mut pending = Vec::new();
            match instruction.op {
                Op::Global(global) => pending.push(global),
                Op::Constant(constant) => self.for_each_address(constant, &mut |global| pending.push(global)),
                _ => {}
            }
            while let Some(id) = pending.pop() {
                if !seen.insert(id) {
                    continue;
                }
                found.extend(self.globals[id].function.map(|function| (function, instruction.span)));
                if let Some(initializer) = self.globals[id].initializer {
                    self.for_each_address(initializer, &mut |global| pending.push(global));
                }
            }
        }
        found
    }

    /// Visits each global whose address is part of a constant.
    pub fn for_each_address(&self, constant: ConstantId, visit: &mut impl FnMut(GlobalId)) {
        let constant = &self.constants[constant];
        match &constant.kind {
            ConstantKind::Address { global, .. } => visit(*global),
            _ if !self.has_pointer(constant.ty) => {}
            ConstantKind::Composite(parts) => parts.iter().for_each(|&part| self.for_each_address(part, visit)),
            ConstantKind::Repeated(part) | ConstantKind::Union { payload: part, .. } => {
                self.for_each_address(*part, visit);
            }
            ConstantKind::Undefined | ConstantKind::Bits(_) => {}
        }
    }
}
