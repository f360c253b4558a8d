//! `switch`: choosing a prong, and binding its captures.

use std::rc::Rc;

use crate::diagnostic::Error;
use crate::ir::{self, BinaryOperator, Comparison, Op};
use crate::pool::{Pointer, Type, Value};
use crate::sema::body::frame::Local;
use crate::sema::body::labels::Target;
use crate::sema::language::switch_items::Cases;
use crate::sema::language::switch_search::Numbered;
use crate::sema::values::places::{Intent, Place};
use crate::sema::{Body, Hint, Operand, Outcome};
use crate::syntax::ast::{self, Capture, Expr};

/// A longer range is tested by comparing, and not listed case by case.
const MAX_LISTED_RANGE: u32 = 16;
/// With more ranges or wide values than this, the key is searched for, and not compared with each in turn.
const MAX_COMPARED_RANGES: usize = 16;

/// One dispatch of a switch.
#[derive(Clone, Copy)]
struct Dispatch<'s, 'a> {
    syntax: &'s ast::Switch<'a>,
    cases: &'s Cases,
    /// In memory if a prong captures by pointer.
    subject: Place,
    /// The subject's value, or its tag.
    key: Operand,
    /// The label at which results arrive.
    exit: u32,
}

/// Code that is emitted once: a prong, or an inline prong for one value.
struct Arm {
    prong: usize,
    values: Vec<Value>,
    ranges: Vec<(Value, Value)>,
    /// Whether the arm is for its one value alone, which its captures then know.
    is_inline: bool,
}

fn subject_intent(syntax: &ast::Switch) -> Intent {
    let by_pointer =
        syntax.prongs.iter().any(|prong| prong.captures.first().is_some_and(|capture| capture.star.is_some()));
    if by_pointer { Intent::Address } else { Intent::Read }
}

impl<'a> Body<'_, 'a> {
    /// `switch`. `node` is what its jumps name.
    pub fn switch_expression(&mut self, node: Expr<'a>, syntax: &ast::Switch<'a>, hint: Hint<'a>) -> Outcome {
        let is_loop = syntax.label.is_some() && self.program.files.resolution(self.frame.file).is_continued(node.id);
        self.labelled(Target::Break(node.id), hint, |this, exit| {
            if is_loop { this.switch_loop(node, syntax, exit) } else { this.switch_into(node, syntax, exit) }
        })
    }

    /// Evaluates a switch whose prongs arrive at `exit`.
    pub fn switch_into(&mut self, node: Expr<'a>, syntax: &ast::Switch<'a>, exit: u32) -> Outcome {
        let (subject, value, cases) = self.switch_head(node, syntax)?;
        let key = self.switch_key(value, &cases)?;
        self.dispatch_switch(Dispatch { syntax, cases: &cases, subject, key, exit })
    }

    /// The place and the value of the operand, and the values of the prongs.
    fn switch_head(&mut self, node: Expr<'a>, syntax: &ast::Switch<'a>) -> Outcome<(Place, Operand, Rc<Cases>)> {
        let subject = self.subject(syntax.operand, subject_intent(syntax));
        let head = subject.and_then(|(subject, value)| Ok((subject, value, self.switch_cases(syntax, value)?)));
        self.after_head(node, head)
    }

    fn switch_key(&mut self, value: Operand, cases: &Cases) -> Outcome {
        if value.ty == cases.key { Ok(value) } else { self.union_tag(value.at(self.here)) }
    }

    /// A switch that `continue` repeats. It is a loop whose state is the subject, or the subject's address.
    fn switch_loop(&mut self, node: Expr<'a>, syntax: &ast::Switch<'a>, exit: u32) -> Outcome {
        let (subject, value, cases) = self.switch_head(node, syntax)?;
        let by_pointer = subject_intent(syntax) == Intent::Address;
        let initial = if by_pointer { self.address(subject)? } else { value };
        let state = match initial.value() {
            Some(known) if self.frame.is_comptime => self.comptime_local(Pointer::to(initial.ty), known)?,
            _ => {
                self.query().at(syntax.operand.span, |query| query.check_variable_type(initial.ty))?;
                self.initialized_local("", Pointer::to(initial.ty), initial)?
            }
        };
        let hint = if by_pointer { Hint::Reference(Some(initial.ty)) } else { Hint::Type(value.ty) };
        self.repeat(self.frame.is_comptime, |this| {
            let current = this.load(state)?;
            let subject = if by_pointer { Place::Memory(current) } else { Place::Value(current) };
            let value = this.read(subject)?;
            let key = this.switch_key(value, &cases)?;
            let dispatch = Dispatch { syntax, cases: &cases, subject, key, exit };
            let next = this.labelled(Target::Continue(node.id), hint, |this, _| this.dispatch_switch(dispatch))?;
            this.store(state, next)
        })
    }

    fn dispatch_switch(&mut self, dispatch: Dispatch<'_, 'a>) -> Outcome {
        let Some(key) = self.reject_undefined(dispatch.key)? else { return self.runtime_switch(dispatch) };
        let Some(prong) = self.select_prong(dispatch.cases, key) else { return self.reach_unreachable() };
        let is_inline = dispatch.syntax.prongs[prong].is_inline;
        let items = &dispatch.cases.items[prong];
        let values = if is_inline { vec![key] } else { items.values.clone() };
        self.run_arm(dispatch, &Arm { prong, values, ranges: items.ranges.clone(), is_inline })
    }

    fn runtime_switch(&mut self, dispatch: Dispatch<'_, 'a>) -> Outcome {
        if self.frame.is_comptime {
            self.require_known(dispatch.key, "the operand of a switch in a comptime scope")?;
        }
        let mut arms = self.runtime_arms(dispatch)?;
        let Some(fallback) = arms.pop() else { return self.reach_unreachable() };
        let selector = self.as_plain_number(dispatch.key)?;
        let is_many = arms.iter().map(|arm| arm.ranges.len()).sum::<usize>() > MAX_COMPARED_RANGES;
        if is_many
            || (arms.len() > MAX_COMPARED_RANGES && self.pool.as_int(dispatch.key.ty).is_some_and(|int| int.bits > 32))
        {
            return self.searched_switch(dispatch, &arms, &fallback);
        }
        let is_narrow = self.pool.as_int(selector.ty).is_some_and(|int| int.bits <= 32);
        let (listed, compared): (Vec<_>, Vec<_>) = arms.into_iter().partition(|arm| is_narrow && arm.ranges.is_empty());
        if listed.is_empty() {
            return self.compare_arms(dispatch, &compared, &fallback);
        }
        let selector = self.runtime(selector)?;
        let cases = self.each_part(&listed, |this, arm| {
            let bits = arm.values.iter().filter_map(|&value| u32::try_from(this.pool.bits_of(value)?).ok()).collect();
            Ok(ir::Case { values: bits, body: this.runtime_region(|this| this.run_arm(dispatch, arm))? })
        });
        let others = |this: &mut Self| this.runtime_region(|this| this.compare_arms(dispatch, &compared, &fallback));
        let (cases, default) = (self.or_check(cases, others)?, others(self)?);
        self.emit_closed(Op::Switch(Box::new(ir::Switch { selector, cases, default })))
    }

    /// Finds the number of the arm by halving, and switches on that. The key is an integer.
    fn searched_switch(&mut self, dispatch: Dispatch<'_, 'a>, arms: &[Arm], fallback: &Arm) -> Outcome {
        let mut ranges = Vec::new();
        for (number, arm) in (1..).zip(arms) {
            let single = arm.values.iter().map(|&value| (value, value));
            ranges.extend(single.chain(arm.ranges.iter().copied()).map(|(first, last)| Numbered {
                first,
                last,
                number,
            }));
        }
        ranges.sort_by_cached_key(|range| self.pool.integer(range.first));
        let number = self.search_ranges(dispatch.key, &ranges)?;
        let selector = self.runtime(number)?;
        let cases = (1..).zip(arms).map(|(number, arm)| {
            let body = self.runtime_region(|this| this.run_arm(dispatch, arm))?;
            Ok(ir::Case { values: [number].into_iter().collect(), body })
        });
        let cases = cases.collect::<Outcome<Vec<_>>>()?;
        let default = self.runtime_region(|this| this.run_arm(dispatch, fallback))?;
        self.emit_closed(Op::Switch(Box::new(ir::Switch { selector, cases, default })))
    }

    /// The arms that can be reached. The last takes every value that the others do not.
    fn runtime_arms(&mut self, dispatch: Dispatch<'_, 'a>) -> Outcome<Vec<Arm>> {
        let cases = dispatch.cases;
        let catch_all = cases.unnamed_prong.or(cases.else_prong);
        let order = (0..cases.items.len()).filter(|&prong| Some(prong) != catch_all).chain(catch_all);
        let subject = self.place_type(dispatch.subject)?;
        let mut arms = Vec::new();
        for prong in order {
            let syntax = &dispatch.syntax.prongs[prong];
            if syntax.is_inline {
                let values = self.at(syntax.span, |this| this.inline_values(cases, prong))?;
                let values = self.possible_keys(subject, values)?;
                arms.extend(values.into_iter().map(|value| Arm {
                    prong,
                    values: vec![value],
                    ranges: Vec::new(),
                    is_inline: true,
                }));
                continue;
            }
            let mut arm =
                Arm { prong, values: cases.items[prong].values.clone(), ranges: Vec::new(), is_inline: false };
            if cases.else_prong == Some(prong) {
                arm.values.extend(cases.unlisted.iter().flatten());
            }
            for &range in &cases.items[prong].ranges {
                match self.expand_range(range, MAX_LISTED_RANGE) {
                    Some(values) => arm.values.extend(values),
                    None => arm.ranges.push(range),
                }
            }
            arm.values = self.possible_keys(subject, arm.values)?;
            let is_open_ended =
                Some(prong) == catch_all && (cases.unlisted.is_none() || self.members(cases.key)?.is_open);
            if is_open_ended || !arm.values.is_empty() || !arm.ranges.is_empty() {
                arms.push(arm);
            }
        }
        Ok(arms)
    }

    /// The keys that a value of `subject` can have.
    fn possible_keys(&mut self, subject: Type, keys: Vec<Value>) -> Outcome<Vec<Value>> {
        let mut possible = Vec::with_capacity(keys.len());
        for key in keys {
            if self.can_be_active(subject, key)? {
                possible.push(key);
            }
        }
        Ok(possible)
    }

    fn compare_arms<T>(&mut self, dispatch: Dispatch<'_, 'a>, arms: &[Arm], fallback: &Arm) -> Outcome<T> {
        let [arm, rest @ ..] = arms else { return self.run_arm(dispatch, fallback) };
        self.query().check_stack()?;
        let mut matches = self.is_one_of(dispatch.key, &arm.values)?;
        for &(first, last) in &arm.ranges {
            let from = self.compare(Comparison::GreaterEqual, dispatch.key, self.known(first))?;
            let up_to = self.compare(Comparison::LessEqual, dispatch.key, self.known(last))?;
            let within = self.apply(BinaryOperator::And, from, up_to)?;
            matches = self.apply(BinaryOperator::Or, matches, within)?;
        }
        self.fork(matches, |this| this.run_arm(dispatch, arm), |this| this.compare_arms(dispatch, rest, fallback))
    }

    fn run_arm<T>(&mut self, dispatch: Dispatch<'_, 'a>, arm: &Arm) -> Outcome<T> {
        let prong = &dispatch.syntax.prongs[arm.prong];
        self.pool.budget.spend(1)?;
        if let Some(capture) = prong.captures.first() {
            self.at(capture.star.unwrap_or(capture.binder.name.span), |this| {
                this.bind_arm_payload(dispatch, arm, capture)
            })?;
        }
        if let Some(capture) = prong.captures.get(1) {
            let subject = self.place_type(dispatch.subject)?;
            if subject == dispatch.cases.key {
                return self.fail_at(
                    capture.binder.name.span,
                    format!("{} is not a tagged union, so it has no tag to capture", self.show(subject)),
                );
            }
            self.bind(capture.binder, Local::Value(self.arm_key(dispatch, arm)));
        }
        let result = self.evaluate(prong.body, self.frame.labels[dispatch.exit as usize].hint)?;
        self.arrive(dispatch.exit, result)
    }

    /// The key, as well as this arm knows it.
    fn arm_key(&self, dispatch: Dispatch, arm: &Arm) -> Operand {
        let has_one_item =
            dispatch.syntax.prongs[arm.prong].items.len() == 1 && dispatch.cases.unnamed_prong != Some(arm.prong);
        match arm.values[..] {
            [only] if arm.is_inline || (has_one_item && arm.ranges.is_empty()) => self.known(only),
            _ => dispatch.key,
        }
    }

    fn bind_arm_payload(&mut self, dispatch: Dispatch<'_, 'a>, arm: &Arm, capture: &Capture<'a>) -> Outcome<()> {
        let ty = self.place_type(dispatch.subject)?;
        let is_else = dispatch.cases.else_prong == Some(arm.prong) && !arm.is_inline;
        let place = if ty != dispatch.cases.key && !is_else {
            self.captured_field(dispatch, arm, capture)?
        } else if self.pool.is_error_set(ty) {
            if capture.star.is_some() {
                return self.fail("an error cannot be captured by pointer");
            }
            Place::Value(self.narrowed_error(dispatch, arm, is_else)?)
        } else if capture.star.is_some() || ty != dispatch.cases.key {
            dispatch.subject
        } else {
            Place::Value(self.arm_key(dispatch, arm))
        };
        self.bind_capture(capture, place)
    }

    /// The error, with the set of those that reach this arm.
    fn narrowed_error(&mut self, dispatch: Dispatch<'_, 'a>, arm: &Arm, is_else: bool) -> Outcome {
        let key = self.arm_key(dispatch, arm);
        let Some(values) = (if is_else { dispatch.cases.unlisted.as_ref() } else { Some(&arm.values) }) else {
            return Ok(key);
        };
        let errors = values.iter().filter_map(|&value| self.known_error(self.known(value))).collect();
        let set = self.pool.error_set_type(errors);
        self.relabel(key, set)
    }

    /// The payload of whichever of the arm's fields is active, in a type that suits them all.
    fn captured_field(&mut self, dispatch: Dispatch<'_, 'a>, arm: &Arm, capture: &Capture<'a>) -> Outcome<Place> {
        let subject =
            if capture.star.is_some() { dispatch.subject } else { Place::Value(self.read(dispatch.subject)?) };
        let union = self.place_type(subject)?;
        let fields: Vec<_> = arm.values.iter().filter_map(|&tag| Some((tag, self.pool.enum_field(tag)?))).collect();
        if let [(_, only)] = fields[..] {
            return self.unchecked_field(subject, only);
        }
        let peers = fields.iter().map(|&(_, field)| {
            let ty = match subject {
                Place::Memory(pointer) => self
                    .field_pointer_type(self.pointer_of(pointer), field)
                    .map(|field| self.pool.pointer_type(field.0))?,
                _ => self.fields(union)?[field].ty,
            };
            Ok(Operand::placeholder(ty, self.here))
        });
        let peers = peers.collect::<Outcome<Vec<_>>>()?;
        let Some(ty) = self.try_peer_type(&peers)? else {
            let error = Error::new(
                self.here,
                "the fields of this prong have no type in common, so they cannot share a capture",
            );
            return self.raise(error.help("make the prong 'inline', or give each field its own"));
        };
        let payload = self.active_payload(dispatch.key, subject, &fields, ty)?;
        Ok(if capture.star.is_some() { Place::Memory(payload) } else { Place::Value(payload) })
    }

    fn active_payload(&mut self, key: Operand, subject: Place, fields: &[(Value, usize)], ty: Type) -> Outcome {
        let &[(tag, field), ref rest @ ..] = fields else { return self.reach_unreachable() };
        let take = |this: &mut Self| {
            let place = this.unchecked_field(subject, field)?;
            let operand = if matches!(subject, Place::Memory(_)) { this.address(place)? } else { this.read(place)? };
            this.coerce(operand, ty)
        };
        if rest.is_empty() {
            return take(self);
        }
        let is_active = self.comparison(Comparison::Equal, key, self.known(tag))?;
        self.branch(is_active, Hint::Type(ty), take, |this| this.active_payload(key, subject, rest, ty))
    }
}
