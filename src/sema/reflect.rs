//! Asking about types: `@typeInfo`, `@sizeOf`, `@hasDecl` and their like.

use super::{Outcome, Sema};
use crate::named::Named;
use crate::pool::{ContainerKind, Field, GpuType, Packing, Pointer, PointerSize, Signature, Type, TypeKind, Value};
use crate::syntax::Builtin;
use crate::syntax::ast::{Expr, Name};

impl<'a> Sema<'a> {
    pub(super) fn type_info(&mut self, ty: Type) -> Outcome {
        let (name, payload) = match self.pool.kind(ty) {
            TypeKind::Type => ("type", Value::VOID),
            TypeKind::Void => ("void", Value::VOID),
            TypeKind::Bool => ("bool", Value::VOID),
            TypeKind::Noreturn => ("noreturn", Value::VOID),
            TypeKind::ComptimeInt => ("comptime_int", Value::VOID),
            TypeKind::ComptimeFloat => ("comptime_float", Value::VOID),
            TypeKind::Undefined => ("undefined", Value::VOID),
            TypeKind::Null => ("null", Value::VOID),
            TypeKind::EnumLiteral => ("enum_literal", Value::VOID),
            TypeKind::Int(int) => {
                let fields = [
                    ("signedness", self.literal(if int.signed { "signed" } else { "unsigned" })),
                    ("bits", self.count(int.bits)),
                ];
                ("int", self.lang_struct("Type.Int", &fields)?)
            }
            TypeKind::Float { bits, .. } => {
                let fields = [("bits", self.count(bits))];
                ("float", self.lang_struct("Type.Float", &fields)?)
            }
            TypeKind::Pointer(pointer) => ("pointer", self.pointer_info(pointer)?),
            TypeKind::Array(array) => {
                let fields = [
                    ("len", self.count(array.length)),
                    ("child", self.pool.type_value(array.element)),
                    ("sentinel_ptr", self.erased(array.sentinel)?),
                ];
                ("array", self.lang_struct("Type.Array", &fields)?)
            }
            TypeKind::Vector { length, element } => {
                let fields = [("len", self.count(length)), ("child", self.pool.type_value(element))];
                ("vector", self.lang_struct("Type.Vector", &fields)?)
            }
            TypeKind::Optional(child) => {
                let fields = [("child", self.pool.type_value(child))];
                ("optional", self.lang_struct("Type.Optional", &fields)?)
            }
            TypeKind::ErrorUnion { set, payload } => {
                let fields = [("error_set", self.pool.type_value(set)), ("payload", self.pool.type_value(payload))];
                ("error_union", self.lang_struct("Type.ErrorUnion", &fields)?)
            }
            TypeKind::ErrorSet(_) => {
                let names = self
                    .errors_of(ty)?
                    .map(|errors| errors.iter().map(|&error| self.pool.error_name(error)).collect::<Vec<_>>());
                let names = names.map_or(Value::NULL, |names| self.name_list(names.into_iter()));
                ("error_set", self.lang_struct("Type.ErrorSet", &[("error_names", names)])?)
            }
            TypeKind::Function(signature) => ("fn", self.function_info(signature)?),
            TypeKind::Gpu(gpu) => ("spirv", self.gpu_info(gpu)?),
            TypeKind::Tuple(_) => ("struct", self.container_info(ty, ContainerKind::Struct)?),
            TypeKind::Anyopaque | TypeKind::Container(_) => {
                let kind = self.pool.container_kind(ty).unwrap_or(ContainerKind::Opaque);
                (kind.keyword(), self.container_info(ty, kind)?)
            }
        };
        let info = self.lang_union("Type", name, payload)?;
        Ok(self.known(info))
    }

    fn count(&mut self, count: impl Into<u64>) -> Value {
        self.pool.int(Type::COMPTIME_INT, count.into())
    }

    fn optional_count(&mut self, count: Option<u32>) -> Value {
        count.map_or(Value::NULL, |count| self.count(count))
    }

    fn optional_type_value(&mut self, ty: Option<Type>) -> Value {
        ty.map_or(Value::NULL, |ty| self.pool.type_value(ty))
    }

    /// A `*const anyopaque` to a value, or null.
    fn erased(&mut self, value: Option<Value>) -> Outcome<Value> {
        let Some(value) = value else { return Ok(Value::NULL) };
        let (pointer, ty) = (self.pool.pointer_to(value), self.pool.pointer_type(Pointer::to_const(Type::ANYOPAQUE)));
        Ok(self.pool.retag(pointer, ty))
    }

    fn name_list(&mut self, names: impl Iterator<Item = &'a str>) -> Value {
        let names: Vec<_> = names.map(|name| self.terminated_string(name)).collect();
        let string = self.terminated_string_type();
        self.constant_list(string, &names)
    }

    fn pointer_info(&mut self, pointer: Pointer) -> Outcome<Value> {
        let attributes = [
            ("const", Value::from_bool(pointer.is_const)),
            ("volatile", Value::from_bool(pointer.is_volatile)),
            ("allowzero", Value::from_bool(pointer.allows_zero)),
            ("addrspace", self.literal(pointer.space.name())),
            ("align", self.optional_count(pointer.alignment)),
        ];
        let size = match pointer.size {
            PointerSize::One => "one",
            PointerSize::Many => "many",
            PointerSize::Slice => "slice",
            PointerSize::C => "c",
        };
        let fields = [
            ("size", self.literal(size)),
            ("attrs", self.lang_struct("Type.Pointer.Attributes", &attributes)?),
            ("child", self.pool.type_value(pointer.child)),
            ("sentinel_ptr", self.erased(pointer.sentinel)?),
        ];
        self.lang_struct("Type.Pointer", &fields)
    }

    fn function_info(&mut self, signature: &Signature) -> Outcome<Value> {
        let (optional_type, attributes_type) =
            (self.pool.optional_type(Type::TYPE), self.lang("Type.Fn.ParamAttributes")?);
        let (mut types, mut parameters) = (Vec::new(), Vec::new());
        for parameter in signature.parameters {
            let ty = self.optional_type_value(parameter.ty);
            types.push(self.coerce_value(ty, optional_type)?);
            parameters.push(
                self.lang_struct("Type.Fn.ParamAttributes", &[("noalias", Value::from_bool(parameter.is_noalias))])?,
            );
        }
        let attributes = [
            ("callconv", self.convention_value(signature.convention)?),
            ("varargs", Value::from_bool(signature.is_variadic)),
        ];
        let fields = [
            ("attrs", self.lang_struct("Type.Fn.Attributes", &attributes)?),
            ("is_generic", Value::from_bool(self.is_generic(signature)?)),
            ("return_type", self.optional_type_value(signature.result)),
            ("param_types", self.constant_list(optional_type, &types)),
            ("param_attrs", self.constant_list(attributes_type, &parameters)),
        ];
        self.lang_struct("Type.Fn", &fields)
    }

    fn gpu_info(&mut self, gpu: GpuType) -> Outcome<Value> {
        let (name, payload) = match gpu {
            GpuType::Opaque(kind, payload) => (kind.name(), payload),
            GpuType::RuntimeArray(element) => ("runtime_array", self.pool.type_value(element)),
        };
        self.lang_union("Type.Spirv", name, payload)
    }

    /// Each kind's struct takes the entries for which it has fields.
    fn container_info(&mut self, ty: Type, kind: ContainerKind) -> Outcome<Value> {
        let body = self.body(ty)?;
        let public = self.declarations_of(ty).iter().filter(|declaration| declaration.is_public);
        let layout = match self.pool.packing(ty) {
            Packing::Auto => "auto",
            Packing::Extern => "extern",
            Packing::Packed => "packed",
        };
        let types: Vec<_> = body.fields.iter().map(|field| self.pool.type_value(field.ty)).collect();
        let mut entries = vec![
            ("decl_names", self.name_list(public.filter_map(|declaration| Some(declaration.name()?.text)))),
            ("field_names", self.name_list(body.fields.iter().map(|field| field.name))),
            ("field_types", self.constant_list(Type::TYPE, &types)),
            ("is_tuple", Value::from_bool(self.pool.as_tuple(ty).is_some())),
            ("layout", self.literal(layout)),
            ("backing_integer", self.optional_type_value(body.backing)),
            ("tag_type", self.optional_type_value(if kind == ContainerKind::Enum { body.backing } else { body.tag })),
            ("mode", self.literal(if body.is_open { "nonexhaustive" } else { "exhaustive" })),
        ];
        let (path, attributes) = match kind {
            ContainerKind::Struct => ("Type.Struct", Some("Type.Struct.FieldAttributes")),
            ContainerKind::Union => ("Type.Union", Some("Type.Union.FieldAttributes")),
            ContainerKind::Enum => ("Type.Enum", None),
            ContainerKind::Opaque => ("Type.Opaque", None),
        };
        entries.push(match attributes {
            Some(path) => ("field_attrs", self.field_attributes(ty, body.fields, path)?),
            None => {
                let values: Vec<_> = body
                    .fields
                    .iter()
                    .filter_map(|field| Some(self.pool.retag(field.default?, Type::COMPTIME_INT)))
                    .collect();
                ("field_values", self.constant_list(Type::COMPTIME_INT, &values))
            }
        });
        self.lang_struct(path, &entries)
    }

    fn field_attributes(&mut self, owner: Type, fields: &[Field], path: &'static str) -> Outcome<Value> {
        let attributes = fields.iter().enumerate().map(|(index, field)| {
            let default = if self.pool.is_struct(owner) { self.field_default(owner, index)? } else { None };
            let entries = [
                ("comptime", Value::from_bool(field.is_comptime)),
                ("align", self.optional_count(field.alignment)),
                ("default_value_ptr", self.erased(default)?),
            ];
            self.lang_struct(path, &entries)
        });
        let attributes = attributes.collect::<Outcome<Vec<_>>>()?;
        self.lang(path).map(|ty| self.constant_list(ty, &attributes))
    }

    pub(super) fn type_name(&mut self, node: Expr<'a>) -> Outcome {
        let ty = self.evaluate_type(node)?;
        let name = self.pool.string(self.arena.alloc_str(&self.pool.type_name(ty)).as_bytes());
        Ok(self.known(name))
    }

    /// `@sizeOf`, `@alignOf` and `@bitSizeOf`
    pub(super) fn measure(&mut self, builtin: Builtin, node: Expr<'a>) -> Outcome {
        let ty = self.evaluate_type(node)?;
        let layout = self.at(node.span, |sema| sema.layout(ty))?;
        let has_size = layout.is_instantiable && !layout.is_comptime_only && !self.is_handle(ty);
        let measure = match builtin {
            Builtin::AlignOf => {
                Some(layout.alignment.into()).filter(|_| layout.is_instantiable || self.pool.is_opaque(ty))
            }
            Builtin::SizeOf => Some(layout.size).filter(|_| has_size),
            _ => self.pool.bit_size(ty),
        };
        match measure {
            Some(measure) => Ok(self.integer(Type::COMPTIME_INT, measure)),
            None => self.fail_at(node.span, format!("'@{}' does not apply to {}", builtin.name(), self.show(ty))),
        }
    }

    fn named_field(&mut self, container: Expr<'a>, name: Expr<'a>) -> Outcome<(Type, usize)> {
        let ty = self.evaluate_type(container)?;
        if !self.pool.is_struct(ty) && !self.pool.is_union(ty) {
            return self.fail_expected(container.span, "a struct or a union", ty);
        }
        let name = Name { text: self.evaluate_text(name)?, span: name.span };
        self.find_field(ty, name.text)?.map_or_else(|| self.fail_no_field(ty, name), |index| Ok((ty, index)))
    }

    pub(super) fn field_type(&mut self, container: Expr<'a>, name: Expr<'a>) -> Outcome<Type> {
        self.named_field(container, name).map(|(ty, index)| self.pool.fields(ty)[index].ty)
    }

    pub(super) fn offset_of(&mut self, container: Expr<'a>, name: Expr<'a>, in_bits: bool) -> Outcome {
        let (ty, index) = self.named_field(container, name)?;
        if self.pool.is_union(ty) {
            return self.fail_expected(container.span, "a struct", ty);
        }
        if self.pool.fields(ty)[index].is_comptime {
            return self.fail("a comptime field is not stored, so it has no offset");
        }
        let bits = self.layout(ty)?.offsets[index] * if self.pool.is_packed(ty) { 1 } else { 8 };
        Ok(self.integer(Type::COMPTIME_INT, if in_bits { bits } else { bits / 8 }))
    }

    pub(super) fn has_declaration(&mut self, container: Expr<'a>, name: Expr<'a>) -> Outcome {
        let (ty, name) = (self.evaluate_type(container)?, self.evaluate_text(name)?);
        if self.pool.container(ty).is_none() && !self.pool.is_struct(ty) && ty != Type::ANYOPAQUE {
            return self.fail_expected(container.span, "a struct, an enum, a union or an opaque type", ty);
        }
        let declaration = self.find_declaration(ty, name);
        Ok(self.boolean(declaration.is_some_and(|declaration| self.declarations[declaration].syntax.is_public)))
    }

    pub(super) fn has_field(&mut self, container: Expr<'a>, name: Expr<'a>) -> Outcome {
        let (ty, name) = (self.evaluate_type(container)?, self.evaluate_text(name)?);
        let has = match self.pool.kind(ty) {
            TypeKind::Array(_) => name == "len",
            TypeKind::Pointer(pointer) if pointer.is_slice() => name == "len" || name == "ptr",
            TypeKind::Container(_) | TypeKind::Tuple(_) => self.find_field(ty, name)?.is_some(),
            _ => return self.fail_expected(container.span, "a type with fields", ty),
        };
        Ok(self.boolean(has))
    }

    /// `@src`
    pub(super) fn source_location(&mut self) -> Outcome {
        let ((module, path), (line, column)) =
            (self.current_module_and_path(), self.sources.line_column(self.here.caret));
        let function = self.frame.owner.map(|owner| self.declaration_name(owner)).unwrap_or_default();
        let [module, file, function] =
            [module, &path, &function].map(|text| self.terminated_string(self.arena.alloc_str(text)));
        let fields = [
            ("module", module),
            ("file", file),
            ("fn_name", function),
            ("line", self.count(line)),
            ("column", self.count(column)),
        ];
        self.lang_struct("SourceLocation", &fields).map(|location| self.known(location))
    }

    /// `@errorReturnTrace`, of which a GPU keeps none.
    pub(super) fn error_return_trace(&mut self) -> Outcome {
        let trace = self.lang("StackTrace")?;
        let pointer = self.pool.pointer_type(Pointer::to(trace));
        let ty = self.pool.optional_type(pointer);
        Ok(self.null(ty))
    }
}
