//! The words, strings and punctuation of the IR's text.

use std::str::FromStr;

use crate::named::Named;
use crate::source::Span;

/// What is wrong, and on which line.
pub type Parsed<T> = Result<T, String>;

pub struct Tokens<'t> {
    /// From the next token on. The end of a line is a token.
    rest: &'t str,
    line: u32,
}

fn is_in_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_.#-".contains(character)
}

/// The length of the string that starts `text`, with its quotes.
fn string_length(text: &str) -> usize {
    let mut is_escaped = false;
    for (position, character) in text.char_indices().skip(1) {
        if character == '"' && !is_escaped {
            return position + 1;
        }
        is_escaped = character == '\\' && !is_escaped;
    }
    text.len()
}

impl<'t> Tokens<'t> {
    pub fn new(text: &'t str) -> Self {
        let mut tokens = Self { rest: text, line: 1 };
        tokens.skip_blanks();
        tokens
    }

    fn skip_blanks(&mut self) {
        self.rest = self.rest.trim_start_matches([' ', '\r']);
        if self.rest.starts_with("//") {
            self.rest = self.rest.trim_start_matches(|character| character != '\n');
        }
    }

    /// Its offsets are the number of the current line.
    pub fn span(&self) -> Span {
        Span::new(self.line, self.line)
    }

    pub fn fail<T>(&self, message: impl std::fmt::Display) -> Parsed<T> {
        Err(format!("line {}: {message}", self.line))
    }

    /// Empty at the end of the text.
    pub fn peek(&self) -> &'t str {
        let length = match self.rest.chars().next() {
            None => 0,
            Some('"') => string_length(self.rest),
            Some(first) if is_in_word(first) => self.rest.find(|next| !is_in_word(next)).unwrap_or(self.rest.len()),
            Some(first) => first.len_utf8(),
        };
        &self.rest[..length]
    }

    pub fn take(&mut self) -> &'t str {
        let token = self.peek();
        self.line += u32::from(token == "\n");
        self.rest = &self.rest[token.len()..];
        self.skip_blanks();
        token
    }

    /// Takes the next token if it is this one.
    pub fn accept(&mut self, token: &str) -> bool {
        let is_next = self.peek() == token;
        if is_next {
            self.take();
        }
        is_next
    }

    pub fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.accept(token) { Ok(()) } else { self.fail(format!("expected {token:?}, found {:?}", self.peek())) }
    }

    pub fn skip_empty_lines(&mut self) {
        while self.accept("\n") {}
    }

    /// Takes the next token as whatever `convert` makes of it. `what` is that thing, for the message.
    pub fn take_as<T>(&mut self, what: &str, convert: impl FnOnce(&'t str) -> Option<T>) -> Parsed<T> {
        let Some(converted) = convert(self.peek()) else {
            return self.fail(format!("expected {what}, found {:?}", self.peek()));
        };
        self.take();
        Ok(converted)
    }

    pub fn number<T: FromStr>(&mut self) -> Parsed<T> {
        self.take_as("a number", |token| token.parse().ok())
    }

    pub fn named<T: Named>(&mut self) -> Parsed<T> {
        self.take_as(std::any::type_name::<T>(), T::from_name)
    }

    pub fn string(&mut self) -> Parsed<String> {
        let escaped = self.take_as("a string", |token| token.strip_prefix('"')?.strip_suffix('"'))?;
        let pieces = escaped.split("\\\\").map(|piece| piece.replace("\\n", "\n").replace("\\\"", "\""));
        Ok(pieces.collect::<Vec<_>>().join("\\"))
    }

    /// Whether a list that `closer` ends has another item. Takes the comma before it, or else the closer.
    pub fn has_item_before(&mut self, closer: &str) -> bool {
        self.accept(",");
        !self.accept(closer)
    }
}
