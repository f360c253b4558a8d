//! From each request of the client to the file that answers it, and the two simplest answers.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::{fs, io};

use lsp_server::ErrorCode;
use lsp_types::request::{self, Request as _};
use lsp_types::{Hover, HoverContents, Location, MarkupContent, MarkupKind};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::parameters::Question;
use super::positions::{Lines, path_of};
use super::workspace::identity;
use super::{Phase, Server};
use crate::editor::{Place, View};
use crate::source::Provenance;

/// Why a request has no result.
pub struct Refusal {
    pub code: ErrorCode,
    pub message: String,
}

impl Refusal {
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    /// For a request that is well formed, with a message for the user.
    pub fn failed(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::RequestFailed, message)
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::InvalidParams, message)
    }
}

/// A request about a file.
pub struct Document<'a> {
    pub question: &'a Question,
    /// Its identity.
    pub file: &'a Path,
    pub text: &'a str,
    pub lines: Lines<'a>,
}

impl Document<'_> {
    pub fn cursor(&self) -> Result<usize, Refusal> {
        Ok(self.lines.offset(self.question.position.ok_or_else(|| Refusal::invalid("the request has no position"))?))
    }
}

impl Server {
    pub(super) fn answer(&mut self, method: &str, params: &Value) -> Result<Value, Refusal> {
        match (self.phase, method) {
            (Phase::Uninitialized, request::Initialize::METHOD) => {
                reply(self.initialize(parse::<Option<_>>(params)?.unwrap_or_default()))
            }
            (Phase::Uninitialized, _) => Err(Refusal::new(ErrorCode::ServerNotInitialized, "'initialize' comes first")),
            (Phase::ShuttingDown, _) => Err(Refusal::new(ErrorCode::InvalidRequest, "the server is shutting down")),
            (_, request::Initialize::METHOD) => Err(Refusal::new(ErrorCode::InvalidRequest, "the server is running")),
            (_, request::Shutdown::METHOD) => {
                self.phase = Phase::ShuttingDown;
                reply(())
            }
            (_, request::WorkspaceSymbolRequest::METHOD) => {
                reply(self.workspace_symbols(params["query"].as_str().unwrap_or_default()))
            }
            _ => self.answer_about_document(method, params),
        }
    }

    fn answer_about_document(&self, method: &str, params: &Value) -> Result<Value, Refusal> {
        let answer: fn(&Self, &Document) -> Result<Value, Refusal> = match method {
            request::HoverRequest::METHOD => |server, document| reply(server.hover(document)?),
            request::GotoDefinition::METHOD => |server, document| reply(server.definition(document)?),
            request::Completion::METHOD => |server, document| reply(server.completions(document)?),
            request::SignatureHelpRequest::METHOD => |server, document| reply(server.signature(document)?),
            request::References::METHOD => |server, document| reply(server.references(document)?),
            request::PrepareRenameRequest::METHOD => |server, document| reply(server.prepare_rename(document)?),
            request::Rename::METHOD => |server, document| reply(server.rename(document)?),
            request::DocumentSymbolRequest::METHOD => |_, document| reply(super::symbols::of_document(document)),
            request::SemanticTokensFullRequest::METHOD => |server, document| reply(server.semantic_tokens(document)),
            request::InlayHintRequest::METHOD => |server, document| reply(server.inlay_hints(document)),
            request::CodeActionRequest::METHOD => |server, document| reply(server.quick_fixes(document)),
            request::Formatting::METHOD => |_, document| reply(super::edits::format(document)?),
            _ => return Err(Refusal::new(ErrorCode::MethodNotFound, format!("cannot answer '{method}'"))),
        };
        let question: Question = parse(params)?;
        let unreadable = || Refusal::invalid(format!("cannot read '{}'", question.text_document.uri));
        let file = identity(&path_of(&question.text_document.uri).ok_or_else(unreadable)?);
        let text = self.workspace.text(&file).ok_or_else(unreadable)?;
        let lines = Lines::new(&text, self.encoding);
        let result = answer(self, &Document { question: &question, file: &file, text: &text, lines });
        if self.is_stale.load(Ordering::SeqCst) {
            return Err(Refusal::new(ErrorCode::ContentModified, "an edit has cut the analysis short"));
        }
        result
    }

    /// The first answer that any program with this file gives.
    pub(super) fn ask<T>(&self, file: &Path, mut question: impl FnMut(View) -> Option<T>) -> Option<T> {
        let (provider, cancel) = (&self.workspace, &*self.is_stale);
        provider.programs(file).iter().find_map(|options| question(View { options, provider, file, cancel }))
    }

    fn hover(&self, document: &Document) -> Result<Option<Hover>, Refusal> {
        let cursor = document.cursor()?;
        Ok(self.ask(document.file, |view| view.hover(cursor)).map(|(range, description)| Hover {
            contents: HoverContents::Markup(markdown(description)),
            range: Some(document.lines.range(&range)),
        }))
    }

    fn definition(&self, document: &Document) -> Result<Option<Location>, Refusal> {
        let cursor = document.cursor()?;
        Ok(self.ask(document.file, |view| view.definition(cursor)).and_then(|place| self.location(&place)))
    }

    pub(super) fn location(&self, place: &Place) -> Option<Location> {
        let file = if place.provenance == Provenance::Embedded { write_out(place).ok()? } else { place.path.clone() };
        let range = Lines::new(&place.text, self.encoding).range(&place.range);
        Some(Location { uri: self.workspace.uri(&file)?, range })
    }
}

fn parse<Params: DeserializeOwned>(params: &Value) -> Result<Params, Refusal> {
    Params::deserialize(params).map_err(|cause| Refusal::invalid(cause.to_string()))
}

fn reply(result: impl Serialize) -> Result<Value, Refusal> {
    serde_json::to_value(result).map_err(|cause| Refusal::new(ErrorCode::InternalError, cause.to_string()))
}

/// An editor can only open a file, so one of the embedded library is written to the user's cache first.
fn write_out(place: &Place) -> io::Result<PathBuf> {
    let cache =
        std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).or_else(|| Some(std::env::home_dir()?.join(".cache")));
    let path =
        cache.ok_or(io::ErrorKind::NotFound)?.join(concat!("zspv-", env!("CARGO_PKG_VERSION"))).join(&place.path);
    fs::create_dir_all(path.parent().unwrap_or(&path))?;
    if !fs::read(&path).is_ok_and(|bytes| bytes == place.text.as_bytes()) {
        fs::write(&path, &place.text)?;
    }
    Ok(path)
}

pub fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}
