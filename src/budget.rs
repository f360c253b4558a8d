//! The limits that keep any program from hanging the compiler or exhausting its memory.
//!
//! They count work and not time, so they do not depend on the machine. Passing one is an ordinary error.

use std::cell::Cell;

use crate::diagnostic::Error;
use crate::named::{Named, named_enum};
use crate::source::Span;
use crate::stack;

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
        /// An error's integer has 16 bits, and is not zero.
        ErrorNames "error names" => count(u16::MAX as u64),

        Steps "comptime steps" => count(60_000_000),
        /// Calls and declarations that wait for one another.
        Depth "nested comptime calls and declarations" => count(4096),
        /// The rest is for one more call or declaration, whose depth the syntax bounds.
        Stack "MiB of stack" => mebibytes((stack::SIZE as u64 >> 20) * 3 / 4),
        Memory "MiB of comptime memory" => mebibytes(1024),
        Values "comptime values" => count(8_000_000),
        Items "items in a comptime value that is built or taken apart" => count(1 << 23),
        IntegerBits "bits in an integer" => count(1 << 20),
        Instances "function instances" => count(200_000),

        /// SPIR-V allows 255 nested structs and indices, of which the back end may need a few.
        TypeDepth "nested types" => count(250),
        /// A few lines can make this exponential, and much code walks a type.
        TypeParts "parts in a type" => count(1 << 20),

        /// In a function before optimisation, which removes many. It bounds the stack that passes need.
        Nesting "nested blocks, branches and loops" => count(8192),
        /// Before optimisation. It is below SPIR-V's limit, so that a refusal need not wait for the passes.
        Variables "variables in a function" => count(250_000),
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

/// What slow operations count as. Each takes about as long as evaluating this many expressions.
pub mod steps {
    pub const CALL: u64 = 16;
    pub const TYPE: u64 = 64;
    /// Floats are computed in software.
    pub const FLOAT: u64 = 16;
    pub const FLOAT_FUNCTION: u64 = 64;
    /// A large table misses the cache.
    pub const NEW_VALUE: u64 = 6;
    /// It is named and interned.
    pub const TUPLE_FIELD: u64 = 8;
    pub const FILE: u64 = 300;
    pub const ERROR: u64 = 2000;
}

/// What one analysis has used. Once it passes any limit it is *exhausted*, and stays so.
///
/// Code that cannot fail, such as interning a value, only [charges](Self::charge) and [watches](Self::watch). It may
/// then give a wrong result of the right type, which nothing uses: the evaluator looks after every expression.
#[derive(Default)]
pub struct Budget {
    /// Passing another limit spends them all, so that one comparison sees every limit.
    steps: Cell<u64>,
    passed: Cell<Option<Limit>>,
}

/// Evidence that a [`Budget`] is exhausted.
#[derive(Clone, Copy, Debug)]
pub struct Exhausted(());

impl Budget {
    /// Accounts for work that takes about as long as evaluating `steps` expressions.
    #[inline]
    pub fn charge(&self, steps: u64) {
        self.steps.set(self.steps.get().saturating_add(steps));
    }

    /// Charges for work before it is done, and fails if the budget is exhausted.
    #[inline]
    pub fn spend(&self, steps: u64) -> Result<(), Exhausted> {
        self.charge(steps);
        self.check()
    }

    /// Exhausts the budget if `amount` is past `limit`.
    #[inline]
    pub fn watch(&self, limit: Limit, amount: u64) {
        if amount > limit.most() {
            self.exhaust(limit);
        }
    }

    /// Watches an amount before it is used, and fails if the budget is exhausted.
    #[inline]
    pub fn require(&self, limit: Limit, amount: u64) -> Result<(), Exhausted> {
        self.watch(limit, amount);
        self.check()
    }

    /// The first limit that is passed counts.
    #[cold]
    pub fn exhaust(&self, limit: Limit) {
        if self.check().is_ok() {
            self.passed.set(Some(limit));
            self.steps.set(u64::MAX);
        }
    }

    #[inline]
    pub fn check(&self) -> Result<(), Exhausted> {
        if self.steps.get() <= Limit::Steps.most() { Ok(()) } else { Err(Exhausted(())) }
    }

    pub fn passed_limit(&self, _: Exhausted) -> Limit {
        self.passed.get().unwrap_or(Limit::Steps)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_gives_every_limit() {
        let page = include_str!("../docs/limits.md").replace(',', "");
        for limit in Limit::ALL {
            let count = limit.row().count.to_string();
            assert!(page.split(|letter: char| !letter.is_ascii_digit()).any(|number| number == count), "{limit:?}");
        }
    }
}
