//! The builtins that build types: `@Int`, `@Tuple`, `@Pointer`, `@Fn`, `@Struct`, `@Union` and `@Enum`.

use rustc_hash::FxHashSet;

use super::{Outcome, Sema};
use crate::pool::{
    AddressSpace, ContainerKind, Field, Packing, Parameter, Pointer, PointerSize, Signature, Type, Value,
};
use crate::syntax::ast::Expr;

impl<'a> Sema<'a> {
    /// The items of a slice argument, or with `length` of a pointer to an array of that many.
    fn evaluate_list(&mut self, node: Expr<'a>, element: Type, length: Option<usize>) -> Outcome<Vec<Value>> {
        let pointer = match length {
            Some(length) => Pointer::to_const(self.pool.array_type(length as u64, element, None)),
            None => Pointer { size: PointerSize::Slice, ..Pointer::to_const(element) },
        };
        let ty = self.pool.pointer_type(pointer);
        let list = self.evaluate_defined(node, ty)?;
        self.at(node.span, |sema| sema.pointed_items(list))
    }

    fn evaluate_types(&mut self, node: Expr<'a>, length: Option<usize>) -> Outcome<Vec<Type>> {
        Ok(self
            .evaluate_list(node, Type::TYPE, length)?
            .into_iter()
            .filter_map(|value| self.pool.as_type(value))
            .collect())
    }

    fn evaluate_names(&mut self, node: Expr<'a>) -> Outcome<Vec<&'a str>> {
        let strings = self.evaluate_list(node, Type::STRING, None)?;
        self.at(node.span, |sema| {
            let names = strings.into_iter().map(|string| sema.text(string)).collect::<Outcome<Vec<_>>>()?;
            let mut seen = FxHashSet::default();
            match names.iter().find(|&&name| !seen.insert(name)) {
                Some(name) => sema.fail(format!("two fields are named '{name}'")),
                None => Ok(names),
            }
        })
    }

    fn alignment_option(&mut self, attributes: Value) -> Outcome<Option<u32>> {
        let bytes = self.optional_option(attributes, "align").and_then(|value| self.pool.as_u64(value));
        bytes.map(|bytes| self.check_alignment(bytes)).transpose()
    }

    pub(super) fn build_int(&mut self, signedness: Expr<'a>, width: Expr<'a>) -> Outcome<Type> {
        let signed = self.evaluate_option(signedness, "Signedness")? == "signed";
        match self.evaluate_unsigned(width, Type::U16)? {
            0 if signed => self.fail_at(width.span, "a signed integer needs at least one bit"),
            bits => Ok(self.pool.int_type(signed, bits as u16)),
        }
    }

    pub(super) fn build_tuple(&mut self, node: Expr<'a>) -> Outcome<Type> {
        let types = self.evaluate_types(node, None)?;
        self.at(node.span, |sema| types.iter().try_for_each(|&ty| sema.check_embeddable(ty)))?;
        Ok(self.pool.tuple_type(&types.into_iter().map(|ty| (ty, None)).collect::<Vec<_>>()))
    }

    pub(super) fn build_pointer(
        &mut self,
        size: Expr<'a>,
        attributes: Expr<'a>,
        child: Expr<'a>,
        sentinel: Expr<'a>,
    ) -> Outcome<Type> {
        let size = match self.evaluate_option(size, "Type.Pointer.Size")? {
            "one" => PointerSize::One,
            "many" => PointerSize::Many,
            "slice" => PointerSize::Slice,
            _ => PointerSize::C,
        };
        let options = self.evaluate_lang(attributes, "Type.Pointer.Attributes")?;
        let ty = self.evaluate_type(child)?;
        self.at(child.span, |sema| sema.check_pointee(size, ty))?;
        let optional = self.pool.optional_type(if self.pool.is_opaque(ty) { Type::NORETURN } else { ty });
        let terminator = self.evaluate_defined(sentinel, optional).map(|value| self.pool.payload(value))?;
        if terminator.is_some() && matches!(size, PointerSize::One | PointerSize::C) {
            return self.fail_at(sentinel.span, "only a slice or a many-item pointer can have a sentinel");
        }
        terminator.map(|_| self.at(sentinel.span, |sema| sema.check_sentinel_type(ty))).transpose()?;
        let pointer = Pointer {
            size,
            is_const: self.flag(options, "const"),
            is_volatile: self.flag(options, "volatile"),
            allows_zero: self.flag(options, "allowzero"),
            alignment: self.at(attributes.span, |sema| sema.alignment_option(options))?,
            space: self
                .optional_option(options, "addrspace")
                .map_or(Ok(AddressSpace::Generic), |space| self.address_space(space))?,
            sentinel: terminator,
            ..Pointer::to(ty)
        };
        Ok(self.pool.pointer_type(pointer))
    }

    pub(super) fn build_function(
        &mut self,
        types: Expr<'a>,
        parameters: Expr<'a>,
        result: Expr<'a>,
        attributes: Expr<'a>,
    ) -> Outcome<Type> {
        let (types, parameter_attributes) = (self.evaluate_types(types, None)?, self.lang("Type.Fn.ParamAttributes")?);
        let options = self.evaluate_list(parameters, parameter_attributes, Some(types.len()))?;
        let parameters = types.into_iter().zip(options).map(|(ty, options)| Parameter {
            ty: Some(ty),
            is_comptime: false,
            is_noalias: self.flag(options, "noalias"),
        });
        let parameters: Vec<_> = parameters.collect();
        let (result, options) = (self.evaluate_type(result)?, self.evaluate_lang(attributes, "Type.Fn.Attributes")?);
        let convention = self.option(options, "callconv");
        let signature = Signature {
            parameters: self.arena.alloc_slice_copy(&parameters),
            result: Some(result),
            convention: self.convention(convention)?,
            is_variadic: self.flag(options, "varargs"),
        };
        self.check_signature(&signature, None)?;
        Ok(self.pool.function_type(signature))
    }

    pub(super) fn build_record(
        &mut self,
        node: Expr<'a>,
        is_union: bool,
        [layout, argument, names, types, attributes]: [Expr<'a>; 5],
    ) -> Outcome<Type> {
        let packing = match self.evaluate_option(layout, "Type.ContainerLayout")? {
            "auto" => Packing::Auto,
            "extern" => Packing::Extern,
            _ => Packing::Packed,
        };
        let optional_type = self.pool.optional_type(Type::TYPE);
        let given =
            self.evaluate_defined(argument, optional_type).map(|value| self.pool.as_type(self.pool.payload(value)?))?;
        if given.is_some() && packing != Packing::Packed && (!is_union || packing == Packing::Extern) {
            return self.fail_at(argument.span, "a type with this layout takes no backing integer and no tag");
        }
        let names = self.evaluate_names(names)?;
        let types = self.evaluate_types(types, Some(names.len()))?;
        let attributes_type =
            self.lang(if is_union { "Type.Union.FieldAttributes" } else { "Type.Struct.FieldAttributes" })?;
        let options = self.evaluate_list(attributes, attributes_type, Some(names.len()))?;
        let fields = names.into_iter().zip(types).zip(options).map(|((name, ty), options)| {
            self.at(attributes.span, |sema| sema.built_field(Field::new(name, ty), options, packing, is_union))
        });
        let fields = fields.collect::<Outcome<Vec<_>>>()?;
        let fields = self.arena.alloc_slice_copy(&fields);
        let (kind, given) =
            (if is_union { ContainerKind::Union } else { ContainerKind::Struct }, given.map(|ty| (ty, argument.span)));
        let body = if is_union && packing == Packing::Auto {
            self.union_body(fields, given)?
        } else {
            self.record_body(kind, packing, fields, given)?
        };
        Ok(self.build_container(node.id, kind, packing, body))
    }

    fn built_field(
        &mut self,
        field: Field<'a>,
        options: Value,
        packing: Packing,
        is_union: bool,
    ) -> Outcome<Field<'a>> {
        let field = Field { alignment: self.alignment_option(options)?, ..field };
        if field.alignment.is_some() && packing == Packing::Packed {
            return self.fail("a field of a packed type cannot have an alignment");
        }
        if is_union {
            return Ok(field);
        }
        let default = self.optional_option(options, "default_value_ptr").map(|erased| {
            let pointer = self.offset_pointer(self.known(erased), 0, Pointer::to_const(field.ty))?;
            self.load(pointer).and_then(|value| self.require_known(value, "a default value"))
        });
        let field = Field { default: default.transpose()?, is_comptime: self.flag(options, "comptime"), ..field };
        match field {
            Field { is_comptime: true, .. } if packing != Packing::Auto => {
                self.fail("an extern or packed struct cannot have a comptime field")
            }
            Field { is_comptime: true, default: None, .. } => self.fail("a comptime field needs a value"),
            _ => Ok(field),
        }
    }

    pub(super) fn build_enum(
        &mut self,
        node: Expr<'a>,
        [backing, mode, names, values]: [Expr<'a>; 4],
    ) -> Outcome<Type> {
        let (ty, is_open) =
            (self.evaluate_type(backing)?, self.evaluate_option(mode, "Type.Enum.Mode")? == "nonexhaustive");
        let names = self.evaluate_names(names)?;
        self.at(backing.span, |sema| sema.check_enum_backing(ty, names.len() as u64, is_open))?;
        let integers = if names.is_empty() { Vec::new() } else { self.evaluate_list(values, ty, Some(names.len()))? };
        let fields: Vec<_> = names
            .into_iter()
            .zip(integers)
            .map(|(name, value)| Field { default: Some(value), ..Field::new(name, Type::VOID) })
            .collect();
        let body = self.enum_body(&fields, std::iter::repeat(values.span), ty, is_open)?;
        Ok(self.build_container(node.id, ContainerKind::Enum, Packing::Auto, body))
    }
}
