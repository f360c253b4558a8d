//! What evaluating an expression takes and gives.

use dashu_int::IBig;

use crate::budget::Exhausted;
use crate::index::Id;
use crate::ir::ValueId;
use crate::pool::{Type, Value};
use crate::sema::Body;
use crate::sema::language::locations::Location;
use crate::sema::program::Reported;
use crate::source::Span;

/// What evaluation gives.
pub type Outcome<T = Operand> = Result<T, Exit>;

/// Why evaluation did not reach the end of an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Failed(Reported),
    /// Control leaves at run time, and the current region has its terminator.
    Diverged,
    /// Control goes straight to the frame's label at this position.
    Jump(u32),
    /// A prototype needs the value of a parameter, which only a call will give.
    Generic,
}

impl From<Reported> for Exit {
    fn from(reported: Reported) -> Self {
        Self::Failed(reported)
    }
}

impl From<Exhausted> for Exit {
    fn from(exhausted: Exhausted) -> Self {
        Self::Failed(exhausted.into())
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Operand {
    pub ty: Type,
    pub source: Source,
    /// The expression that gave it.
    pub span: Span,
}

/// A value whose type has size zero is always known.
#[derive(Clone, Copy, Debug)]
pub enum Source {
    Known(Value),
    Runtime(ValueId),
}

/// What the context of an expression wants from it. An expression may ignore it: the context coerces.
#[derive(Clone, Copy, Debug)]
pub enum Hint<'a> {
    None,
    /// Zig's result type.
    Type(Type),
    /// The value is assigned to `_`, so branches need not agree on a type.
    Discard,
    /// Zig's result location, and its type. This one is binding.
    Location(Location),
    /// The value is destructured. This one is binding: what comes back is a tuple for the variables.
    Items(&'a [Recipient]),
    /// The value, from a branch of the frame's choice with this number. This one is binding.
    Choice(u32),
    /// The address of the value, which will be coerced to this pointer type. This one is binding.
    Reference(Option<Type>),
}

/// Where one item of a destructured value goes.
#[derive(Clone, Copy, Debug)]
pub enum Recipient {
    Discard,
    /// A new variable, with its written type.
    Variable(Option<Type>),
    Memory(Operand),
}

impl Hint<'_> {
    /// The hint for a result type, if there is one.
    pub fn of(ty: Option<Type>) -> Self {
        ty.map_or(Self::None, Self::Type)
    }

    /// The result type, if the hint is one.
    pub fn ty(self) -> Option<Type> {
        match self {
            Self::Type(ty) | Self::Location(Location { ty, .. }) => Some(ty),
            _ => None,
        }
    }
}

impl Operand {
    /// A run-time value that stands for its type alone. Only `@TypeOf` may compute with it.
    pub fn placeholder(ty: Type, span: Span) -> Self {
        Self { ty, source: Source::Runtime(ValueId::from_index(0)), span }
    }

    /// The value, if it is known at comptime.
    pub fn value(self) -> Option<Value> {
        match self.source {
            Source::Known(value) => Some(value),
            Source::Runtime(_) => None,
        }
    }

    /// The same operand, with errors about it located at `span`.
    pub fn at(self, span: Span) -> Self {
        Self { span, ..self }
    }
}

impl Body<'_, '_> {
    /// A comptime value as an operand that is located here.
    pub fn known(&self, value: Value) -> Operand {
        Operand { ty: self.pool.type_of(value), source: Source::Known(value), span: self.here }
    }

    /// `{}`
    pub fn void(&self) -> Operand {
        self.known(Value::VOID)
    }

    /// `true` or `false`.
    pub fn boolean(&self, truth: bool) -> Operand {
        self.known(Value::from_bool(truth))
    }

    /// A known integer, which `ty` must hold.
    pub fn integer(&mut self, ty: Type, integer: impl Into<IBig>) -> Operand {
        let value = self.pool.int(ty, integer);
        self.known(value)
    }

    /// A type as a value.
    pub fn type_operand(&mut self, ty: Type) -> Operand {
        let value = self.pool.type_value(ty);
        self.known(value)
    }

    /// `undefined`, or the only value of a type that has just one.
    pub fn undefined(&mut self, ty: Type) -> Outcome {
        let value = self.layout(ty)?.sole_value.unwrap_or_else(|| self.pool.undefined(ty));
        Ok(self.known(value))
    }

    /// Whether the operand is known to be undefined as a whole.
    pub fn is_undefined(&self, operand: Operand) -> bool {
        operand.value().is_some_and(|value| self.pool.is_undefined(value))
    }

    /// The value if it is known; an error if it is known to be undefined.
    pub fn reject_undefined(&mut self, operand: Operand) -> Outcome<Option<Value>> {
        if self.is_undefined(operand) {
            return self.fail_undefined(operand.span);
        }
        Ok(operand.value())
    }

    /// `what` names the operand in the error, as in "an array length".
    pub fn require_known(&mut self, operand: Operand, what: &str) -> Outcome<Value> {
        match operand.value() {
            Some(value) => Ok(value),
            None => {
                self.fail_at(operand.span, format!("{what} must be known at comptime, but this is a run-time value"))
            }
        }
    }

    /// As [`require_known`](Self::require_known), and `undefined` is an error too.
    pub fn require_defined(&mut self, operand: Operand, what: &str) -> Outcome<Value> {
        self.reject_undefined(operand)?;
        self.require_known(operand, what)
    }

    /// The integer, or the bits of an enum or a packed value, if it is known and defined.
    pub fn known_integer(&self, operand: Operand) -> Option<IBig> {
        self.pool.integer(operand.value()?)
    }

    /// The same, if a `u64` holds it.
    pub fn known_u64(&self, operand: Operand) -> Option<u64> {
        self.pool.as_u64(operand.value()?)
    }

    /// Reports an illegal use of the undefined value at `span`.
    #[cold]
    pub fn fail_undefined<T>(&mut self, span: Span) -> Outcome<T> {
        self.fail_at(span, "this value is undefined, and using it here is illegal")
    }
}
