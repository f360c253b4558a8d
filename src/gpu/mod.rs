//! What GPUs have, as tables: stages, address spaces, opaque types and intrinsics.
//!
//! Each fact is stated here once, for analysis, the passes and code generation alike. A row holds the SPIR-V
//! enumerants of its subject, so that the stages before code generation can ask about it without knowing SPIR-V.

mod formats;
pub mod intrinsics;
mod opaque;
mod qualifiers;
mod scalar;
mod spaces;
mod stages;

pub use formats::ImageFormat;
pub use intrinsics::Intrinsic;
pub use opaque::*;
pub use qualifiers::{Qualifier, Qualifiers, SpecializedLength};
pub use scalar::Scalar;
pub use spaces::*;
pub use stages::*;
