//! Checks and applies the execution modes that assembly gives to entry points.

use rspirv::spirv::ExecutionMode;

use super::Interface;
use super::assembly::stages_with_mode;
use super::entry::EntryChecker;
use crate::diagnostic::Error;
use crate::ir::{EntryPoint, FunctionId, Module};
use crate::source::Span;

pub struct Mode {
    pub function: FunctionId,
    pub mode: ExecutionMode,
    /// Those that are literals.
    pub operands: Vec<u32>,
    pub span: Span,
}

/// One mode for each group of modes that exclude one another.
pub fn mode_family(mode: ExecutionMode) -> ExecutionMode {
    use ExecutionMode::*;
    match mode {
        OriginLowerLeft => OriginUpperLeft,
        LocalSizeId => LocalSize,
        DepthLess | DepthUnchanged => DepthGreater,
        OutputLinesEXT | OutputTrianglesEXT | OutputLineStrip | OutputTriangleStrip => OutputPoints,
        Quads | Isolines | InputPoints | InputLines | InputLinesAdjacency | InputTrianglesAdjacency => Triangles,
        SpacingFractionalEven | SpacingFractionalOdd => SpacingEqual,
        VertexOrderCcw => VertexOrderCw,
        _ => mode,
    }
}

/// Checks the execution modes that assembly gives, and records them in the entry points or in `interface`.
pub fn apply_modes(module: &mut Module, interface: &mut Interface, modes: &[Mode]) -> Vec<Error> {
    let mut errors = Vec::new();
    for (index, given) in modes.iter().enumerate() {
        let entries = module.entry_points.iter().filter(|entry| entry.function == given.function);
        errors.extend(entries.filter_map(|entry| check_mode(module, entry, given, &modes[..index]).err()));
        match (given.mode, &given.operands[..]) {
            (ExecutionMode::LocalSize, &[x, y, z]) => resize(module, given.function, [x, y, z]),
            _ => interface.execution_modes.push((given.function, given.mode)),
        }
    }
    errors
}

fn check_mode(module: &Module, entry: &EntryPoint, given: &Mode, earlier: &[Mode]) -> Result<(), Error> {
    let Mode { mode, ref operands, span, .. } = *given;
    // The modes without known stages may be given once for each width of float.
    let Some(stages) = stages_with_mode(mode) else { return Ok(()) };
    EntryChecker::new(module, entry).require_stage(stages, span, || format!("the execution mode '{mode:?}'"))?;
    if operands.contains(&0)
        && matches!(mode, ExecutionMode::LocalSize | ExecutionMode::OutputVertices | ExecutionMode::OutputPrimitivesEXT)
    {
        return Err(Error::new(span, format!("each number of '{mode:?}' is at least 1")));
    }
    let mut rivals =
        earlier.iter().filter(|other| other.function == given.function && mode_family(other.mode) == mode_family(mode));
    match rivals.find(|other| (other.mode, &other.operands) != (mode, operands)) {
        Some(other) => Err(Error::new(
            span,
            format!("this '{mode:?}' contradicts an earlier '{:?}' of '{}'", other.mode, entry.name),
        )
        .note(other.span, "the other is here")),
        None => Ok(()),
    }
}

fn resize(module: &mut Module, function: FunctionId, new: [u32; 3]) {
    for entry in module.entry_points.iter_mut().filter(|entry| entry.function == function) {
        if let Some(size) = &mut entry.modes.workgroup {
            *size = new;
        }
    }
}
