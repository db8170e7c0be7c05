use affect_core::ModelFile;
use affect_core::ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// One step of a [`Dendrogram`].
///
/// Clusters are numbered as in SciPy: the leaves from 0, and then one more for each merge.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Merge {
    /// The older of the two clusters.
    pub left: usize,
    /// The newer of the two clusters.
    pub right: usize,
    /// The linkage's cost.
    pub cost: f64,
    /// The number of leaves in the merged cluster.
    pub size: usize,
}

/// Every merge, from the leaves to one cluster. A leaf is a row, or a group that the clustering started from.
///
/// ```
/// use affect_ahc_glr::{Agglomerative, ndarray::array};
///
/// let dendrogram = Agglomerative::new().ridge(0.1).dendrogram(&array![[0.0], [10.0], [30.0], [45.0]])?;
/// assert_eq!(dendrogram.cut(3)?, [0, 0, 1, 2]);
/// assert_eq!(dendrogram.cut(2)?, [0, 0, 0, 1]);
///
/// // The second merge joins leaf 2 and cluster 4 into three leaves, and costs less than the first.
/// let matrix = dendrogram.linkage_matrix().mapv(|cell| (cell * 100.0).round() / 100.0);
/// assert_eq!(matrix.row(0), array![0.0, 1.0, 5.53, 2.0]);
/// assert_eq!(matrix.row(1), array![2.0, 4.0, 5.50, 3.0]);
/// # Ok::<(), affect_ahc_glr::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dendrogram {
    pub(crate) merges: Vec<Merge>,
    pub(crate) leaf_of_row: Vec<usize>,
}

impl Dendrogram {
    /// The merges, in the order that they were made.
    pub fn merges(&self) -> &[Merge] {
        &self.merges
    }

    /// The number of leaves, which is one more than the number of merges.
    pub fn leaf_count(&self) -> usize {
        self.merges.len() + 1
    }

    /// The cluster of each row when exactly `count` clusters are left, numbered in order of their first rows.
    ///
    /// # Errors
    ///
    /// [`Error::Parameter`] unless `count` is from 1 to the [`leaf_count`](Self::leaf_count).
    pub fn cut(&self, count: usize) -> Result<Vec<usize>> {
        let leaves = self.leaf_count();
        check_count(count, leaves)?;
        let made = &self.merges[..leaves - count];
        let mut roots: Vec<usize> = (0..leaves + made.len()).collect();
        for (step, merge) in made.iter().enumerate().rev() {
            roots[merge.left] = roots[leaves + step];
            roots[merge.right] = roots[leaves + step];
        }
        let (mut labels, mut used) = (vec![None; roots.len()], 0);
        let label = |&leaf: &usize| {
            *labels[roots[leaf]].get_or_insert_with(|| {
                used += 1;
                used - 1
            })
        };
        Ok(self.leaf_of_row.iter().map(label).collect())
    }

    /// SciPy's linkage matrix: one row of `left`, `right`, height and `size` for each merge, in merge order.
    ///
    /// The heights are the costs. SciPy refuses a negative height, so if there are negative costs, as a prior gives,
    /// all are raised until the lowest is 0.
    ///
    /// # Cutting it in SciPy
    ///
    /// A merge can cost less than an earlier one, which is called an inversion. SciPy's `fcluster` and `cut_tree` go
    /// by height, so they then give other clusters than [`cut`](Self::cut), which goes by order. To get those of
    /// `cut`, make each merge's position its height:
    ///
    /// ```python
    /// by_order = matrix.copy()
    /// by_order[:, 2] = numpy.arange(len(matrix))
    /// labels = scipy.cluster.hierarchy.cut_tree(by_order, count).ravel()
    /// ```
    ///
    /// That gives one label for each leaf.
    pub fn linkage_matrix(&self) -> Array2<f64> {
        let lowest = self.merges.iter().map(|merge| merge.cost).fold(0.0, f64::min);
        let row = |merge: &Merge| [merge.left as f64, merge.right as f64, merge.cost - lowest, merge.size as f64];
        self.merges.iter().map(row).collect::<Vec<_>>().into()
    }
}

impl ModelFile for Dendrogram {
    const KIND: &'static str = "dendrogram";

    /// Checks that the merges make one tree, and that each leaf has a row.
    fn validate(&self) -> Result<()> {
        let leaves = self.leaf_count();
        let mut sizes = vec![Some(1); leaves];
        for (step, merge) in self.merges.iter().enumerate() {
            let mut take = |cluster: usize| sizes.get_mut(cluster)?.take();
            let size = take(merge.left).zip(take(merge.right)).map(|(left, right)| left + right);
            if size != Some(merge.size) || !merge.cost.is_finite() {
                return Err(Error::Invalid(format!("merge {step} does not follow from those before it")));
            }
            sizes.push(size);
        }
        let mut seen = self.leaf_of_row.clone();
        seen.sort_unstable();
        seen.dedup();
        if seen.into_iter().eq(0..leaves) { Ok(()) } else { Err(Error::Invalid("the rows and leaves differ".into())) }
    }
}

/// Fails unless `leaves` can make `count` clusters.
pub(crate) fn check_count(count: usize, leaves: usize) -> Result<()> {
    if (1..=leaves).contains(&count) {
        Ok(())
    } else {
        Err(Error::parameter("count", format!("between 1 and the number of leaves, {leaves}"), count))
    }
}
