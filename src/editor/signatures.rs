//! The parameters of the call that the cursor is in.

use std::ops::Range;

use super::{Indexed, View};
use crate::sema::Coverage;
use crate::syntax::{Kind, Lexer, Token};

pub struct Signature {
    /// The function's prototype, as it is written.
    pub label: String,
    /// Within the label.
    pub parameters: Vec<Range<usize>>,
    /// The position of the parameter whose argument the cursor is in.
    pub active: usize,
    pub documentation: String,
}

/// A bracket that is open at the cursor.
struct Open {
    /// The name before it, if it is a parenthesis.
    callee: Option<Token>,
    commas: usize,
}

/// The brackets that are open at the end of a text, outermost first.
fn open_brackets(text: &str) -> Vec<Open> {
    let (mut open, mut previous) = (Vec::<Open>::new(), [None::<Token>; 2]);
    for token in Lexer::new(text, 0) {
        if token.kind.opens() {
            let is_call =
                token.kind == Kind::OpenParenthesis && previous[0].is_none_or(|before| before.kind != Kind::Fn);
            open.push(Open { callee: previous[1].filter(|name| is_call && name.kind == Kind::Identifier), commas: 0 });
        } else if token.kind.closes() {
            open.pop();
        } else if let (Kind::Comma, Some(innermost)) = (token.kind, open.last_mut()) {
            innermost.commas += 1;
        } else if token.kind == Kind::Semicolon {
            // No call goes on past the end of a statement, unless the statement is in a block among its arguments.
            while open.pop_if(|innermost| innermost.callee.is_some()).is_some() {}
        }
        previous = [previous[1], Some(token)];
    }
    open
}

impl View<'_> {
    /// Of the innermost call around an offset whose function is known.
    pub fn signature(&self, offset: usize) -> Option<Signature> {
        self.inspect(Coverage::Around(offset), |file| {
            open_brackets(file.text.get(..offset)?).iter().rev().find_map(|open| file.signature(open))
        })
    }
}

impl Indexed<'_, '_, '_> {
    fn signature(&mut self, open: &Open) -> Option<Signature> {
        let word = self.word_at(open.callee?.start as usize)?;
        let meaning = self.inspector.likely_meaning(word)?;
        let (found, description) =
            (self.inspector.signature(word, meaning)?, self.inspector.describe(&word.text, meaning));
        let within = |offset: u32| (offset - found.prototype.start) as usize;
        Some(Signature {
            parameters: found.parameters.iter().map(|span| within(span.start)..within(span.end)).collect(),
            active: open.commas + usize::from(found.has_receiver),
            documentation: self.documentation(&description.documented),
            label: description.summary,
        })
    }
}
