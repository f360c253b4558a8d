//! Checks that a function keeps the contracts of its instructions and the promises of its [`Phase`].
//!
//! | File | Checks |
//! | --- | --- |
//! | `structure` | What is listed where, what each instruction can see, terminators, and the targets of jumps |
//! | `instructions` | That the phase has the operation and the target too; sends each to the rule for its types |
//! | `values` | Constants, aggregates and their parts |
//! | `operators` | Arithmetic, comparisons and conversions |
//! | `memory` | Addresses, accesses and places |
//! | `calls` | Calls, intrinsics and assembly |
//! | `exact` | The exact form |

mod calls;
mod exact;
mod instructions;
mod memory;
mod operators;
mod structure;
mod values;

use super::{Function, Module, Phase, Type, ValueId};
use crate::target::Os;

/// A rule that a function breaks.
#[derive(Clone, Copy, Debug)]
pub struct Violation {
    /// `None` for the function as a whole.
    pub value: Option<ValueId>,
    pub complaint: &'static str,
}

/// The module must be [measured](Module::measure). A fault in the structure hides those of other kinds.
pub fn verify(module: &Module, function: &Function, phase: Phase, os: Os) -> Vec<Violation> {
    let Some(body) = function.body else { return Vec::new() };
    let values = match structure::check_structure(function, body, phase) {
        Ok(values) => values,
        Err(violations) => return violations,
    };
    let verifier = Verifier { module, function, phase, os };
    let mut violations = Vec::new();
    for &value in &values {
        if let Err(complaint) = verifier.check_instruction(value) {
            violations.push(Violation { value: Some(value), complaint });
        }
    }
    if phase.is_exact() {
        violations.extend(exact::check_exact_form(function, body, &values));
    }
    violations
}

impl Violation {
    /// The instruction with its types, and what is wrong with it.
    pub fn describe(&self, module: &Module, function: &Function) -> String {
        let Some(value) = self.value else { return format!("'{}' {}", function.name, self.complaint) };
        let (op, result) = (function.op(value), module.type_name(function.type_of(value)));
        let mut operands = Vec::new();
        op.for_each_operand(|operand| operands.push(module.type_name(function.type_of(operand))));
        format!("in '{}', {op:?} from ({}) to {result} {}", function.name, operands.join(", "), self.complaint)
    }
}

/// The first complaint about one instruction.
type Verdict = Result<(), &'static str>;

fn require(holds: bool, complaint: &'static str) -> Verdict {
    if holds { Ok(()) } else { Err(complaint) }
}

/// `ty` is the type of an instruction, and `expected` is what its operands call for.
fn require_result(ty: Type, expected: Type) -> Verdict {
    require(ty.is_like(expected), "has the wrong type")
}

/// What the rules for single instructions consult.
struct Verifier<'m> {
    module: &'m Module,
    function: &'m Function,
    phase: Phase,
    os: Os,
}

impl Verifier<'_> {
    fn type_of(&self, value: ValueId) -> Type {
        self.function.type_of(value)
    }
}
