use std::sync::Arc;

use affect_core::limits::MAX_DENSE_CELLS;
use affect_core::ndarray::{Array2, ArrayView2};
use affect_core::{Error, Matrix, Result, Rows};
use fearless_simd::{Level, dispatch, f32x8, f64x4, prelude::*};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::solution::Solution;
use crate::problem::{SINGLE, distances};
use crate::rows::add_multiple;

/// The rows that a thread scores in one go.
const BATCH: usize = 256;

/// With more problems than this, a column's weights span several cache lines, which are best read in order.
const FEW_PROBLEMS: usize = 32;

/// The weights and bias of each problem of a linear model.
///
/// ```
/// use affect_svm::{LinearSvm, ndarray::array, prelude::*};
///
/// let model = LinearSvm::new().fit(&array![[-1.0], [1.0]], &["sad", "happy"])?;
/// let towards_sad = model.hyperplanes().weights()[[0, 0]];
/// assert!((towards_sad + 0.8).abs() < 1e-3);
/// # Ok::<(), affect_svm::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hyperplanes {
    /// Column after column, so that an entry of a sparse row finds the weights of all problems side by side.
    ///
    /// Clones share them.
    weights: Arc<Vec<f32>>,
    biases: Vec<f64>,
    converged: bool,
}

impl Hyperplanes {
    /// Hyperplanes that were found in some other way, from `weights` of problems by columns and their `biases`.
    ///
    /// # Errors
    ///
    /// Unless there is a problem and a column, each problem has a bias, and all fit in single precision.
    pub fn new(weights: ArrayView2<'_, f64>, biases: &[f64]) -> Result<Self> {
        Error::check_count("biases", weights.nrows(), biases.len())?;
        let weights = Arc::new(weights.t().iter().map(|&weight| weight as f32).collect());
        let hyperplanes = Self { weights, biases: biases.to_vec(), converged: true };
        hyperplanes.validate()?;
        Ok(hyperplanes)
    }

    /// Puts the solutions of consecutive problems side by side.
    pub(super) fn join(mut solutions: Vec<Solution>, width: usize) -> Result<Self> {
        let biases: Vec<f64> = solutions.iter().flat_map(|solution| &solution.biases).copied().collect();
        let converged = solutions.iter().flat_map(|solution| &solution.converged).all(|&converged| converged);
        let weights = Arc::new(match &mut solutions[..] {
            [Solution { weights, sources: None, .. }] => std::mem::take(weights),
            solutions => Solution::join(solutions, width),
        });
        let hyperplanes = Self { weights, biases, converged };
        hyperplanes.validate()?;
        Ok(hyperplanes)
    }

    /// The weights, problems by columns. Those of one column lie side by side in memory.
    pub fn weights(&self) -> ArrayView2<'_, f32> {
        let by_column = ArrayView2::from_shape((self.width(), self.count()), &self.weights[..]);
        by_column.expect("the width comes from the number of weights").reversed_axes()
    }

    /// The bias of each problem.
    pub fn biases(&self) -> &[f64] {
        &self.biases
    }

    /// Whether every problem reached the tolerance. If not, scale the columns, lower C or allow more passes.
    pub fn converged(&self) -> bool {
        self.converged
    }

    /// w·x + b, rows by problems.
    ///
    /// # Errors
    ///
    /// If `x` has another width than the weights or a number that is not usable, or the result would pass
    /// [`MAX_DENSE_CELLS`].
    pub fn decision_values(&self, x: &(impl Rows + ?Sized)) -> Result<Array2<f64>> {
        self.apply(x.as_matrix())
    }

    /// The signed distance of each row from each hyperplane: its decision value over ‖w‖, or 0 where w is 0.
    ///
    /// # Errors
    ///
    /// As [`decision_values`](Self::decision_values).
    pub fn distances(&self, x: &(impl Rows + ?Sized)) -> Result<Array2<f64>> {
        let square = |&weight: &f32| f64::from(weight).powi(2);
        let norms: Vec<f64> = self.weights().outer_iter().map(|w| w.iter().map(square).sum::<f64>().sqrt()).collect();
        Ok(distances(self.decision_values(x)?, &norms))
    }

    pub(super) fn count(&self) -> usize {
        self.biases.len()
    }

    pub(super) fn shift_biases(&mut self, shifts: &[f64]) {
        self.biases.iter_mut().zip(shifts).for_each(|(bias, shift)| *bias += shift);
    }

    pub(super) fn validate(&self) -> Result<()> {
        Error::check_at_least("hyperplanes", 1, self.count())?;
        Error::check_count("weights", self.width().max(1) * self.count(), self.weights.len())?;
        // Unlike a search for the culprit, this is vectorised.
        if !self.weights.iter().fold(true, |finite, weight| finite & weight.is_finite()) {
            Error::check_finite("weights", self.weights.iter())?;
        }
        Error::check_within("biases", SINGLE, &self.biases)
    }

    fn width(&self) -> usize {
        self.weights.len() / self.count()
    }

    fn apply(&self, x: Matrix<'_>) -> Result<Array2<f64>> {
        let (x, count) = (x.check_for_model(self.width())?, self.count());
        Error::check_at_most("decision values", MAX_DENSE_CELLS, x.nrows().saturating_mul(count))?;
        let mut values = self.biases.repeat(x.nrows());
        let level = Level::new();
        values.par_chunks_mut(BATCH * count).enumerate().for_each(|(batch, values)| {
            dispatch!(level, simd => {
                for (row, sums) in (batch * BATCH..).zip(values.chunks_exact_mut(count)) {
                    match x {
                        Matrix::Dense(cells) => self.add_products(simd, cells.row(row).iter().copied().enumerate(), sums),
                        Matrix::Sparse(rows) => {
                            let entries = rows.row(row).entries().map(|(column, value)| (column as usize, value.into()));
                            self.add_products(simd, entries, sums);
                        }
                    }
                }
            });
        });
        Ok(Array2::from_shape_vec((x.nrows(), count), values).expect("each row has a value for each problem"))
    }

    /// Adds a row's dot product with each problem's weights to `sums`.
    #[inline(always)]
    fn add_products<S: Simd>(&self, simd: S, entries: impl Iterator<Item = (usize, f64)> + Clone, sums: &mut [f64]) {
        if sums.len() > FEW_PROBLEMS {
            for (column, value) in entries {
                add_multiple(sums, value, &self.weights[column * self.count()..]);
            }
            return;
        }
        for (group, sums) in sums.chunks_mut(8).enumerate() {
            let (mut low, mut high) = (f64x4::splat(simd, 0.0), f64x4::splat(simd, 0.0));
            for (column, value) in entries.clone() {
                // Lanes past the last problem read on into the next column, and are ignored.
                let rest = &self.weights[column * self.count() + 8 * group..];
                let padded = || std::array::from_fn(|lane| rest.get(lane).copied().unwrap_or(0.0));
                let weights = f32x8::load_array(simd, rest.first_chunk().copied().unwrap_or_else(padded)).widen();
                (low, high) = (low + weights.0 * value, high + weights.1 * value);
            }
            sums.iter_mut().zip(low.combine(high).to_array()).for_each(|(sum, product)| *sum += product);
        }
    }
}
