//! The words that a model knows, with every spelling of each, so that applying it needs no WordNet.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use affect_core::{Context, Error, Result};
use affect_wordnet::{Lemma, WordNet};
use foldhash::{HashMap, HashMapExt, HashSet};
use serde::{Deserialize, Serialize, Serializer};

use crate::tokens::Tokenizer;

/// A word while a model is fitted: a lemma, or a token that WordNet lacks.
#[derive(Clone)]
pub(crate) struct Word<'a> {
    pub(crate) text: Cow<'a, str>,
    pub(crate) lemma: Option<Lemma<'a>>,
}

impl<'a> From<Lemma<'a>> for Word<'a> {
    fn from(lemma: Lemma<'a>) -> Self {
        Self { text: lemma.as_str().into(), lemma: Some(lemma) }
    }
}

/// Turns tokens into words: drops stop words, and takes the likeliest lemma of the rest.
#[derive(Clone, Debug)]
pub(crate) struct Lemmatizer {
    pub(crate) wordnet: WordNet,
    pub(crate) stop_words: HashSet<String>,
}

impl Lemmatizer {
    /// The distinct words of `texts`, in alphabetical order.
    pub(crate) fn words<'a>(&'a self, texts: &[&'a str], context: &Context<'_>) -> Result<Vec<Word<'a>>> {
        let tokens = distinct_tokens(Tokenizer::Words, texts, context)?.into_iter();
        let mut words: Vec<_> = tokens
            .filter(|token| !self.stop_words.contains(&**token))
            .map(|token| self.wordnet.lemma(&token).map_or(Word { text: token, lemma: None }, Word::from))
            .collect();
        words.sort_unstable_by(|a, b| a.text.cmp(&b.text).then(a.lemma.map(Lemma::pos).cmp(&b.lemma.map(Lemma::pos))));
        words.dedup_by(|a, b| a.text == b.text && a.lemma == b.lemma);
        Ok(words)
    }

    /// The vocabulary of distinct `words`, which knows every token that this would turn into one of them.
    pub(crate) fn vocabulary(&self, words: &[Word<'_>]) -> Vocabulary {
        let mut spellings = HashMap::with_capacity(4 * words.len());
        for (word, id) in words.iter().zip(0..) {
            let forms = word.lemma.map_or_else(|| vec![word.text.to_string()], Lemma::forms).into_iter();
            let own = forms.filter(|form| self.wordnet.lemma(form) == word.lemma && !self.stop_words.contains(form));
            spellings.extend(own.map(|form| (form, id)));
        }

        Vocabulary {
            tokenizer: Tokenizer::Words,
            words: words.iter().map(|word| word.text.to_string()).collect(),
            spellings,
        }
    }
}

fn distinct_tokens<'t>(
    tokenizer: Tokenizer,
    texts: &[&'t str],
    context: &Context<'_>,
) -> Result<HashSet<Cow<'t, str>>> {
    let mut tokens = HashSet::default();
    for (row, text) in texts.iter().enumerate() {
        if row % 4_096 == 0 {
            context.report("reading words", row, texts.len())?;
        }
        tokenizer.split(text, |_, token| tokens.extend([token]));
    }
    Ok(tokens)
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Vocabulary {
    tokenizer: Tokenizer,
    /// A spelling comes twice if it is a lemma in two parts of speech.
    pub(crate) words: Vec<String>,
    /// The word of each token.
    #[serde(serialize_with = "in_order")]
    spellings: HashMap<String, u32>,
}

/// Keeps the order of a hash map out of the model file.
fn in_order<S: Serializer>(map: &HashMap<String, u32>, serializer: S) -> Result<S::Ok, S::Error> {
    BTreeMap::from_iter(map).serialize(serializer)
}

impl Vocabulary {
    /// Whatever stands between spaces in `texts`, each a word of its own.
    pub(crate) fn of_raw_tokens(texts: &[&str], context: &Context<'_>) -> Result<Self> {
        let mut words: Vec<String> =
            distinct_tokens(Tokenizer::Spaces, texts, context)?.into_iter().map(String::from).collect();
        words.sort_unstable();
        Ok(Self { tokenizer: Tokenizer::Spaces, spellings: words.iter().cloned().zip(0..).collect(), words })
    }

    /// Visits each known word of `text`, with its bytes there.
    pub(crate) fn find(&self, text: &str, mut visit: impl FnMut(Range<usize>, u32)) {
        self.tokenizer.split(text, |place, token| {
            if let Some(&word) = self.spellings.get(&*token) {
                visit(place, word);
            }
        });
    }

    /// The known words of `text`.
    pub(crate) fn bag(&self, text: &str) -> Bag {
        let mut words = Vec::new();
        self.find(text, |_, word| words.push(word));
        words.sort_unstable();
        words.chunk_by(|a, b| a == b).map(|run| (run[0], run.len() as f32)).collect()
    }

    pub(crate) fn validate(&self) -> Result<()> {
        if self.spellings.values().all(|&word| (word as usize) < self.words.len()) {
            Ok(())
        } else {
            Err(Error::Invalid("a spelling belongs to no word".into()))
        }
    }
}

/// The distinct words of one text, each with how often it occurs.
pub(crate) type Bag = Vec<(u32, f32)>;
