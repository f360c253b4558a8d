//! `zspv.json`: the settings that the command line and the language server share.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::options::{NamedModule, Options};
use crate::source;
use crate::target::{BlockLayout, Target};

pub const FILE_NAME: &str = "zspv.json";
const VERSION: u64 = 1;

#[derive(Clone, Debug, Default)]
pub struct Project {
    pub target: Option<String>,
    pub cpu: Option<String>,
    pub layout: Option<BlockLayout>,
    /// Each can import the others, and the root can import them all.
    pub modules: Vec<(String, PathBuf)>,
    /// Glob patterns for the root files of shaders.
    pub shaders: Vec<String>,
}

impl Project {
    /// The project file of the closest directory above `source` that has one.
    pub fn locate(source: &Path) -> Option<PathBuf> {
        let source = std::path::absolute(source).unwrap_or_else(|_| source.into());
        source.ancestors().skip(1).map(|directory| directory.join(FILE_NAME)).find(|path| path.is_file())
    }

    /// The project that `source` is in; without any, the defaults.
    pub fn find(source: &Path) -> Result<Self, String> {
        let Some(path) = Self::locate(source) else { return Ok(Self::default()) };
        Self::read(&path, path.parent().unwrap_or(&path))
            .map_err(|cause| format!("cannot use '{}': {cause}", path.display()))
    }

    fn read(path: &Path, directory: &Path) -> Result<Self, String> {
        let bytes = std::fs::read(path).map_err(|cause| cause.to_string())?;
        let json: Value = serde_json::from_str(source::decode(&bytes)?).map_err(|cause| cause.to_string())?;
        if json["version"] != VERSION {
            return Err(format!("it needs \"version\": {VERSION}"));
        }
        Self::default().with(&json, directory)
    }

    /// Overrides settings with those of a JSON object, whose paths are relative to `directory`.
    pub fn with(mut self, json: &Value, directory: &Path) -> Result<Self, String> {
        for (key, value) in json.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()) {
            let wrong = |what| format!("\"{key}\" must be {what}");
            let text = |value: &Value| value.as_str().map(String::from).ok_or_else(|| wrong("made of strings"));
            match key.as_str() {
                "version" => {}
                "target" => (self.target, self.cpu) = (Some(text(value)?), self.cpu.filter(|_| !json["cpu"].is_null())),
                "cpu" => self.cpu = Some(text(value)?),
                "layout" => {
                    self.layout =
                        Some(BlockLayout::from_name(&text(value)?).ok_or_else(|| wrong("standard, std430 or scalar"))?)
                }
                "modules" => {
                    for (name, path) in value.as_object().ok_or_else(|| wrong("an object of paths"))? {
                        self.modules.retain(|module| module.0 != *name);
                        self.modules.push((name.clone(), directory.join(text(path)?)));
                    }
                }
                "shaders" => {
                    let prefix = glob::Pattern::escape(&directory.to_string_lossy());
                    for pattern in value.as_array().ok_or_else(|| wrong("a list of patterns"))? {
                        self.shaders.push(format!("{prefix}/{}", text(pattern)?));
                    }
                }
                _ => {
                    return Err(format!(
                        "\"{key}\" is not a setting; there are target, cpu, layout, modules and shaders"
                    ));
                }
            }
        }
        Ok(self)
    }

    /// The target, unless these override it. A `cpu` belongs to its triple, so another triple drops it.
    pub fn target(&self, triple: Option<&str>, cpu: Option<&str>) -> Result<Target, String> {
        let own = self.target.as_deref().unwrap_or("spirv32-vulkan");
        let own_cpu = self.cpu.as_deref().filter(|_| triple.is_none_or(|triple| triple == own));
        Target::parse(triple.unwrap_or(own), cpu.or(own_cpu)).map_err(|error| error.to_string())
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
        let mut options =
            Options { target: self.target(None, None)?, layout: self.layout.unwrap_or_default(), ..Options::new(root) };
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
