//! A whole program: its types, constants, variables, functions and entry points.

use std::collections::BTreeMap;

use dashu_int::UBig;
use rustc_hash::FxHashMap;

use super::{Definition, DefinitionId, Function, Layouts, PointeeId, Space, Type};
use crate::gpu::{
    DepthAssumption, Domain, GeometryInput, GeometryOutput, MeshTopology, Opaque, Qualifiers, Spacing, Stage, Stages,
    Winding,
};
use crate::index::{Table, define_id};
use crate::named::Named;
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

define_id! {
    pub struct TemplateId;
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
    /// The external variables that are to be kept even if no function mentions them.
    pub declared: Vec<GlobalId>,
    /// Functions that hold the assembly of container-level `comptime` blocks. They are never called or
    /// emitted: only the declarations in their assembly count.
    pub module_assembly: Vec<FunctionId>,
    /// Whether any function has a `CallIndirect`. If not, taking a function's address does not need the function.
    pub has_indirect_calls: bool,
    /// What to call before an invocation ends because its recursion is too deep.
    pub overflow_handler: Option<FunctionId>,
    /// What the passes are yet to put around the entry points, if the program has anything to report.
    pub reporter: Option<Reporter>,
    /// The bodies of those entry points, whose callers go on after an `Abort` inside them.
    pub abort_boundaries: Vec<FunctionId>,
    /// For a debugger, the functions and the blocks of the user's source, by the offsets at which they start.
    pub scopes: BTreeMap<u32, Scope>,
    pub templates: Table<TemplateId, Template>,
    /// The formats and names that intrinsics take, by their position.
    pub texts: Vec<String>,
    /// The name of each error, from error 1 up.
    pub error_names: Vec<String>,
    /// Empty until [`Module::measure`] fills it.
    pub layouts: Layouts,
}

impl Module {
    /// Such a module must use Vulkan's own memory model.
    pub fn has_cooperative_matrix(&self) -> bool {
        self.definitions
            .iter()
            .any(|(_, definition)| matches!(definition, Definition::Opaque(Opaque { matrix: Some(_), .. })))
    }

    /// Those of its entry points.
    pub fn stages(&self) -> Stages {
        self.entry_points.iter().fold(Stages::NONE, |all, entry| all.and(Stages::only(entry.stage)))
    }

    /// A type, spelled much as in the source, for messages.
    pub fn type_name(&self, ty: Type) -> String {
        match ty {
            Type::Void => "void".into(),
            Type::Scalar(scalar) => scalar.to_string(),
            Type::Vector(scalar, lanes) => format!("@Vector({lanes}, {scalar})"),
            Type::Pointer(space, _) => format!("*addrspace(.{})", space.name()),
            Type::Defined(id) => match &self.definitions[id] {
                Definition::Array { element, length, .. } => format!("[{length}]{}", self.type_name(*element)),
                Definition::RuntimeArray { element, .. } => format!("[_]{}", self.type_name(*element)),
                Definition::Struct(record) | Definition::Union { record, .. } => record.name.clone(),
                Definition::Opaque(opaque) => opaque.kind.row().description.into(),
            },
        }
    }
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
    /// Analysis may set this after it has finished a body that uses the global, so the optimiser must not read it.
    pub is_cast: bool,
    /// `None` for what the host or an earlier stage provides.
    pub initializer: Option<ConstantId>,
    pub decoration: Option<Decoration>,
    pub qualifiers: Qualifiers,
    /// For a buffer that the passes add: the one whose memory it shows as an array of integers.
    pub viewed: Option<GlobalId>,
    /// The function whose address this is, in which case nothing accesses it.
    pub function: Option<FunctionId>,
    pub alignment: u64,
    pub span: Span,
}

impl Global {
    /// The set and the binding of its descriptor.
    pub fn binding(&self) -> Option<(u32, u32)> {
        match self.decoration? {
            Decoration::Descriptor { set, binding } => Some((set, binding)),
            Decoration::Location(_) | Decoration::Flat(_) => None,
        }
    }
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

/// The functions of `std/report` that the passes add calls of.
#[derive(Clone, Debug, Default)]
pub struct Reporter {
    pub hooks: FxHashMap<Stage, Hooks>,
    /// Present if fragment shaders print their inputs.
    pub inputs: Option<Printer>,
}

/// What runs before and after an entry point.
#[derive(Clone, Copy, Debug)]
pub struct Hooks {
    /// Takes the number of the execution model, and in a kernel the report.
    pub enter: FunctionId,
    pub leave: FunctionId,
}

#[derive(Clone, Copy, Debug)]
pub struct Printer {
    /// Takes a word.
    pub put: FunctionId,
    /// Returns whether to put all the words again.
    pub end_pass: FunctionId,
}

#[derive(Clone, Debug)]
pub struct Scope {
    pub span: Span,
    /// `None` for a block.
    pub function: Option<String>,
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
    pub modes: Modes,
    pub span: Span,
}

/// The options of an entry point's calling convention. Its stage's row says which it has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modes {
    pub workgroup: Option<[u32; 3]>,
    pub fragment: Option<FragmentModes>,
    pub mesh: Option<MeshModes>,
    /// How many vertices a tessellation control shader outputs.
    pub patch: Option<u32>,
    pub tessellation: Option<TessellationModes>,
    pub geometry: Option<GeometryModes>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FragmentModes {
    pub pixel_centered_integer: bool,
    pub depth: DepthAssumption,
    pub early_tests: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TessellationModes {
    pub domain: Domain,
    pub spacing: Spacing,
    pub winding: Winding,
    pub makes_points: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GeometryModes {
    pub input: GeometryInput,
    pub output: GeometryOutput,
    pub max_vertices: u32,
    pub invocations: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MeshModes {
    pub topology: MeshTopology,
    pub max_vertices: u32,
    pub max_primitives: u32,
}

/// Text in the target's assembly language, which the IR does not read.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Template {
    pub text: String,
    /// Where each line starts in the source. Empty unless the user wrote the text as one literal.
    pub line_starts: Vec<u32>,
    /// The numbers and enumerants to splice in, by name.
    pub literals: Vec<(String, String)>,
}
