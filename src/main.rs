//! The `zspv` command. `docs/performance.md` says what each shortcut at its start saves.

// Rust's own start-up reads `/proc/self/maps` to guard a stack that the compiler does not run on.
// With glibc, `std::env::args_os` works without it.
#![cfg_attr(all(target_os = "linux", target_env = "gnu", not(test)), no_main)]

mod allocator;

#[global_allocator]
static ALLOCATOR: allocator::Allocator = allocator::Allocator::new();

#[cfg(not(all(target_os = "linux", target_env = "gnu", not(test))))]
fn main() -> std::process::ExitCode {
    zspv::cli::run(std::env::args_os().skip(1)).into()
}

#[cfg(all(target_os = "linux", target_env = "gnu", not(test)))]
mod glibc {
    // Linked in, the unwinder is one shared library less to load at every start.
    #[link(name = "gcc_eh", kind = "static", modifiers = "-bundle,+whole-archive")]
    unsafe extern "C" {}

    #[unsafe(no_mangle)]
    extern "C" fn main() -> std::ffi::c_int {
        // SAFETY: no other thread exists. A write to a closed pipe then fails, and does not end the process.
        unsafe { libc::signal(libc::SIGPIPE, libc::SIG_IGN) };
        // Unlike a return, this flushes standard output.
        std::process::exit(zspv::cli::run(std::env::args_os().skip(1)).into())
    }
}
