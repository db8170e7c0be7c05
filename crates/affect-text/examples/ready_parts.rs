//! The steps in Rust of rebuilding the ready models, which `training/README.md` lists.
//!
//! The scripts there and this program share a work folder. Each row of its tables has the fields `label`, `weight` and
//! `text`, and what is made of a table has an entry for each of its rows.

use std::error::Error;
use std::fs;
use std::path::Path;

use affect_text::prelude::*;
use affect_text::{Block, Context, Settings, TextClassifier, TextClassifierModel, parts};
use serde::Deserialize;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

#[derive(Deserialize)]
struct Row {
    label: String,
    weight: f64,
    text: String,
}

/// The rows of a file of JSON Lines, each with as much of its text as a ready model reads.
fn read(table: &Path) -> Result<Vec<Row>> {
    let lines = fs::read_to_string(table).map_err(|error| format!("{}: {error}", table.display()))?;
    let mut rows: Vec<Row> = lines.lines().map(serde_json::from_str).collect::<serde_json::Result<_>>()?;
    for row in &mut rows {
        row.text = parts::own_words(&row.text);
    }
    Ok(rows)
}

fn texts(rows: &[Row]) -> Vec<&str> {
    rows.iter().map(|row| row.text.as_str()).collect()
}

/// Trains on the table `name`, saves the model in `data`, and writes its scores of the development table.
fn train(name: &str, settings: Settings, max_features: usize, work: &Path, data: &Path) -> Result {
    let rows = read(&work.join(format!("{name}-train.jsonl")))?;
    let labels = Vec::from_iter(rows.iter().map(|row| row.label.clone()));
    let weights = Vec::from_iter(rows.iter().map(|row| row.weight));
    let classifier = TextClassifier::new().without_encoder().settings(settings).max_features(max_features);
    let model: TextClassifierModel =
        classifier.fit_with(&texts(&rows), &labels, &Context::new().with_weights(&weights))?;
    model.save(data.join(format!("{name}.affect")))?;

    let scores = parts::raw_scores(&model, &texts(&read(&work.join(format!("{name}-dev.jsonl")))?))?;
    let scores = Vec::from_iter(scores.outer_iter().map(|row| row.to_vec()));
    Ok(fs::write(work.join(format!("{name}-scores.json")), serde_json::to_string(&scores)?)?)
}

fn main() -> Result {
    let usage = "usage: ready_parts spell|words|language|pack|record WORK_FOLDER";
    let [step, work] = <[String; 2]>::try_from(Vec::from_iter(std::env::args().skip(1))).map_err(|_| usage)?;
    let work = Path::new(&work);
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("data");
    match step.as_str() {
        "spell" => {
            let spelt = parts::spell(&texts(&read(&work.join("encoder.jsonl"))?));
            Ok(fs::write(work.join("encoder-spelt.json"), serde_json::to_string(&spelt)?)?)
        }
        // Inner folds would reward learning by heart, as the table has several variants of each message.
        "words" => train("english", Settings::new().c(0.15).weight(Block::Lexicon, 0.36), 115_000, work, &data),
        "language" => {
            let unused = [Block::Pairs, Block::Definitions, Block::Relations, Block::Clusters, Block::Lexicon];
            let settings = unused.into_iter().fold(Settings::new(), |settings, block| settings.weight(block, 0.0));
            train("language", settings, 30_000, work, &data)
        }
        "pack" => Ok(parts::pack_encoder(&work.join("tuned"), &data.join("encoder.affect"))?),
        #[cfg(feature = "encoders")]
        "record" => {
            let name = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";
            let record = serde_json::to_string(affect_encoders::TextEncoder::open(name)?.record())?;
            Ok(fs::write(data.join("multilingual-encoder.json"), record + "\n")?)
        }
        _ => Err(usage.into()),
    }
}
