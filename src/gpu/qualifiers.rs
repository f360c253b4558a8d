//! What the library can say of a variable, beyond the options of `@extern`.

use rspirv::spirv::{Capability, Decoration};

use crate::named::{Named, named_enum};

pub struct QualifierRow {
    pub decoration: Decoration,
    pub capability: Option<Capability>,
}

named_enum! {
    pub enum Qualifier: QualifierRow {
        NoPerspective "no_perspective" => QualifierRow { decoration: Decoration::NoPerspective, capability: None },
        Centroid "centroid" => QualifierRow { decoration: Decoration::Centroid, capability: None },
        Sample "sample" => {
            QualifierRow { decoration: Decoration::Sample, capability: Some(Capability::SampleRateShading) }
        },
    }
}

/// A set of qualifiers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Qualifiers(u32);

impl Qualifiers {
    pub fn only(qualifier: Qualifier) -> Self {
        Self(1 << qualifier as u32)
    }

    #[must_use]
    pub fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn iter(self) -> impl Iterator<Item = Qualifier> {
        Qualifier::ALL.iter().copied().filter(move |&qualifier| self.0 & Self::only(qualifier).0 != 0)
    }
}
