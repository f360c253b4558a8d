//! Decides which parts of a varying are interpolated.
//!
//! Integers and `f64` cannot be. SPIR-V can say so of a whole variable, or of a member of a block, but of nothing
//! deeper. So a varying that has both kinds of part becomes a block with a member for each. The parts keep their offsets
//! and their order, so addresses and locations stay as they are.

use super::Interface;
use crate::gpu::Qualifiers;
use crate::ir::{
    AssemblyInput, ConstantKind, Decoration, Definition, Global, GlobalId, Member, Module, Op, Record, Scalar, Shape,
    Type,
};
use crate::passes::Options;

/// No device has locations for more parts than this, so a larger varying is not worth dividing.
pub const MAX_PARTS: u64 = 4096;

/// How the members of a block of varyings are interpolated.
pub struct VaryingBlock {
    pub is_flat: Vec<bool>,
    /// Those of the members that are not flat.
    pub qualifiers: Qualifiers,
}

/// Whether a type holds something that cannot be interpolated.
pub fn needs_flat(module: &Module, ty: Type) -> bool {
    has_scalar(module, ty, |scalar| !is_interpolated(scalar))
}

fn is_interpolated(scalar: Scalar) -> bool {
    matches!(scalar, Scalar::Bool | Scalar::Float { bits: ..64 })
}

fn is_mixed(module: &Module, ty: Type) -> bool {
    needs_flat(module, ty) && has_scalar(module, ty, is_interpolated)
}

fn has_scalar(module: &Module, ty: Type, test: fn(Scalar) -> bool) -> bool {
    match module.shape(ty) {
        Shape::Atom => ty.lane().is_some_and(test),
        Shape::Sequence { element, .. } => has_scalar(module, element, test),
        Shape::Record(members) => members.iter().any(|member| has_scalar(module, member.ty, test)),
    }
}

/// Makes a block of each varying that is flat only for the sake of some of its parts.
pub fn divide_mixed_varyings(module: &mut Module, interface: &mut Interface, options: &Options) {
    let is_divided =
        |global: &Global| matches!(global.decoration, Some(Decoration::Location(_))) && is_mixed(module, global.ty);
    let mut mixed: Vec<GlobalId> =
        interface.flat.iter().copied().filter(|&id| is_divided(&module.globals[id])).collect();
    if mixed.is_empty() {
        return;
    }
    mixed.sort_unstable();
    for id in mixed {
        divide(module, interface, id);
    }
    module.measure(options.target.pointer_bits);
}

fn divide(module: &mut Module, interface: &mut Interface, id: GlobalId) {
    let Global { ty: whole, ref name, qualifiers, alignment, span, .. } = module.globals[id];
    let (item, vertices) = match module.shape(whole) {
        Shape::Sequence { element, length, stride } if interface.arrayed.contains(&id) => {
            (element, Some((length, stride)))
        }
        _ => (whole, None),
    };
    if module.layout(item).leaves > MAX_PARTS {
        return;
    }
    let mut parts = Parts { module, members: Vec::new(), has_divided_array: false };
    parts.add(Member { name: String::new(), ty: item, offset: 0, span });
    let Parts { members, has_divided_array, .. } = parts;
    let is_flat = members.iter().map(|member| needs_flat(module, member.ty)).collect();
    let name = if let Shape::Record(_) = module.shape(item) { module.type_name(item) } else { name.clone() };
    let record = Record { name, members, size: module.size_of(item), alignment, span };
    let block = Type::Defined(module.definitions.push(Definition::Struct(record)));
    let ty = vertices.map_or(block, |(length, stride)| {
        Type::Defined(module.definitions.push(Definition::Array { element: block, length, stride }))
    });
    let global = &mut module.globals[id];
    (global.ty, global.qualifiers) = (ty, qualifiers.filter(|row| !row.is_interpolation));
    // An index into such an array now steps across members.
    global.is_cast |= has_divided_array;
    interface.flat.remove(&id);
    interface
        .varying_blocks
        .insert(block, VaryingBlock { is_flat, qualifiers: qualifiers.filter(|row| row.is_interpolation) });
    retype_in_assembly(module, id, whole);
}

/// The largest parts of a type that are wholly flat or wholly interpolated, in the order of their locations.
struct Parts<'m> {
    module: &'m Module,
    members: Vec<Member>,
    has_divided_array: bool,
}

impl Parts<'_> {
    fn add(&mut self, part: Member) {
        let Member { ref name, offset, span, .. } = part;
        match self.module.shape(part.ty) {
            Shape::Sequence { element, length, stride } if is_mixed(self.module, element) => {
                self.has_divided_array = true;
                for index in 0..u64::from(length) {
                    let offset = offset + index * stride;
                    self.add(Member { name: format!("{name}[{index}]"), ty: element, offset, span });
                }
            }
            Shape::Record(members) if is_mixed(self.module, part.ty) => {
                let separator = if name.is_empty() { "" } else { "." };
                for member in members {
                    let name = format!("{name}{separator}{}", member.name);
                    self.add(Member { name, offset: offset + member.offset, ..*member });
                }
            }
            _ => self.members.push(part),
        }
    }
}

/// Assembly that names the whole variable, as to give it a location, must still find it.
fn retype_in_assembly(module: &mut Module, id: GlobalId, former: Type) {
    let whole = ConstantKind::Address { global: id, offset: 0 };
    for function in module.functions.as_mut_slice() {
        for value in function.instructions.ids() {
            let Op::Assembly(mut assembly) = function.op(value).clone() else { continue };
            for (_, input) in &mut assembly.inputs {
                if let AssemblyInput::Pointer(pointer, pointee) = input
                    && *pointee == former
                    && matches!(*function.op(*pointer), Op::Constant(constant) if module.constants[constant].kind == whole)
                {
                    *pointee = module.globals[id].ty;
                }
            }
            function.instructions[value].op = Op::Assembly(assembly);
        }
    }
}
