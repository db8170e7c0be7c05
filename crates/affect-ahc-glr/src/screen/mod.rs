//! What the search asks of a source of lower bounds, and the two things that pass between them.

mod forest;
mod shortlist;

pub(crate) use forest::Forest;
pub(crate) use shortlist::{Candidate, Page, Shortlist, from_sortable, sortable};

use crate::{Cluster, Result};

/// An index of the live clusters, in pools, that can put a lower bound on the cost of merging with each.
pub(crate) trait Screen: Send + Sync {
    /// Memory that one scan leaves to the next.
    type Scratch: Default + Send;

    /// Adds a cluster, whose `id` is above all earlier ones.
    fn insert(&mut self, id: usize, cluster: &Cluster);

    /// Replaces the two `parts`, older first, by their union, whose `id` is above all earlier ones.
    fn replace(&mut self, parts: [usize; 2], id: usize, union: &Cluster);

    /// How many pools there have been. They are numbered from 0.
    fn pool_count(&self) -> usize;

    fn has_members(&self, pool: usize) -> bool;

    /// Where the first scan of `pool` starts. The dearer a scan, the longer a page is worth keeping.
    fn first_page(&self, pool: usize) -> Page;

    /// Offers `shortlist` a bound for each member of `pool` that is older than `owner`, and returns how many pairs
    /// that took. A pair must get the same bound every time.
    fn scan(
        &self,
        forest: &Forest,
        owner: usize,
        pool: usize,
        shortlist: &mut Shortlist,
        scratch: &mut Self::Scratch,
    ) -> Result<usize>;

    /// The true cost of a pair.
    fn cost(&mut self, forest: &Forest, older: usize, newer: usize) -> Result<f64>;
}
