//! The outcome of an evaluation, as text, as CSV and as a page.

use std::io::Write;

use affect_examples::report::Page;
use affect_examples::{CsvOut, Curves, Probabilities, Table, ThresholdOptions, calibration, percent};
use affect_metrics::{Bootstrap, ConfusionMatrix, MultiLabelScores, pearson};
use affect_text::Prediction;
use anyhow::Result;

use crate::data::{Data, Targets};
use crate::judged::{Judged, surest};
use crate::model::Answer;

pub struct Summary {
    pub method: String,
    /// The names of the intensities, in the order of the answers.
    pub scales: Vec<String>,
    pub data: Data,
    /// One for each text of `data`.
    pub judged: Vec<Judged>,
    pub thresholds: ThresholdOptions,
}

impl Summary {
    pub fn print(&self, out: &mut dyn Write) -> Result<()> {
        writeln!(out, "{}\n", self.headline())?;
        match &self.data.targets {
            Targets::OneLabel(truth) => {
                let (overall, by_class) = self.calibration(truth)?;
                write!(out, "{}\n\n{overall}\n\n{by_class}", self.confusion(truth)?)?;
            }
            Targets::SeveralLabels(truth) => writeln!(out, "{}", MultiLabelScores::new(truth, &self.label_sets())?)?,
            Targets::Intensities(truth) => write!(out, "{}", self.correlations(truth, false)?)?,
        }
        if let Some(curves) = self.curves()? {
            write!(out, "\n{curves}")?;
        }
        Ok(())
    }

    pub fn predictions(&self) -> Result<CsvOut<Vec<u8>>> {
        let probabilities = Probabilities::new(self.label_answers());
        let mut csv = CsvOut::predictions_of(probabilities.classes())?;
        for (row, (line, judged)) in self.data.lines.iter().zip(&self.judged).enumerate() {
            let cells = ["text", "0", &line.to_string(), &self.data.truth(row).join(";"), &judged.labels().join(";")];
            csv.row(cells.into_iter().map(String::from).chain(probabilities.cells(row)))?;
        }
        Ok(csv)
    }

    pub fn page(&self) -> Result<Page> {
        let mut page = Page::new("Text evaluation");
        page.paragraph(&self.headline());
        match &self.data.targets {
            Targets::OneLabel(truth) => {
                let confusion = self.confusion(truth)?;
                page.scores("Scores", &confusion)?;
                page.confusion("Confusion matrix", &confusion);
                let (overall, by_class) = self.calibration(truth)?;
                page.table(&by_class);
                page.paragraph(&overall);
            }
            Targets::SeveralLabels(truth) => page.table(&self.label_scores(truth)?),
            Targets::Intensities(truth) => page.table(&self.correlations(truth, true)?),
        }
        if let Some(curves) = self.curves()? {
            page.curves(&curves);
        }
        self.add_examples(&mut page);
        Ok(page)
    }

    fn headline(&self) -> String {
        format!("{}: {} texts, {}", self.data.path.display(), self.data.texts.len(), self.method)
    }

    fn label_sets(&self) -> Vec<Vec<String>> {
        self.judged.iter().map(Judged::labels).collect()
    }

    fn confusion(&self, truth: &[String]) -> Result<ConfusionMatrix<String>> {
        Ok(ConfusionMatrix::new(truth, &Vec::from_iter(self.judged.iter().map(|judged| judged.labels().pop())))?)
    }

    /// The answer for each row, or none at all if they are intensities.
    fn label_answers(&self) -> impl Iterator<Item = &Prediction> {
        self.judged.iter().filter_map(|judged| match &judged.answer {
            Answer::Labels(prediction) => Some(prediction),
            Answer::Intensities(..) => None,
        })
    }

    /// Intensities have none.
    fn curves(&self) -> Result<Option<Curves>> {
        if let Targets::Intensities(_) = self.data.targets {
            return Ok(None);
        }
        let truth = Vec::from_iter((0..self.judged.len()).map(|row| self.data.truth(row)));
        Ok(Some(Curves::new(&Probabilities::new(self.label_answers()), &truth, &self.thresholds)?))
    }

    /// A line on all answers, and a table of the classes.
    fn calibration(&self, truth: &[String]) -> Result<(String, Table)> {
        let (error, by_class) = calibration(self.label_answers(), self.confusion(truth)?.labels(), truth)?;
        Ok((format!("expected calibration error {error:.3}"), by_class))
    }

    fn intensity(&self, row: usize, class: &str) -> f64 {
        let Answer::Intensities(values, _) = &self.judged[row].answer else { return 0.0 };
        self.scales.iter().position(|scale| scale == class).map_or(0.0, |scale| values[scale])
    }

    fn label_scores(&self, truth: &[Vec<String>]) -> Result<Table> {
        let mut table =
            Table::new("Scores of each label", ["label", "precision", "recall", "F1", "95% interval of F1"]);
        let predicted = self.label_sets();
        for class in &self.data.classes {
            let flags = |sets: &[Vec<String>]| Vec::from_iter(sets.iter().map(|set| set.contains(class)));
            let confusion = ConfusionMatrix::with_labels(&[false, true], &flags(truth), &flags(&predicted))?;
            let interval = Bootstrap::new().of_confusion(&confusion, |sample| vec![sample.per_class()[1].f1])?[0];
            let (scores, interval) =
                (confusion.per_class()[1], [interval.low, interval.high].map(percent).join(" to "));
            table.row(class, [percent(scores.precision), percent(scores.recall), percent(scores.f1), interval]);
        }
        table.row("macro-F1", ["", "", &percent(MultiLabelScores::new(truth, &predicted)?.macro_f1()), ""]);
        Ok(table)
    }

    fn correlations(&self, truth: &[Vec<f64>], with_intervals: bool) -> Result<Table> {
        let header =
            ["class", "mean absolute error", "Pearson's r"].into_iter().chain(with_intervals.then_some("95% interval"));
        let (mut table, mut defined) = (Table::new("Intensities", header), Vec::new());
        let all_rows = Vec::from_iter(0..truth.len());
        for (column, class) in self.data.classes.iter().enumerate() {
            let pairs: Vec<_> = all_rows.iter().map(|&row| (truth[row][column], self.intensity(row, class))).collect();
            let correlation = |rows: &[usize]| {
                let (actual, predicted): (Vec<f64>, Vec<f64>) = rows.iter().map(|&row| pairs[row]).unzip();
                pearson(&actual, &predicted).ok().flatten()
            };
            let error =
                pairs.iter().map(|(actual, predicted)| (actual - predicted).abs()).sum::<f64>() / pairs.len() as f64;
            let overall = correlation(&all_rows);
            let mut cells = vec![format!("{error:.3}"), overall.map_or("undefined".into(), |r| format!("{r:.3}"))];
            if with_intervals && overall.is_some() {
                let interval = Bootstrap::new().of_rows(pairs.len(), |rows| vec![correlation(rows).unwrap_or(0.0)])?[0];
                cells.push(format!("{:.3} to {:.3}", interval.low, interval.high));
            }
            table.row(class, cells);
            defined.extend(overall);
        }
        if !defined.is_empty() {
            table.row("mean", [String::new(), format!("{:.3}", defined.iter().sum::<f64>() / defined.len() as f64)]);
        }
        Ok(table)
    }

    fn add_examples(&self, page: &mut Page) {
        let explained = self.judged.iter().enumerate().filter(|(_, judged)| judged.marks.is_some());
        let headings = ["Sure and right", "Sure and wrong: check these labels first"];
        for (heading, rows) in headings.into_iter().zip(surest(explained, |row| self.data.truth(row))) {
            if !rows.is_empty() {
                page.heading(heading);
            }
            for row in rows {
                let judged = &self.judged[row];
                let note = format!(
                    "line {}: labelled {}; predicted {} ({:.2})",
                    self.data.lines[row],
                    self.data.truth(row).join(", "),
                    judged.labels().join(", "),
                    judged.answer.strength()
                );
                page.marked_text(&note, &self.data.texts[row], judged.marks.iter().flatten().cloned());
            }
        }
    }
}
