//! Joins the scores of several SVMs into calibrated logits.
//!
//! This is temperature scaling with one temperature for each SVM. A block that adds nothing on held-out rows gets
//! next to no weight, so an encoder or a face cannot drag the others down.

use affect_core::ndarray::{Array2, Zip};
use affect_core::{Error, Result};
use serde::{Deserialize, Serialize};

/// What the weights add up to before any evidence, and the variance of that belief in each.
const PRIOR_TOTAL: f64 = 3.0;
const PRIOR_VARIANCE: f64 = 4.0;

/// Even if held-out rows show no skill at all, the SVMs still rank the classes.
const MIN_WEIGHT: f64 = 0.02;

const MAX_SWEEPS: usize = 100;
const TOLERANCE: f64 = 1e-3;

/// The weight of each SVM's scores.
#[derive(Serialize, Deserialize)]
pub struct Fusion(Vec<f32>);

impl Fusion {
    /// Maximises the posterior of the weights given held-out `scores`, by Newton steps on one weight at a time.
    pub fn fit(scores: &[Array2<f64>], class_of: &[usize], row_weights: &[f64]) -> Self {
        let prior = PRIOR_TOTAL / scores.len() as f64;
        let mut weights = vec![prior; scores.len()];
        let mut logits = weighted_sum(scores, weights.iter().copied());
        for _ in 0..MAX_SWEEPS {
            let mut largest_step: f64 = 0.0;
            for (weight, scores) in weights.iter_mut().zip(scores) {
                let (mut gradient, mut curvature) = ((*weight - prior) / PRIOR_VARIANCE, 1.0 / PRIOR_VARIANCE);
                let probabilities = softmax(logits.clone());
                Zip::indexed(probabilities.rows()).and(scores.rows()).for_each(|row, probabilities, scores| {
                    let mean = probabilities.dot(&scores);
                    let variance: f64 =
                        probabilities.iter().zip(scores).map(|(p, score)| p * (score - mean).powi(2)).sum();
                    gradient += row_weights[row] * (mean - scores[class_of[row]]);
                    curvature += row_weights[row] * variance;
                });
                // Where the softmax saturates, a full step would overshoot.
                let step = (-gradient / curvature).clamp(-0.5, 0.5).max(MIN_WEIGHT - *weight);
                *weight += step;
                logits.scaled_add(step, scores);
                largest_step = largest_step.max(step.abs());
            }
            if largest_step < TOLERANCE {
                break;
            }
        }
        Self(weights.into_iter().map(|weight| weight as f32).collect())
    }

    pub fn apply(&self, scores: &[Array2<f64>]) -> Array2<f64> {
        weighted_sum(scores, self.0.iter().map(|&weight| weight.into()))
    }

    /// Each SVM's share of the total weight.
    pub fn shares(&self) -> impl Iterator<Item = f64> {
        let total: f64 = self.0.iter().map(|&weight| f64::from(weight)).sum();
        self.0.iter().map(move |&weight| f64::from(weight) / total)
    }

    pub fn validate(&self, count: usize) -> Result<()> {
        Error::check_count("weights of SVMs", count, self.0.len())?;
        self.0.iter().try_for_each(|&weight| Error::check_positive("weight of an SVM", weight.into()))
    }
}

fn weighted_sum(scores: &[Array2<f64>], weights: impl Iterator<Item = f64>) -> Array2<f64> {
    let mut sum = Array2::zeros(scores[0].dim());
    scores.iter().zip(weights).for_each(|(scores, weight)| sum.scaled_add(weight, scores));
    sum
}

/// Turns each row of logits into probabilities.
pub fn softmax(mut logits: Array2<f64>) -> Array2<f64> {
    for mut row in logits.outer_iter_mut() {
        let highest = row.fold(f64::MIN, |highest, &logit| highest.max(logit));
        row.mapv_inplace(|logit| (logit - highest).exp());
        row /= row.sum();
    }
    logits
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;

    use super::*;

    /// Scores of ±1 for two classes, which favour class 0 in the rows where `right` holds.
    fn votes(right: impl Fn(usize) -> bool) -> Array2<f64> {
        Array2::from_shape_fn((4_000, 2), |(row, class)| if right(row) == (class == 0) { 1.0 } else { -1.0 })
    }

    #[test]
    fn a_voter_that_is_right_four_times_in_five_gets_that_confidence() {
        let scores = [votes(|row| row % 5 > 0)];
        let probabilities = softmax(Fusion::fit(&scores, &[0; 4_000], &[1.0; 4_000]).apply(&scores));
        assert_abs_diff_eq!(probabilities[[1, 0]], 0.8, epsilon = 1e-3);
    }

    #[test]
    fn a_voter_that_guesses_gets_next_to_no_weight() {
        let scores = [votes(|row| row % 5 > 0), votes(|row| row % 2 == 0)];
        let shares: Vec<_> = Fusion::fit(&scores, &[0; 4_000], &[1.0; 4_000]).shares().collect();
        assert!(shares[1] < 0.03, "{shares:?}");
    }
}
