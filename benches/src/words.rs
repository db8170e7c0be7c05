//! The plain way to find close words, for the index to be timed against.

use affect_wordnet::{Lemma, Pair, Similarity};

/// What [`Similarity::pairs_under`] finds, by preparing each word once and then comparing all pairs.
pub fn full_scan(similarity: &Similarity, words: &[Lemma<'_>], limit: f64) -> Vec<Pair> {
    let prepared: Vec<_> = words.iter().map(|word| similarity.prepare(word)).collect();
    let mut pairs = Vec::new();
    for (first, a) in prepared.iter().enumerate() {
        for (second, b) in prepared.iter().enumerate().skip(first + 1) {
            if let Some(distance) = a.distance(b).filter(|&distance| distance < limit) {
                pairs.push(Pair { first, second, distance });
            }
        }
    }
    pairs
}
