//! With few labels, a classifier starts from the ready model and also learns from unlabelled texts.
//!
//! The ready model is linear in the same features, so its share joins the classifier's own weights.

use affect_core::ndarray::{Array1, Axis, aview1};
use affect_core::{Context, DecisionRule, Emotion, Fit, Groups, Label, Result, Select, Transform};
use affect_metrics::HeldOut;
use affect_profiles::{FewLabelsModel, Profiled};
use affect_svm::{Ceilings, SoftmaxCalibrator, SoftmaxCalibratorModel};

use super::{OneLabel, TextClassifier, TextClassifierModel};
use crate::limits::MAX_UNLABELLED_TEXTS;
use crate::scoring::Borrowed;
use crate::training::{InnerFolds, Plan};
use crate::{Block, FeatureBlock};

/// The prior variances of the features' share of a logit, for each unit of C, and of the profile's. Like the other
/// constants of few labels, they were chosen on the development corpora of `docs/few-labels.md`.
const VARIANCE_A_C: f64 = 120.0;
const PROFILE_VARIANCE: f64 = 0.3;

/// The logits are about calibrated as they come. It takes so many held-out rows to be as sure of their temperature.
const TEMPERATURE_ROWS: f64 = 60.0;

/// Encoding more unlabelled text would take longer than all the rest.
const UNLABELLED_BYTES: f64 = 2e6;

/// The training rows of a classifier.
pub(super) struct Labels<'a, L> {
    pub texts: &'a [&'a str],
    pub rule: DecisionRule<L>,
    pub task: &'a OneLabel,
    pub weights: Vec<f64>,
    /// The rows that each class is taken to have besides.
    pub expected: Vec<f64>,
}

impl<B: FeatureBlock> TextClassifier<B> {
    /// The ready model that a classifier with this `plan` can start from: with its encoder if that has earned its place,
    /// or for `named` classes without it, if the user has chosen another encoder or none.
    pub(super) fn ready_start(&self, plan: &Plan, named: bool) -> Option<&'static TextClassifierModel<Emotion>> {
        let start = self.trainer.settings.unwrap_or_default();
        let reads_alike = Block::ALL.into_iter().all(|block| start.uses(block) || block >= Block::Custom);
        let is_wanted = plan.has_bundled_encoder() || named && plan.is_english() && !self.trainer.auditions();
        (reads_alike && is_wanted && self.trainer.has_room()).then(|| bundled(plan)).flatten()
    }

    pub(super) fn fit_few<L: Label>(
        &self,
        labels: Labels<'_, L>,
        plan: Plan,
        ready: Option<&TextClassifierModel<Emotion>>,
        context: &Context<'_>,
    ) -> Result<TextClassifierModel<L, B>> {
        let unlabelled = self.unlabelled_sample(labels.texts);
        self.fit_beside(labels, &unlabelled, plan, ready, &context.progress_only())
    }

    fn fit_beside<L: Label>(
        &self,
        labels: Labels<'_, L>,
        unlabelled: &[&str],
        mut plan: Plan,
        ready: Option<&TextClassifierModel<Emotion>>,
        context: &Context<'_>,
    ) -> Result<TextClassifierModel<L, B>> {
        let texts = [labels.texts, unlabelled].concat();
        plan.cover(&texts, ready.map(|ready| &ready.scorer.dictionary), &self.trainer, context)?;
        let matrix = plan.matrix(context)?;
        let evening = ready.map_or_else(|| Array1::zeros(0), |ready| -aview1(ready.rule.priors()).ln());
        let scores = ready.map(|ready| ready.scorer.score_encoded(&texts, &plan.encoded(), context)).transpose()?;
        let profile = scores.map(|scores| scores + &evening);
        let mut rows = Profiled::new(&matrix)?;
        if let Some(profile) = &profile {
            rows = rows.with_profile(profile.view(), &Emotion::ALL)?;
        }

        let learner =
            self.few_labels.clone().variance(VARIANCE_A_C * plan.settings.c).profile_variance(PROFILE_VARIANCE);
        let learner = learner.expected_rows(labels.expected.clone());
        let mut class_of = Vec::from_iter(labels.task.classes.iter().copied().map(Some));
        class_of.resize(texts.len(), None);
        let fit = |weights: &[f64]| {
            let mut weights = weights.to_vec();
            weights.resize(texts.len(), 1.0);
            learner.fit_classes(&rows, labels.rule.classes(), &class_of, &context.with_weights(&weights))
        };
        let fitted = fit(&labels.weights)?;
        if !unlabelled.is_empty() && fitted.likeness() == 0.0 {
            // They must not even say which words are rare.
            return self.fit_beside(labels, &[], plan, ready, context);
        }
        let held_out = plan.groups.as_ref().map(|groups| self.hold_out(&labels, groups, &rows, fit)).transpose()?;
        let (calibrator, ceilings) = calibrate(fitted.priors(), held_out, &labels)?;

        let mixes = fitted.profile_weights();
        let borrowed = ready.map(|ready| Borrowed { scorer: &ready.scorer, offsets: evening, mixes });
        let scorer = plan.scorer(fitted.hyperplanes(), borrowed.as_ref(), &self.trainer.custom).into();
        Ok(TextClassifierModel { rule: labels.rule, calibrator, ceilings, scorer, messages: None })
    }

    /// The distinct unlabelled texts that are not `labelled` too, or an even sample of them.
    fn unlabelled_sample<'a>(&'a self, labelled: &[&str]) -> Vec<&'a str> {
        let mut texts = Vec::from_iter(self.unlabelled.iter().map(String::as_str));
        texts.retain(|text| !text.trim().is_empty() && labelled.binary_search(text).is_err());
        texts.sort_unstable();
        texts.dedup();
        let bytes: usize = texts.iter().map(|text| text.len()).sum();
        let affordable = texts.len() as f64 * UNLABELLED_BYTES / bytes as f64;
        texts.select_rows(&affect_core::spaced(texts.len(), MAX_UNLABELLED_TEXTS.min(affordable as usize)))
    }

    /// The even logits of the labelled rows, each from a `fit` under weights that leave it out.
    fn hold_out<L: Label>(
        &self,
        labels: &Labels<'_, L>,
        groups: &Groups,
        rows: &Profiled<'_>,
        fit: impl Fn(&[f64]) -> Result<FewLabelsModel<L>> + Sync,
    ) -> Result<HeldOut> {
        let count = labels.texts.len();
        let folds = InnerFolds::new(labels.task, Vec::from_iter(0..count), groups, count, self.trainer.seed)?;
        folds.score_by(&Context::new().with_weights(&labels.weights), |test, context| {
            Ok(fit(&context.weights_or_ones(count)?)?.even_logits(rows)?.select(Axis(0), test))
        })
    }
}

/// The ready model that has the same bundled encoder as `plan`, or none.
#[cfg_attr(not(feature = "bundled"), expect(unused_variables, reason = "there is no ready model"))]
pub(super) fn bundled(plan: &Plan) -> Option<&'static TextClassifierModel<Emotion>> {
    cfg_select! {
        feature = "bundled" => Some(if plan.has_bundled_encoder() { crate::english() } else { crate::english_without_encoder() }),
        _ => None,
    }
}

fn calibrate<L>(
    priors: &[f64],
    held_out: Option<HeldOut>,
    labels: &Labels<'_, L>,
) -> Result<(SoftmaxCalibratorModel, Ceilings)> {
    let offsets: Array1<f64> = aview1(priors).ln();
    let Some(held_out) = held_out else {
        return Ok((SoftmaxCalibratorModel::new(1.0, offsets.to_vec())?, Ceilings::default()));
    };
    let truth = labels.task.classes.select_rows(&held_out.rows);
    let weights = held_out.weights(&labels.weights);
    let found = SoftmaxCalibrator::new().fit_with(&held_out.scores, &truth, &Context::new().with_weights(&weights))?;
    let evidence = truth.len() as f64 / (truth.len() as f64 + TEMPERATURE_ROWS);
    let offsets = offsets * (1.0 - evidence) + &aview1(found.offsets()) * evidence;
    let calibrator = SoftmaxCalibratorModel::new(found.temperature().powf(evidence), offsets.to_vec())?;
    let probabilities = calibrator.transform(&held_out.scores)?;
    Ok((calibrator, Ceilings::fit(probabilities.view(), &weights, |row, class| truth[row] == class)))
}
