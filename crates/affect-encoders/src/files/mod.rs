//! Finds and reads the files of a model, in a folder or on the hub.

mod byte_string;
mod packed;
mod tensors;
mod weights;

use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::fingerprint::Fingerprint;
use crate::hub::Repository;
use crate::source::{CONFIG, Source};
use crate::{Error, Result};
pub(crate) use byte_string::byte_string;
pub(crate) use packed::{Packed, Packing};
pub(crate) use tensors::Tensors;
pub(crate) use weights::Weights;

const WEIGHTS: &str = "model.safetensors";

/// The largest settings or tokenizer file. The largest tokenizers have about 35 MB.
const MAX_TEXT_FILE_BYTES: u64 = 256 << 20;

/// The files of one model.
pub(crate) struct Files<'a> {
    source: &'a Source,
    place: Place<'a>,
}

enum Place<'a> {
    Folder(&'a Path),
    /// One commit, so that all the files belong together.
    Hub(&'a Repository<'a>, &'a str),
}

impl<'a> Files<'a> {
    pub(crate) fn in_folder(source: &'a Source, folder: &'a Path) -> Self {
        Self { source, place: Place::Folder(folder) }
    }

    pub(crate) fn on_hub(source: &'a Source, repository: &'a Repository<'a>, commit: &'a str) -> Self {
        Self { source, place: Place::Hub(repository, commit) }
    }

    /// The path of `file`, if the model has it.
    fn find(&self, file: &str) -> Result<Option<PathBuf>> {
        match &self.place {
            Place::Folder(folder) => {
                // A dangling link must fail when it is read, not pass for a setting that the model does not have.
                Ok(Some(folder.join(file)).filter(|path| path.symlink_metadata().is_ok()))
            }
            Place::Hub(repository, commit) => repository.find(commit, file),
        }
    }

    /// The path of a file that the model must have.
    pub(crate) fn path(&self, file: &str) -> Result<PathBuf> {
        self.find(file)?.ok_or_else(|| Error::MissingFile { model: self.source.clone(), file: file.to_owned() })
    }

    pub(crate) fn json<T: DeserializeOwned>(&self, file: &str) -> Result<T> {
        read_json(&self.path(file)?)
    }

    pub(crate) fn optional_json<T: DeserializeOwned>(&self, file: &str) -> Result<Option<T>> {
        self.find(file)?.map(|path| read_json(&path)).transpose()
    }

    pub(crate) fn config<T: DeserializeOwned>(&self) -> Result<T> {
        self.json(CONFIG)
    }

    /// The name of the model's architecture, which decides what else its configuration holds.
    pub(crate) fn model_type(&self) -> Result<String> {
        #[derive(Deserialize)]
        struct Config {
            model_type: String,
        }
        Ok(self.config::<Config>()?.model_type)
    }

    /// The weights, named as in a model that has the tensor `landmark` and no head on top.
    ///
    /// They add to `fingerprint` as they are read.
    pub(crate) fn weights(&self, landmark: &str, fingerprint: Fingerprint) -> Result<Weights> {
        let missing = || self.unsupported(format!("it has no `{WEIGHTS}`, the one form of weights that can be read"));
        Weights::open(self.find(WEIGHTS)?.ok_or_else(missing)?, landmark, fingerprint)
    }

    /// Whether the weights need no download.
    pub(crate) fn holds_weights(&self) -> bool {
        match &self.place {
            Place::Folder(folder) => folder.join(WEIGHTS).is_file(),
            Place::Hub(repository, commit) => repository.snapshot(commit).join(WEIGHTS).is_file(),
        }
    }

    /// Fails unless a setting has the one value that is supported.
    pub(crate) fn require(&self, setting: &str, found: &str, supported: &str) -> Result<()> {
        if found == supported {
            return Ok(());
        }
        Err(self.unsupported(format!("its {setting} is `{found}`, not `{supported}`")))
    }

    pub(crate) fn unsupported(&self, cause: impl Into<String>) -> Error {
        Error::Unsupported { model: self.source.clone(), cause: cause.into() }
    }
}

/// The text of a settings or tokenizer file, without the byte-order mark that some editors add.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    if fs::metadata(path).map_err(Error::io(path))?.len() > MAX_TEXT_FILE_BYTES {
        return Err(Error::invalid(path, format!("the file is larger than the limit of {MAX_TEXT_FILE_BYTES} bytes")));
    }
    let text = fs::read_to_string(path).map_err(Error::io(path))?;
    Ok(text.strip_prefix('\u{feff}').map(str::to_owned).unwrap_or(text))
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_str(&read_text(path)?).map_err(|cause| Error::invalid(path, cause))
}
