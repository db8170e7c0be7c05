//! Sequential minimal optimisation as the paper states it: in double precision, on a whole kernel matrix.

use affect_core::ndarray::Array2;

use crate::problem::Term;

/// The signed dual variable of each term, and the bias.
pub(super) fn solve(kernel: &Array2<f64>, terms: &[Term], tolerance: f64) -> (Vec<f64>, f64) {
    let k = |i: usize, j: usize| kernel[[terms[i].row, terms[j].row]];
    let limits: Vec<f64> = terms.iter().map(|term| term.target * term.cost).collect();
    let mut residuals: Vec<f64> = terms.iter().map(|term| term.target).collect();
    let mut duals = vec![0.0; terms.len()];
    loop {
        let can_rise = (0..terms.len()).filter(|&i| duals[i] < limits[i].max(0.0));
        let can_fall = (0..terms.len()).filter(|&j| duals[j] > limits[j].min(0.0));
        let Some(i) = can_rise.max_by(|&a, &b| residuals[a].total_cmp(&residuals[b])) else { return (duals, -1.0) };
        let Some(lowest) = can_fall.clone().map(|j| residuals[j]).reduce(f64::min) else { return (duals, 1.0) };
        if residuals[i] - lowest < tolerance {
            return (duals, f64::midpoint(residuals[i], lowest));
        }
        let curvature = |j| (k(i, i) + k(j, j) - 2.0 * k(i, j)).max(1e-12);
        let gain = |j: usize| (residuals[i] - residuals[j]).max(0.0).powi(2) / curvature(j);
        let j = can_fall.max_by(|&a, &b| gain(a).total_cmp(&gain(b))).expect("the lowest residual is one");
        let room = (limits[i].max(0.0) - duals[i]).min(duals[j] - limits[j].min(0.0));
        let step = ((residuals[i] - residuals[j]) / curvature(j)).min(room);
        duals[i] += step;
        duals[j] -= step;
        residuals.iter_mut().enumerate().for_each(|(other, residual)| *residual -= step * (k(i, other) - k(j, other)));
    }
}
