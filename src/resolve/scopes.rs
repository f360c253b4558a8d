//! Declares and looks up names, and tracks how each local is used.

use rustc_hash::FxHashMap;

use super::expressions::Use;
use super::primitive::{COMMON_NAMES, primitive, usual_import};
use super::resolver::Resolver;
use super::{Binding, Captured, Slot};
use crate::diagnostic::{ERRORS_WITH_SUGGESTIONS, Error, Note, closest};
use crate::dialects;
use crate::index::Id;
use crate::source::Span;
use crate::syntax::ast::{Binder, Name};

/// The names in scope. Looking one up takes constant time however deep the nesting.
#[derive(Default)]
pub struct Scopes<'a> {
    /// The position in `entries` of the innermost meaning of each name.
    innermost: FxHashMap<&'a str, usize>,
    entries: Vec<Entry<'a>>,
}

impl<'a> Scopes<'a> {
    pub fn reserve(&mut self, names: usize) {
        self.innermost.reserve(names);
        self.entries.reserve(names);
    }

    /// The names in scope other than those of the file, with nothing more expected of the locals among them.
    pub fn nested_names(&self) -> Vec<Entry<'a>> {
        let is_of_file = |entry: &Entry| entry.level == 1 && entry.local_name().is_none();
        let mut names = self.entries[self.entries.partition_point(is_of_file)..].to_vec();
        for entry in &mut names {
            if let Meaning::Local(local) = &mut entry.meaning {
                (local.is_used, local.may_be_mutated, local.discard) = (true, true, None);
            }
        }
        names
    }
}

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    name: Name<'a>,
    /// The entry that this one hides.
    hidden: Option<usize>,
    /// How many containers are open around the name.
    level: usize,
    meaning: Meaning,
}

#[derive(Clone, Copy)]
enum Meaning {
    Declaration(u32),
    Local(Local),
}

#[derive(Clone, Copy)]
struct Local {
    slot: Slot,
    kind: LocalKind,
    is_used: bool,
    may_be_mutated: bool,
    /// The first `_ = name`.
    discard: Option<Span>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LocalKind {
    Constant,
    Variable,
    ComptimeVariable,
    Capture,
    Parameter,
    /// Of a function without a body, so that nothing is expected of it.
    PrototypeParameter,
}

impl LocalKind {
    fn noun(self) -> &'static str {
        match self {
            Self::Constant => "constant",
            Self::Variable | Self::ComptimeVariable => "variable",
            Self::Capture => "capture",
            Self::Parameter | Self::PrototypeParameter => "parameter",
        }
    }
}

impl<'a> Entry<'a> {
    pub fn local_name(&self) -> Option<Name<'a>> {
        matches!(self.meaning, Meaning::Local(_)).then_some(self.name)
    }

    fn noun(&self) -> &'static str {
        match &self.meaning {
            Meaning::Declaration(_) => "declaration",
            Meaning::Local(local) => local.kind.noun(),
        }
    }
}

impl<'a> Resolver<'a> {
    /// Runs `visit`, then ends the scope of whatever it declared.
    pub fn scoped<T>(&mut self, visit: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.scopes.entries.len();
        let result = visit(self);
        while self.scopes.entries.len() > mark
            && let Some(entry) = self.scopes.entries.pop()
        {
            match entry.hidden {
                Some(hidden) => self.scopes.innermost.insert(entry.name.text, hidden),
                None => self.scopes.innermost.remove(entry.name.text),
            };
            if let Meaning::Local(local) = entry.meaning {
                self.check_local_is_used(entry.name, &local);
                self.note_end_of_scope(entry.name);
            }
        }
        result
    }

    /// Runs `visit`, at the scope of the file, with what [`Scopes::nested_names`] gave back in scope.
    pub fn with_names(&mut self, names: &[Entry<'a>], visit: impl FnOnce(&mut Self)) {
        self.scoped(|this| {
            for &entry in names {
                this.scopes.innermost.insert(entry.name.text, this.scopes.entries.len());
                this.scopes.entries.push(entry);
            }
            visit(this);
        });
    }

    /// Brings `declarations[index]` of the innermost container into scope.
    pub fn declare_member(&mut self, name: Name<'a>, index: usize) {
        let outer = self.lookup(name.text);
        if name.text.is_empty() || outer.is_some_and(|outer| outer.level == self.captures.len()) {
            return;
        }
        if let Some(outer @ Entry { meaning: Meaning::Local(_), .. }) = outer {
            self.report_and_continue(shadowing("declaration", name, outer));
        }
        self.push(name, Meaning::Declaration(index as u32));
    }

    /// Gives a binder the next slot of the frame.
    pub fn declare_local(&mut self, binder: Binder<'a>, kind: LocalKind) {
        if is_discard(binder) || binder.name.text.is_empty() {
            return self.bind(binder.id, Binding::Discard);
        }
        let slot = Slot::from_index(self.frame.slot_count);
        self.frame.slot_count += 1;
        self.bind(binder.id, Binding::Local(slot));
        let is_excused = kind == LocalKind::PrototypeParameter || self.check_not_primitive(binder);
        if let Some(outer) = self.push(
            binder.name,
            Meaning::Local(Local { slot, kind, is_used: false, may_be_mutated: false, discard: None }),
        ) && !is_excused
        {
            self.fail(shadowing(kind.noun(), binder.name, &self.scopes.entries[outer]));
        }
        if is_excused && let Some(Entry { meaning: Meaning::Local(local), .. }) = self.scopes.entries.last_mut() {
            (local.is_used, local.may_be_mutated) = (true, true);
        }
    }

    /// Reports a name that the language has taken, and says whether it did.
    pub fn check_not_primitive(&mut self, binder: Binder<'a>) -> bool {
        let Name { text, span } = binder.name;
        let is_primitive = !binder.quoted && primitive(text).is_some();
        if is_primitive {
            self.report_and_continue(
                Error::new(span, format!("'{text}' is a primitive name"))
                    .help(format!("choose another name, or write @\"{text}\"")),
            );
        }
        is_primitive
    }

    pub fn identifier(&mut self, name: Name<'a>, quoted: bool, how: Use) -> Binding {
        if !quoted && let Some(primitive) = primitive(name.text) {
            return primitive.map_or_else(|message| self.unbound(Error::new(name.span, message)), Binding::Primitive);
        }
        if !quoted && name.text == "_" {
            return self.unbound(
                Error::new(name.span, "'_' discards a value, and has none itself")
                    .help("a name made of '_' is written @\"_\""),
            );
        }
        let Some(&position) = self.scopes.innermost.get(name.text) else { return self.undeclared(name) };
        self.note_use(name.span, self.scopes.entries[position].name.span);
        let entry = &mut self.scopes.entries[position];
        let (level, declared) = (entry.level, entry.name.span);
        let local = match &mut entry.meaning {
            Meaning::Local(local) => local,
            &mut Meaning::Declaration(index) => return self.declaration_use(name, position, index),
        };
        match how {
            Use::Discard => local.discard = local.discard.or(Some(name.span)),
            _ => local.is_used = true,
        }
        local.may_be_mutated |= matches!(how, Use::Place | Use::ReturnedPlace);
        let (slot, is_runtime_variable) = (local.slot, local.kind == LocalKind::Variable);
        if level == self.captures.len() {
            if is_runtime_variable && how == Use::ReturnedPlace {
                let error = Error::new(
                    name.span,
                    format!("'{}' ends with this function, so its address cannot be returned", name.text),
                );
                self.fail(error.note(declared, "it is declared here"));
            }
            return Binding::Local(slot);
        }
        if is_runtime_variable && !self.frame.context.in_typeof {
            let error = Error::new(
                name.span,
                format!("'{}' is a run-time variable outside this type, which cannot use it", name.text),
            );
            return self.unbound(error.note(declared, "it is declared here"));
        }
        self.capture_local(slot, level)
    }

    fn lookup(&self, name: &str) -> Option<&Entry<'a>> {
        self.scopes.innermost.get(name).map(|&position| &self.scopes.entries[position])
    }

    /// Returns the position of the entry that the new one hides.
    fn push(&mut self, name: Name<'a>, meaning: Meaning) -> Option<usize> {
        let hidden = self.scopes.innermost.insert(name.text, self.scopes.entries.len());
        self.scopes.entries.push(Entry { name, hidden, level: self.captures.len(), meaning });
        hidden
    }

    fn declaration_use(&mut self, name: Name<'a>, position: usize, index: u32) -> Binding {
        let entry = &self.scopes.entries[position];
        if let Some(outer @ Entry { meaning: Meaning::Declaration(_), .. }) =
            entry.hidden.map(|hidden| &self.scopes.entries[hidden])
        {
            let error = Error::new(name.span, format!("'{}' could mean either of two declarations", name.text));
            let error = error.note(entry.name.span, "this one").note(outer.name.span, "or this one");
            return self.unbound(error.help("put the name of its container in front"));
        }
        let level = entry.level;
        self.capture_container(level);
        Binding::Declaration { depth: (self.captures.len() - level) as u16, index }
    }

    /// Passes the container whose members have this level down through every one inside it.
    pub fn capture_container(&mut self, level: usize) {
        for (depth, captures) in self.captures[level..].iter_mut().enumerate() {
            position_in(captures, Captured::Container { depth: depth as u16 });
        }
    }

    /// Passes a local down through every container between its function and the use.
    fn capture_local(&mut self, slot: Slot, level: usize) -> Binding {
        let mut source = Captured::Local(slot);
        let mut position = 0;
        for captures in &mut self.captures[level..] {
            position = position_in(captures, source);
            source = Captured::Outer(position);
        }
        Binding::Captured(position)
    }

    #[cold]
    fn undeclared(&mut self, name: Name<'a>) -> Binding {
        if self.has_lost_names || name.text.is_empty() {
            self.frame.has_failed = true;
            return Binding::None;
        }
        self.note_undeclared(name);
        let error = Error::new(name.span, format!("'{}' is not declared", name.text));
        // Comparing against every name for every error would be quadratic.
        let names = self.scopes.entries.iter().rev().take(SUGGESTION_CANDIDATES).map(|entry| entry.name.text);
        let suggests = self.errors.len() < ERRORS_WITH_SUGGESTIONS;
        let similar = if suggests { closest(name.text, names.chain(COMMON_NAMES)) } else { None };
        let counterpart = if suggests { dialects::advice(name.text) } else { None };
        let error = match similar {
            // A name of the user's own may be what was meant, even so.
            _ if let Some(advice) = counterpart => match similar.filter(|similar| !COMMON_NAMES.contains(similar)) {
                Some(similar) => error.help(advice).help(format!("or did you mean '{similar}'?")),
                None => error.help(advice),
            },
            Some(similar) => error.with([Note::misspelling(name.span.end, name.text, similar)]),
            None if let Some(module) = usual_import(name.text) => {
                error.help(format!("add 'const {} = @import(\"{module}\");'", name.text))
            }
            None => error,
        };
        self.unbound(error)
    }

    fn unbound(&mut self, error: Error) -> Binding {
        self.frame.has_failed = true;
        self.report_and_continue(error);
        Binding::None
    }

    fn check_local_is_used(&mut self, Name { text, span }: Name<'a>, local: &Local) {
        if self.frame.has_failed || local.kind == LocalKind::PrototypeParameter {
            return;
        }
        let noun = local.kind.noun();
        match (local.is_used, local.discard) {
            (false, None) => {
                let advice = match local.kind {
                    LocalKind::Capture | LocalKind::Parameter => "name it '_' if that is intended".into(),
                    _ => format!("remove it, or write '_ = {text};'"),
                };
                self.report_and_continue(Error::new(span, format!("the {noun} '{text}' is never used")).help(advice));
                return;
            }
            (true, Some(discard)) => self.report_and_continue(Error::new(
                discard,
                format!("the {noun} '{text}' is used, so this discard has no purpose"),
            )),
            _ => {}
        }
        if matches!(local.kind, LocalKind::Variable | LocalKind::ComptimeVariable) && !local.may_be_mutated {
            let mut advice = Note::advice("declare it with 'const'");
            if local.kind == LocalKind::Variable {
                advice = advice.replacing(span.start, "var ", "const ");
            }
            self.report_and_continue(
                Error::new(span, format!("the variable '{text}' is never changed")).with([advice]),
            );
        }
    }
}

const SUGGESTION_CANDIDATES: usize = 1000;

pub fn is_discard(binder: Binder<'_>) -> bool {
    binder.name.text == "_" && !binder.quoted
}

/// The position of `captured`, which is added if it is new.
fn position_in(captures: &mut Vec<Captured>, captured: Captured) -> u32 {
    captures.iter().position(|&other| other == captured).unwrap_or_else(|| {
        captures.push(captured);
        captures.len() - 1
    }) as u32
}

fn shadowing(noun: &str, name: Name<'_>, outer: &Entry<'_>) -> Error {
    let error = Error::new(
        name.span,
        format!("the {noun} '{}' has the name of a {} that is in scope", name.text, outer.noun()),
    );
    error.note(outer.name.span, format!("the other {} is here", outer.noun()))
}
