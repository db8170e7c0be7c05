//! The systems that the paper compares, each fitted afresh in every fold.

use affect_core::prelude::*;
use affect_core::{Context, Result, Select};
use affect_corpora::semeval::{EMOTIONS, Headlines};
use affect_metrics::{ConfusionMatrix, Folds, Split};
use affect_textclust::wordnet::WordNet;
use affect_textclust::{
    ClusterClassifier, ClusterClassifierModel, Features, JiangConrath, Senses, Weighting, WordClustering,
};

use crate::published::SWEPT;

pub struct Experiment {
    pub headlines: Headlines,
    pub folds: Folds,
    pub clustering: WordClustering,
    pub description: String,
}

pub struct Results {
    /// Table 4: E/P, U/P, WC/P and WC/D&R.
    pub systems: Vec<Outcome>,
    /// Other readings of the paper, and the weightings that it names but does not try.
    pub variants: Vec<Outcome>,
    /// Table 2.
    pub by_alpha: Vec<Outcome>,
    /// Table 3.
    pub by_beta: Vec<Outcome>,
}

/// What one system did in all the folds.
pub struct Outcome {
    pub name: String,
    /// For each repeat, the answer for each headline.
    pub answers: Vec<Vec<String>>,
    /// For each repeat.
    pub confusions: Vec<ConfusionMatrix<String>>,
    /// The mean number of features.
    pub features: f64,
    /// The share of test headlines with no feature, which go to the largest class.
    pub empty: f64,
}

impl Outcome {
    /// The mean of a score over the repeats.
    pub fn mean(&self, score: impl Fn(&ConfusionMatrix<String>) -> f64) -> f64 {
        self.confusions.iter().map(score).sum::<f64>() / self.confusions.len() as f64
    }
}

impl Experiment {
    /// WC/D&R.
    pub fn best_system(&self) -> ClusterClassifier {
        ClusterClassifier::with_clustering(self.clustering.clone())
    }

    pub fn run(&self, context: &Context<'_>) -> Result<Results> {
        let weighted = |weighting| self.best_system().weighting(weighting);
        let presence = |clustering| ClusterClassifier::with_clustering(clustering).weighting(Weighting::Presence);
        let unclustered = |features| weighted(Weighting::Presence).features(features);
        let all_senses = self.clustering.clone().distance(JiangConrath::new(WordNet::bundled()).senses(Senses::All));
        let swept = |alpha, beta| presence(self.clustering.clone().alpha(alpha).beta(beta));

        let systems = [
            ("E/P", unclustered(Features::EmotionWords)),
            ("U/P", unclustered(Features::Words)),
            ("WC/P", weighted(Weighting::Presence)),
            ("WC/D&R", self.best_system()),
        ];
        let variants = [
            ("U/P, split at spaces, case kept", unclustered(Features::RawTokens)),
            ("WC/P, closest of all senses", presence(all_senses)),
            ("WC/D&R, true entropy", weighted(Weighting::EntropyDegrees)),
            ("WC, count", weighted(Weighting::Count)),
            ("WC, relative count", weighted(Weighting::RelativeCount)),
            ("WC, TF-IDF", weighted(Weighting::TfIdf)),
        ];
        let evaluate = |(name, system): (&str, ClusterClassifier)| self.evaluate(name, &system, context);
        let sweep = |system: &dyn Fn(f64) -> ClusterClassifier| {
            SWEPT.iter().map(|&value| evaluate((&format!("{value:.2}"), system(value)))).collect::<Result<_>>()
        };
        Ok(Results {
            systems: systems.into_iter().map(evaluate).collect::<Result<_>>()?,
            variants: variants.into_iter().map(evaluate).collect::<Result<_>>()?,
            by_alpha: sweep(&|alpha| swept(alpha, 0.45))?,
            by_beta: sweep(&|beta| swept(0.55, beta))?,
        })
    }

    /// Fits `system` to the training headlines of `split`.
    pub fn fit(&self, system: &ClusterClassifier, split: &Split) -> Result<ClusterClassifierModel<String>> {
        system.fit(&self.texts(&split.train), &self.headlines.labels.select_rows(&split.train))
    }

    fn texts(&self, rows: &[usize]) -> Vec<&str> {
        rows.iter().map(|&row| self.headlines.texts[row].as_str()).collect()
    }

    fn evaluate(&self, name: &str, system: &ClusterClassifier, context: &Context<'_>) -> Result<Outcome> {
        let folds = self.folds.map(context, |split, _| {
            let model = self.fit(system, split)?;
            let rows = model.transform(&self.texts(&split.test))?;
            let answers = split.test.iter().copied().zip(model.svm().predict(&rows)?).collect::<Vec<_>>();
            Ok((split.repeat, answers, rows.ncols(), rows.rows().filter(|row| row.columns.is_empty()).count()))
        })?;

        let (fold_count, truth) = (folds.len(), &self.headlines.labels);
        let mut answers = vec![vec![String::new(); truth.len()]; self.folds.repeat_count()];
        let (mut features, mut empty) = (0, 0);
        for (repeat, fold_answers, fold_features, fold_empty) in folds {
            fold_answers.into_iter().for_each(|(row, answer)| answers[repeat][row] = answer);
            features += fold_features;
            empty += fold_empty;
        }
        let emotions = EMOTIONS.map(String::from);
        Ok(Outcome {
            name: name.into(),
            confusions: answers
                .iter()
                .map(|answers| ConfusionMatrix::with_labels(&emotions, truth, answers))
                .collect::<Result<_>>()?,
            features: features as f64 / fold_count as f64,
            empty: empty as f64 / (answers.len() * truth.len()) as f64,
            answers,
        })
    }
}
