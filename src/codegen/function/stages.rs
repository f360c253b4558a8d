//! The instructions that depend on the entry points which reach their function.

use rspirv::spirv::{MemorySemantics, Scope};

use super::Emitter;
use crate::codegen::fragment::Words;
use crate::diagnostic::Error;
use crate::gpu::Stage;
use crate::ir::{Op, Space, ValueId};
use crate::named::Named;

impl Emitter<'_, '_> {
    /// Why a mesh shader cannot output so many vertices, at position 0, or primitives, at position 1.
    pub fn mesh_count_objection(&self, position: usize, count: u32) -> Option<String> {
        let (limit, option) = (self.mesh_limits?[position], ["max_vertices", "max_primitives"][position]);
        (count > limit).then(|| format!("{count} is more than this mesh shader's '{option}', which is {limit}"))
    }

    /// Fails if a stage that reaches the function can only read a space.
    pub(super) fn check_writer(&mut self, space: Space) {
        let context = self.fragment.context;
        let reader =
            context.callers(self.function_id).find(|(entry, _)| space.row().read_only_in.contains(entry.stage));
        if let Some((entry, _)) = reader {
            let message = format!("{} cannot write to '{}' memory", entry.stage.with_article(), space.name());
            self.fragment.fail(Error::new(self.fragment.span, message));
        }
    }

    /// The variable that a task shader hands to the mesh workgroups that it starts, whose numbers are `counts`.
    pub(super) fn task_payload(&mut self, counts: &[ValueId]) -> Option<u32> {
        let (context, globals) = (self.fragment.context, &self.module.globals);
        let mut payloads = (context.callers(self.function_id))
            .map(|(_, mentioned)| mentioned.iter().copied().find(|&id| globals[id].space == Space::TaskPayload));
        let first = payloads.next()?;
        if payloads.all(|payload| payload == first) {
            return first.map(|id| self.fragment.global(id));
        }
        if counts.iter().all(|&count| *self.function.op(count) != Op::Bits(0)) {
            let what = "starting mesh workgroups in a function that task shaders with different payloads call";
            self.fragment.fail(Error::unsupported(self.fragment.span, what).help("make the function 'inline'"));
        }
        None
    }

    /// In a tessellation control shader, makes the operands of a workgroup's barrier those that order a patch's outputs.
    pub(super) fn adapt_barrier(&mut self, operands: &[ValueId], words: &mut Words) {
        let context = self.fragment.context;
        let stages = || context.callers(self.function_id).map(|(entry, _)| entry.stage);
        let is_workgroups = *self.function.op(operands[1]) == Op::Bits(Scope::Workgroup as u64);
        if !is_workgroups || !stages().any(|stage| stage == Stage::TessellationControl) {
            return;
        }
        if stages().any(|stage| stage != Stage::TessellationControl) {
            let what = "a barrier in a function that both a tessellation control shader and another stage call";
            self.fragment.fail(Error::unsupported(self.fragment.span, what).help("make the function 'inline'"));
        }
        let (scope, semantics) = match self.fragment.has_vulkan_model() {
            true => (Scope::Workgroup, MemorySemantics::OUTPUT_MEMORY | MemorySemantics::ACQUIRE_RELEASE),
            false => (Scope::Invocation, MemorySemantics::empty()),
        };
        (words[1], words[2]) = (self.fragment.word(scope as u32), self.fragment.word(semantics.bits()));
    }
}
