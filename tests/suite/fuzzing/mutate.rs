//! Small edits to Zig source that often leave it valid. The targets in `fuzz/` share this file.

use std::ops::Range;

use super::vocabulary::{ALTERNATIVES, EXPRESSIONS, NUMBERS, PRELUDE, STATEMENTS, TYPES};
use crate::random::Random;

/// The source with one edit, or unchanged if none applies at the places that were tried.
pub fn mutate(source: &str, random: &mut Random) -> String {
    const EDITS: [fn(&mut Site) -> Option<String>; 10] = [
        |site| site.replace_word(),
        |site| site.replace_word(),
        |site| site.replace_word_everywhere(),
        |site| site.replace_number(),
        |site| site.replace_name(),
        |site| site.wrap_type(),
        |site| site.wrap_expression(),
        |site| site.wrap_expression(),
        |site| site.wrap_statement(),
        |site| site.move_statement(),
    ];
    let (program, edit) = (source.strip_suffix(PRELUDE).unwrap_or(source), random.choose(&EDITS));
    let tokens = tokens(program);
    let mut attempt = |_| edit(&mut Site { source: program, tokens: &tokens, at: random.below(tokens.len()), random });
    let mutant = (0..tokens.len().min(200)).find_map(&mut attempt).unwrap_or_else(|| program.into());
    if mutant.contains("fn coin()") { mutant } else { mutant + PRELUDE }
}

/// Roughly Zig's tokens, without comments and multi-line strings. A quoted string's words count as tokens.
fn tokens(source: &str) -> Vec<Range<usize>> {
    let is_word = |character: char| character.is_ascii_alphanumeric() || "_@".contains(character);
    let is_operator = |character: char| "+-*/%|&^<>=!".contains(character);
    let (mut tokens, mut start) = (Vec::new(), 0);
    while let Some(first) = source[start..].chars().next() {
        let rest = &source[start..];
        let is_skipped = rest.starts_with("//") || rest.starts_with("\\\\");
        let length = match first {
            _ if is_skipped => rest.find('\n'),
            _ if rest.starts_with("@\"") => rest[2..].find('"').map(|end| end + 3),
            _ if is_word(first) => rest.find(|character| !is_word(character)),
            _ if is_operator(first) => rest.find(|character| !is_operator(character)),
            _ => Some(first.len_utf8()),
        };
        let end = start + length.unwrap_or(rest.len());
        tokens.extend((!is_skipped && !first.is_whitespace()).then_some(start..end));
        start = end;
    }
    tokens
}

fn is_name(text: &str) -> bool {
    const KEYWORDS: &str = "const var fn pub export extern inline if else while for switch return break continue try \
        catch orelse and or defer errdefer struct union enum error packed comptime callconv addrspace align asm volatile _";
    text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && !KEYWORDS.split(' ').any(|keyword| keyword == text)
}

fn is_number_type(text: &str) -> bool {
    text == "bool" || text.strip_prefix(['u', 'i', 'f']).is_some_and(|bits| bits.parse::<u16>().is_ok())
}

/// A token to edit at.
struct Site<'a> {
    source: &'a str,
    tokens: &'a [Range<usize>],
    at: usize,
    random: &'a mut Random,
}

impl<'a> Site<'a> {
    /// Empty past either end.
    fn text(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |range| &self.source[range.clone()])
    }

    fn previous(&self) -> &'a str {
        self.text(self.at.wrapping_sub(1))
    }

    /// Puts a pattern in the place of the tokens from here to `last`.
    fn fill(&self, last: usize, pattern: &str) -> String {
        let (start, end) = (self.tokens[self.at].start, self.tokens[last].end);
        [&self.source[..start], &pattern.replace('#', &self.source[start..end]), &self.source[end..]].concat()
    }

    fn alternative(&mut self) -> Option<&'static str> {
        let lines = ALTERNATIVES.iter().map(|line| line.split(' ').collect::<Vec<_>>());
        let lines: Vec<Vec<&str>> = lines.filter(|words| words.contains(&self.text(self.at))).collect();
        let words = lines.get(self.random.below(lines.len().max(1)))?;
        // These two are so common that they would take most of the edits.
        (!["=", "const"].contains(&self.text(self.at)) || self.random.below(4) == 0).then(|| self.random.choose(words))
    }

    fn replace_word(&mut self) -> Option<String> {
        self.alternative().map(|word| self.fill(self.at, word))
    }

    /// A program is more likely to stay valid if a type or an address space changes in all of it.
    fn replace_word_everywhere(&mut self) -> Option<String> {
        let old = Some(self.text(self.at)).filter(|old| is_name(old))?;
        let (new, mut mutant) = (self.alternative()?, self.source.to_owned());
        for range in self.tokens.iter().rev().filter(|&range| self.source[range.clone()] == *old) {
            mutant.replace_range(range.clone(), new);
        }
        Some(mutant)
    }

    fn replace_number(&mut self) -> Option<String> {
        let number = self.random.choose(NUMBERS);
        self.text(self.at).starts_with(|first: char| first.is_ascii_digit()).then(|| self.fill(self.at, number))
    }

    fn replace_name(&mut self) -> Option<String> {
        let other = (self.at + self.random.below(80)).checked_sub(60)?;
        let is_member = |index: usize| self.text(index.wrapping_sub(1)) == ".";
        (is_name(self.text(self.at)) && is_name(self.text(other)) && is_member(self.at) == is_member(other))
            .then(|| self.fill(self.at, self.text(other)))
    }

    fn wrap_type(&mut self) -> Option<String> {
        let pattern = self.random.choose(TYPES);
        is_number_type(self.text(self.at)).then(|| self.fill(self.at, pattern))
    }

    /// Wraps a name or a call, with some of the fields, indices and calls that follow it.
    fn wrap_expression(&mut self) -> Option<String> {
        let first = self.text(self.at);
        let follows_operator = self.previous().ends_with(|last| "=(,[+-*/%|&^<>".contains(last));
        let is_value = first.starts_with('@') || is_name(first) && !is_number_type(first);
        if !is_value || !(follows_operator || self.previous() == "return") || self.text(self.at + 1) == ":" {
            return None;
        }
        let mut last = self.at;
        while self.text(last + 1) == "(" || self.random.below(4) != 0 {
            last = match self.text(last + 1) {
                "." if last + 2 < self.tokens.len() => last + 2,
                "(" | "[" => self.find_outside_brackets(last + 1, &[")", "]"])?,
                _ => break,
            };
        }
        let pattern = self.random.choose(EXPRESSIONS);
        Some(self.fill(last, pattern))
    }

    fn wrap_statement(&mut self) -> Option<String> {
        let pattern = self.random.choose(STATEMENTS);
        Some(self.fill(self.statement_end()?, pattern))
    }

    /// Copies a statement to after another nearby.
    fn move_statement(&mut self) -> Option<String> {
        let statement = &self.source[self.tokens[self.at].start..self.tokens[self.statement_end()?].end];
        let from = self.at.saturating_sub(50) + self.random.below(150);
        let end = self.tokens[(from..self.tokens.len()).find(|&index| self.text(index) == ";")?].end;
        Some([&self.source[..end], "\n", statement, &self.source[end..]].concat())
    }

    /// The last token of the statement that starts here, if one does and it declares nothing.
    fn statement_end(&self) -> Option<usize> {
        let first = self.text(self.at);
        let is_action = is_name(first) || ["if", "while", "for", "_", "try", "return"].contains(&first);
        let starts = [";", "{", "}"].contains(&self.previous()) && (is_action || first.starts_with('@'));
        if starts { self.find_outside_brackets(self.at, &[";"]) } else { None }
    }

    /// The first of some tokens after which all the brackets from `start` on are closed.
    fn find_outside_brackets(&self, start: usize, wanted: &[&str]) -> Option<usize> {
        let mut depth = 0_usize;
        for index in start..self.tokens.len() {
            match self.text(index) {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth = depth.checked_sub(1)?,
                _ => {}
            }
            if depth == 0 && wanted.contains(&self.text(index)) {
                return Some(index);
            }
        }
        None
    }
}
