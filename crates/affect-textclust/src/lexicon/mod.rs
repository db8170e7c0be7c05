//! Words that name or express an emotion.

mod lists;
mod seeds;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use affect_core::Result;
use affect_wordnet::{Pos, WordNet};

/// Lemmas, by part of speech, with the emotions that each expresses. The default has none.
///
/// Collect one from `(emotion, word, part of speech)`, or use [`derive`](Self::derive) or [`read`](Self::read).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct EmotionLexicon {
    /// For each part of speech, each word's emotions.
    words: [BTreeMap<String, BTreeSet<String>>; 4],
}

impl EmotionLexicon {
    /// Our lexicon of anger, disgust, fear, joy, sadness and surprise, grown in `wordnet` from a few senses of each.
    ///
    /// From each seed it takes the kinds of a noun or verb and the likenesses of an adjective, and then the words
    /// derived from those. A word enters only if that is its usual meaning.
    pub fn derive(wordnet: &WordNet) -> Self {
        seeds::grow(wordnet).into_iter().map(|(emotion, lemma)| (emotion, lemma.as_str(), lemma.pos())).collect()
    }

    /// Reads each `<emotion>.txt` in `folder`, in the form of the WordNet-Affect lists of SemEval-2007.
    ///
    /// A line is a part of speech with an offset, which is not used, and then words: `n#05588822 umbrage offense`.
    ///
    /// # Errors
    ///
    /// [`Error::Io`](crate::Error::Io) if the folder or a list cannot be read, or a list is not UTF-8 or is past
    /// [`MAX_LIST_BYTES`](crate::limits::MAX_LIST_BYTES). [`Error::Invalid`](crate::Error::Invalid) if a line has
    /// another form, or the folder holds no words.
    pub fn read(folder: impl AsRef<Path>) -> Result<Self> {
        lists::read(folder.as_ref()).map(Self::from_iter)
    }

    /// The emotions of a lemma, in alphabetical order. `word` is spelt as [`Lemma`](affect_wordnet::Lemma) spells it.
    pub fn emotions_of(&self, word: &str, pos: Pos) -> impl Iterator<Item = &str> + use<'_> {
        self.words[pos as usize].get(word).into_iter().flatten().map(String::as_str)
    }

    /// Every `(emotion, word, part of speech)`, by part of speech and then by word.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &str, Pos)> {
        let words =
            self.words.iter().zip(Pos::ALL).flat_map(|(words, pos)| words.iter().map(move |entry| (entry, pos)));
        words.flat_map(|((word, emotions), pos)| emotions.iter().map(move |emotion| (&**emotion, &**word, pos)))
    }
}

impl<E: Into<String>, W: AsRef<str>> FromIterator<(E, W, Pos)> for EmotionLexicon {
    fn from_iter<I: IntoIterator<Item = (E, W, Pos)>>(entries: I) -> Self {
        let mut lexicon = Self::default();
        for (emotion, word, pos) in entries {
            let word = word.as_ref().trim().to_lowercase().replace(' ', "_");
            lexicon.words[pos as usize].entry(word).or_default().insert(emotion.into());
        }
        lexicon
    }
}
