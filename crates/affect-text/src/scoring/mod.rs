//! The linear model that every kind of text model is built on.

mod cues;
mod encoded;
mod table;
mod weights;
mod words;

use std::ops::RangeInclusive;

use affect_core::limits::MAX_DENSE_CELLS;
use affect_core::ndarray::Array2;
use affect_core::{Error, Result};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Settings;
use crate::features::{Block, Dictionary, Feature, FeatureBlock, Kind, Reader};
pub use cues::Cue;
pub(crate) use encoded::EncoderWeights;
use table::Sums;
pub(crate) use weights::Weights;
use words::WordScores;

/// The numbers that a loaded model may hold. Within them, no sum that scoring makes can overflow.
pub(crate) const USABLE: RangeInclusive<f64> = -1e16..=1e16;

/// Fewer texts are not worth another thread, which must describe the common words all over again.
const MIN_TEXTS_A_THREAD: usize = 512;

/// A text's score for each output: a bias, plus the weights of its features.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Scorer<B> {
    pub settings: Settings,
    pub dictionary: Dictionary,
    pub weights: Weights,
    pub biases: Vec<f64>,
    pub encoder: Option<EncoderWeights>,
    /// What brings the values of the user's block to the size of the others, so that one step suits all weights.
    pub custom_scale: f32,
    pub custom: B,
}

/// The scores of some texts.
pub(crate) struct Scores {
    /// Texts by outputs.
    pub values: Array2<f64>,
    /// Whether the model knows anything in each text.
    pub evidence: Vec<bool>,
}

impl<B: FeatureBlock> Scorer<B> {
    pub fn score<S: AsRef<str>>(&self, texts: &[S]) -> Result<Scores> {
        self.score_texts(&texts.iter().map(S::as_ref).collect::<Vec<_>>())
    }

    fn score_texts(&self, texts: &[&str]) -> Result<Scores> {
        let outputs = self.biases.len();
        Error::check_at_most("scores in one batch", MAX_DENSE_CELLS, texts.len().saturating_mul(outputs))?;
        let (mut values, mut evidence) = (vec![0.0; texts.len() * outputs], vec![false; texts.len()]);
        if texts.len() <= MIN_TEXTS_A_THREAD {
            self.score_run(0, texts, &mut values, &mut evidence)?;
        } else {
            let share = texts.len().div_ceil(rayon::current_num_threads()).max(MIN_TEXTS_A_THREAD);
            let runs =
                (texts.par_chunks(share), values.par_chunks_mut(share * outputs), evidence.par_chunks_mut(share));
            let score = |(run, (texts, values, evidence))| self.score_run(run * share, texts, values, evidence);
            // Collecting first makes the error that of the earliest row, whichever thread meets one first.
            runs.into_par_iter().enumerate().map(score).collect::<Vec<_>>().into_iter().collect::<Result<()>>()?;
        }
        let mut values = Array2::from_shape_vec((texts.len(), outputs), values).expect("each text has every output");
        if let Some(encoder) = &self.encoder {
            encoder.add(texts, &mut values)?;
        }
        Ok(Scores { values, evidence })
    }

    /// Scores `texts`, which start at `first_row` of the batch, on this thread.
    fn score_run(&self, first_row: usize, texts: &[&str], values: &mut [f64], evidence: &mut [bool]) -> Result<()> {
        let (mut reader, mut words) = self.start_reading();
        let mut sums = self.weights.zeros();
        for (index, (text, values)) in texts.iter().zip(values.chunks_exact_mut(self.biases.len())).enumerate() {
            if words.is_full() {
                (reader, words) = self.start_reading();
            }
            let reading = reader.read(text, |word| words.learn(word)).map_err(|e| Error::row(first_row + index, e))?;
            self.weights.warm(reading.features.iter().map(|feature| feature.key));
            sums.as_flattened_mut().fill(0.0);
            let (mut has_words, mut knows_word, mut knows_mark) = (false, false, false);
            for &(word, token) in &reading.words {
                let known = words.add(word, reading.scale, &mut sums) || self.encoder.is_some();
                if reading.tokens()[token].kind == Kind::Mark {
                    knows_mark |= known;
                } else {
                    (has_words, knows_word) = (true, knows_word || known);
                }
            }
            for feature in &reading.features {
                knows_word |= self.add(feature, &mut sums) && feature.block == Block::Custom;
            }
            // A full stop says nothing about a sentence in an unknown language, but "?!" alone does say something.
            evidence[index] = knows_word || (knows_mark && !has_words);
            for (value, (score, bias)) in values.iter_mut().zip(self.weights.scores(&sums).zip(&self.biases)) {
                *value = score + bias;
            }
        }
        Ok(())
    }

    fn start_reading(&self) -> (Reader<'_, B>, WordScores<'_>) {
        (Reader::new(&self.dictionary, &self.settings, &self.custom), WordScores::new(&self.weights))
    }

    #[inline]
    fn add(&self, feature: &Feature, sums: &mut Sums) -> bool {
        let scale = if feature.block == Block::Custom { self.custom_scale } else { 1.0 };
        self.weights.add_feature(feature.key, feature.value * scale, sums)
    }
}

impl<B> Scorer<B> {
    pub fn validate(&self, outputs: usize) -> Result<()> {
        self.settings.validate()?;
        self.weights.validate(outputs)?;
        Error::check_count("biases", outputs, self.biases.len())?;
        Error::check_within("biases", USABLE, &self.biases)?;
        Error::check_within("scales of the feature block", USABLE, [&self.custom_scale])?;
        self.encoder.as_ref().map_or(Ok(()), EncoderWeights::validate)
    }
}

/// The methods of a model that has the field `scorer`.
macro_rules! scorer_methods {
    () => {
        /// The C and the block weights that the model was trained with.
        pub fn settings(&self) -> crate::Settings {
            self.scorer.settings
        }

        /// Opens the model's encoder now, if it has one, so that a download reports to `context` and a missing
        /// encoder shows at start-up. Otherwise the first text opens it.
        pub fn open_encoder(&self, context: &Context<'_>) -> Result<()> {
            self.scorer.encoder.iter().try_for_each(|encoder| encoder.open(context).map(drop))
        }

        /// Makes the model use `encoder`, such as a copy in another folder. It must have the weights that the model
        /// was trained with. A model that has no use for an encoder stays as it is.
        #[cfg(feature = "encoders")]
        pub fn with_encoder(mut self, encoder: crate::Encoder) -> Result<Self> {
            if let Some(weights) = &mut self.scorer.encoder {
                weights.replace(encoder)?;
            }
            Ok(self)
        }
    };
}

pub(crate) use scorer_methods;
