use std::collections::HashSet;
use std::io::Write;
use std::path::PathBuf;

use affect_corpora::{Columns, LabelledTexts, Source, TextRow, Texts};
use affect_examples::{Bars, CsvOut, MatchingOptions};
use affect_text::{Context, TextClassifier, TextClassifierModel, TextModel, prelude::*};
use anyhow::{Result, bail};
use clap::Args;

use crate::data::locate;

/// Writes the texts to label next, the most useful first, as a table whose column `label` is yours to fill in
///
/// With no labels yet, they are the middles of clusters. After that, they are varied texts that a model is unsure of.
#[derive(Args)]
pub struct Suggest {
    /// The texts to choose from, or `-` for standard input
    table: PathBuf,
    /// How many to write
    #[arg(long, default_value_t = 40)]
    count: usize,
    /// The texts that have labels so far. They are not suggested again, and without --model one is trained on them
    #[arg(long, value_name = "TABLE")]
    labelled: Option<PathBuf>,
    /// A classifier that `train` saved
    #[arg(long)]
    model: Option<PathBuf>,
    /// The column of texts, in both tables
    #[arg(long, value_name = "COLUMN", default_value = "text")]
    text_column: String,
    /// The column of labels
    #[arg(long, value_name = "COLUMN", default_value = "label")]
    label_column: String,
    #[command(flatten)]
    matching: MatchingOptions,
}

impl Suggest {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        let columns = Columns::new().text(&self.text_column).label(&self.label_column);
        let labelled = self.labelled.as_ref().map(|table| LabelledTexts::read(table, &columns)).transpose()?;
        let table = Texts::open(Source::argument(&self.table), &self.matching.add_to(columns))?;
        let mut header = vec![self.text_column.clone(), self.label_column.clone()];
        let matching = self.matching.extend_header(&mut header, table.has_id());
        let mut rows: Vec<TextRow> = table.collect::<Result<_, _>>()?;
        let done: HashSet<_> = labelled.iter().flat_map(|table| &table.texts).map(|text| bare(text)).collect();
        rows.retain(|row| !done.contains(bare(&row.text)));

        let bars = Bars::new();
        let chosen = match self.classifier(labelled.as_ref(), &bars.context())? {
            Some(model) => model.suggest(&rows, self.count, &bars.context())?,
            None => affect_text::suggest(&rows, self.count, &bars.context())?,
        };
        bars.clear();

        let mut csv = CsvOut::new(out, header)?;
        for row in chosen.into_iter().map(|row| &rows[row]) {
            csv.text(&row.text)?;
            csv.text("")?;
            matching.write(&mut csv, Some(row.line), row.id.as_deref(), &row.kept)?;
            csv.end_row()?;
        }
        Ok(csv.finish().map(drop)?)
    }

    /// There is none until the labels have two classes.
    fn classifier(
        &self,
        labelled: Option<&LabelledTexts>,
        context: &Context<'_>,
    ) -> Result<Option<TextClassifierModel>> {
        if let Some(path) = &self.model {
            let TextModel::Classifier(model) = TextModel::load(path)? else {
                bail!("{}: only a model that gives one label a text can suggest", path.display());
            };
            return Ok(Some(model));
        }
        let Some((path, table)) = self.labelled.as_ref().zip(labelled) else { return Ok(None) };
        let has_two = table.labels.iter().any(|label| *label != table.labels[0]);
        let model = has_two.then(|| TextClassifier::new().fit_with(&table.texts, &table.labels, context));
        model.transpose().map_err(|error| locate(error, path, &table.lines))
    }
}

/// `text` without the apostrophe that keeps a spreadsheet from taking it for a formula.
fn bare(text: &str) -> &str {
    text.trim().trim_start_matches('\'').trim_start()
}
