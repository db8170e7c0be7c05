//! The one file format of every saved model. `docs/model-files.md` describes its layout.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::limits::MAX_MODEL_BYTES;
use crate::{Error, Result};

/// The version of the model file format that this release writes.
pub const FORMAT_VERSION: u32 = 1;

const MAGIC: &[u8; 8] = b"\x89AFFECT\n";

/// The magic, the version, the checksum and the body's length.
const PREFIX_BYTES: usize = 24;

/// What is wrong with a model file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message shows what its fields are")]
pub enum FileFault {
    /// The file is something else.
    #[error("this is not an affect model file")]
    NotAModel,
    /// A later release wrote the file.
    #[error(
        "the model has format version {0}, and this release reads up to {FORMAT_VERSION}; update the affect crates"
    )]
    Newer(u32),
    /// The end of the file is missing.
    #[error("the model file is cut short")]
    Truncated,
    /// The file changed after it was saved.
    #[error("the model file is damaged: its contents do not match its checksum")]
    Damaged,
    /// The file holds another kind of model.
    #[error("the file holds a `{found}` model, not a `{expected}` model")]
    WrongKind { expected: String, found: String },
    /// The label type differs from the one that the model was saved with.
    #[error("the model was saved with the classes {}, which this label type reads as {}", saved.join(", "), read.join(", "))]
    WrongLabels { saved: Vec<String>, read: Vec<String> },
    /// The model is past [`MAX_MODEL_BYTES`].
    #[error("the model is larger than the limit of {MAX_MODEL_BYTES} bytes")]
    TooLarge,
    /// The contents do not make a sound model of the type asked for.
    #[error("the model is not valid: {0}")]
    Invalid(String),
}

/// A fitted model that can be saved as one file, and loaded by this or any later release.
///
/// Loading refuses a file that is cut, altered, of another kind or newer, and repeats the checks that fitting
/// made. Deserialising a model through serde directly skips them, so follow that with [`validate`](Self::validate).
pub trait ModelFile: Sized {
    /// The name of this kind of model in the file. It must never change.
    const KIND: &'static str;

    /// The full name in the file. A model that is generic over other models adds their kinds to its own.
    fn kind() -> String {
        Self::KIND.to_owned()
    }

    /// The [names](crate::Classes::names) of the model's classes, if it has any.
    fn class_names(&self) -> Vec<String> {
        Vec::new()
    }

    /// Checks everything that applying the model relies on, so that no file can cause a panic or a NaN.
    fn validate(&self) -> Result<()>;

    /// Writes the model to `path`. If that fails, a file already there stays whole.
    fn save(&self, path: impl AsRef<Path>) -> Result<()>
    where
        Self: Serialize,
    {
        write_atomically(path, &self.to_bytes()?)
    }

    /// Reads a model that [`save`](Self::save) wrote.
    fn load(path: impl AsRef<Path>) -> Result<Self>
    where
        Self: DeserializeOwned,
    {
        let path = path.as_ref();
        let bytes = read(path).map_err(|cause| Error::Io { path: path.into(), cause })?;
        decode(&bytes).map_err(|fault| Error::ModelFile { path: Some(path.into()), fault })
    }

    /// The bytes that [`save`](Self::save) writes.
    fn to_bytes(&self) -> Result<Vec<u8>>
    where
        Self: Serialize,
    {
        encode(self).map_err(|fault| Error::ModelFile { path: None, fault })
    }

    /// Reads a model from the bytes of its file, such as those of `include_bytes!`.
    fn from_bytes(bytes: &[u8]) -> Result<Self>
    where
        Self: DeserializeOwned,
    {
        decode(bytes).map_err(|fault| Error::ModelFile { path: None, fault })
    }
}

/// Writes `bytes` to a new file beside `path`, then renames it, so that `path` never holds half a file.
///
/// A file that is replaced keeps its permissions, and a symbolic link to it stays a link.
pub fn write_atomically(path: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
    let path = path.as_ref();
    replace(path, bytes).map_err(|cause| Error::Io { path: path.into(), cause })
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // Renaming would put a file in the place of a device or a pipe.
        return fs::write(path, bytes);
    }
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = target.parent().unwrap_or(&target);
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(target)?;
    Ok(())
}

/// Reads no more than the prefix vouches for, so that a large file of another sort is refused at once.
fn read(path: &Path) -> io::Result<Vec<u8>> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    (&file).take(PREFIX_BYTES as u64).read_to_end(&mut bytes)?;
    if let Ok((_, length)) = parse_prefix(&bytes) {
        // One byte more shows a file that has grown.
        (&file).take(length as u64 + 1).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

#[derive(Serialize, Deserialize)]
struct Header {
    kind: String,
    class_names: Vec<String>,
}

fn encode<M: ModelFile + Serialize>(model: &M) -> Result<Vec<u8>, FileFault> {
    let header = Header { kind: M::kind(), class_names: model.class_names() };
    let body = postcard::to_stdvec(&(header, model)).map_err(|error| FileFault::Invalid(error.to_string()))?;
    if body.len() > MAX_MODEL_BYTES {
        return Err(FileFault::TooLarge);
    }
    Ok(seal(&body))
}

/// Puts the prefix before `body`.
pub(crate) fn seal(body: &[u8]) -> Vec<u8> {
    let (checksum, length) = (crc32fast::hash(body), body.len() as u64);
    [&MAGIC[..], &FORMAT_VERSION.to_le_bytes(), &checksum.to_le_bytes(), &length.to_le_bytes(), body].concat()
}

/// The body's checksum and length.
fn parse_prefix(bytes: &[u8]) -> Result<(u32, usize), FileFault> {
    let rest = bytes.strip_prefix(MAGIC).ok_or(FileFault::NotAModel)?;
    let (version, rest) = rest.split_first_chunk().ok_or(FileFault::Truncated)?;
    match u32::from_le_bytes(*version) {
        FORMAT_VERSION => {}
        0 => return Err(FileFault::Damaged),
        newer => return Err(FileFault::Newer(newer)),
    }
    let (checksum, rest) = rest.split_first_chunk().ok_or(FileFault::Truncated)?;
    let length = u64::from_le_bytes(*rest.first_chunk().ok_or(FileFault::Truncated)?);
    if length > MAX_MODEL_BYTES as u64 {
        return Err(FileFault::TooLarge);
    }
    Ok((u32::from_le_bytes(*checksum), length as usize))
}

fn decode<M: ModelFile + DeserializeOwned>(bytes: &[u8]) -> Result<M, FileFault> {
    let (checksum, length) = parse_prefix(bytes)?;
    let body = &bytes[PREFIX_BYTES..];
    if body.len() < length {
        return Err(FileFault::Truncated);
    }
    if body.len() > length || crc32fast::hash(body) != checksum {
        return Err(FileFault::Damaged);
    }
    let (header, payload) = postcard::take_from_bytes::<Header>(body)
        .map_err(|_| FileFault::Invalid("its header cannot be read".into()))?;
    if header.kind != M::kind() {
        return Err(FileFault::WrongKind { expected: M::kind(), found: header.kind });
    }
    let Ok((model, [])) = postcard::take_from_bytes::<M>(payload) else {
        return Err(FileFault::Invalid(format!(
            "it does not decode as this type; load it with the label and feature types that it was saved with (its classes are [{}])",
            header.class_names.join(", ")
        )));
    };
    let read = model.class_names();
    if read != header.class_names {
        return Err(FileFault::WrongLabels { saved: header.class_names, read });
    }
    model.validate().map_err(|error| FileFault::Invalid(error.to_string()))?;
    Ok(model)
}
