use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::source::{Source, is_model_name, is_plain_name};
use crate::{Error, Precision, Result};

/// What a saved classifier keeps of its encoder: where it came from, at which commit and precision, and a
/// fingerprint of it.
///
/// The fingerprint is a hash of the weights, vocabulary and settings that shape the features. It catches a model
/// that was replaced or damaged; it is not a signature.
///
/// ```no_run
/// use affect_encoders::{Context, EncoderRecord, SpeechEncoder};
///
/// let saved = serde_json::to_string(SpeechEncoder::open("models/whisper")?.record())?;
///
/// let record: EncoderRecord = serde_json::from_str(&saved)?;
/// let same = SpeechEncoder::reopen(&record, &Context::new())?;
/// let deployed = SpeechEncoder::reopen(&record.relocated("/opt/models/whisper")?, &Context::new())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "Saved", into = "Saved")]
pub struct EncoderRecord {
    source: Source,
    commit: Option<String>,
    fingerprint: u128,
    precision: Precision,
}

impl EncoderRecord {
    pub(crate) fn new(source: &Source, commit: Option<&str>, fingerprint: u128) -> Self {
        Self {
            source: source.clone(),
            commit: commit.map(str::to_owned),
            fingerprint,
            precision: Precision::SixteenBits,
        }
    }

    /// The record of the same encoder at another precision, whose features differ by its rounding.
    #[must_use]
    pub fn at(self, precision: Precision) -> Self {
        Self { precision, ..self }
    }

    /// Where the encoder was opened from.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The commit of a named model, which is reopened wherever its main branch has moved since. A folder has none.
    pub fn commit(&self) -> Option<&str> {
        self.commit.as_deref()
    }

    /// The hash of the encoder's contents. Copies of one model have one fingerprint, wherever they lie.
    pub fn fingerprint(&self) -> u128 {
        self.fingerprint
    }

    /// What the encoder ran at, and runs at when it is reopened on any CPU. The fingerprint does not depend on it.
    pub fn precision(&self) -> Precision {
        self.precision
    }

    /// The record of the same encoder in another place, for a model that has moved.
    ///
    /// # Errors
    ///
    /// If `name_or_folder` is neither a folder nor of the form `owner/model`.
    pub fn relocated(&self, name_or_folder: impl AsRef<Path>) -> Result<Self> {
        let source = resolve(name_or_folder.as_ref())?;
        // A renamed model keeps its history.
        let commit = self.commit().filter(|_| matches!(source, Source::Hub(_)));
        Ok(Self::new(&source, commit, self.fingerprint).at(self.precision))
    }
}

/// The folder at `name_or_folder` if there is one, and otherwise the model of that name.
pub(crate) fn resolve(name_or_folder: &Path) -> Result<Source> {
    if name_or_folder.is_dir() {
        return Ok(Source::Folder(name_or_folder.canonicalize().map_err(Error::io(name_or_folder))?));
    }
    match name_or_folder.to_str() {
        Some(name) if is_model_name(name) && !name_or_folder.exists() => Ok(Source::Hub(name.to_owned())),
        _ => Err(Error::NotFound { given: name_or_folder.into() }),
    }
}

/// A record as model files hold it. They do not name their fields, so this layout must never change.
#[derive(Serialize, Deserialize)]
#[serde(rename = "EncoderRecord")]
struct Saved {
    source: SavedSource,
    /// Bytes, because many formats have no 128-bit integer.
    fingerprint: [u8; 16],
}

/// A name is `owner/model`, or `owner/model@commit`. New variants go last.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Source")]
enum SavedSource {
    Hub(String),
    Folder(PathBuf),
    HubInEightBits(String),
    FolderInEightBits(PathBuf),
}

impl From<EncoderRecord> for Saved {
    fn from(record: EncoderRecord) -> Self {
        let pinned = |name: String| match &record.commit {
            Some(commit) => format!("{name}@{commit}"),
            None => name,
        };
        let source = match (record.source, record.precision) {
            (Source::Hub(name), Precision::SixteenBits) => SavedSource::Hub(pinned(name)),
            (Source::Hub(name), Precision::EightBits) => SavedSource::HubInEightBits(pinned(name)),
            (Source::Folder(folder), Precision::SixteenBits) => SavedSource::Folder(folder),
            (Source::Folder(folder), Precision::EightBits) => SavedSource::FolderInEightBits(folder),
        };
        Self { source, fingerprint: record.fingerprint.to_be_bytes() }
    }
}

impl From<Saved> for EncoderRecord {
    fn from(saved: Saved) -> Self {
        let fingerprint = u128::from_be_bytes(saved.fingerprint);
        let (source, precision) = match saved.source {
            SavedSource::Hub(name) => (Source::Hub(name), Precision::SixteenBits),
            SavedSource::HubInEightBits(name) => (Source::Hub(name), Precision::EightBits),
            SavedSource::Folder(folder) => (Source::Folder(folder), Precision::SixteenBits),
            SavedSource::FolderInEightBits(folder) => (Source::Folder(folder), Precision::EightBits),
        };
        if let Source::Hub(pinned) = &source
            && let Some((name, commit)) = pinned.split_once('@')
            && is_plain_name(commit)
        {
            return Self::new(&Source::Hub(name.to_owned()), Some(commit), fingerprint).at(precision);
        }
        Self { source, commit: None, fingerprint, precision }
    }
}
