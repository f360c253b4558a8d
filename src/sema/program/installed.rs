//! The standard library of the user's Zig, and the few declarations of it that zspv replaces.

use std::path::Path;

use crate::diagnostic::Error;
use crate::embedded::ZIG_SERIES;
use crate::pool::{ContainerId, DeclarationId, Type};
use crate::sema::program::lazy::Lazy;
use crate::sema::{Answer, Query};
use crate::source::Span;
use crate::syntax::ast::{Container, Declaration, DeclarationKind, NodeKind};

/// Each file of Zig's that speaks of the machine, and the embedded file that is laid over it. A public declaration
/// of the overlay takes the place of Zig's of that name, in Zig's own code too. The rest of the file stays.
const OVERLAYS: [(&str, &str); 7] = [
    ("std.zig", "overlay/std.zig"),
    ("lang.zig", "lang.zig"),
    ("debug.zig", "overlay/debug.zig"),
    ("testing.zig", "overlay/testing.zig"),
    ("log.zig", "overlay/log.zig"),
    ("heap.zig", "overlay/heap.zig"),
    ("heap/PageAllocator.zig", "overlay/pages.zig"),
];

/// The root of Zig's library, once that has been found to be of the right version.
pub type InstalledRoot = Lazy<Type>;

impl<'a> Query<'_, 'a> {
    /// What `@import("std")` is, unless a module has that name.
    pub(super) fn import_std(&mut self) -> Answer<Type> {
        let Some(lib_dir) = self.program.request.zig_lib_dir else { return self.import_embedded(Path::new("std.zig")) };
        self.lazily(
            |program| &mut program.installed_root,
            |_| "'std'".into(),
            |query| {
                // What is wrong with the library is no fault of the line that imports it.
                query.at(Span::default(), |query| query.check_installation(lib_dir))?;
                query.import_installed(lib_dir, Path::new("std.zig"))
            },
        )
    }

    /// A library does not state its version. What it must share with the compiler is the shape of `std.lang.Type`.
    fn check_installation(&mut self, lib_dir: &Path) -> Answer<()> {
        let provider = self.program.request.provider;
        let has = |name: &str| {
            provider.identity(&lib_dir.join("std").join(name)).is_ok_and(|path| provider.read(&path).is_ok())
        };
        if !has("std.zig") {
            self.program.files.paths_read.push(lib_dir.join("std/std.zig"));
            let error = Error::new(self.here, format!("there is no 'std/std.zig' in '{}'", lib_dir.display()));
            return self.raise(error.help("'--zig-lib-dir' takes the 'lib_dir' that 'zig env' shows"));
        }
        let difference = if has("lang.zig") { self.difference_in_type(lib_dir)? } else { Some("std.lang".into()) };
        let Some(name) = difference else { return Ok(()) };
        let message = format!(
            "the library in '{}' is of another version of Zig: zspv needs that of Zig {ZIG_SERIES}",
            lib_dir.display()
        );
        self.raise(Error::new(self.here, message).help(format!("its '{name}' is missing or different")))
    }

    /// The name of a part of `std.lang.Type` whose fields in Zig's library are not those of the embedded one.
    fn difference_in_type(&mut self, lib_dir: &Path) -> Answer<Option<String>> {
        let ours = self.import_embedded(Path::new("lang/type.zig"))?;
        let theirs = self.import_installed(lib_dir, Path::new("lang.zig"))?;
        let [ours, theirs] = [ours, theirs].map(|file| {
            let declaration = self.find_own_declaration(file, "Type")?;
            declared_container(self.program.declarations[declaration].syntax)
        });
        Ok(difference(ours.expect("the embedded 'Type'"), theirs, "std.lang.Type"))
    }

    /// Gives the root struct of a file of Zig's its overlay, if the table has one.
    pub(super) fn add_overlay(&mut self, file: Type, path: &Path) -> Answer<()> {
        if let Some((_, overlay)) = OVERLAYS.iter().find(|row| Path::new(row.0) == path) {
            let overlay = self.import_embedded(Path::new(overlay))?;
            let container = self.pool.container_id(file).expect("a file is a struct");
            self.program.namespaces[container].overlay = Some(overlay);
        }
        Ok(())
    }

    /// The declaration that takes the place of the container's own of this name.
    pub(super) fn overlaid(&mut self, container: ContainerId, name: &str) -> Option<DeclarationId> {
        let declaration = self.find_own_declaration(self.program.namespaces[container].overlay?, name)?;
        self.program.declarations[declaration].syntax.is_public.then_some(declaration)
    }
}

/// The container in `const Name = struct { ... };`.
fn declared_container<'a>(declaration: &Declaration<'a>) -> Option<&'a Container<'a>> {
    let DeclarationKind::Variable(variable) = declaration.kind else { return None };
    match variable.value?.kind {
        NodeKind::Container(container) => Some(container),
        _ => None,
    }
}

/// The path to the first container, among `ours` and those declared in it, whose fields `theirs` names otherwise.
fn difference(ours: &Container, theirs: Option<&Container>, path: &str) -> Option<String> {
    let field_names = |container: &Container| -> Vec<String> {
        container.fields.iter().filter_map(|field| Some(field.name?.text.to_owned())).collect()
    };
    let Some(theirs) = theirs.filter(|theirs| field_names(theirs) == field_names(ours)) else {
        return Some(path.into());
    };
    ours.declarations.iter().find_map(|declaration| {
        let (name, inner) = (declaration.name()?.text, declared_container(declaration)?);
        let other = theirs.declarations.iter().find(|other| other.name().is_some_and(|other| other.text == name));
        difference(inner, other.and_then(declared_container), &format!("{path}.{name}"))
    })
}
