//! Draws to images.

use ash::vk::{self, ShaderStageFlags as Flags};

use super::bindings::Bindings;
use super::features::Profile;
use super::session::Session;
use super::stages::Stage;
use super::targets::{Attachments, Pass};
use super::{Device, graphics};
use crate::device::{Attribute, DeviceError, Inputs, Observer, Primitives, Result, Scene, Shader, Topology};
use crate::spirv::ExecutionModel;

impl Device {
    pub fn draw(
        &mut self,
        shaders: &[Shader<'_>],
        scene: &mut Scene,
        inputs: &mut Inputs,
        observer: &mut Observer,
    ) -> Result<()> {
        let (layers, viewports) = (scene.layers, scene.viewports);
        let features = |needed: &Profile| own_features(shaders, needed, layers, viewports);
        self.run(shaders, inputs, features, |session, stages, inputs| draw(session, stages, scene, inputs, observer))
    }
}

/// With several views, every stage must allow them, whether or not it asks which one it draws.
fn own_features(shaders: &[Shader<'_>], needed: &Profile, layers: u32, viewports: u32) -> Vec<&'static str> {
    let has_views = layers > 1 && needed.has_feature("multiview");
    let has = |model| {
        let is_of_model = |shader: &Shader<'_>| {
            shader.module.entry_points().any(|entry| entry.name == shader.entry_point && entry.model == Some(model))
        };
        shaders.iter().any(is_of_model)
    };
    let features = [
        ("multiViewport", viewports > 1),
        ("multiviewTessellationShader", has_views && has(ExecutionModel::TessellationControl)),
        ("multiviewGeometryShader", has_views && has(ExecutionModel::Geometry)),
        ("multiviewMeshShader", has_views && has(ExecutionModel::MeshEXT)),
    ];
    features.into_iter().filter(|&(_, is_needed)| is_needed).map(|(name, _)| name).collect()
}

fn draw(
    session: &mut Session<'_>,
    stages: &[Stage],
    scene: &mut Scene,
    inputs: &mut Inputs,
    observer: &mut Observer,
) -> Result<()> {
    let present = check_stages(scene, stages)?;
    let topology = Topology::of(stages.iter().map(|stage| &stage.entry), scene.patch_size);
    session.gpu.check_geometry_limits(scene, topology, present.contains(Flags::TASK_EXT))?;
    session.gpu.check_target_limits(scene)?;
    let has_views =
        scene.layers > 1 && stages.iter().any(|stage| stage.reflection.device_features.contains(&"multiview"));
    if has_views {
        session.gpu.check_view_limits(scene.layers, present.contains(Flags::MESH_EXT))?;
    }
    let mut attachments = Attachments::new(session, scene)?;
    let bindings = Bindings::new(session, stages, inputs, &mut observer.warnings)?;
    for &(index, texture) in &bindings.attachments {
        attachments.add_input(session, scene, index, texture)?;
    }
    let pass = Pass::new(session, scene, &attachments, has_views)?;
    let streams = scene.attributes.iter().map(|attribute| Ok(session.buffer(&attribute.bytes)?.handle));
    let streams = streams.collect::<Result<Vec<_>>>()?;
    let pipeline = graphics::pipeline(session, scene, stages, inputs, &pass, bindings.layout)?;
    session.run(inputs.timeout, observer, |session| {
        pass.begin(session);
        bindings.bind(session, vk::PipelineBindPoint::GRAPHICS, pipeline);
        record_geometry(session, scene.primitives, &streams);
        // SAFETY: the pass has begun, and has one subpass.
        unsafe { session.device().cmd_end_render_pass(session.commands) };
    })?;
    bindings.copy_results(session, inputs);
    for (image, texture) in scene.colours.iter_mut().flatten().chain(&mut scene.depth).zip(attachments.textures) {
        image.bytes.copy_from_slice(texture.staging.contents(session));
    }
    Ok(())
}

/// Returns the stages that there are.
fn check_stages(scene: &Scene, stages: &[Stage]) -> Result<Flags> {
    let present = stages.iter().fold(Flags::empty(), |all, stage| all | stage.flags);
    let tessellation = Flags::TESSELLATION_CONTROL | Flags::TESSELLATION_EVALUATION;
    let (first, optional) = match scene.primitives {
        Primitives::Vertices(_) if present.contains(tessellation) => (Flags::VERTEX, tessellation | Flags::GEOMETRY),
        Primitives::Vertices(_) => (Flags::VERTEX, Flags::GEOMETRY),
        Primitives::Meshes(_) => (Flags::MESH_EXT, Flags::TASK_EXT),
    };
    if present & !optional != first | Flags::FRAGMENT || present.as_raw().count_ones() as usize != stages.len() {
        return Err(DeviceError::Mismatch(
            "drawing takes one fragment shader, and one vertex or mesh shader to suit the geometry, with both stages \
             of a tessellation or neither"
                .into(),
        ));
    }
    if let (Primitives::Vertices(count), Some(vertex)) =
        (scene.primitives, stages.iter().find(|stage| stage.flags == first))
    {
        check_attributes(scene, count, vertex)?;
    }
    Ok(present)
}

fn check_attributes(scene: &Scene, count: u32, Stage { entry, .. }: &Stage) -> Result<()> {
    let is_whole = |attribute: &Attribute| {
        (1..=4).contains(&attribute.lanes.count) && attribute.bytes.len() / attribute.lanes.size() >= count as usize
    };
    let is_given = |location| scene.attributes.iter().any(|attribute| attribute.location == location);
    if !entry.inputs.iter().all(|input| is_given(input.location)) || !scene.attributes.iter().all(is_whole) {
        let message = format!("each input of '{}' needs 1 to 4 floats or integers for every vertex", entry.name);
        return Err(DeviceError::Mismatch(message));
    }
    Ok(())
}

fn record_geometry(session: &Session<'_>, primitives: Primitives, streams: &[vk::Buffer]) {
    match primitives {
        Primitives::Vertices(count) => {
            for (binding, &buffer) in (0..).zip(streams) {
                // SAFETY: `check_geometry_limits` bounded the binding, and every buffer is made for vertices too.
                unsafe { session.device().cmd_bind_vertex_buffers(session.commands, binding, &[buffer], &[0]) };
            }
            // SAFETY: the pipeline and its inputs are bound, and `check_stages` found `count` values in each attribute.
            unsafe { session.device().cmd_draw(session.commands, count, 1, 0, 0) };
        }
        Primitives::Meshes([x, y, z]) => {
            let meshes = ash::ext::mesh_shader::Device::new(&session.gpu.owner.instance, session.device());
            // SAFETY: a mesh pipeline is bound, so `check_support` found the extension enabled, and
            // `check_geometry_limits` bounded the counts.
            unsafe { meshes.cmd_draw_mesh_tasks(session.commands, x, y, z) };
        }
    }
}
