//! The settings that every linear machine has, and the choice of a route through the problems.

use affect_core::{Context, Error, InstructionSet, Matrix, Result};
use rayon::prelude::*;

use super::objective::{Loss, Objective, Task};
use super::{Hyperplanes, descent};
use crate::limits::MAX_WEIGHTS;
use crate::problem::{Problems, Tally};

#[derive(Clone, Copy, Debug)]
pub(super) struct Solver {
    pub objective: Objective,
    pub bias: bool,
    pub tolerance: f64,
    pub max_passes: usize,
    pub seed: u64,
    pub instruction_set: InstructionSet,
}

/// The hyperplane of one problem.
pub(super) struct Solution {
    pub weights: Vec<f32>,
    pub bias: f64,
    pub converged: bool,
}

impl Solver {
    pub fn new(task: Task) -> Self {
        Self {
            objective: Objective { task, loss: Loss::default() },
            bias: true,
            tolerance: 1e-3,
            max_passes: 1_000,
            seed: 0,
            instruction_set: InstructionSet::default(),
        }
    }

    pub fn solve(&self, x: Matrix<'_>, problems: &dyn Problems, context: &Context<'_>) -> Result<Hyperplanes> {
        Error::check_positive("tolerance", self.tolerance)?;
        Error::check_at_most("weights", MAX_WEIGHTS, x.ncols().saturating_mul(problems.count()))?;
        let tally = Tally::new(context, problems.count());
        let bias = f64::from(self.bias);
        let norms: Vec<f64> = match x {
            Matrix::Dense(cells) => cells.outer_iter().map(|row| bias + row.dot(&row)).collect(),
            Matrix::Sparse(rows) => {
                rows.rows().map(|row| bias + row.values.iter().map(|&v| f64::from(v).powi(2)).sum::<f64>()).collect()
            }
        };
        let solve = |problem| {
            let solution = descent::solve(self, x, &norms, &problems.terms(problem), &tally)?;
            tally.add(1).map(|()| solution)
        };
        Hyperplanes::new(&(0..problems.count()).into_par_iter().map(solve).collect::<Result<Vec<_>>>()?)
    }
}

/// The setters of an estimator that has the fields `c` and `solver`.
macro_rules! solver_setters {
    () => {
        /// The price of a row's loss, against the size of the weights. Lower is smoother. The default is 1.
        pub fn c(mut self, c: f64) -> Self {
            self.c = c;
            self
        }

        /// The loss. The default is [`Loss::SquaredHinge`].
        pub fn loss(mut self, loss: Loss) -> Self {
            self.solver.objective.loss = loss;
            self
        }

        /// Whether to fit a bias, as by default. It is penalised like the weight of a column of ones.
        pub fn bias(mut self, bias: bool) -> Self {
            self.solver.bias = bias;
            self
        }

        /// The duality gap, as a share of the objective, at which a problem counts as solved.
        ///
        /// The default of 0.001 brings the objective within 0.1% of its optimum.
        pub fn tolerance(mut self, tolerance: f64) -> Self {
            self.solver.tolerance = tolerance;
            self
        }

        /// The work after which the solver gives up, in passes over all rows. The default is 1,000.
        pub fn max_passes(mut self, max_passes: usize) -> Self {
            self.solver.max_passes = max_passes;
            self
        }

        /// The seed of the order in which rows are visited. The default is 0.
        pub fn seed(mut self, seed: u64) -> Self {
            self.solver.seed = seed;
            self
        }

        /// The widest vector instructions to train with. The default is the best that the CPU has.
        pub fn instruction_set(mut self, instruction_set: affect_core::InstructionSet) -> Self {
            self.solver.instruction_set = instruction_set;
            self
        }
    };
}

pub(super) use solver_setters;
