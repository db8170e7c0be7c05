use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use affect_encoders::testing::write_text_model;
use affect_text::prelude::*;
use affect_text::{Block, Context, Encoder, Progress, Settings, TextClassifier, TextClassifierModel};

use crate::samples::marked;

fn tiny_encoder(folder: &Path, seed: u64) -> Encoder {
    write_text_model(folder, seed).unwrap();
    Encoder::open(folder).unwrap()
}

#[test]
fn a_saved_model_reopens_its_encoder_follows_a_copy_and_refuses_other_weights() {
    let [home, copy] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let (texts, labels) = marked(60);
    let model = TextClassifier::new().encoder(tiny_encoder(home.path(), 1)).fit(&texts, &labels).unwrap();
    let (bytes, scores) = (model.to_bytes().unwrap(), model.scores(&texts).unwrap());
    let load = || <TextClassifierModel>::from_bytes(&bytes).unwrap();
    assert_eq!(load().scores(&texts).unwrap(), scores);

    let other = tiny_encoder(home.path(), 2);
    assert!(load().open_encoder(&Context::new()).is_err() && load().scores(&texts).is_err());
    assert!(load().with_encoder(other).unwrap_err().to_string().contains("has other weights"));
    assert_eq!(load().with_encoder(tiny_encoder(copy.path(), 1)).unwrap().scores(&texts).unwrap(), scores);
}

#[test]
fn remembered_texts_are_not_encoded_again_and_give_the_same_model() {
    let folder = tempfile::tempdir().unwrap();
    let (encoder, (texts, labels)) = (tiny_encoder(folder.path(), 1), marked(30));
    let fit = |encoder: Encoder| {
        let encoded = AtomicBool::new(false);
        let watch = |at: Progress<'_>| {
            encoded.fetch_or(at.stage == "encoding texts", Relaxed);
            ControlFlow::Continue(())
        };
        let model =
            TextClassifier::new().encoder(encoder).fit_with(&texts, &labels, &Context::new().with_progress(&watch));
        (encoded.into_inner(), model.unwrap().to_bytes().unwrap())
    };
    let (plain, remembered) = (fit(encoder.clone()), fit(encoder.remember(&texts, &Context::new()).unwrap()));
    assert!(plain.0 && !remembered.0 && plain.1 == remembered.1);
}

#[test]
fn the_end_of_a_text_that_is_longer_than_the_encoder_reads_counts() {
    let folder = tempfile::tempdir().unwrap();
    let (texts, labels) = marked(30);
    let classifier = TextClassifier::new().settings(Settings::new().weight(Block::Pairs, 0.0));
    let model = classifier.encoder(tiny_encoder(folder.path(), 1)).fit(&texts, &labels).unwrap();
    // The other blocks count each word once, so only the encoder can tell these apart.
    let start = "the table we went there ".repeat(200);
    let scores = model.scores(&["the ", "we "].map(|word| start.clone() + &word.repeat(500))).unwrap();
    assert!((scores[[0, 0]] - scores[[1, 0]]).abs() > 1e-6, "{scores}");
}

#[test]
fn an_encoder_of_noise_is_turned_down() {
    let folder = tempfile::tempdir().unwrap();
    let (texts, labels) = marked(120);
    let model = TextClassifier::new().encoder(tiny_encoder(folder.path(), 1)).fit(&texts, &labels).unwrap();
    assert!(model.settings().weight_of(Block::Encoder) < Settings::new().weight_of(Block::Encoder));
}

#[test]
#[ignore = "needs the SemEval corpus in AFFECT_DATA, and downloads MiniLM"]
fn minilm_reaches_a_macro_f1_of_50_on_headlines() {
    let (headlines, folds) = crate::corpora::headlines(1);
    let encoder = Encoder::open(Encoder::DEFAULT_MODEL).unwrap().remember(&headlines.texts, &Context::new()).unwrap();
    let score = crate::corpora::cross_validated_f1(&TextClassifier::new().encoder(encoder), &headlines, &folds);
    assert!(score >= 0.50, "{score}");
}
