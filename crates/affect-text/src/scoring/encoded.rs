use std::sync::OnceLock;

use affect_core::ndarray::{Array2, ArrayView2};
use affect_core::{Context, Error, Result};
use serde::{Deserialize, Serialize};

use super::USABLE;
use crate::encoder::Encoder;

/// The encoder's part of a model: which encoder, and the weight of each of its features for each output.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct EncoderWeights {
    record: String,
    /// Feature after feature.
    weights: Vec<f64>,
    #[serde(skip)]
    opened: OnceLock<Encoder>,
}

impl EncoderWeights {
    pub fn new(encoder: &Encoder, weights: ArrayView2<'_, f32>) -> Result<Self> {
        let weights = weights.iter().map(|&weight| weight.into()).collect();
        Ok(Self { record: encoder.record()?, weights, opened: encoder.clone().into() })
    }

    pub fn open(&self, context: &Context<'_>) -> Result<&Encoder> {
        if let Some(encoder) = self.opened.get() {
            return Ok(encoder);
        }
        let encoder = Encoder::reopen(&self.record, context)?;
        Ok(self.opened.get_or_init(|| encoder))
    }

    #[cfg(feature = "encoders")]
    pub fn replace(&mut self, encoder: Encoder) -> Result<()> {
        encoder.check_same(&self.record)?;
        (self.record, self.opened) = (encoder.record()?, encoder.into());
        Ok(())
    }

    /// Adds the encoder's share to `scores`, texts by outputs.
    pub fn add(&self, texts: &[&str], scores: &mut Array2<f64>) -> Result<()> {
        let encoder = self.open(&Context::new())?;
        Error::check_count("encoder weights", encoder.dimension() * scores.ncols(), self.weights.len())?;
        let features = encoder.encode(texts, &Context::new())?;
        for (mut scores, features) in scores.outer_iter_mut().zip(features.outer_iter()) {
            for (&feature, weights) in features.iter().zip(self.weights.chunks_exact(scores.len())) {
                scores.iter_mut().zip(weights).for_each(|(score, weight)| *score += f64::from(feature) * weight);
            }
        }
        Ok(())
    }

    pub fn validate(&self) -> Result<()> {
        Encoder::check_record(&self.record)?;
        Error::check_within("encoder's weights", USABLE, &self.weights)
    }
}
