use affect_core::limits::MAX_MAGNITUDE;
use affect_core::{Error, Result};
use foldhash::{HashMap, HashSet};

use super::tokens::Tokens;
use super::{Block, Dictionary, Feature, FeatureBlock, Features, Key, Kind, Token, WordFeatures};
use crate::Settings;
use crate::limits::MAX_TEXT_BYTES;

/// The room that a set of keys keeps, so that one long text does not make it slow to clear for all that follow.
const SPARE_KEYS: usize = 256;

/// Reads texts one after another, and numbers their distinct words from 0, so that each is described only once.
///
/// A negated word counts as another word.
pub(crate) struct Reader<'a, B> {
    dictionary: &'a Dictionary,
    settings: &'a Settings,
    custom: &'a B,
    words: HashMap<Key, Word>,
    windows_read: usize,
    // Buffers for one text.
    lemmas: Vec<Key>,
    described: WordFeatures,
    spanning: HashSet<Key>,
    reading: Reading<'a>,
}

struct Word {
    number: u32,
    lemma: Key,
    /// The last window that had this word.
    seen_in: usize,
}

/// A word that a reader has not met before.
pub(crate) struct NewWord<'a> {
    pub key: Key,
    spelling: &'a str,
    negated: bool,
    dictionary: &'a Dictionary,
    settings: &'a Settings,
    features: &'a mut WordFeatures,
}

impl<'a> NewWord<'a> {
    /// The key of its lemma, and its features.
    pub fn describe(self) -> (Key, &'a WordFeatures) {
        (self.dictionary.describe(self.spelling, self.negated, self.settings, self.features), self.features)
    }
}

/// One text, ready to be summed.
#[derive(Debug)]
pub(crate) struct Reading<'a> {
    tokens: Tokens<'a>,
    /// The number of each distinct word of each window, and the index of its first token there.
    pub words: Vec<(u32, usize)>,
    /// What multiplies the features of every word.
    pub scale: f32,
    /// The other features, with their final values.
    pub features: Vec<Feature>,
}

impl Reading<'_> {
    pub fn tokens(&self) -> &[Token] {
        &self.tokens.list
    }
}

impl<'a, B: FeatureBlock> Reader<'a, B> {
    pub fn new(dictionary: &'a Dictionary, settings: &'a Settings, custom: &'a B) -> Self {
        Self {
            dictionary,
            settings,
            custom,
            words: HashMap::default(),
            windows_read: 0,
            lemmas: Vec::new(),
            described: Vec::new(),
            spanning: HashSet::default(),
            reading: Reading { tokens: dictionary.tokens(), words: Vec::new(), scale: 1.0, features: Vec::new() },
        }
    }

    /// Reads `text`, and passes each new word, in the order of their numbers, to `learn`, which returns its lemma.
    pub fn read(&mut self, text: &str, mut learn: impl FnMut(NewWord<'_>) -> Key) -> Result<&Reading<'a>> {
        Error::check_at_most("bytes in the text", MAX_TEXT_BYTES, text.len())?;
        let Reading { tokens, words, scale, features } = &mut self.reading;
        tokens.split(text);
        words.clear();
        self.lemmas.clear();
        let windows = tokens.list.len().div_ceil(self.dictionary.window as usize).max(1);
        let window = tokens.list.len().div_ceil(windows).max(1);
        for (index, token) in tokens.list.iter().enumerate() {
            self.windows_read += usize::from(index % window == 0);
            let key = token.key.negated(token.negated);
            let number = self.words.len() as u32;
            let word = self.words.entry(key).or_insert_with(|| {
                let lemma = learn(NewWord {
                    key,
                    spelling: tokens.spelling(token),
                    negated: token.negated,
                    dictionary: self.dictionary,
                    settings: self.settings,
                    features: &mut self.described,
                });
                Word { number, lemma, seen_in: 0 }
            });
            self.lemmas.push(word.lemma);
            if std::mem::replace(&mut word.seen_in, self.windows_read) != self.windows_read {
                words.push((word.number, index));
            }
        }
        *scale = (words.len().max(1) as f32 * windows as f32).sqrt().recip();

        features.clear();
        for (tokens, lemmas) in tokens.list.chunks(window).zip(self.lemmas.chunks(window)) {
            spanning_features(tokens, lemmas, |block, key, from, to| {
                if self.spanning.insert(key) {
                    features.push(Feature { block, key, value: *scale, range: from.range.start..to.range.end });
                }
            });
            self.spanning.clear();
            self.spanning.shrink_to(SPARE_KEYS);
        }
        let built_in = features.len();
        self.custom.extract(text, &mut Features(features));
        match features[built_in..].iter().find(|f| f.value.is_nan() || f64::from(f.value.abs()) > MAX_MAGNITUDE) {
            Some(bad) => {
                Err(Error::Invalid(format!("the feature block gave {:e}, which is not a usable number", bad.value)))
            }
            None => Ok(&self.reading),
        }
    }
}

/// Passes `add` each feature that a word's spelling does not give: its neighbours, and how it is written.
///
/// With it come its first and last token.
fn spanning_features(tokens: &[Token], lemmas: &[Key], mut add: impl FnMut(Block, Key, &Token, &Token)) {
    let (Some(first), Some(last)) = (tokens.first(), tokens.last()) else { return };
    let pair = Key::new(Block::Pairs);
    add(Block::Pairs, pair.then(pair).then(lemmas[0]), first, first);
    add(Block::Pairs, pair.then(lemmas[lemmas.len() - 1]).then(pair), last, last);
    for (index, token) in tokens.iter().enumerate() {
        let mut run = pair.then(lemmas[index]);
        for (next, &lemma) in tokens[index + 1..].iter().zip(&lemmas[index + 1..]).take(3) {
            run = run.then(lemma);
            add(Block::Pairs, run, token, next);
            if (token.kind, next.kind) != (Kind::Character, Kind::Character) {
                break;
            }
        }
        if token.shouted {
            add(Block::Words, Key::word("in capitals"), token, token);
        }
        if token.stretched {
            let key = Key::word("drawn out");
            add(Block::Words, if token.kind == Kind::Word { key } else { key.then(lemmas[index]) }, token, token);
        }
    }
}
