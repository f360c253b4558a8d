//! Parses the template of inline assembly, and maps positions in it back to the source.

use crate::diagnostic::Error;
use crate::ir::{Assembly, AssemblyInput};
use crate::source::Span;
use crate::spirv::assemble::{AssemblyError, Statement, assemble};

/// `span` is that of the whole `asm` expression.
pub fn parse(assembly: &Assembly, span: Span) -> Result<Vec<Statement<'_>>, Error> {
    let splice = |name: &str| match input(assembly, name)? {
        AssemblyInput::Literal(text) => Some(text.as_str()),
        _ => None,
    };
    assemble(&assembly.template, splice).map_err(|error| locate(assembly, span, error))
}

pub fn input<'a>(assembly: &'a Assembly, name: &str) -> Option<&'a AssemblyInput> {
    assembly.inputs.iter().find(|(own, _)| own == name).map(|(_, input)| input)
}

pub fn locate(assembly: &Assembly, span: Span, error: AssemblyError) -> Error {
    let located = Error::new(span_at(assembly, span, error.offset), error.message);
    if !assembly.line_starts.is_empty() {
        return located;
    }
    let start = assembly.template[..error.offset].rfind('\n').map_or(0, |newline| newline + 1);
    let line = assembly.template[start..].lines().next().unwrap_or_default();
    located.help(format!("the line of the template is '{}'", line.trim()))
}

/// The word at an offset of the template, or `span` if the template is not a literal.
pub fn span_at(assembly: &Assembly, span: Span, offset: usize) -> Span {
    let (before, after) = assembly.template.split_at(offset);
    let Some(&line_start) = assembly.line_starts.get(before.matches('\n').count()) else { return span };
    let start = line_start + (offset - before.rfind('\n').map_or(0, |newline| newline + 1)) as u32;
    Span::new(start, start + after.find(char::is_whitespace).unwrap_or(after.len()) as u32)
}
