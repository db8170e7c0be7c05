use super::Weights;
use super::table::{LANES, Sums};
use crate::features::{Key, NewWord};

/// When this many groups of sums are held, the words are forgotten, which bounds a thread's memory.
const MAX_GROUPS: usize = 1 << 18;

/// The summed weights of each word that a reader has numbered.
pub(super) struct WordScores<'a> {
    weights: &'a Weights,
    groups_a_word: usize,
    sums: Vec<[f32; LANES]>,
    known: Vec<bool>,
}

impl<'a> WordScores<'a> {
    pub fn new(weights: &'a Weights) -> Self {
        Self { weights, groups_a_word: weights.zeros().len(), sums: Vec::new(), known: Vec::new() }
    }

    /// Sums the weights of the next word, and returns its lemma.
    pub fn learn(&mut self, word: NewWord<'_>) -> Key {
        let start = self.sums.len();
        self.sums.resize(start + self.groups_a_word, [0.0; LANES]);
        let (lemma, known) = self.weights.add_word(word, &mut self.sums[start..]);
        self.known.push(known);
        lemma
    }

    /// Adds `scale` times the weights of `word` to `sums`. Returns whether the model knows the word.
    #[inline]
    pub fn add(&self, word: u32, scale: f32, sums: &mut Sums) -> bool {
        for (sums, weights) in sums.iter_mut().zip(&self.sums[word as usize * self.groups_a_word..]) {
            *sums = std::array::from_fn(|lane| sums[lane] + scale * weights[lane]);
        }
        self.known[word as usize]
    }

    pub fn is_full(&self) -> bool {
        self.sums.len() > MAX_GROUPS
    }
}
