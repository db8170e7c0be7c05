//! Finding the cheapest pair of clusters, again and again, without a matrix of costs.
//!
//! The likelihood ratio is not reducible: a union can be closer to a third cluster than either part was. That rules
//! out the nearest-neighbour chain, so [`queue`] keeps a lazy heap instead. A [`Screen`](crate::screen::Screen) feeds it lower bounds.

mod agenda;
mod entry;
mod exhaustive;
mod queue;

use crate::bounds::Bounds;
use crate::glr::Glr;
use crate::screen::Forest;
use crate::{Context, InstructionSet, Linkage, Result};
use exhaustive::Exhaustive;
use queue::Patience;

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
#[cfg(test)]
mod tests;
