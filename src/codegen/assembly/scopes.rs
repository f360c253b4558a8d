//! Checks the scopes and the memory semantics of barriers, atomic operations and subgroup operations.

use super::signatures::{Class, Rule};
use super::typing::Typed;
use super::{Result, Template, roles};
use crate::codegen::scopes::ScopeChecker;
use crate::spirv::assemble::{Statement, Token};
use crate::spirv::grammar::{self, OperandKind};

impl<'t> Template<'t, '_, '_> {
    /// Every name of the statement has been resolved.
    pub(super) fn check_scopes(&mut self, statement: &Statement<'t>) -> Result<()> {
        let Some(syntax) = grammar::by_opcode(statement.op as u32) else { return Ok(()) };
        let kinds = syntax.operands.iter().map(|operand| operand.kind);
        // Scopes and semantics come before any operand that may be absent or repeated.
        let kinds = kinds
            .filter(|&kind| grammar::is_id(kind) && !matches!(kind, OperandKind::IdResult | OperandKind::IdResultType));
        let mut checker = ScopeChecker::new(statement.op);
        for (position, (kind, name)) in kinds.zip(roles::names(statement)).enumerate() {
            let objection = match kind {
                OperandKind::IdScope if let Some(number) = self.constant_operand(name)? => {
                    checker.scope(self.emitter.fragment, position, number)
                }
                OperandKind::IdMemorySemantics if let Some(bits) = self.constant_operand(name)? => {
                    checker.semantics(self.emitter.fragment, bits)
                }
                _ => None,
            };
            if let Some(objection) = objection {
                return Err(name.error(objection));
            }
        }
        Ok(())
    }

    /// A 32-bit integer, which only OpenCL lets be unknown.
    fn constant_operand(&self, name: Token<'t>) -> Result<Option<u32>> {
        if let Some(ty) = self.names[name.text].ty {
            let operand = Typed { name, ty };
            self.check_rule(Rule::Words(Class::Integer, 1), operand, operand, None)?;
        }
        match self.constant(name) {
            None if !self.emitter.fragment.is_opencl() => {
                Err(name.error(format!("'%{}' must be known at comptime", name.text)))
            }
            number => Ok(number),
        }
    }
}
