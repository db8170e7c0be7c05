use affect_core::limits::MAX_DENSE_CELLS;
use affect_core::ndarray::{Array2, ArrayView2};
use affect_core::{Error, Matrix, Result, Rows};
use serde::{Deserialize, Serialize};

use super::solver::Solution;
use crate::problem::{SINGLE, distances};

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
    weights: Vec<f32>,
    biases: Vec<f64>,
    converged: bool,
}

impl Hyperplanes {
    /// Puts the solutions of consecutive problems side by side.
    pub(super) fn join(mut solutions: Vec<Solution>, width: usize) -> Result<Self> {
        let biases: Vec<f64> = solutions.iter().flat_map(|solution| &solution.biases).copied().collect();
        let converged = solutions.iter().flat_map(|solution| &solution.converged).all(|&converged| converged);
        let weights = if let [only] = &mut solutions[..] {
            std::mem::take(&mut only.weights)
        } else {
            let mut weights = Vec::with_capacity(width * biases.len());
            for column in 0..width {
                solutions.iter().for_each(|solution| weights.extend_from_slice(solution.column(column)));
            }
            weights
        };
        let hyperplanes = Self { weights, biases, converged };
        hyperplanes.validate()?;
        Ok(hyperplanes)
    }

    /// The weights, problems by columns. Those of one column lie side by side in memory.
    pub fn weights(&self) -> ArrayView2<'_, f32> {
        let by_column = ArrayView2::from_shape((self.width(), self.count()), &self.weights);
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
    pub fn decision_values(&self, x: &(impl Rows + ?Sized)) -> Result<Array2<f64>> {
        self.apply(x.as_matrix())
    }

    /// The signed distance of each row from each hyperplane: its decision value over ‖w‖, or 0 where w is 0.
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
        Error::check_finite("weights", &self.weights)?;
        Error::check_within("biases", SINGLE, &self.biases)
    }

    fn width(&self) -> usize {
        self.weights.len() / self.count()
    }

    fn apply(&self, x: Matrix<'_>) -> Result<Array2<f64>> {
        let (x, count) = (x.check_for_model(self.width())?, self.count());
        Error::check_at_most("decision values", MAX_DENSE_CELLS, x.nrows().saturating_mul(count))?;
        let mut values = self.biases.repeat(x.nrows());
        let add = |sums: &mut [f64], column: usize, value: f64| {
            let weights = &self.weights[column * count..][..count];
            sums.iter_mut().zip(weights).for_each(|(sum, &weight)| *sum += value * f64::from(weight));
        };
        for (row, sums) in values.chunks_exact_mut(count).enumerate() {
            match x {
                Matrix::Dense(cells) => cells.row(row).iter().enumerate().for_each(|(at, &value)| add(sums, at, value)),
                Matrix::Sparse(rows) => rows.row(row).entries().for_each(|(at, v)| add(sums, at as usize, v.into())),
            }
        }
        Ok(Array2::from_shape_vec((x.nrows(), count), values).expect("each row has a value for each problem"))
    }
}
