//! Types, and the constants that they give a meaning to.

use dashu_int::UBig;

use super::Parser;
use super::tokens::Parsed;
use crate::gpu::{CooperativeMatrix, Image, Opaque, OpaqueArgument};
use crate::ir::{Constant, ConstantId, ConstantKind, Definition, Member, Record, Scalar, Shape, Type};

fn scalar(word: &str) -> Option<Scalar> {
    if word == "bool" {
        return Some(Scalar::Bool);
    }
    let (letter, digits) = word.split_at_checked(1)?;
    let bits = digits.parse().ok()?;
    match letter {
        "u" | "i" => Some(Scalar::Int { bits, signed: letter == "i" }),
        "f" => Some(Scalar::Float { bits }),
        _ => None,
    }
}

fn primitive(word: &str) -> Option<Type> {
    match word.split_once('x') {
        Some((lane, count)) => Some(Type::Vector(scalar(lane)?, count.parse().ok()?)),
        None if word == "void" => Some(Type::Void),
        None => scalar(word).map(Type::Scalar),
    }
}

/// The bits of a number or a bool of the type `ty`.
pub fn bits(ty: Type, word: &str) -> Option<UBig> {
    if let Some(digits) = word.strip_prefix("0x") {
        return UBig::from_str_radix(digits, 16).ok();
    }
    match ty {
        Type::BOOL => Some(u8::from(word.parse::<bool>().ok()?).into()),
        Type::Scalar(Scalar::Float { bits: 32 }) => Some(word.parse::<f32>().ok()?.to_bits().into()),
        Type::Scalar(Scalar::Float { bits: 64 }) => Some(word.parse::<f64>().ok()?.to_bits().into()),
        _ => word.parse().ok(),
    }
}

impl Parser<'_> {
    pub fn ty(&mut self) -> Parsed<Type> {
        if self.tokens.accept("*") {
            Ok(Type::Pointer(self.tokens.named()?, None))
        } else if self.tokens.accept("[") {
            self.array()
        } else {
            self.tokens.take_as("a type", |word| primitive(word).or(self.types.get(word).copied()))
        }
    }

    fn array(&mut self) -> Parsed<Type> {
        let length = if self.tokens.accept("_") { None } else { Some(self.tokens.number()?) };
        let stride = if self.tokens.accept(";") { Some(self.tokens.number()?) } else { None };
        self.tokens.expect("]")?;
        let element = self.ty()?;
        let stride = stride.unwrap_or(self.module.size_of(element));
        let definition = match length {
            Some(length) => Definition::Array { element, length, stride },
            None => Definition::RuntimeArray { element, stride },
        };
        let known = self.module.definitions.iter().find(|&(_, other)| *other == definition);
        Ok(known.map(|(id, _)| Type::Defined(id)).unwrap_or_else(|| self.define(definition)))
    }

    fn define(&mut self, definition: Definition) -> Type {
        let id = self.module.definitions.push(definition);
        self.module.measure(self.pointer_bits);
        Type::Defined(id)
    }

    pub fn type_declaration(&mut self) -> Parsed<()> {
        let name = self.tokens.take();
        self.tokens.expect("=")?;
        let definition = if self.tokens.accept("struct") {
            Definition::Struct(self.record(name)?)
        } else if self.tokens.accept("union") {
            Definition::Union { record: self.record(name)?, exclusive: false }
        } else if self.tokens.accept("exclusive_union") {
            Definition::Union { record: self.record(name)?, exclusive: true }
        } else {
            Definition::Opaque(self.opaque()?)
        };
        let ty = self.define(definition);
        self.types.insert(name, ty);
        Ok(())
    }

    fn record(&mut self, name: &str) -> Parsed<Record> {
        let (span, mut members) = (self.tokens.span(), Vec::new());
        self.tokens.expect("{")?;
        while self.tokens.has_item_before("}") {
            let name = self.tokens.take().into();
            self.tokens.expect(":")?;
            let ty = self.ty()?;
            self.tokens.expect("at")?;
            members.push(Member { name, ty, offset: self.tokens.number()?, span });
        }
        Ok(Record { name: name.into(), members, size: self.measure("size")?, alignment: self.measure("align")?, span })
    }

    /// As in `, size 8`.
    fn measure(&mut self, keyword: &str) -> Parsed<u64> {
        self.tokens.expect(",")?;
        self.tokens.expect(keyword)?;
        self.tokens.number()
    }

    fn opaque(&mut self) -> Parsed<Opaque> {
        let plain = Opaque::plain(self.tokens.named()?);
        Ok(match plain.kind.row().argument {
            OpaqueArgument::None => plain,
            OpaqueArgument::ImageOptions | OpaqueArgument::ImageType => Opaque { image: Some(self.image()?), ..plain },
            OpaqueArgument::MatrixOptions => {
                let item = self.ty()?.lane().unwrap_or(Scalar::F32);
                let (rows, columns, role) = (self.tokens.number()?, self.tokens.number()?, self.tokens.named()?);
                Opaque { matrix: Some(CooperativeMatrix { item, rows, columns, role }), ..plain }
            }
        })
    }

    fn image(&mut self) -> Parsed<Image> {
        Ok(Image {
            texel: self.ty()?.lane(),
            dimensions: self.tokens.named()?,
            usage: self.tokens.named()?,
            format: self.tokens.named()?,
            depth: self.tokens.named()?,
            access: self.tokens.named()?,
            arrayed: self.tokens.accept("arrayed"),
            multisampled: self.tokens.accept("multisampled"),
        })
    }

    pub fn constant(&mut self, ty: Type) -> Parsed<ConstantId> {
        let kind = if self.tokens.accept("undefined") {
            ConstantKind::Undefined
        } else if self.tokens.accept("@") {
            let global = self.global_name()?;
            self.tokens.expect("+")?;
            ConstantKind::Address { global, offset: self.tokens.number()? }
        } else if self.tokens.accept("member") {
            self.union_constant(ty)?
        } else if self.tokens.accept("{") {
            self.composite(ty)?
        } else {
            ConstantKind::Bits(self.tokens.take_as("a constant", |word| bits(ty, word))?)
        };
        Ok(self.module.constants.push(Constant { ty, kind }))
    }

    fn union_constant(&mut self, ty: Type) -> Parsed<ConstantKind> {
        self.tokens.expect("(")?;
        let member = self.tokens.number()?;
        self.tokens.expect(")")?;
        let Some(Definition::Union { record, .. }) = self.module.definition(ty) else {
            return self.tokens.fail("only a union has a member");
        };
        let payload = Shape::Record(&record.members).part(member).0;
        Ok(ConstantKind::Union { member, payload: self.constant(payload)? })
    }

    fn composite(&mut self, ty: Type) -> Parsed<ConstantKind> {
        let mut parts = Vec::new();
        while self.tokens.has_item_before("}") {
            if parts.len() == 1 && self.tokens.accept("...") {
                self.tokens.expect("}")?;
                return Ok(ConstantKind::Repeated(parts[0]));
            }
            let part = self.module.shape(ty).part(parts.len() as u32).0;
            parts.push(self.constant(part)?);
        }
        Ok(ConstantKind::Composite(parts.into()))
    }
}
