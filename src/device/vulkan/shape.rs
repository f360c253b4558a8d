//! Reads a flat [`Image`] as the kind of image that a shader declares.

use ash::vk;

use crate::device::Image;
use crate::spirv::reflect::TypeKind;

#[derive(Clone, Copy)]
pub struct Shape {
    pub view: vk::ImageViewType,
    pub extent: vk::Extent3D,
    pub layers: u32,
    pub samples: vk::SampleCountFlags,
}

impl Shape {
    /// That of a render target.
    pub fn layered([width, height]: [u32; 2], layers: u32) -> Self {
        let view = if layers == 1 { vk::ImageViewType::TYPE_2D } else { vk::ImageViewType::TYPE_2D_ARRAY };
        Self { view, extent: vk::Extent3D { width, height, depth: 1 }, layers, samples: vk::SampleCountFlags::TYPE_1 }
    }

    /// An error continues a sentence about the variable.
    pub fn of(ty: &TypeKind, &Image { width, height, .. }: &Image) -> Result<Self, String> {
        use vk::ImageViewType as View;
        let &TypeKind::Image { ref dimension, arrayed, multisampled, .. } = ty else {
            return Err("is not an image".into());
        };
        let squares = if height.is_multiple_of(width) { Some(height / width) } else { None };
        let (view, rows, count, rule) = match (dimension.as_str(), arrayed) {
            ("1D", false) => (View::TYPE_1D, 1, if height == 1 { Some(1) } else { None }, "one row"),
            ("1D", true) => (View::TYPE_1D_ARRAY, 1, Some(height), ""),
            ("2D" | "SubpassData", false) => (View::TYPE_2D, height, Some(1), ""),
            ("2D", true) => (View::TYPE_2D_ARRAY, width, squares, "a column of squares"),
            ("3D", false) => (View::TYPE_3D, width, squares, "a column of squares"),
            ("Cube", false) => (View::CUBE, width, squares.filter(|&faces| faces == 6), "a column of 6 squares"),
            ("Cube", true) => {
                (View::CUBE_ARRAY, width, squares.filter(|faces| faces % 6 == 0), "a column of 6 squares for each cube")
            }
            _ => return Err(format!("has the dimension {dimension}, which cannot be bound")),
        };
        let count = count.ok_or_else(|| format!("needs {rule}, and has {width} by {height} texels"))?;
        let (depth, layers) = if view == View::TYPE_3D { (count, 1) } else { (1, count) };
        // The count that devices most widely have.
        let samples = if multisampled { vk::SampleCountFlags::TYPE_4 } else { vk::SampleCountFlags::TYPE_1 };
        Ok(Self { view, extent: vk::Extent3D { width, height: rows, depth }, layers, samples })
    }

    pub fn is_multisampled(self) -> bool {
        self.samples != vk::SampleCountFlags::TYPE_1
    }

    pub fn create_info(self) -> vk::ImageCreateInfo<'static> {
        let info = vk::ImageCreateInfo::default().extent(self.extent).mip_levels(1).array_layers(self.layers);
        let info = info.samples(self.samples).image_type(vk::ImageType::TYPE_2D);
        match self.view {
            vk::ImageViewType::TYPE_1D | vk::ImageViewType::TYPE_1D_ARRAY => info.image_type(vk::ImageType::TYPE_1D),
            vk::ImageViewType::TYPE_3D => info.image_type(vk::ImageType::TYPE_3D),
            vk::ImageViewType::CUBE | vk::ImageViewType::CUBE_ARRAY => {
                info.flags(vk::ImageCreateFlags::CUBE_COMPATIBLE)
            }
            _ => info,
        }
    }

    pub fn range(self, aspect: vk::ImageAspectFlags) -> vk::ImageSubresourceRange {
        vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(1).layer_count(self.layers)
    }
}
