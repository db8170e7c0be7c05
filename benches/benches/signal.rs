//! The speech tracks and what feeds them, on three seconds of a synthetic voice.

use std::f32::consts::TAU;

use affect_signal::{Audio, Features, Intensity, MelBands, Pitch, Spectrum, Statistics, VoiceQuality};
use criterion::Criterion;

/// Three syllables a second, each a glide of 20 harmonics, over faint noise.
fn voice(sample_rate: u32) -> Vec<f32> {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut phase = 0.0_f32;
    let sample = |index| {
        let time = index as f32 / sample_rate as f32;
        phase = (phase + (170.0 + 50.0 * (TAU * time).sin()) / sample_rate as f32).fract();
        let harmonics: f32 = (1..=20).map(|harmonic| (TAU * harmonic as f32 * phase).sin() / harmonic as f32).sum();
        0.2 * (0.6 + (TAU * 3.0 * time).sin()).max(0.0) * harmonics + 0.01 * (rng.f32() - 0.5)
    };
    (0..3 * sample_rate).map(sample).collect()
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let audio = Audio::new(voice(16_000), 16_000).unwrap();
    let pitch = Pitch::new().track(&audio).unwrap();
    let spectrogram = Spectrum::new().compute(&audio).unwrap();
    let bands = MelBands::new().tracks(&spectrogram).unwrap();

    let mut group = criterion.benchmark_group("signal");
    group.bench_function("pitch", |b| b.iter(|| Pitch::new().track(&audio).unwrap()));
    group.bench_function("intensity", |b| b.iter(|| Intensity::new().track(&audio).unwrap()));
    group.bench_function("spectrum", |b| b.iter(|| Spectrum::new().compute(&audio).unwrap()));
    group.bench_function("mel bands", |b| b.iter(|| MelBands::new().tracks(&spectrogram).unwrap()));
    group.bench_function("voice quality", |b| b.iter(|| VoiceQuality::of(&audio, &pitch)));
    group.bench_function("statistics", |b| {
        b.iter(|| bands.iter().map(|band| Statistics::of(band.values())).collect::<Vec<_>>());
    });
    group.bench_function("120 features", |b| b.iter(|| Features::of_speech(&audio).unwrap()));
    for sample_rate in [8_000, 44_100, 48_000] {
        let samples = voice(sample_rate);
        group.bench_function(format!("resampling from {sample_rate} Hz"), |b| {
            b.iter(|| Audio::from_interleaved(&samples, 1, sample_rate).unwrap());
        });
    }
    group.finish();
    criterion.final_summary();
}
