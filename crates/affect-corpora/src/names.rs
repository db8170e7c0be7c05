//! When two spellings are one name: of a column, a class or a speaker.

use std::collections::BTreeMap;

use unicode_normalization::UnicodeNormalization;

/// `name` without outer white space, or the invisible characters that exporting, pasting and joining files leave there.
pub(crate) fn trim(name: &str) -> &str {
    name.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\0' | '\u{feff}' | '\u{200b}'))
}

/// What spellings of one name share, whatever their case, outer spaces and Unicode form.
pub(crate) fn key(name: &str) -> String {
    let name = trim(name);
    if name.is_ascii() { name.to_ascii_lowercase() } else { name.nfkc().collect::<String>().to_lowercase() }
}

/// `name` with its accents composed. macOS writes them apart in the names of files.
pub(crate) fn composed(name: &str) -> String {
    name.nfc().collect()
}

/// Gives names with one [`key`], but for a full stop at the end, their commonest spelling.
///
/// A tie goes to the spelling that sorts last, which is the lower-case one, so the order of rows plays no part.
pub(crate) fn unify<'a>(names: impl IntoIterator<Item = &'a mut String>) {
    let key = |name: &str| key(name.strip_suffix('.').filter(|rest| !rest.ends_with('.')).unwrap_or(name));
    let names: Vec<_> = names.into_iter().collect();
    let mut counts = BTreeMap::<&str, usize>::new();
    for name in &names {
        *counts.entry(name).or_default() += 1;
    }
    let mut commonest = BTreeMap::<String, (usize, String)>::new();
    for (spelling, count) in counts {
        let best = commonest.entry(key(spelling)).or_default();
        if count >= best.0 {
            *best = (count, composed(spelling));
        }
    }
    for name in names {
        name.clone_from(&commonest[&key(name)].1);
    }
}
