//! The terms in which a row gives the types of its operands and its result.

use rspirv::spirv::{Capability, ImageOperands};

use crate::gpu::{OpaqueKind, Scalar, Space};
use crate::named::{Named, named_enum};

#[derive(Clone, Copy)]
pub struct Signature {
    /// In the order in which the instruction takes them.
    pub operands: &'static [Rule],
    pub rest: Rest,
    pub result: Rule,
}

/// What may follow the operands that a signature lists.
#[derive(Clone, Copy)]
pub enum Rest {
    None,
    /// Any number of operands.
    Each(Rule),
    /// Unless there are none: a `Literal` with the bits of some [`ImageOption`]s, then their values in that order.
    ImageOptions,
}

/// A condition on an operand or a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// A scalar or a vector of 2 to 4 lanes. It selects the form, and other rules refer to its type.
    Subject,
    /// The same, but only a vector.
    VectorSubject,
    /// A subject that is there only for its type, and that the instruction does not take.
    Witness,
    /// The subject's type.
    Same,
    /// One lane of the subject.
    Lane,
    /// As many lanes as the subject has.
    Lanes(Scalar),
    /// A struct of the subject's type, and then of as many lanes of this scalar, or else of that type again.
    Pair(Option<Scalar>),
    /// A scalar if there is one lane, and otherwise a vector.
    Exactly(Scalar, u32),
    /// Any scalar or vector.
    Numbers,
    /// No result.
    Void,

    /// An array of so many columns, each a vector of so many `f32`.
    Matrix(Size, Size),
    /// A vector of `f32`.
    Vector(Size),
    /// An array of three vectors of three `f32`.
    Triangle,

    /// Any value of an opaque kind.
    Opaque(OpaqueKind),
    /// An image without a sampler. The rules below refer to the first image among the operands.
    Image,
    SampledImage,
    Sampler,
    /// An image or a sampled image.
    AnyImage,
    /// The type of the first operand.
    SameHandle,
    /// Floats for each axis and the layer.
    Coordinate,
    /// Integers for the same.
    Position,
    /// Floats for each axis.
    Gradient,
    /// Constant integers for each axis.
    Offset,
    /// The same, but not constant.
    Displacement,
    /// Integers for each extent and the layers.
    Extent,
    /// Four channels.
    Texel,
    /// A struct of a `u32` that says whether the texels are resident, and then of the result.
    Sparse(&'static Rule),

    /// A pointer to an input that has the type of the result.
    Input,
    /// A pointer to a whole variable in one of these spaces, or to one image of an array.
    Variable(&'static [Space]),
    /// A pointer to the subject's type, from which the instruction goes on through an array.
    Items,
    /// A constant `u32`, which the instruction takes as a value.
    Constant,
    /// A constant scalar of the result's type.
    Default,
    /// A constant `u32`, which the instruction takes as a word of its own.
    Literal,
    /// A `Literal` that says which invocations contribute to each result: all, those up to it, or its cluster.
    GroupOperation,
    /// A constant `u32` that is a position among the module's texts.
    Text,
    /// Constant `u32`s: who waits, who sees the memory, and which memory is ordered how.
    ExecutionScope,
    MemoryScope,
    Semantics,
}

impl Rule {
    /// Whether the operand must be known at compile time.
    pub fn is_constant(self) -> bool {
        use Rule::*;
        matches!(
            self,
            Offset | Constant | Default | Literal | GroupOperation | Text | ExecutionScope | MemoryScope | Semantics
        )
    }
}

/// A number of lanes or columns, which is the same wherever one signature names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    K,
    M,
    N,
}

pub struct ImageOptionRow {
    pub rule: Rule,
    pub bit: ImageOperands,
    pub capability: Option<Capability>,
}

const fn option(rule: Rule, bit: ImageOperands) -> ImageOptionRow {
    ImageOptionRow { rule, bit, capability: None }
}

named_enum! {
    /// An optional operand of an access to an image.
    pub enum ImageOption: ImageOptionRow {
        Bias "bias" => option(Rule::Exactly(Scalar::F32, 1), ImageOperands::BIAS),
        /// A float when sampling, and an integer when fetching.
        Lod "lod" => option(Rule::Numbers, ImageOperands::LOD),
        Dx "dx" => option(Rule::Gradient, ImageOperands::GRAD),
        Dy "dy" => option(Rule::Gradient, ImageOperands::GRAD),
        Offset "offset" => option(Rule::Offset, ImageOperands::CONST_OFFSET),
        Displacement "displacement" => ImageOptionRow {
            capability: Some(Capability::ImageGatherExtended),
            ..option(Rule::Displacement, ImageOperands::OFFSET)
        },
        Sample "sample" => option(Rule::Exactly(Scalar::I32, 1), ImageOperands::SAMPLE),
        MinLod "min_lod" => ImageOptionRow {
            capability: Some(Capability::MinLod),
            ..option(Rule::Exactly(Scalar::F32, 1), ImageOperands::MIN_LOD)
        },
    }
}

impl ImageOption {
    pub fn bit(self) -> u32 {
        self.row().bit.bits()
    }
}

impl Signature {
    /// The position of the subject among the operands.
    pub fn subject(&self) -> Option<usize> {
        self.operands.iter().position(|rule| matches!(rule, Rule::Subject | Rule::VectorSubject | Rule::Witness))
    }

    /// The position of the pointer among the operands.
    pub fn pointer(&self) -> Option<usize> {
        self.operands.iter().position(|rule| matches!(rule, Rule::Input | Rule::Variable(_) | Rule::Items))
    }

    /// The rule for each operand in turn. `options` is the value of the first operand after the listed ones.
    pub fn rules(&self, options: Option<u32>) -> impl Iterator<Item = Rule> {
        let (options, repeated) = match self.rest {
            Rest::None => (None, None),
            Rest::Each(rule) => (None, Some(rule)),
            Rest::ImageOptions => (options, None),
        };
        let options = options.into_iter().flat_map(|bits| {
            let given = ImageOption::ALL.iter().filter(move |option| bits & option.bit() != 0);
            std::iter::once(Rule::Literal).chain(given.map(|option| option.row().rule))
        });
        self.operands.iter().copied().chain(options).chain(repeated.into_iter().cycle())
    }
}
