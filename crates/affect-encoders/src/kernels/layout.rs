//! How matrices lie in memory.

use fearless_simd::{f32x16, prelude::*};

/// The numbers in a vector: one cache line, and one to four registers.
pub(super) const LANES: usize = 16;

/// A vector in memory.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Line<T>(pub(super) [T; LANES]);

/// Rows that start `stride` apart in `values`. They may overlap, which makes a convolution a plain product.
#[derive(Clone, Copy)]
pub(crate) struct Strided<'a, T = f32> {
    pub(crate) values: &'a [T],
    pub(crate) stride: usize,
    pub(crate) rows: usize,
}

impl<'a, T> Strided<'a, T> {
    /// All of `values`, as adjoining rows of `width`.
    pub(crate) fn dense(values: &'a [T], width: usize) -> Self {
        Self { values, stride: width, rows: values.len() / width }
    }

    /// At most `most` rows, from the row `first` on.
    #[inline(always)]
    pub(crate) fn part(self, first: usize, most: usize) -> Self {
        Self { values: &self.values[first * self.stride..], rows: most.min(self.rows - first), ..self }
    }

    /// The first `width` values of a row.
    #[inline(always)]
    pub(super) fn row(&self, row: usize, width: usize) -> &'a [T] {
        &self.values[row * self.stride..][..width]
    }
}

/// Gives each of up to `LANES` `rows` one lane of the `lines`. Spare lanes repeat the last row.
///
/// `V` is the vector of four such values.
#[inline(always)]
pub(super) fn transpose<S: Simd, V: SimdBase<S>>(
    simd: S,
    rows: Strided<'_, V::Element>,
    lines: &mut [Line<V::Element>],
) {
    let width = lines.len();
    let (squares, rest) = lines.as_chunks_mut::<4>();
    for lane in (0..LANES).step_by(4) {
        let row = |offset: usize| rows.row((lane + offset).min(rows.rows - 1), width).as_chunks::<4>();
        let four = [row(0), row(1), row(2), row(3)];
        for (index, square) in squares.iter_mut().enumerate() {
            let (ac_low, ac_high) =
                V::from_slice(simd, &four[0].0[index]).interleave(V::from_slice(simd, &four[2].0[index]));
            let (bd_low, bd_high) =
                V::from_slice(simd, &four[1].0[index]).interleave(V::from_slice(simd, &four[3].0[index]));
            let columns =
                [ac_low.zip_low(bd_low), ac_low.zip_high(bd_low), ac_high.zip_low(bd_high), ac_high.zip_high(bd_high)];
            for (line, column) in square.iter_mut().zip(columns) {
                column.store_slice(&mut line.0[lane..lane + 4]);
            }
        }
        for (index, line) in rest.iter_mut().enumerate() {
            line.0[lane..lane + 4].copy_from_slice(&four.map(|(_, rest)| rest[index]));
        }
    }
}

/// The first `LANES` of `values`, with zeros for any that it lacks.
#[inline(always)]
pub(super) fn load_lanes<S: Simd>(simd: S, values: &[f32]) -> f32x16<S> {
    if let Some(whole) = values.first_chunk() {
        return f32x16::load_array_ref(simd, whole);
    }
    let mut padded = [0.0; LANES];
    padded[..values.len()].copy_from_slice(values);
    f32x16::load_array(simd, padded)
}

/// Stores as much of `vector` as `values` has room for.
#[inline(always)]
pub(super) fn store_lanes<S: Simd>(vector: f32x16<S>, values: &mut [f32]) {
    match values.first_chunk_mut() {
        Some(whole) => vector.store_array(whole),
        None => values.copy_from_slice(&vector.to_array()[..values.len()]),
    }
}

/// Asks for the cache line at `address`, which need not be valid.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables, reason = "only x86 has a stable intrinsic"))]
pub(super) fn prefetch<S: Simd>(simd: S, address: *const f32) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = simd.level().as_sse2() {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        fearless_simd::kernel!(
            #[inline(always)]
            fn hint(sse2: Sse2, address: *const f32) {
                _mm_prefetch::<_MM_HINT_T1>(address.cast());
            }
        );
        hint(sse2, address);
    }
}
