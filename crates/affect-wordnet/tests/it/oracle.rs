//! Agreement with NLTK 3.10 and with people's ratings. `benches/oracles` makes NLTK's files.
//!
//! A value may differ only where NLTK is at fault. Each rule for that names the cause and, where the fault always
//! gives one number, that number.

use std::collections::BTreeSet;
use std::path::Path;

use affect_core::testing::data_path;
use affect_wordnet::{InformationContent, Pos, Similarity, Synset, WordNet};

use crate::measures::{all_six, unsmoothed};

const MEASURES: [&str; 6] = ["path", "wup", "lch", "res", "jcn", "lin"];

/// The forms whose lemmas are not NLTK's, by the reason that the front page gives.
const OTHER_LEMMAS: [&str; 4] = [
    // A capital.
    "Dogs/n",
    // Letters, symbols, words in -ss and function words take only their true suffixes.
    "ss/n as/n us/n was/n boss/n ces/n dies/n bes/v caned/v",
    // So do numerals.
    "xviiier/a 19est/a forty-niner/a fifty-threest/a seventy-fifther/a",
    // Listed twice as irregular.
    "offer/a involucra/n",
];

fn rows(path: impl AsRef<Path>) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(path).unwrap();
    let rows = Vec::from_iter(text.lines().map(|line| line.split_whitespace().map(String::from).collect()));
    assert!(rows.len() > 1);
    rows
}

fn pos(field: &str) -> Pos {
    Pos::from_letter(field.parse().unwrap()).unwrap()
}

fn has_other_lemmas(form: &str, pos: &str) -> bool {
    OTHER_LEMMAS.iter().flat_map(|list| list.split(' ')).any(|entry| entry.split_once('/') == Some((form, pos)))
}

fn steps_to_a_root(synset: Synset<'_>) -> usize {
    synset.hypernyms().map(|parent| 1 + steps_to_a_root(parent)).min().unwrap_or(0)
}

/// Whether `theirs`, NLTK's `measure` of `a` against `b`, comes from one of its faults.
fn is_nltks_fault(similarity: &Similarity, measure: &str, a: Synset<'_>, b: Synset<'_>, theirs: &str) -> bool {
    let content = |synset| similarity.information_content().get(synset);
    let above_a = a.closure(Synset::hypernyms);
    let above_b = b.closure(Synset::hypernyms);
    match (measure, theirs) {
        // Of the ancestors that are furthest from a root it prefers its first argument, but not its second.
        ("wup", _) => {
            let has_a_rival = above_b.iter().any(|&other| other != b && steps_to_a_root(other) >= steps_to_a_root(b));
            let ties_with_the_false_root = b.pos() == Pos::Verb && b.depth() == 0;
            above_a.contains(&b) && (has_a_rival || ties_with_the_false_root)
        }
        // It stands 1e300 in for the content of a synset with no count.
        ("res" | "jcn", "1e+300") | ("lin", "1.0") => {
            above_a.iter().any(|&ancestor| above_b.contains(&ancestor) && content(ancestor).is_none())
        }
        // It takes the root's content of 0 for a missing count, and cannot divide by it.
        ("jcn", "0.0") | ("lin", "NA") => content(a) == Some(0.0) || content(b) == Some(0.0),
        _ => false,
    }
}

/// Compares the six measures with the last six fields of each row.
fn check_measures(similarity: &Similarity, file: &Path, synsets: fn(&str, Pos) -> Vec<Synset<'static>>) {
    let mut wrong = Vec::new();
    for row in &rows(file)[1..] {
        if row[..2].iter().any(|word| has_other_lemmas(word, &row[2])) {
            continue;
        }
        let first = synsets(&row[0], pos(&row[2]));
        let second = synsets(&row[1], pos(&row[2]));
        let mut ours = all_six(similarity, &first, &second);
        ours[4] = ours[4].map(|distance| distance.recip().min(1e300));
        for ((measure, ours), theirs) in MEASURES.into_iter().zip(ours).zip(&row[row.len() - 6..]) {
            // Where we have no answer, NLTK has 0 or the reciprocal of 1e300.
            let agrees = theirs.parse().is_ok_and(|theirs: f64| (ours.unwrap_or(0.0) - theirs).abs() <= 1e-9);
            let is_excused = |&a| second.iter().any(|&b| is_nltks_fault(similarity, measure, a, b, theirs));
            if !agrees && !first.iter().any(is_excused) {
                wrong.push(format!("{measure} of {} is {ours:?}, not {theirs}", row[..3].join(" ")));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

fn at_offset(offset: &str, pos: Pos) -> Vec<Synset<'static>> {
    vec![WordNet::bundled().synset_at(pos, offset.parse().unwrap()).unwrap()]
}

fn of_word(word: &str, pos: Pos) -> Vec<Synset<'static>> {
    WordNet::bundled().synsets(word, pos)
}

fn check_lemmas(file: &Path) {
    let mut wrong = Vec::new();
    for row in &rows(file)[1..] {
        let ours: BTreeSet<_> = WordNet::bundled().lemmas(&row[0], pos(&row[1])).map(|lemma| lemma.as_str()).collect();
        let theirs = row[4..].iter().map(String::as_str).filter(|&lemma| lemma != "-").collect();
        if (ours != theirs) != has_other_lemmas(&row[0], &row[1]) {
            wrong.push(format!("{}/{} gives {ours:?}, and {theirs:?} in NLTK", row[0], row[1]));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

fn with_published_counts() -> Similarity {
    InformationContent::read(WordNet::bundled(), data_path("data/wordnet-ic/ic-semcor.dat")).unwrap().into()
}

#[test]
fn with_unsmoothed_counts_the_measures_of_synsets_match_nltk() {
    check_measures(&unsmoothed(WordNet::bundled()), Path::new("tests/oracle/synset_pairs.tsv"), at_offset);
}

#[test]
fn with_the_default_counts_the_measures_of_words_match_nltk() {
    check_measures(&Similarity::new(WordNet::bundled()), Path::new("tests/oracle/word_pairs.tsv"), of_word);
}

#[test]
fn the_lemmas_match_nltk() {
    check_lemmas(Path::new("tests/oracle/morphy.tsv"));
}

#[test]
#[ignore = "needs ic-semcor.dat and the oracles in AFFECT_DATA"]
fn with_published_counts_the_measures_of_synsets_match_nltk() {
    check_measures(&with_published_counts(), &data_path("oracle/wordnet/synset_pairs.tsv"), at_offset);
}

#[test]
#[ignore = "needs ic-semcor.dat and the oracles in AFFECT_DATA"]
fn with_published_counts_the_measures_of_words_match_nltk() {
    check_measures(&with_published_counts(), &data_path("oracle/wordnet/word_pairs.tsv"), of_word);
}

#[test]
#[ignore = "needs the oracles in AFFECT_DATA"]
fn the_lemmas_of_more_forms_match_nltk() {
    check_lemmas(&data_path("oracle/wordnet/morphy.tsv"));
}

fn ranks(values: &[f64]) -> Vec<f64> {
    let count = |keep: &dyn Fn(f64) -> bool| values.iter().filter(|&&value| keep(value)).count() as f64;
    let centred = |own: f64| (count(&|value| value < own) - count(&|value| value > own)) / 2.0;
    values.iter().map(|&value| centred(value)).collect()
}

#[test]
#[ignore = "needs the similarity ratings in AFFECT_DATA"]
fn the_default_distance_ranks_word_pairs_as_people_do() {
    let similarity = Similarity::new(WordNet::bundled());
    for (file, least) in [("EN-RG-65.txt", 0.78), ("EN-MC-30.txt", 0.81), ("EN-WS-353-SIM.txt", 0.65)] {
        let score = |row: &Vec<String>| {
            let distance = similarity.jiang_conrath_distance((&*row[0], Pos::Noun), (&*row[1], Pos::Noun))?;
            Some((-distance, row[2].parse::<f64>().unwrap()))
        };
        let (ours, people): (Vec<_>, Vec<_>) =
            rows(data_path(&format!("data/wordsim/{file}"))).iter().filter_map(score).unzip();
        let (ours, people) = (ranks(&ours), ranks(&people));
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let spearman = dot(&ours, &people) / (dot(&ours, &ours) * dot(&people, &people)).sqrt();
        assert!(spearman >= least, "{file}: {spearman}");
    }
}
