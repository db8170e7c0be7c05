//! Section III-C of the paper: the value that a cluster takes in a text.

use affect_core::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::WordClusteringModel;
use crate::vocabulary::Bag;

/// The value of a cluster in a text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Weighting {
    /// 1 if the text has a word of the cluster: the paper's P.
    Presence,
    /// How many of the text's words are in the cluster.
    Count,
    /// That count, divided by the number of the text's words that the model knows.
    RelativeCount,
    /// That count, times ln(training texts / those with the cluster).
    TfIdf,
    /// Equation 6, the paper's D&R: the cluster's discrimination degree, times the sum of the representation degrees
    /// of the text's words in it.
    ///
    /// A word discriminates by equation 5 as printed: 1 / −Σ ln P(word | class), over the classes that it occurs in.
    #[default]
    Degrees,
    /// Equation 6 with the entropy that the paper's prose describes: a word discriminates by 1 / (1 + H(class | word)).
    EntropyDegrees,
}

/// One training text.
pub(crate) struct Example {
    pub(crate) bag: Bag,
    pub(crate) class: usize,
    pub(crate) weight: f64,
}

/// A weighting, with what it learnt from the training texts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Weights {
    weighting: Weighting,
    /// For each cluster, its inverse document frequency or its discrimination degree, or else 1.
    factors: Vec<f32>,
}

/// Above the inverse document frequency that any row weights can give.
const MAX_FACTOR: f32 = 1e3;

impl Weights {
    pub(crate) fn fit(weighting: Weighting, clusters: &WordClusteringModel, examples: &[Example]) -> Self {
        let factors = match weighting {
            Weighting::Presence | Weighting::Count | Weighting::RelativeCount => vec![1.0; clusters.cluster_count()],
            Weighting::TfIdf => inverse_document_frequencies(clusters, examples),
            Weighting::Degrees => discrimination(clusters, examples, by_likelihood),
            Weighting::EntropyDegrees => discrimination(clusters, examples, by_entropy),
        };
        Self { weighting, factors }
    }

    /// What one occurrence of each word of `bag` adds to the value of each of its clusters: `(word's position in the
    /// bag, cluster, amount)`.
    pub(crate) fn shares(&self, clusters: &WordClusteringModel, bag: &[(u32, f32)]) -> Vec<(usize, u32, f32)> {
        let length: f32 = bag.iter().map(|&(_, count)| count).sum();
        let mut shares = Vec::new();
        for (position, &(word, _)) in bag.iter().enumerate() {
            shares.extend(clusters.memberships(word).iter().map(|of| {
                let own = match self.weighting {
                    Weighting::Presence | Weighting::Count | Weighting::TfIdf => 1.0,
                    Weighting::RelativeCount => length.recip(),
                    Weighting::Degrees | Weighting::EntropyDegrees => of.representation,
                };
                (position, of.cluster, own * self.factors[of.cluster as usize])
            }));
        }
        shares.sort_by_key(|&(_, cluster, _)| cluster);
        if self.weighting == Weighting::Presence {
            for cluster in shares.chunk_by_mut(|a, b| a.1 == b.1) {
                let occurrences: f32 = cluster.iter().map(|&(position, ..)| bag[position].1).sum();
                cluster.iter_mut().for_each(|(.., amount)| *amount /= occurrences);
            }
        }
        shares
    }

    /// The value of each cluster in a text. A cluster comes once for each of its words, and its values add up.
    pub(crate) fn values(
        &self,
        clusters: &WordClusteringModel,
        bag: &[(u32, f32)],
    ) -> impl Iterator<Item = (u32, f32)> {
        self.shares(clusters, bag).into_iter().map(|(position, cluster, amount)| (cluster, bag[position].1 * amount))
    }

    pub(crate) fn validate(&self, clusters: &WordClusteringModel) -> Result<()> {
        Error::check_count("cluster weights", clusters.cluster_count(), self.factors.len())?;
        match self.factors.iter().find(|factor| !(0.0..=MAX_FACTOR).contains(*factor)) {
            Some(factor) => Err(Error::Invalid(format!("a cluster has the weight {factor}"))),
            None => Ok(()),
        }
    }
}

fn inverse_document_frequencies(clusters: &WordClusteringModel, examples: &[Example]) -> Vec<f32> {
    let mut texts_with = vec![0.0; clusters.cluster_count()];
    for example in examples {
        clusters
            .clusters_of(&example.bag)
            .into_iter()
            .for_each(|cluster| texts_with[cluster as usize] += example.weight);
    }
    let texts: f64 = examples.iter().map(|example| example.weight).sum();
    texts_with.into_iter().map(|with: f64| ((texts.ln() - with.ln()) as f32).clamp(0.0, MAX_FACTOR)).collect()
}

/// How many texts of one class have a word, out of how many.
struct Occurrence {
    with_word: f64,
    in_class: f64,
}

/// Equation 5 for each cluster: the mean `degree` of its words, over those that the training texts have.
fn discrimination(clusters: &WordClusteringModel, examples: &[Example], degree: fn(&[Occurrence]) -> f64) -> Vec<f32> {
    let mut by_class: Vec<&Example> = examples.iter().filter(|example| example.weight > 0.0).collect();
    by_class.sort_by_key(|example| example.class);
    let mut occurrences: Vec<Vec<Occurrence>> = (0..clusters.word_count()).map(|_| Vec::new()).collect();
    let mut last_class = vec![None; clusters.word_count()];
    for class in by_class.chunk_by(|a, b| a.class == b.class) {
        let in_class = class.iter().map(|example| example.weight).sum();
        for (example, word) in
            class.iter().flat_map(|example| example.bag.iter().map(move |&(word, _)| (example, word as usize)))
        {
            let again = last_class[word].replace(example.class) == Some(example.class);
            match occurrences[word].last_mut() {
                Some(occurrence) if again => occurrence.with_word += example.weight,
                _ => occurrences[word].push(Occurrence { with_word: example.weight, in_class }),
            }
        }
    }
    let mut sums = vec![(0.0, 0u32); clusters.cluster_count()];
    for (occurrences, word) in occurrences.iter().zip(0..).filter(|(occurrences, _)| !occurrences.is_empty()) {
        let degree = degree(occurrences);
        for of in clusters.memberships(word) {
            let (sum, count) = &mut sums[of.cluster as usize];
            (*sum, *count) = (*sum + degree, *count + 1);
        }
    }
    sums.into_iter().map(|(sum, count)| (sum / f64::from(count.max(1))) as f32).collect()
}

/// The sum is 0 for a word in every text of its classes, so the degree is capped at 1.
fn by_likelihood(occurrences: &[Occurrence]) -> f64 {
    occurrences.iter().map(|class| (class.in_class / class.with_word).ln()).sum::<f64>().max(1.0).recip()
}

/// Most words occur in one class and have no entropy, so the paper's plain reciprocal would be infinite.
fn by_entropy(occurrences: &[Occurrence]) -> f64 {
    let texts: f64 = occurrences.iter().map(|class| class.with_word).sum();
    let shares = occurrences.iter().map(|class| class.with_word / texts).filter(|&share| share > 0.0);
    (1.0 - shares.map(|share| share * share.ln()).sum::<f64>()).recip()
}
