//! Finding the cheapest pair of clusters, again and again, without a matrix of costs.
//!
//! The likelihood ratio is not reducible: a union can be closer to a third cluster than either part was. That rules
//! out the nearest-neighbour chain, so [`queue`] keeps a lazy heap instead. A [`Screen`] feeds it lower bounds.

mod exhaustive;
mod forest;
mod queue;
mod shortlist;

pub(crate) use forest::Forest;
pub(crate) use shortlist::Shortlist;

use crate::bounds::Bounds;
use crate::glr::Glr;
use crate::{Cluster, Context, InstructionSet, Linkage, Result};
use exhaustive::Exhaustive;
use queue::Patience;

/// An index of the live clusters, in pools, that can put a lower bound on the cost of merging with each.
pub(crate) trait Screen: Send + Sync {
    /// Adds a cluster, whose `id` is above all earlier ones.
    fn insert(&mut self, id: usize, cluster: &Cluster);

    fn remove(&mut self, id: usize);

    /// The pools that have members.
    fn pools(&self) -> impl Iterator<Item = usize>;

    /// Offers `shortlist` a bound for each member of `pool` that is older than `owner`, and returns how many pairs
    /// that took. A pair must get the same bound every time.
    fn scan(&self, forest: &Forest, owner: usize, pool: usize, shortlist: &mut Shortlist) -> Result<usize>;

    /// The true cost of a pair.
    fn cost(&self, forest: &Forest, older: usize, newer: usize) -> Result<f64>;
}

/// Merges `forest` into one tree under any linkage.
pub(crate) fn by_linkage(mut forest: Forest, linkage: &dyn Linkage, context: &Context<'_>) -> Result<Forest> {
    queue::merge(&mut forest, Exhaustive::new(linkage), Patience::Endless, context)?;
    Ok(forest)
}

/// Merges `forest` into one tree under the likelihood ratio.
pub(crate) fn by_glr(mut forest: Forest, glr: Glr, set: InstructionSet, context: &Context<'_>) -> Result<Forest> {
    forest.merge_duplicates(&glr);
    // Single precision is twice as fast, until ties or extreme scales leave its bounds too loose to rank the pairs.
    queue::merge(&mut forest, Bounds::<f32>::new(glr, set.level()), Patience::Limited, context)?;
    queue::merge(&mut forest, Bounds::<f64>::new(glr, set.level()), Patience::Endless, context)?;
    Ok(forest)
}

#[cfg(test)]
mod guard;
