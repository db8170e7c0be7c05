//! The fit of softmax(Σ slope · scores + offsets) to the true classes, which every calibrator rests on.
//!
//! Three weak priors, each worth about one row, keep it sane on very little data:
//! - Platt's targets: a row of a class with n rows is that class with probability (n + 1)/(n + 2), so that separable
//!   scores do not give certainty;
//! - a Gamma prior of shape 2 on the slope of each source's standardised scores, so that a higher score never means
//!   less likely. Its modes add up to 1;
//! - a normal prior on the offsets.

use affect_core::ndarray::{Array2, ArrayView2, ArrayViewMut2, aview1, s};
use affect_core::{Context, Result};

use crate::newton::{Convex, Vector, minimise};
use crate::rows::dot;

/// One over the variance of the offsets' prior.
const OFFSET_PRECISION: f64 = 0.25;

/// A slope for each source of scores, and an offset for each of the `class_count` classes, which are two or more.
///
/// The sources lie side by side in `scores`, each with a column for every class.
pub(super) fn fit(
    scores: ArrayView2<'_, f64>,
    class_count: usize,
    classes: &[usize],
    with_offsets: bool,
    context: &Context<'_>,
) -> Result<(Vec<f64>, Vec<f64>)> {
    let weights = context.weights_or_ones(classes.len())?;
    let mut sizes = vec![0.0; class_count];
    for (&class, weight) in classes.iter().zip(&weights) {
        sizes[class] += weight;
    }
    let mut scores = scores.as_standard_layout().into_owned();
    let mut spreads = Vec::new();
    for start in (0..scores.ncols()).step_by(class_count) {
        spreads.push(standardise(scores.slice_mut(s![.., start..start + class_count]), &weights));
    }

    let sources = spreads.len();
    let mut point = Vector::zeros(sources + class_count);
    point.slice_mut(s![..sources]).fill(1.0 / sources as f64);
    let mut likelihood = Likelihood {
        scores: scores.into_raw_vec_and_offset().0,
        classes,
        weights,
        sizes,
        with_offsets,
        slopes: vec![1.0; sources],
        probabilities: vec![0.0; classes.len() * class_count],
    };
    minimise(&mut likelihood, &mut point, 1e-9, 1_000, &|| context.report("calibrating", 0, 1))?;
    let slopes = point.iter().zip(spreads).map(|(slope, spread)| slope / spread).collect();
    Ok((slopes, point.slice(s![sources..]).to_vec()))
}

/// Turns each row of `logits` into probabilities, in proportion to their exponentials.
pub fn softmax(logits: Array2<f64>) -> Array2<f64> {
    let mut cells = if logits.is_standard_layout() { logits } else { logits.as_standard_layout().into_owned() };
    for row in cells.outer_iter_mut() {
        normalise(row.into_slice().unwrap_or_default());
    }
    cells
}

/// Turns `logits` into probabilities, and returns the logarithm of the sum of their exponentials.
fn normalise(logits: &mut [f64]) -> f64 {
    let highest = logits.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let mut total = 0.0;
    for logit in logits.iter_mut() {
        *logit = (*logit - highest).exp();
        total += *logit;
    }
    for share in logits {
        *share /= total;
    }
    highest + total.ln()
}

/// Centres each row, and divides all by their spread, which it returns.
fn standardise(mut scores: ArrayViewMut2<'_, f64>, weights: &[f64]) -> f64 {
    let mut squares = 0.0;
    for (mut row, weight) in scores.outer_iter_mut().zip(weights) {
        row -= row.sum() / row.len() as f64;
        squares += weight * row.dot(&row) / row.len() as f64;
    }
    let spread = (squares / weights.iter().sum::<f64>()).sqrt();
    let spread = if spread > 1e-30 { spread } else { 1.0 };
    scores /= spread;
    spread
}

/// The negative log posterior. Its point is the slopes followed by the offsets.
struct Likelihood<'a> {
    /// Row after row, and within a row source after source.
    scores: Vec<f64>,
    classes: &'a [usize],
    weights: Vec<f64>,
    sizes: Vec<f64>,
    with_offsets: bool,
    /// At the point last evaluated, as are the probabilities.
    slopes: Vec<f64>,
    probabilities: Vec<f64>,
}

impl Likelihood<'_> {
    fn sources_of(&self, row: usize) -> impl Iterator<Item = &[f64]> {
        let width = self.slopes.len() * self.sizes.len();
        self.scores[row * width..][..width].chunks_exact(self.sizes.len())
    }

    /// Sets `logits` to those of `row` at `point`.
    fn logits(&self, row: usize, point: &[f64], logits: &mut [f64]) {
        let (slopes, offsets) = point.split_at(self.slopes.len());
        logits.copy_from_slice(offsets);
        for (slope, scores) in slopes.iter().zip(self.sources_of(row)) {
            for (logit, score) in logits.iter_mut().zip(scores) {
                *logit += slope * score;
            }
        }
    }

    /// Adds to `sums` the derivative along each parameter, given those along the logits of `row`.
    fn add(&self, row: usize, derivatives: &[f64], sums: &mut [f64]) {
        let (slopes, offsets) = sums.split_at_mut(self.slopes.len());
        for (sum, scores) in slopes.iter_mut().zip(self.sources_of(row)) {
            *sum += dot(scores, derivatives);
        }
        if self.with_offsets {
            for (sum, derivative) in offsets.iter_mut().zip(derivatives) {
                *sum += derivative;
            }
        }
    }
}

impl Convex for Likelihood<'_> {
    fn evaluate(&mut self, point: &Vector) -> (f64, Vector) {
        let point = point.to_vec();
        let (slopes, offsets) = point.split_at(self.slopes.len());
        if slopes.iter().any(|&slope| slope <= 0.0) {
            return (f64::INFINITY, Vector::zeros(point.len()));
        }
        self.slopes.copy_from_slice(slopes);
        let rate = slopes.len() as f64;
        let mut value = slopes.iter().map(|slope| rate * slope - slope.ln()).sum::<f64>();
        value += offsets.iter().map(|offset| 0.5 * OFFSET_PRECISION * offset * offset).sum::<f64>();
        let mut gradient = Vec::from_iter(slopes.iter().map(|slope| rate - 1.0 / slope));
        gradient.extend(offsets.iter().map(|offset| OFFSET_PRECISION * offset));

        let mut logits = vec![0.0; offsets.len()];
        for (row, (&truth, &weight)) in self.classes.iter().zip(&self.weights).enumerate() {
            self.logits(row, &point, &mut logits);
            let probabilities = &mut self.probabilities[row * logits.len()..][..logits.len()];
            probabilities.copy_from_slice(&logits);
            let normaliser = normalise(probabilities);
            let doubt = 1.0 / (self.sizes[truth] + 2.0);
            let other_target = doubt / (offsets.len() - 1) as f64;
            // The true class has the target of any other, and this much more.
            let lead = 1.0 - doubt - other_target;
            value += weight * (normaliser - other_target * aview1(&logits).sum() - lead * logits[truth]);
            // From here on a slot holds the derivative along its logit.
            for (logit, probability) in logits.iter_mut().zip(&*probabilities) {
                *logit = weight * (probability - other_target);
            }
            logits[truth] -= weight * lead;
            self.add(row, &logits, &mut gradient);
        }
        (value, gradient.into())
    }

    fn hessian_times(&self, direction: &Vector) -> Vector {
        let direction = direction.to_vec();
        let priors = self.slopes.iter().map(|slope| slope.powi(-2)).chain(std::iter::repeat(OFFSET_PRECISION));
        let mut product = Vec::from_iter(direction.iter().zip(priors).map(|(step, curvature)| step * curvature));
        let mut changes = vec![0.0; self.sizes.len()];
        for (row, (shares, weight)) in self.probabilities.chunks_exact(changes.len()).zip(&self.weights).enumerate() {
            self.logits(row, &direction, &mut changes);
            let mean = dot(shares, &changes);
            for (change, share) in changes.iter_mut().zip(shares) {
                *change = weight * share * (*change - mean);
            }
            self.add(row, &changes, &mut product);
        }
        product.into()
    }

    fn diagonal(&self) -> Vector {
        // The curvature along a slope is about the number of rows, and along an offset at most its class's size.
        let rows: f64 = self.sizes.iter().sum();
        let along_slopes = self.slopes.iter().map(|slope| rows + slope.powi(-2));
        along_slopes.chain(self.sizes.iter().map(|size| 1.0 + size)).collect()
    }
}
