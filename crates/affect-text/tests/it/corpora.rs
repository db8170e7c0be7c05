//! Floors under the figures of `docs/text-accuracy.md`.

use affect_core::testing::data_path;
use affect_corpora::semeval::{self, Headlines};
use affect_corpora::{LabelledTexts, goemotions, tweeteval};
use affect_text::metrics::{ConfusionMatrix, Folds, calibration_error, class_calibration, cross_validate};
use affect_text::prelude::*;
use affect_text::{TextClassifier, TextClassifierModel};

/// The headlines, with the first `repeats` of their folds.
pub fn headlines(repeats: usize) -> (Headlines, Folds) {
    let headlines = semeval::read(data_path("data/semeval2007")).unwrap();
    let folds = headlines.read_folds("../affect-corpora/data/semeval-folds.tsv").unwrap();
    (headlines, Folds::given(&folds[..repeats]).unwrap())
}

pub fn cross_validated_f1(classifier: &TextClassifier, headlines: &Headlines, folds: &Folds) -> f64 {
    let repeats = cross_validate(classifier, &headlines.texts, &headlines.labels, folds).unwrap();
    let scores = repeats.iter().map(|answers| ConfusionMatrix::new(&headlines.labels, answers).unwrap().macro_f1());
    scores.sum::<f64>() / repeats.len() as f64
}

fn check(model: &TextClassifierModel, test: &LabelledTexts, lowest_f1: f64) {
    let f1 = ConfusionMatrix::new(&test.labels, &model.predict(&test.texts).unwrap()).unwrap().macro_f1();
    let error = calibration_error(&model.scores(&test.texts).unwrap(), model.classes(), &test.labels, 10).unwrap();
    assert!(f1 >= lowest_f1 && error <= 0.05, "macro-F1 {f1}, calibration error {error}");
}

#[test]
#[ignore = "needs the SemEval corpus in AFFECT_DATA"]
fn headlines_reach_a_macro_f1_of_48() {
    let (headlines, folds) = headlines(2);
    let score = cross_validated_f1(&TextClassifier::new(), &headlines, &folds);
    assert!(score >= 0.48, "{score}");
}

#[test]
#[ignore = "needs the TweetEval corpus in AFFECT_DATA"]
fn tweets_reach_a_macro_f1_of_72_and_are_calibrated() {
    let tweets = tweeteval::read(data_path("data/tweeteval-emotion")).unwrap();
    check(&TextClassifier::new().fit(&tweets.train.texts, &tweets.train.labels).unwrap(), &tweets.test, 0.72);
}

#[test]
#[ignore = "needs the GoEmotions corpus in AFFECT_DATA"]
fn comments_reach_a_macro_f1_of_60_and_are_calibrated() {
    let comments = goemotions::read_ekman(data_path("data/goemotions")).unwrap();
    check(&TextClassifier::new().fit(&comments.train.texts, &comments.train.labels).unwrap(), &comments.test, 0.60);
}

#[test]
#[cfg(feature = "bundled")]
#[ignore = "needs the TweetEval corpus in AFFECT_DATA"]
fn the_bundled_model_holds_up_on_tweets() {
    let tweets = tweeteval::read(data_path("data/tweeteval-emotion")).unwrap().test;
    let answers = affect_text::english().predict(&tweets.texts).unwrap();
    let answers: Vec<_> = answers.into_iter().map(|emotion| emotion.map(|emotion| emotion.to_string())).collect();
    let rows = tweets.labels.into_iter().zip(answers).filter(|(label, _)| label != "optimism");
    let (truth, answers): (Vec<_>, Vec<_>) = rows.unzip();
    let classes = ConfusionMatrix::new(&truth, &answers).unwrap().per_class();
    // The four classes that no tweet has score 0.
    let f1 = classes.iter().map(|scores| scores.f1).sum::<f64>() / 3.0;
    assert!(f1 >= 0.60, "{f1}");
}

#[test]
#[cfg(feature = "bundled")]
#[ignore = "needs the Equity Evaluation Corpus in AFFECT_DATA"]
fn race_and_gender_move_no_mean_probability_by_a_hundredth() {
    for (column, groups) in [("gender", ["female", "male"]), ("race", ["African-American", "European"])] {
        let columns = affect_corpora::Columns::new().keep([column]);
        let rows = affect_corpora::Texts::open(data_path("data/text-tests/equity.csv"), &columns).unwrap();
        let rows = Vec::from_iter(rows.map(Result::unwrap));
        let [first, second] = groups.map(|group| {
            let texts = Vec::from_iter(rows.iter().filter(|row| row.kept[0] == group).map(|row| &row.text));
            affect_text::english().scores(&texts).unwrap().mean_axis(affect_text::ndarray::Axis(0)).unwrap()
        });
        assert!((&first - &second).iter().all(|gap| gap.abs() <= 0.01), "{column}: {first}, {second}");
    }
}

#[test]
#[cfg(feature = "bundled")]
#[ignore = "needs the GoEmotions corpus in AFFECT_DATA"]
fn twenty_or_sixty_neutral_comments_joined_stay_neutral() {
    let comments = goemotions::read(data_path("data/goemotions")).unwrap().test;
    let labelled = comments.texts.iter().zip(comments.label_sets());
    let neutral = Vec::from_iter(labelled.filter(|(_, set)| set[..] == ["neutral"]).map(|(text, _)| text.as_str()));
    for count in [20, 60] {
        let joined = Vec::from_iter(neutral.chunks_exact(count).map(|lines| lines.join("\n")));
        let answers = affect_text::english().predict(&joined).unwrap();
        let staying = answers.iter().filter(|&&answer| answer == Some(affect_text::Emotion::Neutral)).count();
        assert!(10 * staying >= 9 * joined.len(), "{staying} of {} with {count} lines", joined.len());
    }
}

#[test]
#[ignore = "needs the GoEmotions corpus in AFFECT_DATA"]
fn the_sure_answers_of_a_rare_class_are_as_right_as_they_claim() {
    // Remorse is about a hundredth of the comments, and raters gave it to only some of those that say "sorry".
    let comments = goemotions::read(data_path("data/goemotions")).unwrap().train;
    let labels = Vec::from_iter(comments.label_sets().iter().map(|set| set.iter().any(|label| label == "remorse")));
    let (train, test) = comments.texts.split_at(15_000);
    let model = TextClassifier::new().fit(train, &labels[..15_000]).unwrap();
    let found = class_calibration(&model.scores(test).unwrap(), model.classes(), &labels[15_000..], 10).unwrap()[1];
    assert!(found.top_claimed - found.top_observed < 0.15, "{found:?}");
}
