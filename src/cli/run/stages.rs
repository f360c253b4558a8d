//! Chooses the entry points that run together.

use std::io;
use std::path::{Path, PathBuf};

use crate::driver;
use crate::options::Options;
use crate::source::SourceProvider;
use crate::spirv::reflect::{Reflection, Stage, TypeIndex};
use crate::spirv::{self, ExecutionModel, LinkOptions, Module};

/// The stages that a ray generation shader reaches through its tables.
const CALLED_BY_RAYS: [ExecutionModel; 5] = [
    ExecutionModel::IntersectionKHR,
    ExecutionModel::AnyHitKHR,
    ExecutionModel::ClosestHitKHR,
    ExecutionModel::MissKHR,
    ExecutionModel::CallableKHR,
];

/// What some entry points do together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Dispatch,
    /// A fragment shader alone, which covers the picture.
    Cover,
    Draw,
    Trace,
}

impl Kind {
    pub fn of(module: &Module) -> Result<Self, String> {
        use ExecutionModel::{
            Fragment, GLCompute, Geometry, Kernel, MeshEXT, RayGenerationKHR, TaskEXT, TessellationControl,
            TessellationEvaluation, Vertex,
        };
        let mut models: Vec<_> = module.entry_points().filter_map(|entry| entry.model).collect();
        models.sort();
        Ok(match models[..] {
            [GLCompute | Kernel] => Self::Dispatch,
            [Fragment] => Self::Cover,
            [Vertex, Fragment]
            | [Vertex, Geometry, Fragment]
            | [Vertex, TessellationControl, TessellationEvaluation, Fragment]
            | [Vertex, TessellationControl, TessellationEvaluation, Geometry, Fragment]
            | [Fragment, MeshEXT]
            | [Fragment, TaskEXT, MeshEXT] => Self::Draw,
            [RayGenerationKHR, ref rest @ ..] if rest.iter().all(|model| CALLED_BY_RAYS.contains(model)) => Self::Trace,
            _ => {
                return Err(format!(
                    "a run takes one compute shader, one fragment shader and the stages before it, or one ray \
                     generation shader and those that it reaches; choose among {} with '--entry NAME'",
                    listed(module)
                ));
            }
        })
    }
}

/// The module with only the named entry points and what they use, or with all if none is named.
///
/// A ray generation shader that is named alone keeps all the stages that it may reach.
pub fn select(mut module: Module, names: &[&str]) -> Result<Module, String> {
    if let Some(name) = names.iter().find(|&&name| module.entry_points().all(|entry| entry.name != name)) {
        return Err(format!("there is no entry point '{name}'; the module has {}", listed(&module)));
    }
    if names.is_empty() || module.entry_points().count() == 1 {
        return Ok(module);
    }
    let (mut kept, others): (Vec<_>, Vec<_>) = module.entry_points().partition(|entry| names.contains(&&*entry.name));
    if kept.iter().all(|entry| entry.model == Some(ExecutionModel::RayGenerationKHR)) {
        kept.extend(
            others.into_iter().filter(|entry| entry.model.is_some_and(|model| CALLED_BY_RAYS.contains(&model))),
        );
    }
    let kept: Vec<String> = kept.into_iter().map(|entry| entry.name).collect();
    module.retain_entry_points(|name| kept.iter().any(|kept| kept == name));
    spirv::link(&[module], LinkOptions::default()).map_err(|error| error.to_string())
}

fn listed(module: &Module) -> String {
    module.entry_points().map(|entry| format!("'{}'", entry.name)).collect::<Vec<_>>().join(", ")
}

pub fn check_screen_inputs(reflection: &Reflection, fragment: &Stage) -> Result<(), String> {
    let is_uv = |location, ty: TypeIndex| location == 0 && reflection[ty].name == "@Vector(2, f32)";
    match fragment.inputs.iter().find(|input| !is_uv(input.location, input.variable.ty)) {
        Some(input) => Err(format!(
            "nothing supplies the input '{}'; without a vertex shader there is only a 'Vec2' at location 0",
            input.variable.name
        )),
        None => Ok(()),
    }
}

/// The vertex shader that runs before a lone fragment shader.
pub fn screen_module() -> Module {
    struct Screen;
    impl SourceProvider for Screen {
        fn read(&self, _: &Path) -> io::Result<Vec<u8>> {
            Ok(include_bytes!("screen.zig").into())
        }

        fn identity(&self, path: &Path) -> io::Result<PathBuf> {
            Ok(path.to_owned())
        }
    }
    driver::compile(&Options::new("screen.zig"), &Screen).module.expect("the built-in vertex shader compiles")
}
