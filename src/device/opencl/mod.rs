//! Runs kernels through OpenCL.
//!
//! Every `unsafe` block here is a call into the driver, with live handles and with pointers to memory of the
//! stated size that outlives the call.

mod api;

use std::ptr::{null, null_mut};
use std::time::{Duration, Instant};

use self::api::{Functions, Handle};
use super::{DeviceError, Filter, Image, Inputs, Resource, Result, Shader, TexelFormat};
use crate::spirv::ExecutionModel;
use crate::spirv::reflect::{Reflection, Stage, TypeKind};

const ADVICE: &str =
    "install your GPU's OpenCL driver, or PoCL, which runs on the CPU ('micromamba install -c conda-forge pocl')";

/// The devices of every platform that take SPIR-V.
pub struct Platforms {
    functions: Functions,
    devices: Vec<(Handle, String)>,
}

pub struct Device {
    functions: Functions,
    device: Handle,
    queue: Object,
    context: Object,
    is_stuck: bool,
}

// SAFETY: OpenCL's objects may be used from any thread.
unsafe impl Send for Device {}

/// A reference to an object. The driver keeps alive whatever running work still uses.
struct Object {
    handle: Handle,
    release: unsafe extern "system" fn(Handle) -> i32,
}

impl Object {
    fn new(
        action: &str,
        release: unsafe extern "system" fn(Handle) -> i32,
        create: impl FnOnce(*mut i32) -> Handle,
    ) -> Result<Self> {
        let mut status = 0;
        let handle = create(&raw mut status);
        check(action, status).map(|()| Self { handle, release })
    }
}

impl Drop for Object {
    fn drop(&mut self) {
        if !self.handle.is_null() {
            unsafe { (self.release)(self.handle) };
        }
    }
}

fn check(action: &str, status: i32) -> Result<()> {
    if status == 0 { Ok(()) } else { Err(DeviceError::Driver(format!("{action} gave OpenCL error {status}"))) }
}

/// Calls a query twice: for the length, then for the items. Empty if it fails.
fn query<T: Clone, Count: Copy + Default + TryInto<usize>>(
    blank: T,
    call: impl Fn(Count, *mut T, *mut Count) -> i32,
) -> Vec<T> {
    let mut count = Count::default();
    call(count, null_mut(), &raw mut count);
    let mut items = vec![blank; count.try_into().unwrap_or(0)];
    if items.is_empty() || call(count, items.as_mut_ptr(), null_mut()) != 0 { Vec::new() } else { items }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_end_matches('\0').trim().to_owned()
}

impl Platforms {
    pub fn new() -> Result<Self> {
        let functions = Functions::load()
            .map_err(|error| DeviceError::Unavailable(format!("OpenCL cannot be loaded ({error}); {ADVICE}")))?;
        let info = |device, key| {
            query(0, |size, data, length| unsafe { (functions.device_info)(device, key, size, data, length) })
        };
        let platforms =
            query(null_mut(), |count, data, length| unsafe { (functions.platform_ids)(count, data, length) });
        let devices_of = |platform| {
            query(null_mut(), |count, data, length| unsafe {
                (functions.device_ids)(platform, api::DEVICE_TYPE_ALL, count, data, length)
            })
        };
        let mut devices: Vec<Handle> = platforms.into_iter().flat_map(devices_of).collect();
        devices.retain(|&device| text(&info(device, api::DEVICE_IL_VERSION)).contains("SPIR-V"));
        devices.sort_by_key(|&device| {
            info(device, api::DEVICE_TYPE).try_into().map_or(0, u64::from_ne_bytes) & api::DEVICE_TYPE_GPU == 0
        });
        if devices.is_empty() {
            return Err(DeviceError::Unavailable(format!("no OpenCL device takes SPIR-V; {ADVICE}")));
        }
        let devices = devices.into_iter().map(|device| (device, text(&info(device, api::DEVICE_NAME)))).collect();
        Ok(Self { functions, devices })
    }

    pub fn names(&self) -> Vec<String> {
        self.devices.iter().map(|(_, name)| name.clone()).collect()
    }

    pub fn open(self, index: usize) -> Result<Device> {
        let (functions, device) = (self.functions, self.devices[index].0);
        let context = Object::new("creating a context", functions.release_context, |status| unsafe {
            (functions.create_context)(null(), 1, &device, null(), null(), status)
        })?;
        let queue = Object::new("creating a queue", functions.release_queue, |status| unsafe {
            (functions.create_queue)(context.handle, device, null(), status)
        })?;
        Ok(Device { functions, device, queue, context, is_stuck: false })
    }
}

impl Device {
    pub fn dispatch(&mut self, shader: Shader<'_>, groups: [u32; 3], inputs: &mut Inputs) -> Result<()> {
        if self.is_stuck {
            return Err(DeviceError::TimedOut);
        }
        let reflection = shader.module.reflect();
        let stage = shader.stage(&reflection)?;
        check_arguments(stage, &reflection, inputs)?;
        let program = self.build(shader, inputs)?;
        let kernel = Object::new("finding the kernel", self.functions.release_kernel, |status| unsafe {
            (self.functions.create_kernel)(program.handle, shader.c_name().as_ptr(), status)
        })?;
        let arguments = (0..).zip(&inputs.resources).map(|(index, (_, resource))| self.pass(&kernel, index, resource));
        let objects: Vec<Option<Object>> = arguments.collect::<Result<_>>()?;
        let local = stage.workgroup_size.unwrap_or([1; 3]).map(|size| size as usize);
        let outcome =
            self.run(&kernel, [0, 1, 2].map(|axis| groups[axis] as usize * local[axis]), local, inputs.timeout);
        if outcome == Err(DeviceError::TimedOut) {
            // Releasing the queue would wait for the kernel.
            (self.is_stuck, self.queue.handle, self.context.handle) = (true, null_mut(), null_mut());
        }
        outcome?;
        let mut results = inputs.resources.iter_mut().zip(&objects);
        results.try_for_each(|((_, resource), object)| {
            object.as_ref().map_or(Ok(()), |object| self.read(object, resource))
        })
    }

    fn build(&self, shader: Shader<'_>, inputs: &Inputs) -> Result<Object> {
        let (functions, words) = (&self.functions, shader.module.to_words());
        let program = Object::new("loading the module", functions.release_program, |status| unsafe {
            (functions.create_program)(self.context.handle, words.as_ptr(), size_of_val(&*words), status)
        })?;
        for (id, bytes) in &inputs.specialization {
            check("setting a specialization constant", unsafe {
                (functions.specialize)(program.handle, *id, bytes.len(), bytes.as_ptr())
            })?;
        }
        if unsafe { (functions.build_program)(program.handle, 1, &self.device, c"".as_ptr(), null(), null()) } == 0 {
            return Ok(program);
        }
        let log = query(0, |size, data, length| unsafe {
            (functions.build_info)(program.handle, self.device, api::PROGRAM_BUILD_LOG, size, data, length)
        });
        Err(DeviceError::Driver(format!("it cannot build the module: {}", text(&log))))
    }

    /// Sets an argument, and returns the object that stands for it.
    fn pass(&self, kernel: &Object, index: u32, resource: &Resource) -> Result<Option<Object>> {
        let (functions, context) = (&self.functions, self.context.handle);
        let set = |size, data| {
            check(&format!("passing argument {index}"), unsafe {
                (functions.set_argument)(kernel.handle, index, size, data)
            })
        };
        let object = match resource {
            Resource::Value(bytes) => return set(bytes.len(), bytes.as_ptr()).map(|()| None),
            Resource::Local(size) => return set(*size, null()).map(|()| None),
            Resource::Buffer(bytes) => Object::new("creating a buffer", functions.release_memory, |status| unsafe {
                (functions.create_buffer)(
                    context,
                    api::MEM_READ_WRITE_COPY_HOST_PTR,
                    bytes.len(),
                    bytes.as_ptr(),
                    status,
                )
            }),
            Resource::Image(image, _) => Object::new("creating an image", functions.release_memory, |status| unsafe {
                let flags = api::MEM_READ_WRITE_COPY_HOST_PTR;
                (functions.create_image)(
                    context,
                    flags,
                    &channels(image.format),
                    &describe(image),
                    image.bytes.as_ptr(),
                    status,
                )
            }),
            Resource::Sampler(filter) => {
                Object::new("creating a sampler", functions.release_sampler, |status| unsafe {
                    let filter = if *filter == Filter::Linear { api::FILTER_LINEAR } else { api::FILTER_NEAREST };
                    (functions.create_sampler)(context, 1, api::ADDRESS_CLAMP_TO_EDGE, filter, status)
                })
            }
        }?;
        set(size_of::<Handle>(), (&raw const object.handle).cast()).map(|()| Some(object))
    }

    /// OpenCL cannot wait with a time limit, so this polls.
    fn run(&self, kernel: &Object, global: [usize; 3], local: [usize; 3], timeout: Duration) -> Result<()> {
        let (functions, queue) = (&self.functions, self.queue.handle);
        let mut event = Object { handle: null_mut(), release: functions.release_event };
        check("starting the kernel", unsafe {
            (functions.enqueue_kernel)(queue, kernel.handle, 3, null(), &global, &local, 0, null(), &mut event.handle)
        })?;
        check("starting the kernel", unsafe { (functions.flush)(queue) })?;
        let start = Instant::now();
        while start.elapsed() < timeout {
            let mut status = 0;
            let key = api::EVENT_COMMAND_EXECUTION_STATUS;
            check("waiting", unsafe {
                (functions.event_info)(event.handle, key, size_of::<i32>(), &mut status, null_mut())
            })?;
            if status <= api::COMPLETE {
                return check("the kernel", status);
            }
            std::thread::sleep((start.elapsed() / 16).clamp(Duration::from_micros(50), Duration::from_millis(10)));
        }
        Err(DeviceError::TimedOut)
    }

    fn read(&self, object: &Object, resource: &mut Resource) -> Result<()> {
        let (functions, queue) = (&self.functions, self.queue.handle);
        let status = match resource {
            Resource::Buffer(bytes) => unsafe {
                (functions.read_buffer)(queue, object.handle, 1, 0, bytes.len(), bytes.as_mut_ptr(), 0, null(), null())
            },
            Resource::Image(image, _) => unsafe {
                let region = [image.width as usize, image.height as usize, 1];
                (functions.read_image)(
                    queue,
                    object.handle,
                    1,
                    &[0; 3],
                    &region,
                    0,
                    0,
                    image.bytes.as_mut_ptr(),
                    0,
                    null(),
                    null(),
                )
            },
            _ => 0,
        };
        check("reading the results", status)
    }
}

/// A driver takes whatever bytes it is given for a handle, so the kinds must be right beforehand.
fn check_arguments(stage: &Stage, reflection: &Reflection, inputs: &Inputs) -> Result<()> {
    let mismatch = |problem: String| Err(DeviceError::Mismatch(format!("'{}' {problem}", stage.name)));
    if stage.model != Some(ExecutionModel::Kernel) {
        return mismatch("is not an OpenCL kernel".into());
    }
    if stage.parameters.len() != inputs.resources.len() {
        return mismatch(format!("takes {} arguments, not {}", stage.parameters.len(), inputs.resources.len()));
    }
    for (index, (parameter, (_, resource))) in stage.parameters.iter().zip(&inputs.resources).enumerate() {
        use crate::spirv::StorageClass::{Function, Workgroup};
        let ty = &reflection[parameter.ty];
        let fits = match ty.kind {
            TypeKind::Pointer { class: Some(Workgroup), .. } => matches!(resource, Resource::Local(_)),
            TypeKind::Pointer { class, .. } if class != Some(Function) => matches!(resource, Resource::Buffer(_)),
            TypeKind::Image { .. } => matches!(resource, Resource::Image(..)),
            TypeKind::Sampler => matches!(resource, Resource::Sampler(_)),
            _ => matches!(resource, Resource::Value(_)),
        };
        if !fits {
            return mismatch(format!("takes a '{}' as argument {index}", ty.name));
        }
    }
    Ok(())
}

fn describe(image: &Image) -> api::ImageDescription {
    api::ImageDescription {
        kind: api::MEM_OBJECT_IMAGE2D,
        width: image.width as usize,
        height: image.height as usize,
        ..Default::default()
    }
}

/// A `cl_image_format`.
fn channels(format: TexelFormat) -> [u32; 2] {
    match format {
        TexelFormat::Rgba8Unorm => [api::CHANNELS_RGBA, api::UNORM_INT8],
        TexelFormat::Rgba32Float => [api::CHANNELS_RGBA, api::FLOAT],
        TexelFormat::Rgba32Uint => [api::CHANNELS_RGBA, api::UNSIGNED_INT32],
        TexelFormat::R32Float => [api::CHANNELS_R, api::FLOAT],
        TexelFormat::R32Uint => [api::CHANNELS_R, api::UNSIGNED_INT32],
        TexelFormat::R32Sint => [api::CHANNELS_R, api::SIGNED_INT32],
        TexelFormat::Depth32Float => [api::CHANNELS_DEPTH, api::FLOAT],
    }
}
