use affect_core::testing::{check_classifier, fixture, seal};
use affect_textclust::prelude::*;
use affect_textclust::{ClusterClassifier, ClusterClassifierModel, EmotionLexicon, Features, Weighting};
use approx::assert_abs_diff_eq;

use crate::{clustering, spelt_out};

const TEXTS: [&str; 6] = [
    "Grief after the crash",
    "A furious mob, an angry town",
    "Happy lawyer marries",
    "Sorrow at a funeral",
    "Rage over taxes",
    "A joyful film",
];

fn labels() -> [String; 6] {
    ["sad", "angry", "happy", "sad", "angry", "happy"].map(String::from)
}

fn classifier() -> ClusterClassifier {
    ClusterClassifier::with_clustering(clustering())
}

/// A model of few words, since the default lexicon brings hundreds.
fn small_model() -> ClusterClassifierModel<String> {
    let clustering = clustering().lexicon(EmotionLexicon::default());
    ClusterClassifier::with_clustering(clustering)
        .fit(&["film", "movie fight", "funeral"], &["happy", "angry", "sad"].map(String::from))
        .unwrap()
}

#[test]
fn every_kind_of_feature_and_weighting_conforms() {
    for features in [Features::Clusters, Features::Words, Features::EmotionWords, Features::RawTokens] {
        check_classifier(&classifier().features(features), &TEXTS, &labels());
    }
    for weighting in
        [Weighting::Presence, Weighting::Count, Weighting::RelativeCount, Weighting::TfIdf, Weighting::EntropyDegrees]
    {
        check_classifier(&classifier().weighting(weighting), &TEXTS, &labels());
    }
}

#[test]
fn each_kind_of_feature_has_its_columns() {
    let columns = |features| {
        spelt_out(classifier().features(features).fit(&["The Films, a movie", "my rage"], &[0, 1]).unwrap().clusters())
    };
    assert_eq!(columns(Features::Words), ["film", "movie", "rage"]);
    assert_eq!(columns(Features::EmotionWords), ["rage"]);
    assert_eq!(columns(Features::RawTokens), ["Films,", "The", "a", "movie", "my", "rage"]);
    assert_eq!(columns(Features::Clusters)[0], "film movie");
}

#[test]
fn a_text_with_no_known_word_gets_no_answer() {
    let model = classifier().fit(&TEXTS, &labels()).unwrap();
    assert_eq!(model.predict(&["", "the", "qwzx 😀", "mobs"]).unwrap(), [None, None, None, Some("angry".into())]);
}

#[test]
fn the_saved_model_of_format_1_still_predicts() {
    let model = fixture("tests/fixtures/cluster-classifier-v1.affect", small_model);
    assert_eq!(model.predict(&["movies", "fought"]).unwrap(), [Some("happy".into()), Some("angry".into())]);
    // One row has this word, at the value 1, so its weight is ±2C / (2C + 1) with C = 1.6.
    let weight = 3.2 / 4.2;
    assert_abs_diff_eq!(
        model.scores(&["Funerals"]).unwrap().as_slice().unwrap(),
        &[-weight, -weight, weight][..],
        epsilon = 0.03
    );
}

#[test]
fn an_altered_payload_is_refused_or_safe_to_use() {
    let body = small_model().to_bytes().unwrap().split_off(seal(&[]).len());
    let mut refused = 0;
    for (position, byte) in (0..body.len()).flat_map(|position| [0, 1, 0x7f, 0xff].map(|byte| (position, byte))) {
        let mut altered = body.clone();
        altered[position] = byte;
        match ClusterClassifierModel::<String>::from_bytes(&seal(&altered)) {
            Ok(model) => {
                let text = "film movie fight funeral";
                assert!(model.scores(&[text]).unwrap().iter().all(|score| score.is_finite()));
                assert!(model.explain(text).unwrap().len() <= 4);
                assert_eq!(model.clusters().clusters().len(), 3);
            }
            Err(_) => refused += 1,
        }
    }
    assert!(refused > body.len());
}
