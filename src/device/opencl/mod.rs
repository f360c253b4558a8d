//! Runs kernels through OpenCL.

mod api;

use std::ptr::{null, null_mut};
use std::time::{Duration, Instant};

use self::api::{Functions, Handle};
use super::{Channel, DeviceError, Filter, Image, Inputs, Lanes, Observer, Resource, Result, Shader, TexelFormat};
use crate::spirv::ExecutionModel;
use crate::spirv::reflect::{Reflection, Stage, TypeKind};

const ADVICE: &str =
    "install your GPU's OpenCL driver, or PoCL, which runs on the CPU ('micromamba install -c conda-forge pocl')";

/// The devices of every platform that take SPIR-V.
pub struct Platforms {
    functions: Functions,
    devices: Vec<Listed>,
}

struct Listed {
    handle: Handle,
    name: String,
    /// Whether its platform has OpenCL 2.2.
    can_specialize: bool,
}

pub struct Device {
    functions: Functions,
    device: Handle,
    queue: Object,
    context: Object,
    can_specialize: bool,
    is_stuck: bool,
}

// SAFETY: OpenCL ties no device, queue or context to the thread that made it.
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
        check_status(action, status).map(|()| Self { handle, release })
    }
}

impl Drop for Object {
    fn drop(&mut self) {
        if !self.handle.is_null() {
            // SAFETY: the handle is a reference that only this holds, and `release` is the function for its kind.
            unsafe { (self.release)(self.handle) };
        }
    }
}

fn check_status(action: &str, status: i32) -> Result<()> {
    if status == 0 { Ok(()) } else { Err(DeviceError::Driver(format!("{action} gave OpenCL error {status}"))) }
}

/// Calls a query twice: with no room and a null pointer, for the length; then with room for that many items. Empty if
/// it fails.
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
        // SAFETY: `query` gives room for `count` handles.
        let platforms =
            query(null_mut(), |count, data, length| unsafe { (functions.platform_ids)(count, data, length) });
        let mut devices: Vec<Listed> =
            platforms.into_iter().flat_map(|platform| devices(&functions, platform)).collect();
        devices.sort_by_key(|device| {
            let kind =
                device_info(&functions, device.handle, api::DEVICE_TYPE).try_into().map_or(0, u64::from_ne_bytes);
            kind & api::DEVICE_TYPE_GPU == 0
        });
        if devices.is_empty() {
            return Err(DeviceError::Unavailable(format!("no OpenCL device takes SPIR-V; {ADVICE}")));
        }
        Ok(Self { functions, devices })
    }

    pub fn names(&self) -> Vec<String> {
        self.devices.iter().map(|device| device.name.clone()).collect()
    }

    pub fn open(self, index: usize) -> Result<Device> {
        let functions = self.functions;
        let Listed { handle: device, can_specialize, .. } = self.devices[index];
        // SAFETY: the list has the one device that its count says, and there are no properties and no callback.
        let context = Object::new("creating a context", functions.release_context, |status| unsafe {
            (functions.create_context)(null(), 1, &device, null(), null(), status)
        })?;
        // SAFETY: the context was made for this device, and its platform has this function of OpenCL 2.0.
        let queue = Object::new("creating a queue", functions.release_queue, |status| unsafe {
            (functions.create_queue)(context.handle, device, &api::PROFILING_QUEUE, status)
        })?;
        Ok(Device { functions, device, queue, context, can_specialize, is_stuck: false })
    }
}

/// The devices of a platform that take SPIR-V. The loader may call a function that a platform lacks, so one
/// before OpenCL 2.1 gives none, whatever its extensions.
fn devices(functions: &Functions, platform: Handle) -> Vec<Listed> {
    // SAFETY: the loader listed the platform, and `query` gives room for `size` bytes.
    let version = text(&query(0, |size, data, length| unsafe {
        (functions.platform_info)(platform, api::PLATFORM_VERSION, size, data, length)
    }));
    if version.as_str() < "OpenCL 2.1" {
        return Vec::new();
    }
    // SAFETY: the loader listed the platform, and `query` gives room for `count` handles.
    let mut handles = query(null_mut(), |count, data, length| unsafe {
        (functions.device_ids)(platform, api::DEVICE_TYPE_ALL, count, data, length)
    });
    handles.retain(|&handle| text(&device_info(functions, handle, api::DEVICE_IL_VERSION)).contains("SPIR-V"));
    let can_specialize = version.as_str() >= "OpenCL 2.2";
    let name = |handle| text(&device_info(functions, handle, api::DEVICE_NAME));
    handles.into_iter().map(|handle| Listed { handle, name: name(handle), can_specialize }).collect()
}

fn device_info(functions: &Functions, device: Handle, key: u32) -> Vec<u8> {
    // SAFETY: a platform listed the device, and `query` gives room for `size` bytes.
    query(0, |size, data, length| unsafe { (functions.device_info)(device, key, size, data, length) })
}

impl Device {
    pub fn dispatch(
        &mut self,
        shader: Shader<'_>,
        groups: [u32; 3],
        inputs: &mut Inputs,
        observer: &mut Observer,
    ) -> Result<()> {
        if self.is_stuck {
            return Err(DeviceError::TimedOut);
        }
        let reflection = shader.module.reflect_specialized(&inputs.specialization);
        let stage = shader.stage(&reflection)?;
        check_arguments(stage, &reflection, inputs)?;
        if !inputs.specialization.is_empty() && !self.can_specialize {
            return Err(DeviceError::Unsupported(
                "specialization constants need OpenCL 2.2, which the device lacks".into(),
            ));
        }
        let local = stage.workgroup_size.unwrap_or([1; 3]).map(|size| size as usize);
        self.check_limits(shader, &reflection, local, inputs)?;
        let program = self.build(shader, inputs)?;
        // SAFETY: the program is built, and the name, which ends in a zero, lives until the call returns.
        let kernel = Object::new("finding the kernel", self.functions.release_kernel, |status| unsafe {
            (self.functions.create_kernel)(program.handle, shader.c_name().as_ptr(), status)
        })?;
        let (global, mut objects) = ([0, 1, 2].map(|axis| groups[axis] as usize * local[axis]), Vec::new());
        for repeat in 0..=observer.repeats {
            let arguments =
                (0..).zip(&inputs.resources).map(|(index, (_, resource))| self.pass(&kernel, index, resource));
            objects = arguments.collect::<Result<_>>()?;
            let outcome = self.run(&kernel, [global, local], inputs.timeout, observer);
            if outcome == Err(DeviceError::TimedOut) {
                // Releasing the queue would wait for the kernel.
                (self.is_stuck, self.queue.handle, self.context.handle) = (true, null_mut(), null_mut());
            }
            let time = outcome?;
            observer.times.extend((repeat > 0).then_some(time));
        }
        let mut results = inputs.resources.iter_mut().zip(&objects);
        results.try_for_each(|((_, resource), object)| {
            object.as_ref().map_or(Ok(()), |object| self.read(object, resource))
        })
    }

    fn check_limits(
        &self,
        shader: Shader<'_>,
        reflection: &Reflection,
        size: [usize; 3],
        inputs: &Inputs,
    ) -> Result<()> {
        let limit =
            |key| device_info(&self.functions, self.device, key).try_into().map_or(u64::MAX, u64::from_ne_bytes);
        let most = limit(api::DEVICE_MAX_WORK_GROUP_SIZE);
        if size.iter().fold(1, |all: u64, &extent| all.saturating_mul(extent as u64)) > most {
            let message =
                format!("a workgroup of {size:?} is too large for the device, which allows {most} invocations");
            return Err(DeviceError::Unsupported(message));
        }
        let most = limit(api::DEVICE_MAX_MEM_ALLOC_SIZE);
        if let Some(bytes) =
            (0..inputs.resources.len()).map(|index| inputs.bytes(index).len()).find(|&bytes| bytes as u64 > most)
        {
            return Err(DeviceError::Unsupported(format!(
                "the device allows {most} bytes in a buffer, and one has {bytes}"
            )));
        }
        for (_, resource) in &inputs.resources {
            if let Resource::Image(Image { format, .. }, _) = resource
                && (format.is_packed() || format.lanes().bytes == 8)
            {
                return Err(DeviceError::Unsupported(format!("OpenCL has no images of the format {format:?}")));
            }
        }
        let given = inputs
            .resources
            .iter()
            .map(|(_, resource)| if let Resource::Local(size) = resource { *size as u64 } else { 0 });
        let most = limit(api::DEVICE_LOCAL_MEM_SIZE);
        super::job::check_workgroup_memory(reflection, shader.stage(reflection)?, given.sum(), most)
    }

    fn build(&self, shader: Shader<'_>, inputs: &Inputs) -> Result<Object> {
        let (functions, words) = (&self.functions, shader.module.to_words());
        // SAFETY: the size is that of the words, which the driver copies. The caller vouches for the module, and
        // `dispatch` does not come here once the context is abandoned.
        let program = Object::new("loading the module", functions.release_program, |status| unsafe {
            (functions.create_program)(self.context.handle, words.as_ptr(), size_of_val(&*words), status)
        })?;
        for (id, bytes) in &inputs.specialization {
            // SAFETY: `dispatch` found that the platform has this function. The length is that of the bytes, and the
            // driver compares it with the constant's.
            check_status("setting a specialization constant", unsafe {
                (functions.specialize)(program.handle, *id, bytes.len(), bytes.as_ptr())
            })?;
        }
        // SAFETY: the list has one device, the context's. Without a callback, the build is over on return.
        if unsafe { (functions.build_program)(program.handle, 1, &self.device, c"".as_ptr(), null(), null()) } == 0 {
            return Ok(program);
        }
        // SAFETY: the program was built for this device, and `query` gives room for `size` bytes.
        let log = query(0, |size, data, length| unsafe {
            (functions.build_info)(program.handle, self.device, api::PROGRAM_BUILD_LOG, size, data, length)
        });
        Err(DeviceError::Driver(format!("it cannot build the module: {}", text(&log))))
    }

    /// Sets an argument, and returns the object that stands for it.
    fn pass(&self, kernel: &Object, index: u32, resource: &Resource) -> Result<Option<Object>> {
        let (functions, context) = (&self.functions, self.context.handle);
        let set = |size, data| {
            // SAFETY: each call below gives `size` bytes at `data`, or null for local memory. `check_arguments` has
            // made sure that only a handle is given where the driver expects one.
            check_status(&format!("passing argument {index}"), unsafe {
                (functions.set_argument)(kernel.handle, index, size, data)
            })
        };
        let object = match resource {
            Resource::Value(bytes) => return set(bytes.len(), bytes.as_ptr()).map(|()| None),
            Resource::Local(size) => return set(*size, null()).map(|()| None),
            // SAFETY: the length is that of the bytes, which the driver copies before it returns.
            Resource::Buffer(bytes) => Object::new("creating a buffer", functions.release_memory, |status| unsafe {
                (functions.create_buffer)(
                    context,
                    api::MEM_READ_WRITE_COPY_HOST_PTR,
                    bytes.len(),
                    bytes.as_ptr(),
                    status,
                )
            }),
            // SAFETY: `Image::check_size` found exactly the bytes that this format and size take without padding, which
            // the driver copies before it returns.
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
                // SAFETY: the context is alive, and the other arguments are plain values.
                Object::new("creating a sampler", functions.release_sampler, |status| unsafe {
                    let filter = if *filter == Filter::Linear { api::FILTER_LINEAR } else { api::FILTER_NEAREST };
                    (functions.create_sampler)(context, 1, api::ADDRESS_CLAMP_TO_EDGE, filter, status)
                })
            }
        }?;
        set(size_of::<Handle>(), (&raw const object.handle).cast()).map(|()| Some(object))
    }

    /// OpenCL cannot wait with a time limit, so this polls. PoCL still compiles until the kernel is running.
    fn run(
        &self,
        kernel: &Object,
        [global, local]: [[usize; 3]; 2],
        timeout: Duration,
        observer: &mut Observer,
    ) -> Result<Duration> {
        let (functions, queue) = (&self.functions, self.queue.handle);
        let mut event = Object { handle: null_mut(), release: functions.release_event };
        // SAFETY: every argument is set, both sizes have the three dimensions stated, and there are no events to wait
        // for. The kernel uses only the driver's copies of the inputs, so it may outlive this call.
        check_status("starting the kernel", unsafe {
            (functions.enqueue_kernel)(queue, kernel.handle, 3, null(), &global, &local, 0, null(), &mut event.handle)
        })?;
        // SAFETY: the queue is alive, since it is abandoned only after this function has timed out.
        check_status("starting the kernel", unsafe { (functions.flush)(queue) })?;
        let mut start = Instant::now();
        while start.elapsed() < timeout {
            let mut status = 0;
            let key = api::EVENT_COMMAND_EXECUTION_STATUS;
            // SAFETY: the event is that of the kernel, and this key's value is the one `i32` that there is room for.
            check_status("waiting", unsafe {
                (functions.event_info)(event.handle, key, size_of::<i32>(), &mut status, null_mut())
            })?;
            if status <= api::RUNNING && observer.on_start.is_some() {
                observer.start();
                start = Instant::now();
            }
            if status <= api::COMPLETE {
                return check_status("the kernel", status).and_then(|()| self.duration(&event));
            }
            std::thread::sleep((start.elapsed() / 16).clamp(Duration::from_micros(50), Duration::from_millis(10)));
        }
        Err(DeviceError::TimedOut)
    }

    fn duration(&self, event: &Object) -> Result<Duration> {
        let [start, end] = [api::PROFILING_COMMAND_START, api::PROFILING_COMMAND_END].map(|key| {
            let mut nanoseconds = 0;
            // SAFETY: the event is complete, its queue takes times, and this key's value is one `u64`.
            let status = unsafe {
                (self.functions.profiling_info)(event.handle, key, size_of::<u64>(), &mut nanoseconds, null_mut())
            };
            check_status("reading the clock", status).map(|()| nanoseconds)
        });
        Ok(Duration::from_nanos(end?.saturating_sub(start?)))
    }

    fn read(&self, object: &Object, resource: &mut Resource) -> Result<()> {
        let (functions, queue) = (&self.functions, self.queue.handle);
        let status = match resource {
            // SAFETY: the buffer was created from these bytes, so has their length, and the read blocks.
            Resource::Buffer(bytes) => unsafe {
                (functions.read_buffer)(queue, object.handle, 1, 0, bytes.len(), bytes.as_mut_ptr(), 0, null(), null())
            },
            // SAFETY: the region is the whole image, which was created from these bytes, and the read blocks.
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
        check_status("reading the results", status)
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
    let Lanes { channel, bytes, count } = format.lanes();
    let order = match count {
        _ if format == TexelFormat::Depth32Float => api::CHANNELS_DEPTH,
        1 => api::CHANNELS_R,
        2 => api::CHANNELS_RG,
        _ => api::CHANNELS_RGBA,
    };
    let ty = match channel {
        Channel::Unorm => api::UNORM_INT8 + bytes.ilog2(),
        Channel::Snorm => api::SNORM_INT8 + bytes.ilog2(),
        Channel::Signed => api::SIGNED_INT8 + bytes.ilog2(),
        Channel::Unsigned => api::UNSIGNED_INT8 + bytes.ilog2(),
        Channel::Float if bytes == 2 => api::HALF_FLOAT,
        Channel::Float => api::FLOAT,
    };
    [order, ty]
}
