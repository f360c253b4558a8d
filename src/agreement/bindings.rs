//! Whether two stages of a pipeline mean the same resource by a binding.

use super::Stage;
use super::origins::Slot;
use super::varyings::vectors;
use crate::passes::is_named_as_view;
use crate::report::Diagnostic;
use crate::spirv::reflect::{DescriptorType, Member, Resource, Type, TypeKind};

/// A resource, as one stage declares it.
#[derive(Clone, Copy)]
struct Side<'a> {
    stage: &'a Stage<'a>,
    resource: &'a Resource,
}

/// A warning for each resource of `later` that fits none of those which `earlier` has at its binding.
pub fn disagreements(earlier: &Stage, later: &Stage, is_opengl: bool) -> Vec<Diagnostic> {
    let check = |resource| {
        let own = Side { stage: later, resource };
        let others = earlier.usage.resources.iter().map(|resource| Side { stage: earlier, resource });
        // In OpenGL each kind of resource has binding numbers of its own.
        let others = others.filter(|other| other.slot() == own.slot() && (!is_opengl || other.kind() == own.kind()));
        let differences: Option<Vec<_>> = others.map(|other| Some((other, difference(own, other)?))).collect();
        let (other, difference) = differences?.into_iter().next()?;
        let [own, other] = [own, other].map(|side| side.stage.mention(&side.resource.variable, side.slot()));
        let (first, second, Resource { set, binding, .. }) = (later.describe(), earlier.describe(), resource);
        let message = format!(
            "binding {binding} of set {set} is {} in {first} and {} in {second}{difference}",
            own.name, other.name
        );
        Some(own.warn(
            message,
            "the stages of a pipeline share their bindings; declare it alike, or use another",
            &other,
        ))
    };
    later.usage.resources.iter().filter_map(check).collect()
}

/// The end of a sentence that says how two declarations differ, if they do.
fn difference(one: Side, other: Side) -> Option<String> {
    if one.kind() != other.kind() {
        let [one, other] = [one, other].map(|side| side.resource.descriptor_type.name().replace('_', " "));
        return Some(format!(", and their types of descriptor differ: {one} and {other}"));
    }
    if [one, other].iter().any(|side| side.resource.descriptor_type == DescriptorType::Sampler) {
        return None;
    }
    let names = [one.name(), other.name()];
    // A heap of descriptors is declared once for each type that it holds.
    if is_named_as_view(names[0], names[1]) || [one, other].iter().all(|side| side.resource.count != Some(1)) {
        return None;
    }
    // Files name one resource as they like, but one file has no reason to declare it under two names.
    let is_one_source = one.stage.shares_a_unit_with(other.stage) && one.stage.unit.source.is_some();
    let layouts = match (&one.ty().kind, &other.ty().kind) {
        (TypeKind::Struct { members }, TypeKind::Struct { members: others }) => blocks((one, members), (other, others)),
        _ if one.image() != other.image() => {
            Some(format!(", and their types differ: '{}' and '{}'", one.ty().name, other.ty().name))
        }
        _ => None,
    };
    layouts.or((is_one_source && names[0] != names[1]).then(String::new))
}

/// A stage may declare only the members that it uses, with padding in place of the rest.
fn blocks((one, members): (Side, &[Member]), (other, others): (Side, &[Member])) -> Option<String> {
    let is_alike = |own: &Member, others: &Member| vectors(one.stage, own.ty) == vectors(other.stage, others.ty);
    let pairs = || members.iter().flat_map(|own| others.iter().map(move |others| (own, others)));
    let is_padding = |name: &str| name.is_empty() || name.starts_with('_') || name.to_lowercase().contains("pad");
    let mut namesakes = pairs().filter(|(own, others)| own.name == others.name && !is_padding(&own.name)).peekable();
    let (own, others) = if namesakes.peek().is_some() {
        // An array that is declared shorter still has its items in their places.
        let item = |side: Side, member: &Member| match side.stage.ty(member.ty).kind {
            TypeKind::Array { element, .. } => Member { ty: element, ..member.clone() },
            _ => member.clone(),
        };
        let fits = |own, others| is_alike(own, others) || is_alike(&item(one, own), &item(other, others));
        namesakes.find(|(own, others)| own.offset != others.offset || !fits(own, others))?
    } else {
        let is_data = |member: &Member| member.name.is_empty() || !is_padding(&member.name);
        let mut neighbours =
            pairs().filter(|(own, others)| own.offset == others.offset && is_data(own) && is_data(others));
        neighbours.find(|(own, others)| !is_alike(own, others))?
    };
    let [own, others] = [(one, own), (other, others)].map(|(side, member)| {
        let name = if member.name.is_empty() { "a member".into() } else { format!("'{}'", member.name) };
        format!("{name} of type '{}' at offset {}", side.stage.ty(member.ty).name, member.offset.unwrap_or_default())
    });
    Some(format!(", and one has {own} where the other has {others}"))
}

impl<'a> Side<'a> {
    fn slot(self) -> Slot {
        Slot::Binding(self.resource.set, self.resource.binding)
    }

    fn name(self) -> &'a str {
        self.stage.name_of(&self.resource.variable, self.slot())
    }

    fn ty(self) -> &'a Type {
        self.stage.ty(self.resource.variable.ty)
    }

    /// The type of descriptor. A combined one may be declared as its image, or as its sampler.
    fn kind(self) -> DescriptorType {
        match self.resource.descriptor_type {
            DescriptorType::Sampler | DescriptorType::SampledImage => DescriptorType::CombinedImageSampler,
            other => other,
        }
    }

    /// What one view of an image fixes: its dimensions, whether it has layers, and whether it has several samples.
    fn image(self) -> Option<(&'a str, bool, bool)> {
        let ty = if let TypeKind::SampledImage { image } = self.ty().kind { self.stage.ty(image) } else { self.ty() };
        let TypeKind::Image { ref dimension, arrayed, multisampled, .. } = ty.kind else { return None };
        Some((dimension, arrayed, multisampled))
    }
}
