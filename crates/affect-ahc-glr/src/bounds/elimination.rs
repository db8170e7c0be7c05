//! LDL' with one matrix in each lane.

use fearless_simd::prelude::*;

use super::real::{Lanes, Real, Vector, splat};

/// A symmetric matrix of some `order`, after some `leading` columns that are taken as already eliminated.
///
/// Eliminating a column t of weight w takes w·tt' from the columns after it. Each column of the matrix gets the
/// inverse of its pivot as its weight. Columns are brought up to date one at a time, so their sums stay in registers.
pub(super) struct Elimination<'a, T: Real> {
    /// Column after column. Only the diagonal and what lies below it are used.
    cells: &'a mut [Lanes<T>],
    weights: &'a mut [Lanes<T>],
    /// The row of the current pivot, times the weights.
    multipliers: &'a mut [Lanes<T>],
    leading: usize,
    order: usize,
}

impl<'a, T: Real> Elimination<'a, T> {
    pub(super) fn scratch(leading: usize, order: usize) -> usize {
        (leading + order) * (order + 2)
    }

    #[inline(always)]
    pub(super) fn new(scratch: &'a mut [Lanes<T>], leading: usize, order: usize) -> Self {
        let (weights, rest) = scratch[..Self::scratch(leading, order)].split_at_mut(leading + order);
        let (multipliers, cells) = rest.split_at_mut(leading + order);
        Self { cells, weights, multipliers, leading, order }
    }

    #[inline(always)]
    pub(super) fn leading_cell(&mut self, row: usize, column: usize) -> &mut Lanes<T> {
        &mut self.cells[column * self.order + row]
    }

    #[inline(always)]
    pub(super) fn leading_weight(&mut self, column: usize) -> &mut Lanes<T> {
        &mut self.weights[column]
    }

    #[inline(always)]
    pub(super) fn cell(&mut self, row: usize, column: usize) -> &mut Lanes<T> {
        self.leading_cell(row, self.leading + column)
    }

    /// Eliminates the next `column`, whose exact pivot is at least `floor`, and returns its pivot.
    ///
    /// A lane whose margin has taken it far below the floor leaves this coordinate out, and gives the floor. What
    /// remains is a principal minor, which cannot overstate the determinant either.
    #[inline(always)]
    pub(super) fn eliminate<S: Simd>(&mut self, simd: S, column: usize, floor: Vector<T, S>) -> Vector<T, S> {
        let pivot = self.update(simd, column);
        let kept = pivot.simd_gt(floor * T::of(0.5));
        self.weights[self.leading + column].store(kept.select(pivot.recip(), splat(simd, T::of(0.0))));
        kept.select(pivot, floor)
    }

    /// Applies the earlier columns to the next `column`, and returns its pivot.
    #[inline(always)]
    pub(super) fn update<S: Simd>(&mut self, simd: S, column: usize) -> Vector<T, S> {
        let order = self.order;
        if self.leading + column == 0 {
            return self.cells[0].load(simd);
        }
        let (earlier, rest) = self.cells.split_at_mut((self.leading + column) * order);
        let multipliers = &mut self.multipliers[..self.leading + column];
        for (index, (multiplier, weight)) in multipliers.iter_mut().zip(&*self.weights).enumerate() {
            multiplier.store(-(earlier[index * order + column].load(simd) * weight.load(simd)));
        }

        let mut row = column;
        while row + 4 <= order {
            update_rows::<T, S, 4>(simd, &mut rest[row..], &earlier[row..], order, multipliers);
            row += 4;
        }
        let (current, earlier) = (&mut rest[row..order], &earlier[row..]);
        match current.len() {
            1 => update_rows::<T, S, 1>(simd, current, earlier, order, multipliers),
            2 => update_rows::<T, S, 2>(simd, current, earlier, order, multipliers),
            3 => update_rows::<T, S, 3>(simd, current, earlier, order, multipliers),
            _ => {}
        }
        rest[column].load(simd)
    }
}

/// Adds to the first `N` cells of `current` a multiple of those at each `stride` in `earlier`.
#[inline(always)]
fn update_rows<T: Real, S: Simd, const N: usize>(
    simd: S,
    current: &mut [Lanes<T>],
    earlier: &[Lanes<T>],
    stride: usize,
    multipliers: &[Lanes<T>],
) {
    let current = &mut current[..N];
    let mut sums = [splat(simd, T::of(0.0)); N];
    for (sum, cell) in sums.iter_mut().zip(&*current) {
        *sum = cell.load(simd);
    }
    for (index, multiplier) in multipliers.iter().enumerate() {
        let multiplier = multiplier.load(simd);
        for (sum, cell) in sums.iter_mut().zip(&earlier[index * stride..][..N]) {
            *sum = cell.load(simd).mul_add(multiplier, *sum);
        }
    }
    for (sum, cell) in sums.into_iter().zip(current) {
        cell.store(sum);
    }
}
