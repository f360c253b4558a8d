//! Decides where each variable lives, and gives it an address.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::classes::{ClassId, Classes, Node, Root};
use super::cursor::{Mode, is_unambiguous};
use super::puns::Puns;
use super::trace::{Trace, trace};
use crate::diagnostic::Error;
use crate::ir::{
    Constant, ConstantKind, Function, FunctionId, GlobalId, Module, Op, Shape, Space, Type, ValueId, blank_image,
};
use crate::named::Named;
use crate::passes::Options;
use crate::passes::globals::define_global;
use crate::source::Span;

/// Addresses below this stay unused, so that no pointer is null and alignments up to it cost nothing.
const FIRST_ADDRESS: u64 = 1 << 16;
/// A constant with more items than this does not fit in one instruction, and is divided into rows.
const MAX_ITEMS: usize = 65_000;
const ROW: usize = 4096;

/// A variable that moved into the invocation's array of words.
#[derive(Clone, Debug)]
pub struct Fallback {
    /// Empty for a temporary or a literal.
    pub name: String,
    pub declaration: Span,
    /// Where its address escaped.
    pub escape: Span,
}

pub struct Variable {
    pub ty: Type,
    pub space: Space,
    pub address: u64,
    /// The global that holds it and the offset there. `None` for a local that stays one.
    pub home: Option<(GlobalId, u64)>,
    /// Only for a buffer or a workgroup variable.
    pub puns: Puns,
    /// Whether it is private, and the only target of some access.
    is_accessed: bool,
    /// Whether a function other than its own reaches it.
    is_shared: bool,
    /// Where it was found to need the array of words.
    fallback: Option<Span>,
    name: String,
    alignment: u64,
    span: Span,
    escape: Option<Span>,
}

pub struct Memory {
    pub classes: Classes,
    pub variables: IndexMap<Root, Variable, FxBuildHasher>,
    members: FxHashMap<(ClassId, Space), Vec<Root>>,
    pub fallbacks: Vec<Fallback>,
}

/// Finds what each pointer of these functions may point into, and gives every variable a home and an address.
/// The module gains the globals that this needs, and the addresses in its constants become numbers.
pub fn place(module: &mut Module, order: &[FunctionId], options: &Options) -> Result<Memory, Vec<Error>> {
    let classes = Classes::find(module, order).map_err(|error| vec![error])?;
    let mut memory =
        Memory { classes, variables: IndexMap::default(), members: FxHashMap::default(), fallbacks: Vec::new() };
    memory.collect_variables(module, options);
    if memory.variables.is_empty() {
        return Ok(memory);
    }
    for &id in order {
        let function = &module.functions[id];
        for (value, instruction) in function.instructions.iter() {
            for (pointer, ty) in function.accesses(value) {
                memory
                    .note_access(module, (id, function), pointer, ty, instruction.span, options)
                    .map_err(|error| vec![error])?;
                if matches!(instruction.op, Op::Store { .. } | Op::Atomic { .. }) {
                    memory.note_write(module, (id, function), &instruction.op, pointer, ty);
                }
            }
        }
    }
    memory.assign_addresses(module).map_err(|error| vec![error])?;
    memory.define_homes(module).map_err(|error| vec![error])?;
    Ok(memory)
}

/// How far to shift the address of one of `count` variables that are not private, to tell which it is.
pub fn tag_shift(count: usize) -> u32 {
    32 - count.next_power_of_two().ilog2()
}

impl Memory {
    /// The variables that a traced pointer may point into.
    pub fn targets<'a>(&'a self, node: &'a Node, space: Space) -> &'a [Root] {
        match node {
            Node::Root(root) => std::slice::from_ref(root),
            _ => self
                .classes
                .class_of(*node)
                .and_then(|class| self.members.get(&(class, space)))
                .map_or(&[], Vec::as_slice),
        }
    }

    /// How much an access may assume about where in a variable of type `ty` a pointer points.
    pub fn mode(&self, module: &Module, node: Node, trace: &Trace, ty: Type) -> Mode {
        let is_direct = matches!(node, Node::Root(_));
        let class_is_cast = || self.classes.class_of(node).is_some_and(|class| self.classes.traits(class).is_cast);
        if trace.is_cast || (!is_direct && class_is_cast()) {
            Mode::Raw
        } else if is_direct && (trace.terms.is_empty() || !trace.is_reversed) {
            Mode::Typed
        } else if module.layout(ty).has_union {
            Mode::Raw
        } else {
            Mode::Searched
        }
    }

    fn collect_variables(&mut self, module: &Module, options: &Options) {
        for (root, class, escape) in self.classes.roots() {
            let (name, ty, space, alignment, span, home) = match root {
                Root::Global(id) => {
                    let global = &module.globals[id];
                    (global.name.clone(), global.ty, global.space, global.alignment, global.span, Some((id, 0)))
                }
                Root::Local(function, value) => {
                    let instruction = &module.functions[function].instructions[value];
                    let Op::Local(local) = &instruction.op else { unreachable!("a local root is a `Local`") };
                    (local.name.clone(), local.ty, Space::Private, local.alignment, instruction.span, None)
                }
            };
            if !options.is_physical(space) {
                let variable = Variable {
                    ty,
                    space,
                    address: 0,
                    home,
                    puns: Puns::default(),
                    is_accessed: false,
                    is_shared: false,
                    fallback: None,
                    name,
                    alignment,
                    span,
                    escape,
                };
                self.variables.insert(root, variable);
                self.members.entry((class, space)).or_default().push(root);
            }
        }
    }

    fn note_access(
        &mut self,
        module: &Module,
        (id, function): (FunctionId, &Function),
        pointer: ValueId,
        ty: Type,
        span: Span,
        options: &Options,
    ) -> Result<(), Error> {
        let trace = trace(module, function, pointer);
        let node = Node::of(id, function, trace.origin);
        match (trace.space, self.targets(&node, trace.space)) {
            (space, _) if options.is_physical(space) => {}
            (Space::Private, &[root]) => {
                let root_type = self.variables[&root].ty;
                let is_dynamic = !trace.terms.is_empty() || !matches!(node, Node::Root(_));
                let needs_branches = match self.mode(module, node, &trace, root_type) {
                    Mode::Typed => false,
                    Mode::Searched => !is_unambiguous(module, root_type, ty) && has_several_members(module, root_type),
                    Mode::Raw => is_dynamic && has_several_members(module, root_type),
                };
                let variable = &mut self.variables[&root];
                variable.is_accessed = true;
                variable.is_shared |= matches!(root, Root::Local(owner, _) if owner != id);
                if needs_branches {
                    variable.fallback.get_or_insert(variable.escape.unwrap_or(span));
                }
            }
            (Space::Private, roots) if roots.iter().rev().any(|root| self.variables[root].fallback.is_none()) => {
                for root in Vec::from(roots) {
                    let variable = &mut self.variables[&root];
                    variable.fallback.get_or_insert(variable.escape.unwrap_or(span));
                }
            }
            (Space::Private, _) | (_, [] | [_]) => {}
            (space, roots) => {
                let choice = self.classes.class_of(node).and_then(|class| self.classes.traits(class).choice);
                if space == Space::Constant || (choice.is_some() && !options.target.has_feature("variable_pointers")) {
                    return Err(self.ambiguous_pointer_error(span, space, roots, choice));
                }
            }
        }
        Ok(())
    }

    /// `op` is a store or an atomic operation on a `ty`.
    fn note_write(
        &mut self,
        module: &Module,
        (id, function): (FunctionId, &Function),
        op: &Op,
        pointer: ValueId,
        ty: Type,
    ) {
        let trace = trace(module, function, pointer);
        if !matches!(trace.space, Space::StorageBuffer | Space::Workgroup) {
            return;
        }
        let node = Node::of(id, function, trace.origin);
        for root in self.targets(&node, trace.space).to_vec() {
            // Workgroup memory is physical on OpenCL, and has no entry.
            let Some(variable_type) = self.variables.get(&root).map(|variable| variable.ty) else { continue };
            let mode = self.mode(module, node, &trace, variable_type);
            let puns = &mut self.variables[&root].puns;
            match *op {
                Op::Store { alignment, .. } => puns.note_store(module, variable_type, mode, ty, alignment.into()),
                _ => puns.note_atomic(module, variable_type, mode, ty),
            }
        }
    }

    fn ambiguous_pointer_error(&self, span: Span, space: Space, roots: &[Root], choice: Option<Span>) -> Error {
        let message = format!(
            "this '{}' pointer may point into {} variables, and which is known only at run time",
            space.name(),
            roots.len()
        );
        let error = choice
            .into_iter()
            .fold(Error::new(span, message), |error, span| error.note(span, "it is chosen or stored here"));
        let variables = roots.iter().take(4).map(|root| &self.variables[root]);
        let error = variables
            .fold(error, |error, variable| error.note(variable.span, format!("it may point into '{}'", variable.name)));
        error.help(match space {
            Space::Constant => "put the images in one array and choose an index, or use each in a branch of its own",
            _ => "access each variable in a branch of its own, or add '+variable_pointers' to '-mcpu'",
        })
    }

    fn assign_addresses(&mut self, module: &Module) -> Result<(), Error> {
        let mut next = FIRST_ADDRESS;
        for in_words in [true, false] {
            let is_due =
                |variable: &&mut Variable| variable.space == Space::Private && variable.fallback.is_some() == in_words;
            for variable in self.variables.values_mut().filter(is_due) {
                variable.address = next.next_multiple_of(variable.alignment.max(4));
                next = variable.address.saturating_add(module.size_of(variable.ty));
                if next > i32::MAX as u64 {
                    return Err(Error::new(
                        variable.span,
                        "the variables of one invocation take more than the limit of 2 GiB",
                    ));
                }
            }
        }
        for (_, roots) in self.members.iter().filter(|((_, space), _)| *space != Space::Private) {
            for (tag, root) in (0..).zip(roots) {
                self.variables[root].address = (tag << tag_shift(roots.len())) + FIRST_ADDRESS;
            }
        }
        Ok(())
    }

    fn define_homes(&mut self, module: &mut Module) -> Result<(), Error> {
        for id in module.constants.ids() {
            if let ConstantKind::Address { global, offset } = module.constants[id].kind
                && let Some(variable) = self.variables.get(&Root::Global(global))
            {
                module.constants[id].kind = ConstantKind::Bits(variable.address.wrapping_add(offset).into());
            }
        }
        self.refuse_physical_addresses(module)?;
        self.define_words(module)?;
        for variable in self.variables.values_mut().filter(|variable| variable.fallback.is_none()) {
            match variable.home {
                Some((global, _)) => {
                    divide_into_rows(module, global);
                    variable.puns.provide_integers(module, global);
                }
                None if variable.is_shared => {
                    variable.home = Some((define_global(module, &variable.name, variable.ty, None, variable.span), 0));
                }
                None => {}
            }
        }
        Ok(())
    }

    /// The addresses that are still in constants are physical, and only the device knows them. So none can be the
    /// initial value of private memory that the program uses.
    fn refuse_physical_addresses(&self, module: &Module) -> Result<(), Error> {
        for variable in self.variables.values().filter(|variable| variable.is_accessed || variable.fallback.is_some()) {
            if let Some(initializer) = variable.home.and_then(|(global, _)| module.globals[global].initializer) {
                module.refuse_addresses(initializer, variable.span)?;
            }
        }
        Ok(())
    }

    fn define_words(&mut self, module: &mut Module) -> Result<(), Error> {
        let moved = || self.variables.values().filter(|variable| variable.fallback.is_some());
        let Some(end) = moved().map(|variable| variable.address + module.size_of(variable.ty)).max() else {
            return Ok(());
        };
        let length = (end - FIRST_ADDRESS).div_ceil(4) as usize;
        let mut image = Vec::new();
        for variable in moved() {
            if let Some(initializer) = variable.home.and_then(|(global, _)| module.globals[global].initializer) {
                if image.is_empty() {
                    image = blank_image(4 * length as u64, variable.span)?;
                }
                module.write_image(initializer, &mut image[(variable.address - FIRST_ADDRESS) as usize..]);
            }
        }
        let mut constants = FxHashMap::default();
        let mut word = |&bytes: &[u8; 4]| {
            let kind = || ConstantKind::Bits(u32::from_le_bytes(bytes).into());
            *constants.entry(bytes).or_insert_with(|| module.constants.push(Constant { ty: Type::U32, kind: kind() }))
        };
        let initial =
            (!image.is_empty()).then(|| ConstantKind::Composite(image.as_chunks().0.iter().map(&mut word).collect()));
        let ty = module.define_array(Type::U32, length as u32);
        let words = define_global(module, "memory", ty, initial, Span::default());
        divide_into_rows(module, words);
        for variable in self.variables.values_mut() {
            if let Some(escape) = variable.fallback {
                variable.home = Some((words, variable.address - FIRST_ADDRESS));
                self.fallbacks.push(Fallback { name: variable.name.clone(), declaration: variable.span, escape });
            }
        }
        Ok(())
    }
}

fn has_several_members(module: &Module, ty: Type) -> bool {
    match module.shape(ty) {
        Shape::Atom => false,
        Shape::Sequence { element, .. } => has_several_members(module, element),
        Shape::Record([only]) => has_several_members(module, only.ty),
        Shape::Record(_) => true,
    }
}

/// Gives a very long table a second dimension. Its bytes keep their offsets.
fn divide_into_rows(module: &mut Module, global: GlobalId) {
    let Some(initializer) = module.globals[global].initializer else { return };
    let Constant { ty, kind: ConstantKind::Composite(items) } = &module.constants[initializer] else { return };
    let Shape::Sequence { element, stride, .. } = module.shape(*ty) else { return };
    if items.len() <= MAX_ITEMS || stride != module.size_of(element) {
        return;
    }
    let mut items = items.to_vec();
    items.resize(items.len().next_multiple_of(ROW), items[0]);
    let row = module.define_array(element, ROW as u32);
    let ty = module.define_array(row, (items.len() / ROW) as u32);
    let rows = items
        .chunks(ROW)
        .map(|items| module.constants.push(Constant { ty: row, kind: ConstantKind::Composite(items.into()) }));
    let kind = ConstantKind::Composite(rows.collect());
    module.globals[global].initializer = Some(module.constants.push(Constant { ty, kind }));
    module.globals[global].ty = ty;
}
