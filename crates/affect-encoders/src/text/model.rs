use affect_core::ndarray::Array2;

use super::bert::{Architecture, Bert, WORD_EMBEDDINGS};
use super::overrides;
use super::settings::Settings;
use super::tokens::Tokenizer;
use crate::files::Files;
use crate::fingerprint::Fingerprint;
use crate::{Precision, Result};

/// What the files of a sentence encoder hold.
pub(super) struct Model {
    pub(super) settings: Settings,
    pub(super) tokenizer: Tokenizer,
    pub(super) bert: Bert,
}

impl Model {
    /// `expected` is the fingerprint in the record that is being reopened.
    pub(super) fn load(files: &Files<'_>, expected: Option<u128>, precision: Precision) -> Result<(Self, Fingerprint)> {
        // The small files come first, so that an unsupported model is refused before its weights are downloaded.
        let architecture = Architecture::read(files)?;
        let usual = Settings::read(files, architecture.max_tokens())?;
        let mut fingerprint = Fingerprint::default();
        let tokenizer_file = files.path("tokenizer.json")?;
        let tokenizer = Tokenizer::load(&tokenizer_file, architecture.vocabulary_size(), &mut fingerprint)?;
        let overridden = match overrides::apply(files, &usual, tokenizer.keeps_end(), architecture.max_tokens()) {
            Err(error) if expected.is_none() => return Err(error),
            overridden => overridden,
        };
        let mut weights = files.weights(WORD_EMBEDDINGS, fingerprint)?;
        let bert = Bert::load(&mut weights, &architecture, precision)?;
        // A classifier that learnt from features without the overrides must go on getting those.
        let is_usual = expected == Some(usual.added_to(weights.fingerprint).sum());
        let settings = if is_usual { usual } else { overridden? };
        let fingerprint = settings.added_to(weights.fingerprint);
        Ok((Self { settings, tokenizer, bert }, fingerprint))
    }

    /// The features of a window.
    pub(super) fn pooled_dimension(&self) -> usize {
        self.settings.pooling.len() * self.bert.width()
    }

    /// The features that a text keeps.
    pub(super) fn dimension(&self) -> usize {
        self.pooled_dimension().min(self.settings.kept_features.unwrap_or(usize::MAX))
    }

    /// One row for each text, from one for each window. `ends` says where the windows of each text end.
    pub(super) fn join_windows(&self, windows: Array2<f64>, ends: &[usize]) -> Array2<f64> {
        let pooled = self.pooled_dimension();
        let kept = self.dimension();
        // A text's row never lies after its first window, so the rows can take the windows' place.
        let (mut cells, _) = windows.into_raw_vec_and_offset();
        let mut joined = vec![0.0; pooled];
        let mut start = 0;
        for (row, &end) in ends.iter().enumerate() {
            self.settings.join(&cells[start * pooled..end * pooled], &mut joined);
            cells[row * kept..][..kept].copy_from_slice(&joined[..kept]);
            start = end;
        }
        cells.truncate(ends.len() * kept);
        cells.shrink_to_fit();
        Array2::from_shape_vec((ends.len(), kept), cells).expect("there is one row for each text")
    }
}

#[cfg(all(test, feature = "hub"))]
mod tests {
    use std::fs;

    use affect_core::Context;

    use super::*;
    use crate::hub::mock::{Mock, NAME};
    use crate::{opening, testing};

    #[test]
    fn only_a_cache_that_has_the_weights_does_without_the_tokenizers_settings() {
        let mock = Mock::new(&[]);
        testing::write_text_model(mock.cached("snapshots/c"), 1).unwrap();
        fs::write(mock.cached("snapshots/c/config_sentence_transformers.json"), "{}").unwrap();
        fs::create_dir(mock.cached("refs")).unwrap();
        fs::write(mock.cached("refs/main"), "c").unwrap();
        let open = || {
            mock.with(&[("HF_HUB_OFFLINE", "1")], |environment| {
                opening::open(NAME.as_ref(), environment, &Context::new(), |files| {
                    Model::load(files, None, Precision::fastest())
                })
                .map(drop)
            })
        };
        open().unwrap();
        fs::remove_file(mock.cached("snapshots/c/model.safetensors")).unwrap();
        assert!(open().unwrap_err().to_string().contains("`tokenizer_config.json`"));
    }
}
