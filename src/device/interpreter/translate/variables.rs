//! Gives each variable its memory, and a kernel its arguments.

use std::rc::Rc;

use rspirv::spirv::{BuiltIn, Decoration, Op, StorageClass};

use super::{Parts, Translator, Value};
use crate::device::interpreter::memory::{FIRST_RESOURCE, PRIVATE, PUSH_CONSTANTS, read_scalar, write_scalar};
use crate::device::interpreter::order::Channel;
use crate::device::interpreter::program::{Step, Transfer};
use crate::device::interpreter::run::is_provided;
use crate::device::interpreter::types::{Kind, Type};
use crate::device::interpreter::{invalid, unsupported};
use crate::device::{DeviceError, Resource, Result};

/// What memory holds before anything is stored in it, as under Zig's safety checks.
const UNDEFINED_BYTE: u8 = 0xaa;

impl Translator<'_> {
    /// The storage class of a pointer type, and the id and the type of its pointee.
    pub fn target_of(&self, pointer: &Type) -> Result<(StorageClass, u32, Rc<Type>)> {
        match pointer.kind {
            Kind::Pointer { class, pointee } => Ok((class, pointee, self.types.get(pointee)?)),
            _ => Err(invalid("an operand is not a pointer")),
        }
    }

    pub fn global_variable(&mut self, id: u32) -> Result<Value> {
        let parts = Parts::of(self.annotations.definition(id).ok_or_else(|| invalid("an operand is not defined"))?)?;
        if parts.op != Op::Variable {
            return Err(parts.unsupported());
        }
        let pointer = self.types.get(parts.ty)?;
        let ((class, block, ty), name) = (self.target_of(&pointer)?, self.annotations.name((id, None)));
        let initializer = parts.operands.get(1).copied();
        let address = match class {
            StorageClass::StorageBuffer | StorageClass::Uniform => self.buffers(id, class, block, ty)?,
            StorageClass::PushConstant => self.memory.address(PUSH_CONSTANTS, 0),
            StorageClass::Private => self.private(&ty, initializer)?,
            StorageClass::Input => self.built_in(id, &ty)?,
            StorageClass::Workgroup if initializer.is_none() => {
                self.region(name, &ty, None, Some(Channel::Workgroup))?
            }
            StorageClass::CrossWorkgroup => self.region(name, &ty, initializer, Some(Channel::Buffers))?,
            StorageClass::UniformConstant if initializer.is_some() => self.region(name, &ty, initializer, None)?,
            StorageClass::UniformConstant => {
                return Err(unsupported("an image, a sampler or an acceleration structure"));
            }
            _ => return Err(unsupported(format!("this variable of the class '{class:?}'"))),
        };
        let value = self.allocate(pointer)?;
        self.program.registers[value.registers.first as usize] = address;
        Ok(value)
    }

    pub fn local_variable(&mut self, parts: Parts) -> Result<()> {
        let (pointer, (_, _, ty)) = (self.scalar(parts.id)?, self.target_of(&*self.types.get(parts.ty)?)?);
        self.program.registers[pointer as usize] = self.private(&ty, None)?;
        if let Some(&initializer) = parts.operands.get(1) {
            let value = self.registers(initializer, ty.registers()?)?.first;
            self.push(Step::Store(Transfer { pointer, value, leaves: ty.leaves()?, alignment: 1 }));
        }
        Ok(())
    }

    fn image(&self, ty: &Type, initializer: Option<u32>) -> Result<Vec<u8>> {
        self.memory.check_size(ty.size)?;
        let mut bytes = vec![UNDEFINED_BYTE; ty.size as usize];
        if let Some(initializer) = initializer {
            for (leaf, &bits) in ty.leaves()?.iter().zip(&self.known(initializer)?.0) {
                write_scalar(&mut bytes[leaf.offset as usize..][..leaf.bytes.into()], bits);
            }
        }
        Ok(bytes)
    }

    fn region(&mut self, name: String, ty: &Type, initializer: Option<u32>, channel: Option<Channel>) -> Result<u64> {
        let name = if name.is_empty() { "a variable".into() } else { format!("'{name}'") };
        self.memory.add(name, self.image(ty, initializer)?, channel)
    }

    fn private(&mut self, ty: &Type, initializer: Option<u32>) -> Result<u64> {
        Ok(self.private_bytes(&self.image(ty, initializer)?))
    }

    fn private_bytes(&mut self, bytes: &[u8]) -> u64 {
        let start = self.program.private.len().next_multiple_of(bytes.len().next_power_of_two().min(128));
        self.program.private.resize(start, UNDEFINED_BYTE);
        self.program.private.extend(bytes);
        self.memory.address(PRIVATE, start as u64)
    }

    fn built_in(&mut self, id: u32, ty: &Type) -> Result<u64> {
        let built_in = self.annotations.get((id, None), Decoration::BuiltIn).and_then(BuiltIn::from_u32);
        let built_in = built_in.filter(|&built_in| is_provided(built_in)).ok_or_else(|| unsupported("this input"))?;
        let address = self.private(ty, None)?;
        self.program.built_ins.push((built_in, self.memory.locate(address).1 as u64, ty.leaves()?));
        Ok(address)
    }

    /// Sets the parameters of a kernel to the resources, in order.
    pub fn pass_arguments(&mut self, parameters: &[u32]) -> Result<()> {
        if !parameters.is_empty() && parameters.len() != self.inputs.resources.len() {
            let (wanted, given) = (parameters.len(), self.inputs.resources.len());
            return Err(DeviceError::Mismatch(format!("the kernel takes {wanted} arguments, not {given}")));
        }
        for (position, &id) in parameters.iter().enumerate() {
            let Value { registers, ty } = self.value(id)?;
            let class = self.target_of(&ty).ok().map(|(class, ..)| class);
            let scalars = match (&self.inputs.resources[position].1, class) {
                (Resource::Value(bytes), Some(StorageClass::Function)) => vec![self.private_bytes(bytes)],
                (Resource::Value(bytes), None) if bytes.len() as u64 >= ty.size => {
                    let leaves = ty.leaves()?;
                    leaves.iter().map(|leaf| read_scalar(&bytes[leaf.offset as usize..][..leaf.bytes.into()])).collect()
                }
                (Resource::Buffer(_) | Resource::Local(_), Some(class)) => {
                    let (name, region) =
                        (self.annotations.name((id, None)), &mut self.memory.regions[FIRST_RESOURCE + position]);
                    if class == StorageClass::CrossWorkgroup {
                        region.channel = Some(Channel::Buffers);
                    }
                    if !name.is_empty() {
                        region.name = format!("'{name}'");
                    }
                    vec![self.memory.address(FIRST_RESOURCE + position, 0)]
                }
                _ => return Err(DeviceError::Mismatch(format!("argument {position} is not what the kernel takes"))),
            };
            self.program.registers[registers.range()].copy_from_slice(&scalars);
        }
        Ok(())
    }
}
