//! The functions of `std/intrinsic.zig`, through which the library reaches the table of intrinsics.

use smallvec::SmallVec;

use crate::gpu::Intrinsic;
use crate::gpu::intrinsics::{Effect, ImageOption, Opcode, Rest, Rule};
use crate::ir::{self, Mismatch, Op, Values};
use crate::named::{Named, named_enum};
use crate::pool::{DeclarationId, Pointer, Type, Value, ValueKind};
use crate::sema::language::calls::Argument;
use crate::sema::values::places::Place;
use crate::sema::{Body, Hint, Operand, Outcome};
use crate::syntax::ast::NodeKind;

named_enum! {
    enum Primitive {
        IsZspv "isZspv",
        Exists "exists",
        Emit "emit",
        Runtime "runtime",
        External "external",
        Opaque "Opaque",
        Variable "variable",
        IsComptimeOnly "isComptimeOnly",
        TextNumber "textNumber",
        HasReport "hasReport",
        MakesChecks "makesChecks",
        UseReport "useReport",
        TestWorkgroup "testWorkgroup",
    }
}

type Operands = SmallVec<[Operand; 4]>;

impl<'a> Body<'_, 'a> {
    /// A call of a function of `std/intrinsic.zig`, whose body is only for native Zig.
    pub fn call_primitive(&mut self, function: DeclarationId, arguments: &[Argument<'a>]) -> Outcome {
        let name = self.program.declarations[function].syntax.name().map_or("", |name| name.text);
        match (Primitive::from_name(name), arguments) {
            (Some(Primitive::IsZspv), []) => Ok(self.boolean(true)),
            (Some(Primitive::Exists), &[intrinsic, subject]) => {
                let (intrinsic, subject) = (self.named_argument(intrinsic)?, self.type_argument(subject)?);
                let exists = !self.frame.is_comptime && self.target_has(intrinsic, subject)?;
                Ok(self.boolean(exists))
            }
            (Some(Primitive::Emit), &[intrinsic, result, operands]) => {
                let (intrinsic, result) = (self.named_argument(intrinsic)?, self.type_argument(result)?);
                let operands = self.intrinsic_operands(intrinsic, operands)?;
                self.emit_intrinsic(intrinsic, &operands, result)
            }
            (Some(Primitive::Runtime), &[ty, value]) => {
                let ty = self.type_argument(ty)?;
                let operand = self.argument(value, Some(ty), false)?;
                if self.frame.is_comptime {
                    return Ok(operand);
                }
                let id = self.runtime(operand)?;
                self.operand_from(id, ty)
            }
            (Some(Primitive::External), &[Argument::Written(ty), Argument::Written(options), qualifiers]) => {
                let qualifiers = self.known_argument(qualifiers).and_then(|value| self.read_qualifiers(value))?;
                self.external_variable(ty, options, qualifiers)
            }
            (Some(Primitive::Opaque), &[kind, options]) => {
                let (kind, options) = (self.named_argument(kind)?, self.known_argument(options)?);
                let ty = self.library_type(kind, options)?;
                let value = self.pool.type_value(ty);
                Ok(self.known(value))
            }
            (Some(Primitive::Variable), &[ty]) => {
                let ty = self.type_argument(ty)?;
                self.require_runtime()?;
                self.runtime_local("", Pointer::to(ty))
            }
            (Some(Primitive::IsComptimeOnly), &[ty]) => {
                let ty = self.type_argument(ty)?;
                let answer = self.is_comptime_only(ty)?;
                Ok(self.boolean(answer))
            }
            (Some(Primitive::TextNumber), &[text]) => {
                let text = self.argument(text, None, true)?;
                let text = self.read_string(text.value().expect("a comptime argument"))?;
                let number = self.query().intern_text(text);
                Ok(self.integer(Type::U32, number))
            }
            (Some(Primitive::HasReport), []) => Ok(self.boolean(self.program.has_report() && !self.frame.is_comptime)),
            (Some(Primitive::MakesChecks), []) => Ok(self.boolean(self.program.makes_checks())),
            (Some(Primitive::UseReport), []) => {
                self.program.sites.has_prints = true;
                Ok(self.void())
            }
            (Some(Primitive::TestWorkgroup), &[size]) => self.test_workgroup(size),
            _ => self.fail(format!("the compiler has no '{name}' that takes these arguments")),
        }
    }

    fn test_workgroup(&mut self, size: Argument<'a>) -> Outcome {
        const MAX_INVOCATIONS: u64 = 1024;
        let (Some(instance), true) = (self.instance, self.program.is_testing()) else {
            return self.fail("only a test can ask for a workgroup");
        };
        let extents = self.tuple_items(size)?;
        let extents = std::array::from_fn(|axis| self.known_u64(extents[axis]).unwrap_or(0) as u32);
        if !(1..=MAX_INVOCATIONS)
            .contains(&extents.iter().fold(1, |all: u64, &extent| all.saturating_mul(extent.into())))
        {
            return self.fail(format!("a test's workgroup has from 1 to {MAX_INVOCATIONS} invocations"));
        }
        let function = self.query().ir_function(instance)?;
        self.program.tests.workgroups.push((function, extents));
        Ok(self.void())
    }

    /// The variant that an enum literal names.
    fn named_argument<T: Named>(&mut self, argument: Argument<'a>) -> Outcome<T> {
        let operand = self.argument(argument, None, true)?;
        let Some(ValueKind::EnumLiteral(name)) = operand.value().map(|value| self.pool.get(value)) else {
            return self.fail_expected(operand.span, "an enum literal", operand.ty);
        };
        match T::from_name(name) {
            Some(variant) => Ok(variant),
            None => self.fail_at(operand.span, format!("the compiler has no '.{name}'")),
        }
    }

    fn known_argument(&mut self, argument: Argument<'a>) -> Outcome<Value> {
        let operand = self.comptime_if(true, |this| this.argument(argument, None, true))?;
        self.require_defined(operand, "these options")
    }

    fn type_argument(&mut self, argument: Argument<'a>) -> Outcome<Type> {
        let operand = self.comptime_if(true, |this| this.argument(argument, None, true))?;
        self.read_type(Place::Value(operand))
    }

    /// Whether one instruction of the target does the intrinsic for a subject of this type.
    fn target_has(&mut self, intrinsic: Intrinsic, subject: Type) -> Outcome<bool> {
        let os = self.program.target.os;
        if intrinsic.row().signature.subject().is_none() {
            return Ok(intrinsic.opcode(os, None).is_some());
        }
        if !self.pool.is_number(self.pool.scalar_of(subject)) {
            return Ok(false);
        }
        Ok(match self.lower_type(subject)? {
            ir::Type::Scalar(lane) => intrinsic.opcode(os, Some(lane)).is_some(),
            // OpenCL's library is called for one lane at a time.
            ir::Type::Vector(lane, 2..=4) => {
                !matches!(intrinsic.opcode(os, Some(lane)), None | Some(Opcode::OpenCl(_)))
            }
            _ => false,
        })
    }

    /// The items of a tuple as the IR takes them. Those of type `void` are left out.
    fn intrinsic_operands(&mut self, intrinsic: Intrinsic, tuple: Argument<'a>) -> Outcome<Operands> {
        let signature = &intrinsic.row().signature;
        let mut operands = Operands::new();
        for item in self.tuple_items(tuple)? {
            match (signature.operands.get(operands.len()), signature.rest) {
                _ if item.ty == Type::VOID => {}
                (Some(Rule::Text), _) => operands.push(self.text_operand(item)?),
                (None, Rest::ImageOptions) => self.add_image_options(item, &mut operands)?,
                _ if item.ty == Type::COMPTIME_INT => operands.push(self.coerce(item, Type::U32)?),
                _ => operands.push(item),
            }
        }
        Ok(operands)
    }

    /// A tuple that is written out is never built, since no struct can hold an image.
    fn tuple_items(&mut self, tuple: Argument<'a>) -> Outcome<Operands> {
        if let Argument::Written(node) = tuple
            && let NodeKind::ArrayInit(None, items) = node.kind
        {
            return items.iter().map(|item| self.evaluate(item, Hint::None)).collect();
        }
        let tuple = self.argument(tuple, None, false)?;
        self.unpack(tuple).map(Operands::from_vec)
    }

    /// The position of a string among the module's texts.
    fn text_operand(&mut self, string: Operand) -> Outcome {
        let string = self.coerce(string, Type::STRING)?;
        let string = self.require_defined(string, "this text")?;
        let text = self.text(string)?;
        let position = self.query().intern_text(text);
        Ok(self.integer(Type::U32, position))
    }

    /// Adds the mask and the values of the fields of a struct that name options and are not `void`.
    fn add_image_options(&mut self, options: Operand, operands: &mut Operands) -> Outcome<()> {
        let (mut mask, first) = (0, operands.len());
        for option in ImageOption::ALL {
            let Some(field) = self.find_field(options.ty, option.name())? else { continue };
            let value = self.extract(options, field as u64)?;
            if value.ty != Type::VOID {
                mask |= option.bit();
                operands.push(value);
            }
        }
        if mask != 0 {
            operands.insert(first, self.integer(Type::U32, mask));
        }
        Ok(())
    }

    fn emit_intrinsic(&mut self, intrinsic: Intrinsic, operands: &[Operand], result: Type) -> Outcome {
        self.require_runtime()?;
        let lowered = self.lower_type(result)?;
        self.check_intrinsic(intrinsic, operands, result)?;
        let values = operands.iter().map(|&operand| self.runtime(operand)).collect::<Outcome<Values>>()?;
        let id = self.emit(Op::Intrinsic(intrinsic, values), lowered)?;
        if intrinsic.row().effect == Effect::Ends {
            self.diverge(Op::Unreachable)
        } else {
            self.operand_from(id, result)
        }
    }

    /// Checks the operands and the result against the row, and that the target has an instruction for them.
    fn check_intrinsic(&mut self, intrinsic: Intrinsic, operands: &[Operand], result: Type) -> Outcome<()> {
        let mut arguments = SmallVec::<[ir::Argument; 4]>::new();
        for &operand in operands {
            let is_constant = operand.value().is_some_and(|value| !self.pool.has_undefined(value));
            let word = if operand.ty == Type::U32 { self.known_u64(operand).map(|word| word as u32) } else { None };
            arguments.push(ir::Argument { ty: self.lower_type(operand.ty)?, is_constant, word });
        }
        let (name, lowered, target) = (intrinsic.name(), self.lower_type(result)?, self.program.target);
        let subject = intrinsic.row().signature.subject().and_then(|position| arguments.get(position)?.ty.lane());
        let message = match ir::match_signature(&self.program.module, intrinsic, &arguments, lowered) {
            Ok(()) if intrinsic.opcode(target.os, subject).is_some() => return Ok(()),
            Ok(()) => format!("{} has no operation '{name}'", target.triple()),
            Err(Mismatch::Operand(position, rule)) if rule.is_constant() && !arguments[position].is_constant => {
                format!("the operation '{name}' needs a defined comptime value here")
            }
            Err(Mismatch::Operand(position, _)) => {
                format!("the operation '{name}' cannot take {}", self.show(operands[position].ty))
            }
            Err(Mismatch::Result(_)) => format!("the operation '{name}' cannot give {}", self.show(result)),
            Err(Mismatch::Count) => format!("the operation '{name}' cannot take {} operands", operands.len()),
            Err(Mismatch::Sample) => "a multisampled image, and no other, needs the number of a sample".into(),
        };
        self.fail(message)
    }
}
