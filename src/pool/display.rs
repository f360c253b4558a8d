//! Types and values as Zig source, for `@typeName` and for messages.

use std::cell::Cell;

use dashu_int::IBig;
use dashu_int::ops::BitTest;

use super::{
    AddressSpace, Base, Convention, ErrorSet, GpuType, IntAlias, IntType, Pointer, PointerSize, Pool, Signature, Type,
    TypeKind, Value, ValueKind,
};
use crate::named::Named;

/// Longer aggregates end in an ellipsis.
const SHOWN_ITEMS: usize = 32;
const SHOWN_BYTES: usize = 1024;
/// Of types and values in one text. Through pointers and shared parts, a value can have any number.
const SHOWN_PARTS: usize = 1024;

fn int_name(int: IntType) -> String {
    let (letter, unsigned) = if int.signed { ("i", "") } else { ("u", "u") };
    match int.alias {
        None => format!("{letter}{}", int.bits),
        Some(IntAlias::Size) => format!("{letter}size"),
        Some(IntAlias::Char) => "c_char".into(),
        Some(IntAlias::Short) => format!("c_{unsigned}short"),
        Some(IntAlias::Int) => format!("c_{unsigned}int"),
        Some(IntAlias::Long) => format!("c_{unsigned}long"),
        Some(IntAlias::LongLong) => format!("c_{unsigned}longlong"),
    }
}

/// Finding the digits of a huge integer is slow, and nobody reads them.
fn decimal(integer: IBig) -> String {
    match integer.bit_len() {
        bits if bits > 8 * SHOWN_BYTES => format!("(an integer of {bits} bits)"),
        _ => integer.to_string(),
    }
}

fn comma_separated(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

impl Pool<'_> {
    pub fn type_name(&self, ty: Type) -> String {
        self.print(|printer| printer.type_name(ty))
    }

    pub fn value_text(&self, value: Value) -> String {
        self.print(|printer| printer.value_text(value))
    }

    fn print(&self, write: impl FnOnce(&Printer) -> String) -> String {
        let text = write(&Printer { pool: self, parts: Cell::new(0) });
        self.budget.charge(8 + text.len() as u64);
        text
    }
}

struct Printer<'p, 'a> {
    pool: &'p Pool<'a>,
    parts: Cell<usize>,
}

impl Printer<'_, '_> {
    /// Counts a type or a value that is about to be written.
    fn is_full(&self) -> bool {
        self.parts.set(self.parts.get() + 1);
        self.parts.get() > SHOWN_PARTS
    }

    fn quoted(&self, bytes: &[u8]) -> String {
        let (shown, rest) = bytes.split_at(bytes.len().min(SHOWN_BYTES));
        format!("\"{}{}\"", shown.escape_ascii(), if rest.is_empty() { "" } else { "..." })
    }

    fn type_name(&self, ty: Type) -> String {
        match self.pool.kind(ty) {
            _ if self.is_full() => "...".into(),
            TypeKind::Void => "void".into(),
            TypeKind::Bool => "bool".into(),
            TypeKind::Noreturn => "noreturn".into(),
            TypeKind::Type => "type".into(),
            TypeKind::ComptimeInt => "comptime_int".into(),
            TypeKind::ComptimeFloat => "comptime_float".into(),
            TypeKind::Undefined => "@TypeOf(undefined)".into(),
            TypeKind::Null => "@TypeOf(null)".into(),
            TypeKind::EnumLiteral => "@EnumLiteral()".into(),
            TypeKind::Anyopaque => "anyopaque".into(),
            TypeKind::Int(int) => int_name(int),
            TypeKind::Float { is_long_double: true, .. } => "c_longdouble".into(),
            TypeKind::Float { bits, .. } => format!("f{bits}"),
            TypeKind::Pointer(pointer) => self.pointer_name(pointer),
            TypeKind::Array(array) => {
                format!("[{}{}]{}", array.length, self.sentinel_text(array.sentinel), self.type_name(array.element))
            }
            TypeKind::Vector { length, element } => format!("@Vector({length}, {})", self.type_name(element)),
            TypeKind::Optional(child) => format!("?{}", self.type_name(child)),
            TypeKind::ErrorUnion { set, payload } => format!("{}!{}", self.type_name(set), self.type_name(payload)),
            TypeKind::ErrorSet(ErrorSet::Any) => "anyerror".into(),
            TypeKind::ErrorSet(ErrorSet::Inferred(_, function)) => {
                format!("@typeInfo(@typeInfo(@TypeOf({function})).@\"fn\".return_type.?).error_union.error_set")
            }
            TypeKind::ErrorSet(ErrorSet::Listed(errors)) => {
                let mut names: Vec<_> = errors.iter().map(|&error| self.pool.error_name(error)).collect();
                names.sort_unstable();
                format!("error{{{}}}", names.join(","))
            }
            TypeKind::Function(signature) => self.signature_name(signature),
            TypeKind::Tuple([]) => "@TypeOf(.{})".into(),
            TypeKind::Tuple(fields) => {
                let fields = fields.iter().map(|field| match field.default {
                    Some(value) => format!("comptime {} = {}", self.type_name(field.ty), self.value_text(value)),
                    None => self.type_name(field.ty),
                });
                format!("struct {{ {} }}", comma_separated(fields))
            }
            TypeKind::Container(id) => self.pool.containers[id].name.into(),
            TypeKind::Gpu(GpuType::Opaque(opaque, None)) => opaque.kind.row().description.into(),
            TypeKind::Gpu(GpuType::Opaque(opaque, Some(Value::VOID))) => format!("@SpirvType(.{})", opaque.kind.name()),
            TypeKind::Gpu(GpuType::Opaque(opaque, Some(argument))) => {
                format!("@SpirvType(.{}, {})", opaque.kind.name(), self.value_text(argument))
            }
            TypeKind::Gpu(GpuType::RuntimeArray(item)) => {
                format!("@SpirvType(.runtime_array, {})", self.type_name(item))
            }
        }
    }

    fn sentinel_text(&self, sentinel: Option<Value>) -> String {
        sentinel.map(|value| format!(":{}", self.value_text(value))).unwrap_or_default()
    }

    fn pointer_name(&self, pointer: Pointer) -> String {
        let sentinel = self.sentinel_text(pointer.sentinel);
        let mut text = match pointer.size {
            PointerSize::One => "*".into(),
            PointerSize::Many => format!("[*{sentinel}]"),
            PointerSize::Slice => format!("[{sentinel}]"),
            PointerSize::C => "[*c]".into(),
        };
        if pointer.allows_zero && pointer.size != PointerSize::C {
            text += "allowzero ";
        }
        match (pointer.alignment, pointer.bit_range) {
            (alignment, Some(bits)) => {
                text += &format!("align({}:{}:{}) ", alignment.unwrap_or(1), bits.offset, bits.host_bytes);
            }
            (Some(alignment), None) => text += &format!("align({alignment}) "),
            (None, None) => {}
        }
        if pointer.space != AddressSpace::Generic {
            text += &format!("addrspace(.{}) ", pointer.space.name());
        }
        text += if pointer.is_const { "const " } else { "" };
        text += if pointer.is_volatile { "volatile " } else { "" };
        text + &self.type_name(pointer.child)
    }

    fn signature_name(&self, signature: &Signature) -> String {
        let type_or_any = |ty: Option<Type>| ty.map_or("anytype".into(), |ty| self.type_name(ty));
        let parameters = signature.parameters.iter().map(|parameter| {
            let comptime = if parameter.is_comptime { "comptime " } else { "" };
            let noalias = if parameter.is_noalias { "noalias " } else { "" };
            format!("{comptime}{noalias}{}", type_or_any(parameter.ty))
        });
        let parameters = comma_separated(parameters.chain(signature.is_variadic.then(|| "...".into())));
        let convention = match signature.convention {
            Convention::Auto => String::new(),
            Convention::Inline => "callconv(.@\"inline\") ".into(),
            Convention::Naked => "callconv(.naked) ".into(),
            Convention::Device => "callconv(.c) ".into(),
            Convention::Entry(stage) => format!("callconv({}) ", self.value_text(stage)),
        };
        format!("fn ({parameters}) {convention}{}", type_or_any(signature.result))
    }

    fn value_text(&self, value: Value) -> String {
        let ty = self.pool.type_of(value);
        match self.pool.get(value) {
            _ if self.is_full() => "...".into(),
            ValueKind::Undefined => "undefined".into(),
            ValueKind::Void => "{}".into(),
            ValueKind::Null => "null".into(),
            ValueKind::Bool(truth) => truth.to_string(),
            kind @ (ValueKind::Int(_) | ValueKind::BigInt(_)) => {
                let names = if self.pool.is_enum(ty) { self.pool.fields(ty) } else { &[] };
                match names.iter().find(|field| field.default.is_some_and(|integer| self.pool.get(integer) == kind)) {
                    Some(field) => format!(".{}", field.name),
                    None => decimal(self.pool.integer(value).unwrap_or_default()),
                }
            }
            ValueKind::Float(float) => float.to_string(),
            ValueKind::Type(ty) => self.type_name(ty),
            ValueKind::EnumLiteral(name) => format!(".{name}"),
            ValueKind::Error(error) => format!("error.{}", self.pool.error_name(error)),
            ValueKind::Payload(inner) | ValueKind::Overlay(inner) => self.value_text(inner),
            ValueKind::Function(_) => "(function)".into(),
            ValueKind::Slice { pointer, length } => {
                format!("{}[0..{}]", self.value_text(pointer), self.value_text(length))
            }
            ValueKind::Pointer(address) => match (address.base, address.offset) {
                (Base::Absolute, integer) => format!("@ptrFromInt({integer:#x})"),
                (Base::Constant(target), 0) => match self.pool.get(target) {
                    ValueKind::Bytes(bytes) => self.quoted(bytes),
                    _ => format!("&{}", self.value_text(target)),
                },
                _ => "(pointer)".into(),
            },
            ValueKind::Bytes(bytes) => self.quoted(bytes) + ".*",
            ValueKind::Repeated(item) => format!("@splat({})", self.value_text(item)),
            ValueKind::Elements([]) => ".{}".into(),
            ValueKind::Elements(items) => {
                let shown =
                    items.iter().take(SHOWN_ITEMS).enumerate().map(|(index, &item)| match self.pool.container(ty) {
                        Some(_) => format!(".{} = {}", self.pool.fields(ty)[index].name, self.value_text(item)),
                        None => self.value_text(item),
                    });
                format!(".{{ {} }}", comma_separated(shown.chain((items.len() > SHOWN_ITEMS).then(|| "...".into()))))
            }
            ValueKind::Union { field, payload } => {
                format!(".{{ .{} = {} }}", self.pool.fields(ty)[field as usize].name, self.value_text(payload))
            }
        }
    }
}
