//! The linear model that every kind of text model is built on.

mod borrowed;
mod cues;
mod encoded;
mod occlusion;
mod table;
mod weights;
mod words;

use std::ops::RangeInclusive;

use affect_core::limits::MAX_DENSE_CELLS;
use affect_core::ndarray::Array2;
use affect_core::{Context, Counter, Error, Result};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Settings;
use crate::features::{Block, Dictionary, Feature, FeatureBlock, Kind, Reader, Reading};
pub(crate) use borrowed::{Borrowed, Linear};
pub use cues::Cue;
pub(crate) use encoded::EncoderWeights;
use table::Sums;
pub(crate) use weights::Weights;
use words::WordScores;

/// The numbers that a loaded model may hold. Within them, no sum that scoring makes can overflow.
pub(crate) const USABLE: RangeInclusive<f64> = -1e16..=1e16;

/// Fewer texts are not worth another thread, which must describe the common words all over again.
const MIN_TEXTS_A_THREAD: usize = 512;

/// How many texts a thread scores between two reports of progress.
const TEXTS_A_REPORT: usize = 1_024;

/// A text's score for each output: a bias, plus the weights of its features.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Scorer<B> {
    #[serde(with = "crate::settings::by_name")]
    pub settings: Settings,
    pub dictionary: Dictionary,
    pub weights: Weights,
    pub biases: Vec<f64>,
    pub encoder: Option<EncoderWeights>,
    /// What brings the values of the user's block to the size of the others, so that one step suits all weights.
    pub custom_scale: f32,
    /// The name of the user's block, unless the model is from before names were saved.
    pub custom_name: Option<String>,
    pub custom: B,
}

/// The scores of some texts.
pub(crate) struct Scores {
    /// Texts by outputs.
    pub values: Array2<f64>,
    /// Whether the model knows anything in each text, if it could be read.
    pub evidence: Vec<Result<bool>>,
}

impl<B: FeatureBlock> Scorer<B> {
    pub fn score<S: AsRef<str>>(&self, texts: &[S], context: &Context<'_>) -> Result<Scores> {
        let mut texts = Vec::from_iter(texts.iter().map(S::as_ref));
        let mut scores = self.score_words(&texts, context)?;
        if let Some(encoder) = &self.encoder {
            for (text, _) in texts.iter_mut().zip(&scores.evidence).filter(|(_, read)| read.is_err()) {
                *text = "";
            }
            encoder.add(&texts, &mut scores.values, context)?;
        }
        Ok(scores)
    }

    /// The scores of `texts` that can all be read, given their features from this scorer's encoder.
    pub fn score_encoded(&self, texts: &[&str], encoded: &Array2<f32>, context: &Context<'_>) -> Result<Array2<f64>> {
        let mut scores = self.score_words(texts, context)?.values;
        if let Some(encoder) = &self.encoder {
            scores += &encoded.mapv(f64::from).dot(&encoder.matrix(self.biases.len()));
        }
        Ok(scores)
    }

    /// The scores without the encoder's share.
    fn score_words(&self, texts: &[&str], context: &Context<'_>) -> Result<Scores> {
        let outputs = self.biases.len();
        Error::check_at_most("scores in one batch", MAX_DENSE_CELLS, texts.len().saturating_mul(outputs))?;
        let counter = context.counter("reading texts", texts.len());
        let mut values = vec![0.0; texts.len() * outputs];
        let evidence = if texts.len() <= MIN_TEXTS_A_THREAD {
            self.score_run(texts, &mut values, &counter)?
        } else {
            let share = texts.len().div_ceil(rayon::current_num_threads()).max(MIN_TEXTS_A_THREAD);
            let runs = texts.par_chunks(share).zip(values.par_chunks_mut(share * outputs));
            let runs = runs.map(|(texts, values)| self.score_run(texts, values, &counter));
            runs.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect()
        };
        let values = Array2::from_shape_vec((texts.len(), outputs), values).expect("each text has every output");
        Ok(Scores { values, evidence })
    }

    /// Sets `values` to the scores of `texts`, on this thread, and returns their evidence.
    fn score_run(&self, texts: &[&str], values: &mut [f64], counter: &Counter<'_>) -> Result<Vec<Result<bool>>> {
        let (mut reader, mut words) = self.start_reading();
        let mut sums = self.weights.zeros();
        let mut evidence = Vec::with_capacity(texts.len());
        for (text, values) in texts.iter().zip(values.chunks_exact_mut(self.biases.len())) {
            if words.is_full() {
                (reader, words) = self.start_reading();
            }
            sums.as_flattened_mut().fill(0.0);
            let reading = reader.read(text, |word| words.learn(word));
            evidence.push(reading.map(|reading| self.sum(reading, &words, &mut sums)));
            for (value, (score, bias)) in values.iter_mut().zip(self.weights.scores(&sums).zip(&self.biases)) {
                *value = score + bias;
            }
            if evidence.len() % TEXTS_A_REPORT == 0 {
                counter.add(TEXTS_A_REPORT)?;
            }
        }
        counter.add(texts.len() % TEXTS_A_REPORT)?;
        Ok(evidence)
    }

    /// Adds the weights of a text to `sums`, and returns whether the model knows anything in it.
    #[inline]
    fn sum(&self, reading: &Reading<'_>, words: &WordScores<'_>, sums: &mut Sums) -> bool {
        self.weights.warm(reading.features.iter().map(|feature| feature.key));
        let knows_any_word = self.encoder.as_ref().is_some_and(EncoderWeights::knows_any_word);
        let mut has_words = false;
        let mut knows_word = false;
        let mut knows_mark = false;
        for &(word, token) in &reading.words {
            let known = words.add(word, reading.scale, sums) || knows_any_word;
            if reading.tokens()[token].kind == Kind::Mark {
                knows_mark |= known;
            } else {
                has_words = true;
                knows_word |= known;
            }
        }
        for feature in &reading.features {
            knows_word |= self.add(feature, sums) && feature.block == Block::Custom;
        }
        // A full stop says nothing about a sentence in an unknown language, but "?!" alone does say something.
        knows_word || (knows_mark && !has_words)
    }

    fn start_reading(&self) -> (Reader<'_, B>, WordScores<'_>) {
        (Reader::new(&self.dictionary, &self.settings, &self.custom), WordScores::new(&self.weights))
    }

    #[inline]
    fn add(&self, feature: &Feature, sums: &mut Sums) -> bool {
        let scale = if feature.block == Block::Custom { self.custom_scale } else { 1.0 };
        self.weights.add_feature(feature.key, feature.value * scale, sums)
    }

    fn check_block(&self) -> Result<()> {
        let given = self.custom.name();
        let is_own = self.custom_name.as_ref().map_or(given != ().name(), |name| name == given);
        if is_own || !self.settings.uses(Block::Custom) {
            return Ok(());
        }
        let own =
            self.custom_name.as_ref().map_or("a feature block".into(), |name| format!("the feature block `{name}`"));
        Err(Error::Invalid(format!("it was trained with {own}, not `{given}`; load it with that type")))
    }

    pub fn validate(&self, outputs: usize) -> Result<()> {
        self.check_block()?;
        self.dictionary.validate()?;
        self.settings.validate()?;
        self.weights.validate(outputs)?;
        Error::check_count("biases", outputs, self.biases.len())?;
        Error::check_within("biases", USABLE, &self.biases)?;
        Error::check_within("scales of the feature block", USABLE, [&self.custom_scale])?;
        self.encoder.as_ref().map_or(Ok(()), EncoderWeights::validate)
    }
}

#[cfg(all(feature = "bundled", feature = "encoders"))]
impl Scorer<()> {
    /// A scorer that splits texts as this one does, and gives all its `outputs` 0.
    pub fn wordless(&self, outputs: usize) -> Self {
        Self {
            settings: Block::ALL.into_iter().fold(self.settings, |settings, block| settings.weight(block, 0.0)),
            dictionary: self.dictionary.clone(),
            weights: Weights::new([], Array2::zeros((0, outputs)).view()),
            biases: vec![0.0; outputs],
            encoder: None,
            custom_scale: 0.0,
            custom_name: None,
            custom: (),
        }
    }
}

/// The methods of a model that has the field `scorer`.
macro_rules! scorer_methods {
    () => {
        /// The C and the block weights that the model was trained with.
        pub fn settings(&self) -> crate::Settings {
            self.scorer.settings
        }

        /// The pretrained encoder that the model must open, if any. The bundled one is within the model, and has no record.
        pub fn encoder(&self) -> Option<&crate::EncoderRecord> {
            self.scorer.encoder.as_ref().and_then(|weights| weights.encoder.record())
        }

        /// Opens the model's encoder now, if it has one, so that a download reports to `context` and a missing
        /// encoder shows at start-up. Otherwise the first text opens it.
        ///
        /// # Errors
        ///
        /// If the encoder is gone, or has changed.
        pub fn open_encoder(&self, context: &Context<'_>) -> Result<()> {
            self.scorer.encoder.iter().try_for_each(|weights| weights.encoder.dimension(context).map(drop))
        }

        /// Makes the model use `encoder`, such as a copy in another folder. A model that names none stays as it is.
        ///
        /// # Errors
        ///
        /// If `encoder` has other weights than the model was trained with.
        #[cfg(feature = "encoders")]
        pub fn with_encoder(mut self, encoder: crate::Encoder) -> Result<Self> {
            if let Some(weights) = &mut Arc::make_mut(&mut self.scorer).encoder
                && let crate::encoder::AnyEncoder::Named(saved) = &mut weights.encoder
            {
                saved.replace(encoder.saved())?;
            }
            Ok(self)
        }
    };
}

pub(crate) use scorer_methods;
