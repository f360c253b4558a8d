//! What the library can say of a variable, beyond the options of `@extern`.

use rspirv::spirv::{Capability, Decoration};

use crate::named::{Named, named_enum};

pub struct QualifierRow {
    /// `None` if the memory model decides how it is written.
    pub decoration: Option<Decoration>,
    pub capability: Option<Capability>,
}

named_enum! {
    pub enum Qualifier: QualifierRow {
        NoPerspective "no_perspective" => QualifierRow { decoration: Some(Decoration::NoPerspective), capability: None },
        Centroid "centroid" => QualifierRow { decoration: Some(Decoration::Centroid), capability: None },
        Coherent "coherent" => QualifierRow { decoration: None, capability: None },
        Sample "sample" => {
            QualifierRow { decoration: Some(Decoration::Sample), capability: Some(Capability::SampleRateShading) }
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

    pub fn contains(self, qualifier: Qualifier) -> bool {
        self.0 & Self::only(qualifier).0 != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Qualifier> {
        Qualifier::ALL.iter().copied().filter(move |&qualifier| self.contains(qualifier))
    }
}
