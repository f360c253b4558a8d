//! An entry point as steps on registers, each of which holds one scalar.
//!
//! No function can call itself, so every value has registers of its own, and every variable a fixed address.

use std::ops::Range;

use rspirv::spirv::{BuiltIn, GroupOperation, Op};

use super::findings::{Remark, SourceLine};
use super::operations::{LinearFunction, ScalarFunction};
use super::order::Semantics;
use super::types::Leaf;

/// Register 0 always holds zero.
pub type Register = u32;
/// A position among the steps.
pub type StepId = u32;

/// The registers of one value, with its scalars in order.
#[derive(Clone, Copy, Default)]
pub struct Registers {
    pub first: Register,
    pub count: u32,
}

#[derive(Default)]
pub struct Program {
    pub steps: Vec<Step>,
    /// For each step.
    pub origins: Vec<Origin>,
    pub paths: Vec<String>,
    /// What the registers hold at the start, the constants among them.
    pub registers: Vec<u64>,
    /// What an invocation's own memory holds at the start.
    pub private: Vec<u8>,
    /// Each with the offset of its variable in that memory.
    pub built_ins: Vec<(BuiltIn, u64, Box<[Leaf]>)>,
    pub workgroup_size: [u32; 3],
    /// Whether the invocations of a subgroup must keep together.
    pub uses_subgroups: bool,
}

/// The instruction that a step is part of.
#[derive(Clone, Copy)]
pub struct Origin {
    pub op: Op,
    /// How many instructions come before it, other than labels, lines and merges.
    pub ordinal: u32,
    /// The position of the path, the line and the column.
    pub line: Option<[u32; 3]>,
}

pub enum Step {
    /// `width` is that of the first operand.
    Compute {
        function: ScalarFunction,
        result: Register,
        operands: [Register; 4],
        width: u8,
        result_width: u8,
    },
    Linear(Box<Linear>),
    Copy {
        to: Register,
        from: Registers,
    },
    Select {
        result: Register,
        condition: Register,
        if_true: Register,
        if_false: Register,
    },
    Chain(Box<Chain>),
    /// Of the array at an offset from the pointer.
    ArrayLength {
        result: Register,
        pointer: Register,
        offset: u64,
        stride: u64,
    },
    Load(Transfer),
    Store(Transfer),
    Atomic(Box<Atomic>),
    Fence(Semantics),
    /// Waits for the whole workgroup, or only for the subgroup.
    Barrier {
        is_whole: bool,
        semantics: Semantics,
    },
    Subgroup(Box<Subgroup>),
    Jump(Edge),
    Branch {
        condition: Register,
        edges: Box<[Edge; 2]>,
    },
    /// The edges are in the order of their values, and the default is last.
    Switch {
        selector: Register,
        values: Box<[u64]>,
        edges: Box<[Edge]>,
    },
    Call(StepId),
    Return,
    Unreachable,
}

/// An operation on whole vectors or matrices of floats.
pub struct Linear {
    pub function: LinearFunction,
    pub result: Registers,
    /// Each with its number of rows.
    pub operands: Vec<(Registers, usize)>,
    pub width: u32,
}

pub struct Chain {
    pub result: Register,
    pub base: Register,
    pub offset: u64,
    pub terms: Vec<Term>,
}

pub struct Term {
    pub index: Register,
    pub width: u32,
    pub stride: u64,
    pub bound: Bound,
}

#[derive(Clone, Copy)]
pub enum Bound {
    Length(u64),
    /// A runtime array, at this offset from what the earlier terms give, has the rest of its buffer.
    Rest(u64),
    /// Pointer arithmetic may go anywhere.
    None,
}

pub struct Transfer {
    pub pointer: Register,
    /// The first register of the value.
    pub value: Register,
    pub leaves: Box<[Leaf]>,
    /// What the module promises of the address.
    pub alignment: u32,
}

pub struct Atomic {
    pub pointer: Register,
    /// `None` for a store.
    pub result: Option<Register>,
    /// `None` for a load. Its operands are the old contents, and then the value.
    pub update: Option<ScalarFunction>,
    pub value: Register,
    /// What the old contents must be for the update to happen, and the semantics if they are not.
    pub expected: Option<(Register, Semantics)>,
    pub leaf: Leaf,
    pub semantics: Semantics,
}

pub struct Subgroup {
    pub op: Op,
    pub result: Registers,
    pub value: Registers,
    /// The lane, the distance, the bit or the size of a cluster.
    pub other: Register,
    pub operation: Option<GroupOperation>,
    pub width: u32,
}

pub struct Edge {
    /// A label, until all of the function's blocks have their steps.
    pub target: StepId,
    /// The phis of the target, each with what it takes. They all change at once.
    pub moves: Box<[(Register, Register)]>,
}

impl Registers {
    pub fn range(self) -> Range<usize> {
        self.first as usize..(self.first + self.count) as usize
    }

    /// A scalar stands for every lane.
    pub fn lane(self, lane: u32) -> Register {
        if self.count == 1 { self.first } else { self.first + lane }
    }
}

impl Step {
    pub fn edges_mut(&mut self) -> &mut [Edge] {
        match self {
            Self::Jump(edge) => std::slice::from_mut(edge),
            Self::Branch { edges, .. } => &mut edges[..],
            Self::Switch { edges, .. } => edges,
            _ => &mut [],
        }
    }
}

impl Program {
    pub fn remark(&self, step: StepId, message: String) -> Remark {
        let line =
            |[path, line, column]: [u32; 3]| SourceLine { path: self.paths[path as usize].clone(), line, column };
        Remark { message, line: self.origins[step as usize].line.map(line) }
    }
}
