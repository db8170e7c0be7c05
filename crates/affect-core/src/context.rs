use std::fmt;
use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

use crate::limits::MAX_MAGNITUDE;
use crate::{Error, Groups, Result, Select};

/// How far a stage of long work has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// What is being done, such as "clustering".
    pub stage: &'a str,
    /// The steps done so far.
    pub done: usize,
    /// The most steps that this stage can take.
    pub total: usize,
}

/// A callback that hears of progress, from any thread, and cancels the work by breaking.
pub type ProgressFn<'a> = dyn Fn(Progress<'_>) -> ControlFlow<()> + Sync + 'a;

/// What a fit may need besides rows and targets: row weights, groups and a progress callback.
///
/// Every supervised estimator honours the weights; unsupervised ones ignore them. Groups keep rows together
/// wherever an estimator makes folds of its own.
///
/// ```
/// use std::ops::ControlFlow;
/// use affect_core::{Context, Error};
///
/// let context = Context::new()
///     .with_weights(&[2.0, 1.0])
///     .with_progress(&|at| if at.done < 10 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) });
/// assert!(matches!(context.report("counting", 10, 20), Err(Error::Cancelled)));
/// ```
#[derive(Clone, Copy, Default)]
#[must_use]
pub struct Context<'a> {
    weights: Option<&'a [f64]>,
    groups: Option<&'a Groups>,
    progress: Option<&'a ProgressFn<'a>>,
}

impl<'a> Context<'a> {
    /// No weights, groups or callback.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes each row count as that many copies of itself.
    pub fn with_weights(self, weights: &'a [f64]) -> Self {
        Self { weights: Some(weights), ..self }
    }

    /// Says which group, such as a speaker, each row belongs to.
    pub fn with_groups(self, groups: &'a Groups) -> Self {
        Self { groups: Some(groups), ..self }
    }

    /// Sets the callback that long work reports to.
    pub fn with_progress(self, progress: &'a ProgressFn<'a>) -> Self {
        Self { progress: Some(progress), ..self }
    }

    /// The same callback without the weights and groups, for work on other rows.
    pub fn progress_only(self) -> Self {
        Self { progress: self.progress, ..Self::default() }
    }

    /// Runs `work` with the weights and groups of some `rows`, out of `row_count`, such as one fold's.
    ///
    /// Row numbers in an error of `work` are restated in terms of all the rows.
    ///
    /// # Errors
    ///
    /// If the [`weights`](Self::weights) or [`groups`](Self::groups) do not suit `row_count` rows, or `work` fails.
    ///
    /// # Panics
    ///
    /// If there are weights or groups, and one of `rows` is not below `row_count`.
    pub fn on_rows<T>(
        &self,
        rows: &[usize],
        row_count: usize,
        work: impl FnOnce(&Context<'_>) -> Result<T>,
    ) -> Result<T> {
        let weights = self.weights(row_count)?.map(|weights| weights.select_rows(rows));
        let groups = self.groups(row_count)?.map(|groups| groups.select_rows(rows));
        let context = Context { weights: weights.as_deref(), groups: groups.as_ref(), progress: self.progress };
        work(&context).map_err(|error| error.in_selection(rows))
    }

    /// The weights, if any, checked for a fit to `rows` rows.
    ///
    /// # Errors
    ///
    /// [`Error::Mismatch`] unless there is one for each row, [`Error::Row`] for one that is not from 0 to
    /// [`MAX_MAGNITUDE`], and [`Error::TooFew`] if all are 0.
    pub fn weights(&self, rows: usize) -> Result<Option<&'a [f64]>> {
        let Some(weights) = self.weights else { return Ok(None) };
        Error::check_count("row weights", rows, weights.len())?;
        if let Some(row) = weights.iter().position(|weight| !(0.0..=MAX_MAGNITUDE).contains(weight)) {
            return Err(Error::row(row, format!("the weight {} is not between 0 and {MAX_MAGNITUDE:e}", weights[row])));
        }
        Error::check_at_least("rows with a weight above 0", 1, weights.iter().filter(|&&weight| weight > 0.0).count())?;
        Ok(Some(weights))
    }

    /// The [`weights`](Self::weights), or else 1 for each of `rows` rows.
    ///
    /// # Errors
    ///
    /// As [`weights`](Self::weights).
    pub fn weights_or_ones(&self, rows: usize) -> Result<Vec<f64>> {
        Ok(self.weights(rows)?.map_or_else(|| vec![1.0; rows], <[f64]>::to_vec))
    }

    /// The groups, if any, checked for a fit to `rows` rows.
    ///
    /// # Errors
    ///
    /// [`Error::Mismatch`] if they cover another number of rows.
    pub fn groups(&self, rows: usize) -> Result<Option<&'a Groups>> {
        self.groups
            .map(|groups| Error::check_count("rows with a group", rows, groups.ids().len()).map(|()| groups))
            .transpose()
    }

    /// Tells the callback how far `stage` has come.
    ///
    /// # Errors
    ///
    /// [`Error::Cancelled`] if the callback breaks.
    pub fn report(&self, stage: &str, done: usize, total: usize) -> Result<()> {
        match self.progress.map(|callback| callback(Progress { stage, done, total })) {
            Some(ControlFlow::Break(())) => Err(Error::Cancelled),
            _ => Ok(()),
        }
    }

    /// A count of the finished steps of `stage`, out of `total`, for threads to share.
    pub fn counter(&self, stage: &'a str, total: usize) -> Counter<'a> {
        Counter { context: *self, stage, done: Mutex::new(0), total }
    }
}

impl fmt::Debug for Context<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").field("weights", &self.weights).field("groups", &self.groups).finish_non_exhaustive()
    }
}

/// Counts the steps that any thread finishes, and reports them to the callback of a [`Context`].
///
/// The callback hears one count at a time, and never a lower one than before.
///
/// ```
/// use std::ops::ControlFlow;
/// use affect_core::Context;
///
/// let context = Context::new()
///     .with_progress(&|at| if at.done < 3 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) });
/// let counter = context.counter("reading", 10);
/// assert!(counter.add(2).is_ok());
/// assert!(counter.add(1).is_err());
/// ```
#[derive(Debug)]
pub struct Counter<'a> {
    context: Context<'a>,
    stage: &'a str,
    done: Mutex<usize>,
    total: usize,
}

impl Counter<'_> {
    /// Reports that `steps` more are done.
    ///
    /// # Errors
    ///
    /// [`Error::Cancelled`] if the callback breaks.
    pub fn add(&self, steps: usize) -> Result<()> {
        if self.context.progress.is_none() {
            return Ok(());
        }
        // Reporting under the lock keeps the counts in order.
        let mut done = self.done.lock().unwrap_or_else(PoisonError::into_inner);
        *done += steps;
        self.context.report(self.stage, *done, self.total)
    }

    /// Reports the count as it stands, so that the callback can cancel in the middle of a step.
    ///
    /// # Errors
    ///
    /// [`Error::Cancelled`] if the callback breaks.
    pub fn poll(&self) -> Result<()> {
        self.add(0)
    }
}
