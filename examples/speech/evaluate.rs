use std::io::Write;
use std::path::{Path, PathBuf};

use affect_examples::report::Page;
use affect_examples::{
    Bars, CsvOut, Curves, Probabilities, Table, ThresholdOptions, calibration, check_not_input, check_results, percent,
};
use affect_metrics::{ConfusionMatrix, Folds, KFold, cross_apply};
use affect_speech::{Context, Groups, Prediction, Recording, SpeechClassifierModel};
use anyhow::Result;

use crate::inputs::{self, Row};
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
    /// Writes the results as one HTML page
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Writes each held-out answer as CSV
    #[arg(long, value_name = "FILE")]
    predictions: Option<PathBuf>,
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
        let trainer = self.training.prepare(&self.table, &bars)?;
        let rows = trainer.rows.clone();

        let truth = inputs::labels(&rows);
        let (folds, protocol) = self.folds(&rows, &truth)?;
        let systems: &[System] = if rows[0].speaker.is_some() { &[POOLED, ALONE] } else { &[ALONE] };
        let weights = inputs::weights(&rows);
        let context = bars.context().with_weights(&weights);
        let held_out =
            cross_apply(&trainer, &Vec::from_iter(0..rows.len()), &truth, &folds, &context, |model, at, context| {
                test(&model, at.iter().map(|&row| &rows[row]).collect(), systems, context)
            })?;
        bars.clear();

        let mut summary = Table::new(protocol, ["%", "mean recall", "accuracy", "macro F1", "calibration error"]);
        let label_sets = Vec::from_iter(truth.chunks(1));
        let mut outcomes = Vec::new();
        for (index, system) in systems.iter().enumerate() {
            let predictions = held_out[0].iter().map(|predictions| &predictions[index]);
            let labels = Vec::from_iter(predictions.clone().map(|prediction| prediction.label().cloned()));
            let confusion = ConfusionMatrix::new(&truth, &labels)?;
            let probabilities = Probabilities::new(predictions.clone());
            let curves = Curves::new(&probabilities, &label_sets, &ThresholdOptions::default())?;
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
