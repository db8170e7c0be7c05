use std::path::Path;

use tokenizers::{EncodeOptions, TruncationParams};

use super::TextEncoder;
use super::settings::Settings;
use crate::files::read_text;
use crate::record::Fingerprint;
use crate::{Error, Result};

/// A model's own tokenizer, with the steps that sentence-transformers puts before it.
pub(super) struct Tokenizer {
    pipeline: tokenizers::Tokenizer,
    options: EncodeOptions,
    prompt: String,
    lowercase: bool,
    max_tokens: usize,
    vocabulary_size: usize,
}

impl Tokenizer {
    pub(super) fn load(
        path: &Path,
        settings: &Settings,
        vocabulary_size: usize,
        fingerprint: &mut Fingerprint,
    ) -> Result<Self> {
        let json = read_text(path)?;
        // Git may change a file's line ends, and that leaves it the same tokenizer.
        let compact: Vec<u8> = json.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
        fingerprint.add("tokenizer", &compact);
        Ok(Self {
            pipeline: tokenizers::from_str(&json).map_err(|cause| Error::invalid(path, cause))?,
            // The file's own padding and truncation are leftovers of the model's training.
            options: EncodeOptions::default()
                .without_padding()
                .with_truncation(TruncationParams::new(settings.max_tokens)),
            prompt: settings.prompt.clone(),
            lowercase: settings.lowercase,
            max_tokens: settings.max_tokens,
            vocabulary_size,
        })
    }

    /// Between one and `max_tokens` tokens, each of which has an embedding.
    pub(super) fn tokens(&self, text: &str) -> Result<Vec<u32>, tokenizers::Error> {
        if text.len() > TextEncoder::MAX_TEXT_BYTES {
            return Err(
                format!("the text has {} bytes, and the limit is {}", text.len(), TextEncoder::MAX_TEXT_BYTES).into()
            );
        }
        let text = [&self.prompt, text.trim()].concat();
        let text = if self.lowercase { text.to_lowercase() } else { text };
        let encodings = self.pipeline.encode(text, &self.options).wait()?;
        let tokens = encodings.first().map_or(&[][..], |encoding| encoding.ids());
        if !(1..=self.max_tokens).contains(&tokens.len()) {
            return Err(format!("the tokenizer gave {} tokens, not 1 to {}", tokens.len(), self.max_tokens).into());
        }
        match tokens.iter().find(|&&token| token as usize >= self.vocabulary_size) {
            Some(token) => Err(format!("the tokenizer gave the token {token}, which the model's weights lack").into()),
            None => Ok(tokens.to_vec()),
        }
    }
}
