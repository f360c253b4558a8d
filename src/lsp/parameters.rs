//! What the server reads of the messages whose `lsp_types` forms demand more.
//!
//! Clients leave out fields that the protocol requires, and extend others. One that is not used should refuse nobody.

use lsp_types::{Position, Range, TextDocumentContentChangeEvent, TextDocumentIdentifier, Url};
use serde::Deserialize;
use serde_json::Value;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Initialize {
    root_uri: Option<String>,
    workspace_folders: Value,
    pub initialization_options: Value,
    capabilities: Value,
}

impl Initialize {
    /// Its URI.
    pub fn folder(&self) -> Option<&str> {
        self.root_uri.as_deref().or(self.workspace_folders[0]["uri"].as_str())
    }

    pub fn takes_utf8(&self) -> bool {
        let encodings = self.capabilities["general"]["positionEncodings"].as_array();
        encodings.is_some_and(|encodings| encodings.contains(&"utf-8".into()))
    }

    pub fn can_watch_files(&self) -> bool {
        self.capabilities["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true
    }
}

/// Of every request about a document.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Question {
    pub text_document: TextDocumentIdentifier,
    pub position: Option<Position>,
    pub range: Option<Range>,
    pub new_name: Option<String>,
    #[serde(default)]
    context: Value,
}

impl Question {
    pub fn includes_declaration(&self) -> bool {
        self.context["includeDeclaration"] != false
    }
}

/// Of `didOpen`, which has the text in the document, and of `didChange`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Edit {
    text_document: Document,
    #[serde(default)]
    content_changes: Vec<TextDocumentContentChangeEvent>,
}

#[derive(Deserialize)]
struct Document {
    uri: Url,
    version: Option<i32>,
    text: Option<String>,
}

/// A file as the editor has it.
pub struct Buffer {
    pub uri: Url,
    pub version: Option<i32>,
    pub text: String,
}

impl Edit {
    /// The server asks for whole texts, so only the last change counts.
    pub fn into_buffer(mut self) -> Option<Buffer> {
        let Document { uri, version, text } = self.text_document;
        let text = self.content_changes.pop().map(|change| change.text).or(text)?;
        Some(Buffer { uri, version, text: text.trim_start_matches('\u{feff}').into() })
    }
}
