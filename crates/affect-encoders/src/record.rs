use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_128;

use crate::files::is_model_name;
use crate::{Error, Result};

/// Where an encoder's files are.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Source {
    /// A Hugging Face model name, such as `openai/whisper-base`.
    Hub(String),
    /// The absolute path of a folder.
    Folder(PathBuf),
}

impl Source {
    /// The folder at `name_or_folder` if there is one, and otherwise the model of that name.
    pub(crate) fn resolve(name_or_folder: &Path) -> Result<Self> {
        if name_or_folder.is_dir() {
            return Ok(Self::Folder(name_or_folder.canonicalize().map_err(Error::io(name_or_folder))?));
        }
        match name_or_folder.to_str() {
            Some(name) if is_model_name(name) && !name_or_folder.exists() => Ok(Self::Hub(name.to_owned())),
            _ => Err(Error::NotFound { given: name_or_folder.into() }),
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hub(name) => name.fmt(f),
            Self::Folder(folder) => folder.display().fmt(f),
        }
    }
}

/// What a saved classifier keeps of its encoder: where it came from, and a fingerprint of it.
///
/// The fingerprint is a hash of the weights, vocabulary and settings that shape the features. It catches a model
/// that was replaced or damaged; it is not a signature.
///
/// ```no_run
/// use affect_encoders::{Context, EncoderRecord, TextEncoder};
///
/// let saved = serde_json::to_string(TextEncoder::open("models/minilm")?.record())?;
///
/// let record: EncoderRecord = serde_json::from_str(&saved)?;
/// let same = TextEncoder::reopen(&record, &Context::new())?;
/// let deployed = TextEncoder::reopen(&record.relocated("/opt/models/minilm")?, &Context::new())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct EncoderRecord {
    source: Source,
    /// Bytes, because many formats have no 128-bit integer.
    fingerprint: [u8; 16],
}

impl EncoderRecord {
    pub(crate) fn new(source: Source, fingerprint: Fingerprint) -> Self {
        Self { source, fingerprint: fingerprint.0.to_be_bytes() }
    }

    /// Where the encoder was opened from.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The hash of the encoder's contents. Copies of one model have one fingerprint, wherever they lie.
    pub fn fingerprint(&self) -> u128 {
        u128::from_be_bytes(self.fingerprint)
    }

    /// The record of the same encoder in another place, for a model that has moved.
    pub fn relocated(&self, name_or_folder: impl AsRef<Path>) -> Result<Self> {
        Ok(Self { source: Source::resolve(name_or_folder.as_ref())?, fingerprint: self.fingerprint })
    }

    /// Fails unless `opened` describes the same contents.
    pub(crate) fn check(&self, opened: &Self) -> Result<()> {
        let (expected, found) = (self.fingerprint(), opened.fingerprint());
        if found == expected { Ok(()) } else { Err(Error::Changed { model: opened.source.clone(), expected, found }) }
    }
}

/// The sum of the XXH3 hashes of named parts, so that the order of loading does not matter.
///
/// Saved classifiers hold these sums: the names and the bytes of the parts must never change.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Fingerprint(u128);

impl Fingerprint {
    pub(crate) fn add(&mut self, name: &str, bytes: &[u8]) {
        self.add_hash(name, XxHash3_128::oneshot(bytes));
    }

    pub(crate) fn add_count(&mut self, name: &str, count: usize) {
        self.add(name, &(count as u64).to_le_bytes());
    }

    pub(crate) fn add_hash(&mut self, name: &str, hash: u128) {
        let named = XxHash3_128::oneshot(&[name.as_bytes(), &hash.to_le_bytes()].concat());
        self.0 = self.0.wrapping_add(named);
    }
}
