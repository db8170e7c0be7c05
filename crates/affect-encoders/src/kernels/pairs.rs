//! Rounding to 16-bit integers, of which x86 multiplies twice as many in a cycle as of floats.
//!
//! Each row of the left side and each column of the right is scaled to a length of nearly 2¹⁵ and rounded. By the
//! Cauchy-Schwarz inequality no sum of their products can then overflow 32 bits, whatever outliers they hold. The
//! error is like that of half precision. Nothing is calibrated, and no row affects another.

use fearless_simd::prelude::*;

use super::rowwise::sum_of_powers;

/// The length of a scaled row. It leaves room for the error of measuring that length.
const LENGTH: f32 = 32_700.0;

/// Adding this rounds to a whole number, and leaves it in the low bits.
pub(super) const ROUNDER: f32 = (3 << 22) as f32;

/// Writes two values of `row` to each of the `pairs`, and returns what one unit is worth.
///
/// A row that is not finite gets a scale that is not, so the fault reaches the product.
#[inline(always)]
pub(super) fn round<S: Simd>(simd: S, row: &[f32], pairs: &mut [i32]) -> f32 {
    // The last term covers zeros, and values whose squares underflow.
    let length = (sum_of_powers::<S, 2>(simd, row, 0.0) + 1e-30).sqrt();
    let factor = LENGTH / length;
    let bits = |value: f32| (value * factor + ROUNDER).to_bits().cast_signed();

    // Any pairing serves if both sides share it, and pairing the two halves needs no shuffles.
    let (low, high) = row.split_at(row.len() / 2);
    for ((pair, &low), &high) in pairs.iter_mut().zip(low).zip(high) {
        *pair = bits(low) & 0xffff | bits(high) << 16;
    }
    if let Some(&odd) = high.get(low.len()) {
        pairs[low.len()] = bits(odd) << 16;
    }
    length / LENGTH
}
