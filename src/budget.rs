//! The limits that keep any program from hanging the compiler or exhausting its memory.
//!
//! They count work and not time, so they do not depend on the machine. Passing one is an ordinary error.

use crate::diagnostic::Error;
use crate::named::{Named, named_enum};
use crate::source::Span;

/// An amount, which a message shows in units of `unit`.
pub struct Amount {
    count: u64,
    unit: u64,
}

const fn count(count: u64) -> Amount {
    Amount { count, unit: 1 }
}

const fn kibibytes(count: u64) -> Amount {
    Amount { count, unit: 1 << 10 }
}

const fn mebibytes(count: u64) -> Amount {
    Amount { count, unit: 1 << 20 }
}

named_enum! {
    /// Each name follows the amount in a message. `docs/limits.md` has them all.
    pub enum Limit: Amount {
        /// A token can take a hundred times its length in the tree and on the parser's stack.
        Tokens "tokens in a file" => count(5_000_000),
        /// The assembler searches a template for each name in it.
        TemplateBytes "KiB in a template" => kibibytes(64),
        /// In a whole program, before and after each pass.
        Instructions "instructions" => count(8_000_000),
        ConstantBytes "MiB in a constant that is written out in full" => mebibytes(16),
    }
}

const PAST_A_LIMIT: &str = "the program is past this compiler's limit of";

impl Limit {
    /// The largest amount that is within the limit.
    #[inline]
    pub const fn most(self) -> u64 {
        self.row().count * self.row().unit
    }

    #[inline]
    pub fn admits(self, amount: usize) -> bool {
        amount as u64 <= self.most()
    }

    #[cold]
    pub fn error(self, span: Span) -> Error {
        Error::new(span, format!("{PAST_A_LIMIT} {} {}", self.row().count, self.name()))
    }
}

pub fn is_past_a_limit(error: &Error) -> bool {
    error.message.starts_with(PAST_A_LIMIT)
}
