//! A module as text that `spirv-as` accepts.

use std::fmt::Write;

use rspirv::grammar::{NONSEMANTIC_DEBUGPRINTF_INSTRUCTION_TABLE, NONSEMANTIC_SHADER_DEBUGINFO_100_INSTRUCTION_TABLE};
use rspirv::spirv::{Decoration, Op};
use rustc_hash::{FxHashMap, FxHashSet};

use super::assemble::NumberType;
use super::grammar::{self, OperandKind};
use super::operands::{Operand, OperandReader};
use super::{Instruction, Module, Section, enumerants};

/// The column at which opcodes start, unless the result's name is longer.
const OPCODE_COLUMN: usize = 20;
/// Names made from other names are cut here, so that nested types do not make them grow without limit.
const DERIVED_NAME_LIMIT: usize = 64;

impl Module {
    /// The module in the standard assembly language, with ids named after their debug names, types and values.
    ///
    /// A module with unknown instructions keeps its numeric ids, for `spirv-as --preserve-numeric-ids`.
    pub fn disassemble(&self) -> String {
        let mut printer = Printer::new(self);
        let mut text =
            format!("; SPIR-V {}\n; Generator: {:#010x}\n; Bound: {}\n", self.version, self.generator, self.bound);
        if self.instructions().all(|instruction| instruction.op().is_some()) {
            printer.choose_names(self);
        }
        for instruction in self.instructions() {
            if instruction.is(Op::Function) {
                text.push('\n');
            }
            printer.instruction(instruction, &mut text);
        }
        text
    }
}

struct Printer {
    reader: OperandReader,
    imports: FxHashMap<u32, String>,
    names: FxHashMap<u32, String>,
    taken: FxHashSet<String>,
    /// For each numeric type, and each value of one.
    numbers: FxHashMap<u32, NumberType>,
}

impl Printer {
    fn new(module: &Module) -> Self {
        let mut numbers = FxHashMap::default();
        for instruction in module.instructions() {
            let number = match (instruction.op(), instruction.operands()) {
                (Some(Op::TypeInt), &[_, bits, signed]) => Some(NumberType::Integer { bits, signed: signed != 0 }),
                (Some(Op::TypeFloat), &[_, bits]) => Some(NumberType::Float { bits }),
                _ => instruction.result_type().and_then(|ty| numbers.get(&ty).copied()),
            };
            numbers.extend(instruction.result().zip(number));
        }
        let (names, taken) = Default::default();
        Self { reader: OperandReader::new(module), imports: module.imports().collect(), names, taken, numbers }
    }

    fn choose_names(&mut self, module: &Module) {
        for name in module.all(Section::Names, Op::Name) {
            self.suggest(name.operands()[0], &name.string(1).0);
        }
        for entry in module.entry_points() {
            self.suggest(entry.function, &entry.name);
        }
        for (id, name) in module.imports() {
            self.suggest(id, &name);
        }
        for annotation in module.all(Section::Annotations, Op::Decorate) {
            if let &[target, decoration, value] = annotation.operands()
                && decoration == Decoration::BuiltIn as u32
            {
                self.suggest(target, &enumerants::name(OperandKind::BuiltIn, value).unwrap_or_default());
            }
        }
        for global in module.section(Section::Globals) {
            if let Some((id, name)) = global.result().zip(self.derived_name(global)) {
                self.suggest(id, &name.chars().take(DERIVED_NAME_LIMIT).collect::<String>());
            }
        }
    }

    fn derived_name(&self, global: Instruction<'_>) -> Option<String> {
        Some(match (global.op()?, global.operands()) {
            (Op::TypeVoid, _) => "void".into(),
            (Op::TypeBool, _) => "bool".into(),
            (Op::TypeSampler, _) => "sampler".into(),
            (Op::TypeImage, _) => "image".into(),
            (Op::ConstantTrue, _) => "true".into(),
            (Op::ConstantFalse, _) => "false".into(),
            (Op::TypeInt, &[_, bits, signed]) => format!("{}{bits}", if signed == 0 { 'u' } else { 'i' }),
            (Op::TypeFloat, &[_, bits]) => format!("f{bits}"),
            (Op::TypeVector | Op::TypeMatrix, &[_, element, count]) => format!("{}x{count}", self.name(element)),
            (Op::TypeArray, &[_, element, length]) => format!("array_{}_{}", self.name(element), self.name(length)),
            (Op::TypeRuntimeArray, &[_, element]) => format!("array_{}", self.name(element)),
            (Op::TypeSampledImage, &[_, image]) => format!("sampled_{}", self.name(image)),
            (Op::TypeFunction, &[_, result, ..]) => format!("fn_{}", self.name(result)),
            (Op::TypePointer, &[_, class, pointee]) => {
                format!("ptr_{}_{}", enumerants::name(OperandKind::StorageClass, class)?, self.name(pointee))
            }
            (Op::Constant, [ty, _, words @ ..]) => {
                format!("{}_{}", self.name(*ty), number(*self.numbers.get(ty)?, words)?.replace('-', "n"))
            }
            (Op::ConstantNull, &[ty, _]) => format!("null_{}", self.name(ty)),
            _ => return None,
        })
    }

    /// Names an id unless it has a name. A name never starts with a digit, so it cannot clash with a number.
    fn suggest(&mut self, id: u32, name: &str) {
        if name.is_empty() || self.names.contains_key(&id) {
            return;
        }
        let mut name: String =
            name.chars().map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '_' }).collect();
        if name.starts_with(|first: char| first.is_ascii_digit()) {
            name.insert(0, '_');
        }
        while !self.taken.insert(name.clone()) {
            name = format!("{name}_{id}");
        }
        self.names.insert(id, name);
    }

    fn name(&self, id: u32) -> String {
        self.names.get(&id).cloned().unwrap_or_else(|| id.to_string())
    }

    fn instruction(&self, instruction: Instruction<'_>, text: &mut String) {
        let result = instruction.result().map(|id| format!("%{} = ", self.name(id))).unwrap_or_default();
        let _ = match instruction.syntax() {
            Some(syntax) => write!(text, "{result:>OPCODE_COLUMN$}Op{}", syntax.opname),
            None => write!(text, "{result:>OPCODE_COLUMN$}!{:#010x}", instruction.words()[0]),
        };
        // After a raw word, the assembler no longer knows what kind of operand to expect.
        let mut is_raw = false;
        // The decoder has checked the operands.
        let _ = self.reader.walk(instruction, |operand| {
            if operand.kind == Some(OperandKind::IdResult) {
                return;
            }
            let is_readable = !is_raw || operand.kind.is_some_and(grammar::is_id);
            if let Some(spelling) = is_readable.then(|| self.operand(instruction, operand)).flatten() {
                let _ = write!(text, " {spelling}");
            } else {
                is_raw = true;
                text.extend(instruction.words()[operand.start..operand.end].iter().map(|word| format!(" !{word}")));
            }
        });
        text.push('\n');
    }

    fn operand(&self, instruction: Instruction<'_>, operand: Operand) -> Option<String> {
        let words = &instruction.words()[operand.start..operand.end];
        let word = words[0];
        match operand.kind? {
            kind if grammar::is_id(kind) => Some(format!("%{}", self.name(word))),
            OperandKind::LiteralInteger => Some(word.to_string()),
            OperandKind::LiteralFloat => number(NumberType::Float { bits: 32 }, words),
            OperandKind::LiteralString => Some(format!(
                "\"{}\"",
                instruction.string(operand.start - 1).0.replace('\\', r"\\").replace('"', "\\\"")
            )),
            // The first operand is the type of a constant, or the selector of a switch.
            OperandKind::LiteralContextDependentNumber => number(*self.numbers.get(&instruction.operands()[0])?, words),
            OperandKind::LiteralExtInstInteger => {
                self.extended_name(instruction.words()[operand.start - 1], word).map(String::from)
            }
            OperandKind::LiteralSpecConstantOpInteger => grammar::by_opcode(word).map(|syntax| syntax.opname.into()),
            kind if enumerants::is_mask(kind) && word == 0 => Some("None".into()),
            kind if enumerants::is_mask(kind) => Some(
                enumerants::bits(word).map(|bit| enumerants::name(kind, bit)).collect::<Option<Vec<_>>>()?.join("|"),
            ),
            kind => enumerants::name(kind, word),
        }
    }

    fn extended_name(&self, set: u32, number: u32) -> Option<&'static str> {
        let syntax = match self.imports.get(&set)?.as_str() {
            "NonSemantic.Shader.DebugInfo.100" => {
                NONSEMANTIC_SHADER_DEBUGINFO_100_INSTRUCTION_TABLE.lookup_opcode(number)
            }
            "NonSemantic.DebugPrintf" => NONSEMANTIC_DEBUGPRINTF_INSTRUCTION_TABLE.lookup_opcode(number),
            _ => self.reader.set(set).by_number(number),
        };
        syntax.map(|syntax| syntax.opname)
    }
}

/// The text of a literal, which assembles to the same bits.
pub(super) fn number(ty: NumberType, words: &[u32]) -> Option<String> {
    let value = match *words {
        [low] => u64::from(low),
        [low, high] => u64::from(high) << 32 | u64::from(low),
        _ => return None,
    };
    let (single, double) = (f32::from_bits(value as u32), f64::from_bits(value));
    Some(match ty {
        NumberType::Integer { signed: false, .. } => value.to_string(),
        NumberType::Integer { bits: ..=32, .. } => (value as i32).to_string(),
        NumberType::Integer { .. } => (value as i64).to_string(),
        NumberType::Float { bits: 32 } if single.is_normal() || single == 0.0 => format!("{single:?}"),
        NumberType::Float { bits: 64 } if double.is_normal() || double == 0.0 => format!("{double:?}"),
        NumberType::Float { bits: 16 } => hexadecimal_float(value, 5, 10),
        NumberType::Float { bits: 32 } => hexadecimal_float(value, 8, 23),
        NumberType::Float { bits: 64 } => hexadecimal_float(value, 11, 52),
        NumberType::Float { .. } => return None,
    })
}

/// Infinities and NaNs come out with an exponent one past the largest, which is how the assembler spells them.
fn hexadecimal_float(bits: u64, exponent_bits: u32, fraction_bits: u32) -> String {
    let sign = if bits >> (exponent_bits + fraction_bits) & 1 == 1 { "-" } else { "" };
    let mask = (1 << fraction_bits) - 1;
    let (mut fraction, mut exponent) = (bits & mask, (bits >> fraction_bits & ((1 << exponent_bits) - 1)) as i32);
    if exponent == 0 {
        if fraction == 0 {
            return format!("{sign}0x0p+0");
        }
        let shift = fraction_bits - fraction.ilog2();
        (fraction, exponent) = (fraction << shift & mask, 1 - shift as i32);
    }
    let width = fraction_bits.div_ceil(4);
    let digits = format!(".{:01$x}", fraction << (width * 4 - fraction_bits), width as usize);
    format!(
        "{sign}0x1{}p{:+}",
        digits.trim_end_matches('0').trim_end_matches('.'),
        exponent + 1 - (1 << (exponent_bits - 1))
    )
}
