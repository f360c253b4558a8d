//! The instructions that only compute. Most become a step for each lane.

use rspirv::spirv::{GroupOperation, Op};

use super::{Parts, Translator, Value};
use crate::device::Result;
use crate::device::interpreter::operations::{self, Operation, ScalarFunction};
use crate::device::interpreter::program::{Linear, Register, Registers, Step, Subgroup};
use crate::device::interpreter::types::{Kind, Type};
use crate::device::interpreter::{invalid, unsupported};
use crate::spirv::grammar::ExtendedSet;

/// The first scalar and the number of scalars of the part that some indices select.
pub fn part_at(mut ty: &Type, indices: &[u32]) -> Result<(u32, u32)> {
    let mut start = 0;
    for &index in indices {
        let (part, before) = ty.part(index)?;
        (ty, start) = (part, start + before);
    }
    Ok((start as u32, ty.registers()?))
}

fn wrong_type<T>() -> Result<T> {
    Err(invalid("an operand has the wrong type"))
}

impl Translator<'_> {
    pub fn computation(&mut self, parts: Parts) -> Result<()> {
        if parts.id == 0 {
            return Err(parts.unsupported());
        }
        match (parts.op, parts.operands) {
            (Op::CopyObject | Op::CopyLogical | Op::CompositeConstruct, ids) => {
                let pieces = ids.iter().map(|&id| Ok(self.value(id)?.registers)).collect::<Result<Vec<_>>>()?;
                self.assemble(parts.id, &pieces)
            }
            (Op::CompositeExtract, &[whole, ref indices @ ..]) => {
                let Value { registers, ty } = self.value(whole)?;
                let (start, count) = part_at(&ty, indices)?;
                self.assemble(parts.id, &[Registers { first: registers.first + start, count }])
            }
            (Op::CompositeInsert, &[part, whole, ref indices @ ..]) => {
                let Value { registers: Registers { first, count }, ty } = self.value(whole)?;
                let (start, length) = part_at(&ty, indices)?;
                let after = Registers { first: first + start + length, count: count - start - length };
                let part = self.registers(part, length)?;
                self.assemble(parts.id, &[Registers { first, count: start }, part, after])
            }
            (Op::VectorShuffle, &[first, second, ref lanes @ ..]) => {
                let sources: Vec<_> =
                    self.value(first)?.registers.range().chain(self.value(second)?.registers.range()).collect();
                let lane = |&lane: &u32| Registers {
                    first: sources.get(lane as usize).map_or(0, |&at| at as Register),
                    count: 1,
                };
                self.assemble(parts.id, &lanes.iter().map(lane).collect::<Vec<_>>())
            }
            (Op::Select, &[condition, if_true, if_false]) => self.select(parts.id, condition, if_true, if_false),
            (Op::VectorExtractDynamic, &[vector, index]) => self.dynamic_lane(parts.id, vector, None, index),
            (Op::VectorInsertDynamic, &[vector, lane, index]) => self.dynamic_lane(parts.id, vector, Some(lane), index),
            (Op::Bitcast, &[operand]) => self.bitcast(parts.id, operand),
            (Op::All, &[vector]) => self.fold(parts.id, vector, |x| Some(x.a & x.b)),
            (Op::Any, &[vector]) => self.fold(parts.id, vector, |x| Some(x.a | x.b)),
            (op, operands) => {
                self.apply(operations::scalar(op).ok_or_else(|| parts.unsupported())?, parts.id, operands)
            }
        }
    }

    pub fn extended(&mut self, parts: Parts) -> Result<()> {
        let ([set, number], operands) = parts.split()?;
        let name = self.module.imports().find(|&(id, _)| id == set).map(|(_, name)| name).unwrap_or_default();
        let set = ExtendedSet::from_name(&name);
        let operation = match set {
            ExtendedSet::Glsl => operations::glsl(number),
            ExtendedSet::OpenCl => operations::opencl(number),
            _ if set == ExtendedSet::OpenClDebugInfo || name.starts_with("NonSemantic.") => return Ok(()),
            _ => None,
        };
        let instruction = set.by_number(number).map_or("an instruction", |syntax| syntax.opname);
        self.apply(operation.ok_or_else(|| unsupported(format!("{instruction} of '{name}'")))?, parts.id, operands)
    }

    /// Makes a result of pieces that follow one another.
    fn assemble(&mut self, id: u32, pieces: &[Registers]) -> Result<()> {
        let mut to = self.registers(id, pieces.iter().map(|piece| piece.count).sum())?.first;
        for &piece in pieces {
            self.copy(to, piece);
            to += piece.count;
        }
        Ok(())
    }

    pub fn compute(
        &mut self,
        function: ScalarFunction,
        result: Register,
        given: &[Register],
        [width, result_width]: [u32; 2],
    ) {
        let operands = std::array::from_fn(|position| given.get(position).copied().unwrap_or(0));
        self.push(Step::Compute {
            function,
            result,
            operands,
            width: width.max(1) as u8,
            result_width: result_width.max(1) as u8,
        });
    }

    fn apply(&mut self, operation: Operation, id: u32, operands: &[u32]) -> Result<()> {
        let (result, operands) =
            (self.value(id)?, operands.iter().map(|&id| self.value(id)).collect::<Result<Vec<_>>>()?);
        let Some(first) = operands.first() else { return wrong_type() };
        let widths = [first.ty.bits(), result.ty.bits()];
        match operation {
            Operation::Lanes(function) => self.lanes(function, result.registers, &operands, widths)?,
            Operation::Pair(one, other) => {
                for (member, function) in (0..).zip([one, other]) {
                    let ((ty, _), (start, count)) = (result.ty.part(member)?, part_at(&result.ty, &[member])?);
                    let registers = Registers { first: result.registers.first + start, count };
                    self.lanes(function, registers, &operands, [widths[0], ty.bits()])?;
                }
            }
            Operation::Pack(function) => {
                let (lanes, result) =
                    (first.registers.range().map(|lane| lane as Register).collect::<Vec<_>>(), self.scalar(id)?);
                self.compute(function, result, &lanes, widths);
            }
            Operation::Unpack(function) => {
                for lane in 0..result.registers.count {
                    let given = [first.registers.first, self.literal(lane.into())];
                    self.compute(function, result.registers.first + lane, &given, widths);
                }
            }
            Operation::Linear(function) => {
                let rows = |value: &Value| match &value.ty.kind {
                    Kind::Sequence { element, .. } if element.count > 1 => element.count as usize,
                    _ => value.ty.count.max(1) as usize,
                };
                let operands = operands.iter().map(|value| (value.registers, rows(value))).collect();
                self.push(Step::Linear(Box::new(Linear {
                    function,
                    result: result.registers,
                    operands,
                    width: widths[0],
                })));
            }
        }
        Ok(())
    }

    fn lanes(
        &mut self,
        function: ScalarFunction,
        result: Registers,
        operands: &[Value],
        widths: [u32; 2],
    ) -> Result<()> {
        if operands.iter().any(|operand| ![1, result.count].contains(&operand.registers.count)) {
            return wrong_type();
        }
        for lane in 0..result.count {
            let given: Vec<_> = operands.iter().map(|operand| operand.registers.lane(lane)).collect();
            self.compute(function, result.first + lane, &given, widths);
        }
        Ok(())
    }

    fn fold(&mut self, id: u32, vector: u32, function: ScalarFunction) -> Result<()> {
        let (result, vector) = (self.scalar(id)?, self.value(vector)?.registers);
        for lane in 1..vector.count {
            self.compute(
                function,
                result,
                &[if lane == 1 { vector.first } else { result }, vector.first + lane],
                [1, 1],
            );
        }
        Ok(())
    }

    fn select(&mut self, id: u32, condition: u32, if_true: u32, if_false: u32) -> Result<()> {
        let (result, condition) = (self.value(id)?.registers, self.value(condition)?.registers);
        let (if_true, if_false) = (self.registers(if_true, result.count)?, self.registers(if_false, result.count)?);
        if ![1, result.count].contains(&condition.count) {
            return wrong_type();
        }
        for lane in 0..result.count {
            let [result, condition, if_true, if_false] =
                [result, condition, if_true, if_false].map(|all| all.lane(lane));
            self.push(Step::Select { result, condition, if_true, if_false });
        }
        Ok(())
    }

    /// Reads the lane at an index, or replaces it.
    fn dynamic_lane(&mut self, id: u32, vector: u32, inserted: Option<u32>, index: u32) -> Result<()> {
        let (vector, index) = (self.value(vector)?.registers, self.scalar(index)?);
        let results = self.registers(id, if inserted.is_some() { vector.count } else { 1 })?;
        let (count, condition) = (self.literal(vector.count.into()), self.literal(0));
        for lane in 0..vector.count {
            let (result, given) = (results.lane(lane), [index, self.literal(lane.into()), count]);
            self.compute(|x| (x.a < x.c).then_some((x.a == x.b).into()), condition, &given, [64, 1]);
            let (if_true, if_false) = match inserted {
                Some(inserted) => (self.scalar(inserted)?, vector.lane(lane)),
                None => (vector.lane(lane), result),
            };
            self.push(Step::Select { result, condition, if_true, if_false });
        }
        Ok(())
    }

    fn bitcast(&mut self, id: u32, operand: u32) -> Result<()> {
        let (result, operand) = (self.value(id)?, self.value(operand)?);
        let (to, from, widths) = (result.registers, operand.registers, [operand.ty.bits(), result.ty.bits()]);
        if to.count * widths[1] != from.count * widths[0] || to.count == 0 {
            return wrong_type();
        }
        for lane in 0..to.count.max(from.count) {
            if to.count >= from.count {
                let parts = to.count / from.count;
                let given = [from.first + lane / parts, self.literal((lane % parts * widths[1]).into())];
                self.compute(|x| Some(x.a >> x.b), to.first + lane, &given, widths);
            } else {
                let parts = from.count / to.count;
                let (whole, shift) = (to.first + lane / parts, self.literal((lane % parts * widths[0]).into()));
                let given = [from.first + lane, shift, if lane % parts == 0 { 0 } else { whole }];
                self.compute(|x| Some(x.a << x.b | x.c), whole, &given, widths);
            }
        }
        Ok(())
    }

    pub fn subgroup(&mut self, parts: Parts) -> Result<()> {
        let (_, mut rest) = parts.split::<1>()?;
        let is_vote = matches!(parts.op, Op::GroupNonUniformAll | Op::GroupNonUniformAny);
        let mut operation = is_vote.then_some(GroupOperation::Reduce);
        if parts.op == Op::GroupNonUniformBallotBitCount || (!is_vote && operations::scan(parts.op, 32).is_some()) {
            let ([_, number], operands) = parts.split()?;
            let known = GroupOperation::from_u32(number).filter(|_| number <= GroupOperation::ClusteredReduce as u32);
            (operation, rest) = (Some(known.ok_or_else(|| unsupported("a partitioned operation"))?), operands);
        }
        let value = rest.first().map(|&id| self.value(id)).transpose()?;
        let (value, width) =
            value.map_or((Registers { first: 0, count: 1 }, 1), |value| (value.registers, value.ty.bits()));
        let other = rest.get(1).map_or(Ok(0), |&id| self.scalar(id))?;
        let result = self.value(parts.id)?.registers;
        self.program.uses_subgroups = true;
        self.push(Step::Subgroup(Box::new(Subgroup { op: parts.op, result, value, other, operation, width })));
        Ok(())
    }
}
