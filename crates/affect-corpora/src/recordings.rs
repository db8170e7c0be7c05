use std::path::{Path, PathBuf};

use crate::table::Table;
use crate::{Columns, Result, names};

/// Audio files with one label each.
///
/// ```
/// use affect_corpora::{Columns, LabelledRecordings};
///
/// let calls = LabelledRecordings::read("tests/data/calls.tsv", &Columns::new())?;
/// assert_eq!(calls.paths[0], std::path::Path::new("tests/data/audio/first.wav"));
/// assert_eq!(calls.labels, ["angry", "neutral"]);
/// # Ok::<(), affect_corpora::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LabelledRecordings {
    /// The audio files.
    pub paths: Vec<PathBuf>,
    /// The label of each file.
    pub labels: Vec<String>,
    /// The speaker of each file, if speakers are known.
    pub speakers: Option<Vec<String>>,
}

/// Audio files that are yet to be labelled.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Recordings {
    /// The audio files.
    pub paths: Vec<PathBuf>,
    /// The speaker of each file, where known.
    pub speakers: Vec<Option<String>>,
}

impl LabelledRecordings {
    /// Reads a table with the columns `path`, `label` and, if known, `speaker`. Paths are relative to the table.
    ///
    /// Labels and speakers that differ only in case or outer spaces get their commonest spelling. Either every row
    /// names its speaker or none does, as folds could not otherwise keep speakers apart.
    pub fn read(path: impl AsRef<Path>, columns: &Columns) -> Result<Self> {
        let List { table, recordings, labels, lines } = List::read(path.as_ref(), columns, Labels::Required)?;
        let Recordings { paths, speakers } = recordings;
        table.check_rows(paths.len())?;
        if let Some(row) = speakers.iter().position(Option::is_none)
            && speakers.iter().any(Option::is_some)
        {
            return Err(table.error(lines[row], "the speaker is empty; name one in every row, or in none"));
        }
        Ok(Self { paths, labels: labels.into_iter().flatten().collect(), speakers: speakers.into_iter().collect() })
    }
}

impl Recordings {
    /// Reads a table with the column `path` and, if known, `speaker`. Paths are relative to the table.
    pub fn read(path: impl AsRef<Path>, columns: &Columns) -> Result<Self> {
        Ok(List::read(path.as_ref(), columns, Labels::Ignored)?.recordings)
    }

    /// As [`read`](Self::read), with the label of each row that has one. The default `label` column may be absent.
    pub fn read_with_labels(path: impl AsRef<Path>, columns: &Columns) -> Result<(Self, Vec<Option<String>>)> {
        let list = List::read(path.as_ref(), columns, Labels::Optional)?;
        Ok((list.recordings, list.labels))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Labels {
    Required,
    Optional,
    Ignored,
}

/// A recording list that has been read to its end.
struct List {
    table: Table,
    recordings: Recordings,
    labels: Vec<Option<String>>,
    lines: Vec<usize>,
}

impl List {
    fn read(path: &Path, columns: &Columns, wanted: Labels) -> Result<Self> {
        // A column that was chosen by name must be there, or a typing error would lose it in silence.
        let mut required = vec![&*columns.path];
        if wanted == Labels::Required || (wanted == Labels::Optional && columns.label != Columns::LABEL) {
            required.push(&columns.label);
        }
        if columns.speaker != Columns::SPEAKER {
            required.push(&columns.speaker);
        }
        let mut table = Table::open(path, &required)?;
        let (file, speaker) = (table.column(&columns.path)?, table.optional_column(&columns.speaker)?);
        let label = if wanted == Labels::Ignored { None } else { table.optional_column(&columns.label)? };

        let (mut paths, mut speakers, mut labels, mut lines) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        while let Some(row) = table.next_row()? {
            if table.is_empty_line(&row) {
                continue;
            }
            let name = |column: Option<usize>| Some(row.trimmed(column?).to_owned()).filter(|name| !name.is_empty());
            paths.push(resolve(path, table.filled(&row, file)?));
            speakers.push(name(speaker));
            labels.push(match label {
                Some(label) if wanted == Labels::Required => Some(table.filled(&row, label)?.to_owned()),
                label => name(label),
            });
            lines.push(row.line);
        }
        names::unify(labels.iter_mut().flatten());
        names::unify(speakers.iter_mut().flatten());
        Ok(Self { table, recordings: Recordings { paths, speakers }, labels, lines })
    }
}

/// The file that a cell of the table at `table` names. A list made on Windows has backslashes for slashes.
fn resolve(table: &Path, cell: &str) -> PathBuf {
    let folder = table.parent().unwrap_or(Path::new(""));
    let path = folder.join(cell);
    if cell.contains('\\') && !path.exists() { folder.join(cell.replace('\\', "/")) } else { path }
}
