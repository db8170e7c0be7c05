//! Rows as kernels see them: dense or sparse, and placed so that single precision loses nothing that matters.

use std::collections::BTreeMap;

use affect_core::limits::{MAX_COLUMNS, MAX_MAGNITUDE};
use affect_core::{Error, Matrix, Result, SparseRow};
use serde::{Deserialize, Serialize};

use super::function::{Function, Kernel};
use super::spread::Spread;
use crate::rows::for_each_entry;

/// The γ‖point‖² past which single precision blurs a radial kernel: a point is then rounded by 2e-4 of its width.
pub(super) const REMOTE: f64 = 1e7;

/// A sparse column is centred if its mean is this many deviations from 0. At least 99% of its cells are then stored.
const OFFSET: f64 = 10.0;

/// The single-precision numbers whose sum is exactly a double.
const PARTS: usize = 3;

/// One row. A dense point has every column in order, and lists none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Point {
    pub columns: Vec<u32>,
    pub values: Vec<f32>,
}

impl Point {
    pub fn squared_length(&self) -> f64 {
        self.values.iter().map(|&value| f64::from(value).powi(2)).sum()
    }

    /// The same in single precision, which is many times quicker.
    #[inline(always)]
    pub fn rough_squared_length(&self) -> f32 {
        let (chunks, rest) = self.values.as_chunks::<16>();
        let mut sums = [0.0; 16];
        for chunk in chunks {
            for (sum, value) in sums.iter_mut().zip(chunk) {
                *sum += value * value;
            }
        }
        let quarters: [f32; 4] = std::array::from_fn(|at| (sums[at] + sums[at + 4]) + (sums[at + 8] + sums[at + 12]));
        quarters.iter().sum::<f32>() + rest.iter().map(|value| value * value).sum::<f32>()
    }

    /// The entries of a sparse point.
    pub fn as_sparse(&self) -> SparseRow<'_> {
        SparseRow { columns: &self.columns, values: &self.values }
    }

    /// The cells of a point of [`Frame::Exact`].
    pub fn exact_cells(&self) -> impl Iterator<Item = f64> {
        self.values.as_chunks::<PARTS>().0.iter().map(|parts| parts.iter().copied().map(f64::from).sum())
    }
}

/// How the rows of a matrix become points. It is fixed by the training rows, whichever way later rows are stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Frame {
    /// Rows less an origin. With the origin at their mean, a large common offset costs no precision.
    Dense { origin: Vec<f64> },
    /// The entries other than 0.
    Sparse { width: usize },
    /// The same, less an origin in the few columns that have a large offset.
    Shifted { width: usize, origin: Vec<(u32, f64)> },
    /// Dense rows with every bit, for a radial kernel on rows that no one origin is near. It is the slowest.
    Exact { width: usize },
}

impl Frame {
    /// The quickest frame that keeps what `function` needs of `rows`, and those rows as its points.
    pub fn fit(x: Matrix<'_>, rows: &[usize], spread: Spread, function: Function) -> (Self, Vec<Point>) {
        let points_in = |frame: &Self| rows.iter().map(|&row| frame.point(x, row)).collect::<Vec<_>>();
        let frame = Self::centred(x, spread, function.kernel);
        let points = points_in(&frame);
        let is_remote = |point: &Point| function.gamma * point.squared_length() > REMOTE;
        if function.is_radial() && matches!(frame, Self::Dense { .. }) && points.iter().any(is_remote) {
            let frame = Self::Exact { width: x.ncols() };
            let points = points_in(&frame);
            return (frame, points);
        }
        (frame, points)
    }

    fn centred(x: Matrix<'_>, Spread { mut means, variances }: Spread, kernel: Kernel) -> Self {
        // Moving the origin changes no distance, and under the linear kernel only the bias.
        if !matches!(kernel, Kernel::Rbf | Kernel::Linear) {
            means.fill(0.0);
        }
        let width = x.ncols();
        if !matches!(x, Matrix::Sparse(rows) if rows.entry_count() < x.nrows().saturating_mul(width) / 8) {
            return Self::Dense { origin: means };
        }
        // Distances between sparse points are exact as they are, and shifting would round them.
        let has_offset = |&(column, mean): &(u32, f64)| mean.abs() > OFFSET * variances[column as usize].sqrt();
        let origin: Vec<(u32, f64)> = (0..).zip(means).filter(has_offset).collect();
        if kernel == Kernel::Rbf || origin.is_empty() {
            Self::Sparse { width }
        } else {
            Self::Shifted { width, origin }
        }
    }

    /// Whether the points are dense and have so many columns that a kernel's time goes into its sum over them.
    pub fn is_wide(&self) -> bool {
        matches!(self, Self::Dense { origin } if origin.len() >= 96)
    }

    pub fn width(&self) -> usize {
        match self {
            Self::Dense { origin } => origin.len(),
            Self::Sparse { width } | Self::Shifted { width, .. } | Self::Exact { width } => *width,
        }
    }

    pub fn point(&self, x: Matrix<'_>, row: usize) -> Point {
        let mut point = Point::default();
        match self {
            Self::Dense { origin } => {
                if let Matrix::Dense(cells) = x
                    && let Some(cells) = cells.row(row).as_slice()
                {
                    point.values.extend(cells.iter().zip(origin).map(|(value, origin)| (value - origin) as f32));
                } else {
                    point.values.extend(origin.iter().map(|origin| -origin as f32));
                    for_each_entry(x, row, |column, value| point.values[column] = (value - origin[column]) as f32);
                }
            }
            Self::Sparse { .. } => for_each_entry(x, row, |column, value| {
                if value != 0.0 {
                    point.columns.push(column as u32);
                    point.values.push(value as f32);
                }
            }),
            Self::Shifted { origin, .. } => {
                let mut entries: BTreeMap<u32, f64> = origin.iter().map(|&(column, mean)| (column, -mean)).collect();
                for_each_entry(x, row, |column, value| *entries.entry(column as u32).or_default() += value);
                let stored = entries.into_iter().filter(|&(_, value)| value != 0.0);
                (point.columns, point.values) = stored.map(|(column, value)| (column, value as f32)).unzip();
            }
            Self::Exact { width } => {
                point.values.resize(PARTS * width, 0.0);
                for_each_entry(x, row, |column, mut rest| {
                    for part in &mut point.values[PARTS * column..][..PARTS] {
                        *part = rest as f32;
                        rest -= f64::from(*part);
                    }
                });
            }
        }
        point
    }

    /// Checks a loaded frame and its points.
    pub fn validate<'a>(&self, mut points: impl Iterator<Item = &'a Point>) -> Result<()> {
        Error::check_at_least("columns", 1, self.width())?;
        Error::check_at_most("columns", MAX_COLUMNS, self.width())?;
        let usable = -2.0 * MAX_MAGNITUDE..=2.0 * MAX_MAGNITUDE;
        match self {
            Self::Dense { origin } => Error::check_within("column means", usable, origin)?,
            Self::Shifted { origin, .. } => Error::check_within("column means", usable, origin.iter().map(|at| &at.1))?,
            Self::Sparse { .. } | Self::Exact { .. } => {}
        }
        points.try_for_each(|point| {
            let length = match self {
                Self::Dense { origin } => origin.len(),
                Self::Exact { width } => PARTS * width,
                Self::Sparse { .. } | Self::Shifted { .. } => point.columns.len(),
            };
            Error::check_count("values in a support vector", length, point.values.len())?;
            if !point.columns.is_sorted_by(|a, b| a < b) {
                return Err(Error::Invalid("the columns of a support vector do not increase".into()));
            }
            Error::check_finite("support vectors", &point.values)
        })
    }
}
