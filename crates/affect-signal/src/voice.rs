use std::f32::consts::LN_10;

use fearless_simd::{dispatch, f32x8, prelude::*};

use crate::kernels::LANES;
use crate::kernels::slices::{ln, mean};
use crate::{Audio, InstructionSet, PitchTrack, SAMPLE_RATE, Track};

/// The lengths tried for each cycle, centred on the pitch period: 1 ms either way.
const LAGS: usize = 32;
/// How well a cycle must correlate with the next for its length to count.
const MIN_CORRELATION: f32 = 0.3;
/// Lengths and amplitudes that differ by more than these factors are a break in the voice, not a perturbation of it.
/// Both are Praat's defaults.
const MAX_PERIOD_FACTOR: f32 = 1.3;
const MAX_AMPLITUDE_FACTOR: f32 = 1.6;
/// The highest strength that is told from 1, which caps harmonicity at 40 dB.
const MAX_STRENGTH: f32 = 0.9999;

/// How irregular and how noisy a voice is. The tracks are empty where there is no voice.
///
/// Cycles are found by matching the waveform of each with the next, which noise disturbs less than it does their
/// peaks. Gain and polarity do not change the result.
///
/// ```
/// use affect_signal::{Audio, Pitch, Statistics, VoiceQuality};
///
/// let tone = Audio::new((0..8_000).map(|i| (0.07 * i as f32).sin()).collect(), 16_000)?;
/// let voice = VoiceQuality::of(&tone, &Pitch::new().track(&tone)?);
/// assert!(Statistics::of(voice.jitter.values()).unwrap().mean < 0.001);
/// # Ok::<(), affect_signal::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct VoiceQuality {
    /// For each cycle, how much its length differs from the last one's, as a share of their mean.
    pub jitter: Track,
    /// For each cycle, how much its root-mean-square amplitude differs from the next one's, as a share of their mean.
    pub shimmer: Track,
    /// For each voiced frame, the ratio of periodic power to noise, in dB up to 40.
    pub harmonicity: Track,
}

impl VoiceQuality {
    /// Measures the stretches of `audio` that `pitch`, which was tracked on it, calls voiced.
    pub fn of(audio: &Audio, pitch: &PitchTrack) -> Self {
        let cycles = dispatch!(InstructionSet::Best.level(), simd => cycles(simd, audio.samples(), pitch));
        let jitter =
            cycles.array_windows().filter(|[last, cycle]| last.end == cycle.start).filter_map(|[last, cycle]| {
                Some((cycle.time(), perturbation(last.period, cycle.period, MAX_PERIOD_FACTOR)?))
            });
        let shimmer = cycles
            .iter()
            .filter_map(|cycle| Some((cycle.time(), perturbation(1.0, cycle.growth, MAX_AMPLITUDE_FACTOR)?)));
        let frames = pitch.times().iter().zip(pitch.strengths()).zip(pitch.frequencies());
        let harmonicity = frames
            .filter(|(_, frequency)| frequency.is_some())
            .map(|((&time, &strength), _)| (time, decibels(strength)));
        Self {
            jitter: Track::from_frames("jitter", jitter),
            shimmer: Track::from_frames("shimmer", shimmer),
            harmonicity: Track::from_frames("harmonicity", harmonicity),
        }
    }
}

/// Boersma's equation 4: a strength is the periodic share of the power.
fn decibels(strength: f32) -> f32 {
    let strength = strength.clamp(1.0 - MAX_STRENGTH, MAX_STRENGTH);
    10.0 / LN_10 * ln(strength / (1.0 - strength))
}

/// The distance of `a` and `b` over their mean, unless one is more than `max_factor` times the other.
fn perturbation(a: f32, b: f32, max_factor: f32) -> Option<f32> {
    (a <= max_factor * b && b <= max_factor * a).then(|| 2.0 * (a - b).abs() / (a + b))
}

/// One cycle of the voice, from sample `start` to where its waveform repeats.
struct Cycle {
    start: usize,
    end: usize,
    /// The length, to a fraction of a sample.
    period: f32,
    /// The next cycle's amplitude over this one's.
    growth: f32,
}

impl Cycle {
    fn time(&self) -> f64 {
        self.end as f64 / f64::from(SAMPLE_RATE)
    }
}

/// The cycles of all voiced stretches, in order.
#[inline(always)]
fn cycles<S: Simd>(simd: S, samples: &[f32], pitch: &PitchTrack) -> Vec<Cycle> {
    let mut cycles = Vec::new();
    let mut start = 0;
    for (frame, frequency) in pitch.frequencies().iter().enumerate() {
        let Some(frequency) = frequency else { continue };
        let period = (SAMPLE_RATE as f32 / frequency + 0.5) as usize;
        // A frame takes the cycles that end within half a hop of its centre: each is compared with the one after.
        let (center, reach) = (pitch.frames.center(frame), pitch.frames.hop.div_ceil(2));
        if frame == 0 || pitch.frequencies()[frame - 1].is_none() {
            start = start.max(center.saturating_sub(reach + period));
        }
        while start + period < center + reach {
            let cycle = match_cycle(simd, samples, start, period);
            start = cycle.as_ref().map_or(start + period, |cycle| cycle.end);
            cycles.extend(cycle);
        }
    }
    cycles
}

/// Finds where the `period` samples from `start` repeat best, if they clearly do.
#[inline(always)]
fn match_cycle<S: Simd>(simd: S, samples: &[f32], start: usize, period: usize) -> Option<Cycle> {
    let shortest = period.saturating_sub(LAGS / 2);
    let later = samples.get(start + shortest..)?.get(..period + LAGS - 1)?;
    let cycle = &samples[start..][..period];
    let offset = mean(simd, cycle);

    // One lag in each lane.
    let mut products = [f32x8::splat(simd, 0.0); LAGS / LANES];
    let mut energies = products;
    let mut energy = 0.0;
    for (sample, later) in cycle.iter().zip(later.array_windows::<LAGS>()) {
        let sample = sample - offset;
        energy += sample * sample;
        for (i, later) in later.as_chunks().0.iter().enumerate() {
            let later = f32x8::load_array_ref(simd, later) - offset;
            products[i] = later.mul_add(sample, products[i]);
            energies[i] = later.mul_add(later, energies[i]);
        }
    }
    let mut correlations = [0.0; LAGS];
    for (i, out) in correlations.as_chunks_mut().0.iter_mut().enumerate() {
        (products[i] / (energies[i].sqrt() * f32::sqrt(energy)).max(f32::MIN_POSITIVE)).store_array(out);
    }

    // A short period is searched a quarter of its length either way, which keeps its multiples out of reach.
    let reach = (period / 4).min(LAGS / 2 - 2);
    let tried = period - reach - shortest..=period + reach - shortest;
    let best = tried.reduce(|best, lag| if correlations[lag] > correlations[best] { lag } else { best })?;
    let [before, top, after] = [correlations[best - 1], correlations[best], correlations[best + 1]];
    (top > MIN_CORRELATION && top > before && top >= after).then(|| Cycle {
        start,
        end: start + shortest + best,
        period: (shortest + best) as f32 + 0.5 * (after - before) / ((top - before) + (top - after)),
        growth: (energies[best / LANES][best % LANES] / energy).sqrt(),
    })
}
