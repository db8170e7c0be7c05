//! Scores of training rows from models that did not see them.

use affect_core::ndarray::{Array2, Axis};
use affect_core::{Context, Groups, Result, Select, SparseRows};
use affect_metrics::{KFold, Split};
use rayon::prelude::*;

use super::Task;

pub(super) const FOLDS: usize = 5;

/// The scores of some training rows, none from a model that saw the row.
pub(crate) struct HeldOut {
    pub rows: Vec<usize>,
    /// Those rows by outputs.
    pub scores: Array2<f64>,
}

/// Inner folds over some of the training rows. Only as many are used as it takes to hold out enough rows.
pub(super) struct InnerFolds<'a, T> {
    task: &'a T,
    rows: &'a [usize],
    splits: Vec<Split>,
}

impl<'a, T: Task> InnerFolds<'a, T> {
    /// Splits `rows`, with each of their `groups` whole, and keeps the first splits that hold out `wanted` rows.
    pub fn new(task: &'a T, rows: &'a [usize], groups: &Groups, wanted: usize, seed: u64) -> Result<Self> {
        let strata: Vec<usize> = rows.iter().map(|&row| task.stratum(row)).collect();
        let folds = KFold::new(FOLDS).seed(seed).grouped(&strata, groups)?;
        let mut held_out = 0;
        let mut splits = Vec::new();
        for split in folds.splits() {
            if held_out < wanted {
                held_out += split.test.len();
                splits.push(split);
            }
        }
        Ok(Self { task, rows, splits })
    }

    /// Trains on each split of `matrix`, which holds these folds' rows in order, and scores the rows held out.
    pub fn score(&self, matrix: &SparseRows, c: f64, context: &Context<'_>) -> Result<HeldOut> {
        let score = |split: &Split| {
            let mut weights: Vec<f64> = self.rows.iter().map(|&row| self.task.weights()[row]).collect();
            split.test.iter().for_each(|&row| weights[row] = 0.0);
            let hyperplanes = self.task.solve(matrix, self.rows, c, &context.with_weights(&weights))?;
            hyperplanes.decision_values(&matrix.select_rows(&split.test))
        };
        let mut held_out = HeldOut { rows: Vec::new(), scores: Array2::zeros((0, self.task.outputs())) };
        for (split, scores) in self.splits.iter().zip(self.splits.par_iter().map(score).collect::<Vec<_>>()) {
            held_out.rows.extend(split.test.iter().map(|&row| self.rows[row]));
            held_out.scores.append(Axis(0), scores?.view()).expect("every fold scores every output");
        }
        Ok(held_out)
    }
}
