//! Symmetric and triangular matrices, stored as their lower triangle, row after row.

use std::array::from_fn;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

/// How many vectors meet how many in [`dots`]. Their sums and operands just fill the 16 registers of AVX2.
pub(crate) const TILE: (usize, usize) = (4, 3);

/// The cells in a triangle of `order` rows, which is also where row `order` starts in a larger one.
pub(crate) const fn cells(order: usize) -> usize {
    order * (order + 1) / 2
}

/// The cells of one row, whose last is on the diagonal.
pub(crate) const fn row(index: usize) -> Range<usize> {
    cells(index)..cells(index + 1)
}

/// The cell in row and column `index`.
pub(crate) const fn diagonal(index: usize) -> usize {
    cells(index) + index
}

/// The dot product over the shorter length, in four running sums so that it vectorises.
pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let length = a.len().min(b.len());
    let (a, a_rest) = a[..length].as_chunks::<4>();
    let (b, b_rest) = b[..length].as_chunks::<4>();
    let sums = a.iter().zip(b).fold([0.0; 4], |sums, (a, b)| from_fn(|i| sums[i] + a[i] * b[i]));
    a_rest.iter().zip(b_rest).fold((sums[0] + sums[2]) + (sums[1] + sums[3]), |sum, (a, b)| sum + a * b)
}

/// The dot product of each of `a` with each of `b`, over their first `length` cells.
#[allow(clippy::needless_range_loop, reason = "the indices are those of a matrix")]
#[inline(always)]
pub(crate) fn dots<S: Simd>(
    simd: S,
    a: [&[f64]; TILE.0],
    b: [&[f64]; TILE.1],
    length: usize,
) -> [[f64; TILE.1]; TILE.0] {
    let a: [_; TILE.0] = from_fn(|i| &a[i][..length]);
    let b: [_; TILE.1] = from_fn(|j| &b[j][..length]);
    let lanes = S::f64s::LEN;
    let mut totals = [[0.0; TILE.1]; TILE.0];
    if length >= lanes {
        let mut sums = [[S::f64s::splat(simd, 0.0); TILE.1]; TILE.0];
        let mut start = 0;
        while start <= length - lanes {
            for i in 0..TILE.0 {
                let left = S::f64s::from_slice(simd, &a[i][start..][..lanes]);
                for j in 0..TILE.1 {
                    sums[i][j] = left.mul_add(S::f64s::from_slice(simd, &b[j][start..][..lanes]), sums[i][j]);
                }
            }
            start += lanes;
        }
        for i in 0..TILE.0 {
            for j in 0..TILE.1 {
                totals[i][j] = sums[i][j].reduce_sum();
            }
        }
    }
    for cell in length - length % lanes..length {
        for i in 0..TILE.0 {
            for j in 0..TILE.1 {
                totals[i][j] += a[i][cell] * b[j][cell];
            }
        }
    }
    totals
}

/// Adds `scale` times `values` to `sums`, over the shorter length.
#[inline(always)]
pub(crate) fn add_scaled(sums: &mut [f64], scale: f64, values: &[f64]) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += scale * value;
    }
}

/// Four calls of [`add_scaled`] in one pass.
#[inline(always)]
pub(crate) fn add_four(sums: &mut [f64], scales: [f64; 4], values: [&[f64]; 4]) {
    let [a, b, c, d] = values;
    for (sum, ((a, b), (c, d))) in sums.iter_mut().zip(a.iter().zip(b).zip(c.iter().zip(d))) {
        *sum = *sum + scales[0] * a + scales[1] * b + scales[2] * c + scales[3] * d;
    }
}

/// Adds vv' to `triangle` for each row v of a matrix.
pub(crate) fn add_outers(level: Level, triangle: &mut [f64], rows: &[f64], width: usize) {
    dispatch!(level, _ => {
        for group in rows.chunks(4 * width) {
            // A short group is filled up with rows that count for nothing.
            let present: [bool; 4] = from_fn(|k| k * width < group.len());
            let vectors: [_; 4] = from_fn(|k| if present[k] { &group[k * width..] } else { group });
            for index in 0..width {
                let scales = from_fn(|k| if present[k] { vectors[k][index] } else { 0.0 });
                add_four(&mut triangle[row(index)], scales, vectors);
            }
        }
    });
}

/// The dot products of the rows of a matrix with each other.
pub(crate) fn gram(level: Level, rows: &[f64], width: usize) -> Vec<f64> {
    let vectors: Vec<&[f64]> = rows.chunks_exact(width).collect();
    let mut products = vec![0.0; cells(vectors.len())];
    fill_gram(level, &mut products, &vectors, 0, vectors.len());
    products
}

/// Fills in the dot products of `vectors` with each other, from `first_row` on and in the first `columns`.
pub(crate) fn fill_gram(level: Level, products: &mut [f64], vectors: &[&[f64]], first_row: usize, columns: usize) {
    dispatch!(level, simd => {
        for top in (first_row..vectors.len()).step_by(TILE.0) {
            let bottom = vectors.len().min(top + TILE.0);
            let a = from_fn(|i| vectors[(top + i).min(bottom - 1)]);
            for left in (0..columns.min(bottom)).step_by(TILE.1) {
                let b = from_fn(|j| vectors[(left + j).min(columns - 1)]);
                let tile = dots(simd, a, b, a[0].len());
                for (i, sums) in (top..bottom).zip(tile) {
                    for (j, sum) in (left..).zip(sums) {
                        if j < columns.min(i + 1) {
                            products[cells(i) + j] = sum;
                        }
                    }
                }
            }
        }
    });
}
