use ndarray::{Array2, ArrayBase, ArrayView2, CowArray, Data, Ix2, OwnedRepr};

use crate::limits::{MAX_COLUMNS, MAX_DENSE_CELLS, MAX_MAGNITUDE};
use crate::{Error, Result, SparseRows};

/// `Array2<f64>`, spelled out for use in trait bounds.
///
/// The compiler does not see through that alias in a bound such as `F: Fit<Array2<f64>>`; `F: Fit<Dense>` works.
pub type Dense = ArrayBase<OwnedRepr<f64>, Ix2, f64>;

/// A matrix whose rows are samples: a two-dimensional `ndarray` of `f64` in any memory order, or [`SparseRows`].
pub trait Rows {
    /// A view of the matrix. Solvers work on this one type, so each is compiled once.
    fn as_matrix(&self) -> Matrix<'_>;
}

/// A borrowed matrix, dense or sparse.
#[derive(Clone, Copy, Debug)]
pub enum Matrix<'a> {
    /// Every cell is stored.
    Dense(ArrayView2<'a, f64>),
    /// Only non-zero cells are stored.
    Sparse(&'a SparseRows),
}

impl<'a> Matrix<'a> {
    /// The number of rows.
    pub fn nrows(self) -> usize {
        match self {
            Self::Dense(cells) => cells.nrows(),
            Self::Sparse(rows) => rows.nrows(),
        }
    }

    /// The number of columns.
    pub fn ncols(self) -> usize {
        match self {
            Self::Dense(cells) => cells.ncols(),
            Self::Sparse(rows) => rows.ncols(),
        }
    }

    /// Checks that the matrix can be fitted to.
    ///
    /// # Errors
    ///
    /// [`Error::TooFew`] if it has no row or no column, [`Error::TooMany`] past [`MAX_COLUMNS`], and
    /// [`Error::BadValue`] for a value that is NaN or beyond ±[`MAX_MAGNITUDE`].
    pub fn check_for_fit(self) -> Result<Self> {
        Error::check_at_least("rows", 1, self.nrows())?;
        Error::check_at_least("columns", 1, self.ncols())?;
        Error::check_at_most("columns", MAX_COLUMNS, self.ncols())?;
        self.check_values()
    }

    /// Checks that a model fitted to `width` columns can be applied. A matrix with no rows passes.
    ///
    /// # Errors
    ///
    /// [`Error::Mismatch`] for another width, and [`Error::BadValue`] for a value that is NaN or beyond
    /// ±[`MAX_MAGNITUDE`].
    pub fn check_for_model(self, width: usize) -> Result<Self> {
        Error::check_count("columns", width, self.ncols())?;
        self.check_values()
    }

    /// The matrix with every cell stored. Only a sparse one is copied.
    ///
    /// # Errors
    ///
    /// [`Error::TooMany`] if a sparse matrix has more than [`MAX_DENSE_CELLS`] cells.
    pub fn to_dense(self) -> Result<CowArray<'a, f64, Ix2>> {
        let rows = match self {
            Self::Dense(cells) => return Ok(cells.into()),
            Self::Sparse(rows) => rows,
        };
        Error::check_at_most("cells for a dense matrix", MAX_DENSE_CELLS, rows.nrows().saturating_mul(rows.ncols()))?;
        let mut cells = Array2::zeros((rows.nrows(), rows.ncols()));
        for (mut dense, sparse) in cells.outer_iter_mut().zip(rows.rows()) {
            sparse.entries().for_each(|(column, value)| dense[column as usize] = value.into());
        }
        Ok(cells.into())
    }

    fn check_values(self) -> Result<Self> {
        // Sparse rows are checked as they are built.
        let Self::Dense(cells) = self else { return Ok(self) };
        let usable = |value: f64| value.abs() <= MAX_MAGNITUDE;
        // The fold runs in memory order and vectorises; only a failure pays for finding the place.
        if !cells.fold(true, |all, &value| all & usable(value))
            && let Some(((row, column), &value)) = cells.indexed_iter().find(|&(_, &value)| !usable(value))
        {
            return Err(Error::BadValue { row, column, value });
        }
        Ok(self)
    }
}

impl<S: Data<Elem = f64>> Rows for ArrayBase<S, Ix2> {
    fn as_matrix(&self) -> Matrix<'_> {
        Matrix::Dense(self.view())
    }
}

impl Rows for SparseRows {
    fn as_matrix(&self) -> Matrix<'_> {
        Matrix::Sparse(self)
    }
}

impl Rows for Matrix<'_> {
    fn as_matrix(&self) -> Matrix<'_> {
        match *self {
            Self::Dense(cells) => Matrix::Dense(cells.reborrow()),
            Self::Sparse(rows) => Matrix::Sparse(rows),
        }
    }
}
