//! Merges overlapping sets of words, the most alike first.
//!
//! The newer of two sets owns their pair, and keeps its pairs sorted. A heap holds each owner's best. A pair's overlap
//! never changes, so the top of the heap is the best of all once both its sets are found alive.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;
use std::rc::Rc;

use affect_core::{Context, Result};

/// Merges the pair of `sets` with the highest overlap while that is above `beta`, and returns what is left, sorted.
///
/// Each set is sorted, and holds words below `word_count`. Of equal overlaps, the pair that sorts first goes first.
pub(super) fn merge(sets: Vec<Vec<u32>>, word_count: usize, beta: f64, context: &Context<'_>) -> Result<Vec<Vec<u32>>> {
    let mut state = Merger { beta, holders: vec![Vec::new(); word_count], ..Merger::default() };
    let total = 2 * sets.len();
    let mut steps = 0..;
    let mut step = || {
        steps
            .next()
            .filter(|done| done % 64 == 0)
            .map_or(Ok(()), |done| context.report("clustering words", done, total))
    };
    for words in sets {
        step()?;
        state.add(words.into());
    }
    while let Some(pair) = state.heap.pop() {
        if state.sets[pair.owner].is_some() && state.sets[pair.partner].is_some() {
            step()?;
            state.merge(&pair);
        }
        state.offer_next(pair.owner);
    }
    let mut sets: Vec<_> = state.sets.into_iter().flatten().map(|set| set.words.to_vec()).collect();
    sets.sort_unstable();
    Ok(sets)
}

/// Equation 3: the share of the smaller set that the other holds too.
fn overlap(shared: usize, a: &[u32], b: &[u32]) -> f64 {
    shared as f64 / a.len().min(b.len()) as f64
}

#[derive(Default)]
struct Merger {
    beta: f64,
    /// `None` once merged into another.
    sets: Vec<Option<Set>>,
    /// For each word, the sets that hold it, some of which may be gone.
    holders: Vec<Vec<usize>>,
    /// For each set, how many words it shares with the one being added; zero between additions.
    shared: Vec<usize>,
    heap: BinaryHeap<Pair>,
}

struct Set {
    words: Rc<[u32]>,
    /// The older sets that overlap it by more than `beta` and are not yet in the heap, the best last.
    partners: Vec<(f64, usize)>,
}

impl Merger {
    fn add(&mut self, words: Rc<[u32]>) {
        let (id, mut met) = (self.sets.len(), Vec::new());
        for &word in words.iter() {
            let holders = &mut self.holders[word as usize];
            holders.retain(|&holder| self.sets[holder].is_some());
            for &holder in holders.iter() {
                if self.shared[holder] == 0 {
                    met.push(holder);
                }
                self.shared[holder] += 1;
            }
            holders.push(id);
        }
        let words_of = |set: usize| self.sets[set].as_ref().map_or(&[][..], |set| &set.words);
        let mut partners: Vec<_> = met
            .into_iter()
            .map(|other| (overlap(std::mem::take(&mut self.shared[other]), &words, words_of(other)), other))
            .filter(|&(overlap, _)| overlap > self.beta)
            .collect();
        // With one set fixed, pairs sort as their other sets do.
        partners.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then_with(|| words_of(b.1).cmp(words_of(a.1))));
        self.sets.push(Some(Set { words, partners }));
        self.shared.push(0);
        self.offer_next(id);
    }

    /// Puts the best remaining pair of `owner` in the heap.
    fn offer_next(&mut self, owner: usize) {
        while let Some((overlap, partner)) = self.sets[owner].as_mut().and_then(|set| set.partners.pop()) {
            if let (Some(a), Some(b)) = (&self.sets[owner], &self.sets[partner]) {
                let mut words = [a.words.clone(), b.words.clone()];
                words.sort_unstable();
                return self.heap.push(Pair { overlap, words, owner, partner });
            }
        }
    }

    fn merge(&mut self, pair: &Pair) {
        if pair.overlap == 1.0 {
            // One set holds the other, so it stays as it is, with its pairs.
            let size = |id: &usize| self.sets[*id].as_ref().map(|set| set.words.len());
            let smaller = std::cmp::min_by_key(pair.owner, pair.partner, size);
            self.sets[smaller] = None;
        } else {
            (self.sets[pair.owner], self.sets[pair.partner]) = (None, None);
            let mut union = pair.words.concat();
            union.sort();
            union.dedup();
            self.add(union.into());
        }
    }
}

/// Two sets. The greatest pair is the one to merge first.
struct Pair {
    overlap: f64,
    /// Sorted.
    words: [Rc<[u32]>; 2],
    owner: usize,
    partner: usize,
}

impl Ord for Pair {
    fn cmp(&self, other: &Self) -> Ordering {
        self.overlap.total_cmp(&other.overlap).then_with(|| Reverse(&self.words).cmp(&Reverse(&other.words)))
    }
}

impl PartialOrd for Pair {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Pair {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Pair {}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    /// The paper's procedure, looking at every pair for every merge.
    fn plain_merge(mut sets: Vec<Vec<u32>>, beta: f64) -> Vec<Vec<u32>> {
        loop {
            sets.sort();
            let mut best = (beta, None);
            for (i, j) in (0..sets.len()).flat_map(|i| (i + 1..sets.len()).map(move |j| (i, j))) {
                let shared = sets[i].iter().filter(|word| sets[j].contains(word)).count();
                let overlap = shared as f64 / sets[i].len().min(sets[j].len()) as f64;
                if overlap > best.0 {
                    best = (overlap, Some((i, j)));
                }
            }
            let Some((i, j)) = best.1 else { return sets };
            let union: BTreeSet<u32> = sets.remove(j).into_iter().chain(sets.remove(i)).collect();
            sets.push(union.into_iter().collect());
        }
    }

    #[test]
    fn an_overlap_equal_to_beta_does_not_merge() {
        let sets = vec![vec![0, 1], vec![1, 2]];
        assert_eq!(merge(sets.clone(), 3, 0.5, &Context::new()).unwrap(), sets);
        assert_eq!(merge(sets, 3, 0.49, &Context::new()).unwrap(), [[0, 1, 2]]);
    }

    #[test]
    fn the_heap_merges_as_the_plain_procedure_does_through_ties_and_duplicates() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..1_000 {
            let (words, beta) = (random.u32(1..30), [0.0, 0.3, 0.5, 0.6, 0.7, 1.0][random.usize(..6)]);
            let mut set = || Vec::from_iter((0..random.u8(1..7)).map(|_| random.u32(..words)).collect::<BTreeSet<_>>());
            let sets: Vec<_> = (0..20).map(|_| set()).collect();
            assert_eq!(merge(sets.clone(), words as usize, beta, &Context::new()).unwrap(), plain_merge(sets, beta));
        }
    }
}
