//! The real corpora, against the counts that their authors publish.

use affect_core::testing::data_path;
use affect_corpora::{Columns, FeatureTable, crema_d, emodb, goemotions, ravdess, semeval, tweeteval, xed};

fn counts(labels: &[String]) -> Vec<usize> {
    affect_core::Classes::encode(labels).unwrap().0.counts().to_vec()
}

#[test]
#[ignore = "needs SemEval-2007 under $AFFECT_DATA"]
fn semeval_has_the_reference_labels_and_folds() {
    let headlines = semeval::read(data_path("data/semeval2007")).unwrap();
    // Table 1 of Yuan, Huang and Wu (2016), but for its 219 of surprise, which make its total 1,252.
    assert_eq!(counts(&headlines.labels), [91, 42, 194, 441, 265, 217]);
    // A checksum of the labels that a separate reader in Python gives.
    let (_, classes) = affect_core::Classes::encode(&headlines.labels).unwrap();
    assert_eq!(classes.iter().enumerate().map(|(row, class)| row * class).sum::<usize>(), 2_474_199);
    let folds = headlines.read_folds("data/semeval-folds.tsv").unwrap();
    assert_eq!((folds.len(), folds[0].len()), (10, 1250));
    assert_eq!(folds[0][..3], [2, 2, 3]);
}

#[test]
#[ignore = "needs GoEmotions under $AFFECT_DATA"]
fn goemotions_has_its_published_sizes_and_mapping() {
    let folder = data_path("data/goemotions");
    let all = goemotions::read(&folder).unwrap();
    assert_eq!([all.train.texts.len(), all.dev.texts.len(), all.test.texts.len()], [43_410, 5426, 5427]);
    assert_eq!(goemotions::read_ekman(&folder).unwrap().test.texts.len(), 4968);
    let file = |name| std::fs::read_to_string(folder.join(name)).unwrap();
    assert_eq!(all.test.classes, file("emotions.txt").lines().collect::<Vec<_>>());
    let mapping: serde_json::Value = serde_json::from_str(&file("ekman_mapping.json")).unwrap();
    for &(label, group) in &goemotions::EKMAN_GROUPS[..27] {
        assert!(mapping[group].as_array().unwrap().contains(&label.into()), "{label}");
    }
}

#[test]
#[ignore = "needs TweetEval and XED under $AFFECT_DATA"]
fn tweeteval_and_xed_have_their_published_sizes() {
    let tweets = tweeteval::read(data_path("data/tweeteval-emotion")).unwrap();
    assert_eq!([tweets.train.texts.len(), tweets.dev.texts.len(), tweets.test.texts.len()], [3257, 374, 1421]);
    let subtitles = xed::read(data_path("data/xed")).unwrap();
    assert_eq!(subtitles.texts.len(), 27_202);
    assert!(subtitles.texts.iter().all(|text| !text.contains('\t')));
}

#[test]
#[ignore = "needs EmoDB and RAVDESS under $AFFECT_DATA"]
fn the_speech_corpora_have_their_published_class_sizes() {
    let emodb = emodb::read(data_path("data/emodb")).unwrap();
    assert_eq!(counts(&emodb.labels), [127, 81, 46, 69, 71, 79, 62]);
    let ravdess = ravdess::read(data_path("data/ravdess")).unwrap();
    assert_eq!(counts(&ravdess.labels), [192, 192, 192, 192, 192, 96, 192, 192]);
    assert_eq!(counts(&ravdess.speakers.unwrap()), [60; 24]);
    let face = FeatureTable::read(data_path("data/ravdess-face/action-unit-means.csv"), &Columns::new()).unwrap();
    assert_eq!(face.rows_for(&ravdess.paths).unwrap().dim(), (1440, 35));
}

#[test]
#[ignore = "needs CREMA-D under $AFFECT_DATA"]
fn crema_d_has_its_published_class_sizes_and_votes() {
    let folder = data_path("data/crema-d");
    let recordings = crema_d::read(&folder).unwrap();
    assert_eq!(counts(&recordings.labels), [1271, 1271, 1271, 1271, 1087, 1271]);
    assert_eq!(counts(&recordings.speakers.unwrap()).len(), 91);
    let votes = crema_d::voice_votes(&folder, &recordings.paths).unwrap().unwrap();
    // The rows of the voice alone whose `emoVote` is N.
    let is_heard_as_neutral = |votes: &&[u32; 6]| votes.iter().filter(|&&count| count >= votes[4]).count() == 1;
    assert_eq!(votes.iter().filter(is_heard_as_neutral).count(), 3897);
}
