//! Made-up training sets whose right answers are known.

use affect_text::prelude::*;
use affect_text::{TextClassifier, TextClassifierModel};

/// The classes, each with a word that marks it. Neither WordNet nor the lexicon has these words.
pub const MARKERS: [(&str, &str); 3] = [("sad", "blorf"), ("angry", "zanky"), ("happy", "quimp")];

const FILLERS: [&str; 12] =
    ["the", "table", "we", "went", "there", "on", "monday", "with", "paper", "green", "window", "again"];

/// Four filler words, with `marker` among them.
pub fn sentence(rng: &mut fastrand::Rng, marker: &str) -> String {
    let mut words: Vec<&str> = (0..4).map(|_| FILLERS[rng.usize(..FILLERS.len())]).collect();
    words.insert(rng.usize(..=4), marker);
    words.join(" ")
}

/// Texts of each class in turn, each with its class's marker.
pub fn marked(rows: usize) -> (Vec<String>, Vec<String>) {
    let mut rng = fastrand::Rng::with_seed(1);
    MARKERS.iter().cycle().take(rows).map(|(label, marker)| (sentence(&mut rng, marker), label.to_string())).unzip()
}

pub fn marked_model() -> TextClassifierModel {
    let (texts, labels) = marked(90);
    TextClassifier::new().fit(&texts, &labels).unwrap()
}

/// A model of a few (text, label) rows.
pub fn model_of<'a>(rows: &[(&str, &'a str)]) -> TextClassifierModel<&'a str> {
    let (texts, labels): (Vec<&str>, Vec<&str>) = rows.iter().copied().unzip();
    TextClassifier::new().fit(&texts, &labels).unwrap()
}
