//! The public corpora, each in the layout in which it is published.

pub mod crema_d;
pub mod emodb;
mod folder;
pub mod goemotions;
pub mod iemocap;
pub mod ravdess;
pub mod semeval;
pub mod tweeteval;
pub mod xed;

use std::fmt;
use std::path::Path;

use self::folder::Folder;
use crate::error::excerpt;
use crate::{Error, Result};

/// A corpus that this crate reads. It displays as its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Corpus {
    /// See [`semeval`].
    SemEval,
    /// See [`goemotions`].
    GoEmotions,
    /// See [`tweeteval`].
    TweetEval,
    /// See [`xed`].
    Xed,
    /// See [`emodb`].
    EmoDb,
    /// See [`ravdess`].
    Ravdess,
    /// See [`iemocap`].
    Iemocap,
    /// See [`crema_d`].
    CremaD,
}

impl Corpus {
    /// Where to obtain the corpus.
    pub fn url(self) -> &'static str {
        match self {
            Self::SemEval => "http://web.eecs.umich.edu/~mihalcea/affectivetext/",
            Self::GoEmotions => "https://github.com/google-research/google-research/tree/master/goemotions",
            Self::TweetEval => "https://github.com/cardiffnlp/tweeteval",
            Self::Xed => "https://github.com/Helsinki-NLP/XED",
            Self::EmoDb => "http://emodb.bilderbar.info/",
            Self::Ravdess => "https://zenodo.org/record/1188976",
            Self::Iemocap => "https://sail.usc.edu/iemocap/",
            Self::CremaD => "https://github.com/CheyneyComputerScience/CREMA-D",
        }
    }

    /// Which of EmoDB, RAVDESS, CREMA-D and IEMOCAP `folder` holds, by the names of its files.
    ///
    /// # Errors
    ///
    /// Fails if the folder cannot be listed, or holds none of them or several.
    pub fn of_speech(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref();
        if iemocap::root(folder).is_some() {
            return Ok(Self::Iemocap);
        }
        let files = Folder::list(Self::EmoDb, folder)?;
        let parsers: [(Self, folder::NameParser); 3] = [
            (Self::EmoDb, emodb::parse_name),
            (Self::Ravdess, ravdess::parse_name),
            (Self::CremaD, crema_d::parse_name),
        ];
        let mut found = parsers.into_iter().filter(|&(_, parse)| files.holds(parse)).map(|(corpus, _)| corpus);
        let cause = match (found.next(), found.next()) {
            (Some(only), None) => return Ok(only),
            (Some(first), Some(second)) => format!("found both {first} and {second}; name the folder of one"),
            (None, _) => {
                let corpora = [Self::EmoDb, Self::Ravdess, Self::CremaD, Self::Iemocap];
                let sources = corpora.map(|it| format!("{it} from {}", it.url()));
                format!("found no speech corpus; obtain {}", sources.join(", or "))
            }
        };
        Err(Error::file(folder, cause))
    }

    fn missing(self, path: &Path, missing: impl Into<String>) -> Error {
        Error::MissingCorpus { corpus: self, path: path.into(), missing: missing.into() }
    }
}

impl fmt::Display for Corpus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::SemEval => "SemEval-2007 Affective Text",
            Self::GoEmotions => "GoEmotions",
            Self::TweetEval => "TweetEval",
            Self::Xed => "XED",
            Self::EmoDb => "EmoDB",
            Self::Ravdess => "RAVDESS",
            Self::Iemocap => "IEMOCAP",
            Self::CremaD => "CREMA-D",
        })
    }
}

/// The published split of a corpus.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Splits<T> {
    /// The rows to fit to.
    pub train: T,
    /// The rows to choose settings on.
    pub dev: T,
    /// The rows to report on.
    pub test: T,
}

/// Turns a list such as `4, 27` into 0 or 1 for each of `classes` classes, which are numbered from `first`.
fn indicators(list: &str, first: usize, classes: usize) -> Result<Vec<f64>, String> {
    let mut scores = vec![0.0; classes];
    for code in list.split(',') {
        let score = code.trim().parse::<usize>().ok().and_then(|code| scores.get_mut(code.checked_sub(first)?));
        let last = first + classes - 1;
        *score.ok_or_else(|| format!("the label {} is not a number from {first} to {last}", excerpt(code)))? = 1.0;
    }
    Ok(scores)
}
