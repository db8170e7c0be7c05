//! With few labels, the head that hears a recording alone starts from the ready model, and learns from unlabelled
//! recordings too.
//!
//! The ready model is linear in the bundled encoder's features, so its share joins the head's own weights.

use affect_core::ndarray::{Array1, Array2, Axis, aview1, concatenate, s};
use affect_core::{Classes, Context, Emotion, Groups, Label, Result, ScalerModel};
use affect_profiles::{FewLabels, Profiled};

use super::examples::Examples;
use super::head::Head;
use super::scoring::Scorer;
use super::standard::Standard;

/// Each of these goes from its first value to its second with the [trust](Help::trust) in the ready model. Like the other
/// constants of few labels, they were chosen on the development corpora of `docs/few-labels.md`.
///
/// They are the prior variances of the features' share of a logit, for each unit of C, and of the profile's; and what
/// multiplies the ready model's logits, which are cautious.
const VARIANCE_A_C: [f64; 2] = [70.0, 11.0];
const PROFILE_VARIANCE: [f64; 2] = [2.0, 0.5];
const SHARPNESS: [f64; 2] = [1.0, 2.0];

/// The labelled recordings that halve that trust.
const HALVING_RECORDINGS: f64 = 150.0;

/// What helps where labels are few.
pub struct Help<'a, L> {
    pub learner: &'a FewLabels,
    pub classes: &'a Classes<L>,
    /// The rows that each class is taken to have besides its own.
    pub expected: f64,
    pub ready: Option<Ready<'a>>,
    /// Rows of features, as the labelled ones are.
    pub unlabelled: Array2<f64>,
    pub speakers: Groups,
}

/// A ready model that has the features of a row from the column `start` on.
#[derive(Clone, Copy)]
pub struct Ready<'a> {
    pub scorer: &'a Scorer,
    pub emotions: &'a [Emotion],
    pub start: usize,
}

/// The standard rows, labelled and then unlabelled, with the ready model's logits of them.
pub(super) struct Pool {
    rows: Array2<f64>,
    profile: Array2<f64>,
    /// From a standard row to those logits: columns by emotions, and the bias of each.
    weights: Array2<f64>,
    biases: Array1<f64>,
}

impl<L: Label> Help<'_, L> {
    /// From 0 to 1. A few recordings mostly show their speakers, so where the ready model has the classes, it leads.
    fn trust(&self) -> f64 {
        let emotions = self.ready.map_or(&[][..], |ready| ready.emotions);
        let named = self.classes.iter().filter_map(Emotion::of_label).filter(|named| emotions.contains(named)).count();
        let recordings: usize = self.classes.counts().iter().sum();
        named as f64 / self.classes.len() as f64 / (1.0 + recordings as f64 / HALVING_RECORDINGS)
    }

    fn by_trust(&self, [none, full]: [f64; 2]) -> f64 {
        none + self.trust() * (full - none)
    }

    pub(super) fn pool(&self, labelled: &Array2<f64>, standard: &Standard, scaler: &ScalerModel) -> Result<Pool> {
        let rows = concatenate![Axis(0), *labelled, standard.apply(scaler, self.unlabelled.clone())?];
        let (weights, biases) = match self.ready {
            Some(ready) => ready.linearised(standard, scaler)?,
            None => (Array2::zeros((standard.width(), 0)), Array1::zeros(0)),
        };
        let weights = weights * self.by_trust(SHARPNESS);
        let biases = biases * self.by_trust(SHARPNESS);
        Ok(Pool { profile: rows.dot(&weights) + &biases, rows, weights, biases })
    }

    /// What fits a head to those of the `examples` that have some weight in its argument.
    pub(super) fn teacher<'a>(
        &'a self,
        pool: &'a Pool,
        examples: &'a Examples,
        c: f64,
    ) -> Result<impl Fn(&[f64]) -> Result<Head> + Sync + 'a> {
        let emotions = self.ready.map_or(&[][..], |ready| ready.emotions);
        let rows = Profiled::new(&pool.rows)?.with_profile(pool.profile.view(), emotions)?;
        let learner = self.learner.clone().variance(self.by_trust(VARIANCE_A_C) * c);
        let learner = learner.profile_variance(self.by_trust(PROFILE_VARIANCE));
        let learner = learner.expected_rows(vec![self.expected.max(f64::EPSILON); self.classes.len()]);
        let mut class_of = Vec::from_iter(examples.class_of.iter().copied().map(Some));
        class_of.resize(pool.rows.nrows(), None);
        let speakers = Groups::new(&[&vec![0; examples.class_of.len()], self.speakers.ids()].concat());

        Ok(move |in_use: &[f64]| {
            let own = |(&weight, &in_use): (&f64, &f64)| if in_use > 0.0 { weight } else { 0.0 };
            let mut weights = Vec::from_iter(examples.weights.iter().zip(in_use).map(own));
            weights.resize(class_of.len(), 1.0);
            let context = Context::new().with_weights(&weights).with_groups(&speakers);
            let fitted = learner.fit_classes(&rows, self.classes, &class_of, &context)?;
            let own = fitted.hyperplanes();
            let weights = own.weights().mapv(f64::from) + pool.weights.dot(&fitted.profile_weights()).t();
            Head::whole(&weights, &(pool.biases.dot(&fitted.profile_weights()) + aview1(own.biases())))
        })
    }
}

impl Ready<'_> {
    /// Its logits as a function of rows that `standard` and `scaler` have scaled, but for any clipping.
    fn linearised(&self, standard: &Standard, scaler: &ScalerModel) -> Result<(Array2<f64>, Array1<f64>)> {
        let own = self.scorer;
        let columns = self.start..self.start + own.width();
        let mut weights = Array2::zeros((standard.width(), self.emotions.len()));
        let units = standard.units(scaler).slice_move(s![columns.clone()]) / own.standard.units(&own.scaler);
        let slopes = own.heads.alone.fused_weights(own.calibration.alone.weights()) * units.insert_axis(Axis(1));
        weights.slice_mut(s![columns.clone(), ..]).assign(&slopes);

        let centre = scaler.means().slice_move(s![columns]).to_owned().insert_axis(Axis(0));
        Ok((weights, own.even_logits(centre)?.remove_axis(Axis(0))))
    }
}
