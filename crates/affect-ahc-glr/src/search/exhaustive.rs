use std::collections::BTreeSet;

use crate::screen::{Forest, Page, Screen, Shortlist};
use crate::{Cluster, Error, Linkage, Result};

/// The plain screen: one pool, and each bound is the linkage's own cost.
pub(super) struct Exhaustive<'a> {
    linkage: &'a dyn Linkage,
    members: BTreeSet<usize>,
}

impl<'a> Exhaustive<'a> {
    pub(super) fn new(linkage: &'a dyn Linkage) -> Self {
        Self { linkage, members: BTreeSet::new() }
    }

    fn checked_cost(&self, forest: &Forest, older: usize, newer: usize) -> Result<f64> {
        match self.linkage.cost(&forest[older], &forest[newer]) {
            cost if cost.is_finite() => Ok(cost),
            cost => Err(Error::Invalid(format!("the linkage gave the cost {cost} for clusters {older} and {newer}"))),
        }
    }
}

impl Screen for Exhaustive<'_> {
    type Scratch = ();

    fn insert(&mut self, id: usize, _: &Cluster) {
        self.members.insert(id);
    }

    fn replace(&mut self, [older, newer]: [usize; 2], id: usize, _: &Cluster) {
        self.members.remove(&older);
        self.members.remove(&newer);
        self.members.insert(id);
    }

    fn pool_count(&self) -> usize {
        1
    }

    fn has_members(&self, _: usize) -> bool {
        !self.members.is_empty()
    }

    fn first_page(&self, _: usize) -> Page {
        Page::first(8)
    }

    fn scan(&self, forest: &Forest, owner: usize, _: usize, shortlist: &mut Shortlist, (): &mut ()) -> Result<usize> {
        self.members.range(..owner).try_fold(0, |pairs, &partner| {
            shortlist.offer(self.checked_cost(forest, partner, owner)?, partner);
            Ok(pairs + 1)
        })
    }

    fn cost(&mut self, forest: &Forest, older: usize, newer: usize) -> Result<f64> {
        self.checked_cost(forest, older, newer)
    }
}
