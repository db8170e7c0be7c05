//! The choice of a route through the problems of a linear machine.

use std::ops::Range;

use affect_core::limits::MAX_DENSE_CELLS;
use affect_core::ndarray::{Array2, Axis, concatenate};
use affect_core::{Context, Counter, Error, Matrix, Result, SparseRows};
use rayon::prelude::*;

use super::hyperplanes::Hyperplanes;
use super::layout::Layout;
use super::objective::Loss;
use super::schedule::Schedule;
use super::solution::Solution;
use super::solver::Solver;
use super::space::{GramSpace, RowSpace};
use super::{descent, lanes, primal};
use crate::kernel::dot_products;
use crate::limits::MAX_WEIGHTS;
use crate::problem::{Problems, SINGLE, TRAINING};
use crate::rows::in_row_order;

/// The most rows whose dot products are kept.
const MAX_GRAM_ROWS: usize = 4_096;

/// Single precision may not reach a tolerance below this, so a lone problem is then solved in double.
const FINE_TOLERANCE: f64 = 1e-4;

/// Five ways to run the same coordinate descent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Route {
    /// One problem at a time, on the rows.
    Plain,
    /// One problem at a time, on dot products that all problems share: for dense rows that are few and wide.
    Gram,
    /// A batch of problems in each pass over the rows.
    Lanes,
    /// The same on a packed copy of sparse rows.
    PackedLanes,
    /// A batch of problems in each pass over shared dot products: for many problems on few, long sparse rows.
    GramLanes,
}

impl Route {
    fn choose(solver: &Solver, x: Matrix<'_>, problems: &dyn Problems) -> Self {
        let count = problems.count();
        // The dot products cost as much as a number of passes that grows with the rows.
        let few_rows = x.nrows() <= (2 * x.ncols()).min(512 * count).min(MAX_GRAM_ROWS);
        match x {
            Matrix::Dense(_) if few_rows => Self::Gram,
            _ if !problems.share_rows() => Self::Plain,
            Matrix::Dense(_) if count == 1 => Self::Plain,
            Matrix::Sparse(_) if count == 1 && solver.tolerance < FINE_TOLERANCE => Self::Plain,
            Matrix::Sparse(rows) if products_pay(rows, count) => Self::GramLanes,
            Matrix::Sparse(rows) if packing_pays(rows, count) => Self::PackedLanes,
            _ => Self::Lanes,
        }
    }
}

/// Whether `problems` are quicker to solve on the dot products of `x`.
///
/// A step then costs as much as there are rows, not entries, but the products take a pass for every 32 rows. Measured
/// on tweets in hundreds of classes.
fn products_pay(x: &SparseRows, problems: usize) -> bool {
    x.nrows() <= MAX_GRAM_ROWS.min(3 * x.entry_count() / x.nrows()).min(6 * problems)
}

/// Whether a packed copy of `x` earns the few passes that it costs.
///
/// It does if rows are short, so that the copy is small and ends of rows are many, or if the weights are large beside them.
fn packing_pays(x: &SparseRows, problems: usize) -> bool {
    x.entry_count() / x.nrows() <= 64 || x.ncols().saturating_mul(problems) >= x.entry_count() / 3 * 2
}

/// The hyperplanes of all problems.
pub(super) fn solve(
    solver: &Solver,
    x: Matrix<'_>,
    problems: &dyn Problems,
    context: &Context<'_>,
) -> Result<Hyperplanes> {
    Error::check_at_most("weights", MAX_WEIGHTS, x.ncols().saturating_mul(problems.count()))?;
    let solutions = solve_batches(solver, x, problems, context, |solution| solution)?;
    Hyperplanes::join(solutions, x.ncols())
}

/// The decision values of some `rows` of `x` in all problems. No more than a batch of hyperplanes is held per thread.
pub(super) fn score(
    solver: &Solver,
    x: Matrix<'_>,
    problems: &dyn Problems,
    rows: &[usize],
    context: &Context<'_>,
) -> Result<Array2<f64>> {
    if let Some(&row) = rows.iter().find(|&&row| row >= x.nrows()) {
        return Err(Error::row(row, format!("it is outside a matrix of {} rows", x.nrows())));
    }
    Error::check_at_most("decision values", MAX_DENSE_CELLS, rows.len().saturating_mul(problems.count()))?;
    let level = solver.instruction_set.level();
    let parts = solve_batches(solver, x, problems, context, |solution| solution.decision_values(x, rows, level))?;
    let values = concatenate(Axis(1), &Vec::from_iter(parts.iter().map(|part| part.view()))).map_err(Error::stage)?;
    Error::check_within("decision values", SINGLE, &values)?;
    Ok(values.as_standard_layout().into_owned())
}

fn solve_batches<T: Send>(
    solver: &Solver,
    x: Matrix<'_>,
    problems: &dyn Problems,
    context: &Context<'_>,
    keep: impl Fn(Solution) -> T + Sync,
) -> Result<Vec<T>> {
    Error::check_positive("tolerance", solver.tolerance)?;
    if solver.max_passes == 0 {
        return Err(Error::parameter("max_passes", "at least 1", 0));
    }
    let counter = context.counter(TRAINING, problems.count());
    in_row_order(x, |x| solve_by(solver, Route::choose(solver, x, problems), x, problems, &counter, keep))
}

/// What `keep` makes of the solution of each batch. A dense `x` must be in row order.
pub(super) fn solve_by<T: Send>(
    solver: &Solver,
    route: Route,
    x: Matrix<'_>,
    problems: &dyn Problems,
    counter: &Counter<'_>,
    keep: impl Fn(Solution) -> T + Sync,
) -> Result<Vec<T>> {
    let level = solver.instruction_set.level();
    let gram = (route == Route::Gram).then(|| dot_products(x, level, counter)).transpose()?;
    let mut layout = match route {
        Route::Plain | Route::Gram => None,
        Route::Lanes => Some(Layout::new(x, problems, false)),
        Route::PackedLanes | Route::GramLanes => Some(Layout::new(x, problems, true)),
    };
    if let (Route::GramLanes, Some(layout)) = (route, &mut layout)
        && !layout.is_dense()
    {
        layout.add_products(level, counter)?;
    }
    // A step of Newton's method costs up to about as many passes as there are columns, however they are scaled.
    let has_newton = solver.objective.loss == Loss::SquaredHinge;
    let passes = if has_newton { solver.max_passes.min(x.ncols().max(30)) } else { solver.max_passes };
    let is_tall = matches!(x, Matrix::Dense(_)) && x.nrows() >= 4 * x.ncols();
    let solve = |batch: Range<usize>| {
        let mut schedule = Schedule::new(passes, solver.seed, counter);
        if has_newton && is_tall {
            // A pass serves the whole batch, and so is worth more of them.
            schedule.give_up_crawling_above(0.5 * batch.len() as f64 / solver.tolerance);
        }
        let mut solution = if let Some(layout) = &layout {
            lanes::solve(solver, layout, problems, batch.clone(), schedule)?
        } else {
            let terms = problems.terms(batch.start);
            let rows = RowSpace::new(x, &terms, solver.bias);
            match &gram {
                Some(gram) => descent::solve(solver, GramSpace::new(gram, rows), &terms, schedule)?,
                None => descent::solve(solver, rows, &terms, schedule)?,
            }
        };
        for (offset, problem) in batch.clone().enumerate() {
            if has_newton && !solution.converged[offset] {
                solution.replace(offset, &primal::solve(solver, x, &problems.terms(problem), counter)?);
            }
        }
        counter.add(batch.len()).map(|()| keep(solution))
    };
    let size = if layout.is_some() { lanes::batch_size(problems.count()) } else { 1 };
    let batches = (0..problems.count()).into_par_iter().step_by(size).map(|at| at..problems.count().min(at + size));
    batches.map(solve).collect()
}
