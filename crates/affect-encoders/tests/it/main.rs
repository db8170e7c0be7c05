//! The encoders against their publishers' implementations, and against damaged or unusual model folders.

mod folders;
mod long_texts;
mod overrides;
mod packed;
mod precision;
mod published;
mod records;
mod reference;
mod small_bert;
mod speech;
mod text;

use std::fs;
use std::path::Path;

use affect_encoders::testing;
use serde_json::Value;
use tempfile::TempDir;

fn text_folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    testing::write_text_model(folder.path(), 1).unwrap();
    folder
}

fn speech_folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    testing::write_speech_model(folder.path(), 1).unwrap();
    folder
}

/// Sets one `key` of a JSON object in a model's `file`, which is made if it is missing.
fn set(folder: impl AsRef<Path>, file: &str, key: &str, value: impl Into<Value>) {
    let path = folder.as_ref().join(file);
    let mut object = fs::read(&path).map_or(Value::Null, |bytes| serde_json::from_slice(&bytes).unwrap());
    object[key] = value.into();
    fs::write(path, object.to_string()).unwrap();
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

#[track_caller]
fn assert_fails_with<T: std::fmt::Debug>(result: affect_encoders::Result<T>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "`{words}` is not in: {message}");
}
