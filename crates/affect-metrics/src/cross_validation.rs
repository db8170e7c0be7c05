use std::borrow::Borrow;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use affect_core::{Context, Error, Fit, Predict, Progress, Result, Select};
use rayon::prelude::*;

use crate::{Folds, Split};

/// For each repeat, the answer for every row from a model that was fitted without that row's fold.
///
/// The whole estimator is fitted inside each fold, so scaling or feature selection in a
/// [`Pipeline`](crate::Pipeline) never sees test rows.
///
/// ```
/// use affect_core::Scaler;
/// use affect_metrics::{ConfusionMatrix, KFold, Pipeline, cross_validate, ndarray::array};
/// use affect_svm::LinearSvm;
///
/// let x = array![[1.0], [2.0], [3.0], [7.0], [8.0], [9.0]];
/// let labels = ["low", "low", "low", "high", "high", "high"];
/// let estimator = Pipeline::new(Scaler::new(), LinearSvm::new());
/// let answers = cross_validate(&estimator, &x, &labels, &KFold::new(3).stratified(&labels)?)?;
/// assert_eq!(ConfusionMatrix::new(&labels, &answers[0])?.accuracy(), 1.0);
/// # Ok::<(), affect_metrics::Error>(())
/// ```
///
/// # Errors
///
/// [`Error::Mismatch`] if `x`, `y` and `folds` differ in their rows. Otherwise the error of the first fold that cannot
/// be fitted or predicted, with rows numbered as in `x`.
pub fn cross_validate<F, X, Y, A>(estimator: &F, x: &X, y: &Y, folds: &Folds) -> Result<Vec<Vec<A>>>
where
    F: Fit<X::Batch, Y::Batch, Model: Predict<X::Batch, Answer = A>> + Sync,
    X: Select + Sync + ?Sized,
    Y: Select + Sync + ?Sized,
    A: Send,
{
    cross_validate_with(estimator, x, y, folds, &Context::new())
}

/// [`cross_validate`] with progress reports. Each fit gets the weights and groups of its own rows.
///
/// # Errors
///
/// As [`cross_validate`], and if the weights or groups do not suit the rows, or the callback cancels the work.
pub fn cross_validate_with<F, X, Y, A>(
    estimator: &F,
    x: &X,
    y: &Y,
    folds: &Folds,
    context: &Context<'_>,
) -> Result<Vec<Vec<A>>>
where
    F: Fit<X::Batch, Y::Batch, Model: Predict<X::Batch, Answer = A>> + Sync,
    X: Select + Sync + ?Sized,
    Y: Select + Sync + ?Sized,
    A: Send,
{
    cross_apply(estimator, x, y, folds, context, |model, test, _| {
        model.predict(x.select_rows(test).borrow()).map_err(|error| error.in_selection(test))
    })
}

/// [`cross_validate_with`] for more than labels, such as probabilities: `apply` gets each fold's model and the numbers
/// of its test rows, and says something of each.
///
/// # Errors
///
/// If `x`, `y` and `folds` differ in their rows, or a fit or `apply` fails.
pub fn cross_apply<F, X, Y, A>(
    estimator: &F,
    x: &X,
    y: &Y,
    folds: &Folds,
    context: &Context<'_>,
    apply: impl Fn(F::Model, &[usize], &Context<'_>) -> Result<Vec<A>> + Sync,
) -> Result<Vec<Vec<A>>>
where
    F: Fit<X::Batch, Y::Batch> + Sync,
    X: Select + Sync + ?Sized,
    Y: Select + Sync + ?Sized,
    A: Send,
{
    Error::check_count("targets", x.row_count(), y.row_count())?;
    Error::check_count("rows in the folds", x.row_count(), folds.row_count())?;
    folds.answers(context, |Split { train, test, .. }, context| {
        let model = context.on_rows(train, folds.row_count(), |context| {
            estimator.fit_with(x.select_rows(train).borrow(), y.select_rows(train).borrow(), context)
        })?;
        apply(model, test, &context.progress_only())
    })
}

impl Folds {
    /// Runs `work` on every split, on all cores, and returns the results in the order of [`splits`](Self::splits).
    ///
    /// This is for protocols that [`cross_validate`] does not cover. The context that `work` gets has the weights and
    /// groups of all rows (see [`Context::on_rows`]), and reports the count of finished folds.
    ///
    /// # Errors
    ///
    /// The error of the first split, in their order, on which `work` fails, or [`Error::Cancelled`] if the callback
    /// breaks.
    pub fn map<T: Send>(
        &self,
        context: &Context<'_>,
        work: impl Fn(&Split, &Context<'_>) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        self.map_first(usize::MAX, context, work)
    }

    /// [`map`](Self::map) over the first `count` splits.
    pub(crate) fn map_first<T: Send>(
        &self,
        count: usize,
        context: &Context<'_>,
        work: impl Fn(&Split, &Context<'_>) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let positions: Vec<_> = self.positions().take(count).collect();
        let counter = context.counter("folds", positions.len());
        let relay = |_: Progress<'_>| counter.poll().map_or(ControlFlow::Break(()), ControlFlow::Continue);
        let inner = context.with_progress(&relay);

        // Only splits after a failed one are skipped, so the error returned is the same at any thread count.
        let first_failure = AtomicUsize::new(usize::MAX);
        let run = |(repeat, fold)| {
            counter.poll()?;
            let result = work(&self.split(repeat, fold), &inner)?;
            counter.add(1).map(|()| result)
        };
        let results: Vec<Result<T>> = (positions.par_iter().enumerate().with_max_len(1))
            .filter(|&(index, _)| index < first_failure.load(Relaxed))
            .map(|(index, &position)| run(position).inspect_err(|_| _ = first_failure.fetch_min(index, Relaxed)))
            .collect();
        results.into_iter().collect()
    }

    /// Like [`map`](Self::map), where `work` answers each test row. Returns each repeat's answers in row order.
    ///
    /// # Errors
    ///
    /// As [`map`](Self::map), and [`Error::Mismatch`] unless `work` gives one answer for each test row.
    pub fn answers<A: Send>(
        &self,
        context: &Context<'_>,
        work: impl Fn(&Split, &Context<'_>) -> Result<Vec<A>> + Sync,
    ) -> Result<Vec<Vec<A>>> {
        let folds = self.map(context, |split, context| {
            let answers = work(split, context)?;
            Error::check_count("answers", split.test.len(), answers.len())?;
            Ok((split.repeat, split.test.iter().copied().zip(answers).collect::<Vec<_>>()))
        })?;
        let mut repeats: Vec<Vec<(usize, A)>> = (0..self.repeat_count()).map(|_| Vec::new()).collect();
        for (repeat, answers) in folds {
            repeats[repeat].extend(answers);
        }
        let in_row_order = |mut answers: Vec<(usize, A)>| {
            answers.sort_by_key(|&(row, _)| row);
            answers.into_iter().map(|(_, answer)| answer).collect()
        };
        Ok(repeats.into_iter().map(in_row_order).collect())
    }
}
