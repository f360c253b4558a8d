//! What the server and the client tell each other at the start.

use lsp_server::Request;
use lsp_types::notification::{DidChangeWatchedFiles, Notification as _};
use lsp_types::request::{RegisterCapability, Request as _};
use lsp_types::{
    CompletionOptions, InitializeResult, OneOf, PositionEncodingKind, RenameOptions, SemanticTokensFullOptions,
    SemanticTokensOptions, ServerCapabilities, ServerInfo, SignatureHelpOptions, TextDocumentSyncKind,
    TextDocumentSyncOptions, TextDocumentSyncSaveOptions,
};
use serde_json::json;

use super::parameters::Initialize;
use super::positions::{Encoding, path_of};
use super::transport::send;
use super::workspace::identity;
use super::{Phase, Server, annotations};

impl Server {
    pub(super) fn initialize(&mut self, params: Initialize) -> InitializeResult {
        self.phase = Phase::Running;
        self.encoding = if params.takes_utf8() { Encoding::Utf8 } else { Encoding::Utf16 };
        self.can_watch_files = params.can_watch_files();
        self.workspace.folder = params.folder().and_then(|uri| path_of(&uri.parse().ok()?)).map(|path| identity(&path));
        self.workspace.configure(&params.initialization_options);
        let server_info = ServerInfo { name: "zspv".into(), version: Some(env!("CARGO_PKG_VERSION").into()) };
        InitializeResult { capabilities: capabilities(self.encoding), server_info: Some(server_info) }
    }
}

/// Asks the client to tell of changes to the files that a check may read.
pub fn watch_files() {
    let watchers = ["**/*.zig", "**/*.zon", "**/zspv.json"].map(|pattern| json!({ "globPattern": pattern }));
    let options = json!({ "watchers": watchers });
    let registration = json!({ "id": "files", "method": DidChangeWatchedFiles::METHOD, "registerOptions": options });
    let params = json!({ "registrations": [registration] });
    send(Request::new("watch files".to_owned().into(), RegisterCapability::METHOD.into(), params));
}

fn capabilities(encoding: Encoding) -> ServerCapabilities {
    let letters = |letters: &str| Some(letters.chars().map(String::from).collect());
    let synchronisation = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::FULL),
        save: Some(TextDocumentSyncSaveOptions::Supported(true)),
        ..Default::default()
    };
    let tokens = SemanticTokensOptions {
        legend: annotations::legend(),
        full: Some(SemanticTokensFullOptions::Bool(true)),
        ..Default::default()
    };
    let renaming = RenameOptions { prepare_provider: Some(true), work_done_progress_options: Default::default() };
    ServerCapabilities {
        position_encoding: Some(match encoding {
            Encoding::Utf8 => PositionEncodingKind::UTF8,
            Encoding::Utf16 => PositionEncodingKind::UTF16,
        }),
        text_document_sync: Some(synchronisation.into()),
        hover_provider: Some(true.into()),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        rename_provider: Some(OneOf::Right(renaming)),
        document_symbol_provider: Some(OneOf::Left(true)),
        workspace_symbol_provider: Some(OneOf::Left(true)),
        completion_provider: Some(CompletionOptions { trigger_characters: letters(".@\"/"), ..Default::default() }),
        signature_help_provider: Some(SignatureHelpOptions { trigger_characters: letters("(,"), ..Default::default() }),
        semantic_tokens_provider: Some(tokens.into()),
        inlay_hint_provider: Some(OneOf::Left(true)),
        code_action_provider: Some(true.into()),
        document_formatting_provider: Some(OneOf::Left(true)),
        ..Default::default()
    }
}
