//! Intensities: a number on each of several scales for each text.

mod model;

use affect_core::limits::{MAX_CLASSES, MAX_MAGNITUDE};
use affect_core::ndarray::{Array1, Array2, ArrayView1, Axis};
use affect_core::{Context, Error, Fit, Result, SparseRows};
use affect_metrics::HeldOut;
use affect_svm::{Hyperplanes, LinearSvr, MultiTargetSvr};

use crate::FeatureBlock;
use crate::training::{TOLERANCE, Task, Trainer, in_own_order, row_slices, trainer_setters};
use model::Scale;
pub use model::TextRegressorModel;

/// Learns intensities, such as ratings from 0 to 100 for each of several emotions, by ridge regression.
///
/// It uses the same features as a [`TextClassifier`](crate::TextClassifier). Each text's target has one number for
/// each of the scales that [`new`](Self::new) names.
///
/// ```
/// use affect_text::{TextRegressor, prelude::*};
///
/// let texts = ["a wonderful win", "a terrifying crash", "a meeting"];
/// let model = TextRegressor::new(["joy", "fear"]).fit(&texts, &[[90.0, 0.0], [0.0, 80.0], [10.0, 5.0]])?;
/// let intensities = model.rate("a wonderful day")?.expect("the model knows these words");
/// assert!(intensities[0] > intensities[1]);
/// # Ok::<(), affect_text::Error>(())
/// ```
///
/// # Errors
///
/// Fitting fails unless there are from 1 to [`MAX_CLASSES`] scales, and each text has a usable number for each. Texts
/// and settings are checked as for a [`TextClassifier`](crate::TextClassifier).
#[derive(Clone, Debug)]
#[must_use]
pub struct TextRegressor<B = ()> {
    trainer: Trainer<B>,
    names: Vec<String>,
}

impl TextRegressor {
    /// A regressor for scales with these names, in the order of each target's numbers.
    pub fn new(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { trainer: Trainer::default(), names: names.into_iter().map(Into::into).collect() }
    }
}

impl<B: FeatureBlock> TextRegressor<B> {
    trainer_setters!(TextRegressor: names);
}

impl<S: AsRef<str> + Sync, R: AsRef<[f64]>, B: FeatureBlock> Fit<[S], [R]> for TextRegressor<B> {
    type Model = TextRegressorModel<B>;

    fn fit_with(&self, texts: &[S], targets: &[R], context: &Context<'_>) -> Result<Self::Model> {
        Error::check_at_least("scales", 1, self.names.len())?;
        Error::check_at_most("scales", MAX_CLASSES, self.names.len())?;
        let targets = Vec::from_iter(targets.iter().map(R::as_ref));
        for (row, target) in targets.iter().enumerate() {
            Error::check_count("intensities", self.names.len(), target.len())
                .map_err(|error| Error::row(row, error))?;
            if let Some(column) = target.iter().position(|value| value.is_nan() || value.abs() > MAX_MAGNITUDE) {
                return Err(Error::BadValue { row, column, value: target[column] });
            }
        }
        in_own_order(texts, &targets, self.names.len(), context, |texts, targets, context| {
            let mut values = Array2::from_shape_fn((texts.len(), self.names.len()), |(row, scale)| targets[row][scale]);
            let weights = context.weights_or_ones(texts.len())?;
            let scales: Vec<Scale> = values.axis_iter(Axis(1)).map(|values| Scale::of(values, &weights)).collect();
            for (mut values, scale) in values.axis_iter_mut(Axis(1)).zip(&scales) {
                values.mapv_inplace(|value| scale.standardise(value));
            }
            let (scorer, _) = self.trainer.train(texts, &Intensities { values, weights }, context)?;
            Ok(TextRegressorModel { names: self.names.clone(), scales, scorer: scorer.into() })
        })
    }
}

/// Standardised targets, so that every scale counts the same.
struct Intensities {
    values: Array2<f64>,
    weights: Vec<f64>,
}

impl Task for Intensities {
    fn outputs(&self) -> usize {
        self.values.ncols()
    }

    fn weights(&self) -> &[f64] {
        &self.weights
    }

    fn stratum(&self, _: usize) -> usize {
        0
    }

    fn solve(&self, matrix: &SparseRows, rows: &[usize], c: f64, context: &Context<'_>) -> Result<Hyperplanes> {
        let ridge = MultiTargetSvr::new(LinearSvr::new().c(c).tolerance(TOLERANCE));
        Ok(ridge.fit_with(matrix, &row_slices(self.values.view(), rows), context)?.hyperplanes().clone())
    }

    fn losses(&self, HeldOut { rows, scores, .. }: &HeldOut, _: &Context<'_>) -> Result<Array1<f64>> {
        let loss = |(scores, &row): (ArrayView1<'_, f64>, &usize)| {
            self.weights[row] * (&scores - &self.values.row(row)).pow2().sum()
        };
        Ok(scores.outer_iter().zip(rows).map(loss).collect())
    }
}
