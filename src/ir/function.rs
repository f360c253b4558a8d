//! Functions: trees of regions that hold instructions in SSA form.
//!
//! An instruction may use the values that precede it in its own region and in the regions around it.
//! Nothing follows a terminator in its region. A region that ends without one leaves its `Block`, `If`
//! or `Switch`, which then has no result, or repeats its `Loop`, or returns nothing from its function.
//!
//! Constants and parameters *float*: passes list them in no region, and they are visible everywhere.
//!
//! [`Phase`](super::Phase) says which instructions a function may have when.

use smallvec::SmallVec;

use super::{
    AtomicOperator, AtomicOrder, BinaryOperator, Comparison, ConstantId, FloatMode, FunctionId, GlobalId, Module,
    TemplateId, Type, UnaryOperator,
};
use crate::gpu::Intrinsic;
use crate::index::{Table, define_id};
use crate::source::Span;

define_id! {
    /// An instruction, and the value that it computes.
    pub struct ValueId;
}

define_id! {
    pub struct RegionId;
}

pub type Values = SmallVec<[ValueId; 4]>;

/// An empty region, with room for what most hold.
pub fn new_region() -> Vec<ValueId> {
    Vec::with_capacity(16)
}

/// An empty table of regions, with room for what most functions have.
pub fn new_regions() -> Table<RegionId, Vec<ValueId>> {
    Vec::with_capacity(8).into()
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub result: Type,
    /// `None` for a function that another module defines under `name`.
    pub body: Option<RegionId>,
    pub is_noinline: bool,
    /// May hold instructions that no region lists; they mean nothing.
    pub instructions: Table<ValueId, Instruction>,
    pub regions: Table<RegionId, Vec<ValueId>>,
    pub span: Span,
}

impl Function {
    pub fn op(&self, value: ValueId) -> &Op {
        &self.instructions[value].op
    }

    pub fn type_of(&self, value: ValueId) -> Type {
        self.instructions[value].ty
    }

    /// Adds an instruction that no region lists yet.
    pub fn create(&mut self, op: Op, ty: Type, span: Span) -> ValueId {
        self.instructions.push(Instruction { op, ty, float_mode: FloatMode::Fused, span })
    }

    /// Whether it takes or returns an image, a sampler or an acceleration structure.
    pub fn passes_handle(&self, module: &Module) -> bool {
        let mut types = self.parameters.iter().map(|parameter| parameter.ty).chain([self.result]);
        types.any(|ty| module.layout(ty).has_handle)
    }

    /// The same signature, with no body.
    pub fn declaration(&self) -> Self {
        Self {
            name: self.name.clone(),
            parameters: self.parameters.clone(),
            body: None,
            instructions: Table::default(),
            regions: Table::default(),
            ..*self
        }
    }

    /// Visits the listed instructions in program order, each construct before its contents.
    pub fn walk(&self, mut visit: impl FnMut(ValueId, &Instruction)) {
        if let Some(body) = self.body {
            self.walk_region(body, &mut visit);
        }
    }

    fn walk_region(&self, region: RegionId, visit: &mut impl FnMut(ValueId, &Instruction)) {
        for &value in &self.regions[region] {
            let instruction = &self.instructions[value];
            visit(value, instruction);
            instruction.op.for_each_region(|inner| self.walk_region(inner, visit));
        }
    }

    /// Whether this is a constant, or is built from constants alone. Such a value may float.
    pub fn is_constant(&self, value: ValueId) -> bool {
        match self.op(value) {
            Op::Bits(_) | Op::Constant(_) | Op::Undefined => true,
            Op::Construct(parts) => parts.iter().all(|&part| self.is_constant(part)),
            Op::Splat(part) => self.is_constant(*part),
            _ => false,
        }
    }

    /// Whether a call with these arguments and this result may go to this function. One that never returns has no result.
    pub fn accepts(&self, caller: &Self, arguments: &[ValueId], result: Type) -> bool {
        let mut pairs = self.parameters.iter().zip(arguments);
        self.parameters.len() == arguments.len()
            && pairs.all(|(parameter, &argument)| parameter.ty.is_like(caller.type_of(argument)))
            && (self.result.is_like(result) || self.result == Type::Void)
    }

    /// Whether a region ends in a jump, so that control cannot fall out of it.
    pub fn is_terminated(&self, region: RegionId) -> bool {
        self.regions[region].last().is_some_and(|&last| self.op(last).is_terminator())
    }
}

/// The address of every function is a multiple of this.
pub const FUNCTION_ALIGNMENT: u32 = 4096;

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    pub ty: Type,
    /// What the source says of a pointer, for the host of a kernel. It promises the passes nothing.
    pub points_to_constant: bool,
}

impl Parameter {
    pub fn new(name: &str, ty: Type) -> Self {
        Self { name: name.into(), ty, points_to_constant: false }
    }
}

#[derive(Clone, Debug)]
pub struct Instruction {
    pub op: Op,
    pub ty: Type,
    /// Means nothing unless the operation [computes with floats](Function::has_float_mode).
    pub float_mode: FloatMode,
    /// Where to report a problem with this instruction.
    pub span: Span,
}

// These are most of the memory of a large compilation.
const _: () = assert!(size_of::<Instruction>() <= 64);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Parameter(u32),
    /// A scalar whose bits above the lowest 64 are zero. Passes make limbs of a wider one.
    Bits(u64),
    /// Any other constant, the address of a global included.
    Constant(ConstantId),

    /// Works lane by lane on a vector, as do the other operators, `Compare`, `Convert` and `Bitcast`.
    Unary(UnaryOperator, ValueId),
    /// The operands have one type, except that a shift amount is of any unsigned type.
    Binary(BinaryOperator, ValueId, ValueId),
    /// The operands have one type: numbers, or for equality also bools and pointers.
    Compare(Comparison, ValueId, ValueId),
    /// `a * b + c` of floats, fused.
    MultiplyAdd(ValueId, ValueId, ValueId),
    /// Converts a number or a bool (as 0 or 1) to a numeric type. An integer is extended by its own sign or
    /// truncated, and a float becomes an integer by rounding towards zero.
    Convert(ValueId),
    /// Between numbers of one width, or a pointer and a `usize`.
    Bitcast(ValueId),
    /// The condition is a bool, or a vector of them to choose lane by lane.
    Select {
        condition: ValueId,
        if_true: ValueId,
        if_false: ValueId,
    },
    /// Folds the lanes of a vector with a bitwise operator, a minimum, a maximum, a sum or a product.
    Reduce(BinaryOperator, ValueId),

    /// A vector, an array or a struct, from all of its items.
    Construct(Values),
    /// A vector or an array whose items are all the operand.
    Splat(ValueId),
    /// A union with one member set.
    Wrap {
        member: u32,
        payload: ValueId,
    },
    /// A lane, an element, or a member of a struct or a union.
    Extract(ValueId, u32),

    /// The address of a new variable. Its contents are undefined each time that this executes.
    Local(Box<Local>),
    /// The address of a read-only copy of the operand, valid until the operand is computed again.
    Spill(ValueId),
    /// A pointer plus a number of bytes. The result's type may have another pointee, and one of the two may be in the
    /// generic space while the other is not.
    Offset(ValueId, i64),
    /// A pointer plus `index * stride` bytes, modulo the address size. `index` is a `usize`.
    Index {
        base: ValueId,
        index: ValueId,
        stride: u64,
    },
    /// The same address, from which the program may step across members and rows, as after `@ptrCast`.
    /// Without this an `Index` stays within the array that its base points into.
    Cast(ValueId),
    /// The bytes from the second pointer up to the first, which are in one variable, as a `usize`.
    Distance(ValueId, ValueId),
    /// Reads the instruction's type. `alignment` is what the source promises of the address.
    ///
    /// A volatile access is neither removed nor shared. One that the target lacks may still be divided.
    Load {
        pointer: ValueId,
        alignment: u32,
        is_volatile: bool,
    },
    Store {
        pointer: ValueId,
        value: ValueId,
        alignment: u32,
        is_volatile: bool,
    },
    /// The `u32` length of the runtime array that starts at this pointer. Arrays that share a binding start at one
    /// address on OpenCL, where only the stride tells them apart.
    ArrayLength {
        array: ValueId,
        stride: u64,
    },
    /// Yields the previous contents, unless it is a plain store.
    Atomic {
        operator: AtomicOperator,
        order: AtomicOrder,
        is_volatile: bool,
        pointer: ValueId,
        operands: Values,
    },

    Call(FunctionId, Values),
    /// Calls the function that a pointer points to, which is the [address of one](super::Global::function).
    CallIndirect(ValueId, Values),
    /// An operation of the GPU. Its row gives the operands and the result, and says what may be done to it.
    Intrinsic(Intrinsic, Values),
    Assembly(Box<Assembly>),

    Block(RegionId),
    If {
        condition: ValueId,
        then: RegionId,
        otherwise: RegionId,
    },
    Switch(Box<Switch>),
    Loop(RegionId),

    /// Leaves any enclosing `Block`, `If`, `Switch` or `Loop`, and gives it its result.
    Break {
        target: ValueId,
        value: Option<ValueId>,
    },
    /// Starts the next iteration of any enclosing `Loop`.
    Continue(ValueId),
    Return(Option<ValueId>),
    /// Ends the invocation, from any depth of calls. What it has stored stays stored.
    Abort,
    Unreachable,

    // Only passes make the instructions below.
    Undefined,
    /// The address of a global.
    Global(GlobalId),
    /// Stands for its operand until the next sweep.
    Copy(ValueId),
    /// The operand's bytes, read as another type.
    Reinterpret(ValueId),
    /// The value of the latest `Assign` to this instruction. Phis replace the values of `Break`.
    Phi,
    Assign {
        phi: ValueId,
        value: ValueId,
    },
    /// A place: the part of a `Local` or a `Global` that the indices select.
    Access(ValueId, Values),
    /// A place in physical memory: item `index` of an array of `pointee` that starts at `base`, which is a
    /// `usize`, a `Global` or the parameter of a kernel.
    Element {
        base: ValueId,
        index: ValueId,
        pointee: Type,
    },
    /// The `usize` address of a `Global` in physical memory, or that the parameter of a kernel holds.
    AddressOf(ValueId),
    /// The upper half of the product of two `u32`.
    MultiplyHigh(ValueId, ValueId),
    /// A vector of floats times one float.
    Scale(ValueId, ValueId),
    /// Lanes picked from two vectors, which are numbered through.
    Shuffle(ValueId, ValueId, Box<[u8]>),
    Insert {
        vector: ValueId,
        lane: u32,
        value: ValueId,
    },
}

impl Op {
    /// A load that promises no alignment, as from a variable of its own type.
    pub fn load(pointer: ValueId) -> Self {
        Self::Load { pointer, alignment: 1, is_volatile: false }
    }

    /// A store like that.
    pub fn store(pointer: ValueId, value: ValueId) -> Self {
        Self::Store { pointer, value, alignment: 1, is_volatile: false }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Local {
    /// Empty for a temporary.
    pub name: String,
    pub ty: Type,
    pub alignment: u64,
    /// Whether a debugger is to show it, so that it must stay in memory.
    pub is_watched: bool,
}

impl Local {
    pub fn new(name: &str, ty: Type, alignment: u64) -> Self {
        Self { name: name.into(), ty, alignment, is_watched: false }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Switch {
    /// An integer of at most 32 bits.
    pub selector: ValueId,
    pub cases: Vec<Case>,
    pub default: RegionId,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Case {
    /// The selector's bits, zero-extended.
    pub values: SmallVec<[u32; 4]>,
    pub body: RegionId,
}

/// A template of the module, with its operands.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Assembly {
    pub template: TemplateId,
    pub inputs: Vec<(String, AssemblyInput)>,
    /// The name whose value is the instruction's result.
    pub output: Option<String>,
    /// Whether it must run even if its result is unused.
    pub is_volatile: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AssemblyInput {
    Value(ValueId),
    /// A pointer, and the type that it points to.
    Pointer(ValueId, Type),
    Type(Type),
    /// One of the template's [literals](super::Template::literals).
    Literal,
    Function(FunctionId),
}

impl Assembly {
    pub fn input(&self, name: &str) -> Option<&AssemblyInput> {
        self.inputs.iter().find(|(own, _)| own == name).map(|(_, input)| input)
    }
}
