//! The types that buffers and workgroup variables are declared with. Each has a power of two of bytes, and no padding.

use super::Generator;
use super::types::Integer;

#[derive(Clone, Copy, PartialEq)]
pub enum Scalar {
    Integer(Integer),
    Float(usize),
}

impl Scalar {
    pub fn bits(self) -> usize {
        match self {
            Self::Integer(Integer { bits, .. }) | Self::Float(bits) => bits,
        }
    }

    pub fn name(self) -> String {
        match self {
            Self::Integer(integer) => integer.to_string(),
            Self::Float(bits) => format!("f{bits}"),
        }
    }
}

/// A number inside a value.
#[derive(Clone)]
pub struct Leaf {
    /// Such as `.f1[2]`.
    pub path: String,
    pub scalar: Scalar,
    /// Its pointer has a type of its own.
    pub is_lane: bool,
}

#[derive(Clone)]
pub struct Layout {
    pub name: String,
    /// Some value.
    pub literal: String,
    /// Ways to divide the value into numbers. Only a union makes them differ.
    pub divisions: [Vec<Leaf>; 2],
}

impl Layout {
    /// The two divisions as they are seen from a value that has this one at `path`.
    fn below(&self, path: &str, is_lane: bool) -> [Vec<Leaf>; 2] {
        let extend =
            |leaf: &Leaf| Leaf { path: format!("{path}{}", leaf.path), is_lane: is_lane || leaf.is_lane, ..*leaf };
        self.divisions.each_ref().map(|leaves| leaves.iter().map(extend).collect())
    }
}

fn joined(parts: impl Iterator<Item = [Vec<Leaf>; 2]>) -> [Vec<Leaf>; 2] {
    let (first, second): (Vec<_>, Vec<_>) = parts.map(|[first, second]| (first, second)).unzip();
    [first.concat(), second.concat()]
}

impl Generator {
    pub fn invent_layout(&mut self, size: usize, depth: usize) -> Layout {
        if size == 1 || (size <= 8 && (depth == 0 || self.one_in(2))) {
            return self.scalar_layout(size);
        }
        match self.random.below(if depth == 0 { 2 } else { 4 }) {
            0 if size >= 4 => self.sequence_layout(size, None),
            0 | 1 => self.sequence_layout(size, Some(depth.saturating_sub(1))),
            2 => self.struct_layout(size, depth - 1),
            _ => self.union_layout(size, depth - 1),
        }
    }

    pub fn invent_scalar(&mut self, size: usize) -> Scalar {
        match self.random.below(3) {
            0 if size >= 4 => Scalar::Float(8 * size),
            kind => Scalar::Integer(Integer { signed: kind == 1, bits: 8 * size }),
        }
    }

    fn scalar_layout(&mut self, size: usize) -> Layout {
        let scalar = self.invent_scalar(size);
        let leaves = vec![Leaf { path: String::new(), scalar, is_lane: false }];
        Layout { name: scalar.name(), literal: self.random.below(128).to_string(), divisions: [leaves.clone(), leaves] }
    }

    /// An array of items of some depth, or else a vector.
    fn sequence_layout(&mut self, size: usize, depth: Option<usize>) -> Layout {
        let length = if size >= 8 { self.pick(&[2, 4]) } else { 2 };
        let item = self.invent_layout(size / length, depth.unwrap_or(0));
        Layout {
            name: if depth.is_some() {
                format!("[{length}]{}", item.name)
            } else {
                format!("Lanes({length}, {})", item.name)
            },
            literal: format!(".{{ {} }}", vec![item.literal.as_str(); length].join(", ")),
            divisions: joined((0..length).map(|index| item.below(&format!("[{index}]"), depth.is_none()))),
        }
    }

    fn struct_layout(&mut self, size: usize, depth: usize) -> Layout {
        let divisors: &[usize] = if size < 4 { &[2, 2] } else { self.pick(&[&[2, 2][..], &[2, 4, 4], &[4, 4, 2]]) };
        let fields: Vec<Layout> = divisors.iter().map(|divisor| self.invent_layout(size / divisor, depth)).collect();
        let values: Vec<_> =
            fields.iter().enumerate().map(|(index, field)| format!(".f{index} = {}", field.literal)).collect();
        Layout {
            name: self.declare_layout("struct", &fields),
            literal: format!(".{{ {} }}", values.join(", ")),
            divisions: joined(
                fields.iter().enumerate().map(|(index, field)| field.below(&format!(".f{index}"), false)),
            ),
        }
    }

    fn union_layout(&mut self, size: usize, depth: usize) -> Layout {
        let fields = [self.invent_layout(size, depth), self.sequence_layout(size, Some(depth))];
        let ([first, _], [_, second]) = (fields[0].below(".f0", false), fields[1].below(".f1", false));
        let literal = format!(".{{ .f0 = {} }}", fields[0].literal);
        Layout { name: self.declare_layout("union", &fields), literal, divisions: [first, second] }
    }

    fn declare_layout(&mut self, keyword: &str, fields: &[Layout]) -> String {
        let name = self.name("T");
        let list: Vec<_> =
            fields.iter().enumerate().map(|(index, field)| format!("f{index}: {}", field.name)).collect();
        self.declare(&format!("const {name} = extern {keyword} {{ {} }};\n", list.join(", ")));
        name
    }
}
