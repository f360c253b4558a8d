//! What each API can bind. On Vulkan, variables that share a binding must be served by one descriptor.

use rustc_hash::FxHashMap;

use crate::diagnostic::Error;
use crate::gpu::OpaqueKind;
use crate::ir::{Decoration, Definition, Global, GlobalId, Module, Space, Type};

#[derive(Clone, Copy, PartialEq)]
enum Descriptor {
    UniformBuffer,
    StorageBuffer,
    StorageImage,
    /// A combined image sampler may be declared whole, or as its image and its sampler.
    Texture,
}

impl Descriptor {
    fn of(module: &Module, space: Space, ty: Type) -> Option<Self> {
        match (space, module.definition(ty)) {
            (Space::Uniform, _) => Some(Self::UniformBuffer),
            (Space::StorageBuffer, _) => Some(Self::StorageBuffer),
            (_, Some(&Definition::Array { element, .. } | &Definition::RuntimeArray { element, .. })) => {
                Self::of(module, space, element)
            }
            (_, Some(Definition::Opaque(opaque))) if opaque.is_storage_image() => Some(Self::StorageImage),
            (_, Some(Definition::Opaque(_))) => Some(Self::Texture),
            _ => None,
        }
    }

    fn describe(self) -> &'static str {
        match self {
            Self::UniformBuffer => "a uniform buffer",
            Self::StorageBuffer => "a storage buffer",
            Self::StorageImage => "a storage image",
            Self::Texture => "a texture or a sampler",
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
    if is_sampler(module, ty) {
        let error = Error::new(span, format!("'{name}' is a separate sampler, which OpenGL does not have"));
        return Err(error.help("use a texture that has a sampler of its own"));
    }
    Ok(())
}

fn is_sampler(module: &Module, ty: Type) -> bool {
    match module.definition(ty) {
        Some(&Definition::Array { element, .. } | &Definition::RuntimeArray { element, .. }) => {
            is_sampler(module, element)
        }
        Some(Definition::Opaque(opaque)) => opaque.kind == OpaqueKind::Sampler,
        _ => false,
    }
}
