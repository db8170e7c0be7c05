//! Signals whose properties are known by construction.

use std::f64::consts::TAU;
use std::fmt::Debug;
use std::path::{Path, PathBuf};

use affect_signal::{Audio, Result, SAMPLE_RATE};

/// `signal`, a function of seconds, sampled at `rate`.
pub fn sampled(rate: u32, seconds: f64, mut signal: impl FnMut(f64) -> f64) -> Vec<f32> {
    let rate = f64::from(rate);
    (0..(seconds * rate).round() as usize).map(|index| signal(index as f64 / rate) as f32).collect()
}

pub fn clip(seconds: f64, signal: impl FnMut(f64) -> f64) -> Audio {
    Audio::new(sampled(SAMPLE_RATE, seconds, signal), SAMPLE_RATE).unwrap()
}

pub fn sine(frequency: f64) -> impl Fn(f64) -> f64 {
    move |time| (TAU * frequency * time).sin()
}

/// Six harmonics of falling strength, after so many `cycles`.
pub fn vowel(cycles: f64) -> f64 {
    (1..=6).map(|harmonic| 0.3 * (TAU * f64::from(harmonic) * cycles).sin() / f64::from(harmonic)).sum()
}

/// Seeded white noise between -1 and 1.
pub fn noise(seed: u64) -> impl FnMut(f64) -> f64 {
    let mut rng = fastrand::Rng::with_seed(seed);
    move |_| 2.0 * rng.f64() - 1.0
}

/// A file that `tests/recordings/make` wrote.
pub fn recording(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/recordings").join(name)
}

/// How far the middle of `audio`, less its first `delay` seconds, strays from the glide in those recordings.
pub fn distance_from_glide(audio: &Audio, delay: f64) -> f32 {
    let glide = sampled(SAMPLE_RATE, 0.9, |time| 0.5 * (TAU * (time - delay) * (200.0 + 100.0 * (time - delay))).sin());
    glide.iter().zip(audio.samples()).skip(1_600).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
}

#[track_caller]
pub fn assert_fails<T: Debug>(result: Result<T>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "`{message}` lacks `{words}`");
}
