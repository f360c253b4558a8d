//! Intrinsics: the row gives the instruction, and its signature how each operand is written.

use rspirv::spirv::{self as spec, Capability, GroupOperation, Scope};

use super::Emitter;
use crate::codegen::fragment::Words;
use crate::codegen::scopes::ScopeChecker;
use crate::diagnostic::Error;
use crate::gpu::Intrinsic;
use crate::gpu::intrinsics::{Effect, Opcode, Rest, Rule};
use crate::ir::{Op, Type, ValueId};
use crate::passes::SpecializedSize;

/// The number of `DebugPrintf` in its set.
const DEBUG_PRINTF: u32 = 1;

impl Emitter<'_, '_> {
    /// Returns the id of the result. A `Combine` has none, since each use repeats it.
    pub(super) fn intrinsic(&mut self, intrinsic: Intrinsic, operands: &[ValueId], ty: Type) -> Option<u32> {
        let row = intrinsic.row();
        let subject = row.signature.subject().and_then(|position| self.function.type_of(operands[position]).lane());
        let opcode = intrinsic.opcode(self.fragment.context.options.target.os, subject);
        let opcode = opcode.expect("analysis and the check of stages leave only what the target has");
        self.check_operands(intrinsic, opcode, operands);
        self.require_for_intrinsic(intrinsic, opcode, operands);
        let (op, mut words) = match opcode {
            // Each use has an instruction of its own.
            _ if intrinsic == Intrinsic::Combine => return None,
            // It takes the matrix's type.
            Opcode::Core(op) if intrinsic == Intrinsic::TileLength => {
                let matrix = self.fragment.register_type(self.function.type_of(operands[0]));
                return Some(self.compute(op, ty, &[matrix]));
            }
            Opcode::Core(op) | Opcode::TexelAtomic(op) | Opcode::MatrixItem(op) => (op, Words::new()),
            Opcode::Subgroup(op) => (op, Words::from_slice(&[self.fragment.word(Scope::Subgroup as u32)])),
            Opcode::Glsl(number) => self.extended_instruction("GLSL.std.450", number as u32),
            Opcode::OpenCl(number) => self.extended_instruction("OpenCL.std", number as u32),
            Opcode::Print => self.extended_instruction("NonSemantic.DebugPrintf", DEBUG_PRINTF),
            Opcode::Mark => {
                match intrinsic {
                    Intrinsic::EnterCall => self.whereabouts.calls.push(self.fragment.span),
                    _ => _ = self.whereabouts.calls.pop(),
                }
                return None;
            }
            Opcode::Specialization => return Some(self.specialization(operands)),
            Opcode::WorkgroupSize => return Some(self.workgroup_size(operands)),
            Opcode::NonUniform => return Some(self.non_uniform_handle(operands[0])),
        };
        let options = operands.get(row.signature.operands.len()).and_then(|&mask| self.constant_word(mask));
        for (&operand, rule) in operands.iter().zip(row.signature.rules(options)) {
            if rule != Rule::Witness {
                words.push(self.operand_word(operand, rule));
            }
        }
        self.complete_operands(intrinsic, operands, options, &mut words);
        match row.signature.result {
            _ if let Opcode::TexelAtomic(_) = opcode => return Some(self.texel_atomic(op, ty, &words)),
            Rule::Same if let Opcode::MatrixItem(_) = opcode => {
                return Some(self.matrix_item(op, [self.function.type_of(operands[1]), ty], &words));
            }
            _ if let Opcode::MatrixItem(_) = opcode => {
                return Some(self.matrix_item(op, [ty, self.function.type_of(operands[2])], &words));
            }
            Rule::Void if row.effect == Effect::Ends => {
                self.leave_header();
                self.mark_line();
                self.terminate(op, &words);
            }
            Rule::Void if op != spec::Op::ExtInst => self.perform(op, &words),
            Rule::Matrix(..) => return Some(self.matrix_result(op, ty, &words)),
            Rule::Image => return Some(self.derived_handle(op, ty, &words)),
            _ => return Some(self.compute(op, ty, &words)),
        }
        None
    }

    /// Adds the operands that the program does not give, and changes those that depend on the stage.
    fn complete_operands(
        &mut self,
        intrinsic: Intrinsic,
        operands: &[ValueId],
        options: Option<u32>,
        words: &mut Words,
    ) {
        let row = intrinsic.row();
        match intrinsic {
            Intrinsic::ControlBarrier => self.adapt_barrier(operands, words),
            Intrinsic::EmitMeshTasks => words.extend(self.task_payload(operands)),
            Intrinsic::TileLoad | Intrinsic::TileStore => words.extend(self.matrix_access(operands[1], row.effect)),
            _ if matches!(row.signature.rest, Rest::ImageOptions) && !self.fragment.is_opencl() => {
                self.finish_image_access(intrinsic, operands[0], options.unwrap_or(0), words);
            }
            _ => {}
        }
    }

    fn extended_instruction(&mut self, set: &str, number: u32) -> (spec::Op, Words) {
        (spec::Op::ExtInst, Words::from_slice(&[self.fragment.intern_string(spec::Op::ExtInstImport, set), number]))
    }

    fn constant_word(&self, value: ValueId) -> Option<u32> {
        if let Op::Bits(bits) = *self.function.op(value) { Some(bits as u32) } else { None }
    }

    /// An operand that the signature says is a constant `u32`.
    fn literal(&self, value: ValueId) -> u32 {
        self.constant_word(value).expect("the operand is a constant")
    }

    fn operand_word(&mut self, operand: ValueId, rule: Rule) -> u32 {
        match (rule, self.function.op(operand)) {
            (Rule::Literal | Rule::GroupOperation, _) => self.literal(operand),
            (Rule::Text, _) => {
                let text = &self.module.texts[self.literal(operand) as usize];
                self.fragment.intern_string(spec::Op::String, text)
            }
            // A barrier that orders nothing stays so.
            (Rule::Semantics, &Op::Bits(bits @ 1..)) => {
                self.fragment.word(bits as u32 | self.fragment.context.program.sharing.ordered.bits())
            }
            (Rule::Matrix(..), _) => self.matrix_operand(operand),
            (Rule::Input | Rule::Variable(_) | Rule::Items, _) => self.place(operand).id,
            (_, Op::Intrinsic(Intrinsic::Combine, parts)) => {
                let parts: Words = parts.iter().map(|&part| self.id(part)).collect();
                self.derived_handle(spec::Op::SampledImage, self.function.type_of(operand), &parts)
            }
            _ => self.id(operand),
        }
    }

    /// Checks the constants whose right values depend on the API or on the entry point.
    fn check_operands(&mut self, intrinsic: Intrinsic, opcode: Opcode, operands: &[ValueId]) {
        let Opcode::Core(op) = opcode else { return };
        let mut scopes = ScopeChecker::new(op);
        for (position, (rule, &operand)) in intrinsic.row().signature.operands.iter().zip(operands).enumerate() {
            let Some(word) = self.constant_word(operand) else { continue };
            let objection = match rule {
                Rule::ExecutionScope | Rule::MemoryScope => scopes.scope(self.fragment, position, word).map(Into::into),
                Rule::Semantics => scopes.semantics(self.fragment, word).map(Into::into),
                _ if intrinsic == Intrinsic::SetMeshOutputs => self.mesh_count_objection(position, word),
                _ => None,
            };
            if let Some(objection) = objection {
                self.fragment.fail(Error::new(self.fragment.span, objection));
            }
        }
    }

    /// Declares the row's capability, and those that depend on the operands.
    fn require_for_intrinsic(&mut self, intrinsic: Intrinsic, opcode: Opcode, operands: &[ValueId]) {
        let (row, is_shader) = (intrinsic.row(), !self.fragment.is_opencl());
        if let Some(capability) = row.capability
            && (is_shader || matches!(opcode, Opcode::Subgroup(_)))
        {
            self.fragment.require(capability);
        }
        if row.signature.operands.first() == Some(&Rule::GroupOperation)
            && self.literal(operands[0]) == GroupOperation::ClusteredReduce as u32
        {
            self.fragment.require(Capability::GroupNonUniformClustered);
        }
        match intrinsic {
            Intrinsic::SignedDot | Intrinsic::UnsignedDot | Intrinsic::MixedDot => {
                self.fragment.require(Capability::DotProduct);
            }
            Intrinsic::Print => self.fragment.require_extension("SPV_KHR_non_semantic_info"),
            _ => {}
        }
    }

    /// SPIR-V's own type for an array of columns, the type of a column, and their number.
    fn matrix_type(&mut self, columns: Type) -> (u32, Type, u32) {
        let shape = self.module.shape(columns);
        let (column, count) = (shape.part(0).0, shape.count());
        let operands = [self.fragment.register_type(column), count];
        (self.fragment.intern(spec::Op::TypeMatrix, &operands), column, count)
    }

    fn columns_of(&mut self, whole: u32, column: Type, count: u32) -> Words {
        (0..count).map(|index| self.compute(spec::Op::CompositeExtract, column, &[whole, index])).collect()
    }

    fn matrix_operand(&mut self, array: ValueId) -> u32 {
        let (matrix, column, count) = self.matrix_type(self.function.type_of(array));
        let columns = match self.function.op(array) {
            Op::Construct(columns) => columns.iter().map(|&column| self.id(column)).collect(),
            _ => {
                let array = self.id(array);
                self.columns_of(array, column, count)
            }
        };
        self.compute_as(spec::Op::CompositeConstruct, matrix, &columns)
    }

    fn matrix_result(&mut self, op: spec::Op, array: Type, operands: &[u32]) -> u32 {
        let (matrix, column, count) = self.matrix_type(array);
        let result = self.compute_as(op, matrix, operands);
        let columns = self.columns_of(result, column, count);
        self.compute(spec::Op::CompositeConstruct, array, &columns)
    }

    fn specialization(&mut self, operands: &[ValueId]) -> u32 {
        let (default, number) = (self.id(operands[0]), self.literal(operands[1]));
        let name = &self.module.texts[self.literal(operands[2]) as usize];
        self.fragment.specialization(default, number, name)
    }

    fn workgroup_size(&mut self, operands: &[ValueId]) -> u32 {
        let [x, y, z, first_id] = [0, 1, 2, 3].map(|position| self.literal(operands[position]));
        self.fragment.specialized_size(SpecializedSize { default: [x, y, z], first_id })
    }
}
