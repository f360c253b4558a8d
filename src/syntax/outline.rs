//! Finds the declarations of a library file by its layout alone.
//!
//! The text must be laid out by `zig fmt`: every top-level member starts a line with a word, and nothing else does.
//!
//! The build script outlines the embedded files with this, so it imports nothing from the crate.

use std::ops::Range;

/// A top-level member, by its offsets in the file.
#[derive(Clone, Debug)]
pub struct Outline {
    pub text: Range<u32>,
    /// Empty for a field, an export or a `comptime` block, which cannot wait until something names them.
    pub name: Range<u32>,
    pub is_public: bool,
}

/// The members of a file, without its tests.
pub fn outline(text: &str) -> Vec<Outline> {
    let member = |range: Range<usize>| {
        let (source, start) = (&text[range.clone()], range.start as u32);
        let name = declared_name(source).unwrap_or_default();
        Outline {
            text: start..range.end as u32,
            name: start + name.start as u32..start + name.end as u32,
            is_public: source.starts_with("pub "),
        }
    };
    member_ranges(text).filter(|range| !text[range.start..].starts_with("test ")).map(member).collect()
}

/// From each line that starts with a word up to the comments before the next.
fn member_ranges(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut ranges = Vec::new();
    let mut end = text.len();
    // Whether there are only blank lines between this line and `end`.
    let mut is_last = true;
    for start in memchr::memrchr_iter(b'\n', text.as_bytes()).map(|newline| newline + 1).chain([0]) {
        match text.as_bytes()[start..] {
            [b'a'..=b'z' | b'A'..=b'Z' | b'@' | b'_', ..] => {
                ranges.push(start..end);
                (end, is_last) = (start, true);
            }
            // A doc comment at the end of a member's text would be an error.
            [b'/', b'/', ..] if is_last => end = start,
            [] | [b'\n' | b'\r', ..] => {}
            _ => is_last = false,
        }
    }
    ranges.into_iter().rev()
}

/// Where the name is in the text of a declaration that can be parsed later.
pub fn declared_name(source: &str) -> Option<Range<usize>> {
    const MODIFIERS: [&str; 6] = ["pub ", "extern ", "\"c\" ", "inline ", "noinline ", "threadlocal "];
    let rest = MODIFIERS.iter().fold(source, |rest, word| rest.strip_prefix(word).unwrap_or(rest));
    let rest = ["const ", "fn ", "var "].iter().find_map(|word| rest.strip_prefix(word))?;
    let length = rest.bytes().position(|byte| !is_in_word(byte)).filter(|&length| length > 0)?;
    let start = source.len() - rest.len();
    Some(start..start + length)
}

/// Whether a byte can be part of a name.
pub fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// The end of the function of several lines that begins at `start`, first on its line.
pub fn function_end(text: &str, start: usize) -> Option<usize> {
    let (before, source) = text.split_at(start);
    let indent = &before[before.trim_end_matches(' ').strip_suffix('\n')?.len() + 1..];
    let mut lines = source.split_inclusive('\n');
    let header = lines.next().filter(|line| line.ends_with("{\n") || line.ends_with("(\n"))?;
    declared_name(header).filter(|name| header[..name.start].ends_with("fn "))?;
    let mut end = start + header.len();
    for line in lines {
        end += line.len();
        if line.strip_prefix(indent) == Some("}\n") {
            return Some(end - 1);
        }
    }
    None
}
