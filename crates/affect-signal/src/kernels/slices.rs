//! Sums and extremes along slices.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2};

use fearless_simd::{f32x8, prelude::*};

use super::LANES;

/// Independent sums in one loop, so that an addition need not wait for the one before.
const CHAINS: usize = 4;

/// Folds the vectors of two slices of one length into [`CHAINS`] accumulators. Zeros fill the last vector.
#[inline(always)]
fn fold<S: Simd>(
    start: f32x8<S>,
    (a, b): (&[f32], &[f32]),
    step: impl Fn(f32x8<S>, f32x8<S>, f32x8<S>) -> f32x8<S>,
) -> [f32x8<S>; CHAINS] {
    let simd = start.simd;
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<LANES>(), b[..a.len()].as_chunks::<LANES>());
    let ((a_groups, a), (b_groups, b)) = (a.as_chunks::<CHAINS>(), b.as_chunks::<CHAINS>());
    let mut chains = [start; CHAINS];
    for (a, b) in a_groups.iter().zip(b_groups) {
        for i in 0..CHAINS {
            chains[i] = step(chains[i], f32x8::load_array_ref(simd, &a[i]), f32x8::load_array_ref(simd, &b[i]));
        }
    }
    for (a, b) in a.iter().zip(b) {
        chains[0] = step(chains[0], f32x8::load_array_ref(simd, a), f32x8::load_array_ref(simd, b));
    }
    if !a_rest.is_empty() {
        chains[1] = step(chains[1], padded(simd, a_rest, 0.0), padded(simd, b_rest, 0.0));
    }
    chains
}

/// The first eight of `values`, with `padding` for those that it lacks.
#[inline(always)]
fn padded<S: Simd>(simd: S, values: &[f32], padding: f32) -> f32x8<S> {
    f32x8::from_fn(simd, |lane| values.get(lane).copied().unwrap_or(padding))
}

#[inline(always)]
fn total<S: Simd>([a, b, c, d]: [f32x8<S>; CHAINS]) -> f32 {
    ((a + b) + (c + d)).reduce_sum()
}

/// The mean of `values`, which are not empty.
#[inline(always)]
pub fn mean<S: Simd>(simd: S, values: &[f32]) -> f32 {
    let sums = fold(
        f32x8::splat(simd, 0.0),
        (values, values),
        #[inline(always)]
        |sum, value, _| sum + value,
    );
    total(sums) / values.len() as f32
}

/// The sum of `weights[i] * (values[i] - center)²`.
#[inline(always)]
pub fn weighted_scatter<S: Simd>(simd: S, weights: &[f32], values: &[f32], center: f32) -> f32 {
    total(fold(
        f32x8::splat(simd, 0.0),
        (weights, values),
        #[inline(always)]
        |sum, weight, value| ((value - center) * weight).mul_add(value - center, sum),
    ))
}

/// The largest magnitude of `weights[i] * (values[i] - center)`.
#[inline(always)]
pub fn weighted_peak<S: Simd>(simd: S, weights: &[f32], values: &[f32], center: f32) -> f32 {
    let [a, b, c, d] = fold(
        f32x8::splat(simd, 0.0),
        (weights, values),
        #[inline(always)]
        |peak, weight, value| peak.max(((value - center) * weight).abs()),
    );
    a.max(b).max(c.max(d)).reduce_max()
}

/// The least and the greatest of `values`, which are not empty.
#[inline(always)]
pub fn extremes<S: Simd>(simd: S, values: &[f32]) -> (f32, f32) {
    let (vectors, rest) = values.as_chunks::<LANES>();
    let mut least = padded(simd, rest, values[0]);
    let mut greatest = least;
    for vector in vectors {
        let vector = f32x8::load_array_ref(simd, vector);
        (least, greatest) = (least.min(vector), greatest.max(vector));
    }
    (least.reduce_min(), greatest.reduce_max())
}

/// The sum of `weights[r] * rows[r]`, for rows of `len` numbers.
#[inline(always)]
pub fn combine_rows<S: Simd>(simd: S, weights: &[f32], rows: &[&[f32]], len: usize) -> Vec<f32> {
    const BLOCK: usize = CHAINS * LANES;
    if len < BLOCK {
        return (0..len).map(|i| weights.iter().zip(rows).map(|(weight, row)| weight * row[i]).sum()).collect();
    }
    let mut out = vec![0.0; len];
    // The last block steps back to end with the rows, and writes a few sums again.
    for start in (0..len).step_by(BLOCK).map(|start| start.min(len - BLOCK)) {
        let mut sums = [f32x8::splat(simd, 0.0); CHAINS];
        for (&weight, row) in weights.iter().zip(rows) {
            for (sum, values) in sums.iter_mut().zip(row[start..][..BLOCK].as_chunks().0) {
                *sum = f32x8::load_array_ref(simd, values).mul_add(weight, *sum);
            }
        }
        for (sum, out) in sums.iter().zip(out[start..][..BLOCK].as_chunks_mut().0) {
            sum.store_array(out);
        }
    }
    out
}

/// The natural logarithm of a positive, normal number, to single precision. A loop over it vectorises.
#[inline(always)]
pub fn ln(x: f32) -> f32 {
    // With x = m · 2ᵉ and m within a factor √2 of 1, ln m = 2 artanh((m - 1) / (m + 1)), whose series falls fast.
    let exponent = (x.to_bits().cast_signed() - FRAC_1_SQRT_2.to_bits().cast_signed()) >> 23;
    let mantissa = f32::from_bits(x.to_bits().wrapping_sub((exponent << 23).cast_unsigned()));
    let s = (mantissa - 1.0) / (mantissa + 1.0);
    let square = s * s;
    exponent as f32 * LN_2 + s * (2.0 + square * (2.0 / 3.0 + square * (2.0 / 5.0 + square * (2.0 / 7.0))))
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;
    use fearless_simd::dispatch;

    use super::*;
    use crate::InstructionSet;
    use crate::kernels::noise;

    #[test]
    fn every_length_gives_what_a_plain_loop_does() {
        for (set, len) in InstructionSet::ALL.into_iter().flat_map(|set| (1..80).map(move |len| (set, len))) {
            let (weights, values) = (noise(len, 1), noise(len, 2));
            let pairs = || weights.iter().zip(&values);
            let plain = [
                values.iter().sum::<f32>() / len as f32,
                pairs().map(|(w, v)| w * (v - 0.3) * (v - 0.3)).sum(),
                pairs().map(|(w, v)| (w * (v - 0.3)).abs()).fold(0.0, f32::max),
                values.iter().copied().fold(f32::MAX, f32::min),
                values.iter().copied().fold(f32::MIN, f32::max),
            ];
            let fast = dispatch!(set.level(), simd => [
                mean(simd, &values),
                weighted_scatter(simd, &weights, &values, 0.3),
                weighted_peak(simd, &weights, &values, 0.3),
                extremes(simd, &values).0,
                extremes(simd, &values).1,
            ]);
            assert_relative_eq!(fast[..], plain[..], epsilon = 1e-5);

            let plain: Vec<f32> = pairs().map(|(w, v)| 2.0 * w - v).collect();
            let fast = dispatch!(set.level(), simd => combine_rows(simd, &[2.0, -1.0], &[&weights, &values], len));
            assert_relative_eq!(fast[..], plain[..], epsilon = 1e-6);
        }
    }

    #[test]
    fn ln_agrees_with_the_standard_library_over_all_normal_numbers() {
        for x in (f32::MIN_POSITIVE.to_bits()..=f32::MAX.to_bits()).step_by(9_973).map(f32::from_bits) {
            assert_relative_eq!(ln(x), x.ln(), epsilon = 1e-7, max_relative = 4e-7);
        }
    }
}
