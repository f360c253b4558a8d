//! The decoder, on any bytes; and the disassembler, reflection and the linker on what it accepts.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| zspv_fuzz::properties::decode(bytes));
