//! Reads what [`print`](super::print) writes, for tests. It takes IR that breaks the rules too.
//!
//! Values may have any names, and `//` starts a comment. The span of whatever is read holds the number of its line.

mod function;
mod operations;
mod tokens;
mod types;

use rustc_hash::FxHashMap;

use self::tokens::{Parsed, Tokens};
use super::{Decoration, EntryPoint, FunctionId, Global, GlobalId, Modes, Module, Type};
use crate::gpu::{Qualifier, Qualifiers, Stage};
use crate::index::Id;
use crate::named::Named;

/// Returns a module that is measured for `pointer_bits`, or what is wrong with the text.
pub fn parse(text: &str, pointer_bits: u16) -> Result<Module, String> {
    let mut parser = Parser {
        tokens: Tokens::new(text),
        module: Module::default(),
        pointer_bits,
        types: FxHashMap::default(),
        globals: declared_names(text, &["var @", "const @"]),
        functions: declared_names(text, &["fn "]),
    };
    parser.module.measure(pointer_bits);
    loop {
        parser.tokens.skip_empty_lines();
        match parser.tokens.take() {
            "" => return Ok(parser.module),
            "type" => parser.type_declaration()?,
            "text" => parser.module.texts.push(parser.tokens.string()?),
            "var" => parser.global(false)?,
            "const" => parser.global(true)?,
            "entry" => parser.entry_point()?,
            "fn" => parser.function()?,
            other => return parser.tokens.fail(format!("{other:?} starts no declaration")),
        }
    }
}

/// The ids of the names that follow one of `prefixes` at the start of a line, since a use may come first.
fn declared_names<'t, I: Id>(text: &'t str, prefixes: &[&str]) -> FxHashMap<&'t str, I> {
    let declarations = text.lines().filter_map(|line| prefixes.iter().find_map(|prefix| line.strip_prefix(prefix)));
    declarations.enumerate().map(|(index, rest)| (Tokens::new(rest).peek(), I::from_index(index))).collect()
}

struct Parser<'t> {
    tokens: Tokens<'t>,
    module: Module,
    pointer_bits: u16,
    types: FxHashMap<&'t str, Type>,
    globals: FxHashMap<&'t str, GlobalId>,
    functions: FxHashMap<&'t str, FunctionId>,
}

impl Parser<'_> {
    fn global_name(&mut self) -> Parsed<GlobalId> {
        self.tokens.take_as("a global", |name| self.globals.get(name).copied())
    }

    fn function_name(&mut self) -> Parsed<FunctionId> {
        self.tokens.take_as("a function", |name| self.functions.get(name).copied())
    }

    fn global(&mut self, is_constant: bool) -> Parsed<()> {
        self.tokens.expect("@")?;
        let name = self.tokens.take().into();
        self.tokens.expect(":")?;
        let ty = self.ty()?;
        self.tokens.expect("in")?;
        let mut global = Global {
            name,
            ty,
            space: self.tokens.named()?,
            is_constant,
            is_cast: false,
            initializer: None,
            decoration: None,
            qualifiers: Qualifiers::default(),
            viewed: None,
            function: None,
            alignment: 4,
            span: self.tokens.span(),
        };
        while self.tokens.accept(",") {
            if self.tokens.accept("function") {
                global.function = Some(self.function_name()?);
                self.module.has_indirect_calls = true;
            } else {
                attribute(&mut self.tokens, &mut global)?;
            }
        }
        if self.tokens.accept("=") {
            global.initializer = Some(self.constant(ty)?);
        }
        self.module.globals.push(global);
        Ok(())
    }

    fn entry_point(&mut self) -> Parsed<()> {
        let (span, name) = (self.tokens.span(), self.tokens.string()?);
        self.tokens.expect("=")?;
        let function = self.function_name()?;
        self.tokens.expect(",")?;
        let find_stage = |word| Stage::ALL.iter().copied().find(|stage| format!("{stage:?}") == word);
        let stage = self.tokens.take_as("a stage", find_stage)?;
        self.module.entry_points.push(EntryPoint { name, function, stage, modes: Modes::default(), span });
        Ok(())
    }
}

fn attribute(tokens: &mut Tokens, global: &mut Global) -> Parsed<()> {
    if tokens.accept("align") {
        global.alignment = tokens.number()?;
    } else if tokens.accept("location") {
        global.decoration = Some(Decoration::Location(tokens.number()?));
    } else if tokens.accept("flat") {
        global.decoration = Some(Decoration::Flat(tokens.number()?));
    } else if tokens.accept("descriptor") {
        global.decoration = Some(Decoration::Descriptor { set: tokens.number()?, binding: tokens.number()? });
    } else if tokens.accept("cast") {
        global.is_cast = true;
    } else {
        let qualifier: Qualifier = tokens.named()?;
        global.qualifiers.insert(qualifier, if qualifier.has_number() { tokens.number()? } else { 0 });
    }
    Ok(())
}
