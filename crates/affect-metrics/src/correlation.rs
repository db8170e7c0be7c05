use affect_core::ndarray::{ArrayView1, Axis, stack};
use affect_core::prelude::*;
use affect_core::{Error, Result, Scaler};

/// Pearson's correlation of two lists or `ndarray` columns, or `None` if either is constant.
///
/// ```
/// let r = affect_metrics::pearson(&[1.0, 2.0, 3.0], &[10.0, 30.0, 20.0])?;
/// assert!((r.unwrap() - 0.5).abs() < 1e-12);
/// # Ok::<(), affect_metrics::Error>(())
/// ```
///
/// # Errors
///
/// If the lists are empty or differ in length, or a value is NaN or beyond
/// ±[`MAX_MAGNITUDE`](affect_core::limits::MAX_MAGNITUDE).
pub fn pearson<'a>(
    first: impl Into<ArrayView1<'a, f64>>,
    second: impl Into<ArrayView1<'a, f64>>,
) -> Result<Option<f64>> {
    let (first, second) = (first.into(), second.into());
    let mismatch = Error::Mismatch { what: "values", expected: first.len(), found: second.len() };
    let pairs = stack(Axis(1), &[first, second]).map_err(|_| mismatch)?;
    let scaler = Scaler::new().fit(&pairs)?;
    let scaled = scaler.transform(&pairs)?;
    let correlation = scaled.column(0).dot(&scaled.column(1)) / first.len() as f64;
    Ok(scaler.deviations().iter().all(|&deviation| deviation > 0.0).then(|| correlation.clamp(-1.0, 1.0)))
}
