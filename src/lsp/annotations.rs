//! Semantic tokens and inlay hints.

use lsp_types::{
    InlayHint, InlayHintKind, InlayHintLabel, InlayHintTooltip, Position, SemanticToken, SemanticTokenModifier,
    SemanticTokenType, SemanticTokens, SemanticTokensLegend,
};

use super::Server;
use super::requests::Document;
use crate::editor::{HintKind, NameKind};

const TOKEN_TYPES: [SemanticTokenType; 7] = [
    SemanticTokenType::TYPE,
    SemanticTokenType::FUNCTION,
    SemanticTokenType::VARIABLE,
    SemanticTokenType::PARAMETER,
    SemanticTokenType::PROPERTY,
    SemanticTokenType::ENUM_MEMBER,
    SemanticTokenType::new("label"),
];

pub fn legend() -> SemanticTokensLegend {
    let token_modifiers = vec![SemanticTokenModifier::DECLARATION, SemanticTokenModifier::READONLY];
    SemanticTokensLegend { token_types: TOKEN_TYPES.into(), token_modifiers }
}

/// A position in [`TOKEN_TYPES`].
fn token_type(kind: NameKind) -> u32 {
    match kind {
        NameKind::Type => 0,
        NameKind::Function => 1,
        NameKind::Constant | NameKind::Variable => 2,
        NameKind::Parameter => 3,
        NameKind::Field => 4,
        NameKind::Variant | NameKind::Error => 5,
        NameKind::Label => 6,
    }
}

impl Server {
    /// Only names get tokens. An editor's own grammar does the rest.
    pub(super) fn semantic_tokens(&self, document: &Document) -> SemanticTokens {
        let (mut data, mut previous) = (Vec::new(), Position::default());
        for highlight in self.ask(document.file, |view| Some(view.highlights())).unwrap_or_default() {
            let lsp_types::Range { start, end } = document.lines.range(&highlight.range);
            let is_constant = highlight.kind == NameKind::Constant;
            data.push(SemanticToken {
                delta_line: start.line - previous.line,
                delta_start: start.character - if start.line == previous.line { previous.character } else { 0 },
                length: end.character - start.character,
                token_type: token_type(highlight.kind),
                token_modifiers_bitset: u32::from(highlight.is_declaration) | u32::from(is_constant) << 1,
            });
            previous = start;
        }
        SemanticTokens { result_id: None, data }
    }

    pub(super) fn inlay_hints(&self, document: &Document) -> Vec<InlayHint> {
        let hints = self.ask(document.file, |view| Some(view.hints(document.text))).unwrap_or_default();
        let translated = hints.into_iter().map(|hint| InlayHint {
            position: document.lines.position(hint.offset),
            label: InlayHintLabel::String(hint.text),
            kind: (hint.kind == HintKind::Type).then_some(InlayHintKind::TYPE),
            tooltip: hint.explanation.map(InlayHintTooltip::String),
            padding_left: Some(hint.kind == HintKind::Remark),
            padding_right: None,
            text_edits: None,
            data: None,
        });
        let wanted = document.question.range;
        translated
            .filter(|hint| wanted.is_none_or(|range| (range.start..=range.end).contains(&hint.position)))
            .collect()
    }
}
