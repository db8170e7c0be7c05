use serde::{Deserialize, Serialize};

use crate::{Cluster, Linkage};

/// The generalized likelihood ratio, in [`Units`](crate::units::Units) that make the regularising matrix I.
///
/// A cluster with scatter S has the covariance Σ = (S + λI)/m and the score m·ln|Σ|.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Glr {
    /// Σ = S/n + I.
    Ridge,
    /// Σ = (S + νI)/(n + ν), as if each cluster had ν more rows.
    Prior(f64),
}

impl Glr {
    /// λ for a cluster of `size` rows.
    pub(crate) fn lambda(self, size: usize) -> f64 {
        match self {
            Self::Ridge => size as f64,
            Self::Prior(rows) => rows,
        }
    }

    /// m for a cluster of `size` rows.
    pub(crate) fn mass(self, size: usize) -> f64 {
        match self {
            Self::Ridge => size as f64,
            Self::Prior(rows) => size as f64 + rows,
        }
    }

    /// ln|Σ| for a cluster of `size` rows that has no scatter.
    pub(crate) fn floor(self, size: usize, width: usize) -> f64 {
        match self {
            Self::Ridge => 0.0,
            Self::Prior(rows) => -(width as f64) * (size as f64 / rows).ln_1p(),
        }
    }

    /// m·ln|Σ|, which is minus twice the log likelihood of the cluster's rows, but for a constant a row.
    pub(crate) fn score(self, cluster: &Cluster) -> f64 {
        let log_determinant = cluster.scatter.log_determinant(cluster.width(), self.lambda(cluster.size));
        self.score_given(cluster.size, cluster.width(), log_determinant)
    }

    /// The score of a cluster of `size` rows, given ln|I + S/λ|.
    pub(crate) fn score_given(self, size: usize, width: usize, log_determinant: f64) -> f64 {
        self.mass(size) * (self.floor(size, width) + log_determinant)
    }

    /// The cost of a merge, given the score of the `union` and the sum of those of its `parts`.
    pub(crate) fn cost_given(self, union: f64, parts: f64) -> f64 {
        let cost = 0.5 * (union - parts);
        // ln|·| is concave and monotone, so under a ridge only rounding can make a cost negative.
        if self == Self::Ridge { cost.max(0.0) } else { cost }
    }
}

impl Linkage for Glr {
    fn cost(&self, a: &Cluster, b: &Cluster) -> f64 {
        self.cost_given(self.score(&a.clone().join(b)), self.score(a) + self.score(b))
    }
}
