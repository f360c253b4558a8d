//! The memory that invocations share, as regions. The high bits of an address say which region it is in.

use rspirv::spirv::{AddressingModel, Op};

use super::order::Channel;
use super::races::Shadow;
use super::unsupported;
use crate::device::{Inputs, Resource, Result};
use crate::spirv::{Module, Section};

/// Stands for the memory of whichever invocation uses the address. Region 0 is empty, so that null is in no other.
pub const PRIVATE: usize = 1;
pub const PUSH_CONSTANTS: usize = 2;
/// The resources follow in their order.
pub const FIRST_RESOURCE: usize = 3;

#[derive(Default)]
pub struct Region {
    pub name: String,
    pub bytes: Vec<u8>,
    /// What orders the accesses. `None` for memory that nothing may write.
    pub channel: Option<Channel>,
    /// Whether the module lets one invocation's plain writes stay hidden from the others.
    pub is_incoherent: bool,
    pub shadow: Shadow,
}

pub struct Memory {
    pub regions: Vec<Region>,
    pub pointer_bits: u32,
    offset_bits: u32,
}

impl Memory {
    /// A resource with a binding is read-only until a variable says otherwise.
    pub fn new(module: &Module, inputs: &Inputs) -> Result<Self> {
        let is_narrow = |model: crate::spirv::Instruction| model.operands()[0] == AddressingModel::Physical32 as u32;
        let has_narrow_pointers = module.all(Section::MemoryModel, Op::MemoryModel).any(is_narrow);
        let (pointer_bits, offset_bits) = if has_narrow_pointers { (32, 26) } else { (64, 32) };
        let mut memory = Self { regions: Vec::new(), pointer_bits, offset_bits };
        for (name, bytes) in [("", Vec::new()), ("", Vec::new()), ("push constants", inputs.push_constants.clone())] {
            memory.add(name.into(), bytes, None)?;
        }
        for (position, (binding, resource)) in inputs.resources.iter().enumerate() {
            let (bytes, channel) = match resource {
                &Resource::Local(size) => (vec![0; size], Some(Channel::Workgroup)),
                Resource::Buffer(bytes) => (bytes.clone(), binding.is_none().then_some(Channel::Buffers)),
                _ => (Vec::new(), None),
            };
            memory.add(format!("buffer {position}"), bytes, channel)?;
        }
        for address in &inputs.addresses {
            let target = FIRST_RESOURCE + address.buffer;
            let bytes = memory.address(target, 0).wrapping_add(address.target_offset).to_le_bytes();
            let holder = address.holder.map_or(PUSH_CONSTANTS, |holder| FIRST_RESOURCE + holder);
            memory.regions[holder].bytes[address.offset..][..8].copy_from_slice(&bytes);
            memory.regions[target].channel = Some(Channel::Buffers);
        }
        Ok(memory)
    }

    /// Returns the address of the new region.
    pub fn add(&mut self, name: String, bytes: Vec<u8>, channel: Option<Channel>) -> Result<u64> {
        self.check_size(bytes.len() as u64)?;
        if self.regions.len() as u64 >> (self.pointer_bits - self.offset_bits) != 0 {
            return Err(unsupported("so many buffers and variables with 32-bit pointers"));
        }
        self.regions.push(Region { name, bytes, channel, ..Region::default() });
        Ok(self.address(self.regions.len() - 1, 0))
    }

    /// Half of a region's addresses stay unused, so that a pointer that strays does not land in the next.
    pub fn check_size(&self, bytes: u64) -> Result<()> {
        if bytes >> (self.offset_bits - 1) == 0 {
            Ok(())
        } else {
            Err(unsupported(format!("a variable of {bytes} bytes")))
        }
    }

    pub fn address(&self, region: usize, offset: u64) -> u64 {
        (region as u64) << self.offset_bits | offset
    }

    /// The nearest region, which may not exist, and the offset from its start.
    pub fn locate(&self, address: u64) -> (usize, i64) {
        let region = address.wrapping_add(1 << (self.offset_bits - 1)) >> self.offset_bits;
        (region as usize, address.wrapping_sub(region << self.offset_bits) as i64)
    }

    /// How many items fit between an address and the end of its region.
    pub fn items_from(&self, address: u64, stride: u64) -> u64 {
        let (region, offset) = self.locate(address);
        let length = self.regions.get(region).map_or(0, |region| region.bytes.len() as u64);
        length.saturating_sub(offset as u64) / stride.max(1)
    }

    pub fn copy_results(&mut self, inputs: &mut Inputs) {
        for ((_, resource), region) in inputs.resources.iter_mut().zip(&mut self.regions[FIRST_RESOURCE..]) {
            if let Resource::Buffer(bytes) = resource {
                region.bytes.truncate(bytes.len());
                *bytes = std::mem::take(&mut region.bytes);
            }
        }
    }
}

pub fn read_scalar(bytes: &[u8]) -> u64 {
    match *bytes {
        [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
        _ => bytes.iter().rfold(0, |high, &byte| high << 8 | u64::from(byte)),
    }
}

pub fn write_scalar(bytes: &mut [u8], bits: u64) {
    let length = bytes.len();
    bytes.copy_from_slice(&bits.to_le_bytes()[..length]);
}
