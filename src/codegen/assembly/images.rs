//! Checks an image instruction against the type of its image.

use rspirv::spirv::{Dim, ImageOperands, Op};

use super::signatures::Class;
use super::typing::{Typed, count};
use super::{Result, Template};
use crate::spirv::assemble::{Piece, Statement};
use crate::target::Os;

/// What an instruction does to a texel.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Sample,
    /// Samples, and gives one number.
    Compare,
    Fetch,
    Read,
    Write,
}

impl Access {
    pub fn of(op: Op) -> Option<Self> {
        Some(match op {
            Op::ImageSampleImplicitLod | Op::ImageSampleExplicitLod | Op::ImageGather | Op::ImageDrefGather => {
                Self::Sample
            }
            Op::ImageSampleDrefImplicitLod | Op::ImageSampleDrefExplicitLod => Self::Compare,
            Op::ImageFetch => Self::Fetch,
            Op::ImageRead => Self::Read,
            Op::ImageWrite => Self::Write,
            _ => return None,
        })
    }

    fn needs_sampler(self) -> bool {
        matches!(self, Self::Sample | Self::Compare)
    }
}

/// The operands of an `OpTypeImage`.
#[derive(Clone, Copy)]
struct Image {
    texel: u32,
    dimensions: Option<Dim>,
    is_arrayed: bool,
    is_multisampled: bool,
    is_sampled: bool,
    is_storage: bool,
}

impl Image {
    fn axes(self) -> u32 {
        match self.dimensions {
            Some(Dim::Dim1D | Dim::DimBuffer) => 1,
            Some(Dim::Dim3D | Dim::DimCube) => 3,
            _ => 2,
        }
    }

    fn is_cube(self) -> bool {
        self.dimensions == Some(Dim::DimCube)
    }

    /// Why the image cannot be accessed so.
    fn objection(self, access: Access, names_sample: bool) -> Option<&'static str> {
        Some(match access {
            _ if self.is_multisampled && access.needs_sampler() => "a multisampled image cannot be sampled",
            _ if self.is_multisampled && !names_sample => {
                "an access to a multisampled image needs the operand 'Sample'"
            }
            _ if names_sample && !self.is_multisampled => "only a multisampled image takes the operand 'Sample'",
            Access::Fetch if !self.is_sampled || self.is_cube() => {
                "only a sampled image that is no cube has 'OpImageFetch'"
            }
            Access::Read | Access::Write if self.is_sampled => "a sampled image cannot be read or written as storage",
            _ => return None,
        })
    }
}

impl Template<'_, '_, '_> {
    /// `texel` is the result, or what is written.
    pub(super) fn check_image_access(
        &self,
        statement: &Statement,
        access: Access,
        [subject, coordinate, texel]: [Typed; 3],
    ) -> Result<()> {
        let image = self.image(subject, access.needs_sampler())?;
        let mask =
            statement.operands.iter().find_map(|piece| if let Piece::Word(mask) = *piece { Some(mask) } else { None });
        if let Some(objection) = image.objection(access, mask.unwrap_or(0) & ImageOperands::SAMPLE.bits() != 0) {
            return Err(subject.name.error(objection));
        }
        self.check_coordinate(image, access, coordinate)?;
        self.check_texel(image, access, texel)
    }

    pub(super) fn check_image_size(&self, op: Op, result: Typed, subject: Typed) -> Result<()> {
        let image = self.image(subject, false)?;
        let has_levels = !image.is_multisampled && !matches!(image.dimensions, Some(Dim::DimBuffer | Dim::DimRect));
        if op == Op::ImageQuerySize && has_levels && image.is_sampled {
            return Err(subject.name.error("this image has a size for each level; use 'OpImageQuerySizeLod'"));
        }
        if op == Op::ImageQuerySizeLod && (!has_levels || image.is_storage) {
            return Err(subject.name.error("this image has no levels; use 'OpImageQuerySize'"));
        }
        let lanes = image.axes() - u32::from(image.is_cube()) + u32::from(image.is_arrayed);
        match self.numbers(result.ty) {
            Some(size) if size.class == Class::Integer && size.lanes == lanes => Ok(()),
            _ => self.refuse(result, &count(Class::Integer, lanes)),
        }
    }

    fn image(&self, subject: Typed, has_sampler: bool) -> Result<Image> {
        let definition = match self.definition(subject.ty) {
            Some((Op::TypeSampledImage, &[image])) if has_sampler => self.definition(image),
            _ if has_sampler => None,
            definition => definition,
        };
        let Some((Op::TypeImage, &[texel, dimensions, _, arrayed, multisampled, usage, ..])) = definition else {
            return self.refuse(subject, if has_sampler { "a sampled image" } else { "an image" });
        };
        Ok(Image {
            texel,
            dimensions: Dim::from_u32(dimensions),
            is_arrayed: arrayed == 1,
            is_multisampled: multisampled == 1,
            is_sampled: usage == 1,
            is_storage: usage == 2,
        })
    }

    fn check_coordinate(&self, image: Image, access: Access, coordinate: Typed) -> Result<()> {
        // The third coordinate of a cube in storage counts faces and layers together.
        let lanes = image.axes() + u32::from(image.is_arrayed && (access.needs_sampler() || !image.is_cube()));
        let class = if access.needs_sampler() { Class::Float } else { Class::Integer };
        let is_either = access.needs_sampler() && self.emitter.fragment.is_opencl();
        match self.numbers(coordinate.ty) {
            Some(own) if (own.class == class || is_either) && own.lanes >= lanes && own.bits == 32 => Ok(()),
            _ => self.refuse(coordinate, &format!("{} of 32 bits", count(class, lanes))),
        }
    }

    fn check_texel(&self, image: Image, access: Access, texel: Typed) -> Result<()> {
        let is_vulkan = self.emitter.fragment.context.options.target.os == Os::Vulkan;
        let (lanes, shape) = match access {
            Access::Compare => (1..=1, "one"),
            Access::Write => (1..=4, "up to 4 lanes of"),
            Access::Read if !is_vulkan => (1..=4, "up to 4 lanes of"),
            _ => (4..=4, "4 lanes of"),
        };
        // OpenCL's images have no texel type.
        let wanted = self.numbers(image.texel).map(|_| image.texel);
        match self.numbers(texel.ty) {
            Some(own)
                if lanes.contains(&own.lanes) && wanted.map_or(own.class != Class::Bool, |lane| lane == own.lane) =>
            {
                Ok(())
            }
            _ => {
                self.refuse(texel, &format!("{shape} {}", wanted.map_or("numbers".into(), |lane| self.describe(lane))))
            }
        }
    }
}
