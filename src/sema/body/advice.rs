//! Advice that repeats the user's own expressions.

use crate::diagnostic::{Error, Note};
use crate::pool::{AddressSpace, PointerSize, Type};
use crate::sema::{Body, Operand};
use crate::source::Span;

/// Advice does not repeat a longer expression.
const MAX_QUOTED: usize = 32;

impl Body<'_, '_> {
    /// The source of an expression, or `stand_in` if that is long or not the user's.
    pub fn quote<'s>(&'s self, span: Span, stand_in: &'s str) -> &'s str {
        let text = self.program.sources.text(span);
        let is_fit = self.program.is_users(span) && (1..=MAX_QUOTED).contains(&text.len()) && !text.contains('\n');
        if is_fit { text } else { stand_in }
    }

    /// The same, for an expression that a `.` or a `[` is to follow.
    pub fn quote_receiver<'s>(&'s self, span: Span, stand_in: &'s str) -> &'s str {
        let text = self.quote(span, stand_in);
        let (mut depth, mut previous) = (0, ' ');
        let binds_tightly = text.chars().all(|letter| {
            depth += i32::from("([".contains(letter)) - i32::from(")]".contains(letter));
            let is_dereference = (std::mem::replace(&mut previous, letter), letter) == ('.', '*');
            depth > 0 || is_dereference || letter.is_alphanumeric() || "_.@)]".contains(letter)
        });
        if binds_tightly { text } else { stand_in }
    }

    /// Whether this is the type of a variable that the host or another stage sees, as the shader library declares it.
    pub fn is_interface_pointer(&self, ty: Type) -> bool {
        use AddressSpace::{Input, Output, PushConstant, StorageBuffer, Uniform};
        self.pool.as_pointer(ty).is_some_and(|pointer| {
            pointer.size == PointerSize::One
                && matches!(pointer.space, Input | Output | Uniform | PushConstant | StorageBuffer)
        })
    }

    /// For such a pointer where the number or the vector that it points to is wanted.
    pub fn dereference_advice(&self, operand: Operand) -> Option<Note> {
        let child = self.pool.as_pointer(operand.ty).filter(|_| self.is_interface_pointer(operand.ty))?.child;
        (self.program.is_users(self.here) && self.pool.is_number(self.pool.scalar_of(child)))
            .then(|| self.advise_dereference("read it", operand.span))
    }

    /// Says to do something with what the expression at `span` points to.
    pub fn advise_dereference(&self, action: &str, span: Span) -> Note {
        let advice = |name| Note::advice(format!("it is a pointer; {action} with '{name}.*'"));
        match self.quote_receiver(span, "") {
            "" => advice("pointer"),
            name => advice(name).replacing(span.end, "", ".*"),
        }
    }

    /// Adds that advice to an error about an operand, if it applies.
    pub fn with_dereference_advice(&self, error: Error, operand: Operand) -> Error {
        error.with(self.dereference_advice(operand))
    }
}
