//! [`Thin`] where neither side has a factor of more than one row, in registers. Seven pairs in eight are such.

use fearless_simd::prelude::*;

use super::real::{Lanes, Real, Vector, ln, splat};
use super::sweep::{Kernel, Scale, Scratch, Sweep};
use super::thin::Thin;
use crate::screen::Shortlist;

/// Runs `sweep` with [`RankOne`] where the ranks of `thin` allow, and otherwise with `thin` itself.
pub(super) fn run<T: Real>(
    thin: Thin<'_, T>,
    sweep: &Sweep<'_, T>,
    shortlist: &mut Shortlist,
    scratch: &mut Scratch<T>,
) -> usize {
    match (thin.woodbury, thin.probes, thin.rank) {
        (true, 0, 0) => sweep.run(&RankOne::<T, false, false>(thin), shortlist, scratch),
        (true, 1, 0) => sweep.run(&RankOne::<T, true, false>(thin), shortlist, scratch),
        (true, 1, 1) => sweep.run(&RankOne::<T, true, true>(thin), shortlist, scratch),
        _ => sweep.run(&thin, shortlist, scratch),
    }
}

/// `OURS` says whether the owner has a row w, and `THEIRS` whether the members have a row f.
#[derive(Clone, Copy)]
struct RankOne<'a, T, const OURS: bool, const THEIRS: bool>(Thin<'a, T>);

/// Running dot products.
#[derive(Clone, Copy)]
struct Products<V> {
    gap_gap: V,
    gap_w: V,
    gap_f: V,
    f_w: V,
}

impl<T: Real, const OURS: bool, const THEIRS: bool> RankOne<'_, T, OURS, THEIRS> {
    #[inline(always)]
    fn add<S: Simd>(sums: &mut Products<Vector<T, S>>, gap: Vector<T, S>, f: Vector<T, S>, w: T) {
        sums.gap_gap = gap.mul_add(gap, sums.gap_gap);
        sums.gap_w = gap.mul_add(w, sums.gap_w);
        sums.gap_f = gap.mul_add(f, sums.gap_f);
        sums.f_w = f.mul_add(w, sums.f_w);
    }

    /// Where there is no w or no f, a mean stands in. Those products go unused, so the compiler drops them.
    #[inline(always)]
    fn products<S: Simd>(&self, simd: S, mean: &[Lanes<T>], f: &[Lanes<T>]) -> Products<Vector<T, S>> {
        let (width, zero) = (mean.len(), splat(simd, T::of(0.0)));
        let (own_mean, w) = (&self.0.mean[..width], if OURS { &self.0.w[..width] } else { &self.0.mean[..width] });
        let f = if THEIRS { &f[..width] } else { mean };
        let [mut even, mut odd] = [Products { gap_gap: zero, gap_w: zero, gap_f: zero, f_w: zero }; 2];

        // Two sets of sums keep the multipliers busy, unless one set is already enough.
        let theirs = mean.as_chunks::<2>().0.iter().zip(f.as_chunks::<2>().0);
        for ((mean, f), (own_mean, w)) in theirs.zip(own_mean.as_chunks::<2>().0.iter().zip(w.as_chunks::<2>().0)) {
            Self::add(&mut even, mean[0].load(simd) - own_mean[0], f[0].load(simd), w[0]);
            let sums = if THEIRS { &mut even } else { &mut odd };
            Self::add(sums, mean[1].load(simd) - own_mean[1], f[1].load(simd), w[1]);
        }
        if width % 2 == 1 {
            let last = width - 1;
            Self::add(&mut even, mean[last].load(simd) - own_mean[last], f[last].load(simd), w[last]);
        }
        if THEIRS {
            even
        } else {
            Products { gap_gap: even.gap_gap + odd.gap_gap, gap_w: even.gap_w + odd.gap_w, ..even }
        }
    }
}

impl<T: Real, const OURS: bool, const THEIRS: bool> Kernel<T> for RankOne<'_, T, OURS, THEIRS> {
    fn scratch(&self) -> usize {
        0
    }

    fn work(&self) -> usize {
        self.0.work()
    }

    fn scale(&self) -> Scale {
        self.0.scale()
    }

    #[inline(always)]
    fn measure<S: Simd>(&self, simd: S, block: &[Lanes<T>], _: &mut [Lanes<T>]) -> Vector<T, S> {
        let Thin { own_share, ridges: [f_ridge, gap_ridge], .. } = self.0;
        let (mean, rest) = block[1..].split_at(self.0.mean.len());
        let Products { gap_gap, gap_w, gap_f, f_w } = self.products(simd, mean, rest);

        let (mut gap_pivot, mut determinant) = (gap_gap.mul_add(own_share, gap_ridge.lowered), splat(simd, T::of(1.0)));
        if OURS {
            gap_pivot -= gap_w * gap_w;
        }
        if THEIRS {
            let (mut f_pivot, mut cross) = (rest[mean.len()].load(simd).mul_add(own_share, f_ridge.lowered), gap_f);
            if OURS {
                f_pivot -= f_w * f_w;
                cross -= f_w * gap_w;
            }
            gap_pivot = f_pivot.simd_gt(f_ridge.floor).select(gap_pivot - cross / f_pivot * cross, gap_pivot);
            determinant = (f_pivot * f_ridge.inverse).max(T::of(1.0));
        }
        determinant *= (gap_pivot * gap_ridge.inverse).max(T::of(1.0));
        if THEIRS {
            ln::<T, S>(simd, determinant).mul_add(self.0.slope, self.0.intercept) - block[0].load(simd)
        } else {
            determinant
        }
    }
}
