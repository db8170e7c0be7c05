//! Determinants and inverses in double precision, one matrix at a time.

use std::array::from_fn;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use crate::triangle::{self, TILE, cells, diagonal};

/// How many columns are factored together.
const PANEL: usize = TILE.0;

/// How many pivots share a logarithm. That leaves room for each to be 1e19.
const GROUP: usize = 16;

/// The lower triangular L with LL' = I + A/λ, for a positive semi-definite A.
pub(crate) struct Cholesky {
    level: Level,
    lower: Vec<f64>,
    order: usize,
}

impl Cholesky {
    /// Takes the lower triangle of A.
    pub(crate) fn new(level: Level, lower: Vec<f64>, order: usize, lambda: f64) -> Self {
        let mut cholesky = Self { level, lower, order };
        dispatch!(level, simd => {
            let scale = lambda.recip();
            for cell in &mut cholesky.lower {
                *cell *= scale;
            }
            for start in (0..order).step_by(PANEL) {
                if start > 0 {
                    cholesky.update_panel(simd, start);
                }
                cholesky.factor_panel(start);
            }
        });
        cholesky
    }

    /// Applies the columns before `start` to the panel that starts there.
    #[inline(always)]
    fn update_panel<S: Simd>(&mut self, simd: S, start: usize) {
        for top in (start..self.order).step_by(TILE.1) {
            let row = |index: usize| &self.lower[cells(index.min(self.order - 1))..];
            let tile = triangle::dots(simd, from_fn(|j| row(start + j)), from_fn(|i| row(top + i)), start);
            for (i, index) in (top..self.order).take(TILE.1).enumerate() {
                for (cell, sums) in self.lower[cells(index) + start..cells(index + 1)].iter_mut().zip(&tile) {
                    *cell -= sums[i];
                }
            }
        }
    }

    /// Finishes the panel that starts at column `start`.
    #[allow(clippy::needless_range_loop, reason = "the indices are those of a matrix")]
    #[inline(always)]
    fn factor_panel(&mut self, start: usize) {
        // The top of the panel, with the inverse of each pivot on the diagonal.
        let mut corner = [[0.0; PANEL]; PANEL];
        for (i, index) in (start..self.order).take(PANEL).enumerate() {
            let row = &mut self.lower[cells(index) + start..][..=i];
            substitute(&mut row[..i], &corner);
            // No pivot is below 1, and a pivot of 1 has zeros under it. Holding to that keeps rounding from growing.
            let mut excess = row[i];
            for j in 0..i {
                excess -= row[j] * row[j];
                corner[i][j] = row[j];
            }
            let pivot = 1.0 + excess.max(0.0);
            row[i] = pivot.sqrt();
            // This division need not wait for the root.
            corner[i][i] = if excess > 0.0 { row[i] * pivot.recip() } else { 0.0 };
        }
        for index in start + PANEL..self.order {
            substitute(&mut self.lower[cells(index) + start..][..PANEL], &corner);
        }
    }

    /// ln|I + A/λ|.
    pub(crate) fn log_determinant(&self) -> f64 {
        let product = |first| (first..self.order).take(GROUP).map(|index| self.lower[diagonal(index)]).product::<f64>();
        2.0 * (0..self.order).step_by(GROUP).map(|first| product(first).ln()).sum::<f64>()
    }

    /// L⁻¹, as a square.
    pub(crate) fn inverse(&self) -> Vec<f64> {
        let mut identity = vec![0.0; self.order * self.order];
        for cell in identity.iter_mut().step_by(self.order + 1) {
            *cell = 1.0;
        }
        self.solve_within(identity, self.order, 1)
    }

    /// L⁻¹B, for a matrix B with one row of `width` cells for each row of L.
    pub(crate) fn solve(&self, b: Vec<f64>, width: usize) -> Vec<f64> {
        self.solve_within(b, width, width)
    }

    /// As [`solve`](Self::solve), where row i of B has only zeros from column i + `reach` on.
    fn solve_within(&self, mut b: Vec<f64>, width: usize, reach: usize) -> Vec<f64> {
        dispatch!(self.level, _ => {
            for index in 0..self.order {
                let (solved, rest) = b.split_at_mut(index * width);
                let current = &mut rest[..width];
                let (fours, others) = self.lower[cells(index)..][..index].as_chunks::<4>();
                for (first, factors) in (0..).step_by(4).zip(fours) {
                    let earlier = from_fn(|k| &solved[(first + k) * width..]);
                    triangle::add_four(&mut current[..width.min(first + 3 + reach)], from_fn(|k| -factors[k]), earlier);
                }
                for (earlier, factor) in (4 * fours.len()..).zip(others) {
                    triangle::add_scaled(current, -factor, &solved[earlier * width..]);
                }
                let inverse = self.lower[diagonal(index)].recip();
                for cell in current {
                    *cell *= inverse;
                }
            }
        });
        b
    }
}

/// Turns the part of a row that lies in a panel into that of L.
#[allow(clippy::needless_range_loop, reason = "the indices are those of a matrix")]
#[inline(always)]
fn substitute(row: &mut [f64], corner: &[[f64; PANEL]; PANEL]) {
    for j in 0..row.len() {
        let mut cell = row[j];
        for k in 0..j {
            cell -= row[k] * corner[j][k];
        }
        row[j] = cell * corner[j][j];
    }
}
