//! Reading and writing single instructions in a run of words.

use rspirv::spirv::Op;

use super::grammar::{self, Syntax};

/// One instruction, borrowed from a module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Instruction<'a> {
    words: &'a [u32],
}

impl<'a> Instruction<'a> {
    /// The opcode as a number, which may be one that this crate does not know.
    pub fn opcode(self) -> u32 {
        self.words[0] & 0xffff
    }

    /// The opcode, if it is known.
    pub fn op(self) -> Option<Op> {
        Op::from_u32(self.opcode())
    }

    /// Whether this is an `op`.
    pub fn is(self, op: Op) -> bool {
        self.opcode() == op as u32
    }

    /// All the words, from the one that holds the opcode.
    pub fn words(self) -> &'a [u32] {
        self.words
    }

    /// The words after the first: the result type, the result, then the other operands.
    pub fn operands(self) -> &'a [u32] {
        &self.words[1..]
    }

    /// The id that the instruction defines.
    pub fn result(self) -> Option<u32> {
        let (has_type, has_result) = grammar::result_shape(self.syntax()?);
        if has_result { self.operands().get(usize::from(has_type)).copied() } else { None }
    }

    /// The type of the result.
    pub fn result_type(self) -> Option<u32> {
        let (has_type, _) = grammar::result_shape(self.syntax()?);
        if has_type { self.operands().first().copied() } else { None }
    }

    /// The string that starts at `operands()[index]`, and the index of the operand after it.
    pub fn string(self, index: usize) -> (String, usize) {
        let words = self.operands().get(index..).unwrap_or_default();
        let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).collect();
        let end = (index + bytes.len() / 4 + 1).min(self.operands().len());
        (String::from_utf8_lossy(&bytes).into_owned(), end)
    }

    pub(crate) fn syntax(self) -> Option<&'static Syntax> {
        grammar::by_opcode(self.opcode())
    }
}

/// The instructions in a run of words.
#[derive(Clone, Debug, Default)]
pub struct Instructions<'a> {
    words: &'a [u32],
}

impl<'a> Instructions<'a> {
    pub(crate) fn new(words: &'a [u32]) -> Self {
        Self { words }
    }

    /// The words that have not been read yet.
    pub(crate) fn rest(&self) -> &'a [u32] {
        self.words
    }
}

impl<'a> Iterator for Instructions<'a> {
    type Item = Instruction<'a>;

    fn next(&mut self) -> Option<Self::Item> {
        let length = (*self.words.first()? >> 16) as usize;
        if length == 0 {
            return None;
        }
        let (words, rest) = self.words.split_at_checked(length)?;
        self.words = rest;
        Some(Instruction { words })
    }
}

/// Instructions under construction.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct InstructionBuffer {
    pub(super) words: Vec<u32>,
    overflow: Option<Op>,
}

impl InstructionBuffer {
    pub fn with_capacity(words: usize) -> Self {
        Self { words: Vec::with_capacity(words), overflow: None }
    }

    /// Appends an instruction. One that is too long to encode is left out, and reported by [`Self::overflow`].
    pub fn push(&mut self, op: Op, operands: &[u32]) {
        self.push_parts(op, &[operands]);
    }

    /// Appends an instruction whose operands are the concatenation of `parts`.
    #[inline(always)]
    pub fn push_parts(&mut self, op: Op, parts: &[&[u32]]) {
        let Ok(length) = u16::try_from(parts.iter().map(|part| part.len()).sum::<usize>() + 1) else {
            self.overflow = Some(op);
            return;
        };
        self.words.reserve(usize::from(length));
        self.words.push(u32::from(length) << 16 | op as u32);
        for part in parts {
            // Parts are too short for a call of `memcpy` to pay.
            part.iter().for_each(|&word| self.words.push(word));
        }
    }

    /// Appends an instruction that has one string among its operands.
    pub fn push_with_string(&mut self, op: Op, before: &[u32], text: &str, after: &[u32]) {
        self.push_parts(op, &[before, &string_words(text.as_bytes()), after]);
    }

    pub fn push_instruction(&mut self, instruction: Instruction<'_>) {
        self.words.extend_from_slice(instruction.words);
    }

    /// The word that was written last, to be replaced later by [`Self::patch`].
    pub fn last_position(&self) -> usize {
        self.words.len() - 1
    }

    pub fn patch(&mut self, position: usize, word: u32) {
        self.words[position] = word;
    }

    /// Moves the instructions of `other` to the end of this buffer.
    pub fn append(&mut self, other: &mut Self) {
        self.words.append(&mut other.words);
        self.overflow = self.overflow.or(other.overflow.take());
    }

    /// The opcode of an instruction that exceeded 65,535 words.
    pub fn overflow(&self) -> Option<Op> {
        self.overflow
    }

    pub fn iter(&self) -> Instructions<'_> {
        Instructions::new(&self.words)
    }
}

/// A string as operands: terminated, and padded to whole words.
pub fn string_words(text: &[u8]) -> Vec<u32> {
    let mut words = vec![0; text.len() / 4 + 1];
    for (index, &byte) in text.iter().enumerate() {
        words[index / 4] |= u32::from(byte) << (index % 4 * 8);
    }
    words
}
