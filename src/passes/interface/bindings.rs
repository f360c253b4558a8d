//! What each API can bind. On Vulkan, variables that share a binding must be served by one descriptor.

use rustc_hash::FxHashMap;

use crate::diagnostic::Error;
use crate::gpu::{ImageDimensions, OpaqueKind};
use crate::ir::{Decoration, Global, GlobalId, Module, Space, Type};

#[derive(Clone, Copy, PartialEq)]
enum Descriptor {
    UniformBuffer,
    StorageBuffer,
    StorageImage,
    /// A combined image sampler may be declared whole, or as its image and its sampler.
    Texture,
    TexelBuffer,
    SubpassInput,
    AccelerationStructure,
}

impl Descriptor {
    fn of(module: &Module, space: Space, ty: Type) -> Option<Self> {
        let opaque = module.opaque(module.innermost_element(ty));
        Some(match (space, opaque.and_then(|opaque| opaque.image).map(|image| image.dimensions)) {
            (Space::Uniform, _) => Self::UniformBuffer,
            (Space::StorageBuffer, _) => Self::StorageBuffer,
            (_, Some(ImageDimensions::Buffer)) => Self::TexelBuffer,
            (_, Some(ImageDimensions::Subpass)) => Self::SubpassInput,
            _ if opaque?.kind == OpaqueKind::AccelerationStructure => Self::AccelerationStructure,
            _ if opaque?.is_storage_image() => Self::StorageImage,
            _ => Self::Texture,
        })
    }

    fn describe(self) -> &'static str {
        match self {
            Self::UniformBuffer => "a uniform buffer",
            Self::StorageBuffer => "a storage buffer",
            Self::StorageImage => "a storage image",
            Self::Texture => "a texture or a sampler",
            Self::TexelBuffer => "a texel buffer",
            Self::SubpassInput => "a subpass input",
            Self::AccelerationStructure => "an acceleration structure",
        }
    }
}

/// `globals` are those of one entry point. Others may belong to pipelines with other layouts.
pub fn clashes(module: &Module, globals: &[GlobalId]) -> Vec<Error> {
    let mut firsts: FxHashMap<(u32, u32), (&Global, Descriptor)> = FxHashMap::default();
    let clash = |&id: &GlobalId| {
        let global = &module.globals[id];
        let Some(Decoration::Descriptor { set, binding }) = global.decoration else { return None };
        let own = Descriptor::of(module, global.space, global.ty)?;
        let (first, other) = *firsts.entry((set, binding)).or_insert((global, own));
        (own != other).then(|| {
            let (name, own, other) = (&global.name, own.describe(), other.describe());
            Error::new(global.span, format!("'{name}' is {own}, but binding {binding} of set {set} is already {other}"))
                .note(first.span, format!("'{}' has the same binding", first.name))
                .help("give one of them another binding")
        })
    };
    globals.iter().filter_map(clash).collect()
}

/// OpenGL has one set, and binds a sampler only together with its texture.
pub fn check_opengl(module: &Module, id: GlobalId) -> Result<(), Error> {
    let Global { ref name, ty, decoration, span, .. } = module.globals[id];
    if let Some(Decoration::Descriptor { set: set @ 1.., .. }) = decoration {
        let error = Error::new(span, format!("'{name}' is in set {set}, and OpenGL has only set 0"));
        return Err(error.help("tell resources apart by their bindings"));
    }
    if module.opaque(module.innermost_element(ty)).is_some_and(|opaque| opaque.kind == OpaqueKind::Sampler) {
        let error = Error::new(span, format!("'{name}' is a separate sampler, which OpenGL does not have"));
        return Err(error.help("use a texture that has a sampler of its own"));
    }
    Ok(())
}
