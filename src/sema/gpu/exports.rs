//! `export` and `@export`: entry points, and the functions of a library.

use crate::diagnostic::Error;
use crate::ir;
use crate::pool::{Convention, DeclarationId, Type};
use crate::sema::lang::Item;
use crate::sema::types::rules::ExternPosition;
use crate::sema::{Body, Hint, Operand, Outcome};
use crate::source::Span;
use crate::syntax::ast::{Expr, NodeKind};
use crate::target::Os;

impl<'a> Body<'_, 'a> {
    /// `@export`
    pub fn export_builtin(&mut self, pointer: Expr<'a>, options: Expr<'a>) -> Outcome {
        let target = self.comptime_if(true, |this| this.evaluate(pointer, Hint::None))?;
        self.require_defined(target, "what is exported")?;
        if self.pool.as_pointer(target.ty).is_none() {
            return self.fail_expected(pointer.span, "a pointer", target.ty);
        }
        let value = self.evaluate_lang(options, Item::ExportOptions)?;
        let [name] = self.read_fields(value, Item::ExportOptions)?;
        match self.read_string(name)? {
            "" => self.fail_at(field_span(options, "name"), "an export needs a name"),
            name => self.export(target.at(self.here), name.into()).map(|()| self.void()),
        }
    }

    /// Exports what `pointer` points to. SPIR-V has no use for exported data, so that is only checked.
    pub fn export(&mut self, pointer: Operand, name: String) -> Outcome<()> {
        let ty = self.pointer_of(pointer).child;
        self.query().check_extern_compatible(ty, ExternPosition::Variable)?;
        let Some(signature) = self.pool.as_function(ty) else { return Ok(()) };
        let declaration = self.callee(pointer)?;
        let (function, span) = (self.query().plain_function(declaration)?, self.here);
        let stage =
            if let Convention::Entry(convention) = signature.convention { Some(self.stage(convention)?) } else { None };
        let same_stage = |entry: &&ir::EntryPoint| stage.is_none_or(|(stage, _)| stage == entry.stage);
        self.pool
            .budget
            .spend((self.program.module.entry_points.len() + self.program.module.exports.len()) as u64 / 4)?;
        let entries = self.program.module.entry_points.iter().filter(same_stage).map(|entry| (&entry.name, entry.span));
        let earlier = entries
            .chain(self.program.module.exports.iter().map(|export| (&export.name, export.span)))
            .find(|earlier| *earlier.0 == name);
        if let Some((_, earlier)) = earlier {
            return self.raise(
                Error::new(span, format!("'{name}' is exported twice")).note(earlier, "it is also exported here"),
            );
        }
        if stage.is_none() {
            self.program.functions.exported.insert(name.clone(), function);
        }
        match stage {
            _ if self.program.is_testing() => {}
            Some((stage, modes)) => {
                self.check_entry_signature(declaration)?;
                self.program.module.entry_points.push(ir::EntryPoint { name, function, stage, modes, span });
            }
            None => self.program.module.exports.push(ir::Export { name, function, span }),
        }
        Ok(())
    }

    fn check_entry_signature(&mut self, function: DeclarationId) -> Outcome<()> {
        let (signature, Some(prototype)) = (self.signature_of(function)?, self.program.prototype(function)) else {
            return Ok(());
        };
        if !matches!(signature.result, Some(Type::VOID | Type::NORETURN)) {
            let error = Error::new(prototype.return_type.span, "an entry point returns nothing");
            return self.raise(error.help("write results to an output or a buffer"));
        }
        for (parameter, written) in signature.parameters.iter().zip(prototype.parameters) {
            let pointer = parameter.ty.and_then(|ty| self.pool.as_maybe_optional_pointer(ty));
            let error = if self.program.target.os != Os::OpenCl {
                Error::new(written.span, "a shader's entry point takes no parameters")
                    .help("declare inputs and buffers with '@extern'")
            } else if pointer.is_some_and(|pointer| self.memory_of(pointer.space) == ir::Space::Private) {
                Error::new(written.span, "the host cannot pass a pointer to private memory")
                    .help("add 'addrspace(.global)'")
            } else if parameter.ty == Some(Type::BOOL) {
                Error::new(written.span, "a kernel cannot take a 'bool'").help("pass an integer")
            } else {
                continue;
            };
            return self.raise(error);
        }
        Ok(())
    }
}

/// Where a literal of options names a field. For any other expression, all of it.
fn field_span(options: Expr, name: &str) -> Span {
    let NodeKind::StructInit(_, fields) = options.kind else { return options.span };
    fields.iter().find(|field| field.name.text == name).map_or(options.span, |field| field.name.span)
}
