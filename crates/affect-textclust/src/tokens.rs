//! Splits a text into words.

use std::borrow::Cow;
use std::ops::Range;

use affect_core::{Error, Result};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use crate::limits::MAX_TEXT_BYTES;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Tokenizer {
    /// Unicode's word boundaries, and each word [folded](fold).
    Words,
    /// White space, with case and punctuation kept.
    Spaces,
}

impl Tokenizer {
    /// Visits each token, with the bytes of `text` that it came from.
    pub(crate) fn split<'t>(self, text: &'t str, mut visit: impl FnMut(Range<usize>, Cow<'t, str>)) {
        let place = |token: &str| {
            let start = token.as_ptr().addr() - text.as_ptr().addr();
            start..start + token.len()
        };
        match self {
            Self::Words => text.unicode_words().for_each(|word| visit(place(word), fold(word))),
            Self::Spaces => text.split_whitespace().for_each(|token| visit(place(token), token.into())),
        }
    }
}

/// One spelling for all that a reader takes for the same word: lower case, composed accents, no ligatures, wide
/// letters or invisible marks, straight apostrophes, and no possessive ending.
pub(crate) fn fold(word: &str) -> Cow<'_, str> {
    if word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return word.into();
    }
    let mut word = if word.is_ascii() {
        word.to_ascii_lowercase()
    } else {
        let visible =
            word.chars().filter(|c| !matches!(c, '\u{ad}' | '\u{200c}'..='\u{200f}' | '\u{2060}' | '\u{feff}'));
        visible.nfkc().collect::<String>().to_lowercase().replace(['’', '‘'], "'")
    };
    word.truncate(word.strip_suffix("'s").map_or(word.len(), str::len));
    word.into()
}

/// The texts as plain strings, once none is found too long.
pub(crate) fn checked<S: AsRef<str>>(texts: &[S]) -> Result<Vec<&str>> {
    let check = |(row, text): (usize, _)| {
        let text = S::as_ref(text);
        let fits = Error::check_at_most("bytes in a text", MAX_TEXT_BYTES, text.len());
        fits.map(|()| text).map_err(|error| Error::row(row, error))
    };
    texts.iter().enumerate().map(check).collect()
}
