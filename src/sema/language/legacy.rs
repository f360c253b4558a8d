//! What Zig 0.14 to 0.16 allowed and shaders relied on. None of it is valid 0.17, so no valid program changes.
//!
//! The rest is in std: `std/gpu.zig`, and the declarations marked "older Zig" in `std/lang`.

use crate::pool::Type;
use crate::sema::values::places::Place;
use crate::sema::{Body, Operand, Outcome};
use crate::syntax::ast::Expr;

impl<'a> Body<'_, 'a> {
    /// `items ** count`
    pub fn repetition(&mut self, items: Operand, count: Expr<'a>) -> Outcome {
        let (mut pieces, count) = (self.pieces(items)?, self.evaluate_unsigned(count, Type::USIZE)?);
        self.pool.reserve_items(count.saturating_mul(pieces.items.len() as u64))?;
        pieces.items = pieces.items.repeat(count as usize);
        self.join(pieces)
    }

    /// A bare `.name` for a field of a union of std that has since gained a payload. The union says what that
    /// means in a private declaration `@"bare name"`.
    pub fn bare_variant(&mut self, union: Type, name: &str) -> Outcome<Option<Operand>> {
        let is_in_std = self.pool.container(union).is_some_and(|container| !self.program.is_users(container.span));
        let declaration = is_in_std.then(|| self.query().find_declaration(union, &format!("bare {name}"))).flatten();
        declaration.map(|declaration| self.read(Place::Declaration(declaration))).transpose()
    }
}
