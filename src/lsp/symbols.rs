//! The declarations and fields of one file, and of all.

use lsp_types::{DocumentSymbol, Location, SymbolInformation, SymbolKind, Url};

use super::Server;
use super::positions::Lines;
use super::requests::Document;
use crate::editor::{self, NameKind, Symbol};

/// A longer list is no help in choosing.
const MAX_MATCHES: usize = 1000;

pub fn of_document(document: &Document) -> Vec<DocumentSymbol> {
    nested(&editor::symbols(document.text), &document.lines)
}

fn nested(found: &[Symbol], lines: &Lines) -> Vec<DocumentSymbol> {
    #[expect(deprecated, reason = "the struct has no default for its field 'deprecated'")]
    let symbol = |symbol: &Symbol| DocumentSymbol {
        name: symbol.name.clone(),
        kind: kind_of(symbol),
        range: lines.range(&symbol.whole),
        selection_range: lines.range(&symbol.name_range),
        children: Some(nested(&symbol.children, lines)),
        detail: None,
        tags: None,
        deprecated: None,
    };
    found.iter().map(symbol).collect()
}

impl Server {
    /// Those whose names have the letters of `query` in order, in either case.
    pub(super) fn workspace_symbols(&self, query: &str) -> Vec<SymbolInformation> {
        let mut matches = Vec::new();
        for file in self.workspace.zig_files(None) {
            let Some((text, uri)) = self.workspace.text(&file).zip(self.workspace.uri(&file)) else { continue };
            let search = Search { query: query.to_lowercase(), uri, lines: Lines::new(&text, self.encoding) };
            search.add_matches(&editor::symbols(&text), None, &mut matches);
        }
        matches.sort_by_key(|found| found.name.len());
        matches.truncate(MAX_MATCHES);
        matches
    }
}

/// Through one file.
struct Search<'a> {
    query: String,
    uri: Url,
    lines: Lines<'a>,
}

impl Search<'_> {
    fn add_matches(&self, symbols: &[Symbol], container: Option<&str>, matches: &mut Vec<SymbolInformation>) {
        for symbol in symbols {
            let mut letters = symbol.name.chars().flat_map(char::to_lowercase);
            if self.query.chars().all(|wanted| letters.any(|letter| letter == wanted)) {
                #[expect(deprecated, reason = "the struct has no default for its field 'deprecated'")]
                matches.push(SymbolInformation {
                    name: symbol.name.clone(),
                    kind: kind_of(symbol),
                    location: Location::new(self.uri.clone(), self.lines.range(&symbol.name_range)),
                    container_name: container.map(String::from),
                    tags: None,
                    deprecated: None,
                });
            }
            self.add_matches(&symbol.children, Some(&symbol.name), matches);
        }
    }
}

fn kind_of(symbol: &Symbol) -> SymbolKind {
    match symbol.kind {
        NameKind::Type if symbol.is_enum => SymbolKind::ENUM,
        NameKind::Type => SymbolKind::STRUCT,
        NameKind::Function => SymbolKind::FUNCTION,
        NameKind::Constant | NameKind::Label => SymbolKind::CONSTANT,
        NameKind::Variable | NameKind::Parameter => SymbolKind::VARIABLE,
        NameKind::Field => SymbolKind::FIELD,
        NameKind::Variant | NameKind::Error => SymbolKind::ENUM_MEMBER,
    }
}
