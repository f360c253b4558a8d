//! Devices, buffers and kernels.

use std::ffi::{CString, c_char, c_void};
use std::mem::MaybeUninit;
use std::ptr::NonNull;
use std::time::Duration;

use super::{Outcome, Status, c_string, cleared, free, guard, items, module, required, text};
use crate::device::Shader;
use crate::device::lasting::{Buffer, Kernel, SharedDevice};

/// `zspv_device`
struct Device {
    shared: SharedDevice,
    name: CString,
}

/// `zspv_constant`
#[repr(C)]
struct Constant {
    id: u32,
    value: *const c_void,
    size: usize,
}

/// `zspv_binding`
#[repr(C)]
struct Binding<'a> {
    set: u32,
    binding: u32,
    buffer: Option<&'a Buffer>,
}

/// The header promises that any thread may use any object.
const _: () = {
    const fn is_shareable<T: Send + Sync>() {}
    is_shareable::<(Device, Buffer, Kernel)>();
};

#[unsafe(no_mangle)]
unsafe extern "C" fn zspv_device_open(selector: *const c_char, result: *mut *mut Device) -> Status {
    guard(|| {
        // SAFETY: the header's contracts.
        let result = unsafe { cleared(result, "result") }?;
        // SAFETY: likewise.
        let selector = if selector.is_null() { None } else { Some(unsafe { text(selector, "selector") }?) };
        let shared = SharedDevice::open(selector)?;
        *result = Box::into_raw(Box::new(Device { name: c_string(&shared.name()), shared }));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn zspv_device_name(device: Option<&Device>) -> *const c_char {
    device.map_or(c"", |device| &device.name).as_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn zspv_device_free(device: Option<Box<Device>>) {
    free(device);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn zspv_buffer_create(device: Option<&Device>, size: usize, result: *mut *mut Buffer) -> Status {
    guard(|| {
        // SAFETY: the header's contracts.
        let result = unsafe { cleared(result, "result") }?;
        *result = Box::into_raw(Box::new(required(device, "device")?.shared.buffer(size)?));
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn zspv_buffer_write(
    buffer: Option<&Buffer>,
    offset: usize,
    bytes: *const c_void,
    size: usize,
) -> Status {
    // SAFETY: the header's contracts.
    guard(|| Ok(required(buffer, "buffer")?.write(offset, unsafe { items(bytes.cast(), size, "bytes") }?)?))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn zspv_buffer_read(
    buffer: Option<&Buffer>,
    offset: usize,
    bytes: *mut c_void,
    size: usize,
) -> Status {
    guard(|| {
        let buffer = required(buffer, "buffer")?;
        buffer.range(offset, size)?;
        if size == 0 {
            return Ok(());
        }
        let first = required(NonNull::new(bytes.cast::<u8>()), "bytes")?;
        // SAFETY: the header's contracts. The size is no more than a buffer's, and the zeros initialise the bytes.
        let bytes = unsafe {
            first.write_bytes(0, size);
            std::slice::from_raw_parts_mut(first.as_ptr(), size)
        };
        Ok(buffer.read(offset, bytes)?)
    })
}

#[unsafe(no_mangle)]
extern "C" fn zspv_buffer_address(buffer: Option<&Buffer>, address: Option<&mut MaybeUninit<u64>>) -> Status {
    guard(|| {
        required(address, "address")?.write(required(buffer, "buffer")?.address()?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn zspv_buffer_free(buffer: Option<Box<Buffer>>) {
    free(buffer);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn zspv_kernel_create(
    device: Option<&Device>,
    words: *const u32,
    word_count: usize,
    entry_point: *const c_char,
    constants: *const Constant,
    constant_count: usize,
    result: *mut *mut Kernel,
) -> Status {
    guard(|| {
        // SAFETY: the header's contracts.
        let (result, module) = unsafe { (cleared(result, "result")?, module(words, word_count)?) };
        // SAFETY: likewise.
        let (entry_point, constants) =
            unsafe { (text(entry_point, "entry_point")?, items(constants, constant_count, "constants")?) };
        // SAFETY: each constant has its bytes.
        let bytes = |constant: &Constant| unsafe { items(constant.value.cast::<u8>(), constant.size, "value") };
        let constants = constants.iter().map(|constant| Ok((constant.id, bytes(constant)?.to_vec())));
        let (device, shader) = (required(device, "device")?, Shader { module: &module, entry_point });
        *result = Box::into_raw(Box::new(device.shared.kernel(shader, constants.collect::<Outcome<_>>()?)?));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn zspv_kernel_workgroup_size(kernel: Option<&Kernel>, axis: u32) -> u32 {
    kernel.and_then(|kernel| kernel.workgroup_size().get(axis as usize).copied()).unwrap_or(0)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn zspv_kernel_dispatch(
    kernel: Option<&Kernel>,
    groups: Option<&[u32; 3]>,
    bindings: *const Binding<'_>,
    binding_count: usize,
    push_constants: *const c_void,
    push_size: usize,
    timeout_ms: u32,
) -> Status {
    guard(|| {
        // SAFETY: the header's contracts.
        let (bindings, push_constants) = unsafe {
            (items(bindings, binding_count, "bindings")?, items(push_constants.cast(), push_size, "push_constants")?)
        };
        let buffers = bindings.iter().map(|given| Ok(((given.set, given.binding), required(given.buffer, "buffer")?)));
        let buffers: Vec<_> = buffers.collect::<Outcome<_>>()?;
        let timeout = if timeout_ms == 0 { Duration::MAX } else { Duration::from_millis(timeout_ms.into()) };
        Ok(required(kernel, "kernel")?.dispatch(*required(groups, "groups")?, &buffers, push_constants, timeout)?)
    })
}

#[unsafe(no_mangle)]
extern "C" fn zspv_kernel_free(kernel: Option<Box<Kernel>>) {
    free(kernel);
}
