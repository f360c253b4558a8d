//! The templates of inline assembly as statements, and the way from positions in them back to the source.

use crate::diagnostic::Error;
use crate::index::Table;
use crate::ir::{Template, TemplateId};
use crate::source::Span;
use crate::spirv::assemble::{AssemblyError, Statement, assemble};

/// Each template is parsed once, when the check of the interface first reaches it.
pub struct Templates<'t> {
    texts: &'t Table<TemplateId, Template>,
    parsed: Table<TemplateId, Option<ParsedTemplate<'t>>>,
}

#[derive(Clone)]
pub struct ParsedTemplate<'t> {
    source: &'t Template,
    pub statements: Vec<Statement<'t>>,
}

impl<'t> Templates<'t> {
    pub fn new(texts: &'t Table<TemplateId, Template>) -> Self {
        Self { texts, parsed: vec![None; texts.len()].into() }
    }

    /// `span` is that of an `asm` expression that has the template.
    pub fn parse(&mut self, id: TemplateId, span: Span) -> Result<&ParsedTemplate<'t>, Error> {
        if self.parsed[id].is_none() {
            let source = &self.texts[id];
            let splice = |name: &str| source.literals.iter().find(|(own, _)| own == name).map(|(_, text)| &text[..]);
            let statements = assemble(&source.text, splice).map_err(|error| locate(source, span, error))?;
            self.parsed[id] = Some(ParsedTemplate { source, statements });
        }
        Ok(self.get(id))
    }

    /// A template of a function that the program reaches.
    pub fn get(&self, id: TemplateId) -> &ParsedTemplate<'t> {
        self.parsed[id].as_ref().expect("the check of the interface parses what the program reaches")
    }
}

impl ParsedTemplate<'_> {
    /// An error of the assembler as one of the `asm` expression at `span`.
    pub fn locate(&self, span: Span, error: AssemblyError) -> Error {
        locate(self.source, span, error)
    }

    /// The word at an offset of the template, or `span` if the template is not a literal.
    pub fn span_at(&self, span: Span, offset: usize) -> Span {
        span_at(self.source, span, offset)
    }
}

fn locate(template: &Template, span: Span, error: AssemblyError) -> Error {
    let located = Error::new(span_at(template, span, error.offset), error.message);
    if !template.line_starts.is_empty() {
        return located;
    }
    let start = template.text[..error.offset].rfind('\n').map_or(0, |newline| newline + 1);
    let line = template.text[start..].lines().next().unwrap_or_default();
    located.help(format!("the line of the template is '{}'", line.trim()))
}

fn span_at(template: &Template, span: Span, offset: usize) -> Span {
    let (before, after) = template.text.split_at(offset);
    let Some(&line_start) = template.line_starts.get(before.matches('\n').count()) else { return span };
    let start = line_start + (offset - before.rfind('\n').map_or(0, |newline| newline + 1)) as u32;
    Span::new(start, start + after.find(char::is_whitespace).unwrap_or(after.len()) as u32)
}
