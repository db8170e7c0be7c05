use std::ops::Index;

use crate::{Cluster, Linkage, Merge};

/// The clusters so far, by their number in the dendrogram, and the merges that made them.
pub(crate) struct Forest {
    /// `None` once merged into another, and for the root.
    clusters: Vec<Option<Cluster>>,
    /// Whether each is not yet merged. This is asked far more often, and stays in cache.
    live: Vec<bool>,
    leaves: usize,
    pub(crate) merges: Vec<Merge>,
    pub(crate) work: Work,
}

/// How many pairs the search has looked at.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Work {
    /// Those given a lower bound.
    pub(crate) bounds: u64,
    /// Those given their true cost.
    pub(crate) costs: usize,
}

impl Forest {
    pub(crate) fn new(leaves: Vec<Cluster>) -> Self {
        let (count, mut clusters) = (leaves.len(), Vec::with_capacity(2 * leaves.len()));
        clusters.extend(leaves.into_iter().map(Some));
        Self {
            clusters,
            live: vec![true; count],
            leaves: count,
            merges: Vec::with_capacity(count),
            work: Work::default(),
        }
    }

    pub(crate) fn leaf_count(&self) -> usize {
        self.leaves
    }

    pub(crate) fn live_count(&self) -> usize {
        self.leaves - self.merges.len()
    }

    pub(crate) fn is_live(&self, id: usize) -> bool {
        self.live[id]
    }

    /// The clusters that are not yet merged, oldest first.
    pub(crate) fn live(&self) -> impl Iterator<Item = (usize, &Cluster)> {
        self.clusters.iter().enumerate().filter_map(|(id, cluster)| Some((id, cluster.as_ref()?)))
    }

    /// Replaces two live clusters by their union, and returns its number.
    pub(crate) fn merge(&mut self, left: usize, right: usize, cost: f64) -> usize {
        let size = |id: usize| id.checked_sub(self.leaves).map_or(1, |step| self.merges[step].size);
        self.merges.push(Merge { left, right, cost, size: size(left) + size(right) });
        (self.live[left], self.live[right]) = (false, false);
        self.live.push(true);
        let [left, right] = [left, right].map(|id| self.clusters[id].take().expect("only live clusters merge"));
        // Nothing is asked of the root, whose scatter is the dearest to add up.
        self.clusters.push((self.live_count() > 1).then(|| left.join(&right)));
        self.clusters.len() - 1
    }

    /// Merges identical single rows, whose ties would otherwise have to be settled pair by pair.
    pub(crate) fn merge_duplicates(&mut self, linkage: &dyn Linkage) {
        let mut points: Vec<usize> = self.live().filter(|(_, cluster)| cluster.size == 1).map(|(id, _)| id).collect();
        points.sort_by(|&a, &b| self[a].mean.partial_cmp(&self[b].mean).expect("the values are finite"));
        let mut runs: Vec<&[usize]> =
            points.chunk_by(|&a, &b| self[a].mean == self[b].mean).filter(|run| run.len() > 1).collect();
        runs.sort_unstable();
        for run in runs {
            run.iter().copied().reduce(|union, point| {
                let (left, right) = (union.min(point), union.max(point));
                self.merge(left, right, linkage.cost(&self[left], &self[right]))
            });
        }
    }
}

impl Index<usize> for Forest {
    type Output = Cluster;

    fn index(&self, id: usize) -> &Cluster {
        self.clusters[id].as_ref().expect("only live clusters are looked up")
    }
}
