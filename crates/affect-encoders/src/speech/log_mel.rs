//! The spectrogram that Whisper was trained on. Every constant here is part of the model.

use std::f32::consts::LOG10_2;
use std::f64::consts::PI;
use std::sync::Arc;

use fearless_simd::Level;
use realfft::{RealFftPlanner, RealToComplex};

use super::SpeechEncoder;
use crate::kernels::Strided;
use crate::transformer::Linear;

/// The samples in a frame.
pub(super) const FRAME: usize = 400;

/// The samples from one frame to the next.
pub(super) const HOP: usize = 160;

const BINS: usize = FRAME / 2 + 1;

/// How far below its loudest cell a spectrogram is cut off, in powers of ten.
const DYNAMIC_RANGE: f32 = 8.0;

pub(super) struct LogMel {
    hann: Vec<f32>,
    fft: Arc<dyn RealToComplex<f32>>,
    filters: Linear,
}

impl LogMel {
    pub(super) fn new(bands: usize) -> Self {
        Self {
            hann: (0..FRAME).map(|sample| (PI * sample as f64 / FRAME as f64).sin().powi(2) as f32).collect(),
            fft: RealFftPlanner::new().plan_fft_forward(FRAME),
            // The powers in a frame span more orders of magnitude than 16 bits can.
            filters: Linear::exact(&mel_filters(bands), &vec![0.0; bands]),
        }
    }

    /// Frames by bands, with one frame for each whole hop in `samples`, of which there are at least `FRAME`.
    pub(super) fn apply(&self, level: Level, samples: &[f32]) -> Vec<f32> {
        let mut bands = Vec::new();
        self.filters.fill(level, Strided::dense(&self.powers(samples), BINS), &mut bands);
        // The C library's `log2` is quicker than its `log10`.
        bands.iter_mut().for_each(|power| *power = power.max(1e-10).log2() * LOG10_2);
        let floor = bands.iter().copied().fold(f32::MIN, f32::max) - DYNAMIC_RANGE;
        bands.iter_mut().for_each(|band| *band = (band.max(floor) + 4.0) / 4.0);
        bands
    }

    /// The power spectra of frames centred on each hop, with the signal mirrored at its ends.
    fn powers(&self, samples: &[f32]) -> Vec<f32> {
        let mut mirrored = Vec::with_capacity(samples.len() + FRAME);
        mirrored.extend(samples[1..=FRAME / 2].iter().rev());
        mirrored.extend_from_slice(samples);
        mirrored.extend(samples.iter().rev().skip(1).take(FRAME / 2));
        let (mut frame, mut spectrum, mut scratch) =
            (self.fft.make_input_vec(), self.fft.make_output_vec(), self.fft.make_scratch_vec());
        let frames = samples.len() / HOP;
        let mut powers = Vec::with_capacity(frames * BINS);
        for samples in mirrored.windows(FRAME).step_by(HOP).take(frames) {
            frame.iter_mut().zip(samples).zip(&self.hann).for_each(|((out, sample), weight)| *out = sample * weight);
            self.fft
                .process_with_scratch(&mut frame, &mut spectrum, &mut scratch)
                .expect("the plan made these buffers");
            powers.extend(spectrum.iter().map(|bin| bin.norm_sqr()));
        }
        powers
    }
}

/// Bands by bins: triangles of equal area, evenly spaced on Slaney's mel scale up to half the sample rate.
fn mel_filters(bands: usize) -> Vec<f32> {
    // The scale is linear up to 1 kHz, which is 15 mel; above that, 27 mel multiply the frequency by 6.4.
    let hertz = |mel: f64| if mel < 15.0 { mel * 1000.0 / 15.0 } else { 1000.0 * 6.4_f64.powf((mel - 15.0) / 27.0) };
    let rate = f64::from(SpeechEncoder::SAMPLE_RATE);
    let top = 15.0 + 27.0 * (rate / 2.0 / 1000.0).log(6.4);
    let edges: Vec<f64> = (0..bands + 2).map(|edge| hertz(top * edge as f64 / (bands + 1) as f64)).collect();
    let triangle = |&[low, centre, high]: &[f64; 3]| {
        (0..BINS).map(move |bin| {
            let frequency = bin as f64 * rate / FRAME as f64;
            let height = ((frequency - low) / (centre - low)).min((high - frequency) / (high - centre));
            (height.max(0.0) * 2.0 / (high - low)) as f32
        })
    };
    edges.array_windows().flat_map(triangle).collect()
}
