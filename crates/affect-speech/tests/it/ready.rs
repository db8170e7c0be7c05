//! The bundled model, and what it takes for speech. `--nocapture` shows the figures.

use std::f32::consts::{PI, TAU};
use std::fs;
use std::path::PathBuf;

use affect_core::testing::data_path;
use affect_corpora::{LabelledRecordings, emodb, ravdess};
use affect_signal::Degradation;
use affect_speech::metrics::ConfusionMatrix;
use affect_speech::{Audio, Emotion, Extractor, Recording, Segment, SpeechClassifierModel, prelude::*, ready};

use crate::voices::{RATE, resonator};
use crate::{assert_reach, measure, recording};

const SECOND: usize = RATE as usize;

/// Six seconds of plucked notes with overtones and vibrato.
fn tune(seed: u64) -> Vec<f32> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut samples = Vec::new();
    while samples.len() < 6 * SECOND {
        let hertz = 165.0 * 2.0_f32.powf(f32::from(rng.u8(..16)) / 12.0);
        let note = |at: usize| {
            let time = at as f32 / RATE as f32;
            let phase = TAU * hertz * time + (TAU * 5.0 * time).sin();
            (1..8_u8).map(f32::from).map(|number| (number * phase).sin() / number).sum::<f32>() * (-4.0 * time).exp()
        };
        samples.extend((0..rng.usize(3_000..8_000)).map(note));
    }
    samples
}

/// Two gusts of a second on a microphone: noise around 100 Hz, narrow enough to have a pitch at times.
fn wind(seed: u64) -> Vec<f32> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let noise = Vec::from_iter((0..4 * SECOND).map(|_| 0.2 * (rng.f32() - 0.5)));
    let curvature = noise.windows(3).map(|three| three[0] - 2.0 * three[1] + three[2]);
    let rumble = curvature.map(resonator(100.0)).map(resonator(100.0)).map(resonator(100.0));
    let swell = |at: usize| (PI * at as f32 / RATE as f32).sin().max(0.0).sqrt();
    rumble.enumerate().map(|(at, rumble)| swell(at) * rumble).collect()
}

fn timeline(samples: &[f32]) -> Vec<Segment<Emotion>> {
    let mut timeline = ready().timeline(RATE).unwrap();
    let mut segments = timeline.push(samples).unwrap();
    segments.extend(timeline.finish().unwrap());
    segments
}

fn percent_answered(recordings: impl IntoIterator<Item = Recording>) -> f64 {
    let answers = ready().predict(&Vec::from_iter(recordings)).unwrap();
    100.0 * answers.iter().flatten().count() as f64 / answers.len() as f64
}

fn files(folder: &str) -> Vec<PathBuf> {
    let mut paths = Vec::from_iter(fs::read_dir(data_path(folder)).unwrap().map(|entry| entry.unwrap().path()));
    paths.sort();
    paths
}

fn corpora() -> [LabelledRecordings; 2] {
    [emodb::read(data_path("data/emodb")).unwrap(), ravdess::read(data_path("data/ravdess")).unwrap()]
}

#[test]
fn a_saved_copy_opens_with_the_six_names_as_its_classes() {
    let model = SpeechClassifierModel::<String>::from_bytes(&ready().to_bytes().unwrap()).unwrap();
    assert_eq!(model.class_names(), ["anger", "disgust", "fear", "joy", "neutral", "sadness"]);
}

#[test]
fn a_tune_and_wind_have_features_but_get_no_emotion() {
    for samples in (0..4).flat_map(|seed| [tune(seed), wind(seed)]) {
        assert_eq!(timeline(&samples), []);
        let measured = Extractor::new().copies(0).measure(&recording(samples)).unwrap();
        assert!(measured.features().is_some());
        assert_eq!(ready().classify(&measured).unwrap().to_string(), "no speech");
    }
}

#[test]
#[ignore = "needs AFFECT_DATA"]
fn other_corpora_are_recognised_without_too_much_confidence() {
    for (corpus, least) in corpora().into_iter().zip([65.0, 55.0]) {
        let known = |(path, label): (PathBuf, String)| {
            let emotion = label.parse().ok().filter(|emotion| ready().classes().contains(emotion))?;
            Some((Recording::file(path), emotion))
        };
        let (files, truth): (Vec<_>, Vec<Emotion>) =
            corpus.paths.into_iter().zip(corpus.labels).filter_map(known).unzip();
        let recordings = measure(ready().extractor(), &files);
        let confusion = |model: &SpeechClassifierModel<Emotion>| {
            ConfusionMatrix::new(&truth, &model.predict(&recordings).unwrap()).unwrap()
        };
        let plain = confusion(ready());
        let predictions = ready().classify_all(&recordings).unwrap();
        let confidences = Vec::from_iter(predictions.iter().filter_map(|prediction| prediction.confidence()));
        let confidence = 100.0 * confidences.iter().sum::<f64>() / confidences.len() as f64;
        assert_reach(&[
            ("mean recall", 100.0 * plain.mean_recall(), least),
            ("accuracy beside confidence", 100.0 * plain.accuracy(), confidence - 15.0),
            (
                "adapted",
                100.0 * confusion(&ready().adapt(&recordings).unwrap()).mean_recall(),
                100.0 * plain.mean_recall(),
            ),
        ]);
    }
}

#[test]
#[ignore = "needs AFFECT_DATA"]
fn sentences_get_an_emotion_in_noise_too() {
    for corpus in corpora() {
        let noisy = |(seed, path)| Degradation::new(seed).noise(10.0).apply(&Audio::open(path).unwrap()).into();
        assert_reach(&[
            ("clean", percent_answered(corpus.paths.iter().map(Recording::file)), 98.0),
            ("in noise", percent_answered((0..).zip(&corpus.paths).map(noisy)), 98.0),
        ]);
    }
}

#[test]
#[ignore = "needs AFFECT_DATA"]
fn everyday_sounds_and_music_get_none() {
    let kinds = ["baby_cry", "fire_crackling", "helicopter", "person_sneeze", "rain", "rooster"];
    let sounds = kinds.iter().flat_map(|kind| files(&format!("data/sounds/{kind}"))).map(Recording::file);
    let music = Vec::from_iter(files("data/sounds/music").iter().map(|path| Audio::open(path).unwrap()));
    let on_hold = Vec::from_iter(music.iter().map(|music| Degradation::new(0).telephone().apply(music)));
    let in_pieces = |music: &[Audio], seconds: usize| {
        let pieces = music.iter().flat_map(|music| music.samples().chunks(seconds * SECOND));
        100.0 - percent_answered(pieces.map(|piece| recording(piece.to_vec())))
    };
    let followed: f64 =
        music.iter().chain(&on_hold).flat_map(|music| timeline(music.samples())).map(|at| at.end - at.start).sum();
    assert_reach(&[
        ("sounds", 100.0 - percent_answered(sounds), 94.0),
        ("music", in_pieces(&music, 4), 90.0),
        ("long music", in_pieces(&music, 30), 90.0),
        ("music on a telephone", in_pieces(&on_hold, 4), 90.0),
        ("music's time in a timeline", 100.0 - 50.0 * followed / music.iter().map(Audio::duration).sum::<f64>(), 90.0),
    ]);
}

#[test]
#[ignore = "needs AFFECT_DATA"]
fn a_timeline_cuts_out_music_that_runs_into_speech() {
    let power = |samples: &[f32]| samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len() as f32;
    let music = files("data/sounds/music").into_iter().flat_map(|path| Audio::open(path).unwrap().into_samples());
    let mut samples = Vec::new();
    let mut times = Vec::new();
    for (music, path) in Vec::from_iter(music).chunks_exact(4 * SECOND).zip(files("data/emodb/wav").iter().step_by(9)) {
        let speech = Audio::open(path).unwrap().into_samples();
        let gain = (power(&speech) / power(music)).sqrt();
        samples.extend(music.iter().map(|sample| gain * sample));
        times.push([samples.len(), samples.len() + speech.len()].map(|sample| sample as f64 / f64::from(RATE)));
        samples.extend(speech);
    }
    let segments = timeline(&samples);
    let shared = |segment: &Segment<Emotion>| {
        times.iter().map(|[start, end]| (end.min(segment.end) - start.max(segment.start)).max(0.0)).sum::<f64>()
    };
    let found: f64 = 100.0 * segments.iter().map(shared).sum::<f64>();
    assert_reach(&[
        ("speech that is found", found / times.iter().map(|[start, end]| end - start).sum::<f64>(), 90.0),
        ("segments that are speech", found / segments.iter().map(|at| at.end - at.start).sum::<f64>(), 80.0),
    ]);
}
