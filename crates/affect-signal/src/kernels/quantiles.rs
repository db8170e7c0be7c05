//! Exact quartiles without sorting.

use fearless_simd::{f32x8, prelude::*};

/// The lower and upper quartile of finite `values`, which are not empty and have these extremes.
#[inline(always)]
pub fn quartiles<S: Simd>(simd: S, values: &[f32], (least, greatest): (f32, f32)) -> [f64; 2] {
    let _ = (f32x8::splat(simd, least), greatest);
    let mut values = values.to_vec();
    [1, 3].map(|quarters| {
        let position = quarters * (values.len() - 1);
        let (_, &mut below, above) = values.select_nth_unstable_by(position / 4, f32::total_cmp);
        let above = above.iter().copied().reduce(f32::min).unwrap_or(below);
        f64::from(below) + (f64::from(above) - f64::from(below)) * (position % 4) as f64 / 4.0
    })
}
