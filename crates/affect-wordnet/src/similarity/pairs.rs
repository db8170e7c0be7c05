//! All pairs under a Jiang-Conrath distance, in time that follows the number found.

use super::{Meaning, Prepared, Similarity};

/// Two positions in a list of meanings, and the distance between them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pair {
    /// The lower position.
    pub first: usize,
    /// The higher position.
    pub second: usize,
    /// Their Jiang-Conrath distance.
    pub distance: f64,
}

impl Similarity {
    /// Every pair of `meanings` whose [Jiang-Conrath distance](Self::jiang_conrath_distance) is under `limit`,
    /// sorted by position.
    ///
    /// Pairs are found as the iterator advances, in time that follows their number and in memory that follows the
    /// number of meanings.
    pub fn pairs_under<M: Meaning>(&self, meanings: &[M], limit: f64) -> impl Iterator<Item = Pair> + use<M> {
        let mut climbs = Vec::new();
        for (word, meaning) in meanings.iter().enumerate() {
            for synset in self.ids(meaning) {
                self.climb(synset, |climb| {
                    if climb.cost < limit {
                        climbs.push(WordClimb { word, ancestor: climb.ancestor, cost: climb.cost });
                    }
                });
            }
        }
        Search::new(climbs, limit)
    }
}

impl Prepared {
    /// [`Similarity::pairs_under`] for meanings that are prepared already.
    pub fn pairs_under(meanings: &[Self], limit: f64) -> impl Iterator<Item = Pair> + use<> {
        let climbs = meanings.iter().enumerate().flat_map(|(word, meaning)| {
            meaning.climbs.iter().map(move |climb| WordClimb { word, ancestor: climb.ancestor, cost: climb.cost })
        });
        Search::new(climbs.filter(|climb| climb.cost < limit).collect(), limit)
    }
}

#[derive(Clone, Copy, Default)]
struct WordClimb {
    word: usize,
    ancestor: u32,
    cost: f64,
}

/// Each ancestor lists the words that reach it, cheapest first. A word walks the lists of its own ancestors until
/// the two climbs add up to the limit, so every word that it meets is a hit.
struct Search {
    limit: f64,
    /// Sorted by word; those from `walked` on are still to do.
    by_word: Vec<WordClimb>,
    walked: usize,
    /// The list of ancestor `a` is `starts[a]..starts[a + 1]`.
    by_ancestor: Vec<WordClimb>,
    starts: Vec<usize>,
    /// The pairs of the word walked last that are still to give, in reverse.
    found: Vec<Pair>,
}

impl Search {
    fn new(by_word: Vec<WordClimb>, limit: f64) -> Self {
        let last = by_word.iter().map(|climb| climb.ancestor as usize).max().unwrap_or(0);
        let mut starts = vec![0; last + 2];
        by_word.iter().for_each(|climb| starts[climb.ancestor as usize] += 1);
        (1..starts.len()).for_each(|ancestor| starts[ancestor] += starts[ancestor - 1]);
        let mut by_ancestor = vec![WordClimb::default(); by_word.len()];
        for climb in &by_word {
            starts[climb.ancestor as usize] -= 1;
            by_ancestor[starts[climb.ancestor as usize]] = *climb;
        }
        for list in by_ancestor.chunk_by_mut(|a, b| a.ancestor == b.ancestor) {
            list.sort_unstable_by(|a, b| a.cost.total_cmp(&b.cost));
        }
        Self { limit, by_word, walked: 0, by_ancestor, starts, found: Vec::new() }
    }

    /// Finds the pairs of the next word with later ones, if a word is left.
    fn walk(&mut self) -> Option<()> {
        let climbs = self.by_word[self.walked..].chunk_by(|a, b| a.word == b.word).next()?;
        self.walked += climbs.len();
        for own in climbs {
            let list = self.starts[own.ancestor as usize]..self.starts[own.ancestor as usize + 1];
            let pairs = self.by_ancestor[list].iter().map(|other| Pair {
                first: own.word,
                second: other.word,
                distance: own.cost + other.cost,
            });
            self.found
                .extend(pairs.take_while(|pair| pair.distance < self.limit).filter(|pair| pair.second > own.word));
        }
        self.found.sort_unstable_by(|a, b| b.second.cmp(&a.second).then(a.distance.total_cmp(&b.distance)));
        self.found.dedup_by_key(|pair| pair.second);
        Some(())
    }
}

impl Iterator for Search {
    type Item = Pair;

    fn next(&mut self) -> Option<Pair> {
        while self.found.is_empty() {
            self.walk()?;
        }
        self.found.pop()
    }
}
