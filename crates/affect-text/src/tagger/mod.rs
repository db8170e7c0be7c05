//! Any number of labels for each text.

mod model;

use std::collections::BTreeSet;

use affect_core::ndarray::{Array1, Array2, ArrayView1, Axis};
use affect_core::{Classes, Context, DecisionRule, Fit, Label, Result, SparseRows, Transform};
use affect_metrics::HeldOut;
use affect_svm::{Ceilings, ClassWeights, Hyperplanes, LinearSvm, SigmoidCalibrator, SigmoidCalibratorModel};

use crate::FeatureBlock;
use crate::training::{Task, Trainer, in_own_order, row_slices, solve_flags, trainer_setters};
pub use model::TextTaggerModel;

/// Learns any number of labels for each text, from the same features as a [`TextClassifier`](crate::TextClassifier).
///
/// Each label gets a calibrated probability of its own, and a threshold that suits its F1.
///
/// ```
/// use affect_text::{TextTagger, prelude::*};
///
/// let texts = ["wow, thanks", "thanks a lot", "wow, look", "see you"];
/// let labels = [vec!["grateful", "surprised"], vec!["grateful"], vec!["surprised"], vec![]];
/// let model = TextTagger::new().fit(&texts, &labels)?;
/// assert_eq!(model.predict(&["thanks, wow"])?, [["grateful", "surprised"]]);
/// # Ok::<(), affect_text::Error>(())
/// ```
///
/// # Errors
///
/// Fitting fails as for a [`TextClassifier`](crate::TextClassifier), except that a text's list of labels may be
/// empty, and one class is enough.
#[derive(Clone, Debug)]
#[must_use]
pub struct TextTagger<B = ()> {
    trainer: Trainer<B>,
}

impl Default for TextTagger {
    fn default() -> Self {
        Self { trainer: Trainer::default() }
    }
}

impl TextTagger {
    /// The default tagger.
    pub fn new() -> Self {
        Self::default()
    }
}

impl<B: FeatureBlock> TextTagger<B> {
    trainer_setters!(TextTagger);
}

impl<S: AsRef<str> + Sync, L: Label, B: FeatureBlock> Fit<[S], [Vec<L>]> for TextTagger<B> {
    type Model = TextTaggerModel<L, B>;

    fn fit_with(&self, texts: &[S], labels: &[Vec<L>], context: &Context<'_>) -> Result<Self::Model> {
        let classes = Classes::from_counts(labels.iter().flatten().map(|label| (label, 1)))?;
        let indices = |labels: &Vec<L>| BTreeSet::from_iter(labels.iter().filter_map(|label| classes.index_of(label)));
        let sets = Vec::from_iter(labels.iter().map(indices));
        in_own_order(texts, &sets, classes.len(), context, |texts, sets, context| {
            let flags = Array2::from_shape_fn((sets.len(), classes.len()), |(row, class)| sets[row].contains(&class));
            let task = SeveralLabels::new(flags, context.weights_or_ones(texts.len())?);
            let (scorer, held_out) = self.trainer.train(texts, &task, context)?;
            let calibrator = task.calibrate(&held_out, &context.progress_only())?;
            let weights = held_out.weights(&task.weights);
            let probabilities = calibrator.transform(&held_out.scores)?;
            let has = |row: usize, class| task.flags[[held_out.rows[row], class]];
            Ok(TextTaggerModel {
                ceilings: Ceilings::fit(probabilities.view(), &weights, has),
                rule: DecisionRule::new(classes, task.priors, 0.0)?,
                thresholds: probabilities.columns().into_iter().map(|column| threshold(column, &weights)).collect(),
                always_labelled: sets.iter().all(|set| !set.is_empty()),
                calibrator,
                scorer: scorer.into(),
            })
        })
    }
}

/// The probability above which giving a label raises its expected F1, which is half of the best expected F1.
///
/// The expectation under calibrated probabilities is far steadier than the F1 of a rare label's few held-out rows.
fn threshold(probabilities: ArrayView1<'_, f64>, weights: &[f64]) -> f64 {
    let mut rows: Vec<(f64, f64)> = probabilities.iter().copied().zip(weights.iter().copied()).collect();
    rows.sort_by(|a, b| b.0.total_cmp(&a.0));
    let expected: f64 = rows.iter().map(|(probability, weight)| probability * weight).sum();
    let mut right = 0.0;
    let mut given = 0.0;
    let mut best = 0.0_f64;
    for (probability, weight) in rows {
        right += probability * weight;
        given += weight;
        best = best.max(right / (given + expected));
    }
    best
}

/// Each label against its absence.
struct SeveralLabels {
    flags: Array2<bool>,
    weights: Vec<f64>,
    /// The weighted share of the rows that has each label.
    priors: Vec<f64>,
}

impl SeveralLabels {
    fn new(flags: Array2<bool>, weights: Vec<f64>) -> Self {
        let total: f64 = weights.iter().sum();
        let share = |flags: ArrayView1<'_, bool>| {
            flags.iter().zip(&weights).map(|(&flag, weight)| f64::from(flag) * weight).sum::<f64>() / total
        };
        Self { priors: flags.axis_iter(Axis(1)).map(share).collect(), flags, weights }
    }

    fn calibrate(&self, held_out: &HeldOut, context: &Context<'_>) -> Result<SigmoidCalibratorModel> {
        let weights = held_out.weights(&self.weights);
        let flags = row_slices(self.flags.view(), &held_out.rows);
        SigmoidCalibrator::new().fit_with(&held_out.scores, &flags, &context.with_weights(&weights))
    }

    /// What a row with each label weighs against one without: half-way, on a log scale, to balancing the two.
    fn label_weights(&self) -> Vec<f64> {
        self.priors.iter().map(|prior| ((1.01 - prior) / (0.01 + prior)).sqrt()).collect()
    }
}

impl Task for SeveralLabels {
    fn outputs(&self) -> usize {
        self.flags.ncols()
    }

    fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// The row's rarest label.
    fn stratum(&self, row: usize) -> usize {
        let labels = (0..self.outputs()).filter(|&label| self.flags[[row, label]]);
        labels.min_by(|&a, &b| self.priors[a].total_cmp(&self.priors[b])).unwrap_or(0)
    }

    fn solve(&self, matrix: &SparseRows, rows: &[usize], c: f64, context: &Context<'_>) -> Result<Hyperplanes> {
        let svm = LinearSvm::new().c(c).class_weights(ClassWeights::Custom(self.label_weights()));
        solve_flags(svm, matrix, self.flags.view(), rows, context)
    }

    /// The Brier score after calibration, in which rare labels count for more.
    fn losses(&self, held_out: &HeldOut, context: &Context<'_>) -> Result<Array1<f64>> {
        let probabilities = self.calibrate(held_out, context)?.transform(&held_out.scores)?;
        let label_weights = self.label_weights();
        let loss = |(probabilities, &row): (ArrayView1<'_, f64>, &usize)| {
            let errors = probabilities.iter().zip(self.flags.row(row)).map(|(p, &flag)| p - f64::from(flag));
            self.weights[row] * errors.zip(&label_weights).map(|(error, weight)| weight * error * error).sum::<f64>()
        };
        Ok(probabilities.outer_iter().zip(&held_out.rows).map(loss).collect())
    }
}
