//! The training texts as numbered words and features.

use affect_core::{Context, Error, Result};
use foldhash::HashMap;

use super::lists::Lists;
use crate::features::{Block, FeatureBlock, Key, NewWord, Reader};
use crate::limits::MAX_FEATURES;
use crate::scoring::Weights;

/// A feature, and how the training texts use it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Usage {
    pub block: Block,
    pub key: Key,
    /// How many entries it has: one for each word of each text that gives it.
    pub count: usize,
    /// The sum of their squares.
    pub energy: f64,
}

/// A distinct word, and how many texts have it.
struct Word {
    key: Key,
    lemma: Key,
    count: usize,
}

/// Texts as lists of words, and words as lists of features, which is many times smaller than their product.
pub(super) struct Corpus {
    pub features: Vec<Usage>,
    /// For each block, the number of texts with a feature in it.
    pub coverage: [usize; Block::ALL.len()],
    words: Vec<Word>,
    word_features: Lists<u32>,
    text_words: Lists<u32>,
    text_features: Lists<(u32, f32)>,
    scales: Vec<f32>,
}

impl Corpus {
    pub fn read<B: FeatureBlock>(texts: &[&str], mut reader: Reader<'_, B>, context: &Context<'_>) -> Result<Self> {
        let mut corpus = Self {
            features: Vec::new(),
            coverage: Default::default(),
            words: Vec::new(),
            word_features: Lists::new(),
            text_words: Lists::new(),
            text_features: Lists::new(),
            scales: Vec::new(),
        };
        let mut numbers = HashMap::default();
        for (row, text) in texts.iter().enumerate() {
            if row % 1_024 == 0 {
                context.report("reading texts", row, texts.len())?;
            }
            let mut number = |block, key| {
                *numbers.entry(key).or_insert_with(|| {
                    corpus.features.push(Usage { block, key, count: 0, energy: 0.0 });
                    corpus.features.len() as u32 - 1
                })
            };
            let learn = |word: NewWord<'_>| {
                let (key, (lemma, features)) = (word.key, word.describe());
                corpus.word_features.push(features.iter().map(|&(block, key)| number(block, key)));
                corpus.words.push(Word { key, lemma, count: 0 });
                lemma
            };
            let reading = reader.read(text, learn).map_err(|error| Error::row(row, error))?;
            corpus.text_words.push(reading.words.iter().map(|&(word, _)| word));
            corpus.text_features.push(reading.features.iter().map(|f| (number(f.block, f.key), f.value)));
            corpus.scales.push(reading.scale);
            Error::check_at_most("distinct features in the training texts", MAX_FEATURES, corpus.features.len())?;
        }
        corpus.tally();
        Ok(corpus)
    }

    /// Has `weights` remember the `count` commonest words.
    pub fn teach_common_words(&self, count: usize, weights: &mut Weights) {
        let mut numbers = Vec::from_iter(0..self.words.len());
        numbers.sort_by_key(|&word| std::cmp::Reverse(self.words[word].count));
        numbers.truncate(count);
        numbers.sort_by_key(|&word| self.words[word].key);
        for word in numbers {
            let features = self.word_features.get(word).iter().map(|&feature| self.features[feature as usize]);
            weights.remember(self.words[word].key, self.words[word].lemma, features.map(|f| (f.block, f.key)));
        }
    }

    pub fn row_count(&self) -> usize {
        self.scales.len()
    }

    /// The (feature, value) entries of one text. A feature comes once for each of its words.
    pub fn entries(&self, row: usize) -> impl Iterator<Item = (u32, f32)> {
        let of_words = self.text_words.get(row).iter().flat_map(|&word| self.word_features.get(word as usize));
        of_words.map(move |&feature| (feature, self.scales[row])).chain(self.text_features.get(row).iter().copied())
    }

    /// Fills in the usage of each feature and the coverage of each block, visiting each distinct word's features once.
    fn tally(&mut self) {
        let bit = |features: &[Usage], feature: u32| 1_u16 << features[feature as usize].block as u16;
        let blocks_of = |word| self.word_features.get(word).iter().fold(0, |set, &f| set | bit(&self.features, f));
        let mut words: Vec<_> = (0..self.words.len()).map(|word| (blocks_of(word), 0.0)).collect();
        for (row, &scale) in self.scales.iter().enumerate() {
            let mut blocks = 0;
            for &word in self.text_words.get(row) {
                let (word_blocks, energy) = &mut words[word as usize];
                blocks |= *word_blocks;
                self.words[word as usize].count += 1;
                *energy += f64::from(scale).powi(2);
            }
            for &(feature, value) in self.text_features.get(row) {
                blocks |= bit(&self.features, feature);
                self.features[feature as usize].add(1, f64::from(value).powi(2));
            }
            self.coverage.iter_mut().enumerate().for_each(|(block, texts)| *texts += usize::from(blocks >> block & 1));
        }
        for (word, (_, energy)) in words.into_iter().enumerate() {
            let count = self.words[word].count;
            self.word_features.get(word).iter().for_each(|&feature| self.features[feature as usize].add(count, energy));
        }
    }
}

impl Usage {
    fn add(&mut self, count: usize, energy: f64) {
        self.count += count;
        self.energy += energy;
    }
}
