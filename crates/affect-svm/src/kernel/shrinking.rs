//! Solving one problem, with shrinking.
//!
//! Most variables soon settle at a bound. The others then make a smaller problem of the same form, with short kernel
//! rows of its own. Its solution is carried back to all residuals, so the test of optimality is always on the whole.

use affect_core::{Counter, Result};
use fearless_simd::{Level, dispatch};

use super::cache::KernelRows;
use super::smo::{Outcome, Smo, Variable};

/// The steps between two attempts to shrink.
const ROUND: usize = 64;

/// A smaller problem than this is not worth shrinking.
const MIN_VARIABLES: usize = 256;

pub(super) struct Shrinking<'a> {
    pub tolerance: f32,
    pub level: Level,
    pub counter: &'a Counter<'a>,
    /// The steps left before the solver gives up.
    pub steps: usize,
}

impl Shrinking<'_> {
    /// Moves `variables`, whose kernel matrix is `rows`, to their optimum, unless that matrix asks to be completed.
    pub fn solve(&mut self, rows: &KernelRows<'_>, variables: &mut Vec<Variable>) -> Result<Outcome> {
        let mut smo = Smo::new(variables);
        let mut outcome = if variables.is_empty() { Outcome::Optimal } else { Outcome::Unfinished };
        while outcome == Outcome::Unfinished && self.steps >= ROUND && !rows.is_worth_completing() {
            self.counter.poll()?;
            self.steps -= ROUND;
            outcome = dispatch!(self.level, simd => smo.run(simd, rows, self.tolerance, ROUND));
            if outcome != Outcome::Unfinished || variables.len() < MIN_VARIABLES {
                continue;
            }
            // The smaller problem computes its kernel rows anew, so it must be much smaller.
            let active = unsettled(&smo);
            if active.len() <= variables.len() / 4 {
                let mut part: Vec<Variable> = active.iter().map(|&index| smo.variable(index)).collect();
                self.solve(&rows.subset(&active), &mut part)?;
                let mut moved = Vec::from_iter(active.into_iter().zip(part.iter().map(|solved| solved.dual)));
                moved.retain(|&(index, dual)| dual != smo.variable(index).dual);
                for (done, &(index, dual)) in moved.iter().enumerate() {
                    let row = rows.row(index, &mut moved.iter().map(|&(other, _)| (other, 1.0)).skip(done));
                    dispatch!(self.level, _ => smo.move_to(index, dual, &row));
                }
            }
        }
        *variables = smo.variables().collect();
        Ok(outcome)
    }
}

/// The variables that some partner would move now. This is LIBSVM's rule.
fn unsettled(smo: &Smo) -> Vec<usize> {
    let (highest, lowest) = extremes(smo.variables());
    let movable = |v: &Variable| (v.can_rise() && v.residual >= lowest) || (v.can_fall() && v.residual <= highest);
    smo.variables().enumerate().filter(|(_, variable)| movable(variable)).map(|(index, _)| index).collect()
}

/// The highest residual of the variables that can rise, and the lowest of those that can fall.
fn extremes(variables: impl Iterator<Item = Variable> + Clone) -> (f64, f64) {
    let highest = variables.clone().filter(Variable::can_rise).map(|v| v.residual).fold(f64::NEG_INFINITY, f64::max);
    (highest, variables.filter(Variable::can_fall).map(|v| v.residual).fold(f64::INFINITY, f64::min))
}

/// The bias at an optimum: the residual of the free variables, or else the middle of the range that the others allow.
pub(super) fn bias(variables: &[Variable]) -> f64 {
    let free: Vec<f64> = variables.iter().filter(|v| v.can_rise() && v.can_fall()).map(|v| v.residual).collect();
    if !free.is_empty() {
        return free.iter().sum::<f64>() / free.len() as f64;
    }
    let (highest, lowest) = extremes(variables.iter().copied());
    // With rows on one side only, the range is open at the other.
    let ends: Vec<f64> = [highest, lowest].into_iter().filter(|end| end.is_finite()).collect();
    ends.iter().sum::<f64>() / ends.len().max(1) as f64
}
