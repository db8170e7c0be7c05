//! Which rows each pass of coordinate descent visits, and when to stop.

use affect_core::{Counter, Result};
use fastrand::Rng;

/// Neighbouring rows that are visited at about the same time, so that they share cache lines and pages.
const RUN: usize = 16;

/// The rows of so many random runs are shuffled together. On text that takes no more passes than a full shuffle.
///
/// Visiting a run in one go, or rows by length, is quicker for the CPU. But the bias then pins the sum of the duals of
/// each such set of rows, and it takes three times the passes.
const RUNS_MIXED: usize = 24;

/// Fewer rows than this fit in the CPU's cache in any order, and a pass over them is not worth saving.
const MANY_ROWS: usize = 2_048;

/// A pass sums each row's gap before the row's step, and so finds about this much more than it leaves.
const HINDSIGHT: f64 = 1.7;

/// Steps overshoot once a pass divides the gap by less than this.
const SLOW: f64 = 8.0;

/// They stop at this gap, to let the hyperplane settle before it is measured.
const NEAR: f64 = 3.0;

/// The stiffness of a step that overshoots. On text it saves about one pass in eight.
const OVERSHOOTING: f32 = 0.8;

/// Where long rows overlap, the duals grow by a like step in each pass, and the gap falls only as one over the passes.
/// Where they can be parted it falls far quicker. These tell the two apart on clouds of 40 to 384 columns.
const TRIAL_PASSES: usize = 3;
const CRAWLING_FALL: f64 = 4.5;

/// How the rows are stored. The ways to save time on packed rows were tuned on TF-IDF of GoEmotions.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Storage {
    Given,
    Packed,
}

/// What a pass does with each row.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    /// Takes its step, and drops it from the list if it lies further than `reach` from leaving its bound.
    ///
    /// A step may reckon with only the share `stiffness` of the row's curvature, and so overshoot (over-relaxation).
    Step { reach: f64, stiffness: f32 },
    /// Changes nothing, so that the gap is that of one hyperplane: a proof of how near it is to the optimum.
    Measure,
}

impl Mode {
    pub fn reach(self) -> f64 {
        match self {
            Self::Step { reach, .. } => reach,
            Self::Measure => f64::INFINITY,
        }
    }

    pub fn stiffness(self) -> f32 {
        match self {
            Self::Step { stiffness, .. } => stiffness,
            Self::Measure => 1.0,
        }
    }
}

/// What a pass over some rows found.
pub(super) struct Pass {
    /// The duality gap, summed over the rows as each was met, over what the tolerance allows.
    pub gap: f64,
    /// The most that a step changed its own row's decision value.
    pub largest_move: f64,
}

impl Pass {
    /// A `gap` over what is `allowed`. It is infinite where overflow or rounding has left no such ratio.
    pub fn gap_of(gap: f64, allowed: f64) -> f64 {
        match gap / allowed {
            _ if gap <= allowed && allowed <= 0.0 => 0.0,
            ratio if allowed > 0.0 && !ratio.is_nan() => ratio,
            _ => f64::INFINITY,
        }
    }
}

pub(super) struct Schedule<'a> {
    max_passes: usize,
    hopeless_gap: f64,
    /// The rows that have taken a step so far.
    visits: usize,
    random: Rng,
    counter: &'a Counter<'a>,
}

impl<'a> Schedule<'a> {
    pub fn new(max_passes: usize, seed: u64, counter: &'a Counter<'a>) -> Self {
        Self { max_passes, hopeless_gap: f64::INFINITY, visits: 0, random: Rng::with_seed(seed), counter }
    }

    /// Makes a run end after its first few passes if they crawl and leave more than `gap`.
    pub fn give_up_crawling_above(&mut self, gap: f64) {
        self.hopeless_gap = gap;
    }

    /// Runs `pass` on `count` rows in ever new orders, and says whether the hyperplane came within the tolerance.
    ///
    /// A pass's reach is the largest move of the one before it. This is LIBLINEAR's shrinking. Dropped rows return
    /// before the end, and now and then.
    pub fn run(
        &mut self,
        count: usize,
        storage: Storage,
        pass: &mut dyn FnMut(&mut Vec<usize>, Mode) -> Pass,
    ) -> Result<bool> {
        let mut active = Vec::from_iter(0..count);
        let mut mode = Mode::Step { reach: f64::INFINITY, stiffness: 1.0 };
        let mut last_whole = self.visits;
        let mut last_gap = f64::INFINITY;
        let mut first_gaps = Vec::new();
        let is_thrifty = storage == Storage::Packed && count >= MANY_ROWS;
        let mut gap_to_measure = if is_thrifty { HINDSIGHT } else { 1.0 };
        while self.visits < self.max_passes.saturating_mul(count.max(1)) {
            self.counter.poll()?;
            if is_thrifty && active.len() >= MANY_ROWS.max(count / 8) {
                self.shuffle_in_runs(&mut active, count);
            } else {
                self.random.shuffle(&mut active);
            }
            self.visits += active.len().max(1);
            let found = pass(&mut active, mode);
            if first_gaps.len() < TRIAL_PASSES {
                first_gaps.push(found.gap);
                if first_gaps.len() == TRIAL_PASSES && found.gap > self.hopeless_gap.max(first_gaps[0] / CRAWLING_FALL)
                {
                    break;
                }
            }
            let seems_solved = found.gap <= gap_to_measure;
            if seems_solved || self.visits - last_whole > 10 * count {
                active.clear();
                active.extend(0..count);
                last_whole = self.visits;
            }
            if seems_solved {
                if pass(&mut active, Mode::Measure).gap <= 1.0 {
                    return Ok(true);
                }
                gap_to_measure = 1.0;
            }
            let overshoots = is_thrifty && SLOW * found.gap > last_gap && found.gap > NEAR;
            mode = Mode::Step { reach: found.largest_move, stiffness: if overshoots { OVERSHOOTING } else { 1.0 } };
            last_gap = found.gap;
        }
        Ok(false)
    }

    /// Shuffles `active`, which holds some of `count` rows, and keeps neighbours near each other.
    fn shuffle_in_runs(&mut self, active: &mut Vec<usize>, count: usize) {
        let mut is_active = vec![false; count];
        for &row in &*active {
            is_active[row] = true;
        }
        active.resize(count, 0);
        let mut kept = 0;
        for (row, is_active) in is_active.into_iter().enumerate() {
            active[kept] = row;
            kept += usize::from(is_active);
        }
        active.truncate(kept);
        self.random.shuffle(active.as_rchunks_mut::<RUN>().1);
        for rows in active.rchunks_mut(RUNS_MIXED * RUN) {
            self.random.shuffle(rows);
        }
    }
}
