use std::path::Path;

use affect_core::ndarray::Array2;

use crate::table::{Numbers, Table};
use crate::{Columns, Error, Result, names};

/// Texts with one label each.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LabelledTexts {
    /// The texts, of which some may be empty.
    pub texts: Vec<String>,
    /// The label of each text.
    pub labels: Vec<String>,
    /// The line of its file on which each text's row starts.
    pub lines: Vec<usize>,
}

impl LabelledTexts {
    /// Reads a table with the columns `text` and `label`.
    ///
    /// Labels that differ only in case or outer spaces get their commonest spelling. An empty label is an error.
    pub fn read(path: impl AsRef<Path>, columns: &Columns) -> Result<Self> {
        let mut table = Table::open(path.as_ref(), &[&columns.text, &columns.label])?;
        let (text, label) = (table.column(&columns.text)?, table.column(&columns.label)?);
        let mut read = Self::default();
        while let Some(row) = table.next_row()? {
            read.push(row.cell(text), table.filled(&row, label)?, row.line);
        }
        table.check_rows(read.texts.len())?;
        names::unify(&mut read.labels);
        Ok(read)
    }

    pub(crate) fn push(&mut self, text: &str, label: &str, line: usize) {
        self.texts.push(text.to_owned());
        self.labels.push(label.to_owned());
        self.lines.push(line);
    }
}

/// Texts with a number for each class: 0 or 1 where a text has several labels, or else an intensity.
///
/// ```
/// use affect_corpora::{Columns, ScoredTexts};
///
/// let survey = ScoredTexts::read("tests/data/survey.csv", &Columns::new().text("comment"), &["calm", "tense"])?;
/// assert_eq!(survey.scores.row(0).to_vec(), [0.75, 0.0]);
/// assert!(!survey.is_binary());
/// # Ok::<(), affect_corpora::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ScoredTexts {
    /// The texts, of which some may be empty.
    pub texts: Vec<String>,
    /// The name of each column of `scores`.
    pub classes: Vec<String>,
    /// Texts by classes.
    pub scores: Array2<f64>,
    /// The line of its file on which each text's row starts.
    pub lines: Vec<usize>,
}

impl ScoredTexts {
    /// Reads a table with the column `text`, and a column of numbers or of `true` and `false` for each of `classes`.
    pub fn read(path: impl AsRef<Path>, columns: &Columns, classes: &[impl AsRef<str>]) -> Result<Self> {
        let classes: Vec<_> = classes.iter().map(|class| names::trim(class.as_ref())).collect();
        Self::read_columns(path.as_ref(), &columns.text, &classes)
    }

    fn read_columns(path: &Path, text: &str, classes: &[&str]) -> Result<Self> {
        if classes.is_empty() {
            return Err(Error::file(path, "no label column is named"));
        }
        let mut table = Table::open(path, &[&[text], classes].concat())?;
        let text = table.column(text)?;
        let columns = classes.iter().map(|class| table.column(class)).collect::<Result<Vec<_>>>()?;
        let (mut read, mut numbers) = (Self::new(classes), Numbers::default());
        while let Some(row) = table.next_row()? {
            let score = |&column: &usize| match row.trimmed(column) {
                cell if cell.eq_ignore_ascii_case("true") => Ok(1.0),
                cell if cell.eq_ignore_ascii_case("false") => Ok(0.0),
                _ => numbers.read(&table, &row, column),
            };
            read.push(row.cell(text), &columns.iter().map(score).collect::<Result<Vec<_>>>()?, row.line);
        }
        table.check_rows(read.texts.len())?;
        numbers.finish(&table)?;
        Ok(read)
    }

    pub(crate) fn new(classes: &[&str]) -> Self {
        let (scores, classes) =
            (Array2::zeros((0, classes.len())), classes.iter().map(|&class| class.into()).collect());
        Self { texts: Vec::new(), classes, scores, lines: Vec::new() }
    }

    pub(crate) fn push(&mut self, text: &str, scores: &[f64], line: usize) {
        self.texts.push(text.to_owned());
        self.scores.push_row(scores.into()).expect("there is a score for each class");
        self.lines.push(line);
    }

    /// Whether every score is 0 or 1, so that the columns are labels rather than intensities.
    pub fn is_binary(&self) -> bool {
        self.scores.iter().all(|&score| score == 0.0 || score == 1.0)
    }

    /// For each text, the classes whose score is above 0.
    pub fn label_sets(&self) -> Vec<Vec<String>> {
        let present = |(&score, class): (&f64, &String)| (score > 0.0).then(|| class.clone());
        self.scores.outer_iter().map(|row| row.iter().zip(&self.classes).filter_map(present).collect()).collect()
    }

    /// The texts that score above 0 for exactly one class, under that label.
    pub fn single_label(&self) -> LabelledTexts {
        let mut single = LabelledTexts::default();
        for ((text, labels), &line) in self.texts.iter().zip(self.label_sets()).zip(&self.lines) {
            if let [label] = &labels[..] {
                single.push(text, label, line);
            }
        }
        single
    }
}

/// The texts of a table, read one at a time in bounded memory. An error is the last item.
///
/// ```
/// use affect_corpora::{Columns, Texts};
///
/// for row in Texts::open("tests/data/tickets.csv", &Columns::new())? {
///     let row = row?;
///     println!("line {}: {}", row.line, row.text);
/// }
/// # Ok::<(), affect_corpora::Error>(())
/// ```
#[derive(Debug)]
pub struct Texts {
    table: Option<Table>,
    column: usize,
}

/// One row of [`Texts`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TextRow {
    /// The text, which may be empty.
    pub text: String,
    /// The line on which the row starts.
    pub line: usize,
}

impl Texts {
    /// Opens a table with the column `text`, and reads its header.
    pub fn open(path: impl AsRef<Path>, columns: &Columns) -> Result<Self> {
        let mut table = Table::open(path.as_ref(), &[&columns.text])?;
        Ok(Self { column: table.column(&columns.text)?, table: Some(table) })
    }
}

impl Iterator for Texts {
    type Item = Result<TextRow>;

    fn next(&mut self) -> Option<Self::Item> {
        let row = self.table.as_mut()?.next_row().transpose();
        if !matches!(row, Some(Ok(_))) {
            self.table = None;
        }
        Some(row?.map(|row| TextRow { text: row.cell(self.column).to_owned(), line: row.line }))
    }
}
