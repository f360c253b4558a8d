//! The features that depend on the stage which does something.

use rspirv::spirv::{BuiltIn, Decoration, ExecutionModel, Op, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Finder;
use super::instructions::{ValueTypes, atomic_pointer};
use crate::spirv::operands::OperandReader;
use crate::spirv::reflect::TypeKind;
use crate::spirv::reflect::interface::Reader;
use crate::spirv::{EntryPoint, Function, Instruction};

impl Finder<'_> {
    pub(super) fn stages(&mut self, reader: &Reader<'_>, types: &ValueTypes) {
        use ExecutionModel::{
            Fragment, GLCompute, Geometry, MeshEXT, TaskEXT, TessellationControl, TessellationEvaluation, Vertex,
        };
        let functions = self.module.functions().map(|function| (function.id(), function)).collect();
        let operands = OperandReader::new(self.module);
        for entry in self.module.entry_points().filter(|entry| entry.model != Some(GLCompute)) {
            let code = reached_code(entry.function, &functions);
            let writes = || code.iter().any(|&instruction| self.may_write(instruction, &operands, reader, types));
            match entry.model {
                Some(Fragment) if writes() => self.need("fragmentStoresAndAtomics"),
                Some(Vertex | TessellationControl | TessellationEvaluation | Geometry) if writes() => {
                    self.need("vertexPipelineStoresAndAtomics");
                }
                Some(TaskEXT) => self.need("taskShader"),
                Some(MeshEXT) if self.reads_view(&entry) => self.need("multiviewMeshShader"),
                _ => {}
            }
            let is_quad = |instruction: &Instruction| {
                instruction.is(Op::GroupNonUniformQuadBroadcast) || instruction.is(Op::GroupNonUniformQuadSwap)
            };
            if entry.model != Some(Fragment) && code.iter().any(is_quad) {
                self.needs.properties.insert("subgroupQuadOperationsInAllStages");
            }
        }
    }

    /// Whether an instruction names a resource that is not read-only, or writes through a device address.
    fn may_write(
        &self,
        instruction: Instruction<'_>,
        operands: &OperandReader,
        reader: &Reader<'_>,
        types: &ValueTypes,
    ) -> bool {
        let mut names_writable = false;
        // A damaged instruction counts as far as it can be read.
        let _ = operands.walk_ids(instruction, |index| {
            names_writable |= instruction.words().get(index).is_some_and(|&id| reader.is_writable(id));
        });
        let written = match instruction.op() {
            Some(Op::Store | Op::CopyMemory) => instruction.operands().first().copied(),
            _ => atomic_pointer(instruction),
        };
        let pointer = written.and_then(|pointer| self.kind(*types.get(&pointer)?));
        names_writable
            || matches!(pointer, Some(TypeKind::Pointer { class: Some(StorageClass::PhysicalStorageBuffer), .. }))
    }

    fn reads_view(&self, entry: &EntryPoint<'_>) -> bool {
        let is_view =
            |&id: &u32| self.annotations.get((id, None), Decoration::BuiltIn) == Some(BuiltIn::ViewIndex as u32);
        entry.interface.iter().any(is_view)
    }
}

/// The instructions of a function and of all that it calls.
fn reached_code<'a>(root: u32, functions: &FxHashMap<u32, Function<'a>>) -> Vec<Instruction<'a>> {
    let (mut code, mut pending, mut seen) = (Vec::new(), vec![root], FxHashSet::default());
    while let Some(id) = pending.pop() {
        let Some(function) = functions.get(&id).filter(|_| seen.insert(id)) else { continue };
        for instruction in function.blocks().flat_map(|block| block.instructions) {
            if instruction.is(Op::FunctionCall) {
                pending.extend(instruction.operands().get(2));
            }
            code.push(instruction);
        }
    }
    code
}
