//! Rounding to 8-bit integers, which a dot-product instruction multiplies twice as fast as 16-bit ones.
//!
//! A transformer's states hold a few values far larger than the rest, which would leave the rest only a few steps of
//! the 255. So both sides of a product are first turned by one Hadamard matrix. That keeps their dot products, and
//! spreads each outlier over 128 values. Nothing is calibrated, and no row affects another.

use fearless_simd::{f32x16, i32x16, prelude::*};

use super::layout::{LANES, Line};
use super::pairs::ROUNDER;

/// The vectors that are turned together.
const VECTORS: usize = 8;

/// The values that are turned together.
const BLOCK: usize = VECTORS * LANES;

/// What is added to each byte of a left side. x86 multiplies unsigned bytes by signed ones, and ARM signed by signed.
pub(super) const LEFT_ZERO: i32 = if cfg!(target_arch = "aarch64") { 0 } else { 128 };

/// Whether rows of this `width` are whole blocks, and too short for a sum of products to overflow.
pub(crate) fn fits_bytes(width: usize) -> bool {
    width.is_multiple_of(BLOCK) && width <= i32::MAX as usize / (127 * 127)
}

/// What to multiply each value of a left row by, and each of a column, before they are turned. The two cancel with
/// the growth from turning both.
///
/// An input with small weights tends to have large values, so the two sides meet half way. The signs keep a row's
/// mean from gathering in one value.
pub(super) fn balance(columns: &[f32], depth: usize) -> [Vec<f32>; 2] {
    let mut squares = vec![0.0; depth];
    for column in columns.chunks_exact(depth) {
        for (square, weight) in squares.iter_mut().zip(column) {
            *square += weight * weight;
        }
    }
    let least = squares.iter().sum::<f32>() / depth as f32 * 1e-6 + 1e-30;
    // The top bit of a hash of the index.
    let sign =
        |index: usize| if (index as u32).wrapping_mul(0x9e37_79b9).wrapping_pow(2) >> 31 == 0 { 1.0 } else { -1.0 };
    let left =
        Vec::from_iter(squares.iter().enumerate().map(|(index, square)| sign(index) * (square + least).sqrt().sqrt()));
    let right = left.iter().map(|factor| (factor * BLOCK as f32).recip()).collect();
    [left, right]
}

/// Writes four values of the turned `row` to each of the `quads`, with `zero` added, and returns what one unit is worth.
///
/// `turned` is scratch memory as long as the row. A row that is not finite gets a scale that is not.
#[inline(always)]
pub(super) fn round<S: Simd>(
    simd: S,
    row: &[f32],
    factors: &[f32],
    zero: i32,
    turned: &mut [Line<f32>],
    quads: &mut [i32],
) -> f32 {
    let mut largest = f32x16::splat(simd, 1e-30);
    // A maximum may skip a NaN. One fills its whole block, so this sum of a vector from each finds it.
    let mut faults = f32x16::splat(simd, 0.0);
    let blocks = row.as_chunks::<BLOCK>().0.iter().zip(factors.as_chunks::<BLOCK>().0);
    for ((values, factors), lines) in blocks.zip(turned.as_chunks_mut::<VECTORS>().0) {
        let block = turn(simd, values, factors);
        faults = block[0].mul_add(0.0, faults);
        let mut sizes = block[0].abs();
        for (vector, line) in block.into_iter().zip(lines) {
            sizes = sizes.max(vector.abs());
            vector.store_array(&mut line.0);
        }
        largest = largest.max(sizes);
    }
    let unit = largest.reduce_max() / 127.0 + faults.as_slice()[0];

    let factor = unit.recip();
    for (lines, quads) in turned.as_chunks::<4>().0.iter().zip(quads.as_chunks_mut::<LANES>().0) {
        // Any grouping serves if both sides share it, and a value from each of four vectors needs no shuffles.
        let mut packed = i32x16::splat(simd, 0);
        for line in lines {
            let rounded = f32x16::load_array_ref(simd, &line.0) * factor + (ROUNDER + zero as f32);
            packed = packed << 8 | rounded.bitcast::<i32x16<S>>() & 0xff;
        }
        packed.store_array(quads);
    }
    unit
}

/// The fast Walsh-Hadamard transform of `values` times `factors`: seven rounds of sums and differences.
#[inline(always)]
fn turn<S: Simd>(simd: S, values: &[f32; BLOCK], factors: &[f32; BLOCK]) -> [f32x16<S>; VECTORS] {
    let mut block = [f32x16::splat(simd, 0.0); VECTORS];
    for (index, vector) in block.iter_mut().enumerate() {
        let lanes = index * LANES..(index + 1) * LANES;
        *vector = f32x16::from_slice(simd, &values[lanes.clone()]) * f32x16::from_slice(simd, &factors[lanes]);
    }
    // Three rounds pair whole vectors. Each of the other four first trades a bit of the lane for one of the vector.
    block = butterflies::<S, false>(butterflies::<S, false>(butterflies::<S, false>(block)));
    block = butterflies::<S, true>(butterflies::<S, true>(block));
    butterflies::<S, true>(butterflies::<S, true>(block))
}

#[inline(always)]
fn butterflies<S: Simd, const ACROSS_LANES: bool>(block: [f32x16<S>; VECTORS]) -> [f32x16<S>; VECTORS] {
    let mut next = block;
    for index in 0..VECTORS / 2 {
        let mut pair = (block[index], block[index + VECTORS / 2]);
        if ACROSS_LANES {
            pair = pair.0.interleave(pair.1);
        }
        next[2 * index] = pair.0 + pair.1;
        next[2 * index + 1] = pair.0 - pair.1;
    }
    next
}
