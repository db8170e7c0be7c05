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
        let mut list = List::open(path.as_ref(), columns, Some(&columns.label))?;
        let (Recordings { paths, speakers }, labels) = list.read()?;
        list.table.check_rows(paths.len())?;
        if let Some(line) = list.first_without_speaker
            && speakers.iter().any(Option::is_some)
        {
            return Err(list.table.error(line, "the speaker is empty; name one in every row, or in none"));
        }
        Ok(Self { paths, labels, speakers: speakers.into_iter().collect() })
    }
}

impl Recordings {
    /// Reads a table with the column `path` and, if known, `speaker`. Paths are relative to the table.
    pub fn read(path: impl AsRef<Path>, columns: &Columns) -> Result<Self> {
        Ok(List::open(path.as_ref(), columns, None)?.read()?.0)
    }
}

/// An open recording list and where its columns are.
struct List {
    table: Table,
    path: usize,
    label: Option<usize>,
    speaker: Option<usize>,
    first_without_speaker: Option<usize>,
}

impl List {
    fn open(path: &Path, columns: &Columns, label: Option<&str>) -> Result<Self> {
        let required: Vec<_> = [&*columns.path].into_iter().chain(label).chain(columns.speaker.as_deref()).collect();
        let mut table = Table::open(path, &required)?;
        Ok(Self {
            path: table.column(&columns.path)?,
            label: label.map(|name| table.column(name)).transpose()?,
            speaker: table.optional_column(columns.speaker_name())?,
            first_without_speaker: None,
            table,
        })
    }

    /// The recordings, and their labels if those were asked for.
    fn read(&mut self) -> Result<(Recordings, Vec<String>)> {
        let (mut paths, mut speakers, mut labels) = (Vec::new(), Vec::new(), Vec::new());
        while let Some(row) = self.table.next_row()? {
            if row.filled_width() == 0 {
                continue;
            }
            paths.push(resolve(self.table.path(), self.table.filled(&row, self.path)?));
            if let Some(label) = self.label {
                labels.push(self.table.filled(&row, label)?.to_owned());
            }
            let speaker = self.speaker.map(|column| row.trimmed(column)).filter(|name| !name.is_empty());
            if speaker.is_none() {
                self.first_without_speaker.get_or_insert(row.line);
            }
            speakers.push(speaker.map(str::to_owned));
        }
        names::unify(&mut labels);
        names::unify(speakers.iter_mut().flatten());
        Ok((Recordings { paths, speakers }, labels))
    }
}

/// The file that a cell of the table at `table` names. A list made on Windows has backslashes for slashes.
fn resolve(table: &Path, cell: &str) -> PathBuf {
    let folder = table.parent().unwrap_or(Path::new(""));
    let path = folder.join(cell);
    if cell.contains('\\') && !path.exists() { folder.join(cell.replace('\\', "/")) } else { path }
}
