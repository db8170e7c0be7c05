//! Trains the bundled English model.
//!
//! ```sh
//! cargo run --release -p affect-text --example train_english -- \
//!     $AFFECT_DATA/data/goemotions $AFFECT_DATA/data/xed crates/affect-text/data/english.affect
//! ```

use std::error::Error;

use affect_corpora::{goemotions, xed};
use affect_text::prelude::*;
use affect_text::{Block, Context, Emotion, Settings, TextClassifier};

/// XED's neutral lines are over a third of it, and many carry a mild emotion.
const XED_NEUTRAL_WEIGHT: f64 = 0.3;

/// What a word of the lexicon weighs as a text of its own. Such texts teach the words that the corpora lack.
const WORD_WEIGHT: f64 = 3.0;

/// What the same word weighs after "not". The corpora have too few negations to show what they do.
const NEGATED_WORD_WEIGHT: f64 = 0.7;

#[derive(Default)]
struct Rows {
    texts: Vec<String>,
    labels: Vec<Emotion>,
    weights: Vec<f64>,
}

impl Rows {
    /// Adds a row, unless `label` is none of the seven, as XED's trust is.
    fn push(&mut self, text: &str, label: &str, weight: f64) {
        if let Some(emotion) = Emotion::ALL.into_iter().find(|emotion| emotion.name() == label) {
            self.texts.push(text.to_owned());
            self.labels.push(emotion);
            self.weights.push(weight);
        }
    }

    fn push_lexicon(&mut self) {
        for section in include_str!("../data/lexicon.txt").split("\n[").skip(1) {
            let Some((heading, words)) = section.split_once("]\n") else { continue };
            for (word, group) in words.split_whitespace().flat_map(|w| heading.split(' ').map(move |g| (w, g))) {
                self.push(word, group, WORD_WEIGHT);
                if word.starts_with(char::is_alphabetic) && Emotion::ALL.iter().any(|emotion| emotion.name() == group) {
                    self.push(
                        &format!("not {word}"),
                        if group == "joy" { "sadness" } else { "neutral" },
                        NEGATED_WORD_WEIGHT,
                    );
                }
            }
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let [goemotions, xed, output] = <[_; 3]>::try_from(Vec::from_iter(std::env::args_os().skip(1)))
        .map_err(|_| "usage: train_english GOEMOTIONS_DIR XED_DIR MODEL")?;

    let mut rows = Rows::default();
    let comments = goemotions::read_ekman(goemotions)?.train;
    comments.texts.iter().zip(&comments.labels).for_each(|(text, label)| rows.push(text, label, 1.0));
    let subtitles = xed::read(xed)?;
    for (text, labels) in subtitles.texts.iter().zip(subtitles.label_sets()) {
        let weight = if labels == ["neutral"] { XED_NEUTRAL_WEIGHT } else { 1.0 / labels.len() as f64 };
        labels.iter().for_each(|label| rows.push(text, label, weight));
    }
    rows.push_lexicon();

    // Inner folds would choose for these two corpora. A smoother model that leans on the lexicon travels better.
    let settings = Settings::new().c(0.03).weight(Block::Lexicon, 0.36);
    let classifier = TextClassifier::new().settings(settings).max_features(150_000);
    let model = classifier.fit_with(&rows.texts, &rows.labels, &Context::new().with_weights(&rows.weights))?;
    Ok(model.save(output)?)
}
