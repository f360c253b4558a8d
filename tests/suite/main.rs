//! The tests of the public API and the command, in one binary.
//!
//! `scripts/test.sh` installs the tools and drivers that some need. Without them those tests say that they are
//! skipped, unless `ZSPV_REQUIRE_TOOLS` is set. `ZSPV_BLESS=1` rewrites the expected diagnostics and results.

mod assembly;
mod builds;
mod calls;
mod checks;
mod command_line;
mod costs;
mod data_files;
mod debug_info;
mod devices;
mod differential;
mod editor;
mod examples;
mod excerpts;
mod floats;
mod fuzzing;
mod generic_pointers;
mod habits;
mod installed_std;
mod interfaces;
mod interpreter;
mod intrinsics;
mod keep_unused;
mod language;
mod layers;
mod library_comments;
mod limits;
mod linking;
mod listing;
mod literals;
mod lowering;
mod manual;
mod memory_model;
mod modules;
mod programs;
mod project_file;
mod provided_std;
mod puns;
mod random;
mod recursion;
mod reflection;
mod renderer;
mod renderer_inputs;
mod resources;
mod running;
mod saved_files;
mod shader_library;
mod snapshots;
mod soft_floats;
mod sources;
mod support;
mod targets;
mod translation;
mod twins;
mod uniformity;
mod validation;
mod warnings;
#[path = "../../benches/compile/workloads/mod.rs"]
mod workloads;
