//! The evaluator's entry: from a kind of node to the feature that handles it.

use dashu_int::IBig;

use crate::pool::{Float, Type, Value, ValueKind};
use crate::sema::values::places::{Intent, Place};
use crate::sema::{Body, Exit, Hint, Operand, Outcome};
use crate::syntax::ast::{Expr, NodeKind};

/// Whether the value of a node is that of one of its branches, which then get its hint.
pub fn forwards_hint(node: Expr) -> bool {
    use NodeKind::*;
    matches!(
        node.kind,
        Block(_)
            | If(_)
            | Switch(_)
            | While(_)
            | For(_)
            | Orelse(..)
            | Catch(_)
            | Grouped(_)
            | Comptime(_)
            | Nosuspend(_)
    )
}

/// Whether the branches of a node act on its hint for it. Those under `comptime` cannot make code.
pub fn passes_on(node: Expr) -> bool {
    forwards_hint(node) && !matches!(node.kind, NodeKind::Comptime(_))
}

impl<'a> Body<'_, 'a> {
    /// The value of an expression, which need not have the type that `hint` asks for.
    pub fn evaluate(&mut self, node: Expr<'a>, hint: Hint<'a>) -> Outcome {
        let outer = std::mem::replace(&mut self.here, node.span);
        let mut result = match hint {
            Hint::Reference(pointer) if !forwards_hint(node) => self.address_of(node, pointer),
            Hint::Location(location) if !self.uses_location(node, location) => self
                .dispatch(node, Hint::Type(location.ty))
                .and_then(|operand| self.deliver(location, operand.at(node.span))),
            Hint::Items(recipients) if !passes_on(node) => self.destructured(node, recipients),
            Hint::Choice(choice) if !passes_on(node) => {
                self.locate(node, Intent::ReadLater).and_then(|place| self.alternative(choice, place))
            }
            _ => self.dispatch(node, hint),
        };
        // The innermost expression that exhausts the budget gets the error, whatever it made of its result.
        if let Err(exhausted) = self.pool.budget.spend(1) {
            self.query().report_exhaustion();
            result = Err(exhausted.into());
        }
        if self.frame.is_indexed {
            self.explore_rest(node, result.is_err());
        }
        self.here = outer;
        Ok(result?.at(node.span))
    }

    fn dispatch(&mut self, node: Expr<'a>, hint: Hint<'a>) -> Outcome {
        match node.kind {
            NodeKind::Invalid => self.fail_as_broken(),
            NodeKind::Integer(integer) => Ok(self.integer(Type::COMPTIME_INT, integer)),
            NodeKind::BigInteger { digits, radix } => self.big_integer_literal(digits, radix),
            NodeKind::Float(text) => self.float_literal(text),
            NodeKind::String(bytes) => {
                let string = self.pool.string(bytes);
                Ok(self.known(string))
            }
            NodeKind::EnumLiteral(name) => self.enum_literal(name, hint),
            NodeKind::ErrorValue(name) => Ok(self.error_literal(name.text)),
            NodeKind::Unreachable => self.reach_unreachable(),
            NodeKind::Grouped(inner) | NodeKind::Nosuspend(inner) => self.evaluate(inner, hint),
            NodeKind::Identifier { .. }
            | NodeKind::Field(..)
            | NodeKind::Index(..)
            | NodeKind::Dereference(_)
            | NodeKind::Unwrap(_) => {
                let place = self.locate(node, Intent::Read)?;
                self.read(place)
            }
            NodeKind::AddressOf(operand) => self.evaluate(operand, Hint::Reference(hint.ty())),
            NodeKind::Unary(operator, operand) => self.unary(operator, operand),
            NodeKind::Binary(operator, left, right) => self.binary_expression(operator, left, right),
            NodeKind::And(left, right) => self.short_circuit(left, right, false),
            NodeKind::Or(left, right) => self.short_circuit(left, right, true),
            NodeKind::Orelse(optional, fallback) => self.orelse(optional, fallback, hint),
            NodeKind::Catch(catch) => self.catch(catch, hint),
            NodeKind::Try(operand) => {
                let place = self.try_place(operand, Intent::Read, hint)?;
                self.read(place)
            }
            NodeKind::Slice(slice) => self.slice_expression(slice),
            NodeKind::Call(callee, arguments) => self.call_expression(callee, arguments, hint),
            NodeKind::BuiltinCall(builtin, arguments) => self.builtin(node, builtin, arguments, hint),
            NodeKind::StructInit(ty, fields) => self.struct_initializer(node, ty, fields, hint),
            NodeKind::ArrayInit(ty, items) => self.array_initializer(ty, items, hint),
            NodeKind::Assembly(assembly) => self.assembly(assembly),

            NodeKind::Block(block) => self.block(node, block, hint),
            NodeKind::If(syntax) => self.if_expression(node, syntax, hint),
            NodeKind::While(syntax) => self.while_loop(node, syntax, hint),
            NodeKind::For(syntax) => self.for_loop(node, syntax, hint),
            NodeKind::Switch(syntax) => self.switch_expression(node, syntax, hint),
            NodeKind::Break(_, value) | NodeKind::Continue(_, value) => {
                self.jump(node, value).inspect_err(|&exit| self.note_jump(exit))
            }
            NodeKind::Return(value) => self.return_expression(value).inspect_err(|&exit| self.note_jump(exit)),
            NodeKind::Comptime(inner) => self.comptime_expression(inner, hint),
            NodeKind::Suspend(_) | NodeKind::Resume(_) | NodeKind::AnyframeType(_) => {
                self.fail("Zig has no asynchronous functions at present")
            }

            NodeKind::Variable(variable) => self.local_variable(variable).map(|()| self.void()),
            NodeKind::Assign(None, target, value) => self.assign(target, value).map(|()| self.void()),
            NodeKind::Assign(Some(operator), target, value) => {
                self.update(operator, target, value).map(|()| self.void())
            }
            NodeKind::Destructure(syntax) => self.destructure(syntax).map(|()| self.void()),
            NodeKind::Defer(_) | NodeKind::Errdefer(_) => self.fail("'defer' must be a statement of a block"),

            NodeKind::Container(container) => self.container_expression(node.id, container),
            NodeKind::OptionalType(_)
            | NodeKind::ErrorUnionType(..)
            | NodeKind::ArrayType(_)
            | NodeKind::PointerType(_)
            | NodeKind::FunctionType(_)
            | NodeKind::ErrorSetType(_) => {
                let ty = self.type_expression(node)?;
                Ok(self.type_operand(ty))
            }
        }
    }

    /// Gives a value that has no place of its own to a context whose hint may be binding.
    pub fn yield_value(&mut self, operand: Operand, hint: Hint<'a>) -> Outcome {
        self.yield_place(Place::Value(operand), hint)
    }

    /// The same for what a place holds.
    pub fn yield_place(&mut self, place: Place, hint: Hint<'a>) -> Outcome {
        match hint {
            Hint::Reference(_) => self.address(place),
            Hint::Choice(choice) => self.alternative(choice, place),
            Hint::Location(location) => self.read(place).and_then(|operand| self.deliver(location, operand)),
            Hint::Items(recipients) => self.read(place).and_then(|whole| self.distribute(whole, recipients)),
            Hint::None | Hint::Type(_) | Hint::Discard => self.read(place),
        }
    }

    fn big_integer_literal(&mut self, digits: &str, radix: u8) -> Outcome {
        self.check_integer_bits(digits.len() * radix.ilog2() as usize)?;
        self.count_digits(digits.len())?;
        let integer = IBig::from_str_radix(digits, radix.into()).or_else(|_| self.fail("this is not an integer"))?;
        Ok(self.integer(Type::COMPTIME_INT, integer))
    }

    fn float_literal(&mut self, text: &str) -> Outcome {
        self.count_digits(text.len())?;
        let Some(float) = Float::parse(text) else { return self.fail("this is not a number") };
        self.count_digits(float.exponent().unsigned_abs() as usize)?;
        let value = self.pool.value(Type::COMPTIME_FLOAT, ValueKind::Float(float));
        Ok(self.known(value))
    }

    fn comptime_expression(&mut self, inner: Expr<'a>, hint: Hint<'a>) -> Outcome {
        let operand = self.comptime_if(true, |this| this.evaluate(inner, hint))?;
        self.require_known(operand, "the operand of 'comptime'")?;
        Ok(operand)
    }

    /// Evaluates with a result type, and coerces to it.
    pub fn evaluate_as(&mut self, node: Expr<'a>, ty: Type) -> Outcome {
        if let NodeKind::Integer(literal) = node.kind
            && let Ok(small) = i64::try_from(literal)
            && self.pool.as_int(ty).is_some_and(|int| int.holds_small(small))
        {
            let value = self.pool.value(ty, ValueKind::Int(small));
            return Ok(self.known(value).at(node.span));
        }
        let operand = self.evaluate(node, Hint::Type(ty))?;
        self.coerce(operand, ty)
    }

    /// Evaluates, and coerces to `ty` if there is one.
    pub fn evaluate_to(&mut self, node: Expr<'a>, ty: Option<Type>) -> Outcome {
        match ty {
            Some(ty) => self.evaluate_as(node, ty),
            None => self.evaluate(node, Hint::None),
        }
    }

    /// A comptime value that is not `undefined`.
    pub fn evaluate_defined(&mut self, node: Expr<'a>, ty: Type) -> Outcome<Value> {
        let value = self.evaluate_constant(node, ty)?;
        if self.pool.is_undefined(value) { self.fail_undefined(node.span) } else { Ok(value) }
    }

    /// Evaluates an expression that must be a type, at comptime.
    pub fn evaluate_type(&mut self, node: Expr<'a>) -> Outcome<Type> {
        let value = self.evaluate_defined(node, Type::TYPE)?;
        Ok(self.pool.as_type(value).expect("a defined type"))
    }

    /// A comptime integer of an unsigned type of at most 64 bits.
    pub fn evaluate_unsigned(&mut self, node: Expr<'a>, ty: Type) -> Outcome<u64> {
        let value = self.evaluate_defined(node, ty)?;
        Ok(self.pool.as_u64(value).expect("a defined integer of at most 64 bits"))
    }

    /// A comptime string.
    pub fn evaluate_text(&mut self, node: Expr<'a>) -> Outcome<&'a str> {
        let string = self.evaluate_defined(node, Type::STRING)?;
        self.at(node.span, |this| this.text(string))
    }

    /// `@TypeOf`
    pub fn type_of(&mut self, arguments: &[Expr<'a>]) -> Outcome<Type> {
        if arguments.is_empty() {
            return self.fail("'@TypeOf' takes at least one argument");
        }
        self.hypothetically(|this| {
            let operands = arguments.iter().map(|argument| match this.evaluate(argument, Hint::None) {
                Err(Exit::Diverged | Exit::Jump(_)) => Ok(Operand::placeholder(Type::NORETURN, argument.span)),
                result => result,
            });
            let operands = operands.collect::<Outcome<Vec<_>>>()?;
            this.peer_type(&operands)
        })
    }

    /// Evaluates at comptime, and coerces to `ty`.
    pub fn evaluate_constant(&mut self, node: Expr<'a>, ty: Type) -> Outcome<Value> {
        let operand = self.comptime_if(true, |this| {
            let operand = this.evaluate(node, Hint::Type(ty))?;
            this.require_known(operand, "this expression")?;
            this.coerce(operand, ty)
        })?;
        self.require_known(operand, "this expression")
    }

    /// Accounts for reading the digits of a number, which takes time in proportion to their square.
    fn count_digits(&mut self, digits: usize) -> Outcome<()> {
        Ok(self.pool.budget.spend((digits as u64).pow(2) / 4096 + digits as u64)?)
    }
}
