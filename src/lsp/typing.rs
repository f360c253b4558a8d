//! Help at the cursor while it moves: completions and signatures.

use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionTextEdit, Documentation, ParameterInformation, ParameterLabel, Range,
    SignatureHelp, SignatureInformation, TextEdit,
};

use super::Server;
use super::requests::{Document, Refusal, markdown};
use crate::editor::{Completion, CompletionKind, NameKind};

impl Server {
    pub(super) fn completions(&self, document: &Document) -> Result<Vec<CompletionItem>, Refusal> {
        let cursor = document.cursor()?;
        let found = self.ask(document.file, |view| view.completions(document.text, cursor));
        let Some(found) = found else { return Ok(Vec::new()) };
        let range = document.lines.range(&found.range);
        Ok(found.items.into_iter().map(|completion| item(completion, range)).collect())
    }

    pub(super) fn signature(&self, document: &Document) -> Result<Option<SignatureHelp>, Refusal> {
        let cursor = document.cursor()?;
        Ok(self.ask(document.file, |view| view.signature(cursor)).map(|found| {
            let parameter = |range: &std::ops::Range<usize>| ParameterInformation {
                label: ParameterLabel::Simple(found.label[range.clone()].into()),
                documentation: None,
            };
            let active_parameter = Some(found.active as u32);
            let signature = SignatureInformation {
                parameters: Some(found.parameters.iter().map(parameter).collect()),
                label: found.label.clone(),
                documentation: documentation(found.documentation.clone()),
                active_parameter,
            };
            SignatureHelp { signatures: vec![signature], active_signature: Some(0), active_parameter }
        }))
    }
}

fn documentation(text: String) -> Option<Documentation> {
    (!text.is_empty()).then(|| Documentation::MarkupContent(markdown(text)))
}

/// `typed` is the part of the word that is there already.
fn item(Completion { label, kind, detail, documentation: comment }: Completion, typed: Range) -> CompletionItem {
    let mut item = CompletionItem {
        kind: Some(item_kind(kind)),
        detail: (!detail.is_empty()).then_some(detail),
        documentation: documentation(comment),
        ..Default::default()
    };
    match kind {
        // The `@` is typed already.
        CompletionKind::Builtin => {
            (item.insert_text, item.filter_text) = (Some(label[1..].into()), Some(label[1..].into()))
        }
        // A client would take the dot of a file's name for the end of a word.
        CompletionKind::File => item.text_edit = Some(CompletionTextEdit::Edit(TextEdit::new(typed, label.clone()))),
        _ => {}
    }
    CompletionItem { label, ..item }
}

fn item_kind(kind: CompletionKind) -> CompletionItemKind {
    match kind {
        CompletionKind::Name(NameKind::Type) => CompletionItemKind::STRUCT,
        CompletionKind::Name(NameKind::Function) | CompletionKind::Builtin => CompletionItemKind::FUNCTION,
        CompletionKind::Name(NameKind::Constant | NameKind::Label) => CompletionItemKind::CONSTANT,
        CompletionKind::Name(NameKind::Variable | NameKind::Parameter) => CompletionItemKind::VARIABLE,
        CompletionKind::Name(NameKind::Field) => CompletionItemKind::FIELD,
        CompletionKind::Name(NameKind::Variant | NameKind::Error) => CompletionItemKind::ENUM_MEMBER,
        CompletionKind::Keyword => CompletionItemKind::KEYWORD,
        CompletionKind::Module => CompletionItemKind::MODULE,
        CompletionKind::File => CompletionItemKind::FILE,
    }
}
