//! Dual coordinate descent on one problem, in double precision.

use affect_core::ndarray::{ArrayView1, ArrayViewMut1};
use affect_core::{Matrix, Result};

use super::solver::{Solution, Solver};
use crate::problem::{Tally, Term};

pub(super) fn solve(
    solver: &Solver,
    x: Matrix<'_>,
    norms: &[f64],
    terms: &[Term],
    tally: &Tally<'_>,
) -> Result<Solution> {
    let (mut weights, mut bias) = (vec![0.0; x.ncols()], 0.0);
    let mut duals = vec![0.0; terms.len()];
    let mut random = fastrand::Rng::with_seed(solver.seed);
    let mut active: Vec<usize> = (0..terms.len()).collect();
    let (mut objective, mut reach, mut converged) = (0.0, f64::INFINITY, false);
    for _ in 0..solver.max_passes {
        tally.poll()?;
        random.shuffle(&mut active);
        let whole = active.len() == terms.len();
        let (mut gap, mut largest_move) = (0.0, 0.0_f64);
        active.retain(|&index| {
            let term = &terms[index];
            let residual = term.target - bias - dot(x, term.row, &weights);
            let step = solver.objective.step(term, norms[term.row], duals[index], residual);
            let change = step.dual - std::mem::replace(&mut duals[index], step.dual);
            if change != 0.0 {
                add_row(x, term.row, change, &mut weights);
                bias += change * f64::from(solver.bias);
            }
            objective += step.gain;
            gap += step.gap;
            largest_move = largest_move.max(change.abs() * norms[term.row]);
            step.clearance <= reach
        });
        reach = largest_move;
        if gap <= solver.tolerance * objective {
            converged = whole;
            if converged {
                break;
            }
            (active, reach) = ((0..terms.len()).collect(), f64::INFINITY);
        }
    }
    Ok(Solution { weights: weights.into_iter().map(|weight| weight as f32).collect(), bias, converged })
}

fn dot(x: Matrix<'_>, row: usize, weights: &[f64]) -> f64 {
    match x {
        Matrix::Dense(cells) => cells.row(row).dot(&ArrayView1::from(weights)),
        Matrix::Sparse(rows) => {
            rows.row(row).entries().map(|(column, value)| weights[column as usize] * f64::from(value)).sum()
        }
    }
}

fn add_row(x: Matrix<'_>, row: usize, factor: f64, weights: &mut [f64]) {
    match x {
        Matrix::Dense(cells) => ArrayViewMut1::from(weights).scaled_add(factor, &cells.row(row)),
        Matrix::Sparse(rows) => {
            rows.row(row).entries().for_each(|(column, value)| weights[column as usize] += factor * f64::from(value));
        }
    }
}
