use affect_core::ndarray::Array2;
use affect_core::{Error, Groups, Label, Result};
use fastrand::Rng;
use rayon::prelude::*;

use crate::{ConfusionMatrix, multinomial};

/// The ends of a confidence interval.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Interval {
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

/// Percentile bootstrap intervals: how much a score would vary over other test sets of the same size.
///
/// ```
/// use affect_metrics::{Bootstrap, ConfusionMatrix};
///
/// let truth = [0, 1].repeat(50);
/// let predicted = [0, 1, 0, 0].repeat(25);
/// let confusion = ConfusionMatrix::new(&truth, &predicted)?;
/// let intervals = Bootstrap::new().of_confusion(&confusion, |sample| vec![sample.accuracy(), sample.macro_f1()])?;
/// assert!(intervals[0].low < 0.75 && 0.75 < intervals[0].high);
/// # Ok::<(), affect_metrics::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Bootstrap {
    resamples: usize,
    level: f64,
    seed: u64,
}

impl Default for Bootstrap {
    fn default() -> Self {
        Self { resamples: 1_000, level: 0.95, seed: 0 }
    }
}

impl Bootstrap {
    /// 95% intervals from 1,000 resamples.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets how many test sets are drawn, from 2 to a million.
    pub fn resamples(self, resamples: usize) -> Self {
        Self { resamples, ..self }
    }

    /// Sets the share of resamples that an interval holds, between 0 and 1.
    pub fn level(self, level: f64) -> Self {
        Self { level, ..self }
    }

    /// Sets the seed of the draws.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// An interval for each of the `statistics` of a confusion matrix.
    ///
    /// # Errors
    ///
    /// As [`of_rows`](Self::of_rows).
    pub fn of_confusion<L: Label>(
        &self,
        confusion: &ConfusionMatrix<L>,
        statistics: impl Fn(&ConfusionMatrix<L>) -> Vec<f64> + Sync,
    ) -> Result<Vec<Interval>> {
        let (cells, counts): (Vec<_>, Vec<usize>) = confusion.cells.indexed_iter().filter(|cell| *cell.1 > 0).unzip();
        self.of_samples(counts.iter().sum(), |rng| {
            let mut sample = Array2::zeros(confusion.cells.dim());
            for (&cell, count) in cells.iter().zip(multinomial::redraw(&counts, rng)) {
                sample[cell] = count;
            }
            statistics(&ConfusionMatrix { labels: confusion.labels.clone(), cells: sample })
        })
    }

    /// An interval for each of the `statistics` of rows drawn, with replacement, from `row_count` rows.
    ///
    /// # Errors
    ///
    /// If there are no rows, [`resamples`](Self::resamples) or [`level`](Self::level) is out of range, or `statistics`
    /// gives a value that is not finite, or lists of different lengths.
    pub fn of_rows(&self, row_count: usize, statistics: impl Fn(&[usize]) -> Vec<f64> + Sync) -> Result<Vec<Interval>> {
        self.of_samples(row_count, |rng| {
            statistics(&Vec::from_iter((0..row_count).map(|_| rng.u64(..row_count as u64) as usize)))
        })
    }

    /// Like [`of_rows`](Self::of_rows), but draws whole groups, as the rows of one speaker are not independent.
    ///
    /// # Errors
    ///
    /// As [`of_rows`](Self::of_rows).
    pub fn of_groups(
        &self,
        groups: &Groups,
        statistics: impl Fn(&[usize]) -> Vec<f64> + Sync,
    ) -> Result<Vec<Interval>> {
        let members = groups.members();
        self.of_rows(members.len(), |drawn| {
            statistics(&drawn.iter().flat_map(|&group| &members[group]).copied().collect::<Vec<_>>())
        })
    }

    /// `draw` makes one test set of `row_count` rows, and gives its statistics.
    fn of_samples(&self, row_count: usize, draw: impl Fn(&mut Rng) -> Vec<f64> + Sync) -> Result<Vec<Interval>> {
        Error::check_at_least("rows", 1, row_count)?;
        if !(2..=1_000_000).contains(&self.resamples) {
            return Err(Error::parameter("resamples", "from 2 to 1000000", self.resamples));
        }
        if !(self.level > 0.0 && self.level < 1.0) {
            return Err(Error::parameter("level", "between 0 and 1", self.level));
        }
        let mut rng = Rng::with_seed(self.seed);
        let streams: Vec<Rng> = (0..self.resamples).map(|_| rng.fork()).collect();
        let samples: Vec<Vec<f64>> = streams.into_par_iter().map(|mut rng| draw(&mut rng)).collect();

        let count = samples[0].len();
        samples.iter().try_for_each(|sample| Error::check_count("statistics", count, sample.len()))?;
        Error::check_finite("statistics", samples.iter().flatten())?;
        Ok((0..count).map(|index| self.percentiles(samples.iter().map(|sample| sample[index]).collect())).collect())
    }

    fn percentiles(&self, mut values: Vec<f64>) -> Interval {
        values.sort_by(f64::total_cmp);
        let last = values.len() - 1;
        let outside = ((1.0 - self.level) / 2.0 * last as f64).round() as usize;
        Interval { low: values[outside.min(last / 2)], high: values[last - outside.min(last / 2)] }
    }
}
