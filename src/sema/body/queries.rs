//! What bodies often ask of the program. For anything else they call [`Body::query`].

use crate::diagnostic::Error;
use crate::ir;
use crate::pool::{
    AddressSpace, DeclarationId, ErrorId, Field, Layout, OptionalShape, Pointer, Resolved, Signature, Type, Value,
};
use crate::sema::lang::Item;
use crate::sema::lower::Shape;
use crate::sema::program::report::show;
use crate::sema::{Body, Operand, Outcome, Query};
use crate::source::Span;

/// Gives `Body` a method for each of these of `Query`.
macro_rules! forward {
    ($(fn $name:ident $(<$generic:ident>)? ($($parameter:ident: $ty:ty),*) -> $result:ty;)*) => {$(
        #[doc = concat!("See [`Query::", stringify!($name), "`].")]
        #[inline]
        pub fn $name $(<$generic>)? (&mut self, $($parameter: $ty),*) -> Outcome<$result> {
            Ok(self.query().$name($($parameter),*)?)
        }
    )*};
}

impl<'a> Body<'_, 'a> {
    /// The program, as seen from the current point.
    #[inline]
    pub fn query(&mut self) -> Query<'_, 'a> {
        Query { pool: self.pool, program: self.program, here: self.here, instance: self.instance }
    }

    forward! {
        fn fail<T>(message: impl Into<String>) -> T;
        fn fail_at<T>(span: Span, message: impl Into<String>) -> T;
        fn raise<T>(error: Error) -> T;

        fn declaration_value(id: DeclarationId) -> Value;
        fn declaration_pointer(id: DeclarationId) -> Pointer;
        fn signature_of(function: DeclarationId) -> &'a Signature<'a>;
        fn errors_of(set: Type) -> Option<&'a [ErrorId]>;
        fn lang_type(item: Item) -> Type;

        fn members(ty: Type) -> Resolved<'a>;
        fn fields(ty: Type) -> &'a [Field<'a>];
        fn find_field(ty: Type, name: &str) -> Option<usize>;
        fn enum_of(ty: Type) -> Option<Type>;
        fn enum_value(ty: Type, field: usize) -> Value;

        fn layout(ty: Type) -> &'a Layout<'a>;
        fn size_of(ty: Type) -> u64;
        fn is_comptime_only(ty: Type) -> bool;
        fn optional_shape(child: Type) -> OptionalShape;
        fn pointer_alignment(pointer: Pointer) -> u32;
        fn storage_integer(packed: Type) -> Type;

        fn lower(ty: Type) -> Shape<'a>;
        fn lower_type(ty: Type) -> ir::Type;
    }

    /// As [`Query::fail_expected`], with advice for a pointer whose target was meant.
    #[cold]
    pub fn fail_expected<T>(&mut self, span: Span, wanted: &str, found: Type) -> Outcome<T> {
        let advice = self.dereference_advice(Operand::placeholder(found, span));
        let Some(advice) = advice.filter(|_| !wanted.contains("pointer")) else {
            return Ok(self.query().fail_expected(span, wanted, found)?);
        };
        let error = self.query().expected(span, wanted, found);
        self.raise(error.with([advice]))
    }

    /// A type's name in quotes.
    pub fn show(&self, ty: Type) -> String {
        show(self.pool, ty)
    }

    /// Adds a note that points at the declaration of `ty`, if the user wrote one.
    pub fn with_declaration(&self, error: Error, ty: Type) -> Error {
        self.program.with_declaration(self.pool, error, ty)
    }

    /// Fails at syntax for which parsing or resolving has reported an error.
    #[track_caller]
    pub fn fail_as_broken<T>(&self) -> Outcome<T> {
        Err(self.program.reports.earlier().into())
    }

    /// The memory that an address space stands for on the target.
    pub fn memory_of(&self, space: AddressSpace) -> ir::Space {
        space.memory(self.program.target.os)
    }
}
