//! The ways in which people write, and what a model knows before it sees them.

use affect_text::prelude::*;
use affect_text::{Block, TextClassifier};

use crate::samples::{marked_model, model_of};

#[test]
fn typography_changes_no_probability() {
    let model = model_of(&[("I don't like \"café\"...", "no"), ("I like it 👍", "yes")]);
    let scores = |text: &str| model.scores(&[text]).unwrap();
    assert_eq!(scores("I don’t like “cafe\u{301}”…"), scores("i don't like \"café\"..."));
    assert_eq!(scores("I dont like it 👍🏿"), scores("I do not  like\u{a0}it 👍"));
}

#[test]
fn negation_turns_the_answer_and_is_one_cue() {
    let model = model_of(&[
        ("I am happy", "joy"),
        ("this is good", "joy"),
        ("not bad", "joy"),
        ("I am not happy", "sadness"),
        ("this is bad", "sadness"),
        ("never good", "sadness"),
    ]);
    assert_eq!(model.predict(&["really glad", "wasn't really glad"]).unwrap(), [Some("joy"), Some("sadness")]);
    assert_eq!(model.explain("I wasn't really glad.", &"sadness").unwrap()[0].text, "wasn't really glad");
}

#[test]
fn unseen_spellings_emoji_and_synonyms_follow_the_words_that_were_seen() {
    let model = model_of(&[("happy", "joy"), ("laugh", "joy"), ("sad", "sadness"), ("cry", "sadness")]);
    for text in ["haaaappyyyy", "#SoHappy", "😀", ":-)", "hahahahaha", "elated"] {
        assert_eq!(model.classify(text).unwrap().label(), Some(&"joy"), "{text}");
    }
    for text in ["saaaaad", "#sad", "😭😭", ":(((", "wept", "mournful"] {
        assert_eq!(model.classify(text).unwrap().label(), Some(&"sadness"), "{text}");
    }
}

#[test]
fn wordnet_links_words_that_share_no_letters_or_feeling() {
    let model = model_of(&[("car", "vehicle"), ("physician", "person")]);
    assert_eq!(model.predict(&["automobiles", "doctors"]).unwrap(), [Some("vehicle"), Some("person")]);
}

#[test]
fn scripts_without_spaces_train_and_explain() {
    let model = model_of(&[
        ("今天我很开心", "joy"),
        ("วันนี้ดีใจมาก", "joy"),
        ("今天我很难过", "sadness"),
        ("วันนี้เสียใจมาก", "sadness"),
    ]);
    assert_eq!(model.predict(&["他也开心", "ฉันเสียใจ"]).unwrap(), [Some("joy"), Some("sadness")]);
    assert!("难过".contains(model.explain("他也难过了", &"sadness").unwrap()[0].text));
}

#[test]
fn other_languages_train_without_wordnet_and_match_inflections() {
    let texts = ["Olen tänään iloinen", "Mikä ihana päivä", "Olen tänään surullinen", "Mikä kamala päivä"];
    let model = TextClassifier::new().fit(&texts, &["ilo", "ilo", "suru", "suru"]).unwrap();
    assert_eq!(model.predict(&["IHANAA", "kamalaa"]).unwrap(), [Some("ilo"), Some("suru")]);
    assert_eq!(model.settings().weight_of(Block::Definitions), 0.0);
}

#[test]
fn any_text_gets_probabilities_and_cues_that_lie_in_it() {
    let model = marked_model();
    proptest::proptest!(|(text in "(\\PC|[ #@:)!'’.]|blorf|not |n't|ooo){0,30}")| {
        let total: f64 = model.classify(&text).unwrap().probabilities().map(|(_, p)| p).sum();
        assert!((total - 1.0).abs() < 1e-9);
        let mut cues = model.explain(&text, &"sad".to_owned()).unwrap();
        cues.sort_by_key(|cue| cue.range.start);
        assert!(cues.iter().all(|cue| text[cue.range.clone()] == *cue.text));
        assert!(cues.is_sorted_by(|a, b| a.range.end <= b.range.start));
    });
}
