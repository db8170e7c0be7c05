//! Models that format 1 saved, which every later release must read, and read the same way.
//!
//! The expected numbers are what these files gave when they were written.

use affect_core::testing::{fixture, seal};
use affect_text::prelude::*;
use affect_text::{Block, Settings, TextClassifier, TextClassifierModel, TextRegressor, TextTagger};
use approx::assert_abs_diff_eq;

use crate::other_targets::{intensities, subsets};

/// Between them, these reach every block and every rule of the tokeniser.
const TRAINING: [(&str, &str); 6] = [
    ("I'm sooo happy with the new car!!! 😀 :-)", "joy"),
    ("#GreatNews hahaha, the automobile won @ann https://a.example", "joy"),
    ("I can't say I'm GLAD... 很难过", "sadness"),
    ("The doctors wept; it wasn’t a good day", "sadness"),
    ("A furious physician shouted “Ärger”", "anger"),
    ("Never again, you rude drivers", "anger"),
];

const PROBES: [&str; 3] = [
    "Haaappy autos!! 😁 :-) hahahaha #GreatDay @bob www.b.example",
    "I cannot say we're GLAD… 难过 doctor",
    "ärgerlich, enraged “driver”",
];

fn path(kind: &str) -> String {
    format!("{}/tests/fixtures/{kind}-v1.affect", env!("CARGO_MANIFEST_DIR"))
}

/// The lexicon is most of a small model's file.
fn without_lexicon() -> Settings {
    Settings::new().weight(Block::Lexicon, 0.0)
}

#[test]
fn a_saved_classifier_keeps_its_probabilities() {
    let (texts, labels): (Vec<_>, Vec<_>) = TRAINING.map(|(text, label)| (text, label.to_owned())).into_iter().unzip();
    let model = fixture(path("text-classifier"), || TextClassifier::new().fit(&texts, &labels).unwrap());
    let expected = [0.130897, 0.685613, 0.183490, 0.169368, 0.204364, 0.626268, 0.534887, 0.217524, 0.247589];
    assert_abs_diff_eq!(model.scores(&PROBES).unwrap().as_slice().unwrap(), &expected[..], epsilon = 1e-5);
}

#[test]
fn a_saved_tagger_keeps_its_probabilities() {
    let (texts, labels) = subsets(40);
    let model =
        fixture(path("text-tagger"), || TextTagger::new().settings(without_lexicon()).fit(&texts, &labels).unwrap());
    let prediction = model.classify("we blorf and quimp").unwrap();
    let expected = [0.346362, 0.991499, 0.960790];
    assert_abs_diff_eq!(Vec::from_iter(prediction.probabilities().map(|(_, p)| p))[..], expected[..], epsilon = 1e-5);
    assert!(prediction.labels().take(2).eq(["happy", "sad"]));
}

#[test]
fn a_saved_regressor_keeps_its_intensities() {
    let (texts, targets) = intensities(40);
    let regressor = TextRegressor::new(["sadness", "tiny", "constant"]).settings(without_lexicon());
    let model = fixture(path("text-regressor"), || regressor.fit(&texts, &targets).unwrap());
    assert_abs_diff_eq!(model.rate("we blorf and quimp").unwrap().unwrap()[0], 58.6409, epsilon = 1e-3);
}

#[test]
fn a_payload_with_any_byte_changed_is_refused_or_still_gives_probabilities() {
    let classifier = TextClassifier::new().settings(without_lexicon()).max_features(12);
    let bytes = classifier.fit(&["good day", "bad day"], &[0_u8, 1]).unwrap().to_bytes().unwrap();
    let body = &bytes[seal(&[]).len()..];
    let mut refused = 0;
    for (at, byte) in (0..body.len()).flat_map(|at| [0x00, 0x7f, 0xff].map(|byte| (at, byte))) {
        let mut changed = body.to_vec();
        changed[at] = byte;
        match TextClassifierModel::<u8>::from_bytes(&seal(&changed)).and_then(|model| model.scores(&["good day", ""])) {
            Ok(scores) => assert!(scores.iter().all(|p| (0.0..=1.0).contains(p)), "byte {at}"),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 100);
}
