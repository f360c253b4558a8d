//! Decides where each variable lives.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::addresses::{self, FIRST_ADDRESS, function_address};
use super::cursor::{Mode, is_unambiguous};
use super::explain::explain_homes;
use super::flags::pack_flags;
use super::flow::{Flows, Position, Reach, Root, Site};
use super::groups::{Choices, Membership, define_groups, form_groups};
use super::puns::Puns;
use super::words::{InitialWords, define_words, divide_into_rows};
use crate::diagnostic::Error;
use crate::ir::{
    BUFFER_STRIDE, ConstantId, ConstantKind, FunctionId, GlobalId, Module, Op, Shape, Space, Type, ValueId,
};
use crate::named::Named;
use crate::passes::Options;
use crate::passes::globals::define_global;
use crate::source::Span;

pub struct Variable {
    pub ty: Type,
    pub space: Space,
    pub address: u64,
    /// The global that holds it and the offset there. `None` for a local that stays one.
    pub home: Option<(GlobalId, u64)>,
    /// Only for a buffer or a workgroup variable.
    pub puns: Puns,
    /// Whether it is private, and the only such target of some access.
    is_accessed: bool,
    /// Whether a function other than its own reaches it.
    is_shared: bool,
    /// Where it was found to need the array of words.
    pub fallback: Option<Span>,
    /// Whether that is for its bools.
    pub has_many_flags: bool,
    /// If it is private, where it is first accessed at an offset that is known only at run time.
    pub indexed: Option<Span>,
    /// If it is an item of its home. Its alignment is then how far apart the addresses of the items are.
    pub group: Option<Membership>,
    /// Empty for a temporary or a literal.
    pub name: String,
    pub alignment: u64,
    pub span: Span,
    pub escape: Option<Span>,
}

pub type Variables = IndexMap<Root, Variable, FxBuildHasher>;

pub struct Memory {
    pub flows: Flows,
    pub variables: Variables,
    pub initial_words: Option<InitialWords>,
    /// What [`BUFFER_STRIDE`] stands for in an address.
    pub buffer_stride: u64,
    /// What `--explain` says of the pointers that cost something.
    pub explanations: Vec<Error>,
}

/// Gives every variable of these functions a home and an address. The module gains the globals that this needs, and
/// the addresses in its constants become numbers.
pub fn place(module: &mut Module, order: &[FunctionId], flows: Flows, options: &Options) -> Result<Memory, Error> {
    let variables =
        flows.roots().filter_map(|(root, facts)| Some((root, Variable::of(module, root, facts.escape)?))).collect();
    let mut memory = Memory { flows, variables, initial_words: None, buffer_stride: 0, explanations: Vec::new() };
    let mut choices = Choices::new();
    for site in order.iter().map(|&id| Site::of(module, id)) {
        for value in site.function.instructions.ids() {
            for access in site.function.accesses(value) {
                memory.note_access(module, site, value, access, &mut choices, options)?;
            }
        }
    }
    if !options.is_opencl() {
        pack_flags(module, &mut memory.variables);
    }
    form_groups(module, &mut memory.variables, &choices);
    let has_physical = memory.flows.roots().any(|(root, _)| matches!(root, Root::Physical(_)));
    memory.buffer_stride = addresses::assign(&mut memory.variables, module, has_physical)?;
    memory.number_addresses(module);
    memory.refuse_physical_addresses(module)?;
    memory.initial_words = define_words(module, &mut memory.variables, options)?;
    define_groups(module, &mut memory.variables);
    memory.define_homes(module, options)?;
    memory.explanations.extend(explain_homes(module, &memory.variables, options));
    Ok(memory)
}

impl Variable {
    /// `None` for physical memory, and for a function.
    fn of(module: &Module, root: Root, escape: Option<Span>) -> Option<Self> {
        let (name, ty, space, alignment, span, home) = match root {
            Root::Global(id) if module.globals[id].function.is_none() => {
                let global = &module.globals[id];
                (global.name.clone(), global.ty, global.space, global.alignment, global.span, Some((id, 0)))
            }
            Root::Local(function, value) => {
                let instruction = &module.functions[function].instructions[value];
                let Op::Local(local) = &instruction.op else { unreachable!("every spill has been placed") };
                (local.name.clone(), local.ty, Space::Private, local.alignment, instruction.span, None)
            }
            Root::Global(_) | Root::Physical(_) => return None,
        };
        let (address, puns) = (FIRST_ADDRESS, Puns::default());
        Some(Self {
            ty,
            space,
            address,
            home,
            puns,
            is_accessed: false,
            is_shared: false,
            fallback: None,
            has_many_flags: false,
            indexed: None,
            group: None,
            name,
            alignment,
            span,
            escape,
        })
    }

    /// `None` if it starts undefined. This holds until the variable moves into the array of words.
    pub fn initial_value(&self, module: &Module) -> Option<ConstantId> {
        let initializer = module.globals[self.home?.0].initializer?;
        (module.constants[initializer].kind != ConstantKind::Undefined).then_some(initializer)
    }

    /// The length, if it is an array of buffers that end in runtime arrays.
    pub fn unsized_buffers(&self, module: &Module) -> Option<u32> {
        if let Shape::Sequence { stride: BUFFER_STRIDE, length, .. } = module.shape(self.ty) {
            Some(length)
        } else {
            None
        }
    }

    /// Fails if an access needs what the variable cannot give: bytes, or an address.
    fn check_reach(&self, module: &Module, reach: &Reach, span: Span) -> Result<(), Error> {
        if self.fallback.is_some() && module.layout(self.ty).has_opaque {
            let what = "a pointer to one of several variables, of which one holds a ray query or a cooperative matrix";
            return Err(Error::unsupported(span, what).help("use each in a branch of its own"));
        }
        if !reach.is_direct && self.unsized_buffers(module) == Some(u32::MAX) && module.usize() == Type::U32 {
            let message = format!("32 bits cannot say which buffer of '{}' this pointer is in", self.name);
            let error = Error::new(span, message).note(self.escape.unwrap_or(self.span), "its address is kept here");
            return Err(error.help("give the array a length, pass the buffer's index, or build for 'spirv64-vulkan'"));
        }
        Ok(())
    }

    /// How much an access may assume about where in this variable it points.
    pub fn mode(&self, module: &Module, reach: &Reach, position: Position) -> Mode {
        match position {
            Position::Cast => Mode::Raw,
            _ if reach.is_direct && (reach.trace.terms.is_empty() || !reach.trace.is_reversed) => Mode::Typed,
            Position::At(offset) => Mode::Guided(offset),
            Position::Anywhere if module.layout(self.ty).has_union => Mode::Raw,
            Position::Anywhere => Mode::Searched,
        }
    }
}

impl Memory {
    /// Whether a target is a private variable.
    pub fn is_private(&self, root: Root) -> bool {
        self.variables.get(&root).is_some_and(|variable| variable.space == Space::Private)
    }

    fn note_access(
        &mut self,
        module: &Module,
        site: Site,
        value: ValueId,
        access: (ValueId, Type),
        choices: &mut Choices,
        options: &Options,
    ) -> Result<(), Error> {
        let (instruction, ty) = (&site.function.instructions[value], access.1);
        let reach = self.flows.reach(module, site, value, access, options);
        if reach.is_forbidden {
            let error =
                Error::new(instruction.span, "this writes through a pointer that can only lead to read-only memory");
            return Err(self
                .with_targets(error, &reach)
                .help("copy the data to a 'var', or keep it in a buffer that is not read-only"));
        }
        let private = || reach.targets.iter().filter(|&&(root, _)| self.is_private(root));
        let (private_count, in_private) = (private().count(), private().map(|target| target.1).reduce(Position::or));
        if private_count > 1 {
            choices.entry(private().map(|target| target.0).collect()).or_insert(instruction.span);
        }
        for &(root, position) in &reach.targets {
            let Some(variable) = self.variables.get_mut(&root) else { continue };
            let position = in_private.filter(|_| variable.space == Space::Private).unwrap_or(position);
            let mode = variable.mode(module, &reach, position);
            match (variable.space, &instruction.op) {
                (Space::Private, _) => {
                    variable.is_accessed = true;
                    if !reach.is_direct || !reach.trace.terms.is_empty() {
                        variable.indexed.get_or_insert(instruction.span);
                    }
                    variable.is_shared |= matches!(root, Root::Local(owner, _) if owner != site.id);
                    let is_lost = match ty {
                        _ if private_count > 1 && module.layout(variable.ty).has_opaque => true,
                        Type::Void => false,
                        _ => needs_branches(module, variable.ty, mode, &reach, ty),
                    };
                    if is_lost {
                        variable.fallback.get_or_insert(variable.escape.unwrap_or(instruction.span));
                    }
                }
                (Space::StorageBuffer | Space::Workgroup | Space::TaskPayload, &Op::Store { alignment, .. }) => {
                    variable.puns.note_store(module, variable.ty, mode, ty, alignment.into());
                }
                (Space::StorageBuffer | Space::Workgroup | Space::TaskPayload, Op::Atomic { .. }) => {
                    variable.puns.note_atomic(module, variable.ty, mode, ty);
                }
                _ => {}
            }
            if matches!(instruction.op, Op::Load { .. } | Op::Store { .. }) && variable.space == Space::StorageBuffer {
                variable.puns.note_transfer(module, variable.ty, mode, ty);
            }
            variable.check_reach(module, &reach, instruction.span)?;
        }
        let places = reach.targets.len() - private_count.saturating_sub(1);
        if places > 1 { self.note_choice(module, &reach, instruction.span, options) } else { Ok(()) }
    }

    /// An access that has to test its address, which is not always possible.
    fn note_choice(&mut self, module: &Module, reach: &Reach, span: Span, options: &Options) -> Result<(), Error> {
        let has_handle = reach.targets.iter().any(|&(root, _)| module.layout(self.flows.facts(root).ty).has_handle);
        let is_physical = |&(root, _): &(Root, Position)| matches!(root, Root::Physical(_));
        if has_handle {
            let message = "this image or sampler is one of several variables, and which is known only at run time";
            let error = self.with_targets(Error::new(span, message), reach);
            Err(error.help("put the images in one array and choose an index, or use each in a branch of its own"))
        } else if options.target.pointer_bits < 64 && reach.targets.iter().any(is_physical) {
            let error =
                Error::new(span, "which memory this pointer is in is known only at run time, and 32 bits cannot say");
            Err(self.with_targets(error, reach).help("build for 'spirv64-opencl', or use each in a branch of its own"))
        } else {
            if options.explain {
                let note = Error::new(
                    span,
                    "this access tests its address, and has a branch for each place that it may go to",
                );
                self.explanations.push(self.with_targets(note, reach));
            }
            Ok(())
        }
    }

    /// Adds a note for each of the first few places that an access may go to.
    fn with_targets(&self, error: Error, reach: &Reach) -> Error {
        reach.targets.iter().take(4).fold(error, |error, &(root, _)| {
            let (variable, escape) = (self.variables.get(&root), self.flows.escape(root));
            let place = match (variable, root) {
                (Some(variable), _) if !variable.name.is_empty() => format!("'{}'", variable.name),
                (_, Root::Physical(space)) => format!("'{}' memory", space.name()),
                _ => "a temporary".into(),
            };
            let span = escape.or(variable.map(|variable| variable.span)).unwrap_or(error.span);
            error.note(span, format!("it may point into {place}, by way of this"))
        })
    }

    fn number_addresses(&self, module: &mut Module) {
        for id in module.constants.ids() {
            let ConstantKind::Address { global, offset } = module.constants[id].kind else { continue };
            if let Some(address) = self.address_of(module, Root::Global(global)) {
                module.constants[id].kind = ConstantKind::Bits(address.wrapping_add(offset).into());
            }
        }
    }

    /// `None` for physical memory, and for what no function mentions.
    pub fn address_of(&self, module: &Module, root: Root) -> Option<u64> {
        match root {
            Root::Global(id) if let Some(function) = module.globals[id].function => {
                Some(function_address(function).into())
            }
            _ => self.variables.get(&root).map(|variable| variable.address),
        }
    }

    /// The addresses that are still in constants are physical, and only the device knows them. So none can be the
    /// initial value of private memory that the program uses.
    fn refuse_physical_addresses(&self, module: &Module) -> Result<(), Error> {
        for variable in self.variables.values().filter(|variable| variable.is_accessed) {
            if let Some(initializer) = variable.initial_value(module) {
                module.refuse_addresses(initializer, variable.span)?;
            }
        }
        Ok(())
    }

    fn define_homes(&mut self, module: &mut Module, options: &Options) -> Result<(), Error> {
        for variable in self.variables.values_mut().filter(|variable| variable.fallback.is_none()) {
            match variable.home {
                Some((global, _)) => {
                    divide_into_rows(module, global);
                    variable.puns.provide_integers(module, global, options)?;
                }
                None if variable.is_shared => {
                    variable.home = Some((define_global(module, &variable.name, variable.ty, None, variable.span), 0));
                }
                None => {}
            }
        }
        Ok(())
    }
}

/// Whether finding a `ty` in a variable would take a test for each of several members.
fn needs_branches(module: &Module, variable: Type, mode: Mode, reach: &Reach, ty: Type) -> bool {
    let is_lost = match mode {
        Mode::Typed | Mode::Guided(_) => false,
        Mode::Searched => !is_unambiguous(module, variable, ty),
        Mode::Raw => !reach.is_direct || !reach.trace.terms.is_empty(),
    };
    is_lost && has_several_members(module, variable)
}

fn has_several_members(module: &Module, ty: Type) -> bool {
    match module.shape(ty) {
        Shape::Atom => false,
        Shape::Sequence { element, .. } => has_several_members(module, element),
        Shape::Record([only]) => has_several_members(module, only.ty),
        Shape::Record(_) => true,
    }
}
