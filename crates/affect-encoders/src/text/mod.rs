//! Sentence encoders: tokens, a BERT-style transformer, and pooling.

mod bert;
mod settings;
mod tokens;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use affect_core::ndarray::Array2;
use affect_core::{Context, InstructionSet, Transform};
use rayon::prelude::*;

use crate::batches::{check_finite, check_size, encode_in_batches};
use crate::files::Files;
use crate::{EncoderRecord, Result, Source};
use bert::{Architecture, Bert};
use settings::Settings;
use tokens::Tokenizer;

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
    model: Arc<Model>,
    instruction_set: InstructionSet,
}

struct Model {
    record: EncoderRecord,
    settings: Settings,
    tokenizer: Tokenizer,
    bert: Bert,
}

impl TextEncoder {
    /// A small, quick English model with 384 features: a download of 91 MB.
    pub const DEFAULT_MODEL: &str = "sentence-transformers/all-MiniLM-L6-v2";

    /// The longest text that is accepted. Only its first [`max_tokens`](Self::max_tokens) tokens count.
    pub const MAX_TEXT_BYTES: usize = 1 << 20;

    /// Opens the model in a folder or, if there is no such folder, the Hugging Face model of that name.
    ///
    /// A named model is downloaded once, into the usual cache; after that it needs no network.
    pub fn open(name_or_folder: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(name_or_folder, &Context::new())
    }

    /// As [`open`](Self::open); a download reports its bytes to `context`, and can be cancelled.
    pub fn open_with(name_or_folder: impl AsRef<Path>, context: &Context<'_>) -> Result<Self> {
        Self::load(&Source::resolve(name_or_folder.as_ref())?, context)
    }

    /// Opens the encoder that `record` describes, and fails if its weights, vocabulary or settings have changed.
    pub fn reopen(record: &EncoderRecord, context: &Context<'_>) -> Result<Self> {
        let encoder = Self::load(record.source(), context)?;
        record.check(encoder.record())?;
        Ok(encoder)
    }

    fn load(source: &Source, context: &Context<'_>) -> Result<Self> {
        // The small files come first, so that an unsupported model is refused before its weights are downloaded.
        let files = Files::new(source, context)?;
        let architecture = Architecture::read(&files)?;
        let settings = Settings::read(&files, architecture.max_tokens())?;
        let tokenizer_file = files.path("tokenizer.json")?;
        let mut weights = files.weights(bert::WORD_EMBEDDINGS)?;
        let bert = Bert::load(&mut weights, &architecture)?;
        let mut fingerprint = weights.fingerprint;
        let tokenizer = Tokenizer::load(&tokenizer_file, &settings, bert.vocabulary_size(), &mut fingerprint)?;
        settings.add_to(&mut fingerprint);
        let record = EncoderRecord::new(source.clone(), fingerprint);
        Ok(Self { model: Arc::new(Model { record, settings, tokenizer, bert }), instruction_set: InstructionSet::Best })
    }

    /// Limits the vector instructions, for tests and benchmarks. The features change only by rounding: about 0.1% of their length.
    #[must_use]
    pub fn instruction_set(self, instruction_set: InstructionSet) -> Self {
        Self { instruction_set, ..self }
    }

    /// What to save with a classifier, so that it can [`reopen`](Self::reopen) this encoder.
    pub fn record(&self) -> &EncoderRecord {
        &self.model.record
    }

    /// The number of features of a text.
    pub fn dimension(&self) -> usize {
        self.model.settings.pooling.len() * self.model.bert.width()
    }

    /// The most tokens of a text that the model reads, its start and end marks included.
    pub fn max_tokens(&self) -> usize {
        self.model.settings.max_tokens
    }

    /// Texts by features. A text's row is the same, bit for bit, among any other texts and at any thread count.
    pub fn encode<S: AsRef<str>>(&self, texts: &[S]) -> Result<Array2<f64>> {
        self.encode_with(texts, &Context::new())
    }

    /// As [`encode`](Self::encode); reports the texts done to `context`, and can be cancelled.
    pub fn encode_with<S: AsRef<str>>(&self, texts: &[S], context: &Context<'_>) -> Result<Array2<f64>> {
        Ok(self.encode_texts(&texts.iter().map(S::as_ref).collect::<Vec<_>>(), context)?)
    }

    fn encode_texts(&self, texts: &[&str], context: &Context<'_>) -> affect_core::Result<Array2<f64>> {
        let Model { settings, tokenizer, bert, .. } = &*self.model;
        let (dimension, level) = (self.dimension(), self.instruction_set.level());
        check_size(texts.len(), dimension)?;
        // Collecting first makes the error that of the earliest row, whichever thread meets one first.
        let tokens: Vec<_> = texts.par_iter().map(|text| tokenizer.tokens(text)).collect();
        let tokens = (0..).zip(tokens).map(|(row, tokens)| tokens.map_err(|cause| affect_core::Error::row(row, cause)));
        let tokens = tokens.collect::<affect_core::Result<Vec<_>>>()?;
        let lengths: Vec<_> = tokens.iter().map(Vec::len).collect();
        let features = encode_in_batches(&lengths, dimension, "encoding texts", context, |texts, rows, workspace| {
            let batch = bert.apply(level, &tokens[texts.clone()], &lengths[texts], workspace);
            for (states, row) in batch.sequences(bert.width()).zip(rows.chunks_exact_mut(dimension)) {
                settings.pool(states, row);
            }
        })?;
        check_finite(features)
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
