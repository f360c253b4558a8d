//! Matches imports with exports.

use indexmap::IndexMap;
use rspirv::spirv::{Decoration, LinkageType, Op};

use super::LinkError;
use crate::spirv::{Instruction, Module, Section};

/// A function or variable with a `LinkageAttributes` decoration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mention {
    pub module: usize,
    pub id: u32,
    pub linkage: LinkageType,
}

/// The mentions of each name. The first of them is the definition if there is one.
pub type Symbols = IndexMap<String, Vec<Mention>>;

pub fn is_decoration(instruction: Instruction<'_>, decoration: Decoration) -> bool {
    instruction.is(Op::Decorate) && instruction.operands()[1] == decoration as u32
}

/// Ids below `shared_bound` are the same in every module, so repeating one defines nothing twice.
pub fn collect(modules: &[Module], shared_bound: u32) -> Result<Symbols, LinkError> {
    let mut symbols = Symbols::new();
    for (module, annotations) in modules.iter().map(|module| module.section(Section::Annotations)).enumerate() {
        for annotation in annotations.filter(|&found| is_decoration(found, Decoration::LinkageAttributes)) {
            let (name, end) = annotation.string(2);
            let linkage = LinkageType::from_u32(annotation.operands()[end]).unwrap_or(LinkageType::Export);
            let id = annotation.operands()[0];
            let mentions = symbols.entry(name).or_default();
            if id >= shared_bound || mentions.iter().all(|other| other.id != id) {
                mentions.push(Mention { module, id, linkage });
            }
        }
    }
    for (name, mentions) in &mut symbols {
        mentions
            .sort_by_key(|mention| (mention.linkage == LinkageType::Import, mention.linkage != LinkageType::Export));
        if let [first, second, ..] = mentions[..]
            && second.linkage == LinkageType::Export
        {
            return Err(LinkError::new(&[first.module, second.module], format!("'{name}' is defined twice")));
        }
    }
    Ok(symbols)
}
