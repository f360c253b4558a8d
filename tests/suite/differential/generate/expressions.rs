//! Expressions of any type. Each states its type, and can stand as an operand without parentheses.

use super::places::Access;
use super::types::{Container, Integer, Type, WORD};
use super::{Generator, numbers};
use crate::differential::draft::part;

impl Generator {
    pub fn expression(&mut self, ty: &Type, depth: usize) -> String {
        let text = match depth.checked_sub(1) {
            Some(depth) if self.one_in(7) => self.choice(ty, depth),
            Some(depth) if !self.one_in(5) => self.operation(ty, depth),
            _ => None,
        };
        let text = text.map_or_else(|| self.leaf(ty, depth), |text| format!("@as({ty}, {text})"));
        part(&self.constant(ty, false), &text)
    }

    pub fn integer(&mut self, integer: Integer, depth: usize) -> String {
        self.expression(&Type::Integer(integer), depth)
    }

    pub fn word(&mut self, depth: usize) -> String {
        self.integer(WORD, depth)
    }

    pub fn condition(&mut self, depth: usize) -> String {
        self.expression(&Type::Bool, depth)
    }

    fn leaf(&mut self, ty: &Type, depth: usize) -> String {
        if self.one_in(6) {
            return self.constant(ty, true);
        }
        self.place(ty, Access::Read, depth).unwrap_or_else(|| match ty {
            Type::Bool => format!("({} & {} == 0)", self.word(0), 1 << self.random.below(4)),
            Type::Integer(integer) => numbers::spread(&self.word(0), *integer),
            Type::Float(bits) => format!("({})", self.fraction(*bits, 0)),
            _ => self.operation(ty, 0).map_or_else(|| self.constant(ty, true), |text| format!("@as({ty}, {text})")),
        })
    }

    /// One of several values, chosen at run time.
    fn choice(&mut self, ty: &Type, depth: usize) -> Option<String> {
        let [first, second] = [(); 2].map(|()| self.expression(ty, depth));
        let inner = Box::new(ty.clone());
        Some(match self.random.below(6) {
            0 => format!("choose({ty}, {}, {first}, {second})", self.condition(depth)),
            1 => format!("switch ({} % 5) {{ 0, 3 => {first}, else => {second} }}", self.word(depth)),
            2 => format!("{} orelse {first}", self.place(&Type::Optional(inner), Access::Read, depth)?),
            3 => format!("{} catch {first}", self.place(&Type::Fallible(inner), Access::Read, depth)?),
            _ => format!("if ({}) {first} else {second}", self.condition(depth)),
        })
    }

    fn operation(&mut self, ty: &Type, depth: usize) -> Option<String> {
        Some(match ty {
            Type::Bool => self.test(depth),
            Type::Integer(integer) => self.integer_operation(*integer, depth),
            Type::Float(bits) => self.float_operation(*bits, depth),
            Type::Enum(.., count) => {
                let fields: Vec<_> = (0..*count).map(|index| format!(".f{index}")).collect();
                let field = format!("([_]{ty}{{ {} }})[{} % {count}]", fields.join(", "), self.word(depth));
                if self.one_in(3) { format!("@fromBackingInt(@backingInt({field}))") } else { field }
            }
            Type::Vector(length, lane) if depth > 0 || self.one_in(2) => self.vector_operation(*length, *lane, depth),
            Type::Container(Container::Packed, ..) if self.one_in(2) => {
                format!("@bitCast({})", self.integer(Integer { signed: false, bits: ty.packed_bits() }, depth))
            }
            Type::Pointer(pointee) => format!("&{}", self.place(pointee, Access::Address, depth + 1)?),
            Type::Slice(item) => self.slice(item, depth)?,
            Type::Function(family) => {
                let table: Vec<_> = family.members.iter().map(|member| member.name.as_str()).collect();
                format!("([_]{ty}{{ {} }})[{} % {}]", table.join(", "), self.word(depth), table.len())
            }
            Type::Object(family) => {
                self.pick(&family.members).object(|context| self.place(context, Access::Address, depth + 1))?
            }
            _ => self.construct(ty, true, |this, member| this.expression(member, depth.saturating_sub(1))),
        })
    }

    fn test(&mut self, depth: usize) -> String {
        let ty = self.any_type();
        let operator = self.pick(&["==", "!=", "<", "<=", ">", ">="]);
        let mut operands = |ty: &Type| [(); 2].map(|()| self.expression(ty, depth));
        match &ty {
            Type::Bool => {
                let [left, right] = operands(&ty);
                format!("{left} {} {right}", self.pick(&["and", "or", "!=", "and !", "or !"]))
            }
            Type::Vector(..) => {
                let [left, right] = operands(&ty);
                format!("@reduce(.{}, {left} {operator} {right})", self.pick(&["And", "Or", "Xor"]))
            }
            Type::Enum(..) | Type::Pointer(_) | Type::Function(_) | Type::Container(Container::Packed, ..) => {
                operands(&ty).join(" == ")
            }
            Type::Optional(_) => format!("{} == null", self.expression(&ty, depth)),
            Type::Container(Container::Union, ..) => format!("{} == .f1", self.expression(&ty, depth)),
            Type::Integer(_) | Type::Float(_) => operands(&ty).join(&format!(" {operator} ")),
            _ => {
                let [left, right] = [(); 2].map(|()| self.any_integer());
                format!("{} {operator} {}", self.integer(left, depth), self.integer(right, depth))
            }
        }
    }
}
