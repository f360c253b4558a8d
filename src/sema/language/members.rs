//! `object.name` and `.name`: fields of values, and the members of types.

use std::path::Path;

use crate::diagnostic::Error;
use crate::pool::{DeclarationId, Type, TypeKind, ValueKind};
use crate::resolve::Binding;
use crate::sema::body::frame::Local;
use crate::sema::editor::index::Scope;
use crate::sema::program::report::suggest;
use crate::sema::values::places::{Intent, Place};
use crate::sema::{Body, Hint, Operand, Outcome};
use crate::syntax::Builtin;
use crate::syntax::ast::{Expr, Name, NodeKind};

impl<'a> Body<'_, 'a> {
    /// `.name`: a declaration of the result type if it has one, and otherwise a literal to be coerced.
    pub fn enum_literal(&mut self, name: &Name<'a>, hint: Hint<'a>) -> Outcome {
        if let Some(scope) = self.literal_scope(hint) {
            if let Some(declaration) = self.visible_declaration(scope, *name)? {
                return self.read(Place::Declaration(declaration));
            }
            if !self.pool.is_enum(scope) && !self.pool.is_union(scope) {
                return self.fail_no_member(scope, *name);
            }
        }
        let literal = self.pool.value(Type::ENUM_LITERAL, ValueKind::EnumLiteral(name.text));
        self.index_place(name.span, Place::Value(self.known(literal)));
        Ok(self.known(literal))
    }

    /// `@field(object, name)`
    pub fn member_by_string(&mut self, object: Expr<'a>, name: Expr<'a>, intent: Intent) -> Outcome<Place> {
        let object = self.locate(object, intent)?;
        let name = Name { text: self.evaluate_text(name)?, span: name.span };
        self.member(object, name, intent)
    }

    /// `object.name`, through one pointer if need be.
    pub fn member(&mut self, object: Place, name: Name<'a>, intent: Intent) -> Outcome<Place> {
        let outer = self.place_type(object)?;
        let ty = self.pool.through_single_pointer(outer);
        if ty != Type::TYPE {
            self.index_scope(name, Scope::Value(ty));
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
                Some(index) => self.field(object, index, intent),
                None => self.fail_no_field(ty, name),
            },
            (TypeKind::Array(_), _) => self.fail_no_field(ty, name),
            (TypeKind::Pointer(slice), _) if slice.is_slice() => self.fail_no_field(ty, name),
            (TypeKind::Vector { .. }, _) => {
                let advice = self.swizzle_advice(outer, name, intent);
                self.raise(Error::new(self.here, format!("{} has no fields", self.show(ty))).help(advice))
            }
            (kind, _) => self.fail_no_fields(ty, kind),
        }
    }

    /// The type alone gives `parameter.items.len` of an array, so comptime code need not follow the path to it.
    pub fn length_behind_runtime_path(&mut self, object: Expr<'a>, name: Name<'a>) -> Outcome<Option<Operand>> {
        if !self.frame.is_comptime || name.text != "len" || !self.starts_at_runtime_local(object) {
            return Ok(None);
        }
        let length = self.hypothetically(|this| {
            let object = this.locate(object, Intent::Read)?;
            this.member(object, name, Intent::Read)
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

    fn fail_no_fields<T>(&mut self, ty: Type, kind: TypeKind) -> Outcome<T> {
        let error = Error::new(self.here, format!("{} has no fields", self.show(ty)));
        self.raise(match kind {
            TypeKind::Optional(_) => error.help("unwrap it first with '.?', 'orelse' or 'if'"),
            TypeKind::ErrorUnion { .. } => error.help("unwrap it first with 'try', 'catch' or 'if'"),
            _ => error,
        })
    }

    /// Reports that a value of `ty` has no such field, and suggests one.
    pub fn fail_no_field<T>(&mut self, ty: Type, name: Name) -> Outcome<T> {
        let error = Error::new(name.span, format!("{} has no field named '{}'", self.show(ty), name.text));
        let error = suggest(error, name.text, self.known_field_names(ty));
        self.raise(self.with_declaration(error, ty))
    }

    /// `Type.name`
    fn type_member(&mut self, ty: Type, name: Name<'a>) -> Outcome<Place> {
        if self.pool.is_error_set(ty) {
            self.index_scope(name, Scope::Members(ty));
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
    pub fn visible_declaration(&mut self, ty: Type, name: Name<'a>) -> Outcome<Option<DeclarationId>> {
        self.index_scope(name, Scope::Members(ty));
        let Some(id) = self.query().find_declaration(ty, name.text) else { return Ok(None) };
        let declaration = &self.program.declarations[id];
        if declaration.syntax.is_public || self.program.namespaces[declaration.container].file == self.frame.file {
            return Ok(Some(id));
        }
        let error = Error::new(name.span, format!("'{}' is not 'pub', so only its own file can use it", name.text));
        self.raise(error.note(declaration.syntax.span, "it is declared here"))
    }

    /// Reports that the type `ty` has no such declaration or variant, and suggests one.
    pub fn fail_no_member<T>(&mut self, ty: Type, name: Name) -> Outcome<T> {
        let what = format!("{} has no member named '{}'", self.show(ty), name.text);
        let error = if self.is_in_embedded_std(ty) {
            let error = Error::unsupported(name.span, format!("{what} in this compiler's standard library"));
            error.help("that is a small part of Zig's; '--std zig' or '--zig-lib-dir DIR' uses all of Zig's own")
        } else {
            Error::new(name.span, what)
        };
        let public = self.query().declarations_of(ty).iter().filter(|declaration| declaration.is_public);
        let names = public.filter_map(|declaration| Some(declaration.name()?.text));
        let error = match self.library_advice(ty, name, names.clone()) {
            Some(advice) => error.with([advice]),
            None => suggest(error, name.text, names.chain(self.known_field_names(ty))),
        };
        self.raise(self.with_declaration(error, ty))
    }

    /// For suggestions, which are no reason to evaluate anything.
    fn known_field_names(&self, ty: Type) -> impl Iterator<Item = &'a str> {
        self.pool.resolved(ty).into_iter().flat_map(|members| members.fields).map(|field| field.name)
    }

    /// Whether `ty` is where the embedded std may lack a name that Zig's has.
    fn is_in_embedded_std(&self, ty: Type) -> bool {
        let Some(container) = self.pool.container_id(ty) else { return false };
        let namespace = &self.program.namespaces[container];
        let is_ours_alone = |path: &Path| {
            let top = path.iter().next().and_then(|top| Path::new(top).file_stem());
            ["shader", "spirv", "gpu"].iter().any(|name| top == Some(name.as_ref()))
        };
        self.program.request.zig_lib_dir.is_none()
            && namespace.syntax.is_some()
            && self.pool.is_struct(ty)
            && self.program.files.embedded_path(namespace.file).is_some_and(|path| !is_ours_alone(path))
    }

    /// The container in which `.name` is looked up.
    pub fn literal_scope(&self, hint: Hint) -> Option<Type> {
        let ty = self.pool.through_single_pointer(self.pool.innermost_payload(hint.ty()?));
        self.pool.container(ty).map(|_| ty)
    }
}
