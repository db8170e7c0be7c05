//! Jiang-Conrath distance as two climbs to a shared ancestor.
//!
//! A climb from a synset to its ancestor costs the information content that it loses, and a word's climb is the
//! cheapest of its senses'. The distance between two words is the least sum of their climbs to one ancestor.

use std::borrow::Cow;

use super::{Meaning, Similarity};
use crate::taxonomy::shared;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Climb {
    pub(super) ancestor: u32,
    pub(super) cost: f64,
}

/// A word or synset that is ready for many Jiang-Conrath distances. [`Similarity::prepare`] makes it.
#[derive(Clone, Debug, PartialEq)]
pub struct Prepared {
    /// One for each ancestor, sorted by it.
    pub(super) climbs: Box<[Climb]>,
}

impl Prepared {
    /// The [Jiang-Conrath distance](Similarity::jiang_conrath_distance) to `other`, which the same [`Similarity`]
    /// must have prepared.
    pub fn distance(&self, other: &Self) -> Option<f64> {
        shared(&self.climbs, &other.climbs, |climb| climb.ancestor).map(|(a, b)| a.cost + b.cost).reduce(f64::min)
    }
}

impl Similarity {
    /// Looks `meaning` up once, for a word that will be compared often.
    pub fn prepare(&self, meaning: impl Meaning) -> Prepared {
        let synsets = self.ids(&meaning);
        let mut climbs =
            Vec::with_capacity(synsets.iter().map(|&synset| self.taxonomy().ancestors(synset).len()).sum());
        synsets.iter().for_each(|&synset| self.climb(synset, |climb| climbs.push(climb)));
        climbs.sort_unstable_by_key(|climb| (climb.ancestor, climb.cost.to_bits()));
        climbs.dedup_by_key(|climb| climb.ancestor);
        Prepared { climbs: climbs.into() }
    }

    /// Visits the climb to each ancestor of `synset`. A synset with no count reaches only itself.
    #[inline]
    pub(super) fn climb(&self, synset: u32, mut visit: impl FnMut(Climb)) {
        let own = self.content.at(synset);
        if own.is_finite() {
            for ancestor in self.taxonomy().ancestors(synset) {
                visit(Climb { ancestor: ancestor.node(), cost: own - self.content.at(ancestor.node()) });
            }
        } else {
            visit(Climb { ancestor: synset, cost: 0.0 });
        }
    }

    /// `meaning` prepared, from the memo if it is a word.
    pub(super) fn recall(&self, meaning: &impl Meaning) -> Cow<'_, Prepared> {
        match meaning.spelling() {
            Some(spelling) => self.memo.get(spelling, || self.prepare(meaning)),
            None => Cow::Owned(self.prepare(meaning)),
        }
    }
}
