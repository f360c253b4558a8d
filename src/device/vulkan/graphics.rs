//! The state of a pipeline that draws.

use ash::vk;

use super::formats;
use super::session::Session;
use super::stages::{self, Stage};
use super::targets::Pass;
use crate::device::{Attribute, Inputs, Result, Scene, Topology};

pub fn pipeline(
    session: &mut Session<'_>,
    scene: &Scene,
    stages: &[Stage],
    inputs: &Inputs,
    pass: &Pass,
    layout: vk::PipelineLayout,
) -> Result<vk::Pipeline> {
    let (entries, data) = stages::specialization(stages, inputs)?;
    let specialization = vk::SpecializationInfo::default().map_entries(&entries).data(&data);
    let shaders: Vec<_> = stages.iter().map(|stage| stage.info(&specialization)).collect();
    let (streams, attributes) = vertex_streams(&scene.attributes);
    let vertices = vk::PipelineVertexInputStateCreateInfo::default()
        .vertex_binding_descriptions(&streams)
        .vertex_attribute_descriptions(&attributes);
    let topology = Topology::of(stages.iter().map(|stage| &stage.entry), scene.patch_size);
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(primitive_topology(topology));
    let tessellation = vk::PipelineTessellationStateCreateInfo::default().patch_control_points(topology.vertices());
    let scissor = scene.pixel.map_or(pass.area, |[x, y]| vk::Rect2D {
        offset: vk::Offset2D { x: x as i32, y: y as i32 },
        extent: vk::Extent2D { width: 1, height: 1 },
    });
    let (viewports, scissors) = (viewports(scene), vec![scissor; scene.viewports as usize]);
    let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors);
    let rasterisation = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
    let samples = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
    let depth = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(scene.tests_depth)
        .depth_write_enable(true)
        .depth_compare_op(vk::CompareOp::LESS_OR_EQUAL);
    let blends = vec![blending(scene); scene.colours.len()];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
    let info = vk::GraphicsPipelineCreateInfo::default()
        .stages(&shaders)
        .vertex_input_state(&vertices)
        .input_assembly_state(&assembly)
        .tessellation_state(&tessellation)
        .viewport_state(&viewport)
        .rasterization_state(&rasterisation)
        .multisample_state(&samples)
        .depth_stencil_state(&depth)
        .color_blend_state(&blend)
        .layout(layout)
        .render_pass(pass.handle);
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

fn primitive_topology(topology: Topology) -> vk::PrimitiveTopology {
    match topology {
        Topology::Points => vk::PrimitiveTopology::POINT_LIST,
        Topology::Lines => vk::PrimitiveTopology::LINE_LIST,
        Topology::LinesWithNeighbours => vk::PrimitiveTopology::LINE_LIST_WITH_ADJACENCY,
        Topology::Triangles => vk::PrimitiveTopology::TRIANGLE_LIST,
        Topology::TrianglesWithNeighbours => vk::PrimitiveTopology::TRIANGLE_LIST_WITH_ADJACENCY,
        Topology::Patches(_) => vk::PrimitiveTopology::PATCH_LIST,
    }
}

/// Columns of equal width, from the left.
fn viewports(scene: &Scene) -> Vec<vk::Viewport> {
    let (width, height) = (scene.size[0] as f32 / scene.viewports as f32, scene.size[1] as f32);
    let column = |index| vk::Viewport::default().x(index as f32 * width).width(width).height(height).max_depth(1.0);
    (0..scene.viewports).map(column).collect()
}

fn blending(scene: &Scene) -> vk::PipelineColorBlendAttachmentState {
    let writes_all = vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA);
    if !scene.blends {
        return writes_all;
    }
    writes_all
        .blend_enable(true)
        .src_color_blend_factor(vk::BlendFactor::SRC1_COLOR)
        .dst_color_blend_factor(vk::BlendFactor::ONE_MINUS_SRC1_COLOR)
        .src_alpha_blend_factor(vk::BlendFactor::SRC1_ALPHA)
        .dst_alpha_blend_factor(vk::BlendFactor::ONE_MINUS_SRC1_ALPHA)
}
