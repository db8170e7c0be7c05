use std::io::Write;
use std::path::{Path, PathBuf};

use affect_examples::report::Page;
use affect_examples::{Bars, CsvOut, Table, percent};
use affect_metrics::{ConfusionMatrix, Folds, KFold, Split, calibration_error};
use affect_speech::ndarray::Array2;
use affect_speech::{Context, Groups, Recording, SpeechClassifier};
use anyhow::Result;

use crate::inputs::{self, ColumnOptions, FaceOption, Row};
use crate::options::TrainingOptions;
use crate::train::fit;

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
    face: FaceOption,
    #[command(flatten)]
    training: TrainingOptions,
    #[command(flatten)]
    columns: ColumnOptions,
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

/// A held-out label with its probability; `None` without speech.
type Answer = Option<(String, f64)>;

/// A system's answer for each row.
struct Outcome<'a> {
    system: &'a System,
    answers: Vec<Answer>,
    confusion: ConfusionMatrix<String>,
}

impl Evaluate {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        let mut rows = self.columns.read_labelled(&self.table)?;
        for output in self.report.iter().chain(&self.predictions) {
            inputs::check_output(output, self.face.path().into_iter().chain([&*self.table]), &rows)?;
        }
        self.face.attach(&mut rows, None)?;
        let bars = Bars::new();
        let classifier = self.training.classifier(&bars)?;
        let rows = inputs::measure(rows, classifier.extractor(), &bars)?;

        let truth: Vec<String> = rows.iter().filter_map(|row| row.label.clone()).collect();
        let (folds, protocol) = self.folds(&rows, &truth)?;
        let systems: &[System] = if rows[0].speaker.is_some() { &[POOLED, ALONE] } else { &[ALONE] };
        let held_out =
            folds.answers(&bars.context(), |split, context| test(&classifier, &rows, split, systems, context))?;
        bars.clear();

        let mut summary = Table::new(protocol, ["%", "mean recall", "accuracy", "macro F1", "calibration error"]);
        let mut outcomes = Vec::new();
        for (index, system) in systems.iter().enumerate() {
            let answers: Vec<Answer> = held_out[0].iter().map(|answers| answers[index].clone()).collect();
            let labels: Vec<_> = answers.iter().map(|answer| answer.clone().map(|(label, _)| label)).collect();
            let confusion = ConfusionMatrix::new(&truth, &labels)?;
            let scores =
                [confusion.mean_recall(), confusion.accuracy(), confusion.macro_f1(), calibration(&answers, &truth)?];
            summary.row(system.title, scores.map(percent));
            outcomes.push(Outcome { system, answers, confusion });
        }

        self.predictions.iter().try_for_each(|path| save_predictions(path, &rows, &outcomes))?;
        self.report.iter().try_for_each(|path| self.save_report(path, &summary, &rows, &outcomes))?;
        Ok(writeln!(out, "{summary}\n{}\n{}", outcomes[0].system.title, outcomes[0].confusion)?)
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
        }
        let speakers = Groups::new(&Vec::from_iter(rows.iter().map(|row| &row.speaker))).members();
        if (2..=MOST_SINGLE_SPEAKERS).contains(&speakers.len()) {
            let right =
                |&&row: &&usize| outcomes[0].answers[row].as_ref().map(|(label, _)| label) == rows[row].label.as_ref();
            let accuracy = |own: &Vec<usize>| 100.0 * own.iter().filter(right).count() as f64 / own.len() as f64;
            let bars = speakers.iter().map(|own| (rows[own[0]].speaker.as_deref().unwrap_or(""), accuracy(own)));
            page.heading("Speakers");
            page.bar_chart("Accuracy in % on each held-out speaker, with their recordings pooled", bars);
        }
        Ok(page.save(path)?)
    }
}

/// For each test row of `split`, the answer of each system.
fn test(
    classifier: &SpeechClassifier,
    rows: &[Row],
    split: &Split,
    systems: &[System],
    context: &Context<'_>,
) -> affect_speech::Result<Vec<Vec<Answer>>> {
    let model = fit(classifier, split.train.iter().map(|&row| &rows[row]), context)?;
    let mut answers = vec![Vec::new(); split.test.len()];
    for system in systems {
        let recordings: Vec<_> = split.test.iter().map(|&row| (system.present)(&rows[row])).collect();
        for (answers, prediction) in answers.iter_mut().zip(model.classify_all_with(&recordings, context)?) {
            let prediction = prediction?;
            answers.push(prediction.label().cloned().zip(prediction.confidence()));
        }
    }
    Ok(answers)
}

/// Folds can differ in their classes, so each answer counts as one class, "right", with its probability.
fn calibration(answers: &[Answer], truth: &[String]) -> Result<f64> {
    let judged = answers
        .iter()
        .zip(truth)
        .filter_map(|(answer, truth)| answer.as_ref().map(|(label, top)| (*top, label == truth)));
    let (tops, right): (Vec<f64>, Vec<bool>) = judged.unzip();
    Ok(calibration_error(&Array2::from_shape_vec((tops.len(), 1), tops)?, &[true], &right, 10)?)
}

fn save_predictions(path: &Path, rows: &[Row], outcomes: &[Outcome<'_>]) -> Result<()> {
    let mut csv = CsvOut::predictions()?;
    for Outcome { system, answers, .. } in outcomes {
        for (row, answer) in rows.iter().zip(answers) {
            let (label, predicted) =
                (row.label.as_deref().unwrap_or(""), answer.as_ref().map_or("", |(label, _)| label));
            csv.row([system.name, "0", &row.path.to_string_lossy(), label, predicted])?;
        }
    }
    csv.save(path)
}
