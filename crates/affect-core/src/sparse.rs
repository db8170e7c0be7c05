use crate::limits::{MAX_COLUMNS, MAX_MAGNITUDE};
use crate::{Error, Result};

/// A matrix that stores only its non-zero entries, row after row (compressed sparse rows).
///
/// Values are kept in single precision, so an entry takes 8 bytes. Every row has increasing columns within the
/// width, and usable values.
///
/// ```
/// use affect_core::SparseRows;
///
/// let mut rows = SparseRows::new(1_000)?;
/// rows.push([(700, 1.0), (3, 0.5), (700, 1.0)])?;
/// assert_eq!(rows.row(0).columns, [3, 700]);
/// assert_eq!(rows.row(0).values, [0.5, 2.0]);
/// # Ok::<(), affect_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct SparseRows {
    width: usize,
    /// Row `i` is `starts[i]..starts[i + 1]` of `columns` and `values`.
    starts: Vec<usize>,
    columns: Vec<u32>,
    values: Vec<f32>,
}

/// One row of [`SparseRows`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SparseRow<'a> {
    /// The columns that have an entry, increasing.
    pub columns: &'a [u32],
    /// The value in each of those columns.
    pub values: &'a [f32],
}

impl<'a> SparseRow<'a> {
    /// The entries as (column, value).
    #[inline]
    pub fn entries(self) -> impl ExactSizeIterator<Item = (u32, f32)> + Clone + 'a {
        self.columns.iter().copied().zip(self.values.iter().copied())
    }
}

impl SparseRows {
    /// A matrix of `width` columns and no rows yet.
    ///
    /// # Errors
    ///
    /// [`Error::TooMany`] if `width` is past [`MAX_COLUMNS`].
    pub fn new(width: usize) -> Result<Self> {
        Self::from_parts(width, vec![0], Vec::new(), Vec::new())
    }

    /// A matrix from the three arrays that SciPy calls `indptr`, `indices` and `data`, without a copy.
    ///
    /// # Errors
    ///
    /// Unless `width` is at most [`MAX_COLUMNS`], `starts` runs from 0 to the length of both other arrays without
    /// falling, and each row has increasing columns within the width, and usable values.
    pub fn from_parts(width: usize, starts: Vec<usize>, columns: Vec<u32>, values: Vec<f32>) -> Result<Self> {
        Error::check_at_most("columns", MAX_COLUMNS, width)?;
        Error::check_count("values", columns.len(), values.len())?;
        if starts.first() != Some(&0) || starts.last() != Some(&columns.len()) || !starts.is_sorted() {
            return Err(Error::Invalid("the row starts must rise from 0 to the number of entries".into()));
        }
        let matrix = Self { width, starts, columns, values };
        (0..matrix.nrows()).try_for_each(|row| matrix.check_row(row))?;
        Ok(matrix)
    }

    /// Adds a row of (column, value) entries in any order. The values of a repeated column add up.
    ///
    /// # Errors
    ///
    /// [`Error::Row`] for a column outside the width, and [`Error::BadValue`] for a value that is NaN or beyond
    /// ±[`MAX_MAGNITUDE`]. The matrix then stays as it was.
    pub fn push(&mut self, entries: impl IntoIterator<Item = (u32, f32)>) -> Result<()> {
        let start = self.columns.len();
        for (column, value) in entries {
            self.columns.push(column);
            self.values.push(value);
        }
        if !self.columns[start..].is_sorted_by(|a, b| a < b) {
            self.sort_from(start);
        }
        self.starts.push(self.columns.len());
        self.check_row(self.nrows() - 1).inspect_err(|_| {
            self.starts.pop();
            self.columns.truncate(start);
            self.values.truncate(start);
        })
    }

    /// Adds all rows of `other`.
    ///
    /// # Errors
    ///
    /// [`Error::Mismatch`] if `other` has another width.
    pub fn append(&mut self, other: &Self) -> Result<()> {
        Error::check_count("columns", self.width, other.width)?;
        other.rows().for_each(|row| self.push_checked(row));
        Ok(())
    }

    /// The number of rows.
    #[inline]
    pub fn nrows(&self) -> usize {
        self.starts.len() - 1
    }

    /// The number of columns.
    #[inline]
    pub fn ncols(&self) -> usize {
        self.width
    }

    /// The number of stored entries.
    pub fn entry_count(&self) -> usize {
        self.columns.len()
    }

    /// One row.
    ///
    /// # Panics
    ///
    /// Like indexing, if `row` is out of range.
    #[inline]
    pub fn row(&self, row: usize) -> SparseRow<'_> {
        let range = self.starts[row]..self.starts[row + 1];
        SparseRow { columns: &self.columns[range.clone()], values: &self.values[range] }
    }

    /// All rows, in order.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = SparseRow<'_>> {
        (0..self.nrows()).map(|row| self.row(row))
    }

    pub(crate) fn select(&self, rows: &[usize]) -> Self {
        let entries = rows.iter().map(|&row| self.row(row).columns.len()).sum();
        let mut selection = Self {
            width: self.width,
            starts: vec![0],
            columns: Vec::with_capacity(entries),
            values: Vec::with_capacity(entries),
        };
        rows.iter().for_each(|&row| selection.push_checked(self.row(row)));
        selection
    }

    fn push_checked(&mut self, row: SparseRow<'_>) {
        self.columns.extend_from_slice(row.columns);
        self.values.extend_from_slice(row.values);
        self.starts.push(self.columns.len());
    }

    fn sort_from(&mut self, start: usize) {
        let mut entries: Vec<_> = self.columns.drain(start..).zip(self.values.drain(start..)).collect();
        entries.sort_by_key(|&(column, _)| column);
        for run in entries.chunk_by(|a, b| a.0 == b.0) {
            self.columns.push(run[0].0);
            self.values.push(run.iter().map(|&(_, value)| value).sum());
        }
    }

    fn check_row(&self, row: usize) -> Result<()> {
        let entries = self.row(row);
        if !entries.columns.is_sorted_by(|a, b| a < b) {
            return Err(Error::row(row, "the columns do not increase"));
        }
        if let Some(column) = entries.columns.last().filter(|&&column| column as usize >= self.width) {
            return Err(Error::row(row, format!("column {column} is outside a matrix of {} columns", self.width)));
        }
        match entries.entries().find(|(_, value)| value.is_nan() || value.abs() > MAX_MAGNITUDE as f32) {
            Some((column, value)) => Err(Error::BadValue { row, column: column as usize, value: value.into() }),
            None => Ok(()),
        }
    }
}
