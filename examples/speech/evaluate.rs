use std::io::Write;
use std::path::{Path, PathBuf};

use affect_corpora::same_label;
use affect_examples::report::Page;
use affect_examples::{
    Bars, CsvOut, Curves, Probabilities, Table, ThresholdOptions, calibration, check_not_input, check_results, percent,
};
use affect_metrics::{ConfusionMatrix, Folds, KFold, cross_apply};
use affect_speech::{Context, Emotion, Groups, Prediction, Recording, SpeechClassifierModel, prelude::*};
use anyhow::{Result, ensure};

use crate::inputs::{self, Row};
use crate::options::ModelOptions;
use crate::trainer::TrainingOptions;

/// By default, up to this many speakers are left out one at a time, and more share ten folds.
const MOST_SINGLE_SPEAKERS: usize = 30;

/// Cross-validates on a table of labelled recordings, never with one speaker on both sides of a fold
#[derive(clap::Args)]
pub struct Evaluate {
    /// Has the columns `path`, `label` and, if known, `speaker`
    table: PathBuf,
    /// The number of folds [default: one for each of up to 30 speakers, and otherwise 10]
    #[arg(long)]
    folds: Option<usize>,
    /// Tests this saved model on TABLE instead
    #[arg(long, conflicts_with_all = ["folds", "encoder", "unlabelled", "correct"])]
    model: Option<PathBuf>,
    /// Tests the ready model on TABLE instead
    #[arg(long, conflicts_with_all = ["folds", "encoder", "unlabelled", "correct", "model"])]
    bundled: bool,
    /// Writes the results as one HTML page
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Writes each held-out answer and its probabilities as CSV
    #[arg(long, value_name = "FILE")]
    predictions: Option<PathBuf>,
    #[command(flatten)]
    thresholds: ThresholdOptions,
    #[command(flatten)]
    training: TrainingOptions,
}

/// One way to present the held-out recordings to a model.
struct System {
    name: &'static str,
    title: &'static str,
    present: fn(&Row) -> Recording,
}

const POOLED: System =
    System { name: "pooled", title: "Each speaker's unlabelled recordings pooled", present: Row::recording };
const ALONE: System = System { name: "alone", title: "Each recording alone", present: |row| row.alone.clone() };

fn systems(rows: &[Row]) -> &'static [System] {
    if rows[0].speaker.is_some() { &[POOLED, ALONE] } else { &[ALONE] }
}

/// Each system's prediction for each row, and a sentence on how they came about.
struct Answers {
    rows: Vec<Row>,
    predictions: Vec<Vec<Prediction>>,
    protocol: String,
}

/// A system's answer for each row.
struct Outcome<'a> {
    system: &'a System,
    labels: Vec<Option<String>>,
    confusion: ConfusionMatrix<String>,
    calibration: Table,
    probabilities: Probabilities,
    curves: Curves,
}

impl Evaluate {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        check_results(self.report.as_deref(), self.predictions.as_deref())?;
        self.predictions
            .iter()
            .try_for_each(|path| check_not_input(path, self.training.unlabelled.iter().chain([&self.table])))?;
        let bars = Bars::new();
        let Answers { rows, predictions, protocol } =
            if self.model.is_some() || self.bundled { self.test_model(&bars)? } else { self.cross_validate(&bars)? };
        bars.clear();

        let truth = inputs::labels(&rows);
        let mut summary = Table::new(protocol, ["%", "mean recall", "accuracy", "macro F1", "calibration error"]);
        let label_sets = Vec::from_iter(truth.chunks(1));
        let mut outcomes = Vec::new();
        for (index, system) in systems(&rows).iter().enumerate() {
            let predictions = predictions.iter().map(|predictions| &predictions[index]);
            let labels = Vec::from_iter(predictions.clone().map(|prediction| prediction.label().cloned()));
            let confusion = ConfusionMatrix::new(&truth, &labels)?;
            let probabilities = Probabilities::new(predictions.clone());
            let curves = Curves::new(&probabilities, &label_sets, &self.thresholds)?;
            let (error, calibration) = calibration(predictions, confusion.labels(), &truth)?;
            let scores = [confusion.mean_recall(), confusion.accuracy(), confusion.macro_f1(), error];
            summary.row(system.title, scores.map(percent));
            outcomes.push(Outcome { system, labels, confusion, calibration, probabilities, curves });
        }

        self.predictions.iter().try_for_each(|path| save_predictions(path, &rows, &outcomes))?;
        self.report.iter().try_for_each(|path| self.save_report(path, &summary, &rows, &outcomes))?;
        let Outcome { system, confusion, calibration, curves, .. } = &outcomes[0];
        write!(out, "{summary}\n{}\n{confusion}\n\n{calibration}\n{curves}", system.title)?;
        // A threshold holds only for recordings that are presented as these were.
        for Outcome { system, curves, .. } in &outcomes[1..] {
            write!(out, "\n{}\n{curves}", system.title)?;
        }
        Ok(())
    }

    fn cross_validate(&self, bars: &Bars) -> Result<Answers> {
        let trainer = self.training.prepare(&self.table, bars)?;
        let rows = &trainer.rows;
        let truth = inputs::labels(rows);
        let (folds, protocol) = self.folds(rows, &truth)?;
        let weights = inputs::weights(rows);
        let context = bars.context().with_weights(&weights);
        let mut held_out =
            cross_apply(&trainer, &Vec::from_iter(0..rows.len()), &truth, &folds, &context, |model, at, context| {
                test(&model, at.iter().map(|&row| &rows[row]).collect(), systems(rows), context)
            })?;
        Ok(Answers { rows: trainer.rows, predictions: held_out.swap_remove(0), protocol })
    }

    fn test_model(&self, bars: &Bars) -> Result<Answers> {
        let model = ModelOptions::of(self.model.clone()).load(self.training.face.path(), bars)?;
        let mut rows = self.training.columns.read_labelled(&self.table)?;
        self.training.face.attach(&mut rows, Some(model.face_names()))?;
        let mut shared = 0;
        for label in rows.iter_mut().filter_map(|row| row.label.as_mut()) {
            let emotion = label.parse::<Emotion>().map(Emotion::name).ok();
            let classes = || model.classes().iter();
            let same = classes().find(|class| same_label(class, label));
            if let Some(class) = same.or_else(|| classes().find(|class| Some(class.as_str()) == emotion)) {
                label.clone_from(class);
                shared += 1;
            }
        }
        let classes = model.classes().join(",");
        ensure!(shared > 0, "{}: none of its labels is among the model's classes, {classes}", self.table.display());

        let rows = inputs::measure(rows, model.extractor(), bars)?;
        let predictions = test(&model, rows.iter().collect(), systems(&rows), &bars.context())?;
        let name = self.model.as_ref().map_or("the ready model".into(), |path| path.display().to_string());
        Ok(Answers { protocol: format!("{} recordings, tested with {name}", rows.len()), rows, predictions })
    }

    /// The folds, and a sentence that describes them.
    fn folds(&self, rows: &[Row], truth: &[String]) -> Result<(Folds, String)> {
        let speakers = Groups::new(&Vec::from_iter(rows.iter().map(|row| &row.speaker)));
        let (groups, usual, note) = match speakers.count() {
            // A file that is listed twice must not be tested on itself.
            1 => {
                let files = Groups::new(&Vec::from_iter(rows.iter().map(|row| &row.path)));
                (files, 10, "; without several named speakers to hold out, expect less on new voices".into())
            }
            count => (
                speakers,
                if count <= MOST_SINGLE_SPEAKERS { count } else { 10 },
                format!(" that keep {count} speakers apart"),
            ),
        };
        let count = self.folds.unwrap_or(usual);
        let folds = KFold::new(count).seed(self.training.seed).grouped(truth, &groups)?;
        Ok((folds, format!("{} recordings in {} folds{note}", rows.len(), count.min(groups.count()))))
    }

    fn save_report(&self, path: &Path, summary: &Table, rows: &[Row], outcomes: &[Outcome<'_>]) -> Result<()> {
        let mut page = Page::new(&format!("Speech emotion: {}", self.table.display()));
        page.table(summary);
        for outcome in outcomes {
            page.heading(outcome.system.title);
            page.scores("Scores", &outcome.confusion)?;
            page.confusion("Confusion matrix", &outcome.confusion);
            page.table(&outcome.calibration);
            page.curves(&outcome.curves);
        }
        let speakers = Groups::new(&Vec::from_iter(rows.iter().map(|row| &row.speaker))).members();
        if (2..=MOST_SINGLE_SPEAKERS).contains(&speakers.len()) {
            let right = |&&row: &&usize| outcomes[0].labels[row] == rows[row].label;
            let accuracy = |own: &Vec<usize>| 100.0 * own.iter().filter(right).count() as f64 / own.len() as f64;
            let bars = speakers.iter().map(|own| (rows[own[0]].speaker.as_deref().unwrap_or(""), accuracy(own)));
            page.heading("Speakers");
            page.bar_chart("Accuracy in % on each held-out speaker, with their recordings pooled", bars);
        }
        Ok(page.save(path)?)
    }
}

/// For each of `rows`, the prediction of each system.
fn test(
    model: &SpeechClassifierModel,
    rows: Vec<&Row>,
    systems: &[System],
    context: &Context<'_>,
) -> affect_speech::Result<Vec<Vec<Prediction>>> {
    let mut by_row = vec![Vec::new(); rows.len()];
    for system in systems {
        let recordings = Vec::from_iter(rows.iter().copied().map(system.present));
        for (predictions, prediction) in by_row.iter_mut().zip(model.classify_all_with(&recordings, context)?) {
            predictions.push(prediction);
        }
    }
    Ok(by_row)
}

fn save_predictions(path: &Path, rows: &[Row], outcomes: &[Outcome<'_>]) -> Result<()> {
    let mut csv = CsvOut::predictions_of(outcomes[0].probabilities.classes())?;
    for Outcome { system, labels, probabilities, .. } in outcomes {
        for (index, (row, predicted)) in rows.iter().zip(labels).enumerate() {
            let [label, predicted] = [&row.label, predicted].map(|label| label.as_deref().unwrap_or(""));
            let cells = [system.name, "0", &row.path.to_string_lossy(), label, predicted].map(String::from);
            csv.row(cells.into_iter().chain(probabilities.cells(index)))?;
        }
    }
    csv.save(path)
}
