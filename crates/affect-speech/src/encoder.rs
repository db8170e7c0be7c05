//! A pretrained encoder as a [`FeatureBlock`]. A build without the feature `encoders` reads the same model files,
//! so that it can say why it cannot apply one.

use affect_core::{Context, Result};
use affect_signal::Audio;
use serde::{Deserialize, Serialize};

use crate::FeatureBlock;
#[cfg(not(feature = "encoders"))]
use absent::{EncoderRecord, SpeechEncoder};
#[cfg(feature = "encoders")]
use affect_encoders::{EncoderRecord, SpeechEncoder};

/// What a model saves of its encoder. The weights are opened when they are first needed, so loading stays quick
/// and offline.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Encoder {
    pub record: EncoderRecord,
    pub dimension: usize,
    #[serde(skip)]
    opened: std::sync::OnceLock<SpeechEncoder>,
}

impl Encoder {
    #[cfg(feature = "encoders")]
    pub fn new(encoder: SpeechEncoder) -> Self {
        Self { record: encoder.record().clone(), dimension: encoder.dimension(), opened: encoder.into() }
    }

    /// Fails if the weights are gone, or are not those of the record.
    pub fn open(&self, context: &Context<'_>) -> Result<&SpeechEncoder> {
        if let Some(encoder) = self.opened.get() {
            return Ok(encoder);
        }
        let encoder = SpeechEncoder::reopen(&self.record, context)?;
        Ok(self.opened.get_or_init(|| encoder))
    }
}

impl FeatureBlock for Encoder {
    fn names(&self) -> Vec<String> {
        (1..=self.dimension).map(|number| format!("encoder{number}")).collect()
    }

    fn measure(&self, speech: &Audio) -> Result<Vec<f64>> {
        Ok(self.open(&Context::new())?.encode(&[speech.samples()])?.into_iter().collect())
    }
}

/// The part of `affect-encoders` that this module uses: the same saved record, and an encoder that never opens.
#[cfg(not(feature = "encoders"))]
mod absent {
    use affect_core::ndarray::Array2;
    use affect_core::{Context, Error, Result};
    use serde::{Deserialize, Serialize};

    #[derive(Clone, Debug, Serialize, Deserialize)]
    enum Source {
        Hub(String),
        Folder(String),
    }

    #[derive(Clone, Debug, Serialize, Deserialize)]
    pub struct EncoderRecord {
        source: Source,
        fingerprint: [u8; 16],
    }

    impl EncoderRecord {
        pub fn fingerprint(&self) -> u128 {
            u128::from_be_bytes(self.fingerprint)
        }
    }

    #[derive(Clone, Debug)]
    pub enum SpeechEncoder {}

    impl SpeechEncoder {
        pub fn reopen(record: &EncoderRecord, _: &Context<'_>) -> Result<Self> {
            let (Source::Hub(name) | Source::Folder(name)) = &record.source;
            Err(Error::Invalid(format!("the model uses the encoder {name}; build with the feature `encoders`")))
        }

        pub fn encode(&self, _: &[&[f32]]) -> Result<Array2<f64>> {
            match *self {}
        }
    }
}
