//! Running a kernel over the blocks of a pool.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::pool::Pool;
use super::real::{Lanes, Real, Vector, splat};
use crate::screen::Shortlist;

/// The least work that is worth handing to another thread, in vector multiplications: a few microseconds.
const SHARE: usize = 4_000;

/// How many blocks get their bounds before any is offered. Their least bounds then rule out nearly all the rest.
const STRIP: usize = 128;

/// Memory that one sweep leaves to the next.
pub(super) type Scratch<T> = Vec<Lanes<T>>;

/// One owner, made ready to meet the members of one pool.
pub(super) trait Kernel<T: Real>: Copy + Sync {
    /// How many vectors of scratch [`measure`](Self::measure) needs.
    fn scratch(&self) -> usize;

    /// Roughly how many vector multiplications a block takes.
    fn work(&self) -> usize;

    /// What [`measure`](Self::measure) gives. By default that is the bound itself.
    fn scale(&self) -> Scale {
        Scale::Cost
    }

    /// For each member of a block, a lower bound on the cost of merging it with the owner, on the kernel's scale.
    fn measure<S: Simd>(&self, simd: S, block: &[Lanes<T>], scratch: &mut [Lanes<T>]) -> Vector<T, S>;
}

/// How a kernel's measure gives its bound.
#[derive(Clone, Copy)]
pub(super) enum Scale {
    Cost,
    Logarithm { slope: f64, intercept: f64 },
}

impl Scale {
    #[inline(always)]
    fn bound(self, measure: f64) -> f64 {
        match self {
            Self::Cost => measure,
            Self::Logarithm { slope, intercept } => slope * measure.ln() + intercept,
        }
    }

    /// No measure above this has a bound of `limit` or less, however that is rounded.
    fn reach(self, limit: f64) -> f64 {
        match self {
            Self::Cost => limit,
            Self::Logarithm { slope, intercept } => {
                let rounding = 16.0 * f64::EPSILON * (limit.abs() + intercept.abs() + slope);
                ((limit - intercept + rounding) / slope).exp()
            }
        }
    }
}

/// The members of a pool that are older than an owner.
pub(super) struct Sweep<'a, T: Real> {
    pub(super) level: Level,
    pub(super) pool: &'a Pool<T>,
    pub(super) owner: usize,
}

/// Hands out blocks to whichever thread is free, so that one that wakes late holds up no other.
struct Strips {
    next: AtomicUsize,
    blocks: usize,
    threads: usize,
    shortest: usize,
}

impl Strips {
    /// Long strips stream best from memory, and short ones at the end let the threads finish together.
    fn take(&self) -> Option<Range<usize>> {
        let left = self.blocks.saturating_sub(self.next.load(Ordering::Relaxed));
        let length = (left / (2 * self.threads)).clamp(self.shortest, STRIP);
        let start = self.next.fetch_add(length, Ordering::Relaxed);
        (start < self.blocks).then(|| start..self.blocks.min(start + length))
    }
}

impl<T: Real> Sweep<'_, T> {
    /// Offers `shortlist` their bounds, and returns how many pairs that took.
    pub(super) fn run(&self, kernel: &impl Kernel<T>, shortlist: &mut Shortlist, scratch: &mut Scratch<T>) -> usize {
        let blocks = self.pool.block_count();
        let share = SHARE.div_ceil(kernel.work());
        let threads = (blocks / share).clamp(1, rayon::current_num_threads());
        let shortest = if threads == 1 { STRIP } else { STRIP.min(share.div_ceil(2)) };
        let strips = Strips { next: AtomicUsize::new(0), blocks, threads, shortest };
        self.share(kernel, &strips, threads, shortlist, scratch)
    }

    fn share(
        &self,
        kernel: &impl Kernel<T>,
        strips: &Strips,
        threads: usize,
        shortlist: &mut Shortlist,
        scratch: &mut Scratch<T>,
    ) -> usize {
        if threads == 1 {
            let needed = kernel.scratch() + STRIP.min(strips.blocks);
            scratch.resize(scratch.len().max(needed), Lanes::default());
            return dispatch!(self.level, simd => self.sweep(simd, kernel, strips, shortlist, scratch));
        }
        let mut other = Shortlist::new(shortlist.page());
        let pairs = rayon::join(
            || self.share(kernel, strips, threads / 2, shortlist, scratch),
            || self.share(kernel, strips, threads.div_ceil(2), &mut other, &mut Scratch::new()),
        );
        shortlist.absorb(&other);
        pairs.0 + pairs.1
    }

    #[inline(always)]
    fn sweep<S: Simd>(
        &self,
        simd: S,
        kernel: &impl Kernel<T>,
        strips: &Strips,
        shortlist: &mut Shortlist,
        scratch: &mut [Lanes<T>],
    ) -> usize {
        // The compiler can see that writing to the scratch leaves a copy as it is.
        let kernel = *kernel;
        let scale = kernel.scale();
        let owner = T::of(self.owner as f64);
        let infinity = splat(simd, T::of(f64::INFINITY));
        let (scratch, strip) = scratch.split_at_mut(kernel.scratch());
        let mut least = infinity;
        let mut pairs = 0;
        while let Some(range) = strips.take() {
            // No branch in this pass depends on a measure.
            let strip = &mut strip[..range.len()];
            for (block, slot) in self.pool.blocks(range.clone()).zip(&mut *strip) {
                let older = block[0].load(simd).simd_lt(owner);
                let mut measures = infinity;
                if older.any_true() {
                    measures = older.select(kernel.measure(simd, &block[1..], scratch), infinity);
                    least = least.min(measures);
                    pairs += T::LANES;
                }
                slot.store(measures);
            }

            let count = T::LANES.min(shortlist.page().length.into());
            shortlist.cap(scale.bound(covering::<T, S>(simd, least, count).into()));
            self.offer(simd, strip, range.start, scale, shortlist);
        }
        pairs
    }

    /// Offers `shortlist` what it may take of the measures in `strip`, which starts at block `first`.
    #[inline(always)]
    fn offer<S: Simd>(&self, simd: S, strip: &[Lanes<T>], first: usize, scale: Scale, shortlist: &mut Shortlist) {
        // Infinity marks the lanes that hold no older member, and no measure comes near this.
        let limit = T::of(scale.reach(shortlist.limit()).min(f32::MAX.into()));

        // Where the few hits lie cannot be predicted, so neither loop branches on that.
        let mut hits = [(0_u16, 0_u16); STRIP];
        let mut count = 0;
        for (block, measures) in (0..).zip(strip) {
            let lanes = measures.load(simd).simd_le(limit).to_bitmask() as u16;
            hits[count] = (block, lanes);
            count += usize::from(lanes != 0);
        }
        let mut next = 0;
        while let Some((block, lanes)) = hits[..count].get_mut(next) {
            let block = usize::from(*block);
            let lane = lanes.trailing_zeros() as usize;
            *lanes &= *lanes - 1;
            next += usize::from(*lanes == 0);
            shortlist.offer(scale.bound(strip[block].get(lane)), self.pool.id(first + block, lane));
        }
    }
}

/// The least of `values` that `count` of them do not exceed; infinity if there are too few.
#[inline(always)]
fn covering<T: Real, S: Simd>(simd: S, values: Vector<T, S>, count: usize) -> T {
    let [zero, one, infinity] = [0.0, 1.0, f64::INFINITY].map(T::of);
    let mut ranks = splat(simd, zero);
    for value in values.to_array().as_ref() {
        ranks += values.simd_ge(*value).select(splat(simd, one), splat(simd, zero));
    }
    ranks.simd_ge(T::of(count as f64)).select(values, splat(simd, infinity)).reduce_min()
}
