//! Fits models to some rows of a table, with the options that `train` and `evaluate` share.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use affect_core::{Select, spaced};
use affect_examples::{Bars, warn};
use affect_speech::limits::{MAX_FEW_CLASSES, MAX_FEW_RECORDINGS, MAX_UNLABELLED_RECORDINGS};
use affect_speech::{Context, Emotion, Error, Extractor, Groups, SpeechClassifier, SpeechClassifierModel, prelude::*};
use anyhow::{Context as _, Result};

use crate::inputs::{self, ColumnOptions, FaceOption, Row};
use crate::options::EncoderOption;

#[derive(clap::Args)]
pub struct TrainingOptions {
    #[command(flatten)]
    pub face: FaceOption,
    #[command(flatten)]
    encoder: EncoderOption,
    /// Also learns from the recordings of this table, which need no labels. It helps while labels are few
    #[arg(long, value_name = "TABLE")]
    pub unlabelled: Option<PathBuf>,
    /// Amends the ready model: it keeps all its emotions, even those that the table lacks
    #[arg(long, conflicts_with = "encoder")]
    correct: bool,
    /// How far a close call leans towards the rarer class: 0 for accuracy, 0.5 for macro-F1, 1 for mean recall
    #[arg(long, default_value_t = 1.0)]
    balance: f64,
    /// The seed of the folds and the solver
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
    #[command(flatten)]
    pub columns: ColumnOptions,
}

pub struct Trainer {
    classifier: SpeechClassifier,
    corrects: bool,
    /// Measured, as are the unlabelled ones.
    pub rows: Vec<Row>,
    unlabelled: Vec<Row>,
}

impl TrainingOptions {
    /// Reads and measures the labelled `table`, and any unlabelled one.
    pub fn prepare(&self, table: &Path, bars: &Bars) -> Result<Trainer> {
        let mut rows = self.columns.read_labelled(table)?;
        for label in rows.iter_mut().filter_map(|row| row.label.as_mut()).filter(|_| self.correct) {
            let emotion: Emotion = label.parse().with_context(|| format!("{}: --correct", table.display()))?;
            *label = emotion.to_string();
        }
        let unlabelled = self.unlabelled.as_ref().map(|table| self.columns.read_unlabelled(table)).transpose()?;
        let unlabelled = inputs::other_files(unlabelled.unwrap_or_default(), &rows);
        let mut unlabelled = unlabelled.select_rows(&spaced(unlabelled.len(), MAX_UNLABELLED_RECORDINGS));
        self.face.attach(rows.iter_mut().chain(&mut unlabelled), None)?;

        let extractor = self.encoder.extractor(Extractor::new(), bars)?;
        let rows = inputs::measure(rows, &extractor, bars)?;
        if !unlabelled.is_empty() {
            if rows.len() > MAX_FEW_RECORDINGS || Groups::new(&inputs::labels(&rows)).count() > MAX_FEW_CLASSES {
                warn(format_args!(
                    "a model of over {MAX_FEW_RECORDINGS} recordings or {MAX_FEW_CLASSES} classes does without --unlabelled"
                ));
            }
            unlabelled = inputs::measure(unlabelled, &extractor.clone().copies(0), bars)?;
        }
        let classifier = SpeechClassifier::from(extractor).balance(self.balance).seed(self.seed);
        Ok(Trainer { classifier, corrects: self.correct, rows, unlabelled })
    }
}

/// Fits to the rows with these numbers. A speaker who is held out is left out of the unlabelled rows too.
impl Fit<[usize], [String]> for Trainer {
    type Model = SpeechClassifierModel;

    fn fit_with(&self, rows: &[usize], labels: &[String], context: &Context<'_>) -> Result<Self::Model, Error> {
        let own = self.rows.select_rows(rows);
        let mut held_out = HashSet::<_>::from_iter(self.rows.iter().filter_map(|row| row.speaker.as_ref()));
        for speaker in own.iter().filter_map(|row| row.speaker.as_ref()) {
            held_out.remove(speaker);
        }
        let is_unheard = |row: &&Row| row.speaker.as_ref().is_none_or(|speaker| !held_out.contains(speaker));
        let classifier =
            self.classifier.clone().unlabelled(&inputs::recordings(self.unlabelled.iter().filter(is_unheard)));
        if !self.corrects {
            return classifier.fit_with(&inputs::recordings(&own), labels, context);
        }
        let emotions: Vec<Emotion> = labels.iter().map(|label| label.parse()).collect::<Result<_, _>>()?;
        Ok((&classifier.correct(&inputs::recordings(&own), &emotions, context)?).into())
    }
}
