//! The `zspv` command.

fn main() -> std::process::ExitCode {
    zspv::cli::run(std::env::args_os().skip(1))
}
