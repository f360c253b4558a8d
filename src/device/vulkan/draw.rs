//! Draws triangles to images.

use ash::vk;

use super::bindings::Bindings;
use super::memory::Texture;
use super::session::{self, Session, Stage};
use super::shape::Shape;
use super::{Device, formats};
use crate::device::{Attribute, DeviceError, Image, Inputs, Observer, Primitives, Result, Scene, Shader};

/// Of depths that are not read back. Every device has it.
const DEPTH_FORMAT: vk::Format = vk::Format::D16_UNORM;

/// What is drawn to.
struct Targets {
    pass: vk::RenderPass,
    framebuffer: vk::Framebuffer,
    area: vk::Rect2D,
    /// For each colour that the scene has, and then for its depth if it has that.
    textures: Vec<Texture>,
}

impl Device {
    pub fn draw(
        &mut self,
        shaders: &[Shader<'_>],
        scene: &mut Scene,
        inputs: &mut Inputs,
        observer: &mut Observer,
    ) -> Result<()> {
        self.run(shaders, inputs, |gpu, reflections, inputs| {
            let mut session = Session::new(gpu)?;
            let stages = session.stages(shaders, reflections)?;
            check_stages(shaders, scene, &stages)?;
            let has_task_shader = stages.iter().any(|stage| stage.flags == vk::ShaderStageFlags::TASK_EXT);
            session.gpu.check_geometry_limits(scene, has_task_shader)?;
            session.gpu.check_target_limits(scene)?;
            let targets = Targets::new(&mut session, scene)?;
            let bindings = Bindings::new(&mut session, &stages, inputs, &mut observer.warnings)?;
            let streams = scene.attributes.iter().map(|attribute| Ok(session.buffer(&attribute.bytes)?.handle));
            let streams = streams.collect::<Result<Vec<_>>>()?;
            let pipeline = pipeline(&mut session, scene, &stages, inputs, &targets, bindings.layout)?;
            session.run(inputs.timeout, observer, |session| {
                targets.begin_pass(session);
                bindings.bind(session, vk::PipelineBindPoint::GRAPHICS, pipeline);
                record_geometry(session, scene.primitives, &streams);
                // SAFETY: `begin_pass` began it, and it has one subpass.
                unsafe { session.device().cmd_end_render_pass(session.commands) };
            })?;
            bindings.copy_results(&mut session, inputs);
            for (image, texture) in scene.colours.iter_mut().flatten().chain(&mut scene.depth).zip(targets.textures) {
                image.bytes.copy_from_slice(texture.staging.contents(&mut session));
            }
            Ok(())
        })
    }
}

fn check_stages(shaders: &[Shader<'_>], scene: &Scene, stages: &[Stage]) -> Result<()> {
    use vk::ShaderStageFlags as Flags;
    let present = stages.iter().fold(Flags::empty(), |all, stage| all | stage.flags);
    let is_complete = match scene.primitives {
        Primitives::Vertices(_) => present == Flags::VERTEX | Flags::FRAGMENT,
        Primitives::Meshes(_) => present & !Flags::TASK_EXT == Flags::MESH_EXT | Flags::FRAGMENT,
    };
    if !is_complete || present.as_raw().count_ones() as usize != stages.len() {
        return Err(DeviceError::Mismatch(
            "drawing takes one fragment shader, and one vertex or mesh shader to suit the geometry".into(),
        ));
    }
    let Primitives::Vertices(count) = scene.primitives else { return Ok(()) };
    let is_whole = |attribute: &Attribute| {
        (1..=4).contains(&attribute.lanes.count) && attribute.bytes.len() / attribute.lanes.size() >= count as usize
    };
    let is_given = |location| scene.attributes.iter().any(|attribute| attribute.location == location);
    for (shader, stage) in shaders.iter().zip(stages).filter(|(_, stage)| stage.flags == Flags::VERTEX) {
        let is_fed = shader.stage(&stage.reflection)?.inputs.iter().all(|input| is_given(input.location));
        if !is_fed || !scene.attributes.iter().all(is_whole) {
            return Err(DeviceError::Mismatch(format!(
                "each input of '{}' needs 1 to 4 floats or integers for every vertex",
                shader.entry_point
            )));
        }
    }
    Ok(())
}

impl Targets {
    fn new(session: &mut Session<'_>, scene: &Scene) -> Result<Self> {
        use vk::ImageUsageFlags as Usage;
        let [width, height] = scene.size;
        let shape = Shape::flat(width, height);
        let colours = scene.colours.iter().flatten().map(|image| (image, Usage::COLOR_ATTACHMENT));
        let images = colours.chain(scene.depth.iter().map(|image| (image, Usage::DEPTH_STENCIL_ATTACHMENT)));
        let textures = images.map(|(image, usage)| session.texture(image, shape, usage)).collect::<Result<Vec<_>>>()?;
        let mut views: Vec<_> = textures.iter().map(|texture| texture.view).collect();
        if scene.depth.is_none() {
            views.push(
                session.image(shape, DEPTH_FORMAT, Usage::DEPTH_STENCIL_ATTACHMENT, vk::ImageAspectFlags::DEPTH)?.1,
            );
        }
        let pass = render_pass(session, scene)?;
        let info = vk::FramebufferCreateInfo::default()
            .render_pass(pass)
            .attachments(&views)
            .width(width)
            .height(height)
            .layers(1);
        // SAFETY: the views have the pass's formats in order, and are of the scene's size, which `check_target_limits`
        // bounded.
        let created = unsafe { session.device().create_framebuffer(&info, None) };
        let framebuffer = session.own(created, ash::Device::destroy_framebuffer)?;
        Ok(Self { pass, framebuffer, area: vk::Extent2D { width, height }.into(), textures })
    }

    fn begin_pass(&self, session: &Session<'_>) {
        let farthest = vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth: 1.0, stencil: 0 } };
        let clears = vec![farthest; self.textures.len() + 1];
        let info = vk::RenderPassBeginInfo::default()
            .render_pass(self.pass)
            .framebuffer(self.framebuffer)
            .render_area(self.area)
            .clear_values(&clears);
        // SAFETY: no pass has begun, all the images are in the general layout, and each has a clear value.
        unsafe { session.device().cmd_begin_render_pass(session.commands, &info, vk::SubpassContents::INLINE) };
    }
}

/// Keeps the colours that are there, and clears the depth.
fn render_pass(session: &mut Session<'_>, scene: &Scene) -> Result<vk::RenderPass> {
    let (layout, mut attachments) = (vk::ImageLayout::GENERAL, Vec::new());
    let mut add = |format, load| {
        let attachment = vk::AttachmentDescription::default().format(format).samples(vk::SampleCountFlags::TYPE_1);
        attachments.push(attachment.load_op(load).initial_layout(layout).final_layout(layout));
        vk::AttachmentReference { attachment: attachments.len() as u32 - 1, layout }
    };
    let format = |image: &Image| formats::of_texels(image.format);
    let unused = vk::AttachmentReference { attachment: vk::ATTACHMENT_UNUSED, layout };
    let colour =
        |image: &Option<Image>| image.as_ref().map_or(unused, |image| add(format(image), vk::AttachmentLoadOp::LOAD));
    let colours: Vec<_> = scene.colours.iter().map(colour).collect();
    let depth = add(scene.depth.as_ref().map_or(DEPTH_FORMAT, format), vk::AttachmentLoadOp::CLEAR);
    let subpasses = [vk::SubpassDescription::default().color_attachments(&colours).depth_stencil_attachment(&depth)];
    let info = vk::RenderPassCreateInfo::default().attachments(&attachments).subpasses(&subpasses);
    // SAFETY: the subpass refers only to these attachments, and the device has accepted images of their formats for
    // those uses.
    let created = unsafe { session.device().create_render_pass(&info, None) };
    session.own(created, ash::Device::destroy_render_pass)
}

fn pipeline(
    session: &mut Session<'_>,
    scene: &Scene,
    stages: &[Stage],
    inputs: &Inputs,
    &Targets { pass, area, .. }: &Targets,
    layout: vk::PipelineLayout,
) -> Result<vk::Pipeline> {
    let (entries, data) = session::specialization(stages, inputs)?;
    let specialization = vk::SpecializationInfo::default().map_entries(&entries).data(&data);
    let stages: Vec<_> = stages.iter().map(|stage| stage.info(&specialization)).collect();
    let (streams, attributes) = vertex_streams(&scene.attributes);
    let vertices = vk::PipelineVertexInputStateCreateInfo::default()
        .vertex_binding_descriptions(&streams)
        .vertex_attribute_descriptions(&attributes);
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
    let (viewports, scissors) = (
        [vk::Viewport::default().width(area.extent.width as f32).height(area.extent.height as f32).max_depth(1.0)],
        [scene.pixel.map_or(area, |[x, y]| vk::Rect2D {
            offset: vk::Offset2D { x: x as i32, y: y as i32 },
            extent: vk::Extent2D { width: 1, height: 1 },
        })],
    );
    let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors);
    let rasterisation = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
    let samples = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
    let depth = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(scene.tests_depth)
        .depth_write_enable(true)
        .depth_compare_op(vk::CompareOp::LESS_OR_EQUAL);
    let writes_all = vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA);
    let blends = vec![writes_all; scene.colours.len()];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
    let info = vk::GraphicsPipelineCreateInfo::default()
        .stages(&stages)
        .vertex_input_state(&vertices)
        .input_assembly_state(&assembly)
        .viewport_state(&viewport)
        .rasterization_state(&rasterisation)
        .multisample_state(&samples)
        .depth_stencil_state(&depth)
        .color_blend_state(&blend)
        .layout(layout)
        .render_pass(pass);
    // SAFETY: `check_stages` found a complete set of stages with every vertex input fed, the layout was made from their
    // reflection, and the constants have the sizes of their types. `info` borrows the rest.
    let created = unsafe { session.device().create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) };
    session.own_pipeline(created)
}

/// Each attribute has a buffer of its own.
fn vertex_streams(
    attributes: &[Attribute],
) -> (Vec<vk::VertexInputBindingDescription>, Vec<vk::VertexInputAttributeDescription>) {
    let stream = |(binding, &Attribute { location, lanes, .. }): (u32, &Attribute)| {
        let stream = vk::VertexInputBindingDescription::default().binding(binding).stride(lanes.size() as u32);
        (stream, vk::VertexInputAttributeDescription { location, binding, format: formats::of_lanes(lanes), offset: 0 })
    };
    (0..).zip(attributes).map(stream).unzip()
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
