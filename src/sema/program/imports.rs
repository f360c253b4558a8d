//! Which file a name in `@import` or `@embedFile` means.

use std::path::{Component, Path, PathBuf};

use crate::diagnostic::Error;
use crate::pool::Type;
use crate::sema::program::files::{BUILTIN_PATH, FileId};
use crate::sema::{Answer, Program, Query};
use crate::source::Provenance;

impl<'a> Query<'_, 'a> {
    /// The root struct of the module or the Zig file that `importer` names.
    pub fn import_zig(&mut self, importer: FileId, name: &str) -> Answer<Type> {
        let file = &self.program.files.table[importer];
        let (module, beside) = (file.module, normalize(&directory_of(&file.path).join(name)));
        let lib_dir = self.program.request.zig_lib_dir.filter(|_| file.provenance == Provenance::Installed);
        match (name, self.program.dependency(module, name), module) {
            (_, Some(dependency), _) => self.import_module(dependency),
            ("root", ..) => self.import_module(0),
            ("builtin", ..) => self.import_embedded(Path::new(BUILTIN_PATH)),
            ("std", ..) => self.import_std(),
            ("shader", ..) => self.import_embedded(Path::new("shader.zig")),
            _ if let Some(lib_dir) = lib_dir => self.import_installed(lib_dir, &beside),
            // The library shares the types that builtins take with the program, whichever module has them.
            (_, _, None) if beside == Path::new("lang.zig") => self.lang_namespace(),
            (_, _, None) => self.import_embedded(&beside),
            (_, _, Some(module)) if name.ends_with(".zig") => {
                let path = self.path_in_module(importer, name)?;
                self.import_provided(path, module)
            }
            _ => {
                let error = Error::new(self.here, format!("there is no module named '{name}'"));
                self.raise(error.help(format!("name it on the command line: '--dep {name} -Mroot=FILE -M{name}=PATH'")))
            }
        }
    }

    /// The path of a file that `importer` names, which must not leave the module's directory.
    pub fn path_in_module(&mut self, importer: FileId, name: &str) -> Answer<PathBuf> {
        let file = &self.program.files.table[importer];
        if let Some(dependency) = self.program.dependency(file.module, name) {
            return Ok(self.program.request.modules[dependency].path.clone());
        }
        let path = normalize(&directory_of(&file.path).join(name));
        if let (Provenance::Installed, Some(lib_dir)) = (file.provenance, self.program.request.zig_lib_dir) {
            return Ok(lib_dir.join("std").join(path));
        }
        if self.program.path_from_root(&path, file.module).is_none() {
            let error = Error::new(self.here, format!("'{name}' is outside the directory of its module"));
            return self.raise(error.help("make it a module of its own with '--dep' and '-M', and import it by name"));
        }
        Ok(path)
    }
}

impl<'a> Program<'a> {
    /// The module that another imports under `name`. A file of a library, which is in no module, has no dependencies.
    pub fn dependency(&self, module: Option<usize>, name: &str) -> Option<usize> {
        let dependencies = &self.request.modules[module?].dependencies;
        dependencies.iter().find(|dependency| dependency.0 == name).map(|dependency| dependency.1)
    }

    /// A path as seen from the directory of a module's root, unless it is outside that.
    pub(super) fn path_from_root<'p>(&self, path: &'p Path, module: Option<usize>) -> Option<&'p Path> {
        let root = module.map(|module| normalize(directory_of(&self.request.modules[module].path)));
        let relative = path.strip_prefix(root.unwrap_or_default()).ok()?;
        relative.components().all(|component| matches!(component, Component::Normal(_))).then_some(relative)
    }

    /// The name of a file's module, and its path within that.
    pub fn module_and_path(&self, file: FileId) -> (&'a str, String) {
        let file = &self.files.table[file];
        let path = normalize(&file.path);
        let name = file.module.map_or("std", |module| &self.request.modules[module].name);
        (name, joined(self.path_from_root(&path, file.module).unwrap_or(&path), "/"))
    }
}

/// Removes `.` and `..` without asking the file system.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => drop(normal.pop()),
            other => normal.push(other),
        }
    }
    normal
}

fn directory_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

/// The components of a relative path, joined by `separator` on every platform.
pub fn joined(path: &Path, separator: &str) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join(separator)
}
