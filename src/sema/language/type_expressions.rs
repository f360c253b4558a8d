//! The syntax that makes pointer, array, optional, error and function types.

use crate::pool::{AddressSpace, BitRange, Convention, Pointer, PointerSize, Type, TypeKind, Value};
use crate::resolve::Binding;
use crate::sema::{Body, Outcome};
use crate::syntax::ast::{self, Expr, NodeKind};

impl<'a> Body<'_, 'a> {
    /// The type that a node of one of the kinds for types makes.
    pub fn type_expression(&mut self, node: Expr<'a>) -> Outcome<Type> {
        match node.kind {
            NodeKind::OptionalType(child) => {
                let ty = self.evaluate_type(child)?;
                if self.pool.is_opaque(ty) || ty == Type::NULL {
                    return self.fail_at(child.span, format!("{} cannot be optional", self.show(ty)));
                }
                Ok(self.pool.optional_type(ty))
            }
            NodeKind::ErrorUnionType(set, payload) => {
                let (set, ty) = (self.evaluate_error_set(set)?, self.evaluate_type(payload)?);
                if self.pool.is_opaque(ty) || self.pool.is_error_set(ty) {
                    return self
                        .fail_at(payload.span, format!("{} cannot be the payload of an error union", self.show(ty)));
                }
                Ok(self.pool.error_union_type(set, ty))
            }
            NodeKind::ErrorSetType(names) => {
                let errors = names.iter().map(|name| self.pool.error(name.text)).collect();
                Ok(self.pool.error_set_type(errors))
            }
            NodeKind::ArrayType(array) if self.binding(array.length.id) == Binding::Discard => {
                self.fail_at(array.length.span, "a length can be inferred only from the items of an initializer")
            }
            NodeKind::ArrayType(array) => {
                let length = self.evaluate_unsigned(array.length, Type::USIZE)?;
                self.array_type(array, length)
            }
            NodeKind::PointerType(pointer) => self.pointer_type(pointer),
            NodeKind::FunctionType(prototype) => {
                let signature = self.signature(prototype, Convention::Auto, |ty| ty.map(Some))?;
                Ok(self.pool.function_type(signature))
            }
            _ => unreachable!("the node makes no type"),
        }
    }

    /// `[length:sentinel]element`, where the length is evaluated or inferred already.
    pub fn array_type(&mut self, syntax: &ast::ArrayType<'a>, length: u64) -> Outcome<Type> {
        let element = self.evaluate_type(syntax.element)?;
        if self.pool.is_opaque(element) || element == Type::NORETURN {
            return self
                .fail_at(syntax.element.span, format!("an array cannot have items of type {}", self.show(element)));
        }
        let sentinel = syntax.sentinel.map(|node| self.evaluate_sentinel(node, element)).transpose()?;
        Ok(self.pool.array_type(length, element, sentinel))
    }

    /// The sentinel of an array or a pointer whose items are of this type.
    pub fn evaluate_sentinel(&mut self, node: Expr<'a>, item: Type) -> Outcome<Value> {
        let value = self.evaluate_defined(node, item)?;
        self.query().at(node.span, |query| query.check_sentinel_type(item))?;
        Ok(value)
    }

    fn pointer_type(&mut self, syntax: &ast::PointerType<'a>) -> Outcome<Type> {
        // An editor asks about the address space before the rest is typed.
        if let (true, Some(node)) = (self.frame.is_indexed, syntax.address_space) {
            self.evaluate_address_space(node)?;
        }
        let child = self.evaluate_type(syntax.child)?;
        let size = match syntax.size {
            ast::PointerSize::One => PointerSize::One,
            ast::PointerSize::Many => PointerSize::Many,
            ast::PointerSize::Slice => PointerSize::Slice,
            ast::PointerSize::C => PointerSize::C,
        };
        self.query().at(syntax.child.span, |query| query.check_pointee(size, child))?;
        let pointer = Pointer {
            size,
            child,
            is_const: syntax.is_const,
            is_volatile: syntax.is_volatile,
            allows_zero: syntax.allows_zero,
            sentinel: syntax.sentinel.map(|node| self.evaluate_sentinel(node, child)).transpose()?,
            alignment: syntax.alignment.map(|node| self.evaluate_alignment(node)).transpose()?,
            space: syntax.address_space.map_or(Ok(AddressSpace::Generic), |node| self.evaluate_address_space(node))?,
            bit_range: syntax
                .bit_range
                .map(|(offset, host)| self.bit_range(syntax.child, child, offset, host))
                .transpose()?,
        };
        Ok(self.pool.pointer_type(pointer))
    }

    fn bit_range(&mut self, child_node: Expr<'a>, child: Type, offset: Expr<'a>, host: Expr<'a>) -> Outcome<BitRange> {
        let (first, host_bytes) =
            (self.evaluate_unsigned(offset, Type::U16)?, self.evaluate_unsigned(host, Type::U16)?);
        let bits = self.query().at(child_node.span, |query| query.packed_field_bits(child))?;
        if first + bits > host_bytes * 8 {
            return self
                .fail_at(offset.span, format!("{bits} bits from bit {first} do not fit a host of {host_bytes} bytes"));
        }
        Ok(BitRange { offset: first as u16, host_bytes: host_bytes as u16 })
    }

    /// The operand of `align`, in bytes.
    pub fn evaluate_alignment(&mut self, node: Expr<'a>) -> Outcome<u32> {
        let bytes = self.evaluate_unsigned(node, Type::U32)?;
        Ok(self.query().at(node.span, |query| query.check_alignment(bytes))?)
    }

    /// `@Vector`
    pub fn vector_type(&mut self, length: Expr<'a>, element: Expr<'a>) -> Outcome<Type> {
        let (length, element) = (self.evaluate_unsigned(length, Type::U32)? as u32, self.evaluate_lane_type(element)?);
        Ok(self.pool.ty(TypeKind::Vector { length, element }))
    }

    /// A type that a vector can hold.
    pub fn evaluate_lane_type(&mut self, node: Expr<'a>) -> Outcome<Type> {
        let ty = self.evaluate_type(node)?;
        if !matches!(self.pool.kind(ty), TypeKind::Bool | TypeKind::Int(_) | TypeKind::Float { .. })
            && !self.pool.is_address(ty)
        {
            return self.fail_expected(node.span, "a bool, a sized number or a pointer type", ty);
        }
        Ok(ty)
    }

    /// A type that must be an error set.
    pub fn evaluate_error_set(&mut self, node: Expr<'a>) -> Outcome<Type> {
        let ty = self.evaluate_type(node)?;
        if self.pool.is_error_set(ty) { Ok(ty) } else { self.fail_expected(node.span, "an error set", ty) }
    }
}
