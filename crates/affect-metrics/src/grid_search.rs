use std::borrow::Borrow;

use affect_core::ndarray::Array2;
use affect_core::prelude::*;
use affect_core::{Classes, Context, Error, Label, Result, Select};
use serde::{Deserialize, Serialize};

use crate::{ConfusionMatrix, KFold, cross_validate_with};

/// The score that a [`GridSearch`] maximises.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Metric {
    /// The mean of the classes' F1.
    #[default]
    MacroF1,
    /// The share of rows that are right.
    Accuracy,
    /// The mean of the classes' recall.
    MeanRecall,
}

impl Metric {
    fn of<L>(self, confusion: &ConfusionMatrix<L>) -> f64 {
        match self {
            Self::MacroF1 => confusion.macro_f1(),
            Self::Accuracy => confusion.accuracy(),
            Self::MeanRecall => confusion.mean_recall(),
        }
    }
}

/// Chooses among classifiers by cross-validation on the training rows, then fits the best to all of them.
///
/// It is an estimator itself, so cross-validating it gives an honest, nested estimate. The inner folds keep the
/// groups of a [`Context`] whole. Row weights reach each fit, but not the metric. A tie goes to the earlier candidate.
///
/// ```
/// use affect_metrics::{GridSearch, KFold, ndarray::array, prelude::*};
/// use affect_svm::LinearSvm;
///
/// let x = array![[1.0], [2.0], [3.0], [7.0], [8.0], [9.0]];
/// let labels = ["low", "low", "low", "high", "high", "high"];
/// let search = GridSearch::new([1e-4, 10.0].map(|c| LinearSvm::new().c(c))).folds(KFold::new(3));
/// let model = search.fit(&x, &labels)?;
/// assert_eq!(model.candidate_scores()[model.chosen()], 1.0);
/// assert_eq!(model.predict(&array![[1.5]])?, ["low"]);
/// # Ok::<(), affect_metrics::Error>(())
/// ```
///
/// # Errors
///
/// Fitting fails if there is no candidate, the [inner folds](KFold::grouped) cannot be made, or any one candidate fails
/// on any fold.
#[derive(Clone, Debug)]
#[must_use]
pub struct GridSearch<F> {
    candidates: Vec<F>,
    folds: KFold,
    metric: Metric,
}

/// The model that a [`GridSearch`] chose. It answers as that model does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GridSearchModel<M> {
    model: M,
    chosen: usize,
    candidate_scores: Vec<f64>,
}

impl<F> GridSearch<F> {
    /// A search by macro-F1 on five stratified folds.
    pub fn new(candidates: impl IntoIterator<Item = F>) -> Self {
        Self { candidates: candidates.into_iter().collect(), folds: KFold::default(), metric: Metric::default() }
    }

    /// Sets the inner folds.
    pub fn folds(self, folds: KFold) -> Self {
        Self { folds, ..self }
    }

    /// Sets the score to maximise.
    pub fn metric(self, metric: Metric) -> Self {
        Self { metric, ..self }
    }
}

impl<X, L, F, A> Fit<X, [L]> for GridSearch<F>
where
    X: Select + Sync + ?Sized,
    L: Label,
    F: Fit<X::Batch, [L], Model: Predict<X::Batch, Answer = A>> + Sync,
    A: Clone + Send + Into<Option<L>>,
{
    type Model = GridSearchModel<F::Model>;

    fn fit_with(&self, x: &X, labels: &[L], context: &Context<'_>) -> Result<Self::Model> {
        Error::check_at_least("candidates", 1, self.candidates.len())?;
        Error::check_count("labels", x.row_count(), labels.len())?;
        let folds = match context.groups(labels.len())? {
            Some(groups) => self.folds.grouped(labels, groups)?,
            None => self.folds.stratified(labels)?,
        };
        let score = |candidate: &F| {
            let repeats = cross_validate_with(candidate, x, labels, &folds, context)?;
            let scores = repeats.iter().map(|answers| Ok(self.metric.of(&ConfusionMatrix::new(labels, answers)?)));
            Ok(scores.sum::<Result<f64>>()? / repeats.len() as f64)
        };
        let scores = self.candidates.iter().map(score).collect::<Result<Vec<f64>>>()?;
        let chosen = (1..scores.len()).fold(0, |best, next| if scores[next] > scores[best] { next } else { best });
        let all = x.select_rows(&Vec::from_iter(0..labels.len()));
        let model = self.candidates[chosen].fit_with(all.borrow(), labels, context)?;
        Ok(GridSearchModel { model, chosen, candidate_scores: scores })
    }
}

impl<M> GridSearchModel<M> {
    /// The chosen candidate, fitted to all training rows.
    pub fn model(&self) -> &M {
        &self.model
    }

    /// The position of the chosen candidate.
    pub fn chosen(&self) -> usize {
        self.chosen
    }

    /// Each candidate's score on the inner folds. The best of many is an optimistic estimate.
    pub fn candidate_scores(&self) -> &[f64] {
        &self.candidate_scores
    }
}

impl<X: ?Sized, M: Predict<X>> Predict<X> for GridSearchModel<M> {
    type Answer = M::Answer;

    fn predict(&self, x: &X) -> Result<Vec<M::Answer>> {
        self.model.predict(x)
    }
}

impl<M: Labelled> Labelled for GridSearchModel<M> {
    type Label = M::Label;

    fn classes(&self) -> &Classes<M::Label> {
        self.model.classes()
    }
}

impl<X: ?Sized, M: Classify<X>> Classify<X> for GridSearchModel<M> {
    fn scores(&self, x: &X) -> Result<Array2<f64>> {
        self.model.scores(x)
    }

    fn margins(&self, x: &X) -> Result<Array2<f64>> {
        self.model.margins(x)
    }
}

impl<M: ModelFile> ModelFile for GridSearchModel<M> {
    const KIND: &'static str = "grid-search";

    fn kind() -> String {
        format!("{}({})", Self::KIND, M::kind())
    }

    fn class_names(&self) -> Vec<String> {
        self.model.class_names()
    }

    fn validate(&self) -> Result<()> {
        Error::check_at_least("candidate scores", self.chosen.saturating_add(1), self.candidate_scores.len())?;
        Error::check_finite("candidate scores", &self.candidate_scores)?;
        self.model.validate()
    }
}
