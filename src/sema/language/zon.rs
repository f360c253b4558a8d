//! The value of an imported ZON file. ZON is Zig's literals, so the evaluator does most of the work.

use crate::pool::{Float, PointerSize, Type, Value};
use crate::sema::{Body, Hint, Operand, Outcome};
use crate::syntax::ast::{Expr, Name, NodeKind, UnaryOperator};

impl<'a> Body<'_, 'a> {
    /// Unlike in Zig source, a literal also initialises a pointer or a slice, without `&`.
    pub fn zon_value(&mut self, node: Expr<'a>, ty: Option<Type>) -> Outcome {
        self.at(node.span, |this| {
            let inner = ty.map(|ty| this.pool.innermost_payload(ty));
            let is_null = matches!(node.kind, NodeKind::Identifier { name: "null", .. });
            let operand = match (inner.and_then(|ty| this.pool.as_pointer(ty)), node.kind) {
                (Some(pointer), NodeKind::String(_))
                    if pointer.size != PointerSize::One || this.pool.as_array(pointer.child).is_some() =>
                {
                    this.zon_literal(node, None)?
                }
                (Some(pointer), kind) if !is_null || inner == ty => {
                    let count = if let NodeKind::ArrayInit(_, items) = kind { items.len() } else { 0 };
                    let pointee = if pointer.size == PointerSize::One {
                        pointer.child
                    } else {
                        this.pool.array_type(count as u64, pointer.child, pointer.sentinel)
                    };
                    let value = this.zon_value(node, Some(pointee))?;
                    this.reference(value)?
                }
                _ => this.zon_literal(node, inner)?,
            };
            ty.map_or(Ok(operand), |ty| this.coerce(operand.at(node.span), ty))
        })
    }

    fn zon_literal(&mut self, node: Expr<'a>, ty: Option<Type>) -> Outcome {
        match node.kind {
            NodeKind::Invalid => self.fail_as_broken(),
            NodeKind::EnumLiteral(name) if let Some(union) = ty.filter(|&ty| self.pool.is_union(ty)) => {
                let Some(index) = self.find_field(union, name.text)? else { return self.fail_no_field(union, *name) };
                let field = self.fields(union)?[index];
                let payload = self.coerce(self.void(), field.ty)?;
                self.union_value(union, index, payload)
            }
            NodeKind::Integer(_)
            | NodeKind::BigInteger { .. }
            | NodeKind::Float(_)
            | NodeKind::String(_)
            | NodeKind::EnumLiteral(_) => {
                let literal = self.evaluate(node, Hint::None)?;
                match ty.filter(|&ty| self.pool.is_float(ty) && self.pool.is_integer(literal.ty)) {
                    Some(float) => self.convert(literal, float),
                    None => Ok(literal),
                }
            }
            NodeKind::Identifier { name, .. } => self.zon_word(name),
            NodeKind::Unary(UnaryOperator::Negate, inner) if !matches!(inner.kind, NodeKind::Unary(..)) => {
                let magnitude = self.zon_literal(inner, ty.filter(|&ty| self.pool.is_float(ty)))?;
                match self.known_integer(magnitude) {
                    Some(integer) => Ok(self.integer(Type::COMPTIME_INT, -integer)),
                    None if self.pool.is_float(magnitude.ty) => self.negate_float(magnitude),
                    None => self.fail_operator(magnitude.ty),
                }
            }
            NodeKind::ArrayInit(None, items) => self.zon_list(items, ty),
            NodeKind::StructInit(None, []) if ty.is_some_and(|ty| self.pool.as_sequence(ty).is_some()) => {
                self.zon_list(&[], ty)
            }
            NodeKind::StructInit(None, inits) => {
                self.zon_record(node, &inits.iter().map(|init| (init.name, init.value)).collect::<Vec<_>>(), ty)
            }
            _ => self.fail("ZON has only literals"),
        }
    }

    fn zon_word(&mut self, name: &str) -> Outcome {
        const EXPONENT: u128 = 0x7fff << 112;
        match name {
            "true" | "false" => Ok(self.boolean(name == "true")),
            "null" => Ok(self.known(Value::NULL)),
            "inf" => Ok(self.float(Type::COMPTIME_FLOAT, Float::from_bits(EXPONENT, 128))),
            "nan" => Ok(self.float(Type::COMPTIME_FLOAT, Float::from_bits(EXPONENT | 1 << 111, 128))),
            _ => self.fail("the only names in ZON are 'true', 'false', 'null', 'inf' and 'nan'"),
        }
    }

    fn zon_list(&mut self, items: &[Expr<'a>], ty: Option<Type>) -> Outcome {
        let ty = ty.filter(|&ty| self.pool.has_items(ty) && self.pool.item_count(ty) >= items.len() as u64);
        let operands = items
            .iter()
            .zip(0..)
            .map(|(item, index)| self.zon_value(item, ty.map(|ty| self.pool.item_type(ty, index))));
        let operands: Vec<Operand> = operands.collect::<Outcome<_>>()?;
        self.anonymous_tuple(&operands)
    }

    fn zon_record(&mut self, node: Expr<'a>, inits: &[(Name<'a>, Expr<'a>)], ty: Option<Type>) -> Outcome {
        let Some(ty) = ty.filter(|&ty| self.pool.is_struct(ty) || self.pool.is_union(ty)) else {
            let items = inits
                .iter()
                .map(|&(name, value)| Ok((name.text, self.zon_value(value, None)?)))
                .collect::<Outcome<Vec<_>>>()?;
            return self.struct_of(node, &items);
        };
        let fields = self.fields(ty)?;
        let mut given = vec![None; fields.len()];
        for &(name, value) in inits {
            let Some(index) = self.find_field(ty, name.text)? else { return self.fail_no_field(ty, name) };
            let value = self.zon_value(value, Some(fields[index].ty))?;
            if self.pool.is_union(ty) && inits.len() == 1 {
                return self.union_value(ty, index, value);
            }
            given[index] = Some(self.field_value(fields[index], value)?);
        }
        if self.pool.is_union(ty) {
            self.fail("a union is initialised with exactly one field")
        } else {
            self.complete_struct(ty, given)
        }
    }
}
