//! Answers to the client's requests.

use std::path::PathBuf;
use std::{fs, io};

use lsp_server::ErrorCode;
use lsp_types::request::{self, DocumentSymbolRequest, GotoDefinition, HoverRequest, Request as _, Shutdown};
use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionOptions, DocumentSymbol, DocumentSymbolParams, Documentation, Hover,
    HoverContents, InitializeResult, Location, MarkupContent, MarkupKind, OneOf, PositionEncodingKind,
    ServerCapabilities, ServerInfo, TextDocumentPositionParams, TextDocumentSyncKind, TextDocumentSyncOptions, Url,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Server;
use super::parameters::Initialize;
use super::positions::{Encoding, Lines, path_of};
use super::workspace::identity;
use crate::editor::{self, Completion, Definition, MemberKind, Symbol, SymbolKind};

/// What may finish the line after a half-typed name, so that it parses.
const ENDINGS: [&str; 8] = ["", ";", ");", " = undefined", " = undefined };", ") {}", " => {},", "));"];

/// A place in a file's text.
struct Cursor {
    file: PathBuf,
    text: String,
    offset: usize,
}

impl Server {
    pub(super) fn answer(&mut self, method: &str, params: &Value) -> Result<Value, ErrorCode> {
        match method {
            _ if self.is_shutting_down => Err(ErrorCode::InvalidRequest),
            request::Initialize::METHOD => reply(self.initialize(parse::<Option<_>>(params)?.unwrap_or_default())),
            Shutdown::METHOD => {
                self.is_shutting_down = true;
                reply(())
            }
            HoverRequest::METHOD => reply(self.hover(&self.cursor(parse(params)?)?)),
            GotoDefinition::METHOD => reply(self.definition(&self.cursor(parse(params)?)?)),
            request::Completion::METHOD => reply(self.completions(&self.cursor(parse(params)?)?)),
            DocumentSymbolRequest::METHOD => {
                let (_, text) = self.document(&parse::<DocumentSymbolParams>(params)?.text_document.uri)?;
                reply(symbols(&editor::symbols(&text), &Lines::new(&text, self.encoding)))
            }
            _ => Err(ErrorCode::MethodNotFound),
        }
    }

    fn document(&self, uri: &Url) -> Result<(PathBuf, String), ErrorCode> {
        let file = identity(&path_of(uri).ok_or(ErrorCode::InvalidParams)?);
        let text = self.workspace.text(&file).ok_or(ErrorCode::InvalidParams)?;
        Ok((file, text))
    }

    fn cursor(&self, params: TextDocumentPositionParams) -> Result<Cursor, ErrorCode> {
        let (file, text) = self.document(&params.text_document.uri)?;
        let offset = Lines::new(&text, self.encoding).offset(params.position).ok_or(ErrorCode::InvalidParams)?;
        Ok(Cursor { file, text, offset })
    }

    fn initialize(&mut self, params: Initialize) -> InitializeResult {
        let takes_utf8 = params.position_encodings().unwrap_or_default().contains(&PositionEncodingKind::UTF8);
        self.encoding = if takes_utf8 { Encoding::Utf8 } else { Encoding::Utf16 };
        self.workspace.folder = match params.root_uri.and_then(|uri| path_of(&uri.parse().ok()?)) {
            Some(folder) => identity(&folder),
            None => std::env::current_dir().unwrap_or_default(),
        };
        self.workspace.configure(&params.initialization_options);
        let server_info = ServerInfo { name: "zspv".into(), version: Some(env!("CARGO_PKG_VERSION").into()) };
        InitializeResult { capabilities: capabilities(self.encoding), server_info: Some(server_info) }
    }

    fn hover(&self, Cursor { file, text, offset }: &Cursor) -> Option<Hover> {
        let (range, description) = self.workspace.inspect(file, text, *offset, &self.is_stale).hover?;
        let range = Lines::new(text, self.encoding).range(&range);
        Some(Hover { contents: HoverContents::Markup(markdown(description)), range: Some(range) })
    }

    fn definition(&self, Cursor { file, text, offset }: &Cursor) -> Option<Location> {
        let definition = self.workspace.inspect(file, text, *offset, &self.is_stale).definition?;
        let file = if definition.is_embedded { write_out(&definition).ok()? } else { identity(&definition.path) };
        let range = Lines::new(&definition.text, self.encoding).range(&definition.range);
        Some(Location { uri: self.workspace.uri(&file)?, range })
    }

    fn completions(&self, Cursor { file, text, offset }: &Cursor) -> Vec<CompletionItem> {
        let is_name = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
        let (before, after) = (text[..*offset].trim_end_matches(is_name), text[*offset..].trim_start_matches(is_name));
        if before.ends_with('@') {
            return editor::builtin_names().map(builtin_completion).collect();
        }
        if !before.ends_with('.') {
            return Vec::new();
        }
        let mut attempts = ENDINGS.iter().map(|ending| {
            let finished = format!("{before}name{ending}{after}");
            self.workspace.inspect(file, &finished, before.len() + 1, &self.is_stale).completions
        });
        attempts.find(|found| !found.is_empty()).unwrap_or_default().iter().map(member_completion).collect()
    }
}

fn parse<Params: DeserializeOwned>(params: &Value) -> Result<Params, ErrorCode> {
    Params::deserialize(params).map_err(|_| ErrorCode::InvalidParams)
}

fn reply(result: impl Serialize) -> Result<Value, ErrorCode> {
    serde_json::to_value(result).map_err(|_| ErrorCode::InternalError)
}

fn capabilities(encoding: Encoding) -> ServerCapabilities {
    let synchronisation = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::FULL),
        save: Some(lsp_types::TextDocumentSyncSaveOptions::Supported(true)),
        ..Default::default()
    };
    let completion = CompletionOptions { trigger_characters: Some(vec![".".into(), "@".into()]), ..Default::default() };
    ServerCapabilities {
        position_encoding: Some(match encoding {
            Encoding::Utf8 => PositionEncodingKind::UTF8,
            Encoding::Utf16 => PositionEncodingKind::UTF16,
        }),
        text_document_sync: Some(synchronisation.into()),
        hover_provider: Some(true.into()),
        definition_provider: Some(OneOf::Left(true)),
        document_symbol_provider: Some(OneOf::Left(true)),
        completion_provider: Some(completion),
        ..Default::default()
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

fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}

/// The `@` is typed already.
fn builtin_completion(name: &str) -> CompletionItem {
    CompletionItem {
        label: format!("@{name}"),
        kind: Some(CompletionItemKind::FUNCTION),
        insert_text: Some(name.into()),
        filter_text: Some(name.into()),
        ..Default::default()
    }
}

fn member_completion(completion: &Completion) -> CompletionItem {
    let kind = match completion.kind {
        MemberKind::Function => CompletionItemKind::FUNCTION,
        MemberKind::Field => CompletionItemKind::FIELD,
        MemberKind::Variable => CompletionItemKind::VARIABLE,
        MemberKind::Variant => CompletionItemKind::ENUM_MEMBER,
        MemberKind::Constant => CompletionItemKind::CONSTANT,
    };
    CompletionItem {
        label: editor::identifier(&completion.name),
        kind: Some(kind),
        documentation: Some(Documentation::MarkupContent(markdown(completion.documentation.clone()))),
        ..Default::default()
    }
}

fn symbols(found: &[Symbol], lines: &Lines) -> Vec<DocumentSymbol> {
    #[expect(deprecated, reason = "the struct has no default for its field 'deprecated'")]
    let symbol = |symbol: &Symbol| DocumentSymbol {
        name: symbol.name.clone(),
        kind: symbol_kind(&symbol.kind),
        range: lines.range(&symbol.whole),
        selection_range: lines.range(&symbol.name_range),
        children: Some(symbols(&symbol.children, lines)),
        detail: None,
        tags: None,
        deprecated: None,
    };
    found.iter().map(symbol).collect()
}

fn symbol_kind(kind: &SymbolKind) -> lsp_types::SymbolKind {
    match kind {
        SymbolKind::Enum => lsp_types::SymbolKind::ENUM,
        SymbolKind::Record => lsp_types::SymbolKind::STRUCT,
        SymbolKind::Member(MemberKind::Field) => lsp_types::SymbolKind::FIELD,
        SymbolKind::Member(MemberKind::Function) => lsp_types::SymbolKind::FUNCTION,
        SymbolKind::Member(MemberKind::Variable) => lsp_types::SymbolKind::VARIABLE,
        SymbolKind::Member(MemberKind::Constant) => lsp_types::SymbolKind::CONSTANT,
        SymbolKind::Member(MemberKind::Variant) => lsp_types::SymbolKind::ENUM_MEMBER,
    }
}
