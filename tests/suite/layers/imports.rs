//! Finds which modules of the crate, and which other crates, a Rust file names.

use std::collections::BTreeSet;

use logos::Logos;

/// Comments and literals are skipped, since a path in one is no import.
#[derive(Logos)]
#[logos(skip r"\s+")]
#[logos(skip(r"//[^\n]*", allow_greedy = true))]
#[logos(skip r"/\*([^*]|\*+[^*/])*\*+/")]
#[logos(skip r#""([^"\\]|\\(.|\n))*""#)]
#[logos(skip r#"[bc]?r"[^"]*""#)]
#[logos(skip r##"[bc]?r#"([^"]|"+[^"#])*"+#"##)]
#[logos(skip r"'([^'\\]|\\.)'")]
enum Token {
    #[regex(r"[A-Za-z0-9_]+")]
    Word,
    #[token("::")]
    Separator,
}

#[derive(Debug, Default)]
pub struct Imports<'a> {
    /// What paths name at the root of the crate. That is `*` for a glob, and `self` for the root under another name.
    pub modules: BTreeSet<&'a str>,
    /// The first names of the other paths, which include every crate that the file uses.
    pub others: BTreeSet<&'a str>,
}

/// `depth` is how many modules lie between the file's items and the root: 1 for `src/a.rs` and `src/a/mod.rs`.
///
/// Items under `#[cfg(test)]` are left out.
pub fn imports(source: &str, depth: usize) -> Imports<'_> {
    let tokens: Vec<&str> = Token::lexer(source).spanned().map(|(_, span)| &source[span]).collect();
    let mut found = Imports::default();
    found.scan(&tokens, depth);
    found
}

impl<'a> Imports<'a> {
    fn scan(&mut self, mut tokens: &[&'a str], depth: usize) {
        loop {
            tokens = match tokens {
                [] => return,
                ["#", "[", "cfg", "(", "test", ")", "]", item @ ..] => split_item(item).1,
                ["mod", _, "{", ..] => {
                    let (module, rest) = split_item(tokens);
                    self.scan(&module[3..], depth + 1);
                    rest
                }
                ["crate" | "super" | "self", "::", ..] | ["crate" | "super", "as", ..] => self.follow(tokens, depth),
                [name, "::" | "as", ..] | ["use", name, ";", ..] => {
                    self.others.insert(name);
                    &tokens[1..]
                }
                [_, rest @ ..] => rest,
            };
        }
    }

    /// Follows a path or a tree of imports from a module at `depth`, and returns the tokens after it.
    fn follow<'t>(&mut self, tokens: &'t [&'a str], depth: usize) -> &'t [&'a str] {
        match tokens {
            ["crate", "::", rest @ ..] => self.follow(rest, 0),
            ["super", "::", rest @ ..] => self.follow(rest, depth - 1),
            ["self", "::", rest @ ..] => self.follow(rest, depth),
            ["{", members @ ..] => self.follow_group(members, depth),
            [name, rest @ ..] => {
                if *name == "crate" || (*name == "super" && depth == 1) {
                    self.modules.insert("self");
                } else if depth == 0 {
                    self.modules.insert(name);
                }
                match rest {
                    ["::", "<", ..] => &rest[1..],
                    ["::", rest @ ..] => self.follow(rest, depth + 1),
                    ["as", _, rest @ ..] if *name != "*" && matches!(rest, ["," | "}" | ";", ..]) => rest,
                    _ => rest,
                }
            }
            [] => tokens,
        }
    }

    fn follow_group<'t>(&mut self, mut members: &'t [&'a str], depth: usize) -> &'t [&'a str] {
        loop {
            members = match members {
                [] => return members,
                ["}", rest @ ..] => return rest,
                [",", rest @ ..] => rest,
                _ => self.follow(members, depth),
            };
        }
    }
}

/// Splits after the semicolon or the closing brace that ends the first item.
fn split_item<'t, 'a>(tokens: &'t [&'a str]) -> (&'t [&'a str], &'t [&'a str]) {
    let mut open_brackets = 0;
    for (index, &token) in tokens.iter().enumerate() {
        match token {
            "(" | "[" | "{" => open_brackets += 1,
            ")" | "]" | "}" => open_brackets -= 1,
            _ => {}
        }
        if open_brackets <= 0 && (token == ";" || token == "}") {
            return tokens.split_at(index + 1);
        }
    }
    (tokens, &[])
}

#[test]
fn every_way_to_reach_a_module_is_seen() {
    for (source, depth, expected) in [
        ("use crate::ir::Op;", 1, "ir"),
        ("use crate::{\n    ir::{Op, pool},\n    spirv as words,\n    sema,\n};", 1, "ir sema spirv"),
        ("fn f() { crate::ir::verify::<crate::pool::Type>(&crate::sema::X); }", 1, "ir pool sema"),
        ("use super::ir;", 1, "ir"),
        ("use super::operand; use super::super::spirv::Op;", 2, "spirv"),
        ("use super::super::operand; use self::super::super::super::spirv;", 3, "spirv"),
        ("use super::{operand, super::{ir, spirv::Op}};", 2, "ir spirv"),
        ("mod inner { use super::{a, super::ir}; } use super::pool;", 1, "ir pool"),
        ("use crate::*;", 1, "*"),
        ("use crate as root;", 1, "self"),
        ("pub(crate) fn f() {} pub(super) fn g() {} pub(in crate::sema) fn h() {}", 2, "sema"),
        ("// crate::a\n/* crate::b */ f(\"\\\" crate::c\", r#\"\" crate::d\"#, '\"', &'a crate::ir::Op)", 1, "ir"),
        ("#[cfg(test)] mod tests; use crate::ir; #[cfg(test)] mod t { use crate::a; } use crate::pool;", 1, "ir pool"),
    ] {
        assert_eq!(Vec::from_iter(imports(source, depth).modules).join(" "), expected, "{source}");
    }
}

#[test]
fn every_way_to_reach_another_crate_is_seen() {
    for source in ["use rspirv::spirv;", "use {a::b, rspirv::{c}};", "use rspirv as r;", "f(::rspirv::spirv::Op::Nop)"]
    {
        assert!(imports(source, 1).others.contains("rspirv"), "{source}");
    }
}
