//! With a tiny encoder of random weights.

use affect_encoders::testing::write_speech_model;
use affect_speech::{SpeechClassifier, SpeechClassifierModel, SpeechEncoder, prelude::*};
use tempfile::TempDir;

use crate::{answers, assert_fails_with, corpus, measure};

fn encoder(seed: u64) -> (TempDir, SpeechEncoder) {
    let folder = tempfile::tempdir().unwrap();
    write_speech_model(&folder, seed).unwrap();
    let encoder = SpeechEncoder::open(&folder).unwrap();
    (folder, encoder)
}

fn saved_model(encoder: SpeechEncoder) -> Vec<u8> {
    let (recordings, labels) = corpus(0..4, 0..2);
    SpeechClassifier::new().encoder(encoder).fit(&recordings, &labels).unwrap().to_bytes().unwrap()
}

#[test]
fn a_saved_model_reopens_its_encoder_and_refuses_other_weights() {
    let (folder, encoder) = encoder(1);
    let (saved, (strangers, truth)) = (saved_model(encoder), corpus(9..10, 0..1));
    let predict = || SpeechClassifierModel::<String>::from_bytes(&saved).unwrap().predict(&strangers);
    assert_eq!(predict().unwrap(), answers(&truth));
    write_speech_model(&folder, 2).unwrap();
    assert_fails_with(predict(), "not the one used in training");
}

#[test]
fn a_moved_encoder_can_be_handed_to_its_model() {
    let (saved, (strangers, truth)) = (saved_model(encoder(1).1), corpus(9..10, 0..1));
    let model = SpeechClassifierModel::<String>::from_bytes(&saved).unwrap();
    assert_fails_with(model.predict(&strangers), "no longer exists");
    assert_fails_with(model.clone().with_encoder(encoder(2).1), "other weights");
    assert_eq!(model.with_encoder(encoder(1).1).unwrap().predict(&strangers).unwrap(), answers(&truth));
}

#[test]
fn measured_recordings_carry_the_encoders_features_and_suit_that_encoder_only() {
    let [ours, other] = [1, 2].map(|seed| SpeechClassifier::new().encoder(encoder(seed).1));
    let (recordings, labels) = corpus(0..1, 0..1);
    let measured = measure(ours.extractor(), &recordings);
    assert_eq!(ours.extractor().names().last().unwrap(), "encoder72");
    assert_eq!(measured[0].features().unwrap().len(), ours.extractor().names().len());
    assert_eq!(ours.fit(&measured, &labels).unwrap().predict(&recordings).unwrap(), answers(&labels));
    assert_fails_with(other.fit(&measured, &labels), "measured with another encoder");
}
