use affect_core::limits::MAX_CLASSES;
use affect_core::ndarray::Array2;
use affect_core::{Context, Error, Fit, ModelFile, Result, Rows, Transform};
use serde::{Deserialize, Serialize};

use super::likelihood::{self, softmax};
use crate::problem::SINGLE;

/// Turns any classifier's scores into probabilities that sum to 1: softmax(score / temperature + offset of the class).
///
/// Fit it to scores of rows that the classifier was not trained on, and the column of each row's true class.
/// [`Calibrated`](crate::Calibrated) makes such scores for you.
///
/// ```
/// use affect_svm::{SoftmaxCalibrator, ndarray::Array2, prelude::*};
///
/// // The higher of two scores is right four times out of five.
/// let scores = Array2::from_shape_fn((1_000, 2), |(row, class)| if row % 2 == class { 5.0 } else { -5.0 });
/// let truth: Vec<usize> = (0..1_000).map(|row| if row < 800 { row % 2 } else { 1 - row % 2 }).collect();
/// let probabilities = SoftmaxCalibrator::new().fit(&scores, &truth)?.transform(&scores)?;
/// assert!((probabilities[[0, 0]] - 0.8).abs() < 0.01);
/// # Ok::<(), affect_svm::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct SoftmaxCalibrator {
    offsets: bool,
}

impl Default for SoftmaxCalibrator {
    fn default() -> Self {
        Self { offsets: true }
    }
}

impl SoftmaxCalibrator {
    /// A temperature, and an offset for each class.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether to fit an offset for each class, as by default.
    ///
    /// Offsets bring back the classes' true frequencies, and so undo class weights. Without them the class with the
    /// highest score always has the highest probability.
    pub fn offsets(self, offsets: bool) -> Self {
        Self { offsets }
    }
}

impl<X: Rows + ?Sized> Fit<X, [usize]> for SoftmaxCalibrator {
    type Model = SoftmaxCalibratorModel;

    fn fit_with(&self, scores: &X, classes: &[usize], context: &Context<'_>) -> Result<SoftmaxCalibratorModel> {
        let scores = scores.as_matrix().check_for_fit()?.to_dense()?;
        Error::check_count("labels", scores.nrows(), classes.len())?;
        Error::check_at_least("classes", 2, scores.ncols())?;
        Error::check_at_most("classes", MAX_CLASSES, scores.ncols())?;
        if let Some(row) = classes.iter().position(|&class| class >= scores.ncols()) {
            return Err(Error::row(row, format!("class {} is outside the {} columns", classes[row], scores.ncols())));
        }
        let (slope, offsets) = likelihood::fit(scores.view(), classes, self.offsets, context)?;
        Ok(SoftmaxCalibratorModel { slope, offsets })
    }
}

/// A fitted [`SoftmaxCalibrator`]. It transforms scores into probabilities.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SoftmaxCalibratorModel {
    slope: f64,
    offsets: Vec<f64>,
}

impl SoftmaxCalibratorModel {
    /// What the scores are divided by. Always above 0.
    pub fn temperature(&self) -> f64 {
        1.0 / self.slope
    }

    /// What is then added for each class.
    pub fn offsets(&self) -> &[f64] {
        &self.offsets
    }
}

impl<X: Rows + ?Sized> Transform<X> for SoftmaxCalibratorModel {
    type Output = Array2<f64>;

    fn transform(&self, scores: &X) -> Result<Array2<f64>> {
        let mut cells = scores.as_matrix().check_for_model(self.offsets.len())?.to_dense()?.into_owned();
        for mut row in cells.outer_iter_mut() {
            row.iter_mut().zip(&self.offsets).for_each(|(score, offset)| *score = self.slope * *score + offset);
            softmax(row);
        }
        Ok(cells)
    }
}

impl ModelFile for SoftmaxCalibratorModel {
    const KIND: &'static str = "softmax-calibrator";

    fn validate(&self) -> Result<()> {
        Error::check_at_least("classes", 2, self.offsets.len())?;
        Error::check_positive("temperature", self.temperature())?;
        Error::check_within("slopes and offsets", SINGLE, self.offsets.iter().chain([&self.slope]))
    }
}
