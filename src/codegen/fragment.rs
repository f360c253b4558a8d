//! A module under construction, and the cache through which it declares each type and constant once.

use indexmap::IndexMap;
use rspirv::spirv::{Capability, Decoration, Op};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::context::Context;
use super::types::Form;
use crate::diagnostic::Error;
use crate::ir::{ConstantId, GlobalId, Type};
use crate::source::Span;
use crate::spirv::{self, Section, Version, string_words};

pub type Words = SmallVec<[u32; 8]>;

/// An `OpDecorate` or one of its like, without its target.
pub type Annotation = (Op, Words);

/// The most operands that one instruction can have.
pub const MAX_OPERANDS: usize = 65_534;

/// The bytes of text that fit in one instruction beside its other operands.
pub const MAX_TEXT: usize = 4 * (MAX_OPERANDS - 8);

pub struct Fragment<'a> {
    pub context: &'a Context<'a>,
    pub output: spirv::Module,
    /// The source of what is being emitted.
    pub span: Span,
    /// The first error. Emission goes on after one, and its output is dropped.
    pub error: Option<Error>,
    /// The id of each declaration, by its opcode, operands and decorations.
    interned: FxHashMap<Words, u32>,
    /// The opcode and the operands of each declaration, without its result.
    definitions: FxHashMap<u32, (Op, Words)>,
    pub types: FxHashMap<(Type, Form), u32>,
    /// The pointer types that are being declared, with their ids if they turned out to be recursive.
    pub open_pointers: FxHashMap<Type, Option<u32>>,
    pub constants: FxHashMap<ConstantId, u32>,
    pub globals: FxHashSet<GlobalId>,
    pub capabilities: Vec<Capability>,
    /// The `OpString` of each file that an `OpLine` names, by the offset at which it starts.
    pub files: IndexMap<u32, u32, FxBuildHasher>,
    /// What a debugger has been told of files, by those offsets, and of types.
    pub debug_sources: FxHashMap<u32, u32>,
    pub debug_types: FxHashMap<Type, u32>,
}

pub fn annotation(decoration: Decoration, operands: &[u32]) -> Annotation {
    (Op::Decorate, [decoration as u32].iter().chain(operands).copied().collect())
}

pub fn member_annotation(member: u32, decoration: Decoration, operands: &[u32]) -> Annotation {
    (Op::MemberDecorate, [member, decoration as u32].iter().chain(operands).copied().collect())
}

impl<'a> Fragment<'a> {
    pub fn new(context: &'a Context<'a>) -> Self {
        let mut output = spirv::Module::new(Version::v1(context.options.target.minor_version));
        output.bound = context.shared_bound();
        Self {
            context,
            output,
            span: Span::default(),
            error: None,
            interned: FxHashMap::default(),
            definitions: FxHashMap::default(),
            types: FxHashMap::default(),
            open_pointers: FxHashMap::default(),
            constants: FxHashMap::default(),
            globals: FxHashSet::default(),
            capabilities: Vec::new(),
            files: IndexMap::default(),
            debug_sources: FxHashMap::default(),
            debug_types: FxHashMap::default(),
        }
    }

    pub fn is_opencl(&self) -> bool {
        self.context.options.is_opencl()
    }

    /// `n` in SPIR-V 1.`n`.
    pub fn version(&self) -> u8 {
        self.context.options.target.minor_version
    }

    /// Keeps the first error. The caller goes on with any id in place of its result.
    pub fn fail(&mut self, error: Error) {
        self.error.get_or_insert(error);
    }

    /// Fails if there are more of something than SPIR-V allows.
    pub fn enforce_limit(&mut self, count: usize, limit: usize, what: &str) {
        if count > limit {
            self.fail(Error::new(self.span, format!("this needs {count} {what}, and SPIR-V's limit is {limit}")));
        }
    }

    pub fn new_id(&mut self) -> u32 {
        self.output.new_id()
    }

    pub fn push(&mut self, section: Section, op: Op, operands: &[u32]) {
        self.output.buffer(section).push(op, operands);
    }

    /// Declares a type, or a constant whose type is the first operand, unless it has been already.
    pub fn intern(&mut self, op: Op, operands: &[u32]) -> u32 {
        self.intern_decorated(op, operands, &[], &[]).0
    }

    /// The same with decorations. Only declarations with equal `identity` are shared. Also says if it is new.
    pub fn intern_decorated(
        &mut self,
        op: Op,
        operands: &[u32],
        annotations: &[Annotation],
        identity: &[u32],
    ) -> (u32, bool) {
        let mut key = Words::from_slice(&[(operands.len() as u32) << 16 | op as u32]);
        key.extend_from_slice(operands);
        annotations.iter().for_each(|(op, words)| key.extend([*op as u32].into_iter().chain(words.iter().copied())));
        key.extend_from_slice(identity);
        if let Some(&id) = self.interned.get(&key) {
            return (id, false);
        }
        let id = self.new_id();
        self.interned.insert(key, id);
        self.define(id, op, operands);
        annotations.iter().for_each(|annotation| self.annotate(id, annotation));
        (id, true)
    }

    /// Writes a declaration under an id that has been chosen already.
    pub fn define(&mut self, id: u32, op: Op, operands: &[u32]) {
        self.enforce_limit(operands.len() + 1, MAX_OPERANDS, "operands in one instruction");
        let section = Section::of(op).unwrap_or(Section::Globals);
        let (ty, rest) = operands.split_at(usize::from(section == Section::Globals && !op.is_type()));
        self.output.buffer(section).push_parts(op, &[ty, &[id], rest]);
        self.definitions.insert(id, (op, operands.iter().copied().take(8).collect()));
    }

    /// The opcode and the first operands of a declaration. `None` for an id that a function defines.
    pub fn definition(&self, id: u32) -> Option<(Op, &[u32])> {
        self.definitions.get(&id).map(|(op, operands)| (*op, &operands[..]))
    }

    /// Adds a decoration. One of a type or a constant belongs in [`Self::intern_decorated`], or all its users get it.
    pub fn annotate(&mut self, target: u32, (op, words): &Annotation) {
        self.output.buffer(Section::Annotations).push_parts(*op, &[&[target], words]);
    }

    pub fn decorate(&mut self, target: u32, decoration: Decoration, operands: &[u32]) {
        self.annotate(target, &annotation(decoration, operands));
    }

    /// Does nothing in a module without names.
    pub fn name(&mut self, target: u32, name: &str) {
        self.name_with(Op::Name, &[target], name);
    }

    /// Names are only a courtesy, so a very long one is cut short.
    pub fn name_with(&mut self, op: Op, target: &[u32], name: &str) {
        let name = name[..name.floor_char_boundary(1024)].split('\0').next().unwrap_or_default();
        if self.context.keeps_names && !name.is_empty() {
            self.output.buffer(Section::Names).push_with_string(op, target, name, &[]);
        }
    }

    /// An `OpString` or an `OpExtInstImport`.
    pub fn intern_string(&mut self, op: Op, text: &str) -> u32 {
        self.intern(op, &string_words(text.as_bytes()))
    }

    /// The operands of the `OpLine` for a span, if the module has line information.
    pub fn line(&mut self, span: Span) -> Option<[u32; 3]> {
        let sources = self.context.sources?;
        let file = sources.file(span.caret)?;
        if !self.files.contains_key(&file.base) {
            let path = self.intern_string(Op::String, &file.path.to_string_lossy());
            self.files.insert(file.base, path);
        }
        let (line, column) = sources.line_column(span.caret);
        Some([self.files[&file.base], line, column])
    }
}
