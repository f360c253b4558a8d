//! Converts between JSON and the bytes of a reflected type.

use serde_json::Value;

use super::numbers::{Number, Scalar};
use crate::spirv::reflect::{Member, Reflection, ScalarKind, TypeIndex, TypeKind};

/// So that a mistyped count does not exhaust memory.
pub const BYTE_LIMIT: usize = 1 << 31;

/// Where the parts of a value lie.
#[derive(Clone, Debug)]
pub enum Layout {
    Scalar(Scalar),
    /// Without a length, it takes the rest of its buffer.
    List {
        item: Box<Layout>,
        stride: usize,
        length: Option<usize>,
    },
    Record {
        fields: Vec<Field>,
        size: usize,
    },
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub offset: usize,
    pub layout: Layout,
}

/// A scalar or a vector, which takes one location among a stage's inputs or outputs.
#[derive(Clone, Copy)]
pub struct Slot {
    pub offset: usize,
    pub scalar: Scalar,
    pub count: usize,
}

impl Layout {
    /// A struct that holds only an open list is that list.
    pub fn of(reflection: &Reflection, ty: TypeIndex) -> Self {
        let list = |item, stride: Option<u32>, length: Option<u32>| Self::List {
            item: Box::new(Self::of(reflection, item)),
            stride: stride.map_or_else(|| natural_extent(reflection, item).0, |stride| stride as usize),
            length: length.map(|length| length as usize),
        };
        match reflection[ty].kind {
            TypeKind::Scalar { kind, bits } => Self::Scalar(Scalar { kind, size: (bits as usize / 8).clamp(1, 8) }),
            TypeKind::Vector { element, length } => list(element, None, Some(length)),
            TypeKind::Matrix { column, columns } => list(column, None, Some(columns)),
            TypeKind::Array { element, length, stride } => list(element, stride, length),
            TypeKind::Struct { .. } => match &fields(reflection, ty)[..] {
                [Field { offset: 0, layout: list @ Self::List { length: None, .. }, .. }] => list.clone(),
                fields => Self::Record {
                    size: fields.iter().map(|field| field.offset + field.layout.size()).max().unwrap_or(0),
                    fields: fields.to_vec(),
                },
            },
            _ => Self::Scalar(Scalar { kind: ScalarKind::Unsigned, size: (reflection[ty].size as usize).clamp(1, 8) }),
        }
    }

    /// What a kernel's pointer parameter points to.
    pub fn many(reflection: &Reflection, item: TypeIndex) -> Self {
        let stride = natural_extent(reflection, item).0;
        Self::List { item: Box::new(Self::of(reflection, item)), stride, length: None }
    }

    /// The bytes that it takes with no items in an open list.
    pub fn size(&self) -> usize {
        match *self {
            Self::Scalar(Scalar { size, .. }) | Self::Record { size, .. } => size,
            Self::List { length: None | Some(0), .. } => 0,
            // The columns of a row-major matrix lie within one another.
            Self::List { ref item, stride, length: Some(length) } => stride * (length - 1) + stride.max(item.size()),
        }
    }

    /// The bytes that each item of an open list adds, or 0 if there is none.
    pub fn open_stride(&self) -> usize {
        match self {
            Self::List { stride, length: None, .. } => *stride,
            Self::Record { fields, .. } => fields.last().map_or(0, |field| field.layout.open_stride()),
            _ => 0,
        }
    }

    /// An item of a list. Anything else is its own.
    pub fn item(&self) -> &Self {
        if let Self::List { item, .. } = self { item } else { self }
    }

    /// The offset and the layout of what some fields lead to.
    pub fn part(&self, names: &[&str]) -> Result<(usize, &Self), String> {
        let Some((name, rest)) = names.split_first() else { return Ok((0, self)) };
        let Self::Record { fields, .. } = self else { return Err(format!("there is no field '{name}'")) };
        let field = find_field(fields, name)?;
        field.layout.part(rest).map(|(offset, part)| (field.offset + offset, part))
    }

    /// `ty` is the type that this is the layout of, which tells a vector from an array.
    pub fn slots(&self, reflection: &Reflection, ty: TypeIndex) -> Vec<Slot> {
        let at = |base: usize, part: &Self, ty| {
            part.slots(reflection, ty).into_iter().map(move |slot| Slot { offset: base + slot.offset, ..slot })
        };
        match (self, self.item(), &reflection[ty].kind) {
            (_, &Self::Scalar(scalar), TypeKind::Scalar { .. }) => vec![Slot { offset: 0, scalar, count: 1 }],
            (_, &Self::Scalar(scalar), &TypeKind::Vector { length, .. }) => {
                vec![Slot { offset: 0, scalar, count: length as usize }]
            }
            (
                &Self::List { stride, length, .. },
                item,
                &(TypeKind::Array { element, .. } | TypeKind::Matrix { column: element, .. }),
            ) => (0..length.unwrap_or(0)).flat_map(|index| at(index * stride, item, element)).collect(),
            (Self::Record { fields, .. }, _, TypeKind::Struct { members }) => fields
                .iter()
                .zip(members)
                .flat_map(|(field, member)| at(field.offset, &field.layout, member.ty))
                .collect(),
            _ => Vec::new(),
        }
    }

    /// The same with each matrix laid out as a member says.
    fn with_matrices_of(self, reflection: &Reflection, ty: TypeIndex, member: &Member) -> Self {
        match (self, &reflection[ty].kind, member.matrix_stride) {
            (Self::List { item, stride, length }, &TypeKind::Array { element, .. }, _) => {
                Self::List { item: Box::new(item.with_matrices_of(reflection, element, member)), stride, length }
            }
            (Self::List { mut item, length, .. }, TypeKind::Matrix { .. }, Some(between)) => {
                let mut stride = between as usize;
                if let (Self::List { stride: lane_stride, .. }, true) = (&mut *item, member.is_row_major) {
                    std::mem::swap(&mut stride, lane_stride);
                }
                Self::List { item, stride, length }
            }
            (other, ..) => other,
        }
    }

    /// Writes at `offset`, and lengthens `bytes` as needed. What `value` leaves out of a struct stays as it is.
    pub fn write(&self, value: &Value, offset: usize, bytes: &mut Vec<u8>) -> Result<(), String> {
        reserve(bytes, offset + self.size())?;
        match (self, value) {
            (&Self::Scalar(scalar), _) => {
                scalar.write(Number::from_json(value).ok_or_else(|| scalar.refusal(value))?, &mut bytes[offset..])
            }
            (&Self::List { stride, length: None, .. }, Value::String(text)) if text.starts_with("zeros:") => {
                let count: usize = text["zeros:".len()..].parse().map_err(|_| "a count must follow 'zeros:'")?;
                bytes.truncate(offset);
                reserve(bytes, count.saturating_mul(stride).saturating_add(offset))
            }
            (&Self::List { ref item, stride, length }, _) => {
                let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
                match length {
                    Some(length) if length != items.len() => {
                        return Err(format!("expected a list of {length}, and found {value}"));
                    }
                    Some(_) => {}
                    None => {
                        bytes.truncate(offset);
                        reserve(bytes, offset + stride * items.len())?;
                    }
                }
                (0..).zip(items).try_for_each(|(index, value)| item.write(value, offset + index * stride, bytes))
            }
            (Self::Record { fields, .. }, Value::Object(values)) => {
                values.iter().try_for_each(|(name, value)| find_field(fields, name)?.write(value, offset, bytes))
            }
            // A list of one is the field's value if the field takes it, and otherwise lists the fields.
            (Self::Record { fields, .. }, Value::Array(values))
                if let ([only], [item]) = (&fields[..], &values[..]) =>
            {
                only.write(value, offset, bytes).or_else(|_| only.write(item, offset, bytes))
            }
            (Self::Record { fields, .. }, _) if let [only] = &fields[..] => only.write(value, offset, bytes),
            (Self::Record { fields, .. }, Value::Array(values)) if values.len() == fields.len() => {
                fields.iter().zip(values).try_for_each(|(field, value)| field.write(value, offset, bytes))
            }
            (Self::Record { fields, .. }, _) => {
                Err(format!("expected the fields {}, and found {value}", names(fields)))
            }
        }
    }

    /// The value at the start of `bytes`, which must be at least [`size`](Self::size) long.
    pub fn read(&self, bytes: &[u8]) -> Value {
        match *self {
            Self::Scalar(scalar) => scalar.json(bytes),
            Self::List { ref item, stride, length } => {
                let count = length.unwrap_or(bytes.len() / stride.max(1));
                (0..count).map(|index| item.read(&bytes[index * stride..])).collect()
            }
            Self::Record { ref fields, .. } => {
                fields.iter().map(|field| (field.name.clone(), field.layout.read(&bytes[field.offset..]))).collect()
            }
        }
    }
}

impl Field {
    fn write(&self, value: &Value, base: usize, bytes: &mut Vec<u8>) -> Result<(), String> {
        self.layout.write(value, base + self.offset, bytes).map_err(|problem| format!("in '{}', {problem}", self.name))
    }
}

fn find_field<'f>(fields: &'f [Field], name: &str) -> Result<&'f Field, String> {
    let field = fields.iter().find(|field| field.name == name);
    field.ok_or_else(|| format!("there is no field '{name}'; the fields are {}", names(fields)))
}

fn names(fields: &[Field]) -> String {
    fields.iter().map(|field| format!("'{}'", field.name)).collect::<Vec<_>>().join(", ")
}

pub fn reserve(bytes: &mut Vec<u8>, length: usize) -> Result<(), String> {
    if length > BYTE_LIMIT {
        return Err(format!("it needs more than {} GiB", BYTE_LIMIT >> 30));
    }
    bytes.resize(length.max(bytes.len()), 0);
    Ok(())
}

/// A field without a name is called by its position.
fn fields(reflection: &Reflection, ty: TypeIndex) -> Vec<Field> {
    let TypeKind::Struct { members } = &reflection[ty].kind else { return Vec::new() };
    let mut end = 0_usize;
    let fields = members.iter().enumerate().map(|(index, member)| {
        let (size, alignment) = natural_extent(reflection, member.ty);
        let offset = member.offset.map_or(end.next_multiple_of(alignment), |offset| offset as usize);
        end = offset + size;
        let name = if member.name.is_empty() { index.to_string() } else { member.name.clone() };
        Field {
            name,
            offset,
            layout: Layout::of(reflection, member.ty).with_matrices_of(reflection, member.ty, member),
        }
    });
    fields.collect()
}

/// The size and the alignment by OpenCL C's rules, since a kernel's types carry no offsets.
pub fn natural_extent(reflection: &Reflection, ty: TypeIndex) -> (usize, usize) {
    match reflection[ty].kind {
        TypeKind::Array { element, length, .. } => {
            let (size, alignment) = natural_extent(reflection, element);
            (size * length.unwrap_or(0) as usize, alignment)
        }
        TypeKind::Struct { ref members } if members.iter().all(|member| member.offset.is_some()) => {
            (reflection[ty].size as usize, 1)
        }
        TypeKind::Struct { ref members } => {
            let extents = members.iter().map(|member| natural_extent(reflection, member.ty));
            let (end, alignment) = extents.fold((0_usize, 1), |(end, widest), (size, alignment)| {
                (end.next_multiple_of(alignment) + size, alignment.max(widest))
            });
            (end.next_multiple_of(alignment), alignment)
        }
        _ => {
            let size = (reflection[ty].size as usize).next_power_of_two();
            (size, size)
        }
    }
}
