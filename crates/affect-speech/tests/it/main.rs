//! Tests through the public API. Most use synthetic voices; those in `corpora` need `$AFFECT_DATA`.

mod corpora;
mod disturbances;
#[cfg(feature = "encoders")]
mod encoder;
mod features;
#[cfg(feature = "bundled")]
mod few_labels;
mod model_files;
#[cfg(feature = "codecs")]
mod opus;
#[cfg(feature = "bundled")]
mod ready;
mod sources;
mod speakers;
mod timeline;
mod training;
mod voices;

use std::sync::LazyLock;

use affect_speech::{Context, Extractor, Recording, SpeechClassifier, SpeechClassifierModel, prelude::*};

use voices::{EMOTIONS, RATE, utterance};

fn recording(samples: Vec<f32>) -> Recording {
    Recording::samples(samples, RATE).unwrap()
}

/// Each of `speakers` in every emotion, `takes` times.
fn corpus(speakers: std::ops::Range<u64>, takes: std::ops::Range<u64>) -> (Vec<Recording>, Vec<String>) {
    let of_speaker = |speaker| takes.clone().flat_map(move |take| EMOTIONS.map(|emotion| (emotion, speaker, take)));
    let row = |(emotion, speaker, take): (&str, u64, u64)| {
        (recording(utterance(emotion, speaker, take)).speaker(speaker.to_string()), emotion.to_owned())
    };
    speakers.flat_map(of_speaker).map(row).unzip()
}

fn measure(extractor: &Extractor, recordings: &[Recording]) -> Vec<Recording> {
    extractor.measure_all(recordings, &Context::new()).unwrap().into_iter().map(Result::unwrap).collect()
}

/// Speakers 0 to 3, measured.
static TRAINING: LazyLock<(Vec<Recording>, Vec<String>)> = LazyLock::new(|| {
    let (recordings, labels) = corpus(0..4, 0..3);
    (measure(&Extractor::new(), &recordings), labels)
});

static MODEL: LazyLock<SpeechClassifierModel> =
    LazyLock::new(|| SpeechClassifier::new().fit(&TRAINING.0, &TRAINING.1).unwrap());

fn probabilities(model: &SpeechClassifierModel, recording: &Recording) -> Vec<f64> {
    model.classify(recording).unwrap().probabilities().map(|(_, probability)| probability).collect()
}

fn answers(labels: &[String]) -> Vec<Option<String>> {
    labels.iter().cloned().map(Some).collect()
}

#[track_caller]
fn assert_fails_with<T>(result: affect_speech::Result<T>, part: &str) {
    let message = result.err().expect("it fails").to_string();
    assert!(message.contains(part), "`{message}` lacks `{part}`");
}

/// Prints each figure beside the least that it may be, then holds it to that.
#[track_caller]
#[expect(clippy::print_stdout, reason = "the figures go into the docs")]
fn assert_reach(figures: &[(&str, f64, f64)]) {
    for (name, figure, least) in figures {
        println!("{name}: {figure:.1} (at least {least:.1})");
    }
    assert!(figures.iter().all(|(_, figure, least)| figure >= least), "{figures:?}");
}
