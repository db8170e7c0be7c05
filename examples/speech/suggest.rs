use std::io::Write;
use std::path::{self, PathBuf};

use affect_examples::{Bars, CsvOut};
use affect_speech::{SpeechClassifier, SpeechClassifierModel, prelude::*};
use anyhow::{Result, ensure};

use crate::inputs::{self, ColumnOptions, Row};

/// Writes the recordings to label next, the most useful first, as a table whose column `label` is yours to fill in
///
/// With no labels yet, they are the middles of clusters. After that, they are varied recordings that a model is unsure
/// of. The paths are absolute, so the table can be saved anywhere.
#[derive(clap::Args)]
pub struct Suggest {
    /// The audio files to choose from, or tables with the columns `path` and, if known, `speaker`
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    /// How many to write
    #[arg(long, default_value_t = 40)]
    count: usize,
    /// The recordings that have labels so far. They are not suggested again, and without --model one is trained on them
    #[arg(long, value_name = "TABLE")]
    labelled: Option<PathBuf>,
    /// A model that `train` saved
    #[arg(long)]
    model: Option<PathBuf>,
    #[command(flatten)]
    columns: ColumnOptions,
}

impl Suggest {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        let labelled = self.labelled.as_ref().map_or(Ok(Vec::new()), |table| self.columns.read_labelled(table))?;
        let rows = inputs::other_files(self.columns.read_batches(&self.inputs)?.concat(), &labelled);
        let bars = Bars::new();
        let model = self.model(labelled, &bars)?;
        let extractor = model.as_ref().map_or(affect_speech::ready().extractor(), |model| model.extractor());
        let rows = if rows.is_empty() { rows } else { inputs::measure(rows, extractor, &bars)? };
        let chosen = match &model {
            Some(model) => model.suggest(&inputs::recordings(&rows), self.count, &bars.context())?,
            None => affect_speech::suggest(&inputs::recordings(&rows), self.count, &bars.context())?,
        };
        bars.clear();

        let has_speakers = rows.iter().any(|row| row.speaker.is_some());
        let mut csv = CsvOut::new(out, self.columns.names().into_iter().take(2 + usize::from(has_speakers)))?;
        for row in chosen.into_iter().map(|row| &rows[row]) {
            let path = path::absolute(&row.path)?;
            let speaker = has_speakers.then(|| row.speaker.as_deref().unwrap_or(""));
            csv.row([&*path.to_string_lossy(), ""].into_iter().chain(speaker))?;
        }
        Ok(csv.finish().map(drop)?)
    }

    /// There is none until the labels have two classes.
    fn model(&self, labelled: Vec<Row>, bars: &Bars) -> Result<Option<SpeechClassifierModel>> {
        if let Some(path) = &self.model {
            let model: SpeechClassifierModel = SpeechClassifierModel::load(path)?;
            ensure!(model.face_names().is_empty(), "{}: a model that needs faces cannot suggest", path.display());
            return Ok(Some(model));
        }
        if labelled.iter().all(|row| row.label == labelled[0].label) {
            return Ok(None);
        }
        let classifier = SpeechClassifier::new();
        let rows = inputs::measure(labelled, classifier.extractor(), bars)?;
        let weights = inputs::weights(&rows);
        let context = bars.context().with_weights(&weights);
        Ok(Some(classifier.fit_with(&inputs::recordings(&rows), &inputs::labels(&rows), &context)?))
    }
}
