//! From each `@builtin` to the feature that handles it, and the few that belong to no other.

use crate::diagnostic::Error;
use crate::ir::{BinaryOperator, UnaryOperator};
use crate::pool::{Rounding, Type};
use crate::sema::values::arithmetic::Division;
use crate::sema::values::places::Intent;
use crate::sema::{Body, Hint, Operand, Outcome};
use crate::syntax::Builtin;
use crate::syntax::ast::{Expr, FieldInit, Name};

impl<'a> Body<'_, 'a> {
    /// A call of a builtin. Resolving has checked the number of arguments.
    pub fn builtin(&mut self, node: Expr<'a>, builtin: Builtin, arguments: &'a [Expr<'a>], hint: Hint<'a>) -> Outcome {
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
                let ty = self.whole_result_type(hint, builtin)?;
                let operand = self.evaluate(value, Hint::None)?;
                self.error_cast(operand, ty)
            }
            (PtrFromInt, [value]) => {
                let whole = self.whole_result_type(hint, builtin)?;
                let ty = self.pool.as_error_union(whole).map_or(whole, |parts| parts.1);
                let addresses = self.pool.shaped_like(ty, Type::USIZE);
                let address = self.evaluate_as(value, addresses)?;
                self.pointer_from_address(address, ty)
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
            (IntFromError, [value]) => self.on_operand(value, |this, error| {
                this.coerce(error, Type::ANYERROR)
                    .and_then(|any| this.error_code(if this.pool.is_error_set(error.ty) { error } else { any }))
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
        let bits = |operator| move |this: &mut Self, operand| this.bit_builtin(operator, operand);
        let division = |division| move |this: &mut Self, left, right| this.divide(division, left, right);
        let overflow =
            |wrapping, test| move |this: &mut Self, left, right| this.with_overflow(wrapping, test, left, right);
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
            (This, []) => self.program.namespaces[self.frame.container].ty,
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
    pub fn result_type(&mut self, hint: Hint, builtin: Builtin) -> Outcome<Type> {
        let ty = self.whole_result_type(hint, builtin)?;
        Ok(self.pool.innermost_payload(ty))
    }

    fn whole_result_type(&mut self, hint: Hint, builtin: Builtin) -> Outcome<Type> {
        let Some(ty) = hint.ty() else {
            let error =
                Error::new(self.here, format!("'@{}' needs a result type, and nothing here gives one", builtin.name()));
            return self.raise(error.help("wrap it in '@as(T, ...)', or assign it to something with a type"));
        };
        Ok(ty)
    }

    fn cast(
        &mut self,
        builtin: Builtin,
        node: Expr<'a>,
        hint: Hint<'a>,
        conversion: fn(&mut Self, Operand, Type) -> Outcome,
    ) -> Outcome {
        let ty = self.result_type(hint, builtin)?;
        self.on_operand(node, |this, operand| conversion(this, operand, ty))
    }

    /// `@fromBackingInt`
    fn with_backing_integer(&mut self, node: Expr<'a>, hint: Hint<'a>) -> Outcome {
        let ty = self.result_type(hint, Builtin::FromBackingInt)?;
        let backing = match self.members(ty)?.backing {
            Some(Type::NORETURN) => return self.fail_at(node.span, format!("{} has no values", self.show(ty))),
            _ => self.declared_backing(ty, self.here)?,
        };
        let integer = self.evaluate_as(node, backing)?;
        if self.pool.is_enum(ty) { self.checked_enum(integer, ty) } else { self.bit_cast(integer, ty) }
    }

    /// `@unionInit`
    fn union_by_name(&mut self, ty: Expr<'a>, name: Expr<'a>, value: Expr<'a>) -> Outcome {
        let union = self.evaluate_type(ty)?;
        if !self.pool.is_union(union) {
            return self.fail_expected(ty.span, "a union type", union);
        }
        let name = Name { text: self.evaluate_text(name)?, span: name.span };
        let (index, payload) = self.field_initializer(union, &FieldInit { name, value })?;
        self.union_value(union, index, payload)
    }
}
