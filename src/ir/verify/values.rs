//! Parameters, constants, aggregates and their parts.

use super::{Verdict, Verifier, require, require_result};
use crate::ir::{Definition, Member, Phase, Scalar, Shape, Space, Type, ValueId};

impl Verifier<'_> {
    pub fn check_parameter(&self, index: u32, ty: Type) -> Verdict {
        let declared = self.function.parameters.get(index as usize).ok_or("names no parameter")?.ty;
        // A kernel gets an aggregate as a pointer to a copy.
        let is_copy = self.phase >= Phase::Lowered && !declared.is_native() && ty.space() == Some(Space::Private);
        if is_copy { Ok(()) } else { require_result(ty, declared) }
    }

    pub fn check_bits(&self, bits: u64, ty: Type) -> Verdict {
        let number = if ty.space().is_some() { self.module.usize() } else { ty };
        let Type::Scalar(scalar) = number else { return Err("is neither a scalar nor a pointer") };
        require(bits.unbounded_shr(scalar.bits().into()) == 0, "has more bits than its type")?;
        require(ty.is_native() || !self.phase.is_exact(), "is a wide integer that has no limbs")
    }

    pub fn check_construct(&self, parts: &[ValueId], ty: Type) -> Verdict {
        let shape = self.shape_of_aggregate(ty)?;
        if let (Phase::Final, Type::Vector(lane, count), true) = (self.phase, ty, ty.is_native()) {
            return self.check_joined_vector(parts, lane, count);
        }
        require(parts.len() == shape.count() as usize, "has the wrong number of parts")?;
        let fits = |(index, &part)| self.type_of(part).is_like(shape.part(index).0);
        require((0..).zip(parts).all(fits), "has a part of the wrong type")
    }

    /// A vector whose parts may be shorter vectors.
    fn check_joined_vector(&self, parts: &[ValueId], lane: Scalar, count: u32) -> Verdict {
        let mut lanes = 0;
        for &part in parts {
            let ty = self.type_of(part);
            require(ty.is_native() && ty.lane() == Some(lane), "has a part of the wrong type")?;
            lanes += self.module.shape(ty).count().max(1);
        }
        require(lanes == count, "has the wrong number of parts")
    }

    pub fn check_splat(&self, part: Type, ty: Type) -> Verdict {
        let Shape::Sequence { element, .. } = self.shape_of_aggregate(ty)? else { return Err("makes no sequence") };
        require(part.is_like(element), "has a part of the wrong type")
    }

    pub fn check_wrap(&self, member: u32, payload: Type, ty: Type) -> Verdict {
        let members = self.union_members(ty).ok_or("makes no union")?;
        let member = members.get(member as usize).ok_or("names no part")?;
        require(payload.is_like(member.ty), "has a part of the wrong type")
    }

    pub fn check_extract(&self, whole: Type, index: u32, ty: Type) -> Verdict {
        let shape = match self.union_members(whole) {
            Some(members) if self.phase == Phase::Analysed => Shape::Record(members),
            _ => self.shape_of_aggregate(whole)?,
        };
        require(index < shape.count(), "names no part")?;
        require_result(ty, shape.part(index).0)
    }

    pub fn check_shuffle(&self, sources: [ValueId; 2], picks: &[u8], ty: Type) -> Verdict {
        let (lane, count) = native_vector(ty)?;
        let mut available = 0;
        for source in sources {
            let (source_lane, source_count) = native_vector(self.type_of(source))?;
            require(source_lane == lane, "has a part of the wrong type")?;
            available += source_count;
        }
        require(picks.len() == count as usize, "has the wrong number of parts")?;
        require(picks.iter().all(|&pick| u32::from(pick) < available), "names no part")
    }

    pub fn check_insert(&self, vector: Type, index: u32, value: Type, ty: Type) -> Verdict {
        let (lane, count) = native_vector(vector)?;
        require(index < count, "names no part")?;
        require(value == Type::Scalar(lane), "has a part of the wrong type")?;
        require_result(ty, vector)
    }

    pub fn check_scale(&self, vector: Type, factor: Type, ty: Type) -> Verdict {
        let (lane, _) = native_vector(vector)?;
        require(vector.is_float() && factor == Type::Scalar(lane), "needs floats of one type")?;
        require_result(ty, vector)
    }

    /// The shape of a type that this phase builds from parts and takes apart.
    fn shape_of_aggregate(&self, ty: Type) -> Result<Shape<'_>, &'static str> {
        let shape = self.module.shape(ty);
        let is_unsized = matches!(self.module.definition(ty), Some(Definition::RuntimeArray { .. }));
        let is_covered_by_integers = matches!(ty, Type::Scalar(_)) || self.union_members(ty).is_some();
        let is_hidden = is_covered_by_integers && self.phase == Phase::Analysed;
        require(!matches!(shape, Shape::Atom) && !is_unsized && !is_hidden, "works on a type without parts")?;
        Ok(shape)
    }

    fn union_members(&self, ty: Type) -> Option<&[Member]> {
        let Definition::Union { record, .. } = self.module.definition(ty)? else { return None };
        Some(&record.members)
    }
}

fn native_vector(ty: Type) -> Result<(Scalar, u32), &'static str> {
    match ty {
        Type::Vector(lane, count) if ty.is_native() => Ok((lane, count)),
        _ => Err("needs vectors that a register holds"),
    }
}
