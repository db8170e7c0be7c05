//! Lloyd's k-means from k-means++ starts, with no cluster left empty.

use affect_core::ndarray::{Array2, ArrayView1, ArrayView2, Axis, Zip};
use fastrand::Rng;

const MAX_STEPS: usize = 300;

/// Each point's cluster, and its squared distance from that cluster's centre.
pub(crate) struct Partition {
    clusters: Vec<usize>,
    distances: Vec<f64>,
}

impl Partition {
    /// Clusters `points`, which must number at least `count`.
    pub fn find(points: ArrayView2<'_, f64>, count: usize, rng: &mut Rng) -> Self {
        let mut partition = Self::around(points, &spread_centers(points, count, rng));
        for _ in 0..MAX_STEPS {
            let next = Self::around(points, &partition.centers(points, count));
            let settled = next.clusters == partition.clusters;
            partition = next;
            if settled {
                break;
            }
        }
        partition
    }

    /// The sum of the squared distances.
    pub fn inertia(&self) -> f64 {
        self.distances.iter().sum()
    }

    /// The member of `cluster` that is nearest its centre.
    pub fn most_central(&self, cluster: usize) -> Option<usize> {
        let members = (0..self.clusters.len()).filter(|&point| self.clusters[point] == cluster);
        // The two members of a pair are equally near, and rounding must not be what picks one.
        members
            .reduce(|best, next| if self.distances[next] < self.distances[best] * (1.0 - 1e-6) { next } else { best })
    }

    fn around(points: ArrayView2<'_, f64>, centers: &Array2<f64>) -> Self {
        let mut clusters = vec![0; points.nrows()];
        let mut distances = vec![f64::INFINITY; points.nrows()];
        for (cluster, center) in centers.outer_iter().enumerate() {
            for ((own, least), distance) in
                clusters.iter_mut().zip(&mut distances).zip(squared_distances(points, center))
            {
                *own = if distance < *least { cluster } else { *own };
                *least = least.min(distance);
            }
        }
        let mut sizes = vec![0; centers.nrows()];
        clusters.iter().for_each(|&cluster| sizes[cluster] += 1);
        for cluster in 0..centers.nrows() {
            let spare = (0..clusters.len()).filter(|&point| sizes[clusters[point]] > 1);
            if sizes[cluster] == 0
                && let Some(farthest) = spare.max_by(|&a, &b| distances[a].total_cmp(&distances[b]))
            {
                sizes[clusters[farthest]] -= 1;
                (clusters[farthest], distances[farthest], sizes[cluster]) = (cluster, 0.0, 1);
            }
        }
        Self { clusters, distances }
    }

    fn centers(&self, points: ArrayView2<'_, f64>, count: usize) -> Array2<f64> {
        let (mut sums, mut sizes) = (Array2::zeros((count, points.ncols())), Array2::<f64>::zeros((count, 1)));
        for (point, &cluster) in points.outer_iter().zip(&self.clusters) {
            sums.row_mut(cluster).scaled_add(1.0, &point);
            sizes[[cluster, 0]] += 1.0;
        }
        sums / sizes
    }
}

/// Draws each centre with a chance in proportion to its squared distance from the centres so far.
fn spread_centers(points: ArrayView2<'_, f64>, count: usize, rng: &mut Rng) -> Array2<f64> {
    let mut chosen = Vec::with_capacity(count);
    let mut chances = vec![1.0; points.nrows()];
    for turn in 0..count {
        let mut left = rng.f64() * chances.iter().sum::<f64>();
        let drawn = chances.iter().position(|chance| {
            left -= chance;
            left < 0.0
        });
        let center = drawn.unwrap_or(turn);
        for (chance, distance) in chances.iter_mut().zip(squared_distances(points, points.row(center))) {
            *chance = if turn == 0 { distance } else { chance.min(distance) };
        }
        chosen.push(center);
    }
    points.select(Axis(0), &chosen)
}

/// It goes column by column, which is quickest if they lie whole in memory.
fn squared_distances(points: ArrayView2<'_, f64>, center: ArrayView1<'_, f64>) -> Vec<f64> {
    let mut sums = vec![0.0; points.nrows()];
    for (column, middle) in points.columns().into_iter().zip(center) {
        Zip::from(&mut sums).and(column).for_each(|sum, value| *sum += (value - middle).powi(2));
    }
    sums
}
