//! The whole method of the paper, from texts to emotions.

use std::ops::Range;

use affect_core::ndarray::Array2;
use affect_core::prelude::*;
use affect_core::{Classes, Context, Error, Label, Result, SparseRows};
use affect_svm::{LinearSvm, LinearSvmModel};
use serde::{Deserialize, Serialize};

use crate::tokens::checked;
use crate::vocabulary::{Bag, Vocabulary};
use crate::weighting::{Example, Weights};
use crate::{JiangConrath, Weighting, WordClustering, WordClusteringModel, WordDistance};

/// What the columns of a text stand for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Features {
    /// Word clusters: the paper's WC.
    #[default]
    Clusters,
    /// The words that would be clustered, each alone: unigrams, the paper's U.
    Words,
    /// Only the words of the emotion lexicon, each alone: the paper's E.
    EmotionWords,
    /// Whatever stands between spaces, with case, punctuation and stop words kept: unigrams with no preprocessing.
    RawTokens,
}

/// Classifies short texts by their weighted word clusters, with a linear SVM. Every step learns from the training
/// texts alone.
///
/// # Errors
///
/// Fitting fails as [`WordClustering::fit`] does, and unless each text has a label, there are two or more classes, and
/// the texts hold a word of the chosen [`Features`]. The model refuses only a text past
/// [`MAX_TEXT_BYTES`](crate::limits::MAX_TEXT_BYTES).
#[derive(Clone, Debug)]
#[must_use]
pub struct ClusterClassifier<D = JiangConrath> {
    clustering: WordClustering<D>,
    features: Features,
    weighting: Weighting,
    svm: LinearSvm,
}

#[cfg(feature = "bundled")]
impl Default for ClusterClassifier {
    fn default() -> Self {
        Self::with_clustering(WordClustering::new())
    }
}

#[cfg(feature = "bundled")]
impl ClusterClassifier {
    /// The paper's best system, WC/D&R, over the bundled WordNet.
    pub fn new() -> Self {
        Self::default()
    }
}

impl<D> ClusterClassifier<D> {
    /// The paper's best system, WC/D&R, over a clustering of your choice.
    pub fn with_clustering(clustering: WordClustering<D>) -> Self {
        let svm = LinearSvm::new().c(1.6).bias(false);
        Self { clustering, features: Features::Clusters, weighting: Weighting::Degrees, svm }
    }

    /// Sets what the columns stand for.
    pub fn features(self, features: Features) -> Self {
        Self { features, ..self }
    }

    /// Sets the value that a column takes.
    pub fn weighting(self, weighting: Weighting) -> Self {
        Self { weighting, ..self }
    }

    /// Sets the SVM. The default is the paper's, LIBLINEAR's `-s 1 -c 1.6`: squared hinge, one-vs-rest, no bias.
    pub fn svm(self, svm: LinearSvm) -> Self {
        Self { svm, ..self }
    }
}

impl<D: WordDistance> ClusterClassifier<D> {
    fn fit_columns(&self, texts: &[&str], context: &Context<'_>) -> Result<WordClusteringModel> {
        let lemmatizer = &self.clustering.lemmatizer;
        let vocabulary = match self.features {
            Features::Clusters => return self.clustering.cluster(texts, context),
            Features::RawTokens => Vocabulary::of_raw_tokens(texts, context)?,
            Features::Words => lemmatizer.vocabulary(&lemmatizer.words(texts, context)?),
            Features::EmotionWords => {
                let mut words = lemmatizer.words(texts, context)?;
                words.retain(|word| self.clustering.is_emotion_word(word));
                lemmatizer.vocabulary(&words)
            }
        };
        Error::check_at_least("words to use as features", 1, vocabulary.words.len())?;
        Ok(WordClusteringModel::of_single_words(vocabulary))
    }
}

impl<S: AsRef<str> + Sync, L: Label, D: WordDistance> Fit<[S], [L]> for ClusterClassifier<D> {
    type Model = ClusterClassifierModel<L>;

    fn fit_with(&self, texts: &[S], labels: &[L], context: &Context<'_>) -> Result<Self::Model> {
        let texts = checked(texts)?;
        Error::check_count("labels", texts.len(), labels.len())?;
        let (_, classes) = Classes::encode(labels)?;
        let row_weights = context.weights(texts.len())?;
        let weight = |row: usize| row_weights.map_or(1.0, |weights| weights[row]);

        // A text of weight 0 is not there, so its words must not shape the clusters.
        let present: Vec<_> = (0..texts.len()).filter(|&row| weight(row) > 0.0).map(|row| texts[row]).collect();
        let clusters = self.fit_columns(&present, context)?;
        let example =
            |row: usize| Example { bag: clusters.vocabulary.bag(texts[row]), class: classes[row], weight: weight(row) };
        let examples: Vec<_> = (0..texts.len()).map(example).collect();
        let weights = Weights::fit(self.weighting, &clusters, &examples);
        let rows = rows(&clusters, &weights, examples.into_iter().map(|example| example.bag))?;
        Ok(ClusterClassifierModel { svm: self.svm.fit_with(&rows, labels, context)?, clusters, weights })
    }
}

fn rows(clusters: &WordClusteringModel, weights: &Weights, bags: impl Iterator<Item = Bag>) -> Result<SparseRows> {
    let mut rows = SparseRows::new(clusters.cluster_count())?;
    for bag in bags {
        rows.push(weights.values(clusters, &bag))?;
    }
    Ok(rows)
}

/// A fitted [`ClusterClassifier`]. It holds all that it needs, so applying it takes no WordNet or lexicon.
///
/// It answers `None` for a text with no word that it knows. To force an answer there, as the paper does, use
/// `model.classes().decide(&model.scores(texts)?)`, which gives the largest class.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ClusterClassifierModel<L> {
    clusters: WordClusteringModel,
    weights: Weights,
    svm: LinearSvmModel<L>,
}

/// What one word of a text does to its scores.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Evidence {
    /// The word's bytes in the text.
    pub place: Range<usize>,
    /// What it adds to the score of each class, in sorted class order.
    pub scores: Vec<f64>,
}

impl<L: Label> ClusterClassifierModel<L> {
    /// What its columns stand for. With features other than clusters, each holds one word.
    pub fn clusters(&self) -> &WordClusteringModel {
        &self.clusters
    }

    /// The SVM over those columns.
    pub fn svm(&self) -> &LinearSvmModel<L> {
        &self.svm
    }

    /// The part that each known word of `text` plays, in order. With the default SVM, the parts add up to the scores.
    ///
    /// # Errors
    ///
    /// If `text` is longer than [`MAX_TEXT_BYTES`](crate::limits::MAX_TEXT_BYTES).
    pub fn explain(&self, text: &str) -> Result<Vec<Evidence>> {
        checked(&[text])?;
        let bag = self.clusters.vocabulary.bag(text);
        let mut shares = self.weights.shares(&self.clusters, &bag);
        shares.sort_by_key(|&(position, ..)| position);
        // A row for each distinct word, and then an empty one, whose scores are the bias.
        let mut rows = SparseRows::new(self.clusters.cluster_count())?;
        let mut shares = shares.into_iter().peekable();
        for position in 0..=bag.len() {
            let own = std::iter::from_fn(|| shares.next_if(|share| share.0 == position));
            rows.push(own.map(|(_, cluster, amount)| (cluster, amount)))?;
        }
        let scores = self.svm.scores(&rows)?;
        let mut evidence = Vec::new();
        self.clusters.vocabulary.find(text, |place, word| {
            let row = scores.row(bag.partition_point(|&(other, _)| other < word));
            evidence.push(Evidence { place, scores: (&row - &scores.row(bag.len())).to_vec() });
        });
        Ok(evidence)
    }
}

/// The weighted columns that the SVM sees.
impl<S: AsRef<str> + Sync, L> Transform<[S]> for ClusterClassifierModel<L> {
    type Output = SparseRows;

    fn transform(&self, texts: &[S]) -> Result<SparseRows> {
        rows(&self.clusters, &self.weights, checked(texts)?.into_iter().map(|text| self.clusters.vocabulary.bag(text)))
    }
}

impl<L: Label> Labelled for ClusterClassifierModel<L> {
    type Label = L;

    fn classes(&self) -> &Classes<L> {
        self.svm.classes()
    }
}

impl<S: AsRef<str> + Sync, L: Label> Classify<[S]> for ClusterClassifierModel<L> {
    fn scores(&self, texts: &[S]) -> Result<Array2<f64>> {
        self.svm.scores(&self.transform(texts)?)
    }
}

impl<S: AsRef<str> + Sync, L: Label> Predict<[S]> for ClusterClassifierModel<L> {
    type Answer = Option<L>;

    fn predict(&self, texts: &[S]) -> Result<Vec<Option<L>>> {
        let rows = self.transform(texts)?;
        let answers = self.svm.predict(&rows)?.into_iter().zip(rows.rows());
        Ok(answers.map(|(label, row)| (!row.columns.is_empty()).then_some(label)).collect())
    }
}

impl<L: Label + Serialize> ModelFile for ClusterClassifierModel<L> {
    const KIND: &'static str = "cluster-classifier";

    fn class_names(&self) -> Vec<String> {
        self.svm.class_names()
    }

    fn validate(&self) -> Result<()> {
        self.clusters.validate()?;
        self.weights.validate(&self.clusters)?;
        self.svm.validate()?;
        Error::check_count("SVM columns", self.clusters.cluster_count(), self.svm.hyperplanes().weights().ncols())
    }
}
