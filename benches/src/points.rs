//! Seeded points to time the kernels on.

use std::f64::consts::TAU;

use affect_core::Scaler;
use affect_core::ndarray::{Array1, Array2};
use affect_core::prelude::*;
use fastrand::Rng;

/// Standardised points from overlapping, stretched Gaussians, and the component that each came from.
pub fn mixture(rows: usize, width: usize, components: usize) -> (Array2<f64>, Vec<usize>) {
    let mut rng = Rng::with_seed(0);
    let mut normal = || (-2.0 * (1.0 - rng.f64()).ln()).sqrt() * (TAU * rng.f64()).cos();
    let centres = Array2::from_shape_simple_fn((components, width), &mut normal);
    let stretches: Vec<_> = (0..components)
        .map(|_| Array2::from_shape_simple_fn((width, width), &mut normal) / (width as f64).sqrt())
        .collect();

    let labels: Vec<usize> = (0..rows).map(|row| row % components).collect();
    let mut points = Array2::zeros((rows, width));
    for (mut point, &label) in points.outer_iter_mut().zip(&labels) {
        point.assign(&(stretches[label].dot(&Array1::from_shape_simple_fn(width, &mut normal)) + centres.row(label)));
    }
    let standardised = Scaler::new().fit(&points).and_then(|scaler| scaler.transform(&points));
    (standardised.expect("there are rows and columns"), labels)
}
