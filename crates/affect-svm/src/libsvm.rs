//! The text format that LIBSVM and LIBLINEAR read: a label, then `index:value` entries, on each line.
//!
//! ```
//! use affect_svm::{LinearSvm, libsvm, ndarray::array, prelude::*};
//!
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("train.svm");
//! libsvm::write(&path, &array![[0.5, 0.0], [0.0, 2.0]], &[1, -1])?;
//! assert_eq!(std::fs::read_to_string(&path)?, "1 1:0.5\n-1 2:2\n");
//!
//! let (rows, labels) = libsvm::Reader::new().classes(&path)?;
//! assert_eq!(LinearSvm::new().fit(&rows, &labels)?.predict(&rows)?, [1, -1]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use affect_core::limits::{MAX_COLUMNS, MAX_MAGNITUDE};
use affect_core::{Matrix, Rows, SparseRows, write_atomically};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// Why a file could not be read or written. Each message is complete by itself, and lines count from 1.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message shows what its fields are")]
pub enum Error {
    /// The file could not be read.
    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    /// A line does not follow the format.
    #[error("{}, line {line}: {cause}", path.display())]
    Line { path: PathBuf, line: usize, cause: String },
    /// The rows do not make a usable matrix, or could not be saved.
    #[error(transparent)]
    Matrix(#[from] affect_core::Error),
}

/// Reads a file into sparse rows and labels. It skips empty lines, and comments from `#` to the end of a line.
///
/// It also skips the `qid:` that a ranking file has after each label. A line must have exactly one label.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Reader {
    zero_based: bool,
    width: Option<usize>,
}

impl Reader {
    /// A reader of indices that count from 1, into a matrix as wide as the highest of them.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether indices count from 0, as scikit-learn writes them by default.
    pub fn zero_based(self, zero_based: bool) -> Self {
        Self { zero_based, ..self }
    }

    /// The number of columns, so that a training file and a test file give matrices of one width.
    pub fn width(self, width: usize) -> Self {
        Self { width: Some(width), ..self }
    }

    /// The rows and their classes.
    ///
    /// # Errors
    ///
    /// As [`targets`](Self::targets), and [`Error::Line`] for a label that is not a whole number of 32 bits.
    pub fn classes(&self, path: impl AsRef<Path>) -> Result<(SparseRows, Vec<i32>), Error> {
        self.read(path.as_ref(), |label| match number(label)? {
            class if f64::from(class as i32) == class => Ok(class as i32),
            _ => Err(format!("the class {} is not a whole number of 32 bits", quoted(label))),
        })
    }

    /// The rows and their real-valued targets.
    ///
    /// # Errors
    ///
    /// [`Error::Io`] if the file cannot be read. [`Error::Line`] if a line lacks its one label, an entry is not
    /// `index:value`, a number is not usable, or an index is repeated or out of range. [`Error::Matrix`] if the
    /// [`width`](Self::width) is past [`MAX_COLUMNS`].
    pub fn targets(&self, path: impl AsRef<Path>) -> Result<(SparseRows, Vec<f64>), Error> {
        self.read(path.as_ref(), number)
    }

    fn read<T>(&self, path: &Path, parse: fn(&str) -> Result<T, String>) -> Result<(SparseRows, Vec<T>), Error> {
        let io_error = |cause| Error::Io { path: path.into(), cause };
        let text = DecodeReaderBytesBuilder::new().strip_bom(true).build(File::open(path).map_err(io_error)?);
        let (mut starts, mut columns, mut values, mut labels) = (vec![0], Vec::new(), Vec::new(), Vec::new());
        for (index, line) in BufReader::new(text).split(b'\n').enumerate() {
            let line_error = |cause| Error::Line { path: path.into(), line: index + 1, cause };
            let line = line.map_err(io_error)?;
            let line = String::from_utf8_lossy(&line);
            if line.trim_end().contains('\r') {
                return Err(line_error("a carriage return stands alone; save the file with LF or CRLF".into()));
            }
            let mut fields = line.split_once('#').map_or(&*line, |(data, _)| data).split_whitespace().peekable();
            let Some(label) = fields.next() else { continue };
            labels.push(single(label).and_then(parse).map_err(line_error)?);
            fields.next_if(|field| field.strip_prefix("qid:").is_some_and(|query| query.parse::<i64>().is_ok()));
            for (column, value) in self.entries(fields).map_err(line_error)? {
                columns.push(column);
                values.push(value);
            }
            starts.push(columns.len());
        }
        let width = self.width.unwrap_or_else(|| columns.iter().max().map_or(0, |&last| last as usize + 1));
        Ok((SparseRows::from_parts(width, starts, columns, values)?, labels))
    }

    fn entries<'a>(&self, fields: impl Iterator<Item = &'a str>) -> Result<Vec<(u32, f32)>, String> {
        let mut entries = fields.map(|field| self.entry(field)).collect::<Result<Vec<_>, _>>()?;
        entries.sort_by_key(|&(column, _)| column);
        match entries.array_windows().find(|[a, b]| a.0 == b.0) {
            Some([(column, _), _]) => Err(format!("index {} occurs twice", column + u32::from(!self.zero_based))),
            None => Ok(entries),
        }
    }

    fn entry(&self, field: &str) -> Result<(u32, f32), String> {
        let parts = field.split_once(':').and_then(|(index, value)| Some((index.parse::<usize>().ok()?, value)));
        let (index, value) = parts.ok_or_else(|| {
            let hint = if number(field).is_ok() { "; a line cannot have several labels, or bare values" } else { "" };
            format!("expected index:value, found {}{hint}", quoted(field))
        })?;
        let column = index.checked_sub(usize::from(!self.zero_based));
        let column = column.ok_or("found index 0, but indices count from 1; read this file as zero-based")?;
        let width = self.width.unwrap_or(MAX_COLUMNS).min(MAX_COLUMNS);
        if column >= width {
            return Err(format!("index {index} is past the limit of {width} columns"));
        }
        Ok((column as u32, number(value)? as f32))
    }
}

/// The first field of a line, unless it holds several labels or none, as in a multi-label file.
fn single(label: &str) -> Result<&str, String> {
    if label.contains(',') {
        Err(format!("{} is several labels, or has a decimal comma; each line needs one label", quoted(label)))
    } else if label.contains(':') {
        Err(format!("there is no label before {}; each line needs one", quoted(label)))
    } else {
        Ok(label)
    }
}

fn number(text: &str) -> Result<f64, String> {
    let usable = text.parse().ok().filter(|value: &f64| value.abs() <= MAX_MAGNITUDE);
    usable.ok_or_else(|| format!("expected a number of size up to {MAX_MAGNITUDE:e}, found {}", quoted(text)))
}

/// The start of a field, for a message.
fn quoted(field: &str) -> String {
    format!("{:?}", field.chars().take(40).collect::<String>())
}

/// Writes the non-zero entries of `x` with indices from 1.
///
/// # Errors
///
/// [`Error::Matrix`] if there is not one label for each row, a number is not usable, or `path` cannot be written. A
/// file already at `path` then stays whole.
pub fn write<T: Copy + Into<f64>>(path: impl AsRef<Path>, x: &(impl Rows + ?Sized), labels: &[T]) -> Result<(), Error> {
    let labels: Vec<f64> = labels.iter().map(|&label| label.into()).collect();
    Ok(write_atomically(path, to_text(x.as_matrix(), &labels)?.as_bytes())?)
}

fn to_text(x: Matrix<'_>, labels: &[f64]) -> affect_core::Result<String> {
    let x = x.check_for_model(x.ncols())?;
    affect_core::Error::check_count("labels", x.nrows(), labels.len())?;
    let mut text = String::new();
    for (row, &label) in labels.iter().enumerate() {
        text += &crate::problem::check_target(row, label)?.to_string();
        match x {
            Matrix::Dense(cells) => {
                let entries = (1..).zip(cells.row(row)).filter(|&(_, &value)| value != 0.0);
                text.extend(entries.map(|(index, value)| format!(" {index}:{value}")));
            }
            Matrix::Sparse(rows) => {
                text.extend(rows.row(row).entries().map(|(column, value)| format!(" {}:{value}", column + 1)));
            }
        }
        text.push('\n');
    }
    Ok(text)
}
