use std::sync::OnceLock;

use affect_core::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::record::EncoderRecord;

/// An encoder within a saved model: its record, and the encoder itself once it has been needed.
///
/// Only the record is saved, so loading a model is quick and needs no network.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent, bound = "")]
pub struct SavedEncoder<E> {
    record: EncoderRecord,
    #[serde(skip)]
    opened: OnceLock<E>,
}

impl<E> SavedEncoder<E> {
    /// An `encoder` that is open, and its `record`.
    pub fn new(record: EncoderRecord, encoder: E) -> Self {
        Self { record, opened: encoder.into() }
    }

    /// Which encoder this is.
    pub fn record(&self) -> &EncoderRecord {
        &self.record
    }

    /// The encoder, which the first call gets from `reopen`.
    ///
    /// # Errors
    ///
    /// Those of `reopen`.
    pub fn open(&self, reopen: impl FnOnce(&EncoderRecord) -> Result<E>) -> Result<&E> {
        if let Some(encoder) = self.opened.get() {
            return Ok(encoder);
        }
        let encoder = reopen(&self.record)?;
        Ok(self.opened.get_or_init(|| encoder))
    }

    /// Takes a `copy` of the encoder, such as one in another folder, in place of this one. A copy at another precision
    /// is reopened at this one's when it is first needed.
    ///
    /// # Errors
    ///
    /// If it has other weights.
    pub fn replace(&mut self, copy: Self) -> Result<()> {
        if copy.record.fingerprint() != self.record.fingerprint() {
            let given = copy.record.source();
            let own = self.record.source();
            return Err(Error::Invalid(format!("the encoder {given} has other weights than {own} had in training")));
        }
        let precision = self.record.precision();
        *self = if copy.record.precision() == precision { copy } else { copy.record.at(precision).into() };
        Ok(())
    }
}

impl<E> From<EncoderRecord> for SavedEncoder<E> {
    fn from(record: EncoderRecord) -> Self {
        Self { record, opened: OnceLock::new() }
    }
}
