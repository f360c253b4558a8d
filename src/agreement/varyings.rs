//! Whether one stage writes what the next one reads.

use super::Stage;
use super::origins::Slot;
use crate::report::Diagnostic;
use crate::spirv::reflect::{ScalarKind, TypeIndex, TypeKind, Varying};

/// No device has this many locations, so the rest of a larger varying is not compared.
const MAX_PIECES: usize = 256;
/// Nor are the parts of a type that is made of more than this many.
const MAX_STEPS: usize = 4096;

/// A number or a vector within a varying.
#[derive(Clone, Copy, PartialEq)]
struct Piece {
    /// Counted in components, of which a location has four.
    start: u64,
    lanes: u32,
    lane: (ScalarKind, u32),
}

impl Piece {
    /// A lane of 64 bits takes two components.
    fn end(self) -> u64 {
        self.start + u64::from(self.lanes) * u64::from(self.lane.1.div_ceil(32))
    }
}

/// A warning for each input of `consumer` that `producer` does not give as it is declared.
pub fn disagreements(producer: &Stage, consumer: &Stage) -> Vec<Diagnostic> {
    let outputs = producer.usage.outputs.iter();
    let written: Vec<_> =
        outputs.flat_map(|output| pieces(producer, output).into_iter().map(move |piece| (piece, output))).collect();
    let check = |input: &Varying, piece: Piece| {
        let Some(&(given, output)) =
            written.iter().find(|(given, _)| given.start < piece.end() && piece.start < given.end())
        else {
            return Some(missing(producer, consumer, input, piece));
        };
        // SPIR-V 1.6 needs Vulkan 1.3, which lets a stage leave the last lanes unread.
        let may_be_shorter = consumer.unit.module.version.minor() >= 6;
        let fits =
            given == piece || (may_be_shorter && Piece { lanes: given.lanes.min(piece.lanes), ..given } == piece);
        (!fits || rate(output) != rate(input)).then(|| mismatch((producer, output), (consumer, input), piece))
    };
    let inputs = consumer.usage.inputs.iter();
    inputs.filter_map(|input| pieces(consumer, input).into_iter().find_map(|piece| check(input, piece))).collect()
}

fn missing(producer: &Stage, consumer: &Stage, input: &Varying, piece: Piece) -> Diagnostic {
    let mention = consumer.mention(&input.variable, Slot::Input(input.location));
    let (name, reader, writer) = (&mention.name, consumer.describe(), producer.describe());
    let message = format!("{reader} reads {name} at {}, which {writer} does not write", place(piece));
    mention.warn(message, "its value is undefined; write an output there, or correct the location", &producer.itself())
}

fn mismatch((producer, output): (&Stage, &Varying), (consumer, input): (&Stage, &Varying), piece: Piece) -> Diagnostic {
    let own = consumer.mention(&input.variable, Slot::Input(input.location));
    let other = producer.mention(&output.variable, Slot::Output(output.location));
    let [wanted, given] = [(consumer, input), (producer, output)].map(|(stage, varying)| {
        let start = if first_component(input) == first_component(output) {
            String::new()
        } else {
            format!(" from {}", place(Piece { start: first_component(varying), ..piece }))
        };
        format!("'{}'{}{start}", stage.ty(varying.variable.ty).name, rate(varying))
    });
    let (reader, writer) = (consumer.describe(), producer.describe());
    let message = format!(
        "at {}, {reader} reads {} as {wanted}, but {writer} writes {} as {given}",
        place(piece),
        own.name,
        other.name
    );
    own.warn(message, "stages are matched by location, and must declare the same there", &other)
}

fn rate(varying: &Varying) -> &'static str {
    match varying {
        Varying { is_patch: true, .. } => " for each patch",
        Varying { is_per_primitive: true, .. } => " for each primitive",
        _ => "",
    }
}

fn place(piece: Piece) -> String {
    match (piece.start / 4, piece.start % 4) {
        (location, 0) => format!("location {location}"),
        (location, component) => format!("component {component} of location {location}"),
    }
}

fn first_component(varying: &Varying) -> u64 {
    4 * u64::from(varying.location) + u64::from(varying.component)
}

/// Each piece starts a location of its own, at the varying's component.
fn pieces(stage: &Stage, varying: &Varying) -> Vec<Piece> {
    let (mut pieces, mut start) = (Vec::new(), first_component(varying));
    for (lanes, lane) in vectors(stage, varying.variable.ty) {
        let piece = Piece { start, lanes, lane };
        start = piece.end().next_multiple_of(4) + u64::from(varying.component);
        pieces.push(piece);
    }
    pieces
}

/// The numbers and the vectors that a type is made of, in order: how many lanes each has, and of which type. A runtime
/// array counts as one item.
pub fn vectors(stage: &Stage, ty: TypeIndex) -> Vec<(u32, (ScalarKind, u32))> {
    let (mut found, mut pending) = (Vec::new(), vec![ty]);
    for _ in 0..MAX_STEPS {
        let Some(ty) = pending.pop().filter(|_| found.len() < MAX_PIECES) else { break };
        let mut repeat = |item, count: u32| pending.extend(std::iter::repeat_n(item, MAX_PIECES.min(count as usize)));
        match stage.ty(ty).kind {
            TypeKind::Scalar { kind, bits } => found.push((1, (kind, bits))),
            TypeKind::Vector { element, length } => {
                if let TypeKind::Scalar { kind, bits } = stage.ty(element).kind {
                    found.push((length, (kind, bits)));
                }
            }
            TypeKind::Matrix { column, columns } => repeat(column, columns),
            TypeKind::Array { element, length, .. } => repeat(element, length.unwrap_or(1)),
            TypeKind::Struct { ref members } => {
                pending.extend(members.iter().take(MAX_PIECES).rev().map(|member| member.ty))
            }
            _ => {}
        }
    }
    found
}
