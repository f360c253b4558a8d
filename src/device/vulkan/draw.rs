//! Draws triangles to an image.

use ash::vk;

use super::bindings::Bindings;
use super::session::{self, Session, Stage};
use super::shape::Shape;
use super::{Device, memory};
use crate::device::{DeviceError, Draw, Geometry, Image, Inputs, Result, VertexAttribute};
use crate::spirv::reflect::Reflection;

const DEPTH_FORMAT: vk::Format = vk::Format::D16_UNORM;
const ATTRIBUTE_FORMATS: [vk::Format; 4] =
    [vk::Format::R32_SFLOAT, vk::Format::R32G32_SFLOAT, vk::Format::R32G32B32_SFLOAT, vk::Format::R32G32B32A32_SFLOAT];

impl Device {
    pub fn draw(&mut self, draw: &Draw<'_>, inputs: &mut Inputs, target: &mut Image) -> Result<()> {
        self.run(draw.shaders, inputs, |gpu, reflections, inputs| gpu.run_draw(draw, reflections, inputs, target))
    }

    fn run_draw(
        &mut self,
        draw: &Draw<'_>,
        reflections: Vec<Reflection>,
        inputs: &mut Inputs,
        target: &mut Image,
    ) -> Result<()> {
        let mut session = Session::new(self)?;
        let stages = session.stages(draw.shaders, reflections)?;
        check_stages(draw, &stages)?;
        let has_task_shader = stages.iter().any(|stage| stage.flags == vk::ShaderStageFlags::TASK_EXT);
        session.gpu.check_geometry_limits(draw.geometry, has_task_shader)?;
        session.gpu.check_target_limits(target)?;
        let area = vk::Rect2D::from(vk::Extent2D { width: target.width, height: target.height });
        let shape = Shape::flat(target.width, target.height);
        let colour = session.texture(target, shape, vk::ImageUsageFlags::COLOR_ATTACHMENT)?;
        let (_, depth) = session.image(
            shape,
            DEPTH_FORMAT,
            vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT,
            vk::ImageAspectFlags::DEPTH,
        )?;
        let bindings = Bindings::new(&mut session, &stages, vk::PipelineBindPoint::GRAPHICS, inputs)?;
        let pass = render_pass(&mut session, memory::format(target.format))?;
        let pipeline = pipeline(&mut session, draw, &stages, inputs, (pass, area), bindings.layout)?;
        begin_pass(&mut session, pass, area, [colour.view, depth])?;
        // SAFETY: this is a graphics pipeline of the same session, made for the pass that has begun.
        unsafe { session.device().cmd_bind_pipeline(session.commands, vk::PipelineBindPoint::GRAPHICS, pipeline) };
        record_geometry(&mut session, draw.geometry)?;
        // SAFETY: `begin_pass` began it, and it has one subpass.
        unsafe { session.device().cmd_end_render_pass(session.commands) };
        session.download(&colour);
        bindings.finish(&mut session, inputs)?;
        target.bytes.copy_from_slice(colour.staging.contents(&mut session));
        Ok(())
    }
}

fn check_stages(draw: &Draw<'_>, stages: &[Stage]) -> Result<()> {
    use vk::ShaderStageFlags as Flags;
    let present = stages.iter().fold(Flags::empty(), |all, stage| all | stage.flags);
    let is_complete = match draw.geometry {
        Geometry::Vertices(..) => present == Flags::VERTEX | Flags::FRAGMENT,
        Geometry::Meshes(_) => present & !Flags::TASK_EXT == Flags::MESH_EXT | Flags::FRAGMENT,
    };
    if !is_complete || present.as_raw().count_ones() as usize != stages.len() {
        return Err(DeviceError::Mismatch(
            "drawing takes one fragment shader, and one vertex or mesh shader to suit the geometry".into(),
        ));
    }
    let Geometry::Vertices(count, attributes) = draw.geometry else { return Ok(()) };
    let is_whole = |attribute: &VertexAttribute<'_>| {
        (1..=4).contains(&attribute.components)
            && attribute.values.len() / attribute.components as usize >= count as usize
    };
    for (shader, stage) in draw.shaders.iter().zip(stages).filter(|(_, stage)| stage.flags == Flags::VERTEX) {
        let is_fed =
            shader.stage(&stage.reflection)?.inputs.iter().all(|input| (input.location as usize) < attributes.len());
        if !is_fed || !attributes.iter().all(is_whole) {
            return Err(DeviceError::Mismatch(format!(
                "each input of '{}' needs 1 to 4 floats for every vertex",
                shader.entry_point
            )));
        }
    }
    Ok(())
}

/// Keeps the colour that is there, and clears the depth.
fn render_pass(session: &mut Session<'_>, format: vk::Format) -> Result<vk::RenderPass> {
    let layout = vk::ImageLayout::GENERAL;
    let attachment = vk::AttachmentDescription::default()
        .samples(vk::SampleCountFlags::TYPE_1)
        .initial_layout(layout)
        .final_layout(layout);
    let attachments = [attachment.format(format), attachment.format(DEPTH_FORMAT).load_op(vk::AttachmentLoadOp::CLEAR)];
    let (colour, depth) =
        ([vk::AttachmentReference { attachment: 0, layout }], vk::AttachmentReference { attachment: 1, layout });
    let subpasses = [vk::SubpassDescription::default().color_attachments(&colour).depth_stencil_attachment(&depth)];
    let info = vk::RenderPassCreateInfo::default().attachments(&attachments).subpasses(&subpasses);
    // SAFETY: the subpass refers only to the two attachments, and the device has accepted images of their formats for
    // those uses.
    let created = unsafe { session.device().create_render_pass(&info, None) };
    session.own(created, ash::Device::destroy_render_pass)
}

fn begin_pass(
    session: &mut Session<'_>,
    pass: vk::RenderPass,
    area: vk::Rect2D,
    views: [vk::ImageView; 2],
) -> Result<()> {
    let info = vk::FramebufferCreateInfo::default()
        .render_pass(pass)
        .attachments(&views)
        .width(area.extent.width)
        .height(area.extent.height)
        .layers(1);
    // SAFETY: the views have the pass's formats in order, and are of the area's size, which `check_target_limits`
    // bounded.
    let created = unsafe { session.device().create_framebuffer(&info, None) };
    let framebuffer = session.own(created, ash::Device::destroy_framebuffer)?;
    let clears = [vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth: 1.0, stencil: 0 } }; 2];
    let info = vk::RenderPassBeginInfo::default()
        .render_pass(pass)
        .framebuffer(framebuffer)
        .render_area(area)
        .clear_values(&clears);
    // SAFETY: no pass has begun, both images are in the general layout, and each has a clear value.
    unsafe { session.device().cmd_begin_render_pass(session.commands, &info, vk::SubpassContents::INLINE) };
    Ok(())
}

fn pipeline(
    session: &mut Session<'_>,
    draw: &Draw<'_>,
    stages: &[Stage],
    inputs: &Inputs,
    (pass, area): (vk::RenderPass, vk::Rect2D),
    layout: vk::PipelineLayout,
) -> Result<vk::Pipeline> {
    let (entries, data) = session::specialization(stages, inputs)?;
    let specialization = vk::SpecializationInfo::default().map_entries(&entries).data(&data);
    let stages: Vec<_> = stages.iter().map(|stage| stage.info(&specialization)).collect();
    let (streams, attributes) = vertex_streams(draw.geometry);
    let vertices = vk::PipelineVertexInputStateCreateInfo::default()
        .vertex_binding_descriptions(&streams)
        .vertex_attribute_descriptions(&attributes);
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
    let (viewports, scissors) = (
        [vk::Viewport::default().width(area.extent.width as f32).height(area.extent.height as f32).max_depth(1.0)],
        [area],
    );
    let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors);
    let rasterisation = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
    let samples = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
    let depth = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(draw.tests_depth)
        .depth_write_enable(true)
        .depth_compare_op(vk::CompareOp::LESS_OR_EQUAL);
    let blends = [vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA)];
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
    geometry: Geometry<'_>,
) -> (Vec<vk::VertexInputBindingDescription>, Vec<vk::VertexInputAttributeDescription>) {
    let Geometry::Vertices(_, attributes) = geometry else { return Default::default() };
    let stream = |(binding, attribute): (u32, &VertexAttribute<'_>)| {
        let format = ATTRIBUTE_FORMATS[attribute.components as usize - 1];
        let stream = vk::VertexInputBindingDescription::default().binding(binding).stride(attribute.components * 4);
        (stream, vk::VertexInputAttributeDescription { location: binding, binding, format, offset: 0 })
    };
    (0..).zip(attributes).map(stream).unzip()
}

fn record_geometry(session: &mut Session<'_>, geometry: Geometry<'_>) -> Result<()> {
    match geometry {
        Geometry::Vertices(count, attributes) => {
            for (binding, attribute) in (0..).zip(attributes) {
                let buffer = session
                    .buffer(&attribute.values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<u8>>())?;
                // SAFETY: `check_geometry_limits` bounded the binding, and every buffer is made for vertices too.
                unsafe { session.device().cmd_bind_vertex_buffers(session.commands, binding, &[buffer.handle], &[0]) };
            }
            // SAFETY: the pipeline and its inputs are bound, and `check_stages` found `count` values in each attribute.
            unsafe { session.device().cmd_draw(session.commands, count, 1, 0, 0) };
        }
        Geometry::Meshes([x, y, z]) => {
            let meshes = ash::ext::mesh_shader::Device::new(&session.gpu.owner.instance, session.device());
            // SAFETY: a mesh pipeline is bound, so `check_support` found the extension enabled, and
            // `check_geometry_limits` bounded the counts.
            unsafe { meshes.cmd_draw_mesh_tasks(session.commands, x, y, z) };
        }
    }
    Ok(())
}
