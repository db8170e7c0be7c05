use affect_core::{Error, Result};
use serde::{Deserialize, Serialize};

/// What picking the rows whose score is at least `threshold` gives.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OperatingPoint {
    /// The lowest score that is picked.
    pub threshold: f64,
    /// The rows that are picked.
    pub picked: usize,
    /// Those of them that have the class.
    pub hits: usize,
    /// The hits as a share of the picked rows.
    pub precision: f64,
    /// The hits as a share of all rows that have the class.
    pub recall: f64,
}

/// The precision and recall of one class against the rest, at every threshold of its score.
///
/// The scores must be of rows that the model was not trained on, such as those of [`cross_apply`](crate::cross_apply).
///
/// ```
/// use affect_metrics::PrecisionRecall;
///
/// let curve = PrecisionRecall::new(&[0.9, 0.8, 0.4, 0.1], &[true, false, true, false])?;
/// assert!((curve.average_precision() - 5.0 / 6.0).abs() < 1e-12);
/// assert_eq!(curve.observed_threshold(0.9)?.unwrap().threshold, 0.9);
/// // One right row promises nothing of new ones.
/// assert_eq!(curve.confident_threshold(0.9, 0.95)?, None);
/// # Ok::<(), affect_metrics::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct PrecisionRecall {
    points: Vec<OperatingPoint>,
}

impl PrecisionRecall {
    /// The curve of `scores`, where `truth` says which rows have the class. Rows with equal scores are picked together.
    ///
    /// A score is a number or an `Option` of one. A row with `None`, such as "no evidence", is never picked, and so
    /// counts against recall if it has the class.
    ///
    /// # Errors
    ///
    /// If the lengths differ, a score is not finite, or no row has the class, which leaves recall undefined.
    pub fn new(scores: &[impl Copy + Into<Option<f64>>], truth: &[bool]) -> Result<Self> {
        Error::check_count("scores", truth.len(), scores.len())?;
        let members = truth.iter().filter(|&&has_class| has_class).count();
        Error::check_at_least("rows of the class", 1, members)?;

        let mut ranked = Vec::with_capacity(truth.len());
        for (row, (&score, &has_class)) in scores.iter().zip(truth).enumerate() {
            let Some(score) = score.into() else { continue };
            if !score.is_finite() {
                return Err(Error::row(row, format!("{score} is not a usable score")));
            }
            ranked.push((score, has_class));
        }
        ranked.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));

        let mut points = Vec::new();
        let mut picked = 0;
        let mut hits = 0;
        for tied in ranked.chunk_by(|a, b| a.0 == b.0) {
            picked += tied.len();
            hits += tied.iter().filter(|(_, has_class)| *has_class).count();
            let precision = hits as f64 / picked as f64;
            let recall = hits as f64 / members as f64;
            points.push(OperatingPoint { threshold: tied[0].0, picked, hits, precision, recall });
        }
        Ok(Self { points })
    }

    /// A point for each distinct score, from the highest down.
    ///
    /// They are those of scikit-learn's `precision_recall_curve` in reverse, without its end point that picks no row.
    pub fn points(&self) -> &[OperatingPoint] {
        &self.points
    }

    /// The mean, over the rows that have the class, of the precision at the threshold that first picks each.
    ///
    /// As in scikit-learn's `average_precision_score`, nothing is interpolated. Chance gives the class's share of the rows.
    pub fn average_precision(&self) -> f64 {
        let earlier = [0.0].into_iter().chain(self.points.iter().map(|point| point.recall));
        self.points
            .iter()
            .zip(earlier)
            .fold(0.0, |sum, (point, earlier)| sum + (point.recall - earlier) * point.precision)
    }

    /// The point with the most recall of those that reach `precision` on these rows, if any does.
    ///
    /// It is fitted to the rows' luck, and falls short on new rows about half the time. To choose a threshold for use,
    /// see [`confident_threshold`](Self::confident_threshold).
    ///
    /// # Errors
    ///
    /// Unless `precision` is above 0 and at most 1.
    pub fn observed_threshold(&self, precision: f64) -> Result<Option<OperatingPoint>> {
        check_precision(precision)?;
        Ok(self.most_recall(|point| point.precision >= precision))
    }

    /// The point with the most recall of those whose lower bound on precision reaches `precision`, if any does.
    ///
    /// The bound is Clopper and Pearson's, one-sided at `confidence`. For 0.9 at 0.95 it needs at least 29 picked rows.
    /// It takes the rows as independent, and as drawn like the new ones. It holds for each threshold by itself, so
    /// where the true precision stays just under `precision` over a long stretch, chance passes a threshold more often
    /// than `confidence` says.
    ///
    /// # Errors
    ///
    /// Unless `precision` is above 0 and at most 1, and `confidence` is at least 0.5 and below 1.
    pub fn confident_threshold(&self, precision: f64, confidence: f64) -> Result<Option<OperatingPoint>> {
        check_precision(precision)?;
        if !(0.5..1.0).contains(&confidence) {
            return Err(Error::parameter("confidence", "at least 0.5 and below 1", confidence));
        }
        let rows = self.points.last().map_or(0, |point| point.picked);
        let too_many = too_many_errors(rows, precision, confidence);
        Ok(self.most_recall(|point| point.picked - point.hits < too_many[point.picked]))
    }

    /// Of points with equal recall this takes the first, since the later ones add only wrong rows.
    fn most_recall(&self, is_enough: impl Fn(&OperatingPoint) -> bool) -> Option<OperatingPoint> {
        self.points.iter().copied().filter(is_enough).rev().max_by_key(|point| point.hits)
    }
}

fn check_precision(precision: f64) -> Result<()> {
    let is_valid = precision > 0.0 && precision <= 1.0;
    if is_valid { Ok(()) } else { Err(Error::parameter("precision", "above 0 and at most 1", precision)) }
}

/// For each count of picked rows up to `rows`, the fewest wrong ones at which the bound falls short of `precision`.
///
/// That is the 1 − `confidence` quantile of the wrong rows if the true precision were exactly `precision`. It never
/// falls as rows are added, so one walk along it takes the place of a binomial sum at every threshold.
fn too_many_errors(rows: usize, precision: f64, confidence: f64) -> Vec<usize> {
    let error_rate = 1.0 - precision;
    let mut errors = 0;
    // The chances of exactly, and of at most, that many errors.
    let mut exactly = 1.0;
    let mut at_most = 1.0;
    let mut quantiles = vec![errors];
    for picked in 1..=rows {
        at_most -= exactly * error_rate;
        exactly *= precision * picked as f64 / (picked - errors) as f64;
        // One more row moves the quantile by one at most.
        if at_most <= 1.0 - confidence {
            exactly *= error_rate / precision * (picked - errors) as f64 / (errors + 1) as f64;
            at_most += exactly;
            errors += 1;
        }
        quantiles.push(errors);
    }
    quantiles
}
