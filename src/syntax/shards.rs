//! Cuts a file into pieces that can be parsed apart, and so by threads side by side.
//!
//! Finding the true boundaries of declarations would take a pass over the tokens, so the cuts are guesses from the
//! layout. They prove themselves: no token spans two lines, so if every piece is a list of whole members, the file is
//! those members in order. A wrong guess costs only time.

use std::ops::Range;

/// Starting a thread takes about as long as parsing a tenth of this.
const MIN_BYTES: usize = 32 << 10;
/// Each piece takes every `n`th id, which spreads out the tables that ids index.
const MAX_SHARDS: usize = 8;
/// About what one thread parses again after a syntax error.
const PIECE_BYTES: usize = 2 << 10;

/// Ranges that cover a large text, and none for a small one. `threads` is asked only if the text is large.
pub fn cut(text: &str, threads: impl FnOnce() -> usize) -> Vec<Range<usize>> {
    let count = match text.len() / MIN_BYTES {
        0 | 1 => return Vec::new(),
        most => most.min(threads()).min(MAX_SHARDS),
    };
    let cuts = (1..count).filter_map(|shard| next_declaration(text, text.len() / count * shard));
    let mut bounds: Vec<usize> = [0].into_iter().chain(cuts).chain([text.len()]).collect();
    bounds.dedup();
    bounds.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

/// Where a small piece from `start` on may end, unless it is the last.
pub(super) fn end_of_piece(text: &str, start: usize) -> Option<usize> {
    next_declaration(text, start + PIECE_BYTES)
}

/// The first line after `offset` that seems to start a declaration of the file, just after the end of another.
fn next_declaration(text: &str, offset: usize) -> Option<usize> {
    let offset = text.floor_char_boundary(offset);
    let mut line_starts = text[offset..].match_indices('\n').map(|(newline, _)| offset + newline + 1);
    line_starts.find(|&start| {
        let (before, line) = text.split_at(start);
        ["fn ", "pub ", "const ", "export ", "test ", "/// "].iter().any(|word| line.starts_with(word))
            && before.trim_ascii_end().ends_with(['}', ';'])
    })
}
