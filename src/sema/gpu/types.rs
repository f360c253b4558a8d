//! `@SpirvType`, the opaque types of the library, and which of their options each target allows.

use crate::diagnostic::Error;
use crate::gpu::{
    CooperativeMatrix, Image, ImageAccess, ImageDimensions, ImageFormat, ImageUsage, Opaque, OpaqueArgument,
    OpaqueKind, Scalar,
};
use crate::ir;
use crate::named::Named;
use crate::pool::{GpuType, Type, TypeKind, Value};
use crate::sema::lang::Item;
use crate::sema::lang::options::TransparentKind;
use crate::sema::values::places::Place;
use crate::sema::{Body, Operand, Outcome};
use crate::syntax::ast::{Expr, Name};
use crate::target::Os;

impl<'a> Body<'_, 'a> {
    /// `@SpirvType`
    pub fn gpu_type(&mut self, node: Expr<'a>) -> Outcome<Type> {
        let options = self.evaluate_lang(node, Item::GpuType)?;
        let gpu = self.at(node.span, |this| {
            let (name, payload) = this.variant(options)?;
            match TransparentKind::from_name(name) {
                Some(TransparentKind::RuntimeArray) => this.runtime_array(payload),
                None => {
                    let (opaque, payload) = this.decode(options).and_then(|kind| this.opaque_type(kind, payload))?;
                    Ok(GpuType::Opaque(opaque, Some(payload)))
                }
            }
        })?;
        Ok(self.pool.ty(TypeKind::Gpu(gpu)))
    }

    fn runtime_array(&mut self, element: Value) -> Outcome<GpuType> {
        let element = self.read_type(Place::Value(self.known(element)))?;
        let layout = self.layout(element)?;
        let is_buffer = layout.is_unsized && self.pool.is_struct(element);
        if !is_buffer && (layout.size == 0 || layout.is_comptime_only || layout.is_unsized) {
            return self
                .fail(format!("{} has no size at run time, so a runtime array cannot hold it", self.show(element)));
        }
        Ok(GpuType::RuntimeArray(element))
    }

    /// The library's `Opaque`, which makes the types that `@SpirvType` has no options for.
    pub fn library_type(&mut self, kind: OpaqueKind, options: Value) -> Outcome<Type> {
        let target = self.program.target;
        if target.os == Os::OpenCl || (target.os == Os::OpenGl && kind != OpaqueKind::Image) {
            return self.fail(format!("{} has no such {}", target.triple(), kind.row().description));
        }
        let opaque = match kind.row().argument {
            OpaqueArgument::ImageOptions => {
                let fields = self.read_fields(options, Item::Image)?;
                Opaque { image: Some(self.checked_image(fields, false)?), ..Opaque::plain(kind) }
            }
            _ => self.opaque_type(kind, options)?.0,
        };
        Ok(self.pool.ty(TypeKind::Gpu(GpuType::Opaque(opaque, None))))
    }

    /// Also gives the payload as `@typeInfo` is to show it.
    fn opaque_type(&mut self, kind: OpaqueKind, payload: Value) -> Outcome<(Opaque, Value)> {
        let plain = Opaque::plain(kind);
        Ok(match kind.row().argument {
            OpaqueArgument::None => (plain, payload),
            OpaqueArgument::ImageOptions => {
                let (image, options) = self.image_options(payload)?;
                (Opaque { image: Some(image), ..plain }, options)
            }
            OpaqueArgument::ImageType => (Opaque { image: Some(self.sampled_image(payload)?), ..plain }, payload),
            OpaqueArgument::MatrixOptions => (Opaque { matrix: Some(self.matrix_options(payload)?), ..plain }, payload),
        })
    }

    /// From a tuple of the library's, which has checked it.
    fn matrix_options(&mut self, options: Value) -> Outcome<CooperativeMatrix> {
        let [item, rows, columns, role] = [0, 1, 2, 3].map(|index| self.pool.item(options, index));
        let item = self.read_type(Place::Value(self.known(item)))?;
        Ok(CooperativeMatrix {
            item: self.lower_type(item)?.lane().expect("the items are numbers"),
            rows: self.read_number(rows)? as u16,
            columns: self.read_number(columns)? as u16,
            role: self.decode(role)?,
        })
    }

    /// A known format of Zig's as the library's format of that name. `None` for any other operand or type.
    pub fn extend_format(&mut self, operand: Operand, ty: Type) -> Outcome<Option<Operand>> {
        let (Some(value), Some(container)) = (operand.value(), self.pool.container(ty)) else { return Ok(None) };
        if self.program.is_users(container.span)
            || !self.pool.is_enum(operand.ty)
            || self.find_field(ty, ImageFormat::Rg32f.name())?.is_none()
            || operand.ty != self.lang_type(Item::ImageFormat)?
        {
            return Ok(None);
        }
        let (text, _) = self.variant(value)?;
        self.enum_member(ty, Name { text, span: operand.span }).map(Some)
    }

    /// The options of a type, which must be that of an image that can be sampled.
    fn sampled_image(&mut self, ty: Value) -> Outcome<Image> {
        let ty = self.read_type(Place::Value(self.known(ty)))?;
        match self.pool.kind(ty) {
            TypeKind::Gpu(GpuType::Opaque(Opaque { kind: OpaqueKind::Image, image: Some(image), .. }, _))
                if image.usage == ImageUsage::Sampled =>
            {
                Ok(image)
            }
            _ => self.fail_expected(self.here, "an image type whose usage is '.sampled'", ty),
        }
    }

    /// Decodes and checks the options of an image. They come back with a texel type, which older Zig left out.
    fn image_options(&mut self, options: Value) -> Outcome<(Image, Value)> {
        let mut fields: [Value; 7] = self.read_fields(options, Item::Image)?;
        let [usage, format, ..] = fields;
        let (_, texel) = self.variant(usage)?;
        let is_bare = self.pool.as_type(texel) == Some(Type::UNDEFINED);
        if is_bare {
            fields[0] = self.storage_usage(format)?;
        }
        Ok((self.checked_image(fields, is_bare)?, self.lang_struct(Item::Image, &fields)?))
    }

    fn checked_image(&mut self, fields: [Value; 7], is_bare: bool) -> Outcome<Image> {
        let [usage, format, dimensions, depth, access, arrayed, multisampled] = fields;
        let image = Image {
            texel: self.texel_of(usage)?,
            usage: self.decode(usage)?,
            format: self.decode(format)?,
            dimensions: self.decode(dimensions)?,
            depth: self.decode(depth)?,
            access: self.decode(access)?,
            arrayed: self.read_flag(arrayed)?,
            multisampled: self.read_flag(multisampled)?,
        };
        let fault = match self.program.target.os {
            Os::OpenCl => opencl_fault(image),
            os => shader_fault(image, os, is_bare),
        };
        if let Some((message, help)) = fault {
            return self.raise(Error::new(self.here, message).help(help));
        }
        Ok(image)
    }

    /// `.storage`, with the texel type of a format.
    fn storage_usage(&mut self, format: Value) -> Outcome<Value> {
        let texel = match self.decode::<ImageFormat>(format)?.row().channel {
            Scalar::Int { signed, .. } => self.pool.int_type(signed, 32),
            _ => self.pool.ty(TypeKind::Float { bits: 32, is_long_double: false }),
        };
        let texel = self.pool.type_value(texel);
        self.lang_union(Item::ImageUsage, ImageUsage::Storage, texel)
    }

    /// The payload of a usage. `None` for `void`.
    fn texel_of(&mut self, usage: Value) -> Outcome<Option<Scalar>> {
        let (_, texel) = self.variant(usage)?;
        let texel = self.read_type(Place::Value(self.known(texel)))?;
        match (self.pool.kind(texel), self.lower_type(texel)?) {
            (TypeKind::Void, _) => Ok(None),
            (TypeKind::Int(_) | TypeKind::Float { .. }, ir::Type::Scalar(scalar)) => Ok(Some(scalar)),
            _ => self.fail_expected(self.here, "a texel type that is a sized number or 'void'", texel),
        }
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
        _ if os == Os::OpenGl && image.dimensions == ImageDimensions::Subpass => {
            Some(("OpenGL has no subpass inputs", "fetch from a texture"))
        }
        _ if os == Os::OpenGl => None,
        _ if texel == format_texel && image.usage != ImageUsage::Unknown => None,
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

fn is_same_kind(one: Scalar, other: Scalar) -> bool {
    match (one, other) {
        (Scalar::Int { signed: one, .. }, Scalar::Int { signed: other, .. }) => one == other,
        _ => matches!((one, other), (Scalar::Float { .. }, Scalar::Float { .. })),
    }
}
