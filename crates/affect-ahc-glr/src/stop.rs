use crate::dendrogram::check_count;
use crate::{Covariance, Dendrogram, Error, Result, triangle};

/// Where [`Agglomerative::fit`](crate::Agglomerative::fit) stops merging. The default is `Bic(1.0)`.
///
/// ```
/// use affect_ahc_glr::{Agglomerative, Stop, ndarray::Array2};
///
/// // Two tight bunches of twenty points.
/// let points = Array2::from_shape_fn((40, 1), |(row, _)| (row % 2 * 100 + row / 2) as f64);
/// for stop in [Stop::Count(2), Stop::Cost(10.0), Stop::Bic(1.0)] {
///     assert_eq!(Agglomerative::new().stop(stop).fit(&points)?.labels()[..4], [0, 1, 0, 1]);
/// }
/// # Ok::<(), affect_ahc_glr::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Stop {
    /// At this many clusters.
    Count(usize),
    /// Before the first merge that costs more than this.
    Cost(f64),
    /// At the count with the best Bayesian information criterion, whose penalty has this weight.
    ///
    /// The likelihood is that of the rows under their clusters' Gaussians, and of the leaves falling into those
    /// clusters. Each parameter costs ½·ln(rows) times the weight, so a larger weight gives fewer clusters.
    /// Clusters that are narrow beside the ridge look alike; lower the ridge to tell many of them apart.
    Bic(f64),
}

impl Default for Stop {
    fn default() -> Self {
        Self::Bic(1.0)
    }
}

impl Stop {
    pub(crate) fn check(self, leaves: usize) -> Result<()> {
        match self {
            Self::Count(count) => check_count(count, leaves),
            Self::Cost(cost) if cost.is_nan() => Err(Error::parameter("stop", "a cost that is a number", cost)),
            Self::Cost(_) => Ok(()),
            Self::Bic(weight) => Error::check_positive("stop", weight),
        }
    }

    /// The number of clusters to leave.
    pub(crate) fn count(self, dendrogram: &Dendrogram, covariance: Covariance, width: usize) -> usize {
        let (merges, leaves) = (dendrogram.merges(), dendrogram.leaf_count());
        match self {
            Self::Count(count) => count,
            Self::Cost(cost) => leaves - merges.iter().take_while(|merge| merge.cost <= cost).count(),
            Self::Bic(weight) => {
                let spreads = match covariance {
                    Covariance::Full => triangle::cells(width),
                    Covariance::Diagonal => width,
                };
                // A cluster also has a mean, and a share of the leaves.
                let parameters = (spreads + width + 1) as f64;
                let penalty = weight * 0.5 * parameters * (dendrogram.leaf_of_row.len() as f64).ln();
                leaves - best_step(dendrogram, penalty)
            }
        }
    }
}

/// How many merges give the best criterion, if each cluster costs `penalty`.
fn best_step(dendrogram: &Dendrogram, penalty: f64) -> usize {
    let (merges, leaves) = (dendrogram.merges(), dendrogram.leaf_count());
    let size = |cluster: usize| cluster.checked_sub(leaves).map_or(1, |step| merges[step].size);
    let n_ln_n = |size: usize| size as f64 * (size as f64).ln();
    let (mut loss, mut least, mut best) = (0.0, 0.0, 0);
    for (step, merge) in merges.iter().enumerate() {
        // Without this term, halving any large Gaussian would pay.
        let assignment = n_ln_n(merge.size) - n_ln_n(size(merge.left)) - n_ln_n(size(merge.right));
        loss += merge.cost - assignment - penalty;
        if loss <= least {
            (least, best) = (loss, step + 1);
        }
    }
    best
}
