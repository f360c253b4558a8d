//! The builtins that build types: `@Int`, `@Tuple`, `@Pointer`, `@Fn`, `@Struct`, `@Union` and `@Enum`.

use rustc_hash::FxHashSet;

use crate::pool::{
    AddressSpace, ContainerKind, Field, Packing, Parameter, Pointer, PointerSize, Signature, Type, Value,
};
use crate::sema::lang::Item;
use crate::sema::lang::options::{EnumMode, Signedness};
use crate::sema::{Body, Outcome};
use crate::syntax::ast::Expr;

impl<'a> Body<'_, 'a> {
    /// The items of a slice argument, or with `length` of a pointer to an array of that many.
    fn evaluate_list(&mut self, node: Expr<'a>, element: Type, length: Option<usize>) -> Outcome<Vec<Value>> {
        let pointer = match length {
            Some(length) => Pointer::to_const(self.pool.array_type(length as u64, element, None)),
            None => Pointer { size: PointerSize::Slice, ..Pointer::to_const(element) },
        };
        let ty = self.pool.pointer_type(pointer);
        let list = self.evaluate_defined(node, ty)?;
        self.at(node.span, |this| this.pointed_items(list))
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
        self.at(node.span, |this| {
            let names = strings.into_iter().map(|string| this.text(string)).collect::<Outcome<Vec<_>>>()?;
            let mut seen = FxHashSet::default();
            match names.iter().find(|&&name| !seen.insert(name)) {
                Some(name) => this.fail(format!("two fields are named '{name}'")),
                None => Ok(names),
            }
        })
    }

    /// The value of a field `align`, which is optional.
    fn alignment_option(&mut self, alignment: Value) -> Outcome<Option<u32>> {
        match self.pool.payload(alignment).and_then(|bytes| self.pool.as_u64(bytes)) {
            Some(bytes) => Ok(Some(self.query().check_alignment(bytes)?)),
            None => Ok(None),
        }
    }

    /// `@Int`
    pub fn build_int(&mut self, signedness: Expr<'a>, width: Expr<'a>) -> Outcome<Type> {
        let signed = self.evaluate_variant::<Signedness>(signedness, Item::Signedness)? == Signedness::Signed;
        match self.evaluate_unsigned(width, Type::U16)? {
            0 if signed => self.fail_at(width.span, "a signed integer needs at least one bit"),
            bits => Ok(self.pool.int_type(signed, bits as u16)),
        }
    }

    /// `@Tuple`
    pub fn build_tuple(&mut self, node: Expr<'a>) -> Outcome<Type> {
        let types = self.evaluate_types(node, None)?;
        self.at(node.span, |this| types.iter().try_for_each(|&ty| this.query().check_embeddable(ty)))?;
        Ok(self.pool.tuple_type(&types.into_iter().map(|ty| (ty, None)).collect::<Vec<_>>())?)
    }

    /// `@Pointer`
    pub fn build_pointer(
        &mut self,
        size: Expr<'a>,
        attributes: Expr<'a>,
        child: Expr<'a>,
        sentinel: Expr<'a>,
    ) -> Outcome<Type> {
        let size = self.evaluate_variant(size, Item::PointerSize)?;
        let options = self.evaluate_lang(attributes, Item::PointerAttributes)?;
        let [is_const, is_volatile, allows_zero, space, alignment] =
            self.read_fields(options, Item::PointerAttributes)?;
        let ty = self.evaluate_type(child)?;
        self.query().at(child.span, |query| query.check_pointee(size, ty))?;
        let optional = self.pool.optional_type(if self.pool.is_opaque(ty) { Type::NORETURN } else { ty });
        let terminator = self.evaluate_defined(sentinel, optional).map(|value| self.pool.payload(value))?;
        if terminator.is_some() && matches!(size, PointerSize::One | PointerSize::C) {
            return self.fail_at(sentinel.span, "only a slice or a many-item pointer can have a sentinel");
        }
        if terminator.is_some() {
            self.query().at(sentinel.span, |query| query.check_sentinel_type(ty))?;
        }
        let pointer = Pointer {
            size,
            is_const: self.read_flag(is_const)?,
            is_volatile: self.read_flag(is_volatile)?,
            allows_zero: self.read_flag(allows_zero)?,
            alignment: self.at(attributes.span, |this| this.alignment_option(alignment))?,
            space: match self.pool.payload(space) {
                Some(space) => self.decode(space).and_then(|space| self.check_address_space(space))?,
                None => AddressSpace::Generic,
            },
            sentinel: terminator,
            ..Pointer::to(ty)
        };
        Ok(self.pool.pointer_type(pointer))
    }

    /// `@Fn`
    pub fn build_function(
        &mut self,
        types: Expr<'a>,
        parameters: Expr<'a>,
        result: Expr<'a>,
        attributes: Expr<'a>,
    ) -> Outcome<Type> {
        let (types, parameter_attributes) =
            (self.evaluate_types(types, None)?, self.lang_type(Item::ParameterAttributes)?);
        let options = self.evaluate_list(parameters, parameter_attributes, Some(types.len()))?;
        let mut parameters = Vec::new();
        for (ty, options) in types.into_iter().zip(options) {
            let [is_noalias] = self.read_fields(options, Item::ParameterAttributes)?;
            parameters.push(Parameter { ty: Some(ty), is_comptime: false, is_noalias: self.read_flag(is_noalias)? });
        }
        let (result, options) =
            (self.evaluate_type(result)?, self.evaluate_lang(attributes, Item::FunctionAttributes)?);
        let [convention, is_variadic] = self.read_fields(options, Item::FunctionAttributes)?;
        let signature = Signature {
            parameters: self.program.arena.alloc_slice_copy(&parameters),
            result: Some(result),
            convention: self.convention(convention)?,
            is_variadic: self.read_flag(is_variadic)?,
        };
        self.query().check_signature(&signature, None)?;
        Ok(self.pool.function_type(signature))
    }

    /// `@Struct` and `@Union`. `node` is the call, which gives the type its name.
    pub fn build_record(
        &mut self,
        node: Expr<'a>,
        is_union: bool,
        [layout, argument, names, types, attributes]: [Expr<'a>; 5],
    ) -> Outcome<Type> {
        let packing = self.evaluate_variant(layout, Item::Packing)?;
        let optional_type = self.pool.optional_type(Type::TYPE);
        let given =
            self.evaluate_defined(argument, optional_type).map(|value| self.pool.as_type(self.pool.payload(value)?))?;
        if given.is_some() && packing != Packing::Packed && (!is_union || packing == Packing::Extern) {
            return self.fail_at(argument.span, "a type with this layout takes no backing integer and no tag");
        }
        let (span, names) = (names.span, self.evaluate_names(names)?);
        let types = self.evaluate_types(types, Some(names.len()))?;
        let attributes_type = self.lang_type(if is_union { Item::UnionField } else { Item::StructField })?;
        let options = self.evaluate_list(attributes, attributes_type, Some(names.len()))?;
        let fields = names.into_iter().zip(types).zip(options).map(|((name, ty), options)| {
            self.at(attributes.span, |this| {
                this.built_field(Field { span, ..Field::new(name, ty) }, options, packing, is_union)
            })
        });
        let fields = fields.collect::<Outcome<Vec<_>>>()?;
        let fields = self.program.arena.alloc_slice_copy(&fields);
        let (kind, given) =
            (if is_union { ContainerKind::Union } else { ContainerKind::Struct }, given.map(|ty| (ty, argument.span)));
        let members = if is_union && packing == Packing::Auto {
            self.query().union_members(fields, given)?
        } else {
            let scope = self.frame.container;
            self.query().record_members(scope, kind, packing, fields, given)?
        };
        Ok(self.build_container(node.id, kind, packing, members))
    }

    fn built_field(
        &mut self,
        mut field: Field<'a>,
        options: Value,
        packing: Packing,
        is_union: bool,
    ) -> Outcome<Field<'a>> {
        let [alignment, is_comptime, default] = if is_union {
            let [alignment] = self.read_fields(options, Item::UnionField)?;
            [alignment, Value::FALSE, Value::NULL]
        } else {
            self.read_fields(options, Item::StructField)?
        };
        field.alignment = self.alignment_option(alignment)?;
        if field.alignment.is_some() && packing == Packing::Packed {
            return self.fail("a field of a packed type cannot have an alignment");
        }
        if let Some(erased) = self.pool.payload(default) {
            let pointer = self.offset_pointer(self.known(erased), 0, Pointer::to_const(field.ty))?;
            let default = self.load(pointer)?;
            field.default = Some(self.require_known(default, "a default value")?);
        }
        field.is_comptime = self.read_flag(is_comptime)?;
        if field.is_comptime && packing != Packing::Auto {
            return self.fail("an extern or packed struct cannot have a comptime field");
        }
        if field.is_comptime && field.default.is_none() {
            return self.fail("a comptime field needs a value");
        }
        Ok(field)
    }

    /// `@Enum`. `node` is the call, which gives the type its name.
    pub fn build_enum(&mut self, node: Expr<'a>, [backing, mode, names, values]: [Expr<'a>; 4]) -> Outcome<Type> {
        let (ty, is_open) =
            (self.evaluate_type(backing)?, self.evaluate_variant::<EnumMode>(mode, Item::EnumMode)? == EnumMode::Open);
        let names = self.evaluate_names(names)?;
        self.query().at(backing.span, |query| query.check_enum_backing(ty, names.len() as u64, is_open))?;
        let integers = if names.is_empty() { Vec::new() } else { self.evaluate_list(values, ty, Some(names.len()))? };
        let fields: Vec<_> = names
            .into_iter()
            .zip(integers)
            .map(|(name, value)| Field { default: Some(value), ..Field::new(name, Type::VOID) })
            .collect();
        let members = self.query().enum_members(&fields, std::iter::repeat(values.span), ty, is_open)?;
        Ok(self.build_container(node.id, ContainerKind::Enum, Packing::Auto, members))
    }
}
