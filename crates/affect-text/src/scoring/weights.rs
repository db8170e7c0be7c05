use std::fmt;

use affect_core::limits::MAX_CLASSES;
use affect_core::ndarray::{Array2, ArrayView2, Axis};
use affect_core::{Error, Result};
use serde::{Deserialize, Serialize};

use super::USABLE;
use super::table::{LANES, Sums, Table};
use crate::features::{Block, Key, NewWord};

/// The largest weight of an output, in steps. The model file holds any number up to it in two bytes.
const MAX_STEPS: f32 = 8_191.0;

/// The weight of each feature for each output, as a whole number of that output's steps.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Weights {
    steps: Vec<f64>,
    features: Table<i16>,
    /// The sums over the features of common words, which spare most words of a text a look into WordNet.
    words: Table<i32>,
    /// The lemma of each of those words.
    lemmas: Vec<Key>,
}

impl Weights {
    /// Rounds `weights`, features by outputs, and leaves out the features that then weigh nothing.
    pub fn new(keys: impl IntoIterator<Item = Key>, weights: ArrayView2<'_, f32>) -> Self {
        let largest = weights.fold_axis(Axis(0), f32::MIN_POSITIVE, |largest, weight| largest.max(weight.abs()));
        let (mut features, mut row) = (Table::new(), Vec::new());
        let mut sorted = Vec::from_iter(keys.into_iter().zip(0..));
        sorted.sort_unstable();
        for (key, feature) in sorted {
            let weights = weights.row(feature);
            row.clear();
            row.extend(
                weights.iter().zip(&largest).map(|(weight, largest)| (weight / largest * MAX_STEPS).round() as i16),
            );
            if row.iter().any(|&steps| steps != 0) {
                features.push(key, &row);
            }
        }
        let steps = largest.iter().map(|&largest| f64::from(largest) / f64::from(MAX_STEPS)).collect();
        Self { steps, features, words: Table::new(), lemmas: Vec::new() }
    }

    /// Keeps the sum of a word's features, if the word is known. This changes no score. Words must come in order.
    pub fn remember(&mut self, word: Key, lemma: Key, features: impl IntoIterator<Item = (Block, Key)>) {
        let mut sums = self.zeros();
        if self.add_features(features, &mut sums) {
            self.words.push(word, &Vec::from_iter(sums.as_flattened().iter().map(|&sum| sum as i32)));
            self.lemmas.push(lemma);
        }
    }

    /// The keys of the features, and their weights by outputs.
    pub(super) fn of_features(&self) -> (&[Key], Array2<f64>) {
        let (keys, cells) = self.features.contents();
        let width = self.steps.len().next_multiple_of(LANES);
        let weight = |(row, output): (usize, usize)| f64::from(cells[row * width + output]) * self.steps[output];
        (keys, Array2::from_shape_fn((keys.len(), self.steps.len()), weight))
    }

    /// Multiplies every score by `factor`.
    #[cfg(feature = "bundled")]
    pub fn multiply(&mut self, factor: f64) {
        for step in &mut self.steps {
            *step *= factor;
        }
    }

    pub(super) fn zeros(&self) -> Vec<[f32; LANES]> {
        vec![[0.0; LANES]; self.steps.len().div_ceil(LANES)]
    }

    /// The score of each output that `sums` stand for.
    pub(super) fn scores(&self, sums: &Sums) -> impl Iterator<Item = f64> {
        sums.as_flattened().iter().zip(&self.steps).map(|(&sum, step)| f64::from(sum) * step)
    }

    /// Starts to load the weights of features that are about to be added.
    #[inline]
    pub(super) fn warm(&self, keys: impl Iterator<Item = Key>) {
        self.features.warm(keys, self.steps.len().div_ceil(LANES));
    }

    /// Adds `value` times the weights of one feature to `sums`. Returns whether the feature is known.
    #[inline]
    pub(super) fn add_feature(&self, key: Key, value: f32, sums: &mut Sums) -> bool {
        self.features.add(key, value, sums).is_some()
    }

    /// Adds the weights of all features of `word` to `sums`. Returns its lemma, and whether it is known.
    pub(super) fn add_word(&self, word: NewWord<'_>, sums: &mut Sums) -> (Key, bool) {
        if let Some(row) = self.words.add(word.key, 1.0, sums) {
            return (self.lemmas[row], true);
        }
        let (lemma, features) = word.describe();
        self.warm(features.iter().map(|&(_, key)| key));
        (lemma, self.add_features(features.iter().copied(), sums))
    }

    /// Any string shares a few runs of characters with the training texts, so those alone make a word known only if
    /// most of them are.
    fn add_features(&self, features: impl IntoIterator<Item = (Block, Key)>, sums: &mut Sums) -> bool {
        let (mut known, mut lead_of_known_runs) = (false, 0);
        for (block, key) in features {
            let found = self.add_feature(key, 1.0, sums);
            match block {
                Block::Characters => lead_of_known_runs += if found { 1 } else { -1 },
                _ => known |= found,
            }
        }
        known || lead_of_known_runs > 0
    }

    pub fn validate(&self, outputs: usize) -> Result<()> {
        Error::check_at_least("outputs", 1, outputs)?;
        Error::check_at_most("outputs", MAX_CLASSES, outputs)?;
        Error::check_count("weight steps", outputs, self.steps.len())?;
        Error::check_within("weight steps", USABLE, &self.steps)?;
        Error::check_count("lemmas", self.words.len(), self.lemmas.len())?;
        self.features.validate(outputs)?;
        self.words.validate(outputs)
    }
}

impl fmt::Debug for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Weights").field("features", &self.features).field("words", &self.words).finish_non_exhaustive()
    }
}
