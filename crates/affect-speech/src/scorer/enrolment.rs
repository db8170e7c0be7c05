//! Adapts a [`Scorer`] to one person.
//!
//! Unlabelled utterances give a [`Baseline`]. Labelled ones also show the scorer's errors on this person, which a
//! ridge regression learns to undo from an utterance's emotion profile (its probabilities) and its features. As the
//! regression starts from no correction, and learns nothing from an example that was already right, a few examples
//! cannot push the answers far.

use affect_core::ndarray::{Array2, Axis, concatenate, s};
use affect_core::{Error, Fit, ModelFile, Result, Select};
use affect_svm::{LinearSvr, MultiTargetSvr, MultiTargetSvrModel};
use serde::{Deserialize, Serialize};

use super::{Baseline, Scorer, softmax};

/// The length of a certain profile, where the features have about unit length.
const PROFILE_LENGTH: f64 = 0.55;

/// The logits by which a predicted error of 1 in a probability moves a class.
const GAIN: f64 = 6.0;

#[derive(Serialize, Deserialize)]
pub struct Enrolment {
    baseline: Baseline,
    correction: Option<MultiTargetSvrModel>,
}

impl Scorer {
    /// `class_of` has the class of each of one speaker's `rows`, where it is known.
    pub fn enrol(&self, rows: Array2<f64>, class_of: &[Option<usize>]) -> Result<Enrolment> {
        let rows = self.scaling.apply(rows, &self.blocks);
        let baseline = self.baseline(&rows)?;
        let labelled = class_of.iter().enumerate().filter_map(|(row, &class)| Some((row, class?)));
        let (labelled, classes): (Vec<_>, Vec<_>) = labelled.unzip();
        if labelled.is_empty() {
            return Ok(Enrolment { baseline, correction: None });
        }

        let rows = rows.select_rows(&labelled);
        let profiles = softmax(self.logits(&rows, &baseline)?);
        let error = |(row, &truth): (usize, &usize)| {
            profiles
                .row(row)
                .indexed_iter()
                .map(|(class, probability)| f64::from(class == truth) - probability)
                .collect()
        };
        let errors: Vec<Vec<f64>> = classes.iter().enumerate().map(error).collect();
        let ridge = MultiTargetSvr::new(LinearSvr::new().bias(false));
        let correction = ridge.fit(&self.regressors(&rows, profiles, &baseline), &errors)?;
        Ok(Enrolment { baseline, correction: Some(correction) })
    }

    /// The standard `rows`, centred as far as the baseline is trusted and with each block weighted as in the fusion,
    /// beside their `profiles`.
    fn regressors(&self, rows: &Array2<f64>, profiles: Array2<f64>, baseline: &Baseline) -> Array2<f64> {
        let mut rows = rows - baseline.scaling.means.mapv(|mean| baseline.trust * f64::from(mean));
        for (range, share) in self.blocks.ranges().zip(self.alone_fusion.shares()) {
            rows.slice_mut(s![.., range]).mapv_inplace(|value| value * share.sqrt());
        }
        concatenate![Axis(1), rows, profiles * PROFILE_LENGTH]
    }
}

impl Enrolment {
    pub(super) fn logits(&self, scorer: &Scorer, rows: &Array2<f64>) -> Result<Array2<f64>> {
        let logits = scorer.logits(rows, &self.baseline)?;
        let Some(correction) = &self.correction else { return Ok(logits) };
        let regressors = scorer.regressors(rows, softmax(logits.clone()), &self.baseline);
        Ok(logits + correction.hyperplanes().decision_values(&regressors)? * GAIN)
    }

    pub fn validate(&self, width: usize, classes: usize) -> Result<()> {
        self.baseline.scaling.validate(width)?;
        if !(0.0..=1.0).contains(&self.baseline.trust) {
            return Err(Error::parameter("trust", "from 0 to 1", self.baseline.trust));
        }
        self.correction.iter().try_for_each(|correction| {
            correction.validate()?;
            let (outputs, inputs) = correction.hyperplanes().weights().dim();
            Error::check_count("corrected classes", classes, outputs)?;
            Error::check_count("features in the correction", width + classes, inputs)
        })
    }
}
