//! Tables of sines and window weights. They are built anew for each clip, so they have to be cheap.

use std::f64::consts::TAU;
use std::iter::successors;

/// The cosine and sine of `start`, `start + step`, and so on, by rotation: a tenth of the cost of calling `sin_cos`.
pub fn rotations(start: f64, step: f64) -> impl Iterator<Item = (f64, f64)> {
    let (step_sin, step_cos) = step.sin_cos();
    successors(Some((start.cos(), start.sin())), move |&(cos, sin)| {
        Some((cos * step_cos - sin * step_sin, sin * step_cos + cos * step_sin))
    })
}

/// One period of the Hann window, from its zero.
pub fn hann(period: usize) -> impl Iterator<Item = f32> {
    rotations(0.0, TAU / period as f64).take(period).map(|(cos, _)| (0.5 - 0.5 * cos) as f32)
}

/// The Kaiser window at each of `positions`, which span -1 to 1, up to a constant factor. It is zero outside.
pub fn kaiser(beta: f64, positions: impl Iterator<Item = f64>) -> Vec<f64> {
    // The Bessel function I₀(z) is the sum of (z²/4)ᵏ / k!², whose terms past k = z + 6 are lost in single precision.
    let arguments: Vec<f64> = positions.map(|x| 0.25 * beta * beta * (1.0 - x * x)).collect();
    let mut sums: Vec<f64> = vec![1.0; arguments.len()];
    for k in (1..=beta as u32 + 6).rev() {
        let factor = f64::from(k * k).recip();
        for (sum, argument) in sums.iter_mut().zip(&arguments) {
            *sum = 1.0 + *sum * argument * factor;
        }
    }
    sums.iter().zip(&arguments).map(|(&sum, &argument)| if argument < 0.0 { 0.0 } else { sum }).collect()
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::*;

    #[test]
    fn kaiser_follows_the_bessel_function() {
        // scipy.special.i0 at 20, 16 and 0.
        let weights = kaiser(20.0, [0.0, -0.6, 1.0, 1.1].into_iter());
        assert_relative_eq!(weights[..], [43_558_282.559_55, 893_446.227_92, 1.0, 0.0], max_relative = 1e-7);
    }
}
