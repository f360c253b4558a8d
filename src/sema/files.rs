//! `@import` and `@embedFile`: finding, reading and parsing files.

use std::path::{Component, Path, PathBuf};

use rustc_hash::FxHashMap;

use super::limits::{CALL_STEPS, FILE_STEPS};
use super::{Exit, Goal, Hint, Outcome, Sema};
use crate::diagnostic::Error;
use crate::index::{Table, define_id};
use crate::pool::Type;
use crate::resolve::{self, FileScope, Resolution};
use crate::syntax::ast::{Container, Declaration, Expr, NodeKind, Tree};
use crate::target::Optimize;
use crate::{embedded, parallel, source, syntax};

define_id! {
    pub struct FileId;
}

#[derive(Default)]
pub struct Files<'a> {
    table: Table<FileId, File<'a>>,
    /// The root struct of each file that has been asked for, unless it could not be loaded.
    roots: FxHashMap<Origin, Option<Type>>,
    /// The expression of each ZON file.
    zon: FxHashMap<PathBuf, Expr<'a>>,
    pub paths_read: Vec<PathBuf>,
    /// The file whose functions the compiler does itself, once it is imported.
    pub intrinsics: Option<FileId>,
}

struct File<'a> {
    /// As messages show it. For an embedded file, relative to std.
    path: PathBuf,
    /// `None` for an embedded file.
    module: Option<usize>,
    names: Names<'a>,
}

enum Names<'a> {
    Whole(Resolution),
    /// A file of std, whose declarations are parsed and resolved on first use.
    Skimmed {
        text: &'a str,
        tree: Tree<'a>,
        scope: Box<FileScope<'a>>,
    },
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Origin {
    Embedded(PathBuf),
    /// By the provider's identity, so that two paths to one file give one type.
    Provided(PathBuf),
}

/// The name under which the generated `builtin` module counts as a file of std.
const BUILTIN_PATH: &str = "(builtin).zig";
const INTRINSICS_PATH: &str = "intrinsic.zig";
/// About what a tree takes for each byte of its text.
const TREE_BYTES_PER_BYTE: usize = 16;

impl Files<'_> {
    pub fn resolution(&self, file: FileId) -> &Resolution {
        match &self.table[file].names {
            Names::Whole(resolution) => resolution,
            Names::Skimmed { scope, .. } => scope.resolution(),
        }
    }

    pub fn is_embedded(&self, file: FileId) -> bool {
        self.table[file].module.is_none()
    }

    pub fn is_in_root_module(&self, file: FileId) -> bool {
        self.table[file].module == Some(0)
    }
}

/// Removes `.` and `..` without asking the file system.
fn normalize(path: &Path) -> PathBuf {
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
fn joined(path: &Path, separator: &str) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join(separator)
}

impl<'a> Sema<'a> {
    pub(super) fn import(&mut self, argument: Expr<'a>, hint: Hint<'a>) -> Outcome {
        let NodeKind::String(bytes) = argument.kind else {
            return self.fail_at(argument.span, "'@import' takes a string literal");
        };
        self.count_steps(CALL_STEPS)?;
        let name = String::from_utf8_lossy(bytes);
        self.at(argument.span, |sema| {
            if name.ends_with(".zon") {
                let expression = sema.import_zon(&name)?;
                return sema.zon_value(expression, hint.ty());
            }
            let ty = sema.import_zig(&name)?;
            Ok(sema.type_operand(ty))
        })
    }

    fn import_zig(&mut self, name: &str) -> Outcome<Type> {
        let file = &self.files.table[self.frame.file];
        let (module, beside) = (file.module, normalize(&directory_of(&file.path).join(name)));
        match (name, self.dependency(name), module) {
            (_, Some(dependency), _) => self.import_module(dependency),
            ("root", ..) => self.import_module(0),
            ("builtin", ..) => self.import_embedded(Path::new(BUILTIN_PATH)),
            ("std" | "shader", ..) => self.import_embedded(Path::new(&format!("{name}.zig"))),
            (_, _, None) => self.import_embedded(&beside),
            (_, _, Some(module)) if name.ends_with(".zig") => {
                let path = self.path_in_module(name)?;
                self.import_provided(path, module)
            }
            _ => {
                let error = Error::new(self.here, format!("there is no module named '{name}'"));
                self.raise(error.help(format!("name it on the command line: '--dep {name} -Mroot=FILE -M{name}=PATH'")))
            }
        }
    }

    fn dependency(&self, name: &str) -> Option<usize> {
        let module = &self.request.modules[self.files.table[self.frame.file].module?];
        module.dependencies.iter().find(|dependency| dependency.0 == name).map(|dependency| dependency.1)
    }

    /// The path of a file that the current one names, which must not leave the module's directory.
    fn path_in_module(&mut self, name: &str) -> Outcome<PathBuf> {
        if let Some(dependency) = self.dependency(name) {
            return Ok(self.request.modules[dependency].path.clone());
        }
        let file = &self.files.table[self.frame.file];
        let path = normalize(&directory_of(&file.path).join(name));
        if self.path_from_root(&path, file.module).is_none() {
            let error = Error::new(self.here, format!("'{name}' is outside the directory of its module"));
            return self.raise(error.help("make it a module of its own with '--dep' and '-M', and import it by name"));
        }
        Ok(path)
    }

    fn path_from_root<'p>(&self, path: &'p Path, module: Option<usize>) -> Option<&'p Path> {
        let root = module.map(|module| normalize(directory_of(&self.request.modules[module].path)));
        let relative = path.strip_prefix(root.unwrap_or_default()).ok()?;
        relative.components().all(|component| matches!(component, Component::Normal(_))).then_some(relative)
    }

    /// The name of the current file's module, and its path within it.
    pub(super) fn current_module_and_path(&self) -> (&'a str, String) {
        let file = &self.files.table[self.frame.file];
        let path = normalize(&file.path);
        let name = file.module.map_or("std", |module| &self.request.modules[module].name);
        (name, joined(self.path_from_root(&path, file.module).unwrap_or(&path), "/"))
    }

    pub(super) fn import_module(&mut self, module: usize) -> Outcome<Type> {
        self.import_provided(self.request.modules[module].path.clone(), module)
    }

    fn import_provided(&mut self, path: PathBuf, module: usize) -> Outcome<Type> {
        self.count_steps(FILE_STEPS)?;
        let origin = match self.request.provider.identity(&path) {
            Ok(identity) => Origin::Provided(identity),
            Err(cause) => {
                self.files.paths_read.push(path.clone());
                return self.fail_to_read(&path, cause);
            }
        };
        let cursor = match (&self.request.goal, &origin) {
            (Goal::Edit { file, cursor }, Origin::Provided(identity)) if file == identity => Some(*cursor),
            _ => None,
        };
        self.import_once(origin, |sema| {
            let text = sema.read_text(&path)?;
            let base = sema.sources.add(path.clone(), text.to_owned().into(), false);
            if let Some(cursor) = cursor {
                (sema.focus.file, sema.focus.cursor) =
                    (Some(sema.files.table.next_id()), cursor.map_or(0, |cursor| base + cursor));
            }
            syntax::check_length(text, base).or_else(|error| sema.raise(error))?;
            let (root, names) = sema.parse_whole(text, base);
            Ok(sema.add_file(File { path, module: Some(module), names }, root))
        })
    }

    pub(super) fn import_embedded(&mut self, path: &Path) -> Outcome<Type> {
        self.import_once(Origin::Embedded(path.into()), |sema| {
            let (text, kept) = match embedded::file(&joined(path, "/")) {
                Some(text) => (text, text.into()),
                None if path == Path::new(BUILTIN_PATH) => {
                    let text = sema.builtin_source();
                    (text, text.to_owned().into())
                }
                None => return sema.fail(format!("the standard library has no file '{}'", path.display())),
            };
            let base = sema.sources.add(Path::new("std").join(path), kept, true);
            let skimmed = (path != Path::new(BUILTIN_PATH)).then(|| syntax::skim(sema.arena, text, base)).flatten();
            let (root, names) = match skimmed {
                Some(tree) => (tree.root, Names::Skimmed { text, scope: Box::new(FileScope::new(&tree)), tree }),
                None => sema.parse_whole(text, base),
            };
            if path == Path::new(INTRINSICS_PATH) {
                sema.files.intrinsics = Some(sema.files.table.next_id());
            }
            Ok(sema.add_file(File { path: path.into(), module: None, names }, root))
        })
    }

    fn import_once(&mut self, origin: Origin, load: impl FnOnce(&mut Self) -> Outcome<Type>) -> Outcome<Type> {
        if let Some(&root) = self.files.roots.get(&origin) {
            return root.ok_or(Exit::Failed);
        }
        let root = load(self);
        self.files.roots.insert(origin, root.ok());
        root
    }

    fn parse_whole(&mut self, text: &'a str, base: u32) -> (&'a Container<'a>, Names<'a>) {
        let shards = syntax::cut(text, || parallel::threads(self.request.jobs));
        let threads = shards.len().max(1);
        // The pool does not see the arenas of other threads.
        self.pool.hold(if threads > 1 { text.len() * TREE_BYTES_PER_BYTE } else { 0 });
        let errors = &mut self.reports.errors;
        let tree = syntax::parse_shards(self.spare_arenas, text, base, shards, errors)
            .unwrap_or_else(|| syntax::parse(self.arena, text, base, errors));
        (tree.root, Names::Whole(resolve::resolve(&tree, threads, &mut self.reports.errors)))
    }

    pub(super) fn parse_deferred(&mut self, file: FileId, deferred: &Declaration) -> &'a Declaration<'a> {
        let Names::Skimmed { text, tree, scope } = &mut self.files.table[file].names else {
            unreachable!("only skimming defers a declaration")
        };
        let declaration = syntax::parse_deferred(self.arena, text, tree, deferred);
        scope.resolve(tree, declaration, &mut self.reports.errors);
        declaration
    }

    fn add_file(&mut self, file: File<'a>, root: &'a Container<'a>) -> Type {
        let stem = normalize(&file.path).with_extension("");
        let name = joined(self.path_from_root(&stem, file.module).unwrap_or(&stem), ".");
        let file = self.files.table.push(file);
        self.declare_container(root, file, None, &[], &name)
    }

    fn import_zon(&mut self, name: &str) -> Outcome<Expr<'a>> {
        let path = self.path_in_module(name)?;
        if let Some(&expression) = self.files.zon.get(&path) {
            return Ok(expression);
        }
        let text = self.read_text(&path)?;
        let base = self.sources.add(path.clone(), text.to_owned().into(), false);
        syntax::check_length(text, base).or_else(|error| self.raise(error))?;
        let expression = syntax::parse_zon(self.arena, text, base, &mut self.reports.errors);
        self.files.zon.insert(path, expression);
        Ok(expression)
    }

    pub(super) fn embed_file(&mut self, argument: Expr<'a>) -> Outcome {
        let name = self.evaluate_text(argument)?;
        self.at(argument.span, |sema| {
            if name.is_empty() {
                return sema.fail("the path of an embedded file cannot be empty");
            }
            let path = sema.path_in_module(name)?;
            let bytes = sema.read_bytes(&path)?;
            let string = sema.pool.string(bytes);
            Ok(sema.known(string))
        })
    }

    fn read_bytes(&mut self, path: &Path) -> Outcome<&'a [u8]> {
        self.files.paths_read.push(path.into());
        self.count_steps(FILE_STEPS)?;
        self.pool.hold(0);
        match self.request.provider.read(path) {
            Ok(bytes) => Ok(self.arena.alloc_slice_copy(&bytes)),
            Err(cause) => self.fail_to_read(path, cause),
        }
    }

    fn read_text(&mut self, path: &Path) -> Outcome<&'a str> {
        source::decode(self.read_bytes(path)?).or_else(|cause| self.fail_to_read(path, cause))
    }

    fn fail_to_read<T>(&mut self, path: &Path, cause: impl std::fmt::Display) -> Outcome<T> {
        self.fail(format!("cannot read '{}': {cause}", path.display()))
    }

    /// The text of `@import("builtin")`: the facts of this compilation, then what std derives from them.
    fn builtin_source(&self) -> &'a str {
        let target = self.request.target;
        let optimize = match self.request.optimize {
            Optimize::Debug => "debug",
            Optimize::Safe => "safe",
            Optimize::Fast => "fast",
            Optimize::Small => "small",
        };
        let features: String = target.enabled.iter().map(|feature| format!(".{feature},")).collect();
        bumpalo::format!(
            in self.arena,
            "pub const optimize: std.lang.Optimize = .{};
             pub const is_test = {};
             pub const strip_debug_info = {};
             pub const os: std.Target.Os = .{{ .tag = .{} }};
             pub const cpu: std.Target.Cpu = .{{
                 .arch = .spirv{}, .model = &std.Target.spirv.cpu.{}, .features = .{{ .enabled = &.{{ {} }} }},
             }};
             {}",
            optimize,
            matches!(self.request.goal, Goal::Tests { .. }),
            self.request.strip,
            target.os.name(),
            target.pointer_bits,
            target.cpu_model,
            features,
            embedded::file("lang/builtin_module.zig").unwrap_or_default(),
        )
        .into_bump_str()
    }
}
