//! The tokens of Zig, and the automaton that finds them.

use logos::Logos;

use super::ast::BinaryOperator as Binary;
use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: Kind,
    pub start: u32,
    pub end: u32,
}

impl Token {
    pub fn span(self) -> Span {
        Span::new(self.start, self.end)
    }

    /// A span from this token, where its caret is, to `end`.
    pub fn to(self, end: u32) -> Span {
        Span::new(self.start, end)
    }

    /// A span from `start` to `end`, with the caret at this token.
    pub fn within(self, start: u32, end: u32) -> Span {
        Span { start, caret: self.start, end }
    }
}

/// The words that are not identifiers, between blanks.
pub const KEYWORDS: &str = "addrspace align allowzero and anyframe anytype asm break callconv catch comptime const \
    continue defer else enum errdefer error export extern fn for if inline linksection noalias \
    noinline nosuspend opaque or orelse packed pub resume return struct suspend switch test \
    threadlocal try union unreachable var volatile while";

/// An operator that stands between two operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Eager(Binary),
    And,
    Or,
    Orelse,
    Catch,
}

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\r\n]+")]
pub enum Kind {
    #[regex(r"[A-Za-z_][A-Za-z0-9_]*")]
    #[regex(r#"@"([^"\\\x00-\x1f\x7f]|\\[^\x00-\x1f\x7f])*""#)]
    Identifier,
    #[regex(r"@[A-Za-z_][A-Za-z0-9_]*")]
    Builtin,
    /// Anything that starts like a number. Its digits are checked when it is decoded.
    #[regex(r"[0-9]([0-9A-Za-z_]|[eEpP][+-])*(\.([0-9A-Za-z_]|[eEpP][+-])+)?")]
    Number,
    #[regex(r"'([^'\\\x00-\x1f\x7f]|\\[^\x00-\x1f\x7f])*'")]
    Character,
    #[regex(r#""([^"\\\x00-\x1f\x7f]|\\[^\x00-\x1f\x7f])*""#)]
    String,
    /// The automaton finds only the start of this and of a comment. The lexer takes the rest of the line.
    #[token(r"\\")]
    MultilineString,
    #[token("//")]
    Comment,

    // The lexer makes these, from other tokens and their neighbours.
    DocComment,
    ContainerDocComment,
    /// `:` after an identifier and before `{`, `switch` or a loop.
    LabelColon,
    /// `:` after `break` or `continue` and before an identifier.
    JumpColon,
    /// `inline` before `while` or `for`.
    InlineLoop,
    /// The `c` in `[*c]`.
    CPointer,
    /// A whole function of a nested container, which is left for later.
    DeferredFunction,
    /// Precedes the tokens of a ZON file.
    Zon,
    End,
    /// Text that is no token.
    Invalid,
    /// A character that a comment or a multiline string may not hold.
    Control,
    /// A bracket past the limit on nesting.
    TooDeep,

    /// The operators that have no other use.
    #[token("+", |_| Operator::Eager(Binary::Add))]
    #[token("+%", |_| Operator::Eager(Binary::AddWrap))]
    #[token("+|", |_| Operator::Eager(Binary::AddSaturate))]
    #[token("-|", |_| Operator::Eager(Binary::SubtractSaturate))]
    #[token("*%", |_| Operator::Eager(Binary::MultiplyWrap))]
    #[token("*|", |_| Operator::Eager(Binary::MultiplySaturate))]
    #[token("/", |_| Operator::Eager(Binary::Divide))]
    #[token("%", |_| Operator::Eager(Binary::Remainder))]
    #[token("<<", |_| Operator::Eager(Binary::ShiftLeft))]
    #[token("<<|", |_| Operator::Eager(Binary::ShiftLeftSaturate))]
    #[token(">>", |_| Operator::Eager(Binary::ShiftRight))]
    #[token("^", |_| Operator::Eager(Binary::BitXor))]
    #[token("==", |_| Operator::Eager(Binary::Equal))]
    #[token("!=", |_| Operator::Eager(Binary::NotEqual))]
    #[token("<", |_| Operator::Eager(Binary::Less))]
    #[token("<=", |_| Operator::Eager(Binary::LessEqual))]
    #[token(">", |_| Operator::Eager(Binary::Greater))]
    #[token(">=", |_| Operator::Eager(Binary::GreaterEqual))]
    #[token("++", |_| Operator::Eager(Binary::Concatenate))]
    #[token("||", |_| Operator::Eager(Binary::MergeErrorSets))]
    #[token("and", |_| Operator::And)]
    #[token("or", |_| Operator::Or)]
    #[token("orelse", |_| Operator::Orelse)]
    Operator(Operator),
    #[token("+=", |_| Binary::Add)]
    #[token("+%=", |_| Binary::AddWrap)]
    #[token("+|=", |_| Binary::AddSaturate)]
    #[token("-=", |_| Binary::Subtract)]
    #[token("-%=", |_| Binary::SubtractWrap)]
    #[token("-|=", |_| Binary::SubtractSaturate)]
    #[token("*=", |_| Binary::Multiply)]
    #[token("*%=", |_| Binary::MultiplyWrap)]
    #[token("*|=", |_| Binary::MultiplySaturate)]
    #[token("/=", |_| Binary::Divide)]
    #[token("%=", |_| Binary::Remainder)]
    #[token("<<=", |_| Binary::ShiftLeft)]
    #[token("<<|=", |_| Binary::ShiftLeftSaturate)]
    #[token(">>=", |_| Binary::ShiftRight)]
    #[token("&=", |_| Binary::BitAnd)]
    #[token("|=", |_| Binary::BitOr)]
    #[token("^=", |_| Binary::BitXor)]
    CompoundAssignment(Binary),

    #[token("(")]
    OpenParenthesis,
    #[token(")")]
    CloseParenthesis,
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    #[token("[")]
    OpenBracket,
    #[token("]")]
    CloseBracket,
    #[token(",")]
    Comma,
    #[token(";")]
    Semicolon,
    #[token(":")]
    Colon,
    #[token(".")]
    Dot,
    #[token("..")]
    TwoDots,
    #[token("...")]
    ThreeDots,
    #[token(".*")]
    DotStar,
    #[token("?")]
    Question,
    #[token("->")]
    Arrow,
    #[token("=>")]
    FatArrow,
    #[token("!")]
    Bang,
    #[token("~")]
    Tilde,
    #[token("=")]
    Equals,
    #[token("&")]
    Ampersand,
    #[token("|")]
    Bar,
    #[token("-")]
    Minus,
    #[token("-%")]
    MinusPercent,
    #[token("*")]
    Star,
    #[token("**")]
    TwoStars,
    #[token("addrspace")]
    Addrspace,
    #[token("align")]
    Align,
    #[token("allowzero")]
    Allowzero,
    #[token("anyframe")]
    Anyframe,
    #[token("anytype")]
    Anytype,
    #[token("asm")]
    Asm,
    #[token("break")]
    Break,
    #[token("callconv")]
    Callconv,
    #[token("catch")]
    Catch,
    #[token("comptime")]
    Comptime,
    #[token("const")]
    Const,
    #[token("continue")]
    Continue,
    #[token("defer")]
    Defer,
    #[token("else")]
    Else,
    #[token("enum")]
    Enum,
    #[token("errdefer")]
    Errdefer,
    #[token("error")]
    Error,
    #[token("export")]
    Export,
    #[token("extern")]
    Extern,
    #[token("fn")]
    Fn,
    #[token("for")]
    For,
    #[token("if")]
    If,
    #[token("inline")]
    Inline,
    #[token("linksection")]
    Linksection,
    #[token("noalias")]
    Noalias,
    #[token("noinline")]
    Noinline,
    #[token("nosuspend")]
    Nosuspend,
    #[token("opaque")]
    Opaque,
    #[token("packed")]
    Packed,
    #[token("pub")]
    Pub,
    #[token("resume")]
    Resume,
    #[token("return")]
    Return,
    #[token("struct")]
    Struct,
    #[token("suspend")]
    Suspend,
    #[token("switch")]
    Switch,
    #[token("test")]
    Test,
    #[token("threadlocal")]
    Threadlocal,
    #[token("try")]
    Try,
    #[token("union")]
    Union,
    #[token("unreachable")]
    Unreachable,
    #[token("var")]
    Var,
    #[token("volatile")]
    Volatile,
    #[token("while")]
    While,
}

impl Kind {
    /// Whether it is an opening bracket of any shape.
    pub fn opens(self) -> bool {
        matches!(self, Self::OpenParenthesis | Self::OpenBrace | Self::OpenBracket | Self::TooDeep)
    }

    /// Whether it is a closing one.
    pub fn closes(self) -> bool {
        matches!(self, Self::CloseParenthesis | Self::CloseBrace | Self::CloseBracket)
    }
}
