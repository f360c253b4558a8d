//! Lowering what comptime pointers point to, to globals.

use crate::diagnostic::Error;
use crate::gpu::Qualifiers;
use crate::ir::{self, ConstantKind, Definition, Space};
use crate::pool::{Base, DeclarationId, ExternId, Type, ValueKind};
use crate::sema::program::externs::Extern;
use crate::sema::{Answer, Query};
use crate::syntax::ast::Modifier;

impl Query<'_, '_> {
    /// Records a cast of a comptime-known pointer, whether or not what it points into has become a global yet.
    pub fn mark_base_as_cast(&mut self, base: Base) {
        self.program.lowered.cast_bases.insert(base);
        if let Some(&global) = self.program.lowered.globals.get(&base) {
            self.program.module.globals[global].is_cast = true;
        }
    }

    /// `None` for what needs no storage.
    pub(super) fn global_for(&mut self, base: Base) -> Answer<Option<ir::GlobalId>> {
        if let Some(&global) = self.program.lowered.globals.get(&base) {
            return Ok(Some(global));
        }
        let global = match base {
            Base::Constant(value) if let ValueKind::Function(function) = self.pool.get(value) => {
                self.function_global(function)?
            }
            Base::Constant(value) => self.constant_global("", self.pool.type_of(value))?,
            Base::Declaration(declaration) => self.declaration_global(declaration)?,
            Base::Extern(id) => self.extern_global(id)?,
            Base::Allocation(id) => {
                let error = Error::new(self.here, "a pointer to a comptime variable cannot be used at run time");
                return self.raise(
                    error
                        .note(self.program.allocations[id].span, "the variable is declared here")
                        .help("copy it to a 'const', and point to that"),
                );
            }
            Base::Absolute => return Ok(None),
        };
        if global.ty == ir::Type::Void {
            return Ok(None);
        }
        let id = self
            .program
            .module
            .globals
            .push(ir::Global { is_cast: self.program.lowered.cast_bases.contains(&base), ..global });
        self.program.lowered.globals.insert(base, id);
        let initial = match base {
            _ if self.program.module.globals[id].function.is_some() => return Ok(Some(id)),
            Base::Constant(value) => value,
            Base::Declaration(id) if self.program.declarations[id].syntax.modifier != Modifier::Extern => {
                self.declaration_value(id)?
            }
            _ => return Ok(Some(id)),
        };
        self.program.module.globals[id].initializer = Some(self.lower_value(initial)?);
        Ok(Some(id))
    }

    fn constant_global(&mut self, name: &str, ty: Type) -> Answer<ir::Global> {
        Ok(ir::Global {
            name: name.into(),
            ty: self.lower_type(ty)?,
            space: Space::Private,
            is_constant: true,
            is_cast: false,
            initializer: None,
            decoration: None,
            qualifiers: Qualifiers::default(),
            viewed: None,
            function: None,
            alignment: self.layout(ty)?.alignment.into(),
            span: self.here,
        })
    }

    fn function_global(&mut self, declaration: DeclarationId) -> Answer<ir::Global> {
        let function = self.plain_function(declaration)?;
        if self.program.declarations[declaration].syntax.modifier == Modifier::Extern {
            self.program.functions.wanted.insert(function);
        }
        let global = self.constant_global(&self.program.declaration_name(declaration), Type::U8)?;
        Ok(ir::Global { function: Some(function), ..global })
    }

    fn declaration_global(&mut self, declaration: DeclarationId) -> Answer<ir::Global> {
        let pointer = self.declaration_pointer(declaration)?;
        Ok(ir::Global {
            space: pointer.space.memory(self.program.target.os),
            is_constant: pointer.is_const,
            alignment: self.pointer_alignment(pointer)?.into(),
            span: self.program.declarations[declaration].syntax.name().map_or(self.here, |name| name.span),
            ..self.constant_global(&self.program.declaration_name(declaration), pointer.child)?
        })
    }

    fn extern_global(&mut self, id: ExternId) -> Answer<ir::Global> {
        let (Extern { name, pointer, decoration, qualifiers }, span) = self.program.externs.get(id);
        let space = pointer.space.memory(self.program.target.os);
        let global = self.constant_global(name, pointer.child)?;
        Ok(ir::Global { space, is_constant: pointer.is_const, decoration, qualifiers, span, ..global })
    }

    /// The address of the table of error names.
    pub fn error_name_table(&mut self) -> Answer<ir::ConstantId> {
        let global = match self.program.lowered.error_names {
            Some(global) => global,
            None => {
                let string = self.pool.terminated_string_type();
                let table = self.constant_global("error_names", string)?;
                *self.program.lowered.error_names.insert(self.program.module.globals.push(table))
            }
        };
        Ok(self.intern(ir::Type::Pointer(Space::Private, None), ConstantKind::Address { global, offset: 0 }))
    }

    /// Lists the errors in the module, and fills the table behind `@errorName`. No error may be named after this.
    pub fn finish_error_names(&mut self) -> Answer<()> {
        let names: Vec<_> = self.pool.error_names().collect();
        self.program.module.error_names = names.iter().map(|&name| name.into()).collect();
        let Some(global) = self.program.lowered.error_names else { return Ok(()) };

        let entries = std::iter::once("").chain(names).map(|name| {
            let string = self.pool.terminated_string(name);
            self.lower_value(string)
        });
        let entries = entries.collect::<Answer<Box<[_]>>>()?;
        let (element, stride) = (self.program.module.globals[global].ty, 2 * self.size_of(Type::USIZE)?);
        let ty = self.define(Definition::Array { element, length: entries.len() as u32, stride });
        self.program.module.globals[global].initializer = Some(self.intern(ty, ConstantKind::Composite(entries)));
        self.program.module.globals[global].ty = ty;
        Ok(())
    }
}
