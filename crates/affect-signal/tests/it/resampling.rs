use affect_signal::{Audio, InstructionSet, Resampler};

use crate::signals::{assert_fails, noise, sampled, sine};

/// Every common rate, the limits, and two that share no factor with 16,000.
const RATES: [u32; 12] =
    [4_000, 8_000, 11_025, 15_999, 22_050, 32_000, 44_100, 44_101, 48_000, 96_000, 192_000, 768_000];

fn resample(samples: &[f32], rate: u32, set: InstructionSet, mut chunk_size: impl FnMut() -> usize) -> Vec<f32> {
    let mut resampler = Resampler::new(rate).unwrap().instruction_set(set);
    let (mut rest, mut out) = (samples, Vec::new());
    while !rest.is_empty() {
        out.extend(resampler.push(rest.split_off(..chunk_size().min(rest.len())).unwrap()).unwrap());
    }
    out.extend(resampler.finish());
    out
}

/// The largest error, away from the ends, when a tone at `rate` is resampled and should have the amplitude `gain`.
fn error(frequency: f64, rate: u32, gain: f32, set: InstructionSet) -> f32 {
    let found = resample(&sampled(rate, 0.1, sine(frequency)), rate, set, || usize::MAX);
    let expected = sampled(16_000, 0.08, sine(frequency));
    found.iter().zip(expected).skip(320).map(|(found, expected)| (found - gain * expected).abs()).fold(0.0, f32::max)
}

#[test]
fn tones_in_the_pass_band_keep_their_amplitude_and_phase() {
    for (rate, set) in RATES.into_iter().flat_map(|rate| InstructionSet::ALL.map(|set| (rate, set))) {
        for share in [0.005, 0.21, 0.449] {
            let error = error(share * f64::from(rate.min(16_000)), rate, 1.0, set);
            assert!(error < 2e-4, "{rate} Hz, {share}: {error}");
        }
    }
}

#[test]
fn tones_that_would_alias_lose_80_db() {
    for rate in RATES.into_iter().filter(|&rate| rate > 22_000) {
        for frequency in [8_400.0, 9_013.0, 0.49 * f64::from(rate)] {
            let error = error(frequency, rate, 0.0, InstructionSet::Best);
            assert!(error < 1e-4, "{frequency} Hz at {rate} Hz: {error}");
        }
    }
}

#[test]
fn the_output_is_the_same_to_the_bit_for_any_chunks() {
    let mut rng = fastrand::Rng::with_seed(1);
    for rate in RATES.into_iter().chain([16_000]) {
        let samples = sampled(rate, 0.1, noise(2));
        let whole = Audio::new(samples.clone(), rate).unwrap();
        for largest in [1, 50, 5_000] {
            let chunked = resample(&samples, rate, InstructionSet::Best, || rng.usize(0..=largest));
            assert!(chunked == whole.samples(), "{rate} Hz in chunks up to {largest}");
        }
    }
}

#[test]
fn the_output_covers_the_inputs_duration() {
    for (rate, len) in RATES.into_iter().flat_map(|rate| [0, 1, 2, 441, 1_000].map(|len| (rate, len))) {
        let audio = Audio::new(vec![0.0; len], rate).unwrap();
        assert_eq!(audio.samples().len(), (len * 16_000).div_ceil(rate as usize), "{len} at {rate} Hz");
    }
}

#[test]
fn unusable_samples_are_named_by_their_place_in_the_stream() {
    for rate in [16_000, 48_000] {
        assert_fails(Audio::new(vec![0.0, f32::INFINITY], rate), "sample 1 is inf");
        let mut resampler = Resampler::new(rate).unwrap();
        resampler.push(&[0.0; 100]).unwrap();
        assert_fails(resampler.push(&[0.0, 1e30]), "sample 101 is 1e30");
    }
}

#[test]
fn channels_must_divide_the_samples() {
    assert_fails(Audio::from_interleaved(&[0.0; 5], 2, 16_000), "5 samples do not divide among 2 channels");
    assert_fails(Audio::from_interleaved(&[], 0, 16_000), "`channels`");
}
