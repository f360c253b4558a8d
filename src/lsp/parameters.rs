//! What the server reads of the messages whose `lsp_types` forms demand more.
//!
//! Clients leave out fields that the protocol requires, and extend others. One that is not used should refuse nobody.

use lsp_types::{PositionEncodingKind, TextDocumentContentChangeEvent, Url};
use serde::Deserialize;
use serde_json::Value;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Initialize {
    pub root_uri: Option<String>,
    pub initialization_options: Value,
    capabilities: Option<Capabilities>,
}

#[derive(Deserialize)]
struct Capabilities {
    general: Option<GeneralCapabilities>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct GeneralCapabilities {
    position_encodings: Option<Vec<PositionEncodingKind>>,
}

impl Initialize {
    pub fn position_encodings(&self) -> Option<&[PositionEncodingKind]> {
        self.capabilities.as_ref()?.general.as_ref()?.position_encodings.as_deref()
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
