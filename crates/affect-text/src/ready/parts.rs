//! What `examples/ready_parts.rs` needs to rebuild the bundled files. None of it is a stable interface.

use std::path::Path;

use affect_core::ndarray::Array2;
use affect_core::{Context, ModelFile, Result};
use affect_encoders::SmallBert;

use super::mail;
use crate::TextClassifierModel;
use crate::encoder::SmallEncoder;
use crate::features::Speller;

/// As much of a message as a ready model reads.
pub fn own_words(text: &str) -> String {
    mail::own_words(text).into_owned()
}

/// The texts as the small encoder reads them.
pub fn spell(texts: &[&str]) -> Vec<String> {
    Speller::new().spell(texts)
}

/// The scores of `texts` before calibration.
///
/// # Errors
///
/// If a text is past the limit, or the model's encoder cannot be opened.
pub fn raw_scores(model: &TextClassifierModel, texts: &[&str]) -> Result<Array2<f64>> {
    Ok(model.scorer.score(texts, &Context::new())?.values)
}

/// Saves the tuned encoder in `folder` as the file that the crate bundles.
///
/// # Errors
///
/// If `folder` does not hold a sound encoder, or `file` cannot be written or holds anything but a model.
pub fn pack_encoder(folder: &Path, file: &Path) -> Result<()> {
    SmallEncoder { speller: Speller::new(), network: SmallBert::pack(folder)? }.save(file)
}
