use std::sync::Arc;

use affect_core::ndarray::{Array2, ArrayView2, s};
use fearless_simd::{dispatch, f32x8, prelude::*};

use crate::frames::{DEFAULT_HOP, Frames};
use crate::kernels::fft::{RealFft, supported_len};
use crate::kernels::lanes::load_frames;
use crate::kernels::{LANES, window};
use crate::{Audio, Error, InstructionSet, Result, SAMPLE_RATE};

/// Parameters of the short-time power spectrum.
///
/// Frames start at the first sample and are weighted by a periodic Hann window. This is the squared magnitude of
/// librosa's `stft` with `center=False`. One [`Spectrogram`] serves any number of [`MelBands`](crate::MelBands),
/// and measures of your own:
///
/// ```
/// use affect_signal::{Audio, Spectrum};
///
/// let tone = (0..8_000).map(|i| (std::f32::consts::TAU * 1_000.0 * i as f32 / 16_000.0).sin()).collect();
/// let spectrogram = Spectrum::new().compute(&Audio::new(tone, 16_000)?)?;
///
/// let power = spectrogram.power();
/// let frame = power.column(0);
/// let centroid = frame.indexed_iter().map(|(bin, power)| bin as f32 * power).sum::<f32>() / frame.sum();
/// assert!((centroid * spectrogram.bin_width() - 1_000.0).abs() < 1.0);
/// # Ok::<(), affect_signal::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Spectrum {
    window: usize,
    hop: usize,
    instruction_set: InstructionSet,
}

impl Default for Spectrum {
    fn default() -> Self {
        Self { window: 400, hop: DEFAULT_HOP, instruction_set: InstructionSet::default() }
    }
}

impl Spectrum {
    /// Frames of 25 ms, every 10 ms.
    pub fn new() -> Self {
        Self::default()
    }

    /// The samples in a frame, from 16 to 16,384. The default is 400.
    ///
    /// Zeros extend the frame to the next multiple of 8 that has no prime factor above 5, unless it is one.
    pub fn window(self, window: usize) -> Self {
        Self { window, ..self }
    }

    /// The samples from one frame to the next: at least 16, and a sixteenth of the window. The default is 160.
    pub fn hop(self, hop: usize) -> Self {
        Self { hop, ..self }
    }

    /// The widest vector instructions to use.
    pub fn instruction_set(self, instruction_set: InstructionSet) -> Self {
        Self { instruction_set, ..self }
    }

    /// The power spectrum of each frame of `audio`.
    ///
    /// # Errors
    ///
    /// [`Error::Parameter`] if [`window`](Self::window) or [`hop`](Self::hop) is out of range, and [`Error::TooShort`]
    /// if `audio` does not fill one frame.
    pub fn compute(&self, audio: &Audio) -> Result<Spectrogram> {
        Error::check_range("window", self.window, 16..=16_384)?;
        // More overlap adds no information, and would make the result many times the size of the audio.
        Error::check_range("hop", self.hop, (self.window / 16).max(16)..=SAMPLE_RATE as usize)?;
        let frames = Frames::from_start(audio, self.window, self.hop)?;
        let power = dispatch!(self.instruction_set.level(), simd => self.power(simd, audio.samples(), frames.count));
        Ok(Spectrogram { power, times: frames.times() })
    }

    #[inline(always)]
    fn power<S: Simd>(&self, simd: S, samples: &[f32], frame_count: usize) -> Array2<f32> {
        let zero = f32x8::splat(simd, 0.0);
        let len = supported_len(self.window);
        let mut fft = RealFft::new(zero, len);
        // The transform doubles its bins.
        let window: Vec<f32> = window::hann(self.window).map(|weight| 0.5 * weight).collect();
        let mut lanes = vec![zero; len];

        let (top, batches) = (len / 2, frame_count.div_ceil(LANES));
        let mut power = vec![[0.0; LANES]; (top + 1) * batches];
        for batch in 0..batches {
            let frames = std::array::from_fn(|lane| &samples[(batch * LANES + lane).min(frame_count - 1) * self.hop..]);
            load_frames(simd, frames, zero, &window, &mut lanes);
            fft.transform(&lanes);
            for bin in 0..=top / 2 {
                let (low, high) = fft.bins(bin);
                low.power().store_array(&mut power[bin * batches + batch]);
                high.power().store_array(&mut power[(top - bin) * batches + batch]);
            }
        }
        Array2::from_shape_vec((top + 1, batches * LANES), power.into_flattened()).expect("the shape is the one filled")
    }
}

/// The power at each frequency in each frame, from [`Spectrum::compute`].
#[derive(Clone, Debug, PartialEq)]
pub struct Spectrogram {
    /// Bins by frames, with spare columns up to a whole vector.
    power: Array2<f32>,
    pub(crate) times: Arc<[f64]>,
}

impl Spectrogram {
    /// The centre of each frame, in seconds.
    pub fn times(&self) -> &[f64] {
        &self.times
    }

    /// The distance between bins, in Hz. The first bin is at 0 Hz and the last at 8 kHz.
    pub fn bin_width(&self) -> f32 {
        SAMPLE_RATE as f32 / (2 * (self.power.nrows() - 1)) as f32
    }

    /// The power, with a row for each bin and a column for each frame. Each row is contiguous.
    pub fn power(&self) -> ArrayView2<'_, f32> {
        self.power.slice(s![.., ..self.times.len()])
    }

    /// The power in each bin over time.
    pub(crate) fn rows(&self) -> Vec<&[f32]> {
        self.power.rows().into_iter().map(|row| row.to_slice().expect("rows are contiguous")).collect()
    }
}
