use affect_core::ndarray::{Array2, ArrayView2};
use fearless_simd::Level;
use serde::{Deserialize, Serialize};

use crate::scatter::Scatter;
use crate::{Covariance, Groups, triangle};

/// All that a [`Linkage`](crate::Linkage) knows of a cluster: its size, mean and scatter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cluster {
    pub(crate) size: usize,
    pub(crate) mean: Vec<f64>,
    pub(crate) scatter: Scatter,
}

impl Cluster {
    /// The number of rows.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The mean of the rows.
    pub fn mean(&self) -> &[f64] {
        &self.mean
    }

    /// The covariance matrix of the rows times their number. Under [`Covariance::Diagonal`], only its diagonal.
    pub fn scatter(&self) -> Array2<f64> {
        let cells = self.scatter.triangle(Level::baseline(), self.width());
        Array2::from_shape_fn((self.width(), self.width()), |(i, j)| cells[triangle::cells(i.max(j)) + i.min(j)])
    }

    /// One cluster for each group of the rows of `x`.
    pub(crate) fn of_groups(x: ArrayView2<'_, f64>, groups: &Groups, covariance: Covariance) -> Vec<Self> {
        let point =
            |row: usize| Self { size: 1, mean: x.row(row).to_vec(), scatter: Scatter::zero(covariance, x.ncols()) };
        let gather = |rows: Vec<usize>| rows.into_iter().map(point).reduce(|cluster, point| cluster.join(&point));
        groups.members().into_iter().filter_map(gather).collect()
    }

    pub(crate) fn width(&self) -> usize {
        self.mean.len()
    }

    /// δ·√(nx·ny/nz), where δ is the difference of the two means.
    pub(crate) fn weighted_gap(&self, other: &Self) -> Vec<f64> {
        let scale = (self.size as f64 * self.share_of(other)).sqrt();
        other.mean.iter().zip(&self.mean).map(|(other, own)| (other - own) * scale).collect()
    }

    /// The share of the union's rows that `other` brings.
    fn share_of(&self, other: &Self) -> f64 {
        other.size as f64 / (self.size + other.size) as f64
    }

    /// The union Z of X and Y, by Sz = Sx + gg' + Sy, where g is their [weighted gap](Self::weighted_gap).
    ///
    /// A factor keeps its rows in that order, without g if the means are equal.
    pub(crate) fn join(mut self, other: &Self) -> Self {
        if self.mean != other.mean {
            self.scatter.add_outers(&self.weighted_gap(other), other.width());
            let share = self.share_of(other);
            for (own, other) in self.mean.iter_mut().zip(&other.mean) {
                *own += share * (other - *own);
            }
        }
        self.scatter.add(&other.scatter, other.width());
        self.size += other.size;
        self
    }
}
