//! Text to a tree, always, plus errors. Knows nothing of names or types.

pub mod ast;
mod build;
mod builtin;
mod children;
mod expected;
mod lexer;
mod literals;
mod outline;
mod parse;
mod recovery;
mod shards;
mod skim;
mod token;
mod words;

lalrpop_util::lalrpop_mod!(#[allow(clippy::all, unused)] #[rustfmt::skip] grammar, "/zig.rs");

pub use builtin::Builtin;
pub use lexer::Lexer;
pub use literals::number;
pub use outline::{Outline, is_in_word, outline};
pub use parse::{ShardArenas, check_length, parse, parse_deferred, parse_shards, parse_zon};
pub use shards::cut;
pub use skim::{embedded_outline, skim};
pub use token::{KEYWORDS, Kind, Token};
pub use words::{Role, Word, words};
