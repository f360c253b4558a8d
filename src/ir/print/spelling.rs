//! How names, types and constants are written.

use dashu_int::UBig;
use rustc_hash::FxHashMap;

use crate::index::{Id, Table};
use crate::ir::{ConstantId, ConstantKind, Definition, DefinitionId, FunctionId, GlobalId, Module, Scalar, Type};
use crate::named::Named;

/// A module, with a name for each of its parts that no other of the kind has.
pub struct Spelling<'m> {
    pub module: &'m Module,
    pub globals: Table<GlobalId, String>,
    pub functions: Table<FunctionId, String>,
    definitions: Table<DefinitionId, String>,
}

impl<'m> Spelling<'m> {
    pub fn new(module: &'m Module) -> Self {
        let definitions = unique_names(&module.definitions, |definition| match definition {
            Definition::Struct(record) | Definition::Union { record, .. } => &record.name,
            Definition::Opaque(opaque) => opaque.kind.name(),
            Definition::Array { .. } | Definition::RuntimeArray { .. } => "[]",
        });
        let globals = unique_names(&module.globals, |global| &global.name);
        Self { module, globals, functions: unique_names(&module.functions, |function| &function.name), definitions }
    }

    pub fn ty(&self, ty: Type) -> String {
        match ty {
            Type::Void => "void".into(),
            Type::Scalar(scalar) => scalar.to_string(),
            Type::Vector(scalar, lanes) => format!("{scalar}x{lanes}"),
            Type::Pointer(space, _) => format!("*{}", space.name()),
            Type::Defined(id) => match self.module.definitions[id] {
                Definition::Array { element, length, stride } => self.array(&length.to_string(), element, stride),
                Definition::RuntimeArray { element, stride } => self.array("_", element, stride),
                _ => self.definitions[id].clone(),
            },
        }
    }

    /// The stride is written only if it leaves padding.
    fn array(&self, length: &str, element: Type, stride: u64) -> String {
        if stride == self.module.size_of(element) {
            format!("[{length}]{}", self.ty(element))
        } else {
            format!("[{length}; {stride}]{}", self.ty(element))
        }
    }

    /// Without its type.
    pub fn constant(&self, id: ConstantId) -> String {
        let constant = &self.module.constants[id];
        match &constant.kind {
            ConstantKind::Undefined => "undefined".into(),
            ConstantKind::Bits(bits) => number(constant.ty, bits),
            ConstantKind::Composite(parts) => format!("{{{}}}", list(parts.iter().map(|&part| self.constant(part)))),
            ConstantKind::Repeated(part) => format!("{{{}, ...}}", self.constant(*part)),
            ConstantKind::Union { member, payload } => format!("member({member}) {}", self.constant(*payload)),
            ConstantKind::Address { global, offset } => format!("@{}+{offset}", self.globals[*global]),
        }
    }
}

/// An integer is written as its bits, and so is a float that has no decimal form, in hexadecimal.
pub fn number(ty: Type, bits: &UBig) -> String {
    let low = u64::try_from(bits).unwrap_or(0);
    let (single, double) = (f32::from_bits(low as u32), f64::from_bits(low));
    match ty {
        Type::BOOL => (low != 0).to_string(),
        Type::Scalar(Scalar::Float { bits: 32 }) if single.is_finite() => format!("{single:?}"),
        Type::Scalar(Scalar::Float { bits: 64 }) if double.is_finite() => format!("{double:?}"),
        _ if ty.is_float() => format!("{low:#x}"),
        _ => bits.to_string(),
    }
}

/// The second of one name is `name#2`.
fn unique_names<I: Id, T>(items: &Table<I, T>, name_of: impl Fn(&T) -> &str) -> Table<I, String> {
    let mut counts: FxHashMap<String, u32> = FxHashMap::default();
    let mut names = Table::default();
    for (_, item) in items.iter() {
        let name = word(name_of(item));
        let count = counts.entry(name.clone()).or_default();
        *count += 1;
        names.push(if *count == 1 { name } else { format!("{name}#{count}") });
    }
    names
}

/// A name as one token, with `_` for each character that would end it.
pub fn word(name: &str) -> String {
    let word = name.replace(|character: char| !character.is_ascii_alphanumeric() && !".#".contains(character), "_");
    if word.is_empty() { "unnamed".into() } else { word }
}

pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}

pub fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
