//! Chooses the entry points to run, and dispatches or draws with them.

use std::io;
use std::path::{Path, PathBuf};

use super::variables::{Contents, Role, Variable};
use crate::device::{Device, DeviceError, Draw, Geometry, Image, Inputs, Shader, TexelFormat, VertexAttribute};
use crate::driver;
use crate::options::Options;
use crate::source::SourceProvider;
use crate::spirv::reflect::{Reflection, Stage, TypeIndex};
use crate::spirv::{self, ExecutionModel, LinkOptions, Module};

/// At most one entry point of each stage: a compute shader or a kernel alone, or those that draw.
pub struct Pipeline<'a> {
    module: &'a Module,
    stages: &'a [Stage],
}

/// How much to run.
pub struct Amount {
    pub size: [u32; 2],
    pub groups: Option<[u32; 3]>,
    pub vertices: Option<u32>,
}

/// The module with only the named entry points and what they use, or with all if none is named.
pub fn select(mut module: Module, names: &[&str]) -> Result<Module, String> {
    if names.is_empty() {
        return Ok(module);
    }
    if let Some(name) = names.iter().find(|&&name| module.entry_points().all(|entry| entry.name != name)) {
        return Err(format!("there is no entry point '{name}'; the module has {}", listed(&module)));
    }
    module.retain_entry_points(|name| names.contains(&name));
    spirv::link(&[module], LinkOptions::default()).map_err(|error| error.to_string())
}

fn listed(module: &Module) -> String {
    module.entry_points().map(|entry| format!("'{}'", entry.name)).collect::<Vec<_>>().join(", ")
}

impl<'a> Pipeline<'a> {
    pub fn new(module: &'a Module, reflection: &'a Reflection) -> Result<Self, String> {
        let pipeline = Self { module, stages: &reflection.entry_points };
        use ExecutionModel::{Fragment, GLCompute, Kernel, MeshEXT, TaskEXT, Vertex};
        let computes = pipeline.count(GLCompute) + pipeline.count(Kernel);
        match (computes, [Vertex, TaskEXT, MeshEXT, Fragment].map(|model| pipeline.count(model))) {
            (1, [0, 0, 0, 0]) | (0, [1, 0, 0, 1] | [0, 0 | 1, 1, 1]) => Ok(pipeline),
            (0, [0, 0, 0, 1]) => check_screen_inputs(reflection, &pipeline.stages[0]).map(|()| pipeline),
            _ => Err(format!(
                "a run takes one compute shader, or one fragment shader and the stages before it; \
                 choose among {} with '--entry NAME'",
                listed(module)
            )),
        }
    }

    pub fn draws(&self) -> bool {
        self.count(ExecutionModel::Fragment) == 1
    }

    /// Without a number of workgroups, it covers the picture if there is an image to write, and otherwise runs one.
    pub fn dispatch(
        &self,
        device: &mut Device,
        amount: &Amount,
        variables: &[Variable],
        inputs: &mut Inputs,
    ) -> Result<(), DeviceError> {
        let [across, down, _] = self.stages[0].specialized_size(&inputs.specialization).map(|size| size.max(1));
        let covering = variables.iter().find_map(|variable| match &variable.contents {
            Contents::Image(_, Some(image)) if variable.is_result => {
                Some([image.width.div_ceil(across), image.height.div_ceil(down), 1])
            }
            _ => None,
        });
        device.dispatch(self.shaders()[0], amount.groups.or(covering).unwrap_or([1; 3]), inputs)
    }

    /// Draws on opaque black.
    pub fn draw(
        &self,
        device: &mut Device,
        amount: &Amount,
        variables: &[Variable],
        inputs: &mut Inputs,
    ) -> Result<Image, DeviceError> {
        let screen = if self.stages.len() == 1 { Some(screen_module()) } else { None };
        let mut shaders = self.shaders();
        shaders.extend(screen.iter().map(|module| Shader { module, entry_point: "cover" }));
        let columns = attribute_columns(variables);
        let attributes: Vec<_> =
            columns.iter().map(|(components, values)| VertexAttribute { components: *components, values }).collect();
        let given = attributes.iter().map(|attribute| attribute.values.len() as u32 / attribute.components).min();
        let geometry = match self.count(ExecutionModel::MeshEXT) {
            0 => Geometry::Vertices(amount.vertices.or(given).unwrap_or(3), &attributes),
            _ => Geometry::Meshes(amount.groups.unwrap_or([1; 3])),
        };
        let [width, height] = amount.size;
        let bytes = [0, 0, 0, u8::MAX].repeat(width as usize * height as usize);
        let mut target = Image { width, height, format: TexelFormat::Rgba8Unorm, bytes };
        device.draw(&Draw { shaders: &shaders, geometry, tests_depth: screen.is_none() }, inputs, &mut target)?;
        Ok(target)
    }

    fn count(&self, model: ExecutionModel) -> usize {
        self.stages.iter().filter(|stage| stage.model == Some(model)).count()
    }

    fn shaders(&self) -> Vec<Shader<'a>> {
        self.stages.iter().map(|stage| Shader { module: self.module, entry_point: &stage.name }).collect()
    }
}

/// The components and the floats at each location from 0. A location that nothing reads repeats the next one.
fn attribute_columns(variables: &[Variable]) -> Vec<(u32, Vec<f32>)> {
    let mut columns = Vec::new();
    for variable in variables {
        if let (Role::Attribute { location, components }, Contents::Data(_, bytes)) =
            (variable.role, &variable.contents)
        {
            let floats = bytes.as_chunks().0.iter().map(|&float| f32::from_le_bytes(float)).collect();
            columns.resize(location as usize + 1, (components, floats));
        }
    }
    columns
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
