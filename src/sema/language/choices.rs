//! An `if`, a `switch` or their like as the object of a method, a slice or an index.
//!
//! In Zig it names the place that its branch names, so `(if (c) a else b).bump()` changes `a` or `b`. A pointer that is
//! chosen at run time is costly, so the branches are read as values, and each leaves a gap. Only if the address is
//! needed do the gaps pass it on.

use crate::pool::{Pointer, Type};
use crate::sema::body::gaps::Gap;
use crate::sema::language::expressions::passes_on;
use crate::sema::values::places::{Intent, Place};
use crate::sema::{Body, Hint, Operand, Outcome};
use crate::syntax::ast::{Expr, NodeKind};

/// The place that a branch names, with its value.
#[derive(Clone, Copy)]
pub struct Alternative {
    place: Place,
    value: Operand,
    /// `None` if the choice is in a comptime scope.
    gap: Option<Gap>,
}

/// An object whose address may or may not be needed.
pub struct Object {
    /// For branches, the value that they gave.
    pub place: Place,
    /// Before the branches, if there are any at run time.
    start: Option<Gap>,
    alternatives: Vec<Alternative>,
}

/// Whether the place of `node` is that of one of its branches.
pub fn is_choice(node: Expr) -> bool {
    match node.kind {
        NodeKind::Grouped(inner) => is_choice(inner),
        NodeKind::Orelse(_, fallback) => !always_jumps(fallback),
        _ => passes_on(node),
    }
}

/// Whether `node` is a jump, and so has no value.
pub fn always_jumps(node: Expr) -> bool {
    matches!(node.kind, NodeKind::Return(_) | NodeKind::Break(..) | NodeKind::Continue(..) | NodeKind::Unreachable)
}

impl<'a> Body<'_, 'a> {
    /// As [`locate`](Self::locate), but branches give their value until [`object_place`](Self::object_place) is asked.
    pub fn object(&mut self, node: Expr<'a>, intent: Intent) -> Outcome<Object> {
        if is_choice(node) {
            return self.choice(node);
        }
        Ok(Object { place: self.locate(node, intent)?, start: None, alternatives: Vec::new() })
    }

    /// Evaluates a node that passes its hint on to its branches.
    pub fn choice(&mut self, node: Expr<'a>) -> Outcome<Object> {
        let start = (!self.frame.is_comptime).then(|| self.leave_gap());
        self.frame.choices.push(Vec::new());
        let value = self.evaluate(node, Hint::Choice(self.frame.choices.len() as u32 - 1));
        let alternatives = self.frame.choices.pop().expect("choices nest");
        Ok(Object { place: Place::Value(value?), start, alternatives })
    }

    /// Reads the place that a branch of one of the frame's choices names.
    pub fn alternative(&mut self, choice: u32, place: Place) -> Outcome {
        let value = self.read(place)?;
        if !self.code.is_hypothetical {
            let gap = (!self.frame.is_comptime).then(|| self.leave_gap());
            self.frame.choices[choice as usize].push(Alternative { place, value, gap });
        }
        Ok(value)
    }

    /// The place that an object names. It stays a value if no branch names a variable, or if their types differ.
    pub fn object_place(&mut self, object: &Object) -> Outcome<Place> {
        let ty = self.place_type(object.place)?;
        let mut variables = Vec::with_capacity(object.alternatives.len());
        for alternative in &object.alternatives {
            if alternative.value.ty != ty {
                return Ok(object.place);
            }
            variables.push(self.private_variable(alternative.place)?);
        }
        if let [Some(only)] = variables[..]
            && only.value().is_some()
        {
            return Ok(Place::Memory(only));
        }
        variables.iter_mut().for_each(|variable| *variable = variable.filter(|&at| !self.is_comptime_memory(at)));
        match object.start {
            Some(start) if variables.iter().any(Option::is_some) && self.size_of(ty)? > 0 => {
                let pointer = self.common_pointer(&variables, ty)?;
                let chosen = self.local_in_gap(start, Pointer::to(pointer))?;
                self.pass_addresses(&object.alternatives, &variables, chosen)?;
                self.load(chosen).map(Place::Memory)
            }
            _ => Ok(object.place),
        }
    }

    /// The address of a place in private memory. One in any other memory may not be chosen on every target.
    fn private_variable(&mut self, place: Place) -> Outcome<Option<Operand>> {
        let Place::Memory(address) = self.value_or_memory(place, Intent::Read)? else { return Ok(None) };
        let pointer = self.pointer_of(address);
        let is_plain = Pointer { is_const: false, alignment: None, ..pointer } == Pointer::to(pointer.child);
        Ok(is_plain.then_some(address))
    }

    fn common_pointer(&mut self, variables: &[Option<Operand>], ty: Type) -> Outcome<Type> {
        let copy = Operand::placeholder(self.pool.pointer_type(Pointer::to_const(ty)), self.here);
        let peers: Vec<_> = variables.iter().map(|variable| variable.unwrap_or(copy)).collect();
        self.peer_type(&peers)
    }

    /// Has each branch store in `chosen` the address of its variable, or else that of a copy of its value.
    fn pass_addresses(
        &mut self,
        alternatives: &[Alternative],
        variables: &[Option<Operand>],
        chosen: Operand,
    ) -> Outcome<()> {
        for (alternative, variable) in alternatives.iter().zip(variables) {
            let Some(gap) = alternative.gap else { continue };
            self.fill_gap(gap, |this| {
                let address = variable.map_or_else(|| this.reference(alternative.value), Ok)?;
                this.store(chosen, address)
            })?;
        }
        Ok(())
    }
}
