//! Members of any size, with their scatter written out: its lower triangle, or its diagonal.

use fearless_simd::prelude::*;

use super::elimination::Elimination;
use super::margins::{gap_slack, log_slack, raised};
use super::member::Member;
use super::real::{Lanes, LogProduct, Real, Vector, convert, ln, splat};
use super::sweep::Kernel;
use crate::glr::Glr;
use crate::triangle;

/// What the two kernels know of the owner. A member's fields are the same, in this order.
#[derive(Clone, Copy)]
struct Owner<'a, T> {
    glr: Glr,
    half_score: T,
    size: T,
    mean: &'a [T],
    scatter: &'a [T],
}

/// The fields of a block, and what follows from the sizes of the unions.
struct Unions<'a, T: Real, S: Simd> {
    half_score: Vector<T, S>,
    mean: &'a [Lanes<T>],
    scatter: &'a [Lanes<T>],
    lambda: Vector<T, S>,
    mass: Vector<T, S>,
    /// c = nx·ny/nz, the weight of δδ' in the union's scatter.
    between: Vector<T, S>,
}

impl<'o, T: Real> Owner<'o, T> {
    fn new(glr: Glr, owner: Member<'_>, scatter: &[f64], store: &'o mut Vec<T>) -> Self {
        let half_score = T::of(raised::<T>(owner.score() / 2.0));
        let (mean, scatter) = convert(store, &owner.cluster.mean, scatter);
        Self { glr, half_score, size: T::of(owner.cluster.size as f64), mean, scatter }
    }

    #[inline(always)]
    fn meet<'a, S: Simd>(&self, simd: S, block: &'a [Lanes<T>]) -> Unions<'a, T, S> {
        let (theirs, (mean, scatter)) = (block[1].load(simd), block[2..].split_at(self.mean.len()));
        let size = theirs + self.size;
        let (lambda, mass) = match self.glr {
            Glr::Ridge => (size, size),
            Glr::Prior(rows) => (splat(simd, T::of(rows)), size + T::of(rows)),
        };
        Unions { half_score: block[0].load(simd), mean, scatter, lambda, mass, between: theirs * self.size / size }
    }

    /// The costs, given |I + Sz/λ|.
    #[inline(always)]
    fn costs<S: Simd>(&self, simd: S, unions: &Unions<'_, T, S>, determinant: &LogProduct<T, S>) -> Vector<T, S> {
        let (width, slack) = (self.mean.len() as f64, log_slack::<T>(self.mean.len() + 1));
        let floor = match self.glr {
            Glr::Ridge => splat(simd, T::of(0.0)),
            Glr::Prior(_) => ln::<T, S>(simd, unions.mass / unions.lambda) * T::of(-width * (1.0 + slack) / 2.0),
        };
        let half_log = determinant.total(simd).mul_add(T::of((1.0 - slack) / 2.0), floor);
        half_log * unions.mass - self.half_score - unions.half_score
    }
}

/// Full covariances: factors M = λI + Sx + Sy, and uses |M + cδδ'| = |M|·(1 + c·δ'M⁻¹δ).
///
/// δ borders M rather than being added to it, so that the margin does not grow with the distance between clusters.
#[derive(Clone, Copy)]
pub(super) struct Full<'a, T> {
    owner: Owner<'a, T>,
    /// 1 less the margin.
    share: T,
    gap_slack: T,
}

impl<'a, T: Real> Full<'a, T> {
    pub(super) fn new(glr: Glr, owner: Member<'_>, store: &'a mut Vec<T>) -> Self {
        let width = owner.cluster.width();
        Self {
            owner: Owner::new(glr, owner, &owner.triangle(), store),
            share: T::of((1.0 - ((width + 1) * (width + 16)) as f64 * T::ROUNDING).max(0.0)),
            gap_slack: T::of(gap_slack::<T>(&owner.cluster.mean)),
        }
    }

    /// Writes the lower triangle of M less the margin, with δ as its border.
    #[inline(always)]
    fn fill<S: Simd>(&self, simd: S, unions: &Unions<'_, T, S>, lower: &mut [Lanes<T>]) {
        let Owner { mean, scatter, .. } = self.owner;
        let (matrix, border) = lower.split_at_mut(scatter.len());
        for ((cell, theirs), &ours) in matrix.iter_mut().zip(unions.scatter).zip(scatter) {
            cell.store(theirs.load(simd) + ours);
        }
        for (index, ((gap, theirs), &ours)) in border.iter_mut().zip(unions.mean).zip(mean).enumerate() {
            gap.store(theirs.load(simd) - ours);
            let pivot = &mut matrix[triangle::diagonal(index)];
            pivot.store((pivot.load(simd) + unions.lambda) * self.share);
        }
        border[mean.len()] = Lanes::default();
    }
}

impl<T: Real> Kernel<T> for Full<'_, T> {
    fn scratch(&self) -> usize {
        triangle::cells(self.owner.mean.len() + 1)
    }

    fn work(&self) -> usize {
        (self.owner.mean.len() + 4).pow(3) / 4
    }

    #[inline(always)]
    fn measure<S: Simd>(&self, simd: S, block: &[Lanes<T>], scratch: &mut [Lanes<T>]) -> Vector<T, S> {
        let one = T::of(1.0);
        let unions = self.owner.meet(simd, block);
        self.fill(simd, &unions, scratch);
        let inverse = unions.lambda.recip();
        let mut elimination = Elimination::new(simd, unions.lambda, inverse);
        let border = elimination.run(simd, scratch, self.owner.mean.len());
        let distance = -border * self.share - inverse * self.gap_slack;
        elimination.determinant.push(simd, distance.mul_add(unions.between, one).max_precise(one));
        self.owner.costs(simd, &unions, &elimination.determinant)
    }
}

/// Diagonal covariances, whose determinant is a product over the columns.
#[derive(Clone, Copy)]
pub(super) struct Diagonal<'a, T> {
    owner: Owner<'a, T>,
    /// For each column.
    gap_slacks: &'a [T],
}

impl<'a, T: Real> Diagonal<'a, T> {
    pub(super) fn new(glr: Glr, owner: Member<'_>, scatter: &[f64], store: &'a mut Vec<T>) -> Self {
        let gap_slacks = owner.cluster.mean.iter().map(|&mean| gap_slack::<T>(&[mean]));
        let owner = Owner::new(glr, owner, &Vec::from_iter(scatter.iter().copied().chain(gap_slacks)), store);
        let (scatter, gap_slacks) = owner.scatter.split_at(scatter.len());
        Self { owner: Owner { scatter, ..owner }, gap_slacks }
    }
}

impl<T: Real> Kernel<T> for Diagonal<'_, T> {
    fn scratch(&self) -> usize {
        0
    }

    fn work(&self) -> usize {
        6 * self.owner.mean.len()
    }

    #[inline(always)]
    fn measure<S: Simd>(&self, simd: S, block: &[Lanes<T>], _: &mut [Lanes<T>]) -> Vector<T, S> {
        let (owner, share) = (&self.owner, T::of(1.0 - 24.0 * T::ROUNDING));
        let unions = owner.meet(simd, block);
        let (mut determinant, inverse) = (LogProduct::new(simd), unions.lambda.recip() * share);
        let (theirs, ours) = (unions.mean.iter().zip(unions.scatter), owner.mean.iter().zip(owner.scatter));
        for (((mean, scatter), (&own_mean, &own_scatter)), &slack) in theirs.zip(ours).zip(self.gap_slacks) {
            let gap = mean.load(simd) - own_mean;
            let scatter = gap.mul_sub(gap, slack).mul_add(unions.between, scatter.load(simd) + own_scatter);
            determinant.push(simd, scatter.mul_add(inverse, share).max(T::of(1.0)));
        }
        owner.costs(simd, &unions, &determinant)
    }
}
