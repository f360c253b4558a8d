//! A module's types, as scalars in registers and as bytes in memory.

use std::rc::Rc;

use rspirv::spirv::{Decoration, Op, StorageClass};
use rustc_hash::FxHashMap;

use super::{invalid, unsupported};
use crate::device::Result;
use crate::spirv::reflect::Annotations;

/// The most scalars that a value may have.
const MAX_SCALARS: u64 = 1 << 24;

pub struct Type {
    pub kind: Kind,
    pub size: u64,
    alignment: u64,
    /// How many scalars it has.
    pub count: u64,
}

pub enum Kind {
    /// A `bool` has one bit.
    Number { bits: u32 },
    /// The pointee is an id, since it may be declared later.
    Pointer { class: StorageClass, pointee: u32 },
    /// A vector, a matrix or an array. A runtime array has no length.
    Sequence { element: Rc<Type>, stride: u64, length: Option<u64> },
    /// Each member after its offset.
    Record(Vec<(u64, Rc<Type>)>),
    /// `void`, and whatever the interpreter has no values of.
    Other(Op),
}

/// One scalar of a type.
#[derive(Clone, Copy)]
pub struct Leaf {
    pub offset: u32,
    pub bytes: u8,
    pub bits: u8,
}

pub struct Types {
    by_id: FxHashMap<u32, Rc<Type>>,
    /// Of a pointer.
    pointer_bytes: u64,
}

impl Type {
    fn scalar(kind: Kind, size: u64) -> Rc<Self> {
        Rc::new(Self { kind, size, alignment: size.max(1), count: size.min(1) })
    }

    pub fn sequence(element: Rc<Self>, stride: u64, length: Option<u64>) -> Self {
        let items = length.unwrap_or(0);
        let (size, count) = (stride.saturating_mul(items), element.count.saturating_mul(items));
        Self { size, count, alignment: element.alignment, kind: Kind::Sequence { element, stride, length } }
    }

    /// A part, and how many scalars come before it.
    pub fn part(&self, index: u32) -> Result<(&Rc<Self>, u64)> {
        match &self.kind {
            Kind::Sequence { element, length: Some(length), .. } if u64::from(index) < *length => {
                Ok((element, element.count * u64::from(index)))
            }
            Kind::Record(members) if let Some((_, member)) = members.get(index as usize) => {
                Ok((member, members[..index as usize].iter().map(|(_, earlier)| earlier.count).sum()))
            }
            _ => Err(invalid("an index selects no part of its type")),
        }
    }

    /// The width of its first scalar.
    pub fn bits(&self) -> u32 {
        match &self.kind {
            &Kind::Number { bits } => bits,
            Kind::Sequence { element, .. } => element.bits(),
            Kind::Record(members) => members.first().map_or(0, |(_, first)| first.bits()),
            Kind::Pointer { .. } | Kind::Other(_) => 8 * self.size as u32,
        }
    }

    /// How many registers a value takes.
    pub fn registers(&self) -> Result<u32> {
        match self.kind {
            Kind::Other(op) if op != Op::TypeVoid => Err(unsupported(format!("a value of 'Op{op:?}'"))),
            _ if self.count > MAX_SCALARS => Err(unsupported(format!("a value of {} scalars", self.count))),
            _ => Ok(self.count as u32),
        }
    }

    pub fn leaves(&self) -> Result<Box<[Leaf]>> {
        let mut leaves = Vec::with_capacity(self.registers()? as usize);
        self.add_leaves(0, &mut leaves);
        Ok(leaves.into())
    }

    fn add_leaves(&self, offset: u64, leaves: &mut Vec<Leaf>) {
        match &self.kind {
            _ if self.count == 0 => {}
            Kind::Sequence { element, stride, length } => {
                (0..length.unwrap_or(0)).for_each(|index| element.add_leaves(offset + index * stride, leaves));
            }
            Kind::Record(members) => {
                members.iter().for_each(|(start, member)| member.add_leaves(offset + start, leaves))
            }
            _ => leaves.push(Leaf { offset: offset as u32, bytes: self.size as u8, bits: self.bits() as u8 }),
        }
    }
}

impl Types {
    pub fn new(pointer_bytes: u64) -> Self {
        Self { by_id: FxHashMap::default(), pointer_bytes }
    }

    pub fn get(&self, id: u32) -> Result<Rc<Type>> {
        self.by_id.get(&id).cloned().ok_or_else(|| invalid("a type is not declared"))
    }

    /// `length` is the value of an array's second operand.
    pub fn declare(
        &mut self,
        op: Op,
        id: u32,
        operands: &[u32],
        length: Option<u64>,
        annotations: &Annotations,
    ) -> Result<()> {
        let stride = annotations.get((id, None), Decoration::ArrayStride).map(u64::from);
        let ty = match (op, operands) {
            (Op::TypeBool, _) => Type::scalar(Kind::Number { bits: 1 }, 1),
            (Op::TypeInt, &[bits @ (8 | 16 | 32 | 64), _]) | (Op::TypeFloat, &[bits @ (16 | 32 | 64)]) => {
                Type::scalar(Kind::Number { bits }, u64::from(bits / 8))
            }
            (Op::TypeVector, &[lane, count @ 1..=16]) => {
                let lane = self.get(lane)?;
                let size = (lane.size * u64::from(count)).next_power_of_two();
                Rc::new(Type { size, alignment: size, ..Type::sequence(lane.clone(), lane.size, Some(count.into())) })
            }
            (Op::TypeMatrix, &[column, count]) => {
                let column = self.get(column)?;
                Rc::new(Type::sequence(column.clone(), column.size, Some(count.into())))
            }
            (Op::TypeArray | Op::TypeRuntimeArray, &[element, ..]) => {
                let element = self.get(element)?;
                Rc::new(Type::sequence(element.clone(), stride.unwrap_or(element.size), length))
            }
            (Op::TypeStruct, members) => self.record(id, members, annotations)?,
            (Op::TypePointer | Op::TypeForwardPointer, &[class, ref pointee @ ..]) => {
                let class = StorageClass::from_u32(class).ok_or_else(|| unsupported("an unknown storage class"))?;
                Type::scalar(
                    Kind::Pointer { class, pointee: pointee.first().copied().unwrap_or(0) },
                    self.pointer_bytes,
                )
            }
            _ => Type::scalar(Kind::Other(op), 0),
        };
        self.by_id.insert(id, ty);
        Ok(())
    }

    /// Without offsets, a struct has those of OpenCL C.
    fn record(&self, id: u32, member_ids: &[u32], annotations: &Annotations) -> Result<Rc<Type>> {
        let is_packed = annotations.has((id, None), Decoration::CPacked);
        let (mut members, mut end, mut alignment, mut count) = (Vec::new(), 0_u64, 1, 0_u64);
        for (index, &member) in (0..).zip(member_ids) {
            let (subject, mut ty) = ((id, Some(index)), self.get(member)?);
            if let Some(stride) = annotations.get(subject, Decoration::MatrixStride) {
                ty = with_matrix_layout(&ty, stride.into(), annotations.has(subject, Decoration::RowMajor));
            }
            let own = if is_packed { 1 } else { ty.alignment };
            let natural = end.checked_next_multiple_of(own).unwrap_or(end);
            let offset = annotations.get(subject, Decoration::Offset).map_or(natural, u64::from);
            (end, alignment) = (end.max(offset.saturating_add(ty.size)), alignment.max(own));
            count = count.saturating_add(ty.count);
            members.push((offset, ty));
        }
        let size = end.checked_next_multiple_of(alignment).unwrap_or(end);
        Ok(Rc::new(Type { kind: Kind::Record(members), size, alignment, count }))
    }
}

/// A matrix, or arrays of one, as a member of a block lays it out.
fn with_matrix_layout(ty: &Rc<Type>, matrix_stride: u64, is_row_major: bool) -> Rc<Type> {
    let Kind::Sequence { element, stride, length } = &ty.kind else { return ty.clone() };
    Rc::new(match &element.kind {
        Kind::Sequence { element: lane, length: rows, .. } if matches!(lane.kind, Kind::Number { .. }) => {
            let (across, down) = if is_row_major { (lane.size, matrix_stride) } else { (matrix_stride, lane.size) };
            Type::sequence(Rc::new(Type::sequence(lane.clone(), down, *rows)), across, *length)
        }
        _ => Type::sequence(with_matrix_layout(element, matrix_stride, is_row_major), *stride, *length),
    })
}
