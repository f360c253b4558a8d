//! What a draw renders to and takes its subpass inputs from: a render pass and its framebuffer.

use ash::vk;

use super::limits;
use super::memory::Texture;
use super::session::Session;
use super::shape::Shape;
use crate::device::{DeviceError, Result, Scene};

/// Of depths that are not read back. Every device has it.
const DEPTH_FORMAT: vk::Format = vk::Format::D16_UNORM;
const LAYOUT: vk::ImageLayout = vk::ImageLayout::GENERAL;
const UNUSED: vk::AttachmentReference = vk::AttachmentReference { attachment: vk::ATTACHMENT_UNUSED, layout: LAYOUT };

/// The images of one subpass.
#[derive(Default)]
pub struct Attachments {
    /// For each colour that the scene has, and then for its depth if it has that.
    pub textures: Vec<Texture>,
    descriptions: Vec<vk::AttachmentDescription>,
    views: Vec<vk::ImageView>,
    colours: Vec<vk::AttachmentReference>,
    depth: vk::AttachmentReference,
    inputs: Vec<vk::AttachmentReference>,
}

pub struct Pass {
    pub handle: vk::RenderPass,
    pub area: vk::Rect2D,
    framebuffer: vk::Framebuffer,
    attachment_count: usize,
}

impl Attachments {
    /// Keeps the colours that are there, and clears the depth.
    pub fn new(session: &mut Session<'_>, scene: &Scene) -> Result<Self> {
        use vk::ImageUsageFlags as Usage;
        let (mut all, shape) = (Self::default(), Shape::layered(scene.size, scene.layers));
        for colour in &scene.colours {
            let texture =
                colour.as_ref().map(|image| session.texture(image, shape, Usage::COLOR_ATTACHMENT)).transpose()?;
            let reference = texture.map_or(UNUSED, |texture| all.keep(texture));
            all.colours.push(reference);
            all.textures.extend(texture);
        }
        let usage = Usage::DEPTH_STENCIL_ATTACHMENT;
        let depth = scene.depth.as_ref().map(|image| session.texture(image, shape, usage)).transpose()?;
        let (view, format) = match depth {
            Some(texture) => (texture.view, texture.format),
            None => (session.image(shape, DEPTH_FORMAT, usage, vk::ImageAspectFlags::DEPTH)?.1, DEPTH_FORMAT),
        };
        all.depth = all.add(view, format, shape, vk::AttachmentLoadOp::CLEAR);
        all.textures.extend(depth);
        Ok(all)
    }

    /// Makes a texture the input attachment at an index.
    pub fn add_input(&mut self, session: &Session<'_>, scene: &Scene, index: u32, texture: Texture) -> Result<()> {
        let ([width, height], extent) = (scene.size, texture.shape.extent);
        if extent.width < width || extent.height < height || scene.layers > 1 {
            return Err(DeviceError::Mismatch(format!(
                "subpass input {index} has one layer of {}x{}, which does not cover the picture's {} of {width}x{height}",
                extent.width, extent.height, scene.layers
            )));
        }
        let most = session.gpu.properties.limits.max_per_stage_descriptor_input_attachments;
        limits::at_most("subpass inputs", index as usize + 1, most)?;
        self.inputs.resize(self.inputs.len().max(index as usize + 1), UNUSED);
        if self.inputs[index as usize].attachment != vk::ATTACHMENT_UNUSED {
            return Err(DeviceError::Mismatch(format!("two bindings are subpass input {index}")));
        }
        self.inputs[index as usize] = self.keep(texture);
        Ok(())
    }

    fn keep(&mut self, texture: Texture) -> vk::AttachmentReference {
        self.add(texture.view, texture.format, texture.shape, vk::AttachmentLoadOp::LOAD)
    }

    fn add(
        &mut self,
        view: vk::ImageView,
        format: vk::Format,
        shape: Shape,
        load: vk::AttachmentLoadOp,
    ) -> vk::AttachmentReference {
        let description = vk::AttachmentDescription::default().format(format).samples(shape.samples).load_op(load);
        self.descriptions.push(description.initial_layout(LAYOUT).final_layout(LAYOUT));
        self.views.push(view);
        vk::AttachmentReference { attachment: self.views.len() as u32 - 1, layout: LAYOUT }
    }

    /// `views` is how many of the layers are drawn at once, or 0 if the shaders choose a layer.
    fn render_pass(&self, session: &mut Session<'_>, views: u32) -> Result<vk::RenderPass> {
        let subpass =
            vk::SubpassDescription::default().color_attachments(&self.colours).input_attachments(&self.inputs);
        let subpasses = [subpass.depth_stencil_attachment(&self.depth)];
        let masks = [((1_u64 << views) - 1) as u32];
        let mut multiview = vk::RenderPassMultiviewCreateInfo::default().view_masks(&masks);
        let info = vk::RenderPassCreateInfo::default().attachments(&self.descriptions).subpasses(&subpasses);
        // SAFETY: the subpass refers only to these attachments, and the device has accepted images of their formats for
        // those uses. `check_view_limits` bounded the views.
        let created = unsafe { session.device().create_render_pass(&info.push_next(&mut multiview), None) };
        session.own(created, ash::Device::destroy_render_pass)
    }
}

impl Pass {
    pub fn new(session: &mut Session<'_>, scene: &Scene, attachments: &Attachments, has_views: bool) -> Result<Self> {
        let [width, height] = scene.size;
        let (views, layers) = if has_views { (scene.layers, 1) } else { (0, scene.layers) };
        let handle = attachments.render_pass(session, views)?;
        let info = vk::FramebufferCreateInfo::default().render_pass(handle).attachments(&attachments.views);
        // SAFETY: the views have the pass's formats in order, and cover the scene's size and layers, which
        // `check_target_limits` bounded.
        let created =
            unsafe { session.device().create_framebuffer(&info.width(width).height(height).layers(layers), None) };
        let framebuffer = session.own(created, ash::Device::destroy_framebuffer)?;
        Ok(Self {
            handle,
            area: vk::Extent2D { width, height }.into(),
            framebuffer,
            attachment_count: attachments.views.len(),
        })
    }

    pub fn begin(&self, session: &Session<'_>) {
        let farthest = vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth: 1.0, stencil: 0 } };
        let clears = vec![farthest; self.attachment_count];
        let info = vk::RenderPassBeginInfo::default()
            .render_pass(self.handle)
            .framebuffer(self.framebuffer)
            .render_area(self.area)
            .clear_values(&clears);
        // SAFETY: no pass has begun, all the images are in the general layout, and each has a clear value.
        unsafe { session.device().cmd_begin_render_pass(session.commands, &info, vk::SubpassContents::INLINE) };
    }
}
