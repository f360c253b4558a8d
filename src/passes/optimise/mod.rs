//! The optimiser of one function: aggregate splitting, promotion to SSA, folding, value numbering, dead code.

mod facts;
mod promote;
mod sweep;
mod variables;

pub use self::sweep::sweep;
pub use self::variables::MAX_SLOTS;
use self::variables::Variables;
use crate::diagnostic::Error;
use crate::ir::{Function, Module};

/// Each round frees the locals whose addresses were held by those that the last one promoted.
const MAX_ROUNDS: usize = 8;

/// Leaves the phis in exact form, and returns how many instructions remain.
pub fn optimise(module: &Module, function: &mut Function) -> Result<usize, Error> {
    let (mut size, mut is_due) = (0, true);
    for _ in 0..MAX_ROUNDS {
        let Some(body) = function.body else { break };
        let variables = Variables::find(module, function, body);
        if !is_due && !variables.promotes_a_local() {
            break;
        }
        (*function, is_due) = promote::promote(module, function, variables)?;
        let census = sweep(function);
        size = census.instructions;
        if !is_due && !census.has_locals {
            break;
        }
    }
    Ok(size)
}
