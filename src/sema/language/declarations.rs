//! The values and the types of container-level declarations.

use crate::diagnostic::Error;
use crate::pool::{AddressSpace, Convention, DeclarationId, Pointer, Signature, Type, Value, ValueKind};
use crate::sema::body::frame::Naming;
use crate::sema::{Body, Outcome};
use crate::syntax::ast::{self, DeclarationKind, Expr, Modifier};

impl<'a> Body<'_, 'a> {
    /// A constant's value, a function, or a variable's initialiser.
    pub fn evaluate_declaration(&mut self, id: DeclarationId) -> Outcome<Value> {
        let ty = match self.program.declarations[id].syntax.kind {
            DeclarationKind::Variable(variable) => return self.evaluate_initializer(id, variable),
            DeclarationKind::Function { prototype, .. } => self.function_declaration_type(id, prototype)?,
            DeclarationKind::Test { .. } => self.test_type(),
            DeclarationKind::Invalid(_) => return self.fail_as_broken(),
            DeclarationKind::Comptime(_) => unreachable!("nothing can name a comptime block"),
            DeclarationKind::Deferred(_) => unreachable!("finding a declaration parses it"),
        };
        Ok(self.pool.value(ty, ValueKind::Function(id)))
    }

    /// `fn () anyerror!void`
    fn test_type(&mut self) -> Type {
        let result = Some(self.pool.error_union_type(Type::ANYERROR, Type::VOID));
        self.pool.function_type(Signature { parameters: &[], result, convention: Convention::Auto, is_variadic: false })
    }

    fn evaluate_initializer(&mut self, id: DeclarationId, variable: &'a ast::Variable<'a>) -> Outcome<Value> {
        let Some(initializer) = variable.value else { return self.fail("this variable has no initial value") };
        let ty = variable.ty.map(|_| self.at(Default::default(), |this| this.declaration_pointer(id))).transpose()?;
        self.frame.naming = Some((initializer.id, Naming::Declaration));
        let operand = self.evaluate_to(initializer, ty.map(|pointer| pointer.child))?;
        let value = self.require_known(operand, "the initialiser of a container-level declaration")?;
        if self.pool.reaches_variable(value) {
            let error =
                Error::new(initializer.span, "a container-level declaration cannot point to a comptime variable");
            return self.raise(error.help("copy the variable to a 'const', and point to that"));
        }
        if variable.ty.is_none()
            && (variable.placement.alignment.is_some()
                || variable.placement.section.is_some()
                || variable.placement.address_space.is_some())
        {
            self.check_placement(variable.placement, operand.ty)?;
        }
        Ok(value)
    }

    /// What the address of a container-level variable points to. `inferred` is its value, if it has no written type.
    pub fn variable_pointer(
        &mut self,
        id: DeclarationId,
        variable: &ast::Variable<'a>,
        inferred: Option<Value>,
    ) -> Outcome<Pointer> {
        let child = match (variable.ty, inferred) {
            (Some(ty), _) => self.evaluate_type(ty)?,
            (None, value) => self.pool.type_of(value.expect("a type that is not written is inferred")),
        };
        self.check_placement(variable.placement, child)?;
        let alignment = variable.placement.alignment.map(|node| self.evaluate_alignment(node)).transpose()?;
        let space = variable.placement.address_space.map(|node| self.evaluate_address_space(node)).transpose()?;
        let pointer = Pointer {
            is_const: variable.is_const,
            alignment,
            space: space.unwrap_or(AddressSpace::Generic),
            ..Pointer::to(child)
        };
        let type_span = variable.ty.or(variable.value).map_or(self.here, |node| node.span);
        if self.program.declarations[id].syntax.modifier == Modifier::Extern {
            self.at(type_span, |this| this.check_extern_variable(pointer))?;
        } else if !variable.is_const {
            self.query().at(type_span, |query| query.check_variable_type(child))?;
        }
        if let (Some(node), Some(_)) = (variable.placement.address_space, variable.value) {
            self.at(node.span, |this| this.check_initialized_space(pointer.space))?;
        }
        Ok(pointer)
    }

    /// Only what exists at run time can be placed.
    fn check_placement(&mut self, placement: ast::Placement<'a>, ty: Type) -> Outcome<()> {
        let Some(first) = placement.alignment.or(placement.address_space).or(placement.section) else { return Ok(()) };
        if self.layout(ty)?.is_comptime_only {
            return self.fail_at(
                first.span,
                format!("{} exists only at comptime, so it has no place in memory", self.show(ty)),
            );
        }
        placement.section.map_or(Ok(()), |section: Expr<'a>| self.evaluate_text(section).map(drop))
    }
}
