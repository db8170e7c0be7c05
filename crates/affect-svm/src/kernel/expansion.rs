//! Decision functions as weighted sums of kernels at the support vectors.

use affect_core::limits::MAX_DENSE_CELLS;
use affect_core::ndarray::{Array2, ArrayView2, ArrayViewMut2, Axis, s};
use affect_core::{Error, InstructionSet, Matrix, Result};
use fearless_simd::dispatch;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::function::Function;
use super::points::{Frame, Point};
use super::table::{Measure, QUERIES, Table};
use crate::problem::SINGLE;
use crate::rows::add_multiple;

/// The rows that are scored together. At common widths they and their sums stay in the CPU's nearest caches.
const BATCH: usize = 128;

/// The decision functions of all problems. Each support vector's kernel is computed once for all that use it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Expansion {
    pub function: Function,
    pub frame: Frame,
    pub vectors: Vec<SupportVector>,
    pub biases: Vec<f64>,
    /// The length of each problem's weights in the kernel's feature space.
    pub norms: Vec<f64>,
    pub converged: bool,
    #[serde(skip)]
    pub instruction_set: InstructionSet,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SupportVector {
    pub point: Point,
    /// The problems that it supports, with its signed dual variable in each.
    pub duals: Vec<(usize, f64)>,
}

impl Expansion {
    pub fn decision_values(&self, x: Matrix<'_>) -> Result<Array2<f64>> {
        let x = x.check_for_model(self.frame.width())?;
        Error::check_at_most("decision values", MAX_DENSE_CELLS, x.nrows().saturating_mul(self.biases.len()))?;
        let mut values = Array2::zeros((x.nrows(), self.biases.len()));
        let points = Vec::from_iter(self.vectors.iter().map(|vector| &vector.point));
        let measure = Measure::new(self.function, &self.frame, &points, self.instruction_set.level());
        let batches: Vec<_> = values.axis_chunks_iter_mut(Axis(0), BATCH).collect();
        batches.into_par_iter().enumerate().for_each(|(batch, values)| self.score(measure, x, batch * BATCH, values));
        match values.outer_iter().position(|row| !row.iter().all(|value| SINGLE.contains(value))) {
            Some(row) => Err(Error::row(row, "it lies so far from the training rows that the kernel overflows")),
            None => Ok(values),
        }
    }

    pub fn validate(&self) -> Result<()> {
        self.function.validate()?;
        self.frame.validate(self.vectors.iter().map(|vector| &vector.point))?;
        Error::check_count("norms", self.biases.len(), self.norms.len())?;
        Error::check_finite("biases and norms", self.biases.iter().chain(&self.norms))?;
        let duals = || self.vectors.iter().flat_map(|vector| &vector.duals);
        let problems = duals().map(|&(problem, _)| problem.saturating_add(1)).max().unwrap_or(0);
        Error::check_at_most("problems for a support vector", self.biases.len(), problems)?;
        Error::check_finite("dual variables", duals().map(|(_, dual)| dual))
    }

    /// Fills `values` for the rows of `x` from `first` on.
    fn score(&self, measure: Measure<'_>, x: Matrix<'_>, first: usize, mut values: ArrayViewMut2<'_, f64>) {
        let points: Vec<Point> = (first..first + values.nrows()).map(|row| self.frame.point(x, row)).collect();
        let table = Table::new(measure, &Vec::from_iter(&points));
        let stride = table.stride();
        let mut sums: Vec<f64> = self.biases.iter().flat_map(|&bias| std::iter::repeat_n(bias, stride)).collect();
        let mut kernels: [_; QUERIES] = std::array::from_fn(|_| vec![0.0; stride]);
        for vectors in self.vectors.chunks(QUERIES) {
            let queries = std::array::from_fn(|query| &vectors[query.min(vectors.len() - 1)].point);
            table.fill(queries, kernels.each_mut().map(|row| &mut row[..]));
            dispatch!(measure.level, _ => {
                for (vector, kernels) in vectors.iter().zip(&kernels) {
                    for &(problem, dual) in &vector.duals {
                        add_multiple(&mut sums[problem * stride..], dual, kernels);
                    }
                }
            });
        }
        let sums = ArrayView2::from_shape((self.biases.len(), stride), &sums).expect("each problem has a row of sums");
        values.assign(&sums.slice(s![.., ..points.len()]).t());
    }
}
