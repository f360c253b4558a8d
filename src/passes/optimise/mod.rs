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

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether one round over the only function of some IR asks for another.
    fn asks_for_more(text: &str) -> bool {
        let module = crate::ir::parse(text, 32).unwrap();
        let function = &module.functions.as_slice()[0];
        let variables = Variables::find(&module, function, function.body.unwrap());
        promote::promote(&module, function, variables).unwrap().1
    }

    #[test]
    fn a_pointer_that_a_loop_leaves_alone_takes_another_round_only_if_the_loop_reads_it() {
        let text = "fn search(*generic, bool) *generic {
            %kept: *generic = local(\"kept\", *generic, 4)
            store(4) %kept, $0
            %walk = loop {
                BODY
                if $1 {
                    store(4) %kept, $0
                    break(%walk)
                } {}
            }
            %found: *generic = load(4) %kept
            return %found
        }";
        assert!(!asks_for_more(&text.replace("BODY", "")));
        assert!(asks_for_more(&text.replace("BODY", "%read: *generic = load(4) %kept\nstore(4) %read, u32 1")));
    }
}
