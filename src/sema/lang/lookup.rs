//! Finding the items: in the `lang` of the root module's `std` if it has one, and otherwise in the embedded library.

use std::path::Path;

use crate::named::Named;
use crate::pool::Type;
use crate::sema::lang::Item;
use crate::sema::program::lazy::Lazy;
use crate::sema::{Answer, Query};

pub struct Lang {
    /// The `lang` of a module named `std`, if there is one.
    provided: Lazy<Option<Type>>,
    types: [Option<Type>; Item::ALL.len()],
}

impl Default for Lang {
    fn default() -> Self {
        Self { provided: Lazy::Pending, types: [None; Item::ALL.len()] }
    }
}

impl Query<'_, '_> {
    /// The type that an item is.
    pub fn lang_type(&mut self, item: Item) -> Answer<Type> {
        if let Some(ty) = self.program.lang.types[item as usize] {
            return Ok(ty);
        }
        let (file, depth) = item.row().home;
        let (mut ty, skipped) = match self.provided_lang()? {
            Some(namespace) => (namespace, 0),
            None => (self.import_embedded(Path::new(file))?, depth),
        };
        for name in item.name().split('.').skip(skipped) {
            match self.declared_type(ty, name)? {
                Some(inner) => ty = inner,
                None => return self.fail(format!("this needs the type 'std.lang.{}', which 'std' lacks", item.name())),
            }
        }
        self.program.lang.types[item as usize] = Some(ty);
        Ok(ty)
    }

    /// What `std.lang` is.
    pub fn lang_namespace(&mut self) -> Answer<Type> {
        match self.provided_lang()? {
            Some(namespace) => Ok(namespace),
            None => self.import_embedded(Path::new("lang.zig")),
        }
    }

    /// The `lang` of the module that the root imports as `std`, if it imports one and that has a `lang`.
    pub(super) fn provided_lang(&mut self) -> Answer<Option<Type>> {
        // A module that passes the embedded `lang` on asks for it while its own is being evaluated.
        if matches!(self.program.lang.provided, Lazy::Working) {
            return Ok(None);
        }
        self.lazily(
            |program| &mut program.lang.provided,
            |_| "'std.lang'".into(),
            |query| {
                let Some(module) = query.program.dependency(Some(0), "std") else { return Ok(None) };
                let root = query.import_module(module)?;
                query.declared_type(root, "lang")
            },
        )
    }

    fn declared_type(&mut self, owner: Type, name: &str) -> Answer<Option<Type>> {
        let Some(declaration) = self.find_declaration(owner, name) else { return Ok(None) };
        let value = self.declaration_value(declaration)?;
        Ok(self.pool.as_type(value))
    }
}
