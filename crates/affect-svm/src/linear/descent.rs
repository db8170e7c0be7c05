//! Dual coordinate descent on one problem, in double precision.

use affect_core::Result;
use fearless_simd::dispatch;

use super::schedule::{Mode, Pass, Schedule, Storage};
use super::solution::Solution;
use super::solver::Solver;
use super::space::Space;
use crate::problem::Term;

pub(super) fn solve(
    solver: &Solver,
    space: impl Space,
    terms: &[Term],
    mut schedule: Schedule<'_>,
) -> Result<Solution> {
    let norms = (0..terms.len()).map(|index| space.norm(index)).collect();
    let mut descent = Descent { solver, space, terms, norms, duals: vec![0.0; terms.len()], objective: 0.0 };
    let level = solver.instruction_set.level();
    let converged = schedule.run(
        terms.len(),
        Storage::Given,
        &mut |active, mode| dispatch!(level, _ => descent.pass(active, mode)),
    )?;
    Ok(descent.space.into_solution(&descent.duals, converged))
}

struct Descent<'a, S> {
    solver: &'a Solver,
    space: S,
    terms: &'a [Term],
    norms: Vec<f64>,
    duals: Vec<f64>,
    /// The dual objective, which is a lower bound of the primal one.
    objective: f64,
}

impl<S: Space> Descent<'_, S> {
    #[inline(always)]
    fn pass(&mut self, active: &mut Vec<usize>, mode: Mode) -> Pass {
        let (mut gap, mut largest_move, mut kept) = (0.0, 0.0_f64, 0);
        for position in 0..active.len() {
            let index = active[position];
            let (term, norm) = (&self.terms[index], self.norms[index]);
            let step = self.solver.objective.step(term, norm, self.duals[index], term.target - self.space.value(index));
            let change = step.dual - self.duals[index];
            if change != 0.0 && mode != Mode::Measure {
                self.duals[index] = step.dual;
                self.space.add(index, change);
                self.objective += step.gain;
            }
            gap += step.gap;
            largest_move = largest_move.max(change.abs() * norm);
            active[kept] = index;
            kept += usize::from(step.clearance <= mode.reach());
        }
        active.truncate(kept);
        Pass { gap: Pass::gap_of(gap, self.solver.tolerance * self.objective), largest_move }
    }
}
