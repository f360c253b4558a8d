//! The open buffers, what each shader reads, and which need checking again.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use lsp_types::Url;
use serde_json::Value;

use super::parameters::Buffer;
use crate::editor::View;
use crate::options::Options;
use crate::project::Project;
use crate::report::Diagnostic;
use crate::source::{self, FileSystem, SourceProvider};

/// Every path in it is an identity, so that a file has one entry however it is reached.
#[derive(Default)]
pub struct Workspace {
    /// The editor's, if it has one open.
    pub folder: Option<PathBuf>,
    /// The editor's, as a JSON object.
    settings: Option<Value>,
    buffers: BTreeMap<PathBuf, Buffer>,
    /// Each file that is checked as a root, with what it read the last time.
    roots: BTreeMap<PathBuf, BTreeSet<PathBuf>>,
    unchecked: Vec<PathBuf>,
}

/// A search through a folder stops after so many entries.
const MAX_SEARCHED: usize = 100_000;

pub fn identity(path: &Path) -> PathBuf {
    FileSystem.identity(path).unwrap_or_else(|_| path.into())
}

/// The files as the editor has them.
impl SourceProvider for Workspace {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match self.buffers.get(&identity(path)) {
            Some(buffer) => Ok(buffer.text.clone().into()),
            None => FileSystem.read(path),
        }
    }

    fn identity(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(identity(path))
    }
}

impl Workspace {
    pub fn configure(&mut self, settings: &Value) {
        if settings.is_object() {
            self.settings = Some(settings.clone());
        }
        self.recheck_all();
    }

    pub fn edit(&mut self, path: &Path, buffer: Buffer) {
        let file = identity(path);
        let is_new = self.buffers.insert(file.clone(), buffer).is_none();
        if is_new {
            self.add_shaders_around(&file);
        }
        self.recheck(&file);
    }

    pub fn close(&mut self, path: &Path) {
        let file = identity(path);
        self.buffers.remove(&file);
        if !self.project(&file).is_ok_and(|project| !project.shaders.is_empty() && project.is_shader(&file)) {
            self.roots.remove(&file);
            self.unchecked.retain(|unchecked| *unchecked != file);
        }
        self.recheck(&file);
    }

    /// The shaders that a project lists are checked even while they are closed, since an edit may break them.
    fn add_shaders_around(&mut self, file: &Path) {
        for shader in self.project(file).iter().flat_map(Project::shader_files).map(|path| identity(&path)) {
            if !self.roots.contains_key(&shader) {
                self.roots.insert(shader.clone(), BTreeSet::new());
                self.unchecked.push(shader);
            }
        }
    }

    /// Has a file checked again, and whatever reads it.
    fn recheck(&mut self, file: &Path) {
        let mut affected = Vec::new();
        if self.buffers.contains_key(file) {
            affected.push(file);
        }
        affected.extend(self.roots.iter().filter(|(_, read)| read.contains(file)).map(|(root, _)| root.as_path()));
        for path in affected {
            if !self.unchecked.iter().any(|unchecked| unchecked == path) {
                self.unchecked.push(path.into());
            }
        }
    }

    pub fn recheck_all(&mut self) {
        self.unchecked =
            self.buffers.keys().chain(self.roots.keys()).cloned().collect::<BTreeSet<_>>().into_iter().collect();
    }

    pub fn has_work(&self) -> bool {
        !self.unchecked.is_empty()
    }

    /// Checks one file. `None` if an edit cut that short, and then it is still to do.
    pub fn check_next(&mut self, cancel: &AtomicBool) -> Option<(PathBuf, Vec<Diagnostic>)> {
        if !self.has_work() {
            return None;
        }
        let file = self.unchecked.remove(0);
        let options = match self.options(&file) {
            Ok(Some(options)) => options,
            other => return Some((file, Vec::from_iter(other.err().map(Diagnostic::general)))),
        };
        let compilation = View { options: &options, provider: self, file: &file, cancel }.check();
        if cancel.load(Ordering::SeqCst) {
            self.unchecked.push(file);
            return None;
        }
        if options.root.path == file {
            self.roots.insert(file.clone(), compilation.files.iter().map(|path| identity(path)).collect());
        }
        Some((file, compilation.diagnostics))
    }

    /// The programs through which a file can be seen, the most fitting first. One that no shader imports is its own root.
    pub fn programs(&self, file: &Path) -> Vec<Options> {
        let own = self.options(file).ok().flatten().or_else(|| self.project(file).ok()?.options(file).ok());
        let mut programs = Vec::from_iter(own);
        for (root, _) in self.roots.iter().filter(|(_, read)| read.contains(file)) {
            if programs.iter().all(|program| program.root.path != *root) {
                programs.extend(self.options(root).ok().flatten());
            }
        }
        programs
    }

    /// The Zig files that are open, that a shader reads, or that are in the folder. Without one, those beside `near`.
    pub fn zig_files(&self, near: Option<&Path>) -> BTreeSet<PathBuf> {
        let mut files: BTreeSet<_> = self.buffers.keys().chain(self.roots.values().flatten()).cloned().collect();
        let mut directories = Vec::from_iter(self.folder.as_deref().or(near.and_then(Path::parent)).map(PathBuf::from));
        let mut allowance = 0..MAX_SEARCHED;
        while let Some(directory) = directories.pop() {
            for (entry, _) in directory.read_dir().into_iter().flatten().flatten().zip(&mut allowance) {
                let name = entry.file_name().to_string_lossy().into_owned();
                let is_generated = name.starts_with('.') || ["zig-out", "zig-pkg", "node_modules"].contains(&&name[..]);
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) && !is_generated {
                    directories.push(entry.path());
                } else if name.ends_with(".zig") {
                    files.insert(identity(&entry.path()));
                }
            }
        }
        files.retain(|file| file.extension().is_some_and(|extension| extension == "zig"));
        files
    }

    fn project(&self, file: &Path) -> Result<Project, String> {
        let project = Project::find(file)?;
        let Some(settings) = &self.settings else { return Ok(project) };
        project
            .with_settings(settings, &self.folder.clone().or(std::env::current_dir().ok()).unwrap_or_default())
            .map_err(|cause| format!("cannot use the editor's settings: {cause}"))
    }

    /// A file is compiled as a root. One that the project's patterns leave out is seen through a shader that imports it.
    fn options(&self, file: &Path) -> Result<Option<Options>, String> {
        let project = self.project(file)?;
        if file.extension().is_none_or(|extension| extension != "zig") {
            return Ok(None);
        }
        let importer = || {
            self.roots.iter().find(|(root, read)| *root != file && read.contains(file)).map(|(root, _)| root.as_path())
        };
        let is_nested = importer().is_some_and(|root| root.parent() != file.parent());
        let root =
            if project.is_shader(file) && !(is_nested && project.shaders.is_empty()) { Some(file) } else { importer() };
        root.map(|root| project.options(root)).transpose()
    }

    /// The text of a buffer, or else of the file.
    pub fn text(&self, file: &Path) -> Option<String> {
        let bytes = self.read(file).ok()?;
        source::decode(&bytes).ok().map(String::from)
    }

    /// The client's own spelling, if it has the file open.
    pub fn uri(&self, file: &Path) -> Option<Url> {
        match self.buffers.get(file) {
            Some(buffer) => Some(buffer.uri.clone()),
            None => Url::from_file_path(file).ok(),
        }
    }

    pub fn version(&self, file: &Path) -> Option<i32> {
        self.buffers.get(file)?.version
    }
}
