use affect_core::limits::MAX_CLASSES;
use affect_core::ndarray::{Array2, aview1};
use affect_core::{Context, Error, Fit, ModelFile, Result, Rows, Transform};
use serde::{Deserialize, Serialize};

use super::fusion::Fusion;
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
///
/// # Errors
///
/// Fitting fails unless the scores are usable and have from 2 to [`MAX_CLASSES`] columns, and each row has a class that
/// is one of those columns.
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

    /// Fits a temperature for each of several `sources`, such as the classifiers of a voice and of a face.
    ///
    /// They lie side by side in `scores`, each with a column for every class.
    ///
    /// # Errors
    ///
    /// Unless the columns divide among the sources, and each row has usable scores and a class among them.
    pub fn fuse(
        &self,
        scores: &(impl Rows + ?Sized),
        sources: usize,
        classes: &[usize],
        context: &Context<'_>,
    ) -> Result<Fusion> {
        let scores = scores.as_matrix().check_for_fit()?.to_dense()?;
        Error::check_at_least("sources", 1, sources)?;
        let class_count = scores.ncols() / sources;
        Error::check_count("columns", sources * class_count, scores.ncols())?;
        Error::check_count("labels", scores.nrows(), classes.len())?;
        Error::check_at_least("classes", 2, class_count)?;
        Error::check_at_most("classes", MAX_CLASSES, class_count)?;
        if let Some(row) = classes.iter().position(|&class| class >= class_count) {
            return Err(Error::row(row, format!("class {} is outside the {class_count} columns", classes[row])));
        }
        let (weights, offsets) = likelihood::fit(scores.view(), class_count, classes, self.offsets, context)?;
        Ok(Fusion::new(weights, offsets))
    }
}

impl<X: Rows + ?Sized> Fit<X, [usize]> for SoftmaxCalibrator {
    type Model = SoftmaxCalibratorModel;

    fn fit_with(&self, scores: &X, classes: &[usize], context: &Context<'_>) -> Result<SoftmaxCalibratorModel> {
        let fusion = self.fuse(scores, 1, classes, context)?;
        Ok(SoftmaxCalibratorModel { slope: fusion.weights()[0], offsets: fusion.offsets().to_vec() })
    }
}

/// A fitted [`SoftmaxCalibrator`]. It transforms scores into probabilities.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SoftmaxCalibratorModel {
    slope: f64,
    offsets: Vec<f64>,
}

impl SoftmaxCalibratorModel {
    /// The calibrator with this temperature and these offsets of the classes.
    ///
    /// # Errors
    ///
    /// Unless the temperature is above 0, there are two or more offsets, and all fit in single precision.
    pub fn new(temperature: f64, offsets: Vec<f64>) -> Result<Self> {
        let model = Self { slope: temperature.recip(), offsets };
        model.validate()?;
        Ok(model)
    }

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
        let scores = scores.as_matrix().check_for_model(self.offsets.len())?.to_dense()?;
        Ok(softmax(&scores * self.slope + aview1(&self.offsets)))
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
