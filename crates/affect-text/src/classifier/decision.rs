//! From calibrated probabilities to an answer that gives rare classes their due, and is still the likeliest class.
//!
//! Always answering with the likeliest class starves rare classes, which costs several points of macro-F1. Tilting
//! every probability towards them would spoil the calibration. So only close calls are touched: where a rarer class
//! wins, it and the classes above it share their probability about equally. That is the least change that puts it first.

use affect_core::{Error, Result};

/// The share of its probability that a class yields to the winner of a close call, so that the two do not tie.
const MARGIN: f64 = 0.01;

pub(super) fn check_balance(balance: f64) -> Result<()> {
    if (0.0..=1.0).contains(&balance) { Ok(()) } else { Err(Error::parameter("balance", "from 0 to 1", balance)) }
}

/// What multiplies each class's probability in the decision. A class with no training weight never wins.
pub(super) fn leanings(priors: &[f64], balance: f64) -> Vec<f64> {
    priors.iter().map(|&prior| if prior > 0.0 { prior.powf(-balance) } else { 0.0 }).collect()
}

/// Makes `winner` the likeliest class. The sum of `probabilities` stays as it is.
pub(super) fn promote(probabilities: &mut [f64], winner: usize) {
    let own = probabilities[winner];
    if probabilities.iter().all(|&probability| probability <= own) {
        return;
    }
    let mut above: Vec<f64> = probabilities.iter().copied().filter(|&probability| probability > own).collect();
    above.sort_by(|a, b| b.total_cmp(a));
    // The level at which what is cut from the classes above it just lifts the winner to it.
    let mut level = own;
    for (pooled, probability) in (2..).zip(above) {
        level += (probability - level).max(0.0) / f64::from(pooled);
    }
    let ceiling = level * (1.0 - MARGIN);
    let mut yielded = 0.0;
    for probability in probabilities.iter_mut().filter(|probability| **probability > ceiling) {
        yielded += std::mem::replace(probability, ceiling) - ceiling;
    }
    probabilities[winner] += yielded;
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;

    use super::*;

    #[test]
    fn a_winner_that_is_already_likeliest_changes_nothing() {
        let mut probabilities = [0.2, 0.5, 0.3];
        promote(&mut probabilities, 1);
        assert_eq!(probabilities, [0.2, 0.5, 0.3]);
    }

    #[test]
    fn a_close_call_is_shared_only_with_the_classes_above_the_level() {
        let mut probabilities = [0.5, 0.25, 0.2, 0.05];
        promote(&mut probabilities, 2);
        assert_abs_diff_eq!(probabilities[..], [0.3465, 0.25, 0.3535, 0.05][..], epsilon = 1e-12);
    }
}
