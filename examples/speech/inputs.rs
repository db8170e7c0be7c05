//! From tables, audio files and face tables to recordings.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use affect_corpora::{Columns, FeatureTable, LabelledRecordings, Recordings};
use affect_examples::{Bars, warn};
use affect_speech::{Extractor, Recording};
use anyhow::{Result, bail};
use clap::Args;

/// An input with any other extension is audio.
const TABLE_EXTENSIONS: [&str; 7] = ["csv", "tsv", "tab", "txt", "json", "jsonl", "ndjson"];

/// One recording, as a table or the command line gave it.
#[derive(Clone)]
pub struct Row {
    pub path: PathBuf,
    pub speaker: Option<String>,
    pub label: Option<String>,
    /// Without the speaker.
    pub alone: Recording,
}

impl Row {
    fn new(path: PathBuf, speaker: Option<String>, label: Option<String>) -> Self {
        Self { alone: Recording::file(&path), path, speaker, label }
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
        let LabelledRecordings { paths, labels, speakers, .. } = LabelledRecordings::read(table, &self.columns())?;
        let mut speakers = speakers.into_iter().flatten();
        Ok(paths.into_iter().zip(labels).map(|(path, label)| Row::new(path, speakers.next(), Some(label))).collect())
    }

    /// The rows of tables and audio files, in order: one batch for each table, and one for each run of files.
    pub fn read_batches(&self, inputs: &[PathBuf]) -> Result<Vec<Vec<Row>>> {
        let read = |inputs: &[PathBuf]| {
            if !is_table(&inputs[0]) {
                return Ok(inputs.iter().map(|path| Row::new(path.clone(), None, None)).collect());
            }
            let (Recordings { paths, speakers, .. }, labels) =
                Recordings::read_with_labels(&inputs[0], &self.columns())?;
            Ok(paths
                .into_iter()
                .zip(speakers)
                .zip(labels)
                .map(|((path, who), label)| Row::new(path, who, label))
                .collect())
        };
        inputs.chunk_by(|a, b| !is_table(a) && !is_table(b)).map(read).collect()
    }

    fn columns(&self) -> Columns {
        let columns = Columns::new().path(&self.path_column).label(&self.label_column);
        self.speaker_column.iter().fold(columns, Columns::speaker)
    }
}

fn is_table(input: &Path) -> bool {
    input.extension().is_some_and(|found| TABLE_EXTENSIONS.iter().any(|known| found.eq_ignore_ascii_case(known)))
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
    pub fn attach(&self, rows: &mut [Row], wanted: Option<&[String]>) -> Result<()> {
        let Some(path) = &self.face else { return Ok(()) };
        let mut table = FeatureTable::read(path, &Columns::new())?;
        if let Some(names) = wanted {
            table = table.select(names)?;
        } else if !table.ignored_columns().is_empty() {
            warn(format_args!("{}: no numbers in {}; left out", path.display(), table.ignored_columns().join(", ")));
        }
        let names: Arc<[String]> = table.names().into();
        let values = table.rows_for(&Vec::from_iter(rows.iter().map(|row| &row.path)))?;
        for (row, values) in rows.iter_mut().zip(values.outer_iter()) {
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

/// Refuses an `output` that cannot be written, or that would replace one of `files` or a row's audio.
pub fn check_output<'a>(output: &Path, files: impl IntoIterator<Item = &'a Path>, rows: &'a [Row]) -> Result<()> {
    affect_examples::check_output(output, files.into_iter().chain(rows.iter().map(|row| row.path.as_path())))
}

/// Ends a batch in which every row has been written, so that a script learns of the files that failed.
pub fn check_all_read(unreadable: usize, total: usize) -> Result<()> {
    if unreadable > 0 {
        bail!("{unreadable} of {total} recordings could not be read");
    }
    Ok(())
}
