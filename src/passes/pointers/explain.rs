//! What `--explain` says of the variables whose homes cost something.

use super::placement::{Variable, Variables};
use crate::diagnostic::Error;
use crate::ir::{Module, Scalar, Space, Type};
use crate::passes::Options;

/// The variables have their homes.
pub fn explain_homes(module: &Module, variables: &Variables, options: &Options) -> Vec<Error> {
    let notes = |variable| [fallback(variable), group(variable), width(module, variable, options)];
    variables.values().filter(|_| options.explain).flat_map(notes).flatten().collect()
}

fn subject(variable: &Variable) -> String {
    if variable.name.is_empty() { "this value".into() } else { format!("'{}'", variable.name) }
}

fn fallback(variable: &Variable) -> Option<Error> {
    let cause = variable.fallback?;
    let message = format!("{} lives in private memory, which is slower than registers", subject(variable));
    let reason = if variable.has_many_flags {
        "it is indexed here, and the program indexes more bools than a GPU has registers for"
    } else {
        "its address cannot be followed past here"
    };
    Some(Error::new(variable.span, message).note(cause, reason))
}

fn group(variable: &Variable) -> Option<Error> {
    let cause = variable.group.and(variable.escape)?;
    let message = format!("{} shares an array with others of its type, which a pointer indexes", subject(variable));
    Some(Error::new(variable.span, message).note(cause, "its address cannot be followed past here"))
}

fn width(module: &Module, variable: &Variable, options: &Options) -> Option<Error> {
    let is_widened = |part: Type| match part.lane() {
        Some(lane @ Scalar::Int { .. }) => lane.size() < 4 && !options.keeps_narrow(module, variable.space, lane),
        _ => false,
    };
    let is_aggregate = variable.space == Space::Workgroup && !options.is_opencl() && !variable.ty.is_native();
    (is_aggregate && module.has_part(module.globals[variable.home?.0].ty, &is_widened)).then(|| {
        let message = format!("each small integer of {} takes 32 bits of workgroup memory", subject(variable));
        Error::new(variable.span, message)
            .help("'+int8' and '+int16' keep their sizes, if the host enables shaderInt8 and shaderInt16")
    })
}
