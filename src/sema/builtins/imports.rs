//! `@import` and `@embedFile`.

use crate::budget::steps;
use crate::sema::{Body, Hint, Outcome};
use crate::syntax::ast::{Expr, NodeKind};

impl<'a> Body<'_, 'a> {
    /// `@import`. The hint gives a ZON file its type.
    pub fn import(&mut self, argument: Expr<'a>, hint: Hint<'a>) -> Outcome {
        let NodeKind::String(bytes) = argument.kind else {
            return self.fail_at(argument.span, "'@import' takes a string literal");
        };
        self.pool.budget.spend(steps::CALL)?;
        let (name, importer) = (String::from_utf8_lossy(bytes), self.frame.file);
        self.at(argument.span, |this| {
            if name.ends_with(".zon") {
                let path = this.query().path_in_module(importer, &name)?;
                let expression = this.query().load_zon(path)?;
                return this.zon_value(expression, hint.ty());
            }
            let ty = this.query().import_zig(importer, &name)?;
            Ok(this.type_operand(ty))
        })
    }

    /// `@embedFile`
    pub fn embed_file(&mut self, argument: Expr<'a>) -> Outcome {
        let (name, importer) = (self.evaluate_text(argument)?, self.frame.file);
        let bytes = self.query().at(argument.span, |query| {
            if name.is_empty() {
                return query.fail("the path of an embedded file cannot be empty");
            }
            let path = query.path_in_module(importer, name)?;
            query.read_bytes(&path)
        })?;
        let string = self.pool.string(bytes);
        Ok(self.known(string))
    }
}
