//! Adapts a [`Scorer`] to one person.
//!
//! Unlabelled utterances give a [`Baseline`]. Labelled ones also show the scorer's errors on this person, which a
//! ridge regression learns to undo from an utterance's emotion profile (its probabilities) and its features. As the
//! regression starts from no correction, and learns nothing from an example that was already right, a few examples
//! cannot push the answers far.

use affect_core::ndarray::{Array2, Axis, concatenate, s};
use affect_core::{Error, Fit, ModelFile, Result, Select};
use affect_svm::{LinearSvr, MultiTargetSvr, MultiTargetSvrModel, softmax};
use serde::{Deserialize, Serialize};

use super::scoring::{Baseline, Scorer};

/// Both were tuned on EmoDB and RAVDESS.
const PROFILE_LENGTH: f64 = 0.55;
const GAIN: f64 = 6.0;

#[derive(Serialize, Deserialize)]
pub struct Enrolment {
    pub(super) baseline: Baseline,
    pub(super) correction: Option<Correction>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Correction {
    pub ridge: MultiTargetSvrModel,
    /// The length of a certain profile, where the features have about unit length.
    pub profile_length: f64,
    /// The logits by which a predicted error of 1 in a probability moves a class.
    pub gain: f64,
}

impl Enrolment {
    /// `class_of` has the class of each of one speaker's `rows`, where it is known.
    pub fn fit(scorer: &Scorer, rows: Array2<f64>, class_of: &[Option<usize>]) -> Result<Self> {
        let rows = scorer.standardise(rows)?;
        let baseline = scorer.baseline(&rows)?;
        let labelled = Vec::from_iter((0..class_of.len()).filter(|&row| class_of[row].is_some()));
        if labelled.is_empty() {
            return Ok(Self { baseline, correction: None });
        }

        let rows = rows.select_rows(&labelled);
        let profiles = softmax(scorer.logits(&rows, Some(&baseline))?);
        let mut errors = Vec::from_iter(profiles.outer_iter().map(|profile| (-&profile).to_vec()));
        for (errors, &truth) in errors.iter_mut().zip(class_of.iter().flatten()) {
            errors[truth] += 1.0;
        }
        let regressors = regressors(scorer, &baseline, &rows, profiles * PROFILE_LENGTH);
        let ridge = MultiTargetSvr::new(LinearSvr::new().bias(false)).fit(&regressors, &errors)?;
        Ok(Self { baseline, correction: Some(Correction { ridge, profile_length: PROFILE_LENGTH, gain: GAIN }) })
    }

    /// Rows by classes, for `rows` of the enrolled person.
    pub fn probabilities(&self, scorer: &Scorer, rows: Array2<f64>) -> Result<Array2<f64>> {
        let rows = scorer.standardise(rows)?;
        let mut logits = scorer.logits(&rows, Some(&self.baseline))?;
        if let Some(Correction { ridge, profile_length, gain }) = &self.correction {
            let regressors = regressors(scorer, &self.baseline, &rows, softmax(logits.clone()) * *profile_length);
            logits.scaled_add(*gain, &ridge.hyperplanes().decision_values(&regressors)?);
        }
        Ok(scorer.with_priors(logits))
    }

    pub fn validate(&self, width: usize, classes: usize) -> Result<()> {
        self.baseline.scaler.validate()?;
        Error::check_count("features of the person's voice", width, self.baseline.scaler.means().len())?;
        Error::check_share("trust", self.baseline.trust)?;
        let Some(Correction { ridge, profile_length, gain }) = &self.correction else { return Ok(()) };
        ridge.validate()?;
        Error::check_within("constants of the correction", 0.0..=1e3, [profile_length, gain])?;
        let (outputs, inputs) = ridge.hyperplanes().weights().dim();
        Error::check_count("corrected classes", classes, outputs)?;
        Error::check_count("features in the correction", width + classes, inputs)
    }
}

/// The standard `rows`, centred as far as the baseline is trusted and with each block weighted as in the fusion,
/// beside their `profiles`.
fn regressors(scorer: &Scorer, baseline: &Baseline, rows: &Array2<f64>, profiles: Array2<f64>) -> Array2<f64> {
    let mut rows = rows - &baseline.scaler.means() * baseline.trust;
    // One weight serves all the blocks of a whole head.
    let blocks = || scorer.standard.blocks().zip(scorer.calibration.alone.weights().iter().cycle());
    let total: f64 = blocks().map(|(_, weight)| weight).sum();
    for (block, weight) in blocks() {
        rows.slice_mut(s![.., block]).mapv_inplace(|value| value * (weight / total).sqrt());
    }
    concatenate![Axis(1), rows, profiles]
}
