//! The files under `std/`, compiled into the binary.

/// The text of `std/<path>`, where `path` is normalised and separated by `/`.
pub fn file(path: &str) -> Option<&'static str> {
    include!(concat!(env!("OUT_DIR"), "/embedded.rs"))
}
