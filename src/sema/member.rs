//! `object.name`: fields of values, and the members of types.

use super::focus::{Scope, Subject};
use super::frame::Local;
use super::place::{Intent, Place};
use super::pointer::alignment_at;
use super::report::suggest;
use super::{Hint, Operand, Outcome, Sema};
use crate::diagnostic::Error;
use crate::pool::{
    Address, AddressSpace, Base, BitRange, DeclarationId, Packing, Pointer, PointerSize, Type, TypeKind,
};
use crate::resolve::Binding;
use crate::syntax::Builtin;
use crate::syntax::ast::{Expr, Name, NodeKind};

impl<'a> Sema<'a> {
    /// `@field(object, name)`
    pub(super) fn member_by_string(&mut self, object: Expr<'a>, name: Expr<'a>, intent: Intent) -> Outcome<Place> {
        let object = self.locate(object, intent)?;
        let name = Name { text: self.evaluate_text(name)?, span: name.span };
        self.member(object, name, intent)
    }

    pub(super) fn member(&mut self, object: Place, name: Name<'a>, intent: Intent) -> Outcome<Place> {
        let outer = self.place_type(object)?;
        let ty = self.through_single_pointer(outer);
        if ty != Type::TYPE {
            self.notice_scope(name, Scope::Value(ty));
        }
        if let (Some(array), "len") = (self.pool.as_array(ty), name.text) {
            return Ok(Place::Value(self.integer(Type::USIZE, array.length)));
        }
        let object = if ty == outer { object } else { Place::Memory(self.read(object)?) };
        match (self.pool.kind(ty), name.text) {
            (TypeKind::Type, _) => {
                let owner = self.read_type(object)?;
                self.type_member(owner, name)
            }
            (TypeKind::Array(_), "ptr") if ty != outer => {
                let pointer = self.address(object)?;
                self.first_item(pointer).map(Place::Value)
            }
            (TypeKind::Pointer(slice), "ptr" | "len") if slice.is_slice() => {
                self.slice_field(object, slice, name.text == "len", intent)
            }
            (TypeKind::Gpu(_), "len") if self.pool.as_runtime_array(ty).is_some() => {
                let pointer = self.address(object)?;
                self.runtime_array_length(pointer).map(Place::Value)
            }
            (TypeKind::Tuple(fields), "len") => Ok(Place::Value(self.integer(Type::USIZE, fields.len()))),
            _ if self.pool.is_struct(ty) || self.pool.is_union(ty) => match self.find_field(ty, name.text)? {
                Some(index) => {
                    self.notice(name, Subject::Field(ty, index));
                    self.field(object, index, intent)
                }
                None => self.fail_no_field(ty, name),
            },
            (TypeKind::Array(_), _) => self.fail_no_field(ty, name),
            (TypeKind::Pointer(slice), _) if slice.is_slice() => self.fail_no_field(ty, name),
            (kind, _) => self.fail_no_fields(ty, kind),
        }
    }

    /// The type alone gives `parameter.items.len` of an array, so comptime code need not follow the path to it.
    pub(super) fn length_behind_runtime_path(&mut self, object: Expr<'a>, name: Name<'a>) -> Outcome<Option<Operand>> {
        if !self.frame.is_comptime || name.text != "len" || !self.starts_at_runtime_local(object) {
            return Ok(None);
        }
        let length = self.hypothetically(|sema| {
            let object = sema.locate(object, Intent::Read)?;
            sema.member(object, name, Intent::Read)
        })?;
        Ok(match length {
            Place::Value(length) if length.value().is_some() => Some(length),
            _ => None,
        })
    }

    fn starts_at_runtime_local(&self, node: Expr<'a>) -> bool {
        match node.kind {
            NodeKind::Field(inner, _)
            | NodeKind::Index(inner, _)
            | NodeKind::BuiltinCall(Builtin::Field, &[inner, _])
            | NodeKind::Dereference(inner)
            | NodeKind::Unwrap(inner)
            | NodeKind::Grouped(inner) => self.starts_at_runtime_local(inner),
            _ => {
                let Binding::Local(slot) = self.binding(node.id) else { return false };
                let (Local::Value(operand) | Local::Memory(operand)) = self.frame.local(slot) else { return false };
                operand.value().is_none()
            }
        }
    }

    pub(super) fn through_single_pointer(&self, ty: Type) -> Type {
        self.pool.as_pointer(ty).filter(|pointer| pointer.size == PointerSize::One).map_or(ty, |pointer| pointer.child)
    }

    pub(super) fn read_type(&mut self, place: Place) -> Outcome<Type> {
        let operand = self.read(place)?;
        let value = self.require_defined(operand, "a type")?;
        Ok(self.pool.as_type(value).expect("a value of type 'type'"))
    }

    fn fail_no_fields<T>(&mut self, ty: Type, kind: TypeKind) -> Outcome<T> {
        let error = Error::new(self.here, format!("{} has no fields", self.show(ty)));
        self.raise(match kind {
            TypeKind::Optional(_) => error.help("unwrap it first with '.?', 'orelse' or 'if'"),
            TypeKind::ErrorUnion { .. } => error.help("unwrap it first with 'try', 'catch' or 'if'"),
            TypeKind::Vector { .. } => error.help("index a vector, as in 'v[0]', or rearrange it with '@shuffle'"),
            _ => error,
        })
    }

    pub(super) fn fail_no_field<T>(&mut self, ty: Type, name: Name) -> Outcome<T> {
        let error = Error::new(name.span, format!("{} has no field named '{}'", self.show(ty), name.text));
        let error = suggest(error, name.text, self.pool.fields(ty).iter().map(|field| field.name));
        self.raise(self.with_declaration(error, ty))
    }

    /// A field of a struct, a tuple or a union.
    pub(super) fn field(&mut self, object: Place, index: usize, intent: Intent) -> Outcome<Place> {
        let ty = self.place_type(object)?;
        let object = self.settle(object, intent)?;
        if self.pool.is_union(ty) {
            self.check_active_field(object, index)?;
        }
        self.unchecked_field(object, index)
    }

    /// A field of a settled place. That of a union is taken to be active.
    pub(super) fn unchecked_field(&mut self, object: Place, index: usize) -> Outcome<Place> {
        match object {
            Place::Value(value) if self.pool.is_union(value.ty) => self.union_payload(value, index).map(Place::Value),
            Place::Value(value) => self.extract(value, index as u64).map(Place::Value),
            _ => {
                let pointer = self.address(object)?;
                self.field_pointer(pointer, index).map(Place::Memory)
            }
        }
    }

    pub(super) fn field_pointer(&mut self, object: Operand, index: usize) -> Outcome {
        let parent = self.pointer_of(object);
        let (pointer, offset) = self.field_pointer_type(parent, index)?;
        let field = self.pool.fields(parent.child)[index];
        match field.default.filter(|_| field.is_comptime) {
            Some(value) => Ok(self.pointer_at(pointer, Address::of(Base::Constant(value)))),
            None => self.offset_pointer(object, offset as i64, pointer),
        }
    }

    /// The type of a pointer to a field, and the bytes from its parent's address to its own.
    pub(super) fn field_pointer_type(&mut self, parent: Pointer, index: usize) -> Outcome<(Pointer, u64)> {
        let layout = self.layout(parent.child)?;
        let field = self.pool.fields(parent.child)[index];
        let pointer = parent.to_one(field.ty);
        let packing = self.pool.packing(parent.child);
        let offset = layout.offsets[if self.pool.is_union(parent.child) { 0 } else { index }];
        let parent_alignment = parent.alignment.unwrap_or(layout.alignment);
        if field.is_comptime {
            return Ok((Pointer { space: AddressSpace::Generic, alignment: None, ..pointer }, 0));
        }
        let natural = self.layout(field.ty)?.alignment;
        let (alignment, is_implied) = match packing {
            Packing::Auto => (parent_alignment.min(field.alignment.unwrap_or(natural)), true),
            Packing::Extern => (alignment_at(parent_alignment, offset), parent.alignment.is_none()),
            Packing::Packed => (parent_alignment, parent.alignment.is_none()),
        };
        let is_natural = is_implied && alignment == natural && field.alignment.is_none();
        let pointer = Pointer { alignment: (!is_natural).then_some(alignment), ..pointer };
        if packing != Packing::Packed {
            return Ok((pointer, offset));
        }
        let host_bytes = self.pool.bit_size(parent.child).unwrap_or(0).div_ceil(8) as u16;
        let outer = parent.bit_range.unwrap_or(BitRange { offset: 0, host_bytes });
        if self.pool.bit_size(field.ty) == Some(u64::from(outer.host_bytes) * 8) {
            return Ok((pointer, 0));
        }
        let bit_range = Some(BitRange { offset: outer.offset + offset as u16, ..outer });
        Ok((Pointer { bit_range, alignment: Some(alignment), ..pointer }, 0))
    }

    /// A pointer to a part of an optional, an error union or a slice.
    pub(super) fn part_pointer(&mut self, whole: Operand, offset: u64, ty: Type) -> Outcome {
        let parent = self.pointer_of(whole);
        let natural = self.layout(ty)?.alignment;
        let alignment = parent.alignment.map(|alignment| alignment.min(natural));
        self.offset_pointer(whole, offset as i64, Pointer { alignment, ..parent.to_one(ty) })
    }

    fn slice_field(&mut self, object: Place, slice: Pointer, is_length: bool, intent: Intent) -> Outcome<Place> {
        if intent == Intent::Read {
            let slice = self.read(object)?;
            return if is_length { self.slice_length(slice) } else { self.slice_pointer(slice) }.map(Place::Value);
        }
        let whole = self.address(object)?;
        let (offset, ty) =
            if is_length { (self.size_of(Type::USIZE)?, Type::USIZE) } else { (0, self.pool.many_pointer_type(slice)) };
        self.part_pointer(whole, offset, ty).map(Place::Memory)
    }

    /// `Type.name`
    fn type_member(&mut self, ty: Type, name: Name<'a>) -> Outcome<Place> {
        if self.pool.is_error_set(ty) {
            return self.error_set_member(ty, name).map(Place::Value);
        }
        if self.pool.container(ty).is_none() {
            return self.fail(format!("{} has no members", self.show(ty)));
        }
        if let Some(declaration) = self.visible_declaration(ty, name)? {
            return Ok(Place::Declaration(declaration));
        }
        match self.enum_of(ty)? {
            Some(tag) if self.find_field(tag, name.text)?.is_some() => self.enum_member(tag, name).map(Place::Value),
            _ => self.fail_no_member(ty, name),
        }
    }

    /// The declaration of `ty` with this name. It is an error if the current file may not use it.
    pub(super) fn visible_declaration(&mut self, ty: Type, name: Name<'a>) -> Outcome<Option<DeclarationId>> {
        self.notice_scope(name, Scope::Members(ty));
        let Some(id) = self.find_declaration(ty, name.text) else { return Ok(None) };
        self.notice(name, Subject::Place(Place::Declaration(id)));
        let declaration = &self.declarations[id];
        if declaration.syntax.is_public || self.namespaces[declaration.container].file == self.frame.file {
            return Ok(Some(id));
        }
        let error = Error::new(name.span, format!("'{}' is not 'pub', so only its own file can use it", name.text));
        self.raise(error.note(declaration.syntax.span, "it is declared here"))
    }

    pub(super) fn fail_no_member<T>(&mut self, ty: Type, name: Name) -> Outcome<T> {
        let what = format!("{} has no member named '{}'", self.show(ty), name.text);
        let error = if self.is_file_of_std(ty) {
            Error::unsupported(name.span, format!("{what} in this compiler's standard library"))
        } else {
            Error::new(name.span, what)
        };
        let public = self.declarations_of(ty).iter().filter(|declaration| declaration.is_public);
        let names = public.filter_map(|declaration| Some(declaration.name()?.text));
        let error = suggest(error, name.text, names.chain(self.pool.fields(ty).iter().map(|field| field.name)));
        self.raise(self.with_declaration(error, ty))
    }

    /// Whether `ty` is a file of std, where a missing name may well be one that Zig's std has.
    fn is_file_of_std(&self, ty: Type) -> bool {
        self.pool.container_id(ty).map(|container| &self.namespaces[container]).is_some_and(|namespace| {
            namespace.syntax.is_some() && namespace.parent.is_none() && self.files.is_embedded(namespace.file)
        })
    }

    /// The container in which `.name` is looked up.
    pub(super) fn literal_scope(&self, hint: Hint) -> Option<Type> {
        let ty = self.through_single_pointer(self.pool.innermost_payload(hint.ty()?));
        self.pool.container(ty).map(|_| ty)
    }
}
