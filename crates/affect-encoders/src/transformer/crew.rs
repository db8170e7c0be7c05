//! Shares the rows of one batch among threads, so that a lone sentence or utterance gains from them too.

use rayon::prelude::*;

use crate::kernels::{HeadScratch, TILE_ROWS};

/// The rows that go through a step together: enough to repay fetching its weights, few enough to stay in the cache.
const BLOCK_ROWS: usize = 96;

/// The rows that repay a third thread, and each further one. Every thread reads all the weights.
const ROWS_A_THREAD: usize = 24;

/// What one thread needs for a block of rows.
#[derive(Default)]
pub(crate) struct Scratch {
    pub(super) normalised: Vec<f32>,
    /// What a half of a layer makes before its last product.
    pub(super) inner: Vec<f32>,
    pub(super) head: HeadScratch,
}

/// The threads that work on a batch, by their scratch memory.
pub(crate) struct Crew(Vec<Scratch>);

impl Crew {
    /// A fair share of the threads for one of some `batches`. A caller that has other work queued keeps them busy itself.
    pub(crate) fn size(batches: usize) -> usize {
        match rayon_core::current_thread_has_pending_tasks() {
            Some(true) => 1,
            _ => (rayon::current_num_threads() / batches.max(1)).max(1),
        }
    }

    pub(crate) fn new(size: usize) -> Self {
        Self((0..size).map(|_| Scratch::default()).collect())
    }

    /// Calls `work` on blocks of the `rows` of this `width`, with the number of each one's first row.
    pub(crate) fn share(
        &mut self,
        rows: &mut [f32],
        width: usize,
        work: impl Fn(usize, &mut [f32], &mut Scratch) + Sync,
    ) {
        let count = rows.len() / width;
        let share = count.div_ceil(self.0.len().min((count / ROWS_A_THREAD).max(2))).max(TILE_ROWS).next_multiple_of(2);
        let block = share.div_ceil(share.div_ceil(BLOCK_ROWS)).next_multiple_of(TILE_ROWS);
        let run = |(member, (rows, scratch)): (usize, (&mut [f32], &mut Scratch))| {
            for (index, rows) in rows.chunks_mut(block * width).enumerate() {
                work(member * share + index * block, rows, scratch);
            }
        };
        if count <= share {
            run((0, (rows, &mut self.0[0])));
        } else {
            rows.par_chunks_mut(share * width).zip(&mut self.0).enumerate().for_each(run);
        }
    }
}

/// The first `length` values of `scratch`, which only grows, so that it is seldom cleared.
pub(super) fn at_least(scratch: &mut Vec<f32>, length: usize) -> &mut [f32] {
    scratch.resize(length.max(scratch.len()), 0.0);
    &mut scratch[..length]
}
