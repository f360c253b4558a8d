//! Splits a command line into a command, flags and operands.
//!
//! Zig's spellings (`-target T`, `-mcpu=C`, `-OMODE`, `-femit-bin=P`) follow no convention that a library parses.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use super::Failure;
use super::commands::{COMMANDS, Command, CommandSyntax, Flag, FlagSyntax};
use crate::diagnostic::closest;

pub enum Request {
    /// For one command, or for the program.
    Help(Option<&'static CommandSyntax>),
    Version,
    Run(Arguments),
}

pub struct Arguments {
    pub command: Command,
    syntax: &'static CommandSyntax,
    /// In order, which matters to `--dep`.
    pub items: Vec<Item>,
}

/// A flag with its value, which is empty if it takes none; or an operand.
#[derive(Clone)]
pub struct Item {
    pub flag: Option<Flag>,
    pub value: OsString,
}

pub fn parse(words: impl IntoIterator<Item = OsString>) -> Result<Request, String> {
    let mut words = words.into_iter();
    let name = words.next().ok_or("no command is given; 'zspv --help' lists them")?;
    let syntax = match &*name.to_string_lossy() {
        "help" | "-h" | "--help" => {
            return Ok(Request::Help(words.next().map(|name| command(&name.to_string_lossy())).transpose()?));
        }
        "version" | "-V" | "--version" => return Ok(Request::Version),
        name => command(name)?,
    };
    parse_after(syntax, words)
}

/// The words that follow the name of a command.
pub fn parse_after(
    syntax: &'static CommandSyntax,
    mut words: impl Iterator<Item = OsString>,
) -> Result<Request, String> {
    let mut items = Vec::new();
    while let Some(word) = words.next() {
        match word.as_encoded_bytes() {
            b"-h" | b"--help" => return Ok(Request::Help(Some(syntax))),
            b"--" => items.extend(words.by_ref().map(|value| Item { flag: None, value })),
            [b'-', _, ..] => items.push(flag(syntax, &word, &mut words)?),
            _ => items.push(Item { flag: None, value: word }),
        }
    }
    Ok(Request::Run(Arguments { command: syntax.command, syntax, items }))
}

fn command(name: &str) -> Result<&'static CommandSyntax, String> {
    COMMANDS.iter().find(|syntax| syntax.names.contains(&name)).ok_or_else(|| {
        let advice = match closest(name, COMMANDS.iter().map(|syntax| syntax.names[0])) {
            Some(similar) => format!("did you mean '{similar}'?"),
            None if name.ends_with(".zig") => format!("did you mean 'zspv build {name}'?"),
            None => "'zspv --help' lists them".into(),
        };
        format!("'{name}' is not a command; {advice}")
    })
}

fn flag(command: &CommandSyntax, word: &OsStr, rest: &mut impl Iterator<Item = OsString>) -> Result<Item, String> {
    let text = word
        .to_str()
        .ok_or_else(|| format!("'{}' is not UTF-8; give the value as a separate argument", word.display()))?;
    let spellings = || command.all_flags().flat_map(|syntax| syntax.names.iter().map(move |&name| (syntax, name)));
    if let Some((syntax, name)) = spellings().find(|&(_, name)| name == text) {
        let value = if syntax.value.is_empty() { Some(OsString::new()) } else { rest.next() };
        return Ok(Item {
            flag: Some(syntax.flag),
            value: value.ok_or_else(|| format!("'{name}' needs a value: {}", syntax.value))?,
        });
    }
    if let Some((syntax, value)) =
        spellings().find_map(|(syntax, name)| Some((syntax, attached_value(syntax, name, text)?)))
    {
        return Ok(Item { flag: Some(syntax.flag), value: value.into() });
    }
    let advice = match closest(text.split('=').next().unwrap_or(text), spellings().map(|(_, name)| name)) {
        Some(similar) => format!("did you mean '{similar}'?"),
        None => format!("'zspv {} --help' lists them", command.names[0]),
    };
    Err(format!("'{text}' is not an option of '{}'; {advice}", command.names[0]))
}

/// The value in `--name=value`, or after a single letter, as in `-j4`. `-o` takes none, because of `-ofmt=`.
fn attached_value<'a>(syntax: &FlagSyntax, name: &str, text: &'a str) -> Option<&'a str> {
    if syntax.value.is_empty() {
        return None;
    }
    let rest = text.strip_prefix(name)?;
    match rest.strip_prefix('=') {
        None if name.len() == 2 && name != "-o" => Some(rest),
        after_sign => after_sign,
    }
}

impl Item {
    pub fn text(&self) -> Result<&str, Failure> {
        self.value.to_str().ok_or_else(|| Failure::Usage(format!("'{}' is not UTF-8", self.value.display())))
    }
}

impl Arguments {
    pub fn has(&self, flag: Flag) -> bool {
        self.last(flag).is_some()
    }

    pub fn path(&self, flag: Flag) -> Option<&Path> {
        self.last(flag).map(|item| Path::new(&item.value))
    }

    pub fn text(&self, flag: Flag) -> Result<Option<&str>, Failure> {
        self.last(flag).map(Item::text).transpose()
    }

    /// Every value of a flag that may be repeated.
    pub fn texts(&self, flag: Flag) -> Result<Vec<&str>, Failure> {
        self.items.iter().filter(|item| item.flag == Some(flag)).map(Item::text).collect()
    }

    /// What the flag's value means, if it is given.
    pub fn choice<T>(&self, flag: Flag, meaning: impl FnOnce(&str) -> Option<T>) -> Result<Option<T>, Failure> {
        self.last(flag).map_or(Ok(None), |item| self.meaning(item, meaning))
    }

    /// The same for one use of a flag.
    pub fn meaning<T>(&self, item: &Item, meaning: impl FnOnce(&str) -> Option<T>) -> Result<Option<T>, Failure> {
        let Some(syntax) = self.syntax.all_flags().find(|syntax| Some(syntax.flag) == item.flag) else {
            return Ok(None);
        };
        let text = item.text()?;
        let expected = if syntax.value == "N" { "a number from 1 up" } else { syntax.value };
        meaning(text)
            .map(Some)
            .ok_or_else(|| Failure::Usage(format!("'{}' takes {expected}, not '{text}'", syntax.names[0])))
    }

    pub fn operands(&self) -> impl Iterator<Item = &Path> {
        self.items.iter().filter(|item| item.flag.is_none()).map(|item| Path::new(&item.value))
    }

    /// The same flags, and of the operands only the one at this position.
    pub fn with_operand(&self, position: usize) -> Self {
        let mut positions = 0..;
        let items = self.items.iter().filter(|item| item.flag.is_some() || positions.next() == Some(position));
        Self { items: items.cloned().collect(), ..*self }
    }

    pub fn only_operand(&self) -> Result<&Path, Failure> {
        let mut operands = self.operands();
        match (operands.next(), operands.next()) {
            (Some(only), None) => Ok(only),
            _ => Err(self.wrong_operands()),
        }
    }

    pub fn wrong_operands(&self) -> Failure {
        Failure::Usage(format!("the form of this command is 'zspv {} {}'", self.syntax.names[0], self.syntax.operands))
    }

    fn last(&self, flag: Flag) -> Option<&Item> {
        self.items.iter().rfind(|item| item.flag == Some(flag))
    }
}
