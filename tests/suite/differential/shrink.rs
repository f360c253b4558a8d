//! Makes a failing program small.

use std::mem::discriminant;
use std::slice;

use super::draft::Draft;
use super::native::{self, Backend};
use super::subject::{Configuration, Fault};

/// Simplifies one part after another, for as long as the program keeps its fault.
pub fn shrink(mut draft: Draft, configuration: Configuration, fault: &Fault) -> Draft {
    loop {
        let (before, mut position) = (draft.0.len(), 0);
        while let Some(candidates) = draft.simplifications(position) {
            match candidates.into_iter().find(|candidate| has_fault(candidate, configuration, fault)) {
                Some(smaller) => draft = smaller,
                None => position += 1,
            }
        }
        if draft.0.len() == before {
            return draft;
        }
    }
}

/// A simplification may remove a declaration that is still used. zspv then refuses the program, for another reason.
fn has_fault(draft: &Draft, configuration: Configuration, fault: &Fault) -> bool {
    let drafts = slice::from_ref(draft);
    match (configuration.evaluate(drafts), fault) {
        (Ok(actual), Fault::Mismatch) => native::evaluate(drafts, Backend::Llvm).is_ok_and(|wanted| wanted != actual),
        (Err(found), Fault::Refused(_)) => found == *fault,
        (Err(found), _) => discriminant(&found) == discriminant(fault),
        (Ok(_), _) => false,
    }
}
