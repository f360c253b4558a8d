//! `@typeInfo`. The values of each struct are in the order of its row among the items of `std.lang`.

use crate::pool::{Field, GpuType, Pointer, Signature, Type, TypeKind, Value};
use crate::sema::lang::Item;
use crate::sema::lang::options::{EnumMode, Signedness, TransparentKind, TypeClass};
use crate::sema::{Body, Outcome};

impl<'a> Body<'_, 'a> {
    /// `@typeInfo`
    pub fn type_info(&mut self, ty: Type) -> Outcome {
        if let Some(&info) = self.program.type_infos.get(&ty) {
            return Ok(self.known(info));
        }
        let info = self.describe_type(ty)?;
        self.program.type_infos.insert(ty, info);
        Ok(self.known(info))
    }

    fn describe_type(&mut self, ty: Type) -> Outcome<Value> {
        let (class, payload) = match self.pool.kind(ty) {
            TypeKind::Type => (TypeClass::Type, Value::VOID),
            TypeKind::Void => (TypeClass::Void, Value::VOID),
            TypeKind::Bool => (TypeClass::Bool, Value::VOID),
            TypeKind::Noreturn => (TypeClass::Noreturn, Value::VOID),
            TypeKind::ComptimeInt => (TypeClass::ComptimeInt, Value::VOID),
            TypeKind::ComptimeFloat => (TypeClass::ComptimeFloat, Value::VOID),
            TypeKind::Undefined => (TypeClass::Undefined, Value::VOID),
            TypeKind::Null => (TypeClass::Null, Value::VOID),
            TypeKind::EnumLiteral => (TypeClass::EnumLiteral, Value::VOID),
            TypeKind::Int(int) => {
                let signedness = if int.signed { Signedness::Signed } else { Signedness::Unsigned };
                let fields = [self.lang_literal(signedness), self.count(int.bits)];
                (TypeClass::Int, self.lang_struct(Item::Int, &fields)?)
            }
            TypeKind::Float { bits, .. } => {
                let fields = [self.count(bits)];
                (TypeClass::Float, self.lang_struct(Item::Float, &fields)?)
            }
            TypeKind::Pointer(pointer) => (TypeClass::Pointer, self.pointer_info(pointer)?),
            TypeKind::Array(array) => {
                let fields =
                    [self.count(array.length), self.pool.type_value(array.element), self.erased(array.sentinel)];
                (TypeClass::Array, self.lang_struct(Item::Array, &fields)?)
            }
            TypeKind::Vector { length, element } => {
                let fields = [self.count(length), self.pool.type_value(element)];
                (TypeClass::Vector, self.lang_struct(Item::Vector, &fields)?)
            }
            TypeKind::Optional(child) => {
                let fields = [self.pool.type_value(child)];
                (TypeClass::Optional, self.lang_struct(Item::Optional, &fields)?)
            }
            TypeKind::ErrorUnion { set, payload } => {
                let fields = [self.pool.type_value(set), self.pool.type_value(payload)];
                (TypeClass::ErrorUnion, self.lang_struct(Item::ErrorUnion, &fields)?)
            }
            TypeKind::ErrorSet(_) => (TypeClass::ErrorSet, self.error_set_info(ty)?),
            TypeKind::Function(signature) => (TypeClass::Function, self.function_info(signature)?),
            TypeKind::Gpu(GpuType::Opaque(opaque, Some(payload))) => {
                (TypeClass::Gpu, self.lang_union(Item::GpuType, opaque.kind, payload)?)
            }
            TypeKind::Gpu(GpuType::RuntimeArray(element)) => {
                let element = self.pool.type_value(element);
                (TypeClass::Gpu, self.lang_union(Item::GpuType, TransparentKind::RuntimeArray, element)?)
            }
            _ if self.pool.is_struct(ty) => (TypeClass::Struct, self.record_info(ty)?),
            _ if self.pool.is_union(ty) => (TypeClass::Union, self.record_info(ty)?),
            _ if self.pool.is_enum(ty) => (TypeClass::Enum, self.enum_info(ty)?),
            TypeKind::Anyopaque | TypeKind::Gpu(_) | TypeKind::Tuple(_) | TypeKind::Container(_) => {
                self.members(ty)?;
                let fields = [self.declaration_names(ty)];
                (TypeClass::Opaque, self.lang_struct(Item::Opaque, &fields)?)
            }
        };
        self.lang_union(Item::TypeInfo, class, payload)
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
    fn erased(&mut self, value: Option<Value>) -> Value {
        let Some(value) = value else { return Value::NULL };
        let (pointer, ty) = (self.pool.pointer_to(value), self.pool.pointer_type(Pointer::to_const(Type::ANYOPAQUE)));
        self.pool.retag(pointer, ty)
    }

    fn name_list(&mut self, names: impl Iterator<Item = &'a str>) -> Value {
        let names: Vec<_> = names.map(|name| self.pool.terminated_string(name)).collect();
        let string = self.pool.terminated_string_type();
        self.pool.constant_list(string, &names)
    }

    fn declaration_names(&mut self, ty: Type) -> Value {
        let public = self.query().declarations_of(ty).iter().filter(|declaration| declaration.is_public);
        self.name_list(public.filter_map(|declaration| Some(declaration.name()?.text)))
    }

    fn pointer_info(&mut self, pointer: Pointer) -> Outcome<Value> {
        let attributes = [
            Value::from_bool(pointer.is_const),
            Value::from_bool(pointer.is_volatile),
            Value::from_bool(pointer.allows_zero),
            self.lang_literal(pointer.space),
            self.optional_count(pointer.alignment),
        ];
        let attributes = self.lang_struct(Item::PointerAttributes, &attributes)?;
        let fields = [
            self.lang_literal(pointer.size),
            attributes,
            self.pool.type_value(pointer.child),
            self.erased(pointer.sentinel),
        ];
        self.lang_struct(Item::Pointer, &fields)
    }

    fn error_set_info(&mut self, set: Type) -> Outcome<Value> {
        let Some(errors) = self.errors_of(set)? else { return self.lang_struct(Item::ErrorSet, &[Value::NULL]) };
        let names: Vec<_> = errors.iter().map(|&error| self.pool.error_name(error)).collect();
        let names = self.name_list(names.into_iter());
        self.lang_struct(Item::ErrorSet, &[names])
    }

    fn function_info(&mut self, signature: &Signature) -> Outcome<Value> {
        let (optional_type, attributes_type) =
            (self.pool.optional_type(Type::TYPE), self.lang_type(Item::ParameterAttributes)?);
        let (mut types, mut parameters) = (Vec::new(), Vec::new());
        for parameter in signature.parameters {
            let ty = self.optional_type_value(parameter.ty);
            types.push(self.coerce_value(ty, optional_type)?);
            parameters.push(self.lang_struct(Item::ParameterAttributes, &[Value::from_bool(parameter.is_noalias)])?);
        }
        let attributes = [self.convention_value(signature.convention)?, Value::from_bool(signature.is_variadic)];
        let fields = [
            self.lang_struct(Item::FunctionAttributes, &attributes)?,
            Value::from_bool(self.query().is_generic(signature)?),
            self.optional_type_value(signature.result),
            self.pool.constant_list(optional_type, &types),
            self.pool.constant_list(attributes_type, &parameters),
        ];
        self.lang_struct(Item::Function, &fields)
    }

    /// Of a struct, a tuple or a union, whose rows differ only in their first field.
    fn record_info(&mut self, ty: Type) -> Outcome<Value> {
        let members = self.members(ty)?;
        let (item, attributes_item, first) = if self.pool.is_union(ty) {
            (Item::Union, Item::UnionField, self.optional_type_value(members.tag))
        } else {
            (Item::Struct, Item::StructField, Value::from_bool(self.pool.as_tuple(ty).is_some()))
        };
        let (mut types, mut attributes) = (Vec::new(), Vec::new());
        for (index, field) in members.fields.iter().enumerate() {
            types.push(self.pool.type_value(field.ty));
            attributes.push(self.field_attributes(ty, index, field)?);
        }
        let attributes_type = self.lang_type(attributes_item)?;
        let fields = [
            first,
            self.lang_literal(self.pool.packing(ty)),
            self.optional_type_value(members.backing),
            self.name_list(members.fields.iter().map(|field| field.name)),
            self.pool.constant_list(Type::TYPE, &types),
            self.pool.constant_list(attributes_type, &attributes),
            self.declaration_names(ty),
        ];
        self.lang_struct(item, &fields)
    }

    fn field_attributes(&mut self, owner: Type, index: usize, field: &Field) -> Outcome<Value> {
        let alignment = self.optional_count(field.alignment);
        if self.pool.is_union(owner) {
            return self.lang_struct(Item::UnionField, &[alignment]);
        }
        let default = self.query().field_default(owner, index)?;
        let fields = [alignment, Value::from_bool(field.is_comptime), self.erased(default)];
        self.lang_struct(Item::StructField, &fields)
    }

    fn enum_info(&mut self, ty: Type) -> Outcome<Value> {
        let members = self.members(ty)?;
        let integers = members.fields.iter().filter_map(|field| field.default);
        let values: Vec<_> = integers.map(|integer| self.pool.retag(integer, Type::COMPTIME_INT)).collect();
        let fields = [
            self.optional_type_value(members.backing),
            self.lang_literal(if members.is_open { EnumMode::Open } else { EnumMode::Exhaustive }),
            self.name_list(members.fields.iter().map(|field| field.name)),
            self.pool.constant_list(Type::COMPTIME_INT, &values),
            self.declaration_names(ty),
        ];
        self.lang_struct(Item::Enum, &fields)
    }
}
