//! Turns flags, and the project file, into the compiler's options.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Failure;
use super::arguments::Arguments;
use super::commands::{Command, Flag};
use crate::device::Api;
use crate::installation::Library;
use crate::options::{DEFAULT_RECURSION_DEPTH, NamedModule, Options, Reporting, Warnings};
use crate::project::Project;
use crate::target::{BlockLayout, FloatMode, Optimize, Os, Profile};

/// The value of `--project` that leaves everything to the flags.
pub const NO_PROJECT: &str = "none";
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

pub fn options(arguments: &Arguments) -> Result<Options, Failure> {
    let (root, modules) = modules(arguments)?;
    let project = project(arguments, &root.path)?;
    let last_strip = arguments.items.iter().rfind(|item| matches!(item.flag, Some(Flag::Strip | Flag::NoStrip)));
    let depth = arguments.choice(Flag::RecursionDepth, |count| count.parse().ok())?;
    // A run would only ask for values that nothing reads.
    let is_for_a_host = !matches!(arguments.command, Command::Run | Command::Test);
    let mut options = Options {
        target: project.target(arguments.text(Flag::Target)?, arguments.text(Flag::Cpu)?).map_err(Failure::Usage)?,
        profile: arguments.choice(Flag::Profile, Profile::from_name)?.or(project.profile).unwrap_or_default(),
        optimize: arguments.choice(Flag::Optimize, optimize)?.unwrap_or_default(),
        layout: arguments.choice(Flag::Layout, BlockLayout::from_name)?.or(project.layout).unwrap_or_default(),
        float_mode: arguments.choice(Flag::FloatMode, FloatMode::from_name)?.or(project.float_mode).unwrap_or_default(),
        recursion_depth: depth.or(project.recursion_depth).unwrap_or(DEFAULT_RECURSION_DEPTH),
        strip: last_strip.is_some_and(|item| item.flag == Some(Flag::Strip)),
        debug_info: arguments.has(Flag::DebugInfo),
        reporting: reporting(arguments)?,
        library: arguments.has(Flag::Library),
        keep_unused: is_for_a_host && (arguments.has(Flag::KeepUnused) || project.keep_unused),
        jobs: arguments.choice(Flag::Jobs, |count| count.parse().ok())?,
        explain: arguments.has(Flag::Explain),
        warnings: warnings(arguments, &project)?,
        keep_ir: false,
        zig_lib_dir: library(arguments)?.as_ref().unwrap_or(&project.library).directory().map_err(Failure::input)?,
        heap_size: arguments.choice(Flag::HeapSize, |bytes| bytes.parse().ok())?.or(project.heap_size),
        definitions: [project.definitions.clone(), definitions(arguments)?].concat(),
        root,
        modules,
    };
    project.add_modules(&mut options);
    Ok(options)
}

pub fn warnings(arguments: &Arguments, project: &Project) -> Result<Warnings, Failure> {
    Ok(arguments.choice(Flag::Warnings, Warnings::from_name)?.or(project.warnings).unwrap_or_default())
}

/// The project that `--project` names, or else the one that `source` is in.
pub fn project(arguments: &Arguments, source: &Path) -> Result<Project, Failure> {
    Project::load(project_file(arguments, source).as_deref()).map_err(Failure::input)
}

/// The file of that project, on which a build depends as it does on its sources.
pub fn project_file(arguments: &Arguments, source: &Path) -> Option<PathBuf> {
    match arguments.path(Flag::Project) {
        Some(path) if path == Path::new(NO_PROJECT) => None,
        Some(path) => Some(path.into()),
        None => Project::locate(source),
    }
}

/// Every path at which a project file would count.
pub fn project_candidates(arguments: &Arguments) -> Vec<PathBuf> {
    match (arguments.path(Flag::Project), modules(arguments)) {
        (Some(named), _) => Vec::from_iter(project_file(arguments, named)),
        (None, Ok((root, _))) => Project::candidates(&root.path),
        (None, Err(_)) => arguments.operands().flat_map(Project::candidates).collect(),
    }
}

/// The way to a device that can run the target's modules.
pub fn api(options: &Options) -> Result<Api, Failure> {
    match options.target.os {
        Os::Vulkan => Ok(Api::Vulkan),
        Os::OpenCl => Ok(Api::OpenCl),
        Os::OpenGl => Err(Failure::Usage("programs run on Vulkan or OpenCL; choose such a '-target'".into())),
    }
}

pub fn timeout(arguments: &Arguments) -> Result<Duration, Failure> {
    let given = arguments.choice(Flag::Timeout, |seconds| Duration::try_from_secs_f64(seconds.parse().ok()?).ok())?;
    Ok(given.unwrap_or(DEFAULT_TIMEOUT))
}

/// What each `-D` says. A name alone is true.
fn definitions(arguments: &Arguments) -> Result<Vec<(String, String)>, Failure> {
    let definition = |text: &str| match text.split_once('=').unwrap_or((text, "true")) {
        ("", _) => Err(Failure::Usage("an option is defined as '-Dname=value'".into())),
        (name, value) => Ok((name.to_owned(), value.to_owned())),
    };
    arguments.texts(Flag::Define)?.into_iter().map(definition).collect()
}

/// What `--checks` says.
fn reporting(arguments: &Arguments) -> Result<Option<Reporting>, Failure> {
    let binding = arguments.choice(Flag::Checks, |text| {
        let (set, binding) = text.split_once(':')?;
        Some((set.parse().ok()?, binding.parse().ok()?))
    })?;
    if binding.is_some() && arguments.has(Flag::Library) {
        return Err(Failure::Usage(
            "a report numbers the checks of a whole program, so '--checks' cannot go with '--lib'".into(),
        ));
    }
    Ok(binding.map(|binding| Reporting { binding: Some(binding), makes_checks: true, ..Reporting::default() }))
}

/// What the last of `--std` and `--zig-lib-dir` says.
fn library(arguments: &Arguments) -> Result<Option<Library>, Failure> {
    let named = arguments.choice(Flag::Std, Library::from_name)?;
    Ok(match arguments.items.iter().rfind(|item| matches!(item.flag, Some(Flag::Std | Flag::ZigLibDir))) {
        Some(item) if item.flag == Some(Flag::ZigLibDir) => Some(Library::Directory(item.value.clone().into())),
        _ => named,
    })
}

fn optimize(name: &str) -> Option<Optimize> {
    match name {
        "debug" | "Debug" => Some(Optimize::Debug),
        "safe" | "ReleaseSafe" => Some(Optimize::Safe),
        "fast" | "ReleaseFast" => Some(Optimize::Fast),
        "small" | "ReleaseSmall" => Some(Optimize::Small),
        _ => None,
    }
}

/// The root and the other modules. Each `--dep` belongs to the next module, and `FILE` may import them all.
fn modules(arguments: &Arguments) -> Result<(NamedModule, Vec<NamedModule>), Failure> {
    let mut file = None;
    let mut modules = Vec::new();
    let mut imports = Vec::new();
    for item in &arguments.items {
        match item.flag {
            Some(Flag::Dependency) => {
                let text = item.text()?;
                let (import, name) = text.split_once('=').unwrap_or((text, text));
                imports.push((import.to_owned(), name.to_owned()));
            }
            Some(Flag::Module) => {
                let (name, path) = item
                    .text()?
                    .split_once('=')
                    .ok_or_else(|| Failure::Usage("a module is defined as '-Mname=path'".into()))?;
                modules.push(NamedModule {
                    name: name.into(),
                    path: path.into(),
                    imports: std::mem::take(&mut imports),
                });
            }
            None if file.is_some() => return Err(arguments.wrong_operands()),
            None => {
                file = Some(NamedModule {
                    name: "root".into(),
                    path: item.value.clone().into(),
                    imports: std::mem::take(&mut imports),
                })
            }
            Some(_) => {}
        }
    }
    if let Some(mut root) = file {
        root.imports.append(&mut imports);
        root.imports.extend(modules.iter().map(|module| (module.name.clone(), module.name.clone())));
        return Ok((root, modules));
    }
    match (imports.first(), modules.is_empty()) {
        (_, true) => Err(arguments.wrong_operands()),
        (Some((_, name)), _) => {
            Err(Failure::Usage(format!("'--dep {name}' must come before the module that imports it")))
        }
        (None, _) => Ok((modules.remove(0), modules)),
    }
}
