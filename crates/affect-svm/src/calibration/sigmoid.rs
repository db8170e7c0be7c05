use affect_core::ndarray::Array2;
use affect_core::{Context, Error, Fit, ModelFile, Result, Rows, Transform};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::likelihood;
use crate::problem::{SINGLE, common_length};

/// Turns each column of scores into the probability of its own label: 1 / (1 + exp(−slope · score − offset)).
///
/// This is Platt scaling, for several labels a row. Fit it to scores of rows that the classifier was not trained on,
/// and one flag for each score.
///
/// ```
/// use affect_svm::{SigmoidCalibrator, ndarray::Array2, prelude::*};
///
/// // Of the rows that score 1, three in five have the label; of those that score -1, one in five.
/// let scores = Array2::from_shape_fn((1_000, 1), |(row, _)| if row < 500 { 1.0 } else { -1.0 });
/// let flags: Vec<[bool; 1]> = (0..1_000).map(|row| [row % 5 < if row < 500 { 3 } else { 1 }]).collect();
/// let probabilities = SigmoidCalibrator::new().fit(&scores, &flags)?.transform(&scores)?;
/// assert!((probabilities[[0, 0]] - 0.6).abs() < 0.01 && (probabilities[[999, 0]] - 0.2).abs() < 0.01);
/// # Ok::<(), affect_svm::Error>(())
/// ```
///
/// # Errors
///
/// Fitting fails unless there are scores, all usable, in at most [`MAX_CLASSES`](crate::limits::MAX_CLASSES) columns,
/// and the flags have the same shape.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct SigmoidCalibrator;

impl SigmoidCalibrator {
    /// A calibrator. It has no parameters.
    pub fn new() -> Self {
        Self
    }
}

impl<X: Rows + ?Sized, R: AsRef<[bool]> + Sync> Fit<X, [R]> for SigmoidCalibrator {
    type Model = SigmoidCalibratorModel;

    fn fit_with(&self, scores: &X, flags: &[R], context: &Context<'_>) -> Result<SigmoidCalibratorModel> {
        let scores = scores.as_matrix().check_for_fit()?.to_dense()?;
        Error::check_count("rows of labels", scores.nrows(), flags.len())?;
        Error::check_count("labels in a row", scores.ncols(), common_length("labels in a row", flags)?)?;
        // A sigmoid is the softmax of two classes, of which the first always scores 0.
        let fit = |label: usize| {
            let pairs = Array2::from_shape_fn((flags.len(), 2), |(row, side)| side as f64 * scores[[row, label]]);
            let sides: Vec<usize> = flags.iter().map(|flags| flags.as_ref()[label].into()).collect();
            let (slopes, offsets) = likelihood::fit(pairs.view(), 2, &sides, true, context)?;
            Ok([slopes[0], offsets[1] - offsets[0]])
        };
        Ok(SigmoidCalibratorModel { curves: (0..scores.ncols()).into_par_iter().map(fit).collect::<Result<_>>()? })
    }
}

/// A fitted [`SigmoidCalibrator`]. It transforms scores into probabilities.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SigmoidCalibratorModel {
    /// The slope and offset of each label.
    curves: Vec<[f64; 2]>,
}

impl<X: Rows + ?Sized> Transform<X> for SigmoidCalibratorModel {
    type Output = Array2<f64>;

    fn transform(&self, scores: &X) -> Result<Array2<f64>> {
        let mut cells = scores.as_matrix().check_for_model(self.curves.len())?.to_dense()?.into_owned();
        for (mut column, [slope, offset]) in cells.columns_mut().into_iter().zip(&self.curves) {
            column.mapv_inplace(|score| 1.0 / (1.0 + (-slope * score - offset).exp()));
        }
        Ok(cells)
    }
}

impl ModelFile for SigmoidCalibratorModel {
    const KIND: &'static str = "sigmoid-calibrator";

    fn validate(&self) -> Result<()> {
        Error::check_at_least("labels", 1, self.curves.len())?;
        Error::check_within("slopes and offsets", SINGLE, self.curves.as_flattened())
    }
}
