//! From each `@builtin` to the feature that handles it, and the few that belong to no other.

use super::arithmetic::Division;
use super::place::Intent;
use super::{Exit, Hint, Operand, Outcome, Sema};
use crate::diagnostic::Error;
use crate::ir::{BinaryOperator, Op, UnaryOperator};
use crate::pool::{Rounding, Type, Value};
use crate::syntax::Builtin;
use crate::syntax::ast::Expr;

impl<'a> Sema<'a> {
    pub(super) fn builtin(
        &mut self,
        node: Expr<'a>,
        builtin: Builtin,
        arguments: &'a [Expr<'a>],
        hint: Hint<'a>,
    ) -> Outcome {
        use Builtin::*;
        match (builtin, arguments) {
            (As, [ty, value]) => {
                let ty = self.evaluate_type(ty)?;
                self.evaluate_as(value, ty)
            }
            (IntCast, [value]) => self.cast(builtin, value, hint, Self::int_cast),
            (Truncate, [value]) => self.cast(builtin, value, hint, Self::truncate),
            (FloatCast, [value]) => self.cast(builtin, value, hint, Self::float_cast),
            (FloatFromInt, [value]) => self.cast(builtin, value, hint, Self::float_from_int),
            (IntFromFloat, [value]) => self.cast(builtin, value, hint, Self::int_from_float),
            (BitCast, [value]) => self.cast(builtin, value, hint, Self::bit_cast_builtin),
            (EnumFromInt, [value]) => self.cast(builtin, value, hint, Self::enum_from_integer),
            (FromBackingInt, [value]) => self.with_backing_integer(value, hint),
            (ErrorCast, [value]) => {
                self.result_type(hint, builtin)?;
                let operand = self.evaluate(value, Hint::None)?;
                self.error_cast(operand, hint.ty().ok_or(Exit::Failed)?)
            }
            (PtrFromInt, [value]) => {
                self.result_type(hint, builtin)?;
                let whole = hint.ty().ok_or(Exit::Failed)?;
                let address = self.evaluate_as(value, Type::USIZE)?;
                self.pointer_from_address(address, self.pool.as_error_union(whole).map_or(whole, |parts| parts.1))
            }
            (PtrCast | AlignCast | AddrSpaceCast | ConstCast | VolatileCast | FieldParentPtr, _) => {
                self.pointer_cast(node, hint)
            }
            (IntFromBool, [value]) => self.on_operand(value, Self::int_from_bool),
            (IntFromEnum, [value]) => self.on_operand(value, Self::enum_integer),
            (BackingInt, [value]) => self.on_operand(value, Self::backing_integer),
            (IntFromPtr, [value]) => self.on_operand(value, Self::address_from_pointer),
            (TagName, [value]) => self.on_operand(value, Self::tag_name),
            (Abs, [value]) => self.on_operand(value, Self::absolute),
            (IntFromError, [value]) => self.on_operand(value, |sema, error| {
                sema.coerce(error, Type::ANYERROR)
                    .and_then(|any| sema.error_code(if sema.pool.is_error_set(error.ty) { error } else { any }))
            }),
            (ErrorFromInt, [value]) => self.evaluate_as(value, Type::U16).and_then(|code| self.error_from_code(code)),
            (ErrorName, [value]) => self.evaluate_as(value, Type::ANYERROR).and_then(|error| self.error_name(error)),

            (Splat, [value]) => self.splat_builtin(value, hint),
            (Reduce, [operator, vector]) => self.reduce_builtin(operator, vector),
            (Select, [element, condition, if_true, if_false]) => {
                self.select_builtin(element, condition, if_true, if_false)
            }
            (Shuffle, [element, first, second, mask]) => self.shuffle(element, first, second, mask),
            (Memset, [destination, value]) => self.memset(destination, value),
            (Memcpy | Memmove, [destination, source]) => self.memory_copy(destination, source, builtin == Memmove),
            (AtomicLoad | AtomicStore | AtomicRmw | CmpxchgStrong | CmpxchgWeak, _) => self.atomic(builtin, arguments),
            (UnionInit, [ty, name, value]) => self.union_by_name(ty, name, value),
            (Field, _) => self.locate(node, Intent::Read).and_then(|place| self.read(place)),
            (Call, [modifier, callee, arguments]) => self.call_builtin(modifier, callee, arguments),
            (Import, [name]) => self.import(name, hint),
            (EmbedFile, [name]) => self.embed_file(name),
            (Export, [pointer, options]) => self.export_builtin(pointer, options),
            (Extern, [ty, options]) => self.extern_builtin(ty, options),
            (WorkItemId, [dimension]) => self.work_item_builtin("local_invocation_id", dimension),
            (WorkGroupId, [dimension]) => self.work_item_builtin("workgroup_id", dimension),
            (WorkGroupSize, [dimension]) => self.work_item_builtin("workgroup_size", dimension),
            _ => self.numeric_builtin(node, builtin, arguments, hint),
        }
    }

    fn numeric_builtin(
        &mut self,
        node: Expr<'a>,
        builtin: Builtin,
        arguments: &'a [Expr<'a>],
        hint: Hint<'a>,
    ) -> Outcome {
        use BinaryOperator as Binary;
        use Builtin::*;
        let bits = |operator| move |sema: &mut Self, operand| sema.bit_builtin(operator, operand);
        let division = |division| move |sema: &mut Self, left, right| sema.divide(division, left, right);
        let overflow =
            |wrapping, test| move |sema: &mut Self, left, right| sema.with_overflow(wrapping, test, left, right);
        match (builtin, arguments) {
            (Min | Max, _) => {
                let operands = arguments
                    .iter()
                    .map(|argument| self.evaluate(argument, Hint::None))
                    .collect::<Outcome<Vec<_>>>()?;
                self.extremum(if builtin == Min { Binary::Minimum } else { Binary::Maximum }, &operands)
            }
            (DivTrunc, [left, right]) => self.on_operands(left, right, division(Division::Truncated)),
            (DivFloor, [left, right]) => self.on_operands(left, right, division(Division::Floored)),
            (DivCeil, [left, right]) => self.on_operands(left, right, division(Division::Ceiled)),
            (DivExact, [left, right]) => self.on_operands(left, right, division(Division::Exact)),
            (Rem, [left, right]) => self.on_operands(left, right, division(Division::Remainder)),
            (Mod, [left, right]) => self.on_operands(left, right, division(Division::Modulo)),
            (AddWithOverflow, [left, right]) => {
                self.on_operands(left, right, overflow(Binary::AddWrap, Binary::AddOverflows))
            }
            (SubWithOverflow, [left, right]) => {
                self.on_operands(left, right, overflow(Binary::SubtractWrap, Binary::SubtractOverflows))
            }
            (MulWithOverflow, [left, right]) => {
                self.on_operands(left, right, overflow(Binary::MultiplyWrap, Binary::MultiplyOverflows))
            }
            (ShlWithOverflow, [value, amount]) => self.shift_with_overflow(value, amount),
            (ShlExact, [value, amount]) => self.shift_exactly(Binary::ShiftLeft, value, amount),
            (ShrExact, [value, amount]) => self.shift_exactly(Binary::ShiftRight, value, amount),
            (Clz, [value]) => self.on_operand(value, bits(UnaryOperator::LeadingZeros)),
            (Ctz, [value]) => self.on_operand(value, bits(UnaryOperator::TrailingZeros)),
            (PopCount, [value]) => self.on_operand(value, bits(UnaryOperator::PopCount)),
            (ByteSwap, [value]) => self.on_operand(value, bits(UnaryOperator::ByteSwap)),
            (BitReverse, [value]) => self.on_operand(value, bits(UnaryOperator::BitReverse)),
            (Floor, [value]) => self.rounding_builtin(Rounding::Floor, value, hint),
            (Ceil, [value]) => self.rounding_builtin(Rounding::Ceil, value, hint),
            (Trunc, [value]) => self.rounding_builtin(Rounding::Trunc, value, hint),
            (Round, [value]) => self.rounding_builtin(Rounding::Nearest, value, hint),
            (Sqrt, [value]) => self.float_builtin(UnaryOperator::Sqrt, value, hint),
            (Sin, [value]) => self.float_builtin(UnaryOperator::Sin, value, hint),
            (Cos, [value]) => self.float_builtin(UnaryOperator::Cos, value, hint),
            (Tan, [value]) => self.float_builtin(UnaryOperator::Tan, value, hint),
            (Exp, [value]) => self.float_builtin(UnaryOperator::Exp, value, hint),
            (Exp2, [value]) => self.float_builtin(UnaryOperator::Exp2, value, hint),
            (Log, [value]) => self.float_builtin(UnaryOperator::Log, value, hint),
            (Log2, [value]) => self.float_builtin(UnaryOperator::Log2, value, hint),
            (Log10, [value]) => self.float_builtin(UnaryOperator::Log10, value, hint),
            (MulAdd, &[ty, first, factor, addend]) => self.multiply_add(ty, [first, factor, addend]),
            _ => self.type_builtin(node, builtin, arguments),
        }
    }

    fn type_builtin(&mut self, node: Expr<'a>, builtin: Builtin, arguments: &'a [Expr<'a>]) -> Outcome {
        use Builtin::*;
        let ty = match (builtin, arguments) {
            (This, []) => self.namespaces[self.frame.container].ty,
            (TypeOf, _) => self.type_of(arguments)?,
            (Vector, [length, element]) => self.vector_type(length, element)?,
            (FieldType, [container, name]) => self.field_type(container, name)?,
            (EnumLiteral, []) => Type::ENUM_LITERAL,
            (Int, [signedness, bits]) => self.build_int(signedness, bits)?,
            (Tuple, [types]) => self.build_tuple(types)?,
            (Pointer, [size, attributes, child, sentinel]) => self.build_pointer(size, attributes, child, sentinel)?,
            (Fn, [types, parameters, result, attributes]) => {
                self.build_function(types, parameters, result, attributes)?
            }
            (Struct | Union, &[layout, argument, names, types, attributes]) => {
                self.build_record(node, builtin == Union, [layout, argument, names, types, attributes])?
            }
            (Enum, &[backing, mode, names, values]) => self.build_enum(node, [backing, mode, names, values])?,
            (SpirvType, [options]) => self.gpu_type(options)?,
            (TypeInfo, [ty]) => return self.evaluate_type(ty).and_then(|ty| self.type_info(ty)),
            (TypeName, [ty]) => return self.type_name(ty),
            (SizeOf | AlignOf | BitSizeOf, [ty]) => return self.measure(builtin, ty),
            (OffsetOf | BitOffsetOf, [ty, name]) => return self.offset_of(ty, name, builtin == BitOffsetOf),
            (HasDecl, [ty, name]) => return self.has_declaration(ty, name),
            (HasField, [ty, name]) => return self.has_field(ty, name),
            _ => return self.directive(builtin, arguments),
        };
        Ok(self.type_operand(ty))
    }

    /// The builtins that steer the compiler, or end the program.
    fn directive(&mut self, builtin: Builtin, arguments: &'a [Expr<'a>]) -> Outcome {
        use Builtin::*;
        match (builtin, arguments) {
            (InComptime, []) => return Ok(self.boolean(self.frame.is_comptime)),
            (Src, []) => return self.source_location(),
            (ErrorReturnTrace, []) => return self.error_return_trace(),
            (ReturnAddress | FrameAddress, []) => return Ok(self.integer(Type::USIZE, 0)),
            (CompileError, [message]) => return self.evaluate_text(message).and_then(|message| self.fail(message)),
            (Panic, [message]) => return self.panic_builtin(message),
            (Trap | Breakpoint, []) if self.frame.is_comptime => {
                return self.fail(format!("comptime evaluation reached '@{}'", builtin.name()));
            }
            (Trap, []) => return self.diverge(Op::Abort),
            (CompileLog, _) => self.compile_log(arguments)?,
            (SetEvalBranchQuota, [quota]) => {
                self.unit.branch_quota = self.evaluate_unsigned(quota, Type::U32)?.max(self.unit.branch_quota)
            }
            (SetRuntimeSafety, [is_on]) => {
                self.frame.safety = Some(self.evaluate_defined(is_on, Type::BOOL)? == Value::TRUE)
            }
            (SetFloatMode, [mode]) => drop(self.evaluate_option(mode, "FloatMode")?),
            (BranchHint, [hint]) => drop(self.evaluate_option(hint, "BranchHint")?),
            (Prefetch, [pointer, options]) => {
                self.evaluate(pointer, Hint::None)?;
                self.evaluate_lang(options, "PrefetchOptions")?;
            }
            (Breakpoint | DisableInstrumentation | DisableIntrinsics, []) => {}
            _ => return self.fail(format!("'@{}' has no meaning on a GPU", builtin.name())),
        }
        Ok(self.void())
    }

    fn compile_log(&mut self, arguments: &[Expr<'a>]) -> Outcome<()> {
        let texts = arguments.iter().map(|argument| {
            let operand = self.evaluate(argument, Hint::None)?;
            let value = operand.value().map_or("(a run-time value)".into(), |value| self.pool.value_text(value));
            Ok(format!("@as({}, {value})", self.pool.type_name(operand.ty)))
        });
        let texts = texts.collect::<Outcome<Vec<_>>>()?;
        self.record(Error::new(self.here, format!("compile log: {}", texts.join(", "))));
        Ok(())
    }

    fn on_operand(&mut self, node: Expr<'a>, operation: impl FnOnce(&mut Self, Operand) -> Outcome) -> Outcome {
        let operand = self.evaluate(node, Hint::None)?;
        operation(self, operand)
    }

    fn on_operands(
        &mut self,
        left: Expr<'a>,
        right: Expr<'a>,
        operation: impl FnOnce(&mut Self, Operand, Operand) -> Outcome,
    ) -> Outcome {
        let (left, right) = (self.evaluate(left, Hint::None)?, self.evaluate(right, Hint::None)?);
        operation(self, left, right)
    }

    /// The type to which a builtin casts: the result type, without the optionals and error unions around it.
    pub(super) fn result_type(&mut self, hint: Hint, builtin: Builtin) -> Outcome<Type> {
        let Some(ty) = hint.ty() else {
            let error =
                Error::new(self.here, format!("'@{}' needs a result type, and nothing here gives one", builtin.name()));
            return self.raise(error.help("wrap it in '@as(T, ...)', or assign it to something with a type"));
        };
        Ok(self.pool.innermost_payload(ty))
    }

    fn cast(
        &mut self,
        builtin: Builtin,
        node: Expr<'a>,
        hint: Hint<'a>,
        conversion: fn(&mut Self, Operand, Type) -> Outcome,
    ) -> Outcome {
        let ty = self.result_type(hint, builtin)?;
        self.on_operand(node, |sema, operand| conversion(sema, operand, ty))
    }

    /// `@fromBackingInt`
    fn with_backing_integer(&mut self, node: Expr<'a>, hint: Hint<'a>) -> Outcome {
        let ty = self.result_type(hint, Builtin::FromBackingInt)?;
        let backing = self.declared_backing(ty, self.here)?;
        let integer = self.evaluate_as(node, backing)?;
        if self.pool.is_enum(ty) { self.checked_enum(integer, ty) } else { self.bit_cast(integer, ty) }
    }
}
