use affect_core::ndarray::{Array2, ArrayView2};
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
        let cells = self.scatter.triangle(self.width());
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

    /// The union Z of X and Y, by Sz = Sx + Sy + δδ'·nx·ny/nz, where δ is the difference of their means.
    pub(crate) fn join(mut self, other: &Self) -> Self {
        self.scatter.add(&other.scatter, other.width());
        let share = other.size as f64 / (self.size + other.size) as f64;
        if self.mean != other.mean {
            let mut gap: Vec<f64> = other.mean.iter().zip(&self.mean).map(|(other, own)| other - own).collect();
            triangle::add_scaled(&mut self.mean, share, &gap);
            let scale = (self.size as f64 * share).sqrt();
            gap.iter_mut().for_each(|value| *value *= scale);
            self.scatter.add_outer(&gap);
        }
        self.size += other.size;
        self
    }
}
