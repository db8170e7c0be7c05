//! From a corpus on disk to one row of features for each utterance.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use affect_core::Context;
use affect_core::ndarray::{Array2, ArrayView1};
use anyhow::{Context as _, Result, ensure};
use rayon::prelude::*;

use crate::entries::{self, Entry, Source};
use crate::meter::{Measured, Meter};
use crate::{Arguments, EMOTIONS};

/// The rows of the experiment.
#[derive(Default)]
pub struct Utterances {
    /// The name of the corpus.
    pub corpus: String,
    pub ids: Vec<String>,
    pub speakers: Vec<String>,
    pub labels: Vec<String>,
    pub features: Array2<f64>,
    /// The file of each, unless the corpus is a table of features.
    pub audio: Vec<PathBuf>,
    /// The labels to test.
    pub emotions: Vec<String>,
    /// The ids of the utterances that are not among the rows, under each reason.
    pub left_out: BTreeMap<&'static str, Vec<String>>,
}

impl Utterances {
    pub fn load(arguments: &Arguments, context: &Context<'_>) -> Result<Self> {
        let (corpus, entries) = entries::list(arguments)?;
        let emotions = test_emotions(&arguments.classes, &entries)?;
        let meter = Meter::new(arguments, context)?;
        let counter = context.counter("features", entries.len());
        let measure = |entry| {
            counter.add(1)?;
            meter.measure(entry)
        };
        // Collecting every result makes the error that of the first bad file, at any thread count.
        let measured: Vec<Result<Measured>> = entries.par_iter().map(measure).collect();

        let mut utterances = Self { corpus, emotions, ..Self::default() };
        for (entry, measured) in entries.into_iter().zip(measured) {
            match measured? {
                Ok(features) => utterances.push(entry, &features)?,
                Err(reason) => utterances.left_out.entry(reason).or_default().push(entry.id),
            }
        }
        ensure!(!utterances.ids.is_empty(), "no utterance is left. {}", utterances.omissions().join(" "));
        Ok(utterances)
    }

    fn push(&mut self, entry: Entry, features: &[f64]) -> Result<()> {
        if self.ids.is_empty() {
            self.features = Array2::zeros((0, features.len()));
        }
        self.features.push_row(ArrayView1::from(features))?;
        self.ids.push(entry.id);
        self.speakers.push(entry.speaker);
        self.labels.push(entry.label);
        if let Source::Recording { audio, .. } = entry.source {
            self.audio.push(audio);
        }
        Ok(())
    }

    /// A sentence for each reason to leave utterances out.
    pub fn omissions(&self) -> Vec<String> {
        let sentence = |(reason, ids): (_, &Vec<String>)| {
            let more = if ids.len() > 3 { ", …" } else { "" };
            format!("Left out {} {reason}: {}{more}", ids.len(), ids[..ids.len().min(3)].join(", "))
        };
        self.left_out.iter().map(sentence).collect()
    }
}

/// The labels to test, sorted and as the corpus spells them.
fn test_emotions(chosen: &[String], entries: &[Entry]) -> Result<Vec<String>> {
    let labels = Vec::from_iter(BTreeSet::from_iter(entries.iter().map(|entry| entry.label.clone())));
    let find = |name: &str| {
        let found = labels.iter().find(|label| label.to_lowercase() == name.trim().to_lowercase());
        found.cloned().with_context(|| format!("the corpus has no label {name:?}; it has {}", labels.join(", ")))
    };
    let mut emotions: Vec<_> = if chosen.is_empty() {
        EMOTIONS.into_iter().map(find).collect::<Result<_>>().unwrap_or_else(|_| labels.clone())
    } else {
        chosen.iter().map(|name| find(name)).collect::<Result<_>>()?
    };
    emotions.sort_unstable();
    emotions.dedup();
    Ok(emotions)
}
