//! Buffers and images, and copying their contents in and out.

use ash::vk;

use super::session::Session;
use super::shape::Shape;
use super::{formats, limits};
use crate::device::{DeviceError, Filter, Image, Result, TexelFormat};

/// A buffer that the host can see, through which the device's own memory is filled and read.
#[derive(Clone, Copy)]
pub struct Staging {
    pub handle: vk::Buffer,
    mapping: *mut u8,
    pub length: usize,
}

/// A buffer in the memory that is closest to the device.
#[derive(Clone, Copy)]
pub struct Buffer {
    pub handle: vk::Buffer,
    pub staging: Staging,
}

/// An image that is always in the general layout.
#[derive(Clone, Copy)]
pub struct Texture {
    pub view: vk::ImageView,
    pub staging: Staging,
    pub format: vk::Format,
    pub shape: Shape,
    handle: vk::Image,
    aspect: vk::ImageAspectFlags,
}

impl Staging {
    /// Takes the session that made the buffer, while none of its work is running.
    pub fn contents<'s>(self, _: &'s mut Session<'_>) -> &'s mut [u8] {
        // SAFETY: the mapping has at least `length` bytes, and lasts as long as the session. Borrowing that excludes
        // any other slice of it, and a submission.
        unsafe { std::slice::from_raw_parts_mut(self.mapping, self.length) }
    }

    fn whole(self) -> [vk::BufferCopy; 1] {
        [vk::BufferCopy::default().size(self.length.max(1) as u64)]
    }
}

impl Texture {
    /// `Image::check_size` found a texel's bytes for each one of the image, and the shape only rearranges those, so
    /// this fits the staging buffer.
    fn whole(&self) -> [vk::BufferImageCopy; 1] {
        let layers = vk::ImageSubresourceLayers::default().aspect_mask(self.aspect).layer_count(self.shape.layers);
        [vk::BufferImageCopy::default().image_subresource(layers).image_extent(self.shape.extent)]
    }
}

impl Session<'_> {
    pub fn buffer(&mut self, bytes: &[u8]) -> Result<Buffer> {
        use vk::BufferUsageFlags as Usage;
        self.buffer_for(bytes, Usage::STORAGE_BUFFER | Usage::UNIFORM_BUFFER | Usage::VERTEX_BUFFER)
    }

    /// A buffer with all the texels of an image, and the view through which a shader reaches them.
    pub fn texel_buffer(&mut self, texels: &Image, usage: vk::BufferUsageFlags) -> Result<(Buffer, vk::BufferView)> {
        let most = self.gpu.properties.limits.max_texel_buffer_elements;
        limits::at_most("texels in a buffer", texels.bytes.len() / texels.format.size(), most)?;
        if !self.gpu.takes_texel_buffer(texels.format, usage) {
            let message = format!("the device lacks this use of a texel buffer of the format {:?}", texels.format);
            return Err(DeviceError::Unsupported(message));
        }
        let buffer = self.buffer_for(&texels.bytes, usage)?;
        let info = vk::BufferViewCreateInfo::default().buffer(buffer.handle).range(texels.bytes.len() as u64);
        // SAFETY: the buffer has memory and these whole texels, whose number and format the device has just accepted.
        let created =
            unsafe { self.device().create_buffer_view(&info.format(formats::of_texels(texels.format)), None) };
        Ok((buffer, self.own(created, ash::Device::destroy_buffer_view)?))
    }

    /// Puts bytes where the device reads them in place, and returns their address. The device must have addresses.
    pub fn addressed(
        &mut self,
        bytes: &[u8],
        usage: vk::BufferUsageFlags,
        alignment: u64,
    ) -> Result<vk::DeviceAddress> {
        let usage = usage | vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS;
        let staging = self.mapped(bytes.len() + alignment as usize, usage)?;
        let base = self.address_of(staging.handle);
        let address = base.next_multiple_of(alignment);
        staging.contents(self)[(address - base) as usize..][..bytes.len()].copy_from_slice(bytes);
        Ok(address)
    }

    /// A buffer with an address, which only the device fills and reads. The device must have addresses.
    pub fn private_buffer(&mut self, length: u64, usage: vk::BufferUsageFlags) -> Result<vk::Buffer> {
        let usage = usage | vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS;
        Ok(self.bound_buffer(length as usize, usage, Placement::DEVICE)?.0)
    }

    /// The device must have addresses.
    pub fn address_of(&self, buffer: vk::Buffer) -> vk::DeviceAddress {
        // SAFETY: on such a device, every buffer but those for staging is made for addresses, and so is its memory.
        unsafe { self.device().get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(buffer)) }
    }

    /// A buffer in the memory that is closest to the device, with an address if the device has those.
    pub fn unfilled_buffer(&mut self, length: usize, mut usage: vk::BufferUsageFlags) -> Result<vk::Buffer> {
        if self.gpu.has_addresses() {
            usage |= vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS;
        }
        Ok(self.bound_buffer(length, usage, Placement::DEVICE)?.0)
    }

    fn buffer_for(&mut self, bytes: &[u8], usage: vk::BufferUsageFlags) -> Result<Buffer> {
        let handle = self.unfilled_buffer(bytes.len(), usage)?;
        let buffer = Buffer { handle, staging: self.staging(bytes)? };
        self.buffers.push(buffer);
        Ok(buffer)
    }

    pub fn staging(&mut self, bytes: &[u8]) -> Result<Staging> {
        let staging = self.mapped(bytes.len(), vk::BufferUsageFlags::empty())?;
        staging.contents(self).copy_from_slice(bytes);
        Ok(staging)
    }

    pub fn mapped(&mut self, length: usize, usage: vk::BufferUsageFlags) -> Result<Staging> {
        let (handle, memory) = self.bound_buffer(length, usage, Placement::HOST)?;
        // SAFETY: the memory is visible to the host, and is not mapped yet.
        let mapping = unsafe { self.device().map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty()) }?;
        Ok(Staging { handle, mapping: mapping.cast(), length })
    }

    fn bound_buffer(
        &mut self,
        length: usize,
        usage: vk::BufferUsageFlags,
        placement: Placement,
    ) -> Result<(vk::Buffer, vk::DeviceMemory)> {
        let usage = usage | vk::BufferUsageFlags::TRANSFER_SRC | vk::BufferUsageFlags::TRANSFER_DST;
        // A shader may reach narrow fields through whole words.
        let info = vk::BufferCreateInfo::default().size(length.max(1).next_multiple_of(4) as u64).usage(usage);
        // SAFETY: the size is not zero, and addresses are asked for only if the device has them.
        let created = unsafe { self.device().create_buffer(&info, None) };
        let handle = self.own(created, ash::Device::destroy_buffer)?;
        // SAFETY: the buffer has just been created on this device.
        let needs = unsafe { self.device().get_buffer_memory_requirements(handle) };
        let memory = self.allocate(needs, placement)?;
        // SAFETY: the buffer has no memory yet, and this was allocated to its requirements.
        unsafe { self.device().bind_buffer_memory(handle, memory, 0) }?;
        Ok((handle, memory))
    }

    pub fn texture(&mut self, image: &Image, shape: Shape, usage: vk::ImageUsageFlags) -> Result<Texture> {
        let usage = usage | vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST;
        let is_depth = image.format == TexelFormat::Depth32Float;
        let aspect = if is_depth { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR };
        let format = formats::of_texels(image.format);
        let (handle, view) = self.image(shape, format, usage, aspect)?;
        let texture = Texture { view, staging: self.staging(&image.bytes)?, format, shape, handle, aspect };
        self.textures.push(texture);
        Ok(texture)
    }

    /// Records the copies to the device. Nothing can be copied to a multisampled image, so that is cleared to zero.
    pub fn upload(&self) {
        let (device, commands, layout) = (self.device(), self.commands, vk::ImageLayout::GENERAL);
        self.barrier(&[]);
        for Buffer { handle, staging } in &self.buffers {
            // SAFETY: both buffers have at least this length, and are made for transfers.
            unsafe { device.cmd_copy_buffer(commands, staging.handle, *handle, &staging.whole()) };
        }
        for texture @ &Texture { handle, staging, shape, aspect, .. } in &self.textures {
            let all = [shape.range(aspect)];
            // SAFETY: the image has this aspect, is a destination of transfers, and `image` made its layout general.
            unsafe {
                match (shape.is_multisampled(), aspect == vk::ImageAspectFlags::DEPTH) {
                    (false, _) => {
                        device.cmd_copy_buffer_to_image(commands, staging.handle, handle, layout, &texture.whole())
                    }
                    (true, false) => device.cmd_clear_color_image(commands, handle, layout, &Default::default(), &all),
                    (true, true) => {
                        device.cmd_clear_depth_stencil_image(commands, handle, layout, &Default::default(), &all)
                    }
                }
            }
        }
        self.barrier(&[]);
    }

    /// Records the copies back to the staging buffers.
    pub fn download(&self) {
        let (device, commands, layout) = (self.device(), self.commands, vk::ImageLayout::GENERAL);
        self.barrier(&[]);
        for Buffer { handle, staging } in &self.buffers {
            // SAFETY: both buffers have at least this length, and are made for transfers.
            unsafe { device.cmd_copy_buffer(commands, *handle, staging.handle, &staging.whole()) };
        }
        for texture in self.textures.iter().filter(|texture| !texture.shape.is_multisampled()) {
            // SAFETY: the image has one sample and is a source of transfers. Any render pass has ended.
            unsafe {
                device.cmd_copy_image_to_buffer(
                    commands,
                    texture.handle,
                    layout,
                    texture.staging.handle,
                    &texture.whole(),
                )
            };
        }
    }

    pub fn image(
        &mut self,
        shape: Shape,
        format: vk::Format,
        usage: vk::ImageUsageFlags,
        aspect: vk::ImageAspectFlags,
    ) -> Result<(vk::Image, vk::ImageView)> {
        let info = shape.create_info().format(format).usage(usage);
        self.gpu.check_image_limits(&info)?;
        // SAFETY: the device has just accepted this format, usage, extent and number of samples. `Image::check_size`
        // refuses an empty one, and `Shape::of` gives a cube square faces in sixes.
        let created = unsafe { self.device().create_image(&info, None) };
        let image = self.own(created, ash::Device::destroy_image)?;
        // SAFETY: the image has just been created on this device.
        let needs = unsafe { self.device().get_image_memory_requirements(image) };
        let memory = self.allocate(needs, Placement::DEVICE)?;
        // SAFETY: the image has no memory yet, and this was allocated to its requirements.
        unsafe { self.device().bind_image_memory(image, memory, 0) }?;
        let range = shape.range(aspect);
        let transition = vk::ImageMemoryBarrier::default()
            .image(image)
            .subresource_range(range)
            .new_layout(vk::ImageLayout::GENERAL);
        self.barrier(&[transition.dst_access_mask(vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE)]);
        let info = vk::ImageViewCreateInfo::default()
            .image(image)
            .view_type(shape.view)
            .format(format)
            .subresource_range(range);
        // SAFETY: the image has memory, and the view has its format, and its type and layers from the same shape.
        let created = unsafe { self.device().create_image_view(&info, None) };
        Ok((image, self.own(created, ash::Device::destroy_image_view)?))
    }

    pub fn sampler(&mut self, filter: Filter) -> Result<vk::Sampler> {
        let compares = filter == Filter::Compare;
        let filter = if filter == Filter::Linear { vk::Filter::LINEAR } else { vk::Filter::NEAREST };
        let edge = vk::SamplerAddressMode::CLAMP_TO_EDGE;
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(filter)
            .min_filter(filter)
            .address_mode_u(edge)
            .address_mode_v(edge)
            .address_mode_w(edge)
            .compare_enable(compares)
            .compare_op(vk::CompareOp::LESS_OR_EQUAL);
        // SAFETY: none of these settings needs a feature or an extension.
        let created = unsafe { self.device().create_sampler(&info, None) };
        self.own(created, ash::Device::destroy_sampler)
    }

    /// Tries the preferred kinds of memory first, and goes on to the others while there is no room.
    fn allocate(&mut self, needs: vk::MemoryRequirements, placement: Placement) -> Result<vk::DeviceMemory> {
        let kinds = (0..).zip(self.gpu.memory.memory_types_as_slice().iter().map(|kind| kind.property_flags));
        let suits = |&(index, flags): &(u32, vk::MemoryPropertyFlags)| {
            needs.memory_type_bits >> index & 1 == 1 && flags.contains(placement.required)
        };
        let mut kinds: Vec<_> = kinds.filter(suits).collect();
        kinds.sort_by_key(|(_, flags)| !flags.contains(placement.preferred));
        let mut outcome = Err(DeviceError::Unsupported("the device has no suitable memory".into()));
        for (index, _) in kinds {
            let mut flags = vk::MemoryAllocateFlagsInfo::default();
            if self.gpu.has_addresses() {
                flags = flags.flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
            }
            let info = vk::MemoryAllocateInfo::default()
                .allocation_size(needs.size)
                .memory_type_index(index)
                .push_next(&mut flags);
            // SAFETY: the type is one of the device's, and addresses are asked for only if it has them.
            let created = unsafe { self.device().allocate_memory(&info, None) };
            outcome = self.own(created, ash::Device::free_memory);
            if created != Err(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY) {
                break;
            }
        }
        outcome
    }
}

#[derive(Clone, Copy)]
struct Placement {
    required: vk::MemoryPropertyFlags,
    preferred: vk::MemoryPropertyFlags,
}

impl Placement {
    const DEVICE: Self =
        Self { required: vk::MemoryPropertyFlags::empty(), preferred: vk::MemoryPropertyFlags::DEVICE_LOCAL };
    const HOST: Self = Self {
        required: vk::MemoryPropertyFlags::from_raw(
            vk::MemoryPropertyFlags::HOST_VISIBLE.as_raw() | vk::MemoryPropertyFlags::HOST_COHERENT.as_raw(),
        ),
        preferred: vk::MemoryPropertyFlags::HOST_CACHED,
    };
}
