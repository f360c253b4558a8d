//! Looks up the names, decorations and definitions of ids.

use rspirv::spirv::{Decoration, Op};
use rustc_hash::FxHashMap;

use super::constants::Constants;
use crate::spirv::{Instruction, Module, Section};

/// An id, or one member of a struct type.
pub type Subject = (u32, Option<u32>);

pub struct Annotations<'a> {
    names: FxHashMap<Subject, String>,
    /// The first operand of each decoration, or 0.
    decorations: FxHashMap<(Subject, u32), u32>,
    globals: FxHashMap<u32, Instruction<'a>>,
    constants: Constants<'a>,
}

impl<'a> Annotations<'a> {
    pub fn new(module: &'a Module) -> Self {
        Self::specialized(module, &[])
    }

    /// `given` has the id and the bytes of each specialization constant that the host sets.
    pub fn specialized(module: &'a Module, given: &[(u32, Vec<u8>)]) -> Self {
        let names = module.section(Section::Names).filter_map(|name| match (name.op()?, name.operands()) {
            (Op::Name, &[id, ..]) => Some(((id, None), name.string(1).0)),
            (Op::MemberName, &[id, member, ..]) => Some(((id, Some(member)), name.string(2).0)),
            _ => None,
        });
        let decorations = module.section(Section::Annotations).filter_map(|annotation| {
            let (subject, rest) = match (annotation.op()?, annotation.operands()) {
                (Op::Decorate, [id, rest @ ..]) => ((*id, None), rest),
                (Op::MemberDecorate, [id, member, rest @ ..]) => ((*id, Some(*member)), rest),
                _ => return None,
            };
            Some(((subject, *rest.first()?), rest.get(1).copied().unwrap_or_default()))
        });
        let globals = module.section(Section::Globals).filter_map(|global| Some((global.result()?, global)));
        let decorations: FxHashMap<_, _> = decorations.collect();
        let specialization_id = |id| decorations.get(&((id, None), Decoration::SpecId as u32)).copied();
        let constants = Constants::new(module, specialization_id, given);
        Self { names: names.collect(), decorations, globals: globals.collect(), constants }
    }

    /// Empty if there is none.
    pub fn name(&self, subject: Subject) -> String {
        self.names.get(&subject).cloned().unwrap_or_default()
    }

    pub fn get(&self, subject: Subject, decoration: Decoration) -> Option<u32> {
        self.decorations.get(&(subject, decoration as u32)).copied()
    }

    pub fn has(&self, subject: Subject, decoration: Decoration) -> bool {
        self.get(subject, decoration).is_some()
    }

    pub fn definition(&self, id: u32) -> Option<Instruction<'a>> {
        self.globals.get(&id).copied()
    }

    /// An integer constant. A specialization constant that is not given has its default.
    pub fn integer(&self, id: u32) -> Option<u32> {
        self.constants.get(id)?.try_into().ok()
    }

    /// The ids of the specialization constants that a constant is computed from, in order.
    pub fn specialization_ids(&self, id: u32) -> Vec<u32> {
        self.constants.sources(id).to_vec()
    }
}
