//! Starting from the ready model, learning from unlabelled recordings, and suggesting what to label.

use affect_core::testing::check_model_file;
use affect_speech::{Context, Emotion, Extractor, Recording, SpeechClassifier, SpeechClassifierModel, prelude::*};

use crate::{MODEL, TRAINING, answers, assert_fails_with, recording};

#[test]
fn unlabelled_recordings_count_in_any_order_and_those_without_speech_not_at_all() {
    // Synthetic voices are no speech to the detector, so the labelled ones make the classifier do without it.
    let (recordings, labels) = &*TRAINING;
    let fit =
        |unlabelled: &[Recording]| SpeechClassifier::new().unlabelled(unlabelled).fit(&recordings[..6], &labels[..6]);
    let mut unlabelled = recordings[6..].to_vec();
    let model = fit(&unlabelled).unwrap();
    let wrong = |model: &SpeechClassifierModel| {
        model.predict(recordings).unwrap().iter().zip(answers(labels)).filter(|(a, b)| *a != b).count()
    };
    assert!(wrong(&model) <= wrong(&fit(&[]).unwrap()));
    assert_ne!(model.scores(recordings).unwrap(), fit(&[]).unwrap().scores(recordings).unwrap());

    unlabelled.reverse();
    unlabelled.push(recording(vec![0.0; 16_000]));
    assert_eq!(
        check_model_file(&fit(&unlabelled).unwrap()).scores(recordings).unwrap(),
        model.scores(recordings).unwrap()
    );
    assert_fails_with(fit(&[Recording::file("absent.wav")]), "an unlabelled recording");
}

#[test]
fn corrections_keep_the_emotions_that_they_lack() {
    let (recordings, labels) = &*TRAINING;
    let emotions = Vec::from_iter(labels.iter().map(|label| label.parse().unwrap_or(Emotion::Neutral)));
    let model = SpeechClassifier::new().correct(&recordings[..9], &emotions[..9], &Context::new()).unwrap();
    assert_eq!(check_model_file(&model).classes()[..], affect_speech::ready().classes()[..]);
    assert_eq!(model.predict(&recordings[..9]).unwrap(), Vec::from_iter(emotions[..9].iter().copied().map(Some)));
    let plain = SpeechClassifier::from(Extractor::acoustic());
    assert_fails_with(plain.correct(recordings, &emotions, &Context::new()), "takes its encoder");
}

#[test]
fn only_recordings_with_speech_are_suggested() {
    let mut recordings = vec![Recording::file("absent.wav"), recording(vec![0.0; 16_000])];
    recordings.extend_from_slice(&TRAINING.0[..3]);
    let mut chosen = MODEL.suggest(&recordings, 9, &Context::new()).unwrap();
    chosen.sort_unstable();
    assert_eq!(chosen, [2, 3, 4]);
    assert!(affect_speech::suggest(&recordings[..2], 9, &Context::new()).unwrap().is_empty());
}
