//! The builtins that steer the compiler, or end the program.

use crate::diagnostic::Error;
use crate::pool::{Type, Value};
use crate::sema::lang::{Item, options};
use crate::sema::{Body, Hint, Outcome};
use crate::syntax::Builtin;
use crate::syntax::ast::Expr;

impl<'a> Body<'_, 'a> {
    /// A builtin that no other family has.
    pub fn directive(&mut self, builtin: Builtin, arguments: &'a [Expr<'a>]) -> Outcome {
        use Builtin::*;
        match (builtin, arguments) {
            (InComptime, []) => return Ok(self.boolean(self.frame.is_comptime)),
            (Src, []) => return self.source_location(),
            (ErrorReturnTrace, []) => return self.error_return_trace(),
            (ReturnAddress | FrameAddress, []) => return Ok(self.integer(Type::USIZE, 0)),
            (CompileError, [message]) => return self.evaluate_text(message).and_then(|message| self.fail(message)),
            (Panic, [message]) => return self.panic_builtin(message),
            (Trap | Breakpoint, []) if self.frame.is_comptime => {
                return self.fail(format!("comptime evaluation reached '@{}'", builtin.name()));
            }
            (Trap, []) => return self.trap(),
            (CompileLog, _) => self.compile_log(arguments)?,
            (SetEvalBranchQuota, [quota]) => {
                self.quota.limit = self.evaluate_unsigned(quota, Type::U32)?.max(self.quota.limit)
            }
            (SetRuntimeSafety, [is_on]) => {
                self.frame.safety = Some(self.evaluate_defined(is_on, Type::BOOL)? == Value::TRUE)
            }
            (SetFloatMode, [mode]) => {
                self.frame.float_mode = *self.evaluate_variant::<options::FloatMode>(mode, Item::FloatMode)?.row();
            }
            (BranchHint, [hint]) => drop(self.evaluate_variant::<options::BranchHint>(hint, Item::BranchHint)?),
            (Prefetch, [pointer, options]) => {
                self.evaluate(pointer, Hint::None)?;
                self.evaluate_lang(options, Item::PrefetchOptions)?;
            }
            (Breakpoint | DisableInstrumentation | DisableIntrinsics, []) => {}
            _ => return self.fail(format!("'@{}' has no meaning on a GPU", builtin.name())),
        }
        Ok(self.void())
    }

    fn compile_log(&mut self, arguments: &[Expr<'a>]) -> Outcome<()> {
        let texts = arguments.iter().map(|argument| {
            let operand = self.evaluate(argument, Hint::None)?;
            let value = operand.value().map_or("(a run-time value)".into(), |value| self.pool.value_text(value));
            Ok(format!("@as({}, {value})", self.pool.type_name(operand.ty)))
        });
        let texts = texts.collect::<Outcome<Vec<_>>>()?;
        let error = Error::new(self.here, format!("compile log: {}", texts.join(", ")));
        self.query().record(error);
        Ok(())
    }

    /// `@panic` ends the invocation.
    fn panic_builtin(&mut self, node: Expr<'a>) -> Outcome {
        let message =
            self.evaluate(node, Hint::Type(Type::STRING)).and_then(|message| self.coerce(message, Type::STRING))?;
        if self.frame.is_comptime {
            let message = self.require_known(message, "the message of a comptime panic")?;
            let text = self.text(message)?;
            return self.fail(format!("comptime evaluation panicked: {text}"));
        }
        self.panic(message)
    }
}
