//! Dual coordinate descent on up to sixteen problems at once, one in each SIMD lane, in single precision.
//!
//! A column's weights lie side by side, so one pass over a row serves them all. Lanes never interact.

use std::ops::Range;
use std::sync::Arc;

use affect_core::Result;
use fearless_simd::{dispatch, f32x4, f32x8, f32x16, prelude::*};

use super::lane_step::{Running, Terms};
use super::layout::{Cells, Layout};
use super::prefetch::prefetch;
use super::schedule::{Mode, Pass, Schedule};
use super::solution::Solution;
use super::solver::Solver;
use super::vectors::{Slots, Vector};
use crate::problem::Problems;
use crate::rows::dense_row;

/// Weights that take more than this are fetched ahead of their use.
const CACHED_BYTES: usize = 2 << 20;

/// How many of `problems` make a batch. Sixteen lanes fill a cache line, but leave threads fewer batches to share.
pub(super) fn batch_size(problems: usize) -> usize {
    if problems > 24 { 16 } else { 8 }
}

pub(super) fn solve(
    solver: &Solver,
    layout: &Layout<'_>,
    problems: &dyn Problems,
    batch: Range<usize>,
    schedule: Schedule<'_>,
) -> Result<Solution> {
    match batch.len() {
        1 => solve_in::<1>(solver, layout, problems, batch, schedule),
        2..=4 => solve_in::<4>(solver, layout, problems, batch, schedule),
        5..=8 => solve_in::<8>(solver, layout, problems, batch, schedule),
        _ => solve_in::<16>(solver, layout, problems, batch, schedule),
    }
}

fn solve_in<const N: usize>(
    solver: &Solver,
    layout: &Layout<'_>,
    problems: &dyn Problems,
    batch: Range<usize>,
    mut schedule: Schedule<'_>,
) -> Result<Solution> {
    let mut terms = vec![Terms { targets: [0.0; N], costs: [0.0; N] }; layout.rows.len()];
    for (terms, &row) in terms.iter_mut().zip(&layout.rows) {
        for (lane, problem) in batch.clone().enumerate() {
            if let Some(term) = problems.term(problem, row) {
                terms.targets[lane] = term.target as f32;
                terms.costs[lane] = term.cost as f32;
            }
        }
    }
    let mut slots = Slots::<N>::new(layout.slot_count() + terms.len());
    let (weights, duals) = slots.as_mut_slice().split_at_mut(layout.slot_count());
    let mut descent = Descent { solver, layout, terms, weights, duals, biases: [0.0; N], objectives: [0.0; N] };
    let converged = descent.run(&mut schedule)?;

    let biases = descent.biases[..batch.len()].iter().map(|&bias| bias.into()).collect();
    // The weights of private columns are in the duals.
    let (kept, sources) = match &layout.cells {
        Cells::Packed(packed) => (packed.slot_count + layout.rows.len(), Some(Arc::clone(&packed.sources))),
        _ => (layout.slot_count(), None),
    };
    let weights = slots.into_lanes(kept, batch.len());
    Ok(Solution { weights, sources, biases, converged: vec![converged; batch.len()] })
}

struct Descent<'a, 'x, const N: usize> {
    solver: &'a Solver,
    layout: &'a Layout<'x>,
    /// By position, as are the duals.
    terms: Vec<Terms<N>>,
    weights: &'a mut [[f32; N]],
    duals: &'a mut [[f32; N]],
    biases: [f32; N],
    /// The dual objective of each lane.
    objectives: [f64; N],
}

/// Where a pass gets a row's dot products with the weights.
#[derive(Clone, Copy)]
enum Through<'a> {
    /// From the weights, which it keeps up to date.
    Weights,
    /// From these dot products of the rows, and the duals.
    Products(&'a [f32]),
}

impl<const N: usize> Descent<'_, '_, N> {
    /// Says whether every lane came within the tolerance.
    fn run(&mut self, schedule: &mut Schedule<'_>) -> Result<bool> {
        let count = self.terms.len();
        let storage = self.layout.storage();
        if let Some(products) = &self.layout.products {
            schedule.run(count, storage, &mut |active, mode| self.pass(Through::Products(products), active, mode))?;
            self.weigh();
            // Rounded dot products prove nothing of the weights.
            if self.pass(Through::Weights, &mut Vec::from_iter(0..count), Mode::Measure).gap <= 1.0 {
                return Ok(true);
            }
        }
        schedule.run(count, storage, &mut |active, mode| self.pass(Through::Weights, active, mode))
    }

    /// Makes the weights, which are still 0, those of the duals.
    fn weigh(&mut self) {
        dispatch!(self.solver.instruction_set.level(), simd => {
            for (position, duals) in self.duals.iter().enumerate().filter(|(_, duals)| **duals != [0.0; N]) {
                let row = self.layout.sparse_row(position);
                if const { N <= 4 } {
                    f32x4::read(simd, duals).add_sparse(row, self.weights);
                } else if const { N == 8 } {
                    f32x8::read(simd, duals).add_sparse(row, self.weights);
                } else {
                    f32x16::read(simd, duals).add_sparse(row, self.weights);
                }
            }
        });
    }

    fn pass(&mut self, through: Through<'_>, active: &mut Vec<usize>, mode: Mode) -> Pass {
        let level = self.solver.instruction_set.level();
        if const { N <= 4 } {
            dispatch!(level, simd => self.pass_in::<_, f32x4<_>>(simd, through, active, mode))
        } else if const { N == 8 } {
            dispatch!(level, simd => self.pass_in::<_, f32x8<_>>(simd, through, active, mode))
        } else {
            dispatch!(level, simd => self.pass_in::<_, f32x16<_>>(simd, through, active, mode))
        }
    }

    #[inline(always)]
    fn pass_in<S: Simd, V: Vector<S>>(
        &mut self,
        simd: S,
        through: Through<'_>,
        active: &mut Vec<usize>,
        mode: Mode,
    ) -> Pass {
        let mut running = Running::new(self.solver, mode, V::read(simd, &self.biases));
        let weights = &mut *self.weights;
        let duals = &mut *self.duals;
        let terms = &self.terms[..];
        let layout = self.layout;
        let norms = &layout.norms[..];
        let reach = mode.reach() as f32;
        let mut narrowed = Vec::new();
        let mut kept = 0;
        let is_cold = size_of_val(weights) > CACHED_BYTES;
        for turn in 0..active.len() {
            let at = active[turn];
            let norm = norms[at];
            let private_dots = V::read(simd, &duals[at]) * norm.private;
            let row = layout.sparse_row(at);
            let dots = match (through, &layout.cells) {
                (Through::Products(products), _) => {
                    V::dense_dot(simd, &products[at * duals.len()..][..duals.len()], duals)
                }
                (Through::Weights, Cells::Sparse(_) | Cells::Packed(_)) => {
                    // First a row's entries are fetched, and once they have come, the weights that they point to.
                    if let Some(&ahead) = active.get(turn + 6) {
                        prefetch(simd, &duals[ahead]);
                        prefetch(simd, &terms[ahead]);
                        prefetch(simd, &norms[ahead]);
                        let row = layout.sparse_row(ahead);
                        for offset in [0, 16, 32] {
                            prefetch(simd, row.columns.as_ptr().wrapping_add(offset));
                            prefetch(simd, row.values.as_ptr().wrapping_add(offset));
                        }
                    }
                    if is_cold && let Some(&ahead) = active.get(turn + 2) {
                        for &slot in layout.sparse_row(ahead).columns {
                            prefetch(simd, weights.as_ptr().wrapping_add(slot as usize));
                        }
                    }
                    V::sparse_dot(simd, row, weights)
                }
                (Through::Weights, Cells::Dense(cells)) => {
                    if let Some(&ahead) = active.get(turn + 2) {
                        prefetch(simd, &duals[ahead]);
                        prefetch(simd, &terms[ahead]);
                        for line in dense_row(*cells, layout.rows[ahead]).chunks(8).take(16) {
                            prefetch(simd, line.as_ptr());
                        }
                    }
                    narrowed.resize(cells.ncols(), 0.0);
                    for (narrow, &value) in narrowed.iter_mut().zip(dense_row(*cells, layout.rows[at])) {
                        *narrow = value as f32;
                    }
                    V::dense_dot(simd, &narrowed, weights)
                }
            };
            let (change, clearance) = running.step(&mut duals[at], &terms[at], norm.whole, dots + private_dots);
            if matches!(through, Through::Weights) && change.simd_ne(0.0).any_true() {
                // One of the two forms of the row is empty.
                change.add_sparse(row, weights);
                for (weights, &value) in weights.iter_mut().zip(&narrowed) {
                    change.add_to(weights, value);
                }
            }
            active[kept] = at;
            kept += usize::from(clearance.simd_le(reach).any_true());
        }
        active.truncate(kept);
        running.biases.write(&mut self.biases);
        let mut found = Pass { gap: 0.0, largest_move: running.largest_move.reduce_max().into() };
        for (lane, objective) in self.objectives.iter_mut().enumerate() {
            *objective += f64::from(running.gain[lane]);
            found.gap = found.gap.max(Pass::gap_of(running.gap[lane].into(), self.solver.tolerance * *objective));
        }
        found
    }
}
