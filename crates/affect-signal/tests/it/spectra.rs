//! The spectrum and the tracks of power, beside their definitions.

use std::f64::consts::{PI, TAU};

use affect_signal::{InstructionSet, Intensity, MelBands, Spectrum, Track, mfcc};
use approx::assert_abs_diff_eq;

use crate::signals::{assert_fails, clip, noise, sine};

/// The power of one bin of a frame under a Hann window, as a plain sum.
fn plain_power(frame: &[f32], bin: usize, transform_len: usize) -> f64 {
    let (re, im) = frame.iter().enumerate().fold((0.0, 0.0), |(re, im), (i, &sample)| {
        let weighted = f64::from(sample) * (PI * i as f64 / frame.len() as f64).sin().powi(2);
        let (sin, cos) = (TAU * (i * bin) as f64 / transform_len as f64).sin_cos();
        (re + weighted * cos, im + weighted * sin)
    });
    re * re + im * im
}

#[test]
fn the_spectrum_is_the_discrete_fourier_transform_at_every_radix() {
    let audio = clip(0.1, noise(1));
    for (window, transform_len) in [(16, 16), (24, 24), (40, 40), (101, 120), (256, 256), (360, 360), (400, 400)] {
        for set in InstructionSet::ALL {
            let spectrogram = Spectrum::new().window(window).hop(131).instruction_set(set).compute(&audio).unwrap();
            assert_eq!(spectrogram.power().dim(), (transform_len / 2 + 1, (1_600 - window) / 131 + 1));
            for ((bin, frame), &power) in spectrogram.power().indexed_iter() {
                let expected = plain_power(&audio.samples()[131 * frame..][..window], bin, transform_len);
                assert_abs_diff_eq!(f64::from(power), expected, epsilon = 2e-6 * window as f64);
            }
        }
    }
}

#[test]
fn mel_bands_are_triangles_on_the_htk_scale() {
    let mel = |hertz: f64| 2_595.0 * (1.0 + hertz / 700.0).log10();
    let hertz = |mel: f64| 700.0 * (10_f64.powf(mel / 2_595.0) - 1.0);
    let spectrogram = Spectrum::new().compute(&clip(0.5, noise(1))).unwrap();
    for (count, low, high) in [(1, 0.0, 8_000.0), (40, 0.0, 8_000.0), (22, 300.0, 3_400.0)] {
        let edge = |index: usize| hertz(mel(low) + (mel(high) - mel(low)) * index as f64 / (count + 1) as f64);
        for set in InstructionSet::ALL {
            let bands = MelBands::new().bands(count).low(low as f32).high(high as f32).instruction_set(set);
            let tracks = bands.tracks(&spectrogram).unwrap();
            assert_eq!(tracks.len(), count);
            for (band, track) in tracks.iter().enumerate() {
                let (left, apex, right) = (edge(band), edge(band + 1), edge(band + 2));
                let weight = |at: f64| ((at - left) / (apex - left)).min((right - at) / (right - apex)).max(0.0);
                for (&value, frame) in track.values().iter().zip(spectrogram.power().columns()) {
                    let power: f64 =
                        frame.indexed_iter().map(|(bin, &p)| weight(40.0 * bin as f64) * f64::from(p)).sum();
                    assert_abs_diff_eq!(f64::from(value), power.ln(), epsilon = 1e-5);
                }
            }
        }
    }
}

#[test]
fn bands_that_would_be_empty_are_refused() {
    let spectrogram = Spectrum::new().window(256).compute(&clip(0.1, noise(1))).unwrap();
    assert_fails(MelBands::new().bands(128).tracks(&spectrogram), "mel band 1 of 128 would be empty");
    assert_fails(MelBands::new().low(500.0).high(500.0).tracks(&spectrogram), "would be empty");
    assert_fails(MelBands::new().bands(usize::MAX).tracks(&spectrogram), "`bands`");
    assert_fails(MelBands::new().high(8_001.0).tracks(&spectrogram), "`high`");
}

#[test]
fn cepstral_coefficients_are_scipys_orthonormal_dct() {
    let bands = [1.0, 2.0, 4.0, 8.0].map(|value| Track::new("band", [0.0], [value]).unwrap());
    let found: Vec<_> = mfcc(&bands, 3).unwrap().iter().map(|track| track.values()[0]).collect();
    assert_abs_diff_eq!(found[..], [-5.114_166_5, 1.5, -0.587_623_4], epsilon = 1e-5);

    assert_fails(mfcc(&bands, 4), "`count` must be from 1 to 3");
    assert_fails(mfcc(&[], 1), "at least 2 bands");
    assert_fails(mfcc(&[bands[0].clone(), Track::new("late", [1.0], [0.0]).unwrap()], 1), "different frames");
}

#[test]
fn intensity_is_the_power_about_the_mean_in_decibels() {
    // A sine of amplitude 0.02 has the power 0.0002, which is 500,000 times (20 µPa)².
    let audio = clip(0.5, |time| 0.02 * sine(250.0)(time) + 0.5);
    for (set, pitch_floor) in InstructionSet::ALL.into_iter().zip([75.0, 100.0, 50.0]) {
        let track = Intensity::new().pitch_floor(pitch_floor).instruction_set(set).track(&audio).unwrap();
        track.values().iter().for_each(|&value| assert_abs_diff_eq!(value, 56.99, epsilon = 0.01));
    }
}

#[test]
fn digital_silence_sits_at_the_stated_floors() {
    let silence = clip(0.1, |_| 0.0);
    assert_abs_diff_eq!(Intensity::new().track(&silence).unwrap().values()[0], -40.0, epsilon = 1e-4);
    let bands = MelBands::new().tracks(&Spectrum::new().compute(&silence).unwrap()).unwrap();
    assert_abs_diff_eq!(bands[0].values()[0], 1e-10_f32.ln(), epsilon = 1e-5);
}

#[test]
fn the_loudest_samples_give_finite_tracks() {
    let audio = clip(1.1, |time| 4e9 * sine(50.0)(time).signum());
    let spectrogram = Spectrum::new().window(16_384).hop(1_024).compute(&audio).unwrap();
    assert!(spectrogram.power().iter().all(|power| power.is_finite()));
    // The power of a square wave is its amplitude squared.
    assert_abs_diff_eq!(Intensity::new().track(&audio).unwrap().values()[50], 286.0, epsilon = 0.1);
}
