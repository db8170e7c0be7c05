use std::fmt;
use std::sync::OnceLock;

use affect_core::ndarray::{Array2, ArrayView2};
use affect_core::{Emotion, Error, Label, Matrix, Result, Rows};

use super::gram::gram;

/// Rows of features, and perhaps a ready model's emotion profile of each.
///
/// The first fit works out the rows' inner products, and later fits to the same value reuse them.
pub struct Profiled<'a> {
    pub(super) features: Matrix<'a>,
    pub(super) profile: Array2<f64>,
    emotions: &'a [Emotion],
    gram: OnceLock<Array2<f32>>,
}

impl<'a> Profiled<'a> {
    /// Rows with no profile. A column counts by its variance, so scale them as for an SVM.
    ///
    /// # Errors
    ///
    /// If a value is not finite.
    pub fn new(features: &'a (impl Rows + ?Sized)) -> Result<Self> {
        let features = features.as_matrix();
        let features = features.check_for_model(features.ncols())?;
        Ok(Self { features, profile: Array2::zeros((features.nrows(), 0)), emotions: &[], gram: OnceLock::new() })
    }

    /// Adds the `logits` that a ready model gives each row for its `emotions`, were those equally common.
    ///
    /// # Errors
    ///
    /// Unless there is one finite logit for each row and emotion.
    pub fn with_profile(self, logits: ArrayView2<'_, f64>, emotions: &'a [Emotion]) -> Result<Self> {
        Error::check_count("profiles", self.len(), logits.nrows())?;
        Matrix::Dense(logits).check_for_model(emotions.len())?;
        Ok(Self { profile: logits.to_owned(), emotions, ..self })
    }

    pub(super) fn len(&self) -> usize {
        self.features.nrows()
    }

    pub(super) fn width(&self) -> usize {
        self.features.ncols()
    }

    pub(super) fn gram(&self) -> ArrayView2<'_, f32> {
        self.gram.get_or_init(|| gram(self.features)).view()
    }

    /// Emotions by classes: 1 where the class is named after the emotion, and otherwise 0.
    pub(super) fn matches<L: Label>(&self, classes: &[L]) -> Array2<f64> {
        let named = Vec::from_iter(classes.iter().map(Emotion::of_label));
        let is_named = |(emotion, class): (usize, usize)| f64::from(named[class] == Some(self.emotions[emotion]));
        Array2::from_shape_fn((self.emotions.len(), classes.len()), is_named)
    }
}

impl fmt::Debug for Profiled<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shape = (self.len(), self.width());
        f.debug_struct("Profiled").field("shape", &shape).field("emotions", &self.emotions).finish_non_exhaustive()
    }
}
