use std::collections::BTreeSet;

use affect_core::Scaler;
use affect_core::testing::{blobs, check_matrix_supervised, check_matrix_transformer, fixture};
use affect_profiles::ndarray::{Array2, array};
use affect_profiles::prelude::*;
use affect_profiles::{ClusterProfiles, EmotionProfiles, Groups, Outcome, Protocol, System};
use affect_svm::LinearSvm;

/// Four interleaved speakers with offsets of their own, and three emotions that each raise one of six columns.
fn corpus() -> (Array2<f64>, Vec<usize>, Vec<usize>) {
    let mut rng = fastrand::Rng::with_seed(1);
    let (labels, speakers): (Vec<usize>, Vec<usize>) = (0..144).map(|row| (row % 3, row % 4)).unzip();
    let x = Array2::from_shape_fn((144, 6), |(row, column)| {
        10.0 * speakers[row] as f64 + if column % 3 == labels[row] { 3.0 } else { 0.0 } + rng.f64()
    });
    (x, labels, speakers)
}

fn run(x: &Array2<f64>, labels: &[usize], speakers: &[usize]) -> Outcome<usize> {
    Protocol::new().cluster_counts([3]).run(x, labels, &Groups::new(speakers), &[0, 2]).unwrap()
}

#[test]
fn emotion_profiles_conform() {
    check_matrix_supervised(&EmotionProfiles::new(), &blobs().1, |model, x| model.transform(x));
}

#[test]
fn cluster_profiles_conform() {
    check_matrix_transformer(&ClusterProfiles::new().clusters(3));
}

#[test]
fn every_system_finds_clear_emotions_and_only_test_emotions_are_tested() {
    let (x, labels, speakers) = corpus();
    let outcome = run(&x, &labels, &speakers);
    assert_eq!(outcome.rows, Vec::from_iter((0..144).filter(|row| row % 3 != 1)));
    assert_eq!(Vec::from_iter(outcome.predictions.keys().map(System::to_string)), ["EP", "CP3", "features"]);
    assert!(outcome.predictions.values().all(|predicted| *predicted == outcome.truth));
}

#[test]
fn a_speakers_own_labels_never_reach_their_profiles() {
    let (x, mut labels, speakers) = corpus();
    let before = run(&x, &labels, &speakers);
    (0..144).step_by(4).for_each(|row| labels[row] = 2 - labels[row]);
    let after = run(&x, &labels, &speakers);
    assert_eq!(before.speakers[0].profiles, after.speakers[0].profiles);
    assert_ne!(
        before.speakers[1].profiles[&System::EmotionProfile],
        after.speakers[1].profiles[&System::EmotionProfile]
    );
}

#[test]
fn a_guide_steers_the_clusters_from_the_words_to_the_emotions() {
    // Four columns tell which of three sentences is said, and one the emotion. The guide is off by the speaker.
    let (_, labels, speakers) = corpus();
    let mut rng = fastrand::Rng::with_seed(2);
    let cell = |(row, column): (usize, usize)| if column == 0 { labels[row] } else { row / 12 % 3 };
    let x = Array2::from_shape_fn((144, 5), |at| cell(at) as f64 + 0.2 * rng.f64());
    let guide = Array2::from_shape_fn((144, 1), |(row, _)| (labels[row] + 10 * speakers[row]) as f64 + 0.2 * rng.f64());
    let run = |protocol: Protocol| {
        protocol.selection(Scaler::new()).cluster_counts([3]).run(&x, &labels, &Groups::new(&speakers), &[0, 2])
    };
    let is_emotion = |outcome: &Outcome<usize>| {
        let others = Vec::from_iter((0..144).filter(|&row| speakers[row] != 0).map(|row| labels[row]));
        let clusters = outcome.speakers[0].dendrogram.cut(3).unwrap();
        BTreeSet::from_iter(clusters.into_iter().zip(others)).len() == 3
    };
    assert!(!is_emotion(&run(Protocol::new()).unwrap()));
    let guided = run(Protocol::new().guide(guide.clone())).unwrap();
    assert!(is_emotion(&guided));
    assert_eq!(guided.predictions[&System::ClusterProfile(3)], guided.truth);

    // The held-out speaker's own guide reaches the control alone.
    let mut scrambled = guide;
    for row in (0..144).step_by(4) {
        scrambled[[row, 0]] = rng.f64();
    }
    let scrambled = run(Protocol::new().guide(scrambled)).unwrap();
    for (system, profiles) in &guided.speakers[0].profiles {
        assert_eq!(*profiles == scrambled.speakers[0].profiles[system], *system != System::Guide, "{system}");
    }
    let error = run(Protocol::new().guide(Array2::zeros((3, 1)))).unwrap_err();
    assert_eq!(error.to_string(), "expected 144 rows of the guide, found 3");
}

#[test]
fn speakers_who_share_a_fold_are_learnt_without_each_other_and_tested_apart() {
    let (x, labels, speakers) = corpus();
    let protocol = Protocol::new().cluster_counts([3]).folds(2);
    let outcome = protocol.run(&x, &labels, &Groups::new(&speakers), &[0, 2]).unwrap();
    assert_eq!(outcome.predictions[&System::ClusterProfile(3)], outcome.truth);
    assert_eq!(outcome.speakers.len(), 4);
    for speaker in &outcome.speakers {
        assert_eq!(speaker.dendrogram.cut(3).unwrap().len(), 72);
        assert!(speaker.rows.len() == 24 && speaker.rows.iter().all(|&row| speakers[row] == speakers[speaker.rows[0]]));
    }
}

#[test]
fn a_speaker_with_one_row_is_not_tested() {
    let (x, labels, mut speakers) = corpus();
    speakers[0] = 9;
    assert_eq!(run(&x, &labels, &speakers).rows[..2], [2, 3]);
}

#[test]
fn an_absent_test_emotion_is_named() {
    let (x, labels, speakers) = corpus();
    let error = Protocol::new().run(&x, &labels, &Groups::new(&speakers), &[0, 7]).unwrap_err();
    assert_eq!(error.to_string(), "no row has the test emotion 7");
}

#[test]
fn saved_profiles_still_peak_at_the_true_emotion() {
    let (x, labels) = blobs();
    let fit = || EmotionProfiles::new().classifier(LinearSvm::new()).fit(&x, &labels).unwrap();
    let model = fixture("tests/fixtures/profiles-v1.affect", fit);
    assert_eq!(model.classes().decide(&model.transform(&x).unwrap()), labels);
}

#[test]
fn more_clusters_than_rows_are_refused_by_name() {
    let error = ClusterProfiles::new().clusters(4).fit(&array![[0.0], [1.0], [5.0]]).unwrap_err();
    assert!(error.to_string().contains("rows for that many clusters"), "{error}");
}
