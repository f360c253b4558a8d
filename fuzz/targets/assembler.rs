//! Inline assembly, on any template.

#![no_main]

use zspv_fuzz::properties::{self, Setting};

libfuzzer_sys::fuzz_target!(|template: &str| {
    properties::compile(properties::with_assembly(template).as_bytes(), Setting(0)).unwrap();
});
