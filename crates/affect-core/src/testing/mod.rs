//! Aids for testing estimators: one conformance suite, saved-model fixtures, and the corpora and oracles.
//!
//! These functions report a failure as tests do, by panicking.

mod conformance;

use std::path::{Path, PathBuf};

pub use conformance::{
    blobs, check_classifier, check_estimator, check_matrix_classifier, check_matrix_supervised,
    check_matrix_transformer, check_model_file, check_supervised,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::ModelFile;

/// The path of `relative` in the folder of corpora and oracles that the variable `AFFECT_DATA` names.
///
/// A test that calls this is ignored, with `AFFECT_DATA` in its reason. No other test has that word there.
pub fn data_path(relative: &str) -> PathBuf {
    let root = std::env::var_os("AFFECT_DATA").expect("set AFFECT_DATA to the folder of corpora and oracles");
    let path = Path::new(&root).join(relative);
    assert!(path.exists(), "{} is missing; AFFECT_DATA must be an absolute path", path.display());
    path
}

/// The header and the rows of an oracle's CSV file, which has no quotes.
pub fn oracle_table(path: impl AsRef<Path>) -> (Vec<String>, Vec<Vec<String>>) {
    let path = path.as_ref();
    let text = std::fs::read_to_string(path).unwrap_or_else(|cause| panic!("{}: {cause}", path.display()));
    let mut lines = text.lines().map(|line| line.split(',').map(String::from).collect());
    let header = lines.next().expect("the table has a header");
    let rows = Vec::from_iter(lines);
    assert!(!rows.is_empty(), "{} has no rows", path.display());
    (header, rows)
}

/// Loads the committed model at `path`, which every later release must still open.
///
/// If there is none yet, this saves the result of `fit` there and fails, so that the new file gets committed.
pub fn fixture<M: ModelFile + Serialize + DeserializeOwned>(path: impl AsRef<Path>, fit: impl FnOnce() -> M) -> M {
    let path = path.as_ref();
    if !path.exists() {
        std::fs::create_dir_all(path.parent().expect("a fixture lies in a folder")).expect("the folder can be made");
        fit().save(path).expect("the fixture saves");
        panic!("wrote the new fixture {}; commit it and run the test again", path.display());
    }
    M::load(path).expect("the fixture loads")
}

/// A model file around any `body` (header and payload), with the right length and checksum.
pub fn seal(body: &[u8]) -> Vec<u8> {
    crate::model_file::envelope::seal(crate::FORMAT_VERSION, body)
}
