//! The lexer, the parser and name resolution, on any bytes.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &[u8]| zspv_fuzz::properties::parse(text).unwrap());
