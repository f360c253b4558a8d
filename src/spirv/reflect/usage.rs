//! What the code of each entry point reaches, which is all that other stages must agree with.

use std::collections::BTreeSet;

use rspirv::spirv::{Decoration, ExecutionMode, ExecutionModel, Op, StorageClass};
use rustc_hash::FxHashMap;

use super::interface::{Global, Reader};
use super::types::Types;
use super::{Annotations, Resource, Type, TypeKind, Variable, Varying};
use crate::spirv::{EntryPoint, Function, Instruction, Module, Section};

pub struct Usage {
    /// In the module's order, but for those of stages that this crate does not know.
    pub stages: Vec<StageUsage>,
    pub types: Vec<Type>,
    /// Whether the module shows that it is for OpenGL.
    pub is_opengl: bool,
}

pub struct StageUsage {
    pub name: String,
    pub model: ExecutionModel,
    /// Each has the type of one vertex's or primitive's value. A member with a location of its own is listed alone.
    pub inputs: Vec<Varying>,
    pub outputs: Vec<Varying>,
    pub resources: Vec<Resource>,
}

impl Module {
    pub(crate) fn usage(&self) -> Usage {
        let annotations = Annotations::new(self);
        let types = Types::new(self, &annotations);
        let reader = Reader { module: self, annotations: &annotations, types: &types };
        let mentions = self.functions().map(|function| (function.id(), mentioned_ids(&function))).collect();
        let stages = self.entry_points().filter_map(|entry| reader.stage_usage(entry, &mentions)).collect();
        let mut modes = self.all(Section::ExecutionModes, Op::ExecutionMode);
        let is_opengl = modes.any(|mode| mode.operands()[1] == ExecutionMode::OriginLowerLeft as u32);
        Usage { stages, types: types.list, is_opengl }
    }
}

/// Among them are the functions that it calls, and the variables that it accesses.
fn mentioned_ids(function: &Function<'_>) -> Vec<u32> {
    fn operands(instruction: Instruction<'_>) -> Option<&[u32]> {
        let all = instruction.operands();
        match instruction.op()? {
            Op::Store | Op::AtomicStore => all.get(..1),
            Op::CopyMemory => all.get(..2),
            Op::Load | Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject => all.get(2..3),
            Op::ArrayLength | Op::ImageTexelPointer => all.get(2..3),
            Op::FunctionCall => all.get(2..),
            // The functions that interpolate take a pointer first.
            Op::ExtInst => all.get(4..5),
            _ => None,
        }
    }
    function.blocks().flat_map(|block| block.instructions).filter_map(operands).flatten().copied().collect()
}

impl Reader<'_> {
    fn stage_usage(&self, entry: EntryPoint<'_>, mentions: &FxHashMap<u32, Vec<u32>>) -> Option<StageUsage> {
        let (mut reached, mut pending) = (BTreeSet::new(), vec![entry.function]);
        while let Some(id) = pending.pop() {
            let is_global = mentions.contains_key(&id) || self.annotations.definition(id).is_some();
            if is_global && reached.insert(id) {
                pending.extend(mentions.get(&id).into_iter().flatten());
            }
        }
        let model = entry.model?;
        let varyings = |class| {
            let globals = reached.iter().filter_map(|&id| self.global(self.annotations.definition(id)?));
            let of_class = globals.filter(|global| global.class == class);
            let mut varyings: Vec<_> =
                of_class.filter_map(|global| self.located_parts(model, global)).flatten().collect();
            varyings.sort_by_key(|varying| (varying.location, varying.component));
            varyings
        };
        let (inputs, outputs) = (varyings(StorageClass::Input), varyings(StorageClass::Output));
        let resources = reached.iter().filter_map(|&id| self.resource_of(id)).collect();
        Some(StageUsage { name: entry.name, model, inputs, outputs, resources })
    }

    fn located_parts(&self, model: ExecutionModel, global: Global) -> Option<Vec<Varying>> {
        let (class, block) = (global.class, self.innermost_element(global.pointee));
        let mut whole = self.varying(global)?;
        if is_arrayed(model, class, &whole)
            && let TypeKind::Array { element, .. } = self.types.get(whole.variable.ty).kind
        {
            whole.variable.ty = element;
        }
        let TypeKind::Struct { members } = &self.types.get(whole.variable.ty).kind else { return Some(vec![whole]) };
        let parts = (0..).zip(members).map(|(position, member)| {
            let get = |decoration| self.annotations.get((block, Some(position)), decoration);
            Some(Varying {
                variable: Variable { name: member.name.clone(), ty: member.ty },
                location: get(Decoration::Location)?,
                component: get(Decoration::Component).unwrap_or(0),
                ..whole.clone()
            })
        });
        Some(parts.collect::<Option<_>>().unwrap_or_else(|| vec![whole.clone()]))
    }
}

/// Whether a stage declares a varying as an array with an item for each vertex or primitive.
fn is_arrayed(model: ExecutionModel, class: StorageClass, varying: &Varying) -> bool {
    use ExecutionModel::{Fragment, Geometry, MeshEXT, MeshNV, TessellationControl, TessellationEvaluation};
    match (model, class) {
        (TessellationControl, _) | (TessellationEvaluation | Geometry, StorageClass::Input) => !varying.is_patch,
        (MeshEXT | MeshNV, StorageClass::Output) => true,
        (Fragment, StorageClass::Input) => varying.is_per_vertex,
        _ => false,
    }
}
