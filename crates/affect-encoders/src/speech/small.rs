use std::fmt;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use affect_core::ndarray::Array2;
use affect_core::{Context, InstructionSet};
use serde::{Deserialize, Serialize};

use super::samples::check_samples;
use super::whisper::{Config, POSITIONS, Whisper};
use crate::batches::{check_finite, equal_windows};
use crate::files::{Files, Packed, Packing, Tensors};
use crate::hub::Environment;
use crate::transformer::{Crew, Workspace};
use crate::{Precision, Result, opening};

/// A window lasts at most ten seconds, so that attention never takes more time than the rest.
const MAX_POSITIONS: usize = 500;

/// Eight bits would move a saved model's probabilities by up to 0.02.
const PRECISION: Precision = Precision::SixteenBits;

/// The first layers of a Whisper encoder in 8 bits: small enough to travel inside a saved model, through serde.
///
/// The first layers hear how something is said, where the later ones turn to the words. Clones share the weights.
///
/// ```no_run
/// use affect_encoders::SmallWhisper;
///
/// let encoder = SmallWhisper::pack("openai/whisper-tiny", 2)?;
/// let tone: Vec<f32> = (0..16_000).map(|sample| (sample as f32 * 0.1).sin()).collect();
/// assert_eq!(encoder.encode(&tone)?.len(), 3 * 384);
/// # Ok::<(), affect_encoders::Error>(())
/// ```
#[derive(Clone, Serialize, Deserialize)]
pub struct SmallWhisper {
    config: Config,
    /// Of the weights before they were rounded.
    fingerprint: [u8; 16],
    weights: Arc<Packed>,
    #[serde(skip)]
    opened: Arc<OnceLock<Whisper>>,
}

impl SmallWhisper {
    /// Rounds the convolutions and first `layers` of the model in a folder, or of a Hugging Face name.
    ///
    /// # Errors
    ///
    /// If the model cannot be [opened](crate::SpeechEncoder::open), or has fewer layers.
    pub fn pack(name_or_folder: impl AsRef<Path>, layers: usize) -> Result<Self> {
        let pack = |files: &Files<'_>| {
            let mut config = Config::read(files)?;
            let kept = NonZeroUsize::new(layers).filter(|&layers| layers <= config.encoder_layers);
            config.encoder_layers =
                kept.ok_or_else(|| files.unsupported(format!("it has no {layers} first layers")))?;
            let mut packing = Packing::new(Whisper::weights(files)?, true);
            Whisper::first_layers(&config, &mut packing, PRECISION)?;
            config.max_source_positions = config.max_source_positions.min(MAX_POSITIONS);
            packing.truncate(POSITIONS, MAX_POSITIONS, config.d_model.get());
            let fingerprint = *packing.fingerprint();
            Ok(((config, packing.finish()), fingerprint))
        };
        let ((config, weights), record) =
            opening::open(name_or_folder.as_ref(), Environment::PROCESS, &Context::new(), pack)?;
        let fingerprint = record.fingerprint().to_be_bytes();
        Ok(Self { config, fingerprint, weights: weights.into(), opened: Arc::default() })
    }

    /// The number of features.
    pub fn dimension(&self) -> usize {
        self.config.d_model.get().saturating_mul(self.blocks())
    }

    /// The number of equal blocks that the features come in: one for the convolutions, and one for each layer.
    pub fn blocks(&self) -> usize {
        self.config.encoder_layers.get().saturating_add(1)
    }

    /// The hash of the weights that it was made from.
    pub fn fingerprint(&self) -> u128 {
        u128::from_be_bytes(self.fingerprint)
    }

    /// The features of one recording: each block's mean over time. They are close to those of
    /// [`SpeechEncoder`](crate::SpeechEncoder), but not equal, so fit and apply a model with the same encoder.
    ///
    /// # Errors
    ///
    /// If the samples are too few or out of range, or the weights are damaged.
    pub fn encode(&self, samples: &[f32]) -> Result<Vec<f64>> {
        check_samples(samples).map_err(affect_core::Error::Invalid)?;
        let whisper = self.open()?;
        let mut sums = vec![0.0; whisper.dimension()];
        let mut positions = 0;
        let threads = Crew::size(1);
        let mut encode = || {
            let mut workspace = Workspace::new(threads);
            for window in equal_windows(samples, whisper.max_samples()) {
                whisper.sum_thinned_states(InstructionSet::Best.level(), window, &mut sums, &mut workspace);
                positions += whisper.positions(window.len());
            }
        };
        // From outside the pool, each step would have to wake its threads anew.
        if threads > 1 {
            rayon::scope(|_| encode());
        } else {
            encode();
        }
        let means = Array2::from_shape_fn((1, sums.len()), |(_, feature)| sums[feature] / positions as f64);
        Ok(check_finite(means)?.into_iter().collect())
    }

    /// Unpacks the weights now, which otherwise the first recording does.
    ///
    /// # Errors
    ///
    /// If they came from a file, and do not make an encoder.
    pub fn validate(&self) -> Result<()> {
        self.open().map(drop)
    }

    fn open(&self) -> Result<&Whisper> {
        if let Some(whisper) = self.opened.get() {
            return Ok(whisper);
        }
        let whisper = Whisper::first_layers(&self.config, &mut self.weights.unpack(), PRECISION)?;
        Ok(self.opened.get_or_init(|| whisper))
    }
}

impl fmt::Debug for SmallWhisper {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SmallWhisper").field("config", &self.config).finish_non_exhaustive()
    }
}
