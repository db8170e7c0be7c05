//! What unlabelled rows add: cluster profiles, and a classifier that learns from their likeliest classes.
//!
//! The constants were chosen on the development corpora that `docs/few-labels.md` names.

use std::ops::Range;

use affect_ahc_glr::Agglomerative;
use affect_core::ndarray::{Array1, Array2, Axis, concatenate};
use affect_core::{Context, Groups, Result, Select, spaced};
use affect_svm::softmax;

use super::functions::Functions;
use super::sample::{Sample, square, squared_length};
use super::{FewLabels, Prior};

/// Unlabelled rows count fully at the start of this range of [`distance`]s, and not at all at its end.
const DISTANCES: Range<f64> = 0.24..0.34;

/// What the distance between the centres counts for there, in units of the [`usual_product`].
const CENTRE_SHARE: f64 = 0.2;

/// With fewer unlabelled rows to a class, their mix says nothing.
const LEAST_ROWS_A_CLASS: usize = 4;

/// The deviation that logits are brought to before they serve as labels.
const SHARPNESS: f64 = 2.5;

/// What a labelled row weighs beside an unlabelled one.
const LABELLED_WEIGHT: f64 = 3.0;

/// How much of the prior's mean gives way, and how much of the least-squares classifier takes its place.
const YIELDED: f64 = 0.3;
const TAUGHT: f64 = 0.7;

/// The prior variance of what the cluster profiles add to a logit.
const CLUSTER_VARIANCE: f64 = 1.5;

/// A group whose logits vary this much, as a share of all rows' variance, holds from one class to a fair mix.
const VARIETIES: Range<f64> = 0.4..0.65;

impl FewLabels {
    /// The logits under `prior`, as the unlabelled rows amend it, and how far those counted.
    pub(super) fn with_unlabelled(
        &self,
        sample: &Sample<'_, '_>,
        prior: &Prior,
        context: &Context<'_>,
    ) -> Result<(Functions, f64)> {
        let mut logits = sample.logistic(prior, context)?;
        if sample.unlabelled.len() < LEAST_ROWS_A_CLASS * sample.priors.len() {
            return Ok((logits, 0.0));
        }
        let groups = context.groups(sample.x.len())?.map(|groups| groups.select_rows(&sample.unlabelled));
        let first = of_unlabelled(sample, &logits);
        let likeness = 1.0 - ramp(distance(sample, &first), DISTANCES);
        if likeness == 0.0 {
            return Ok((logits, 0.0));
        }

        let mut amended = prior.clone();
        if self.clusters > 1 {
            let profiles = cluster_profiles(sample, &logits, self.clusters, context)?;
            amended.features = prior.features.beside(&sample.standardised(&profiles, likeness * CLUSTER_VARIANCE));
            logits = sample.logistic(&amended, context)?;
        }
        for _ in 0..self.rounds {
            let guesses = guess(of_unlabelled(sample, &logits), groups.as_ref(), &sample.priors);
            let taught = teach(sample, &guesses, context)?;
            let scale = ratio(deviation(&first), deviation(&of_unlabelled(sample, &taught)));
            amended.mean = prior.mean.scaled(1.0 - likeness * YIELDED).plus(&taught.scaled(likeness * TAUGHT * scale));
            logits = sample.logistic(&amended, context)?;
        }
        Ok((logits, likeness))
    }
}

/// How far the unlabelled rows, which have these `logits`, are from the labelled ones.
///
/// It is the total variation between the two mixes of classes, plus a share of the squared distance between the two
/// centres, past what chance gives. The second catches another source, and what a weak classifier misses.
fn distance(sample: &Sample<'_, '_>, logits: &Array2<f64>) -> f64 {
    let count = sample.unlabelled.len() as f64;
    let mix = softmax(sharpened(logits) + sample.priors.ln()).sum_axis(Axis(0)) / count;
    let mix_distance = (mix - &sample.priors).abs().sum() / 2.0;

    let mut difference = sample.shares.clone();
    for &row in &sample.unlabelled {
        difference[row] = -1.0 / count;
    }
    // A few rows lie closer to their own centre than to the true one.
    let variance = sample.spread / (1.0 - sample.shares.dot(&sample.shares));
    let excess = squared_length(sample.x, &difference) - variance * difference.dot(&difference);
    mix_distance + CENTRE_SHARE * ratio(excess, usual_product(sample)).max(0.0)
}

/// The root mean square of the product of two unlabelled rows, taken from their centre.
///
/// Unlike their variance, it leaves out what is peculiar to each row, such as most words of a text.
fn usual_product(sample: &Sample<'_, '_>) -> f64 {
    const ENOUGH_ROWS: usize = 200;
    let rows = sample.unlabelled.select_rows(&spaced(sample.unlabelled.len(), ENOUGH_ROWS));
    let mut products = square(sample.x.gram(), &rows).mapv(f64::from);
    products -= &mean(&products);
    products -= &mean(&products.t().to_owned()).insert_axis(Axis(1));
    products.diag_mut().fill(0.0);
    deviation(&products)
}

/// Sections 3.2 and 3.3 of the paper, but the clusters are found among the rows' profiles and `logits`.
fn cluster_profiles(
    sample: &Sample<'_, '_>,
    logits: &Functions,
    count: usize,
    context: &Context<'_>,
) -> Result<Functions> {
    let rows = [&sample.labelled[..], &sample.unlabelled].concat();
    let points =
        |functions: &Functions, variance| sample.standardised(functions, variance).values().select(Axis(0), &rows);
    let points = concatenate![Axis(1), points(logits, 1.0), points(&Functions::profile(sample.x), 0.25)];
    let count = count.min(rows.len() / 2);
    let dendrogram = Agglomerative::new().ridge(0.1).dendrogram_with(&points, &context.progress_only())?;

    let mut members = Array2::zeros((sample.x.len(), count));
    for (&row, cluster) in rows.iter().zip(dendrogram.cut(count)?) {
        members[[row, cluster]] = 1.0;
    }
    sample.least_squares(&members, &sample.weights, &smooth(sample, count), context)
}

/// The probabilities of rows with these `logits`, once the classes have the shares `priors`.
///
/// The mean of a group with varied logits is its own colouring, such as a speaker's usual voice, and is taken out.
fn guess(mut logits: Array2<f64>, groups: Option<&Groups>, priors: &Array1<f64>) -> Array2<f64> {
    const SINKHORN_ROUNDS: usize = 30;
    logits -= &mean(&logits);
    let variance = deviation(&logits).powi(2);
    for members in groups.map_or_else(Vec::new, Groups::members) {
        let own = logits.select_rows(&members);
        let variety = ramp(ratio(deviation(&own).powi(2), variance), VARIETIES);
        let colouring = mean(&own) * variety * members.len() as f64 / (members.len() + priors.len()) as f64;
        for row in members {
            logits.row_mut(row).scaled_add(-1.0, &colouring);
        }
    }
    let mut logits = sharpened(&logits);
    for _ in 0..SINKHORN_ROUNDS {
        logits += &(priors / mean(&softmax(logits.clone())).mapv(|share| share.max(1e-9))).ln();
    }
    softmax(logits)
}

/// A least-squares classifier of the labels and of the `guesses` for the unlabelled rows.
///
/// It is too smooth to learn each guess by heart, so it keeps what they have in common across speakers and topics.
fn teach(sample: &Sample<'_, '_>, guesses: &Array2<f64>, context: &Context<'_>) -> Result<Functions> {
    let mut targets = sample.targets.clone();
    let mut weights = &sample.weights * LABELLED_WEIGHT;
    for (&row, guess) in sample.unlabelled.iter().zip(guesses.outer_iter()) {
        targets.row_mut(row).assign(&guess);
        weights[row] = sample.weights[row];
    }
    targets -= &sample.priors;
    Ok(sample.least_squares(&targets, &weights, &smooth(sample, targets.ncols()), context)?.contrasts())
}

/// The prior of `count` least-squares classifiers.
fn smooth(sample: &Sample<'_, '_>, count: usize) -> Prior {
    let one = Functions::one(sample.x);
    let features = sample.standardised(&Functions::profile(sample.x), 0.5).beside(&one);
    Prior { mean: one.mixed(&Array2::zeros((1, count))), variance: 1.0, features }
}

fn of_unlabelled(sample: &Sample<'_, '_>, logits: &Functions) -> Array2<f64> {
    logits.contrasts().values().select(Axis(0), &sample.unlabelled)
}

fn sharpened(logits: &Array2<f64>) -> Array2<f64> {
    logits * ratio(SHARPNESS, deviation(logits))
}

fn mean(rows: &Array2<f64>) -> Array1<f64> {
    rows.sum_axis(Axis(0)) / rows.nrows() as f64
}

/// The root of the columns' mean variance.
fn deviation(rows: &Array2<f64>) -> f64 {
    ((rows - mean(rows)).pow2().sum() / rows.len() as f64).sqrt()
}

/// 0 where there is nothing to divide by.
fn ratio(dividend: f64, divisor: f64) -> f64 {
    if divisor > 1e-9 { dividend / divisor } else { 0.0 }
}

/// How far `value` has come through `range`, from 0 to 1.
fn ramp(value: f64, range: Range<f64>) -> f64 {
    ((value - range.start) / (range.end - range.start)).clamp(0.0, 1.0)
}

#[cfg(test)]
mod tests {
    use affect_core::Emotion;
    use affect_core::ndarray::array;

    use super::*;
    use crate::Profiled;

    /// The likeliest of two equally common classes for rows with these `leads` of the second, in two groups.
    fn guessed(leads: [f64; 8]) -> [bool; 8] {
        let logits = Array2::from_shape_fn((80, 2), |(row, class)| leads[row / 10] * (class as f64 - 0.5));
        let groups = Groups::new(&Vec::from_iter((0..80).map(|row| row / 40)));
        let guesses = guess(logits, Some(&groups), &array![0.5, 0.5]);
        std::array::from_fn(|at| guesses[[10 * at, 1]] > 0.5)
    }

    #[test]
    fn clusters_follow_the_profile_and_not_the_widest_feature() {
        // The first feature is the speaker, and the second the emotion.
        let x = Array2::from_shape_fn((80, 2), |(row, column)| [3.0, 1.0][column] * (row >> (1 - column) & 1) as f64);
        let profile = Array2::from_shape_fn((80, 2), |(row, emotion)| f64::from(row % 2 == emotion));
        let x = Profiled::new(&x).unwrap().with_profile(profile.view(), &Emotion::ALL[..2]).unwrap();
        let class_of = Vec::from_iter((0..80).map(|row| (row < 4).then_some(row % 2)));
        let sample = Sample::new(&x, &class_of, array![1.0, 1.0], &Context::new()).unwrap();
        let profiles = cluster_profiles(&sample, &Functions::profile(&x), 2, &Context::new()).unwrap();
        assert!((&profiles.values() - &profile).iter().all(|error| error.abs() < 0.05));
    }

    #[test]
    fn the_lean_of_a_varied_group_is_taken_out() {
        let leaning = [-2.0, 0.3, 1.7, 3.4, -3.4, -1.7, -0.3, 2.0];
        assert_eq!(guessed(leaning), [false, false, true, true, false, false, true, true]);
    }

    #[test]
    fn a_group_of_one_class_keeps_it() {
        let leads = [1.0, 2.0, 2.0, 3.0, -1.0, -2.0, -2.0, -3.0];
        assert_eq!(guessed(leads), leads.map(|lead| lead > 0.0));
    }
}
