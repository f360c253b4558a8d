//! Gives a buffer's variable, or an array of them, the regions that the host has bound.

use std::rc::Rc;

use rspirv::spirv::{Decoration, MemoryModel, Op, StorageClass};

use super::Translator;
use crate::device::interpreter::memory::FIRST_RESOURCE;
use crate::device::interpreter::order::Channel;
use crate::device::interpreter::types::{Kind, Type};
use crate::device::interpreter::unsupported;
use crate::device::{DeviceError, Resource, Result};
use crate::spirv::{Instruction, Section, VIEW_NAME};

/// A variable, and the struct of one of its buffers.
#[derive(Clone, Copy)]
struct Block {
    variable: u32,
    class: StorageClass,
    ty: u32,
    member_count: u32,
}

impl Translator<'_> {
    /// Returns the variable's address. `type_id` is the id of `ty`, which it holds.
    pub fn buffers(&mut self, variable: u32, class: StorageClass, type_id: u32, ty: Rc<Type>) -> Result<u64> {
        let (block_id, block_type, length) = match &ty.kind {
            Kind::Sequence { element, length, .. } => {
                let array = self.annotations.definition(type_id);
                (array.and_then(|array| array.operands().get(1).copied()).unwrap_or(0), element, *length)
            }
            _ => (type_id, &ty, Some(1)),
        };
        let Kind::Record(members) = &block_type.kind else { return Err(unsupported("an array of arrays of buffers")) };
        let block = Block { variable, class, ty: block_id, member_count: members.len() as u32 };
        let names = [variable, block_id].map(|id| self.annotations.name((id, None)));
        let name = names.into_iter().find(|name| !name.is_empty()).unwrap_or_default();
        let positions = self.bound_buffers(variable, &name, length)?;
        let is_array = block_id != type_id;
        for (element, &position) in positions.iter().enumerate() {
            self.prepare_region(block, position, &name, is_array.then_some(element));
        }
        if is_array {
            if positions.windows(2).any(|pair| pair[1] != pair[0] + 1) {
                return Err(unsupported("an array of buffers that are not given one after another"));
            }
            // An index then moves an address from one region to the next.
            let array = Type::sequence(block_type.clone(), self.memory.address(1, 0), Some(positions.len() as u64));
            self.pointees.insert(variable, Rc::new(array));
        }
        Ok(self.memory.address(FIRST_RESOURCE + positions[0], 0))
    }

    /// The positions among the resources of a variable's buffers, of which there is at least one.
    fn bound_buffers(&self, variable: u32, name: &str, length: Option<u64>) -> Result<Vec<usize>> {
        let number = |decoration| self.annotations.get((variable, None), decoration).unwrap_or(0);
        let (set, binding) = (number(Decoration::DescriptorSet), number(Decoration::Binding));
        let is_here = |&position: &usize| matches!(self.inputs.resources[position], (at, Resource::Buffer(_)) if at == Some((set, binding)));
        let given = (0..self.inputs.resources.len()).filter(is_here);
        let positions: Vec<usize> = given.take(length.map_or(usize::MAX, |length| length as usize)).collect();
        let needed = length.unwrap_or(1).max(1);
        if (positions.len() as u64) < needed {
            let buffers = if needed == 1 { "a buffer".into() } else { format!("{needed} buffers") };
            return Err(DeviceError::Mismatch(format!("'{name}' at set {set}, binding {binding} needs {buffers}")));
        }
        Ok(positions)
    }

    fn prepare_region(&mut self, block: Block, position: usize, name: &str, element: Option<usize>) {
        let is_marked = |decoration| {
            let has_it = |member| self.annotations.has((block.ty, Some(member)), decoration);
            self.annotations.has((block.variable, None), decoration) || (0..block.member_count).all(has_it)
        };
        let is_storage = block.class == StorageClass::StorageBuffer
            || self.annotations.has((block.ty, None), Decoration::BufferBlock);
        let is_glsl = |model: Instruction| model.operands()[1] == MemoryModel::GLSL450 as u32;
        let needs_mark = self.module.all(Section::MemoryModel, Op::MemoryModel).any(is_glsl);
        let region = &mut self.memory.regions[FIRST_RESOURCE + position];
        if is_storage && !is_marked(Decoration::NonWritable) {
            region.channel = Some(Channel::Buffers);
            region.is_incoherent |= needs_mark && !is_marked(Decoration::Coherent) && !is_marked(Decoration::Volatile);
        }
        match (name, element) {
            (VIEW_NAME, _) => region.bytes.resize(region.bytes.len().next_multiple_of(4), 0),
            ("", _) => {}
            (_, Some(element)) => region.name = format!("'{name}[{element}]'"),
            (_, None) => region.name = format!("'{name}'"),
        }
    }
}
