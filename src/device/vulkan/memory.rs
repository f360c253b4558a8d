//! Buffers and images, and copying their contents in and out.

use ash::vk;

use super::session::Session;
use super::shape::Shape;
use crate::device::{DeviceError, Filter, Image, Result, TexelFormat};

/// A buffer that the host can see.
#[derive(Clone, Copy)]
pub struct Buffer {
    pub handle: vk::Buffer,
    mapping: *mut u8,
    length: usize,
}

/// An image that is always in the general layout, with the buffer through which it is copied.
#[derive(Clone, Copy)]
pub struct Texture {
    pub view: vk::ImageView,
    pub staging: Buffer,
    handle: vk::Image,
    /// `None` if it cannot be copied.
    region: Option<vk::BufferImageCopy>,
}

impl Buffer {
    /// Takes the session that made the buffer, before its submission or after that has succeeded.
    pub fn contents<'s>(self, _: &'s mut Session<'_>) -> &'s mut [u8] {
        // SAFETY: the mapping has at least `length` bytes, and lasts as long as the session. Borrowing that excludes
        // any other slice of it, and a submission.
        unsafe { std::slice::from_raw_parts_mut(self.mapping, self.length) }
    }
}

pub fn format(format: TexelFormat) -> vk::Format {
    match format {
        TexelFormat::Rgba8Unorm => vk::Format::R8G8B8A8_UNORM,
        TexelFormat::Rgba32Float => vk::Format::R32G32B32A32_SFLOAT,
        TexelFormat::Rgba32Uint => vk::Format::R32G32B32A32_UINT,
        TexelFormat::R32Float => vk::Format::R32_SFLOAT,
        TexelFormat::R32Uint => vk::Format::R32_UINT,
        TexelFormat::R32Sint => vk::Format::R32_SINT,
        TexelFormat::Depth32Float => vk::Format::D32_SFLOAT,
    }
}

impl Session<'_> {
    pub fn buffer(&mut self, bytes: &[u8]) -> Result<Buffer> {
        use vk::BufferUsageFlags as Usage;
        let mut usage = Usage::STORAGE_BUFFER
            | Usage::UNIFORM_BUFFER
            | Usage::VERTEX_BUFFER
            | Usage::TRANSFER_SRC
            | Usage::TRANSFER_DST;
        if self.gpu.has_addresses() {
            usage |= Usage::SHADER_DEVICE_ADDRESS;
        }
        // A shader reaches narrow fields through whole words.
        let info = vk::BufferCreateInfo::default().size(bytes.len().max(1).next_multiple_of(4) as u64).usage(usage);
        // SAFETY: the size is not zero, and addresses are asked for only if the device has them.
        let created = unsafe { self.device().create_buffer(&info, None) };
        let handle = self.own(created, ash::Device::destroy_buffer)?;
        let visible = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        // SAFETY: the buffer has just been created on this device.
        let needs = unsafe { self.device().get_buffer_memory_requirements(handle) };
        let memory = self.allocate(needs, visible)?;
        // SAFETY: the buffer has no memory yet, and this was allocated to its requirements.
        unsafe { self.device().bind_buffer_memory(handle, memory, 0) }?;
        // SAFETY: the memory is visible to the host, and is not mapped yet.
        let mapping = unsafe { self.device().map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty()) }?;
        let buffer = Buffer { handle, mapping: mapping.cast(), length: bytes.len() };
        buffer.contents(self).copy_from_slice(bytes);
        Ok(buffer)
    }

    /// Records the upload. Nothing can be copied to a multisampled image, so that is cleared to zero.
    pub fn texture(&mut self, image: &Image, shape: Shape, usage: vk::ImageUsageFlags) -> Result<Texture> {
        let usage = usage | vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST;
        let is_depth = image.format == TexelFormat::Depth32Float;
        let aspect = if is_depth { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR };
        let (handle, view) = self.image(shape, format(image.format), usage, aspect)?;
        let layers = vk::ImageSubresourceLayers::default().aspect_mask(aspect).layer_count(shape.layers);
        let region = vk::BufferImageCopy::default().image_subresource(layers).image_extent(shape.extent);
        let staging = self.buffer(&image.bytes)?;
        let (device, layout, all) = (self.device(), vk::ImageLayout::GENERAL, [shape.range(aspect)]);
        match (shape.is_multisampled(), is_depth) {
            // SAFETY: `Image::check_size` found a texel's bytes for each one of the image, and the shape only
            // rearranges those, so the region fits the staging buffer.
            (false, _) => unsafe {
                device.cmd_copy_buffer_to_image(self.commands, staging.handle, handle, layout, &[region])
            },
            // SAFETY: the image has colours, is a destination of transfers, and `image` made its layout general.
            (true, false) => unsafe {
                device.cmd_clear_color_image(self.commands, handle, layout, &Default::default(), &all)
            },
            // SAFETY: the image has depths, is a destination of transfers, and `image` made its layout general.
            (true, true) => unsafe {
                device.cmd_clear_depth_stencil_image(self.commands, handle, layout, &Default::default(), &all)
            },
        }
        let region = if shape.is_multisampled() { None } else { Some(region) };
        Ok(Texture { view, staging, handle, region })
    }

    /// Records a copy to the staging buffer.
    pub fn download(&self, texture: &Texture) {
        let Some(region) = texture.region else { return };
        self.barrier(&[]);
        let layout = vk::ImageLayout::GENERAL;
        // SAFETY: this is the region that `texture` uploaded, so it fits the staging buffer and the image has one
        // sample. Any render pass has ended.
        unsafe {
            self.device().cmd_copy_image_to_buffer(
                self.commands,
                texture.handle,
                layout,
                texture.staging.handle,
                &[region],
            )
        };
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
        let memory = self.allocate(needs, vk::MemoryPropertyFlags::empty())?;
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

    fn allocate(
        &mut self,
        needs: vk::MemoryRequirements,
        properties: vk::MemoryPropertyFlags,
    ) -> Result<vk::DeviceMemory> {
        let mut kinds = (0..).zip(self.gpu.memory.memory_types_as_slice());
        let kind = kinds
            .find(|(index, kind)| needs.memory_type_bits >> index & 1 == 1 && kind.property_flags.contains(properties));
        let (index, _) = kind.ok_or(DeviceError::Unsupported("the device has no suitable memory".into()))?;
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
        self.own(created, ash::Device::free_memory)
    }
}
