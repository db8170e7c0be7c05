//! Products of one row with the weights of `N` problems, which lie side by side.

use affect_core::SparseRow;
use fearless_simd::prelude::*;

/// The sums of a dot product, so that no addition waits for the one before it.
pub(super) const QUAD: usize = 4;

/// A SIMD vector with a lane for each of `N` problems. A lone problem is stored once, and fills every lane.
pub(super) trait Vector<S: Simd>: SimdFloat<S, Element = f32> {
    #[inline(always)]
    fn read<const N: usize>(simd: S, lanes: &[f32; N]) -> Self {
        if N == 1 { Self::splat(simd, lanes[0]) } else { Self::from_slice(simd, lanes) }
    }

    #[inline(always)]
    fn write<const N: usize>(self, lanes: &mut [f32; N]) {
        if N == 1 { lanes[0] = self[0] } else { self.store_slice(lanes) }
    }

    #[inline(always)]
    fn sparse_dot<const N: usize>(simd: S, row: SparseRow<'_>, weights: &[[f32; N]]) -> Self {
        let mut sums = [Self::splat(simd, 0.0); QUAD];
        let (slots, last_slots) = row.columns.as_chunks::<QUAD>();
        let (values, last_values) = row.values.as_chunks::<QUAD>();
        for (slots, values) in slots.iter().zip(values) {
            for part in 0..QUAD {
                sums[part] = Self::read(simd, &weights[slots[part] as usize]).mul_add(values[part], sums[part]);
            }
        }
        for (&slot, &value) in last_slots.iter().zip(last_values) {
            sums[0] = Self::read(simd, &weights[slot as usize]).mul_add(value, sums[0]);
        }
        (sums[0] + sums[1]) + (sums[2] + sums[3])
    }

    #[inline(always)]
    fn dense_dot<const N: usize>(simd: S, row: &[f32], weights: &[[f32; N]]) -> Self {
        let mut sums = [Self::splat(simd, 0.0); QUAD];
        let (quads, rest) = row.as_chunks::<QUAD>();
        for (values, weights) in quads.iter().zip(weights.as_chunks::<QUAD>().0) {
            for part in 0..QUAD {
                sums[part] = Self::read(simd, &weights[part]).mul_add(values[part], sums[part]);
            }
        }
        for (&value, weights) in rest.iter().zip(&weights[QUAD * quads.len()..]) {
            sums[0] = Self::read(simd, weights).mul_add(value, sums[0]);
        }
        (sums[0] + sums[1]) + (sums[2] + sums[3])
    }

    /// Adds to each problem's weights its lane's multiple of `row`.
    #[inline(always)]
    fn add_sparse<const N: usize>(self, row: SparseRow<'_>, weights: &mut [[f32; N]]) {
        let (slots, last_slots) = row.columns.as_chunks::<QUAD>();
        let (values, last_values) = row.values.as_chunks::<QUAD>();
        for (slots, values) in slots.iter().zip(values) {
            for part in 0..QUAD {
                self.add_to(&mut weights[slots[part] as usize], values[part]);
            }
        }
        for (&slot, &value) in last_slots.iter().zip(last_values) {
            self.add_to(&mut weights[slot as usize], value);
        }
    }

    #[inline(always)]
    fn add_to<const N: usize>(self, weights: &mut [f32; N], value: f32) {
        self.mul_add(value, Self::read(self.token(), weights)).write(weights);
    }
}

impl<S: Simd, V: SimdFloat<S, Element = f32>> Vector<S> for V {}

/// Slots of `N` numbers, all 0 at first, of which none straddles two cache lines.
pub(super) struct Slots<const N: usize> {
    cells: Vec<f32>,
    start: usize,
    count: usize,
}

impl<const N: usize> Slots<N> {
    pub fn new(count: usize) -> Self {
        // One spare slot lets the others start on a boundary.
        let cells = vec![0.0_f32; (count + 1) * N];
        let start = cells.as_ptr().align_offset(size_of::<[f32; N]>()).min(N);
        Self { cells, start, count }
    }

    pub fn as_mut_slice(&mut self) -> &mut [[f32; N]] {
        &mut self.cells[self.start..].as_chunks_mut().0[..self.count]
    }

    /// The first `lanes` numbers of each of the first `slots`.
    pub fn into_lanes(mut self, slots: usize, lanes: usize) -> Vec<f32> {
        for slot in 0..slots {
            let from = self.start + slot * N;
            self.cells.copy_within(from..from + N, slot * lanes);
        }
        self.cells.truncate(slots * lanes);
        self.cells.shrink_to_fit();
        self.cells
    }
}
