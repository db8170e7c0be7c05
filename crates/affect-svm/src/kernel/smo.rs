//! The steps of sequential minimal optimisation, each of which is two SIMD passes over the variables.
//!
//! With the dual variables β carrying their rows' signs, the problem is to maximise Σ target·β − ½·β'Kβ, where the
//! β sum to 0 and each lies between 0 and target · cost. A step raises one β and lowers another by as much.

use fearless_simd::prelude::*;

use super::cache::KernelRows;
use super::table::BLOCK;

/// The curvature that stands in where two points coincide.
const MIN_CURVATURE: f32 = 1e-12;

/// One dual variable.
#[derive(Clone, Copy)]
pub(super) struct Variable {
    pub dual: f64,
    /// Target times cost. The variable lies between 0 and this.
    pub limit: f64,
    /// The target less the decision value without its bias: the slope of the objective.
    pub residual: f64,
    /// The kernel of the point with itself.
    pub diagonal: f32,
}

impl Variable {
    pub fn can_rise(&self) -> bool {
        self.dual < self.limit.max(0.0)
    }

    pub fn can_fall(&self) -> bool {
        self.dual > self.limit.min(0.0)
    }
}

/// How a run of steps ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    /// No variable that can rise has a residual higher, by the tolerance, than one that can fall.
    Optimal,
    /// There is more to do.
    Unfinished,
    /// Rounding allows no further step.
    Stalled,
}

/// The variables of a problem, field by field, padded to whole blocks with variables that cannot move.
pub(super) struct Smo {
    duals: Vec<f64>,
    limits: Vec<f64>,
    residuals: Vec<f64>,
    diagonal: Vec<f32>,
    /// 0 for a variable that can rise, and otherwise infinite: subtracting it rules the variable out.
    rise_barriers: Vec<f32>,
    /// The same for falling, to be added.
    fall_barriers: Vec<f32>,
    /// Each residual plus its fall barrier, as the first pass leaves it for the second.
    falling: Vec<f32>,
}

impl Smo {
    pub fn new(variables: &[Variable]) -> Self {
        let padded = variables.len().next_multiple_of(BLOCK);
        let mut smo = Self {
            duals: vec![0.0; variables.len()],
            limits: variables.iter().map(|variable| variable.limit).collect(),
            residuals: vec![0.0; padded],
            diagonal: vec![0.0; padded],
            rise_barriers: vec![f32::INFINITY; padded],
            fall_barriers: vec![f32::INFINITY; padded],
            falling: vec![0.0; padded],
        };
        for (index, variable) in variables.iter().enumerate() {
            (smo.residuals[index], smo.diagonal[index]) = (variable.residual, variable.diagonal);
            smo.set_dual(index, variable.dual);
        }
        smo
    }

    pub fn variable(&self, index: usize) -> Variable {
        let (dual, limit) = (self.duals[index], self.limits[index]);
        Variable { dual, limit, residual: self.residuals[index], diagonal: self.diagonal[index] }
    }

    pub fn variables(&self) -> impl Iterator<Item = Variable> + Clone {
        (0..self.duals.len()).map(|index| self.variable(index))
    }

    /// Moves one variable, whose kernel row is `row`, and updates every residual.
    #[inline(always)]
    pub fn move_to(&mut self, index: usize, dual: f64, row: &[f32]) {
        let change = dual - self.duals[index];
        self.set_dual(index, dual);
        for (residual, &kernel) in self.residuals.iter_mut().zip(row) {
            *residual -= change * f64::from(kernel);
        }
    }

    /// Takes up to `steps` steps.
    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S, rows: &KernelRows<'_>, tolerance: f32, steps: usize) -> Outcome {
        let unmoved = vec![0.0; self.residuals.len()];
        let (mut rising, mut highest, mut lowest) = self.update(simd, 0.0, &unmoved, &unmoved);
        for _ in 0..steps {
            if highest - lowest < tolerance {
                return Outcome::Optimal;
            }
            // The variables that are furthest from optimal are the likeliest to move next.
            let risers = self.residuals.iter().zip(&self.rise_barriers);
            let mut risers = risers.map(|(&residual, barrier)| residual as f32 - barrier - lowest).enumerate();
            let rising_row = rows.row(rising, &mut risers);
            let Some(falling) = self.partner(simd, rising, highest, &rising_row) else { return Outcome::Stalled };
            let step = self.step(rising, falling, rising_row[falling]);
            let falling_row =
                rows.row(falling, &mut self.falling.iter().map(|residual| highest - residual).enumerate());
            (rising, highest, lowest) = self.update(simd, step, &rising_row, &falling_row);
        }
        Outcome::Unfinished
    }

    /// Applies a step to the residuals. Returns the variable that gains most by rising, its residual, and the lowest
    /// residual of those that can fall.
    #[inline(always)]
    fn update<S: Simd>(&mut self, simd: S, step: f64, rising_row: &[f32], falling_row: &[f32]) -> (usize, f32, f32) {
        let lanes = S::f32s::LEN;
        let kernels = rising_row.chunks_exact(lanes).zip(falling_row.chunks_exact(lanes));
        let barriers = self.rise_barriers.chunks_exact(lanes).zip(self.fall_barriers.chunks_exact(lanes));
        let outputs = self.residuals.chunks_exact_mut(lanes).zip(self.falling.chunks_exact_mut(lanes));
        let mut best = Best::new(simd);
        let mut lowest = S::f32s::splat(simd, f32::INFINITY);
        for (((rising_row, falling_row), (rise_barriers, fall_barriers)), (residuals, falling)) in
            kernels.zip(barriers).zip(outputs)
        {
            let (low, high) = (load(simd, falling_row) - load(simd, rising_row)).widen();
            let (low_residuals, high_residuals) = residuals.split_at_mut(lanes / 2);
            let low = low.mul_add(step, S::f64s::from_slice(simd, low_residuals));
            let high = high.mul_add(step, S::f64s::from_slice(simd, high_residuals));
            low.store_slice(low_residuals);
            high.store_slice(high_residuals);
            let residual = low.narrow(high);
            best.offer(residual - load(simd, rise_barriers));
            let candidate = residual + load(simd, fall_barriers);
            candidate.store_slice(falling);
            lowest = lowest.min(candidate);
        }
        let (rising, highest) = best.winner();
        (rising, highest, lowest.reduce_min())
    }

    /// The variable to lower so that the objective gains most, to second order: (difference of residuals)² / curvature.
    #[inline(always)]
    fn partner<S: Simd>(&self, simd: S, rising: usize, highest: f32, rising_row: &[f32]) -> Option<usize> {
        let mut best = Best::new(simd);
        let lanes = S::f32s::LEN;
        let chunks =
            self.falling.chunks_exact(lanes).zip(self.diagonal.chunks_exact(lanes)).zip(rising_row.chunks_exact(lanes));
        for ((residuals, diagonal), kernels) in chunks {
            let difference = (S::f32s::splat(simd, highest) - load(simd, residuals)).max(0.0);
            let curvature = load(simd, kernels).mul_add(-2.0, load(simd, diagonal) + self.diagonal[rising]);
            best.offer(difference * difference / curvature.max(MIN_CURVATURE));
        }
        let (falling, gain) = best.winner();
        (gain > 0.0 && falling < self.duals.len()).then_some(falling)
    }

    /// Moves a pair of variables to their optimum, and returns how far.
    fn step(&mut self, rising: usize, falling: usize, kernel: f32) -> f64 {
        let (up, down) = (self.variable(rising), self.variable(falling));
        let curvature = f64::from(up.diagonal) + f64::from(down.diagonal) - 2.0 * f64::from(kernel);
        let (ceiling, floor) = (up.limit.max(0.0), down.limit.min(0.0));
        let free_step = (up.residual - down.residual) / curvature.max(MIN_CURVATURE.into());
        let step = free_step.min(ceiling - up.dual).min(down.dual - floor);
        // A variable that reaches its bound must land on it exactly.
        self.set_dual(rising, if step == ceiling - up.dual { ceiling } else { up.dual + step });
        self.set_dual(falling, if step == down.dual - floor { floor } else { down.dual - step });
        step
    }

    fn set_dual(&mut self, index: usize, dual: f64) {
        self.duals[index] = dual;
        let barrier = |open| if open { 0.0 } else { f32::INFINITY };
        self.rise_barriers[index] = barrier(self.variable(index).can_rise());
        self.fall_barriers[index] = barrier(self.variable(index).can_fall());
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, values: &[f32]) -> S::f32s {
    S::f32s::from_slice(simd, values)
}

/// The highest of a sequence of values, which come a SIMD vector at a time, and its position.
struct Best<S: Simd> {
    values: S::f32s,
    chunks: S::i32s,
    next_chunk: S::i32s,
}

impl<S: Simd> Best<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let zero = S::i32s::splat(simd, 0);
        Self { values: S::f32s::splat(simd, f32::NEG_INFINITY), chunks: zero, next_chunk: zero }
    }

    #[inline(always)]
    fn offer(&mut self, values: S::f32s) {
        self.chunks = values.simd_gt(self.values).select(self.next_chunk, self.chunks);
        self.values = self.values.max(values);
        self.next_chunk += 1;
    }

    #[inline(always)]
    fn winner(&self) -> (usize, f32) {
        let highest = self.values.reduce_max();
        let lane = self.values.simd_eq(highest).to_bitmask().trailing_zeros() as usize % S::f32s::LEN;
        (self.chunks[lane] as usize * S::f32s::LEN + lane, highest)
    }
}
