//! The activation and the layer normalisation.

use std::f32::consts::FRAC_1_SQRT_2;

use fearless_simd::{Level, dispatch, f32x16, prelude::*};

use super::layout::LANES;

/// Gives each row mean 0 and variance 1, then scales and shifts each column.
pub(crate) fn layer_norm(level: Level, rows: &mut [f32], scale: &[f32], shift: &[f32], epsilon: f32) {
    dispatch!(level, simd => normalise_rows(simd, rows, scale, shift, epsilon));
}

/// x·Φ(x), where Φ is the normal distribution function.
///
/// That is max(x, 0) − |x|·erfc(|x|/√2)/2, with erfc(z) = p(z)⁻¹⁶ to within 3·10⁻⁷ (Abramowitz and Stegun, 7.1.28).
#[inline(always)]
pub(super) fn gelu<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    const P: [f32; 7] = [4.306_38e-5, 2.765_672e-4, 1.520_143e-4, 9.270_527e-3, 4.228_201e-2, 7.052_308e-2, 1.0];
    // Beyond 10 the second term is below 10⁻¹⁸, and the power would soon overflow.
    let size = x.abs().min(10.0);
    let mut power = polynomial(size * FRAC_1_SQRT_2, P);
    for _ in 0..4 {
        power *= power;
    }
    (size / power).mul_add(-0.5, x.max(0.0))
}

/// Horner's rule; the highest power's coefficient comes first.
#[inline(always)]
fn polynomial<S: Simd, const N: usize>(x: f32x16<S>, coefficients: [f32; N]) -> f32x16<S> {
    let mut value = f32x16::splat(x.simd, coefficients[0]);
    for &coefficient in &coefficients[1..] {
        value = value.mul_add(x, coefficient);
    }
    value
}

#[inline(always)]
fn normalise_rows<S: Simd>(simd: S, rows: &mut [f32], scale: &[f32], shift: &[f32], epsilon: f32) {
    let width = scale.len();
    for row in rows.chunks_exact_mut(width) {
        let mean = sum_of_powers::<S, 1>(simd, row, 0.0) / width as f32;
        let squares = sum_of_powers::<S, 2>(simd, row, mean);
        let precision = (squares / width as f32 + epsilon).sqrt().recip();
        for ((value, scale), shift) in row.iter_mut().zip(scale).zip(shift) {
            *value = (*value - mean) * precision * scale + shift;
        }
    }
}

/// The sum of the `values` less `centre`, or of the squares of those.
#[inline(always)]
pub(super) fn sum_of_powers<S: Simd, const POWER: i32>(simd: S, values: &[f32], centre: f32) -> f32 {
    // With one sum, each addition would wait for the last.
    let mut sums = [f32x16::splat(simd, 0.0); 4];
    let (runs, rest) = values.as_chunks::<{ 4 * LANES }>();
    for run in runs {
        for (sum, vector) in sums.iter_mut().zip(run.as_chunks().0) {
            let deviations = f32x16::load_array_ref(simd, vector) - centre;
            *sum = if POWER == 2 { deviations.mul_add(deviations, *sum) } else { *sum + deviations };
        }
    }
    let whole = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    whole.reduce_sum() + rest.iter().map(|value| (value - centre).powi(POWER)).sum::<f32>()
}

#[cfg(test)]
mod tests {
    use affect_core::InstructionSet;
    use approx::assert_abs_diff_eq;

    use super::*;

    /// Φ(x), by integrating the normal density with the midpoint rule.
    fn normal_distribution(x: f64) -> f64 {
        let step = x / 5000.0;
        let heights = (0..5000).map(|index| (-0.5 * ((f64::from(index) + 0.5) * step).powi(2)).exp());
        0.5 + heights.sum::<f64>() * step / std::f64::consts::TAU.sqrt()
    }

    #[test]
    fn gelu_follows_the_normal_distribution() {
        for set in InstructionSet::ALL {
            let activate = |x: f32| dispatch!(set.level(), simd => gelu(f32x16::splat(simd, x)).to_array()[0]);
            for x in (-125..=125).map(|tenths| tenths as f32 / 10.0) {
                assert_abs_diff_eq!(activate(x), x * normal_distribution(x.into()) as f32, epsilon = 3e-6);
            }
            assert_abs_diff_eq!([-1e30, 1e30].map(activate)[..], [0.0, 1e30][..]);
        }
    }

    #[test]
    fn layer_norm_equals_the_plain_formula_at_any_width() {
        let mut rng = fastrand::Rng::with_seed(3);
        for (width, set) in (1..140).flat_map(|width| InstructionSet::ALL.map(|set| (width, set))) {
            let [mut row, scale, shift] = [(); 3].map(|()| (0..width).map(|_| rng.f32()).collect::<Vec<_>>());
            let mean = row.iter().sum::<f32>() / width as f32;
            let variance = row.iter().map(|value| (value - mean).powi(2)).sum::<f32>() / width as f32;
            let expected: Vec<_> =
                (0..width).map(|at| (row[at] - mean) / (variance + 0.01).sqrt() * scale[at] + shift[at]).collect();
            layer_norm(set.level(), &mut row, &scale, &shift, 0.01);
            assert_abs_diff_eq!(row[..], expected[..], epsilon = 1e-5);
        }
    }
}
