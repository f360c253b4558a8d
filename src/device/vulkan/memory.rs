//! Buffers and images, and copying their contents in and out.

use ash::vk;

use super::session::Session;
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
    region: vk::BufferImageCopy,
}

impl Buffer {
    /// The session keeps the mapping alive, and the device uses it only during a submission.
    pub fn contents<'s>(self, _: &'s mut Session<'_>) -> &'s mut [u8] {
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
        let handle = self.own(unsafe { self.device().create_buffer(&info, None) }, ash::Device::destroy_buffer)?;
        let visible = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        let memory = self.allocate(unsafe { self.device().get_buffer_memory_requirements(handle) }, visible)?;
        unsafe { self.device().bind_buffer_memory(handle, memory, 0) }?;
        let mapping =
            unsafe { self.device().map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty()) }?.cast();
        let buffer = Buffer { handle, mapping, length: bytes.len() };
        buffer.contents(self).copy_from_slice(bytes);
        Ok(buffer)
    }

    pub fn texture(&mut self, image: &Image, usage: vk::ImageUsageFlags) -> Result<Texture> {
        let usage = usage | vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST;
        let extent = vk::Extent2D { width: image.width, height: image.height };
        let (handle, view) = self.image(extent, format(image.format), usage, vk::ImageAspectFlags::COLOR)?;
        let layers = vk::ImageSubresourceLayers::default().aspect_mask(vk::ImageAspectFlags::COLOR).layer_count(1);
        let region = vk::BufferImageCopy::default().image_subresource(layers).image_extent(extent.into());
        let staging = self.buffer(&image.bytes)?;
        unsafe {
            self.device().cmd_copy_buffer_to_image(
                self.commands,
                staging.handle,
                handle,
                vk::ImageLayout::GENERAL,
                &[region],
            )
        };
        Ok(Texture { view, staging, handle, region })
    }

    /// Records a copy to the staging buffer.
    pub fn download(&self, texture: &Texture) {
        self.barrier(&[]);
        let layout = vk::ImageLayout::GENERAL;
        unsafe {
            self.device().cmd_copy_image_to_buffer(
                self.commands,
                texture.handle,
                layout,
                texture.staging.handle,
                &[texture.region],
            )
        };
    }

    pub fn image(
        &mut self,
        extent: vk::Extent2D,
        format: vk::Format,
        usage: vk::ImageUsageFlags,
        aspect: vk::ImageAspectFlags,
    ) -> Result<(vk::Image, vk::ImageView)> {
        let limit = self.gpu.properties.limits.max_image_dimension2_d;
        if extent.width.max(extent.height) > limit {
            return Err(DeviceError::Unsupported(format!("the device's images are at most {limit} texels across")));
        }
        let info =
            vk::ImageCreateInfo::default().image_type(vk::ImageType::TYPE_2D).format(format).extent(extent.into());
        let info = info.mip_levels(1).array_layers(1).samples(vk::SampleCountFlags::TYPE_1).usage(usage);
        let image = self.own(unsafe { self.device().create_image(&info, None) }, ash::Device::destroy_image)?;
        let memory = self.allocate(
            unsafe { self.device().get_image_memory_requirements(image) },
            vk::MemoryPropertyFlags::empty(),
        )?;
        unsafe { self.device().bind_image_memory(image, memory, 0) }?;
        let range = vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(1).layer_count(1);
        let transition = vk::ImageMemoryBarrier::default()
            .image(image)
            .subresource_range(range)
            .new_layout(vk::ImageLayout::GENERAL);
        self.barrier(&[transition.dst_access_mask(vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE)]);
        let info = vk::ImageViewCreateInfo::default()
            .image(image)
            .view_type(vk::ImageViewType::TYPE_2D)
            .format(format)
            .subresource_range(range);
        Ok((image, self.own(unsafe { self.device().create_image_view(&info, None) }, ash::Device::destroy_image_view)?))
    }

    pub fn sampler(&mut self, filter: Filter) -> Result<vk::Sampler> {
        let filter = if filter == Filter::Linear { vk::Filter::LINEAR } else { vk::Filter::NEAREST };
        let edge = vk::SamplerAddressMode::CLAMP_TO_EDGE;
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(filter)
            .min_filter(filter)
            .address_mode_u(edge)
            .address_mode_v(edge);
        self.own(unsafe { self.device().create_sampler(&info, None) }, ash::Device::destroy_sampler)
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
        self.own(unsafe { self.device().allocate_memory(&info, None) }, ash::Device::free_memory)
    }
}
