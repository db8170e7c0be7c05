//! Sentence encoders: tokens, a BERT-style transformer, and pooling.

mod bert;
mod model;
mod overrides;
mod settings;
mod tokens;

use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use affect_core::ndarray::Array2;
use affect_core::{Context, InstructionSet, Transform};
use rayon::prelude::*;

use crate::batches::{check_finite, check_size, encode_in_batches};
use crate::files::Files;
use crate::hub::Environment;
use crate::record::EncoderRecord;
use crate::{Precision, Result, opening};
use model::Model;

/// A pretrained sentence encoder, which turns each text into one row of features.
///
/// It runs BERT, DistilBERT, RoBERTa, XLM-RoBERTa and MPNet models, and follows the pooling, normalisation, casing,
/// prompt and length that a sentence-transformers model declares. Any other model gets the mean of its last layer.
/// Clones share the weights.
///
/// ```no_run
/// use affect_encoders::TextEncoder;
///
/// let encoder = TextEncoder::open(TextEncoder::DEFAULT_MODEL)?;
/// let features = encoder.encode(&["What a lovely day!", "I miss her so much."])?;
/// assert_eq!(features.dim(), (2, 384));
/// # Ok::<(), affect_encoders::Error>(())
/// ```
#[derive(Clone)]
pub struct TextEncoder {
    record: EncoderRecord,
    model: Arc<Model>,
    instruction_set: InstructionSet,
    whole_texts: bool,
}

impl TextEncoder {
    /// A small, quick English model with 384 features: a download of 91 MB.
    pub const DEFAULT_MODEL: &str = "sentence-transformers/all-MiniLM-L6-v2";

    /// The longest text that is accepted.
    pub const MAX_TEXT_BYTES: usize = tokens::MAX_TEXT_BYTES;

    /// Opens the model in a folder or, if there is no such folder, the Hugging Face model of that name.
    ///
    /// A named model is downloaded once, into the usual cache; after that it needs no network.
    ///
    /// # Errors
    ///
    /// If the model cannot be found or downloaded, is damaged, or is of a kind that is not supported.
    pub fn open(name_or_folder: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(name_or_folder, &Context::new())
    }

    /// As [`open`](Self::open); a download reports its bytes to `context`, and can be cancelled.
    ///
    /// # Errors
    ///
    /// As [`open`](Self::open), and if the callback cancels the download.
    pub fn open_with(name_or_folder: impl AsRef<Path>, context: &Context<'_>) -> Result<Self> {
        Self::open_at(name_or_folder, Precision::fastest(), context)
    }

    /// As [`open_with`](Self::open_with), at a `precision` that need not be the fastest on this CPU.
    ///
    /// # Errors
    ///
    /// As [`open`](Self::open).
    pub fn open_at(name_or_folder: impl AsRef<Path>, precision: Precision, context: &Context<'_>) -> Result<Self> {
        let load = |files: &Files<'_>| Model::load(files, None, precision);
        opening::open(name_or_folder.as_ref(), Environment::PROCESS, context, load).map(Self::new)
    }

    /// Opens the encoder that `record` describes. A named model is taken at the record's commit, and needs no network
    /// if the cache holds it.
    ///
    /// # Errors
    ///
    /// As [`open`](Self::open), and if its weights, vocabulary or settings have changed.
    pub fn reopen(record: &EncoderRecord, context: &Context<'_>) -> Result<Self> {
        let load = |files: &Files<'_>| Model::load(files, Some(record.fingerprint()), record.precision());
        opening::reopen(record, Environment::PROCESS, context, load).map(Self::new)
    }

    fn new((model, record): (Model, EncoderRecord)) -> Self {
        let record = record.at(model.bert.precision);
        Self { record, model: Arc::new(model), instruction_set: InstructionSet::Best, whole_texts: false }
    }

    /// Whether to read all of a text that has more than [`max_tokens`](Self::max_tokens) tokens. By default it is cut
    /// short, as in sentence-transformers.
    ///
    /// Such a text is read in the fewest equal windows that fit, so time follows its length. Their features are
    /// averaged before they are normalised; pooling by maximum takes their maximum. A text that fits gives the same
    /// row either way. The [`record`](Self::record) does not hold this choice.
    #[must_use]
    pub fn whole_texts(self, whole_texts: bool) -> Self {
        Self { whole_texts, ..self }
    }

    /// Limits the vector instructions, for tests and benchmarks. The features change only by rounding.
    #[must_use]
    pub fn instruction_set(self, instruction_set: InstructionSet) -> Self {
        Self { instruction_set, ..self }
    }

    /// What to save with a classifier, so that it can [`reopen`](Self::reopen) this encoder.
    pub fn record(&self) -> &EncoderRecord {
        &self.record
    }

    /// The number of features of a text.
    pub fn dimension(&self) -> usize {
        self.model.dimension()
    }

    /// The most tokens of a text that the model reads at once, its start and end marks included.
    pub fn max_tokens(&self) -> usize {
        self.model.settings.max_tokens
    }

    /// Texts by features. A text's row is the same, bit for bit, among any other texts and at any thread count.
    ///
    /// # Errors
    ///
    /// If a text is longer than [`MAX_TEXT_BYTES`](Self::MAX_TEXT_BYTES), or the result would pass 2³⁰ features.
    pub fn encode<S: AsRef<str>>(&self, texts: &[S]) -> Result<Array2<f64>> {
        self.encode_with(texts, &Context::new())
    }

    /// As [`encode`](Self::encode); reports the texts done to `context`, and can be cancelled.
    ///
    /// # Errors
    ///
    /// As [`encode`](Self::encode), and if the callback cancels the work.
    pub fn encode_with<S: AsRef<str>>(&self, texts: &[S], context: &Context<'_>) -> Result<Array2<f64>> {
        Ok(self.encode_texts(&texts.iter().map(S::as_ref).collect::<Vec<_>>(), context)?)
    }

    fn encode_texts(&self, texts: &[&str], context: &Context<'_>) -> affect_core::Result<Array2<f64>> {
        let Model { settings, bert, .. } = &*self.model;
        let dimension = self.model.pooled_dimension();
        let level = self.instruction_set.level();
        check_size(texts.len(), dimension)?;
        // Collecting first makes the error that of the earliest row, whichever thread meets one first.
        let by_text: Vec<_> = texts.par_iter().map(|text| self.windows(text)).collect();
        let mut windows = Vec::with_capacity(texts.len());
        let mut ends = Vec::with_capacity(texts.len());
        for (row, own) in by_text.into_iter().enumerate() {
            windows.extend(own.map_err(|cause| affect_core::Error::row(row, cause))?);
            ends.push(windows.len());
        }
        check_size(windows.len(), dimension)?;

        let lengths: Vec<_> = windows.iter().map(Vec::len).collect();
        let counter = context.counter("encoding texts", texts.len());
        let texts_before = |window| ends.partition_point(|&end| end <= window);
        let report = |batch: Range<usize>| counter.add(texts_before(batch.end) - texts_before(batch.start));
        let pooled = encode_in_batches(&lengths, dimension, report, |batch, rows, workspace| {
            let batch = bert.apply(level, &windows[batch.clone()], &lengths[batch], workspace);
            for (states, row) in batch.sequences(bert.width()).zip(rows.chunks_exact_mut(dimension)) {
                settings.pool(states, row);
            }
        })?;
        check_finite(self.model.join_windows(pooled, &ends))
    }

    fn windows(&self, text: &str) -> Result<Vec<Vec<u32>>, tokenizers::Error> {
        let Model { settings, tokenizer, .. } = &*self.model;
        if self.whole_texts {
            tokenizer.windows(text, settings)
        } else {
            Ok(vec![tokenizer.truncated(text, settings)?])
        }
    }
}

impl<S: AsRef<str>> Transform<[S]> for TextEncoder {
    type Output = Array2<f64>;

    fn transform(&self, texts: &[S]) -> affect_core::Result<Array2<f64>> {
        Ok(self.encode(texts)?)
    }
}

impl fmt::Debug for TextEncoder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TextEncoder").field("record", self.record()).finish_non_exhaustive()
    }
}
