//! Answers to the client's requests.

use std::path::{Path, PathBuf};
use std::{fs, io};

use lsp_server::ErrorCode;
use serde_json::{Value, json};

use super::Server;
use super::positions::{Encoding, Lines, path_of};
use super::workspace::identity;
use crate::editor::{self, Completion, Definition, MemberKind, Symbol, SymbolKind};

/// What may finish the line after a half-typed name, so that it parses.
const ENDINGS: [&str; 8] = ["", ";", ");", " = undefined", " = undefined };", ") {}", " => {},", "));"];

impl Server {
    pub(super) fn answer(&mut self, method: &str, params: &Value) -> Result<Value, ErrorCode> {
        match method {
            _ if self.is_shutting_down => return Err(ErrorCode::InvalidRequest),
            "initialize" => return Ok(self.initialize(params)),
            "shutdown" => {
                self.is_shutting_down = true;
                return Ok(Value::Null);
            }
            "textDocument/hover"
            | "textDocument/definition"
            | "textDocument/completion"
            | "textDocument/documentSymbol" => {}
            _ => return Err(ErrorCode::MethodNotFound),
        }
        let file = identity(&path_of(&params["textDocument"]["uri"]).ok_or(ErrorCode::InvalidParams)?);
        let text = self.workspace.text(&file).ok_or(ErrorCode::InvalidParams)?;
        let lines = Lines::new(&text, self.encoding);
        if method == "textDocument/documentSymbol" {
            return Ok(symbols(&editor::symbols(&text), &lines));
        }
        let offset = lines.offset(&params["position"]).ok_or(ErrorCode::InvalidParams)?;
        let inspect = || self.workspace.inspect(&file, &text, offset, &self.is_stale);
        Ok(match method {
            "textDocument/hover" => json!(inspect().hover.map(|(range, markdown)| json!({ "range": lines.range(&range), "contents": { "kind": "markdown", "value": markdown } }))),
            "textDocument/definition" => json!(inspect().definition.and_then(|definition| self.location(&definition).ok())),
            _ => self.completions(&file, &text, offset),
        })
    }

    fn initialize(&mut self, params: &Value) -> Value {
        let offered = params["capabilities"]["general"]["positionEncodings"].as_array();
        self.encoding = if offered.is_some_and(|offered| offered.contains(&json!("utf-8"))) {
            Encoding::Utf8
        } else {
            Encoding::Utf16
        };
        self.workspace.folder = path_of(&params["rootUri"])
            .map(|folder| identity(&folder))
            .or(std::env::current_dir().ok())
            .unwrap_or_default();
        self.workspace.configure(&params["initializationOptions"]);
        json!({
            "serverInfo": { "name": "zspv", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "positionEncoding": if self.encoding == Encoding::Utf8 { "utf-8" } else { "utf-16" },
                "textDocumentSync": { "openClose": true, "change": 1, "save": true },
                "hoverProvider": true,
                "definitionProvider": true,
                "documentSymbolProvider": true,
                "completionProvider": { "triggerCharacters": [".", "@"] },
            },
        })
    }

    fn location(&self, definition: &Definition) -> io::Result<Value> {
        let file = if definition.is_embedded { write_out(definition)? } else { identity(&definition.path) };
        Ok(
            json!({ "uri": self.workspace.uri(&file), "range": Lines::new(&definition.text, self.encoding).range(&definition.range) }),
        )
    }

    fn completions(&self, file: &Path, text: &str, offset: usize) -> Value {
        let is_name = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
        let (before, after) = (text[..offset].trim_end_matches(is_name), text[offset..].trim_start_matches(is_name));
        if before.ends_with('@') {
            return editor::builtin_names()
                .map(|name| json!({ "label": format!("@{name}"), "insertText": name, "filterText": name, "kind": 3 }))
                .collect();
        }
        let attempts = ENDINGS.iter().filter(|_| before.ends_with('.')).map(|ending| {
            self.workspace
                .inspect(file, &format!("{before}name{ending}{after}"), before.len() + 1, &self.is_stale)
                .completions
        });
        let found = attempts.into_iter().find(|found| !found.is_empty()).unwrap_or_default();
        found.iter().map(completion).collect()
    }
}

/// An editor can only open a file, so one of the embedded library is written to the user's cache first.
fn write_out(definition: &Definition) -> io::Result<PathBuf> {
    let cache =
        std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).or_else(|| Some(std::env::home_dir()?.join(".cache")));
    let path =
        cache.ok_or(io::ErrorKind::NotFound)?.join(concat!("zspv-", env!("CARGO_PKG_VERSION"))).join(&definition.path);
    fs::create_dir_all(path.parent().unwrap_or(&path))?;
    if !fs::read(&path).is_ok_and(|bytes| bytes == definition.text.as_bytes()) {
        fs::write(&path, &definition.text)?;
    }
    Ok(path)
}

fn completion(completion: &Completion) -> Value {
    let kind = match completion.kind {
        MemberKind::Function => 3,
        MemberKind::Field => 5,
        MemberKind::Variable => 6,
        MemberKind::Variant => 20,
        MemberKind::Constant => 21,
    };
    json!({ "label": editor::identifier(&completion.name), "kind": kind, "documentation": { "kind": "markdown", "value": completion.documentation } })
}

fn symbols(found: &[Symbol], lines: &Lines) -> Value {
    let symbol = |symbol: &Symbol| {
        let kind = match symbol.kind {
            SymbolKind::Member(MemberKind::Field) => 8,
            SymbolKind::Enum => 10,
            SymbolKind::Member(MemberKind::Function) => 12,
            SymbolKind::Member(MemberKind::Variable) => 13,
            SymbolKind::Member(MemberKind::Constant) => 14,
            SymbolKind::Member(MemberKind::Variant) => 22,
            SymbolKind::Record => 23,
        };
        json!({ "name": symbol.name, "kind": kind, "range": lines.range(&symbol.whole), "selectionRange": lines.range(&symbol.name_range), "children": symbols(&symbol.children, lines) })
    };
    found.iter().map(symbol).collect()
}
