//! Finds the thanks, regards and signature that close a message, and that would only water down what it says.

use std::ops::Range;

use crate::sentences;

/// A closing formula has one of these words, and otherwise only the fillers.
const FORMULAS: [&str; 11] = [
    "thanks",
    "thank",
    "thx",
    "cheers",
    "regards",
    "wishes",
    "sincerely",
    "faithfully",
    "warmly",
    "respectfully",
    "sent",
];

const FILLERS: &str = "a advance again all and at attention best for from help in iphone kind kindest kindly lot many \
    much my of phone so the time very warm with you your yours";

/// A signature that has more words is taken for part of the message.
const MAX_WORDS: usize = 40;

/// The bytes of each sentence of `text` before its sign-off. The first one always stays.
pub(super) fn sentences_before(text: &str) -> Vec<Range<usize>> {
    let mut sentences = sentences::split(text);
    let mut kept = sentences.len();
    let mut words = 0;
    for (index, sentence) in sentences.iter().enumerate().skip(1).rev() {
        let own = Vec::from_iter(text[sentence.clone()].split_whitespace());
        let formula = own.iter().take_while(|word| is_among(word, FORMULAS) || is_filler(word)).count();
        words += own.len();
        if words > MAX_WORDS || !own[formula..].iter().all(|word| fits_signature(word)) {
            break;
        }
        if own[..formula].iter().any(|word| is_among(word, FORMULAS)) || matches!(own[0], "Best," | "Yours,") {
            kept = index;
        }
    }
    sentences.truncate(kept);
    sentences
}

fn is_filler(word: &str) -> bool {
    is_among(word, FILLERS.split(' '))
}

fn is_among(word: &str, known: impl IntoIterator<Item = &'static str>) -> bool {
    let word = word.trim_end_matches([',', '.', '!']);
    known.into_iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// A name, a title, a number or a separator; not a word that ends a sentence or is shouted.
fn fits_signature(word: &str) -> bool {
    let is_shouted = word.len() > 2 && word.bytes().all(|byte| byte.is_ascii_uppercase());
    let is_name = word.starts_with(|c: char| c.is_uppercase() || c.is_ascii_digit() || matches!(c, '+' | '('));
    (is_name && !is_shouted && !sentences::ends_sentence(word)) || matches!(word, "|" | "-" | "&" | "/" | "of" | "and")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn without(text: &str) -> &str {
        &text[..sentences_before(text).last().unwrap().end]
    }

    #[test]
    fn thanks_and_signatures_go() {
        for ending in [
            " Thanks.",
            " Thank you so much for your help! Best regards, Dr. Zoë Park",
            "\n\nBest,\nSam Lee\nHead of Sales | Acme Ltd.\n+44 20 7946 0000",
            "\nSent from my iPhone",
        ] {
            assert_eq!(without(&format!("It broke.{ending}")), "It broke.");
        }
    }

    #[test]
    fn an_ending_that_says_something_stays() {
        for ending in ["Thanks for nothing.", "Thanks 😡", "Thanks. FIX THIS", "Thanks. Useless.", "All the time."] {
            let text = format!("It broke. {ending}");
            assert_eq!(without(&text), text);
        }
        assert_eq!(without("Thank you!"), "Thank you!");
    }
}
