//! Sequential minimal optimisation as first published: in double precision, on a whole kernel matrix, always on the
//! pair that violates optimality most. The fast solver is held to it.

use affect_svm::ndarray::{Array1, Array2};
use affect_svm::prelude::*;
use affect_svm::{Context, InstructionSet, Kernel, KernelSvm};
use fastrand::Rng;

use crate::data::{assert_near, noisy, sparse};

fn kernel_matrix(kernel: Kernel, gamma: f64, x: &Array2<f64>) -> Array2<f64> {
    let dots = x.dot(&x.t());
    Array2::from_shape_fn(dots.dim(), |(a, b)| match kernel {
        Kernel::Rbf => (-gamma * (dots[[a, a]] + dots[[b, b]] - 2.0 * dots[[a, b]])).exp(),
        Kernel::Polynomial { degree, offset } => (gamma * dots[[a, b]] + offset).powi(degree as i32),
        _ => dots[[a, b]],
    })
}

/// The decision value of each row, and the length of the weights. Each limit is the row's side times its cost.
fn solve(kernel: &Array2<f64>, sides: &Array1<f64>, limits: &Array1<f64>) -> (Array1<f64>, f64) {
    let (mut duals, mut residuals) = (Array1::<f64>::zeros(sides.len()), sides.clone());
    loop {
        let by_residual = |a: &usize, b: &usize| residuals[*a].total_cmp(&residuals[*b]);
        let up = (0..sides.len()).filter(|&row| duals[row] < limits[row].max(0.0)).max_by(by_residual).unwrap();
        let down = (0..sides.len()).filter(|&row| duals[row] > limits[row].min(0.0)).min_by(by_residual).unwrap();
        let violation = residuals[up] - residuals[down];
        if violation < 1e-6 {
            let values = kernel.dot(&duals);
            return (&values + residuals[up].midpoint(residuals[down]), values.dot(&duals).sqrt());
        }
        let curvature = (kernel[[up, up]] + kernel[[down, down]] - 2.0 * kernel[[up, down]]).max(1e-12);
        let room = (limits[up].max(0.0) - duals[up]).min(duals[down] - limits[down].min(0.0));
        let step = room.min(violation / curvature);
        duals[up] += step;
        duals[down] -= step;
        residuals.scaled_add(-step, &(&kernel.row(up) - &kernel.row(down)));
    }
}

/// The cases cover shrinking, a whole wide matrix, sparse points, coinciding points and rows of weight 0.
#[test]
fn the_fast_solver_agrees_on_every_instruction_set() {
    let kernels = [Kernel::Rbf, Kernel::Linear, Kernel::Polynomial { degree: 3, offset: 1.0 }];
    let shapes = [(600, 5, 1.0), (300, 101, 1.0), (300, 200, 0.05), (37, 3, 1.0)];
    for (seed, (kernel, (rows, width, density))) in (0..).zip(kernels.iter().flat_map(|&k| shapes.map(|s| (k, s)))) {
        let (mut x, labels) = noisy(rows, width, 2, density, seed);
        let first = x.row(0).to_owned();
        (1..3).for_each(|row| x.row_mut(row).assign(&first));
        let mut rng = Rng::with_seed(seed);
        let weights: Vec<f64> = (0..rows).map(|_| (1.2 * rng.f64() - 0.1).max(0.0)).collect();
        let (sides, gamma) = (labels.iter().map(|&label| [-1.0, 1.0][label]).collect(), 1.0 / (width as f64 * density));
        let (values, norm) =
            solve(&kernel_matrix(kernel, gamma, &x), &sides, &(&sides * &Array1::from(weights.clone())));

        for instruction_set in InstructionSet::ALL {
            let svm = KernelSvm::new().kernel(kernel).gamma(gamma).tolerance(1e-5).instruction_set(instruction_set);
            let model = svm.fit_with(&sparse(&x), &labels, &Context::new().with_weights(&weights)).unwrap();
            assert!(model.converged());
            assert_near(&model.decision_values(&x).unwrap(), &values, 2e-3);
            assert_near(&model.distances(&sparse(&x)).unwrap(), &(&values / norm), 2e-3);
        }
    }
}
