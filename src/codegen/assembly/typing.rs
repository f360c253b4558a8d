//! Checks the types of an instruction's result and operands, as far as they are known.

use rspirv::spirv::{Op, StorageClass};

use super::images::Access;
use super::matrices::is_matrix_operation;
use super::signatures::{self, Class, Rule, Signature};
use super::{Result, Template, roles};
use crate::spirv::assemble::{Piece, Statement, Token};
use crate::spirv::grammar::ExtendedSet;
use crate::spirv::string_words;

/// A name whose type is known, or the name of the result's type.
#[derive(Clone, Copy)]
pub struct Typed<'t> {
    pub name: Token<'t>,
    pub ty: u32,
}

/// A scalar or a vector type.
#[derive(Clone, Copy)]
pub struct Numbers {
    pub class: Class,
    pub bits: u32,
    is_signed: bool,
    pub lanes: u32,
    /// The id of the scalar type.
    pub lane: u32,
}

impl Numbers {
    fn is_like(self, other: Self) -> bool {
        (self.class, self.bits, self.lanes) == (other.class, other.bits, other.lanes)
    }
}

impl<'t> Template<'t, '_, '_> {
    /// Every name of the statement has been resolved.
    pub(super) fn check_types(&self, statement: &Statement<'t>) -> Result<()> {
        let result = statement.result_type.map(|name| Typed { name, ty: self.names[name.text].id });
        let typed = |name: Token<'t>| Some(Typed { name, ty: self.names[name.text].ty? });
        let operands: Vec<Option<Typed>> = roles::names(statement).map(typed).collect();
        match (statement.op, result, &operands[..]) {
            (Op::Load, Some(result), &[Some(pointer), ..]) => self.expect_type(result, self.pointer(pointer)?.1),
            (Op::Store, _, &[Some(pointer), value, ..]) => self.check_store(pointer, value),
            (Op::AccessChain | Op::InBoundsAccessChain, Some(result), _) => self.check_chain(result, &operands),
            (Op::CopyObject, Some(result), &[Some(value)]) => self.expect_type(value, result.ty),
            (Op::Select, Some(result), &[Some(condition), Some(first), Some(second)]) => {
                self.check_rule(Rule::Numbers(Class::Bool), condition, result, None)?;
                self.expect_type(first, result.ty).and(self.expect_type(second, result.ty))
            }
            (Op::Bitcast, Some(result), &[Some(value)]) => self.check_bit_cast(result, value),
            (Op::CompositeExtract, Some(result), &[Some(whole)]) => {
                self.expect_type(result, self.extracted(whole, &statement.operands[1..])?)
            }
            (Op::CompositeConstruct, Some(result), _) => self.check_construction(result, &operands),
            (Op::ImageWrite, _, &[Some(image), Some(at), Some(texel), ..]) => {
                self.check_image_access(statement, Access::Write, [image, at, texel])
            }
            (op, Some(texel), &[Some(image), Some(at), ..]) if let Some(access) = Access::of(op) => {
                self.check_image_access(statement, access, [image, at, texel])
            }
            (op @ (Op::ImageQuerySize | Op::ImageQuerySizeLod), Some(result), &[Some(image), ..]) => {
                self.check_image_size(op, result, image)
            }
            (op, Some(result), _) if is_matrix_operation(op) => self.check_matrices(op, result, &operands),
            (Op::EmitMeshTasksEXT, ..) => self.check_counts(&operands[..3]),
            (Op::SetMeshOutputsEXT, ..) => self.check_counts(&operands).and(self.check_mesh_outputs(statement)),
            (Op::ExtInst, Some(result), _) => self.check_signature(self.extended(statement), result, &operands[1..]),
            (op, Some(result), _) => self.check_signature(signatures::of_core(op), result, &operands),
            _ => Ok(()),
        }
    }

    /// The set of an `OpExtInst`, if it is GLSL's or OpenCL's.
    pub(super) fn extended_set(&self, statement: &Statement) -> Option<ExtendedSet> {
        let (Op::ExtInst, &[Piece::Id(import), ..]) = (statement.op, &statement.operands[..]) else { return None };
        let (_, imported) = self.definition(self.names[import.text].id)?;
        let name =
            ["GLSL.std.450", "OpenCL.std"].into_iter().find(|name| *imported == *string_words(name.as_bytes()))?;
        Some(ExtendedSet::from_name(name))
    }

    fn extended(&self, statement: &Statement) -> Option<Signature> {
        let (set, Piece::Word(number)) = (self.extended_set(statement)?, statement.operands[1]) else { return None };
        signatures::of_extended(set, set.by_number(number)?.opname)
    }

    fn check_signature(&self, signature: Option<Signature>, result: Typed, operands: &[Option<Typed>]) -> Result<()> {
        let Some(rules) = signature else { return Ok(()) };
        self.check_rule(rules[0], result, result, None)?;
        let rules = rules[1..].iter().chain(rules.last().into_iter().cycle());
        let mut known = operands.iter().zip(rules).filter_map(|(operand, &rule)| Some(((*operand)?, rule)));
        known.try_for_each(|(operand, rule)| self.check_rule(rule, operand, result, operands[0]))
    }

    pub(super) fn check_rule(&self, rule: Rule, subject: Typed, result: Typed, first: Option<Typed>) -> Result<()> {
        let (own, whole) = (self.numbers(subject.ty), self.numbers(result.ty));
        let is = |class, test: &dyn Fn(Numbers) -> bool| own.is_some_and(|own| own.class == class && test(own));
        let (lanes, bits) = whole.map_or((1, 0), |whole| (whole.lanes, whole.bits));
        let first = first.unwrap_or(subject);
        let (holds, wanted) = match rule {
            Rule::SameAsResult => return self.expect_type(subject, result.ty),
            Rule::SameAsFirst => return self.expect_type(subject, first.ty),
            Rule::LaneOfResult => return self.expect_type(subject, whole.map_or(result.ty, |whole| whole.lane)),
            Rule::Numbers(class) => (is(class, &|_| true), format!("{} or a vector of them", count(class, 1))),
            Rule::Scalar(class) => (is(class, &|own| own.lanes == 1), count(class, 1)),
            Rule::Vector(class) => (is(class, &|own| own.lanes > 1), format!("a vector of {}s", noun(class))),
            Rule::Words(class, lanes) => {
                (is(class, &|own| (own.lanes, own.bits) == (lanes, 32)), format!("{} of 32 bits", count(class, lanes)))
            }
            Rule::Unsigned => {
                (is(Class::Integer, &|own| !own.is_signed), "an unsigned integer or a vector of them".into())
            }
            Rule::Lanes(class) => (is(class, &|own| own.lanes == lanes), count(class, lanes)),
            Rule::Resized(class) => (
                is(class, &|own| own.lanes == lanes && own.bits != bits),
                format!("{} of other than {bits} bits", count(class, lanes)),
            ),
            Rule::LikeResult | Rule::LikeFirst => {
                let model = if matches!(rule, Rule::LikeResult) { result.ty } else { first.ty };
                let holds = own.zip(self.numbers(model)).is_some_and(|(own, model)| own.is_like(model));
                (holds, format!("{} in either signedness", self.describe(model)))
            }
            Rule::MadeOfResult => (
                own.is_some_and(|own| own.lane == result.ty),
                format!("{} or a vector of it", self.describe(result.ty)),
            ),
        };
        if holds { Ok(()) } else { self.refuse(subject, &wanted) }
    }

    fn check_counts(&self, counts: &[Option<Typed>]) -> Result<()> {
        let rules = [Rule::Words(Class::Integer, 1), Rule::Unsigned];
        let mut counts = counts.iter().flatten();
        counts.try_for_each(|&count| rules.iter().try_for_each(|&rule| self.check_rule(rule, count, count, None)))
    }

    fn check_mesh_outputs(&self, statement: &Statement) -> Result<()> {
        for (position, name) in roles::names(statement).enumerate() {
            if let Some(count) = self.constant(name)
                && let Some(objection) = self.emitter.mesh_count_objection(position, count)
            {
                return Err(name.error(objection));
            }
        }
        Ok(())
    }

    fn check_store(&self, pointer: Typed, value: Option<Typed>) -> Result<()> {
        use StorageClass::{Input, PushConstant, UniformConstant};
        let (class, pointee) = self.pointer(pointer)?;
        if let Some(class @ (Input | PushConstant | UniformConstant)) = StorageClass::from_u32(class) {
            return Err(pointer
                .name
                .error(format!("'%{}' points into {class:?}, which is read-only", pointer.name.text)));
        }
        value.map_or(Ok(()), |value| self.expect_type(value, pointee))
    }

    fn check_chain(&self, result: Typed, operands: &[Option<Typed>]) -> Result<()> {
        let (class, _) = self.pointer(result)?;
        if let Some(base) = operands[0]
            && self.pointer(base)?.0 != class
        {
            return self.refuse(result, &format!("a pointer with the storage class of '%{}'", base.name.text));
        }
        let mut indices = operands[1..].iter().flatten();
        indices.try_for_each(|&index| self.check_rule(Rule::Scalar(Class::Integer), index, result, None))
    }

    fn check_bit_cast(&self, result: Typed, value: Typed) -> Result<()> {
        match self.numbers(result.ty).zip(self.numbers(value.ty)) {
            Some((to, _)) if to.class == Class::Bool => self.refuse(result, "a number, a vector or a pointer"),
            Some((to, from)) if to.bits * to.lanes != from.bits * from.lanes => {
                self.refuse(value, &format!("{} bits", to.bits * to.lanes))
            }
            _ => Ok(()),
        }
    }

    fn check_construction(&self, result: Typed, parts: &[Option<Typed>]) -> Result<()> {
        let Some(vector) = self.numbers(result.ty) else { return Ok(()) };
        let mut lanes = 0;
        for part in parts {
            let Some(part) = *part else { return Ok(()) };
            self.check_rule(Rule::MadeOfResult, part, Typed { ty: vector.lane, ..result }, None)?;
            lanes += self.numbers(part.ty).map_or(0, |part| part.lanes);
        }
        if lanes == vector.lanes && parts.len() > 1 {
            return Ok(());
        }
        self.refuse(result, &format!("a vector of the {lanes} lanes that follow, in at least two parts"))
    }

    /// The type of the part that literal indices select.
    fn extracted(&self, whole: Typed, indices: &[Piece]) -> Result<u32> {
        let part = |ty: u32, index: &Piece| match (self.definition(ty)?, *index) {
            ((Op::TypeVector | Op::TypeMatrix, &[part, count]), Piece::Word(index)) => (index < count).then_some(part),
            ((Op::TypeArray, &[part, length]), Piece::Word(index)) => {
                let is_past = matches!(self.definition(length), Some((Op::Constant, &[_, count])) if index >= count);
                (!is_past).then_some(part)
            }
            ((Op::TypeStruct, members), Piece::Word(index)) => members.get(index as usize).copied(),
            _ => None,
        };
        let missing = || format!("'%{}' is {}, which has no such part", whole.name.text, self.describe(whole.ty));
        indices.iter().try_fold(whole.ty, part).ok_or_else(|| whole.name.error(missing()))
    }

    /// The storage class and the pointee.
    fn pointer(&self, subject: Typed) -> Result<(u32, u32)> {
        match self.definition(subject.ty) {
            Some((Op::TypePointer, &[class, pointee])) => Ok((class, pointee)),
            _ => self.refuse(subject, "a pointer"),
        }
    }

    fn expect_type(&self, subject: Typed, wanted: u32) -> Result<()> {
        if subject.ty == wanted { Ok(()) } else { self.refuse(subject, &self.describe(wanted)) }
    }

    /// The error that `subject` is not `wanted`, which is a noun with its article.
    pub(super) fn refuse<T>(&self, subject: Typed, wanted: &str) -> Result<T> {
        let (name, found) = (subject.name.text, self.describe(subject.ty));
        let other = if found == wanted { " of another type" } else { "" };
        Err(subject.name.error(format!("expected {wanted}, but '%{name}' is {found}{other}")))
    }

    pub(super) fn definition(&self, id: u32) -> Option<(Op, &[u32])> {
        self.emitter.fragment.definition(id)
    }

    /// The value of a name that is a constant of 32 bits.
    pub(super) fn constant(&self, name: Token) -> Option<u32> {
        match self.definition(self.names[name.text].id)? {
            (Op::Constant, &[_, value]) => Some(value),
            _ => None,
        }
    }

    /// `None` unless the type is a scalar or a vector.
    pub(super) fn numbers(&self, ty: u32) -> Option<Numbers> {
        let scalar = |class, bits, is_signed| Some(Numbers { class, bits, is_signed, lanes: 1, lane: ty });
        match self.definition(ty)? {
            (Op::TypeBool, _) => scalar(Class::Bool, 0, false),
            (Op::TypeInt, &[bits, sign]) => scalar(Class::Integer, bits, sign == 1),
            (Op::TypeFloat, &[bits, ..]) => scalar(Class::Float, bits, true),
            (Op::TypeVector, &[lane, lanes]) => Some(Numbers { lanes, ..self.numbers(lane)? }),
            _ => None,
        }
    }

    /// A type in words, for a message.
    pub(super) fn describe(&self, ty: u32) -> String {
        let Some(Numbers { class, bits, is_signed, lanes, .. }) = self.numbers(ty) else {
            return self.definition(ty).map_or("another type".into(), |(op, _)| format!("an Op{op:?}"));
        };
        let lane = match class {
            Class::Bool => "bool".into(),
            Class::Integer => format!("{}{bits}", if is_signed { 'i' } else { 'u' }),
            Class::Float => format!("f{bits}"),
        };
        if lanes == 1 { format!("'{lane}'") } else { format!("'@Vector({lanes}, {lane})'") }
    }
}

fn noun(class: Class) -> &'static str {
    match class {
        Class::Bool => "bool",
        Class::Integer => "integer",
        Class::Float => "float",
    }
}

pub fn count(class: Class, lanes: u32) -> String {
    if lanes == 1 { format!("one {}", noun(class)) } else { format!("a vector of {lanes} {}s", noun(class)) }
}
