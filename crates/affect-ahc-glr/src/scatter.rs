use std::borrow::Cow;

use fearless_simd::Level;
use serde::{Deserialize, Serialize};

use crate::cholesky::Cholesky;
use crate::triangle::{self, dot};

/// The shape of each cluster's Gaussian.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Covariance {
    /// Columns may be correlated within a cluster.
    #[default]
    Full,
    /// Each column has a variance, and correlations are ignored.
    Diagonal,
}

/// S, the sum of the outer products of a cluster's rows less their mean.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Scatter {
    /// The rows of a matrix F with S = F'F. There are fewer of them than columns, and a single point has none.
    Factor(Vec<f64>),
    /// The lower triangle of S.
    Full(Vec<f64>),
    /// The diagonal of S, when the rest is ignored.
    Diagonal(Vec<f64>),
}

impl Scatter {
    pub(crate) fn zero(covariance: Covariance, width: usize) -> Self {
        match covariance {
            Covariance::Full => Self::Factor(Vec::new()),
            Covariance::Diagonal => Self::Diagonal(vec![0.0; width]),
        }
    }

    /// Adds vv' for each row v of a matrix.
    pub(crate) fn add_outers(&mut self, more: &[f64], width: usize) {
        match self {
            Self::Factor(rows) => {
                rows.extend(more);
                if rows.len() >= width * width {
                    *self = Self::Full(self.triangle(Level::baseline(), width).into_owned());
                }
            }
            Self::Full(cells) => triangle::add_outers(Level::baseline(), cells, more, width),
            Self::Diagonal(cells) => {
                for row in more.chunks_exact(width) {
                    for (cell, value) in cells.iter_mut().zip(row) {
                        *cell += value * value;
                    }
                }
            }
        }
    }

    /// Adds a scatter with the same [`Covariance`].
    pub(crate) fn add(&mut self, other: &Self, width: usize) {
        match (&mut *self, other) {
            (_, Self::Factor(rows)) => self.add_outers(rows, width),
            (Self::Factor(_), _) => {
                let factor = std::mem::replace(self, other.clone());
                self.add(&factor, width);
            }
            (Self::Full(cells) | Self::Diagonal(cells), Self::Full(more) | Self::Diagonal(more)) => {
                triangle::add_scaled(cells, 1.0, more);
            }
        }
    }

    /// The lower triangle of S.
    pub(crate) fn triangle(&self, level: Level, width: usize) -> Cow<'_, [f64]> {
        let zeros = || vec![0.0; triangle::cells(width)];
        match self {
            Self::Full(cells) => cells.into(),
            Self::Factor(rows) => {
                let mut cells = zeros();
                triangle::add_outers(level, &mut cells, rows, width);
                cells.into()
            }
            Self::Diagonal(values) => {
                let mut cells = zeros();
                values.iter().enumerate().for_each(|(index, &value)| cells[triangle::diagonal(index)] = value);
                cells.into()
            }
        }
    }

    /// FF' for a factor F, and otherwise nothing.
    pub(crate) fn gram(&self, level: Level, width: usize) -> Vec<f64> {
        match self {
            Self::Factor(rows) if !rows.is_empty() => triangle::gram(level, rows, width),
            _ => Vec::new(),
        }
    }

    /// As [`Factoring::log_determinant`], with the instructions that every CPU has.
    pub(crate) fn log_determinant(&self, width: usize, lambda: f64) -> f64 {
        let level = Level::baseline();
        Factoring { level, scatter: self, width, gram: &self.gram(level, width) }.log_determinant(lambda)
    }

    /// As [`Factoring::invert`], with the instructions that every CPU has.
    pub(crate) fn invert(&self, width: usize, lambda: f64) -> (Inverse, f64) {
        let level = Level::baseline();
        Factoring { level, scatter: self, width, gram: &self.gram(level, width) }.invert(lambda)
    }
}

/// A scatter that is ready to be factored under any λ.
#[derive(Clone, Copy)]
pub(crate) struct Factoring<'a> {
    pub(crate) level: Level,
    pub(crate) scatter: &'a Scatter,
    pub(crate) width: usize,
    /// Its [`gram`](Scatter::gram).
    pub(crate) gram: &'a [f64],
}

impl Factoring<'_> {
    /// ln|I + S/λ|. For a factor that is ln|I + FF'/λ|, whose matrix is smaller.
    pub(crate) fn log_determinant(self, lambda: f64) -> f64 {
        let Self { level, scatter, width, gram } = self;
        match scatter {
            Scatter::Factor(rows) => Cholesky::new(level, gram.to_vec(), rows.len() / width, lambda).log_determinant(),
            Scatter::Full(cells) => Cholesky::new(level, cells.clone(), width, lambda).log_determinant(),
            Scatter::Diagonal(cells) => cells.iter().map(|cell| (cell / lambda).ln_1p()).sum(),
        }
    }

    /// (I + S/λ)⁻¹, and ln|I + S/λ|.
    pub(crate) fn invert(self, lambda: f64) -> (Inverse, f64) {
        let Self { level, scatter, width, gram } = self;
        match scatter {
            Scatter::Factor(rows) => {
                let cholesky = Cholesky::new(level, gram.to_vec(), rows.len() / width, lambda);
                let scale = lambda.sqrt().recip();
                let scaled = rows.iter().map(|cell| cell * scale).collect();
                (Inverse::Woodbury(cholesky.solve(scaled, width)), cholesky.log_determinant())
            }
            Scatter::Full(cells) => {
                let cholesky = Cholesky::new(level, cells.clone(), width, lambda);
                (Inverse::Whitening(cholesky.inverse()), cholesky.log_determinant())
            }
            Scatter::Diagonal(cells) => {
                let inverse = cells.iter().map(|cell| lambda / (lambda + cell)).collect();
                (Inverse::Diagonal(inverse), self.log_determinant(lambda))
            }
        }
    }
}

/// The inverse of I + S/λ. Each W is stored by rows, and stretches no vector.
pub(crate) enum Inverse {
    /// I − W'W, where W has as few rows as the factor of S.
    Woodbury(Vec<f64>),
    /// W'W, where W is lower triangular.
    Whitening(Vec<f64>),
    /// The diagonal itself.
    Diagonal(Vec<f64>),
}

impl Inverse {
    /// v'(I + S/λ)⁻¹v.
    pub(crate) fn quadratic_form(&self, v: &[f64]) -> f64 {
        let projected = |rows: &[f64]| rows.chunks_exact(v.len()).map(|row| dot(row, v).powi(2)).sum::<f64>();
        match self {
            Self::Woodbury(rows) => (dot(v, v) - projected(rows)).max(0.0),
            Self::Whitening(rows) => projected(rows),
            Self::Diagonal(cells) => cells.iter().zip(v).map(|(cell, value)| cell * value * value).sum(),
        }
    }
}
