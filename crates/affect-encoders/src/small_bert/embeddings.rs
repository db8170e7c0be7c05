use affect_core::Error;
use serde::{Deserialize, Serialize};

use super::network::Config;
use crate::Result;
use crate::files::Tensors;

pub(super) const CODES: &str = "embeddings.codes";

/// One byte names a row of the codebook.
const CODEBOOK_ROWS: usize = 256;

/// Word embeddings under vector quantisation: each is a scale times a string of short rows from one codebook.
///
/// They stay packed, as a text needs only a few of them.
#[derive(Serialize, Deserialize)]
pub(super) struct Embeddings {
    codebook: Vec<f32>,
    #[serde(deserialize_with = "crate::files::byte_string")]
    codes: Vec<u8>,
    scales: Vec<f32>,
}

impl Embeddings {
    pub(super) fn read(weights: &mut dyn Tensors, count: usize, config: &Config) -> Result<Self> {
        let codes = weights.read(CODES, &[count, config.hidden_size.get() / config.code_size])?;
        if codes.iter().any(|&code| f32::from(code as u8) != code) {
            return Err(weights.invalid(&format_args!("`{CODES}` holds a number that is no byte")));
        }
        Ok(Self {
            codebook: weights.read("embeddings.codebook", &[CODEBOOK_ROWS, config.code_size.get()])?,
            codes: codes.into_iter().map(|code| code as u8).collect(),
            scales: weights.read("embeddings.scales", &[count])?,
        })
    }

    /// Adds the embedding of `token` to `state`.
    pub(super) fn add(&self, token: usize, state: &mut [f32]) {
        match self.codebook.len() / CODEBOOK_ROWS {
            // The bundled encoder's, which is several times faster as a constant.
            3 => self.add_codes(3, token, state),
            size => self.add_codes(size, token, state),
        }
    }

    #[inline(always)]
    fn add_codes(&self, size: usize, token: usize, state: &mut [f32]) {
        let codes = &self.codes[token * (state.len() / size)..];
        let scale = self.scales[token];
        for (values, &code) in state.chunks_exact_mut(size).zip(codes) {
            for (value, entry) in values.iter_mut().zip(&self.codebook[usize::from(code) * size..][..size]) {
                *value += scale * entry;
            }
        }
    }

    pub(super) fn validate(&self, count: usize, config: &Config) -> affect_core::Result<()> {
        let size = config.code_size.get();
        let codes_a_word = config.hidden_size.get() / size;
        Error::check_count("values in an embedding", config.hidden_size.get(), codes_a_word * size)?;
        Error::check_count("values in the codebook", CODEBOOK_ROWS.saturating_mul(size), self.codebook.len())?;
        Error::check_count("codes of embeddings", count.saturating_mul(codes_a_word), self.codes.len())?;
        Error::check_count("scales of embeddings", count, self.scales.len())
    }
}
