use std::borrow::Borrow;

use affect_core::ndarray::Array2;
use affect_core::{
    Classes, Classify, Context, Error, Fit, Label, Labelled, ModelFile, Predict, Result, Select, Transform,
};
use affect_metrics::{HeldOut, KFold, Split};
use serde::{Deserialize, Serialize};

use super::{SoftmaxCalibrator, SoftmaxCalibratorModel};

/// Any classifier, with probabilities.
///
/// The classifier is fitted to all rows, and a [`SoftmaxCalibrator`] to its [margins](Classify::margins) in inner folds.
///
/// If the [`Context`] has groups, each stays within one fold, so the probabilities hold for an unknown speaker.
/// A class whose rows all fall in one fold cannot be held out; its rows are scored by a model that saw them.
///
/// ```
/// use affect_svm::{Calibrated, LinearSvm, ndarray::array, prelude::*};
///
/// let x = array![[-4.0], [-3.0], [-2.0], [-1.0], [1.0], [2.0], [3.0], [4.0]];
/// let labels = ["sad", "sad", "sad", "sad", "joy", "joy", "joy", "joy"];
/// let model = Calibrated::new(LinearSvm::new()).fit(&x, &labels)?;
/// let probabilities = model.probabilities(&array![[4.0], [0.0]])?;
/// assert_eq!(model.classes()[0], "joy");
/// assert!(probabilities[[0, 0]] > 0.8 && (probabilities[[1, 0]] - 0.5).abs() < 0.1);
/// # Ok::<(), affect_svm::Error>(())
/// ```
///
/// # Errors
///
/// Fitting fails with fewer than two [`folds`](Self::folds), rows or classes, or if the classifier fails on all the
/// rows or on a fold.
#[derive(Clone, Debug)]
#[must_use]
pub struct Calibrated<F> {
    classifier: F,
    calibrator: SoftmaxCalibrator,
    folds: usize,
    seed: u64,
}

impl<F> Calibrated<F> {
    /// Calibrates `classifier` on five folds.
    pub fn new(classifier: F) -> Self {
        Self { classifier, calibrator: SoftmaxCalibrator::new(), folds: 5, seed: 0 }
    }

    /// The number of inner folds. The default is 5.
    pub fn folds(self, folds: usize) -> Self {
        Self { folds, ..self }
    }

    /// The seed of the folds. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Whether to fit [an offset for each class](SoftmaxCalibrator::offsets), as by default.
    ///
    /// Without offsets, the predictions are those of the classifier itself. Under one-vs-one they can differ where
    /// no class wins all its pairs.
    pub fn offsets(self, offsets: bool) -> Self {
        Self { calibrator: self.calibrator.offsets(offsets), ..self }
    }
}

impl<F, X, L> Fit<X, [L]> for Calibrated<F>
where
    F: Fit<X::Batch, [L], Model: Classify<X::Batch>> + Sync,
    X: Select + Sync + ?Sized,
    L: Label,
{
    type Model = CalibratedModel<F::Model>;

    fn fit_with(&self, x: &X, labels: &[L], context: &Context<'_>) -> Result<Self::Model> {
        let rows = x.row_count();
        Error::check_count("labels", rows, labels.len())?;
        let (classes, class_of) = Classes::encode(labels)?;
        let k_fold = KFold::new(self.folds).seed(self.seed);
        let folds = match context.groups(rows)? {
            Some(groups) if groups.count() > 1 => k_fold.grouped(labels, groups)?,
            _ => k_fold.stratified(labels)?,
        };
        let fit = |train: &[usize], context: &Context<'_>| {
            context.on_rows(train, rows, |context| {
                self.classifier.fit_with(x.select_rows(train).borrow(), &labels.select_rows(train), context)
            })
        };
        let classifier = fit(&Vec::from_iter(0..rows), context)?;
        let held_out = HeldOut::score(&folds, &class_of, rows, context, |Split { train, test, .. }, context| {
            let margins = fit(train, context)?.margins(x.select_rows(test).borrow());
            margins.map_err(|error| error.in_selection(test))
        })?;
        Error::check_count("score columns", classes.len(), held_out.scores.ncols())?;
        let calibrator = context.on_rows(&held_out.rows, rows, |context| {
            self.calibrator.fit_with(&held_out.scores, &class_of.select_rows(&held_out.rows), context)
        })?;
        Ok(CalibratedModel { classifier, calibrator })
    }
}

/// A fitted [`Calibrated`] classifier. Its scores are probabilities, and it predicts the most probable class.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CalibratedModel<M> {
    classifier: M,
    calibrator: SoftmaxCalibratorModel,
}

impl<M> CalibratedModel<M> {
    /// Rows by classes, in sorted class order. Each row sums to 1.
    ///
    /// # Errors
    ///
    /// If the classifier [cannot score](Classify::margins) `x`, or gives a margin that is not a usable number.
    pub fn probabilities<X: ?Sized>(&self, x: &X) -> Result<Array2<f64>>
    where
        M: Classify<X>,
    {
        self.calibrator.transform(&self.classifier.margins(x)?)
    }

    /// The classifier, as fitted to all rows.
    pub fn classifier(&self) -> &M {
        &self.classifier
    }

    /// What turns the classifier's margins into probabilities.
    pub fn calibrator(&self) -> &SoftmaxCalibratorModel {
        &self.calibrator
    }
}

impl<M: Labelled> Labelled for CalibratedModel<M> {
    type Label = M::Label;

    fn classes(&self) -> &Classes<M::Label> {
        self.classifier.classes()
    }
}

impl<X: ?Sized, M: Classify<X>> Classify<X> for CalibratedModel<M> {
    fn scores(&self, x: &X) -> Result<Array2<f64>> {
        self.probabilities(x)
    }
}

impl<X: ?Sized, M: Classify<X>> Predict<X> for CalibratedModel<M> {
    type Answer = M::Label;

    fn predict(&self, x: &X) -> Result<Vec<M::Label>> {
        Ok(self.classes().decide(&self.probabilities(x)?))
    }
}

impl<M: ModelFile + Labelled> ModelFile for CalibratedModel<M> {
    const KIND: &'static str = "calibrated";

    fn kind() -> String {
        format!("{}({})", Self::KIND, M::kind())
    }

    fn class_names(&self) -> Vec<String> {
        self.classifier.class_names()
    }

    fn validate(&self) -> Result<()> {
        self.classifier.validate()?;
        self.calibrator.validate()?;
        Error::check_count("calibrated classes", self.classes().len(), self.calibrator.offsets().len())
    }
}
