//! What an editor asks of the compiler, in terms of files and byte offsets.
//!
//! Each question is a fresh analysis, so nothing is kept that could go stale or grow.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use bumpalo::Bump;

use crate::driver::{self, Compilation};
use crate::options::Options;
use crate::report::{Diagnostic, Severity};
pub use crate::sema::MemberKind;
use crate::sema::{self, Analysis};
use crate::source::{SourceMap, SourceProvider, Span};
use crate::syntax::ast::{Container, ContainerKind, DeclarationKind, NodeKind};
use crate::syntax::{self, Builtin};

/// A file that is being edited, and the program through which it is seen.
pub struct View<'a> {
    pub options: &'a Options,
    pub provider: &'a dyn SourceProvider,
    pub file: &'a Path,
    /// Ends the analysis early. Its result is then meaningless.
    pub cancel: &'a AtomicBool,
}

/// What is at a place in a file.
#[derive(Default)]
pub struct Answer {
    /// The name's bytes, and Markdown about it.
    pub hover: Option<(Range<usize>, String)>,
    pub definition: Option<Definition>,
    pub completions: Vec<Completion>,
}

pub struct Definition {
    pub path: PathBuf,
    /// Whether the file is part of the compiler, and not on disk.
    pub is_embedded: bool,
    pub text: String,
    pub range: Range<usize>,
}

pub struct Completion {
    pub name: String,
    pub kind: MemberKind,
    pub documentation: String,
}

pub struct Symbol {
    pub name: String,
    pub kind: SymbolKind,
    pub whole: Range<usize>,
    pub name_range: Range<usize>,
    pub children: Vec<Symbol>,
}

#[derive(Clone, Copy)]
pub enum SymbolKind {
    Member(MemberKind),
    Record,
    Enum,
}

impl View<'_> {
    /// What `zspv build` would report. For a program without an entry point, also what is wrong in the rest of the file.
    pub fn check(&self) -> Compilation {
        self.analyze(None, |analysis, sources| {
            let mut compilation = Compilation { files: analysis.files, ..Compilation::default() };
            let mut errors = analysis.errors;
            let has_entry_point = !analysis.module.entry_points.is_empty();
            if errors.is_empty() {
                errors = driver::back_end(analysis.module, sources, self.options, false, &mut compilation)
                    .err()
                    .unwrap_or_default();
            }
            // A file that is shared with the host may well use what no GPU has.
            errors
                .extend(analysis.unused_errors.into_iter().filter(|error| !has_entry_point && !error.is_unsupported()));
            if errors.is_empty() {
                compilation.warn(Diagnostic::from_warnings(analysis.warnings, sources), self.options.warnings);
                compilation.check_stages(self.options, sources);
            } else {
                compilation.diagnostics = Diagnostic::from_errors(errors, sources);
            }
            Compilation { module: None, ..compilation }
        })
        .unwrap_or_else(|diagnostics| Compilation { diagnostics, ..Compilation::default() })
    }

    pub fn inspect(&self, offset: usize) -> Answer {
        let answer = |Analysis { insight, .. }, sources: &SourceMap| {
            let documentation = insight.definition.map(|span| doc_comment(sources, span)).unwrap_or_default();
            let hover = insight.description.and_then(|(span, source)| {
                let details: String = insight.details.iter().map(|line| format!("- {line}\n")).collect();
                Some((
                    local_range(sources, span)?,
                    format!("```zig\n{source}\n```\n\n{documentation}\n\n{details}").trim_end().into(),
                ))
            });
            let definition = insight.definition.and_then(|span| {
                let file = sources.file(span.start)?;
                Some(Definition {
                    path: file.path.clone(),
                    is_embedded: sources.is_embedded(span),
                    text: file.text.to_string(),
                    range: local_range(sources, span)?,
                })
            });
            let completions = insight.candidates.into_iter().map(|candidate| Completion {
                documentation: doc_comment(sources, candidate.span),
                name: candidate.name,
                kind: candidate.kind,
            });
            Answer { hover, definition, completions: completions.collect() }
        };
        self.analyze(Some(offset as u32), answer).unwrap_or_default()
    }

    fn analyze<T>(
        &self,
        cursor: Option<u32>,
        finish: impl FnOnce(Analysis, &SourceMap) -> T,
    ) -> Result<T, Vec<Diagnostic>> {
        let modules = driver::module_specs(self.options).map_err(|message| vec![Diagnostic::general(message)])?;
        let file = self.provider.identity(self.file).unwrap_or_else(|_| self.file.into());
        let request = sema::Request {
            cancel: Some(self.cancel),
            ..driver::request(self.options, &modules, self.provider, sema::Goal::Edit { file, cursor })
        };
        let mut sources = SourceMap::default();
        let result = driver::guarded(|| {
            let analysis = sema::analyze(&mut sources, &request);
            finish(analysis, &sources)
        });
        result.map_err(|bug| vec![Diagnostic::new(Severity::Bug, bug, &sources)])
    }
}

fn local_range(sources: &SourceMap, span: Span) -> Option<Range<usize>> {
    let base = sources.file(span.start)?.base;
    Some((span.start - base) as usize..(span.end - base) as usize)
}

/// The `///` lines right above the line on which `span` starts.
fn doc_comment(sources: &SourceMap, span: Span) -> String {
    let Some(file) = sources.file(span.start) else { return String::new() };
    let before = file.text[..(span.start - file.base) as usize].rsplit('\n').skip(1);
    let mut lines: Vec<_> = before
        .map_while(|line| line.trim().strip_prefix("///"))
        .map(|line| line.strip_prefix(' ').unwrap_or(line))
        .collect();
    lines.reverse();
    lines.join("\n")
}

/// The names that may follow `@`.
pub fn builtin_names() -> impl Iterator<Item = &'static str> {
    Builtin::ALL.iter().map(|builtin| builtin.name())
}

/// The declarations and fields of a file. This needs no analysis, so it works whatever errors there are.
pub fn symbols(text: &str) -> Vec<Symbol> {
    driver::guarded(|| container_symbols(syntax::parse(&Bump::new(), text, 1, &mut Vec::new()).root))
        .unwrap_or_default()
}

fn container_symbols(container: &Container) -> Vec<Symbol> {
    let range = |span: Span| span.start as usize - 1..span.end as usize - 1;
    let symbol = |name: syntax::ast::Name, kind, whole, children| Symbol {
        name: name.text.into(),
        kind,
        whole: range(whole),
        name_range: range(name.span),
        children,
    };
    let field_kind = if container.kind == ContainerKind::Enum { MemberKind::Variant } else { MemberKind::Field };
    let fields = container
        .fields
        .iter()
        .filter_map(|field| Some(symbol(field.name?, SymbolKind::Member(field_kind), field.span, Vec::new())));
    let declarations = container.declarations.iter().filter_map(|declaration| {
        let (kind, children) = match declaration.kind {
            DeclarationKind::Variable(variable) => match variable.value.map(|value| value.kind) {
                Some(NodeKind::Container(inner)) => (
                    if inner.kind == ContainerKind::Enum { SymbolKind::Enum } else { SymbolKind::Record },
                    container_symbols(inner),
                ),
                _ => (
                    SymbolKind::Member(if variable.is_const { MemberKind::Constant } else { MemberKind::Variable }),
                    Vec::new(),
                ),
            },
            _ => (SymbolKind::Member(MemberKind::Function), Vec::new()),
        };
        Some(symbol(declaration.name()?, kind, declaration.span, children))
    });
    let mut symbols: Vec<_> = fields.chain(declarations).collect();
    symbols.sort_by_key(|symbol| symbol.whole.start);
    symbols
}

/// A name as source text: a keyword, or whatever else is not a plain identifier, needs `@"..."`.
pub fn identifier(name: &str) -> String {
    let (arena, mut errors) = (Bump::new(), Vec::new());
    let text = format!("const a = b.{name};");
    let is_plain = name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    if is_plain {
        syntax::parse(&arena, &text, 1, &mut errors);
    }
    if is_plain && errors.is_empty() { name.into() } else { format!("@\"{}\"", name.as_bytes().escape_ascii()) }
}
