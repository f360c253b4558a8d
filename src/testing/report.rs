//! The buffer that `std/test_runner.zig` fills.

use dashu_int::{IBig, UBig};

use crate::pool::Float;

pub const REPORT_BYTES: usize = 4096;

/// The kinds of word in `std/test_output.zig`.
const BYTE: u32 = 0;
const KNOWN: u32 = 1;
const UNSIGNED: u32 = 2;
const SIGNED: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Unfinished,
    Passed,
    Skipped,
    Failed,
    Panicked,
    /// Its recursion was too deep.
    Overflowed,
}

pub struct Report {
    pub verdict: Verdict,
    pub site: usize,
    pub error_code: usize,
    /// The bytes of `testing.allocator` that the test did not free.
    pub leaked: u32,
    /// Whether an allocation failed.
    pub is_heap_full: bool,
    pub has_logged_error: bool,
    pub text: String,
}

/// `texts` are those that the compiler has kept.
pub fn read(bytes: &[u8], texts: &[String]) -> Report {
    let words: Vec<u32> = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let (&[verdict, site, error_code, leaked, is_heap_full, has_logged_error, length], text) =
        words.split_first_chunk().unwrap_or((&[0; 7], &[]));
    let verdicts = [
        Verdict::Unfinished,
        Verdict::Passed,
        Verdict::Skipped,
        Verdict::Failed,
        Verdict::Panicked,
        Verdict::Overflowed,
    ];
    Report {
        verdict: verdicts.get(verdict as usize).copied().unwrap_or(Verdict::Unfinished),
        site: site as usize,
        error_code: error_code as usize,
        leaked,
        is_heap_full: is_heap_full != 0,
        has_logged_error: has_logged_error != 0,
        text: decode(&text[..text.len().min(length as usize)], texts),
    }
}

/// Each word has its kind in the top byte. That of a number has its width in bits, and its own words follow.
fn decode(mut words: &[u32], texts: &[String]) -> String {
    let mut bytes = Vec::new();
    while let Some((&word, rest)) = words.split_first() {
        words = rest;
        match (word >> 24, word & 0xff_ffff) {
            (BYTE, byte) => bytes.push(byte as u8),
            (KNOWN, index) => bytes.extend(texts.get(index as usize).map_or("", String::as_str).bytes()),
            (kind, width) => {
                let Some((digits, rest)) = rest.split_at_checked(width.div_ceil(32) as usize) else { break };
                bytes.extend(number(kind, width, digits).bytes());
                words = rest;
            }
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

fn number(kind: u32, width: u32, digits: &[u32]) -> String {
    let bits = digits.iter().rev().fold(UBig::ZERO, |high, &digit| high << 32 | digit);
    let is_negative = digits.last().is_some_and(|&highest| highest >> 31 == 1);
    match kind {
        SIGNED if is_negative => (IBig::from(bits) - (IBig::ONE << (32 * digits.len()))).to_string(),
        UNSIGNED | SIGNED => bits.to_string(),
        _ => Float::from_bits(bits.try_into().unwrap_or(0), width.clamp(16, 128) as u16).to_string(),
    }
}
