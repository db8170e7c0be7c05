use affect_text::Emotion::{self, Anger, Disgust, Fear, Joy, Neutral, Sadness, Surprise};
use affect_text::english;
use affect_text::prelude::*;

fn emotion(text: &str) -> Option<Emotion> {
    english().classify(text).unwrap().label().copied()
}

#[test]
fn it_has_the_seven_classes_and_stays_under_eight_megabytes() {
    assert_eq!(english().classes()[..], Emotion::ALL);
    assert!(english().to_bytes().unwrap().len() < 8_000_000);
}

#[test]
fn plain_statements_get_their_emotion() {
    for (text, expected) in [
        ("I am furious about this delay", Anger),
        ("That smell is revolting 🤢", Disgust),
        ("I'm really worried about the surgery", Fear),
        ("Best day everrr #blessed", Joy),
        ("The train leaves from platform two.", Neutral),
        ("My dog died yesterday", Sadness),
        ("Whoa, what a shock!", Surprise),
    ] {
        assert_eq!(emotion(text), Some(expected), "{text}");
    }
}

#[test]
fn a_negated_emotion_is_not_that_emotion() {
    for (text, plain) in [("I am happy", Joy), ("I am afraid", Fear), ("I am angry", Anger), ("I am sad", Sadness)] {
        assert_eq!(emotion(text), Some(plain));
        assert_ne!(emotion(&text.replace("am", "am not")), Some(plain), "{text}");
    }
}

#[test]
fn other_scripts_and_noise_are_no_evidence() {
    for text in ["", "   ", "Сегодня идёт дождь.", "今天下雨了!", "xqzvj wkkpf"] {
        assert_eq!(emotion(text), None, "{text}");
    }
}
