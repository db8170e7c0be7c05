//! What the solvers are handed: several problems over the rows of one matrix.

use std::ops::RangeInclusive;

use affect_core::limits::{MAX_CLASSES, MAX_MAGNITUDE};
use affect_core::ndarray::Array2;
use affect_core::{Context, Error, Result};

/// The stage that every solver reports, in solved problems.
pub(crate) const TRAINING: &str = "training SVMs";

/// The range of single precision. While a model's numbers lie in it, nothing that scoring does can overflow a double.
pub(crate) const SINGLE: RangeInclusive<f64> = f32::MIN as f64..=f32::MAX as f64;

/// One row's term in the objective of one problem.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Term {
    pub row: usize,
    /// The side of the row, as 1 or -1, or in regression the value to predict.
    pub target: f64,
    /// What multiplies the row's loss: C times its row and class weights. Always above 0.
    pub cost: f64,
}

impl Term {
    /// The term of a row, or none if it costs so little that single precision cannot tell it from nothing.
    pub fn new(row: usize, target: f64, cost: f64) -> Option<Self> {
        (cost >= 1e-30).then_some(Self { row, target, cost })
    }
}

/// Binary or regression problems that share a matrix. Their terms are made on demand, so few are held at once.
pub(crate) trait Problems: Sync {
    /// How many problems there are.
    fn count(&self) -> usize;

    /// How many rows the matrix has.
    fn row_count(&self) -> usize;

    /// The term of a row in one problem, if it has one.
    fn term(&self, problem: usize, row: usize) -> Option<Term>;

    /// The terms of one problem, in row order.
    fn terms(&self, problem: usize) -> Vec<Term> {
        (0..self.row_count()).filter_map(|row| self.term(problem, row)).collect()
    }

    /// Whether all the problems have the same rows, so that one pass can serve them together.
    fn share_rows(&self) -> bool {
        true
    }
}

/// C times the weight of each of `rows` rows.
pub(crate) fn row_costs(c: f64, rows: usize, context: &Context<'_>) -> Result<Vec<f64>> {
    check_scale("c", c)?;
    Ok(context
        .weights(rows)?
        .map_or_else(|| vec![c; rows], |weights| weights.iter().map(|weight| c * weight).collect()))
}

/// Checks a parameter that multiplies the data.
pub(crate) fn check_scale(name: &'static str, value: f64) -> Result<()> {
    if (1.0 / MAX_MAGNITUDE..=MAX_MAGNITUDE).contains(&value) {
        Ok(())
    } else {
        Err(Error::parameter(name, format!("between {:e} and {MAX_MAGNITUDE:e}", 1.0 / MAX_MAGNITUDE), value))
    }
}

/// Checks the real-valued target of `row`.
pub(crate) fn check_target(row: usize, target: f64) -> Result<f64> {
    if target.abs() <= MAX_MAGNITUDE {
        Ok(target)
    } else {
        Err(Error::row(row, format!("the target {target:e} is not a usable number")))
    }
}

/// The [`blur`], as a share of the margin, past which a solution is not that of the problem that was set.
pub(crate) const MAX_BLUR: f64 = 0.05;

/// About how far single-precision kernels move the decision value of a row whose kernel with itself is `own`.
///
/// A kernel value is off by up to a rounding of √(K(a, a)·K(b, b)), and the errors of different rows add at random.
pub(crate) fn blur(duals: impl Iterator<Item = f64>, diagonal: &[f64], own: f64) -> f64 {
    let squares: f64 = duals.zip(diagonal).map(|(dual, kernel)| dual * dual * kernel).sum();
    0.5 * f64::from(f32::EPSILON) * (squares * own).sqrt()
}

/// Each column of `decision_values` over the length of its problem's weights, or 0 where there is no hyperplane.
pub(crate) fn distances(mut decision_values: Array2<f64>, norms: &[f64]) -> Array2<f64> {
    for (mut values, &norm) in decision_values.columns_mut().into_iter().zip(norms) {
        values.mapv_inplace(|value| if norm > 1e-100 { value / norm } else { 0.0 });
    }
    decision_values
}

/// The length that all of `rows` share, as rows of labels or targets must.
pub(crate) fn common_length<T>(what: &'static str, rows: &[impl AsRef<[T]>]) -> Result<usize> {
    let length = rows.first().map_or(0, |row| row.as_ref().len());
    Error::check_at_least(what, 1, length)?;
    Error::check_at_most(what, MAX_CLASSES, length)?;
    for (index, row) in rows.iter().enumerate() {
        Error::check_count(what, length, row.as_ref().len()).map_err(|error| Error::row(index, error))?;
    }
    Ok(length)
}
