//! `@SpirvType`, and which of its options each target allows.

use crate::diagnostic::Error;
use crate::gpu::{
    Image, ImageAccess, ImageDimensions, ImageFormat, ImageUsage, Opaque, OpaqueArgument, OpaqueKind, Scalar,
};
use crate::ir;
use crate::pool::{GpuType, Type, TypeKind, Value};
use crate::sema::place::Place;
use crate::sema::{Exit, Outcome, Sema};
use crate::syntax::ast::Expr;
use crate::target::Os;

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
            ("runtime_array", Some(element)) => sema.runtime_array(element),
            _ => {
                let kind = sema.decode(options)?;
                Ok(GpuType::Opaque(kind, sema.opaque_argument(kind, payload)?))
            }
        })?;
        Ok(self.pool.ty(TypeKind::Gpu(gpu)))
    }

    /// Checks the payload of the field that makes an opaque type, and completes it.
    fn opaque_argument(&mut self, kind: OpaqueKind, payload: Value) -> Outcome<Value> {
        match kind.row().argument {
            OpaqueArgument::None => Ok(payload),
            OpaqueArgument::ImageOptions => self.image_options(payload),
            OpaqueArgument::ImageType => self.sampled_image(payload).map(|_| payload),
        }
    }

    pub(in crate::sema) fn lower_opaque(&mut self, kind: OpaqueKind, payload: Value) -> Outcome<Opaque> {
        let image = match kind.row().argument {
            OpaqueArgument::None => None,
            OpaqueArgument::ImageOptions => Some(self.lower_image(payload)?),
            OpaqueArgument::ImageType => Some(self.sampled_image(payload)?),
        };
        Ok(Opaque { kind, image })
    }

    /// The options of a type, which must be that of an image that can be sampled.
    fn sampled_image(&mut self, ty: Value) -> Outcome<Image> {
        let ty = self.read_type(Place::Value(self.known(ty)))?;
        if let TypeKind::Gpu(GpuType::Opaque(OpaqueKind::Image, options)) = self.pool.kind(ty) {
            let image = self.lower_image(options)?;
            if image.usage == ImageUsage::Sampled {
                return Ok(image);
            }
        }
        self.fail_expected(self.here, "an image type whose usage is '.sampled'", ty)
    }

    fn runtime_array(&mut self, element: Type) -> Outcome<GpuType> {
        let layout = self.layout(element)?;
        if layout.size == 0 || layout.is_comptime_only || self.ends_in_runtime_array(element) {
            return self
                .fail(format!("{} has no size at run time, so a runtime array cannot hold it", self.show(element)));
        }
        Ok(GpuType::RuntimeArray(element))
    }

    fn image_options(&mut self, mut options: Value) -> Outcome<Value> {
        let usage = self.option(options, "usage");
        let texel = self.variant(usage).1;
        let is_bare = self.pool.as_type(texel) == Some(Type::UNDEFINED);
        if is_bare {
            options = self.with_texel_of_format(options)?;
        }
        let image = self.lower_image(options)?;
        let fault = match self.request.target.os {
            Os::OpenCl => opencl_fault(image),
            os => shader_fault(image, os, is_bare),
        };
        match fault {
            Some((message, help)) => self.raise(Error::new(self.here, message).help(help)),
            None => Ok(options),
        }
    }

    /// Gives a bare `.storage` its texel type.
    fn with_texel_of_format(&mut self, options: Value) -> Outcome<Value> {
        let texel = match self.option_as::<ImageFormat>(options, "format")?.row().channel {
            Scalar::Int { signed, .. } => self.pool.int_type(signed, 32),
            _ => self.pool.ty(TypeKind::Float { bits: 32, is_long_double: false }),
        };
        let (texel, ty) = (self.pool.type_value(texel), self.pool.type_of(options));
        let mut fields = self.pool.items(options);
        fields[self.pool.field_named(ty, "usage").ok_or(Exit::Failed)?] =
            self.lang_union("Type.Spirv.Image.Usage", "storage", texel)?;
        Ok(self.pool.aggregate(ty, &fields))
    }

    fn lower_image(&mut self, options: Value) -> Outcome<Image> {
        let usage = self.option(options, "usage");
        let texel = self.variant(usage).1;
        let texel = self.pool.as_type(texel).ok_or(Exit::Failed)?;
        Ok(Image {
            texel: match (self.pool.kind(texel), self.lower_type(texel)?) {
                (TypeKind::Void, _) => None,
                (TypeKind::Int(_) | TypeKind::Float { .. }, ir::Type::Scalar(scalar)) => Some(scalar),
                _ => return self.fail_expected(self.here, "a texel type that is a sized number or 'void'", texel),
            },
            usage: self.decode(usage)?,
            format: self.option_as(options, "format")?,
            dimensions: self.option_as(options, "dim")?,
            depth: self.option_as(options, "depth")?,
            access: self.option_as(options, "access")?,
            arrayed: self.flag(options, "arrayed"),
            multisampled: self.flag(options, "multisampled"),
        })
    }
}

/// What is wrong, and what to do.
type Fault = Option<(&'static str, &'static str)>;

fn shader_fault(image: Image, os: Os, is_bare: bool) -> Fault {
    let format_texel = image.format.row().channel;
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

fn opencl_fault(image: Image) -> Fault {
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
