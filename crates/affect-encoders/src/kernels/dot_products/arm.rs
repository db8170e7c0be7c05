use std::arch::aarch64::int32x4_t;
use std::arch::{asm, is_aarch64_feature_detected};

use fearless_simd::{Neon, i32x4, i32x8, prelude::*};

use super::by_halves;
use crate::kernels::tile::{Terms, Tile};

pub(crate) fn has_byte_products() -> bool {
    is_aarch64_feature_detected!("dotprod")
}

/// Sums a `tile`, or returns false if the CPU has no instruction for its `terms`.
#[inline(always)]
pub(in crate::kernels) fn multiply<S: Simd, const ROWS: usize, const PANELS: usize>(
    simd: S,
    terms: Terms,
    tile: &mut Tile<'_, ROWS, PANELS>,
) -> bool {
    match (terms, simd.level().as_neon()) {
        // SAFETY: the guard detects the feature that it enables.
        (Terms::Bytes, Some(neon)) if has_byte_products() => unsafe { bytes_with_dotprod(neon, tile) },
        _ => return false,
    }
    true
}

#[target_feature(enable = "dotprod")]
fn bytes_with_dotprod<const ROWS: usize, const PANELS: usize>(neon: Neon, tile: &mut Tile<'_, ROWS, PANELS>) {
    let add = |[sums, term, line]: [i32x4<Neon>; 3]| {
        let mut sums = int32x4_t::from(sums);
        // SAFETY: the feature is enabled, and only these registers are touched. The intrinsic is not stable.
        unsafe {
            asm!(
                "sdot {:v}.4s, {:v}.16b, {:v}.16b",
                inout(vreg) sums,
                in(vreg) int32x4_t::from(term),
                in(vreg) int32x4_t::from(line),
                options(pure, nomem, nostack, preserves_flags),
            );
        }
        sums.simd_into(neon)
    };
    let add_halves = |halves: [i32x8<Neon>; 3]| by_halves(halves, add);
    tile.sum(neon, |sums, term, line| by_halves([sums, term, line], add_halves));
}
