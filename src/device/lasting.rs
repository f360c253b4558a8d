//! Buffers and kernels that last between dispatches, on a Vulkan device or in the interpreter.
//!
//! Each holds on to its device, and locks it for every use. So they may be shared by threads, and dropped in any order.

use std::mem::take;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

pub use super::signature::Place;
use super::signature::Signature;
use super::vulkan::lasting as vulkan;
use super::{Api, Backend, Device, DeviceError, Inputs, Resource, Result, Shader};
use crate::spirv::Module;

#[derive(Clone)]
pub struct SharedDevice(Arc<Mutex<Device>>);

pub struct Buffer {
    device: SharedDevice,
    length: usize,
    storage: Storage,
}

enum Storage {
    Vulkan(vulkan::Buffer),
    Interpreter(Mutex<Vec<u8>>),
}

pub struct Kernel {
    device: SharedDevice,
    signature: Signature,
    code: Code,
}

enum Code {
    Vulkan(vulkan::Pipeline),
    Interpreter { module: Box<Module>, entry_point: String, constants: Inputs },
}

impl SharedDevice {
    /// Takes the selectors of [`Device::open`].
    pub fn open(selector: Option<&str>) -> Result<Self> {
        Ok(Self(Arc::new(Mutex::new(Device::open(Api::Vulkan, selector)?))))
    }

    pub fn name(&self) -> String {
        lock(&self.0).name.clone()
    }

    /// A buffer of zeros.
    pub fn buffer(&self, length: usize) -> Result<Buffer> {
        if length == 0 {
            return Err(DeviceError::Mismatch("a buffer cannot be empty".into()));
        }
        let storage = match &mut lock(&self.0).backend {
            Backend::Vulkan(device) => Storage::Vulkan(device.lasting_buffer(length)?),
            _ => Storage::Interpreter(Mutex::new(zeros(length)?)),
        };
        Ok(Buffer { device: self.clone(), length, storage })
    }

    /// `specialization` has the id and the bytes of each constant to set.
    pub fn kernel(&self, shader: Shader<'_>, specialization: Vec<(u32, Vec<u8>)>) -> Result<Kernel> {
        let reflection = shader.module.reflect_specialized(&specialization);
        let signature = Signature::of(shader, &reflection)?;
        let constants = Inputs { specialization, ..Inputs::default() };
        let code = match &mut lock(&self.0).backend {
            Backend::Vulkan(device) => {
                Code::Vulkan(device.lasting_pipeline(shader, reflection, &signature, &constants)?)
            }
            _ => {
                let (module, entry_point) = (shader.module.clone().into(), shader.entry_point.into());
                Code::Interpreter { module, entry_point, constants }
            }
        };
        Ok(Kernel { device: self.clone(), signature, code })
    }

    /// For the owner of an object that Vulkan made.
    fn on_vulkan<T>(&self, work: impl FnOnce(&mut super::vulkan::Device) -> T) -> T {
        match &mut lock(&self.0).backend {
            Backend::Vulkan(device) => work(device),
            _ => unreachable!("an object of Vulkan's holds the device that made it"),
        }
    }
}

impl Buffer {
    pub fn write(&self, offset: usize, bytes: &[u8]) -> Result<()> {
        let range = self.range(offset, bytes.len())?;
        match &self.storage {
            _ if bytes.is_empty() => {}
            Storage::Vulkan(buffer) => self.device.on_vulkan(|device| device.write(buffer, offset, bytes))?,
            Storage::Interpreter(contents) => {
                let _between_dispatches = lock(&self.device.0);
                lock(contents)[range].copy_from_slice(bytes);
            }
        }
        Ok(())
    }

    pub fn read(&self, offset: usize, bytes: &mut [u8]) -> Result<()> {
        let range = self.range(offset, bytes.len())?;
        match &self.storage {
            _ if bytes.is_empty() => {}
            Storage::Vulkan(buffer) => self.device.on_vulkan(|device| device.read(buffer, offset, bytes))?,
            Storage::Interpreter(contents) => bytes.copy_from_slice(&lock(contents)[range]),
        }
        Ok(())
    }

    pub fn address(&self) -> Result<u64> {
        match &self.storage {
            Storage::Vulkan(vulkan::Buffer { address: Some(address), .. }) => Ok(*address),
            _ => Err(DeviceError::Unsupported("the device lacks bufferDeviceAddress".into())),
        }
    }

    /// These bytes, if the buffer has them all.
    pub fn range(&self, offset: usize, length: usize) -> Result<Range<usize>> {
        match offset.checked_add(length) {
            Some(end) if end <= self.length => Ok(offset..end),
            _ => Err(DeviceError::Mismatch(format!(
                "{length} bytes at offset {offset} are outside a buffer of {}",
                self.length
            ))),
        }
    }
}

impl Kernel {
    pub fn workgroup_size(&self) -> [u32; 3] {
        self.signature.workgroup_size
    }

    /// Runs so many workgroups, and waits. A buffer at a place that the kernel does not use is ignored.
    pub fn dispatch(
        &self,
        groups: [u32; 3],
        buffers: &[(Place, &Buffer)],
        push_constants: &[u8],
        timeout: Duration,
    ) -> Result<()> {
        if !buffers.iter().all(|(_, buffer)| Arc::ptr_eq(&buffer.device.0, &self.device.0)) {
            return Err(DeviceError::Mismatch("a buffer is of another device than the kernel".into()));
        }
        let buffers = self.signature.arrange(buffers, |buffer| buffer.length)?;
        let push_constants = self.signature.push_constants(push_constants)?;
        match &self.code {
            Code::Vulkan(pipeline) => {
                let buffers: Vec<_> = buffers.iter().filter_map(|(_, buffer)| buffer.storage.on_vulkan()).collect();
                let kernel = (pipeline, &self.signature);
                self.device
                    .on_vulkan(|device| device.dispatch_lasting(kernel, groups, &buffers, push_constants, timeout))
            }
            Code::Interpreter { module, entry_point, constants } => {
                let inputs = Inputs { push_constants, timeout, ..constants.clone() };
                interpret(&mut lock(&self.device.0), Shader { module, entry_point }, groups, &buffers, inputs)
            }
        }
    }
}

impl Storage {
    fn on_vulkan(&self) -> Option<&vulkan::Buffer> {
        if let Self::Vulkan(buffer) = self { Some(buffer) } else { None }
    }

    fn in_interpreter(&self) -> Option<&Mutex<Vec<u8>>> {
        if let Self::Interpreter(contents) = self { Some(contents) } else { None }
    }
}

/// The interpreter works on copies, so it could not show one buffer at two places.
fn interpret(
    interpreter: &mut Device,
    shader: Shader<'_>,
    groups: [u32; 3],
    buffers: &[(Place, &Buffer)],
    mut inputs: Inputs,
) -> Result<()> {
    let mut all_contents: Vec<&Mutex<Vec<u8>>> = Vec::new();
    for &((set, binding), buffer) in buffers {
        let Some(contents) = buffer.storage.in_interpreter() else { continue };
        if all_contents.iter().any(|&other| std::ptr::eq(other, contents)) {
            return Err(super::interpreter::unsupported("one buffer at two bindings"));
        }
        inputs.bind(set, binding, Resource::Buffer(lock(contents).clone()));
        all_contents.push(contents);
    }
    interpreter.dispatch(shader, groups, &mut inputs)?;
    for (position, contents) in all_contents.into_iter().enumerate() {
        lock(contents).copy_from_slice(inputs.bytes(position));
    }
    Ok(())
}

impl Drop for Buffer {
    fn drop(&mut self) {
        if let Storage::Vulkan(buffer) = &mut self.storage {
            self.device.on_vulkan(|device| device.release(take(&mut buffer.objects)));
        }
    }
}

impl Drop for Kernel {
    fn drop(&mut self) {
        if let Code::Vulkan(pipeline) = &mut self.code {
            self.device.on_vulkan(|device| device.release(take(&mut pipeline.objects)));
        }
    }
}

/// A length that no memory could hold is an error, and does not end the process.
fn zeros(length: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    bytes
        .try_reserve_exact(length)
        .map_err(|_| DeviceError::Unsupported(format!("there is no room for {length} bytes")))?;
    bytes.resize(length, 0);
    Ok(bytes)
}

/// A session cleans up as a panic passes through it, so a poisoned lock still guards a sound device.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
