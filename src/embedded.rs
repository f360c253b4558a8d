//! The files under `std/`, compiled into the binary.

/// The release of Zig whose language zspv compiles, without the number of its patch.
pub const ZIG_SERIES: &str = "0.17";

/// The text of `std/<path>`, where `path` is normalised and separated by `/`.
pub fn file(path: &str) -> Option<&'static str> {
    include!(concat!(env!("OUT_DIR"), "/embedded.rs"))
}
