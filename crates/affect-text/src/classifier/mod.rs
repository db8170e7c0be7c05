//! One label for each text.

#[cfg(feature = "bundled")]
mod corrections;
mod few_labels;
mod model;
mod suggest;

use std::sync::Arc;

use affect_core::ndarray::{Array1, Array2, ArrayView1};
use affect_core::{Classes, Context, DecisionRule, Emotion, Error, Fit, Label, Result, Select, SparseRows, Transform};
use affect_metrics::HeldOut;
use affect_profiles::FewLabels;
use affect_svm::{Ceilings, Hyperplanes, LinearSvm, MultiLabelSvm, SoftmaxCalibrator};

use crate::FeatureBlock;
use crate::limits::{MAX_FEW_CLASSES, MAX_FEW_TEXTS};
use crate::training::{Entry, TOLERANCE, Task, Trainer, in_own_order, row_slices, solve_flags, trainer_setters};
use few_labels::Labels;
pub use model::TextClassifierModel;
#[cfg(feature = "bundled")]
pub use suggest::suggest;

/// With more labelled texts and no unlabelled ones, the SVM does as well without the ready model.
const READY_TEXTS: usize = 500;

/// Learns one label for each text. It needs no tuning, from a handful of rows to a million.
///
/// It trains a linear SVM on the feature [`Block`](crate::Block)s, chooses their weights and C on inner folds, and
/// calibrates its probabilities on rows held out. Where those folds show a gain, it adds the bundled English encoder.
/// With up to 500 English rows it starts from the ready model, which helps most where the
/// classes are named after [`Emotion`]s, and it can learn from [`unlabelled`](Self::unlabelled) texts too.
/// Labels are any ordered type, such as strings or an enum of your own.
///
/// ```
/// use affect_text::{TextClassifier, prelude::*};
///
/// let texts = ["Thanks, that fixed it!", "Works great now", "Still broken, useless", "This is unacceptable"];
/// let model = TextClassifier::new().fit(&texts, &["pleased", "pleased", "angry", "angry"])?;
/// assert_eq!(model.classify("How ridiculous")?.label(), Some(&"angry"));
/// # Ok::<(), affect_text::Error>(())
/// ```
///
/// # Errors
///
/// Fitting fails unless each text has a label, there are two or more classes, and the texts hold some word. It also
/// fails if a setting is out of range, a text or the whole set is past a [limit](crate::limits), or a [`FeatureBlock`]
/// gives a number that is not usable.
#[derive(Clone, Debug)]
#[must_use]
pub struct TextClassifier<B = ()> {
    trainer: Trainer<B>,
    balance: f64,
    unlabelled: Arc<[String]>,
    few_labels: FewLabels,
}

impl Default for TextClassifier {
    fn default() -> Self {
        Self { trainer: Trainer::default(), balance: 0.5, unlabelled: Arc::default(), few_labels: FewLabels::new() }
    }
}

impl TextClassifier {
    /// The default classifier.
    pub fn new() -> Self {
        Self::default()
    }
}

impl<B: FeatureBlock> TextClassifier<B> {
    /// How far a close call leans towards the rarer class, from 0 to 1. It moves the label, never a probability.
    ///
    /// The answer is the class with the highest probability / share of the training rows ^ `balance`. So 0 gives the
    /// best accuracy, the default of 0.5 about the best macro-F1, and 1 the best mean recall.
    pub fn balance(self, balance: f64) -> Self {
        Self { balance, ..self }
    }

    /// Also learns from these texts, which have no label, if the labelled ones are [few](crate::limits::MAX_FEW_TEXTS).
    ///
    /// They count for less, down to nothing, the more they differ from the labelled texts in their kind or in their mix of
    /// classes.
    ///
    /// ```
    /// use affect_text::{TextClassifier, prelude::*};
    ///
    /// let inbox = ["Where is my parcel?", "Best purchase ever", "Never again"];
    /// let model = TextClassifier::new().unlabelled(&inbox).fit(&["Love it", "Utter junk"], &["praise", "complaint"])?;
    /// # Ok::<(), affect_text::Error>(())
    /// ```
    pub fn unlabelled<S: AsRef<str>>(self, texts: &[S]) -> Self {
        Self { unlabelled: texts.iter().map(|text| text.as_ref().to_owned()).collect(), ..self }
    }

    /// Sets how many clusters of the unlabelled texts give their profiles as features. The default is 15, and 0 is none.
    pub fn cluster_profiles(self, count: usize) -> Self {
        Self { few_labels: self.few_labels.clusters(count), ..self }
    }

    fn rule<L>(&self, classes: Classes<L>, sizes: &[f64]) -> Result<DecisionRule<L>> {
        let total: f64 = sizes.iter().sum();
        DecisionRule::new(classes, sizes.iter().map(|size| size / total).collect(), self.balance)
    }

    trainer_setters!(TextClassifier: balance, unlabelled, few_labels);
}

impl<S: AsRef<str> + Sync, L: Label, B: FeatureBlock> Fit<[S], [L]> for TextClassifier<B> {
    type Model = TextClassifierModel<L, B>;

    fn fit_with(&self, texts: &[S], labels: &[L], context: &Context<'_>) -> Result<Self::Model> {
        Error::check_share("balance", self.balance)?;
        let (classes, class_of_row) = Classes::encode(labels)?;
        in_own_order(texts, &class_of_row, classes.len(), context, |texts, truth, context| {
            let weights = context.weights_or_ones(texts.len())?;
            let sizes = class_sizes(&truth, &weights, classes.len());
            let present = sizes.iter().filter(|&&size| size > 0.0).count();
            Error::check_at_least("classes", 2, present)?;
            let task = OneLabel::new(truth, &weights, &sizes);

            let most = if self.unlabelled.is_empty() { READY_TEXTS } else { MAX_FEW_TEXTS };
            let is_few = texts.len() <= most && classes.len() <= MAX_FEW_CLASSES;
            let named = 2 * classes.iter().filter_map(Emotion::of_label).count() >= classes.len();
            let entry = match (is_few, named) {
                (true, true) => Entry::UnlessUseless,
                (true, false) => Entry::AlsoUntried,
                (false, _) => Entry::OnMerit,
            };
            let rule = self.rule(classes, &sizes)?;
            let plan = self.trainer.plan(texts, &task, entry, context)?;
            let ready = is_few.then(|| self.ready_start(&plan, named)).flatten();
            if is_few && (ready.is_some() || !self.unlabelled.is_empty()) {
                // A class whose rows all weigh nothing is next to impossible.
                let expected = sizes.iter().map(|&size| if size > 0.0 { 1.0 } else { 1e-30 }).collect();
                return self.fit_few(Labels { texts, rule, task: &task, weights, expected }, plan, ready, context);
            }

            let (scorer, held_out) = self.trainer.fit(plan, &task, context)?;
            let truth = task.classes.select_rows(&held_out.rows);
            let weights = held_out.weights(&weights);
            let context = context.progress_only().with_weights(&weights);
            let calibrator = SoftmaxCalibrator::new().fit_with(&held_out.scores, &truth, &context)?;
            let probabilities = calibrator.transform(&held_out.scores)?;
            let ceilings = Ceilings::fit(probabilities.view(), &weights, |row, class| truth[row] == class);
            Ok(TextClassifierModel { rule, calibrator, ceilings, scorer: scorer.into(), messages: None })
        })
    }
}

fn class_sizes(classes: &[usize], weights: &[f64], count: usize) -> Vec<f64> {
    let mut sizes = vec![0.0; count];
    for (&class, weight) in classes.iter().zip(weights) {
        sizes[class] += weight;
    }
    sizes
}

/// Each class against the rest, with the rows weighted so that all classes count about the same.
struct OneLabel {
    classes: Vec<usize>,
    flags: Array2<bool>,
    weights: Vec<f64>,
}

impl OneLabel {
    fn new(classes: Vec<usize>, weights: &[f64], sizes: &[f64]) -> Self {
        let total: f64 = sizes.iter().sum();
        // The floor keeps a class of a row or two, such as a mistyped label, from outweighing the real ones.
        let floor = 0.05 * total / sizes.len() as f64;
        let balanced_total: f64 = sizes.iter().map(|size| size / (size + floor)).sum();
        let balanced = |(&class, weight): (&usize, &f64)| weight / (sizes[class] + floor) * total / balanced_total;
        let weights = classes.iter().zip(weights).map(balanced).collect();
        let flags = Array2::from_shape_fn((classes.len(), sizes.len()), |(row, class)| classes[row] == class);
        Self { classes, flags, weights }
    }
}

impl Task for OneLabel {
    fn outputs(&self) -> usize {
        self.flags.ncols()
    }

    fn weights(&self) -> &[f64] {
        &self.weights
    }

    fn stratum(&self, row: usize) -> usize {
        self.classes[row]
    }

    fn solve(&self, matrix: &SparseRows, rows: &[usize], c: f64, context: &Context<'_>) -> Result<Hyperplanes> {
        solve_flags(LinearSvm::new().c(c), matrix, self.flags.view(), rows, context)
    }

    /// With many classes, writing out their weights would take longer than finding them.
    fn score(
        &self,
        matrix: &SparseRows,
        rows: &[usize],
        c: f64,
        tested: &[usize],
        context: &Context<'_>,
    ) -> Result<Array2<f64>> {
        let svm = MultiLabelSvm::new(LinearSvm::new().c(c).tolerance(TOLERANCE));
        svm.fit_and_score(matrix, &row_slices(self.flags.view(), rows), tested, context)
    }

    /// The Brier score after calibration, which unlike the log loss no single mislabelled row can dominate.
    fn losses(&self, held_out: &HeldOut, context: &Context<'_>) -> Result<Array1<f64>> {
        let scores = &held_out.scores;
        let truth = self.classes.select_rows(&held_out.rows);
        let weights = held_out.weights(&self.weights);
        let calibrator = SoftmaxCalibrator::new().fit_with(scores, &truth, &context.with_weights(&weights))?;
        let probabilities = calibrator.transform(scores)?;
        let loss = |(row, p): (usize, ArrayView1<'_, f64>)| weights[row] * (p.dot(&p) - 2.0 * p[truth[row]] + 1.0);
        Ok(probabilities.outer_iter().enumerate().map(loss).collect())
    }
}
