//! Respells a fragment in the older terms that OpenGL takes, by ARB_gl_spirv.
//!
//! It works on the finished words, so that what assembly declares agrees with what the compiler does.

use rspirv::spirv::{BuiltIn, Decoration, Op, StorageClass};
use rustc_hash::FxHashSet;

use crate::spirv::{Instruction, Module, Section, Version};

const STORAGE_BUFFER: u32 = StorageClass::StorageBuffer as u32;
const BUILT_IN: u32 = Decoration::BuiltIn as u32;
const BLOCK: u32 = Decoration::Block as u32;

pub fn respell(module: &mut Module) {
    rename_built_ins(module);
    // Later versions have no `BufferBlock`.
    if module.version < Version::v1(4) {
        use_buffer_blocks(module);
    }
}

fn rename_built_ins(module: &mut Module) {
    rewrite(module, Section::Annotations, |op, operands| {
        if let (Op::Decorate, [_, BUILT_IN, number]) | (Op::MemberDecorate, [_, _, BUILT_IN, number]) = (op, operands) {
            match BuiltIn::from_u32(*number) {
                Some(BuiltIn::VertexIndex) => *number = BuiltIn::VertexId as u32,
                Some(BuiltIn::InstanceIndex) => *number = BuiltIn::InstanceId as u32,
                _ => {}
            }
        }
    });
}

/// A storage buffer is in the class `Uniform`, and only its decoration tells it from a uniform buffer.
fn use_buffer_blocks(module: &mut Module) {
    let stored = stored_types(module);
    rewrite(module, Section::Annotations, |op, operands| {
        if let (Op::Decorate, [target, decoration @ BLOCK]) = (op, operands)
            && stored.contains(target)
        {
            *decoration = Decoration::BufferBlock as u32;
        }
    });
    rewrite(module, Section::Globals, |op, operands| {
        if let (Op::TypePointer, [_, class @ STORAGE_BUFFER, _]) | (Op::Variable, [_, _, class @ STORAGE_BUFFER, ..]) =
            (op, operands)
        {
            *class = StorageClass::Uniform as u32;
        }
    });
    let extensions = std::mem::take(module.buffer(Section::Extensions));
    let needed = extensions.iter().filter(|extension| extension.string(0).0 != "SPV_KHR_storage_buffer_storage_class");
    needed.for_each(|extension| module.buffer(Section::Extensions).push_instruction(extension));
}

/// What pointers into storage buffers point to, and the elements of arrays among those.
fn stored_types(module: &Module) -> FxHashSet<u32> {
    let globals: Vec<Instruction> = module.section(Section::Globals).collect();
    let mut stored = FxHashSet::default();
    for global in globals.into_iter().rev() {
        match (global.op(), global.operands()) {
            (Some(Op::TypePointer), &[_, STORAGE_BUFFER, pointee]) => _ = stored.insert(pointee),
            (Some(Op::TypeArray | Op::TypeRuntimeArray), &[array, element, ..]) if stored.contains(&array) => {
                stored.insert(element);
            }
            _ => {}
        }
    }
    stored
}

fn rewrite(module: &mut Module, section: Section, edit: impl Fn(Op, &mut [u32])) {
    for instruction in std::mem::take(module.buffer(section)).iter() {
        let op = instruction.op().expect("code generation emits only what it knows");
        let mut operands = instruction.operands().to_vec();
        edit(op, &mut operands);
        module.buffer(section).push(op, &operands);
    }
}
