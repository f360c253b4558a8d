//! A whole program: its types, constants, variables, functions and entry points.

use dashu_int::UBig;

use super::{Definition, DefinitionId, Function, Layouts, PointeeId, Space, Type};
use crate::index::{Table, define_id};
use crate::source::Span;

define_id! {
    pub struct ConstantId;
}

define_id! {
    pub struct GlobalId;
}

define_id! {
    pub struct FunctionId;
}

#[derive(Debug, Default)]
pub struct Module {
    pub definitions: Table<DefinitionId, Definition>,
    /// What pointers were declared to point to. Only through this table can a type refer to itself.
    pub pointees: Table<PointeeId, Type>,
    pub constants: Table<ConstantId, Constant>,
    pub globals: Table<GlobalId, Global>,
    pub functions: Table<FunctionId, Function>,
    pub entry_points: Vec<EntryPoint>,
    /// Exported functions that are not entry points. Only a library keeps them.
    pub exports: Vec<Export>,
    /// Functions that hold the assembly of container-level `comptime` blocks. They are never called or
    /// emitted: only the declarations in their assembly count.
    pub module_assembly: Vec<FunctionId>,
    /// The name of each error, from error 1 up.
    pub error_names: Vec<String>,
    /// Empty until [`Module::measure`] fills it.
    pub layouts: Layouts,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Constant {
    pub ty: Type,
    pub kind: ConstantKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ConstantKind {
    Undefined,
    /// The bits of a scalar, zero-extended; or an address that points into no variable, such as null.
    Bits(UBig),
    /// Every lane, element or member.
    Composite(Box<[ConstantId]>),
    /// A vector or an array whose items are all the same.
    Repeated(ConstantId),
    Union {
        member: u32,
        payload: ConstantId,
    },
    Address {
        global: GlobalId,
        offset: u64,
    },
}

/// A variable or a constant that has an address and outlives every call.
#[derive(Clone, Debug)]
pub struct Global {
    /// For an external input or output this may name a built-in, such as `frag_coord`.
    pub name: String,
    pub ty: Type,
    pub space: Space,
    pub is_constant: bool,
    /// Whether its address was cast at compile time, where no [`Op::Cast`](super::Op::Cast) could mark it.
    pub is_cast: bool,
    /// `None` for what the host or an earlier stage provides.
    pub initializer: Option<ConstantId>,
    pub decoration: Option<Decoration>,
    pub alignment: u64,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Decoration {
    Location(u32),
    /// A location that is not interpolated.
    Flat(u32),
    Descriptor {
        set: u32,
        binding: u32,
    },
}

#[derive(Clone, Debug)]
pub struct Export {
    pub name: String,
    pub function: FunctionId,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct EntryPoint {
    pub name: String,
    pub function: FunctionId,
    pub stage: Stage,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// A compute shader, or an OpenCL kernel.
    Kernel {
        size: [u32; 3],
    },
    Vertex,
    Fragment {
        pixel_centered_integer: bool,
        depth: DepthAssumption,
    },
    Task {
        size: [u32; 3],
    },
    Mesh {
        size: [u32; 3],
        topology: MeshTopology,
        max_vertices: u32,
        max_primitives: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DepthAssumption {
    None,
    Greater,
    Less,
    Unchanged,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MeshTopology {
    Points,
    Lines,
    Triangles,
}
