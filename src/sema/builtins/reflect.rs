//! Asking about types and the source: `@sizeOf`, `@hasDecl`, `@src` and their like.

use crate::pool::{Pointer, Type, TypeKind};
use crate::sema::lang::Item;
use crate::sema::{Body, Outcome};
use crate::syntax::Builtin;
use crate::syntax::ast::{Expr, Name};

impl<'a> Body<'_, 'a> {
    /// `@typeName`
    pub fn type_name(&mut self, node: Expr<'a>) -> Outcome {
        let ty = self.evaluate_type(node)?;
        let name = self.pool.string(self.program.arena.alloc_str(&self.pool.type_name(ty)).as_bytes());
        Ok(self.known(name))
    }

    /// `@sizeOf`, `@alignOf` and `@bitSizeOf`
    pub fn measure(&mut self, builtin: Builtin, node: Expr<'a>) -> Outcome {
        let ty = self.evaluate_type(node)?;
        let layout = self.at(node.span, |this| this.layout(ty))?;
        let has_size = layout.is_instantiable && !layout.is_comptime_only && !self.pool.is_handle(ty);
        let measure = match builtin {
            Builtin::AlignOf if layout.is_instantiable || self.pool.is_opaque(ty) => Some(layout.alignment.into()),
            Builtin::SizeOf if has_size => Some(layout.size),
            Builtin::BitSizeOf => layout.bit_size,
            _ => None,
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
        match self.find_field(ty, name.text)? {
            Some(index) => Ok((ty, index)),
            None => self.fail_no_field(ty, name),
        }
    }

    /// `@FieldType`
    pub fn field_type(&mut self, container: Expr<'a>, name: Expr<'a>) -> Outcome<Type> {
        let (ty, index) = self.named_field(container, name)?;
        Ok(self.fields(ty)?[index].ty)
    }

    /// `@offsetOf` and `@bitOffsetOf`
    pub fn offset_of(&mut self, container: Expr<'a>, name: Expr<'a>, in_bits: bool) -> Outcome {
        let (ty, index) = self.named_field(container, name)?;
        if self.pool.is_union(ty) {
            return self.fail_expected(container.span, "a struct", ty);
        }
        if self.fields(ty)?[index].is_comptime {
            return self.fail("a comptime field is not stored, so it has no offset");
        }
        let bits = self.layout(ty)?.offsets[index] * if self.pool.is_packed(ty) { 1 } else { 8 };
        Ok(self.integer(Type::COMPTIME_INT, if in_bits { bits } else { bits / 8 }))
    }

    /// `@hasDecl`, which sees only what is public.
    pub fn has_declaration(&mut self, container: Expr<'a>, name: Expr<'a>) -> Outcome {
        let (ty, name) = (self.evaluate_type(container)?, self.evaluate_text(name)?);
        if self.pool.container(ty).is_none() && !self.pool.is_struct(ty) && ty != Type::ANYOPAQUE {
            return self.fail_expected(container.span, "a struct, an enum, a union or an opaque type", ty);
        }
        let declaration = self.query().find_declaration(ty, name);
        Ok(self.boolean(declaration.is_some_and(|declaration| self.program.declarations[declaration].syntax.is_public)))
    }

    /// `@hasField`
    pub fn has_field(&mut self, container: Expr<'a>, name: Expr<'a>) -> Outcome {
        let (ty, name) = (self.evaluate_type(container)?, self.evaluate_text(name)?);
        let has = match self.pool.kind(ty) {
            TypeKind::Array(_) => name == "len",
            TypeKind::Pointer(pointer) if pointer.is_slice() => name == "len" || name == "ptr",
            TypeKind::Container(_) | TypeKind::Tuple(_) => {
                self.at(container.span, |this| this.find_field(ty, name))?.is_some()
            }
            _ => return self.fail_expected(container.span, "a type with fields", ty),
        };
        Ok(self.boolean(has))
    }

    /// `@src`
    pub fn source_location(&mut self) -> Outcome {
        let (module, path) = self.program.module_and_path(self.frame.file);
        let (line, column) = self.program.sources.line_column(self.here.caret);
        let function = self.frame.owner.map(|owner| self.program.declaration_name(owner)).unwrap_or_default();
        let [module, file, function] =
            [module, &path, &function].map(|text| self.pool.terminated_string(self.program.arena.alloc_str(text)));
        let [line, column] = [line, column].map(|number| self.pool.int(Type::COMPTIME_INT, number));
        let location = self.lang_struct(Item::SourceLocation, &[module, file, function, line, column])?;
        Ok(self.known(location))
    }

    /// `@errorReturnTrace`, of which a GPU keeps none.
    pub fn error_return_trace(&mut self) -> Outcome {
        let trace = self.lang_type(Item::StackTrace)?;
        let pointer = self.pool.pointer_type(Pointer::to(trace));
        let ty = self.pool.optional_type(pointer);
        Ok(self.null(ty))
    }
}
