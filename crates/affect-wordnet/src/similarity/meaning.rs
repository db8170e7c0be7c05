use smallvec::SmallVec;

use super::memo::Spelling;
use crate::morphology::{self, normalize};
use crate::{Lemma, Pos, Sense, Synset, WordNet};

pub(super) type Ids = SmallVec<[u32; 32]>;

/// What a measure can compare: one or more synsets. With several, the closest pair counts.
///
/// | Type | Stands for |
/// |---|---|
/// | `&str`, `String` | every sense of every lemma of the word, in any part of speech |
/// | `(&str, Pos)` | the same in one part of speech |
/// | [`Lemma`] | every sense of the lemma |
/// | [`Synset`], [`Sense`] | that synset |
/// | a slice, `Vec`, `Option` or reference of these | all that they stand for |
///
/// An unknown word stands for nothing, and so does a synset of another [`WordNet`].
pub trait Meaning: Sealed {}

impl<T: Sealed + ?Sized> Meaning for T {}

pub trait Sealed {
    /// Adds the synsets that it stands for.
    fn add_to(&self, ids: &mut Ids, wordnet: &WordNet);

    /// How it is spelt, if it is one word.
    fn spelling(&self) -> Option<Spelling<'_>> {
        None
    }
}

impl Sealed for Synset<'_> {
    #[inline]
    fn add_to(&self, ids: &mut Ids, wordnet: &WordNet) {
        if self.wordnet == wordnet {
            ids.push(self.id);
        }
    }
}

impl Sealed for Sense<'_> {
    fn add_to(&self, ids: &mut Ids, wordnet: &WordNet) {
        self.synset().add_to(ids, wordnet);
    }
}

impl Sealed for Lemma<'_> {
    fn add_to(&self, ids: &mut Ids, wordnet: &WordNet) {
        self.synsets().for_each(|synset| synset.add_to(ids, wordnet));
    }
}

impl Sealed for (&str, Pos) {
    fn add_to(&self, ids: &mut Ids, wordnet: &WordNet) {
        add_word(self.0, &[self.1], ids, wordnet);
    }

    fn spelling(&self) -> Option<Spelling<'_>> {
        Some((self.0, Some(self.1)))
    }
}

impl Sealed for str {
    fn add_to(&self, ids: &mut Ids, wordnet: &WordNet) {
        add_word(self, &Pos::ALL, ids, wordnet);
    }

    fn spelling(&self) -> Option<Spelling<'_>> {
        Some((self, None))
    }
}

fn add_word(form: &str, parts: &[Pos], ids: &mut Ids, wordnet: &WordNet) {
    let store = wordnet.store();
    for lemma in &morphology::lemmas(store, &normalize(form), parts) {
        ids.extend(lemma.senses().map(|sense| store.senses.values.get(sense)));
    }
}

impl Sealed for String {
    fn add_to(&self, ids: &mut Ids, wordnet: &WordNet) {
        self.as_str().add_to(ids, wordnet);
    }

    fn spelling(&self) -> Option<Spelling<'_>> {
        Some((self, None))
    }
}

impl<T: Sealed> Sealed for [T] {
    fn add_to(&self, ids: &mut Ids, wordnet: &WordNet) {
        self.iter().for_each(|meaning| meaning.add_to(ids, wordnet));
    }
}

impl<T: Sealed> Sealed for Vec<T> {
    fn add_to(&self, ids: &mut Ids, wordnet: &WordNet) {
        self.as_slice().add_to(ids, wordnet);
    }
}

impl<T: Sealed> Sealed for Option<T> {
    fn add_to(&self, ids: &mut Ids, wordnet: &WordNet) {
        self.as_slice().add_to(ids, wordnet);
    }
}

impl<T: Sealed + ?Sized> Sealed for &T {
    fn add_to(&self, ids: &mut Ids, wordnet: &WordNet) {
        (**self).add_to(ids, wordnet);
    }

    fn spelling(&self) -> Option<Spelling<'_>> {
        (**self).spelling()
    }
}
