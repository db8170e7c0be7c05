//! From rows and problems to an expansion in support vectors.

use affect_core::{Context, Counter, Error, InstructionSet, Matrix, Result};
use rayon::prelude::*;

use super::cache::KernelRows;
use super::expansion::{Expansion, SupportVector};
use super::function::{Function, Kernel};
use super::points::{Frame, Point};
use super::shrinking::{Shrinking, bias};
use super::smo::{Outcome, Variable};
use super::spread::{Spread, quantile};
use super::table::Measure;
use crate::limits::MAX_KERNEL_ROWS;
use crate::problem::{MAX_BLUR, Problems, TRAINING, Term, blur};

/// The largest kernel value that leaves room for the solver's sums in single precision.
const MAX_KERNEL_VALUE: f64 = 1e30;

#[derive(Clone, Copy, Debug)]
pub(super) struct Training {
    pub kernel: Kernel,
    pub gamma: Option<f64>,
    pub tolerance: f64,
    pub cache_bytes: usize,
    pub instruction_set: InstructionSet,
}

impl Default for Training {
    fn default() -> Self {
        Self {
            kernel: Kernel::default(),
            gamma: None,
            tolerance: 1e-3,
            cache_bytes: 512 << 20,
            instruction_set: InstructionSet::default(),
        }
    }
}

/// The solution of one problem.
struct Solution {
    /// The rows with a dual variable other than 0, and that variable.
    duals: Vec<(usize, f64)>,
    bias: f64,
    norm: f64,
    converged: bool,
}

impl Training {
    pub fn run(
        &self,
        x: Matrix<'_>,
        weights: &[f64],
        problems: &dyn Problems,
        context: &Context<'_>,
    ) -> Result<Expansion> {
        Error::check_positive("tolerance", self.tolerance)?;
        Error::check_at_most("rows for a kernel SVM", MAX_KERNEL_ROWS, x.nrows())?;
        let used: Vec<usize> = (0..x.nrows()).filter(|&row| weights[row] > 0.0).collect();
        let spread = Spread::measure(x, &used, weights);
        let variance: f64 = spread.variances.iter().sum();
        let gamma = self.gamma.unwrap_or(if variance > 1e-36 { variance.recip().max(1e-36) } else { 1.0 });
        let function = Function { kernel: self.kernel, gamma };
        function.validate()?;

        let (frame, points) = Frame::fit(x, &used, spread, function);
        let diagonal = |(point, &row): (&Point, &usize)| match function.diagonal(point.squared_length()) {
            value if value <= MAX_KERNEL_VALUE => Ok(value as f32),
            value => Err(Error::row(row, format!("its kernel value {value:e} is too large; scale the columns"))),
        };
        let diagonal: Vec<f32> = points.iter().zip(&used).map(diagonal).collect::<Result<_>>()?;

        let counter = context.counter(TRAINING, problems.count());
        let members = Vec::from_iter(&points);
        let measure = Measure::new(function, &frame, &members, self.instruction_set.level());
        let mut rows = KernelRows::new(measure, members, self.cache_bytes);
        let mut solutions = Vec::from_iter((0..problems.count()).map(|_| None));
        // Problems that stop for the matrix to be completed start again, so where they stopped changes nothing.
        loop {
            let unsolved = solutions.par_iter_mut().enumerate().with_max_len(1).filter(|(_, slot)| slot.is_none());
            unsolved.try_for_each(|(problem, slot)| {
                let mut terms = problems.terms(problem);
                for term in &mut terms {
                    term.row = used.partition_point(|&row| row < term.row);
                }
                self.solve(&rows, &diagonal, &terms, &counter).map(|solution| *slot = solution)
            })?;
            if solutions.iter().all(Option::is_some) {
                break;
            }
            rows.complete(&counter)?;
        }
        let solutions: Vec<Solution> = solutions.into_iter().flatten().collect();
        drop(rows);

        let mut vectors: Vec<_> = points.into_iter().map(|point| SupportVector { point, duals: Vec::new() }).collect();
        for (problem, solution) in solutions.iter().enumerate() {
            solution.duals.iter().for_each(|&(row, dual)| vectors[row].duals.push((problem, dual)));
        }
        vectors.retain(|vector| !vector.duals.is_empty());
        let expansion = Expansion {
            function,
            frame,
            vectors,
            biases: solutions.iter().map(|solution| solution.bias).collect(),
            norms: solutions.iter().map(|solution| solution.norm).collect(),
            converged: solutions.iter().all(|solution| solution.converged),
            instruction_set: self.instruction_set,
        };
        expansion.validate().map(|()| expansion)
    }

    /// The rows of `terms` count among the points of `rows`. There is no solution if `rows` asks to be completed.
    fn solve(
        &self,
        rows: &KernelRows<'_>,
        diagonal: &[f32],
        terms: &[Term],
        counter: &Counter<'_>,
    ) -> Result<Option<Solution>> {
        let variable = |term: &Term| Variable {
            dual: 0.0,
            limit: term.target * term.cost,
            residual: term.target,
            diagonal: diagonal[term.row],
        };
        let mut variables = terms.iter().map(variable).collect();
        // LIBSVM gives up after as many steps.
        let (steps, level) = ((100 * terms.len()).max(10_000_000), self.instruction_set.level());
        let mut shrinking = Shrinking { tolerance: self.tolerance as f32, level, counter, steps };
        let outcome = if terms.len() == diagonal.len() {
            shrinking.solve(rows, &mut variables)?
        } else {
            shrinking.solve(&rows.subset(&Vec::from_iter(terms.iter().map(|term| term.row))), &mut variables)?
        };
        if outcome == Outcome::Unfinished && rows.is_worth_completing() {
            return Ok(None);
        }
        counter.add(1)?;
        let solved = || terms.iter().zip(&variables).filter(|(_, variable)| variable.dual != 0.0);
        Ok(Some(Solution {
            duals: solved().map(|(term, variable)| (term.row, variable.dual)).collect(),
            bias: bias(&variables),
            norm: solved().map(|(term, v)| v.dual * (term.target - v.residual)).sum::<f64>().max(0.0).sqrt(),
            converged: outcome == Outcome::Optimal && median_blur(&variables) <= MAX_BLUR.max(self.tolerance),
        }))
    }
}

/// The [`blur`] of a row of median length. A stray row's own is large, and says nothing of the others.
fn median_blur(variables: &[Variable]) -> f64 {
    if variables.is_empty() {
        return 0.0;
    }
    let diagonal: Vec<f64> = variables.iter().map(|variable| variable.diagonal.into()).collect();
    blur(variables.iter().map(|variable| variable.dual), &diagonal, diagonal[quantile(&diagonal, 0.5)])
}
