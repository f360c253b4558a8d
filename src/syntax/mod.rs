//! Text to a tree, always, plus errors. Knows nothing of names or types.

pub mod ast;
mod build;
mod builtin;
mod expected;
mod lexer;
mod literals;
mod mentions;
mod outline;
mod parse;
mod recovery;
mod shards;
mod skim;
mod token;

lalrpop_util::lalrpop_mod!(#[allow(clippy::all, unused)] #[rustfmt::skip] grammar, "/zig.rs");

pub use builtin::Builtin;
pub use mentions::{Mention, mentions};
pub use outline::{Outline, is_in_word, outline};
pub use parse::{ShardArenas, check_length, parse, parse_deferred, parse_shards, parse_zon};
pub use shards::cut;
pub use skim::{embedded_outline, skim};
