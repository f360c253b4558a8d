//! The syntax tree. It lives in an arena, so everything in it is `Copy` and nothing is dropped.
//!
//! The caret of each span is where Zig reports an error about that construct.

use super::Builtin;
use crate::index::define_id;
use crate::source::Span;

define_id! {
    /// Numbers the nodes, binders, containers and members of one file densely, for side tables.
    pub struct NodeId;
}

/// A parsed file.
#[derive(Clone, Copy, Debug)]
pub struct Tree<'a> {
    pub root: &'a Container<'a>,
    pub id_count: usize,
    /// The offsets, in order, at which tokens were imagined or dropped to get past a syntax error. An imagined name or
    /// expression is an empty identifier.
    pub repairs: &'a [u32],
}

pub type Expr<'a> = &'a Node<'a>;

/// A slice in one word, so that the few nodes with a list and an operand do not widen all the others.
pub type List<'a, T> = &'a &'a [T];

/// An expression or a statement.
#[derive(Clone, Copy, Debug)]
pub struct Node<'a> {
    pub id: NodeId,
    pub span: Span,
    pub kind: NodeKind<'a>,
}

/// An identifier, with `@"..."` already decoded.
#[derive(Clone, Copy, Debug)]
pub struct Name<'a> {
    pub text: &'a str,
    pub span: Span,
}

/// A name that a variable, parameter or capture introduces.
#[derive(Clone, Copy, Debug)]
pub struct Binder<'a> {
    pub id: NodeId,
    pub name: Name<'a>,
    /// Written as `@"..."`, so never a primitive or a discard.
    pub quoted: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum NodeKind<'a> {
    /// Text for which an error has been reported.
    Invalid,
    Identifier {
        name: &'a str,
        quoted: bool,
    },
    /// An integer or character literal.
    Integer(u64),
    /// An integer literal past `u64`; `digits` has no prefix and no separators.
    BigInteger {
        digits: &'a str,
        radix: u8,
    },
    /// A decimal or `0x` float literal without separators.
    Float(&'a str),
    /// A string or multiline string, decoded.
    String(&'a [u8]),
    /// `.name`
    EnumLiteral(&'a Name<'a>),
    /// `error.Name`
    ErrorValue(&'a Name<'a>),
    Unreachable,
    /// `(operand)`
    Grouped(Expr<'a>),

    Unary(UnaryOperator, Expr<'a>),
    Binary(BinaryOperator, Expr<'a>, Expr<'a>),
    /// `&operand`
    AddressOf(Expr<'a>),
    /// `operand.*`
    Dereference(Expr<'a>),
    /// `operand.?`
    Unwrap(Expr<'a>),
    Try(Expr<'a>),
    And(Expr<'a>, Expr<'a>),
    Or(Expr<'a>, Expr<'a>),
    Orelse(Expr<'a>, Expr<'a>),
    Catch(&'a Catch<'a>),
    /// `object.name`; the caret is at the dot.
    Field(Expr<'a>, &'a Name<'a>),
    /// `object[index]`
    Index(Expr<'a>, Expr<'a>),
    Slice(&'a Slice<'a>),
    Call(Expr<'a>, List<'a, Expr<'a>>),
    BuiltinCall(Builtin, &'a [Expr<'a>]),
    /// `T{ .a = x }`, or `.{ .a = x }` without a type. Also the empty `T{}` and `.{}`.
    StructInit(Option<Expr<'a>>, List<'a, FieldInit<'a>>),
    /// `T{ x, y }` or `.{ x, y }`; never empty.
    ArrayInit(Option<Expr<'a>>, List<'a, Expr<'a>>),
    Assembly(&'a Assembly<'a>),

    Block(&'a Block<'a>),
    If(&'a If<'a>),
    While(&'a While<'a>),
    For(&'a For<'a>),
    Switch(&'a Switch<'a>),
    Break(Option<&'a Name<'a>>, Option<Expr<'a>>),
    Continue(Option<&'a Name<'a>>, Option<Expr<'a>>),
    Return(Option<Expr<'a>>),
    Comptime(Expr<'a>),
    Nosuspend(Expr<'a>),
    Suspend(Expr<'a>),
    Resume(Expr<'a>),

    /// A local `const` or `var`.
    Variable(&'a Variable<'a>),
    /// `target = value`, or with an operator `target += value`.
    Assign(Option<BinaryOperator>, Expr<'a>, Expr<'a>),
    Destructure(&'a Destructure<'a>),
    Defer(Expr<'a>),
    Errdefer(Expr<'a>),

    /// `?child`
    OptionalType(Expr<'a>),
    /// `error_set!payload`
    ErrorUnionType(Expr<'a>, Expr<'a>),
    ArrayType(&'a ArrayType<'a>),
    PointerType(&'a PointerType<'a>),
    FunctionType(&'a Prototype<'a>),
    /// `error{ A, B }`
    ErrorSetType(&'a [Name<'a>]),
    /// `anyframe` or `anyframe->T`
    AnyframeType(Option<Expr<'a>>),
    Container(&'a Container<'a>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOperator {
    Not,
    Negate,
    NegateWrap,
    Complement,
}

/// The operators that evaluate both operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOperator {
    Add,
    AddWrap,
    AddSaturate,
    Subtract,
    SubtractWrap,
    SubtractSaturate,
    Multiply,
    MultiplyWrap,
    MultiplySaturate,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftLeftSaturate,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    /// `++`
    Concatenate,
    /// `**`, from Zig before 0.17.
    Repeat,
    /// `||`
    MergeErrorSets,
}

/// `name` or `*name` between bars.
#[derive(Clone, Copy, Debug)]
pub struct Capture<'a> {
    pub binder: Binder<'a>,
    /// The span of the `*`, if there is one.
    pub star: Option<Span>,
}

#[derive(Clone, Copy, Debug)]
pub struct Catch<'a> {
    pub operand: Expr<'a>,
    pub capture: Option<Capture<'a>>,
    pub handler: Expr<'a>,
}

/// `object[start..end :sentinel]`
#[derive(Clone, Copy, Debug)]
pub struct Slice<'a> {
    pub object: Expr<'a>,
    pub start: Expr<'a>,
    pub end: Option<Expr<'a>>,
    pub sentinel: Option<Expr<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct FieldInit<'a> {
    pub name: Name<'a>,
    pub value: Expr<'a>,
}

#[derive(Clone, Copy, Debug)]
pub struct Assembly<'a> {
    pub is_volatile: bool,
    pub template: Expr<'a>,
    pub outputs: &'a [AssemblyOperand<'a>],
    pub inputs: &'a [AssemblyOperand<'a>],
    pub clobbers: Option<Expr<'a>>,
}

/// `[name] "constraint" (operand)`
#[derive(Clone, Copy, Debug)]
pub struct AssemblyOperand<'a> {
    pub name: Name<'a>,
    pub constraint: &'a [u8],
    /// For an output: the type after `->`, or else the identifier of a variable.
    pub operand: Expr<'a>,
    pub has_arrow: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Block<'a> {
    pub label: Option<&'a Name<'a>>,
    pub statements: &'a [Expr<'a>],
}

/// The `else` of an `if` or a loop.
#[derive(Clone, Copy, Debug)]
pub struct Else<'a> {
    pub capture: Option<&'a Capture<'a>>,
    pub body: Expr<'a>,
}

#[derive(Clone, Copy, Debug)]
pub struct If<'a> {
    pub condition: Expr<'a>,
    pub capture: Option<&'a Capture<'a>>,
    pub body: Expr<'a>,
    pub otherwise: Option<Else<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct While<'a> {
    pub label: Option<&'a Name<'a>>,
    pub is_inline: bool,
    pub condition: Expr<'a>,
    pub capture: Option<&'a Capture<'a>>,
    /// The expression in `: (...)`.
    pub continuation: Option<Expr<'a>>,
    pub body: Expr<'a>,
    pub otherwise: Option<Else<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct For<'a> {
    pub label: Option<&'a Name<'a>>,
    pub is_inline: bool,
    pub inputs: &'a [ForInput<'a>],
    pub captures: &'a [Capture<'a>],
    pub body: Expr<'a>,
    pub otherwise: Option<Else<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub enum ForInput<'a> {
    Sequence(Expr<'a>),
    /// `start..end`; the caret is at the dots.
    Range {
        start: Expr<'a>,
        end: Option<Expr<'a>>,
        span: Span,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct Switch<'a> {
    pub label: Option<&'a Name<'a>>,
    pub operand: Expr<'a>,
    pub prongs: &'a [Prong<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct Prong<'a> {
    /// The caret is at the `=>`.
    pub span: Span,
    pub is_inline: bool,
    /// Empty for `else`.
    pub items: &'a [ProngItem<'a>],
    /// The payload, then the tag.
    pub captures: &'a [Capture<'a>],
    pub body: Expr<'a>,
}

#[derive(Clone, Copy, Debug)]
pub enum ProngItem<'a> {
    Value(Expr<'a>),
    /// `first...last`; the caret is at the dots.
    Range {
        first: Expr<'a>,
        last: Expr<'a>,
        span: Span,
    },
    /// `_`: the unnamed values of a non-exhaustive enum.
    Unnamed(Span),
}

/// `align(...) addrspace(...) linksection(...)`
#[derive(Clone, Copy, Debug, Default)]
pub struct Placement<'a> {
    pub alignment: Option<Expr<'a>>,
    pub address_space: Option<Expr<'a>>,
    pub section: Option<Expr<'a>>,
}

/// A `const` or `var`, in a function or in a container.
#[derive(Clone, Copy, Debug)]
pub struct Variable<'a> {
    pub binder: Binder<'a>,
    pub is_const: bool,
    pub is_comptime: bool,
    pub ty: Option<Expr<'a>>,
    pub placement: Placement<'a>,
    pub value: Option<Expr<'a>>,
}

/// `a, const b = value`
#[derive(Clone, Copy, Debug)]
pub struct Destructure<'a> {
    pub is_comptime: bool,
    /// Each is a [`NodeKind::Variable`] without a value, or an expression to assign to.
    pub targets: &'a [Expr<'a>],
    pub value: Expr<'a>,
}

#[derive(Clone, Copy, Debug)]
pub struct ArrayType<'a> {
    /// The identifier `_` if the length is inferred.
    pub length: Expr<'a>,
    pub sentinel: Option<Expr<'a>>,
    pub element: Expr<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PointerSize {
    One,
    Many,
    Slice,
    C,
}

#[derive(Clone, Copy, Debug)]
pub struct PointerType<'a> {
    pub size: PointerSize,
    pub is_const: bool,
    pub is_volatile: bool,
    pub allows_zero: bool,
    pub sentinel: Option<Expr<'a>>,
    pub alignment: Option<Expr<'a>>,
    /// The bit offset and the host size in `align(a:offset:size)`.
    pub bit_range: Option<(Expr<'a>, Expr<'a>)>,
    pub address_space: Option<Expr<'a>>,
    pub child: Expr<'a>,
}

#[derive(Clone, Copy, Debug)]
pub struct Prototype<'a> {
    /// The caret is at `fn`.
    pub span: Span,
    pub name: Option<Binder<'a>>,
    pub parameters: &'a [Parameter<'a>],
    pub is_variadic: bool,
    pub placement: Placement<'a>,
    pub calling_convention: Option<Expr<'a>>,
    /// Whether a bare `!` precedes the return type.
    pub infers_errors: bool,
    pub return_type: Expr<'a>,
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter<'a> {
    /// From the first modifier or the name to the end of the type.
    pub span: Span,
    pub binder: Option<Binder<'a>>,
    pub is_comptime: bool,
    pub is_noalias: bool,
    /// `None` for `anytype`.
    pub ty: Option<Expr<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ContainerKind {
    Struct,
    Enum,
    Union,
    Opaque,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ContainerLayout {
    Auto,
    Extern,
    Packed,
}

/// A `struct`, `enum`, `union` or `opaque`, or a whole file.
#[derive(Clone, Copy, Debug)]
pub struct Container<'a> {
    pub id: NodeId,
    pub span: Span,
    pub kind: ContainerKind,
    pub layout: ContainerLayout,
    /// `T` in `struct(T)`, `enum(T)`, `union(T)` and `union(enum(T))`.
    pub argument: Option<Expr<'a>>,
    /// Written as `union(enum)` or `union(enum(T))`.
    pub infers_tag: bool,
    /// An enum that ends in `_`, which is not among the fields.
    pub is_open: bool,
    pub fields: &'a [Field<'a>],
    pub declarations: &'a [Declaration<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct Field<'a> {
    /// The caret is at the name, or at the type of a tuple's field.
    pub span: Span,
    /// `None` only in a tuple.
    pub name: Option<Name<'a>>,
    pub is_comptime: bool,
    /// `None` for a bare name in an enum or a union.
    pub ty: Option<Expr<'a>>,
    pub alignment: Option<Expr<'a>>,
    pub value: Option<Expr<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Modifier {
    None,
    Export,
    Extern,
    Inline,
    Noinline,
}

/// A member of a container that is not a field.
#[derive(Clone, Copy, Debug)]
pub struct Declaration<'a> {
    pub id: NodeId,
    /// Starts at the first keyword. The caret is at `const`, `var`, `fn`, `test` or `comptime`.
    pub span: Span,
    pub is_public: bool,
    pub is_threadlocal: bool,
    pub modifier: Modifier,
    pub kind: DeclarationKind<'a>,
}

#[derive(Clone, Copy, Debug)]
pub enum DeclarationKind<'a> {
    Variable(&'a Variable<'a>),
    Function {
        prototype: &'a Prototype<'a>,
        body: Option<Expr<'a>>,
    },
    /// `name` is a string or an identifier.
    Test {
        name: Option<Expr<'a>>,
        body: Expr<'a>,
    },
    Comptime(Expr<'a>),
    /// Text with a syntax error. Its name, if it could be read, keeps its uses from being errors too.
    Invalid(Option<Name<'a>>),
    /// Text that [`skim`](super::skim) has left for [`parse_deferred`](super::parse_deferred).
    Deferred(Name<'a>),
}

impl<'a> Declaration<'a> {
    /// The name by which other code refers to this declaration.
    pub fn name(&self) -> Option<Name<'a>> {
        match self.kind {
            DeclarationKind::Variable(variable) => Some(variable.binder.name),
            DeclarationKind::Function { prototype, .. } => prototype.name.map(|binder| binder.name),
            DeclarationKind::Invalid(name) => name,
            DeclarationKind::Deferred(name) => Some(name),
            DeclarationKind::Test { .. } | DeclarationKind::Comptime(_) => None,
        }
    }
}

impl ProngItem<'_> {
    pub fn span(&self) -> Span {
        match *self {
            Self::Value(value) => value.span,
            Self::Range { span, .. } | Self::Unnamed(span) => span,
        }
    }
}

impl ForInput<'_> {
    pub fn span(&self) -> Span {
        match *self {
            Self::Sequence(sequence) => sequence.span,
            Self::Range { span, .. } => span,
        }
    }
}
