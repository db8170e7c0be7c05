//! The inner loop of dense kernels: a few queries against a few SIMD vectors of points, with all sums in registers.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::table::BLOCK;

/// One column of a block of points.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Column(pub [f32; BLOCK]);

/// Writes to `rows` the squared distances of `queries` from all points if `DIFFERENCES`, or else their dot products.
///
/// `columns` holds the points block after block.
#[inline(always)]
pub(super) fn measure<S: Simd, const N: usize, const DIFFERENCES: bool>(
    simd: S,
    columns: &[Column],
    queries: [&[f32]; N],
    rows: &mut [&mut [f32]; N],
) {
    let mut vectors = 0..columns.len() / queries[0].len() * (BLOCK / S::f32s::LEN);
    // It takes eight independent sums to keep the CPU busy. AVX-512 has the registers for 24, and others for 12.
    if const { N == 1 } {
        measure_tiles::<S, N, 8, DIFFERENCES>(simd, columns, &mut vectors, queries, rows);
    } else if const { S::f32s::LEN == BLOCK } {
        measure_tiles::<S, N, 4, DIFFERENCES>(simd, columns, &mut vectors, queries, rows);
    }
    // Differences need two more registers than there are.
    if const { !DIFFERENCES || N == 1 } {
        measure_tiles::<S, N, 2, DIFFERENCES>(simd, columns, &mut vectors, queries, rows);
    }
    measure_tiles::<S, N, 1, DIFFERENCES>(simd, columns, &mut vectors, queries, rows);
}

/// Takes `W` at a time from the front of `vectors`, while there are as many.
#[inline(always)]
fn measure_tiles<S: Simd, const N: usize, const W: usize, const DIFFERENCES: bool>(
    simd: S,
    columns: &[Column],
    vectors: &mut Range<usize>,
    queries: [&[f32]; N],
    rows: &mut [&mut [f32]; N],
) {
    let lanes = S::f32s::LEN;
    let per_block = BLOCK / lanes;
    let width = queries[0].len();
    let mut queries = queries;
    for query in &mut queries {
        *query = &query[..width];
    }
    while vectors.len() >= W {
        let first = vectors.start;
        let mut blocks = [&columns[..width]; W];
        for (part, block) in blocks.iter_mut().enumerate() {
            *block = &columns[(first + part) / per_block * width..][..width];
        }
        let mut sums = [[S::f32s::splat(simd, 0.0); W]; N];
        for column in 0..width {
            let mut values = [S::f32s::splat(simd, 0.0); W];
            for part in 0..W {
                let offset = (first + part) % per_block * lanes;
                values[part] = S::f32s::from_slice(simd, &blocks[part][column].0[offset..][..lanes]);
            }
            for (query, sums) in queries.iter().zip(&mut sums) {
                let value = S::f32s::splat(simd, query[column]);
                for (&values, sum) in values.iter().zip(sums) {
                    let (a, b) = if DIFFERENCES { (values - value, values - value) } else { (values, value) };
                    *sum = a.mul_add(b, *sum);
                }
            }
        }
        for (row, sums) in rows.iter_mut().zip(sums) {
            for (slots, sum) in row[first * lanes..][..W * lanes].chunks_exact_mut(lanes).zip(sums) {
                sum.store_slice(slots);
            }
        }
        vectors.start += W;
    }
}
