//! Calls through pointers that are known only at run time.

use super::calls::{Argument, Mode};
use crate::diagnostic::Error;
use crate::ir::{Op, Values};
use crate::pool::{Convention, Signature, Type};
use crate::sema::{Body, Operand, Outcome};

impl<'a> Body<'_, 'a> {
    /// Whether a known pointer says that its function has other types than it declares, as after `@ptrCast` has erased
    /// them. The call then has the pointer's types, and the passes make it direct.
    pub(super) fn is_cast_call(&mut self, pointer: Operand, cast: &Signature, declared: &Signature) -> Outcome<bool> {
        let is_pointer = |ty: Option<Type>| ty.is_some_and(|ty| self.pool.as_maybe_optional_pointer(ty).is_some());
        let types = |signature: &Signature| {
            signature.parameters.iter().map(|parameter| parameter.ty).chain([signature.result]).collect::<Vec<_>>()
        };
        if self.frame.is_comptime || self.pool.as_pointer(pointer.ty).is_none() {
            return Ok(false);
        }
        let mut pairs = types(cast).into_iter().zip(types(declared));
        let differs = pairs.any(|(one, other)| one != other && is_pointer(one) && is_pointer(other));
        Ok(differs && declared.convention != Convention::Inline && !self.query().is_generic(declared)?)
    }

    /// `least` is the earliest that the call must be made.
    pub(super) fn indirect_call(
        &mut self,
        pointer: Operand,
        signature: &Signature,
        arguments: &[Argument<'a>],
        least: Mode,
    ) -> Outcome {
        if let Some(error) = self.objection_to_call(signature, arguments.len(), pointer) {
            return self.raise(error);
        }
        let is_early = least != Mode::Runtime || self.frame.is_comptime || signature.convention == Convention::Inline;
        let result = match signature.result {
            Some(result) if self.code.is_hypothetical => return Ok(Operand::placeholder(result, self.here)),
            Some(result) if !is_early && !self.query().is_generic(signature)? && !self.is_comptime_only(result)? => {
                result
            }
            _ => {
                let error = Error::new(pointer.span, "this function must be known at comptime");
                return self
                    .raise(error.help("a generic, inline or comptime call cannot go through a run-time pointer"));
            }
        };
        let mut values = Values::new();
        for (parameter, &argument) in signature.parameters.iter().zip(arguments) {
            let operand = self.argument(argument, parameter.ty, false)?;
            values.extend(self.runtime_if_stored(operand)?);
        }
        self.program.module.has_indirect_calls = true;
        let call = Op::CallIndirect(self.runtime(pointer)?, values);
        self.emit_call(call, result)
    }
}
