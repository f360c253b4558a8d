//! Splits an instruction into operands, which tells its ids from its literals.

use std::num::NonZeroU8;
use std::sync::OnceLock;

use rspirv::spirv::Op;
use rustc_hash::{FxHashMap, FxHashSet};

use super::grammar::{self, DENSE_OPCODES, ExtendedSet, LogicalOperand, OperandKind, OperandQuantifier, Syntax};
use super::{Instruction, Module, Section, enumerants};

/// Where one operand lies in [`Instruction::words`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand {
    /// `None` for words that the grammar does not account for. Never a pair: its halves are separate operands.
    pub kind: Option<OperandKind>,
    pub start: usize,
    pub end: usize,
}

/// Why an instruction does not fit its grammar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Malformed {
    MissingOperand,
    UnterminatedString,
}

/// What the meaning of operands depends on, besides the instruction itself.
#[derive(Debug, Default)]
pub struct OperandReader {
    sets: FxHashMap<u32, ExtendedSet>,
    /// The selectors of switches whose literals take two words.
    wide_selectors: FxHashSet<u32>,
}

impl OperandReader {
    pub fn new(module: &Module) -> Self {
        let imports = module.all(Section::Imports, Op::ExtInstImport);
        let sets = imports.filter_map(|import| Some((import.result()?, ExtendedSet::from_name(&import.string(1).0))));
        Self { sets: sets.collect(), wide_selectors: wide_selectors(module) }
    }

    /// The set that an `OpExtInstImport` with this id names.
    pub fn set(&self, id: u32) -> ExtendedSet {
        self.sets.get(&id).copied().unwrap_or(ExtendedSet::Other)
    }

    /// Visits the operands in order. Together they cover every word but the first.
    pub fn walk(&self, instruction: Instruction<'_>, visit: impl FnMut(Operand)) -> Result<(), Malformed> {
        let mut walk = Walk { reader: self, instruction, words: instruction.words(), position: 1, visit };
        if let Some(syntax) = instruction.syntax() {
            walk.operands(syntax.operands)?;
        }
        // Whatever an unknown enumerant takes, in these instructions it is an id.
        let takes_ids = instruction.is(Op::DecorateId) || instruction.is(Op::ExecutionModeId);
        while !walk.is_done() {
            walk.take(takes_ids.then_some(OperandKind::IdRef), 1)?;
        }
        Ok(())
    }

    /// Visits the position in [`Instruction::words`] of every id, the result included.
    #[inline]
    pub fn walk_ids(&self, instruction: Instruction<'_>, mut visit: impl FnMut(usize)) -> Result<(), Malformed> {
        if let Some(count) = leading_ids(instruction) {
            (1..=count).for_each(visit);
            return Ok(());
        }
        self.walk(instruction, |operand| {
            if operand.kind.is_some_and(grammar::is_id) {
                visit(operand.start);
            }
        })
    }
}

/// Where the ids of an instruction are, as far as its opcode says.
#[derive(Clone, Copy)]
pub struct Shape {
    /// The position of the result in [`Instruction::words`].
    pub result: Option<NonZeroU8>,
    /// How many ids the operands start with.
    leading: u8,
    rest: Rest,
}

/// What follows the leading ids.
#[derive(Clone, Copy)]
enum Rest {
    Numbers,
    Ids,
    PairsOfIds,
    Mixed,
}

impl Shape {
    /// `None` for an unknown opcode.
    #[inline]
    pub fn of(instruction: Instruction<'_>) -> Option<Self> {
        static KNOWN: [OnceLock<Option<Shape>>; DENSE_OPCODES] = [const { OnceLock::new() }; _];
        let find = || instruction.syntax().map(Self::new);
        KNOWN.get(instruction.opcode() as usize).map_or_else(find, |shape| *shape.get_or_init(find))
    }

    fn new(syntax: &Syntax) -> Self {
        use OperandKind::{IdRef, LiteralInteger, PairIdRefIdRef};
        use OperandQuantifier::{One, ZeroOrMore};
        let is_one_id = |operand: &&LogicalOperand| operand.quantifier == One && grammar::is_id(operand.kind);
        let leading = syntax.operands.iter().take_while(is_one_id).count();
        let rest = match syntax.operands[leading..] {
            [] | [LogicalOperand { kind: LiteralInteger, quantifier: ZeroOrMore }] => Rest::Numbers,
            [LogicalOperand { kind: IdRef, quantifier: ZeroOrMore }] => Rest::Ids,
            [LogicalOperand { kind: PairIdRefIdRef, quantifier: ZeroOrMore }] => Rest::PairsOfIds,
            _ => Rest::Mixed,
        };
        let (has_type, has_result) = grammar::result_shape(syntax);
        Self { result: NonZeroU8::new(u8::from(has_type) + u8::from(has_result)), leading: leading as u8, rest }
    }
}

/// How many ids start a well-formed instruction, if only plain numbers follow them. Most instructions are like that.
#[inline]
fn leading_ids(instruction: Instruction<'_>) -> Option<usize> {
    let (shape, length) = (Shape::of(instruction)?, instruction.operands().len());
    let rest = length.checked_sub(shape.leading.into())?;
    match shape.rest {
        Rest::Numbers => Some(shape.leading.into()),
        Rest::Ids => Some(length),
        Rest::PairsOfIds if rest % 2 == 0 => Some(length),
        Rest::PairsOfIds | Rest::Mixed => None,
    }
}

fn wide_selectors(module: &Module) -> FxHashSet<u32> {
    let integers = module.all(Section::Globals, Op::TypeInt);
    let wide_types: FxHashSet<u32> =
        integers.filter(|ty| ty.operands().get(1) > Some(&32)).filter_map(Instruction::result).collect();
    if wide_types.is_empty() {
        return FxHashSet::default();
    }
    let switches = module.all(Section::Functions, Op::Switch);
    let selectors: FxHashSet<u32> = switches.filter_map(|switch| switch.operands().first().copied()).collect();
    if selectors.is_empty() {
        return selectors;
    }
    let is_wide = |value: &Instruction<'_>| value.result_type().is_some_and(|ty| wide_types.contains(&ty));
    module.instructions().filter(is_wide).filter_map(Instruction::result).filter(|id| selectors.contains(id)).collect()
}

struct Walk<'a, Visit> {
    reader: &'a OperandReader,
    instruction: Instruction<'a>,
    words: &'a [u32],
    position: usize,
    visit: Visit,
}

impl<Visit: FnMut(Operand)> Walk<'_, Visit> {
    fn is_done(&self) -> bool {
        self.position == self.words.len()
    }

    /// Visits the next `length` words as one operand, and returns the first.
    #[inline]
    fn take(&mut self, kind: Option<OperandKind>, length: usize) -> Result<u32, Malformed> {
        let (start, end) = (self.position, self.position + length);
        if end > self.words.len() {
            return Err(Malformed::MissingOperand);
        }
        self.position = end;
        (self.visit)(Operand { kind, start, end });
        Ok(self.words[start])
    }

    fn operands(&mut self, operands: &[LogicalOperand]) -> Result<(), Malformed> {
        for operand in operands {
            let mut is_required = operand.quantifier == OperandQuantifier::One;
            while is_required || !self.is_done() {
                if grammar::is_id(operand.kind) {
                    self.take(Some(operand.kind), 1)?;
                } else {
                    self.non_id(operand.kind)?;
                }
                is_required = false;
                if operand.quantifier != OperandQuantifier::ZeroOrMore {
                    break;
                }
            }
        }
        Ok(())
    }

    fn non_id(&mut self, kind: OperandKind) -> Result<(), Malformed> {
        use OperandKind::{IdRef, LiteralInteger};
        let rest = &self.words[self.position..];
        match kind {
            OperandKind::LiteralString => {
                let last = rest.iter().position(|word| word.to_le_bytes().contains(&0));
                self.take(Some(kind), last.ok_or(Malformed::UnterminatedString)? + 1).map(drop)
            }
            OperandKind::LiteralContextDependentNumber => self.take(Some(kind), rest.len().max(1)).map(drop),
            OperandKind::PairLiteralIntegerIdRef => {
                let is_wide = self.reader.wide_selectors.contains(&self.words[1]);
                self.take(Some(OperandKind::LiteralContextDependentNumber), 1 + usize::from(is_wide))?;
                self.take(Some(IdRef), 1).map(drop)
            }
            OperandKind::PairIdRefLiteralInteger => self.pair(IdRef, LiteralInteger),
            OperandKind::PairIdRefIdRef => self.pair(IdRef, IdRef),
            OperandKind::LiteralExtInstInteger => self.extended_instruction(),
            OperandKind::LiteralSpecConstantOpInteger => {
                let opcode = self.take(Some(kind), 1)?;
                let is_nested = opcode == self.instruction.opcode();
                match grammar::by_opcode(opcode) {
                    Some(inner) if !is_nested && grammar::result_shape(inner).0 => self.operands(&inner.operands[2..]),
                    _ => Ok(()),
                }
            }
            _ if enumerants::is_mask(kind) => {
                let mask = self.take(Some(kind), 1)?;
                enumerants::bits(mask).try_for_each(|bit| self.operands(&enumerants::parameters(kind, bit)))
            }
            _ => {
                let value = self.take(Some(kind), 1)?;
                self.operands(&enumerants::parameters(kind, value))
            }
        }
    }

    fn pair(&mut self, first: OperandKind, second: OperandKind) -> Result<(), Malformed> {
        self.take(Some(first), 1)?;
        self.take(Some(second), 1).map(drop)
    }

    fn extended_instruction(&mut self) -> Result<(), Malformed> {
        let set = self.reader.set(self.words[self.position - 1]);
        let number = self.take(Some(OperandKind::LiteralExtInstInteger), 1)?;
        // GLSL.std.450 takes ids only, so its common case needs no search.
        if set != ExtendedSet::Glsl
            && let Some(syntax) = set.by_number(number)
        {
            self.operands(syntax.operands)?;
        }
        self.operands(&[LogicalOperand { kind: OperandKind::IdRef, quantifier: OperandQuantifier::ZeroOrMore }])
    }
}
