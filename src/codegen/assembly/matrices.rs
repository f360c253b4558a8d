//! Checks that the shapes in a product of matrices fit one another.

use rspirv::spirv::Op;

use super::signatures::Class;
use super::typing::Typed;
use super::{Result, Template};

/// A vector is one column, and a scalar has one row too.
#[derive(Clone, Copy, PartialEq)]
struct Matrix {
    lane: u32,
    rows: u32,
    columns: u32,
}

impl Matrix {
    fn transposed(self) -> Self {
        Self { rows: self.columns, columns: self.rows, ..self }
    }

    fn times(self, other: Self) -> Option<Self> {
        (self.lane == other.lane && self.columns == other.rows).then_some(Self { columns: other.columns, ..self })
    }

    fn is_proper(self) -> bool {
        self.columns > 1
    }

    fn is_vector(self) -> bool {
        self.columns == 1 && self.rows > 1
    }
}

pub fn is_matrix_operation(op: Op) -> bool {
    use Op::*;
    matches!(
        op,
        Transpose | MatrixTimesScalar | VectorTimesMatrix | MatrixTimesVector | MatrixTimesMatrix | OuterProduct
    )
}

/// `None` if the operands do not suit the operation.
fn product(op: Op, operands: &[Matrix]) -> Option<Matrix> {
    match (op, operands) {
        (Op::Transpose, &[matrix]) if matrix.is_proper() => Some(matrix.transposed()),
        (Op::MatrixTimesScalar, &[left, right]) if left.is_proper() && (right.lane, right.rows) == (left.lane, 1) => {
            Some(left)
        }
        (Op::VectorTimesMatrix, &[left, right]) if left.is_vector() && right.is_proper() => {
            right.transposed().times(left)
        }
        (Op::MatrixTimesVector, &[left, right]) if left.is_proper() && right.is_vector() => left.times(right),
        (Op::MatrixTimesMatrix, &[left, right]) if left.is_proper() && right.is_proper() => left.times(right),
        (Op::OuterProduct, &[left, right]) if left.is_vector() && right.is_vector() => left.times(right.transposed()),
        _ => None,
    }
}

impl Template<'_, '_, '_> {
    pub(super) fn check_matrices(&self, op: Op, result: Typed, operands: &[Option<Typed>]) -> Result<()> {
        let is_cooperative = |operand: &Typed| {
            matches!(self.definition(operand.ty), Some((Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV, _)))
        };
        let known = operands.iter().map(|operand| operand.filter(|operand| !is_cooperative(operand)));
        let Some(operands) = known.collect::<Option<Vec<_>>>() else { return Ok(()) };
        let shapes = operands.iter().map(|&operand| self.matrix(operand)).collect::<Result<Vec<_>>>()?;
        match product(op, &shapes) {
            None => Err(operands[0].name.error(format!("the operands of Op{op:?} do not fit it, or one another"))),
            Some(wanted) if wanted == self.matrix(result)? => Ok(()),
            Some(Matrix { lane, rows, columns }) => {
                self.refuse(result, &format!("{rows} rows by {columns} of {}", self.describe(lane)))
            }
        }
    }

    fn matrix(&self, subject: Typed) -> Result<Matrix> {
        let (column, columns) = match self.definition(subject.ty) {
            Some((Op::TypeMatrix, &[column, columns])) => (column, columns),
            _ => (subject.ty, 1),
        };
        match self.numbers(column) {
            Some(column) if column.class == Class::Float => {
                Ok(Matrix { lane: column.lane, rows: column.lanes, columns })
            }
            _ => self.refuse(subject, "a matrix, a vector or a scalar of floats"),
        }
    }
}
