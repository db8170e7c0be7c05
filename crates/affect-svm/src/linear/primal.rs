//! Newton's method on the primal of the squared loss, as in LIBLINEAR's solvers 2 and 11.
//!
//! Coordinate descent crawls when rows far outnumber columns, when C is large, or when the columns differ in scale.
//! This does not, so it finishes what that could not.

use affect_core::{Counter, Matrix, Result};
use fearless_simd::{Level, dispatch};

use super::objective::Objective;
use super::solution::Solution;
use super::solver::Solver;
use super::space::{RowSpace, Space};
use crate::newton::{Convex, Vector, minimise};
use crate::problem::Term;

pub(super) fn solve(solver: &Solver, x: Matrix<'_>, terms: &[Term], counter: &Counter<'_>) -> Result<Solution> {
    let Solver { objective, bias, tolerance, max_passes, .. } = *solver;
    let level = solver.instruction_set.level();
    let mut primal = Primal { x, terms, level, objective, bias, value: 0.0, with_slack: Vec::new() };
    let mut point = Vector::zeros(x.ncols() + 1);
    let solved = minimise(&mut primal, &mut point, tolerance, max_passes, &|| counter.poll())?;
    let lost = primal.round(&mut point);
    Ok(primal.space(&point).into_solution(&[], solved && lost <= tolerance * primal.value))
}

struct Primal<'a, 'x> {
    x: Matrix<'x>,
    terms: &'a [Term],
    level: Level,
    objective: Objective,
    bias: bool,
    /// The objective at the point last evaluated.
    value: f64,
    /// The terms that had a loss there. Only they curve the objective.
    with_slack: Vec<usize>,
}

impl<'a, 'x> Primal<'a, 'x> {
    fn space(&self, weights: &Vector) -> RowSpace<'a, 'x> {
        let mut space = RowSpace::new(self.x, self.terms, self.bias);
        space.weights = weights.to_vec();
        space
    }

    /// Rounds the weights of the optimum to the single precision of a model. Returns how far the objective rises.
    ///
    /// Where columns have a large offset, rounding moves all decision values alike, and the bias takes that back.
    fn round(&self, point: &mut Vector) -> f64 {
        let bias = self.x.ncols();
        let mut rounded = point.mapv(|weight| f64::from(weight as f32));
        rounded[bias] = point[bias];
        let error = self.space(&(&rounded - &*point));
        let moves: Vec<(f64, f64)> = self.with_slack.iter().map(|&at| (self.terms[at].cost, error.value(at))).collect();
        let mut shift = 0.0;
        if self.bias && !moves.is_empty() {
            let total: f64 = moves.iter().map(|(cost, _)| cost).sum();
            shift = moves.iter().map(|(cost, moved)| cost * moved).sum::<f64>() / total;
        }
        rounded[bias] -= shift;
        *point = rounded;
        moves.iter().map(|(cost, moved)| cost * (moved - shift).powi(2)).sum()
    }
}

impl Convex for Primal<'_, '_> {
    fn evaluate(&mut self, point: &Vector) -> (f64, Vector) {
        let hyperplane = self.space(point);
        let mut gradient = self.space(point);
        self.value = 0.5 * point.dot(point);
        self.with_slack.clear();
        dispatch!(self.level, _ => for (index, term) in self.terms.iter().enumerate() {
            let residual = term.target - hyperplane.value(index);
            let slack = self.objective.excess(term, residual);
            if slack > 0.0 {
                self.value += term.cost * slack * slack;
                gradient.add(index, -2.0 * term.cost * slack.copysign(residual));
                self.with_slack.push(index);
            }
        });
        (self.value, gradient.weights.into())
    }

    fn hessian_times(&self, direction: &Vector) -> Vector {
        let along = self.space(direction);
        let mut product = self.space(direction);
        dispatch!(self.level, _ => for &index in &self.with_slack {
            product.add(index, 2.0 * self.terms[index].cost * along.value(index));
        });
        product.weights.into()
    }

    fn diagonal(&self) -> Vector {
        let mut diagonal = self.space(&Vector::ones(self.x.ncols() + 1));
        dispatch!(self.level, _ => for &index in &self.with_slack {
            diagonal.add_mapped(index, 2.0 * self.terms[index].cost, |value| value * value);
        });
        diagonal.weights.into()
    }

    /// Bisects the slope.
    ///
    /// The Hessian knows nothing of a row that has no loss yet. Halving would creep up to such a row's margin and
    /// never cross it; the minimum lies just across, so that the next step takes the row into account.
    fn line_minimum(&self, point: &Vector, step: &Vector) -> Option<f64> {
        let start = self.space(point);
        let along = self.space(step);
        let mut lines = Vec::new();
        for (index, term) in self.terms.iter().enumerate() {
            let residual = term.target - start.value(index);
            let rate = along.value(index);
            if self.objective.excess(term, residual).max(self.objective.excess(term, residual - rate)) > 0.0 {
                lines.push((term, residual, rate));
            }
        }
        let penalty_slope = point.dot(step);
        let penalty_curvature = step.dot(step);
        let slope = |share: f64| {
            let mut slope = penalty_slope + share * penalty_curvature;
            for &(term, residual, rate) in &lines {
                let residual = residual - share * rate;
                slope -= 2.0 * term.cost * rate * self.objective.excess(term, residual).max(0.0).copysign(residual);
            }
            slope
        };
        let mut before = 0.0;
        let mut after = 1.0;
        while after - before > (4.0 * f64::EPSILON * after).max(f64::MIN_POSITIVE) {
            let middle = 0.5 * (before + after);
            if slope(middle) < 0.0 {
                before = middle;
            } else {
                after = middle;
            }
        }
        Some(after)
    }
}
