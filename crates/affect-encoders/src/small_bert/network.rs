use std::num::NonZeroUsize;

use fearless_simd::Level;
use serde::{Deserialize, Serialize};

use super::embeddings::Embeddings;
use crate::files::Tensors;
use crate::transformer::{BERT_NAMES, Batch, Layer, LayerNorm, Shape, Workspace};
use crate::{Precision, Result};

const EPSILON: f32 = 1e-12;

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Config {
    pub(super) hidden_size: NonZeroUsize,
    intermediate_size: NonZeroUsize,
    attention_size: NonZeroUsize,
    num_attention_heads: NonZeroUsize,
    num_hidden_layers: NonZeroUsize,
    pub(super) max_position_embeddings: usize,
    pub(super) code_size: NonZeroUsize,
}

/// All but the word embeddings.
pub(super) struct Network {
    width: usize,
    positions: Vec<f32>,
    embedding_norm: LayerNorm,
    layers: Vec<Layer>,
}

impl Network {
    pub(super) fn load(config: &Config, weights: &mut dyn Tensors) -> Result<Self> {
        let width = config.hidden_size.get();
        let shape = Shape {
            width,
            inner_width: config.intermediate_size.get(),
            attention_width: config.attention_size.get(),
            heads: config.num_attention_heads.get(),
            layers: config.num_hidden_layers.get(),
            epsilon: EPSILON,
            norm_first: false,
            // Eight bits would move a saved model's probabilities by up to 0.014.
            precision: Precision::SixteenBits,
        };
        Ok(Self {
            width,
            positions: weights
                .read("embeddings.position_embeddings.weight", &[config.max_position_embeddings, width])?,
            embedding_norm: LayerNorm::load(weights, "embeddings.LayerNorm", width, EPSILON)?,
            layers: Layer::load_all(weights, &BERT_NAMES, shape)?,
        })
    }

    /// The last layer's states for the tokens of some `texts`, which have these `lengths`.
    pub(super) fn apply<'a>(
        &self,
        level: Level,
        embeddings: &Embeddings,
        texts: &[Vec<u32>],
        lengths: &'a [usize],
        workspace: &mut Workspace,
    ) -> Batch<'a> {
        let mut states = Vec::with_capacity(lengths.iter().sum::<usize>() * self.width);
        for tokens in texts {
            states.extend_from_slice(&self.positions[..tokens.len() * self.width]);
        }
        for (state, &token) in states.chunks_exact_mut(self.width).zip(texts.iter().flatten()) {
            embeddings.add(token as usize, state);
        }
        self.embedding_norm.apply(level, &mut states);
        let mut batch = Batch { states, lengths, level };
        for layer in &self.layers {
            layer.apply(&mut batch, None, workspace);
        }
        batch
    }
}
