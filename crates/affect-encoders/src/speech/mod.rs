//! Whisper's encoder as a source of utterance features, and a detector of speech.

mod log_mel;
mod samples;
mod silero;
mod small;
mod whisper;

use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use affect_core::ndarray::Array2;
use affect_core::{Context, InstructionSet, Transform};

use crate::batches::{check_finite, check_size, encode_in_batches, equal_windows};
use crate::files::Files;
use crate::hub::Environment;
use crate::record::EncoderRecord;
use crate::{Precision, Result, opening};
use samples::check_samples;
pub use silero::VoiceDetector;
pub use small::SmallWhisper;
use whisper::Whisper;

/// The encoder of a Whisper model, which turns each recording into one row of features.
///
/// A row holds the mean over time of the input to the first layer, then of each layer's output:
/// [`layers`](Self::layers) blocks of equal width. Audio is not padded to 30 s, so time follows its length. A longer
/// recording is cut into equal windows, whose means are weighted by their lengths. Silence counts like any other
/// sound, so trim it first. Clones share the weights.
///
/// ```no_run
/// use affect_encoders::SpeechEncoder;
///
/// let tone: Vec<f32> = (0..SpeechEncoder::SAMPLE_RATE).map(|sample| (sample as f32 * 0.1).sin()).collect();
/// let encoder = SpeechEncoder::open(SpeechEncoder::DEFAULT_MODEL)?;
/// assert_eq!(encoder.encode(&[tone])?.dim(), (1, 7 * 512));
/// # Ok::<(), affect_encoders::Error>(())
/// ```
#[derive(Clone)]
pub struct SpeechEncoder {
    record: EncoderRecord,
    whisper: Arc<Whisper>,
    instruction_set: InstructionSet,
}

impl SpeechEncoder {
    /// A multilingual model with 3,584 features: a download of 290 MB.
    pub const DEFAULT_MODEL: &str = "openai/whisper-base";

    /// The rate that recordings must have, in hertz.
    pub const SAMPLE_RATE: u32 = 16_000;

    /// The shortest recording: one analysis frame, or 25 ms.
    pub const MIN_SAMPLES: usize = log_mel::FRAME;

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
        let load = |files: &Files<'_>| Whisper::load(files, precision);
        opening::open(name_or_folder.as_ref(), Environment::PROCESS, context, load).map(Self::new)
    }

    /// Opens the encoder that `record` describes. A named model is taken at the record's commit, and needs no network
    /// if the cache holds it.
    ///
    /// # Errors
    ///
    /// As [`open`](Self::open), and if its weights have changed.
    pub fn reopen(record: &EncoderRecord, context: &Context<'_>) -> Result<Self> {
        let load = |files: &Files<'_>| Whisper::load(files, record.precision());
        opening::reopen(record, Environment::PROCESS, context, load).map(Self::new)
    }

    fn new((whisper, record): (Whisper, EncoderRecord)) -> Self {
        Self { record: record.at(whisper.precision), whisper: Arc::new(whisper), instruction_set: InstructionSet::Best }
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

    /// The number of features of a recording.
    pub fn dimension(&self) -> usize {
        self.whisper.dimension()
    }

    /// The number of blocks in a row: one more than the model has transformer layers.
    pub fn layers(&self) -> usize {
        self.whisper.pooled_layers()
    }

    /// Recordings by features. Each recording is mono, at [`SAMPLE_RATE`](Self::SAMPLE_RATE), with a full scale of 1.
    ///
    /// A recording's row is the same, bit for bit, among any other recordings and at any thread count.
    ///
    /// # Errors
    ///
    /// If a recording is shorter than [`MIN_SAMPLES`](Self::MIN_SAMPLES), or has a sample beyond ±1,000 or NaN.
    pub fn encode<S: AsRef<[f32]>>(&self, recordings: &[S]) -> Result<Array2<f64>> {
        self.encode_with(recordings, &Context::new())
    }

    /// As [`encode`](Self::encode); reports the windows done to `context`, and can be cancelled.
    ///
    /// # Errors
    ///
    /// As [`encode`](Self::encode), and if the callback cancels the work.
    pub fn encode_with<S: AsRef<[f32]>>(&self, recordings: &[S], context: &Context<'_>) -> Result<Array2<f64>> {
        Ok(self.encode_recordings(&recordings.iter().map(S::as_ref).collect::<Vec<_>>(), context)?)
    }

    fn encode_recordings(&self, recordings: &[&[f32]], context: &Context<'_>) -> affect_core::Result<Array2<f64>> {
        let (mut windows, mut owners) = (Vec::new(), Vec::new());
        for (row, samples) in recordings.iter().enumerate() {
            check_samples(samples).map_err(|cause| affect_core::Error::row(row, cause))?;
            windows.extend(equal_windows(samples, self.whisper.max_samples()));
            owners.resize(windows.len(), row);
        }
        let (dimension, level) = (self.dimension(), self.instruction_set.level());
        check_size(windows.len(), dimension)?;
        let lengths: Vec<_> = windows.iter().map(|window| self.whisper.positions(window.len())).collect();
        let counter = context.counter("encoding speech", windows.len());
        let report = |batch: Range<usize>| counter.add(batch.len());
        let sums = encode_in_batches(&lengths, dimension, report, |batch, rows, workspace| {
            self.whisper.sum_states(level, &windows[batch.clone()], &lengths[batch], rows, workspace);
        })?;

        let mut features = Array2::<f64>::zeros((recordings.len(), dimension));
        let mut positions = Array2::<f64>::zeros((recordings.len(), 1));
        for ((sums, row), length) in sums.outer_iter().zip(owners).zip(lengths) {
            features.row_mut(row).scaled_add(1.0, &sums);
            positions[[row, 0]] += length as f64;
        }
        check_finite(features / positions)
    }
}

impl<S: AsRef<[f32]>> Transform<[S]> for SpeechEncoder {
    type Output = Array2<f64>;

    fn transform(&self, recordings: &[S]) -> affect_core::Result<Array2<f64>> {
        Ok(self.encode(recordings)?)
    }
}

impl fmt::Debug for SpeechEncoder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SpeechEncoder").field("record", &self.record).finish_non_exhaustive()
    }
}
