//! Result locations: in `target = .{ ... }` each item is stored before the next is evaluated.
//!
//! The target goes down to the literals as a [`Hint::Location`], also through `if`, `switch`, blocks, loops, `orelse`
//! and `catch`. A literal gives each item the location of its own part, and any other expression is *delivered* to the
//! location that it gets. Every expression still yields its value.
//!
//! Comptime memory takes each delivery at once. At run time a delivery only leaves a gap, because one store of the
//! whole value is better code. The gaps get their stores if the code between them could tell the difference.

use crate::pool::{Packing, Type};
use crate::sema::body::gaps::Gap;
use crate::sema::{Body, Exit, Hint, Operand, Outcome};
use crate::source::Span;
use crate::syntax::ast::{Expr, NodeKind};

/// A part of the target of one of the frame's assignments.
#[derive(Clone, Copy, Debug)]
pub struct Location {
    pub ty: Type,
    assignment: u32,
    /// Among the assignment's parts; `None` for the whole target.
    part: Option<u32>,
}

/// An assignment whose right side is being evaluated.
pub struct Assignment {
    address: Operand,
    reach: Reach,
    /// Each with the part that it is in.
    parts: Vec<(Option<u32>, Step)>,
    /// The stores that wait for their gaps; `None` if stores are made at once.
    waiting: Option<Vec<(Gap, Location, Store)>>,
    /// How often it has turned out that the stores must be made one by one.
    notices: u32,
    /// The stores that later items of their literal may see, each with the number of the instruction after those.
    visible: Vec<(Gap, usize)>,
}

/// Which literals of a right side get the location.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    ThroughBranches,
    /// As for an item of a destructuring.
    Direct,
}

/// From a value to a part of it.
#[derive(Clone, Copy)]
pub enum Step {
    /// Of an optional or an error union.
    Payload,
    /// Of a struct, a tuple or a union.
    Field(usize),
    /// Of an array or a vector.
    Item(usize),
}

#[derive(Clone, Copy)]
enum Store {
    Value(Operand),
    /// Makes this the part that an optional, an error union or a union holds.
    Selection(Step),
}

impl<'a> Body<'_, 'a> {
    /// Evaluates `value`, and stores it at `address`.
    pub fn evaluate_into(&mut self, address: Operand, value: Expr<'a>, reach: Reach) -> Outcome<()> {
        let pointer = self.pointer_of(address);
        let is_immediate = self.is_comptime_memory(address);
        let can_store = is_immediate || !(self.frame.is_comptime || self.code.is_hypothetical);
        if pointer.is_const || !can_store || !self.takes_location(value, reach) || self.size_of(pointer.child)? == 0 {
            let operand = self.evaluate(value, Hint::Type(pointer.child))?;
            return self.store(address, operand);
        }
        let location = Location { ty: pointer.child, assignment: self.frame.assignments.len() as u32, part: None };
        let waiting = (!is_immediate).then(Vec::new);
        self.frame.assignments.push(Assignment {
            address,
            reach,
            parts: Vec::new(),
            waiting,
            notices: 0,
            visible: Vec::new(),
        });
        let result = self.evaluate(value, Hint::Location(location));
        let assignment = self.frame.assignments.pop().expect("assignments nest");
        match (result, &assignment.waiting) {
            (Err(Exit::Failed(_) | Exit::Generic), _) | (_, None) => {}
            (_, Some(_)) if assignment.notices == 0 => self.store(address, result?)?,
            (_, Some(waiting)) => waiting.iter().try_for_each(|&(gap, location, store)| {
                self.fill_gap(gap, |this| this.make_store(&assignment, location, store))
            })?,
        }
        let stores = assignment.visible.iter().filter_map(|&(gap, end)| self.store_in_gap(gap, end));
        self.warn_of_overwrites(&stores.collect::<Vec<_>>());
        result.map(drop)
    }

    fn takes_location(&self, node: Expr<'a>, reach: Reach) -> bool {
        match (node.kind, reach) {
            (_, Reach::ThroughBranches) => self.program.files.resolution(self.frame.file).ends_in_literal(node),
            (NodeKind::Grouped(inner), Reach::Direct) => self.takes_location(inner, reach),
            (kind, Reach::Direct) => matches!(kind, NodeKind::StructInit(None, _) | NodeKind::ArrayInit(None, _)),
        }
    }

    /// Whether `node` is a literal that will use a location, or passes it on to one.
    pub fn uses_location(&self, node: Expr<'a>, location: Location) -> bool {
        self.takes_location(node, self.frame.assignments[location.assignment as usize].reach)
    }

    /// Evaluates an item of a literal into its location. An error about its type is located at `span`.
    pub fn evaluate_at(&mut self, location: Location, node: Expr<'a>, span: Span) -> Outcome {
        if self.uses_location(node, location) {
            let operand = self.evaluate(node, Hint::Location(location))?;
            return self.coerce(operand.at(span), location.ty);
        }
        let operand = self.evaluate(node, Hint::Type(location.ty))?;
        self.at(span, |this| this.deliver(location, operand.at(span)))
    }

    /// Coerces `operand`, and has it stored at `location`.
    pub fn deliver(&mut self, location: Location, operand: Operand) -> Outcome {
        let operand = self.coerce(operand, location.ty)?;
        self.request(location, Store::Value(operand))?;
        Ok(operand)
    }

    /// The location of a part, which has the type `ty`.
    pub fn part_location(&mut self, whole: Location, step: Step, ty: Type) -> Location {
        let parts = &mut self.assignment(whole).parts;
        parts.push((whole.part, step));
        Location { ty, part: Some(parts.len() as u32 - 1), ..whole }
    }

    /// Makes a field of the union at `location` the active one.
    pub fn select_field(&mut self, location: Location, index: usize) -> Outcome<()> {
        let field = self.fields(location.ty)?[index];
        // The other bytes of an extern union keep their values.
        if self.pool.packing(location.ty) == Packing::Extern && self.size_of(field.ty)? < self.size_of(location.ty)? {
            self.assignment(location).notices += 1;
        }
        self.request(location, Store::Selection(Step::Field(index)))
    }

    /// Evaluates a literal with `build`, which gets the location inside any optionals and error unions.
    pub fn literal_at(&mut self, location: Location, build: impl FnOnce(&mut Self, Location) -> Outcome) -> Outcome {
        let (first, notices) = (self.waiting_count(location), self.assignment(location).notices);
        let marks = self.mark_labels();
        let result = self.select_payloads(location).and_then(|inner| build(self, inner));
        if matches!(result, Err(Exit::Failed(_) | Exit::Generic)) || self.waiting_count(location) == first {
            return result;
        }
        let may_be_left = result.is_err() || self.has_arrivals_since(&marks);
        if may_be_left || self.assignment(location).notices > notices || self.is_noticed(location, first)? {
            self.assignment(location).notices += 1;
            self.note_visible_stores(location, first);
            return result;
        }
        self.assignment(location).waiting.iter_mut().for_each(|waiting| waiting.truncate(first));
        self.deliver(location, result?)
    }

    /// For the literal that has just ended, whose waiting stores start at this number.
    fn note_visible_stores(&mut self, location: Location, first: usize) {
        let waiting = self.assignment(location).waiting.iter().flatten().skip(first);
        let gaps: Vec<_> = waiting.map(|waiting| waiting.0).collect();
        let (gaps, end) = (self.gaps_in_this_region(&gaps), self.code.instruction_count());
        self.assignment(location).visible.extend(gaps.into_iter().map(|gap| (gap, end)));
    }

    /// Runs `work`, which comes between the latest delivery and the end of the assignment.
    pub fn after_delivery(&mut self, location: Location, work: impl FnOnce(&mut Self) -> Outcome<()>) -> Outcome<()> {
        let latest = self.waiting_count(location).checked_sub(1);
        work(self)?;
        if latest.map_or(Ok(false), |latest| self.is_noticed(location, latest))? {
            self.assignment(location).notices += 1;
        }
        Ok(())
    }

    fn assignment(&mut self, location: Location) -> &mut Assignment {
        &mut self.frame.assignments[location.assignment as usize]
    }

    fn waiting_count(&mut self, location: Location) -> usize {
        self.assignment(location).waiting.as_ref().map_or(0, Vec::len)
    }

    /// Whether the code since the waiting store with this number can tell whether that was made.
    fn is_noticed(&mut self, location: Location, number: usize) -> Outcome<bool> {
        let Assignment { address, waiting: Some(ref waiting), .. } = *self.assignment(location) else {
            return Ok(false);
        };
        let gap = waiting[number].0;
        Ok(!self.code.is_hypothetical && self.may_notice(gap, address)?)
    }

    fn select_payloads(&mut self, mut location: Location) -> Outcome<Location> {
        while let Some(payload) = self.payload_type(location.ty) {
            self.request(location, Store::Selection(Step::Payload))?;
            location = self.part_location(location, Step::Payload, payload);
        }
        Ok(location)
    }

    fn request(&mut self, location: Location, store: Store) -> Outcome<()> {
        if self.assignment(location).waiting.is_none() {
            let assignments = std::mem::take(&mut self.frame.assignments);
            let result = self.make_store(&assignments[location.assignment as usize], location, store);
            self.frame.assignments = assignments;
            return result;
        }
        if !self.code.is_hypothetical {
            let gap = self.leave_gap();
            self.assignment(location).waiting.get_or_insert_default().push((gap, location, store));
        }
        Ok(())
    }

    fn make_store(&mut self, assignment: &Assignment, location: Location, store: Store) -> Outcome<()> {
        let address = self.part_address(assignment, location.part)?;
        match store {
            Store::Value(operand) => self.store(address, operand),
            Store::Selection(Step::Field(index)) => self.activate_field(address, index),
            Store::Selection(_) => self.activate_payload(address),
        }
    }

    fn part_address(&mut self, assignment: &Assignment, part: Option<u32>) -> Outcome {
        let Some(part) = part else { return Ok(assignment.address) };
        let (parent, step) = assignment.parts[part as usize];
        let whole = self.part_address(assignment, parent)?;
        match step {
            Step::Payload => self.payload_pointer(whole),
            Step::Field(index) => self.field_pointer(whole, index),
            Step::Item(index) => {
                let index = self.integer(Type::USIZE, index);
                self.unchecked_item_pointer(whole, index)
            }
        }
    }
}
