//! `@SpirvType`, and which of its options each target allows.

use crate::diagnostic::Error;
use crate::ir::{self, ImageAccess, ImageDimensions, ImageFormat, ImageUsage, Scalar};
use crate::pool::{GpuType, Type, TypeKind, Value};
use crate::sema::{Exit, Outcome, Sema};
use crate::syntax::ast::Expr;
use crate::target::Os;

const FORMATS: [(&str, ImageFormat); 13] = [
    ("rgba32f", ImageFormat::Rgba32f),
    ("rgba32i", ImageFormat::Rgba32i),
    ("rgba32u", ImageFormat::Rgba32u),
    ("rgba16f", ImageFormat::Rgba16f),
    ("rgba16i", ImageFormat::Rgba16i),
    ("rgba16u", ImageFormat::Rgba16u),
    ("rgba8unorm", ImageFormat::Rgba8Unorm),
    ("rgba8snorm", ImageFormat::Rgba8Snorm),
    ("rgba8i", ImageFormat::Rgba8i),
    ("rgba8u", ImageFormat::Rgba8u),
    ("r32f", ImageFormat::R32f),
    ("r32i", ImageFormat::R32i),
    ("r32u", ImageFormat::R32u),
];

/// The 32-bit texel type of a format's kind.
fn texel_of_format(name: &str) -> Scalar {
    match name.chars().last() {
        Some('f' | 'm') => Scalar::Float { bits: 32 },
        last => Scalar::Int { bits: 32, signed: last == Some('i') },
    }
}

fn is_same_kind(one: Scalar, other: Scalar) -> bool {
    match (one, other) {
        (Scalar::Int { signed: one, .. }, Scalar::Int { signed: other, .. }) => one == other,
        _ => matches!((one, other), (Scalar::Float { .. }, Scalar::Float { .. })),
    }
}

impl<'a> Sema<'a> {
    pub(in crate::sema) fn gpu_type(&mut self, node: Expr<'a>) -> Outcome<Type> {
        let options = self.evaluate_lang(node, "Type.Spirv")?;
        let (name, payload) = self.variant(options);
        let gpu = self.at(node.span, |sema| match (name, sema.pool.as_type(payload)) {
            ("sampled_image", Some(image)) => sema.sampled_image(image),
            ("runtime_array", Some(element)) => sema.runtime_array(element),
            ("image", _) => sema.image(payload),
            _ => Ok(GpuType::Sampler),
        })?;
        Ok(self.pool.ty(TypeKind::Gpu(gpu)))
    }

    fn sampled_image(&mut self, image: Type) -> Outcome<GpuType> {
        match self.pool.kind(image) {
            TypeKind::Gpu(GpuType::Image(options)) if self.option_name(options, "usage") == "sampled" => {
                Ok(GpuType::SampledImage(image))
            }
            _ => self.fail_expected(self.here, "an image type whose usage is '.sampled'", image),
        }
    }

    fn runtime_array(&mut self, element: Type) -> Outcome<GpuType> {
        let layout = self.layout(element)?;
        if layout.size == 0 || layout.is_comptime_only || self.ends_in_runtime_array(element) {
            return self
                .fail(format!("{} has no size at run time, so a runtime array cannot hold it", self.show(element)));
        }
        Ok(GpuType::RuntimeArray(element))
    }

    fn image(&mut self, mut options: Value) -> Outcome<GpuType> {
        let usage = self.option(options, "usage");
        let texel = self.variant(usage).1;
        let is_bare = self.pool.as_type(texel) == Some(Type::UNDEFINED);
        if is_bare {
            options = self.with_texel_of_format(options)?;
        }
        let (image, format) = (self.lower_image(options)?, self.option_name(options, "format"));
        let fault = match self.request.target.os {
            Os::OpenCl => opencl_fault(image),
            os => shader_fault(image, os, texel_of_format(format), is_bare),
        };
        fault.map_or(Ok(GpuType::Image(options)), |(message, help)| {
            self.raise(Error::new(self.here, message).help(help))
        })
    }

    /// Gives a bare `.storage` its texel type.
    fn with_texel_of_format(&mut self, options: Value) -> Outcome<Value> {
        let texel = match texel_of_format(self.option_name(options, "format")) {
            Scalar::Int { signed, .. } => self.pool.int_type(signed, 32),
            _ => self.pool.ty(TypeKind::Float { bits: 32, is_long_double: false }),
        };
        let (texel, ty) = (self.pool.type_value(texel), self.pool.type_of(options));
        let mut fields = self.pool.items(options);
        fields[self.pool.field_named(ty, "usage").ok_or(Exit::Failed)?] =
            self.lang_union("Type.Spirv.Image.Usage", "storage", texel)?;
        Ok(self.pool.aggregate(ty, &fields))
    }

    pub(in crate::sema) fn lower_image(&mut self, options: Value) -> Outcome<ir::Image> {
        let usage = self.option(options, "usage");
        let (usage, texel) = self.variant(usage);
        let texel = self.pool.as_type(texel).ok_or(Exit::Failed)?;
        let format = self.option_name(options, "format");
        Ok(ir::Image {
            texel: match (self.pool.kind(texel), self.lower_type(texel)?) {
                (TypeKind::Void, _) => None,
                (TypeKind::Int(_) | TypeKind::Float { .. }, ir::Type::Scalar(scalar)) => Some(scalar),
                _ => return self.fail_expected(self.here, "a texel type that is a sized number or 'void'", texel),
            },
            usage: match usage {
                "sampled" => ImageUsage::Sampled,
                "storage" => ImageUsage::Storage,
                _ => ImageUsage::Unknown,
            },
            format: FORMATS.iter().find(|known| known.0 == format).map_or(ImageFormat::Unknown, |known| known.1),
            dimensions: match self.option_name(options, "dim") {
                "1d" => ImageDimensions::One,
                "2d" => ImageDimensions::Two,
                "3d" => ImageDimensions::Three,
                _ => ImageDimensions::Cube,
            },
            depth: Some(self.option_name(options, "depth"))
                .filter(|&depth| depth != "unknown")
                .map(|depth| depth == "depth"),
            access: match self.option_name(options, "access") {
                "read_only" => ImageAccess::ReadOnly,
                "write_only" => ImageAccess::WriteOnly,
                "read_write" => ImageAccess::ReadWrite,
                _ => ImageAccess::Unknown,
            },
            arrayed: self.flag(options, "arrayed"),
            multisampled: self.flag(options, "multisampled"),
        })
    }
}

/// What is wrong, and what to do.
type Fault = Option<(&'static str, &'static str)>;

fn shader_fault(image: ir::Image, os: Os, format_texel: Scalar, is_bare: bool) -> Fault {
    if image.access != ImageAccess::Unknown && (image.usage != ImageUsage::Storage || is_bare) {
        return Some((
            "outside OpenCL, only a storage image with a texel type has an 'access'",
            "write '.access = .unknown'",
        ));
    }
    let Some(texel) = image.texel else { return Some(("only OpenCL has 'void' texels", "use 'f32', 'i32' or 'u32'")) };
    match texel {
        _ if texel.bits() > 64 => Some(("a texel has at most 64 bits in each channel", "use 'f32', 'i32' or 'u32'")),
        _ if os == Os::OpenGl => None,
        _ if image.usage == ImageUsage::Unknown => {
            Some(("Vulkan must know how an image is used", "use '.sampled' or '.storage'"))
        }
        Scalar::Int { bits: 64, .. } if image.format != ImageFormat::Unknown && is_same_kind(texel, format_texel) => {
            Some(("no format has channels of 64 bits", "write '.format = .unknown'"))
        }
        Scalar::Float { bits: 32 } | Scalar::Int { bits: 32 | 64, .. } => {
            (image.format != ImageFormat::Unknown && !is_same_kind(texel, format_texel)).then_some((
                "the format is not of the texel type's kind",
                "formats that end in 'i' are signed, those in 'u' unsigned, and the rest floats",
            ))
        }
        _ => Some(("Vulkan has no texels of this type", "use 'f32', or an integer of 32 or 64 bits")),
    }
}

fn opencl_fault(image: ir::Image) -> Fault {
    let is_flat = matches!(image.dimensions, ImageDimensions::One | ImageDimensions::Two);
    let faults = [
        (
            image.access == ImageAccess::Unknown,
            "an OpenCL image needs an 'access'",
            "use '.read_only', '.write_only' or '.read_write'",
        ),
        (
            image.usage != ImageUsage::Unknown || image.texel.is_some(),
            "an OpenCL image has no usage and no texel type",
            "write '.usage = .{ .unknown = void }'",
        ),
        (
            image.format != ImageFormat::Unknown,
            "the host chooses the format of an OpenCL image",
            "write '.format = .unknown'",
        ),
        (image.multisampled, "OpenCL has no multisampled images", "write '.multisampled = false'"),
        (image.dimensions == ImageDimensions::Cube, "OpenCL has no cube images", "use an arrayed 2D image"),
        (image.arrayed && !is_flat, "only a 1D or 2D OpenCL image can be arrayed", "write '.arrayed = false'"),
    ];
    faults.into_iter().find(|fault| fault.0).map(|(_, message, help)| (message, help))
}
