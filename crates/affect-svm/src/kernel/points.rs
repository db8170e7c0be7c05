//! Rows as kernels see them: in single precision, dense or sparse, and centred where that changes nothing.

use affect_core::limits::{MAX_COLUMNS, MAX_MAGNITUDE};
use affect_core::{Error, Matrix, Result};
use serde::{Deserialize, Serialize};

/// One row. A dense point has every column in order, and lists none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Point {
    pub columns: Vec<u32>,
    pub values: Vec<f32>,
}

impl Point {
    pub fn squared_length(&self) -> f64 {
        self.values.iter().map(|&value| f64::from(value).powi(2)).sum()
    }
}

/// How the rows of a matrix become points. It is fixed by the training rows, whichever way later rows are stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Frame {
    /// Rows less an origin. With the origin at their mean, a large common offset costs no precision.
    Dense {
        origin: Vec<f64>,
    },
    Sparse {
        width: usize,
    },
}

impl Frame {
    /// The frame for the rows of `x`, which `weights` weigh, and the sum of their columns' variances.
    pub fn fit(x: Matrix<'_>, weights: &[f64], centre: bool) -> (Self, f64) {
        let total: f64 = weights.iter().sum();
        let shares = || weights.iter().map(|weight| weight / total).enumerate();
        let mut means = vec![0.0; x.ncols()];
        shares().for_each(|(row, share)| for_each_entry(x, row, |column, value| means[column] += share * value));
        // Stored entries add their squared deviations; the share that a column does not store deviates by its mean.
        let (mut variance, mut stored) = (0.0, vec![0.0; x.ncols()]);
        for (row, share) in shares() {
            for_each_entry(x, row, |column, value| {
                variance += share * (value - means[column]).powi(2);
                stored[column] += share;
            });
        }
        let whole: f64 = shares().map(|(_, share)| share).sum();
        variance += means.iter().zip(stored).map(|(mean, stored)| (whole - stored) * mean * mean).sum::<f64>();
        let frame = match x {
            Matrix::Sparse(rows) if rows.entry_count() < x.nrows().saturating_mul(x.ncols()) / 8 => {
                Self::Sparse { width: x.ncols() }
            }
            _ => Self::Dense { origin: if centre { means } else { vec![0.0; x.ncols()] } },
        };
        (frame, variance)
    }

    pub fn width(&self) -> usize {
        match self {
            Self::Dense { origin } => origin.len(),
            Self::Sparse { width } => *width,
        }
    }

    pub fn point(&self, x: Matrix<'_>, row: usize) -> Point {
        let mut point = Point { columns: Vec::new(), values: Vec::new() };
        match self {
            Self::Dense { origin } => {
                point.values.extend(origin.iter().map(|origin| -origin as f32));
                for_each_entry(x, row, |column, value| point.values[column] = (value - origin[column]) as f32);
            }
            Self::Sparse { .. } => for_each_entry(x, row, |column, value| {
                if value != 0.0 {
                    point.columns.push(column as u32);
                    point.values.push(value as f32);
                }
            }),
        }
        point
    }

    /// Checks a loaded frame and its points.
    pub fn validate<'a>(&self, mut points: impl Iterator<Item = &'a Point>) -> Result<()> {
        Error::check_at_least("columns", 1, self.width())?;
        Error::check_at_most("columns", MAX_COLUMNS, self.width())?;
        if let Self::Dense { origin } = self {
            Error::check_within("column means", -2.0 * MAX_MAGNITUDE..=2.0 * MAX_MAGNITUDE, origin)?;
        }
        points.try_for_each(|point| {
            let length = if let Self::Dense { origin } = self { origin.len() } else { point.columns.len() };
            Error::check_count("values in a support vector", length, point.values.len())?;
            if !point.columns.is_sorted_by(|a, b| a < b) {
                return Err(Error::Invalid("the columns of a support vector do not increase".into()));
            }
            Error::check_finite("support vectors", &point.values)
        })
    }
}

fn for_each_entry(x: Matrix<'_>, row: usize, mut visit: impl FnMut(usize, f64)) {
    match x {
        Matrix::Dense(cells) => cells.row(row).iter().enumerate().for_each(|(column, &value)| visit(column, value)),
        Matrix::Sparse(rows) => {
            rows.row(row).entries().for_each(|(column, value)| visit(column as usize, value.into()));
        }
    }
}
