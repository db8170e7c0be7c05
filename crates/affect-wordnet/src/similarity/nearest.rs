//! The words nearest to a word, by a best-first search down from its ancestors.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashSet;

use super::prepared::Climb;
use super::{Meaning, Similarity};
use crate::{Lemma, Synset};

impl Similarity {
    /// Every lemma with its [Jiang-Conrath distance](Self::jiang_conrath_distance) from `meaning`, the nearest first.
    ///
    /// The word itself and its synonyms lead, at distance 0. The search goes only as far as you take.
    pub fn nearest(&self, meaning: impl Meaning) -> Nearest<'_> {
        let mut nearest = Nearest {
            similarity: self,
            frontier: BinaryHeap::new(),
            visited: HashSet::default(),
            given: HashSet::default(),
            ready: Vec::new(),
        };
        for climb in self.prepare(meaning).climbs {
            nearest.frontier.push(Reverse(Visit::new(climb.ancestor, climb, 0.0)));
        }
        nearest
    }
}

/// The iterator of [`Similarity::nearest`].
#[derive(Clone, Debug)]
pub struct Nearest<'a> {
    similarity: &'a Similarity,
    frontier: BinaryHeap<Reverse<Visit>>,
    visited: HashSet<u32>,
    given: HashSet<Lemma<'a>>,
    /// The new lemmas of the synset visited last, in reverse.
    ready: Vec<(Lemma<'a>, f64)>,
}

/// A node below an ancestor of the word. Its numbers are kept as bits, which order as numbers do when none is negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Visit {
    distance: u64,
    node: u32,
    ancestor: u32,
    climb: u64,
}

impl Visit {
    fn new(node: u32, climb: Climb, descent: f64) -> Self {
        Self { distance: (climb.cost + descent).to_bits(), node, ancestor: climb.ancestor, climb: climb.cost.to_bits() }
    }
}

impl Nearest<'_> {
    fn visit(&mut self, visit: Visit) {
        let (taxonomy, content) = (self.similarity.taxonomy(), &self.similarity.content);
        let climb = Climb { ancestor: visit.ancestor, cost: f64::from_bits(visit.climb) };
        for &child in taxonomy.children(visit.node).iter().filter(|&&child| content.at(child).is_finite()) {
            self.frontier.push(Reverse(Visit::new(child, climb, content.at(child) - content.at(climb.ancestor))));
        }
        if visit.node != taxonomy.verb_root {
            let lemmas = Synset::new(self.similarity.wordnet(), visit.node).senses().map(|sense| sense.lemma());
            let new = lemmas.filter(|&lemma| self.given.insert(lemma));
            self.ready.extend(new.map(|lemma| (lemma, f64::from_bits(visit.distance))));
            self.ready.reverse();
        }
    }
}

impl<'a> Iterator for Nearest<'a> {
    type Item = (Lemma<'a>, f64);

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() {
            let Reverse(visit) = self.frontier.pop()?;
            if self.visited.insert(visit.node) {
                self.visit(visit);
            }
        }
        self.ready.pop()
    }
}
