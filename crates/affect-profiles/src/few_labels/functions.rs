//! Linear functions of a row, written as mixes of the training rows.

use affect_core::ndarray::{Array1, Array2, ArrayView2, Axis, concatenate, s};

use super::Profiled;

/// One function a column: Σ coefficient · (training row · features) + weights · profile + bias.
///
/// A column holds the function's value at each training row, then the coefficients and the weights. The bias follows
/// from them. All of those are linear in the function, so mixing columns mixes functions.
#[derive(Clone)]
pub(super) struct Functions {
    cells: Array2<f64>,
    rows: usize,
}

impl Functions {
    fn zeros(x: &Profiled<'_>, count: usize) -> Self {
        Self { cells: Array2::zeros((2 * x.len() + x.profile.ncols(), count)), rows: x.len() }
    }

    /// The constant 1.
    pub fn one(x: &Profiled<'_>) -> Self {
        Self::zeros(x, 1).shifted(&Array1::ones(1))
    }

    /// Each score of the profile, less their mean, which says nothing of the emotion.
    pub fn profile(x: &Profiled<'_>) -> Self {
        let count = x.profile.ncols();
        let mut functions = Self::zeros(x, count);
        functions.cells.slice_mut(s![..x.len(), ..]).assign(&x.profile);
        functions.cells.slice_mut(s![2 * x.len().., ..]).diag_mut().fill(1.0);
        functions.contrasts()
    }

    /// The functions of the features alone that have these `coefficients`.
    pub fn of_features(x: &Profiled<'_>, coefficients: &Array2<f64>) -> Self {
        let mut functions = Self::zeros(x, coefficients.ncols());
        functions.cells.slice_mut(s![..x.len(), ..]).assign(&product(x.gram(), coefficients));
        functions.cells.slice_mut(s![x.len()..2 * x.len(), ..]).assign(coefficients);
        functions
    }

    /// Training rows by functions.
    pub fn values(&self) -> ArrayView2<'_, f64> {
        self.cells.slice(s![..self.rows, ..])
    }

    pub fn coefficients(&self) -> ArrayView2<'_, f64> {
        self.cells.slice(s![self.rows..2 * self.rows, ..])
    }

    pub fn profile_weights(&self) -> ArrayView2<'_, f64> {
        self.cells.slice(s![2 * self.rows.., ..])
    }

    /// A function for each column of `mixes`, which has a weight for each of these.
    pub fn mixed(&self, mixes: &Array2<f64>) -> Self {
        Self { cells: self.cells.dot(mixes), ..*self }
    }

    /// Each function less the mean of them all.
    pub fn contrasts(&self) -> Self {
        let count = self.cells.ncols();
        self.mixed(&(Array2::eye(count) - 1.0 / count as f64))
    }

    pub fn scaled(&self, factor: f64) -> Self {
        Self { cells: &self.cells * factor, ..*self }
    }

    pub fn shifted(mut self, shifts: &Array1<f64>) -> Self {
        self.cells.slice_mut(s![..self.rows, ..]).scaled_add(1.0, shifts);
        self
    }

    pub fn plus(self, other: &Self) -> Self {
        Self { cells: self.cells + &other.cells, ..self }
    }

    pub fn beside(&self, other: &Self) -> Self {
        Self { cells: concatenate![Axis(1), self.cells, other.cells], ..*self }
    }
}

/// `gram · columns`, in single precision.
pub(super) fn product(gram: ArrayView2<'_, f32>, columns: &Array2<f64>) -> Array2<f64> {
    // It is symmetric, and the product reads a matrix quicker when its columns lie whole in memory.
    gram.t().dot(&columns.mapv(|value| value as f32)).mapv(f64::from)
}
