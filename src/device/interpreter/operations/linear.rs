//! Vectors and matrices of floats.

/// Column after column. A vector is one column, and a scalar has one item.
pub struct Matrix {
    pub items: Vec<f64>,
    pub rows: usize,
}

impl Matrix {
    fn columns(&self) -> usize {
        self.items.len() / self.rows
    }

    fn at(&self, row: usize, column: usize) -> f64 {
        self.items.get(column * self.rows + row).copied().unwrap_or(f64::NAN)
    }

    fn from_items(rows: usize, columns: usize, item: impl Fn(usize, usize) -> f64) -> Self {
        Self { items: (0..rows * columns).map(|index| item(index % rows, index / rows)).collect(), rows }
    }

    pub fn transposed(&self) -> Self {
        Self::from_items(self.columns(), self.rows, |row, column| self.at(column, row))
    }

    pub fn dot(&self, other: &Self) -> f64 {
        self.items.iter().zip(&other.items).map(|(one, other)| one * other).sum()
    }

    pub fn length(&self) -> f64 {
        self.dot(self).sqrt()
    }

    pub fn scaled(&self, factor: f64) -> Vec<f64> {
        self.items.iter().map(|item| item * factor).collect()
    }

    /// `self * factor + other * other_factor`
    pub fn combined(&self, factor: f64, other: &Self, other_factor: f64) -> Self {
        Self::from_items(self.rows, 1, |row, _| self.at(row, 0) * factor + other.at(row, 0) * other_factor)
    }

    pub fn determinant(&self) -> f64 {
        if self.rows == 1 {
            self.at(0, 0)
        } else {
            (0..self.rows).map(|row| self.at(row, 0) * self.cofactor(row, 0)).sum()
        }
    }

    fn cofactor(&self, row: usize, column: usize) -> f64 {
        let skip = |index: usize, skipped| index + usize::from(index >= skipped);
        let minor = Self::from_items(self.rows - 1, self.rows - 1, |down, across| {
            self.at(skip(down, row), skip(across, column))
        });
        if (row + column).is_multiple_of(2) { minor.determinant() } else { -minor.determinant() }
    }

    pub fn inverse(&self) -> Vec<f64> {
        Self::from_items(self.rows, self.rows, |row, column| self.cofactor(column, row) / self.determinant()).items
    }
}

pub fn product(left: &Matrix, right: &Matrix) -> Vec<f64> {
    let item = |row, column| (0..right.rows).map(|inner| left.at(row, inner) * right.at(inner, column)).sum();
    Matrix::from_items(left.rows, right.columns(), item).items
}

pub fn cross(operands: &[Matrix]) -> Vec<f64> {
    let term = |one: usize, other: usize| operands[0].at(one % 3, 0) * operands[1].at(other % 3, 0);
    (0..operands[0].rows)
        .map(|lane| if lane < 3 { term(lane + 1, lane + 2) - term(lane + 2, lane + 1) } else { 0.0 })
        .collect()
}

pub fn refract(operands: &[Matrix]) -> Vec<f64> {
    let (incident, normal, ratio) = (&operands[0], &operands[1], operands[2].at(0, 0));
    let cosine = normal.dot(incident);
    let square = 1.0 - ratio * ratio * (1.0 - cosine * cosine);
    if square < 0.0 {
        vec![0.0; incident.rows]
    } else {
        incident.combined(ratio, normal, -ratio * cosine - square.sqrt()).items
    }
}
