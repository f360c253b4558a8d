//! What the library can say of a variable, beyond the options of `@extern`.

use rspirv::spirv::{Capability, Decoration};

use super::Stages;
use crate::named::{Named, named_enum};

pub struct QualifierRow {
    /// `None` if the memory model decides how it is written.
    pub decoration: Option<Decoration>,
    pub capability: Option<Capability>,
    /// Whether it says how floats are interpolated.
    pub is_interpolation: bool,
    /// The stages in which an output can have it, and those in which any other variable can.
    pub outputs: Stages,
    pub inputs: Stages,
}

const fn decoration(decoration: Decoration, outputs: Stages, inputs: Stages) -> QualifierRow {
    QualifierRow { decoration: Some(decoration), capability: None, is_interpolation: false, outputs, inputs }
}

const fn interpolation(kind: Decoration) -> QualifierRow {
    QualifierRow { is_interpolation: true, ..decoration(kind, Stages::ALL, Stages::ALL) }
}

/// So many of the first qualifiers have a number.
const NUMBERED: usize = 3;

named_enum! {
    /// The names are those of the library's options, or of their values.
    pub enum Qualifier: QualifierRow {
        Component "component" => decoration(Decoration::Component, Stages::ALL, Stages::ALL),
        /// Which of the two sources of a blend a colour is.
        Index "index" => decoration(Decoration::Index, Stages::FRAGMENT, Stages::NONE),
        Attachment "attachment" => decoration(Decoration::InputAttachmentIndex, Stages::NONE, Stages::FRAGMENT),
        NoPerspective "no_perspective" => interpolation(Decoration::NoPerspective),
        Centroid "centroid" => interpolation(Decoration::Centroid),
        Sample "sample" => {
            QualifierRow { capability: Some(Capability::SampleRateShading), ..interpolation(Decoration::Sample) }
        },
        Coherent "coherent" => {
            QualifierRow { decoration: None, ..decoration(Decoration::Coherent, Stages::ALL, Stages::ALL) }
        },
        Invariant "invariant" => decoration(Decoration::Invariant, Stages::ALL, Stages::ALL),
        Patch "patch" => decoration(Decoration::Patch, Stages::CONTROL, Stages::EVALUATION),
        PerPrimitive "per_primitive" => QualifierRow {
            capability: Some(Capability::MeshShadingEXT),
            ..decoration(Decoration::PerPrimitiveEXT, Stages::MESH, Stages::FRAGMENT)
        },
        PerVertex "per_vertex" => QualifierRow {
            capability: Some(Capability::FragmentBarycentricKHR),
            ..decoration(Decoration::PerVertexKHR, Stages::NONE, Stages::FRAGMENT)
        },
    }
}

impl Qualifier {
    pub fn has_number(self) -> bool {
        (self as usize) < NUMBERED
    }

    /// The one with a number that a decoration stands for.
    pub fn numbered(decoration: Decoration) -> Option<Self> {
        Self::ALL[..NUMBERED].iter().copied().find(|qualifier| qualifier.row().decoration == Some(decoration))
    }
}

/// A specialization constant of the type `u32`, as the length of an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SpecializedLength {
    pub id: u32,
    pub default: u32,
    /// A position among the module's texts.
    pub name: u32,
}

/// A set of qualifiers, with their numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Qualifiers {
    members: u32,
    numbers: [u32; NUMBERED],
    /// That of the runtime array which the variable is, or ends in.
    pub length: Option<SpecializedLength>,
}

impl Qualifiers {
    /// `number` is ignored unless the qualifier has one.
    pub fn insert(&mut self, qualifier: Qualifier, number: u32) {
        self.members |= 1 << qualifier as u32;
        if let Some(slot) = self.numbers.get_mut(qualifier as usize) {
            *slot = number;
        }
    }

    pub fn contains(self, qualifier: Qualifier) -> bool {
        self.members & 1 << qualifier as u32 != 0
    }

    pub fn number(self, qualifier: Qualifier) -> Option<u32> {
        self.numbers.get(qualifier as usize).copied().filter(|_| self.contains(qualifier))
    }

    /// What must be equal in two declarations of one variable.
    pub fn identity(self) -> ([u32; NUMBERED], Option<SpecializedLength>, [bool; 3]) {
        let rates = [Qualifier::Patch, Qualifier::PerPrimitive, Qualifier::PerVertex].map(|rate| self.contains(rate));
        (self.numbers, self.length, rates)
    }

    /// The qualifiers of two declarations of one variable.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        Self { members: self.members | other.members, ..self }
    }

    #[must_use]
    pub fn filter(self, test: impl Fn(&QualifierRow) -> bool) -> Self {
        let kept = self.iter().filter(|qualifier| test(qualifier.row()));
        Self { members: kept.map(|qualifier| 1 << qualifier as u32).sum(), ..self }
    }

    pub fn iter(self) -> impl Iterator<Item = Qualifier> {
        Qualifier::ALL.iter().copied().filter(move |&qualifier| self.contains(qualifier))
    }
}
