//! Plain pointers and slices that lead into shared memory.
//!
//! A program that lends has pointers and slices of one integer among its types. In a phase, an invocation binds such
//! pointers to pieces that it owns. From there they are like any other: stored, chosen, compared and passed on.

use super::layouts::Scalar;
use super::sharing::{Piece, Role, Shared};
use super::types::{Integer, Type};
use super::{Generator, Storage};
use crate::differential::draft::part;

impl Generator {
    /// Comes before the other types are invented, so that they can hold these.
    pub fn start_lending(&mut self) {
        let integer = Integer { signed: self.one_in(4), bits: self.pick(&[8, 8, 16, 16, 32, 32, 64]) };
        self.integers.push(integer);
        let item = Type::Integer(integer);
        let (pointer, slice) = (self.invent_pointer(item.clone()), self.invent_slice(item.clone()));
        self.types.extend([item, pointer, slice]);
        self.lent = Some(integer);
    }

    /// A piece that the program's pointers can lead to.
    pub fn lendable_piece(&mut self) -> Option<Piece> {
        let integer = self.lent?;
        Some(match self.pick(&[1, 2, 3]).min(64 / integer.bits) {
            1 => Piece::Number(Scalar::Integer(integer)),
            length => Piece::Row(length, integer),
        })
    }

    /// Statements that bind pointers to what this invocation owns, and use them. Empty if it owns nothing that suits.
    pub fn lending(&mut self) -> String {
        let first = self.variables.len();
        let mut text: String = self.shared.clone().iter().filter_map(|shared| self.loan(shared)).collect();
        if text.is_empty() {
            return text;
        }
        for _ in 0..2 {
            let ty = self.pointing_type().expect("a program that lends has pointers");
            let value = self.expression(&ty, 2);
            text += &part("", &self.define(&ty, &value));
        }
        let holders = self.variables[first..].to_vec();
        text += &self.stores_through(&holders);
        text + &part("", &self.call().unwrap_or_default())
    }

    fn loan(&mut self, shared: &Shared) -> Option<String> {
        let Role::Pieces { piece, skipped: 0, owner } = &shared.role else { return None };
        let pointee = match *piece {
            Piece::Number(Scalar::Integer(integer)) if self.lent == Some(integer) => Type::Integer(integer),
            Piece::Row(length, integer) if self.lent == Some(integer) => {
                Type::Array(length, Box::new(Type::Integer(integer)))
            }
            _ => return None,
        };
        let address = self.piece_pointer(shared, *piece, 0, Some(owner), true);
        let ty = match pointee {
            Type::Array(_, item) if self.one_in(2) => Type::Slice(item),
            _ => Type::Pointer(Box::new(pointee)),
        };
        let name = self.bind(&ty, Storage::Constant);
        Some(part("", &format!("const {name}: {ty} = {address};\n_ = &{name};\n")))
    }

    /// Declares `name`, a plain pointer that is `address` or else that of a new variable, which holds `initial`.
    pub fn maybe_private(&mut self, pointee: &str, initial: &str, address: &str, name: &str) -> String {
        let condition = self.condition(0);
        format!(
            "var {name}_own: {pointee} = {initial};\ndefer note({name}_own);\n\
            const {name} = choose(*align(@min(8, @alignOf({pointee}))) {pointee}, {condition}, {address}, &{name}_own);\n"
        )
    }

    /// Reads a run of numbers through a plain slice, which is of shared memory or of a copy of some.
    pub fn slice_reading(&mut self, shared: &Shared) -> String {
        let size = self.pick(&[1, 2, 4, 8]);
        let item = self.invent_scalar(size);
        let (all, name) = (shared.view(Piece::Number(item), 0), self.name("v"));
        let (start, condition) = (self.word(0), self.condition(0));
        let (ty, length) = (format!("[]const {}", item.name()), self.word(0));
        format!(
            "{{\nconst {name} = {all}[0..3].*;\n\
            note(choose({ty}, {condition}, {all}[{start} % 12 ..], &{name})[0 .. 1 + {length} % 3]);\n}}\n"
        )
    }
}
