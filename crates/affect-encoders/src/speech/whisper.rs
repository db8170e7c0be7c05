use std::num::NonZeroUsize;

use fearless_simd::Level;
use serde::{Deserialize, Serialize};

use super::log_mel::{FRAME, HOP, LogMel};
use crate::batches::add_rows;
use crate::files::{Files, Tensors, Weights};
use crate::fingerprint::Fingerprint;
use crate::kernels::{Output, Strided};
use crate::transformer::{Batch, Crew, Layer, LayerNames, LayerNorm, Linear, Shape, Workspace};
use crate::{Precision, Result};

const NAMES: LayerNames = LayerNames {
    stack: "layers",
    query: "self_attn.q_proj",
    key: "self_attn.k_proj",
    value: "self_attn.v_proj",
    attention_output: "self_attn.out_proj",
    attention_norm: "self_attn_layer_norm",
    expand: "fc1",
    contract: "fc2",
    feed_forward_norm: "final_layer_norm",
};

pub(super) const POSITIONS: &str = "embed_positions.weight";

const EPSILON: f32 = 1e-5;

/// The second convolution halves the frame rate, so a position spans 20 ms.
const FRAMES_PER_POSITION: usize = 2;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Config {
    pub d_model: NonZeroUsize,
    encoder_ffn_dim: NonZeroUsize,
    encoder_attention_heads: NonZeroUsize,
    pub encoder_layers: NonZeroUsize,
    num_mel_bins: NonZeroUsize,
    pub max_source_positions: usize,
    activation_function: String,
}

impl Config {
    pub(super) fn read(files: &Files<'_>) -> Result<Self> {
        files.require("type", &files.model_type()?, "whisper")?;
        let config: Self = files.config()?;
        files.require("activation", &config.activation_function, "gelu")?;
        Ok(config)
    }
}

/// Whisper's encoder: a spectrogram, two convolutions, and transformer layers.
pub(super) struct Whisper {
    pub(super) precision: Precision,
    width: usize,
    log_mel: LogMel,
    convolutions: [Convolution; 2],
    positions: Vec<f32>,
    layers: Vec<Layer>,
    /// `None` if these are only the first layers.
    final_norm: Option<LayerNorm>,
}

impl Whisper {
    pub(super) fn load(files: &Files<'_>, precision: Precision) -> Result<(Self, Fingerprint)> {
        let config = Config::read(files)?;
        let mut weights = Self::weights(files)?;
        let mut whisper = Self::first_layers(&config, &mut weights, precision)?;
        whisper.final_norm = Some(LayerNorm::load(&mut weights, "layer_norm", whisper.width, EPSILON)?);
        Ok((whisper, weights.fingerprint))
    }

    pub(super) fn weights(files: &Files<'_>) -> Result<Weights> {
        files.weights("conv1.weight", Fingerprint::default())
    }

    /// As many layers as `config` has, without the norm that ends a whole encoder.
    pub(super) fn first_layers(config: &Config, weights: &mut dyn Tensors, precision: Precision) -> Result<Self> {
        // A window is at least half the longest, and must hold a frame.
        if config.max_source_positions < (2 * FRAME).div_ceil(FRAMES_PER_POSITION * HOP) {
            return Err(weights.invalid(&format!("it reads only {} positions at once", config.max_source_positions)));
        }
        let shape = Shape {
            width: config.d_model.get(),
            inner_width: config.encoder_ffn_dim.get(),
            attention_width: config.d_model.get(),
            heads: config.encoder_attention_heads.get(),
            layers: config.encoder_layers.get(),
            epsilon: EPSILON,
            norm_first: true,
            precision: precision.for_model(config.d_model.get()),
        };
        let bands = config.num_mel_bins.get();
        Ok(Self {
            precision: shape.precision,
            width: shape.width,
            convolutions: [
                Convolution::load(weights, "conv1", bands, shape, 1)?,
                Convolution::load(weights, "conv2", shape.width, shape, FRAMES_PER_POSITION)?,
            ],
            // By now the weights have confirmed the number of bands.
            log_mel: LogMel::new(bands),
            positions: weights.read(POSITIONS, &[config.max_source_positions, shape.width])?,
            layers: Layer::load_all(weights, &NAMES, shape)?,
            final_norm: None,
        })
    }

    pub(super) fn pooled_layers(&self) -> usize {
        self.layers.len() + 1
    }

    pub(super) fn dimension(&self) -> usize {
        self.pooled_layers() * self.width
    }

    /// The longest window: 30 s in every published model.
    pub(super) fn max_samples(&self) -> usize {
        self.positions.len() / self.width * FRAMES_PER_POSITION * HOP
    }

    /// The positions in a window of this many samples.
    pub(super) fn positions(&self, samples: usize) -> usize {
        (samples / HOP).div_ceil(FRAMES_PER_POSITION)
    }

    /// Adds each window's states, summed over time, to its row of `sums`: one block for the input of each layer,
    /// and one for the output of the last. These are the `hidden_states` of the reference implementation.
    pub(super) fn sum_states(
        &self,
        level: Level,
        windows: &[&[f32]],
        lengths: &[usize],
        sums: &mut [f64],
        workspace: &mut Workspace,
    ) {
        let mut batch = Batch { states: Vec::new(), lengths, level };
        for window in windows {
            self.add_stem(level, window, &mut batch.states, &mut workspace.crew);
        }
        let mut add_block = |batch: &Batch<'_>, block: usize| {
            for (states, row) in batch.sequences(self.width).zip(sums.chunks_exact_mut(self.dimension())) {
                add_rows(states, &mut row[block * self.width..][..self.width]);
            }
        };
        for (index, layer) in self.layers.iter().enumerate() {
            add_block(&batch, index);
            layer.apply(&mut batch, None, workspace);
        }
        if let Some(norm) = &self.final_norm {
            norm.apply(level, &mut batch.states);
        }
        add_block(&batch, self.layers.len());
    }

    /// Nearly [`sum_states`](Self::sum_states) of one window without the final norm, in about half the time.
    ///
    /// The first attention must see every position, or emotion is heard much worse. Neighbours are alike after it, so
    /// every other one goes on, and what the rest of the network adds to those stands for all.
    pub(super) fn sum_thinned_states(&self, level: Level, window: &[f32], sums: &mut [f64], workspace: &mut Workspace) {
        let total = |states: &[f32]| {
            let mut total = vec![0.0; self.width];
            add_rows(states, &mut total);
            total
        };
        let length = self.positions(window.len());
        let mut all = Batch { states: Vec::new(), lengths: &[length], level };
        self.add_stem(level, window, &mut all.states, &mut workspace.crew);
        let (stem, blocks) = sums.split_at_mut(self.width);
        add_rows(&all.states, stem);
        self.layers[0].attend(&mut all, None, workspace);

        let states = Vec::from_iter(all.states.chunks_exact(self.width).step_by(2)).concat();
        let mut kept = Batch { states, lengths: &[length.div_ceil(2)], level };
        let stands_for = length as f64 / length.div_ceil(2) as f64;
        let of_all = total(&all.states);
        let before = total(&kept.states);
        for (index, (layer, block)) in self.layers.iter().zip(blocks.chunks_exact_mut(self.width)).enumerate() {
            if index > 0 {
                layer.attend(&mut kept, None, workspace);
            }
            // Of the last layer only the mean is needed.
            let last_added = if index + 1 == self.layers.len() {
                layer.mean_feed_forward(&kept, workspace)
            } else {
                layer.feed_forward(&mut kept, workspace);
                vec![0.0; self.width]
            };
            for (feature, after) in total(&kept.states).into_iter().enumerate() {
                let added = (after - before[feature]) * stands_for + f64::from(last_added[feature]) * length as f64;
                block[feature] += of_all[feature] + added;
            }
        }
    }

    /// Appends the states of `window` as they enter the first layer.
    fn add_stem(&self, level: Level, window: &[f32], states: &mut Vec<f32>, crew: &mut Crew) {
        let [first, second] = &self.convolutions;
        let bands = self.log_mel.apply(level, window);
        let silence = vec![0.0; first.channels];
        let frames = first.apply(level, &[&silence[..], &bands, &silence].concat(), crew);
        let stem = second.apply(level, &frames, crew);
        states.extend(
            stem[self.width..stem.len() - self.width]
                .iter()
                .zip(&self.positions)
                .map(|(state, position)| state + position),
        );
    }
}

/// A convolution over three frames, with a frame of zeros at each end, and its activation.
struct Convolution {
    taps: Linear,
    channels: usize,
    step: usize,
}

impl Convolution {
    const TAPS: usize = 3;

    fn load(weights: &mut dyn Tensors, name: &str, channels: usize, shape: Shape, step: usize) -> Result<Self> {
        let outputs = shape.width;
        let by_channel = weights.read(&format!("{name}.weight"), &[outputs, channels, Self::TAPS])?;
        // In this order an output's weights line up with three frames as they lie in memory.
        let mut by_tap = Vec::with_capacity(by_channel.len());
        for output in by_channel.as_chunks::<{ Self::TAPS }>().0.chunks_exact(channels) {
            for tap in 0..Self::TAPS {
                by_tap.extend(output.iter().map(|taps| taps[tap]));
            }
        }
        let bias = weights.read(&format!("{name}.bias"), &[outputs])?;
        Ok(Self { taps: Linear::new(&by_tap, &bias, shape.precision), channels, step })
    }

    /// Both `frames` and the result have the frame of zeros at each end.
    fn apply(&self, level: Level, frames: &[f32], crew: &mut Crew) -> Vec<f32> {
        let width = self.taps.outputs();
        let rows = (frames.len() / self.channels - 2).div_ceil(self.step);
        let input = Strided { values: frames, stride: self.step * self.channels, rows };
        let mut output = vec![0.0; (rows + 2) * width];
        crew.share(&mut output[width..][..rows * width], width, |first, output, _| {
            self.taps.apply(level, input.part(first, output.len() / width), Output::Gelu, output);
        });
        output
    }
}
