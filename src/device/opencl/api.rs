//! The few functions and constants of OpenCL that running a kernel takes.

use std::ffi::{OsString, c_char, c_void};

use libloading::Library;

/// Any OpenCL object.
pub type Handle = *mut c_void;
/// A callback or a list of properties, which is always null here.
type Unused = *const c_void;

pub const PLATFORM_VERSION: u32 = 0x0901;
pub const DEVICE_TYPE_ALL: u64 = 0xffff_ffff;
pub const DEVICE_TYPE_GPU: u64 = 1 << 2;
pub const DEVICE_TYPE: u32 = 0x1000;
pub const DEVICE_MAX_WORK_GROUP_SIZE: u32 = 0x1004;
pub const DEVICE_MAX_MEM_ALLOC_SIZE: u32 = 0x1010;
pub const DEVICE_LOCAL_MEM_SIZE: u32 = 0x1023;
pub const DEVICE_NAME: u32 = 0x102b;
pub const DEVICE_IL_VERSION: u32 = 0x105b;
pub const PROGRAM_BUILD_LOG: u32 = 0x1183;
pub const EVENT_COMMAND_EXECUTION_STATUS: u32 = 0x11d3;
pub const COMPLETE: i32 = 0;
pub const RUNNING: i32 = 1;
/// The list of properties for a queue that takes times.
pub const PROFILING_QUEUE: [u64; 3] = [0x1093, 1 << 1, 0];
pub const PROFILING_COMMAND_START: u32 = 0x1282;
pub const PROFILING_COMMAND_END: u32 = 0x1283;
pub const MEM_READ_WRITE_COPY_HOST_PTR: u64 = 1 | 1 << 5;
pub const MEM_OBJECT_IMAGE2D: u32 = 0x10f1;
pub const CHANNELS_R: u32 = 0x10b0;
pub const CHANNELS_RG: u32 = 0x10b2;
pub const CHANNELS_DEPTH: u32 = 0x10BD;
pub const CHANNELS_RGBA: u32 = 0x10b5;
pub const SNORM_INT8: u32 = 0x10d0;
pub const UNORM_INT8: u32 = 0x10d2;
/// Those of 16 and of 32 bits follow each of these two.
pub const SIGNED_INT8: u32 = 0x10d7;
pub const UNSIGNED_INT8: u32 = 0x10da;
pub const HALF_FLOAT: u32 = 0x10dd;
pub const FLOAT: u32 = 0x10de;
pub const ADDRESS_CLAMP_TO_EDGE: u32 = 0x1131;
pub const FILTER_NEAREST: u32 = 0x1140;
pub const FILTER_LINEAR: u32 = 0x1141;

/// `cl_image_desc`
#[repr(C)]
#[derive(Default)]
pub struct ImageDescription {
    pub kind: u32,
    pub width: usize,
    pub height: usize,
    pub depth_array_size_and_pitches: [usize; 4],
    pub levels_and_samples: [u32; 2],
    pub buffer: usize,
}

macro_rules! functions {
    ($($field:ident = $symbol:literal ($($parameter:ty),*) -> $result:ty;)*) => {
        pub struct Functions {
            $(pub $field: unsafe extern "system" fn($($parameter),*) -> $result,)*
        }

        impl Functions {
            /// The library stays loaded for good, because drivers leave threads running in it.
            pub fn load() -> Result<Self, libloading::Error> {
                // SAFETY: the library is an OpenCL loader, whose functions have these signatures.
                unsafe {
                    let library = std::mem::ManuallyDrop::new(Library::new(library_name())?);
                    Ok(Self { $($field: *library.get($symbol)?,)* })
                }
            }
        }
    };
}

functions! {
    platform_ids = b"clGetPlatformIDs" (u32, *mut Handle, *mut u32) -> i32;
    platform_info = b"clGetPlatformInfo" (Handle, u32, usize, *mut u8, *mut usize) -> i32;
    device_ids = b"clGetDeviceIDs" (Handle, u64, u32, *mut Handle, *mut u32) -> i32;
    device_info = b"clGetDeviceInfo" (Handle, u32, usize, *mut u8, *mut usize) -> i32;
    create_context = b"clCreateContext" (Unused, u32, *const Handle, Unused, Unused, *mut i32) -> Handle;
    create_queue = b"clCreateCommandQueueWithProperties" (Handle, Handle, &[u64; 3], *mut i32) -> Handle;
    create_program = b"clCreateProgramWithIL" (Handle, *const u32, usize, *mut i32) -> Handle;
    specialize = b"clSetProgramSpecializationConstant" (Handle, u32, usize, *const u8) -> i32;
    build_program = b"clBuildProgram" (Handle, u32, *const Handle, *const c_char, Unused, Unused) -> i32;
    build_info = b"clGetProgramBuildInfo" (Handle, Handle, u32, usize, *mut u8, *mut usize) -> i32;
    create_kernel = b"clCreateKernel" (Handle, *const c_char, *mut i32) -> Handle;
    create_buffer = b"clCreateBuffer" (Handle, u64, usize, *const u8, *mut i32) -> Handle;
    create_image = b"clCreateImage" (Handle, u64, &[u32; 2], &ImageDescription, *const u8, *mut i32) -> Handle;
    create_sampler = b"clCreateSampler" (Handle, u32, u32, u32, *mut i32) -> Handle;
    set_argument = b"clSetKernelArg" (Handle, u32, usize, *const u8) -> i32;
    enqueue_kernel = b"clEnqueueNDRangeKernel" (Handle, Handle, u32, Unused, &[usize; 3], &[usize; 3], u32, Unused, *mut Handle) -> i32;
    flush = b"clFlush" (Handle) -> i32;
    event_info = b"clGetEventInfo" (Handle, u32, usize, *mut i32, *mut usize) -> i32;
    profiling_info = b"clGetEventProfilingInfo" (Handle, u32, usize, *mut u64, *mut usize) -> i32;
    read_buffer = b"clEnqueueReadBuffer" (Handle, Handle, u32, usize, usize, *mut u8, u32, Unused, Unused) -> i32;
    read_image = b"clEnqueueReadImage" (Handle, Handle, u32, &[usize; 3], &[usize; 3], usize, usize, *mut u8, u32, Unused, Unused) -> i32;
    release_context = b"clReleaseContext" (Handle) -> i32;
    release_queue = b"clReleaseCommandQueue" (Handle) -> i32;
    release_program = b"clReleaseProgram" (Handle) -> i32;
    release_kernel = b"clReleaseKernel" (Handle) -> i32;
    release_memory = b"clReleaseMemObject" (Handle) -> i32;
    release_sampler = b"clReleaseSampler" (Handle) -> i32;
    release_event = b"clReleaseEvent" (Handle) -> i32;
}

fn library_name() -> OsString {
    let usual = match std::env::consts::OS {
        "windows" => "OpenCL.dll",
        "macos" => "libOpenCL.dylib",
        _ => "libOpenCL.so.1",
    };
    std::env::var_os("OPENCL_LIBRARY").unwrap_or_else(|| usual.into())
}
