//! Short ways to write the rows of the table.

use rspirv::spirv::{Capability, GlslStd450Op};

use super::{Convergence, Effect, Fold, Form, LaneTypes, Lanes, Opcode, Rest, Row, Rule, Signature};
use crate::gpu::{Scalar, Space, Stages};

/// An operation whose result depends on its operands alone. It has no forms yet.
pub const fn pure(operands: &'static [Rule], result: Rule) -> Row {
    Row {
        signature: Signature { operands, rest: Rest::None, result },
        effect: Effect::None,
        convergence: Convergence::None,
        is_speculatable: false,
        stages: Stages::ALL,
        fold: None,
        shader: &[],
        kernel: &[],
        capability: None,
    }
}

/// An operation without a result.
pub const fn action(operands: &'static [Rule], effect: Effect) -> Row {
    Row { effect, ..pure(operands, Rule::Void) }
}

/// An access to an image that no shader writes.
pub const fn texel(operands: &'static [Rule], result: Rule) -> Row {
    pure(operands, result).then(Rest::ImageOptions)
}

/// The same for an image that may have texels without memory.
pub const fn sparse(operands: &'static [Rule], result: &'static Rule) -> Row {
    texel(operands, Rule::Sparse(result)).needs(Capability::SparseResidency)
}

/// An atomic operation on a texel, which gives its previous value.
pub const fn texel_atomic(forms: &'static [Form]) -> Row {
    const OPERANDS: &[Rule] = &[Rule::Variable(&[Space::Constant]), Rule::Numbers, Rule::Subject];
    Row { effect: Effect::Writes, ..pure(OPERANDS, Rule::Same).shader(forms) }
}

pub const QUERY: Rule = Rule::Variable(&[Space::Private]);

/// An operation on a ray query, which is the first operand.
pub const fn query(operands: &'static [Rule], result: Rule, effect: Effect) -> Row {
    Row { effect, ..pure(operands, result).needs(Capability::RayQueryKHR) }
}

/// A fact of a ray query's candidate, if the constant is 0, or else of its committed hit.
pub const fn query_hit(result: Rule) -> Row {
    query(&[QUERY, Rule::Constant], result, Effect::Reads)
}

/// An operation on cooperative matrices, which a whole subgroup does together.
pub const fn cooperative(operands: &'static [Rule], result: Rule) -> Row {
    among(operands, result, Capability::CooperativeMatrixKHR)
}

/// The value of an input at another point of the fragment.
pub const fn interpolation(operands: &'static [Rule]) -> Row {
    pure(operands, Rule::Numbers).only_in(Stages::FRAGMENT).needs(Capability::InterpolationFunction)
}

/// An operation among the active invocations of a subgroup.
pub const fn among(operands: &'static [Rule], result: Rule, capability: Capability) -> Row {
    Row { convergence: Convergence::Active, ..pure(operands, result).needs(capability) }
}

pub const fn ballot(operands: &'static [Rule], result: Rule) -> Row {
    among(operands, result, Capability::GroupNonUniformBallot)
}

pub const fn shuffle(capability: Capability) -> Row {
    among(&[Rule::Subject, Rule::Exactly(Scalar::U32, 1)], Rule::Same, capability)
}

pub const fn form(takes: LaneTypes, opcode: Opcode) -> Form {
    Form { takes, opcode }
}

/// GLSL's instructions for floats, for `i32` and for `u32`.
pub const fn by_kind(float: GlslStd450Op, signed: GlslStd450Op, unsigned: GlslStd450Op) -> [Form; 3] {
    [
        form(LaneTypes::F16.and(LaneTypes::F32).and(LaneTypes::F64), Opcode::Glsl(float)),
        form(LaneTypes::I32, Opcode::Glsl(signed)),
        form(LaneTypes::U32, Opcode::Glsl(unsigned)),
    ]
}

impl Row {
    pub(super) const fn shader(self, shader: &'static [Form]) -> Self {
        Self { shader, ..self }
    }

    pub(super) const fn kernel(self, kernel: &'static [Form]) -> Self {
        Self { kernel, ..self }
    }

    /// The same forms on every API.
    pub(super) const fn all(self, forms: &'static [Form]) -> Self {
        self.shader(forms).kernel(forms)
    }

    pub(super) const fn then(self, rest: Rest) -> Self {
        Self { signature: Signature { rest, ..self.signature }, ..self }
    }

    pub(super) const fn needs(self, capability: Capability) -> Self {
        Self { capability: Some(capability), ..self }
    }

    pub(super) const fn only_in(self, stages: Stages) -> Self {
        Self { stages, ..self }
    }

    /// It takes derivatives, which only fragments have.
    pub(super) const fn uses_neighbours(self) -> Self {
        Self { convergence: Convergence::Quad, ..self.only_in(Stages::FRAGMENT) }
    }

    pub(super) const fn speculatable(self) -> Self {
        Self { is_speculatable: true, ..self }
    }

    pub(super) const fn folds(self, lane: fn(&[f64]) -> f64) -> Self {
        Self { fold: Some(Fold::Lanewise(lane)), ..self }
    }

    pub(super) const fn folds_whole(self, function: fn(&[Lanes]) -> Lanes) -> Self {
        Self { fold: Some(Fold::Whole(function)), ..self }
    }
}
