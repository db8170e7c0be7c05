use crate::Cluster;

/// The cost of merging two clusters, from their statistics alone.
///
/// Any closure of the right shape is a linkage. Costs may be negative, and may fall from one merge to the next.
///
/// ```
/// use affect_ahc_glr::{Agglomerative, Cluster, ndarray::array};
///
/// let centroid = |a: &Cluster, b: &Cluster| (a.mean()[0] - b.mean()[0]).abs();
/// let dendrogram = Agglomerative::new().linkage(centroid).dendrogram(&array![[0.0], [2.0], [9.0]])?;
/// assert_eq!(dendrogram.merges()[1].cost, 8.0);
/// # Ok::<(), affect_ahc_glr::Error>(())
/// ```
pub trait Linkage: Send + Sync {
    /// A finite cost, which must be the same each time that it is asked of the same two clusters.
    fn cost(&self, a: &Cluster, b: &Cluster) -> f64;
}

impl<F: Fn(&Cluster, &Cluster) -> f64 + Send + Sync> Linkage for F {
    fn cost(&self, a: &Cluster, b: &Cluster) -> f64 {
        self(a, b)
    }
}

/// Ward's linkage, on SciPy's scale: the square root of twice the rise in the sum of squares within clusters.
///
/// ```
/// use affect_ahc_glr::{Agglomerative, Ward, ndarray::array};
///
/// let dendrogram = Agglomerative::new().linkage(Ward).dendrogram(&array![[0.0, 0.0], [3.0, 4.0]])?;
/// assert_eq!(dendrogram.merges()[0].cost, 5.0);
/// # Ok::<(), affect_ahc_glr::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Ward;

impl Linkage for Ward {
    fn cost(&self, a: &Cluster, b: &Cluster) -> f64 {
        let squared_distance: f64 = a.mean().iter().zip(b.mean()).map(|(a, b)| (a - b).powi(2)).sum();
        let (m, n) = (a.size() as f64, b.size() as f64);
        (2.0 * m * n / (m + n) * squared_distance).sqrt()
    }
}
