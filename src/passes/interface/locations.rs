//! The locations that an entry point's inputs and outputs take, no part of which two may share.

use std::ops::Range;

use crate::diagnostic::Error;
use crate::gpu::Qualifier;
use crate::ir::{Decoration, Global, Module, Scalar, Shape, Type};
use crate::named::Named;

/// How many words one location has.
const COMPONENTS: u32 = 4;

#[derive(Default)]
pub struct Locations<'m>(Vec<Claim<'m>>);

struct Claim<'m> {
    global: &'m Global,
    locations: Range<u64>,
    /// The same in each of those.
    components: Range<u32>,
    lane: Option<Scalar>,
}

impl<'m> Locations<'m> {
    /// `item` is the type for one vertex or primitive.
    pub fn claim(&mut self, module: &Module, global: &'m Global, item: Type) -> Result<(), Error> {
        let own = Claim::new(module, global, item)?;
        self.0.iter().try_for_each(|other| own.check_against(other))?;
        self.0.push(own);
        Ok(())
    }
}

impl<'m> Claim<'m> {
    fn new(module: &Module, global: &'m Global, item: Type) -> Result<Self, Error> {
        let name = &global.name;
        let Some(Decoration::Location(first) | Decoration::Flat(first)) = global.decoration else {
            let message =
                format!("the {} '{name}' has no location, and no built-in has that name", global.space.name());
            let error = Error::new(global.span, message);
            return Err(error.help("declare it with '@extern' and '.decoration = .{ .location = 0 }'"));
        };
        let count = location_count(module, item).ok_or_else(|| {
            let ty = module.type_name(global.ty);
            Error::new(global.span, format!("'{name}' has the type '{ty}', which cannot pass between stages"))
                .help("use integers of up to 64 bits and floats, alone or in vectors, arrays and structs")
        })?;
        if global.qualifiers.number(Qualifier::Index).is_some_and(|index| index > 1) {
            return Err(Error::new(global.span, format!("the index of '{name}' is neither 0 nor 1")));
        }
        let element = module.innermost_element(item);
        let (locations, components) = (u64::from(first)..u64::from(first) + count, components(global, element)?);
        Ok(Self { global, locations, components, lane: element.lane() })
    }

    fn check_against(&self, other: &Self) -> Result<(), Error> {
        let interface = |global: &Global| (global.space, global.qualifiers.number(Qualifier::Index).unwrap_or(0));
        if interface(self.global) != interface(other.global) || !overlap(&self.locations, &other.locations) {
            return Ok(());
        }
        let interpolation = |global: &Global| {
            let kinds: Vec<_> = global.qualifiers.filter(|row| row.is_interpolation).iter().collect();
            (kinds, matches!(global.decoration, Some(Decoration::Flat(_))))
        };
        let help = if overlap(&self.components, &other.components) {
            format!("the location after it is {}", other.locations.end)
        } else if (self.lane, interpolation(self.global)) != (other.lane, interpolation(other.global)) {
            "the components of one location need one type of number, and one interpolation".into()
        } else {
            return Ok(());
        };
        let (name, others, shared) =
            (&self.global.name, &other.global.name, self.locations.start.max(other.locations.start));
        Err(Error::new(self.global.span, format!("'{name}' and '{others}' both use location {shared}"))
            .note(other.global.span, format!("'{others}' is declared here"))
            .help(help))
    }
}

fn overlap<T: PartialOrd>(one: &Range<T>, other: &Range<T>) -> bool {
    one.start < other.end && other.start < one.end
}

/// The words of each of its locations that a variable takes, if it is an `element` or an array of them.
fn components(global: &Global, element: Type) -> Result<Range<u32>, Error> {
    let lanes = if let Type::Vector(_, lanes) = element { lanes } else { 1 };
    let width = element.lane().filter(|_| element.is_native()).map(|lane| u32::from(lane.bits().div_ceil(32)));
    match (global.qualifiers.number(Qualifier::Component), width) {
        (None, _) => Ok(0..width.map_or(COMPONENTS, |width| width * lanes)),
        (Some(first), Some(width)) if first % width == 0 && first.saturating_add(width * lanes) <= COMPONENTS => {
            Ok(first..first + width * lanes)
        }
        (Some(first), _) => {
            Err(Error::new(global.span, format!("'{}' cannot start at component {first}", global.name)).help(
                "a number or a vector must fit in the four words of its location, and 64 bits start at an even one",
            ))
        }
    }
}

fn location_count(module: &Module, ty: Type) -> Option<u64> {
    let layout = module.layout(ty);
    match (ty.lane(), module.shape(ty)) {
        _ if layout.has_pointer || layout.has_union || layout.has_opaque => None,
        (Some(Scalar::Bool | Scalar::Int { bits: 65.., .. }), _) => None,
        _ if ty.is_native() => Some(layout.size.div_ceil(16)),
        (_, Shape::Sequence { element, length, .. }) => location_count(module, element)?.checked_mul(length.into()),
        (_, Shape::Record(members)) => members.iter().map(|member| location_count(module, member.ty)).sum(),
        (_, Shape::Atom) => None,
    }
}
