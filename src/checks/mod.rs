//! Reads the report that a module fills through `std/report/buffer.zig`: its prints, and its failures.

mod invocation;
mod style;
pub mod text;

use indexmap::IndexMap;

pub use self::invocation::Invocation;
use crate::spirv::ExecutionModel;
use crate::spirv::report::{ReportTable, Site, VERSION};

pub const REPORT_BYTES: usize = 256 << 10;
/// The site of a recursion that is too deep.
pub const TOO_DEEP: u32 = u32::MAX;

const FAILURE_SLOTS: usize = 16;
/// Few words can stand for much text.
const MAX_PRINTED_BYTES: usize = 4 << 20;

#[derive(Default)]
pub struct Report {
    /// All that each invocation printed, in the order of the invocations.
    pub prints: Vec<(Invocation, String)>,
    /// The inputs of each fragment, in the order in which they were shaded.
    pub inputs: Vec<String>,
    /// How many prints are missing.
    pub dropped: u32,
    pub failures: Vec<Failure>,
    /// How many invocations failed at sites that found no room.
    pub unlisted: u32,
}

/// All who failed at one site.
pub struct Failure {
    /// `None` for a recursion that is too deep.
    pub site: Option<Site>,
    pub count: u32,
    /// One of them, and its message with its values.
    pub invocation: Invocation,
    pub message: String,
}

pub fn to_words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

impl Report {
    pub fn read(bytes: &[u8], table: &ReportTable) -> Result<Self, String> {
        if bytes.len() < REPORT_BYTES {
            return Err(format!("a report has {REPORT_BYTES} bytes, and this has {}", bytes.len()));
        }
        let words = to_words(&bytes[..REPORT_BYTES]);
        let (&[version, failed, dropped, _], rest) = words.split_first_chunk().expect("the size is checked");
        if version != VERSION && words.iter().any(|&word| word != 0) {
            return Err(format!("it is not a report of version {VERSION}"));
        }
        let (slots, records) = rest.split_at(10 * FAILURE_SLOTS);
        let mut report = Self { dropped, unlisted: failed, ..Self::default() };
        let panics = report.read_records(records, table);
        for slot in slots.as_chunks().0.iter().filter(|slot| slot[0] != 0) {
            let mut failure = Failure::read(slot, table)?;
            if let Some(text) = panics.get(&failure.invocation) {
                failure.message = format!("{}: {}", failure.message, text.trim_end());
            }
            report.unlisted = report.unlisted.saturating_sub(failure.count);
            report.failures.push(failure);
        }
        report.failures.sort_by_key(|failure| failure.site.map(|site| (site.path, site.line, site.column)));
        Ok(report)
    }

    /// Returns the messages of the panics.
    fn read_records(&mut self, mut words: &[u32], table: &ReportTable) -> IndexMap<Invocation, String> {
        let (mut prints, mut panics, mut size) = (IndexMap::<_, String>::new(), IndexMap::new(), 0);
        while let Some((record, rest)) = words.first().and_then(|&length| words.split_at_checked(length as usize))
            && let Some((&[_, role_and_stage, x, y, z], contents)) = record.split_first_chunk()
        {
            words = rest;
            if size > MAX_PRINTED_BYTES {
                self.dropped = self.dropped.saturating_add(1);
                continue;
            }
            let invocation = Invocation { model: ExecutionModel::from_u32(role_and_stage & 0xffff), id: [x, y, z] };
            let text = text::decode(contents, &table.texts);
            size += text.len();
            match role_and_stage >> 16 {
                0 => prints.entry(invocation).or_default().push_str(&text),
                1 => _ = panics.insert(invocation, text),
                _ => self.inputs.push(text),
            }
        }
        self.prints = prints.into_iter().collect();
        self.prints.sort_by_key(|(invocation, _)| invocation.rank());
        panics
    }
}

impl Failure {
    fn read(
        &[number, count, stage, x, y, z, ref values @ ..]: &[u32; 10],
        table: &ReportTable,
    ) -> Result<Self, String> {
        let site = table.sites.get(number as usize - 1).copied();
        let message = match site {
            Some(site) => text::with_details(table.text(site.message), table.text(site.details), values),
            None if number == TOO_DEEP => "a recursion is too deep; '--recursion-depth' allows more".into(),
            None => return Err("it is the report of another module".into()),
        };
        Ok(Self {
            site,
            count,
            invocation: Invocation { model: ExecutionModel::from_u32(stage), id: [x, y, z] },
            message,
        })
    }
}
