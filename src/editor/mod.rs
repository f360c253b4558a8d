//! What an editor asks of the compiler, in terms of files and byte offsets.
//!
//! Each question is a fresh analysis, so nothing is kept that could go stale or grow.

mod annotations;
mod completion;
mod names;
mod signatures;
mod symbols;

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

pub use self::completion::{Completion, CompletionKind};
pub use self::names::{Place, Target, Uses};
pub use self::symbols::{Symbol, count_syntax_errors, symbols};
use crate::driver::{self, Compilation};
use crate::options::Options;
use crate::report::{Diagnostic, Severity};
pub use crate::resolve::NameKind;
pub use crate::sema::HintKind;
use crate::sema::{self, Analysis, Coverage, Inspector, Request};
use crate::source::{SourceMap, SourceProvider, Span};
use crate::syntax::{self, Word};

/// A file that is being edited, and the program through which it is seen.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub options: &'a Options,
    pub provider: &'a dyn SourceProvider,
    /// Its identity.
    pub file: &'a Path,
    /// Ends the analysis early. Its result is then meaningless.
    pub cancel: &'a AtomicBool,
}

/// The files of a provider, with other texts for some. Those are named by their identities.
pub struct Edited<'a> {
    pub provider: &'a dyn SourceProvider,
    pub texts: &'a [(PathBuf, String)],
}

impl SourceProvider for Edited<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let identity = self.identity(path)?;
        match self.texts.iter().find(|edited| edited.0 == identity) {
            Some((_, text)) => Ok(text.clone().into()),
            None => self.provider.read(path),
        }
    }

    fn identity(&self, path: &Path) -> io::Result<PathBuf> {
        self.provider.identity(path)
    }
}

/// The edited file after its analysis.
struct Indexed<'i, 'q, 'a> {
    inspector: &'i mut Inspector<'q, 'a>,
    text: &'i str,
    base: u32,
    /// Those that the index covers.
    words: &'i [Word<'i>],
}

impl<'i> Indexed<'i, '_, '_> {
    /// The word that an offset is in, or at the end of.
    fn word_at(&self, offset: usize) -> Option<&'i Word<'i>> {
        let offset = self.base + offset as u32;
        self.words[..self.words.partition_point(|word| word.span.start <= offset)]
            .last()
            .filter(|word| offset <= word.span.end)
    }

    fn range(&self, span: Span) -> Range<usize> {
        (span.start - self.base) as usize..(span.end - self.base) as usize
    }

    /// The first doc comment that is right above the line on which one of some spans starts.
    fn documentation(&self, spans: &[Span]) -> String {
        let mut comments = spans.iter().filter_map(|&span| doc_comment(self.inspector.sources(), span));
        comments.next().unwrap_or_default()
    }
}

fn doc_comment(sources: &SourceMap, span: Span) -> Option<String> {
    let file = sources.file(span.start)?;
    let mut before = file.text[..(span.start - file.base) as usize].rsplit('\n');
    // A parameter or a field on the line of its container does not share that one's comment.
    before.next().filter(|start| !start.contains(['(', '{']))?;
    let mut lines: Vec<_> = before
        .map_while(|line| line.trim().strip_prefix("///"))
        .map(|line| line.strip_prefix(' ').unwrap_or(line))
        .collect();
    lines.reverse();
    (!lines.is_empty()).then(|| lines.join("\n"))
}

impl View<'_> {
    /// What `zspv build` would report. For a program without an entry point, also what is wrong in the rest of the file.
    pub fn check(&self) -> Compilation {
        self.run(None, |sources, request| self.finish_check(sema::analyze(sources, request), sources))
            .unwrap_or_else(|bug| Compilation { diagnostics: vec![*bug], ..Compilation::default() })
    }

    fn finish_check(&self, analysis: Analysis, sources: &SourceMap) -> Compilation {
        let mut compilation = Compilation { files: analysis.files, ..Compilation::default() };
        let mut errors = analysis.errors;
        let has_entry_point = !analysis.module.entry_points.is_empty();
        if errors.is_empty() {
            errors = driver::back_end(analysis.module, sources, self.options, false, &mut compilation)
                .err()
                .unwrap_or_default();
        }
        // A file that is shared with the host may well use what no GPU has.
        errors.extend(analysis.unused_errors.into_iter().filter(|error| !has_entry_point && !error.is_unsupported()));
        if errors.is_empty() {
            compilation.warn(Diagnostic::from_warnings(analysis.warnings, sources), self.options.warnings);
            compilation.check_stages(self.options, sources);
        } else {
            compilation.diagnostics = Diagnostic::from_errors(errors, sources);
        }
        Compilation { module: None, ..compilation }
    }

    /// `None` if the file cannot be read, or if there is no answer.
    fn inspect<T>(&self, coverage: Coverage, ask: impl FnOnce(&mut Indexed) -> Option<T>) -> Option<T> {
        let answer = |inspector: &mut Inspector| {
            let base = inspector.base();
            let text = inspector.sources().file(base)?.text.clone();
            let extent = inspector.extent();
            let words =
                syntax::words(&text[(extent.start - base) as usize..(extent.end - base) as usize], extent.start);
            ask(&mut Indexed { inspector, text: &text, base, words: &words })
        };
        self.run(Some(coverage), |sources, request| sema::inspect(sources, request, answer)).ok()??
    }

    fn run<T>(
        &self,
        index: Option<Coverage>,
        work: impl FnOnce(&mut SourceMap, &Request) -> T,
    ) -> Result<T, Box<Diagnostic>> {
        let modules = driver::module_specs(self.options).map_err(Diagnostic::general)?;
        let goal = sema::Goal::Edit { file: self.file.into(), index };
        let request =
            Request { cancel: Some(self.cancel), ..driver::request(self.options, &modules, self.provider, goal) };
        let mut sources = SourceMap::default();
        driver::guarded(|| work(&mut sources, &request))
            .map_err(|bug| Diagnostic::new(Severity::Bug, bug, &sources).into())
    }
}
