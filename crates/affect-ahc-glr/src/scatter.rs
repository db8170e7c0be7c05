use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::triangle::{self, Cholesky, dot};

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

    /// Adds vv'.
    pub(crate) fn add_outer(&mut self, v: &[f64]) {
        match self {
            Self::Factor(rows) => {
                rows.extend(v);
                if rows.len() / v.len() == v.len() {
                    *self = Self::Full(self.triangle(v.len()).into_owned());
                }
            }
            Self::Full(cells) => triangle::add_outer(cells, v),
            Self::Diagonal(cells) => cells.iter_mut().zip(v).for_each(|(cell, value)| *cell += value * value),
        }
    }

    /// Adds a scatter with the same [`Covariance`].
    pub(crate) fn add(&mut self, other: &Self, width: usize) {
        match (&mut *self, other) {
            (_, Self::Factor(rows)) => rows.chunks_exact(width).for_each(|row| self.add_outer(row)),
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
    pub(crate) fn triangle(&self, width: usize) -> Cow<'_, [f64]> {
        let zeros = || vec![0.0; triangle::cells(width)];
        match self {
            Self::Full(cells) => cells.into(),
            Self::Factor(rows) => {
                let mut cells = zeros();
                rows.chunks_exact(width).for_each(|row| triangle::add_outer(&mut cells, row));
                cells.into()
            }
            Self::Diagonal(values) => {
                let mut cells = zeros();
                values.iter().enumerate().for_each(|(index, &value)| cells[triangle::diagonal(index)] = value);
                cells.into()
            }
        }
    }

    /// ln|I + S/λ|. For a factor that is ln|I + FF'/λ|, whose matrix is smaller.
    pub(crate) fn log_determinant(&self, width: usize, lambda: f64) -> f64 {
        match self {
            Self::Factor(rows) => {
                Cholesky::new(triangle::gram(rows, width), rows.len() / width, lambda).log_determinant()
            }
            Self::Full(cells) => Cholesky::new(cells.clone(), width, lambda).log_determinant(),
            Self::Diagonal(cells) => cells.iter().map(|cell| (cell / lambda).ln_1p()).sum(),
        }
    }

    /// (I + S/λ)⁻¹, and ln|I + S/λ|.
    pub(crate) fn invert(&self, width: usize, lambda: f64) -> (Inverse, f64) {
        match self {
            Self::Factor(rows) => {
                let cholesky = Cholesky::new(triangle::gram(rows, width), rows.len() / width, lambda);
                let scale = lambda.sqrt().recip();
                let scaled = rows.iter().map(|cell| cell * scale).collect();
                (Inverse::Woodbury(cholesky.solve(scaled, width)), cholesky.log_determinant())
            }
            Self::Full(cells) => {
                let cholesky = Cholesky::new(cells.clone(), width, lambda);
                let mut identity = vec![0.0; width * width];
                identity.iter_mut().step_by(width + 1).for_each(|cell| *cell = 1.0);
                (Inverse::Whitening(cholesky.solve(identity, width)), cholesky.log_determinant())
            }
            Self::Diagonal(cells) => {
                let inverse = cells.iter().map(|cell| lambda / (lambda + cell)).collect();
                (Inverse::Diagonal(inverse), self.log_determinant(width, lambda))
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
