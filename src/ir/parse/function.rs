//! Functions, their regions, and the operands of instructions.

use rustc_hash::FxHashMap;

use super::Parser;
use super::tokens::Parsed;
use super::types::bits;
use crate::index::Table;
use crate::ir::{FloatMode, Function, Instruction, Op, Parameter, RegionId, Type, ValueId, Values};
use crate::named::Named;

impl Parser<'_> {
    pub fn function(&mut self) -> Parsed<()> {
        let (span, name) = (self.tokens.span(), self.tokens.take().into());
        let mut parameters = Vec::new();
        self.tokens.expect("(")?;
        while self.tokens.has_item_before(")") {
            parameters.push(Parameter::new("", self.ty()?));
        }
        let (result, is_noinline) = (self.ty()?, self.tokens.accept("noinline"));
        let (instructions, regions) = (Table::default(), Table::default());
        let mut function = Function { name, parameters, result, body: None, is_noinline, instructions, regions, span };
        if self.tokens.peek() == "{" {
            let (names, floating) = Default::default();
            function.body = Some(BodyParser { parser: self, function: &mut function, names, floating }.region()?);
        }
        self.module.functions.push(function);
        Ok(())
    }
}

pub struct BodyParser<'p, 't> {
    pub parser: &'p mut Parser<'t>,
    function: &'p mut Function,
    names: FxHashMap<&'t str, ValueId>,
    /// Equal values that float are one instruction, as they are after the optimiser.
    floating: FxHashMap<(Op, Type), ValueId>,
}

impl BodyParser<'_, '_> {
    pub fn region(&mut self) -> Parsed<RegionId> {
        let region = self.function.regions.push(Vec::new());
        self.parser.tokens.expect("{")?;
        self.parser.tokens.skip_empty_lines();
        while !self.parser.tokens.accept("}") {
            let value = self.instruction()?;
            self.function.regions[region].push(value);
            self.parser.tokens.expect("\n")?;
            self.parser.tokens.skip_empty_lines();
        }
        Ok(region)
    }

    fn instruction(&mut self) -> Parsed<ValueId> {
        let span = self.parser.tokens.span();
        let (value, ty) = if self.parser.tokens.peek() == "%" {
            let value = self.named_value()?;
            let ty = if self.parser.tokens.accept(":") { self.parser.ty()? } else { Type::Void };
            self.parser.tokens.expect("=")?;
            (value, ty)
        } else {
            (self.placeholder(), Type::Void)
        };
        let float_mode = FloatMode::from_name(self.parser.tokens.peek());
        if float_mode.is_some() {
            self.parser.tokens.take();
        }
        let (op, float_mode) = (self.operation()?, float_mode.unwrap_or(FloatMode::Fused));
        self.function.instructions[value] = Instruction { op, ty, float_mode, span };
        Ok(value)
    }

    /// An instruction that is yet to be read.
    fn placeholder(&mut self) -> ValueId {
        self.function.create(Op::Unreachable, Type::Void, self.parser.tokens.span())
    }

    pub fn named_value(&mut self) -> Parsed<ValueId> {
        self.parser.tokens.expect("%")?;
        let name = self.parser.tokens.take();
        if !self.names.contains_key(name) {
            let value = self.placeholder();
            self.names.insert(name, value);
        }
        Ok(self.names[name])
    }

    /// Takes the comma before it too.
    pub fn operand(&mut self) -> Parsed<ValueId> {
        self.parser.tokens.accept(",");
        if self.parser.tokens.peek() == "%" {
            return self.named_value();
        }
        let (op, ty) = self.floating_value()?;
        let span = self.parser.tokens.span();
        Ok(*self.floating.entry((op.clone(), ty)).or_insert_with(|| self.function.create(op, ty, span)))
    }

    /// All that are left on the line.
    pub fn operands(&mut self) -> Parsed<Values> {
        let mut operands = Values::new();
        while self.parser.tokens.peek() != "\n" {
            operands.push(self.operand()?);
        }
        Ok(operands)
    }

    fn floating_value(&mut self) -> Parsed<(Op, Type)> {
        let parser = &mut *self.parser;
        if parser.tokens.accept("$") {
            let index: u32 = parser.tokens.number()?;
            let Some(parameter) = self.function.parameters.get(index as usize) else {
                return parser.tokens.fail("there is no such parameter");
            };
            Ok((Op::Parameter(index), parameter.ty))
        } else if parser.tokens.accept("@") {
            let global = parser.global_name()?;
            Ok((Op::Global(global), Type::Pointer(parser.module.globals[global].space, None)))
        } else if parser.tokens.accept("const") {
            let ty = parser.ty()?;
            Ok((Op::Constant(parser.constant(ty)?), ty))
        } else {
            let ty = parser.ty()?;
            Ok((self.literal(ty)?, ty))
        }
    }

    fn literal(&mut self, ty: Type) -> Parsed<Op> {
        let tokens = &mut self.parser.tokens;
        if tokens.accept("undefined") {
            Ok(Op::Undefined)
        } else if tokens.accept("$") {
            Ok(Op::Parameter(tokens.number()?))
        } else if tokens.accept("{") {
            self.aggregate()
        } else {
            Ok(Op::Bits(tokens.take_as("a constant", |word| bits(ty, word)?.try_into().ok())?))
        }
    }

    fn aggregate(&mut self) -> Parsed<Op> {
        let mut parts = Values::new();
        while self.parser.tokens.has_item_before("}") {
            if parts.len() == 1 && self.parser.tokens.accept("...") {
                self.parser.tokens.expect("}")?;
                return Ok(Op::Splat(parts[0]));
            }
            parts.push(self.operand()?);
        }
        Ok(Op::Construct(parts))
    }
}
