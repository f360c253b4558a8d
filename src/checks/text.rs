//! Turns the words of `std/report/printing.zig` into text.

use dashu_int::{IBig, UBig};

use super::style::{Number, Style};
use crate::pool::Float;
use crate::spirv::report::WordKind;

/// `texts` are those that the compiler has kept. What is cut short or damaged ends the text.
pub fn decode(mut words: &[u32], texts: &[String]) -> String {
    let text = |number: u32| texts.get(number as usize).map_or("", String::as_str);
    let (mut output, mut run) = (Vec::new(), Run::default());
    while let Some((&word, rest)) = words.split_first()
        && let Some((kind, number)) = WordKind::split(word)
    {
        words = rest;
        match kind {
            WordKind::Byte => run.bytes.extend(run.style.byte(number as u8)),
            WordKind::Known => run.bytes.extend(text(number).bytes()),
            WordKind::Style => output.extend(std::mem::replace(&mut run, Run::new(text(number))).finish()),
            _ => {
                let Some((digits, rest)) = words.split_at_checked(number.div_ceil(32) as usize) else { break };
                run.bytes.extend(run.style.number(&read_number(kind, number, digits)).bytes());
                (words, run.has_numbers) = (rest, true);
            }
        }
    }
    output.extend(run.finish());
    String::from_utf8_lossy(&output).into_owned()
}

/// What is shown in one style. Numbers are padded one by one, and anything else as a whole.
#[derive(Default)]
struct Run {
    style: Style,
    bytes: Vec<u8>,
    has_numbers: bool,
}

impl Run {
    fn new(style: &str) -> Self {
        Self { style: Style::parse(style), ..Self::default() }
    }

    fn finish(self) -> Vec<u8> {
        match str::from_utf8(&self.bytes) {
            Ok(text) if !self.has_numbers => self.style.text(text).into_bytes(),
            _ => self.bytes,
        }
    }
}

/// Any bits above `width` are ignored.
fn read_number(kind: WordKind, width: u32, digits: &[u32]) -> Number {
    let mut bits = digits.iter().rev().fold(UBig::ZERO, |high, &digit| high << 32 | digit);
    bits.clear_high_bits(width as usize);
    match kind {
        WordKind::Float if matches!(width, 16 | 32 | 64 | 80 | 128) => {
            Number::Float(Float::from_bits(bits.try_into().unwrap_or(0), width as u16).to_double(), width)
        }
        WordKind::Signed if &bits >> width.saturating_sub(1) as usize == UBig::ONE => {
            Number::Integer(IBig::from(bits) - (IBig::ONE << width as usize))
        }
        _ => Number::Integer(bits.into()),
    }
}

/// A failure's message, then its details with a value in place of each type such as `{u32}`. A value has two words.
pub fn with_details(message: &str, details: &str, values: &[u32]) -> String {
    let mut pieces = details.split('{');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for (piece, digits) in pieces.zip(values.chunks(2)) {
        let (ty, rest) = piece.split_once('}').unwrap_or_default();
        let (kind, width) = match ty.split_at_checked(1).unwrap_or_default() {
            ("f", width) => (WordKind::Float, width),
            ("i", width) => (WordKind::Signed, width),
            (_, width) => (WordKind::Unsigned, width),
        };
        text += &Style::default().number(&read_number(kind, width.parse().unwrap_or(64).min(64), digits));
        text += rest;
    }
    if text.is_empty() { message.into() } else { format!("{message}: {text}") }
}
