use std::sync::Arc;

use affect_core::ndarray::{Array1, Array2, Axis};
use affect_core::{Error, ModelFile, Result, ScalerModel};
use affect_svm::softmax;
use serde::{Deserialize, Serialize};

use super::calibration::Calibration;
use super::head::Heads;
use super::standard::Standard;
use super::trust::mean;

/// How much of the lean of unlabelled recordings is put down to their conditions, and how many of them give half of
/// that. Chosen on the ready model's development speakers, so that recordings in mostly one mood do no harm.
const ADAPTATION: f64 = 0.7;
const HALF_ADAPTATION_RECORDINGS: f64 = 10.0;

/// Its logits take all classes to be equally common.
#[derive(Clone, Serialize, Deserialize)]
pub struct Scorer {
    pub(super) standard: Standard,
    /// By the training set's statistics. It gives the "standard" rows that everything else takes.
    pub(super) scaler: ScalerModel,
    pub(super) heads: Arc<Heads>,
    pub(super) calibration: Calibration,
    /// What the conditions that it is adapted to add to the logits of a recording that is heard alone.
    pub(super) colouring: Array1<f64>,
    /// What brings back how common each class was in training.
    pub(super) log_priors: Array1<f64>,
}

/// A speaker's usual voice, and how sure we are of it.
#[derive(Serialize, Deserialize)]
pub(super) struct Baseline {
    /// From standard rows to relative ones.
    pub scaler: ScalerModel,
    /// From 0 to 1.
    pub trust: f64,
}

impl Scorer {
    /// The number of features in a row.
    pub fn width(&self) -> usize {
        self.standard.width()
    }

    /// Rows by classes, for `rows` that are all of one speaker.
    pub fn probabilities(&self, rows: Array2<f64>) -> Result<Array2<f64>> {
        let rows = self.standardise(rows)?;
        let baseline = (rows.nrows() > 1).then(|| self.baseline(&rows)).transpose()?;
        Ok(self.with_priors(self.logits(&rows, baseline.as_ref())?))
    }

    /// A copy that takes out how the conditions of `rows` colour the logits.
    ///
    /// The mean of their logits leans to some classes for two reasons: the conditions, and the emotions that are really
    /// there. The mean of their probabilities estimates the second, times the lead that a class's own logit has.
    pub fn adapted(&self, rows: Array2<f64>) -> Result<Self> {
        let scores = self.heads.alone.scores(&self.standardise(rows)?)?;
        let mut logits = self.calibration.alone.logits(scores.view())?;
        let count = logits.nrows() as f64;
        let even = 1.0 / logits.ncols() as f64;
        logits -= &(logits.sum_axis(Axis(1)) * even).insert_axis(Axis(1));
        let probabilities = softmax(logits.clone());
        let lead = (&probabilities * &logits).sum() / count / (1.0 - even);
        let lean = mean(&logits) - (mean(&probabilities) - even) * lead;
        Ok(Self { colouring: lean * ADAPTATION * count / (count + HALF_ADAPTATION_RECORDINGS), ..self.clone() })
    }

    pub(super) fn with_priors(&self, logits: Array2<f64>) -> Array2<f64> {
        softmax(logits + &self.log_priors)
    }

    /// The logits of `rows` that are each heard alone, however unfamiliar.
    pub fn even_logits(&self, rows: Array2<f64>) -> Result<Array2<f64>> {
        self.logits_alone(&self.heads.alone.scores(&self.standardise(rows)?)?)
    }

    pub fn standardise(&self, rows: Array2<f64>) -> Result<Array2<f64>> {
        self.standard.apply(&self.scaler, rows)
    }

    /// What the standard `rows` of one speaker show of their usual voice.
    pub(super) fn baseline(&self, rows: &Array2<f64>) -> Result<Baseline> {
        let logits = self.logits_alone(&self.heads.alone.scores(rows)?)?;
        let trust = self.calibration.trust.as_ref().map_or(0.0, |trust| trust.of(&logits));
        Ok(Baseline { scaler: self.standard.scaler_of_speaker(rows)?, trust })
    }

    /// Of standard `rows`, each as sure as it is familiar.
    pub(super) fn logits(&self, rows: &Array2<f64>, baseline: Option<&Baseline>) -> Result<Array2<f64>> {
        let scores = self.heads.alone.scores(rows)?;
        let mut logits = self.logits_alone(&scores)?;
        if let Some(Baseline { scaler, trust }) = baseline.filter(|baseline| baseline.trust > 0.0) {
            let relative = self.standard.relative_to(scaler, rows.clone())?;
            let pooled = self.heads.pooled_scores(&scores, &relative)?;
            logits = logits * (1.0 - trust) + self.calibration.pooled.logits(pooled.view())? * *trust;
        }
        let novelty = self.heads.familiar.novelty(rows, &self.standard);
        Ok(logits * novelty.mapv(|novelty| self.calibration.familiarity(novelty)).insert_axis(Axis(1)))
    }

    fn logits_alone(&self, scores: &Array2<f64>) -> Result<Array2<f64>> {
        Ok(self.calibration.alone.logits(scores.view())? - &self.colouring)
    }

    /// Checks a loaded scorer against the `widths` of its model's sources of features.
    pub fn validate(&self, widths: &[usize], classes: usize) -> Result<()> {
        self.standard.validate(widths)?;
        self.scaler.validate()?;
        Error::check_count("scaled features", self.width(), self.scaler.means().len())?;
        self.heads.validate(&self.standard, classes)?;
        self.calibration.validate(&self.heads, classes)?;
        Error::check_count("adapted classes", classes, self.colouring.len())?;
        Error::check_within("adaptations", -1e100..=1e100, &self.colouring)?;
        Error::check_count("priors", classes, self.log_priors.len())?;
        Error::check_within("priors", -1e3..=0.0, &self.log_priors)
    }
}
