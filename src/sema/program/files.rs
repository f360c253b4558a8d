//! Reading and parsing files, each once.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::budget::steps;
use crate::index::{Table, define_id};
use crate::ir::FloatMode;
use crate::pool::Type;
use crate::resolve::{self, FileScope, Resolution};
use crate::sema::editor::index::Index;
use crate::sema::program::imports::{joined, normalize};
use crate::sema::{Answer, Coverage, Goal, ModuleSpec, Program, Query};
use crate::source::{Provenance, Text};
use crate::syntax::Outline;
use crate::syntax::ast::{Container, Declaration, Expr, NodeId, Tree};
use crate::{embedded, parallel, source, syntax};

define_id! {
    pub struct FileId;
}

#[derive(Default)]
pub struct Files<'a> {
    pub(super) table: Table<FileId, File<'a>>,
    /// The root struct of each file that has been asked for.
    roots: FxHashMap<Origin, Answer<Type>>,
    /// The expression of each ZON file.
    zon: FxHashMap<PathBuf, Expr<'a>>,
    pub paths_read: Vec<PathBuf>,
    /// The file whose functions the compiler does itself, once it is imported.
    pub intrinsics: Option<FileId>,
}

pub(super) struct File<'a> {
    /// As messages show it. For a file of a library, relative to std.
    pub path: PathBuf,
    /// `None` for a file of a library.
    pub module: Option<usize>,
    pub provenance: Provenance,
    float_mode: FloatMode,
    names: Names<'a>,
}

enum Names<'a> {
    Whole(Resolution),
    /// A file of std, whose declarations are parsed and resolved on first use.
    Skimmed {
        text: &'a str,
        tree: Tree<'a>,
        scope: Box<FileScope<'a>>,
        /// By the id of the deferred declaration, which all the instances of a generic type have.
        parsed: FxHashMap<NodeId, &'a Declaration<'a>>,
    },
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Origin {
    Embedded(PathBuf),
    Installed(PathBuf),
    /// By the provider's identity, so that two paths to one file give one type.
    Provided(PathBuf),
}

/// The name under which the generated `builtin` module counts as a file of std.
pub(super) const BUILTIN_PATH: &str = "(builtin).zig";
const INTRINSICS_PATH: &str = "intrinsic.zig";

/// About what a tree takes for each byte of its text.
const TREE_BYTES_PER_BYTE: usize = 16;

impl Files<'_> {
    /// What the names in a file refer to.
    pub fn resolution(&self, file: FileId) -> &Resolution {
        match &self.table[file].names {
            Names::Whole(resolution) => resolution,
            Names::Skimmed { scope, .. } => scope.resolution(),
        }
    }

    /// Whether a file is in std, be that the embedded one or Zig's, or in the shader library.
    pub fn is_library(&self, file: FileId) -> bool {
        self.table[file].provenance != Provenance::User
    }

    /// The path from `std/` of a file that is part of the compiler.
    pub fn embedded_path(&self, file: FileId) -> Option<&Path> {
        let file = &self.table[file];
        (file.provenance == Provenance::Embedded).then_some(&file.path)
    }

    /// The mode of a file's code outside the scopes of `@setFloatMode`.
    pub fn float_mode(&self, file: FileId) -> FloatMode {
        self.table[file].float_mode
    }

    /// Whether a file belongs to the module whose tests are run.
    pub fn is_in_root_module(&self, file: FileId) -> bool {
        self.table[file].module == Some(0)
    }
}

impl Program<'_> {
    /// Whether an earlier stage has ruled out evaluating a statement or a member. A guess is good enough for an index.
    #[inline]
    pub fn is_ruled_out(&self, file: FileId, unit: NodeId) -> bool {
        !self.reports.errors.is_empty() && {
            let resolution = self.files.resolution(file);
            resolution.is_broken(unit) || (resolution.is_guessed(unit) && self.focus.index.is_none())
        }
    }
}

impl<'a> Query<'_, 'a> {
    /// The root struct of a module, by its position in the request.
    pub fn import_module(&mut self, module: usize) -> Answer<Type> {
        let ModuleSpec { path, text, .. } = &self.program.request.modules[module];
        let Some(text) = text else { return self.import_provided(path.clone(), module) };
        self.import_once(Origin::Provided(path.clone()), |this| {
            let (provenance, float_mode) = (Provenance::User, this.program.request.float_mode.into());
            let base = this.program.sources.add(path.clone(), Text::Shared(text.as_str().into()), provenance);
            let (root, names) = this.parse_whole(text, base, None);
            Ok(this.add_file(File { path: path.clone(), module: Some(module), provenance, float_mode, names }, root))
        })
    }

    /// The root struct of a file of the user's, which is read and parsed if it is new.
    pub fn import_provided(&mut self, path: PathBuf, module: usize) -> Answer<Type> {
        self.pool.budget.spend(steps::FILE)?;
        let origin = match self.program.request.provider.identity(&path) {
            Ok(identity) => Origin::Provided(identity),
            Err(cause) => {
                self.program.files.paths_read.push(path.clone());
                return self.fail_to_read(&path, cause);
            }
        };
        let (is_edited, index) = match (&self.program.request.goal, &origin) {
            (Goal::Edit { file, index }, Origin::Provided(identity)) if file == identity => (true, *index),
            _ => (false, None),
        };
        self.import_once(origin, |this| {
            let (text, base) = this.read_source(&path, Provenance::User)?;
            syntax::check_length(text, base).or_else(|error| this.raise(error))?;
            if is_edited {
                this.program.focus.file = Some(this.program.files.table.next_id());
            }
            let (root, names) = this.parse_whole(text, base, index);
            let float_mode = this.program.request.float_mode.into();
            Ok(this
                .add_file(File { path, module: Some(module), provenance: Provenance::User, float_mode, names }, root))
        })
    }

    /// The root struct of a file of the embedded library, by its path from `std/`.
    pub fn import_embedded(&mut self, path: &Path) -> Answer<Type> {
        self.import_once(Origin::Embedded(path.into()), |this| {
            let name = joined(path, "/");
            let (text, kept) = match embedded::file(&name) {
                Some(text) => (text, Text::Static(text)),
                None if path == Path::new(BUILTIN_PATH) => {
                    let text = this.builtin_source();
                    (text, Text::Shared(text.into()))
                }
                None => return this.fail(format!("the standard library has no file '{}'", path.display())),
            };
            let base = this.program.sources.add(Path::new("std").join(path), kept, Provenance::Embedded);
            let (root, names) = match syntax::embedded_outline(&name) {
                Some(outline) => this.skim(text, base, outline),
                None => this.skim(text, base, &syntax::outline(text)),
            };
            if path == Path::new(INTRINSICS_PATH) {
                this.program.files.intrinsics = Some(this.program.files.table.next_id());
            }
            // The shader library's functions are GLSL's, with all the liberties that drivers take with those.
            let is_shader_library = path == Path::new("shader.zig") || path.starts_with("shader");
            let float_mode = if is_shader_library { FloatMode::Fast } else { this.program.request.float_mode.into() };
            let provenance = Provenance::Embedded;
            Ok(this.add_file(File { path: path.into(), module: None, provenance, float_mode, names }, root))
        })
    }

    /// The root struct of a file of Zig's own library, by its path from `std/`, with its overlay if it has one.
    pub(super) fn import_installed(&mut self, lib_dir: &Path, path: &Path) -> Answer<Type> {
        self.import_once(Origin::Installed(path.into()), |this| {
            let provenance = Provenance::Installed;
            let (text, base) = this.read_source(&lib_dir.join("std").join(path), provenance)?;
            syntax::check_length(text, base).or_else(|error| this.raise(error))?;
            let (root, names) = this.skim(text, base, &syntax::outline(text));
            let float_mode = this.program.request.float_mode.into();
            let ty = this.add_file(File { path: path.into(), module: None, provenance, float_mode, names }, root);
            this.add_overlay(ty, path)?;
            Ok(ty)
        })
    }

    fn import_once(&mut self, origin: Origin, load: impl FnOnce(&mut Self) -> Answer<Type>) -> Answer<Type> {
        if let Some(&root) = self.program.files.roots.get(&origin) {
            return root;
        }
        let root = load(self);
        self.program.files.roots.insert(origin, root);
        root
    }

    fn skim(&mut self, text: &'a str, base: u32, outline: &[Outline]) -> (&'a Container<'a>, Names<'a>) {
        let Some(tree) = syntax::skim(self.program.arena, text, base, outline) else {
            return self.parse_whole(text, base, None);
        };
        let scope = Box::new(FileScope::new(text, &tree, &mut self.program.reports.errors));
        (tree.root, Names::Skimmed { text, scope, tree, parsed: FxHashMap::default() })
    }

    fn parse_whole(&mut self, text: &'a str, base: u32, index: Option<Coverage>) -> (&'a Container<'a>, Names<'a>) {
        let shards = syntax::cut(text, || parallel::threads(self.program.request.jobs));
        let threads = shards.len().max(1);
        // The pool does not see the arenas of shards.
        self.pool.hold(if shards.is_empty() { 0 } else { text.len() * TREE_BYTES_PER_BYTE });
        let errors = &mut self.program.reports.errors;
        let tree = syntax::parse_shards(&self.program.arenas.shards, text, base, shards, errors)
            .unwrap_or_else(|| syntax::parse(self.program.arena, text, base, errors));
        let Some(coverage) = index else {
            return (tree.root, Names::Whole(resolve::resolve(&tree, threads, errors)));
        };
        let (resolution, glossary) = resolve::resolve_with_glossary(&tree, errors);
        self.program.focus.index = Some(Box::new(Index::new(&tree, glossary, coverage)));
        (tree.root, Names::Whole(resolution))
    }

    /// Parses and resolves a declaration of `container` that skimming left for later.
    pub(super) fn parse_deferred(
        &mut self,
        file: FileId,
        container: NodeId,
        deferred: &Declaration<'a>,
    ) -> &'a Declaration<'a> {
        // A test shows that this changes no type of the embedded files. Of Zig's own it might.
        let defers_functions = self.program.files.table[file].provenance == Provenance::Embedded;
        let Names::Skimmed { text, tree, scope, parsed } = &mut self.program.files.table[file].names else {
            unreachable!("only skimming defers a declaration")
        };
        let errors = &mut self.program.reports.errors;
        parsed.entry(deferred.id).or_insert_with(|| {
            let declaration =
                syntax::parse_deferred(self.program.arena, text, tree, deferred, defers_functions, errors);
            scope.resolve(tree, container, declaration, errors);
            declaration
        })
    }

    fn add_file(&mut self, file: File<'a>, root: &'a Container<'a>) -> Type {
        let stem = normalize(&file.path).with_extension("");
        let name = joined(self.program.path_from_root(&stem, file.module).unwrap_or(&stem), ".");
        let file = self.program.files.table.push(file);
        self.declare_container(root, file, None, &[], &name)
    }

    /// The expression of a ZON file.
    pub fn load_zon(&mut self, path: PathBuf) -> Answer<Expr<'a>> {
        if let Some(&expression) = self.program.files.zon.get(&path) {
            return Ok(expression);
        }
        let (text, base) = self.read_source(&path, Provenance::User)?;
        syntax::check_length(text, base).or_else(|error| self.raise(error))?;
        let expression = syntax::parse_zon(self.program.arena, text, base, &mut self.program.reports.errors);
        self.program.files.zon.insert(path, expression);
        Ok(expression)
    }

    /// The contents of a file of the user's, which counts as a dependency even if it cannot be read.
    pub fn read_bytes(&mut self, path: &Path) -> Answer<&'a [u8]> {
        Ok(self.program.arena.alloc_slice_copy(&self.read_file(path)?))
    }

    fn read_file(&mut self, path: &Path) -> Answer<Vec<u8>> {
        self.program.files.paths_read.push(path.into());
        self.pool.budget.spend(steps::FILE)?;
        self.poll_budget()?;
        self.program.request.provider.read(path).or_else(|cause| self.fail_to_read(path, cause))
    }

    /// Adds a file to the sources, and gives its text and the offset of its first byte.
    fn read_source(&mut self, path: &Path, provenance: Provenance) -> Answer<(&'a str, u32)> {
        let bytes = self.read_file(path)?;
        let text = Text::Shared(source::decode(&bytes).or_else(|cause| self.fail_to_read(path, cause))?.into());
        self.pool.hold(text.len());
        let base = self.program.sources.add(path.into(), text.clone(), provenance);
        Ok((self.program.arenas.texts.alloc(text), base))
    }

    fn fail_to_read<T>(&mut self, path: &Path, cause: impl std::fmt::Display) -> Answer<T> {
        self.fail(format!("cannot read '{}': {cause}", path.display()))
    }
}
