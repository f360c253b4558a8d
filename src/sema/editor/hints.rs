//! What the source leaves unsaid: inferred types, and the offsets in a struct that is shared with the host.

use super::meanings::{Inspector, Subject};
use crate::pool::{Packing, Type};
use crate::resolve::{Definition, NameKind};

/// A longer type is cut short.
const MAX_TYPE_LETTERS: usize = 40;

pub struct Hint {
    /// It follows the text that ends here.
    pub offset: u32,
    pub kind: HintKind,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum HintKind {
    Type,
    Remark,
}

impl Inspector<'_, '_> {
    pub fn hints(&mut self) -> Vec<Hint> {
        let definitions: Vec<_> = self.index.glossary.definitions.values().cloned().collect();
        definitions.iter().filter_map(|definition| self.hint(definition)).collect()
    }

    fn hint(&mut self, definition: &Definition) -> Option<Hint> {
        let subject = self.own_meaning(definition).subject?;
        match subject {
            Subject::Field(owner, index) => {
                let text = self.placement(owner, index)?;
                Some(Hint { offset: definition.source.end, kind: HintKind::Remark, text })
            }
            Subject::Place(_) if definition.is_inferred && definition.kind != NameKind::Type => {
                let (ty, _) = self.type_and_value(subject).ok()?;
                let text = self.short_name(ty)?;
                Some(Hint { offset: definition.name.span.end, kind: HintKind::Type, text })
            }
            Subject::Place(_) => None,
        }
    }

    /// `None` for the types of types and of functions, which say little.
    fn short_name(&self, ty: Type) -> Option<String> {
        if ty == Type::TYPE || self.query.pool.as_function(ty).is_some() {
            return None;
        }
        let name = self.query.pool.type_name(ty);
        Some(match name.char_indices().nth(MAX_TYPE_LETTERS) {
            Some((end, _)) => format!(": {}…", &name[..end]),
            None => format!(": {name}"),
        })
    }

    /// The offset of a field of an extern struct, and the padding after it.
    fn placement(&mut self, owner: Type, index: usize) -> Option<String> {
        if !self.query.pool.is_struct(owner) || self.query.pool.packing(owner) != Packing::Extern {
            return None;
        }
        let (layout, field) = (self.query.layout(owner).ok()?, self.query.fields(owner).ok()?[index]);
        let (offset, size) = (layout.offsets[index], self.query.size_of(field.ty).ok()?);
        let next = layout.offsets.get(index + 1).copied().unwrap_or(layout.size);
        Some(match next.saturating_sub(offset + size) {
            0 => format!("offset {offset}"),
            1 => format!("offset {offset}, then 1 byte of padding"),
            padding => format!("offset {offset}, then {padding} bytes of padding"),
        })
    }
}
