//! BERT and its close relatives, which differ in their names and in how they count positions.

use std::num::NonZeroUsize;

use fearless_simd::Level;
use serde::Deserialize;

use crate::files::{Files, Tensors, Weights};
use crate::transformer::{BERT_NAMES, Batch, Layer, LayerNames, LayerNorm, RelativeBias, Shape, Workspace};
use crate::{Precision, Result};

pub(super) const WORD_EMBEDDINGS: &str = "embeddings.word_embeddings.weight";

const MPNET_NAMES: LayerNames = LayerNames {
    query: "attention.attn.q",
    key: "attention.attn.k",
    value: "attention.attn.v",
    attention_output: "attention.attn.o",
    attention_norm: "attention.LayerNorm",
    ..BERT_NAMES
};

const DISTILBERT_NAMES: LayerNames = LayerNames {
    stack: "transformer.layer",
    query: "attention.q_lin",
    key: "attention.k_lin",
    value: "attention.v_lin",
    attention_output: "attention.out_lin",
    attention_norm: "sa_layer_norm",
    expand: "ffn.lin1",
    contract: "ffn.lin2",
    feed_forward_norm: "output_layer_norm",
};

#[derive(Clone, Copy, PartialEq)]
enum Family {
    Bert,
    DistilBert,
    Roberta,
    MpNet,
}

/// The aliases are DistilBERT's names.
#[derive(Deserialize)]
struct Config {
    #[serde(alias = "dim")]
    hidden_size: NonZeroUsize,
    #[serde(alias = "hidden_dim")]
    intermediate_size: NonZeroUsize,
    #[serde(alias = "n_heads")]
    num_attention_heads: NonZeroUsize,
    #[serde(alias = "n_layers")]
    num_hidden_layers: NonZeroUsize,
    #[serde(alias = "activation")]
    hidden_act: String,
    vocab_size: usize,
    max_position_embeddings: usize,
    type_vocab_size: Option<usize>,
    layer_norm_eps: Option<f32>,
    pad_token_id: Option<usize>,
    position_embedding_type: Option<String>,
    #[serde(default)]
    is_decoder: bool,
}

/// A configuration that can be run.
pub(super) struct Architecture {
    family: Family,
    config: Config,
}

impl Architecture {
    pub(super) fn read(files: &Files<'_>) -> Result<Self> {
        let family = match files.model_type()?.as_str() {
            "bert" => Family::Bert,
            "distilbert" => Family::DistilBert,
            "roberta" | "xlm-roberta" => Family::Roberta,
            "mpnet" => Family::MpNet,
            other => {
                let known = "bert, distilbert, mpnet, roberta or xlm-roberta";
                return Err(files.unsupported(format!("its type is `{other}`, and a text encoder must be {known}")));
            }
        };
        let config: Config = files.config()?;
        files.require("activation", &config.hidden_act, "gelu")?;
        files.require(
            "position embedding",
            config.position_embedding_type.as_deref().unwrap_or("absolute"),
            "absolute",
        )?;
        if config.is_decoder {
            return Err(files.unsupported("it is a decoder"));
        }
        Ok(Self { family, config })
    }

    pub(super) fn vocabulary_size(&self) -> usize {
        self.config.vocab_size
    }

    /// The most tokens that the position embeddings cover.
    pub(super) fn max_tokens(&self) -> usize {
        let reserved = self.padding().map_or(0, |padding| padding.saturating_add(1));
        self.config.max_position_embeddings.saturating_sub(reserved)
    }

    /// RoBERTa and MPNet give the padding token its own number as a position, and count other tokens from the next.
    fn padding(&self) -> Option<usize> {
        match self.family {
            Family::Bert | Family::DistilBert => None,
            Family::Roberta => Some(self.config.pad_token_id.unwrap_or(1)),
            Family::MpNet => Some(1),
        }
    }
}

pub(super) struct Bert {
    pub(super) precision: Precision,
    width: usize,
    words: Vec<f32>,
    /// With the embedding of the first segment added, since every text is one segment.
    positions: Vec<f32>,
    padding: Option<usize>,
    embedding_norm: LayerNorm,
    relative_bias: Option<RelativeBias>,
    layers: Vec<Layer>,
}

impl Bert {
    pub(super) fn load(weights: &mut Weights, architecture: &Architecture, precision: Precision) -> Result<Self> {
        let Architecture { family, config } = architecture;
        let shape = Shape {
            width: config.hidden_size.get(),
            inner_width: config.intermediate_size.get(),
            attention_width: config.hidden_size.get(),
            heads: config.num_attention_heads.get(),
            layers: config.num_hidden_layers.get(),
            epsilon: config.layer_norm_eps.unwrap_or(1e-12),
            norm_first: false,
            precision: precision.for_model(config.hidden_size.get()),
        };
        let Shape { width, heads, epsilon, precision, .. } = shape;
        let names = match family {
            Family::Bert | Family::Roberta => &BERT_NAMES,
            Family::DistilBert => &DISTILBERT_NAMES,
            Family::MpNet => &MPNET_NAMES,
        };
        let words = weights.read(WORD_EMBEDDINGS, &[config.vocab_size, width])?;
        let mut positions =
            weights.read("embeddings.position_embeddings.weight", &[config.max_position_embeddings, width])?;
        if matches!(family, Family::Bert | Family::Roberta) {
            let segments = weights
                .read("embeddings.token_type_embeddings.weight", &[config.type_vocab_size.unwrap_or(2), width])?;
            positions
                .iter_mut()
                .zip(segments.iter().take(width).cycle())
                .for_each(|(position, segment)| *position += segment);
        }
        let layers = Layer::load_all(weights, names, shape)?;
        let relative_bias = (*family == Family::MpNet)
            .then(|| {
                RelativeBias::load(weights, "encoder.relative_attention_bias.weight", heads, architecture.max_tokens())
            })
            .transpose()?;
        let embedding_norm = LayerNorm::load(weights, "embeddings.LayerNorm", width, epsilon)?;
        Ok(Self {
            precision,
            width,
            words,
            positions,
            padding: architecture.padding(),
            embedding_norm,
            relative_bias,
            layers,
        })
    }

    pub(super) fn width(&self) -> usize {
        self.width
    }

    /// The last layer's states for the tokens of some `texts`, which have these `lengths`.
    pub(super) fn apply<'a>(
        &self,
        level: Level,
        texts: &[Vec<u32>],
        lengths: &'a [usize],
        workspace: &mut Workspace,
    ) -> Batch<'a> {
        let mut batch =
            Batch { states: Vec::with_capacity(lengths.iter().sum::<usize>() * self.width), lengths, level };
        for tokens in texts {
            self.embed(tokens, &mut batch.states);
        }
        self.embedding_norm.apply(level, &mut batch.states);
        for layer in &self.layers {
            layer.apply(&mut batch, self.relative_bias.as_ref(), workspace);
        }
        batch
    }

    fn embed(&self, tokens: &[u32], states: &mut Vec<f32>) {
        let mut next = self.padding.map_or(0, |padding| padding + 1);
        for token in tokens.iter().map(|&token| token as usize) {
            let is_padding = Some(token) == self.padding;
            let position = if is_padding { token } else { next };
            next += usize::from(!is_padding);
            let word = &self.words[token * self.width..][..self.width];
            states.extend(
                word.iter().zip(&self.positions[position * self.width..]).map(|(word, position)| word + position),
            );
        }
    }
}
