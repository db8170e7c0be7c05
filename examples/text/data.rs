//! A table of texts with one label, several labels or intensities.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use affect_corpora::{Columns, LabelledTexts, ScoredTexts};
use anyhow::{Result, anyhow, bail, ensure};
use clap::Args;

use crate::model::Model;

#[derive(Args)]
pub struct TableOptions {
    /// The column of texts
    #[arg(long, value_name = "COLUMN", default_value = "text")]
    text_column: String,
    /// The column of labels
    #[arg(long, value_name = "COLUMN", default_value = "label", conflicts_with = "labels")]
    label_column: String,
    /// One column for each class instead: 0 or 1 for several labels a text, or numbers for intensities
    #[arg(long, value_name = "COLUMN,…", value_delimiter = ',')]
    labels: Vec<String>,
}

pub enum Targets {
    OneLabel(Vec<String>),
    SeveralLabels(Vec<Vec<String>>),
    /// For each text, a number for each class.
    Intensities(Vec<Vec<f64>>),
}

pub struct Data {
    pub path: PathBuf,
    pub texts: Vec<String>,
    pub lines: Vec<usize>,
    pub classes: Vec<String>,
    pub targets: Targets,
}

impl TableOptions {
    pub fn read(&self, path: &Path) -> Result<Data> {
        let columns = Columns::new().text(&self.text_column).label(&self.label_column);
        if self.labels.is_empty() {
            let LabelledTexts { texts, labels, lines, .. } = LabelledTexts::read(path, &columns)?;
            let classes = Vec::from_iter(labels.iter().cloned().collect::<BTreeSet<_>>());
            return Ok(Data { path: path.into(), texts, lines, classes, targets: Targets::OneLabel(labels) });
        }
        let table = ScoredTexts::read(path, &columns, &self.labels)?;
        let targets = if table.is_binary() {
            Targets::SeveralLabels(table.label_sets())
        } else {
            Targets::Intensities(table.scores.outer_iter().map(|row| row.to_vec()).collect())
        };
        Ok(Data { path: path.into(), texts: table.texts, lines: table.lines, classes: table.classes, targets })
    }
}

impl Data {
    /// Refuses a column of flags that is never set, which a model would have to leave out.
    pub fn check_for_training(&self) -> Result<()> {
        if let Targets::SeveralLabels(sets) = &self.targets
            && let Some(class) = self.classes.iter().find(|class| !sets.iter().any(|set| set.contains(class)))
        {
            bail!("{}: the column `{class}` is 0 in every row, so it cannot be learnt", self.path.display());
        }
        Ok(())
    }

    /// Readies the table for testing a `model` from elsewhere: its labels take the model's spelling.
    pub fn adopt(&mut self, model: &Model) -> Result<()> {
        let known = model.classes();
        let spellings: HashMap<String, &String> = known.iter().map(|class| (class.to_lowercase(), class)).collect();
        let respell = |label: &mut String| spellings.get(&label.to_lowercase()).map(|class| label.clone_from(class));
        self.classes.iter_mut().for_each(|class| _ = respell(class));
        let (table, classes) = (self.path.display(), known.join(","));
        let has_columns = self.classes.len() == known.len() && known.iter().all(|class| self.classes.contains(class));
        match (&mut self.targets, model) {
            (Targets::OneLabel(labels), Model::Bundled | Model::OneLabel(_)) => {
                let shared = labels.iter_mut().filter_map(respell).count();
                ensure!(shared > 0, "{table}: none of its labels is among the model's classes, {classes}");
            }
            (_, Model::Bundled | Model::OneLabel(_)) => {
                bail!("the model gives one label a text, so leave out --labels")
            }
            (Targets::SeveralLabels(sets), Model::SeveralLabels(_)) if has_columns => {
                sets.iter_mut().flatten().for_each(|label| _ = respell(label));
            }
            (Targets::Intensities(_), Model::Intensities(_)) if has_columns => {}
            (_, Model::SeveralLabels(_)) => bail!("{table}: the model needs --labels {classes}, holding 0 or 1"),
            (_, Model::Intensities(_)) => bail!("{table}: the model needs --labels {classes}, holding intensities"),
        }
        Ok(())
    }

    pub fn locate(&self, error: affect_text::Error) -> anyhow::Error {
        locate(error, &self.path, &self.lines)
    }
}

/// Says which table, and which line of it, an error about its rows concerns.
pub fn locate(error: affect_text::Error, table: &Path, lines: &[usize]) -> anyhow::Error {
    match error {
        affect_text::Error::Row { row, cause } => anyhow!("{}, line {}: {cause}", table.display(), lines[row]),
        other => anyhow!("{}: {other}", table.display()),
    }
}
