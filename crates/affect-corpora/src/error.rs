use std::fmt::Display;
use std::path::{Path, PathBuf};

use crate::Corpus;

/// The result of reading a table or a corpus.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a table or a corpus could not be read.
///
/// Each message is complete by itself. Lines count from 1, as in an editor.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message shows what its fields are")]
pub enum Error {
    /// A file or folder could not be opened or read.
    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: std::io::Error },
    /// One line is wrong, or can be read in two ways.
    #[error("{}, line {line}: {cause}", path.display())]
    Line { path: PathBuf, line: usize, cause: String },
    /// A file as a whole is wrong.
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: String },
    /// A folder does not hold the corpus, or not all of it.
    #[error("{}: found no {missing}; obtain {corpus} from {} and unpack it there", path.display(), corpus.url())]
    MissingCorpus { corpus: Corpus, path: PathBuf, missing: String },
}

impl Error {
    pub(crate) fn io(path: &Path, cause: std::io::Error) -> Self {
        Self::Io { path: path.into(), cause }
    }

    pub(crate) fn line(path: &Path, line: usize, cause: impl Display) -> Self {
        Self::Line { path: path.into(), line, cause: cause.to_string() }
    }

    pub(crate) fn file(path: &Path, cause: impl Display) -> Self {
        Self::File { path: path.into(), cause: cause.to_string() }
    }
}

/// A piece of a file as a message shows it: short, and with no control characters for a terminal to act on.
pub(crate) fn excerpt(text: &str) -> String {
    const LENGTH: usize = 40;
    let mut shown: String = text.chars().take(LENGTH).collect();
    if shown.len() < text.len() {
        shown.push('…');
    }
    format!("{shown:?}")
}
