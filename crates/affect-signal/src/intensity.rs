use std::f32::consts::LN_10;
use std::f64::consts::PI;

use fearless_simd::{dispatch, prelude::*};

use crate::frames::{DEFAULT_HOP, Frames};
use crate::kernels::slices::{ln, mean, weighted_scatter};
use crate::kernels::window::kaiser;
use crate::{Audio, Error, InstructionSet, Result, SAMPLE_RATE, Track};

/// The power of 0 dB: the threshold of hearing, 20 µPa, if samples are in pascals.
const REFERENCE_POWER: f32 = 4e-10;

/// The power of -40 dB, which is far under the rounding noise of 16-bit audio.
const POWER_FLOOR: f32 = 1e-4 * REFERENCE_POWER;

/// Parameters of intensity, as Praat defines it: the power about the local mean, under a Kaiser window.
///
/// Values are in dB, and a full-scale sine has 91. Digital silence has -40, where Praat has -300.
///
/// ```
/// use affect_signal::{Audio, Intensity};
///
/// let tone = (0..8_000).map(|i| (0.1 * i as f32).sin()).collect();
/// let intensity = Intensity::new().track(&Audio::new(tone, 16_000)?)?;
/// assert_eq!(intensity.values()[0].round(), 91.0);
/// # Ok::<(), affect_signal::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Intensity {
    pitch_floor: f32,
    hop: usize,
    instruction_set: InstructionSet,
}

impl Default for Intensity {
    fn default() -> Self {
        Self { pitch_floor: 75.0, hop: DEFAULT_HOP, instruction_set: InstructionSet::default() }
    }
}

impl Intensity {
    /// Frames of 85 ms, every 10 ms.
    pub fn new() -> Self {
        Self::default()
    }

    /// The lowest pitch whose cycles must not ripple the track, from 10 to 1,000 Hz. The default is 75.
    ///
    /// A frame spans 6.4 of its periods.
    pub fn pitch_floor(self, pitch_floor: f32) -> Self {
        Self { pitch_floor, ..self }
    }

    /// The samples from one frame to the next, from 16 to 16,000. The default is 160.
    pub fn hop(self, hop: usize) -> Self {
        Self { hop, ..self }
    }

    /// The widest vector instructions to use.
    pub fn instruction_set(self, instruction_set: InstructionSet) -> Self {
        Self { instruction_set, ..self }
    }

    /// The track `intensity` of `audio`.
    ///
    /// # Errors
    ///
    /// [`Error::Parameter`] if [`pitch_floor`](Self::pitch_floor) or [`hop`](Self::hop) is out of range, and
    /// [`Error::TooShort`] if `audio` does not fill one frame.
    pub fn track(&self, audio: &Audio) -> Result<Track> {
        Error::check_range("pitch_floor", self.pitch_floor, 10.0..=1_000.0)?;
        let half_width = 3.2 * f64::from(SAMPLE_RATE) / f64::from(self.pitch_floor);
        let reach = half_width as usize;
        let width = ((2.0 * half_width).ceil() as usize).max(2 * reach + 1);
        let frames = Frames::centered(audio, width, self.hop)?;

        let half = kaiser(2.0 * PI * PI + 0.5, (0..=reach).map(|offset| offset as f64 / half_width));
        let scale = (2.0 * half.iter().sum::<f64>() - half[0]).recip();
        let window: Vec<_> = half.iter().rev().chain(&half[1..]).map(|weight| (weight * scale) as f32).collect();
        let values = dispatch!(self.instruction_set.level(), simd => decibels(simd, audio.samples(), frames, &window));
        Ok(Track::from_parts("intensity", frames.times(), values))
    }
}

#[inline(always)]
fn decibels<S: Simd>(simd: S, samples: &[f32], frames: Frames, window: &[f32]) -> Vec<f32> {
    let mut values = vec![0.0; frames.count];
    for (index, power) in values.iter_mut().enumerate() {
        let frame = &samples[frames.center(index) - window.len() / 2..][..window.len()];
        *power = weighted_scatter(simd, window, frame, mean(simd, frame));
    }
    for value in &mut values {
        *value = 10.0 / LN_10 * ln(value.max(POWER_FLOOR) / REFERENCE_POWER);
    }
    values
}
