//! From tables, audio files and face tables to recordings.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use affect_corpora::{Columns, FeatureTable, LabelledRecordings, Recordings, Source};
use affect_examples::{Bars, warn};
use affect_speech::{Extractor, Recording};
use anyhow::{Result, bail};
use clap::Args;

/// An input with any other extension is audio.
const TABLE_EXTENSIONS: [&str; 11] =
    ["csv", "tsv", "tab", "txt", "json", "jsonl", "ndjson", "xlsx", "xlsm", "xls", "ods"];

/// One recording, as a table or the command line gave it.
#[derive(Clone)]
pub struct Row {
    pub path: PathBuf,
    pub speaker: Option<String>,
    pub label: Option<String>,
    /// Without the speaker.
    pub alone: Recording,
    /// Where a table of recordings to classify has the row, with its id and the cells to keep.
    pub line: Option<usize>,
    pub id: Option<String>,
    pub kept: Vec<String>,
}

impl Row {
    fn new(path: PathBuf, speaker: Option<String>, label: Option<String>) -> Self {
        Self { alone: Recording::file(&path), path, speaker, label, line: None, id: None, kept: Vec::new() }
    }

    pub fn recording(&self) -> Recording {
        self.speaker.iter().fold(self.alone.clone(), Recording::speaker)
    }

    pub fn has_speech(&self) -> bool {
        self.alone.features().is_some()
    }
}

pub fn recordings<'a>(rows: impl IntoIterator<Item = &'a Row>) -> Vec<Recording> {
    rows.into_iter().map(Row::recording).collect()
}

/// The labels of rows that all have one.
pub fn labels(rows: &[Row]) -> Vec<String> {
    rows.iter().filter_map(|row| row.label.clone()).collect()
}

/// The `rows` whose files are not those of `others`, each file once.
pub fn other_files(mut rows: Vec<Row>, others: &[Row]) -> Vec<Row> {
    let file = |row: &Row| row.path.canonicalize().unwrap_or_else(|_| row.path.clone());
    let mut seen: HashSet<_> = others.iter().map(file).collect();
    rows.retain(|row| seen.insert(file(row)));
    rows
}

/// What leaves the measured rows without speech out of training.
pub fn weights(rows: &[Row]) -> Vec<f64> {
    rows.iter().map(|row| f64::from(row.has_speech())).collect()
}

#[derive(Args)]
pub struct ColumnOptions {
    /// The column of audio files
    #[arg(long, value_name = "NAME", default_value = "path")]
    path_column: String,
    /// The column of labels
    #[arg(long, value_name = "NAME", default_value = "label")]
    label_column: String,
    /// The column of speakers [default: speaker, if there is one]
    #[arg(long, value_name = "NAME")]
    speaker_column: Option<String>,
}

impl ColumnOptions {
    /// The rows of a table in which each has a label.
    pub fn read_labelled(&self, table: &Path) -> Result<Vec<Row>> {
        let LabelledRecordings { paths, labels, speakers, .. } =
            LabelledRecordings::read(Source::argument(table), &self.columns())?;
        let mut speakers = speakers.into_iter().flatten();
        Ok(paths.into_iter().zip(labels).map(|(path, label)| Row::new(path, speakers.next(), Some(label))).collect())
    }

    /// The rows of a table that need have no labels.
    pub fn read_unlabelled(&self, table: &Path) -> Result<Vec<Row>> {
        let mut batches = Batches::default();
        batches.add_table(table, &self.columns())?;
        Ok(batches.rows.concat())
    }

    /// Of the columns of paths, labels and speakers.
    pub fn names(&self) -> [&str; 3] {
        [&self.path_column, &self.label_column, self.speaker_column.as_deref().unwrap_or("speaker")]
    }

    /// The rows of tables and audio files, in order: one batch for each table, and one for each run of files.
    pub fn read_batches(&self, inputs: &[PathBuf]) -> Result<Vec<Vec<Row>>> {
        Ok(Batches::read(inputs, &self.columns())?.rows)
    }

    pub fn columns(&self) -> Columns {
        let columns = Columns::new().path(&self.path_column).label(&self.label_column);
        self.speaker_column.iter().fold(columns, Columns::speaker)
    }
}

#[derive(Default)]
pub struct Batches {
    /// One batch for each table, and one for each run of audio files.
    pub rows: Vec<Vec<Row>>,
    pub has_table: bool,
    /// Whether a table has the column of ids, be it without rows.
    pub has_id: bool,
}

impl Batches {
    pub fn read(inputs: &[PathBuf], columns: &Columns) -> Result<Self> {
        let mut batches = Self::default();
        for run in inputs.chunk_by(|a, b| !is_table(a) && !is_table(b)) {
            if is_table(&run[0]) {
                batches.add_table(&run[0], columns)?;
            } else {
                batches.rows.push(run.iter().map(|path| Row::new(path.clone(), None, None)).collect());
            }
        }
        Ok(batches)
    }

    fn add_table(&mut self, table: &Path, columns: &Columns) -> Result<()> {
        let (list, labels) = Recordings::read_with_labels(Source::argument(table), columns)?;
        let mut rows = Vec::new();
        for (at, label) in labels.into_iter().enumerate() {
            rows.push(Row {
                line: Some(list.lines[at]),
                id: list.ids.as_ref().map(|ids| ids[at].clone()),
                kept: list.kept[at].clone(),
                ..Row::new(list.paths[at].clone(), list.speakers[at].clone(), label)
            });
        }
        self.rows.push(rows);
        self.has_table = true;
        self.has_id |= list.ids.is_some();
        Ok(())
    }
}

fn is_table(input: &Path) -> bool {
    let extension = input.extension().unwrap_or_default();
    input == "-" || TABLE_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

#[derive(Args)]
pub struct FaceOption {
    /// A table of face features, whose column `id` holds each audio file's stem
    #[arg(long, value_name = "TABLE")]
    face: Option<PathBuf>,
}

impl FaceOption {
    pub fn path(&self) -> Option<&Path> {
        self.face.as_deref()
    }

    /// Gives each row its face features: those `wanted` by a model, or else all.
    pub fn attach<'a>(&self, rows: impl IntoIterator<Item = &'a mut Row>, wanted: Option<&[String]>) -> Result<()> {
        let Some(path) = &self.face else { return Ok(()) };
        let mut table = FeatureTable::read(Source::argument(path), &Columns::new())?;
        if let Some(names) = wanted {
            table = table.select(names)?;
        } else if !table.ignored_columns().is_empty() {
            warn(format_args!("{}: no numbers in {}; left out", path.display(), table.ignored_columns().join(", ")));
        }
        let names: Arc<[String]> = table.names().into();
        let rows = Vec::from_iter(rows);
        let values = table.rows_for(&Vec::from_iter(rows.iter().map(|row| &row.path)))?;
        for (row, values) in rows.into_iter().zip(values.outer_iter()) {
            row.alone = row.alone.clone().face(names.clone(), values.iter().copied());
        }
        Ok(())
    }
}

/// The rows that can be read, measured. Each that cannot, or that holds no speech, is reported.
pub fn measure(rows: Vec<Row>, extractor: &Extractor, bars: &Bars) -> Result<Vec<Row>> {
    let measured = extractor.measure_all(&Vec::from_iter(rows.iter().map(|row| row.alone.clone())), &bars.context())?;
    bars.clear();
    let (total, mut readable) = (rows.len(), Vec::new());
    for (row, measured) in rows.into_iter().zip(measured) {
        match measured {
            Ok(alone) => {
                if alone.features().is_none() {
                    warn(format_args!("{}: no speech", row.path.display()));
                }
                readable.push(Row { alone, ..row });
            }
            Err(error) => warn(error),
        }
    }
    match readable.iter().filter(|row| row.has_speech()).count() {
        0 => bail!("none of the {total} recordings has speech that can be read"),
        usable if usable < total => {
            warn(format_args!("{} of {total} recordings cannot be learnt from", total - usable));
        }
        _ => {}
    }
    Ok(readable)
}

/// Ends a batch in which every row has been written, so that a script learns of the files that failed.
pub fn check_all_read(unreadable: usize, total: usize) -> Result<()> {
    if unreadable > 0 {
        bail!("{unreadable} of {total} recordings could not be read");
    }
    Ok(())
}
