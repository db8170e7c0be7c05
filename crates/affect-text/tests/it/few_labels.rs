//! Starting from the ready model, learning from unlabelled texts, and suggesting what to label.

use affect_core::testing::check_model_file;
use affect_text::limits::MAX_TEXT_BYTES;
use affect_text::prelude::*;
use affect_text::{Context, Emotion, NoAnswer, TextClassifier, english};

const TEXTS: [&str; 4] = ["I love this", "What a great day", "I hate waiting", "This makes me furious"];
const NEW: [&str; 2] = ["We got the keys to our first house", "Third time you have charged me, and still no reply"];

#[test]
fn four_rows_suffice_for_what_the_ready_model_knows_whatever_the_classes_are_called() {
    for [good, bad] in [["Happy", "anger"], ["keep", "escalate"]] {
        let labels = [good, good, bad, bad].map(String::from);
        let model = TextClassifier::new().fit(&TEXTS, &labels).unwrap();
        assert_eq!(model.predict(&NEW).unwrap(), [Some(good.into()), Some(bad.into())]);
        assert_eq!(check_model_file(&model).scores(&NEW).unwrap(), model.scores(&NEW).unwrap());
        assert_eq!(model.explain("The noise is infuriating", bad).unwrap()[0].text, "infuriating");
    }
    let fast = TextClassifier::new().without_encoder().fit(&TEXTS, &["joy", "joy", "anger", "anger"]).unwrap();
    assert_eq!(fast.predict(&NEW).unwrap(), [Some("joy"), Some("anger")]);
}

#[test]
fn a_correction_that_weighs_next_to_nothing_leaves_the_ready_model_as_it_is() {
    let context = Context::new().with_weights(&[1e-9]);
    let model = TextClassifier::new().correct(&["I love this"], &[Emotion::Fear], &context).unwrap();
    let texts = [NEW[0], NEW[1], "I'm not scared.\n> I am furious!"];
    let change = model.scores(&texts).unwrap() - english().scores(&texts).unwrap();
    assert!(change.iter().all(|change| change.abs() < 0.01), "{change}");
    assert_eq!(model.classify("Die App ist toll").unwrap().no_answer(), Some(&NoAnswer::NotEnglish));
}

/// Each topic has eight made-up words, of which a text has four.
fn topics(count: usize, seed: u64) -> (Vec<String>, Vec<usize>) {
    let mut rng = fastrand::Rng::with_seed(seed);
    let word = |topic: usize, word: u32| char::from_u32(0x3b1 + 8 * topic as u32 + word).unwrap().to_string().repeat(2);
    let text = |row: usize| Vec::from_iter((0..4).map(|_| word(row % 2, rng.u32(..8)))).join(" ");
    ((0..count).map(text).collect(), (0..count).map(|row| row % 2).collect())
}

#[test]
fn unlabelled_texts_teach_words_that_no_labelled_text_has_in_any_order() {
    let (texts, labels) = topics(2, 1);
    let (mut unlabelled, _) = topics(200, 2);
    let (new, truth) = topics(200, 3);
    let fit = |unlabelled: &[String]| TextClassifier::new().unlabelled(unlabelled).fit(&texts, &labels).unwrap();
    let right = |unlabelled| {
        fit(unlabelled).predict(&new).unwrap().iter().zip(&truth).filter(|(a, b)| **a == Some(**b)).count()
    };
    assert!(right(&[]) < 195 && right(&unlabelled) == 200, "{} {}", right(&[]), right(&unlabelled));

    let model = fit(&unlabelled);
    unlabelled.reverse();
    unlabelled.extend([String::new(), texts[0].clone()]);
    assert_eq!(fit(&unlabelled).scores(&new).unwrap(), model.scores(&new).unwrap());
}

#[test]
fn unlabelled_texts_from_another_source_change_nothing() {
    let fit = |unlabelled: &[String]| TextClassifier::new().unlabelled(unlabelled).fit(&TEXTS, &[0, 0, 1, 1]).unwrap();
    let change = fit(&topics(200, 2).0).scores(&NEW).unwrap() - fit(&[]).scores(&NEW).unwrap();
    assert!(change.iter().all(|change| change.abs() < 1e-3), "{change}");
}

#[test]
fn an_unlabelled_text_past_the_limit_is_named_as_one() {
    let classifier = TextClassifier::new().unlabelled(&["a".repeat(MAX_TEXT_BYTES + 1)]);
    let message = classifier.fit(&TEXTS, &[0, 0, 1, 1]).unwrap_err().to_string();
    assert!(message.contains("an unlabelled text"), "{message}");
}

#[test]
fn blank_texts_and_repeats_are_never_suggested() {
    let texts = ["", "so happy", " so happy ", "so sad", "  ", "the train is at six"];
    let model = TextClassifier::new().fit(&TEXTS, &[0, 0, 1, 1]).unwrap();
    for mut chosen in [model.suggest(&texts, 9, &Context::new()), affect_text::suggest(&texts, 9, &Context::new())]
        .map(Result::unwrap)
    {
        chosen.sort_unstable();
        assert_eq!(chosen, [1, 3, 5]);
    }
}
