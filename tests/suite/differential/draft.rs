//! Source text in which the parts that may be simplified are marked.
//!
//! A part is written `«simplest¦text»`, and parts nest. Two parts with the same simplest form are of the same sort
//! (statements, or expressions of one type), so one can stand in for the other.

use std::ops::Range;

/// Marks `text` as a part that `simplest` may replace.
pub fn part(simplest: &str, text: &str) -> String {
    format!("«{simplest}¦{text}»")
}

/// Whether some text has no parts, and so stays the same wherever it is repeated.
pub fn is_fixed(text: &str) -> bool {
    !text.contains('«')
}

/// The declarations of one program.
#[derive(Clone)]
pub struct Draft(pub String);

struct Part<'a> {
    extent: Range<usize>,
    simplest: &'a str,
}

impl Draft {
    /// Plain Zig.
    pub fn render(&self) -> String {
        let mut pieces = self.0.split('«');
        let mut text = pieces.next().unwrap().to_owned();
        text.extend(pieces.map(|piece| piece.split_once('¦').unwrap().1));
        without_unused_labels(&text.replace('»', ""))
    }

    /// The smaller drafts that differ from this one in a part, counted from the start. `None` past the last part.
    pub fn simplifications(&self, position: usize) -> Option<Vec<Self>> {
        let parts = self.parts();
        let (outer, later) = parts.get(position..)?.split_first()?;
        let inner = later.iter().take_while(|inner| inner.extent.end < outer.extent.end);
        let stand_ins =
            inner.filter(|inner| inner.simplest == outer.simplest).map(|inner| &self.0[inner.extent.clone()]);
        let replace = |text| Self([&self.0[..outer.extent.start], text, &self.0[outer.extent.end..]].concat());
        Some([outer.simplest].into_iter().chain(stand_ins.take(3)).map(replace).collect())
    }

    fn parts(&self) -> Vec<Part<'_>> {
        let (mut parts, mut open) = (Vec::new(), Vec::new());
        for (offset, mark) in self.0.match_indices(['«', '»']) {
            let after = offset + mark.len();
            if mark == "«" {
                open.push(parts.len());
                parts.push(Part { extent: offset..after, simplest: self.0[after..].split_once('¦').unwrap().0 });
            } else {
                parts[open.pop().unwrap()].extent.end = after;
            }
        }
        parts
    }
}

/// Zig refuses a label that nothing jumps to. Labels are declared as `§name: `, and no two share a name.
fn without_unused_labels(text: &str) -> String {
    let is_used = |name: &str| [' ', ';'].iter().any(|end| text.contains(&format!(" :{name}{end}")));
    let mut pieces = text.split('§');
    let mut result = pieces.next().unwrap().to_owned();
    result.extend(pieces.map(|piece| {
        let (name, rest) = piece.split_once(": ").unwrap();
        if is_used(name) { piece } else { rest }
    }));
    result
}
