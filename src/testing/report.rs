//! The buffer that `std/test_runner.zig` fills.

use dashu_int::{IBig, UBig};

use crate::pool::Float;

pub const REPORT_BYTES: usize = 4096;

const UNSIGNED: u32 = 256;
const SIGNED: u32 = 257;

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
    pub text: String,
}

pub fn read(bytes: &[u8]) -> Report {
    let words: Vec<u32> = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let (&[verdict, site, error_code, length], text) = words.split_first_chunk().unwrap_or((&[0; 4], &[]));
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
        text: decode(&text[..text.len().min(length as usize)]),
    }
}

/// A word below 256 is a byte. Any other introduces a number: its width in bits, then its words.
fn decode(mut words: &[u32]) -> String {
    let mut bytes = Vec::new();
    while let Some((&word, rest)) = words.split_first() {
        words = rest;
        if let Ok(byte) = u8::try_from(word) {
            bytes.push(byte);
            continue;
        }
        let Some((&width, rest)) = words.split_first() else { break };
        let Some((digits, rest)) = rest.split_at_checked(width.div_ceil(32) as usize) else { break };
        bytes.extend(number(word, width, digits).bytes());
        words = rest;
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

fn number(marker: u32, width: u32, digits: &[u32]) -> String {
    let bits = digits.iter().rev().fold(UBig::ZERO, |high, &digit| high << 32 | digit);
    let is_negative = digits.last().is_some_and(|&highest| highest >> 31 == 1);
    match marker {
        SIGNED if is_negative => (IBig::from(bits) - (IBig::ONE << (32 * digits.len()))).to_string(),
        UNSIGNED | SIGNED => bits.to_string(),
        _ => Float::from_bits(bits.try_into().unwrap_or(0), width.clamp(16, 128) as u16).to_string(),
    }
}
