//! From an inflected form to its lemmas and back, by the rules of Princeton's manual page morphy(7WN).

use std::borrow::Cow;
use std::cmp::Reverse;

use smallvec::SmallVec;

use crate::Pos;
use crate::store::Store;

/// A word in one part of speech, and where its senses lie in [`Store::senses`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) word: u32,
    pub(crate) pos: Pos,
    start: u32,
    end: u32,
}

impl Entry {
    /// The entry of `word` as a `pos`, if it has such senses.
    #[inline]
    pub(crate) fn new(store: &Store, word: u32, pos: Pos) -> Option<Self> {
        let (synsets, mut senses) = (store.synsets_of(pos), store.senses.starts.range(word));
        let matches = |sense: &u32| synsets.contains(&store.senses.values.get(*sense));
        let start = senses.find(matches)?;
        Some(Self { word, pos, start, end: senses.rfind(matches).unwrap_or(start) + 1 })
    }

    #[inline]
    pub(crate) fn senses(self) -> std::ops::Range<u32> {
        self.start..self.end
    }

    pub(crate) fn count(self, store: &Store) -> u64 {
        self.senses().map(|sense| u64::from(store.sense_counts.get(sense))).sum()
    }
}

/// Each suffix of an inflected form, with what takes its place in the lemma.
fn rules(pos: Pos) -> &'static [(&'static str, &'static str)] {
    match pos {
        Pos::Noun => &[
            ("s", ""),
            ("ses", "s"),
            ("ves", "f"),
            ("xes", "x"),
            ("zes", "z"),
            ("ches", "ch"),
            ("shes", "sh"),
            ("men", "man"),
            ("ies", "y"),
        ],
        Pos::Verb => &[("s", ""), ("ies", "y"), ("es", ""), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")],
        Pos::Adjective => &[("er", ""), ("est", ""), ("er", "e"), ("est", "e")],
        Pos::Adverb => &[],
    }
}

/// A word as WordNet's index spells it: in lower case, with underscores for spaces.
#[inline]
pub(crate) fn normalize(word: &str) -> Cow<'_, str> {
    if word.bytes().all(|byte| byte.is_ascii_graphic() && !byte.is_ascii_uppercase()) {
        word.into()
    } else {
        word.split_whitespace().collect::<Vec<_>>().join("_").to_lowercase().replace('’', "'").into()
    }
}

/// The lemmas of a normalised `form`: itself, then its irregular bases or else what one rule leaves.
pub(crate) fn lemmas(store: &Store, form: &str, pos: Pos) -> SmallVec<[Entry; 4]> {
    let mut lemmas = SmallVec::<[Entry; 4]>::new();
    let mut add = |word| {
        let new = Entry::new(store, word, pos).filter(|entry| !lemmas.contains(entry));
        lemmas.extend(new);
    };
    let mut regular = true;
    if let Some(word) = store.words.find(form.as_bytes()) {
        add(word);
        // "boss" is not the plural of the genus Bos, nor "us" of the letter.
        regular = pos != Pos::Noun || (form.len() > 2 && !form.ends_with("ss"));
        for base in store.bases.get(word).filter(|base| base % 4 == pos as u32) {
            add(base / 4);
            regular = false;
        }
    }
    if regular {
        for (stem, ending) in
            rules(pos).iter().filter_map(|(suffix, ending)| Some((form.strip_suffix(suffix)?, ending)))
        {
            let mut base = SmallVec::<[u8; 32]>::from_slice(stem.as_bytes());
            base.extend_from_slice(ending.as_bytes());
            store.words.find(&base).into_iter().for_each(&mut add);
        }
    }
    lemmas
}

/// The lemma of a normalised `form` that was tagged most often; of equals, the first by part of speech and by rule.
pub(crate) fn likeliest(store: &Store, form: &str) -> Option<Entry> {
    Pos::ALL.into_iter().flat_map(|pos| lemmas(store, form, pos)).min_by_key(|entry| Reverse(entry.count(store)))
}

/// The forms that a rule would turn into `lemma`.
pub(crate) fn regular_forms(lemma: &str, pos: Pos) -> impl Iterator<Item = String> {
    rules(pos).iter().filter_map(|(suffix, ending)| Some([lemma.strip_suffix(ending)?, suffix].concat()))
}
