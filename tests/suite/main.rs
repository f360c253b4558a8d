//! The tests of the public API and the command, in one binary.
//!
//! `scripts/test.sh` installs the tools and drivers that some need. Without them those tests say that they are
//! skipped, unless `ZSPV_REQUIRE_TOOLS` is set. `ZSPV_BLESS=1` rewrites the expected diagnostics.

mod assembly;
mod command_line;
mod devices;
mod differential;
mod fuzzing;
mod language;
mod language_server;
mod linking;
mod lowering;
mod lsp_client;
mod modules;
mod programs;
mod random;
mod reflection;
mod snapshots;
mod sources;
mod support;
mod targets;
