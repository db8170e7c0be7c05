//! Members of one size whose scatter has a short factor, as most have for most of the run.
//!
//! With V = [Fy; √c·δ] and N = (I + Sx/λ)⁻¹, the matrix determinant lemma gives
//! ln|I + Sz/λ| = ln|I + Sx/λ| + ln|I + VNV'/λ|. N is found once for the pool, and the last matrix is small.

use fearless_simd::prelude::*;

use super::elimination::Elimination;
use super::margins::{gap_slack, log_slack, raised};
use super::member::Member;
use super::real::{Lanes, Real, Vector, convert, splat};
use super::sweep::{Kernel, Scale};
use crate::glr::Glr;
use crate::scatter::Inverse;
use crate::triangle::{self, dot};

/// How many rows of W share a pass over a row of V.
const TILE: usize = 4;

/// A member's fields are half its score, its mean, the rows of its factor, and their products with each other.
#[derive(Clone, Copy)]
pub(super) struct Thin<'a, T> {
    pub(super) mean: &'a [T],
    /// The W of the owner's [`Inverse`].
    pub(super) w: &'a [T],
    /// The rows of W.
    pub(super) probes: usize,
    /// Whether N is I − W'W rather than W'W.
    pub(super) woodbury: bool,
    pub(super) rank: usize,
    /// What the diagonal of VV' counts for, less the margin.
    pub(super) own_share: T,
    /// For the rows of Fy, and for δ, whose factor √c is moved into its ridge.
    pub(super) ridges: [Ridge<T>; 2],
    pub(super) slope: T,
    pub(super) intercept: T,
}

/// What is added to one cell of the diagonal, and so the least that its pivot can be.
#[derive(Clone, Copy)]
pub(super) struct Ridge<T> {
    pub(super) floor: T,
    pub(super) inverse: T,
    /// The floor less the margin.
    pub(super) lowered: T,
}

impl<'a, T: Real> Thin<'a, T> {
    /// For members of this `size` and `rank`. The owner's vectors go into `store`.
    pub(super) fn new(glr: Glr, owner: Member<'_>, size: usize, rank: usize, store: &'a mut Vec<T>) -> Self {
        let cluster = owner.cluster;
        let width = cluster.width();
        let order = (rank + 1) as f64;
        let union = cluster.size + size;
        let lambda = glr.lambda(union);
        let (inverse, log_determinant) = owner.factoring().invert(lambda);
        let (Inverse::Woodbury(w) | Inverse::Whitening(w)) = &inverse else {
            unreachable!("diagonal clusters have a pool of their own")
        };
        let woodbury = matches!(inverse, Inverse::Woodbury(_));
        let probes = w.len() / width;

        // Counts the roundings in a cell of VNV', relative to the lengths of its two rows of V. `reach` bounds √‖N‖.
        let norm = dot(w, w).sqrt();
        let reach = if woodbury { 1.0 } else { norm.min(1.0) };
        let roundings = reach * ((width + 4) as f64 * (reach + 2.0 * norm) + (probes as f64 + order + 12.0) * reach);
        let ridge = |floor: f64, slack: f64| Ridge {
            floor: T::of(floor),
            inverse: T::of(floor.recip()),
            lowered: T::of(floor * (1.0 - order * (probes as f64 + order + 12.0) * T::ROUNDING) - slack),
        };
        let between = (cluster.size * size) as f64 / union as f64;

        // Without scatter, a member's score follows from its size.
        let scores = owner.score() + if rank == 0 { glr.score_given(size, width, 0.0) } else { 0.0 };

        let (mean, w) = convert(store, &cluster.mean, w);
        Self {
            mean,
            w,
            probes,
            woodbury,
            rank,
            own_share: T::of(f64::from(woodbury) - order * roundings * T::ROUNDING),
            ridges: [ridge(lambda, 0.0), ridge(lambda / between, gap_slack::<T>(&cluster.mean))],
            slope: T::of(glr.mass(union) / 2.0 * (1.0 - log_slack::<T>(rank + 1))),
            intercept: T::of(-raised::<T>((scores - glr.score_given(union, width, log_determinant)) / 2.0)),
        }
    }

    /// Fills `products` with those of `v` with each row of W, and returns its product with δ.
    #[inline(always)]
    fn project<S: Simd>(&self, simd: S, v: &[Lanes<T>], gap: &[Lanes<T>], products: &mut [Lanes<T>]) -> Vector<T, S> {
        let width = v.len();
        let odd = self.probes % TILE;
        for tile in 0..self.probes / TILE {
            let first = odd + tile * TILE;
            // A whitening is triangular, so its rows end early.
            let v = if self.woodbury { v } else { &v[..first + TILE] };
            project::<T, S, TILE>(simd, v, gap, &self.w[first * width..], width, &mut products[first..]);
        }
        match odd {
            0 => project::<T, S, 0>(simd, v, gap, self.w, width, products),
            1 => project::<T, S, 1>(simd, v, gap, self.w, width, products),
            2 => project::<T, S, 2>(simd, v, gap, self.w, width, products),
            _ => project::<T, S, 3>(simd, v, gap, self.w, width, products),
        }
    }

    /// Turns row `index` of VV' into that of λI + VNV' less the margin. `projected` is VW' as far as that row.
    #[inline(always)]
    fn weigh<S: Simd>(&self, simd: S, row: &mut [Lanes<T>], index: usize, projected: &[Lanes<T>]) {
        let ridge = self.ridges[usize::from(index == self.rank)].lowered;
        let pivot = row[index].load(simd).mul_add(self.own_share, ridge);
        if !self.woodbury {
            row.fill(Lanes::default());
        }
        row[index].store(pivot);

        let sign = T::of(if self.woodbury { -1.0 } else { 1.0 });
        let own = &projected[index * self.probes..][..self.probes];
        let mut others = projected;
        for cell in row {
            let other;
            (other, others) = others.split_at(self.probes);
            let mut along = splat(simd, T::of(0.0));
            for (a, b) in own.iter().zip(other) {
                along = a.load(simd).mul_add(b.load(simd), along);
            }
            cell.store(along.mul_add(sign, cell.load(simd)));
        }
    }
}

impl<T: Real> Kernel<T> for Thin<'_, T> {
    fn scratch(&self) -> usize {
        self.mean.len() + (self.rank + 1) * self.probes + triangle::cells(self.rank + 1)
    }

    fn work(&self) -> usize {
        (self.probes + 2) * (self.rank + 1) * self.mean.len()
    }

    /// Members without scatter all have the same score, so their determinants rank them. That saves the logarithms.
    fn scale(&self) -> Scale {
        if self.rank == 0 {
            Scale::Logarithm { slope: self.slope.into(), intercept: self.intercept.into() }
        } else {
            Scale::Cost
        }
    }

    #[inline(always)]
    fn measure<S: Simd>(&self, simd: S, block: &[Lanes<T>], scratch: &mut [Lanes<T>]) -> Vector<T, S> {
        let Self { rank, probes, ridges: [ridge, gap_ridge], .. } = *self;
        let width = self.mean.len();
        let (mean, rest) = block[1..].split_at(width);
        let (factor, gram) = rest.split_at(rank * width);
        let (gap, scratch) = scratch.split_at_mut(width);
        let (projected, lower) = scratch.split_at_mut((rank + 1) * probes);
        for ((gap, theirs), &ours) in gap.iter_mut().zip(mean).zip(self.mean) {
            gap.store(theirs.load(simd) - ours);
        }

        for (cell, product) in lower.iter_mut().zip(gram) {
            cell.store(product.load(simd));
        }
        for row in 0..rank + 1 {
            let v = if row < rank { &factor[row * width..][..width] } else { &*gap };
            lower[gram.len() + row].store(self.project(simd, v, gap, &mut projected[row * probes..]));
            self.weigh(simd, &mut lower[triangle::row(row)], row, projected);
        }

        let mut elimination = Elimination::new(simd, splat(simd, ridge.floor), splat(simd, ridge.inverse));
        let gap_factor = (elimination.run(simd, lower, rank) * gap_ridge.inverse).max_precise(T::of(1.0));
        if rank == 0 {
            return gap_factor;
        }
        elimination.determinant.push(simd, gap_factor);
        elimination.determinant.total(simd).mul_add(self.slope, self.intercept) - block[0].load(simd)
    }
}

/// Puts the products of `v` with the first `N` rows of `w` in `products`, and returns its product with `gap`.
#[inline(always)]
fn project<T: Real, S: Simd, const N: usize>(
    simd: S,
    v: &[Lanes<T>],
    gap: &[Lanes<T>],
    w: &[T],
    width: usize,
    products: &mut [Lanes<T>],
) -> Vector<T, S> {
    let gap = &gap[..v.len()];
    let rows: [&[T]; N] = std::array::from_fn(|row| &w[row * width..][..v.len()]);
    let mut with_gap = splat(simd, T::of(0.0));
    let mut sums = [with_gap; N];
    for column in 0..v.len() {
        let v = v[column].load(simd);
        with_gap = v.mul_add(gap[column].load(simd), with_gap);
        for (sum, row) in sums.iter_mut().zip(rows) {
            *sum = v.mul_add(row[column], *sum);
        }
    }
    for (product, sum) in products[..N].iter_mut().zip(sums) {
        product.store(sum);
    }
    with_gap
}
