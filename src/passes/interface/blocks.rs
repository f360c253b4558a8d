//! Checks that Zig's offsets in a buffer obey the target's layout rule.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::{Error, Note};
use crate::ir::{BUFFER_STRIDE, Definition, Global, Member, Module, Shape, Space, Type};
use crate::named::Named;
use crate::passes::Options;
use crate::source::Span;
use crate::target::BlockLayout;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Rule {
    Std140,
    Std430,
    Scalar,
}

/// Checks a buffer, and what its physical pointers lead to. Reports the first fault.
pub fn check_layout(module: &Module, global: &Global, options: &Options) -> Result<(), Error> {
    let mut checker = Checker { module, options, global, seen: FxHashSet::default() };
    let block = module.buffer_array(global).map_or(global.ty, |(block, _)| block);
    checker.check_type(block, checker.rule(global.space), &global.name, global.span)
}

/// Zig has no vector of 12 bytes, and std140 no array of three words. So a uniform buffer holds such an array as a vector.
pub fn find_vectors_in_uniforms(module: &mut Module, options: &Options) {
    let mut known = FxHashMap::default();
    for id in module.globals.ids() {
        if module.globals[id].space == Space::Uniform && options.layout == BlockLayout::Standard {
            module.globals[id].ty = with_vectors(module, module.globals[id].ty, &mut known);
        }
    }
}

/// A type with the same offsets. It is the same type if it has no such array.
fn with_vectors(module: &mut Module, ty: Type, known: &mut FxHashMap<Type, Type>) -> Type {
    let (Some(old), None) = (module.definition(ty).cloned(), known.get(&ty)) else {
        return known.get(&ty).copied().unwrap_or(ty);
    };
    let mut new = old.clone();
    match &mut new {
        &mut Definition::Array { element: Type::Scalar(lane), length: 3, .. } if lane.bits() == 32 => {
            return Type::Vector(lane, 3);
        }
        Definition::Array { element, .. } | Definition::RuntimeArray { element, .. } => {
            *element = with_vectors(module, *element, known);
        }
        Definition::Struct(record) => {
            record.members.iter_mut().for_each(|member| member.ty = with_vectors(module, member.ty, known));
        }
        Definition::Union { .. } | Definition::Opaque(_) => {}
    }
    *known.entry(ty).or_insert(if new == old { ty } else { module.define(new) })
}

struct Checker<'m> {
    module: &'m Module,
    options: &'m Options<'m>,
    global: &'m Global,
    seen: FxHashSet<(Type, Rule)>,
}

impl Checker<'_> {
    fn rule(&self, space: Space) -> Rule {
        match self.options.layout {
            BlockLayout::Standard if space == Space::Uniform => Rule::Std140,
            BlockLayout::Standard | BlockLayout::Std430 => Rule::Std430,
            BlockLayout::Scalar => Rule::Scalar,
        }
    }

    fn alignment(&self, ty: Type, rule: Rule) -> u64 {
        let inner = match self.module.shape(ty) {
            Shape::Atom => return self.module.size_of(ty),
            Shape::Sequence { stride, .. } if ty.is_native() && rule == Rule::Scalar => return stride,
            Shape::Sequence { .. } if ty.is_native() => return self.module.size_of(ty).next_power_of_two(),
            Shape::Sequence { element, .. } => self.alignment(element, rule),
            Shape::Record(members) => members.iter().map(|member| self.alignment(member.ty, rule)).max().unwrap_or(1),
        };
        if rule == Rule::Std140 { inner.max(16) } else { inner }
    }

    /// `name` and `span` are those of the user's innermost field or variable that holds the type.
    fn check_type(&mut self, ty: Type, rule: Rule, name: &str, span: Span) -> Result<(), Error> {
        if !self.seen.insert((ty, rule)) {
            return Ok(());
        }
        match (ty, self.module.shape(ty)) {
            (Type::Pointer(Space::PhysicalStorageBuffer, pointee), _) => pointee.map_or(Ok(()), |pointee| {
                self.check_type(self.module.pointees[pointee], self.rule(Space::PhysicalStorageBuffer), name, span)
            }),
            (Type::Pointer(space, _), _) => {
                let error =
                    Error::new(span, format!("'{name}' is a '{}' pointer, which a buffer cannot hold", space.name()));
                Err(self
                    .in_buffer(error)
                    .help("store an index, or use 'addrspace(.physical_storage_buffer)' on spirv64-vulkan"))
            }
            (_, Shape::Sequence { stride: BUFFER_STRIDE, .. }) => {
                Err(self.in_buffer(Error::new(span, format!("each item of '{name}' ends in a runtime array"))))
            }
            (_, Shape::Sequence { element, stride, .. }) if !ty.is_native() => {
                let fits = |rule| stride % self.alignment(ty, rule) == 0;
                if !fits(rule) {
                    let needed = self.alignment(ty, rule);
                    let problem = format!("the elements of '{name}' are {stride} bytes apart");
                    let fix =
                        Note::advice(format!("use elements of {needed} bytes, such as vectors or a padded struct"));
                    return Err(self.violation(span, &problem, needed, rule, fix, fits));
                }
                self.check_type(element, rule, name, span)
            }
            (_, Shape::Record(members)) => members.iter().try_for_each(|member| {
                let is_written = member.span != Span::default();
                let (name, span) = if is_written { (member.name.as_str(), member.span) } else { (name, span) };
                self.check_type(member.ty, rule, name, span)?;
                self.check_member(members, member, rule, span)
            }),
            _ => Ok(()),
        }
    }

    fn check_member(&self, members: &[Member], member: &Member, rule: Rule, span: Span) -> Result<(), Error> {
        let previous = members.iter().filter(|other| other.offset < member.offset).max_by_key(|other| other.offset);
        // Nothing may start in the padding that rounds a struct or an array up to its alignment.
        let needed = |rule| {
            let own = self.alignment(member.ty, rule);
            let padded =
                previous.filter(|previous| !previous.ty.is_native() && rule != Rule::Scalar).filter(|previous| {
                    member.offset
                        < (previous.offset + self.module.size_of(previous.ty))
                            .next_multiple_of(self.alignment(previous.ty, rule))
                });
            padded.map_or(own, |previous| own.max(self.alignment(previous.ty, rule)))
        };
        let fits = |rule| member.offset.is_multiple_of(needed(rule));
        if fits(rule) {
            return Ok(());
        }
        let problem = format!("'{}' is at offset {}", member.name, member.offset);
        let alignment = format!("align({})", needed(rule));
        let fix = Note::advice(format!("declare the field with '{alignment}', or reorder the fields"));
        let fix = fix.replacing(member.span.end, "", &format!(" {alignment}"));
        Err(self.violation(span, &problem, needed(rule), rule, fix, fits))
    }

    fn violation(
        &self,
        span: Span,
        problem: &str,
        needed: u64,
        rule: Rule,
        fix: Note,
        fits: impl Fn(Rule) -> bool,
    ) -> Error {
        let name = |rule| match rule {
            Rule::Std140 => "std140",
            Rule::Std430 => "std430",
            Rule::Scalar => "scalar",
        };
        let error = Error::new(span, format!("{problem}, but the {} layout needs a multiple of {needed}", name(rule)));
        let error = self.in_buffer(error).with([fix]);
        match [Rule::Std430, Rule::Scalar].into_iter().find(|&rule| fits(rule)) {
            Some(Rule::Std430) => {
                error.help("or use a storage buffer, or pass '--layout std430' if the device allows it")
            }
            Some(relaxed) => error.help(format!("or pass '--layout {}' if the device allows it", name(relaxed))),
            None => error,
        }
    }

    fn in_buffer(&self, error: Error) -> Error {
        error.note(
            self.global.span,
            format!("it is part of the '{}' block '{}'", self.global.space.name(), self.global.name),
        )
    }
}
