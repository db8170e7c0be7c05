use std::collections::HashMap;
use std::path::{Path, PathBuf};

use affect_core::limits::MAX_DENSE_CELLS;
use affect_core::ndarray::{Array2, Axis};

use crate::error::excerpt;
use crate::table::{Numbers, Row, Table};
use crate::{Columns, Error, Result, Source, names};

/// Named rows of numbers, such as the face features of each recording.
///
/// Every column of numbers is a feature, apart from `id`, `label`, `speaker` and a row index. Features are sorted by
/// name, so that the order of a file's columns cannot change a result.
///
/// ```
/// use affect_corpora::{Columns, FeatureTable, ndarray::array};
///
/// let face = FeatureTable::read("tests/data/face.csv", &Columns::new())?;
/// assert_eq!(face.names(), ["brow", "smile"]);
/// assert_eq!(face.rows_for(&["audio/second.wav"])?, array![[0.25, 1.5]]);
/// # Ok::<(), affect_corpora::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct FeatureTable {
    path: PathBuf,
    ids: Vec<String>,
    rows: HashMap<String, usize>,
    names: Vec<String>,
    values: Array2<f64>,
    ignored: Vec<String>,
}

/// A [`FeatureTable`] with a speaker and a label for each row.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LabelledFeatures {
    /// The ids and the features.
    pub features: FeatureTable,
    /// The speaker of each row.
    pub speakers: Vec<String>,
    /// The label of each row.
    pub labels: Vec<String>,
}

impl LabelledFeatures {
    /// Reads a table with the columns `id`, `speaker`, `label` and the features.
    ///
    /// # Errors
    ///
    /// Fails as [`FeatureTable::read`] does, and if a speaker or a label is missing.
    pub fn read(source: impl Into<Source>, columns: &Columns) -> Result<Self> {
        let mut table = Table::open(source.into(), &[&columns.id, &columns.speaker, &columns.label])?;
        let (speaker, label) = (table.column(&columns.speaker)?, table.column(&columns.label)?);
        let (mut speakers, mut labels) = (Vec::new(), Vec::new());
        let features = FeatureTable::from_table(table, columns, &mut |table, row| {
            speakers.push(table.required_name(row, speaker)?.to_owned());
            labels.push(table.required_name(row, label)?.to_owned());
            Ok(())
        })?;
        names::unify(&mut speakers);
        names::unify(&mut labels);
        Ok(Self { features, speakers, labels })
    }
}

impl FeatureTable {
    /// Reads a table with the column `id` and the features.
    ///
    /// # Errors
    ///
    /// Fails if the table is faulty or has no feature, an id is repeated, or a value is missing.
    pub fn read(source: impl Into<Source>, columns: &Columns) -> Result<Self> {
        Self::from_table(Table::open(source.into(), &[&columns.id])?, columns, &mut |_, _| Ok(()))
    }

    fn from_table(
        mut table: Table,
        columns: &Columns,
        on_row: &mut dyn FnMut(&Table, &Row) -> Result<()>,
    ) -> Result<Self> {
        let id = table.column(&columns.id)?;
        let mut candidates = Candidate::all(&mut table, columns)?;
        let (mut ids, mut rows, mut lines) = (Vec::new(), HashMap::new(), Vec::new());
        let mut numbers = Numbers::default();
        while let Some(row) = table.next_row()? {
            let name = table.filled(&row, id)?;
            if let Some(earlier) = rows.insert(names::composed(name), ids.len()) {
                let cause = format!("the id {} is already on line {}", excerpt(name), lines[earlier]);
                return Err(table.error(row.line, cause));
            }
            ids.push(name.to_owned());
            lines.push(row.line);
            if ids.len().saturating_mul(candidates.len()) > MAX_DENSE_CELLS {
                return Err(table.error(row.line, format!("more cells than the limit of {MAX_DENSE_CELLS}")));
            }
            on_row(&table, &row)?;
            candidates.iter_mut().try_for_each(|candidate| candidate.take(&table, &row, &mut numbers))?;
        }
        table.check_rows(ids.len())?;
        numbers.finish(&table)?;

        let (features, ignored): (Vec<_>, Vec<_>) = candidates.into_iter().partition(|it| !it.values.is_empty());
        if features.is_empty() {
            return Err(Error::file(table.path(), "no column holds numbers"));
        }
        let names_of = |columns: &[Candidate]| columns.iter().map(|it| table.name(it.column).to_owned()).collect();
        let values = Array2::from_shape_fn((ids.len(), features.len()), |(row, at)| features[at].values[row]);
        Ok(Self {
            path: table.path().into(),
            ids,
            rows,
            names: names_of(&features),
            values,
            ignored: names_of(&ignored),
        })
    }

    /// The id of each row, in the file's order.
    pub fn ids(&self) -> &[String] {
        &self.ids
    }

    /// The name of each feature.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Rows by features.
    pub fn values(&self) -> &Array2<f64> {
        &self.values
    }

    /// The columns that were passed over because they hold no number at all, such as notes.
    pub fn ignored_columns(&self) -> &[String] {
        &self.ignored
    }

    /// The row with this id.
    pub fn row_of(&self, id: &str) -> Option<usize> {
        self.rows.get(&names::composed(id)).copied()
    }

    /// The row of each of `files`, whose id is the file's stem.
    ///
    /// # Errors
    ///
    /// [`Error::File`] if a stem is no row's id, or two different files share one.
    pub fn rows_for(&self, files: &[impl AsRef<Path>]) -> Result<Array2<f64>> {
        let mut owners = vec![None; self.ids.len()];
        let row_for = |file: &'_ Path| {
            let id = file.file_stem().unwrap_or_default().to_string_lossy();
            let row = self.row_of(&id).ok_or_else(|| format!("no row has the id {id:?}, for {}", file.display()))?;
            match owners[row].replace(file.to_owned()) {
                Some(other) if other != file => {
                    Err(format!("the id {id:?} fits both {} and {}; rename one", other.display(), file.display()))
                }
                _ => Ok(row),
            }
        };
        let rows: Result<Vec<_>, String> = files.iter().map(AsRef::as_ref).map(row_for).collect();
        Ok(self.values.select(Axis(0), &rows.map_err(|cause| Error::file(&self.path, cause))?))
    }

    /// Keeps just these features, in this order: those that a model was trained on, say.
    ///
    /// # Errors
    ///
    /// [`Error::File`] if one of `features` is not a column of numbers in the table.
    pub fn select(self, features: &[impl AsRef<str>]) -> Result<Self> {
        let positions: HashMap<_, _> = self.names.iter().map(|name| names::key(name)).zip(0..).collect();
        let names: Vec<String> = features.iter().map(|name| name.as_ref().to_owned()).collect();
        let position = |name: &String| {
            let missing = || Error::file(&self.path, format!("no column {} of numbers", excerpt(name)));
            positions.get(&names::key(name)).copied().ok_or_else(missing)
        };
        let columns = names.iter().map(position).collect::<Result<Vec<usize>>>()?;
        Ok(Self { values: self.values.select(Axis(1), &columns), names, ..self })
    }
}

/// A column that is a feature if it holds numbers, and is ignored if it holds none.
struct Candidate {
    column: usize,
    values: Vec<f64>,
    /// The first cell that was no number.
    fault: Option<Error>,
}

impl Candidate {
    /// The columns with no other role, sorted by name, with `f2` before `f10`.
    fn all(table: &mut Table, columns: &Columns) -> Result<Vec<Self>> {
        let roles = [&columns.id, &columns.label, &columns.speaker].map(|name| names::key(name));
        // pandas writes its row index with no name, and calls that "Unnamed: 0" when it reads it back.
        let is_index = |key: &str| key.is_empty() || key.starts_with("unnamed: ");
        let mut keys: Vec<_> = table.all_names()?.iter().map(|name| names::key(name)).collect();
        keys.retain(|key| !roles.contains(key) && !is_index(key));
        keys.sort_by_cached_key(|key| {
            (key.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned(), key.len(), key.clone())
        });
        keys.iter().map(|key| Ok(Self { column: table.column(key)?, values: Vec::new(), fault: None })).collect()
    }

    fn take(&mut self, table: &Table, row: &Row, numbers: &mut Numbers) -> Result<()> {
        match numbers.parse(row, self.column) {
            Some(value) => self.values.push(value),
            None => _ = self.fault.get_or_insert_with(|| table.bad_cell(row, self.column, "a usable number")),
        }
        self.fault.take_if(|_| !self.values.is_empty()).map_or(Ok(()), Err)
    }
}
