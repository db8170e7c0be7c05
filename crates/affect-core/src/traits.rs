use ndarray::Array2;

use crate::{Classes, Context, Label, Prediction, Result};

/// Parameters that can be fitted to rows `X` and targets `Y`, which gives a model.
///
/// Unsupervised estimators have `Y = ()`, and an inherent `fit` that takes the rows alone.
pub trait Fit<X: ?Sized, Y: ?Sized = ()> {
    /// The fitted, immutable model.
    type Model;

    /// Fits a model, with the row weights, groups and progress callback of `context`.
    ///
    /// # Errors
    ///
    /// As [`fit`](Self::fit). Also if the [weights](Context::weights) or [groups](Context::groups) that the estimator
    /// uses do not suit the rows, and [`Error::Cancelled`](crate::Error::Cancelled) if the callback breaks.
    fn fit_with(&self, x: &X, y: &Y, context: &Context<'_>) -> Result<Self::Model>;

    /// Fits a model.
    ///
    /// # Errors
    ///
    /// [`Error::Parameter`](crate::Error::Parameter) for a setting out of range,
    /// [`Error::Mismatch`](crate::Error::Mismatch) unless each row has a target,
    /// [`Error::TooFew`](crate::Error::TooFew) or [`Error::TooMany`](crate::Error::TooMany) for the size of the input,
    /// and [`Error::BadValue`](crate::Error::BadValue) or [`Error::Row`](crate::Error::Row) for a row that cannot be
    /// used. Each estimator's page names its own causes.
    fn fit(&self, x: &X, y: &Y) -> Result<Self::Model> {
        self.fit_with(x, y, &Context::new())
    }
}

/// A model that turns rows into features.
pub trait Transform<X: ?Sized> {
    /// The features, one row for each row of the input.
    type Output;

    /// The features of each row of `x`.
    ///
    /// # Errors
    ///
    /// A model of matrices gives [`Error::Mismatch`](crate::Error::Mismatch) for another width than in training,
    /// [`Error::BadValue`](crate::Error::BadValue) for a number that is not usable, and
    /// [`Error::TooMany`](crate::Error::TooMany) if it needs a dense matrix past
    /// [`MAX_DENSE_CELLS`](crate::limits::MAX_DENSE_CELLS). A model of texts or recordings gives
    /// [`Error::Row`](crate::Error::Row) for one that it cannot use, or fails if its encoder cannot be opened.
    fn transform(&self, x: &X) -> Result<Self::Output>;
}

/// A model that gives one answer for each row.
pub trait Predict<X: ?Sized> {
    /// A label, several labels, a number, or whatever else the model says of a row.
    type Answer;

    /// The answer for each row of `x`, in order.
    ///
    /// # Errors
    ///
    /// As [`Transform::transform`]: one row that cannot be used fails the whole batch. [`Recognise`] goes on past it.
    fn predict(&self, x: &X) -> Result<Vec<Self::Answer>>;
}

/// A model that was fitted to labels.
///
/// This stands apart from [`Classify`] so that asking for the classes needs no input type.
pub trait Labelled {
    /// The user's own label type.
    type Label: Label;

    /// The classes seen in training, in sorted order.
    fn classes(&self) -> &Classes<Self::Label>;
}

/// A model that scores each row against each class.
pub trait Classify<X: ?Sized>: Labelled + Predict<X> {
    /// Rows by classes, in the order of [`Labelled::classes`]; two classes give two columns. Higher is likelier.
    ///
    /// # Errors
    ///
    /// As [`Predict::predict`].
    fn scores(&self, x: &X) -> Result<Array2<f64>>;

    /// Scores that also say how sure the model is, for calibration: the scores themselves, unless those are votes.
    ///
    /// # Errors
    ///
    /// As [`scores`](Self::scores).
    fn margins(&self, x: &X) -> Result<Array2<f64>> {
        self.scores(x)
    }
}

/// A model that gives a whole [`Prediction`] for each row, as those of `affect-text` and `affect-speech` do.
pub trait Recognise<X: ?Sized>: Labelled {
    /// The prediction for each row of `x`, in order, with progress reports to `context`.
    ///
    /// A row that cannot be used gets [no answer](crate::NoAnswer::Unusable), and the rest go on.
    ///
    /// # Errors
    ///
    /// If the work is cancelled, or the model's encoder cannot be opened.
    fn recognise(&self, x: &X, context: &Context<'_>) -> Result<Vec<Prediction<Self::Label>>>;
}
