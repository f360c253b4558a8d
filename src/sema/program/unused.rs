//! Finds the bindings and varyings that the root file declares, although nothing may use them.
//!
//! Zig never looks at an unused declaration, so one may hold anything. This therefore comes after all other analysis:
//! what it sets off is dropped, and so are the errors that it meets.

use crate::diagnostic::Error;
use crate::index::Id;
use crate::ir::GlobalId;
use crate::pool::{Base, ContainerId, DeclarationId, Value};
use crate::sema::{Answer, Query};
use crate::syntax::Builtin;
use crate::syntax::ast::{DeclarationKind, NodeKind};

impl Query<'_, '_> {
    /// Lists in the module what the constants of the root file point to, and those of the types that it declares.
    pub fn find_declared_variables(&mut self) {
        if !self.program.request.keep_unused || self.program.module.entry_points.is_empty() {
            return;
        }
        let Some(root) = self.import_module(0).ok().and_then(|root| self.pool.container_id(root)) else { return };
        let (module, errors) = (&self.program.module, self.program.reports.errors.len());
        let (entry_points, exports, assembly) =
            (module.entry_points.len(), module.exports.len(), module.module_assembly.len());
        let mut next = root.index();
        while next < self.program.namespaces.len() && self.pool.budget.check().is_ok() {
            let container = ContainerId::from_index(next);
            if self.program.namespaces[container].file == self.program.namespaces[root].file {
                self.search_container(container);
            }
            next += 1;
        }
        if self.pool.budget.check().is_ok() {
            self.program.reports.errors.truncate(errors);
        }
        let module = &mut self.program.module;
        module.entry_points.truncate(entry_points);
        module.exports.truncate(exports);
        module.module_assembly.truncate(assembly);
    }

    fn search_container(&mut self, container: ContainerId) {
        for index in 0..self.declarations_of(self.program.namespaces[container].ty).len() {
            let id = self.nth_declaration(container, index as u32);
            let declaration = &self.program.declarations[id];
            if !matches!(declaration.syntax.kind, DeclarationKind::Variable(_)) || declaration.is_memory() {
                continue;
            }
            let (mut found, errors) = (Vec::new(), self.program.reports.errors.len());
            match self.declaration_value(id).and_then(|value| self.add_variables(value, &mut found)) {
                Ok(()) => self.program.module.declared.append(&mut found),
                Err(_) => self.warn_of_loss(id, errors),
            }
        }
    }

    /// A value may hold its variables in fields, as a texture does.
    fn add_variables(&mut self, value: Value, found: &mut Vec<GlobalId>) -> Answer<()> {
        let ty = self.pool.type_of(value);
        if self.pool.is_undefined(value) {
            return Ok(());
        }
        if self.pool.as_pointer(ty).is_some() {
            if self.pool.address(value).is_some_and(|address| matches!(address.base, Base::Extern(_))) {
                let constant = self.lower_value(value)?;
                found.extend(self.program.module.first_address(constant));
            }
            return Ok(());
        }
        let is_record = self.pool.as_tuple(ty).is_some() || (self.pool.is_struct(ty) && !self.pool.is_packed(ty));
        let may_have_pointers = |item| !self.pool.is_number(self.pool.scalar_of(item));
        if is_record || self.pool.as_array(ty).is_some_and(|array| may_have_pointers(array.element)) {
            self.check_stack()?;
            self.pool.items(value)?.into_iter().try_for_each(|item| self.add_variables(item, found))?;
        }
        Ok(())
    }

    /// For a declaration that has failed with the errors from number `first` on, if it looks like one of a variable.
    fn warn_of_loss(&mut self, id: DeclarationId, first: usize) {
        let syntax = self.program.declarations[id].syntax;
        let (DeclarationKind::Variable(variable), Some(error)) = (syntax.kind, self.program.reports.errors.get(first))
        else {
            return;
        };
        if let Some(NodeKind::Call(..) | NodeKind::BuiltinCall(Builtin::Extern, _)) =
            variable.value.map(|value| value.kind)
        {
            let message = format!("'{}' cannot be kept, since it has an error", self.program.declaration_name(id));
            let warning = Error::new(variable.binder.name.span, message).note(error.span, &error.message);
            self.program.reports.warnings.push(warning);
        }
    }
}
