use affect_core::ndarray::{Array2, ArrayView1};
use affect_core::{Classes, Context, Error, Label, Labelled, ModelFile, Predict, Result, Transform};
use affect_svm::SigmoidCalibratorModel;
use serde::{Deserialize, Serialize};

use crate::scoring::{Scorer, Scores, scorer_methods};
use crate::{Cue, FeatureBlock, Prediction};

/// A fitted [`TextTagger`](crate::TextTagger), with labels of type `L`.
///
/// A text gets every label whose probability passes that label's [threshold](Self::thresholds). If every training
/// text had a label, so does every text with evidence. [`Predict`] gives the labels alone, in sorted order.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TextTaggerModel<L = String, B = ()> {
    pub(super) classes: Classes<L>,
    pub(super) priors: Vec<f64>,
    pub(super) thresholds: Vec<f64>,
    pub(super) always_labelled: bool,
    pub(super) calibrator: SigmoidCalibratorModel,
    pub(super) scorer: Scorer<B>,
}

impl<L: Label, B: FeatureBlock> TextTaggerModel<L, B> {
    /// The labels of one text, and the probability of every label. These need not sum to 1.
    pub fn classify(&self, text: &str) -> Result<Prediction<'_, L>> {
        Ok(self.classify_all(&[text])?.swap_remove(0))
    }

    /// Classifies many texts on all cores. For a stream of any length, take it in [`batches`](crate::batches).
    pub fn classify_all<S: AsRef<str>>(&self, texts: &[S]) -> Result<Vec<Prediction<'_, L>>> {
        let Scores { values, evidence } = self.scorer.score(texts)?;
        let predict = |(row, has_evidence): (ArrayView1<'_, f64>, bool)| match has_evidence {
            true => Prediction::new(&self.classes, row.to_vec(), Some(self.choose(row))),
            false => Prediction::new(&self.classes, self.priors.clone(), None),
        };
        Ok(self.calibrator.transform(&values)?.outer_iter().zip(evidence).map(predict).collect())
    }

    /// The words of `text` that speak for `label`, the strongest first.
    ///
    /// An encoder's share belongs to no word and is left out. A label that the model lacks has no cues.
    pub fn explain<'t>(&self, text: &'t str, label: &L) -> Result<Vec<Cue<'t>>> {
        self.scorer.cues(text, &self.classes.iter().map(|class| f64::from(class == label)).collect::<Vec<_>>())
    }

    /// The probability above which each label is given, in sorted label order.
    pub fn thresholds(&self) -> &[f64] {
        &self.thresholds
    }

    scorer_methods!();

    fn choose(&self, probabilities: ArrayView1<'_, f64>) -> Vec<usize> {
        let mut chosen = Vec::from_iter((0..self.classes.len()).filter(|&l| probabilities[l] > self.thresholds[l]));
        if chosen.is_empty() && self.always_labelled {
            chosen.push(self.classes.best(probabilities));
        }
        chosen.sort_by(|&a, &b| probabilities[b].total_cmp(&probabilities[a]));
        chosen
    }
}

impl<L: Label, B> Labelled for TextTaggerModel<L, B> {
    type Label = L;

    fn classes(&self) -> &Classes<L> {
        &self.classes
    }
}

impl<S: AsRef<str>, L: Label, B: FeatureBlock> Predict<[S]> for TextTaggerModel<L, B> {
    type Answer = Vec<L>;

    fn predict(&self, texts: &[S]) -> Result<Vec<Vec<L>>> {
        let sorted_labels = |prediction: &Prediction<'_, L>| {
            let mut labels: Vec<L> = prediction.labels().cloned().collect();
            labels.sort();
            labels
        };
        Ok(self.classify_all(texts)?.iter().map(sorted_labels).collect())
    }
}

impl<L: Label + Serialize, B> ModelFile for TextTaggerModel<L, B> {
    const KIND: &'static str = "text-tagger";

    fn class_names(&self) -> Vec<String> {
        self.classes.names()
    }

    fn validate(&self) -> Result<()> {
        self.classes.validate()?;
        self.calibrator.validate()?;
        // The calibrator refuses scores of another width.
        self.calibrator.transform(&Array2::<f64>::zeros((0, self.classes.len())))?;
        Error::check_count("priors", self.classes.len(), self.priors.len())?;
        Error::check_within("priors", 0.0..=1.0, &self.priors)?;
        Error::check_count("thresholds", self.classes.len(), self.thresholds.len())?;
        Error::check_within("thresholds", 0.0..=1.0, &self.thresholds)?;
        self.scorer.validate(self.classes.len())
    }
}
