//! The table that gives meaning to the numbers in a module's report. `docs/debugging.md` has the format.
//!
//! The module carries it as `OpSourceExtension`s, which drivers ignore.

use std::collections::BTreeMap;

use rspirv::spirv::Op;

use super::{Module, Section};

pub const VERSION: u32 = 1;
/// A longer line is cut, so that it fits in an instruction.
const MAX_LINE: usize = 200_000;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ReportTable {
    /// The set and the binding of the report. A kernel has none, and takes the report as its last parameter.
    pub binding: Option<(u32, u32)>,
    pub texts: Vec<String>,
    /// Site 1 is first.
    pub sites: Vec<Site>,
}

/// A place at which a program can fail. The last three are positions among the texts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    pub line: u32,
    pub column: u32,
    pub path: u32,
    pub message: u32,
    pub details: u32,
}

/// The top byte of a printed word. `std/report/printing.zig` says what the rest of each holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WordKind {
    Byte,
    Known,
    Unsigned,
    Signed,
    Float,
    Style,
}

impl WordKind {
    pub fn with(self, number: u32) -> u32 {
        (self as u32) << 24 | number
    }

    /// The kind of a word, and the number below it.
    pub fn split(word: u32) -> Option<(Self, u32)> {
        let kinds = [Self::Byte, Self::Known, Self::Unsigned, Self::Signed, Self::Float, Self::Style];
        Some((*kinds.get(word as usize >> 24)?, word & 0xff_ffff))
    }
}

impl ReportTable {
    /// Empty for a number that no text has.
    pub fn text(&self, number: u32) -> &str {
        self.texts.get(number as usize).map_or("", String::as_str)
    }

    pub fn write(&self, module: &mut Module) {
        let binding = self.binding.map(|(set, binding)| format!(":{set}:{binding}")).unwrap_or_default();
        let texts = self.texts.iter().enumerate().map(|(number, text)| format!("zspv_text:{number}:{text}"));
        let sites = (1..).zip(&self.sites).map(|(number, Site { line, column, path, message, details })| {
            format!("zspv_site:{number}:{line}:{column}:{path}:{message}:{details}")
        });
        for line in [format!("zspv_report:{VERSION}{binding}")].into_iter().chain(texts).chain(sites) {
            let line = line[..line.floor_char_boundary(MAX_LINE)].replace('\0', " ");
            module.buffer(Section::Sources).push_with_string(Op::SourceExtension, &[], &line, &[]);
        }
    }

    /// `None` if the module makes no report.
    pub fn read(module: &Module) -> Result<Option<Self>, String> {
        let lines: Vec<String> =
            module.all(Section::Sources, Op::SourceExtension).map(|line| line.string(0).0).collect();
        let Some(header) = lines.iter().find_map(|line| line.strip_prefix("zspv_report:")) else { return Ok(None) };
        let binding = match numbers(header).as_deref() {
            Some([VERSION]) => None,
            Some(&[VERSION, set, binding]) => Some((set, binding)),
            _ => return Err(format!("its report is not of version {VERSION}, which this zspv reads")),
        };
        let site = |text: &str| match *numbers(text)? {
            [line, column, path, message, details] => Some(Site { line, column, path, message, details }),
            _ => None,
        };
        let texts = rows(&lines, "zspv_text:", 0).map(|rows| rows.into_iter().map(String::from).collect());
        let sites = rows(&lines, "zspv_site:", 1).and_then(|rows| rows.into_iter().map(site).collect());
        let (texts, sites) = texts.zip(sites).ok_or("its table of checks is damaged, or is that of several modules")?;
        Ok(Some(Self { binding, texts, sites }))
    }
}

fn numbers(text: &str) -> Option<Vec<u32>> {
    text.split(':').map(|number| number.parse().ok()).collect()
}

/// What follows the prefix and the number in each line that has them. `None` unless the numbers count up from `first`.
fn rows<'l>(lines: &'l [String], prefix: &str, first: usize) -> Option<Vec<&'l str>> {
    let mut rows = BTreeMap::new();
    for row in lines.iter().filter_map(|line| line.strip_prefix(prefix)) {
        let (number, rest) = row.split_once(':')?;
        if rows.insert(number.parse::<usize>().ok()?, rest).is_some() {
            return None;
        }
    }
    rows.keys().copied().eq(first..first + rows.len()).then(|| rows.into_values().collect())
}
