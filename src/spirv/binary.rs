//! Bytes to a module and back, exactly.

use std::fmt;

use rspirv::spirv::{MAGIC_NUMBER, Op};
use rustc_hash::FxHashSet;

use super::operands::{Malformed, OperandReader};
use super::{Instruction, Instructions, Module, Section, Version};

const HEADER_WORDS: usize = 5;

/// The order of the bytes in each word of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ByteOrder {
    /// Least significant byte first.
    Little,
    /// Most significant byte first.
    Big,
}

/// Why some bytes are not a module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DecodeError {
    /// Where the damage is, in bytes from the start.
    pub offset: usize,
    /// What is wrong there.
    pub message: String,
}

impl fmt::Display for DecodeError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "at byte {}: {}", self.offset, self.message)
    }
}

impl std::error::Error for DecodeError {}

fn error(word: usize, message: impl Into<String>) -> DecodeError {
    DecodeError { offset: word * 4, message: message.into() }
}

impl Module {
    /// Reads a module in either byte order. [`encode`](Self::encode) gives the same bytes back.
    ///
    /// Each known instruction has its required operands, and each id is below the bound. Unknown instructions
    /// and enumerants are kept as they are. Nothing else is validated.
    pub fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        let (words, byte_order) = read_words(bytes)?;
        let Some((&[_, version, generator, bound, schema], body)) = words.split_first_chunk::<HEADER_WORDS>() else {
            return Err(error(words.len(), "the file ends inside the header"));
        };
        let mut module = Self::new(Version(version));
        (module.generator, module.bound, module.schema, module.byte_order) = (generator, bound, schema, byte_order);
        module.split_sections(body)?;
        module.check_operands()?;
        module.check_completeness()?;
        Ok(module)
    }

    /// The module as a file.
    pub fn encode(&self) -> Vec<u8> {
        let words = self.to_words();
        match self.byte_order {
            ByteOrder::Little => words.iter().flat_map(|word| word.to_le_bytes()).collect(),
            ByteOrder::Big => words.iter().flat_map(|word| word.to_be_bytes()).collect(),
        }
    }

    /// The module as a driver takes it.
    pub fn to_words(&self) -> Vec<u32> {
        let mut words = Vec::with_capacity(HEADER_WORDS + self.word_count());
        words.extend([MAGIC_NUMBER, self.version.0, self.generator, self.bound, self.schema]);
        for section in Section::ALL {
            words.extend_from_slice(self.section(section).rest());
        }
        words
    }

    /// The current section only ever advances, so the sections in order are the input even if it is misordered.
    fn split_sections(&mut self, body: &[u32]) -> Result<(), DecodeError> {
        let mut current = Section::Capabilities;
        let mut instructions = Instructions::new(body);
        for instruction in &mut instructions {
            if current != Section::Functions
                && let Some(op) = instruction.op()
            {
                current = current.max(Section::of(op).unwrap_or(Section::Globals));
            }
            self.buffer(current).push_instruction(instruction);
        }
        let position = HEADER_WORDS + body.len() - instructions.rest().len();
        match instructions.rest().first().map(|first| first >> 16) {
            None => Ok(()),
            Some(0) => Err(error(position, "an instruction has a length of zero")),
            Some(length) => Err(error(position, format!("the file ends inside an instruction of {length} words"))),
        }
    }

    fn check_operands(&self) -> Result<(), DecodeError> {
        let reader = OperandReader::new(self);
        let mut position = HEADER_WORDS;
        for instruction in self.instructions() {
            let words = instruction.words();
            let mut stray = None;
            let walked = reader.walk_ids(instruction, |index| {
                if words[index] == 0 || words[index] >= self.bound {
                    stray = Some(index);
                }
            });
            walked.map_err(|problem| error(position, describe(instruction, problem)))?;
            if let Some(index) = stray {
                let message = format!("id {} is not between 1 and the bound, {}", words[index], self.bound);
                return Err(error(position + index, message));
            }
            position += words.len();
        }
        Ok(())
    }

    /// Catches a file that is cut between two instructions.
    fn check_completeness(&self) -> Result<(), DecodeError> {
        let end = HEADER_WORDS + self.word_count();
        if self.all(Section::MemoryModel, Op::MemoryModel).next().is_none() {
            return Err(error(end, "the module has no OpMemoryModel in its place"));
        }
        let mut used: Vec<u32> = self.entry_points().map(|entry| entry.function).collect();
        let mut defined = FxHashSet::default();
        let mut is_in_function = false;
        for instruction in self.section(Section::Functions) {
            match instruction.op() {
                Some(Op::Function) => is_in_function = defined.insert(instruction.operands()[1]),
                Some(Op::FunctionEnd) => is_in_function = false,
                Some(Op::FunctionCall) => used.push(instruction.operands()[2]),
                _ => {}
            }
        }
        match used.iter().find(|function| !defined.contains(function)) {
            _ if is_in_function => Err(error(end, "the file ends inside a function")),
            Some(function) => Err(error(end, format!("the file ends without function {function}, which it uses"))),
            None => Ok(()),
        }
    }
}

fn read_words(bytes: &[u8]) -> Result<(Vec<u32>, ByteOrder), DecodeError> {
    let (words, rest) = bytes.as_chunks::<4>();
    let byte_order = match words.first() {
        Some(&first) if u32::from_le_bytes(first) == MAGIC_NUMBER => ByteOrder::Little,
        Some(&first) if u32::from_be_bytes(first) == MAGIC_NUMBER => ByteOrder::Big,
        _ => return Err(error(0, "not a SPIR-V module: it does not start with the magic number")),
    };
    if !rest.is_empty() {
        return Err(error(words.len(), "the file ends inside a word"));
    }
    let words = match byte_order {
        ByteOrder::Little => words.iter().map(|&word| u32::from_le_bytes(word)).collect(),
        ByteOrder::Big => words.iter().map(|&word| u32::from_be_bytes(word)).collect(),
    };
    Ok((words, byte_order))
}

fn describe(instruction: Instruction<'_>, problem: Malformed) -> String {
    let name = instruction.syntax().map_or("", |syntax| syntax.opname);
    match problem {
        Malformed::MissingOperand => format!("Op{name} lacks an operand"),
        Malformed::UnterminatedString => format!("Op{name} has a string without an end"),
    }
}
