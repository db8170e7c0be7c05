//! A table of texts with one label, several labels or intensities.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use affect_core::Select;
use affect_corpora::{Columns, LabelledTexts, ScoredTexts, Source, Texts, same_label};
use affect_text::{Emotion, Error, TextModel};
use anyhow::{Result, anyhow, bail, ensure};
use clap::Args;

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

impl Select for Targets {
    type Batch = Self;
    type Owned = Self;

    fn row_count(&self) -> usize {
        match self {
            Self::OneLabel(labels) => labels.len(),
            Self::SeveralLabels(sets) => sets.len(),
            Self::Intensities(values) => values.len(),
        }
    }

    fn select_rows(&self, rows: &[usize]) -> Self {
        match self {
            Self::OneLabel(labels) => Self::OneLabel(labels.select_rows(rows)),
            Self::SeveralLabels(sets) => Self::SeveralLabels(sets.select_rows(rows)),
            Self::Intensities(values) => Self::Intensities(values.select_rows(rows)),
        }
    }
}

pub struct Data {
    pub path: PathBuf,
    pub texts: Vec<String>,
    pub lines: Vec<usize>,
    pub classes: Vec<String>,
    pub targets: Targets,
    /// The first cell that made the targets intensities, in words.
    deciding_cell: Option<String>,
}

impl TableOptions {
    /// The texts of a table that need have no labels.
    pub fn read_texts(&self, path: &Path) -> Result<Vec<String>> {
        let rows = Texts::open(Source::argument(path), &Columns::new().text(&self.text_column))?;
        rows.map(|row| Ok(row?.text)).collect()
    }

    pub fn read(&self, path: &Path) -> Result<Data> {
        let source = Source::argument(path);
        let path = source.name().to_owned();
        let columns = Columns::new().text(&self.text_column).label(&self.label_column);
        if self.labels.is_empty() {
            let LabelledTexts { texts, labels, lines, .. } = LabelledTexts::read(source, &columns)?;
            let classes = Vec::from_iter(labels.iter().cloned().collect::<BTreeSet<_>>());
            return Ok(Data { path, texts, lines, classes, targets: Targets::OneLabel(labels), deciding_cell: None });
        }
        let table = ScoredTexts::read(source, &columns, &self.labels)?;
        let deciding_cell = table.first_intensity().map(|(row, class)| {
            let value = table.scores[[row, class]];
            format!("line {} has {value} in the column `{}`", table.lines[row], table.classes[class])
        });
        let targets = match deciding_cell {
            None => Targets::SeveralLabels(table.label_sets()),
            Some(_) => Targets::Intensities(table.scores.outer_iter().map(|row| row.to_vec()).collect()),
        };
        Ok(Data { path, texts: table.texts, lines: table.lines, classes: table.classes, targets, deciding_cell })
    }
}

impl Data {
    /// The labels of a row. For intensities, those of its highest.
    pub fn truth(&self, row: usize) -> Vec<String> {
        match &self.targets {
            Targets::OneLabel(labels) => vec![labels[row].clone()],
            Targets::SeveralLabels(sets) => sets[row].clone(),
            Targets::Intensities(values) => {
                let is_highest = |&(_, value): &(&String, &f64)| values[row].iter().all(|other| other <= value);
                self.classes.iter().zip(&values[row]).filter(is_highest).map(|(class, _)| class.clone()).collect()
            }
        }
    }

    /// A sentence on the kind of model that the table calls for, since one mistyped flag changes it.
    pub fn kind(&self) -> String {
        match (&self.targets, &self.deciding_cell) {
            (Targets::OneLabel(_), _) => "Kind: a classifier, with one label a text.".into(),
            (_, None) => "Kind: a tagger, with several labels a text, since every cell is 0 or 1.".into(),
            (_, Some(cell)) => format!("Kind: a regressor of intensities, since {cell}; a tagger needs only 0 and 1."),
        }
    }

    /// Refuses a column of flags that is never set, which a model would have to leave out.
    pub fn check_for_training(&self) -> Result<()> {
        if let Targets::SeveralLabels(sets) = &self.targets
            && let Some(class) = self.classes.iter().find(|class| !sets.iter().any(|set| set.contains(class)))
        {
            bail!("{}: the column `{class}` is 0 in every row, so it cannot be learnt", self.path.display());
        }
        Ok(())
    }

    /// Spells each label as the ready model does, such as `anger` for `Angry`.
    pub fn name_emotions(&mut self) -> Result<()> {
        let Targets::OneLabel(labels) = &self.targets else { return Ok(()) };
        let names = Error::in_rows(labels.iter().map(|label| Ok(label.parse::<Emotion>()?.to_string())));
        self.targets = Targets::OneLabel(names.map_err(|error| self.locate(error))?);
        self.classes = Emotion::ALL.map(|emotion| emotion.to_string()).into();
        Ok(())
    }

    /// Readies the table for testing a `model` from elsewhere: its labels take the model's spelling.
    pub fn adopt(&mut self, model: &TextModel) -> Result<()> {
        let known = model.class_names();
        let mut spellings = HashMap::new();
        for class in &mut self.classes {
            let exact = known.iter().find(|&known| known == class);
            if let Some(spelling) = exact.or_else(|| known.iter().find(|known| same_label(known, class))) {
                spellings.insert(std::mem::replace(class, spelling.clone()), spelling);
            }
        }
        let respell = |label: &mut String| spellings.get(label).map(|class| label.clone_from(class));
        let (table, classes) = (self.path.display(), known.join(","));
        let has_columns = self.classes.len() == known.len() && known.iter().all(|class| self.classes.contains(class));
        match (&mut self.targets, model) {
            (Targets::OneLabel(labels), TextModel::Classifier(_)) => {
                let shared = labels.iter_mut().filter_map(respell).count();
                ensure!(shared > 0, "{table}: none of its labels is among the model's classes, {classes}");
            }
            (_, TextModel::Classifier(_)) => {
                bail!("the model gives one label a text, so leave out --labels")
            }
            (Targets::SeveralLabels(sets), TextModel::Tagger(_)) if has_columns => {
                for label in sets.iter_mut().flatten() {
                    respell(label);
                }
            }
            (Targets::Intensities(_), TextModel::Regressor(_)) if has_columns => {}
            (_, TextModel::Tagger(_)) => {
                let fault = self.deciding_cell.as_ref().map_or(String::new(), |cell| format!(", but {cell}"));
                bail!("{table}: the model needs --labels {classes}, holding 0 or 1{fault}")
            }
            (_, TextModel::Regressor(_)) => bail!("{table}: the model needs --labels {classes}, holding intensities"),
        }
        Ok(())
    }

    pub fn locate(&self, error: Error) -> anyhow::Error {
        locate(error, &self.path, &self.lines)
    }
}

/// Says which table, and which line of it, an error about its rows concerns.
pub fn locate(error: Error, table: &Path, lines: &[usize]) -> anyhow::Error {
    match error {
        Error::Row { row, cause } => anyhow!("{}, line {}: {cause}", table.display(), lines[row]),
        other => anyhow!("{}: {other}", table.display()),
    }
}
