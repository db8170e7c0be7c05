//! Section III-B of the paper: emotion words cluster by emotion and part of speech, and other words by meaning.

mod merge;
mod model;

use std::collections::BTreeMap;
use std::sync::Arc;

use affect_core::{Context, Error, Fit, Result};
use affect_wordnet::{Lemma, Pos, STOP_WORDS, WordNet};
use foldhash::HashMap;
pub use model::{Cluster, WordClusteringModel};

use crate::limits::MAX_NEIGHBOUR_PAIRS;
use crate::tokens::{checked, fold};
use crate::vocabulary::{Lemmatizer, Word};
use crate::{EmotionLexicon, JiangConrath, WordDistance};

/// Groups the words of some texts into overlapping clusters. It uses no labels.
///
/// Words of the emotion lexicon form one cluster for each emotion and part of speech. Every other word starts a
/// cluster with its neighbours, and clusters merge while they overlap enough.
#[derive(Clone, Debug)]
#[must_use]
pub struct WordClustering<D = JiangConrath> {
    pub(crate) lemmatizer: Lemmatizer,
    lexicon: Arc<EmotionLexicon>,
    distance: D,
    alpha: f64,
    beta: f64,
}

#[cfg(feature = "bundled")]
impl Default for WordClustering {
    fn default() -> Self {
        Self::with_wordnet(WordNet::bundled())
    }
}

impl WordClustering {
    /// The paper's settings, over the bundled WordNet.
    #[cfg(feature = "bundled")]
    pub fn new() -> Self {
        Self::default()
    }

    /// The paper's settings, with the lemmas, the distance and the derived lexicon of `wordnet`.
    pub fn with_wordnet(wordnet: &WordNet) -> Self {
        let stop_words = STOP_WORDS.iter().map(|word| fold(word).into()).collect();
        Self {
            lemmatizer: Lemmatizer { wordnet: wordnet.clone(), stop_words },
            lexicon: EmotionLexicon::derive(wordnet).into(),
            distance: JiangConrath::new(wordnet),
            alpha: 0.55,
            beta: 0.6,
        }
    }
}

impl<D> WordClustering<D> {
    /// Two words are neighbours when 1 / distance is above `alpha`, so more gives tighter clusters. Default 0.55.
    pub fn alpha(self, alpha: f64) -> Self {
        Self { alpha, ..self }
    }

    /// Two clusters merge when they share more than this part of the smaller one, from 0 to below 1. Default 0.6.
    pub fn beta(self, beta: f64) -> Self {
        Self { beta, ..self }
    }

    /// Sets the emotion words. Default [`EmotionLexicon::derive`].
    pub fn lexicon(self, lexicon: EmotionLexicon) -> Self {
        Self { lexicon: lexicon.into(), ..self }
    }

    /// Sets the words to leave out. Default [`STOP_WORDS`].
    pub fn stop_words(mut self, stop_words: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.lemmatizer.stop_words = stop_words.into_iter().map(|word| fold(word.as_ref()).into()).collect();
        self
    }

    /// Sets the distance between words. Default [`JiangConrath::new`].
    pub fn distance<E: WordDistance>(self, distance: E) -> WordClustering<E> {
        WordClustering {
            lemmatizer: self.lemmatizer,
            lexicon: self.lexicon,
            distance,
            alpha: self.alpha,
            beta: self.beta,
        }
    }

    pub(crate) fn is_emotion_word(&self, word: &Word<'_>) -> bool {
        word.lemma.is_some_and(|lemma| self.lexicon.emotions_of(lemma.as_str(), lemma.pos()).next().is_some())
    }

    /// The words of each emotion and part of speech that occurs in `words`, sorted.
    ///
    /// The lexicon's other words of those clusters are appended to `words`, so that new texts can use them.
    fn emotion_clusters<'a>(&'a self, words: &mut Vec<Word<'a>>) -> BTreeMap<(&'a str, Pos), Vec<u32>> {
        let (mut clusters, mut ids) = (BTreeMap::<_, Vec<u32>>::new(), HashMap::<Lemma<'_>, u32>::default());
        for (lemma, id) in words.iter().zip(0..).filter_map(|(word, id)| Some((word.lemma?, id))) {
            for emotion in self.lexicon.emotions_of(lemma.as_str(), lemma.pos()) {
                clusters.entry((emotion, lemma.pos())).or_default().push(id);
                ids.insert(lemma, id);
            }
        }
        // A compound is never one token.
        for (emotion, word, pos) in self.lexicon.entries().filter(|(_, word, _)| !word.contains(['_', '-'])) {
            if let Some(cluster) = clusters.get_mut(&(emotion, pos))
                && let Some(lemma) = self.lemmatizer.wordnet.lookup(word, pos)
            {
                cluster.push(*ids.entry(lemma).or_insert_with(|| {
                    words.push(lemma.into());
                    words.len() as u32 - 1
                }));
            }
        }
        for cluster in clusters.values_mut() {
            cluster.sort_unstable();
            cluster.dedup();
        }
        clusters
    }
}

impl<D: WordDistance> WordClustering<D> {
    /// Clusters the words of `texts`.
    ///
    /// # Errors
    ///
    /// If a text is longer than [`MAX_TEXT_BYTES`](crate::limits::MAX_TEXT_BYTES), the texts hold nothing but stop
    /// words, [`alpha`](Self::alpha) or [`beta`](Self::beta) is out of range, there would be more than
    /// [`MAX_NEIGHBOUR_PAIRS`], or a distance between words is not finite.
    pub fn fit<S: AsRef<str> + Sync>(&self, texts: &[S]) -> Result<WordClusteringModel> {
        self.fit_with(texts, &(), &Context::new())
    }

    pub(crate) fn cluster(&self, texts: &[&str], context: &Context<'_>) -> Result<WordClusteringModel> {
        Error::check_positive("alpha", self.alpha)?;
        if !(0.0..1.0).contains(&self.beta) {
            return Err(Error::parameter("beta", "at least 0 and below 1", self.beta));
        }
        let mut words = self.lemmatizer.words(texts, context)?;
        let seen = words.len() as u32;
        Error::check_at_least("words that are not stop words", 1, words.len())?;
        let emotion_clusters = self.emotion_clusters(&mut words);
        let resolve = |word: u32| words[word as usize].lemma.and_then(|lemma| self.distance.resolve(lemma));

        let mut model = WordClusteringModel::new(self.lemmatizer.vocabulary(&words));
        for ((emotion, _), members) in emotion_clusters {
            let resolved: Vec<_> = members.iter().map(|&word| resolve(word)).collect();
            let degrees = self.representation(&resolved, members.partition_point(|&word| word < seen))?;
            model.push(Some(emotion), members.into_iter().zip(degrees));
        }
        let content_words = (0..seen).filter(|&word| !self.is_emotion_word(&words[word as usize]));
        let (alone, neighbourhoods) = self.neighbourhoods(content_words.map(|word| (word, resolve(word))))?;
        for members in merge::merge(neighbourhoods, words.len(), self.beta, context)? {
            let resolved: Vec<_> = members.iter().map(|&word| resolve(word)).collect();
            model.push(None, members.into_iter().zip(self.representation(&resolved, resolved.len())?));
        }
        alone.into_iter().for_each(|word| model.push(None, [(word, 1.0)]));
        Ok(model)
    }

    /// The words with no neighbour, and for each other word the sorted set of it and its neighbours.
    fn neighbourhoods(&self, words: impl Iterator<Item = (u32, Option<D::Word>)>) -> Result<(Vec<u32>, Vec<Vec<u32>>)> {
        let (mut alone, mut sets, mut resolved) = (Vec::new(), Vec::new(), Vec::new());
        for (id, word) in words {
            if let Some(word) = word {
                sets.push(vec![id]);
                resolved.push(word);
            } else {
                alone.push(id);
            }
        }
        for (count, (a, b)) in self.distance.neighbours(&resolved, self.alpha.recip()).enumerate() {
            if count == MAX_NEIGHBOUR_PAIRS {
                let expected = format!("high enough to leave at most {MAX_NEIGHBOUR_PAIRS} pairs of neighbours");
                return Err(Error::parameter("alpha", expected, self.alpha));
            }
            let (first, second) = (sets[a][0], sets[b][0]);
            sets[a].push(second);
            sets[b].push(first);
        }
        alone.extend(sets.extract_if(.., |set| set.len() == 1).flatten());
        sets.iter_mut().for_each(|set| set.sort_unstable());
        Ok((alone, sets))
    }

    /// Equation 4 for each of a cluster's `members`: 1 / the sample deviation of its distances to itself and to the
    /// first `seen` members, which are those of the training texts.
    ///
    /// Synonyms have no deviation, so the degree is capped at 1, and is 1 where there is nothing to compare.
    fn representation(&self, members: &[Option<D::Word>], seen: usize) -> Result<Vec<f32>> {
        let degree = |(own, word): (usize, &Option<D::Word>)| {
            let others = members[..seen].iter().enumerate().filter(|&(other, _)| other != own);
            let distances = others.filter_map(|(_, other)| self.distance.distance(word.as_ref()?, other.as_ref()?));
            let distances: Vec<f64> = distances.chain([0.0]).collect();
            Error::check_finite("distances between words", &distances)?;
            let mean = distances.iter().sum::<f64>() / distances.len() as f64;
            let squares: f64 = distances.iter().map(|distance| (distance - mean).powi(2)).sum();
            let deviation = (squares / (distances.len() - 1).max(1) as f64).sqrt();
            Ok(deviation.max(1.0).recip() as f32)
        };
        members.iter().enumerate().map(degree).collect()
    }
}

impl<S: AsRef<str> + Sync, D: WordDistance> Fit<[S]> for WordClustering<D> {
    type Model = WordClusteringModel;

    fn fit_with(&self, texts: &[S], (): &(), context: &Context<'_>) -> Result<WordClusteringModel> {
        self.cluster(&checked(texts)?, context)
    }
}
