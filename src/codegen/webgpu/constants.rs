//! Computes infinities and NaNs at run time, since no constant of WebGPU may be one.
//!
//! The bits of each lie in a private variable, which no translator folds. A function starts by building the constants
//! that it uses from those, and an entry point also by storing the initial values that hold one.

use rspirv::spirv::{Op, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{add_value, declare_type};
use crate::spirv::operands::OperandReader;
use crate::spirv::{Instruction, InstructionBuffer, Module, Section};

const PRIVATE: u32 = StorageClass::Private as u32;

/// A constant that is not finite, or has such a part.
enum Special {
    /// `cell` is the variable with the bits of the same value as an `f32`.
    Float {
        ty: u32,
        width: u32,
        cell: u32,
    },
    Composite {
        ty: u32,
        parts: Vec<u32>,
    },
}

/// If the words of a constant of this width are an infinity or a NaN, the bits of the `f32` that is the same.
pub fn special_bits(width: u32, words: &[u32]) -> Option<u32> {
    const EXPONENT: u32 = 0x7f80_0000;
    let single = match (width, words) {
        (16, &[half]) if half & 0x7c00 == 0x7c00 => {
            f32::from_bits((half & 0x8000) << 16 | EXPONENT | (half & 0x3ff) << 13)
        }
        (32, &[bits]) => f32::from_bits(bits),
        (64, &[low, high]) if high & 0x7ff0_0000 == 0x7ff0_0000 => {
            let is_nan = low != 0 || high & 0xf_ffff != 0;
            f32::from_bits(high & 0x8000_0000 | EXPONENT | u32::from(is_nan) << 22)
        }
        _ => return None,
    };
    (!single.is_finite()).then_some(single.to_bits())
}

pub fn compute_at_run_time(module: &mut Module) {
    let floats = special_floats(module);
    if floats.is_empty() {
        return;
    }
    let reader = OperandReader::new(module);
    let entry_points: FxHashSet<u32> = module.entry_points().map(|entry| entry.function).collect();
    let globals = std::mem::take(module.buffer(Section::Globals));
    let functions = std::mem::take(module.buffer(Section::Functions));

    let mut rewriter = Rewriter::new(module, reader, &floats);
    let initial_values = rewriter.globals(&globals);
    let instructions: Vec<_> = functions.iter().collect();
    for function in instructions.split_inclusive(|instruction| instruction.is(Op::FunctionEnd)) {
        let is_entry_point =
            function.iter().any(|found| found.is(Op::Function) && entry_points.contains(&found.operands()[1]));
        rewriter.function(function, if is_entry_point { &initial_values } else { &[] });
    }
}

/// A constant scalar that is not finite.
struct Float {
    id: u32,
    ty: u32,
    width: u32,
    /// As an `f32`.
    bits: u32,
}

fn special_floats(module: &Module) -> Vec<Float> {
    let types = module.all(Section::Globals, Op::TypeFloat);
    let widths: FxHashMap<u32, u32> = types.map(|float| (float.operands()[0], float.operands()[1])).collect();
    let special = |constant: Instruction| {
        let [ty, id, ref words @ ..] = *constant.operands() else { return None };
        let width = *widths.get(&ty)?;
        Some(Float { id, ty, width, bits: special_bits(width, words)? })
    };
    module.all(Section::Globals, Op::Constant).filter_map(special).collect()
}

/// A variable, and the constant that it is to start from.
type InitialValue = (u32, u32);

struct Rewriter<'m> {
    module: &'m mut Module,
    reader: OperandReader,
    word: u32,
    single: u32,
    specials: FxHashMap<u32, Special>,
    /// The values that stand for those in the current function.
    built: FxHashMap<u32, u32>,
}

impl<'m> Rewriter<'m> {
    fn new(module: &'m mut Module, reader: OperandReader, floats: &[Float]) -> Self {
        let (word, single) = (declare_type(module, Op::TypeInt, &[32, 0]), declare_type(module, Op::TypeFloat, &[32]));
        let pointer = declare_type(module, Op::TypePointer, &[PRIVATE, word]);
        let special = |&Float { id, ty, width, bits }: &Float| {
            let bits = add_value(module, Section::Globals, Op::Constant, word, &[bits]);
            let cell = add_value(module, Section::Globals, Op::Variable, pointer, &[PRIVATE, bits]);
            (id, Special::Float { ty, width, cell })
        };
        let specials = floats.iter().map(special).collect();
        Self { module, reader, word, single, specials, built: FxHashMap::default() }
    }

    /// Copies the globals, and returns the initial values that they lose.
    fn globals(&mut self, globals: &InstructionBuffer) -> Vec<InitialValue> {
        let mut initial_values = Vec::new();
        for global in globals.iter() {
            if let (Some(Op::ConstantComposite), &[ty, id, ref parts @ ..]) = (global.op(), global.operands())
                && parts.iter().any(|part| self.specials.contains_key(part))
            {
                self.specials.insert(id, Special::Composite { ty, parts: parts.into() });
            }
            initial_values.extend(self.declaration(Section::Globals, global));
        }
        initial_values
    }

    /// Copies an instruction. A variable loses an initial value that is special, which is then returned.
    fn declaration(&mut self, section: Section, instruction: Instruction) -> Option<InitialValue> {
        match (instruction.op(), instruction.operands()) {
            (Some(Op::Variable), &[ty, variable, class, value]) if self.specials.contains_key(&value) => {
                self.module.buffer(section).push(Op::Variable, &[ty, variable, class]);
                Some((variable, value))
            }
            _ => {
                self.module.buffer(section).push_instruction(instruction);
                None
            }
        }
    }

    fn function(&mut self, function: &[Instruction], of_globals: &[InitialValue]) {
        let first_label = function.iter().position(|found| found.is(Op::Label));
        let last_variable = function.iter().rposition(|found| found.is(Op::Variable));
        let (head, body) = function.split_at(last_variable.or(first_label).map_or(0, |position| position + 1));
        let own: Vec<_> = head.iter().filter_map(|&found| self.declaration(Section::Functions, found)).collect();

        self.built.clear();
        for &(variable, constant) in of_globals.iter().chain(&own) {
            let value = self.value(constant);
            self.module.buffer(Section::Functions).push(Op::Store, &[variable, value]);
        }
        // All that the body needs is built first, where it dominates every use.
        let mut rewritten = InstructionBuffer::default();
        for &instruction in body {
            let (mut words, mut positions) = (instruction.words().to_vec(), Vec::new());
            // Linking has checked the operands.
            let _ = self.reader.walk_ids(instruction, |position| positions.push(position));
            positions.into_iter().for_each(|position| words[position] = self.value(words[position]));
            rewritten.push(instruction.op().expect("code generation emits only what it knows"), &words[1..]);
        }
        self.module.buffer(Section::Functions).append(&mut rewritten);
    }

    /// What to use for an id in the current function.
    fn value(&mut self, id: u32) -> u32 {
        if let Some(&value) = self.built.get(&id) {
            return value;
        }
        let value = match self.specials.get(&id) {
            None => return id,
            Some(&Special::Float { ty, width, cell }) => {
                let bits = self.compute(Op::Load, self.word, &[cell]);
                let single = self.compute(Op::Bitcast, self.single, &[bits]);
                if width == 32 { single } else { self.compute(Op::FConvert, ty, &[single]) }
            }
            Some(&Special::Composite { ty, ref parts }) => {
                let parts: Vec<_> = parts.clone().into_iter().map(|part| self.value(part)).collect();
                self.compute(Op::CompositeConstruct, ty, &parts)
            }
        };
        self.built.insert(id, value);
        value
    }

    fn compute(&mut self, op: Op, ty: u32, operands: &[u32]) -> u32 {
        add_value(self.module, Section::Functions, op, ty, operands)
    }
}
