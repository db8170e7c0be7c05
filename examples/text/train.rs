use std::collections::HashSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use affect_core::check_model_output;
use affect_examples::{Bars, warn};
use affect_text::limits::{MAX_FEW_CLASSES, MAX_FEW_TEXTS};
use affect_text::prelude::*;
use affect_text::{Context, Emotion, TextClassifier, TextModel, TextRegressor, TextTagger};
use anyhow::Result;
use clap::Args;

use crate::data::{Data, TableOptions, Targets};
use crate::model::EncoderOption;

/// Trains a model on a table with the columns `text` and `label`, and saves it as one file
#[derive(Args)]
pub struct Train {
    /// The labelled texts, or `-` for standard input
    table: PathBuf,
    /// The file to write
    model: PathBuf,
    #[command(flatten)]
    columns: TableOptions,
    #[command(flatten)]
    training: TrainingOptions,
}

impl Train {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        check_model_output(&self.model)?;
        let data = self.training.read(&self.table, &self.columns)?;
        let bars = Bars::new();
        let trainer = self.training.prepare(&data, &[], &self.columns, &bars.context())?;
        let model = trainer.fit_with(&data.texts, &data.targets, &bars.context()).map_err(|e| data.locate(e))?;
        model.save(&self.model)?;
        bars.clear();
        writeln!(out, "Trained on {} texts. Classes: {}.", data.texts.len(), model.class_names().join(", "))?;
        writeln!(out, "{}", data.kind())?;
        writeln!(out, "Settings: {}.", model.settings())?;
        Ok(writeln!(out, "Saved {}.", self.model.display())?)
    }
}

#[derive(Args)]
pub struct TrainingOptions {
    #[command(flatten)]
    pub encoder: EncoderOption,
    /// Also learns from the texts of this table, which need no labels. It helps while labels are few
    #[arg(long, value_name = "TABLE", conflicts_with = "labels")]
    pub unlabelled: Option<PathBuf>,
    /// Amends the ready model: it keeps all its emotions, even those that the table lacks, and its way of reading mail
    #[arg(long, conflicts_with = "labels")]
    correct: bool,
    /// How far a close call leans towards the rarer class: 0 for accuracy, 0.5 for macro-F1, 1 for mean recall
    #[arg(long, default_value_t = 0.5, conflicts_with = "labels")]
    balance: f64,
    /// The seed of the folds
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
}

impl TrainingOptions {
    /// The labelled table. Corrections take the ready model's names for their emotions.
    pub fn read(&self, table: &Path, columns: &TableOptions) -> Result<Data> {
        let mut data = columns.read(table)?;
        if self.correct {
            data.name_emotions()?;
        }
        Ok(data)
    }

    /// Opens the encoder, if one is named, and encodes each text of `data` once for all the fits to come.
    ///
    /// Neither those texts nor the ones that will be `tested` count as unlabelled.
    #[cfg_attr(not(feature = "encoders"), expect(unused_variables, reason = "only an encoder reports"))]
    pub fn prepare<'a>(
        &'a self,
        data: &'a Data,
        tested: &[String],
        columns: &TableOptions,
        context: &Context<'_>,
    ) -> Result<Trainer<'a>> {
        let mut unlabelled = self.unlabelled.as_ref().map_or(Ok(Vec::new()), |table| columns.read_texts(table))?;
        if !unlabelled.is_empty() {
            if data.texts.len() > MAX_FEW_TEXTS || data.classes.len() > MAX_FEW_CLASSES {
                warn(format_args!(
                    "a model of over {MAX_FEW_TEXTS} texts or {MAX_FEW_CLASSES} classes does without --unlabelled"
                ));
            }
            let known: HashSet<_> = data.texts.iter().chain(tested).collect();
            unlabelled.retain(|text| !known.contains(text));
        }
        data.check_for_training()?;
        #[cfg(not(feature = "encoders"))]
        self.encoder.refuse()?;
        Ok(Trainer {
            options: self,
            classes: &data.classes,
            classifier: TextClassifier::new().balance(self.balance).unlabelled(&unlabelled),
            #[cfg(feature = "encoders")]
            encoder: (self.encoder.open(context)?)
                .map(|encoder| encoder.remember(&data.texts, context).map_err(|error| data.locate(error)))
                .transpose()?,
        })
    }
}

pub struct Trainer<'a> {
    options: &'a TrainingOptions,
    classes: &'a [String],
    classifier: TextClassifier,
    #[cfg(feature = "encoders")]
    encoder: Option<affect_text::Encoder>,
}

/// Fits the kind of model that the targets call for.
impl Fit<[String], Targets> for Trainer<'_> {
    type Model = TextModel;

    fn fit_with(&self, texts: &[String], targets: &Targets, context: &Context<'_>) -> affect_text::Result<TextModel> {
        macro_rules! with_options {
            ($estimator:expr) => {{
                let estimator = $estimator.seed(self.options.seed);
                let estimator = if self.options.encoder.is_none() { estimator.without_encoder() } else { estimator };
                #[cfg(feature = "encoders")]
                let estimator = self.encoder.clone().into_iter().fold(estimator, |to, encoder| to.encoder(encoder));
                estimator
            }};
        }
        Ok(match targets {
            Targets::OneLabel(labels) if self.options.correct => {
                let emotions: Vec<Emotion> = labels.iter().map(|label| label.parse()).collect::<Result<_, _>>()?;
                (&with_options!(self.classifier.clone()).correct(texts, &emotions, context)?).into()
            }
            Targets::OneLabel(labels) => {
                with_options!(self.classifier.clone()).fit_with(texts, labels, context)?.into()
            }
            Targets::SeveralLabels(sets) => with_options!(TextTagger::new()).fit_with(texts, sets, context)?.into(),
            Targets::Intensities(values) => {
                with_options!(TextRegressor::new(self.classes)).fit_with(texts, values, context)?.into()
            }
        })
    }
}
