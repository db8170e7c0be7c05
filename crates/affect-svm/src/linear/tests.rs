//! Holds the fast routes, and Newton's method, to plain coordinate descent.

use affect_core::ndarray::Array2;
use affect_core::{Context, InstructionSet, Matrix, Rows, SparseRows};
use fastrand::Rng;

use super::hyperplanes::Hyperplanes;
use super::objective::{Loss, Objective, Task};
use super::primal;
use super::route::{Route, solve_by};
use super::solver::Solver;
use crate::problem::{Problems, Term};

impl Problems for Vec<Vec<Term>> {
    fn count(&self) -> usize {
        self.len()
    }

    fn row_count(&self) -> usize {
        self.iter().flatten().map(|term| term.row + 1).max().unwrap_or(0)
    }

    fn term(&self, problem: usize, row: usize) -> Option<Term> {
        self[problem].iter().find(|term| term.row == row).copied()
    }
}

/// Random problems, with empty and repeated rows, and rows that only some problems have.
fn case(seed: u64) -> (Solver, Array2<f64>, Vec<Vec<Term>>) {
    let mut rng = Rng::with_seed(seed);
    let task =
        if rng.bool() { Task::Classification } else { Task::Regression { epsilon: 0.3 * f64::from(rng.bool()) } };
    let objective = Objective { task, loss: if rng.bool() { Loss::Hinge } else { Loss::SquaredHinge } };
    let solver = Solver { objective, bias: rng.bool(), tolerance: 1e-5, max_passes: 20_000, ..Solver::new(task) };
    let shape = (rng.usize(1..60), rng.usize(1..40));
    let x =
        Array2::from_shape_simple_fn(shape, || if rng.u8(..4) == 0 { f64::from(rng.i8(-2..=2)) / 2.0 } else { 0.0 });
    let count = rng.usize(1..36);
    let mut term = |row| {
        let target = if task == Task::Classification { [-1.0, 1.0][rng.usize(..2)] } else { 4.0 * rng.f64() - 2.0 };
        Term::new(row, target, rng.f64() - 0.2)
    };
    (solver, x, (0..count).map(|_| (0..shape.0).filter_map(&mut term).collect()).collect())
}

/// The primal objective of each problem, from its definition.
fn objectives(solver: &Solver, x: &Array2<f64>, problems: &[Vec<Term>], planes: &Hyperplanes) -> Vec<f64> {
    let values = planes.decision_values(x).unwrap();
    let loss = |term: &Term, value: f64| {
        let slack = match solver.objective.task {
            Task::Classification => 1.0 - term.target * value,
            Task::Regression { epsilon } => (term.target - value).abs() - epsilon,
        };
        term.cost * slack.max(0.0).powi(if solver.objective.loss == Loss::Hinge { 1 } else { 2 })
    };
    let objective = |(problem, terms): (usize, &Vec<Term>)| {
        let norm = f64::from(planes.weights().row(problem).pow2().sum()) + planes.biases()[problem].powi(2);
        0.5 * norm + terms.iter().map(|term| loss(term, values[[term.row, problem]])).sum::<f64>()
    };
    problems.iter().enumerate().map(objective).collect()
}

#[test]
fn every_route_reaches_the_objective_of_plain_descent() {
    let context = Context::new();
    for seed in 0..120 {
        let ((solver, x, problems), counter) = (case(seed), context.counter("", 0));
        let mut sparse = SparseRows::new(x.ncols()).unwrap();
        for row in x.rows() {
            sparse.push((0..).zip(row).filter(|entry| *entry.1 != 0.0).map(|(at, &value)| (at, value as f32))).unwrap();
        }
        let reached = |planes: Hyperplanes| {
            assert!(planes.converged(), "seed {seed}");
            objectives(&solver, &x, &problems, &planes)
        };
        let solve = |solver: &Solver, route, x: Matrix<'_>| {
            Hyperplanes::join(solve_by(solver, route, x, &problems, &counter, |kept| kept).unwrap(), x.ncols()).unwrap()
        };
        let plain = reached(solve(&solver, Route::Plain, x.as_matrix()));
        let check = |planes: Hyperplanes, route: &str| {
            let close = reached(planes).iter().zip(&plain).all(|(fast, plain)| (fast - plain).abs() <= 1e-4 * plain);
            assert!(close, "seed {seed}, {route}");
        };
        let solver = Solver { instruction_set: InstructionSet::ALL[seed as usize % 3], ..solver };
        for route in [Route::Plain, Route::Gram, Route::Lanes, Route::PackedLanes, Route::GramLanes] {
            check(solve(&solver, route, x.as_matrix()), &format!("{route:?}"));
            check(solve(&solver, route, Matrix::Sparse(&sparse)), &format!("{route:?}, sparse"));
        }
        if solver.objective.loss == Loss::SquaredHinge {
            let solutions =
                problems.iter().map(|terms| primal::solve(&solver, x.as_matrix(), terms, &counter).unwrap());
            check(Hyperplanes::join(solutions.collect(), x.ncols()).unwrap(), "Newton");
        }
    }
}
