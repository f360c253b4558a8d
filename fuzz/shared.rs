//! What the targets share with their seeded versions in the test suite.

#[path = "../tests/suite/fuzzing/mutate.rs"]
pub mod mutate;
#[path = "../tests/suite/fuzzing/properties.rs"]
pub mod properties;
#[path = "../tests/suite/random.rs"]
pub mod random;
#[path = "../tests/suite/fuzzing/vocabulary.rs"]
mod vocabulary;
