//! The `zspv` command.

/// A compilation is mostly small allocations in fresh memory, where page faults cost more than the work.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    zspv::cli::run(std::env::args_os().skip(1))
}
