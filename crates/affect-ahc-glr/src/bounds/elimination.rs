//! Cholesky's factorisation with one matrix in each lane.

use std::array::from_fn;

use fearless_simd::prelude::*;

use super::real::{Lanes, LogProduct, Real, Vector, splat};
use crate::triangle::{self, cells, diagonal};

/// Up to this order the loops are written out, since counting them would take longer than their arithmetic.
const UNROLLED: usize = 8;

/// The product of the pivots so far, each over the `floor` that it is known to reach in exact arithmetic.
pub(super) struct Elimination<T: Real, S: Simd> {
    floor: Vector<T, S>,
    inverse_floor: Vector<T, S>,
    pub(super) determinant: LogProduct<T, S>,
}

impl<T: Real, S: Simd> Elimination<T, S> {
    #[inline(always)]
    pub(super) fn new(simd: S, floor: Vector<T, S>, inverse_floor: Vector<T, S>) -> Self {
        Self { floor, inverse_floor, determinant: LogProduct::new(simd) }
    }

    /// Eliminates a symmetric matrix of some `order`, and returns the pivot of one more row that borders it.
    #[inline(always)]
    pub(super) fn run(&mut self, simd: S, lower: &mut [Lanes<T>], order: usize) -> Vector<T, S> {
        if order > UNROLLED {
            return self.by_columns(simd, lower, order);
        }
        macro_rules! by_rows {
            ($($row:literal)*) => {$(
                let pivot = reduce_row::<T, S, $row>(simd, lower);
                if order == $row {
                    return pivot;
                }
                lower[diagonal($row)].store(self.accept(simd, pivot, -pivot));
            )*};
        }
        by_rows!(0 1 2 3 4 5 6 7);
        reduce_row::<T, S, UNROLLED>(simd, lower)
    }

    /// Counts a pivot, and returns the weight of its column: 1 over `divisor`.
    ///
    /// A lane whose margin has taken it far below the floor leaves this coordinate out. What remains is a principal
    /// minor, which cannot overstate the determinant either.
    #[inline(always)]
    fn accept(&mut self, simd: S, pivot: Vector<T, S>, divisor: Vector<T, S>) -> Vector<T, S> {
        let kept = pivot.simd_gt(self.floor * T::of(0.5));
        // A pivot that is kept counts as it is, even below the floor, since the border's pivot depends on it.
        self.determinant.push(simd, kept.select(pivot * self.inverse_floor, splat(simd, T::of(1.0))));
        kept.select(divisor.recip(), splat(simd, T::of(0.0)))
    }

    /// Finishes one column at a time. Its cells do not wait for each other, and only their weight waits for the pivot.
    #[inline(always)]
    fn by_columns(&mut self, simd: S, lower: &mut [Lanes<T>], order: usize) -> Vector<T, S> {
        for column in 0..order {
            let (above, mut below) = lower.split_at_mut(cells(column + 1));
            let (pivot, left) = above[triangle::row(column)].split_last().expect("a row holds its diagonal");
            let pivot = pivot.load(simd);
            let weight = self.accept(simd, pivot, pivot.sqrt());

            let mut row = column + 1;
            while row + 3 <= order {
                below = finish_cells::<T, S, 4>(simd, below, row, left, weight);
                row += 4;
            }
            match order + 1 - row {
                1 => finish_cells::<T, S, 1>(simd, below, row, left, weight),
                2 => finish_cells::<T, S, 2>(simd, below, row, left, weight),
                3 => finish_cells::<T, S, 3>(simd, below, row, left, weight),
                _ => below,
            };
        }
        lower[diagonal(order)].load(simd)
    }
}

/// Turns row `ROW` into that of −L in LDL', and returns its pivot. The diagonal above it holds −1/D.
#[inline(always)]
fn reduce_row<T: Real, S: Simd, const ROW: usize>(simd: S, lower: &mut [Lanes<T>]) -> Vector<T, S> {
    let lower = &mut lower[..cells(ROW + 1)];
    let mut pivot = lower[diagonal(ROW)].load(simd);
    let mut sums = [pivot; ROW];
    for (column, sum) in sums.iter_mut().enumerate() {
        *sum = lower[cells(ROW) + column].load(simd);
    }
    for column in 0..ROW {
        let done = sums[column];
        let multiplier = done * lower[diagonal(column)].load(simd);
        lower[cells(ROW) + column].store(multiplier);
        pivot = done.mul_add(multiplier, pivot);
        // The compiler unrolls this only if its length is fixed.
        for (later, sum) in sums.iter_mut().enumerate() {
            if later > column {
                *sum = lower[cells(later) + column].load(simd).mul_add(done, *sum);
            }
        }
    }
    pivot
}

/// Finishes one cell in each of the first `N` of `rows`, which start at row `first`, and returns the other rows.
///
/// `left` is what comes before the pivot of that column in its own row. Each cell's square comes off its row's pivot.
#[inline(always)]
fn finish_cells<'a, T: Real, S: Simd, const N: usize>(
    simd: S,
    mut rows: &'a mut [Lanes<T>],
    first: usize,
    left: &[Lanes<T>],
    weight: Vector<T, S>,
) -> &'a mut [Lanes<T>] {
    let column = left.len();
    let mut tile: [&mut [Lanes<T>]; N] = from_fn(|_| Default::default());
    for (length, row) in (first + 1..).zip(&mut tile) {
        (*row, rows) = rows.split_at_mut(length);
    }
    // Minus each cell is summed. The sign of a column of L does not matter.
    let mut sums = [weight; N];
    for (sum, row) in sums.iter_mut().zip(&tile) {
        *sum = -row[column].load(simd);
    }
    let lefts: [_; N] = from_fn(|index| &tile[index][..column]);
    for index in 0..column {
        let multiplier = left[index].load(simd);
        for (sum, left) in sums.iter_mut().zip(lefts) {
            *sum = left[index].load(simd).mul_add(multiplier, *sum);
        }
    }
    for (sum, row) in sums.into_iter().zip(tile) {
        let cell = sum * weight;
        row[column].store(cell);
        let pivot = &mut row[row.len() - 1];
        pivot.store(cell.mul_add(-cell, pivot.load(simd)));
    }
    rows
}
