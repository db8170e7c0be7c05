//! [`Objective::step`](super::objective::Objective::step) in every lane of a vector, in single precision.

use fearless_simd::prelude::*;

use super::objective::{Loss, Task};
use super::schedule::Mode;
use super::solver::Solver;
use super::vectors::Vector;

/// A row's term in each problem. A lane of cost 0 is idle.
#[derive(Clone, Copy)]
pub(super) struct Terms<const N: usize> {
    pub targets: [f32; N],
    pub costs: [f32; N],
}

/// What a pass keeps in registers: its settings, the biases, and its sums.
pub(super) struct Running<V> {
    task: Task,
    loss: Loss,
    epsilon: f32,
    /// What the bias's column holds: 1, or 0 for no bias.
    constant: f32,
    is_measuring: bool,
    /// The share of a row's curvature that its step reckons with.
    stiffness: f32,
    pub biases: V,
    pub gain: V,
    pub gap: V,
    pub largest_move: V,
}

impl<V> Running<V> {
    #[inline(always)]
    pub fn new<S: Simd>(solver: &Solver, mode: Mode, biases: V) -> Self
    where
        V: Vector<S>,
    {
        let zero = V::splat(biases.token(), 0.0);
        Self {
            task: solver.objective.task,
            loss: solver.objective.loss,
            epsilon: solver.objective.epsilon() as f32,
            constant: solver.bias.into(),
            is_measuring: mode == Mode::Measure,
            stiffness: mode.stiffness(),
            biases,
            gain: zero,
            gap: zero,
            largest_move: zero,
        }
    }

    /// Optimises a row's `duals`, given its squared length and its `dots` with the weights, both without the bias.
    ///
    /// Returns their changes and clearances.
    #[inline(always)]
    pub fn step<S: Simd, const N: usize>(
        &mut self,
        duals: &mut [f32; N],
        terms: &Terms<N>,
        norm: f32,
        dots: V,
    ) -> (V, V)
    where
        V: Vector<S>,
    {
        let simd = dots.token();
        let zero = V::splat(simd, 0.0);
        let infinity = V::splat(simd, f32::INFINITY);
        let dual = V::read(simd, duals);
        let target = V::read(simd, &terms.targets);
        let cost = V::read(simd, &terms.costs);
        let epsilon = self.epsilon;
        let norm = norm + self.constant;
        let curvature = norm * self.stiffness;
        let busy = cost.simd_gt(zero);
        let residual = target - self.biases - dots;
        let pull = dual.mul_add(curvature, residual);
        let (side, excess) = match self.task {
            Task::Classification => (target, target * residual),
            Task::Regression { .. } => (V::splat(simd, 1.0).copysign(pull), residual.abs() - epsilon),
        };
        let slack = excess.max(zero);
        let (ridge, bound, loss) = match self.loss {
            Loss::SquaredHinge => {
                (busy.select(V::splat(simd, 0.5) / cost, zero), busy.select(infinity, zero), slack * slack)
            }
            Loss::Hinge => (zero, cost, slack),
        };
        let old_penalty = dual.abs() * (ridge * 0.5).mul_add(dual.abs(), epsilon);
        self.gap += cost * loss + old_penalty - dual * residual;
        if self.is_measuring {
            return (zero, zero);
        }

        let rate = V::splat(simd, 1.0) / (ridge + curvature).max(f32::MIN_POSITIVE);
        let size = (side.mul_sub(pull, epsilon).max(zero) * rate).min(bound);
        let change = side * size - dual;
        (side * size).write(duals);
        self.biases = change.mul_add(self.constant, self.biases);
        let new_penalty = size * (ridge * 0.5).mul_add(size, epsilon);
        self.gain += change * (residual - change * (0.5 * norm)) + old_penalty - new_penalty;
        self.largest_move = self.largest_move.max(change.abs() * norm);
        let clearance = size.simd_eq(zero).select(-excess, size.simd_eq(bound).select(excess, zero));
        (change, busy.select(change.simd_eq(zero).select(clearance, zero), infinity))
    }
}
