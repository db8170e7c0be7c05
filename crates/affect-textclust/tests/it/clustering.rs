use std::ops::ControlFlow;

use affect_core::Rows;
use affect_core::testing::{check_estimator, check_model_file, data_path, fixture};
use affect_textclust::limits::MAX_TEXT_BYTES;
use affect_textclust::prelude::*;
use affect_textclust::wordnet::{InformationContent, Lemma, Pos, WordNet};
use affect_textclust::{
    Context, EmotionLexicon, Error, JiangConrath, Senses, WordClustering, WordClusteringModel, WordDistance,
};
use approx::assert_relative_eq;

use crate::{clustering, spelt_out};

/// Puts the listed words at points on a line.
pub struct OnALine(pub &'static [(&'static str, f64)]);

impl WordDistance for OnALine {
    type Word = f64;

    fn resolve(&self, lemma: Lemma<'_>) -> Option<f64> {
        self.0.iter().find(|(word, _)| *word == lemma.as_str()).map(|&(_, point)| point)
    }

    fn distance(&self, a: &f64, b: &f64) -> Option<f64> {
        Some((a - b).abs())
    }
}

fn without_lexicon() -> WordClustering {
    clustering().lexicon(EmotionLexicon::default())
}

fn words_of(text: &str) -> Vec<String> {
    spelt_out(&without_lexicon().distance(OnALine(&[])).fit(&[text]).unwrap())
}

#[test]
fn words_are_lemmas_without_stop_words_or_punctuation() {
    assert_eq!(
        words_of("The geese WERE told: \"Don't bite Obama's half-baked pies!\""),
        ["bake", "bite", "goose", "half", "obama", "pie", "tell"]
    );
}

#[test]
fn the_pronoun_us_is_never_the_letter_u() {
    assert_eq!(words_of("help us"), ["help"]);
    assert_eq!(spelt_out(&clustering().stop_words(["help"]).fit(&["Help us"]).unwrap()), ["us"]);
}

#[test]
fn spellings_that_look_alike_are_one_word() {
    assert_eq!(words_of("café cafe\u{301} CAFÉ’S don’t ｆｉｓｈ ﬁsh fi\u{ad}sh ΟΔΟΣ οδος"), ["café", "fish", "οδος"]);
}

#[test]
fn a_model_knows_inflections_that_it_never_saw_but_not_those_of_other_words() {
    let model = without_lexicon().fit(&["goose", "saws"]).unwrap();
    let rows = model.transform(&["Geese", "goose goose", "saw"]).unwrap();
    assert_eq!(rows.row(0), rows.row(1));
    assert_eq!(rows.row(0).values, [1.0]);
    assert!(rows.row(2).columns.is_empty(), "\"saw\" is usually the past of \"see\"");
}

#[test]
fn neighbours_start_clusters_that_merge_by_overlap() {
    // The neighbourhoods are ab, abc, bcd, cde and de. Those inside others go, and the rest share 2/3 in a chain.
    const CHAIN: &[(&str, f64)] = &[("ant", 0.0), ("bee", 1.0), ("cow", 2.0), ("dog", 3.0), ("eel", 4.0), ("fox", 9.0)];
    let clusters = |alpha, beta| {
        let clustering = without_lexicon().distance(OnALine(CHAIN)).alpha(alpha).beta(beta);
        spelt_out(&clustering.fit(&["ant bee cow dog eel fox"]).unwrap())
    };
    assert_eq!(clusters(0.55, 0.7), ["ant bee cow", "bee cow dog", "cow dog eel", "fox"]);
    assert_eq!(clusters(0.55, 0.6), ["ant bee cow dog eel", "fox"]);
    assert_eq!(clusters(1.0, 0.6).len(), 6, "a similarity equal to alpha makes no neighbours");
}

#[test]
fn the_representation_degree_is_one_over_the_sample_deviation_and_at_most_one() {
    let degrees = |points| {
        let model = without_lexicon().distance(OnALine(points)).alpha(0.1).fit(&["ant bee cow"]).unwrap();
        model.clusters()[0].words.iter().map(|word| word.1).collect::<Vec<_>>()
    };
    // The distances are 0, 3, 6 from either end, and 3, 0, 3 from the middle.
    assert_relative_eq!(
        degrees(&[("ant", 0.0), ("bee", 3.0), ("cow", 6.0)])[..],
        [1.0 / 3.0, 1.0 / 3f32.sqrt(), 1.0 / 3.0][..]
    );
    assert_eq!(degrees(&[("ant", 0.0), ("bee", 0.0), ("cow", 0.0)]), [1.0; 3]);
}

#[test]
fn emotion_words_cluster_by_emotion_and_part_of_speech() {
    let lexicon = [
        ("fear", "terror", Pos::Noun),
        ("fear", "Panic", Pos::Noun),
        ("fear", "frighten", Pos::Verb),
        ("joy", "glee", Pos::Noun),
    ];
    let model = clustering().lexicon(lexicon.into_iter().collect()).fit(&["terror frightens town"]).unwrap();
    assert_eq!(spelt_out(&model), ["frighten", "terror panic", "town"]);
    assert_eq!(
        model.clusters().iter().map(|cluster| cluster.emotion).collect::<Vec<_>>(),
        [Some("fear"), Some("fear"), None]
    );
}

#[test]
fn all_senses_join_words_that_first_senses_keep_apart() {
    let with = |senses| {
        let distance = JiangConrath::new(WordNet::bundled()).senses(senses);
        spelt_out(&clustering().distance(distance).fit(&["cat guy"]).unwrap())
    };
    assert_eq!(with(Senses::First), ["cat", "guy"]);
    assert_eq!(with(Senses::All), ["cat guy"]);
}

#[test]
fn bad_parameters_and_input_are_refused() {
    let refusal = |clustering: WordClustering, texts: &[&str]| clustering.fit(texts).unwrap_err().to_string();
    assert!(refusal(clustering().alpha(0.0), &["dog"]).starts_with("`alpha` must be"));
    assert!(refusal(clustering().beta(f64::NAN), &["dog"]).starts_with("`beta` must be"));
    assert!(refusal(clustering(), &["", "of the!"]).starts_with("too few words that are not stop words"));
    assert!(refusal(clustering(), &["dog", &"a".repeat(MAX_TEXT_BYTES + 1)]).starts_with("row 1: too many bytes"));

    let nouns: Vec<_> =
        WordNet::bundled().all_lemmas(Pos::Noun).filter(|noun| noun.count() > 1).map(Lemma::as_str).collect();
    assert!(refusal(clustering().alpha(1e-3), &nouns).contains("at most 2000000 pairs of neighbours"));
}

#[test]
fn word_clustering_conforms() {
    let texts = ["a surprising film", "movies about lawyers", "an angry attorney"];
    check_estimator(&clustering(), &texts, &(), |model, texts| {
        Ok(model.transform(texts)?.as_matrix().to_dense()?.into_owned())
    });
}

#[test]
fn clustering_can_be_cancelled() {
    let context = Context::new().with_progress(&|at| {
        if at.stage == "clustering words" { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    assert!(matches!(clustering().fit_with(&["film movie"][..], &(), &context), Err(Error::Cancelled)));
}

#[test]
fn the_saved_clusters_of_format_1_still_load() {
    let fit = || clustering().fit(&["a surprising film", "movies about lawyers"]).unwrap();
    let model: WordClusteringModel = fixture("tests/fixtures/word-clustering-v1.affect", fit);
    assert_eq!(check_model_file(&model), model);
    let rows = model.transform(&["The movie amazes", "a lawyer's films"]).unwrap();
    assert_eq!([rows.row(0).columns, rows.row(1).columns], [[0, 1], [1, 2]]);
}

#[test]
#[ignore = "needs SemEval-2007, WordNet-Affect and the oracles in AFFECT_DATA"]
fn most_clusters_of_the_headlines_are_those_of_the_reference() {
    let read = |file| std::fs::read_to_string(data_path(file)).unwrap();
    let headlines = affect_corpora::semeval::read(data_path("data/semeval2007")).unwrap();
    let lexicon = EmotionLexicon::read(data_path("data/wordnet-affect")).unwrap();
    let clustering = clustering().lexicon(lexicon).stop_words(read("data/stopwords-english.txt").lines());
    let counts = InformationContent::read(WordNet::bundled(), data_path("data/wordnet-ic/ic-semcor.dat")).unwrap();
    let model = clustering.distance(JiangConrath::from(counts)).fit(&headlines.texts).unwrap();
    let clusters = model.clusters();
    // Our emotion clusters also hold the listed words that no headline has.
    let is_ours = |line: &&str| {
        clusters.iter().any(|cluster| {
            let whole = cluster.emotion.is_some() || cluster.words.len() == line.split(' ').count();
            whole && line.split(' ').all(|word| cluster.words.iter().any(|ours| ours.0 == word))
        })
    };
    let reference = read("oracle/text/clusters.txt");
    let missing: Vec<_> = reference.lines().filter(|line| !is_ours(line)).collect();
    // Its tokens and lemmas are not quite ours, and one word can move a cluster.
    let total = reference.lines().count();
    assert!(10 * missing.len() < total, "{} of {total} are missing: {missing:?}", missing.len());
}
