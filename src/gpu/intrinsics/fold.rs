//! Computes intrinsics on constants.
//!
//! All of it is in `f64`, which holds every `f32` and every 32-bit integer exactly. A result that is NaN, as it is
//! outside a function's domain, is left for the device to compute.

use smallvec::SmallVec;

/// A scalar, or the lanes of a vector.
pub type Lanes = SmallVec<[f64; 4]>;

#[derive(Clone, Copy)]
pub enum Fold {
    /// From one lane of each operand to that lane of the result.
    Lanewise(fn(&[f64]) -> f64),
    Whole(fn(&[Lanes]) -> Lanes),
}

impl Fold {
    pub fn apply(self, operands: &[Lanes]) -> Lanes {
        match self {
            Self::Whole(function) => function(operands),
            Self::Lanewise(function) => {
                let across = |lane: usize| operands.iter().map(|operand| operand[lane]).collect::<Lanes>();
                (0..operands[0].len()).map(|lane| function(&across(lane))).collect()
            }
        }
    }
}

pub fn sign(x: f64) -> f64 {
    if x == 0.0 { 0.0 } else { x.signum() }
}

pub fn smoothstep(low: f64, high: f64, x: f64) -> f64 {
    let along = ((x - low) / (high - low)).clamp(0.0, 1.0);
    along * along * (3.0 - 2.0 * along)
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub fn cross(a: &[f64], b: &[f64]) -> Lanes {
    [(1, 2), (2, 0), (0, 1)].into_iter().map(|(i, j)| a[i] * b[j] - a[j] * b[i]).collect()
}

pub fn length(vector: &[f64]) -> f64 {
    dot(vector, vector).sqrt()
}

pub fn distance(a: &[f64], b: &[f64]) -> f64 {
    length(&a.iter().zip(b).map(|(a, b)| a - b).collect::<Lanes>())
}

pub fn normalize(vector: &[f64]) -> Lanes {
    vector.iter().map(|lane| lane / length(vector)).collect()
}
