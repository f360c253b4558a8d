//! The features that depend on the stage which does something.

use rspirv::spirv::{BuiltIn, ExecutionModel, Op, StorageClass};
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
            Fragment, GLCompute, Geometry, TaskEXT, TessellationControl, TessellationEvaluation, Vertex,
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
                _ => {}
            }
            self.built_ins(&entry, reader);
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
            let resource = instruction.words().get(index).and_then(|&id| reader.resource_of(id));
            names_writable |= resource.is_some_and(|resource| !resource.is_read_only);
        });
        let written = match instruction.op() {
            Some(Op::Store | Op::CopyMemory) => instruction.operands().first().copied(),
            _ => atomic_pointer(instruction),
        };
        let pointer = written.and_then(|pointer| self.kind(*types.get(&pointer)?));
        names_writable
            || matches!(pointer, Some(TypeKind::Pointer { class: Some(StorageClass::PhysicalStorageBuffer), .. }))
    }

    fn built_ins(&mut self, entry: &EntryPoint<'_>, reader: &Reader<'_>) {
        use ExecutionModel::{Geometry, MeshEXT, TessellationControl, TessellationEvaluation};
        if reader.has_built_in(entry, BuiltIn::ViewIndex) {
            match entry.model {
                Some(TessellationControl | TessellationEvaluation) => self.need("multiviewTessellationShader"),
                Some(Geometry) => self.need("multiviewGeometryShader"),
                Some(MeshEXT) => self.need("multiviewMeshShader"),
                _ => {}
            }
        }
        if reader.has_built_in(entry, BuiltIn::PrimitiveShadingRateKHR) {
            self.need("primitiveFragmentShadingRate");
            if entry.model == Some(MeshEXT) {
                self.need("primitiveFragmentShadingRateMeshShader");
            }
        }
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
