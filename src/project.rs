//! `zspv.json`: the settings that the command line and the language server share.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

use crate::installation::Library;
use crate::options::{DEFAULT_RECURSION_DEPTH, NamedModule, Options, Warnings};
use crate::source;
use crate::target::{BlockLayout, FloatMode, Profile, Target};

pub const FILE_NAME: &str = "zspv.json";
const VERSION: u64 = 1;

#[derive(Clone, Debug, Default)]
pub struct Project {
    pub target: Option<String>,
    pub cpu: Option<String>,
    pub profile: Option<Profile>,
    pub layout: Option<BlockLayout>,
    pub float_mode: Option<FloatMode>,
    pub recursion_depth: Option<NonZeroU32>,
    pub library: Library,
    pub heap_size: Option<NonZeroU32>,
    pub warnings: Option<Warnings>,
    pub keep_unused: bool,
    /// Each can import the others, and the root can import them all.
    pub modules: Vec<(String, PathBuf)>,
    /// What `@import("options")` holds, as `-D` would give it.
    pub definitions: Vec<(String, String)>,
    /// Glob patterns for the root files of shaders.
    pub shaders: Vec<String>,
}

/// The keys of the file, and of an editor's settings. One that is `null` is as if it were left out.
#[derive(Deserialize)]
struct Settings {
    target: Option<String>,
    cpu: Option<String>,
    profile: Option<String>,
    layout: Option<String>,
    float_mode: Option<String>,
    recursion_depth: Option<NonZeroU32>,
    std: Option<String>,
    zig_lib_dir: Option<PathBuf>,
    heap_size: Option<NonZeroU32>,
    warnings: Option<String>,
    keep_unused: Option<bool>,
    modules: Option<IndexMap<String, PathBuf>>,
    options: Option<IndexMap<String, Value>>,
    shaders: Option<Vec<String>>,
    #[serde(flatten)]
    others: IndexMap<String, Value>,
}

impl Settings {
    fn from_json(json: &Value) -> Result<Self, String> {
        let settings: Self = serde_path_to_error::deserialize(json).map_err(|error| {
            let key = error.path().to_string();
            let expected = match key.as_str() {
                "modules" => "an object of paths",
                "options" => "an object of values",
                "recursion_depth" | "heap_size" => "a whole number from 1 up",
                "keep_unused" => "true or false",
                "shaders" => "a list of patterns",
                _ => "a string",
            };
            format!("\"{key}\" must be {expected}")
        })?;
        if let Some((key, _)) = settings.others.iter().find(|&(key, value)| key != "version" && !value.is_null()) {
            let known = "target, cpu, profile, layout, float_mode, recursion_depth, std, zig_lib_dir, heap_size, \
                warnings, keep_unused, modules, options and shaders";
            return Err(format!("\"{key}\" is not a setting; there are {known}"));
        }
        Ok(settings)
    }
}

impl Project {
    /// The project file of the closest directory above `source` that has one.
    pub fn locate(source: &Path) -> Option<PathBuf> {
        Self::candidates(source).into_iter().find(|path| path.is_file())
    }

    /// Where that file could be, closest first.
    pub fn candidates(source: &Path) -> Vec<PathBuf> {
        let source = std::path::absolute(source).unwrap_or_else(|_| source.into());
        source.ancestors().skip(1).map(|directory| directory.join(FILE_NAME)).collect()
    }

    /// The project that `source` is in; without any, the defaults.
    pub fn find(source: &Path) -> Result<Self, String> {
        Self::load(Self::locate(source).as_deref())
    }

    /// The project of this file; without one, the defaults.
    pub fn load(file: Option<&Path>) -> Result<Self, String> {
        let Some(path) = file else { return Ok(Self::default()) };
        Self::read(path, path.parent().unwrap_or(path))
            .map_err(|cause| format!("cannot use '{}': {cause}", path.display()))
    }

    fn read(path: &Path, directory: &Path) -> Result<Self, String> {
        let bytes = std::fs::read(path).map_err(|cause| cause.to_string())?;
        let json: Value = serde_json::from_str(source::decode(&bytes)?).map_err(|cause| cause.to_string())?;
        if json["version"] != VERSION {
            return Err(format!("it needs \"version\": {VERSION}"));
        }
        Self::default().with_settings(&json, directory)
    }

    /// Overrides settings with those of a JSON object, whose paths are relative to `directory`.
    pub fn with_settings(mut self, json: &Value, directory: &Path) -> Result<Self, String> {
        let settings = Settings::from_json(json)?;
        if settings.target.is_some() {
            (self.target, self.cpu) = (settings.target, None);
        }
        self.cpu = settings.cpu.or(self.cpu);
        if let Some(name) = settings.profile {
            self.profile = Some(Profile::from_name(&name).ok_or("\"profile\" must be full or webgpu")?);
        }
        if let Some(name) = settings.layout {
            self.layout = Some(BlockLayout::from_name(&name).ok_or("\"layout\" must be standard, std430 or scalar")?);
        }
        if let Some(name) = settings.float_mode {
            self.float_mode = Some(FloatMode::from_name(&name).ok_or("\"float_mode\" must be fused, strict or fast")?);
        }
        self.recursion_depth = settings.recursion_depth.or(self.recursion_depth);
        if let Some(name) = settings.std {
            self.library = Library::from_name(&name).ok_or("\"std\" must be embedded or zig")?;
        }
        if let Some(path) = settings.zig_lib_dir {
            self.library = Library::Directory(directory.join(path));
        }
        self.heap_size = settings.heap_size.or(self.heap_size);
        if let Some(name) = settings.warnings {
            self.warnings = Some(Warnings::from_name(&name).ok_or("\"warnings\" must be show, error or off")?);
        }
        self.keep_unused = settings.keep_unused.unwrap_or(self.keep_unused);
        for (name, path) in settings.modules.unwrap_or_default() {
            self.modules.retain(|module| module.0 != name);
            self.modules.push((name, directory.join(path)));
        }
        for (name, value) in settings.options.unwrap_or_default() {
            let text = match value {
                Value::String(text) => text,
                Value::Bool(_) | Value::Number(_) => value.to_string(),
                _ => return Err(format!("\"options.{name}\" must be true, false, a number or a string")),
            };
            self.definitions.push((name, text));
        }
        let prefix = glob::Pattern::escape(&directory.to_string_lossy());
        self.shaders.extend(settings.shaders.iter().flatten().map(|pattern| format!("{prefix}/{pattern}")));
        Ok(self)
    }

    /// The target, unless these override it. A `cpu` belongs to its triple, so another triple drops it.
    pub fn target(&self, triple: Option<&str>, cpu: Option<&str>) -> Result<Target, String> {
        let own = self.target.as_deref().unwrap_or("spirv32-vulkan");
        let triple = triple.unwrap_or(own);
        let own_cpu = if triple == own { self.cpu.as_deref() } else { None };
        Target::parse(triple, cpu.or(own_cpu)).map_err(|error| error.to_string())
    }

    /// Adds the modules that `options` does not define itself.
    pub fn add_modules(&self, options: &mut Options) {
        let imports: Vec<_> = self.modules.iter().map(|module| (module.0.clone(), module.0.clone())).collect();
        for (name, path) in &self.modules {
            if options.root.name != *name && options.modules.iter().all(|module| module.name != *name) {
                options.modules.push(NamedModule { name: name.clone(), path: path.clone(), imports: imports.clone() });
            }
        }
        options.root.imports.extend(imports);
    }

    pub fn options(&self, root: &Path) -> Result<Options, String> {
        let mut options = Options {
            target: self.target(None, None)?,
            profile: self.profile.unwrap_or_default(),
            layout: self.layout.unwrap_or_default(),
            float_mode: self.float_mode.unwrap_or_default(),
            recursion_depth: self.recursion_depth.unwrap_or(DEFAULT_RECURSION_DEPTH),
            zig_lib_dir: self.library.directory()?,
            heap_size: self.heap_size,
            warnings: self.warnings.unwrap_or_default(),
            keep_unused: self.keep_unused,
            definitions: self.definitions.clone(),
            ..Options::new(root)
        };
        self.add_modules(&mut options);
        Ok(options)
    }

    /// The files that `shaders` matches.
    pub fn shader_files(&self) -> Vec<PathBuf> {
        self.shaders.iter().filter_map(|pattern| glob::glob(pattern).ok()).flatten().flatten().collect()
    }

    /// Without patterns, every file is a shader.
    pub fn is_shader(&self, path: &Path) -> bool {
        self.shaders.is_empty()
            || self
                .shaders
                .iter()
                .any(|pattern| glob::Pattern::new(pattern).is_ok_and(|pattern| pattern.matches_path(path)))
    }
}
