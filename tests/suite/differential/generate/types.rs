//! The types of generated programs, and their constants.

use std::fmt;
use std::rc::Rc;

use super::Generator;
use super::functions::Family;

#[derive(Clone, Copy, PartialEq)]
pub struct Integer {
    pub signed: bool,
    pub bits: usize,
}

pub const WORD: Integer = Integer { signed: false, bits: 32 };

/// What a pointer or a slice refers to holds no pointers itself.
#[derive(Clone, PartialEq)]
pub enum Type {
    Bool,
    Integer(Integer),
    /// Of 32 or 64 bits.
    Float(usize),
    /// With its backing type, and the number of its fields, which are named as a container's.
    Enum(String, Integer, usize),
    Vector(usize, Integer),
    Array(usize, Box<Type>),
    /// Its fields are named `f0`, `f1` and so on.
    Container(Container, String, Vec<Type>),
    Optional(Box<Type>),
    Fallible(Box<Type>),
    Pointer(Box<Type>),
    Slice(Box<Type>),
    /// A pointer to a function. That outlives everything, so it does not count among the pointers.
    Function(Rc<Family>),
    /// A pointer to a context, and one to its vtable.
    Object(Rc<Family>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Container {
    Struct,
    Packed,
    Union,
    /// An extern union of integers and their arrays. All its fields have one size, so any can be read.
    Overlay,
}

impl fmt::Display for Integer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", if self.signed { 'i' } else { 'u' }, self.bits)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool => write!(formatter, "bool"),
            Self::Integer(integer) => write!(formatter, "{integer}"),
            Self::Float(bits) => write!(formatter, "f{bits}"),
            Self::Vector(length, lane) => write!(formatter, "@Vector({length}, {lane})"),
            Self::Array(length, item) => write!(formatter, "[{length}]{item}"),
            Self::Enum(name, ..) | Self::Container(_, name, _) => write!(formatter, "{name}"),
            Self::Optional(payload) => write!(formatter, "?{payload}"),
            Self::Fallible(payload) => write!(formatter, "Failure!{payload}"),
            Self::Pointer(pointee) => write!(formatter, "*{pointee}"),
            Self::Slice(item) => write!(formatter, "[]{item}"),
            Self::Function(family) | Self::Object(family) => write!(formatter, "{}", family.name),
        }
    }
}

impl Type {
    pub fn has_pointers(&self) -> bool {
        match self {
            Self::Bool | Self::Integer(_) | Self::Float(_) | Self::Enum(..) | Self::Vector(..) | Self::Function(_) => {
                false
            }
            Self::Array(_, inner) | Self::Optional(inner) | Self::Fallible(inner) => inner.has_pointers(),
            Self::Container(_, _, fields) => fields.iter().any(Self::has_pointers),
            Self::Pointer(_) | Self::Slice(_) | Self::Object(_) => true,
        }
    }

    /// A type whose address coerces to this pointer or slice.
    pub fn referent(&self) -> Option<Type> {
        match self {
            Self::Pointer(pointee) => Some((**pointee).clone()),
            Self::Slice(item) => Some(Self::Array(2, item.clone())),
            _ => None,
        }
    }

    /// The width of a packed struct, or of one of its fields.
    pub fn packed_bits(&self) -> usize {
        match self {
            Self::Integer(integer) => integer.bits,
            Self::Container(_, _, fields) => fields.iter().map(Self::packed_bits).sum(),
            _ => 1,
        }
    }
}

/// Each program draws on a few types only, so that its values meet.
impl Generator {
    pub fn invent_integer(&mut self) -> Integer {
        let bits = match self.random.below(16) {
            0..=5 => self.pick(&[8, 16, 32, 32]),
            6..=10 => 1 + self.random.below(31),
            11 | 12 => 64,
            13 | 14 => 33 + self.random.below(31),
            _ => self.pick(&[65, 72, 96, 100, 127, 128, 128, 129, 200, 256]),
        };
        Integer { signed: bits > 1 && self.one_in(2), bits }
    }

    pub fn invent_type(&mut self) -> Type {
        let inner = Box::new(self.any_type());
        let is_fallible = matches!(*inner, Type::Fallible(_));
        match self.random.below(16) {
            0 | 1 => Type::Vector(self.pick(&[2, 3, 4, 4, 5]), self.any_integer()),
            2 | 3 => self.invent_container(Container::Struct),
            4 => self.invent_container(Container::Packed),
            5 => self.invent_container(Container::Union),
            6 if !is_fallible => Type::Optional(inner),
            7 if !is_fallible => Type::Fallible(inner),
            8 | 9 if !inner.has_pointers() => self.invent_pointer(*inner),
            10 | 11 if !inner.has_pointers() => self.invent_slice(*inner),
            12 | 13 => self.invent_enum(),
            14 => self.invent_overlay(),
            _ => Type::Array(1 + self.random.below(4), inner),
        }
    }

    /// Declares a global too, so that there is always something to point to.
    pub fn invent_pointer(&mut self, pointee: Type) -> Type {
        self.declare_global(&pointee);
        Type::Pointer(Box::new(pointee))
    }

    pub fn invent_slice(&mut self, item: Type) -> Type {
        let row = Type::Array(2 + self.random.below(2), Box::new(item.clone()));
        let storage = if self.one_in(3) { Type::Array(2, Box::new(row.clone())) } else { row.clone() };
        self.declare_global(&storage);
        self.types.push(row);
        Type::Slice(Box::new(item))
    }

    fn invent_container(&mut self, kind: Container) -> Type {
        let field = |this: &mut Self| match this.any_type() {
            ty @ (Type::Bool | Type::Integer(_) | Type::Container(Container::Packed, ..)) => ty,
            _ if kind == Container::Packed => Type::Integer(Integer { signed: false, bits: 1 + this.random.below(9) }),
            ty => ty,
        };
        let fields: Vec<Type> = (0..2 + self.random.below(2)).map(|_| field(self)).collect();
        self.declare_container(kind, fields)
    }

    fn invent_overlay(&mut self) -> Type {
        let size = self.pick(&[4, 8, 8, 16]);
        let field = |this: &mut Self| {
            let bytes = this.pick(&[1, 2, 4, 8]).min(size);
            let item = Type::Integer(Integer { signed: this.one_in(3), bits: 8 * bytes });
            this.types.push(item.clone());
            if bytes == size { item } else { Type::Array(size / bytes, Box::new(item)) }
        };
        let fields = vec![field(self), field(self)];
        self.declare_container(Container::Overlay, fields)
    }

    /// Its values are spread over the backing type, with gaps where there is room.
    fn invent_enum(&mut self) -> Type {
        let backing =
            Some(self.any_integer()).filter(|integer| integer.bits > 3).unwrap_or(Integer { signed: false, bits: 3 });
        let (name, count, shift) = (self.name("T"), 2 + self.random.below(3), self.pick(&[0, backing.bits - 3]));
        let first = if backing.signed { -2 } else { self.random.below(4) as isize };
        let fields: Vec<_> =
            (0..count).map(|index| format!("f{index} = {} << {shift}", first + index as isize)).collect();
        self.declare(&format!("const {name} = enum({backing}) {{ {} }};\n", fields.join(", ")));
        Type::Enum(name, backing, count)
    }

    fn declare_container(&mut self, kind: Container, fields: Vec<Type>) -> Type {
        let keyword = match kind {
            Container::Struct => "struct",
            Container::Packed => "packed struct",
            Container::Union => "union(enum)",
            Container::Overlay => "extern union",
        };
        let name = self.name("T");
        let list: Vec<String> = fields.iter().enumerate().map(|(index, ty)| format!("f{index}: {ty}")).collect();
        self.declare(&format!("const {name} = {keyword} {{ {} }};\n", list.join(", ")));
        Type::Container(kind, name, fields)
    }

    pub fn any_type(&mut self) -> Type {
        self.pick(&self.types.clone())
    }

    pub fn any_integer(&mut self) -> Integer {
        self.pick(&self.integers.clone())
    }

    /// A value that names only globals. It is the same each time unless `varied`.
    pub fn constant(&mut self, ty: &Type, varied: bool) -> String {
        let text = match ty {
            Type::Bool => (varied && self.one_in(2)).to_string(),
            Type::Integer(integer) if varied => return self.number(*integer),
            Type::Integer(_) => "1".into(),
            Type::Float(bits) if varied => return self.float_constant(*bits),
            Type::Float(_) => "1".into(),
            Type::Enum(.., count) => format!(".f{}", if varied { self.random.below(*count) } else { 0 }),
            Type::Pointer(pointee) => format!("&{}", self.global_holding(pointee)),
            Type::Slice(item) => format!("@as(*[1]{item}, &{})", self.global_holding(item)),
            Type::Function(family) | Type::Object(family) => {
                let member = &family.members[if varied { self.random.below(family.members.len()) } else { 0 }];
                member.object(|context| Some(self.global_holding(context))).unwrap_or(format!("&{}", member.name))
            }
            Type::Optional(_) if !varied => "null".into(),
            Type::Fallible(_) if !varied => "error.A".into(),
            _ => self.construct(ty, varied, |this, member| this.constant(member, varied)),
        };
        format!("@as({ty}, {text})")
    }

    /// An initialiser of an aggregate, from the values that `member` gives.
    pub fn construct(&mut self, ty: &Type, varied: bool, member: impl Fn(&mut Self, &Type) -> String) -> String {
        let members: Vec<String> = match ty {
            Type::Vector(length, lane) => (0..*length).map(|_| member(self, &Type::Integer(*lane))).collect(),
            Type::Array(length, item) => (0..*length).map(|_| member(self, item)).collect(),
            Type::Container(Container::Union | Container::Overlay, _, fields) => {
                let index = if varied { self.random.below(fields.len()) } else { 0 };
                vec![format!(".f{index} = {}", member(self, &fields[index]))]
            }
            Type::Container(_, _, fields) => {
                fields.iter().enumerate().map(|(index, field)| format!(".f{index} = {}", member(self, field))).collect()
            }
            Type::Optional(_) if self.one_in(4) => return "null".into(),
            Type::Fallible(_) if self.one_in(4) => return self.failure(),
            Type::Optional(payload) | Type::Fallible(payload) => return member(self, payload),
            _ => unreachable!("{ty} is not an aggregate"),
        };
        format!(".{{ {} }}", members.join(", "))
    }

    pub fn failure(&mut self) -> String {
        format!("error.{}", self.pick(&['A', 'B', 'C']))
    }

    /// Favours the ends of the range, where carries and signs go wrong.
    fn number(&mut self, integer: Integer) -> String {
        let magnitude = integer.bits - usize::from(integer.signed);
        let text = match self.random.below(6) {
            0 => format!("(1 << {magnitude}) - 1"),
            1 => format!("1 << {}", self.random.below(magnitude)),
            2 => "0".into(),
            3 => self.random.below(1 << magnitude.min(3)).to_string(),
            _ => {
                let first = self.random.below(1 << (magnitude % 4));
                let rest: String = (0..magnitude / 4).map(|_| format!("{:x}", self.random.below(16))).collect();
                format!("0x{first}{rest}")
            }
        };
        format!("{}@as({integer}, {text})", if integer.signed && self.one_in(2) { "~" } else { "" })
    }
}
