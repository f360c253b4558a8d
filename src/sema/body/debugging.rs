//! What `-g` adds to a body: its scopes, the bounds of its inline calls, and a variable for each name.

use crate::gpu::Intrinsic;
use crate::ir::{self, Op, Values};
use crate::pool::Pointer;
use crate::sema::body::Source;
use crate::sema::body::frame::Local;
use crate::sema::{Body, Outcome};
use crate::source::Span;
use crate::syntax::ast::Name;

/// A constant or a parameter of more bytes gets no variable, since that is a copy.
const MAX_COPY: u64 = 256;

impl Body<'_, '_> {
    /// Whether a debugger is told of the code here.
    pub fn is_debugged(&self) -> bool {
        self.program.request.debug_info
            && !self.frame.is_comptime
            && !self.code.is_hypothetical
            && !self.program.files.is_library(self.frame.file)
    }

    /// Notes a block, or with a name a function.
    pub fn note_scope(&mut self, span: Span, function: Option<String>) {
        self.program.module.scopes.insert(span.start, ir::Scope { span, function });
    }

    /// Emits one end of an inline call.
    pub fn mark_call(&mut self, mark: Intrinsic) -> Outcome<()> {
        self.perform(Op::Intrinsic(mark, Values::new()))
    }

    /// Keeps a local in a variable where a debugger can see it.
    pub(super) fn watch(&mut self, name: Name, local: Local) -> Outcome<()> {
        let address = match local {
            Local::Memory(address) => address,
            Local::Value(operand) => {
                let is_number = self.pool.is_number(self.pool.scalar_of(operand.ty));
                let is_plain = operand.value().is_none() || (is_number && !self.is_comptime_only(operand.ty)?);
                if !is_plain || self.size_of(operand.ty)? > MAX_COPY {
                    return Ok(());
                }
                self.at(name.span, |this| this.initialized_local(name.text, Pointer::to(operand.ty), operand))?
            }
            Local::Unbound | Local::Poisoned(_) => return Ok(()),
        };
        if let Source::Runtime(id) = address.source
            && let ir::Instruction { op: Op::Local(variable), span, .. } = &mut self.code.instructions[id]
        {
            (variable.is_watched, *span) = (true, name.span);
        }
        Ok(())
    }
}
