//! Splits each combined image sampler in two, since WebGPU binds textures and samplers apart.
//!
//! The image keeps the variable's id and binding. Its sampler is loaded only where it is sampled, so a texture that is
//! only fetched from needs none. No function takes a handle, so each one leads straight back to its variable.

use rspirv::spirv::{Decoration, Op, StorageClass};
use rustc_hash::FxHashMap;

use super::{add_value, declare_type};
use crate::diagnostic::Error;
use crate::ir;
use crate::spirv::operands::OperandReader;
use crate::spirv::reflect::Annotations;
use crate::spirv::{Instruction, Module, Section};

/// What a sampler's binding adds to its texture's. It is half of the bindings that every device has in a group.
const SAMPLER_OFFSET: u32 = 500;
const HANDLES: u32 = StorageClass::UniformConstant as u32;

/// A variable that is to be split.
struct Combined {
    variable: u32,
    name: String,
    set: u32,
    binding: u32,
    combined_type: u32,
    image_type: u32,
}

/// What a combined variable has become.
#[derive(Clone, Copy)]
struct Pair {
    combined_type: u32,
    image_type: u32,
    sampler_type: u32,
    sampler: u32,
}

pub fn split(module: &mut Module, source: &ir::Module) -> Result<(), Error> {
    let combined = find_combined(module, source)?;
    if combined.is_empty() {
        return Ok(());
    }
    let is_split = |global: &Instruction| combined.iter().any(|found| global.result() == Some(found.variable));
    let globals = std::mem::take(module.buffer(Section::Globals));
    globals
        .iter()
        .filter(|global| !is_split(global))
        .for_each(|kept| module.buffer(Section::Globals).push_instruction(kept));

    let variables = combined.iter().map(|found| (found.variable, declare_pair(module, found))).collect();
    let reader = OperandReader::new(module);
    let functions = std::mem::take(module.buffer(Section::Functions));
    let mut splitter = Splitter { module, reader, variables, images: FxHashMap::default() };
    functions.iter().try_for_each(|instruction| splitter.instruction(instruction))
}

/// Fails if one of them has no room for its sampler.
fn find_combined(module: &Module, source: &ir::Module) -> Result<Vec<Combined>, Error> {
    let annotations = Annotations::new(module);
    let place = |id| {
        let number = |decoration| annotations.get((id, None), decoration);
        Some((number(Decoration::DescriptorSet).unwrap_or(0), number(Decoration::Binding)?))
    };
    let variables = || module.all(Section::Globals, Op::Variable);
    let combined = |variable: Instruction| {
        let &[pointer, variable, ..] = variable.operands() else { return None };
        let pointee = annotations.definition(*annotations.definition(pointer)?.operands().last()?)?;
        let (Op::TypeSampledImage, &[combined_type, image_type]) = (pointee.op()?, pointee.operands()) else {
            return None;
        };
        let (name, (set, binding)) = (annotations.name((variable, None)), place(variable)?);
        Some(Combined { variable, name, set, binding, combined_type, image_type })
    };
    let found: Vec<_> = variables().filter_map(combined).collect();
    for &Combined { set, binding, .. } in &found {
        let wanted = binding.saturating_add(SAMPLER_OFFSET);
        let is_taken = variables().any(|other| place(other.operands()[1]) == Some((set, wanted)));
        if is_taken || binding >= SAMPLER_OFFSET {
            return Err(no_room(source, set, binding));
        }
    }
    Ok(found)
}

fn no_room(source: &ir::Module, set: u32, binding: u32) -> Error {
    let texture = source.globals.as_slice().iter().find(|global| global.binding() == Some((set, binding)));
    let wanted = u64::from(binding) + u64::from(SAMPLER_OFFSET);
    let message =
        format!("on WebGPU the texture at binding {binding} of set {set} needs binding {wanted} for its sampler");
    let help =
        format!("give the texture a binding below {SAMPLER_OFFSET}, and leave the one {SAMPLER_OFFSET} higher free");
    Error::new(texture.map(|global| global.span).unwrap_or_default(), message).help(help)
}

fn declare_pair(module: &mut Module, found: &Combined) -> Pair {
    let image_pointer = declare_type(module, Op::TypePointer, &[HANDLES, found.image_type]);
    module.buffer(Section::Globals).push(Op::Variable, &[image_pointer, found.variable, HANDLES]);

    let sampler_type = declare_type(module, Op::TypeSampler, &[]);
    let sampler_pointer = declare_type(module, Op::TypePointer, &[HANDLES, sampler_type]);
    let sampler = add_value(module, Section::Globals, Op::Variable, sampler_pointer, &[HANDLES]);
    let place = [(Decoration::DescriptorSet, found.set), (Decoration::Binding, found.binding + SAMPLER_OFFSET)];
    for (decoration, number) in place {
        module.buffer(Section::Annotations).push(Op::Decorate, &[sampler, decoration as u32, number]);
    }
    if !found.name.is_empty() {
        module.buffer(Section::Names).push_with_string(Op::Name, &[sampler], &format!("{}_sampler", found.name), &[]);
    }
    Pair { combined_type: found.combined_type, image_type: found.image_type, sampler_type, sampler }
}

struct Splitter<'m> {
    module: &'m mut Module,
    reader: OperandReader,
    variables: FxHashMap<u32, Pair>,
    /// The values that were combined, and are now only the image.
    images: FxHashMap<u32, Pair>,
}

impl Splitter<'_> {
    fn instruction(&mut self, instruction: Instruction) -> Result<(), Error> {
        let op = instruction.op().expect("code generation emits only what it knows");
        let mut operands = instruction.operands().to_vec();
        let origins = if op == Op::Load { &self.variables } else { &self.images };
        let pair = operands.get(2).filter(|_| instruction.result_type().is_some()).and_then(|id| origins.get(id));
        match (op, pair.copied()) {
            (Op::Load | Op::CopyObject, Some(pair)) => {
                operands[0] = pair.image_type;
                self.images.insert(operands[1], pair);
                self.push(op, &operands);
            }
            (Op::Image, Some(_)) => self.push(Op::CopyObject, &operands),
            (_, Some(pair)) if is_sampling(op) => {
                let sampler = add_value(self.module, Section::Functions, Op::Load, pair.sampler_type, &[pair.sampler]);
                let parts = [operands[2], sampler];
                operands[2] = add_value(self.module, Section::Functions, Op::SampledImage, pair.combined_type, &parts);
                self.push(op, &operands);
            }
            _ if self.mentions_combined(instruction) => {
                let message = format!("WebGPU cannot give a texture that has its own sampler to 'Op{op:?}'");
                return Err(Error::new(Default::default(), message).help("load it, and sample that value directly"));
            }
            _ => self.push(op, &operands),
        }
        Ok(())
    }

    fn push(&mut self, op: Op, operands: &[u32]) {
        self.module.buffer(Section::Functions).push(op, operands);
    }

    fn mentions_combined(&self, instruction: Instruction) -> bool {
        let mut found = false;
        // Linking has checked the operands.
        let _ = self.reader.walk_ids(instruction, |position| {
            let id = &instruction.words()[position];
            found |= self.variables.contains_key(id) || self.images.contains_key(id);
        });
        found
    }
}

fn is_sampling(op: Op) -> bool {
    (Op::ImageSampleImplicitLod..=Op::ImageSampleProjDrefExplicitLod).contains(&op)
        || matches!(op, Op::ImageGather | Op::ImageDrefGather)
}
