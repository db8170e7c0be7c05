use affect_core::ndarray::Array2;
use affect_core::{Classes, Classify, Context, Error, Label, Labelled, ModelFile, Predict, Result, Transform};
use affect_svm::SoftmaxCalibratorModel;
use serde::{Deserialize, Serialize};

use super::decision;
use crate::scoring::{Scorer, Scores, scorer_methods};
use crate::{Cue, FeatureBlock, Prediction};

/// A fitted [`TextClassifier`](crate::TextClassifier), with labels of type `L`.
///
/// Its label for a text is always the class with the highest probability. [`Predict`] gives the labels alone, with
/// `None` for no evidence, and [`Classify`] gives the probabilities as a matrix.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TextClassifierModel<L = String, B = ()> {
    pub(super) classes: Classes<L>,
    /// Each class's share of the training rows' weight.
    pub(super) priors: Vec<f64>,
    pub(super) balance: f64,
    pub(super) calibrator: SoftmaxCalibratorModel,
    pub(super) scorer: Scorer<B>,
}

impl<L: Label, B: FeatureBlock> TextClassifierModel<L, B> {
    /// The label and the probabilities of one text.
    pub fn classify(&self, text: &str) -> Result<Prediction<'_, L>> {
        Ok(self.classify_all(&[text])?.swap_remove(0))
    }

    /// Classifies many texts on all cores, which is several times faster than one by one even on a single core.
    ///
    /// For a stream of any length, take it in [`batches`](crate::batches).
    pub fn classify_all<S: AsRef<str>>(&self, texts: &[S]) -> Result<Vec<Prediction<'_, L>>> {
        let (probabilities, winners) = self.decide(self.scorer.score(texts)?)?;
        let rows = probabilities.outer_iter().zip(winners);
        Ok(rows
            .map(|(row, winner)| Prediction::new(&self.classes, row.to_vec(), winner.map(|class| vec![class])))
            .collect())
    }

    /// The words of `text` that speak for `label` rather than for the other classes, the strongest first.
    ///
    /// A weight is what the words add to the label's log-odds against the average other class. An encoder's share
    /// belongs to no word and is left out. A label that the model lacks has no cues.
    ///
    /// ```
    /// use affect_text::{TextClassifier, prelude::*};
    ///
    /// let model = TextClassifier::new().fit(&["a fine day", "an awful day"], &["joy", "anger"])?;
    /// let cues = model.explain("What an AWFUL week", &"anger")?;
    /// assert_eq!((cues[0].text, cues[0].range.clone()), ("AWFUL", 8..13));
    /// # Ok::<(), affect_text::Error>(())
    /// ```
    pub fn explain<'t>(&self, text: &'t str, label: &L) -> Result<Vec<Cue<'t>>> {
        let Some(class) = self.classes.index_of(label) else { return Ok(Vec::new()) };
        let slope = self.calibrator.temperature().recip();
        let mut direction = vec![-slope / (self.classes.len() - 1) as f64; self.classes.len()];
        direction[class] = slope;
        self.scorer.cues(text, &direction)
    }

    scorer_methods!();

    /// The probabilities of each text, and its class unless it has no evidence.
    fn decide(&self, Scores { values, evidence }: Scores) -> Result<(Array2<f64>, Vec<Option<usize>>)> {
        let mut probabilities = self.calibrator.transform(&values)?;
        let leanings = decision::leanings(&self.priors, self.balance);
        let (mut leant, mut winners) = (leanings.clone(), Vec::with_capacity(evidence.len()));
        for (row, has_evidence) in probabilities.outer_iter_mut().zip(evidence) {
            let row = row.into_slice().expect("scores lie row after row");
            if has_evidence {
                leant.iter_mut().zip(row.iter().zip(&leanings)).for_each(|(leant, (p, leaning))| *leant = p * leaning);
                let winner = self.classes.best(&leant);
                decision::promote(row, winner);
                winners.push(Some(winner));
            } else {
                row.copy_from_slice(&self.priors);
                winners.push(None);
            }
        }
        Ok((probabilities, winners))
    }
}

impl<L: Label, B> Labelled for TextClassifierModel<L, B> {
    type Label = L;

    fn classes(&self) -> &Classes<L> {
        &self.classes
    }
}

impl<S: AsRef<str>, L: Label, B: FeatureBlock> Predict<[S]> for TextClassifierModel<L, B> {
    type Answer = Option<L>;

    fn predict(&self, texts: &[S]) -> Result<Vec<Option<L>>> {
        let (_, winners) = self.decide(self.scorer.score(texts)?)?;
        Ok(winners.into_iter().map(|winner| winner.map(|class| self.classes[class].clone())).collect())
    }
}

impl<S: AsRef<str>, L: Label, B: FeatureBlock> Classify<[S]> for TextClassifierModel<L, B> {
    fn scores(&self, texts: &[S]) -> Result<Array2<f64>> {
        Ok(self.decide(self.scorer.score(texts)?)?.0)
    }
}

impl<L: Label + Serialize, B> ModelFile for TextClassifierModel<L, B> {
    const KIND: &'static str = "text-classifier";

    fn class_names(&self) -> Vec<String> {
        self.classes.names()
    }

    fn validate(&self) -> Result<()> {
        self.classes.validate()?;
        self.calibrator.validate()?;
        Error::check_count("calibrated classes", self.classes.len(), self.calibrator.offsets().len())?;
        Error::check_count("priors", self.classes.len(), self.priors.len())?;
        Error::check_within("priors", 0.0..=1.0, &self.priors)?;
        decision::check_balance(self.balance)?;
        self.scorer.validate(self.classes.len())
    }
}
