use affect_core::ndarray::{Array2, ArrayView2, s};
use affect_core::{Context, Error, ModelFile, Result};
use serde::{Deserialize, Serialize};

use super::USABLE;
use crate::encoder::{AnyEncoder, in_chunks};

/// The encoder's part of a model: which encoder, and the weight of each of its features for each output.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct EncoderWeights {
    pub encoder: AnyEncoder,
    /// Feature after feature.
    pub weights: Vec<f64>,
}

impl EncoderWeights {
    pub fn new(encoder: AnyEncoder, weights: ArrayView2<'_, f32>) -> Self {
        Self { encoder, weights: weights.iter().map(|&weight| weight.into()).collect() }
    }

    /// Features by `outputs`, of a model that was fitted here.
    pub fn matrix(&self, outputs: usize) -> ArrayView2<'_, f64> {
        ArrayView2::from_shape((self.weights.len() / outputs, outputs), &self.weights).expect("the weights fill it")
    }

    /// Adds the encoder's share to `scores`, texts by outputs.
    pub fn add(&self, texts: &[&str], scores: &mut Array2<f64>, context: &Context<'_>) -> Result<()> {
        let outputs = scores.ncols();
        Error::check_count("encoder weights", self.encoder.dimension(context)? * outputs, self.weights.len())?;
        in_chunks(texts.len(), context, |chunk, context| {
            let features = self.encoder.encode(&texts[chunk.clone()], context);
            let features = features.map_err(|error| error.in_selection(&Vec::from_iter(chunk.clone())))?;
            for (mut scores, features) in scores.slice_mut(s![chunk, ..]).outer_iter_mut().zip(features.outer_iter()) {
                for (&feature, weights) in features.iter().zip(self.weights.chunks_exact(outputs)) {
                    for (score, weight) in scores.iter_mut().zip(weights) {
                        *score += f64::from(feature) * weight;
                    }
                }
            }
            Ok(())
        })
    }

    /// Whether the encoder may make sense of a word that no training text had. The small one knows only English.
    pub fn knows_any_word(&self) -> bool {
        matches!(self.encoder, AnyEncoder::Named(_))
    }

    pub fn validate(&self) -> Result<()> {
        if let AnyEncoder::Carried(encoder) = &self.encoder {
            encoder.validate()?;
        }
        Error::check_within("encoder's weights", USABLE, &self.weights)
    }
}
