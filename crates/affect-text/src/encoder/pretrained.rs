use std::fmt;
use std::path::Path;
use std::sync::Arc;

use affect_core::limits::MAX_DENSE_CELLS;
use affect_core::ndarray::{Array1, Array2};
use affect_core::{Context, Error, Result};
use affect_encoders::{EncoderRecord, SavedEncoder, TextEncoder};
use foldhash::HashMap;

use super::in_chunks;

/// A pretrained sentence encoder, whose output joins the other feature blocks. It reads all of a long text.
///
/// A saved model holds the encoder's name or folder and a hash of its weights, not the weights. It opens the encoder
/// when it first needs it, and refuses one that has changed.
///
/// ```no_run
/// use affect_text::{Encoder, TextClassifier, prelude::*};
///
/// let encoder = Encoder::open(Encoder::DEFAULT_MODEL)?;
/// let model = TextClassifier::new().encoder(encoder).fit(&["so good", "so bad"], &["joy", "anger"])?;
/// # Ok::<(), affect_text::Error>(())
/// ```
#[derive(Clone)]
pub struct Encoder {
    model: TextEncoder,
    remembered: Arc<HashMap<String, Array1<f32>>>,
}

impl Encoder {
    /// A small, quick English model: a download of 91 MB.
    pub const DEFAULT_MODEL: &str = TextEncoder::DEFAULT_MODEL;

    /// Opens the model in a folder or, if there is no such folder, the Hugging Face model of that name.
    ///
    /// A named model is downloaded once, into the usual cache; after that it needs no network.
    ///
    /// # Errors
    ///
    /// [`Error::Stage`] if the model cannot be found or downloaded, is damaged, or is of a kind that is not supported.
    pub fn open(name_or_folder: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(name_or_folder, &Context::new())
    }

    /// As [`open`](Self::open); a download reports its bytes to `context`, and can be cancelled.
    ///
    /// # Errors
    ///
    /// As [`open`](Self::open), and [`Error::Cancelled`] if the callback breaks.
    pub fn open_with(name_or_folder: impl AsRef<Path>, context: &Context<'_>) -> Result<Self> {
        Ok(TextEncoder::open_with(name_or_folder, context)?.into())
    }

    /// Encodes `texts` now and keeps their rows, so that cross-validation encodes each text once, not once a fold.
    ///
    /// The encoder sees no label, so nothing leaks between folds.
    ///
    /// # Errors
    ///
    /// If a text is longer than [`MAX_TEXT_BYTES`](crate::limits::MAX_TEXT_BYTES), the rows would pass
    /// [`MAX_DENSE_CELLS`], or the callback cancels the work.
    pub fn remember<S: AsRef<str>>(self, texts: &[S], context: &Context<'_>) -> Result<Self> {
        let texts: Vec<&str> = texts.iter().map(S::as_ref).collect();
        let rows = self.encode(&texts, context)?;
        let mut remembered = Arc::unwrap_or_clone(self.remembered);
        remembered.extend(texts.iter().zip(rows.outer_iter()).map(|(&text, row)| (text.to_owned(), row.to_owned())));
        Ok(Self { model: self.model, remembered: Arc::new(remembered) })
    }

    pub(crate) fn reopen(record: &EncoderRecord, context: &Context<'_>) -> Result<Self> {
        Ok(TextEncoder::reopen(record, context)?.into())
    }

    pub(crate) fn saved(&self) -> SavedEncoder<Self> {
        SavedEncoder::new(self.model.record().clone(), self.clone())
    }

    pub(crate) fn dimension(&self) -> usize {
        self.model.dimension()
    }

    pub(crate) fn encode(&self, texts: &[&str], context: &Context<'_>) -> Result<Array2<f32>> {
        Error::check_at_most("encoder outputs", MAX_DENSE_CELLS, texts.len().saturating_mul(self.dimension()))?;
        let (mut features, mut new_rows) = (Array2::zeros((texts.len(), self.dimension())), Vec::new());
        for (row, &text) in texts.iter().enumerate() {
            match self.remembered.get(text) {
                Some(known) => features.row_mut(row).assign(known),
                None => new_rows.push(row),
            }
        }
        in_chunks(new_rows.len(), context, |chunk, context| {
            let rows = &new_rows[chunk];
            let texts: Vec<&str> = rows.iter().map(|&row| texts[row]).collect();
            let encoded = self.model.encode_with(&texts, context);
            let encoded = encoded.map_err(|error| Error::from(error).in_selection(rows))?;
            for (&row, values) in rows.iter().zip(encoded.outer_iter()) {
                features.row_mut(row).zip_mut_with(&values, |feature, &value| *feature = value as f32);
            }
            Ok(())
        })?;
        Ok(features)
    }
}

impl From<TextEncoder> for Encoder {
    fn from(model: TextEncoder) -> Self {
        Self { model: model.whole_texts(true), remembered: Arc::default() }
    }
}

impl fmt::Debug for Encoder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Encoder").field("model", &self.model).field("remembered", &self.remembered.len()).finish()
    }
}
