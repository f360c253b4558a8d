//! One step of a run: its entry points and variables, and the work that a device makes of them.

use super::collect::{self, Wishes};
use super::contents::Contents;
use super::images::channel_of;
use super::plan::Plan;
use super::program::Program;
use super::shader_groups::ShaderGroups;
use super::stages::{self, Kind};
use super::store::{Store, VariableId};
use super::variables::{Role, Variable, overlay};
use crate::device::{Attribute, Inputs, Lanes, Primitives, Rays, Resource, Scene, ShaderGroup, Topology};
use crate::source::SourceProvider;
use crate::spirv::ExecutionModel;
use crate::spirv::reflect::{Reflection, Stage};

pub struct Pipeline {
    /// The bytes of a module, and an entry point.
    pub shaders: Vec<(Vec<u8>, String)>,
    pub kind: Kind,
    pub variables: Vec<VariableId>,
    /// With the sizes that the specialization constants have at this step.
    stages: Vec<Stage>,
    groups: ShaderGroups,
}

impl Pipeline {
    /// Adds the variables of a step's entry points to the store.
    pub fn new(
        program: &Program,
        plan: &Plan,
        step: usize,
        store: &mut Store,
        files: &dyn SourceProvider,
    ) -> Result<Self, String> {
        let module = stages::select(program.module.clone(), &plan.steps[step].entry_points)?;
        let kind = Kind::of(&module)?;
        let constants = collect::specialization(&module.reflect(), plan.assignments_up_to(step), files);
        let mut reflection = module.reflect_specialized(&constants);
        program.declared.correct_buffers(&mut reflection);
        if let Some(table) = &program.report {
            hide_report(&mut reflection, table.binding);
        }
        let stages = reflection.entry_points.clone();
        let mut shaders: Vec<_> = stages.iter().map(|stage| (module.encode(), stage.name.clone())).collect();
        if kind == Kind::Cover {
            stages::check_screen_inputs(&reflection, &stages[0])?;
            shaders.push((stages::screen_module().encode(), "cover".into()));
        }
        let groups =
            if kind == Kind::Trace { ShaderGroups::new(&stages, &plan.hit_groups)? } else { Default::default() };
        let wishes = Wishes { targets: &plan.targets(), groups: &groups };
        let variables = collect::variables(&reflection, program.declared.kernel(&reflection).as_ref(), &wishes)?;
        Ok(Self { shaders, kind, variables: store.add(variables), stages, groups })
    }

    pub fn name(&self) -> &str {
        &self.stage(ExecutionModel::RayGenerationKHR).unwrap_or(&self.stages[0]).name
    }

    pub fn draws(&self) -> bool {
        matches!(self.kind, Kind::Cover | Kind::Draw)
    }

    pub fn stage(&self, model: ExecutionModel) -> Option<&Stage> {
        self.stages.iter().find(|stage| stage.model == Some(model))
    }

    /// Enough to cover an image that is written, or else one.
    pub fn default_groups(&self, store: &Store) -> [u32; 3] {
        let [across, down, _] = self.stages[0].workgroup_size.unwrap_or([1; 3]).map(|size| size.max(1));
        let [width, height] = self.written_size(store).unwrap_or([1; 2]);
        [width.div_ceil(across), height.div_ceil(down), 1]
    }

    fn written_size(&self, store: &Store) -> Option<[u32; 2]> {
        let variables = self.variables.iter().map(|&id| &store.variables[id]);
        variables.filter(|variable| variable.is_result).find_map(Variable::picture_size)
    }

    /// What to draw, as yet with nothing to draw on.
    pub fn scene(&self, store: &Store, plan: &Plan, size: [u32; 2], groups: Option<[u32; 3]>) -> Scene {
        let attributes: Vec<_> = self.variables.iter().flat_map(|&id| attributes(&store.variables[id])).collect();
        let given = attributes.iter().map(|attribute| (attribute.bytes.len() / attribute.lanes.size()) as u32).min();
        let one_primitive = Topology::of(self.stages.iter(), plan.patch_size).vertices();
        let primitives = match self.stage(ExecutionModel::MeshEXT) {
            None => Primitives::Vertices(plan.vertices.or(given).unwrap_or(one_primitive)),
            Some(_) => Primitives::Meshes(groups.unwrap_or([1; 3])),
        };
        Scene {
            patch_size: plan.patch_size,
            layers: plan.layers,
            viewports: plan.viewports,
            tests_depth: self.kind == Kind::Draw,
            blends: self.stages.iter().flat_map(|stage| &stage.outputs).any(|output| output.index == 1),
            ..Scene::new(primitives, attributes, size)
        }
    }

    /// `size` is what the flags say of the launch. Without that it covers an image that is written, or is one ray.
    pub fn rays(&self, store: &Store, size: Option<[u32; 3]>) -> Rays {
        let group = |shaders: &Vec<usize>| ShaderGroup { shaders: shaders.clone(), record: Vec::new() };
        let mut groups: Vec<_> = self.groups.all.iter().map(group).collect();
        for variable in self.variables.iter().map(|&id| &store.variables[id]) {
            if let (Role::Record(shader), Contents::Data(data)) = (variable.role, &variable.contents) {
                let owners = groups.iter_mut().filter(|group| group.shaders.contains(&shader));
                owners.for_each(|group| overlay(&mut group.record, &data.bytes));
            }
        }
        let [width, height] = self.written_size(store).unwrap_or([1; 2]);
        Rays { size: size.unwrap_or([width, height, 1]), groups }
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
