//! The inner folds of a training set.

use affect_core::ndarray::Array2;
use affect_core::{Context, Groups, Result, Select, SparseRows};
use affect_metrics::{Folds, HeldOut, KFold, Split};

use super::task::Task;

pub(super) const FOLDS: usize = 5;

/// Inner folds over some of the training rows. Only as many are used as it takes to hold out `wanted` rows.
pub(crate) struct InnerFolds<'a, T> {
    task: &'a T,
    rows: Vec<usize>,
    strata: Vec<usize>,
    folds: Folds,
    wanted: usize,
}

impl<'a, T: Task> InnerFolds<'a, T> {
    /// Splits `rows`, with each of their `groups` whole.
    pub fn new(task: &'a T, rows: Vec<usize>, groups: &Groups, wanted: usize, seed: u64) -> Result<Self> {
        let strata: Vec<usize> = rows.iter().map(|&row| task.stratum(row)).collect();
        let folds = KFold::new(FOLDS).seed(seed).grouped(&strata, groups)?;
        Ok(Self { task, rows, strata, folds, wanted })
    }

    /// Trains on each split of `matrix`, which holds these folds' rows in order, and scores the rows held out.
    pub fn score(&self, matrix: &SparseRows, c: f64, context: &Context<'_>) -> Result<HeldOut> {
        let weights = self.task.weights().select_rows(&self.rows);
        self.score_by(&context.with_weights(&weights), |test, context| {
            self.task.score(matrix, &self.rows, c, test, context)
        })
    }

    /// Has `score` fit under weights that are 0 for the rows held out, and score those, which it gets too.
    pub fn score_by(
        &self,
        context: &Context<'_>,
        score: impl Fn(&[usize], &Context<'_>) -> Result<Array2<f64>> + Sync,
    ) -> Result<HeldOut> {
        let score = |split: &Split, context: &Context<'_>| score(&split.test, context);
        let mut held_out = HeldOut::score(&self.folds, &self.strata, self.wanted, context, score)?;
        held_out.rows = self.rows.select_rows(&held_out.rows);
        Ok(held_out)
    }
}
