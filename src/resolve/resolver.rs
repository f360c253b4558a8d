//! The state of the walk over one file.

use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::control::Target;
use super::glossary::Glossary;
use super::guesses::Guesses;
use super::scopes::Scopes;
use super::skimmed::Skimmed;
use super::{Binding, Captured, Resolution};
use crate::diagnostic::Error;
use crate::parallel;
use crate::source::Span;
use crate::syntax::ast::{Container, Declaration, DeclarationKind, Name, NodeId, Tree};

/// Binds every name in a file, and reports what Zig rejects without looking at types. Each thread takes a share of the
/// top-level declarations, which know of one another only their names.
pub fn resolve(tree: &Tree<'_>, threads: usize, errors: &mut Vec<Error>) -> Resolution {
    // What a repair excuses may be in any share.
    let threads = if tree.repairs.is_empty() { threads } else { 1 };
    let bound = |share: usize| tree.root.declarations.len() * share / threads;
    let shares = parallel::map(threads, (0..threads).collect(), |share| {
        let mut resolver = Resolver::at_file_scope(tree, None);
        resolver.share_of_file(tree.root, bound(share)..bound(share + 1), share == 0);
        (resolver.resolution, resolver.errors)
    });
    let (resolutions, found): (Vec<_>, Vec<_>) = shares.into_iter().unzip();
    errors.extend(found.into_iter().flatten());
    resolutions.into_iter().reduce(Resolution::join).unwrap_or_default()
}

/// The same on one thread, and also lists the names.
pub fn resolve_with_glossary<'a>(tree: &Tree<'a>, errors: &mut Vec<Error>) -> (Resolution, Glossary<'a>) {
    let mut resolver = Resolver::at_file_scope(tree, Some(Glossary::default()));
    resolver.share_of_file(tree.root, 0..tree.root.declarations.len(), true);
    errors.append(&mut resolver.errors);
    (resolver.resolution, resolver.glossary.unwrap_or_default())
}

pub struct Resolver<'a> {
    pub resolution: Resolution,
    pub errors: Vec<Error>,
    pub scopes: Scopes<'a>,
    /// For each container that is open, outermost first, what it uses from outside.
    pub captures: Vec<Vec<Captured>>,
    pub frame: Frame<'a>,
    /// How many expressions are open.
    pub depth: u32,
    /// A syntax error may have hidden a declaration, so an undeclared name proves nothing.
    pub has_lost_names: bool,
    pub guesses: Guesses<'a>,
    pub skimmed: Skimmed<'a>,
    pub glossary: Option<Glossary<'a>>,
    /// The end of the latest expression.
    pub position: u32,
}

/// What belongs to one declaration, or to the argument and fields of one container.
#[derive(Default)]
pub struct Frame<'a> {
    pub slot_count: usize,
    /// What a `break` or `continue` might refer to, outermost first.
    pub targets: Vec<Target<'a>>,
    pub context: Context,
    /// The member or one inside it has an error, so a local or a label that seems unused may not be.
    pub has_failed: bool,
    /// How many ill-formed constructs there are so far, outside the statements that have ended.
    pub breaks: usize,
}

/// Where in its frame an expression stands.
#[derive(Clone, Copy, Default)]
pub struct Context {
    pub in_function: bool,
    pub in_typeof: bool,
    /// Under a `comptime` keyword, or in the value of a declaration.
    pub is_comptime: bool,
    /// The innermost `defer`, and how many targets are outside it.
    pub defer: Option<(Span, usize)>,
}

impl<'a> Resolver<'a> {
    /// With the names of a file's declarations in scope.
    pub fn at_file_scope(tree: &Tree<'a>, glossary: Option<Glossary<'a>>) -> Self {
        let mut resolver = Self { glossary, ..Self::new(tree) };
        resolver.resolution.bindings.grow(tree.id_count, Binding::None);
        resolver.captures.push(Vec::new());
        resolver.declare_members(tree.root);
        resolver
    }

    fn new(tree: &Tree<'_>) -> Self {
        let is_nameless_error =
            |declaration: &Declaration<'_>| matches!(declaration.kind, DeclarationKind::Invalid(None));
        Self {
            resolution: Resolution::default(),
            errors: Vec::new(),
            scopes: Scopes::default(),
            captures: Vec::new(),
            frame: Frame::default(),
            depth: 0,
            has_lost_names: tree.root.declarations.iter().any(is_nameless_error),
            guesses: Guesses::new(tree.repairs),
            skimmed: Skimmed::default(),
            glossary: None,
            position: 0,
        }
    }

    fn share_of_file(&mut self, root: &Container<'a>, declarations: Range<usize>, with_fields: bool) {
        if with_fields {
            self.file_fields(root);
        }
        root.declarations[declarations].iter().for_each(|declaration| self.declaration(declaration));
        self.excuse_guesses();
    }

    pub fn bind(&mut self, node: NodeId, binding: Binding) {
        self.resolution.bindings[node] = binding;
    }

    /// Reports an error that rules out analysis of the current statement or member.
    #[cold]
    pub fn fail(&mut self, error: Error) {
        self.mark_broken();
        self.errors.push(error);
    }

    #[cold]
    pub fn reject(&mut self, span: Span, message: impl Into<String>) {
        self.fail(Error::new(span, message));
    }

    /// Reports an error that leaves the meaning of the code clear.
    #[cold]
    pub fn report_and_continue(&mut self, error: Error) {
        self.errors.push(error);
    }

    pub fn mark_broken(&mut self) {
        self.frame.has_failed = true;
        self.frame.breaks += 1;
    }

    pub fn in_frame(&mut self, member: NodeId, visit: impl FnOnce(&mut Self)) {
        let outer = std::mem::take(&mut self.frame);
        visit(self);
        if self.frame.breaks > 0 {
            self.resolution.broken.insert(member);
        }
        let has_failed = self.frame.has_failed;
        self.frame = outer;
        self.frame.has_failed |= has_failed;
    }

    pub fn in_context<T>(&mut self, context: Context, visit: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frame.context, context);
        let result = visit(self);
        self.frame.context = outer;
        result
    }

    pub fn at_comptime<T>(&mut self, visit: impl FnOnce(&mut Self) -> T) -> T {
        self.in_context(Context { is_comptime: true, ..self.frame.context }, visit)
    }
}

/// Each name that repeats an earlier one, as the earlier span and the name.
pub fn repeats<'a>(names: impl IntoIterator<Item = Name<'a>>) -> Vec<(Span, Name<'a>)> {
    let names: smallvec::SmallVec<[_; 8]> = names.into_iter().filter(|name| !name.text.is_empty()).collect();
    let mut firsts = FxHashMap::with_capacity_and_hasher(names.len(), FxBuildHasher);
    for name in &names {
        let first = firsts.entry(name.text).or_insert(name.span);
        *first = std::cmp::min_by_key(*first, name.span, |span| span.start);
    }
    if firsts.len() == names.len() {
        return Vec::new();
    }
    names.into_iter().map(|name| (firsts[name.text], name)).filter(|(first, name)| *first != name.span).collect()
}
