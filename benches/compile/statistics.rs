//! Sums up the figures of several shaders.

pub fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}

/// The geometric mean of named ratios, and the largest.
pub fn mean_and_worst(ratios: &[(&str, f64)]) -> String {
    let values: Vec<f64> = ratios.iter().map(|&(_, ratio)| ratio).collect();
    match ratios.iter().max_by(|one, other| one.1.total_cmp(&other.1)) {
        Some((name, worst)) => format!("mean {:.2}, worst {worst:.2} ({name})", geometric_mean(&values)),
        None => "nothing was measured".into(),
    }
}
