//! The size of each entry point's workgroups, which the host may be allowed to choose.

use rspirv::spirv::{BuiltIn, ExecutionMode};

use super::Interface;
use super::survey::{Use, Uses};
use crate::diagnostic::Error;
use crate::gpu::Stage;
use crate::ir::{EntryPoint, Export, GlobalId, Module};
use crate::passes::{CallGraph, Options};
use crate::source::Span;

/// A size that the host may replace, through three specialization constants in a row.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct SpecializedSize {
    pub default: [u32; 3],
    pub first_id: u32,
}

impl SpecializedSize {
    /// Whether the target gives such a size to one entry point, and not to the whole module.
    pub fn is_per_entry_point(options: &Options) -> bool {
        options.target.minor_version >= version_with_size_ids(options)
    }
}

/// The first minor version of SPIR-V in which the API is sure to take `LocalSizeId`.
fn version_with_size_ids(options: &Options) -> u8 {
    if options.is_opencl() { 2 } else { 6 }
}

/// Records that an entry point reaches a request for a size, at `span`.
pub fn request(
    entry: &EntryPoint,
    known: &mut Option<(SpecializedSize, Span)>,
    size: SpecializedSize,
    span: Span,
) -> Result<(), Error> {
    // Another stage only reads the constants.
    if entry.modes.workgroup.is_none() {
        return Ok(());
    }
    let (first, first_span) = *known.get_or_insert((size, span));
    if first == size {
        return Ok(());
    }
    Err(Error::new(span, format!("this gives the workgroups of '{}' a second size", entry.name))
        .note(first_span, "the first is here")
        .help("use the same ids and defaults in both"))
}

/// Follows the check of every entry point.
pub fn check_sizes(module: &Module, interface: &Interface, options: &Options) -> Vec<Error> {
    let own = (0..module.entry_points.len()).filter_map(|index| check_size(module, interface, index).err());
    let shared = if SpecializedSize::is_per_entry_point(options) { None } else { clash(module, interface, options) };
    own.chain(shared).collect()
}

/// A size belongs to an entry point, and linking cannot carry one from an exported function to its callers.
pub fn check_exports(module: &Module, calls: &CallGraph, uses: &Uses) -> Vec<Error> {
    let check = |export: &Export| {
        let mut reached = calls.reached_from(export.function).into_iter().flat_map(|function| &uses[function]);
        let &(_, span) = reached.find(|(used, _)| matches!(used, Use::WorkgroupSize(_)))?;
        let error = Error::new(span, format!("the export '{}' cannot size the workgroups of its callers", export.name));
        Some(error.note(export.span, "it is exported here").help("make the call in the entry point's own module"))
    };
    module.exports.iter().filter_map(check).collect()
}

fn check_size(module: &Module, interface: &Interface, index: usize) -> Result<(), Error> {
    let (entry, specialized) = (&module.entry_points[index], interface.specialized_sizes[index]);
    let Some(fixed) = entry.modes.workgroup else { return Ok(()) };
    let (size, span) = specialized.map_or((fixed, entry.span), |(size, span)| (size.default, span));
    if specialized.is_some() && size.contains(&0) {
        return Err(Error::new(span, "each dimension of a workgroup must be at least 1"));
    }
    if size.into_iter().try_fold(1, u32::checked_mul).is_none() {
        let message = format!("a workgroup of '{}' has more invocations than 32 bits can count", entry.name);
        return Err(Error::new(span, message).help("devices allow about 1024; dispatch more workgroups instead"));
    }
    let is_size = |id: &GlobalId| interface.built_ins.get(id).is_some_and(|own| own.built_in == BuiltIn::WorkgroupSize);
    let is_read = entry.stage != Stage::Kernel && interface.globals[index].iter().any(is_size);
    if interface.execution_modes.contains(&(entry.function, ExecutionMode::LocalSizeId))
        && (specialized.is_some() || is_read)
    {
        let message = format!("assembly gives '{}' a 'LocalSizeId', whose size the program cannot read", entry.name);
        return Err(Error::new(span, message).help("let 'specWorkgroupSize' alone set the size"));
    }
    Ok(())
}

/// Where one size applies to the whole module, all the entry points with workgroups must ask for it.
fn clash(module: &Module, interface: &Interface, options: &Options) -> Option<Error> {
    let mut entries = module.entry_points.iter().zip(&interface.specialized_sizes);
    let (owner, (size, span)) = entries.clone().find_map(|(entry, &size)| Some((entry, size?)))?;
    let (other, _) =
        entries.find(|(entry, own)| entry.modes.workgroup.is_some() && own.is_none_or(|(own, _)| own != size))?;
    let version = version_with_size_ids(options);
    let message = format!(
        "before SPIR-V 1.{version}, this size for the workgroups of '{}' would also be that of '{}'",
        owner.name, other.name
    );
    Some(
        Error::new(span, message)
            .note(other.span, format!("'{}' has a size of its own", other.name))
            .help(format!("add '+v1_{version}' to '-mcpu', build the two apart, or make the same call in both")),
    )
}
