//! What the kernels take off a bound to cover their rounding.
//!
//! The margins rest on one fact. If each cell (i, j) of a symmetric matrix of order k is off by at most γ·sᵢ·sⱼ, then
//! the errors are at most k·γ·diag(s²) in the semi-definite order. Taking that much off the diagonal therefore leaves
//! a matrix whose determinant is no greater than the true one. Dot products, LDL' and LL' all have errors of that
//! form, with γ the number of roundings on the way to a cell.

use super::real::{LN_ROUNDINGS, Real};
use crate::triangle;

/// A term that is to be taken from a bound, raised by what converting it and the last few sums can lose.
pub(super) fn raised<T: Real>(term: f64) -> f64 {
    term + 8.0 * T::ROUNDING * term.abs()
}

/// The relative error in the logarithm of a product of some `factors`, and in scaling it.
pub(super) fn log_slack<T: Real>(factors: usize) -> f64 {
    (LN_ROUNDINGS + factors as f64 + 8.0) * T::ROUNDING
}

/// What converting two means near `mean` can add to |δ|², beyond a few roundings of δ itself.
///
/// δ is off by an e with |e| ≤ 2u·|mean|, and |δ|² ≥ (1 − 4u)·|δ + e|² − |e|²/4u.
pub(super) fn gap_slack<T: Real>(mean: &[f64]) -> f64 {
    T::CONVERSION * triangle::dot(mean, mean)
}
