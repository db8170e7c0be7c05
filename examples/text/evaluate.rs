use std::io::Write;
use std::path::PathBuf;

use affect_core::Select;
use affect_examples::{Bars, ThresholdOptions, check_not_input, check_results};
use affect_metrics::{KFold, cross_apply};
use affect_text::{Classes, Context, Error, Groups, NoAnswer, TextModel, prelude::*};
use anyhow::{Result, ensure};
use clap::Args;

use crate::data::{Data, TableOptions, Targets};
use crate::judged::{Judged, surest};
use crate::model::{Answer, WhichModel};
use crate::summary::Summary;
use crate::train::TrainingOptions;

/// Measures, by cross-validation, how well a model trained on a table does on texts that it has not seen
#[derive(Args)]
pub struct Evaluate {
    /// The labelled texts, or `-` for standard input
    table: PathBuf,
    /// The number of folds
    #[arg(long, default_value_t = 5, group = "protocol")]
    folds: usize,
    /// Trains on all of TABLE and tests on this table instead
    #[arg(long, value_name = "TABLE", group = "protocol")]
    test: Option<PathBuf>,
    /// Tests this saved model on TABLE instead
    #[arg(long, group = "protocol")]
    model: Option<PathBuf>,
    /// Tests the bundled English model on TABLE instead
    #[arg(long, group = "protocol")]
    bundled: bool,
    /// Tests the multilingual ready model on TABLE instead (needs `--features encoders`)
    #[arg(long, group = "protocol")]
    multilingual: bool,
    /// Writes a page with the scores, their intervals, and texts with their telling words marked
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Writes each text's label, prediction and probabilities as CSV; its `id` is its line in the table
    #[arg(long, value_name = "FILE")]
    predictions: Option<PathBuf>,
    #[command(flatten)]
    thresholds: ThresholdOptions,
    #[command(flatten)]
    columns: TableOptions,
    #[command(flatten)]
    training: TrainingOptions,
}

impl Evaluate {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        check_results(self.report.as_deref(), self.predictions.as_deref())?;
        let inputs = || self.test.iter().chain(&self.training.unlabelled).chain([&self.table]);
        self.predictions.iter().try_for_each(|path| check_not_input(path, inputs()))?;
        let data = self.training.read(&self.table, &self.columns)?;
        let has_intensities = matches!(data.targets, Targets::Intensities(_));
        ensure!(!(has_intensities && self.thresholds.is_given()), "--precision needs labels, not intensities");
        let bars = Bars::new();
        let context = bars.context();
        let trains = self.model.is_none() && !self.bundled && !self.multilingual;
        ensure!(
            trains || self.training.unlabelled.is_none(),
            "--unlabelled is for training, and this tests a model as it is"
        );
        let kind = trains.then(|| data.kind());
        let summary = if let Some(test) = &self.test {
            let test = self.training.read(test, &self.columns)?;
            let trainer = self.training.prepare(&data, &test.texts, &self.columns, &context)?;
            let model = trainer.fit_with(&data.texts, &data.targets, &context).map_err(|error| data.locate(error))?;
            self.test_model(&model, test, &format!("a model trained on {}", self.table.display()))?
        } else if trains {
            self.cross_validate(data, &context)?
        } else {
            let which = WhichModel::new(self.model.as_deref(), self.multilingual);
            self.test_model(&self.training.encoder.open_model(which, &context)?, data, &which.to_string())?
        };
        bars.clear();

        if let Some(path) = &self.predictions {
            summary.predictions()?.save(path)?;
        }
        if let Some(path) = &self.report {
            summary.page()?.save(path)?;
        }
        summary.print(out)?;
        if let Some(kind) = kind {
            writeln!(out, "\n{kind}")?;
        }
        Ok(())
    }

    fn cross_validate(&self, data: Data, context: &Context<'_>) -> Result<Summary> {
        // Copies of one text stay in one fold, so that none is tested on a model that was trained on it.
        let copies = Groups::new(&data.texts);
        let folds = KFold::new(self.folds).seed(self.training.seed);
        let table = data.path.display();
        ensure!(copies.count() > 1, "{table}: cross-validation needs at least two different texts");
        let folds = match &data.targets {
            Targets::OneLabel(labels) => {
                let usable = Classes::encode(labels).map_err(|error| data.locate(error))?.0;
                let usable = usable.counts().iter().filter(|&&count| count > 1).count();
                ensure!(usable > 1, "{table}: cross-validation needs two classes with at least two texts each");
                folds.grouped(labels, &copies)
            }
            _ => folds.grouped(&vec![(); data.texts.len()], &copies),
        };
        let folds = folds.map_err(|error| data.locate(error))?;
        let trainer = self.training.prepare(&data, &[], &self.columns, context)?;
        let judged = cross_apply(&trainer, &data.texts, &data.targets, &folds, context, |model, test, _| {
            self.judge(&model, &data, test).map_err(|error| error.in_selection(test))
        });
        let judged = judged.map_err(|error| data.locate(error))?.swap_remove(0);
        let method = format!("{}-fold cross-validation", folds.splits().count());
        Ok(Summary { method, scales: data.classes.clone(), data, judged, thresholds: self.thresholds.clone() })
    }

    fn test_model(&self, model: &TextModel, mut data: Data, name: &str) -> Result<Summary> {
        data.adopt(model)?;
        let judged = self.judge(model, &data, &Vec::from_iter(0..data.texts.len())).map_err(|e| data.locate(e))?;
        Ok(Summary {
            method: format!("tested with {name}"),
            scales: model.class_names(),
            data,
            judged,
            thresholds: self.thresholds.clone(),
        })
    }

    /// Judges some `rows` of `data`. Cues cost many times more than answers, so only texts for the page get them.
    fn judge(&self, model: &TextModel, data: &Data, rows: &[usize]) -> affect_text::Result<Vec<Judged>> {
        let judge = |answer: Answer| match answer.no_answer() {
            Some(NoAnswer::Unusable(cause)) => Err(Error::Invalid(cause.clone())),
            _ => Ok(Judged { answer, marks: None }),
        };
        let texts = data.texts.select_rows(rows);
        let mut judged = Error::in_rows(Answer::all(model, &texts)?.into_iter().map(judge))?;
        if self.report.is_some() {
            for at in surest(judged.iter().enumerate(), |at| data.truth(rows[at])).concat() {
                let cues = judged[at].answer.cues(model, &texts[at])?;
                judged[at].marks = Some(cues.into_iter().map(|cue| (cue.range, cue.weight)).collect());
            }
        }
        Ok(judged)
    }
}
