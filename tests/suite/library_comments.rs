//! What an editor shows of `@import("shader")`: each name's own declaration, and a comment with its twin in GLSL.
//!
//! `zig fmt` lays the sources out, so their lines and indentation are enough to read them by.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::path;

#[derive(Clone)]
struct Declaration {
    file: PathBuf,
    name: String,
    is_public: bool,
    /// Its first line.
    header: String,
    comment: String,
    /// The declarations inside it, such as the methods of the type that it returns.
    inner: Vec<Declaration>,
}

impl Declaration {
    /// What a constant is set to, if that takes one line.
    fn value(&self) -> Option<&str> {
        let (left, value) = self.header.split_once(" = ")?;
        value.strip_suffix(';').filter(|_| !left.contains("fn "))
    }
}

fn declarations(file: &Path) -> Vec<Declaration> {
    let mut found: Vec<Declaration> = Vec::new();
    let mut comment = String::new();
    for line in fs::read_to_string(file).unwrap().lines() {
        let header = line.trim_start();
        if let Some(text) = header.strip_prefix("///") {
            comment += text;
            continue;
        }
        let comment = std::mem::take(&mut comment);
        let mut words = header.split([' ', '(', ':']).skip_while(|word| ["pub", "inline", "extern"].contains(word));
        let (Some("fn" | "const"), Some(name)) = (words.next(), words.next()) else { continue };
        let is_public = header.starts_with("pub ");
        let (file, name) = (file.into(), name.into());
        let declaration = Declaration { file, name, is_public, header: header.into(), comment, inner: Vec::new() };
        match found.last_mut() {
            Some(outer) if header != line => outer.inner.push(declaration),
            _ => found.push(declaration),
        }
    }
    found
}

fn declaration(file: &Path, name: &str) -> Option<Declaration> {
    declarations(file).into_iter().find(|declaration| declaration.name == name)
}

/// The file that an expression in `file` stands for.
fn namespace(file: &Path, expression: &str) -> Option<PathBuf> {
    match expression.strip_prefix("@import(\"").and_then(|rest| rest.strip_suffix("\")")) {
        Some("std") => Some(path("std/std.zig")),
        Some(imported) => Some(file.with_file_name(imported)),
        None => {
            let named = named(file, expression)?;
            namespace(&named.file, named.value()?)
        }
    }
}

/// The declaration that an expression such as `name` or `namespace.name` refers to.
fn named(file: &Path, expression: &str) -> Option<Declaration> {
    match expression.rsplit_once('.') {
        Some((outer, name)) => declaration(&namespace(file, outer)?, name),
        None => declaration(file, expression),
    }
}

/// Follows aliases to their end.
fn definition(declaration: Declaration) -> Declaration {
    match declaration.value().and_then(|value| named(&declaration.file, value)) {
        Some(target) if target.is_public => definition(target),
        _ => declaration,
    }
}

/// The public declarations inside a definition, and inside the private types of its file, which it may give.
fn members(definition: &Declaration) -> Vec<Declaration> {
    let private_types = declarations(&definition.file).into_iter().filter(|other| !other.is_public);
    let inner = private_types.flat_map(|other| other.inner).chain(definition.inner.clone());
    inner.filter(|member| member.is_public).collect()
}

/// The definitions of all that a file exports, with those of its namespaces and the members of its types.
fn exports(file: &Path) -> Vec<Declaration> {
    let mut found = Vec::new();
    for definition in declarations(file).into_iter().filter(|declaration| declaration.is_public).map(definition) {
        let inner_file = definition.value().and_then(|value| namespace(&definition.file, value));
        found.extend(inner_file.iter().flat_map(|file| exports(file)));
        found.extend(members(&definition));
        found.push(definition);
    }
    found
}

fn headers_where(is_faulty: impl Fn(&Declaration) -> bool) -> Vec<String> {
    let exports = exports(&path("std/shader.zig"));
    for name in ["mix", "workgroupBarrier", "ballot", "sampleWith", "barycentrics", "addProduct"] {
        let is_function = |found: &Declaration| found.header.contains(&format!("fn {name}("));
        assert!(exports.iter().any(is_function), "the walk does not reach the function '{name}'");
    }
    let mut headers: Vec<_> = exports.into_iter().filter(is_faulty).map(|found| found.header).collect();
    headers.sort();
    headers.dedup();
    headers
}

#[test]
fn every_public_name_has_a_comment_that_ends_with_its_twin() {
    let lacking = headers_where(|found| match found.comment.split_once(" GLSL: ") {
        Some((meaning, twin)) => meaning.is_empty() || !twin.contains('`'),
        None => !found.comment.ends_with(". GLSL has none."),
    });
    assert_eq!(lacking, [""; 0]);
}

#[test]
fn no_function_is_taken_from_a_type_that_a_call_makes() {
    let is_member_of_call = |value: &str| value.rsplit_once(").").is_some_and(|(_, rest)| !rest.contains('('));
    assert_eq!(headers_where(|found| found.value().is_some_and(is_member_of_call)), [""; 0]);
}
