use std::io::Write;
use std::path::PathBuf;

use affect_examples::{Bars, Table};
use affect_speech::{Context, SpeechClassifier, SpeechClassifierModel, prelude::*};
use anyhow::Result;

use crate::inputs::{self, ColumnOptions, FaceOption, Row};
use crate::options::TrainingOptions;

/// Trains a model on a table of labelled recordings, and saves it
#[derive(clap::Args)]
pub struct Train {
    /// Has the columns `path`, `label` and, if known, `speaker`
    table: PathBuf,
    /// The file to write
    model: PathBuf,
    #[command(flatten)]
    face: FaceOption,
    #[command(flatten)]
    training: TrainingOptions,
    #[command(flatten)]
    columns: ColumnOptions,
}

impl Train {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        let mut rows = self.columns.read_labelled(&self.table)?;
        inputs::check_output(&self.model, self.face.path().into_iter().chain([&*self.table]), &rows)?;
        self.face.attach(&mut rows, None)?;
        let bars = Bars::new();
        let classifier = self.training.classifier(&bars)?;
        let rows = inputs::measure(rows, classifier.extractor(), &bars)?;
        let model = fit(&classifier, &rows, &bars.context())?;
        model.save(&self.model)?;
        bars.clear();

        let mut table = Table::new(format!("Saved {}", self.model.display()), ["class", "recordings"]);
        model.classes().iter().zip(model.classes().counts()).for_each(|(class, count)| table.row(class, [count]));
        Ok(write!(out, "{table}")?)
    }
}

/// Fits to those of the measured `rows` that hold speech.
pub fn fit<'a>(
    classifier: &SpeechClassifier,
    rows: impl IntoIterator<Item = &'a Row>,
    context: &Context<'_>,
) -> affect_speech::Result<SpeechClassifierModel> {
    let examples = rows.into_iter().filter(|row| row.has_speech());
    let (recordings, labels): (Vec<_>, Vec<_>) =
        examples.filter_map(|row| Some((row.recording(), row.label.clone()?))).unzip();
    classifier.fit_with(&recordings, &labels, context)
}
