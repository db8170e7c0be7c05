use std::f64::consts::PI;

use fearless_simd::{dispatch, prelude::*};

use crate::kernels::slices::{combine_rows, ln};
use crate::kernels::window::rotations;
use crate::{Error, InstructionSet, Result, SAMPLE_RATE, Spectrogram, Track};

/// The least power of a band, which keeps the logarithm of digital silence finite.
const POWER_FLOOR: f32 = 1e-10;

const NYQUIST: f32 = SAMPLE_RATE as f32 / 2.0;

/// Parameters of log-mel bands: triangular filters, evenly spaced on HTK's mel scale and not normalised.
///
/// A value is the natural logarithm of the band's power, or of 10⁻¹⁰ if that is more. The filters are librosa's
/// with `htk=True, norm=None`.
///
/// ```
/// use affect_signal::{Audio, MelBands, Spectrum, mfcc};
///
/// let tone = (0..8_000).map(|i| (0.1 * i as f32).sin()).collect();
/// let spectrogram = Spectrum::new().compute(&Audio::new(tone, 16_000)?)?;
/// let bands = MelBands::new().bands(26).tracks(&spectrogram)?;
/// let cepstrum = mfcc(&bands, 13)?;
/// assert_eq!((bands[25].name(), cepstrum[12].name()), ("mfb26", "mfcc13"));
/// # Ok::<(), affect_signal::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct MelBands {
    bands: usize,
    low: f32,
    high: f32,
    instruction_set: InstructionSet,
}

impl Default for MelBands {
    fn default() -> Self {
        Self { bands: 13, low: 0.0, high: NYQUIST, instruction_set: InstructionSet::default() }
    }
}

impl MelBands {
    /// Thirteen bands from 0 Hz to 8 kHz.
    pub fn new() -> Self {
        Self::default()
    }

    /// The number of bands. Each must hold a bin of the spectrum, so many bands need a long window.
    pub fn bands(self, bands: usize) -> Self {
        Self { bands, ..self }
    }

    /// Where the first band begins, in Hz.
    pub fn low(self, low: f32) -> Self {
        Self { low, ..self }
    }

    /// Where the last band ends, in Hz.
    pub fn high(self, high: f32) -> Self {
        Self { high, ..self }
    }

    /// The widest vector instructions to use.
    pub fn instruction_set(self, instruction_set: InstructionSet) -> Self {
        Self { instruction_set, ..self }
    }

    /// One track for each band, from the lowest: `mfb1`, `mfb2` and so on.
    ///
    /// # Errors
    ///
    /// [`Error::Parameter`] unless 0 ≤ [`low`](Self::low) ≤ [`high`](Self::high) ≤ 8 kHz and there are from 1 to as
    /// many [`bands`](Self::bands) as bins. [`Error::Invalid`] if a band would hold no bin.
    pub fn tracks(&self, spectrogram: &Spectrogram) -> Result<Vec<Track>> {
        let rows = spectrogram.rows();
        Error::check_range("bands", self.bands, 1..=rows.len())?;
        Error::check_range("low", self.low, 0.0..=NYQUIST)?;
        Error::check_range("high", self.high, self.low..=NYQUIST)?;

        let (edges, times) = (self.edges(spectrogram.bin_width()), &spectrogram.times);
        let track = |(&edges, band): (&[f64; 3], usize)| {
            let (first, weights) = triangle(edges);
            if weights.is_empty() {
                return Err(Error::Invalid(format!(
                    "mel band {band} of {} would be empty, as the bins of the spectrum are {} Hz apart; \
                     use fewer bands or a longer window",
                    self.bands,
                    spectrogram.bin_width()
                )));
            }
            let level = self.instruction_set.level();
            let values = dispatch!(level, simd => log_power(simd, &weights, &rows[first..], times.len()));
            Ok(Track::from_parts(format!("mfb{band}"), times.clone(), values))
        };
        edges.array_windows().zip(1..).map(track).collect()
    }

    /// The corners of the filters, in bins.
    fn edges(&self, bin_width: f32) -> Vec<f64> {
        // The mel scale's constant factor cancels.
        let [low, high] = [self.low, self.high].map(|hertz| (f64::from(hertz) / 700.0).ln_1p());
        let mels = (0..self.bands + 2).map(|edge| low + (high - low) * edge as f64 / (self.bands + 1) as f64);
        mels.map(|mel| 700.0 * mel.exp_m1() / f64::from(bin_width)).collect()
    }
}

/// The first bin strictly inside a triangle, and the triangle's height at each such bin.
fn triangle([left, apex, right]: [f64; 3]) -> (usize, Vec<f32>) {
    let first = left as usize + 1;
    let bins = (first..).map(|bin| bin as f64).take_while(|&bin| bin < right);
    (first, bins.map(|bin| ((bin - left) / (apex - left)).min((right - bin) / (right - apex)) as f32).collect())
}

#[inline(always)]
fn log_power<S: Simd>(simd: S, weights: &[f32], rows: &[&[f32]], frames: usize) -> Vec<f32> {
    let mut values = combine_rows(simd, weights, rows, frames);
    for value in &mut values {
        *value = ln(value.max(POWER_FLOOR));
    }
    values
}

/// The mel-frequency cepstral coefficients `mfcc1` to `mfcc<count>` of the tracks from [`MelBands::tracks`].
///
/// They are the orthonormal DCT-II across the bands. Coefficient 0 is left out, as it holds the recording's gain.
///
/// # Errors
///
/// [`Error::Parameter`] unless `count` is at least 1 and below the number of bands, and [`Error::Invalid`] if the bands
/// differ in their frames.
pub fn mfcc(bands: &[Track], count: usize) -> Result<Vec<Track>> {
    if bands.len() < 2 {
        return Err(Error::Invalid(format!("cepstral coefficients need at least 2 bands, not {}", bands.len())));
    }
    Error::check_range("count", count, 1..=bands.len() - 1)?;
    let times = bands[0].shared_times();
    let same_times = |band: &Track| std::ptr::eq(band.times(), &**times) || band.times() == &**times;
    if let Some(other) = bands.iter().find(|band| !same_times(band)) {
        return Err(Error::Invalid(format!("`{}` and `{}` have different frames", bands[0].name(), other.name())));
    }

    let rows: Vec<_> = bands.iter().map(Track::values).collect();
    let scale = (2.0 / bands.len() as f64).sqrt();
    let track = |order: usize| {
        let step = PI * order as f64 / bands.len() as f64;
        let weights: Vec<_> =
            rotations(step / 2.0, step).take(bands.len()).map(|(cos, _)| (scale * cos) as f32).collect();
        let values = dispatch!(InstructionSet::Best.level(), simd => combine_rows(simd, &weights, &rows, times.len()));
        Track::from_parts(format!("mfcc{order}"), times.clone(), values)
    };
    Ok((1..=count).map(track).collect())
}
