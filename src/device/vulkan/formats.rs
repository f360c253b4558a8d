//! Vulkan's names for formats, and what a device can do with each.

use ash::vk::{self, Format};

use super::Device;
use crate::device::{Channel, Lanes, TexelFormat};

pub fn of_texels(format: TexelFormat) -> Format {
    match format {
        TexelFormat::Depth32Float => Format::D32_SFLOAT,
        TexelFormat::Rgb10A2Unorm => Format::A2B10G10R10_UNORM_PACK32,
        TexelFormat::Rgb10A2Uint => Format::A2B10G10R10_UINT_PACK32,
        TexelFormat::Rg11B10Float => Format::B10G11R11_UFLOAT_PACK32,
        _ => of_lanes(format.lanes()),
    }
}

/// Undefined if Vulkan has none.
pub fn of_lanes(lanes: Lanes) -> Format {
    macro_rules! pick {
        ($($format:ident)*) => { [$(Format::$format),*].get(lanes.count.wrapping_sub(1)).copied().unwrap_or_default() };
    }
    match (lanes.channel, lanes.bytes) {
        (Channel::Unorm, 1) => pick!(R8_UNORM R8G8_UNORM R8G8B8_UNORM R8G8B8A8_UNORM),
        (Channel::Snorm, 1) => pick!(R8_SNORM R8G8_SNORM R8G8B8_SNORM R8G8B8A8_SNORM),
        (Channel::Unsigned, 1) => pick!(R8_UINT R8G8_UINT R8G8B8_UINT R8G8B8A8_UINT),
        (Channel::Signed, 1) => pick!(R8_SINT R8G8_SINT R8G8B8_SINT R8G8B8A8_SINT),
        (Channel::Unorm, 2) => pick!(R16_UNORM R16G16_UNORM R16G16B16_UNORM R16G16B16A16_UNORM),
        (Channel::Snorm, 2) => pick!(R16_SNORM R16G16_SNORM R16G16B16_SNORM R16G16B16A16_SNORM),
        (Channel::Float, 2) => pick!(R16_SFLOAT R16G16_SFLOAT R16G16B16_SFLOAT R16G16B16A16_SFLOAT),
        (Channel::Unsigned, 2) => pick!(R16_UINT R16G16_UINT R16G16B16_UINT R16G16B16A16_UINT),
        (Channel::Signed, 2) => pick!(R16_SINT R16G16_SINT R16G16B16_SINT R16G16B16A16_SINT),
        (Channel::Float, 4) => pick!(R32_SFLOAT R32G32_SFLOAT R32G32B32_SFLOAT R32G32B32A32_SFLOAT),
        (Channel::Unsigned, 4) => pick!(R32_UINT R32G32_UINT R32G32B32_UINT R32G32B32A32_UINT),
        (Channel::Signed, 4) => pick!(R32_SINT R32G32_SINT R32G32B32_SINT R32G32B32A32_SINT),
        (Channel::Float, 8) => pick!(R64_SFLOAT R64G64_SFLOAT R64G64B64_SFLOAT R64G64B64A64_SFLOAT),
        (Channel::Unsigned, 8) => pick!(R64_UINT R64G64_UINT R64G64B64_UINT R64G64B64A64_UINT),
        (Channel::Signed, 8) => pick!(R64_SINT R64G64_SINT R64G64B64_SINT R64G64B64A64_SINT),
        _ => Format::UNDEFINED,
    }
}

impl Device {
    fn format_properties(&self, format: Format) -> vk::FormatProperties {
        // SAFETY: the physical device is of this instance, and the format is one of Vulkan 1.0.
        unsafe { self.owner.instance.get_physical_device_format_properties(self.physical, format) }
    }

    pub(super) fn can_blend_texels(&self, format: TexelFormat) -> bool {
        let features = self.format_properties(of_texels(format)).optimal_tiling_features;
        features.contains(vk::FormatFeatureFlags::SAMPLED_IMAGE_FILTER_LINEAR)
    }

    pub(super) fn can_blend_onto(&self, format: TexelFormat) -> bool {
        let features = self.format_properties(of_texels(format)).optimal_tiling_features;
        features.contains(vk::FormatFeatureFlags::COLOR_ATTACHMENT_BLEND)
    }

    pub(super) fn takes_texel_buffer(&self, format: TexelFormat, usage: vk::BufferUsageFlags) -> bool {
        let needed = if usage.contains(vk::BufferUsageFlags::STORAGE_TEXEL_BUFFER) {
            vk::FormatFeatureFlags::STORAGE_TEXEL_BUFFER
        } else {
            vk::FormatFeatureFlags::UNIFORM_TEXEL_BUFFER
        };
        self.format_properties(of_texels(format)).buffer_features.contains(needed)
    }

    pub(super) fn takes_vertex_input(&self, lanes: Lanes) -> bool {
        self.format_properties(of_lanes(lanes)).buffer_features.contains(vk::FormatFeatureFlags::VERTEX_BUFFER)
    }
}
