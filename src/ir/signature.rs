//! Checks the operands and the result of an intrinsic against its row.

use super::{Definition, Module, Scalar, Space, Type};
use crate::gpu::intrinsics::{ImageOption, Rest, Rule, Size};
use crate::gpu::{Image, ImageDimensions, Intrinsic, OpaqueKind};

/// What is known of an operand.
#[derive(Clone, Copy)]
pub struct Argument {
    pub ty: Type,
    pub is_constant: bool,
    /// The value, if it is a constant `u32`.
    pub word: Option<u32>,
}

/// Why an intrinsic does not take some operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mismatch {
    Count,
    /// The operand at this position breaks the rule.
    Operand(usize, Rule),
    Result(Rule),
    /// A multisampled image needs the number of a sample, and no other takes one.
    Sample,
}

/// The module need not be measured.
pub fn match_signature(
    module: &Module,
    intrinsic: Intrinsic,
    arguments: &[Argument],
    result: Type,
) -> Result<(), Mismatch> {
    let signature = &intrinsic.row().signature;
    let options = arguments.get(signature.operands.len()).map(|mask| mask.word.unwrap_or(0));
    let first = arguments.first().map(|first| first.ty);
    let image = first.and_then(|ty| module.opaque(ty)?.image);
    let mut matcher = Matcher { module, intrinsic, result, first, image, subject: None, sizes: [None; 3] };
    let mut rules = signature.rules(options);
    for (position, argument) in arguments.iter().enumerate() {
        let rule = rules.next().ok_or(Mismatch::Count)?;
        if !matcher.admits(rule, argument.ty) || (rule.is_constant() && !argument.is_constant) {
            return Err(Mismatch::Operand(position, rule));
        }
    }
    let is_open = matches!(signature.rest, Rest::Each(_)) && arguments.len() >= signature.operands.len();
    if !is_open && rules.next().is_some() {
        return Err(Mismatch::Count);
    }
    if let (Rest::ImageOptions, Some(image)) = (signature.rest, image)
        && image.multisampled != (options.unwrap_or(0) & ImageOption::Sample.bit() != 0)
    {
        return Err(Mismatch::Sample);
    }
    if matcher.admits(signature.result, result) { Ok(()) } else { Err(Mismatch::Result(signature.result)) }
}

/// The scalar and the number of lanes of what one register holds.
fn lanes(ty: Type) -> Option<(Scalar, u32)> {
    match ty {
        _ if !ty.is_native() => None,
        Type::Scalar(scalar) => Some((scalar, 1)),
        Type::Vector(scalar, count) => Some((scalar, count)),
        _ => None,
    }
}

/// Follows a signature from left to right, and remembers what its later rules refer to.
struct Matcher<'m> {
    module: &'m Module,
    intrinsic: Intrinsic,
    result: Type,
    first: Option<Type>,
    image: Option<Image>,
    subject: Option<Type>,
    sizes: [Option<u32>; 3],
}

impl Matcher<'_> {
    fn admits(&mut self, rule: Rule, ty: Type) -> bool {
        let kind = self.module.opaque(ty).map(|opaque| opaque.kind);
        match rule {
            Rule::Subject | Rule::Witness => self.bind_subject(ty),
            Rule::VectorSubject => matches!(ty, Type::Vector(..)) && self.bind_subject(ty),
            Rule::Same => self.subject == Some(ty),
            Rule::Lane => self.subject.and_then(Type::lane).map(Type::Scalar) == Some(ty),
            Rule::Lanes(lane) => self.subject.map(|subject| subject.with_lane(lane)) == Some(ty),
            Rule::Pair(second) => self.is_pair(ty, second),
            Rule::Exactly(lane, count) => lanes(ty) == Some((lane, count)),
            Rule::Numbers => ty.lane().is_some(),
            Rule::Void => ty == Type::Void,
            Rule::Matrix(columns, rows) => match self.module.definition(ty) {
                Some(&Definition::Array { element, length, .. }) => {
                    self.bind_size(columns, length) && self.admits(Rule::Vector(rows), element)
                }
                _ => false,
            },
            Rule::Vector(size) => matches!(ty, Type::Vector(Scalar::F32, count) if self.bind_size(size, count)),
            Rule::Triangle => matches!(
                self.module.definition(ty),
                Some(Definition::Array { element: Type::Vector(Scalar::F32, 3), length: 3, .. })
            ),
            Rule::Opaque(wanted) => kind == Some(wanted),
            Rule::Image => kind == Some(OpaqueKind::Image),
            Rule::SampledImage => kind == Some(OpaqueKind::SampledImage),
            Rule::Sampler => kind == Some(OpaqueKind::Sampler),
            Rule::AnyImage => matches!(kind, Some(OpaqueKind::Image | OpaqueKind::SampledImage)),
            Rule::SameHandle => self.first == Some(ty),
            Rule::Coordinate
            | Rule::Position
            | Rule::Gradient
            | Rule::Offset
            | Rule::Displacement
            | Rule::Extent
            | Rule::Texel => self.image.is_some_and(|image| suits_image(rule, image, ty)),
            Rule::Sparse(&result) => match self.module.definition(ty) {
                Some(Definition::Struct(record)) if let [code, texel] = &record.members[..] => {
                    code.ty == Type::U32 && self.admits(result, texel.ty)
                }
                _ => false,
            },
            Rule::Variable(spaces) => ty.space().is_some_and(|space| spaces.contains(&space)),
            Rule::Items => ty.space().is_some(),
            Rule::Input => ty.space() == Some(Space::Input),
            Rule::Default => ty == self.result && matches!(lanes(ty), Some((_, 1))),
            Rule::Constant | Rule::Literal | Rule::GroupOperation | Rule::Text => ty == Type::U32,
            Rule::ExecutionScope | Rule::MemoryScope | Rule::Semantics => ty == Type::U32,
        }
    }

    fn bind_subject(&mut self, ty: Type) -> bool {
        let row = self.intrinsic.row();
        self.subject = Some(ty);
        lanes(ty).is_some_and(|(lane, _)| row.shader.iter().chain(row.kernel).any(|form| form.takes.contains(lane)))
    }

    fn bind_size(&mut self, size: Size, count: u32) -> bool {
        (2..=4).contains(&count) && *self.sizes[size as usize].get_or_insert(count) == count
    }

    fn is_pair(&self, ty: Type, second: Option<Scalar>) -> bool {
        let (Some(Definition::Struct(record)), Some(subject)) = (self.module.definition(ty), self.subject) else {
            return false;
        };
        let second = second.map_or(subject, |lane| subject.with_lane(lane));
        record.members.iter().map(|member| member.ty).eq([subject, second])
    }
}

fn suits_image(rule: Rule, image: Image, ty: Type) -> bool {
    let Some((lane, count)) = lanes(ty) else { return false };
    let (dimensions, layer) = (image.dimensions.row(), u32::from(image.arrayed));
    let is_integer = matches!(lane, Scalar::I32 | Scalar::U32);
    match rule {
        Rule::Coordinate => lane == Scalar::F32 && count == dimensions.axes + layer,
        Rule::Gradient => lane == Scalar::F32 && count == dimensions.axes,
        // The third coordinate of a cube counts faces and layers together.
        Rule::Position if image.dimensions == ImageDimensions::Cube => is_integer && count >= dimensions.axes,
        Rule::Position => is_integer && count == dimensions.axes + layer,
        Rule::Offset | Rule::Displacement => is_integer && count == dimensions.axes,
        Rule::Extent => is_integer && count == dimensions.extents + layer,
        _ => count == 4 && image.texel.is_none_or(|texel| texel == lane),
    }
}
