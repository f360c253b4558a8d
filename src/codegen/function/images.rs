//! What accesses to images need besides their operands, and the marks of descriptors that differ between invocations.

use rspirv::spirv::{self as spec, Capability, Decoration, ImageOperands, StorageClass};

use super::Emitter;
use crate::codegen::fragment::Words;
use crate::gpu::intrinsics::ImageOption;
use crate::gpu::{ImageDimensions, ImageFormat, Intrinsic};
use crate::ir::{Op, Space, Type, ValueId};
use crate::named::Named;

impl Emitter<'_, '_> {
    /// Declares what an access with some options needs, and adds those that the memory model wants.
    pub(super) fn finish_image_access(
        &mut self,
        intrinsic: Intrinsic,
        image: ValueId,
        options: u32,
        words: &mut Words,
    ) {
        for option in ImageOption::ALL.iter().filter(|option| options & option.bit() != 0) {
            option.row().capability.into_iter().for_each(|capability| self.fragment.require(capability));
        }
        let opaque = self.module.opaque(self.function.type_of(image));
        let Some(image) = opaque.filter(|opaque| opaque.is_storage_image()).and_then(|opaque| opaque.image) else {
            return;
        };
        if image.format == ImageFormat::Unknown {
            self.fragment.require(match intrinsic {
                Intrinsic::ImageWrite => Capability::StorageImageWriteWithoutFormat,
                _ => Capability::StorageImageReadWithoutFormat,
            });
        }
        self.add_texel_coherence(intrinsic, words);
    }

    /// In Vulkan's memory model, an access to a coherent image says so in its last options.
    fn add_texel_coherence(&mut self, intrinsic: Intrinsic, words: &mut Words) {
        if !self.fragment.has_vulkan_model() || !self.fragment.context.program.sharing.has_coherent_image {
            return;
        }
        let mask = intrinsic.row().signature.operands.len();
        words.resize(words.len().max(mask + 1), 0);
        let flag = match intrinsic {
            Intrinsic::ImageWrite => ImageOperands::MAKE_TEXEL_AVAILABLE,
            _ => ImageOperands::MAKE_TEXEL_VISIBLE,
        };
        words[mask] |= (flag | ImageOperands::NON_PRIVATE_TEXEL).bits();
        words.push(self.fragment.word(self.fragment.widest_scope(Space::Constant) as u32));
    }

    /// A relaxed atomic instruction. `words` are the image's place, the coordinate, and the instruction's values.
    pub(super) fn texel_atomic(&mut self, op: spec::Op, ty: Type, words: &[u32]) -> u32 {
        let (texel, zero) = (self.fragment.register_type(ty), self.fragment.word(0));
        let pointer = self.fragment.pointer_type(StorageClass::Image, texel);
        let pointer = self.compute_as(spec::Op::ImageTexelPointer, pointer, &[words[0], words[1], zero]);
        if self.non_uniform.contains(&words[0]) {
            self.mark_non_uniform(pointer);
        }
        self.require_for_atomic(op, ty);
        let mut operands =
            Words::from_slice(&[pointer, self.fragment.word(self.fragment.widest_scope(Space::Constant) as u32), zero]);
        operands.extend((op == spec::Op::AtomicCompareExchange).then_some(zero));
        operands.extend_from_slice(&words[2..]);
        self.compute(op, ty, &operands)
    }

    /// Declares what it takes to choose among the descriptors of an array at run time. `item` is the type of one.
    pub(super) fn require_indexing(&mut self, space: Space, item: Type, is_non_uniform: bool) {
        use Capability::*;
        let opaque = self.module.opaque(item);
        let is_storage = opaque.is_some_and(|opaque| opaque.is_storage_image());
        let (dynamic, non_uniform) = match (space, opaque.and_then(|opaque| Some(opaque.image?.dimensions))) {
            (Space::Uniform, _) => (UniformBufferArrayDynamicIndexing, UniformBufferArrayNonUniformIndexing),
            (Space::StorageBuffer, _) => (StorageBufferArrayDynamicIndexing, StorageBufferArrayNonUniformIndexing),
            (_, Some(ImageDimensions::Subpass)) => {
                (InputAttachmentArrayDynamicIndexing, InputAttachmentArrayNonUniformIndexing)
            }
            (_, Some(ImageDimensions::Buffer)) if is_storage => {
                (StorageTexelBufferArrayDynamicIndexing, StorageTexelBufferArrayNonUniformIndexing)
            }
            (_, Some(ImageDimensions::Buffer)) => {
                (UniformTexelBufferArrayDynamicIndexing, UniformTexelBufferArrayNonUniformIndexing)
            }
            _ if is_storage => (StorageImageArrayDynamicIndexing, StorageImageArrayNonUniformIndexing),
            _ => (SampledImageArrayDynamicIndexing, SampledImageArrayNonUniformIndexing),
        };
        self.fragment.require(dynamic);
        if is_non_uniform {
            self.fragment.require(non_uniform);
        }
    }

    /// Marks an image, and the place that it was loaded from.
    pub(super) fn non_uniform_handle(&mut self, handle: ValueId) -> u32 {
        if let Op::Load { pointer, .. } = *self.function.op(handle) {
            let place = self.place(pointer).id;
            self.mark_non_uniform(place);
        }
        let id = self.id(handle);
        self.mark_non_uniform(id);
        id
    }

    /// An image or a sampled image that is made from the operands, and is as uniform as they are.
    pub(super) fn derived_handle(&mut self, op: spec::Op, ty: Type, operands: &[u32]) -> u32 {
        let id = self.compute(op, ty, operands);
        if operands.iter().any(|operand| self.non_uniform.contains(operand)) {
            self.mark_non_uniform(id);
        }
        id
    }

    /// Whether the passes have found that a handle, or its place, may differ between invocations.
    pub(super) fn is_non_uniform(&self, value: ValueId) -> bool {
        let found = &self.fragment.context.program.non_uniform;
        !found.is_empty() && found.contains(&(self.function_id, value))
    }

    pub(super) fn mark_non_uniform(&mut self, id: u32) {
        if self.non_uniform.insert(id) {
            self.fragment.require(Capability::ShaderNonUniform);
            self.fragment.decorate(id, Decoration::NonUniform, &[]);
        }
    }
}
