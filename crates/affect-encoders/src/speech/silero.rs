//! Silero's voice activity detector for 16 kHz: a spectrum, four convolutions and an LSTM.

use std::f32::consts::PI;
use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use affect_core::InstructionSet;
use realfft::{RealFftPlanner, RealToComplex};
use serde::{Deserialize, Serialize};

use crate::files::{Packed, Packing, Tensors, Weights};
use crate::fingerprint::Fingerprint;
use crate::kernels::{Output, Strided};
use crate::transformer::Linear;
use crate::{Precision, Result};

/// The samples that a step sees of the one before it, and mirrors at its end.
const CONTEXT: usize = 64;

/// Each step has this many frames, which overlap by half.
const FRAMES: usize = 4;
const FRAME: usize = 256;
const BINS: usize = FRAME / 2 + 1;

/// The outputs of each convolution, and its stride.
const CONVOLUTIONS: [(usize, usize); 4] = [(128, 1), (64, 2), (64, 2), (STATE, 1)];
const TAPS: usize = 3;
const STATE: usize = 128;

/// The steps that go through the convolutions together.
const BATCH: usize = 128;

/// Tells speech from other sound, step by step, with the weights of [Silero VAD](https://github.com/snakers4/silero-vad).
///
/// It takes a megabyte, and travels inside a saved model through serde. Clones share the weights.
#[derive(Clone, Serialize, Deserialize)]
pub struct VoiceDetector {
    weights: Arc<Packed>,
    #[serde(skip)]
    opened: Arc<OnceLock<Network>>,
}

struct Network {
    transform: Arc<dyn RealToComplex<f32>>,
    window: [f32; FRAME],
    /// Each as one map of a whole step, so that many steps go through at once.
    convolutions: Vec<(Linear, usize)>,
    /// What the input and the state add to the LSTM's gates: input, forget, cell and output.
    from_input: Linear,
    from_state: Linear,
    output: Vec<f32>,
    bias: f32,
}

impl VoiceDetector {
    /// The samples of one step, at 16 kHz: 32 ms.
    pub const STEP: usize = 512;

    /// Reads `silero_vad_16k.safetensors`, which comes with the Python package `silero-vad`.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or holds another network.
    pub fn pack(path: impl AsRef<Path>) -> Result<Self> {
        let weights = Weights::open(path.as_ref().into(), "conv1.weight", Fingerprint::default())?;
        let mut packing = Packing::new(weights, false);
        let network = Network::load(&mut packing)?;
        Ok(Self { weights: packing.finish().into(), opened: Arc::new(network.into()) })
    }

    /// The log-odds of speech in each [`STEP`](Self::STEP) of `samples`, which should be at the usual level of speech.
    ///
    /// # Errors
    ///
    /// If the weights came from a file, and do not make a detector.
    pub fn log_odds(&self, samples: &[f32]) -> Result<Vec<f32>> {
        let network = self.open()?;
        let level = InstructionSet::Best.level();
        let mut log_odds = Vec::with_capacity(samples.len().div_ceil(Self::STEP));
        let mut hidden = [0.0; STATE];
        let mut cells = [0.0; STATE];
        let mut next = Vec::new();
        for first in (0..samples.len()).step_by(BATCH * Self::STEP) {
            let starts = (first..samples.len()).step_by(Self::STEP).take(BATCH);
            let mut values = Vec::from_iter(starts.flat_map(|start| network.magnitudes(samples, start)));
            for (convolution, inputs) in &network.convolutions {
                convolution.fill(level, Strided::dense(&values, *inputs), &mut next);
                values.clear();
                values.extend(next.iter().map(|value| value.max(0.0)));
            }
            network.from_input.fill(level, Strided::dense(&values, STATE), &mut next);
            for gates in next.chunks_exact_mut(4 * STATE) {
                network.from_state.apply(level, Strided::dense(&hidden, STATE), Output::Add, gates);
                for unit in 0..STATE {
                    let [input, forget, cell, output] = [0, 1, 2, 3].map(|gate| gates[gate * STATE + unit]);
                    cells[unit] = sigmoid(forget) * cells[unit] + sigmoid(input) * tanh(cell);
                    hidden[unit] = sigmoid(output) * tanh(cells[unit]);
                }
                let sum: f32 = hidden.iter().zip(&network.output).map(|(unit, weight)| unit.max(0.0) * weight).sum();
                log_odds.push(sum + network.bias);
            }
        }
        Ok(log_odds)
    }

    fn open(&self) -> Result<&Network> {
        if let Some(network) = self.opened.get() {
            return Ok(network);
        }
        let network = Network::load(&mut self.weights.unpack())?;
        Ok(self.opened.get_or_init(|| network))
    }
}

impl Network {
    fn load(weights: &mut dyn Tensors) -> Result<Self> {
        let mut convolutions = Vec::new();
        let mut channels = BINS;
        let mut frames = FRAMES;
        for (number, (outputs, stride)) in (1..).zip(CONVOLUTIONS) {
            let taps = weights.read(&format!("conv{number}.weight"), &[outputs, channels, TAPS])?;
            let bias = weights.read(&format!("conv{number}.bias"), &[outputs])?.repeat(frames.div_ceil(stride));
            convolutions.push((
                Linear::new(&unroll(&taps, channels, frames, stride), &bias, Precision::SixteenBits),
                frames * channels,
            ));
            channels = outputs;
            frames = frames.div_ceil(stride);
        }
        let mut gates = |part: &str| {
            let matrix = weights.read(&format!("lstm_cell.weight_{part}"), &[4 * STATE, STATE])?;
            Ok::<_, crate::Error>(Linear::new(
                &matrix,
                &weights.read(&format!("lstm_cell.bias_{part}"), &[4 * STATE])?,
                Precision::SixteenBits,
            ))
        };
        Ok(Self {
            transform: RealFftPlanner::new().plan_fft_forward(FRAME),
            window: std::array::from_fn(|at| (PI * at as f32 / FRAME as f32).sin().powi(2)),
            convolutions,
            from_input: gates("ih")?,
            from_state: gates("hh")?,
            output: weights.read("final_conv.weight", &[1, STATE, 1])?,
            bias: weights.read("final_conv.bias", &[1])?[0],
        })
    }

    /// Frames by bins, for the step that begins at `start`.
    fn magnitudes(&self, samples: &[f32], start: usize) -> Vec<f32> {
        const LAST: usize = CONTEXT + VoiceDetector::STEP - 1;
        let sample = |at: usize| {
            let at = start + if at > LAST { 2 * LAST - at } else { at };
            at.checked_sub(CONTEXT).and_then(|at| samples.get(at)).copied().unwrap_or(0.0)
        };
        let mut spectrum = self.transform.make_output_vec();
        let mut magnitudes = Vec::with_capacity(FRAMES * BINS);
        for frame in 0..FRAMES {
            let mut frame: [f32; FRAME] = std::array::from_fn(|at| sample(frame * FRAME / 2 + at) * self.window[at]);
            self.transform.process(&mut frame, &mut spectrum).expect("the buffers have the plan's lengths");
            magnitudes.extend(spectrum.iter().map(|bin| bin.norm_sqr().sqrt()));
        }
        magnitudes
    }
}

/// The matrix of a convolution over `frames` with zeros at each end, from its `taps`: outputs by channels by taps.
fn unroll(taps: &[f32], channels: usize, frames: usize, stride: usize) -> Vec<f32> {
    let mut matrix = Vec::new();
    for centre in (0..frames).step_by(stride) {
        for output in taps.chunks_exact(channels * TAPS) {
            for frame in 0..frames {
                let tap = (frame + 1).checked_sub(centre).filter(|&tap| tap < TAPS);
                matrix.extend(output.chunks_exact(TAPS).map(|channel| tap.map_or(0.0, |tap| channel[tap])));
            }
        }
    }
    matrix
}

fn sigmoid(value: f32) -> f32 {
    1.0 / (1.0 + (-value).exp())
}

fn tanh(value: f32) -> f32 {
    2.0 * sigmoid(2.0 * value) - 1.0
}

impl fmt::Debug for VoiceDetector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("VoiceDetector").field("weights", &self.weights).finish_non_exhaustive()
    }
}
