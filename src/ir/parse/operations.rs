//! An instruction from its mnemonic on.

use super::function::BodyParser;
use super::tokens::Parsed;
use crate::index::Id;
use crate::ir::{
    Assembly, AssemblyInput, BinaryOperator, Case, Comparison, Local, Op, Switch, Template, UnaryOperator, ValueId,
};
use crate::named::Named;

impl BodyParser<'_, '_> {
    pub fn operation(&mut self) -> Parsed<Op> {
        let mnemonic = self.parser.tokens.take();
        if let Some(operator) = UnaryOperator::from_name(mnemonic) {
            Ok(Op::Unary(operator, self.operand()?))
        } else if let Some(operator) = BinaryOperator::from_name(mnemonic) {
            Ok(Op::Binary(operator, self.operand()?, self.operand()?))
        } else if let Some(comparison) = Comparison::from_name(mnemonic) {
            Ok(Op::Compare(comparison, self.operand()?, self.operand()?))
        } else if self.parser.tokens.accept("(") {
            self.with_immediates(mnemonic)
        } else {
            self.without_immediates(mnemonic)
        }
    }

    fn without_immediates(&mut self, mnemonic: &str) -> Parsed<Op> {
        Ok(match mnemonic {
            "multiply_add" => Op::MultiplyAdd(self.operand()?, self.operand()?, self.operand()?),
            "multiply_high" => Op::MultiplyHigh(self.operand()?, self.operand()?),
            "scale" => Op::Scale(self.operand()?, self.operand()?),
            "convert" => Op::Convert(self.operand()?),
            "bitcast" => Op::Bitcast(self.operand()?),
            "select" => Op::Select { condition: self.operand()?, if_true: self.operand()?, if_false: self.operand()? },
            "construct" => Op::Construct(self.operands()?),
            "splat" => Op::Splat(self.operand()?),
            "copy" => Op::Copy(self.operand()?),
            "reinterpret" => Op::Reinterpret(self.operand()?),
            "spill" => Op::Spill(self.operand()?),
            "cast" => Op::Cast(self.operand()?),
            "distance" => Op::Distance(self.operand()?, self.operand()?),
            "access" => Op::Access(self.operand()?, self.operands()?),
            "call_indirect" => Op::CallIndirect(self.operand()?, self.operands()?),
            "address_of" => Op::AddressOf(self.operand()?),
            "block" => Op::Block(self.region()?),
            "if" => Op::If { condition: self.operand()?, then: self.region()?, otherwise: self.region()? },
            "loop" => Op::Loop(self.region()?),
            "return" => Op::Return(self.operands()?.pop()),
            "abort" => Op::Abort,
            "unreachable" => Op::Unreachable,
            "phi" => Op::Phi,
            _ => return self.parser.tokens.fail(format!("{mnemonic:?} is no instruction without immediates")),
        })
    }

    /// Starts after the opening parenthesis. Fields are read in the order in which they are written here.
    fn with_immediates(&mut self, mnemonic: &str) -> Parsed<Op> {
        Ok(match mnemonic {
            "reduce" => Op::Reduce(self.last_name()?, self.operand()?),
            "wrap" => Op::Wrap { member: self.last_number()?, payload: self.operand()? },
            "extract" => {
                let index = self.last_number()?;
                Op::Extract(self.operand()?, index)
            }
            "insert" => Op::Insert { lane: self.last_number()?, vector: self.operand()?, value: self.operand()? },
            "shuffle" => {
                let lanes = self.numbers_before(")")?;
                Op::Shuffle(self.operand()?, self.operand()?, lanes.into())
            }
            "local" => Op::Local(Box::new(self.local()?)),
            "offset" => {
                let bytes = self.last_number()?;
                Op::Offset(self.operand()?, bytes)
            }
            "array_length" => Op::ArrayLength { stride: self.last_number()?, array: self.operand()? },
            "index" => Op::Index { stride: self.last_number()?, base: self.operand()?, index: self.operand()? },
            "load" => {
                Op::Load { is_volatile: self.volatile(), alignment: self.last_number()?, pointer: self.operand()? }
            }
            "store" => Op::Store {
                is_volatile: self.volatile(),
                alignment: self.last_number()?,
                pointer: self.operand()?,
                value: self.operand()?,
            },
            "atomic" => {
                let (is_volatile, operator) = (self.volatile(), self.parser.tokens.named()?);
                self.parser.tokens.expect(",")?;
                Op::Atomic {
                    operator,
                    is_volatile,
                    order: self.last_name()?,
                    pointer: self.operand()?,
                    operands: self.operands()?,
                }
            }
            "element" => {
                let pointee = self.last(|this| this.parser.ty())?;
                Op::Element { pointee, base: self.operand()?, index: self.operand()? }
            }
            "call" => Op::Call(self.last(|this| this.parser.function_name())?, self.operands()?),
            "intrinsic" => Op::Intrinsic(self.last_name()?, self.operands()?),
            "assembly" => self.assembly()?,
            "switch" => Op::Switch(Box::new(self.switch()?)),
            "break" => Op::Break { target: self.last(Self::named_value)?, value: self.operands()?.pop() },
            "continue" => Op::Continue(self.last(Self::named_value)?),
            "assign" => Op::Assign { phi: self.last(Self::named_value)?, value: self.operand()? },
            _ => return self.parser.tokens.fail(format!("{mnemonic:?} is no instruction with immediates")),
        })
    }

    fn volatile(&mut self) -> bool {
        self.parser.tokens.accept("volatile")
    }

    /// Reads the last immediate, and the parenthesis after it.
    fn last<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let immediate = read(self)?;
        self.parser.tokens.expect(")")?;
        Ok(immediate)
    }

    fn last_number<T: std::str::FromStr>(&mut self) -> Parsed<T> {
        self.last(|this| this.parser.tokens.number())
    }

    fn last_name<T: Named>(&mut self) -> Parsed<T> {
        self.last(|this| this.parser.tokens.named())
    }

    fn numbers_before<T: std::str::FromStr>(&mut self, closer: &str) -> Parsed<Vec<T>> {
        let mut numbers = Vec::new();
        while self.parser.tokens.has_item_before(closer) {
            numbers.push(self.parser.tokens.number()?);
        }
        Ok(numbers)
    }

    fn local(&mut self) -> Parsed<Local> {
        let name = self.parser.tokens.string()?;
        self.parser.tokens.expect(",")?;
        let ty = self.parser.ty()?;
        self.parser.tokens.expect(",")?;
        Ok(Local::new(&name, ty, self.last_number()?))
    }

    fn switch(&mut self) -> Parsed<Switch> {
        let mut lists = Vec::new();
        while self.parser.tokens.has_item_before(")") {
            self.parser.tokens.expect("[")?;
            lists.push(self.numbers_before("]")?);
        }
        let (selector, mut cases) = (self.operand()?, Vec::new());
        for values in lists {
            cases.push(Case { values: values.into(), body: self.region()? });
        }
        Ok(Switch { selector, cases, default: self.region()? })
    }

    fn assembly(&mut self) -> Parsed<Op> {
        let text = self.parser.tokens.string()?;
        let template =
            self.parser.module.templates.push(Template { text, line_starts: Vec::new(), literals: Vec::new() });
        let mut assembly = Assembly { template, inputs: Vec::new(), output: None, is_volatile: false };
        while self.parser.tokens.has_item_before(")") {
            if self.parser.tokens.accept("volatile") {
                assembly.is_volatile = true;
            } else if self.parser.tokens.accept("output") {
                assembly.output = Some(self.parser.tokens.string()?);
            } else {
                assembly.inputs.push((self.parser.tokens.string()?, self.assembly_input()?));
            }
        }
        for (_, input) in &mut assembly.inputs {
            if let AssemblyInput::Value(value) | AssemblyInput::Pointer(value, _) = input {
                *value = self.operand()?;
            }
        }
        Ok(Op::Assembly(Box::new(assembly)))
    }

    /// The operand of a value or a pointer follows the immediates, so a stand-in takes its place until then.
    fn assembly_input(&mut self) -> Parsed<AssemblyInput> {
        let (parser, stand_in) = (&mut *self.parser, ValueId::from_index(0));
        parser.tokens.expect("=")?;
        Ok(match parser.tokens.take() {
            "value" => AssemblyInput::Value(stand_in),
            "pointer" => AssemblyInput::Pointer(stand_in, parser.ty()?),
            "type" => AssemblyInput::Type(parser.ty()?),
            "literal" => AssemblyInput::Literal,
            "function" => AssemblyInput::Function(parser.function_name()?),
            other => return parser.tokens.fail(format!("{other:?} is no kind of input")),
        })
    }
}
