//! Minimises ½·tr(αᵀKα) + loss(start + Kα) by conjugate gradients, in the metric of the kernel K.
//!
//! In that metric the objective is 1-strongly convex, and a step takes one product with K. A few strong features only
//! add a few steps, where plain descent would crawl.

use affect_core::ndarray::{Array2, Zip};
use affect_core::{Context, Result};

/// The squared norm of the gradient at which to stop. A value at a typical row is then within about 0.002.
const TOLERANCE: f64 = 2e-7;
const MAX_STEPS: usize = 300;

/// A search along a line ends once it has cut the slope to this share.
const FLAT: f64 = 0.05;
const MAX_TRIALS: usize = 30;

/// The coefficients α. `kernel` multiplies by K, and `derivatives` gives those of a convex loss at some values.
pub(super) fn minimise(
    start: Array2<f64>,
    kernel: impl Fn(&Array2<f64>) -> Array2<f64>,
    derivatives: impl Fn(Array2<f64>) -> Array2<f64>,
    context: &Context<'_>,
) -> Result<Array2<f64>> {
    let mut values = start;
    let mut coefficients = Array2::zeros(values.dim());
    let mut direction = coefficients.clone();
    let mut change = coefficients.clone();
    let mut last_gradient = coefficients.clone();
    let mut last_norm = f64::INFINITY;
    for _ in 0..MAX_STEPS {
        context.report("training", 0, 1)?;
        let gradient = derivatives(values.clone()) + &coefficients;
        let image = kernel(&gradient);
        let norm = inner(&gradient, &image);
        if norm.is_nan() || norm <= TOLERANCE {
            break;
        }
        // Polak and Ribière's rule, unless it would lead uphill.
        let momentum = ((norm - inner(&last_gradient, &image)) / last_norm).max(0.0);
        let momentum = if momentum * inner(&gradient, &change) < norm { momentum } else { 0.0 };
        direction = direction * momentum - &gradient;
        change = change * momentum - image;

        let curvature = inner(&direction, &change);
        let drift = inner(&coefficients, &change);
        let slope = |step: f64| drift + step * curvature + inner(&derivatives(&change * step + &values), &change);
        let Some(step) = root(slope, inner(&gradient, &change), curvature) else { break };
        coefficients.scaled_add(step, &direction);
        values.scaled_add(step, &change);
        last_gradient = gradient;
        last_norm = norm;
    }
    Ok(coefficients)
}

/// Where `slope` is about 0, by the Illinois method. It is `first` at 0, and rises at least by `curvature` a unit.
///
/// There is none once rounding has taken over.
fn root(slope: impl Fn(f64) -> f64, first: f64, curvature: f64) -> Option<f64> {
    let farthest = Some(-first / curvature).filter(|step| step.is_finite() && *step > 0.0 && first < 0.0)?;
    let mut older = (0.0, first);
    let mut newer = (farthest, slope(farthest));
    for _ in 0..MAX_TRIALS {
        if newer.1.abs() <= FLAT * -first || older.1 * newer.1 > 0.0 {
            break;
        }
        let step = (older.0 * newer.1 - newer.0 * older.1) / (newer.1 - older.1);
        let trial = (step, slope(step));
        older = if trial.1 * newer.1 < 0.0 { newer } else { (older.0, older.1 / 2.0) };
        newer = trial;
    }
    Some(newer.0)
}

fn inner(a: &Array2<f64>, b: &Array2<f64>) -> f64 {
    Zip::from(a).and(b).fold(0.0, |sum, a, b| sum + a * b)
}

#[cfg(test)]
mod tests {
    use affect_core::ndarray::array;
    use approx::assert_abs_diff_eq;

    use super::*;

    #[test]
    fn least_squares_gives_the_solution_of_the_linear_system() {
        // (K + I)·α = targets has the solution (1, −1).
        let kernel = array![[3.0, 1.0], [1.0, 2.0]];
        let targets = array![[3.0], [-2.0]];
        let residuals = |values| values - &targets;
        let found = minimise(Array2::zeros((2, 1)), |columns| kernel.dot(columns), residuals, &Context::new()).unwrap();
        assert_abs_diff_eq!(found.column(0).to_vec()[..], [1.0, -1.0], epsilon = 1e-3);
    }

    #[test]
    fn a_logistic_loss_under_a_wide_prior_reaches_its_fixed_point() {
        // α = 1 / (1 + exp(K·α − 20)) holds at α = 0.1 for this K.
        let kernel = 10.0 * (20.0 + 9_f64.ln());
        let derivatives = |values: Array2<f64>| values.mapv(|value| -1.0 / (1.0 + value.exp()));
        let found = minimise(array![[-20.0]], |columns| columns * kernel, derivatives, &Context::new()).unwrap();
        assert_abs_diff_eq!(found[[0, 0]], 0.1, epsilon = 1e-4);
    }
}
