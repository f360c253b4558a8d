//! Converts between JSON and the bytes of a reflected type.

use rustc_apfloat::ieee::{Double, Half};
use rustc_apfloat::{Float, FloatConvert};
use serde_json::Value;

use crate::spirv::reflect::{Reflection, ScalarKind, TypeIndex, TypeKind};

/// So that a mistyped count does not exhaust memory.
const BYTE_LIMIT: usize = 1 << 31;

/// Where the parts of a value lie.
#[derive(Clone, Debug)]
pub enum Layout {
    Scalar(ScalarKind, usize),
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
    offset: usize,
    layout: Layout,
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
            TypeKind::Scalar { kind: ScalarKind::Bool, .. } => Self::Scalar(ScalarKind::Bool, 4),
            TypeKind::Scalar { kind, bits } => Self::Scalar(kind, bits as usize / 8),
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
            _ => Self::Scalar(ScalarKind::Unsigned, (reflection[ty].size as usize).clamp(1, 8)),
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
            Self::Scalar(_, size) | Self::Record { size, .. } => size,
            Self::List { stride, length, .. } => stride * length.unwrap_or(0),
        }
    }

    pub fn has_field(&self, name: &str) -> bool {
        matches!(self, Self::Record { fields, .. } if fields.iter().any(|field| field.name == name))
    }

    /// Writes at `offset`, and lengthens `bytes` as needed. What `value` leaves out of a struct stays as it is.
    pub fn write(&self, value: &Value, offset: usize, bytes: &mut Vec<u8>) -> Result<(), String> {
        reserve(bytes, offset + self.size())?;
        match (self, value) {
            (&Self::Scalar(kind, size), _) => {
                bytes[offset..][..size].copy_from_slice(&scalar_bits(kind, size, value)?.to_le_bytes()[..size]);
                Ok(())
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
            (Self::Record { fields, .. }, Value::Object(values)) => values.iter().try_for_each(|(name, value)| {
                let field = fields.iter().find(|field| field.name == *name);
                let field =
                    field.ok_or_else(|| format!("there is no field '{name}'; the fields are {}", names(fields)))?;
                field.write(value, offset, bytes)
            }),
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
            Self::Scalar(kind, size) => scalar_value(kind, &bytes[..size]),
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

fn names(fields: &[Field]) -> String {
    fields.iter().map(|field| format!("'{}'", field.name)).collect::<Vec<_>>().join(", ")
}

fn reserve(bytes: &mut Vec<u8>, length: usize) -> Result<(), String> {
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
        Field { name, offset, layout: Layout::of(reflection, member.ty) }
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

/// OpenCL's integers have no sign, so any integer takes the values of both signs.
fn scalar_bits(kind: ScalarKind, size: usize, value: &Value) -> Result<u64, String> {
    let text = value.as_str().map_or_else(|| value.to_string(), String::from);
    if kind == ScalarKind::Float {
        let number: f64 = text.parse().map_err(|_| format!("expected a number, and found {value}"))?;
        return Ok(match size {
            2 => FloatConvert::<Half>::convert(Double::from_bits(number.to_bits().into()), &mut false).value.to_bits()
                as u64,
            4 => (number as f32).to_bits().into(),
            _ => number.to_bits(),
        });
    }
    let bits = 8 * size as u32;
    let range = match kind {
        ScalarKind::Bool => 0..2,
        ScalarKind::Signed => -(1 << (bits - 1))..1 << (bits - 1),
        _ => -(1 << (bits - 1))..1_i128 << bits,
    };
    let integer =
        value.as_bool().map(i128::from).or_else(|| text.parse().ok()).filter(|integer| range.contains(integer));
    let expected = if kind == ScalarKind::Bool { "true or false".into() } else { format!("an integer of {bits} bits") };
    integer.map(|integer| integer as u64).ok_or_else(|| format!("expected {expected}, and found {value}"))
}

fn scalar_value(kind: ScalarKind, bytes: &[u8]) -> Value {
    let bits = bytes.iter().rfold(0, |high, &byte| high << 8 | u64::from(byte));
    let unused = 64 - 8 * bytes.len();
    // The shortest digits that give the float back. JSON has no infinity and no NaN, so those become strings.
    let float = |digits: String| digits.parse().unwrap_or(Value::String(digits));
    match (kind, bytes.len()) {
        (ScalarKind::Bool, _) => (bits != 0).into(),
        (ScalarKind::Unsigned, _) => bits.into(),
        (ScalarKind::Signed, _) => ((bits << unused) as i64 >> unused).into(),
        (ScalarKind::Float, 2) => float(Half::from_bits(bits.into()).to_string()),
        (ScalarKind::Float, 4) => float(format!("{:?}", f32::from_bits(bits as u32))),
        (ScalarKind::Float, _) => float(format!("{:?}", f64::from_bits(bits))),
    }
}
