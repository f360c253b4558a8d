//! Declares an `extern struct` with the offsets of each struct in a buffer.
//!
//! Native Zig allows no vector there, so vectors and matrices are arrays, and every gap is a field.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::names::{Names, unqualified};
use crate::spirv::reflect::{Member, Reflection, ScalarKind, TypeIndex, TypeKind};
use crate::zig_text::{declared_identifier, identifier, string};

/// What the declarations refer to outside `types`, and so must not hide.
const OUTER_NAMES: [&str; 4] = ["types", "Padded", "expectOffset", "expectSize"];
const MAX_DEPTH: usize = 64;
const MAX_SIZE: u64 = u32::MAX as u64;

/// The body of the namespace `types`, as it grows.
pub struct Structs<'a> {
    reflection: &'a Reflection,
    /// What std430 would align each type to.
    alignments: Vec<u64>,
    names: Names,
    /// By type and size, since one struct may be padded differently in two places.
    declared: FxHashMap<(TypeIndex, u64), Declaration>,
    depth: usize,
    pub text: String,
}

#[derive(Clone)]
struct Declaration {
    path: String,
    /// `None` if no Zig type has the layout, so that it is `opaque`.
    alignment: Option<u64>,
}

/// A Zig type.
struct Spelling {
    text: String,
    size: u64,
    alignment: u64,
}

/// The bytes that a value has before the next one.
#[derive(Clone, Copy)]
enum Room {
    AtMost(u64),
    Stride(u64),
}

/// The lines of a struct.
#[derive(Default)]
struct Body {
    fields: String,
    assertions: String,
    end: u64,
    alignment: u64,
}

impl<'a> Structs<'a> {
    pub fn new(reflection: &'a Reflection) -> Self {
        let (mut names, declared, text) = <(Names, _, _)>::default();
        for name in OUTER_NAMES {
            names.claim(name, name);
        }
        Self { reflection, alignments: alignments(reflection), names, declared, depth: 0, text }
    }

    /// The Zig type for a whole buffer, or for what an address points to.
    pub fn block(&mut self, ty: TypeIndex) -> String {
        let room = Room::AtMost(MAX_SIZE);
        match self.reflection[ty].kind {
            TypeKind::Struct { .. } => self.declare(ty, self.size_in(ty, room)).path,
            _ => self.spell(ty, None, room).map_or("anyopaque".into(), |spelling| spelling.text),
        }
    }

    /// `member` is the one that holds the value, which says how any matrix in it is stored.
    fn spell(&mut self, ty: TypeIndex, member: Option<&Member>, room: Room) -> Option<Spelling> {
        if self.depth == MAX_DEPTH {
            return None;
        }
        self.depth += 1;
        let spelling = self.spell_kind(ty, member, room);
        self.depth -= 1;
        spelling
    }

    fn spell_kind(&mut self, ty: TypeIndex, member: Option<&Member>, room: Room) -> Option<Spelling> {
        match self.reflection[ty].kind {
            TypeKind::Scalar { kind, bits } => scalar(kind, bits),
            TypeKind::Pointer { .. } => scalar(ScalarKind::Unsigned, 8 * self.reflection[ty].size as u32),
            TypeKind::Vector { element, length } => self.lanes(element, length, room),
            TypeKind::Matrix { column, columns } => {
                let TypeKind::Vector { element, length: rows } = self.reflection[column].kind else { return None };
                let (outer, inner) = if member?.is_row_major { (rows, columns) } else { (columns, rows) };
                let stride = member?.matrix_stride?.into();
                array(outer, padded(self.lanes(element, inner, Room::Stride(stride))?, stride)?)
            }
            TypeKind::Array { element, length, stride } => {
                let stride = stride?.into();
                array(length.unwrap_or(0), padded(self.spell(element, member, Room::Stride(stride))?, stride)?)
            }
            TypeKind::Struct { .. } => {
                let size = self.size_in(ty, room);
                let Declaration { path, alignment } = self.declare(ty, size);
                Some(Spelling { text: path, size, alignment: alignment? })
            }
            _ => None,
        }
    }

    /// Three lanes in the room of four get a sentinel, so that they still coerce from a vector.
    fn lanes(&mut self, element: TypeIndex, length: u32, room: Room) -> Option<Spelling> {
        let lane = self.spell(element, None, room)?;
        match room {
            Room::Stride(stride) if length == 3 && stride == 4 * lane.size => {
                Some(Spelling { text: format!("[3:0]{}", lane.text), size: stride, ..lane })
            }
            _ => array(length, lane),
        }
    }

    /// A struct is padded as std430 pads it, if there is room and no runtime array follows.
    fn size_in(&self, ty: TypeIndex, room: Room) -> u64 {
        let end = self.reflection[ty].size;
        let is_open = matches!(&self.reflection[ty].kind, TypeKind::Struct { members } if members.last().is_some_and(
            |last| matches!(self.reflection[last.ty].kind, TypeKind::Array { length: None, .. })
        ));
        match (room, end.checked_next_multiple_of(self.alignments[ty.0])) {
            (Room::Stride(stride), _) => stride,
            (Room::AtMost(room), Some(padded)) if padded <= room && !is_open => padded,
            _ => end,
        }
    }

    fn declare(&mut self, ty: TypeIndex, size: u64) -> Declaration {
        if let Some(declaration) = self.declared.get(&(ty, size)) {
            return declaration.clone();
        }
        let name = match self.reflection[ty].name.as_str() {
            "struct" => "",
            name => unqualified(name),
        };
        let name = declared_identifier(&self.names.claim(name, "Struct"));
        let body = self.body(ty, size);
        let _ = match &body {
            Some(Body { fields, assertions, .. }) => write!(
                self.text,
                "\n    pub const {name} = extern struct {{\n{fields}\n        comptime {{\n{assertions}            \
                 expectSize(@This(), {size});\n        }}\n    }};\n"
            ),
            None => write!(self.text, "\n    /// No Zig type has this layout.\n    pub const {name} = opaque {{}};\n"),
        };
        let declaration = Declaration { path: format!("types.{name}"), alignment: body.map(|body| body.alignment) };
        self.declared.insert((ty, size), declaration.clone());
        declaration
    }

    fn body(&mut self, ty: TypeIndex, size: u64) -> Option<Body> {
        let TypeKind::Struct { members } = &self.reflection[ty].kind else { return None };
        let mut names = Names::default();
        let mut placed = Vec::new();
        for (position, member) in members.iter().enumerate() {
            placed.push((u64::from(member.offset?), names.claim(&member.name, &format!("member_{position}")), member));
        }
        placed.sort_by_key(|&(offset, ..)| offset);
        let mut body = Body { alignment: 1, ..Body::default() };
        for (position, (offset, name, member)) in placed.iter().enumerate() {
            let next = placed.get(position + 1).map_or(size, |&(offset, ..)| offset);
            let spelling = self.spell(member.ty, Some(member), Room::AtMost(next.checked_sub(*offset)?))?;
            body.pad_to(*offset, &mut names)?;
            body.add(name, &spelling, size);
        }
        body.pad_to(size, &mut names)?;
        (size <= MAX_SIZE).then_some(body)
    }
}

impl Body {
    /// `None` if the fields so far already reach further. Only padding has a default value.
    fn pad_to(&mut self, offset: u64, names: &mut Names) -> Option<()> {
        let gap = offset.checked_sub(self.end)?;
        if gap > 0 {
            let _ = writeln!(self.fields, "        {}: [{gap}]u8 = @splat(0),", names.claim("padding", ""));
        }
        self.end = offset;
        Some(())
    }

    /// The field is aligned less than its type where Zig would otherwise move it, or make the struct larger.
    fn add(&mut self, name: &str, ty: &Spelling, struct_size: u64) {
        let alignment = 1 << (ty.alignment | self.end | struct_size).trailing_zeros();
        let attribute = if alignment < ty.alignment { format!(" align({alignment})") } else { String::new() };
        let _ = writeln!(self.fields, "        {}: {}{attribute},", identifier(name), ty.text);
        let _ = writeln!(self.assertions, "            expectOffset(@This(), {}, {});", string(name), self.end);
        self.end = self.end.saturating_add(ty.size);
        self.alignment = self.alignment.max(alignment);
    }
}

/// The name of a number's type. A bool is a word in a buffer.
pub fn scalar_name(kind: ScalarKind, bits: u32) -> Option<String> {
    match (kind, bits) {
        (ScalarKind::Bool | ScalarKind::Unsigned, 8 | 16 | 32 | 64) => Some(format!("u{bits}")),
        (ScalarKind::Signed, 8 | 16 | 32 | 64) => Some(format!("i{bits}")),
        (ScalarKind::Float, 16 | 32 | 64) => Some(format!("f{bits}")),
        _ => None,
    }
}

fn scalar(kind: ScalarKind, bits: u32) -> Option<Spelling> {
    let size = u64::from(bits / 8);
    Some(Spelling { text: scalar_name(kind, bits)?, size, alignment: size })
}

fn array(length: u32, item: Spelling) -> Option<Spelling> {
    Some(Spelling { text: format!("[{length}]{}", item.text), size: item.size.checked_mul(length.into())?, ..item })
}

fn padded(item: Spelling, stride: u64) -> Option<Spelling> {
    if item.size == stride {
        return Some(item);
    }
    let fits = item.size < stride && stride.is_multiple_of(item.alignment);
    fits.then(|| Spelling { text: format!("Padded({}, {stride})", item.text), size: stride, ..item })
}

/// A type comes after its parts, so one pass finds them all.
fn alignments(reflection: &Reflection) -> Vec<u64> {
    let mut alignments: Vec<u64> = Vec::new();
    for ty in &reflection.types {
        let alignment = match ty.kind {
            TypeKind::Vector { element, length } => {
                alignments[element.0].saturating_mul(if length == 2 { 2 } else { 4 })
            }
            TypeKind::Matrix { column: part, .. } | TypeKind::Array { element: part, .. } => alignments[part.0],
            TypeKind::Struct { ref members } => members.iter().map(|member| alignments[member.ty.0]).max().unwrap_or(1),
            _ => ty.size.max(1),
        };
        alignments.push(alignment);
    }
    alignments
}
