//! Chooses the entry points of one dispatch or draw, and makes a job of them.

use std::io;
use std::path::{Path, PathBuf};

use super::contents::Contents;
use super::images::channel_of;
use super::program::Program;
use super::store::{Store, VariableId};
use super::variables::{self, Role, Variable};
use crate::device::{Attribute, Inputs, Lanes, Primitives, Resource, Scene};
use crate::driver;
use crate::options::Options;
use crate::source::SourceProvider;
use crate::spirv::reflect::{Reflection, Stage, TypeIndex};
use crate::spirv::{self, ExecutionModel, LinkOptions, Module};

/// At most one entry point of each stage: a compute shader or a kernel alone, or those that draw.
pub struct Pipeline {
    /// The bytes of a module, and an entry point.
    pub shaders: Vec<(Vec<u8>, String)>,
    stages: Vec<Stage>,
    pub variables: Vec<VariableId>,
}

impl Pipeline {
    /// Takes all the entry points if none is named, and adds their variables to the store.
    pub fn new(program: &Program, names: &[&str], store: &mut Store) -> Result<Self, String> {
        let module = select(program.module.clone(), names)?;
        let mut reflection = module.reflect();
        program.declared.correct_buffers(&mut reflection);
        if let Some(table) = &program.report {
            hide_report(&mut reflection, table.binding);
        }
        let shaders = reflection.entry_points.iter().map(|stage| (module.encode(), stage.name.clone())).collect();
        let mut pipeline = Self { shaders, stages: reflection.entry_points.clone(), variables: Vec::new() };
        use ExecutionModel::{Fragment, GLCompute, Kernel, MeshEXT, TaskEXT, Vertex};
        let computes = pipeline.count(GLCompute) + pipeline.count(Kernel);
        match (computes, [Vertex, TaskEXT, MeshEXT, Fragment].map(|model| pipeline.count(model))) {
            (1, [0, 0, 0, 0]) | (0, [1, 0, 0, 1] | [0, 0 | 1, 1, 1]) => {}
            (0, [0, 0, 0, 1]) => {
                check_screen_inputs(&reflection, &pipeline.stages[0])?;
                pipeline.shaders.push((screen_module().encode(), "cover".into()));
            }
            _ => {
                return Err(format!(
                    "a run takes one compute shader, or one fragment shader and the stages before it; \
                     choose among {} with '--entry NAME'",
                    listed(&module)
                ));
            }
        }
        pipeline.variables = store.add(variables::collect(&reflection, program.declared.kernel(&reflection).as_ref())?);
        Ok(pipeline)
    }

    pub fn name(&self) -> &str {
        &self.stages[0].name
    }

    pub fn draws(&self) -> bool {
        self.count(ExecutionModel::Fragment) == 1
    }

    fn count(&self, model: ExecutionModel) -> usize {
        self.stages.iter().filter(|stage| stage.model == Some(model)).count()
    }

    /// Enough to cover an image that is written, or else one.
    pub fn default_groups(&self, store: &Store, inputs: &Inputs) -> [u32; 3] {
        let [across, down, _] = self.stages[0].specialized_size(&inputs.specialization).map(|size| size.max(1));
        let covering =
            self.variables.iter().map(|&id| &store.variables[id]).find_map(|variable| match &variable.contents {
                Contents::Image(texture) if variable.is_result => texture.image.as_ref(),
                _ => None,
            });
        covering.map_or([1; 3], |image| [image.width.div_ceil(across), image.height.div_ceil(down), 1])
    }

    /// What to draw, as yet with nothing to draw on.
    pub fn scene(&self, store: &Store, size: [u32; 2], vertices: Option<u32>, groups: Option<[u32; 3]>) -> Scene {
        let attributes: Vec<_> = self.variables.iter().flat_map(|&id| attributes(&store.variables[id])).collect();
        let given = attributes.iter().map(|attribute| (attribute.bytes.len() / attribute.lanes.size()) as u32).min();
        let primitives = match self.count(ExecutionModel::MeshEXT) {
            0 => Primitives::Vertices(vertices.or(given).unwrap_or(3)),
            _ => Primitives::Meshes(groups.unwrap_or([1; 3])),
        };
        Scene {
            primitives,
            attributes,
            size,
            colours: Vec::new(),
            depth: None,
            tests_depth: self.stages.len() > 1,
            pixel: None,
        }
    }
}

/// Leaves out the buffer of a module's report, which is at `binding` or else a kernel's last parameter.
pub fn hide_report(reflection: &mut Reflection, binding: Option<(u32, u32)>) {
    reflection.resources.retain(|resource| Some((resource.set, resource.binding)) != binding);
    reflection.entry_points.iter_mut().for_each(|stage| _ = stage.parameters.pop());
}

/// Adds that buffer to the inputs, as their last resource.
pub fn add_report(inputs: &mut Inputs, binding: Option<(u32, u32)>, bytes: usize) {
    inputs.resources.push((binding, Resource::Buffer(vec![0; bytes])));
}

/// The module with only the named entry points and what they use, or with all if none is named.
fn select(mut module: Module, names: &[&str]) -> Result<Module, String> {
    if let Some(name) = names.iter().find(|&&name| module.entry_points().all(|entry| entry.name != name)) {
        return Err(format!("there is no entry point '{name}'; the module has {}", listed(&module)));
    }
    if names.is_empty() || module.entry_points().count() == 1 {
        return Ok(module);
    }
    module.retain_entry_points(|name| names.contains(&name));
    spirv::link(&[module], LinkOptions::default()).map_err(|error| error.to_string())
}

fn listed(module: &Module) -> String {
    module.entry_points().map(|entry| format!("'{}'", entry.name)).collect::<Vec<_>>().join(", ")
}

/// One for each location of a vertex input. Nothing for another variable.
fn attributes(variable: &Variable) -> Vec<Attribute> {
    let (Role::Attribute(mut next), Contents::Data(data)) = (variable.role, &variable.contents) else {
        return Vec::new();
    };
    let mut attributes = Vec::new();
    for slot in &variable.slots {
        let lanes = Lanes { channel: channel_of(slot.scalar.kind), bytes: slot.scalar.size, count: slot.count };
        let vertices = data.bytes.chunks_exact(data.layout.open_stride());
        let bytes = vertices.flat_map(|vertex| &vertex[slot.offset..][..lanes.size()]).copied().collect();
        attributes.push(Attribute { location: next, lanes, bytes });
        next += lanes.size().div_ceil(16) as u32;
    }
    attributes
}

fn check_screen_inputs(reflection: &Reflection, fragment: &Stage) -> Result<(), String> {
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
fn screen_module() -> Module {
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
