//! What the three kinds of model tell the trainer, and what they share in doing so.

use affect_core::ndarray::{Array1, Array2, ArrayView2};
use affect_core::{Context, Fit, Result, Select, SparseRows};
use affect_metrics::HeldOut;
use affect_svm::{Hyperplanes, LinearSvm, MultiLabelSvm};

/// The duality gap at which a solver stops. A smaller one takes longer and is no more accurate.
pub(crate) const TOLERANCE: f64 = 0.02;

/// What is to be learnt from the training rows.
pub(crate) trait Task: Sync {
    /// How many scores each text gets.
    fn outputs(&self) -> usize;

    /// How much each row counts in the fit.
    fn weights(&self) -> &[f64];

    /// Rows of one stratum are spread evenly over inner folds.
    fn stratum(&self, row: usize) -> usize;

    /// Fits a hyperplane for each output to `matrix`, which holds `rows` in order. `context` has their weights.
    fn solve(&self, matrix: &SparseRows, rows: &[usize], c: f64, context: &Context<'_>) -> Result<Hyperplanes>;

    /// The scores of the rows `tested` of `matrix`, from such a fit.
    fn score(
        &self,
        matrix: &SparseRows,
        rows: &[usize],
        c: f64,
        tested: &[usize],
        context: &Context<'_>,
    ) -> Result<Array2<f64>> {
        self.solve(matrix, rows, c, context)?.decision_values(&matrix.select_rows(tested))
    }

    /// How badly each row is scored, weighted, on a scale that does not depend on the scale of the scores.
    fn losses(&self, held_out: &HeldOut, context: &Context<'_>) -> Result<Array1<f64>>;
}

/// Fits an SVM for each column of `flags` to `matrix`, which holds `rows` in order.
pub(crate) fn solve_flags(
    svm: LinearSvm,
    matrix: &SparseRows,
    flags: ArrayView2<'_, bool>,
    rows: &[usize],
    context: &Context<'_>,
) -> Result<Hyperplanes> {
    let model = MultiLabelSvm::new(svm.tolerance(TOLERANCE)).fit_with(matrix, &row_slices(flags, rows), context)?;
    Ok(model.hyperplanes().clone())
}

/// Some `rows` of a matrix that was built row after row.
pub(crate) fn row_slices<'a, T>(cells: ArrayView2<'a, T>, rows: &[usize]) -> Vec<&'a [T]> {
    let (width, cells) = (cells.ncols(), cells.to_slice().expect("targets lie row after row"));
    rows.iter().map(|&row| &cells[row * width..][..width]).collect()
}
