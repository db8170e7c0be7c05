use affect_core::{Error, ModelFile, Result, SparseRows, Transform};
use serde::{Deserialize, Serialize};

use crate::tokens::checked;
use crate::vocabulary::Vocabulary;

/// Word clusters, which turn a text into one column for each: 1 if the text has a word of it.
///
/// It holds every spelling of its words, so it needs no WordNet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WordClusteringModel {
    pub(crate) vocabulary: Vocabulary,
    /// For each word, the clusters that hold it, in order.
    memberships: Vec<Vec<Membership>>,
    /// For each cluster, its emotion if the lexicon made it.
    emotions: Vec<Option<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Membership {
    pub(crate) cluster: u32,
    /// Equation 4, from 0 to 1.
    pub(crate) representation: f32,
}

/// One column of a [`WordClusteringModel`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cluster<'a> {
    /// Its emotion, if it is one part of speech of an emotion in the lexicon.
    pub emotion: Option<&'a str>,
    /// Its lemmas, each with its representation degree (equation 4).
    pub words: Vec<(&'a str, f32)>,
}

impl WordClusteringModel {
    /// A model of no clusters yet.
    pub(super) fn new(vocabulary: Vocabulary) -> Self {
        Self { memberships: vec![Vec::new(); vocabulary.words.len()], vocabulary, emotions: Vec::new() }
    }

    /// Each word as a cluster of its own.
    pub(crate) fn of_single_words(vocabulary: Vocabulary) -> Self {
        let mut model = Self::new(vocabulary);
        (0..model.word_count() as u32).for_each(|word| model.push(None, [(word, 1.0)]));
        model
    }

    /// Adds a cluster of words with their representation degrees.
    pub(super) fn push(&mut self, emotion: Option<&str>, words: impl IntoIterator<Item = (u32, f32)>) {
        let cluster = self.emotions.len() as u32;
        self.emotions.push(emotion.map(String::from));
        for (word, representation) in words {
            self.memberships[word as usize].push(Membership { cluster, representation });
        }
    }

    /// The number of clusters, which is the number of columns.
    pub fn cluster_count(&self) -> usize {
        self.emotions.len()
    }

    /// The clusters, in the order of the columns. A word can be in several.
    pub fn clusters(&self) -> Vec<Cluster<'_>> {
        let empty = self.emotions.iter().map(|emotion| Cluster { emotion: emotion.as_deref(), words: Vec::new() });
        let mut clusters: Vec<_> = empty.collect();
        for (word, memberships) in self.vocabulary.words.iter().zip(&self.memberships) {
            for membership in memberships {
                clusters[membership.cluster as usize].words.push((word, membership.representation));
            }
        }
        clusters
    }

    pub(crate) fn word_count(&self) -> usize {
        self.memberships.len()
    }

    pub(crate) fn memberships(&self, word: u32) -> &[Membership] {
        &self.memberships[word as usize]
    }

    /// The distinct clusters of some words, in order.
    pub(crate) fn clusters_of(&self, bag: &[(u32, f32)]) -> Vec<u32> {
        let mut clusters: Vec<_> =
            bag.iter().flat_map(|&(word, _)| self.memberships(word)).map(|of| of.cluster).collect();
        clusters.sort_unstable();
        clusters.dedup();
        clusters
    }
}

impl<S: AsRef<str> + Sync> Transform<[S]> for WordClusteringModel {
    type Output = SparseRows;

    fn transform(&self, texts: &[S]) -> Result<SparseRows> {
        let mut rows = SparseRows::new(self.cluster_count())?;
        for text in checked(texts)? {
            rows.push(self.clusters_of(&self.vocabulary.bag(text)).into_iter().map(|cluster| (cluster, 1.0)))?;
        }
        Ok(rows)
    }
}

impl ModelFile for WordClusteringModel {
    const KIND: &'static str = "word-clustering";

    fn validate(&self) -> Result<()> {
        self.vocabulary.validate()?;
        Error::check_count("words with clusters", self.vocabulary.words.len(), self.memberships.len())?;
        let sound =
            |of: &Membership| (of.cluster as usize) < self.cluster_count() && (0.0..=1.0).contains(&of.representation);
        if self.memberships.iter().all(|all| all.iter().all(sound) && all.is_sorted_by(|a, b| a.cluster < b.cluster)) {
            Ok(())
        } else {
            Err(Error::Invalid("a word's clusters are out of order, or a cluster or degree is out of range".into()))
        }
    }
}
