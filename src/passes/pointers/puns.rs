//! Makes room for the writes to shared memory that do not match the type of their variable.
//!
//! Other invocations may own the rest of an atom, so a store to part of one must be atomic, and SPIR-V has the atomic
//! operations for that only on integers. An atomic operation through a cast likewise needs an integer of its size.
//! So such a buffer gets *views*, which are arrays of integers at the same binding. Workgroup variables cannot alias,
//! so such a variable becomes an array of words itself.
//!
//! WebGPU has neither aliases nor small numbers in memory. A buffer that would need either becomes words there too.

use super::cursor::{Mode, is_in_few_places, is_unambiguous};
use super::merging::is_mergeable;
use crate::diagnostic::Error;
use crate::ir::{BUFFER_STRIDE, Definition, Global, GlobalId, Member, Module, Record, Scalar, Space, Type, UNBOUNDED};
use crate::passes::Options;
use crate::source::Span;

/// The sizes of the integers of views.
const VIEW_SIZES: [u64; 3] = [1, 4, 8];

/// What the writes to one variable may need. It is an upper bound, since lowering has yet to follow them.
#[derive(Clone, Copy, Default)]
pub struct Puns {
    /// Whether a store may cover only part of an atom.
    pub has_partial_store: bool,
    /// Whether the variable's own type may not serve.
    needs_integers: bool,
    has_wide_atomic: bool,
    /// Whether a number of fewer than 32 bits is stored.
    has_small_store: bool,
    views: [Option<GlobalId>; 3],
}

/// Whether every device can change part of an atom of this type atomically.
pub fn is_word(ty: Type) -> bool {
    matches!(ty, Type::Scalar(Scalar::Int { bits: 32, .. }))
}

/// Whether a `ty` that a cursor in this mode reaches is sure to be a part of just that type, outside unions.
fn is_exact(module: &Module, variable: Type, mode: Mode, ty: Type) -> bool {
    matches!(mode, Mode::Typed | Mode::Guided(_)) || (mode == Mode::Searched && is_unambiguous(module, variable, ty))
}

impl Puns {
    pub fn note_store(&mut self, module: &Module, variable: Type, mode: Mode, ty: Type, alignment: u64) {
        self.has_small_store |= module.layout(ty).grain < 4;
        let is_branched = mode == Mode::Searched && is_in_few_places(module, variable, ty);
        let (layout, is_exact) = (module.layout(variable), is_branched || is_exact(module, variable, mode, ty));
        if is_exact && !layout.has_union {
            return;
        }
        let unit = module.layout(ty).grain.min(alignment).min(if is_exact { u64::MAX } else { layout.grain });
        let may_hit = |test: &dyn Fn(Type) -> bool| {
            let is_open = |part| !is_exact || matches!(module.definition(part), Some(Definition::Union { .. }));
            let is_hit = |atom| module.is_atom_beyond(atom, unit) && test(atom);
            module.has_part(variable, &|part| is_open(part) && module.has_part(part, &is_hit))
        };
        self.has_partial_store |= may_hit(&|_| true);
        self.needs_integers |= may_hit(&|atom| !is_word(atom));
    }

    /// A load or a store in a buffer, which may be quicker through a view.
    pub fn note_transfer(&mut self, module: &Module, variable: Type, mode: Mode, ty: Type) {
        self.needs_integers |= module.has_part(ty, &|part| is_mergeable(module, variable, mode, part));
    }

    pub fn note_atomic(&mut self, module: &Module, variable: Type, mode: Mode, ty: Type) {
        let is_exact = is_exact(module, variable, mode, ty) && !module.layout(variable).has_union;
        self.needs_integers |= !is_exact || !ty.is_atomic();
        self.has_wide_atomic |= module.size_of(ty) == 8;
    }

    /// Gives a variable the integers that it needs, once all its writes are noted.
    pub fn provide_integers(&mut self, module: &mut Module, id: GlobalId, options: &Options) -> Result<(), Error> {
        let Global { space, ty, ref name, span, .. } = module.globals[id];
        match space {
            _ if options.is_webgpu() && space.is_buffer() && (self.needs_integers || module.layout(ty).grain < 4) => {
                module.globals[id].ty = define_word_block(module, space, ty, span);
                self.views = VIEW_SIZES.map(|size| (size == 4).then_some(id));
                self.has_partial_store |= self.has_small_store;
            }
            _ if !self.needs_integers => {}
            Space::StorageBuffer => self.views = VIEW_SIZES.map(|size| Some(define_view(module, id, size))),
            _ if space == Space::TaskPayload || module.size_of(ty) == UNBOUNDED => {
                let error = Error::unsupported(span, format!("a write to '{name}' through a cast or into a union"));
                return Err(error.help("access it through its own type, or make it an array of 'u32'"));
            }
            _ => {
                let size = if self.has_wide_atomic { 8 } else { 4 };
                let length = module.size_of(ty).div_ceil(size) as u32;
                module.globals[id].ty = module.define_array(Type::unsigned(8 * size as u16), length);
                module.globals[id].initializer = None;
                self.has_partial_store |= module.layout(ty).grain < size;
            }
        }
        Ok(())
    }

    /// A buffer's view as integers of a size. Only those that the program uses reach the module.
    pub fn view(&self, size: u64) -> Option<GlobalId> {
        self.views[VIEW_SIZES.iter().position(|&other| other == size)?]
    }
}

/// A struct of the words that cover a `ty`. std140 has them only in vectors of four.
fn define_word_block(module: &mut Module, space: Space, ty: Type, span: Span) -> Type {
    let item = if space == Space::Uniform { Type::Vector(Scalar::U32, 4) } else { Type::U32 };
    let (stride, is_sized) = (module.size_of(item), module.size_of(ty) < UNBOUNDED);
    let length = if is_sized { module.size_of(ty).div_ceil(stride) as u32 } else { u32::MAX };
    let members = vec![Member { name: "words".into(), ty: module.define_array(item, length), offset: 0, span }];
    let size = if is_sized { u64::from(length) * stride } else { 0 };
    module.define(Definition::Struct(Record { name: module.type_name(ty), members, size, alignment: stride, span }))
}

fn define_view(module: &mut Module, id: GlobalId, size: u64) -> GlobalId {
    let mut ty = module.define_array(Type::unsigned(8 * size as u16), u32::MAX);
    if let Some((_, length)) = module.buffer_array(&module.globals[id]) {
        let span = module.globals[id].span;
        let members = vec![Member { name: String::new(), ty, offset: 0, span }];
        let block = Record { name: String::new(), members, size: 0, alignment: size, span };
        let block = module.define(Definition::Struct(block));
        ty = module.define_strided_array(block, length, BUFFER_STRIDE);
    }
    module.globals.push(Global { name: String::new(), ty, viewed: Some(id), ..module.globals[id].clone() })
}
