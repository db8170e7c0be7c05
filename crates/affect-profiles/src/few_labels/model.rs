use affect_core::ndarray::{Array2, ArrayView2, Axis, aview1};
use affect_core::{Classes, Classify, Error, Label, Labelled, Matrix, Predict, Result};
use affect_svm::Hyperplanes;

use super::{Functions, Profiled};

/// A fitted [`FewLabels`](super::FewLabels). Its scores are the logits of the classes.
#[derive(Clone, Debug, PartialEq)]
pub struct FewLabelsModel<L> {
    classes: Classes<L>,
    hyperplanes: Hyperplanes,
    profile_weights: Array2<f64>,
    priors: Vec<f64>,
    likeness: f64,
}

impl<L> FewLabelsModel<L> {
    pub(super) fn new(
        x: &Profiled<'_>,
        classes: Classes<L>,
        logits: &Functions,
        priors: Vec<f64>,
        likeness: f64,
    ) -> Result<Self> {
        let weights = weights_of(x.features, logits.coefficients());
        let profile_weights = logits.profile_weights().to_owned();
        let unbiased = Hyperplanes::new(weights.t(), &vec![0.0; classes.len()])?.decision_values(&x.features)?;
        let biases = (-unbiased - x.profile.dot(&profile_weights) + logits.values()).sum_axis(Axis(0)) / x.len() as f64;
        Ok(Self {
            hyperplanes: Hyperplanes::new(weights.t(), &biases.to_vec())?,
            classes,
            profile_weights,
            priors,
            likeness,
        })
    }

    /// What the features add to each class's logit, with its bias.
    pub fn hyperplanes(&self) -> &Hyperplanes {
        &self.hyperplanes
    }

    /// What the profile adds to each class's logit: emotions by classes.
    pub fn profile_weights(&self) -> ArrayView2<'_, f64> {
        self.profile_weights.view()
    }

    /// Each class's share of the labelled and the [expected](super::FewLabels::expected_rows) rows. Its logarithm completes the logit.
    pub fn priors(&self) -> &[f64] {
        &self.priors
    }

    /// How far the unlabelled rows counted: 1 if they were like the labelled ones, and 0 if they were unlike or too few.
    pub fn likeness(&self) -> f64 {
        self.likeness
    }

    /// The logits of rows by classes, were all classes equally common.
    ///
    /// # Errors
    ///
    /// If the rows have other features or another profile than in training.
    pub fn even_logits(&self, x: &Profiled<'_>) -> Result<Array2<f64>> {
        Error::check_count("scores in a profile", self.profile_weights.nrows(), x.profile.ncols())?;
        Ok(self.hyperplanes.decision_values(&x.features)? + x.profile.dot(&self.profile_weights))
    }
}

/// Columns by functions: the rows of `x`, mixed by the `coefficients`.
fn weights_of(x: Matrix<'_>, coefficients: ArrayView2<'_, f64>) -> Array2<f64> {
    let rows = match x {
        Matrix::Dense(cells) => return cells.t().dot(&coefficients),
        Matrix::Sparse(rows) => rows,
    };
    let mut weights = Array2::zeros((rows.ncols(), coefficients.ncols()));
    for (row, coefficients) in rows.rows().zip(coefficients.outer_iter()) {
        for (column, value) in row.entries() {
            weights.row_mut(column as usize).scaled_add(value.into(), &coefficients);
        }
    }
    weights
}

impl<L: Label> Labelled for FewLabelsModel<L> {
    type Label = L;

    fn classes(&self) -> &Classes<L> {
        &self.classes
    }
}

impl<L: Label> Classify<Profiled<'_>> for FewLabelsModel<L> {
    fn scores(&self, x: &Profiled<'_>) -> Result<Array2<f64>> {
        Ok(self.even_logits(x)? + aview1(&self.priors).ln())
    }
}

impl<L: Label> Predict<Profiled<'_>> for FewLabelsModel<L> {
    type Answer = L;

    fn predict(&self, x: &Profiled<'_>) -> Result<Vec<L>> {
        Ok(self.classes.decide(&self.scores(x)?))
    }
}
