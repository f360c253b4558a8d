//! The bridge to `std.lang`: reading the options that builtins take, and building the values that they return.

use std::path::Path;

use super::call::{Argument, Mode};
use super::place::Place;
use super::{Exit, Operand, Outcome, Sema};
use crate::named::Named;
use crate::pool::{Address, Base, Pointer, PointerSize, Type, Value, ValueKind};
use crate::syntax::ast::{Expr, Name};

impl<'a> Sema<'a> {
    /// A declaration of a file of std, by its dotted path.
    pub(super) fn std_declaration(&mut self, file: &str, path: &str) -> Outcome {
        let root = self.import_embedded(Path::new(file))?;
        path.split('.').try_fold(self.type_operand(root), |owner, name| {
            let owner = self.read_type(Place::Value(owner))?;
            match self.find_declaration(owner, name) {
                Some(declaration) => self.read(Place::Declaration(declaration)),
                None => self.fail_no_member(owner, Name { text: name, span: self.here }),
            }
        })
    }

    pub(super) fn call_std(&mut self, file: &str, function: &str, arguments: &[Operand]) -> Outcome {
        let callee = self.std_declaration(file, function)?;
        self.call(callee, &arguments.iter().copied().map(Argument::Evaluated).collect::<Vec<_>>(), Mode::Runtime)
    }

    pub(super) fn lang(&mut self, path: &'static str) -> Outcome<Type> {
        if let Some(&ty) = self.lang_types.get(path) {
            return Ok(ty);
        }
        // Going straight to the file that has it spares a small shader a good part of its parsing.
        let declaration = match path.split('.').next() {
            _ if path.starts_with("Type.Spirv") => self.std_declaration("lang/spirv_type.zig", &path["Type.".len()..]),
            Some("AddressSpace" | "CallingConvention" | "ExternOptions" | "ReduceOp") => {
                self.std_declaration("lang/interface.zig", path)
            }
            _ => self.std_declaration("lang.zig", path),
        }?;
        let ty = self.read_type(Place::Value(declaration))?;
        self.lang_types.insert(path, ty);
        Ok(ty)
    }

    /// A value of a type of `std.lang`, no part of which is undefined.
    pub(super) fn evaluate_lang(&mut self, node: Expr<'a>, path: &'static str) -> Outcome<Value> {
        let ty = self.lang(path)?;
        let value = self.evaluate_constant(node, ty)?;
        if self.pool.has_undefined(value) { self.fail_undefined(node.span) } else { Ok(value) }
    }

    /// The name of a value of an enum of `std.lang`.
    pub(super) fn evaluate_option(&mut self, node: Expr<'a>, path: &'static str) -> Outcome<&'a str> {
        self.evaluate_lang(node, path).map(|value| self.variant(value).0)
    }

    /// The name of an enum value or of a union's active field, and the payload.
    pub(super) fn variant(&mut self, value: Value) -> (&'a str, Value) {
        let fields = self.pool.fields(self.pool.type_of(value));
        match self.pool.get(value) {
            ValueKind::Union { field, payload } => (fields[field as usize].name, payload),
            _ => (self.pool.enum_field(value).map_or("", |field| fields[field].name), Value::VOID),
        }
    }

    /// A field that a struct of `std.lang` is known to have.
    pub(super) fn option(&mut self, options: Value, name: &str) -> Value {
        let index = self.pool.field_named(self.pool.type_of(options), name).expect("a field of a std.lang type");
        self.pool.item(options, index as u64)
    }

    pub(super) fn flag(&mut self, options: Value, name: &str) -> bool {
        self.option(options, name) == Value::TRUE
    }

    /// The variant of a Rust enum that has the name of a field's value.
    pub(super) fn option_as<T: Named>(&mut self, options: Value, name: &str) -> Outcome<T> {
        let value = self.option(options, name);
        self.decode(value)
    }

    /// The variant of a Rust enum that has the name of an enum value, or of a union's active field.
    pub(super) fn decode<T: Named>(&mut self, value: Value) -> Outcome<T> {
        let name = self.variant(value).0;
        match T::from_name(name) {
            Some(variant) => Ok(variant),
            None => self.fail(format!("zspv does not know '.{name}' of {}", self.show(self.pool.type_of(value)))),
        }
    }

    pub(super) fn option_number(&mut self, options: Value, name: &str) -> u32 {
        let value = self.option(options, name);
        self.pool.as_u64(value).unwrap_or(0) as u32
    }

    /// The payload of an optional field.
    pub(super) fn optional_option(&mut self, options: Value, name: &str) -> Option<Value> {
        let value = self.option(options, name);
        self.pool.payload(value)
    }

    /// The items behind a known slice or pointer to an array.
    pub(super) fn pointed_items(&mut self, pointer: Value) -> Outcome<Vec<Value>> {
        let operand = self.known(pointer);
        let array =
            if self.pointer_of(operand).is_slice() { self.slice_as_array_pointer(operand)? } else { Some(operand) };
        let array = self.load(array.ok_or(Exit::Failed)?)?;
        let array = self.require_known(array, "what this points to")?;
        let items = self.pool.items(array);
        if items.iter().any(|&item| self.pool.has_undefined(item)) { self.fail_undefined(self.here) } else { Ok(items) }
    }

    /// The contents of a known string.
    pub(super) fn text(&mut self, string: Value) -> Outcome<&'a str> {
        let literal = self.pool.address(string).and_then(|address| match (address.base, self.pool.get(string)) {
            (Base::Constant(array), ValueKind::Slice { length, .. })
                if let ValueKind::Bytes(bytes) = self.pool.get(array) =>
            {
                bytes.get(address.offset as usize..)?.get(..self.pool.as_u64(length)? as usize)
            }
            _ => None,
        });
        let bytes = match literal {
            Some(bytes) => bytes.to_vec(),
            None => {
                self.pointed_items(string)?.into_iter().map(|byte| self.pool.as_u64(byte).unwrap_or(0) as u8).collect()
            }
        };
        Ok(self.arena.alloc_str(&String::from_utf8_lossy(&bytes)))
    }

    /// `[:0]const u8`
    pub(super) fn terminated_string_type(&mut self) -> Type {
        let sentinel = Some(self.pool.int(Type::U8, 0));
        self.pool.pointer_type(Pointer { size: PointerSize::Slice, sentinel, ..Pointer::to_const(Type::U8) })
    }

    pub(super) fn terminated_string(&mut self, text: &'a str) -> Value {
        let (ty, literal) = (self.terminated_string_type(), self.pool.string(text.as_bytes()));
        self.pool.slice(ty, self.pool.address(literal).unwrap_or(Address::NULL), text.len() as u64)
    }

    pub(super) fn literal(&mut self, name: &'a str) -> Value {
        self.pool.value(Type::ENUM_LITERAL, ValueKind::EnumLiteral(name))
    }

    pub(super) fn coerce_value(&mut self, value: Value, ty: Type) -> Outcome<Value> {
        self.coerce(self.known(value), ty)?.value().ok_or(Exit::Failed)
    }

    /// A struct of `std.lang`. Each value is coerced to its field, and the other fields get their defaults.
    pub(super) fn lang_struct(&mut self, path: &'static str, values: &[(&str, Value)]) -> Outcome<Value> {
        let ty = self.lang(path)?;
        let fields = self.fields(ty)?.iter().map(|field| {
            let given = values.iter().find(|(name, _)| *name == field.name);
            given.map(|&(_, value)| self.coerce(self.known(value), field.ty)).transpose()
        });
        let fields = fields.collect::<Outcome<Vec<_>>>()?;
        self.complete_struct(ty, fields)?.value().ok_or(Exit::Failed)
    }

    pub(super) fn lang_union(&mut self, path: &'static str, name: &str, payload: Value) -> Outcome<Value> {
        let ty = self.lang(path)?;
        let index = self.find_field(ty, name)?.ok_or(Exit::Failed)?;
        self.union_value(ty, index, self.known(payload))?.value().ok_or(Exit::Failed)
    }

    /// A pointer to an array of these values, which coerces to a slice.
    pub(super) fn constant_list(&mut self, element: Type, items: &[Value]) -> Value {
        let ty = self.pool.array_type(items.len() as u64, element, None);
        let array = self.pool.aggregate(ty, items);
        self.pool.pointer_to(array)
    }
}
