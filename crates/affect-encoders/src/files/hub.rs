//! The cache that all Hugging Face clients share, and the settings that govern it.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use affect_core::{Context, write_atomically};

#[cfg(feature = "hub")]
use super::download::Client;
use super::{CONFIG, is_plain_name};
use crate::{Error, Result};

/// Whether `name` has the form `owner/model`.
pub(crate) fn is_model_name(name: &str) -> bool {
    name.split_once('/').is_some_and(|(owner, model)| is_plain_name(owner) && is_plain_name(model))
}

/// Where models are cached, and where they come from.
pub(super) struct Hub {
    cache: PathBuf,
    /// The means to download, or the reason that there is none.
    client: Result<Client, &'static str>,
}

impl Hub {
    /// Reads the usual settings through `variable`, which looks one up in the environment.
    pub(super) fn new(variable: impl Fn(&str) -> Option<OsString>) -> Result<Self> {
        let text = |name: &str| variable(name)?.into_string().ok().filter(|value| !value.is_empty());
        let path = |name: &str| variable(name).filter(|value| !value.is_empty()).map(expand_tilde);
        let home = path("HF_HOME").or_else(|| {
            let caches = path("XDG_CACHE_HOME").or_else(|| Some(std::env::home_dir()?.join(".cache")))?;
            Some(caches.join("huggingface"))
        });
        let homeless = || affect_core::Error::Invalid("there is no home folder to cache models in; set HF_HOME".into());
        let cache = path("HF_HUB_CACHE").or_else(|| Some(home.as_ref()?.join("hub"))).ok_or_else(homeless)?;

        let is_true = |value: String| ["1", "on", "true", "yes"].contains(&value.to_lowercase().as_str());
        let client = if text("HF_HUB_OFFLINE").is_some_and(is_true) {
            Err("HF_HUB_OFFLINE is set")
        } else {
            let token_file = path("HF_TOKEN_PATH").or_else(|| Some(home?.join("token")));
            Client::new(text("HF_ENDPOINT"), text("HF_TOKEN").or_else(|| fs::read_to_string(token_file?).ok()))
        };
        Ok(Self { cache, client })
    }

    fn client(&self, name: &str, file: &str) -> Result<&Client> {
        let offline =
            |&reason| Error::Offline { name: name.into(), file: file.into(), cache: self.cache.clone(), reason };
        self.client.as_ref().map_err(offline)
    }
}

/// No shell expands a `~` in a service file or a `.env` file, so the hub's clients do.
fn expand_tilde(path: OsString) -> PathBuf {
    let expanded = Path::new(&path).strip_prefix("~").ok().and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    expanded.unwrap_or_else(|| path.into())
}

/// One commit of a model, so that all its files belong together.
pub(super) struct Snapshot<'a> {
    hub: Hub,
    name: &'a str,
    /// The model's folder in the cache.
    folder: PathBuf,
    commit: String,
    context: Context<'a>,
}

impl<'a> Snapshot<'a> {
    /// The commit in the cache if there is one, so that a cached model needs no network; otherwise the newest.
    pub(super) fn open(hub: Hub, name: &'a str, context: Context<'a>) -> Result<Self> {
        if !is_model_name(name) {
            return Err(Error::NotFound { given: name.into() });
        }
        let folder = hub.cache.join(format!("models--{}", name.replace('/', "--")));
        let reference = folder.join("refs/main");
        let commit = match fs::read_to_string(&reference) {
            Ok(commit) if is_plain_name(commit.trim()) => commit.trim().to_owned(),
            _ => {
                let commit = hub.client(name, CONFIG)?.newest_commit(name)?;
                create_parent(&reference)?;
                write_atomically(&reference, commit.as_bytes())?;
                commit
            }
        };
        Ok(Self { hub, name, folder, commit, context })
    }

    /// The cached path of `file`, which is downloaded if need be, or `None` if the model has no such file.
    ///
    /// A file that is merely not cached is never taken to be absent: that would change settings in silence.
    pub(super) fn find(&self, file: &str) -> Result<Option<PathBuf>> {
        let [path, absence] =
            ["snapshots", ".no_exist"].map(|tree| self.folder.join(tree).join(&self.commit).join(file));
        if path.is_file() {
            return Ok(Some(path));
        } else if absence.exists() {
            return Ok(None);
        }
        let client = self.hub.client(self.name, file)?;
        create_parent(&path)?;
        if client.download(self.name, &self.commit, file, &path, &self.context)? {
            return Ok(Some(path));
        }
        create_parent(&absence)?;
        fs::write(&absence, []).map_err(Error::io(&absence))?;
        Ok(None)
    }
}

fn create_parent(path: &Path) -> Result<()> {
    path.parent().map_or(Ok(()), |folder| fs::create_dir_all(folder).map_err(Error::io(folder)))
}

/// Without the feature `hub` no client can exist.
#[cfg(not(feature = "hub"))]
enum Client {}

#[cfg(not(feature = "hub"))]
impl Client {
    fn new(_endpoint: Option<String>, _token: Option<String>) -> Result<Self, &'static str> {
        Err("affect-encoders was built without its feature `hub`")
    }

    fn newest_commit(&self, _name: &str) -> Result<String> {
        match *self {}
    }

    fn download(&self, _name: &str, _commit: &str, _file: &str, _path: &Path, _: &Context<'_>) -> Result<bool> {
        match *self {}
    }
}

#[cfg(all(test, feature = "hub"))]
mod tests;
