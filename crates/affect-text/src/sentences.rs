//! Splits a text into sentences.

use std::ops::Range;

use affect_core::Prediction;
use serde::Serialize;

/// A full stop after one of these, or after a single letter, ends no sentence.
const ABBREVIATIONS: [&str; 12] = ["mr", "mrs", "ms", "dr", "prof", "st", "vs", "approx", "ref", "inc", "ltd", "cf"];

/// Mail programs wrap lines at 72 columns or so. A shorter line was ended by its writer.
const WRAPPED_LINE_BYTES: usize = 55;

/// One sentence of a text, and the answer for it alone.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(bound = "L: Ord + Serialize")]
#[non_exhaustive]
pub struct Sentence<'t, L = String> {
    /// The sentence as it stands in the text.
    pub text: &'t str,
    /// Its bytes in the text.
    pub range: Range<usize>,
    /// What the model says of it.
    pub prediction: Prediction<L>,
}

/// The bytes of each sentence, without the white space around it. Emoji and marks stay with the sentence before them.
pub(crate) fn split(text: &str) -> Vec<Range<usize>> {
    let mut sentences: Vec<Range<usize>> = Vec::new();
    let mut is_open = false;
    let mut line_start = 0;
    let mut previous: Option<(&str, usize)> = None;
    for word in text.split_whitespace().flat_map(|word| word.split_inclusive(is_unspaced_stop)) {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        let mut trails = false;
        if let Some((before, end)) = previous {
            let breaks = text[end..start].bytes().filter(|&byte| byte == b'\n').count();
            let is_wrapped =
                breaks == 1 && end - line_start >= WRAPPED_LINE_BYTES && word.starts_with(char::is_lowercase);
            is_open &= !ends_sentence(before) && (breaks == 0 || is_wrapped);
            trails = breaks == 0 && !word.contains(char::is_alphanumeric);
            if breaks > 0 {
                line_start = start;
            }
        }
        match sentences.last_mut() {
            Some(sentence) if is_open || trails => sentence.end = start + word.len(),
            _ => {
                sentences.push(start..start + word.len());
                is_open = true;
            }
        }
        previous = Some((word, start + word.len()));
    }
    sentences
}

fn is_unspaced_stop(c: char) -> bool {
    matches!(c, '。' | '！' | '？')
}

pub(crate) fn ends_sentence(word: &str) -> bool {
    if word.as_bytes().last().is_some_and(u8::is_ascii_alphanumeric) {
        return false;
    }
    let word = word.trim_end_matches(['"', '\'', '”', '’', '»', ')', ']', '*']);
    match word.strip_suffix('.') {
        Some(stem) => !is_abbreviation(stem.rsplit(['.', '(']).next().unwrap_or(stem)),
        None => word.ends_with(['!', '?', '…', '؟', '।']) || word.ends_with(is_unspaced_stop),
    }
}

fn is_abbreviation(stem: &str) -> bool {
    let is_initial = matches!(stem.as_bytes(), [letter] if letter.is_ascii_alphabetic() && *letter != b'I');
    is_initial || ABBREVIATIONS.iter().any(|known| known.eq_ignore_ascii_case(stem))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sentences(text: &str) -> Vec<&str> {
        split(text).into_iter().map(|range| &text[range]).collect()
    }

    #[test]
    fn stops_end_a_sentence_but_not_in_abbreviations_or_numbers() {
        assert_eq!(
            sentences(" Dr. Lee paid 3.50, e.g. in cash. \"Why?\" so did I. wow!! 😀 :) ok"),
            ["Dr. Lee paid 3.50, e.g. in cash.", "\"Why?\"", "so did I.", "wow!! 😀 :)", "ok"]
        );
        assert_eq!(sentences("我很开心。你呢？"), ["我很开心。", "你呢？"]);
        assert!(sentences(" \n").is_empty());
    }

    #[test]
    fn a_line_break_ends_a_sentence_unless_the_line_was_wrapped() {
        let wrapped = "I have now waited for three weeks and I have to say that I am not\nhappy";
        assert_eq!(sentences(&format!("Hi Sam,\r\n{wrapped}\n\nbye")), ["Hi Sam,", wrapped, "bye"]);
    }
}
