//! What could be typed at the cursor.
//!
//! A stand-in takes the place of the word there, so the file is analysed once whether or not any of it is typed yet.

use std::ops::Range;
use std::path::Path;

use rustc_hash::FxHashSet;

use super::{Edited, Indexed, NameKind, View};
use crate::resolve::COMMON_NAMES;
use crate::sema::Coverage;
use crate::syntax::{Builtin, KEYWORDS, Kind, Lexer, Role, is_in_word};
use crate::zig_text::identifier;

const STAND_IN: &str = "zspv_cursor";
/// Any width is a type, and these are the usual ones.
const NUMBER_TYPES: [&str; 11] = ["u8", "u16", "u32", "u64", "i8", "i16", "i32", "i64", "f16", "f32", "f64"];

pub struct Completions {
    /// The text before the cursor that an item replaces.
    pub range: Range<usize>,
    pub items: Vec<Completion>,
}

pub struct Completion {
    /// As source text.
    pub label: String,
    pub kind: CompletionKind,
    /// A signature, or a type and a value.
    pub detail: String,
    pub documentation: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CompletionKind {
    Name(NameKind),
    Keyword,
    Builtin,
    Module,
    File,
}

fn plain(label: impl Into<String>, kind: CompletionKind) -> Completion {
    Completion { label: label.into(), kind, detail: String::new(), documentation: String::new() }
}

impl View<'_> {
    /// `None` if there are none. `text` is that of the file.
    pub fn completions(&self, text: &str, offset: usize) -> Option<Completions> {
        let line = text[..offset].rsplit('\n').next().unwrap_or_default();
        if let Some((_, path)) = line.rsplit_once("@import(\"").filter(|(_, path)| !path.contains('"')) {
            let (directory, name) = path.rsplit_once('/').unwrap_or(("", path));
            return Some(Completions { range: offset - name.len()..offset, items: self.importable(directory) });
        }
        let start = offset - line.bytes().rev().take_while(|&byte| is_in_word(byte)).count();
        let end = offset + text[offset..].bytes().take_while(|&byte| is_in_word(byte)).count();
        let line_start = offset - line.len();
        let is_number = text[start..offset].starts_with(|first: char| first.is_ascii_digit());
        let items = match last_tokens(&format!("{}{STAND_IN}", &text[line_start..start])) {
            _ if is_number => Vec::new(),
            [_, Kind::Builtin] => {
                Builtin::ALL.iter().map(|it| plain(format!("@{}", it.name()), CompletionKind::Builtin)).collect()
            }
            // A new name follows these.
            [Kind::Var | Kind::Fn, _] => Vec::new(),
            [_, Kind::Identifier] => self.names(format!("{}{STAND_IN}{}", &text[..start], &text[end..]), start),
            _ => Vec::new(),
        };
        (!items.is_empty()).then_some(Completions { range: start..offset, items })
    }

    fn names(&self, text: String, offset: usize) -> Vec<Completion> {
        // Any function may be the one that mentions an error.
        let coverage = if text[..offset].ends_with("error.") { Coverage::Whole } else { Coverage::Around(offset) };
        let provider = &Edited { provider: self.provider, texts: &[(self.file.into(), text)] };
        View { provider, ..*self }.inspect(coverage, |file| file.completions(offset)).unwrap_or_default()
    }

    /// The modules, and what is in a directory beside the file.
    fn importable(&self, directory: &str) -> Vec<Completion> {
        let mut items = Vec::new();
        if directory.is_empty() {
            let named = self.options.root.imports.iter().map(|import| import.0.as_str());
            let modules = ["std", "shader", "builtin", "root"].into_iter().chain(named);
            items.extend(modules.map(|name| plain(name, CompletionKind::Module)));
        }
        let entries = self.file.parent().unwrap_or(Path::new("")).join(directory).read_dir();
        for path in entries.into_iter().flatten().flatten().map(|entry| entry.path()) {
            let Some(name) = path.file_name().and_then(|name| name.to_str()) else { continue };
            if path.is_dir() && !name.starts_with('.') {
                items.push(plain(format!("{name}/"), CompletionKind::File));
            } else if (name.ends_with(".zig") || name.ends_with(".zon")) && path != self.file {
                items.push(plain(name.replace('\\', "\\\\").replace('"', "\\\""), CompletionKind::File));
            }
        }
        items
    }
}

/// The kinds of the last two tokens of a line. The last is an end if the line ends in a comment.
fn last_tokens(line: &str) -> [Kind; 2] {
    let mut last = [Kind::End; 2];
    let mut end = 0;
    for token in Lexer::new(line, 0).take_while(|token| token.kind != Kind::End) {
        // What follows an unclosed quote is in a string.
        if token.kind == Kind::Invalid {
            return [Kind::End; 2];
        }
        (last, end) = ([last[1], token.kind], token.end as usize);
    }
    if end == line.len() { last } else { [Kind::End; 2] }
}

impl Indexed<'_, '_, '_> {
    fn completions(&mut self, offset: usize) -> Option<Vec<Completion>> {
        let word = self.word_at(offset)?;
        let (mut items, mut seen) = (Vec::new(), FxHashSet::default());
        for candidate in self.inspector.candidates(word) {
            if seen.insert(candidate.name.clone()) {
                let description = self.inspector.describe(&candidate.name, candidate.meaning);
                items.push(Completion {
                    label: identifier(&candidate.name),
                    kind: CompletionKind::Name(candidate.meaning.kind),
                    documentation: self.documentation(&description.documented),
                    detail: description.summary,
                });
            }
        }
        if word.role == Role::Plain {
            let primitives = COMMON_NAMES.into_iter().chain(NUMBER_TYPES);
            items.extend(KEYWORDS.split(' ').chain(primitives).map(|word| plain(word, CompletionKind::Keyword)));
        }
        Some(items)
    }
}
