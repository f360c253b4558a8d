//! Supplies the std430 layout that older shaders leave out of the buffers that they declare in assembly.

use rspirv::spirv::{Decoration, Op, StorageClass};
use rustc_hash::FxHashSet;

use super::Template;
use crate::codegen::fragment::{Annotation, annotation, member_annotation};
use crate::ir::{AssemblyInput, Definition, Module, Shape, Type};
use crate::spirv::assemble::{Piece, Statement};

#[derive(Clone, Copy)]
pub struct Extent {
    size: u32,
    alignment: u32,
}

impl Extent {
    fn stride(self) -> u32 {
        self.size.checked_next_multiple_of(self.alignment).unwrap_or(u32::MAX)
    }

    fn times(self, count: u32) -> Self {
        Self { size: self.stride().saturating_mul(count), ..self }
    }
}

fn names<'t>(statement: &Statement<'t>) -> impl Iterator<Item = &'t str> {
    statement.operands.iter().filter_map(|piece| if let Piece::Id(name) = piece { Some(name.text) } else { None })
}

fn is_buffer_pointer(statement: &Statement) -> bool {
    use StorageClass::{PhysicalStorageBuffer, PushConstant, StorageBuffer, Uniform};
    statement.op == Op::TypePointer
        && matches!(statement.operands[0], Piece::Word(class)
            if matches!(StorageClass::from_u32(class), Some(PhysicalStorageBuffer | PushConstant | StorageBuffer | Uniform)))
}

/// The names of the types that the template's pointers into buffers reach.
pub fn laid_out_names<'t>(statements: &[Statement<'t>]) -> FxHashSet<&'t str> {
    reached_names(statements, is_buffer_pointer)
}

/// The names that some statements use, however indirectly.
pub fn reached_names<'t>(statements: &[Statement<'t>], is_root: impl Fn(&Statement) -> bool) -> FxHashSet<&'t str> {
    let mut reached = FxHashSet::default();
    for statement in statements.iter().rev() {
        if is_root(statement) || statement.result.is_some_and(|name| reached.contains(name.text)) {
            reached.extend(names(statement));
        }
    }
    reached
}

impl<'t> Template<'t, '_, '_> {
    /// The decorations that a type in a buffer needs besides those that it is `given`.
    pub(super) fn missing_layout(&self, statement: &Statement, given: &[Annotation]) -> Vec<Annotation> {
        let Some(name) = statement.result.map(|name| name.text).filter(|name| self.laid_out.contains(name)) else {
            return Vec::new();
        };
        let has = |decoration| {
            given
                .iter()
                .any(|(op, words)| words.get(usize::from(*op == Op::MemberDecorate)) == Some(&(decoration as u32)))
        };
        let mut missing = Vec::new();
        match statement.op {
            Op::TypeArray | Op::TypeRuntimeArray if !has(Decoration::ArrayStride) => {
                missing.extend(
                    names(statement)
                        .take(1)
                        .map(|element| annotation(Decoration::ArrayStride, &[self.extent(element).stride()])),
                );
            }
            Op::TypeStruct => {
                if !has(Decoration::Block) && !has(Decoration::BufferBlock) && self.is_whole_buffer(name) {
                    missing.push(annotation(Decoration::Block, &[]));
                }
                for (index, (member, offset)) in (0..).zip(names(statement).zip(self.offsets(statement).0)) {
                    missing.extend(
                        (!has(Decoration::Offset)).then(|| member_annotation(index, Decoration::Offset, &[offset])),
                    );
                    if self.statement(member).is_some_and(|member| member.op == Op::TypeMatrix)
                        && !has(Decoration::MatrixStride)
                    {
                        missing.push(member_annotation(
                            index,
                            Decoration::MatrixStride,
                            &[self.extent(member).alignment],
                        ));
                        missing.extend(
                            (!has(Decoration::RowMajor)).then(|| member_annotation(index, Decoration::ColMajor, &[])),
                        );
                    }
                }
            }
            _ => {}
        }
        missing
    }

    fn statement(&self, name: &str) -> Option<&'t Statement<'t>> {
        self.statements.iter().find(|statement| statement.result.is_some_and(|result| result.text == name))
    }

    fn is_whole_buffer(&self, name: &str) -> bool {
        let variables = self.statements.iter().filter(|statement| statement.op == Op::Variable);
        let mut pointers = variables.filter_map(|variable| self.statement(variable.result_type?.text));
        pointers.any(|pointer| is_buffer_pointer(pointer) && names(pointer).eq([name]))
    }

    /// The offsets of a struct's members, and its extent.
    fn offsets(&self, statement: &Statement) -> (Vec<u32>, Extent) {
        let mut whole = Extent { size: 0, alignment: 1 };
        let offsets = names(statement).map(|member| {
            let member = self.extent(member);
            let offset = Extent { size: whole.size, ..member }.stride();
            whole =
                Extent { size: offset.saturating_add(member.size), alignment: whole.alignment.max(member.alignment) };
            offset
        });
        (offsets.collect(), whole.times(1))
    }

    /// The extent of a type that the template has already declared or used.
    pub(super) fn extent(&self, name: &str) -> Extent {
        if let Some(&extent) = self.extents.get(name) {
            return extent;
        }
        if let Some(&AssemblyInput::Type(ty)) = self.assembly.input(name) {
            let module = self.emitter.module;
            return Extent { size: module.size_of(ty) as u32, alignment: alignment(module, ty) as u32 };
        }
        match self.statement(name).map(|statement| (statement, statement.op, &statement.operands[..])) {
            Some((_, Op::TypeInt | Op::TypeFloat, &[Piece::Word(bits), ..])) => {
                Extent { size: bits / 8, alignment: bits / 8 }
            }
            Some((_, Op::TypeVector, &[Piece::Id(lane), Piece::Word(lanes)])) => {
                let size = self.extent(lane.text).times(lanes).size;
                Extent { size, alignment: size.checked_next_power_of_two().unwrap_or(size) }
            }
            Some((_, Op::TypeMatrix, &[Piece::Id(column), Piece::Word(columns)])) => {
                self.extent(column.text).times(columns)
            }
            Some((_, Op::TypeRuntimeArray, &[Piece::Id(element)])) => self.extent(element.text).times(0),
            Some((_, Op::TypeArray, &[Piece::Id(element), Piece::Id(length)])) => {
                let length = self
                    .emitter
                    .fragment
                    .definition(self.names[length.text].id)
                    .and_then(|(_, operands)| operands.get(1));
                self.extent(element.text).times(length.copied().unwrap_or(1))
            }
            Some((statement, Op::TypeStruct, _)) => self.offsets(statement).1,
            _ => Extent { size: 8, alignment: 8 },
        }
    }
}

fn alignment(module: &Module, ty: Type) -> u64 {
    match (module.definition(ty), module.shape(ty)) {
        (Some(Definition::Struct(record)), _) => record.alignment,
        (_, Shape::Sequence { element, .. }) if !ty.is_native() => alignment(module, element),
        _ => module.size_of(ty).next_power_of_two(),
    }
}
