//! Quiet speech beside sounds that are far louder than it.

use std::f32::consts::TAU;

use affect_core::testing::data_path;
use affect_corpora::{emodb, ravdess};
use affect_speech::{Audio, Extractor, Recording, Segment, SpeechClassifier, prelude::*};
use approx::assert_abs_diff_eq;

use crate::voices::{EMOTIONS, RATE, utterance};
use crate::{MODEL, probabilities, recording};

fn sound(seconds: f32, mut at: impl FnMut(f32) -> f32) -> Vec<f32> {
    (0..(seconds * RATE as f32) as usize).map(|sample| at(sample as f32 / RATE as f32)).collect()
}

fn sine(hertz: f32, time: f32) -> f32 {
    (TAU * (hertz * time).fract()).sin()
}

fn with_peak(samples: &[f32], peak: f32) -> Vec<f32> {
    let gain = peak / samples.iter().fold(0.0, |peak: f32, sample| peak.max(sample.abs()));
    samples.iter().map(|sample| gain * sample).collect()
}

/// Each peaks near 1.
fn disturbances() -> [(&'static str, Vec<f32>); 8] {
    let mut rng = fastrand::Rng::with_seed(1);
    [
        ("a click", vec![1.0]),
        ("clicks", (0..4_000).map(|sample| f32::from(sample % 1_300 == 0)).collect()),
        ("a thump", sound(0.5, |time| sine(90.0, time) * (-time / 0.05).exp())),
        ("a slam", sound(0.8, |time| (2.0 * rng.f32() - 1.0) * (-time / 0.08).exp())),
        ("a short beep", sound(0.1, |time| sine(440.0, time))),
        ("a long beep", sound(1.0, |time| sine(1_000.0, time))),
        ("a beep that fades", sound(0.4, |time| sine(1_400.0, time) * (time.min(0.4 - time) / 0.03).min(1.0))),
        ("a key tone", sound(0.2, |time| 0.5 * (sine(770.0, time) + sine(1_336.0, time)))),
    ]
}

/// An utterance that peaks at `peak`, with two seconds of a quiet room on each side.
fn in_a_room(emotion: &str, peak: f32) -> Vec<f32> {
    let mut rng = fastrand::Rng::with_seed(2);
    let room = sound(2.0, |_| 2e-3 * (rng.f32() - 0.5));
    with_peak(&[&room[..], &utterance(emotion, 7, 0), &room].concat(), peak)
}

/// `samples` from [`in_a_room`] with `disturbance` a tenth of a second before the speech, and as long after it.
fn before_and_after(samples: &[f32], disturbance: &[f32]) -> [Vec<f32>; 2] {
    let reach = 19 * RATE as usize / 10;
    [reach - disturbance.len(), samples.len() - reach].map(|start| {
        let mut samples = samples.to_vec();
        for (sample, added) in samples[start..].iter_mut().zip(disturbance) {
            *sample += added;
        }
        samples
    })
}

fn timeline(samples: &[f32], chunk: usize) -> Vec<Segment> {
    let mut timeline = MODEL.timeline(RATE).unwrap();
    let mut segments: Vec<_> = samples.chunks(chunk).flat_map(|chunk| timeline.push(chunk).unwrap()).collect();
    segments.extend(timeline.finish().unwrap());
    segments
}

#[track_caller]
fn assert_same_answer(spoilt: &[f32], clean: &[f32], case: &str) {
    let [found, expected] = [spoilt, clean].map(|samples| probabilities(&MODEL, &recording(samples.to_vec())));
    assert!(approx::abs_diff_eq!(found[..], expected[..], epsilon = 0.05), "{case}: {found:?} for {expected:?}");

    let [found, expected] = [spoilt, clean].map(|samples| timeline(samples, 1_024));
    assert_eq!((found.len(), expected.len()), (1, 1), "{case}: {found:?}");
    assert_eq!(found[0].prediction.label(), expected[0].prediction.label(), "{case}");
    let [times, expected] = [&found[0], &expected[0]].map(|segment| [segment.start, segment.end]);
    assert!(approx::abs_diff_eq!(times[..], expected[..], epsilon = 0.05), "{case}: {times:?} for {expected:?}");
    assert_eq!(timeline(spoilt, usize::MAX), found, "{case}");
}

#[test]
fn a_loud_sound_before_or_after_speech_changes_no_answer() {
    for (emotion, peak) in EMOTIONS.into_iter().zip([0.1, 0.03, 0.003]) {
        let clean = in_a_room(emotion, peak);
        for (name, disturbance) in disturbances() {
            for spoilt in before_and_after(&clean, &disturbance) {
                assert_same_answer(&spoilt, &clean, &format!("{emotion}, {name}"));
            }
        }
    }
}

#[test]
fn a_beep_no_higher_than_the_voice_changes_no_answer() {
    let clean = in_a_room("calm", 1.0);
    for spoilt in before_and_after(&clean, &sound(1.0, |time| sine(440.0, time))) {
        assert_same_answer(&spoilt, &clean, "a beep");
    }
}

#[test]
fn clicks_inside_words_and_on_the_first_and_last_sample_change_no_answer() {
    for emotion in EMOTIONS {
        let clean = in_a_room(emotion, 0.02);
        let mut spoilt = clean.clone();
        for at in [0, 33_500, 36_799, 36_800, 41_234, clean.len() - 1] {
            spoilt[at] = -1.0;
        }
        assert_same_answer(&spoilt, &clean, emotion);
    }
}

#[test]
fn a_shout_beside_quiet_speech_is_kept() {
    let quiet: Vec<f32> = utterance("sad", 7, 0).iter().map(|sample| 0.01 * sample).collect();
    let both = recording([quiet, utterance("angry", 7, 0)].concat());
    assert_eq!(MODEL.classify(&both).unwrap().label().unwrap(), "angry");
}

#[test]
fn a_disturbance_alone_is_no_speech() {
    let mut rng = fastrand::Rng::with_seed(3);
    let room = sound(4.0, |_| 1e-3 * (rng.f32() - 0.5));
    for (name, disturbance) in disturbances() {
        let [samples, _] = before_and_after(&room, &disturbance);
        assert_eq!(timeline(&samples, 1_024), [], "{name}");
        assert_eq!(MODEL.classify(&recording(samples)).unwrap().label(), None, "{name}");
    }
}

#[test]
#[ignore = "needs EmoDB in AFFECT_DATA"]
fn a_real_recording_is_the_same_with_and_without_a_click() {
    let speech = Audio::open(data_path("data/emodb/wav/03a01Wa.wav")).unwrap();
    let clean = [vec![0.0; 8_000], with_peak(speech.samples(), 0.04)].concat();
    let mut spoilt = clean.clone();
    spoilt[2_000] = 0.99;
    let measure = |samples: &[f32]| Extractor::new().measure(&recording(samples.to_vec())).unwrap();
    assert_abs_diff_eq!(measure(&spoilt).features().unwrap(), measure(&clean).features().unwrap());

    let [clean, spoilt] = [clean, spoilt].map(|samples| timeline(&samples, 1_024));
    assert_eq!(clean.len(), 1);
    assert_eq!(spoilt, clean);
}

/// The loudest `seconds` of the `index`th recording of a class of real sounds, dying away.
fn real_sound(class: &str, index: usize, seconds: f32) -> Vec<f32> {
    let folder = std::fs::read_dir(data_path(&format!("data/sounds/{class}"))).unwrap();
    let mut paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let samples = Audio::open(&paths[index % paths.len()]).unwrap().into_samples();
    let loudest = (0..samples.len()).max_by(|&a, &b| samples[a].abs().total_cmp(&samples[b].abs())).unwrap();
    let fade = sound(seconds, |time| (-7.0 * time / seconds).exp());
    samples[loudest.saturating_sub(16)..].iter().zip(fade).map(|(sample, fade)| sample * fade).collect()
}

/// Kinds of sound on which no bound was chosen, each in many variants.
fn unseen(kind: &str, variant: usize) -> Vec<f32> {
    let scale = 0.7 + 0.6 * fastrand::Rng::with_seed(variant as u64).f32();
    let ring = |hertz: f32, decay: f32, time: f32| sine(scale * hertz, time) * (-time / decay).exp();
    let samples = match kind {
        "crackle" => real_sound("fire_crackling", variant, 0.05),
        "crash" => real_sound("rain", variant, 0.7),
        "boom" => real_sound("helicopter", variant, 0.5),
        "knocks" => sound(0.6, |time| ring(180.0, 0.02, time % 0.2) + ring(730.0, 0.008, time % 0.2)),
        "drum" => sound(0.5, |time| ring(60.0, 0.07, time + 0.04 * (1.0 - (-time / 0.03).exp()))),
        "buzzer" => sound(0.5 * scale, |time| sine(400.0 * scale, time).signum()),
        _ => sound(0.9, |time| sine(scale * [950.0, 1_400.0, 1_800.0][(time / 0.3) as usize % 3], time)),
    };
    with_peak(&samples, 1.0)
}

#[test]
#[ignore = "needs AFFECT_DATA"]
#[expect(clippy::print_stdout, reason = "the figures go into the docs")]
fn quiet_copies_of_the_corpora_keep_their_labels_beside_unseen_kinds_of_sound() {
    let mut least: f64 = 100.0;
    for corpus in [emodb::read(data_path("data/emodb")).unwrap(), ravdess::read(data_path("data/ravdess")).unwrap()] {
        // The later speakers train the model, and 200 recordings of the earlier ones test it.
        let half = corpus.paths.len() / 2;
        let training: Vec<_> = corpus.paths[half..].iter().map(Recording::file).collect();
        let model = SpeechClassifier::new().copies(0).fit(&training, &corpus.labels[half..]).unwrap();
        let label = |samples: Vec<f32>| model.classify(&recording(samples)).unwrap().label().cloned();
        let quiet = |index| with_peak(Audio::open(&corpus.paths[index * half / 200]).unwrap().samples(), 0.04);
        let clean: Vec<_> = (0..200).map(quiet).map(|samples| (label(samples.clone()), samples)).collect();

        for kind in ["crackle", "crash", "boom", "knocks", "drum", "buzzer", "three tones"] {
            let mut same = 0_u8;
            for (index, (expected, speech)) in clean.iter().enumerate() {
                let mut parts = [unseen(kind, index), speech.clone()];
                parts.rotate_left(index % 2);
                same += u8::from(label(parts.concat()) == *expected);
            }
            println!("{kind}: {}%", f64::from(same) / 2.0);
            least = least.min(f64::from(same) / 2.0);
        }
    }
    assert!(least >= 85.0, "{least}");
}
