//! Which rows each pass of coordinate descent visits, and when to stop.

use affect_core::Result;
use fastrand::Rng;

use crate::problem::Tally;

/// What a pass over some rows found.
pub(super) struct Pass {
    /// Whether the duality gap, summed over the rows as each was met, was within the tolerance.
    pub within_tolerance: bool,
    /// The most that a step changed its own row's decision value.
    pub largest_move: f64,
}

pub(super) struct Schedule<'a> {
    max_passes: usize,
    random: Rng,
    tally: &'a Tally<'a>,
}

impl<'a> Schedule<'a> {
    pub fn new(max_passes: usize, seed: u64, tally: &'a Tally<'a>) -> Self {
        Self { max_passes, random: Rng::with_seed(seed), tally }
    }

    /// Runs `pass` on `rows` in ever new orders, and says whether a pass over all of them met the tolerance.
    ///
    /// A pass is handed the reach of the one before it, and drops from the list each row that lies further than that
    /// from leaving its bound. This is LIBLINEAR's shrinking. Dropped rows return before the end, and now and then.
    pub fn run(mut self, rows: &[usize], pass: &mut dyn FnMut(&mut Vec<usize>, f64) -> Pass) -> Result<bool> {
        let (mut active, mut reach) = (rows.to_vec(), f64::INFINITY);
        let (mut visits, mut last_whole) = (0, 0);
        while visits < self.max_passes.saturating_mul(rows.len().max(1)) {
            self.tally.poll()?;
            self.random.shuffle(&mut active);
            let whole = active.len() == rows.len();
            if whole {
                last_whole = visits;
            }
            visits += active.len().max(1);
            let found = pass(&mut active, reach);
            if found.within_tolerance && whole {
                return Ok(true);
            }
            reach = found.largest_move;
            // A pass that skips only a few rows saves little, and cannot be the last.
            let few_dropped = active.len() > rows.len() - rows.len() / 8;
            if found.within_tolerance || (whole && few_dropped) || visits - last_whole > 10 * rows.len() {
                rows.clone_into(&mut active);
            }
        }
        Ok(false)
    }
}
