//! The fit of softmax(slope · scores + offsets) to the true classes, which both calibrators rest on.
//!
//! Three weak priors, each worth about one row, keep it sane on very little data:
//! - Platt's targets: a row of a class with n rows is that class with probability (n + 1)/(n + 2), so that separable
//!   scores do not give certainty;
//! - a Gamma(2, 1) prior on the slope of the standardised scores, so that a higher score never means less likely;
//! - a normal prior on the offsets.

use affect_core::ndarray::{Array2, ArrayView2, ArrayViewMut1, Axis};
use affect_core::{Context, Result};

use crate::newton::{Convex, Vector, minimise};

/// One over the variance of the offsets' prior.
const OFFSET_PRECISION: f64 = 0.25;

/// The slope, and an offset for each column of `scores`. There must be two columns or more.
pub(super) fn fit(
    scores: ArrayView2<'_, f64>,
    classes: &[usize],
    with_offsets: bool,
    context: &Context<'_>,
) -> Result<(f64, Vec<f64>)> {
    let weights = context.weights(classes.len())?.map_or_else(|| vec![1.0; classes.len()], <[f64]>::to_vec);
    let mut sizes = vec![0.0; scores.ncols()];
    classes.iter().zip(&weights).for_each(|(&class, weight)| sizes[class] += weight);

    let mut scores = scores.as_standard_layout().into_owned();
    let mut squares = 0.0;
    for (mut row, weight) in scores.outer_iter_mut().zip(&weights) {
        row -= row.sum() / row.len() as f64;
        squares += weight * row.dot(&row) / row.len() as f64;
    }
    let spread = (squares / sizes.iter().sum::<f64>()).sqrt();
    let spread = if spread > 1e-30 { spread } else { 1.0 };
    scores /= spread;

    let mut point = Vector::zeros(1 + scores.ncols());
    point[0] = 1.0;
    let probabilities = scores.clone();
    let mut likelihood = Likelihood { scores, classes, weights, sizes, with_offsets, slope: 1.0, probabilities };
    minimise(&mut likelihood, &mut point, 1e-9, 1_000, &|| context.report("calibrating", 0, 1))?;
    Ok((point[0] / spread, point.iter().skip(1).copied().collect()))
}

/// Turns `logits` into probabilities, and returns the logarithm of the sum of their exponentials.
pub(super) fn softmax(mut logits: ArrayViewMut1<'_, f64>) -> f64 {
    let highest = logits.fold(f64::NEG_INFINITY, |highest, &logit| highest.max(logit));
    logits.mapv_inplace(|logit| (logit - highest).exp());
    let total = logits.sum();
    logits /= total;
    highest + total.ln()
}

/// The negative log posterior. Its point is the slope followed by the offsets.
struct Likelihood<'a> {
    scores: Array2<f64>,
    classes: &'a [usize],
    weights: Vec<f64>,
    sizes: Vec<f64>,
    with_offsets: bool,
    slope: f64,
    probabilities: Array2<f64>,
}

impl Likelihood<'_> {
    /// Adds to `sums` the derivative along each parameter, given that along the logit of `class`.
    fn add(&self, sums: &mut Vector, class: usize, score: f64, derivative: f64) {
        sums[0] += derivative * score;
        if self.with_offsets {
            sums[1 + class] += derivative;
        }
    }
}

impl Convex for Likelihood<'_> {
    fn evaluate(&mut self, point: &Vector) -> (f64, Vector) {
        let (slope, offsets) = (point[0], point.slice_axis(Axis(0), (1..).into()));
        let mut gradient = OFFSET_PRECISION * point;
        if slope <= 0.0 {
            return (f64::INFINITY, gradient);
        }
        gradient[0] = 1.0 - 1.0 / slope;
        let mut value = slope - slope.ln() + 0.5 * OFFSET_PRECISION * offsets.dot(&offsets);
        self.slope = slope;
        for (row, scores) in self.scores.outer_iter().enumerate() {
            let logit = |class: usize| slope * scores[class] + offsets[class];
            let mut logits = self.probabilities.row_mut(row);
            logits.iter_mut().enumerate().for_each(|(class, slot)| *slot = logit(class));
            let (normaliser, truth, weight) = (softmax(logits), self.classes[row], self.weights[row]);
            let doubt = 1.0 / (self.sizes[truth] + 2.0);
            for (class, probability) in self.probabilities.row(row).iter().enumerate() {
                let target = if class == truth { 1.0 - doubt } else { doubt / (scores.len() - 1) as f64 };
                value += weight * target * (normaliser - logit(class));
                self.add(&mut gradient, class, scores[class], weight * (probability - target));
            }
        }
        (value, gradient)
    }

    fn hessian_times(&self, direction: &Vector) -> Vector {
        let mut product = OFFSET_PRECISION * direction;
        product[0] = direction[0] / self.slope.powi(2);
        for ((scores, probabilities), weight) in
            self.scores.outer_iter().zip(self.probabilities.rows()).zip(&self.weights)
        {
            let change = |class: usize| direction[0] * scores[class] + direction[1 + class];
            let mean: f64 = probabilities.iter().enumerate().map(|(class, share)| share * change(class)).sum();
            for (class, share) in probabilities.iter().enumerate() {
                self.add(&mut product, class, scores[class], weight * share * (change(class) - mean));
            }
        }
        product
    }

    fn diagonal(&self) -> Vector {
        // The curvature along an offset is at most its class's size, and along the slope about the number of rows.
        std::iter::once(self.sizes.iter().sum()).chain(self.sizes.iter().copied()).map(|size| 1.0 + size).collect()
    }
}
