use affect_encoders::prelude::*;
use affect_encoders::{InstructionSet, SpeechEncoder};
use approx::assert_abs_diff_eq;

use crate::reference::{assert_agrees, sweep};
use crate::{assert_fails_with, on_threads, speech_folder};

#[test]
fn features_equal_those_of_transformers_on_every_instruction_set() {
    let encoder = SpeechEncoder::open(speech_folder()).unwrap();
    assert_eq!((encoder.layers(), encoder.dimension()), (3, 72));
    // The shortest recording, an even and an odd number of frames, and three windows.
    let recordings = [400, 8_000, 8_170, 70_001].map(sweep);
    for instructions in InstructionSet::ALL {
        assert_agrees("tiny-speech", &encoder.clone().instruction_set(instructions).transform(&recordings).unwrap(), 3);
    }
}

#[test]
fn a_long_recording_is_the_mean_of_equal_windows() {
    let (encoder, samples) = (SpeechEncoder::open(speech_folder()).unwrap(), sweep(32_002));
    let rows = encoder.encode(&[&samples[..], &samples[..16_001], &samples[16_001..]]).unwrap();
    for column in rows.columns() {
        assert_abs_diff_eq!(column[0], (column[1] + column[2]) / 2.0, epsilon = 1e-12);
    }
}

#[test]
fn a_row_is_the_same_in_any_batch_and_at_any_thread_count() {
    let encoder = SpeechEncoder::open(speech_folder()).unwrap();
    let recordings: Vec<_> = (0..25).map(|index| sweep(400 + index * 7_919 % 70_000)).collect();
    let together = on_threads(1, || encoder.encode(&recordings).unwrap());
    assert_eq!(on_threads(5, || encoder.encode(&recordings).unwrap()), together);
    for (recording, row) in recordings.iter().zip(together.outer_iter()) {
        assert_eq!(encoder.encode(&[recording]).unwrap().row(0), row);
    }
    assert_eq!(encoder.encode::<Vec<f32>>(&[]).unwrap().dim(), (0, 72));
}

#[test]
fn digital_silence_has_finite_features() {
    let rows = SpeechEncoder::open(speech_folder()).unwrap().encode(&[[0.0; 1_000]]).unwrap();
    assert!(rows.iter().all(|value| value.is_finite()));
}

#[test]
fn short_unscaled_or_broken_audio_is_refused_by_row() {
    let encoder = SpeechEncoder::open(speech_folder()).unwrap();
    assert_fails_with(
        encoder.encode(&[sweep(400), sweep(100)]),
        "row 1: the recording has 100 samples, and the shortest has 400",
    );
    for bad in [f32::NAN, f32::INFINITY, -32_768.0] {
        let mut samples = sweep(500);
        samples[7] = bad;
        assert_fails_with(encoder.encode(&[samples]), &format!("row 0: sample 7 is {bad}"));
    }
}
