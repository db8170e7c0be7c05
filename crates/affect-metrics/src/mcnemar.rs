use std::f64::consts::LN_2;

use affect_core::{Error, Result};

/// The outcome of [`mcnemar`].
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct McNemar {
    /// The rows that only the first system got right.
    pub only_first: usize,
    /// The rows that only the second system got right.
    pub only_second: usize,
    /// The chance of so uneven a split, in either direction, if the two are equally accurate.
    pub p_value: f64,
}

/// McNemar's exact test of whether two systems differ in accuracy on the same rows.
///
/// The rows must be independent, so give each once: pooling the repeats of a cross-validation overstates the evidence.
///
/// ```
/// let test = affect_metrics::mcnemar(&[1, 1, 1, 1], &[1, 1, 1, 1], &[0, 0, 0, 1])?;
/// assert_eq!((test.only_first, test.only_second), (3, 0));
/// assert!((test.p_value - 0.25).abs() < 1e-12);
/// # Ok::<(), affect_metrics::Error>(())
/// ```
///
/// # Errors
///
/// [`Error::Mismatch`] unless the three lists have one length.
pub fn mcnemar<L: PartialEq>(truth: &[L], first: &[L], second: &[L]) -> Result<McNemar> {
    Error::check_count("predictions of the first system", truth.len(), first.len())?;
    Error::check_count("predictions of the second system", truth.len(), second.len())?;
    let only = |one: &[L], other: &[L]| {
        (0..truth.len()).filter(|&row| one[row] == truth[row] && other[row] != truth[row]).count()
    };
    let (only_first, only_second) = (only(first, second), only(second, first));
    let tail = binomial_tail(only_first.min(only_second), only_first + only_second);
    Ok(McNemar { only_first, only_second, p_value: (2.0 * tail).min(1.0) })
}

/// The chance of at most `heads` in `tosses` of a fair coin. Terms are kept as logarithms, since 2⁻ⁿ underflows.
fn binomial_tail(heads: usize, tosses: usize) -> f64 {
    let mut log_term = -(tosses as f64) * LN_2;
    let mut sum = log_term.exp();
    for k in 1..=heads {
        log_term += ((tosses - k + 1) as f64 / k as f64).ln();
        sum += log_term.exp();
    }
    sum
}
