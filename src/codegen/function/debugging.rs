//! Tells a debugger where in the source a function's instructions are: their lines, scopes and inlined calls.

use rspirv::spirv::{self as spec, NonsemanticShaderDebuginfo100Op as Debug};
use rustc_hash::FxHashSet;

use super::Emitter;
use crate::codegen::debug_info::scopes_around;
use crate::codegen::fragment::Words;
use crate::ir::{Instruction, Op, Scope, Type, ValueId};
use crate::source::Span;

/// What has been said so far, in the current block or of variables, and the inlined calls that are under way.
#[derive(Default)]
pub struct Whereabouts {
    line: Option<[u32; 3]>,
    scope: Words,
    declared: FxHashSet<ValueId>,
    /// The site of each, outermost first.
    pub calls: Vec<Span>,
}

impl Whereabouts {
    pub fn start_block(&mut self) {
        (self.line, self.scope) = (None, Words::new());
    }
}

impl Emitter<'_, '_> {
    /// Emits what has changed of the current span's line and scope, if the module has those.
    pub fn mark_line(&mut self) {
        let Some(line) = self.fragment.line(self.fragment.span) else { return };
        // A debugger steps by lines, and the interpreter also names the column.
        let parts = if self.fragment.context.options.is_interpreted() { 3 } else { 2 };
        let is_new_line = self.whereabouts.line.replace(line).is_none_or(|previous| previous[..parts] != line[..parts]);
        if self.fragment.context.options.debug_info {
            self.mark_scope(is_new_line);
        }
        if is_new_line {
            self.code.push(spec::Op::Line, &line);
        }
    }

    /// Code of a library goes on in the scope and on the line that came before it.
    fn mark_scope(&mut self, is_new_line: bool) {
        let span = self.fragment.span;
        let operands = self.scope_operands(span, self.whereabouts.calls.len());
        if operands.is_empty() {
            return;
        }
        let is_new_scope = operands != self.whereabouts.scope;
        if is_new_scope {
            self.debug(Debug::DebugScope, &operands);
            self.whereabouts.scope = operands;
        }
        if is_new_line || is_new_scope {
            let [source, line, column] = self.fragment.debug_place(span);
            self.debug(Debug::DebugLine, &[source, line, line, column, column]);
        }
    }

    /// The scope of a place inside so many of the inlined calls, and where that was inlined. Empty for a library's.
    fn scope_operands(&mut self, span: Span, depth: usize) -> Words {
        let scopes = scopes_around(self.module, span);
        let Some(&function) = scopes.last() else { return Words::new() };
        if self.is_own(function) {
            return Words::from_slice(&[self.fragment.debug_scope(&scopes, Some(self.function_id))]);
        }
        let scope = self.fragment.debug_scope(&scopes, None);
        [scope].into_iter().chain(self.inlined_at(depth)).collect()
    }

    /// The innermost call of the user's among so many. Code that was merged in with no call counts as called from
    /// the top of the function.
    fn inlined_at(&mut self, depth: usize) -> Option<u32> {
        let site = depth.checked_sub(1).map_or(self.function.span, |last| self.whereabouts.calls[last]);
        if depth == 0 && !scopes_around(self.module, site).last().is_some_and(|&function| self.is_own(function)) {
            return None;
        }
        let mut operands = self.scope_operands(site, depth.saturating_sub(1));
        if operands.is_empty() {
            return self.inlined_at(depth - 1);
        }
        operands.insert(0, self.fragment.debug_place(site)[1]);
        Some(self.fragment.debug(Debug::DebugInlinedAt, &operands))
    }

    fn is_own(&self, function: &Scope) -> bool {
        scopes_around(self.module, self.function.span).last().is_some_and(|own| own.span == function.span)
    }

    fn debug(&mut self, op: Debug, operands: &[u32]) {
        let operands = self.fragment.debug_operands(op, operands);
        let result = [self.fragment.register_type(Type::Void), self.fragment.new_id()];
        self.code.push_parts(spec::Op::ExtInst, &[&result, &operands]);
    }

    /// Ties the function to its source. This comes first in its body.
    pub(super) fn define_for_debugger(&mut self) {
        if let Some(&own) = scopes_around(self.module, self.function.span).last() {
            self.mark_line();
            let function = self.fragment.debug_scope(&[own], Some(self.function_id));
            self.debug(
                Debug::DebugFunctionDefinition,
                &[function, self.fragment.context.function_id(self.function_id)],
            );
        }
    }

    /// Ties a watched variable to its name, at its first use. Its `Local` has left its scope for the function's top.
    pub(super) fn declare_for_debugger(&mut self, place: ValueId) {
        let Instruction { op: Op::Local(local), span, .. } = &self.function.instructions[place] else { return };
        if !local.is_watched || !self.whereabouts.declared.insert(place) {
            return;
        }
        let here = std::mem::replace(&mut self.fragment.span, *span);
        self.mark_line();
        if let Some(&scope) = self.whereabouts.scope.first() {
            let described = self.fragment.debug_local(&local.name, local.ty, *span, scope);
            let operands = [described, self.id(place), self.fragment.debug(Debug::DebugExpression, &[])];
            self.debug(Debug::DebugDeclare, &operands);
        }
        self.fragment.span = here;
    }
}
