//! When two spellings are one name: of a column, a class or a speaker.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::mem;

use affect_core::Groups;
use unicode_normalization::UnicodeNormalization;

/// `name` without outer white space, or the invisible characters that exporting, pasting and joining files leave there.
pub(crate) fn trim(name: &str) -> &str {
    if let [first, .., last] = name.as_bytes()
        && first.is_ascii_graphic()
        && last.is_ascii_graphic()
    {
        return name;
    }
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

/// Whether `cell` is empty, or is how R, pandas, a database or a spreadsheet writes that it has no value.
///
/// Case counts, since `Nan` and `Na` are people's names. `None` is left out, since it is a usual name for a class.
pub(crate) fn is_missing(cell: &str) -> bool {
    const WORDS: [&str; 12] = ["", "NA", "N/A", "n/a", "<NA>", "NaN", "nan", "-nan", "NULL", "null", "\\N", "#NA"];
    const ERRORS: [&str; 8] = ["#N/A", "#NV", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];
    WORDS.contains(&cell) || ERRORS.contains(&cell)
}

/// Whether a table takes two spellings for one label or speaker.
///
/// Case, outer spaces, Unicode form and a full stop at the end play no part, nor does the way in which a program wrote
/// a whole number or a flag. Use it to match a table's labels to a model's classes.
///
/// ```
/// use affect_corpora::same_label;
///
/// assert!(same_label("Joy", "joy") && same_label("1.0", "1") && same_label("TRUE", "1"));
/// assert!(!same_label("1.10", "1.1"));
/// ```
pub fn same_label(a: &str, b: &str) -> bool {
    label_key(a) == label_key(b)
}

fn label_key(name: &str) -> String {
    let name = trim(name);
    let key = key(name.strip_suffix('.').filter(|rest| !rest.ends_with('.')).unwrap_or(name));
    match key.as_str() {
        "true" => "1".into(),
        "false" => "0".into(),
        other => whole_part(other).unwrap_or(other).into(),
    }
}

/// The `1` of `1.0` or `1,00`, as pandas writes a column of whole numbers that once had a gap. `1,000` may be more.
fn whole_part(name: &str) -> Option<&str> {
    let (whole, fraction) = name.split_once(['.', ','])?;
    let is_zero = fraction.bytes().all(|digit| digit == b'0') && fraction != "000";
    (is_zero && whole.parse::<i64>().is_ok()).then_some(whole)
}

/// Gives names that are the [`same_label`] their commonest spelling, but `1` rather than `1.0`.
///
/// A tie goes to the shortest, then to the one that sorts last, which is in lower case. The order of rows plays no part.
pub(crate) fn unify<'a>(names: impl IntoIterator<Item = &'a mut String>) {
    let mut names: Vec<_> = names.into_iter().collect();
    let spellings = Groups::new(&names).members();
    let mut commonest = BTreeMap::<String, (bool, usize, Reverse<usize>, String)>::new();
    for members in &spellings {
        let spelling = &*names[members[0]];
        let rank = (whole_part(spelling).is_none(), members.len(), Reverse(spelling.len()), spelling.clone());
        let best = commonest.entry(label_key(spelling)).or_default();
        *best = rank.max(mem::take(best));
    }
    for members in spellings {
        let best = composed(&commonest[&label_key(names[members[0]])].3);
        for member in members {
            names[member].clone_from(&best);
        }
    }
}
