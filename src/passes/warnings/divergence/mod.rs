//! Barriers that a part of a workgroup may skip, and derivatives that a part of a quad may skip.
//!
//! This runs an entry point on [`facts`] in place of values: which bytes may differ within the [`group`], and where
//! pointers lead. It follows each call anew, takes every branch, and repeats a loop until it learns nothing. So a
//! variable may differ at one time and agree at another, and a function may do so for one caller alone.
//!
//! [`uniformity`](crate::passes::uniformity) asks a like question of finished functions, and must err the other way.

mod control;
mod endings;
mod facts;
mod group;
mod ids;
mod memory;
mod operations;
mod values;

use rustc_hash::{FxHashMap, FxHashSet};

use self::control::{Invocation, Label, Split};
use self::facts::{Facts, Source};
use self::group::Group;
use self::operations::Need;
use super::Subject;
use crate::diagnostic::Error;
use crate::index::Table;
use crate::ir::{Function, FunctionId, GlobalId, RegionId, ValueId};
use crate::source::Span;

/// After this much work on one entry point, the rest of it goes unchecked.
const MAX_STEPS: usize = 4_000_000;
/// A longer chain of calls is cut short.
const MAX_CHAIN_NOTES: usize = 8;

struct Walker<'p> {
    subject: Subject<'p>,
    group: Group,
    /// The positions in a [`State`] of the globals that each invocation has for itself.
    slots: FxHashMap<GlobalId, usize>,
    /// The constructs and the calls around the current point, outermost first.
    labels: Vec<Label>,
    calls: Vec<(FunctionId, Span)>,
    /// What calls have given that depended on nothing else. `None` for one that does not return.
    results: FxHashMap<Invocation, Option<Facts>>,
    /// The first of the variables that the current call has touched.
    lowest_slot: usize,
    endings: FxHashMap<(FunctionId, RegionId), bool>,
    steps: usize,
    /// How often an operation has been met in divergent flow.
    faults: usize,
    reported: FxHashSet<[Span; 2]>,
    warnings: Vec<Error>,
}

/// A call that is being followed.
struct Frame<'p> {
    function: &'p Function,
    invocation: Invocation,
    values: Table<ValueId, Facts>,
    /// The position of the label to which it returns.
    label: usize,
}

/// `functions` include all those of the entry point at position `entry` that have a barrier or a derivative.
pub fn divergent_operations(subject: Subject, entry: usize, functions: &[FunctionId]) -> Vec<Error> {
    let has_need = |&id: &FunctionId| {
        let (function, mut is_found) = (&subject.module.functions[id], false);
        function.walk(|value, _| is_found |= operations::need(subject, function, value).is_some());
        is_found
    };
    if !functions.iter().any(has_need) {
        return Vec::new();
    }
    let mut walker = Walker {
        subject,
        group: Group::of(subject, entry),
        slots: FxHashMap::default(),
        labels: Vec::new(),
        calls: Vec::new(),
        results: FxHashMap::default(),
        lowest_slot: 0,
        endings: FxHashMap::default(),
        steps: 0,
        faults: 0,
        reported: FxHashSet::default(),
        warnings: Vec::new(),
    };
    let (state, function) = (walker.initial_state(entry), subject.module.entry_points[entry].function);
    walker.call(Invocation { function, arguments: Vec::new(), is_divergent: false }, Span::default(), state);
    walker.warnings
}

impl Walker<'_> {
    /// Warns of an operation at `span` that only a part of the group may reach.
    fn report(&mut self, need: Need, span: Span, Split { branch, cause, .. }: Split) {
        self.faults += 1;
        // Mending a branch mends all the barriers behind it, while each derivative has a remedy of its own.
        let call = self.calls.last().map_or(span, |call| call.1);
        if !self.reported.insert(if need == Need::Barrier { [branch; 2] } else { [span, call] }) {
            return;
        }
        let (module, (message, advice)) = (self.subject.module, need.complaint());
        let mut warning = Error::new(span, message).help(advice);
        // The body of an entry point that reports is a function of the same name.
        let name = |id: FunctionId| &module.functions[id].name;
        let calls = self.calls.windows(2).filter(|pair| name(pair[0].0) != name(pair[1].0));
        for pair in calls.rev().take(MAX_CHAIN_NOTES) {
            let [(caller, _), (callee, span)] = [pair[0], pair[1]];
            warning = warning.note(span, format!("'{}' is called from '{}' here", name(callee), name(caller)));
        }
        let what = match cause.source {
            Source::Input(id) => format!("'{}'", module.globals[id].name),
            Source::Atomic => "the result of this atomic operation".into(),
            Source::Subgroup => "the result of this subgroup operation".into(),
        };
        let warning = warning.note(branch, "they may take different ways here");
        self.warnings.push(warning.note(cause.span, format!("that depends on {what}, which differs between them")));
    }
}
