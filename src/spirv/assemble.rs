//! Assembly text to instructions whose ids are still names.

use rspirv::spirv::Op;
use rustc_apfloat::Float;
use rustc_apfloat::ieee::{Double, Half, Single};

use super::grammar::{self, ExtendedSet, LogicalOperand, OperandKind, OperandQuantifier};
use super::{enumerants, string_words};

/// A mistake in assembly text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AssemblyError {
    /// In bytes from the start of the text.
    pub offset: usize,
    pub message: String,
}

/// A word of the text, or what a `$name` there stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token<'a> {
    pub text: &'a str,
    pub offset: usize,
}

/// One instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement<'a> {
    pub op: Op,
    /// Where the opcode is.
    pub offset: usize,
    /// The names are without their `%`.
    pub result_type: Option<Token<'a>>,
    pub result: Option<Token<'a>>,
    /// The operands after the result type and the result.
    pub operands: Vec<Piece<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece<'a> {
    Word(u32),
    /// A name without its `%`.
    Id(Token<'a>),
    /// A literal of the result's type, or of a switch's selector's. See [`Token::encode_number`].
    Number(Token<'a>),
}

/// The type of a [`Piece::Number`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberType {
    Integer { bits: u32, signed: bool },
    Float { bits: u32 },
}

type Result<T> = std::result::Result<T, AssemblyError>;

/// Parses `text`. `splice` gives the text of each `$name`.
pub fn assemble<'a>(text: &'a str, splice: impl Fn(&str) -> Option<&'a str>) -> Result<Vec<Statement<'a>>> {
    let mut tokens = tokenize(text)?;
    for token in &mut tokens {
        if let Some(name) = token.text.strip_prefix('$') {
            token.text = splice(name)
                .ok_or_else(|| token.error(format!("'{name}' is not an input with the constraint \"c\"")))?;
        }
    }
    let mut parser =
        Parser { tokens: &tokens, sets: Vec::new(), pieces: Vec::new(), opcode: Token { text: "", offset: 0 } };
    let mut statements = Vec::new();
    while !parser.tokens.is_empty() {
        statements.push(parser.statement()?);
    }
    Ok(statements)
}

impl Token<'_> {
    /// An error that points at this token.
    pub fn error(self, message: impl Into<String>) -> AssemblyError {
        AssemblyError { offset: self.offset, message: message.into() }
    }

    /// The words of a literal. An integer may be written in either signedness.
    pub fn encode_number(self, ty: NumberType) -> Result<Vec<u32>> {
        let (value, bits) = match ty {
            NumberType::Integer { bits: bits @ 1..=64, signed } => {
                let value = parse_integer(self.text).filter(|value| (-(1 << (bits - 1))..1 << bits).contains(value));
                let unused = 128 - bits;
                let extend = |value: i128| {
                    if signed { (value << unused >> unused) as u128 } else { (value as u128) << unused >> unused }
                };
                (value.map(extend), bits)
            }
            NumberType::Float { bits: 16 } => (parse_float::<Half>(self.text), 16),
            NumberType::Float { bits: 32 } => (parse_float::<Single>(self.text), 32),
            NumberType::Float { bits: 64 } => (parse_float::<Double>(self.text), 64),
            NumberType::Integer { bits, .. } | NumberType::Float { bits } => (None, bits),
        };
        let kind = if matches!(ty, NumberType::Float { .. }) { "float" } else { "integer" };
        let value = value.ok_or_else(|| self.error(format!("'{}' is not a {bits}-bit {kind}", self.text)))?;
        Ok((0..bits.div_ceil(32)).map(|index| (value >> (index * 32)) as u32).collect())
    }

    /// A literal of 32 bits.
    pub fn word(self) -> Result<u32> {
        Ok(self.encode_number(NumberType::Integer { bits: 32, signed: false })?[0])
    }

    fn is_opcode(self) -> bool {
        self.text.strip_prefix("Op").is_some_and(|name| name.starts_with(|first: char| first.is_ascii_uppercase()))
    }
}

fn parse_integer(text: &str) -> Option<i128> {
    let (sign, digits) = text.strip_prefix('-').map_or((1, text), |digits| (-1, digits));
    let (radix, digits) = digits.strip_prefix("0x").map_or((10, digits), |digits| (16, digits));
    u64::from_str_radix(digits, radix).ok().map(|magnitude| sign * i128::from(magnitude))
}

fn parse_float<F: Float>(text: &str) -> Option<u128> {
    text.parse::<F>().ok().map(Float::to_bits)
}

fn tokenize(text: &str) -> Result<Vec<Token<'_>>> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let offset = text.len() - rest.len();
        let length = match first {
            ';' => rest.find('\n').unwrap_or(rest.len()),
            '=' | '|' => 1,
            '"' => string_length(rest)
                .ok_or(AssemblyError { offset, message: "this string has no closing quote".into() })?,
            _ => rest.find(|next: char| next.is_whitespace() || ";=|\"".contains(next)).unwrap_or(rest.len()),
        };
        if first != ';' {
            tokens.push(Token { text: &rest[..length], offset });
        }
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

fn string_length(text: &str) -> Option<usize> {
    let mut bytes = text.bytes().enumerate().skip(1);
    loop {
        match bytes.next()? {
            (index, b'"') => return Some(index + 1),
            (_, b'\\') => drop(bytes.next()),
            _ => {}
        }
    }
}

fn unescape(quoted: &str) -> String {
    let mut letters = quoted.chars();
    std::iter::from_fn(|| letters.next().and_then(|letter| if letter == '\\' { letters.next() } else { Some(letter) }))
        .collect()
}

struct Parser<'a, 'tokens> {
    tokens: &'tokens [Token<'a>],
    /// The imports so far, by name.
    sets: Vec<(&'a str, ExtendedSet)>,
    /// The opcode and the operands of the current statement.
    opcode: Token<'a>,
    pieces: Vec<Piece<'a>>,
}

impl<'a> Parser<'a, '_> {
    fn statement(&mut self) -> Result<Statement<'a>> {
        let mut result = None;
        if let [name, equals, rest @ ..] = self.tokens
            && equals.text == "="
        {
            result = Some(id(*name)?);
            self.tokens = rest;
            if rest.is_empty() {
                return Err(equals.error("expected an instruction after '='"));
            }
        }
        self.opcode = self.tokens[0];
        self.tokens = &self.tokens[1..];
        let name = self.opcode.text;
        let syntax =
            name.strip_prefix("Op").and_then(grammar::by_name).ok_or_else(|| unknown_instruction(self.opcode))?;
        let (has_type, has_result) = grammar::result_shape(syntax);
        match result {
            Some(result) if !has_result => return Err(result.error(format!("{name} has no result"))),
            None if has_result => {
                return Err(self.opcode.error(format!("{name} needs a result: write '%name = {name}'")));
            }
            _ => {}
        }
        let result_type = if has_type { Some(id(self.next(OperandKind::IdResultType)?)?) } else { None };
        if let (Op::ExtInstImport, Some(result), Some(set)) = (syntax.opcode, result, self.tokens.first()) {
            self.sets.push((result.text, ExtendedSet::from_name(set.text.trim_matches('"'))));
        }
        self.operands(&syntax.operands[usize::from(has_type) + usize::from(has_result)..])?;
        if self.has_operand() {
            return Err(
                self.tokens[0].error(format!("{name} takes no more operands, but '{}' follows", self.tokens[0].text))
            );
        }
        let operands = std::mem::take(&mut self.pieces);
        Ok(Statement { op: syntax.opcode, offset: self.opcode.offset, result_type, result, operands })
    }

    fn has_operand(&self) -> bool {
        match self.tokens {
            [] => false,
            [_, second, ..] if second.text == "=" => false,
            [first, ..] => !first.is_opcode(),
        }
    }

    fn next(&mut self, kind: OperandKind) -> Result<Token<'a>> {
        if !self.has_operand() {
            return Err(self.opcode.error(format!("{} lacks an operand of kind {kind:?}", self.opcode.text)));
        }
        let token = self.tokens[0];
        self.tokens = &self.tokens[1..];
        Ok(token)
    }

    fn operands(&mut self, operands: &[LogicalOperand]) -> Result<()> {
        for operand in operands {
            match operand.quantifier {
                OperandQuantifier::ZeroOrOne if !self.has_operand() => {}
                OperandQuantifier::One | OperandQuantifier::ZeroOrOne => self.operand(operand.kind)?,
                OperandQuantifier::ZeroOrMore => {
                    while self.has_operand() {
                        self.operand(operand.kind)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn operand(&mut self, kind: OperandKind) -> Result<()> {
        use OperandKind::{IdRef, LiteralContextDependentNumber, LiteralInteger};
        let pair = match kind {
            OperandKind::PairIdRefIdRef => Some([IdRef, IdRef]),
            OperandKind::PairIdRefLiteralInteger => Some([IdRef, LiteralInteger]),
            OperandKind::PairLiteralIntegerIdRef => Some([LiteralContextDependentNumber, IdRef]),
            _ => None,
        };
        if let Some(pair) = pair {
            return pair.into_iter().try_for_each(|half| self.operand(half));
        }
        let token = self.next(kind)?;
        match kind {
            _ if grammar::is_id(kind) => self.pieces.push(Piece::Id(id(token)?)),
            LiteralInteger => self.pieces.push(Piece::Word(token.word()?)),
            LiteralContextDependentNumber => self.pieces.push(Piece::Number(token)),
            OperandKind::LiteralFloat => {
                self.pieces.push(Piece::Word(token.encode_number(NumberType::Float { bits: 32 })?[0]))
            }
            OperandKind::LiteralString => {
                let quoted = token.text.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
                let text = unescape(quoted.ok_or_else(|| token.error("expected a string in double quotes"))?);
                self.pieces.extend(string_words(text.as_bytes()).into_iter().map(Piece::Word));
            }
            OperandKind::LiteralExtInstInteger => return self.extended_instruction(token),
            OperandKind::LiteralSpecConstantOpInteger => {
                let syntax = grammar::by_name(token.text).or_else(|| grammar::by_opcode(token.word().ok()?));
                let syntax =
                    syntax.filter(|syntax| grammar::result_shape(syntax).0 && syntax.opcode != Op::SpecConstantOp);
                let syntax = syntax.ok_or_else(|| token.error("expected the name of an operation, without 'Op'"))?;
                self.pieces.push(Piece::Word(syntax.opcode as u32));
                return self.operands(&syntax.operands[2..]);
            }
            _ if enumerants::is_mask(kind) => return self.mask(kind, token),
            _ => {
                let value = enumerant(kind, token)?;
                self.pieces.push(Piece::Word(value));
                return self.operands(&enumerants::parameters(kind, value));
            }
        }
        Ok(())
    }

    fn mask(&mut self, kind: OperandKind, first: Token<'a>) -> Result<()> {
        let mut mask = enumerant(kind, first)?;
        while self.tokens.first().is_some_and(|next| next.text == "|") {
            self.tokens = &self.tokens[1..];
            mask |= enumerant(kind, self.next(kind)?)?;
        }
        self.pieces.push(Piece::Word(mask));
        enumerants::bits(mask).try_for_each(|bit| self.operands(&enumerants::parameters(kind, bit)))
    }

    fn extended_instruction(&mut self, token: Token<'a>) -> Result<()> {
        let is_named = |name| matches!(self.pieces.last(), Some(Piece::Id(set)) if set.text == name);
        let set = self.sets.iter().rfind(|(name, _)| is_named(*name)).map_or(ExtendedSet::Other, |&(_, set)| set);
        let syntax = set.by_name(token.text).or_else(|| set.by_number(token.word().ok()?));
        if let Some(syntax) = syntax {
            self.pieces.push(Piece::Word(syntax.opcode.into()));
            self.operands(syntax.operands)?;
            return match self.has_operand() {
                true => Err(self.tokens[0].error(format!("{} takes no more operands", syntax.opname))),
                false => Ok(()),
            };
        }
        let (ExtendedSet::Other, Ok(number)) = (set, token.word()) else {
            return Err(token.error(format!("'{}' is not an instruction of this set", token.text)));
        };
        self.pieces.push(Piece::Word(number));
        self.operands(&[LogicalOperand { kind: OperandKind::IdRef, quantifier: OperandQuantifier::ZeroOrMore }])
    }
}

fn id(token: Token<'_>) -> Result<Token<'_>> {
    let name = token.text.strip_prefix('%').filter(|name| !name.is_empty());
    name.map(|text| Token { text, ..token })
        .ok_or_else(|| token.error(format!("expected '%name', found '{}'", token.text)))
}

fn enumerant(kind: OperandKind, token: Token<'_>) -> Result<u32> {
    let value = enumerants::parse(kind, token.text).or_else(|| token.word().ok());
    value.ok_or_else(|| token.error(format!("'{}' is not a value of {kind:?}", token.text)))
}

fn unknown_instruction(token: Token<'_>) -> AssemblyError {
    let name = token.text.strip_prefix("Op").unwrap_or(token.text);
    let distances = grammar::all().map(|syntax| (strsim::levenshtein(syntax.opname, name), syntax.opname));
    match distances.min().filter(|&(distance, _)| distance <= name.len() / 3) {
        Some((_, closest)) => {
            token.error(format!("unknown instruction '{}'; the closest is 'Op{closest}'", token.text))
        }
        None => token.error(format!("expected an instruction, found '{}'", token.text)),
    }
}
