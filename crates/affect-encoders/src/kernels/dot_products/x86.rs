use std::arch::asm;
use std::arch::x86_64::{__m512i, _mm256_dpbusd_avx_epi32, _mm256_dpbusd_epi32, _mm512_dpbusd_epi32};

use fearless_simd::{Avx2, Level, i32x8, prelude::*};

use super::by_halves;
use crate::kernels::tile::{Terms, Tile};

pub(crate) fn has_byte_products() -> bool {
    Level::new().as_avx2().is_some() && (has_avx_vnni() || has_narrow_avx512_vnni())
}

fn has_avx_vnni() -> bool {
    is_x86_feature_detected!("avxvnni")
}

/// Cascade Lake has this, but too little else of AVX-512 to count as having that.
fn has_narrow_avx512_vnni() -> bool {
    is_x86_feature_detected!("avx512vnni") && is_x86_feature_detected!("avx512vl")
}

/// Sums a `tile`, or returns false if `simd` has no instruction for its `terms`.
#[inline(always)]
pub(in crate::kernels) fn multiply<S: Simd, const ROWS: usize, const PANELS: usize>(
    simd: S,
    terms: Terms,
    tile: &mut Tile<'_, ROWS, PANELS>,
) -> bool {
    match (terms, simd.level().as_avx512(), simd.level().as_avx2()) {
        (Terms::Pairs, Some(avx512), _) => pairs_with_avx512(avx512, tile),
        (Terms::Bytes, Some(avx512), _) => bytes_with_avx512(avx512, tile),
        // SAFETY: the guard detects the first features that it enables, and the token stands for the rest.
        (Terms::Bytes, _, Some(avx2)) if has_avx_vnni() => unsafe { bytes_with_avx_vnni(avx2, tile) },
        // SAFETY: as above.
        (Terms::Bytes, _, Some(avx2)) if has_narrow_avx512_vnni() => unsafe { bytes_with_narrow_avx512(avx2, tile) },
        _ => return false,
    }
    true
}

fearless_simd::kernel!(
    fn pairs_with_avx512<const ROWS: usize, const PANELS: usize>(avx512: Avx512, tile: &mut Tile<'_, ROWS, PANELS>) {
        tile.sum(avx512, |sums, term, line| {
            let mut sums = __m512i::from(sums);
            // SAFETY: the token stands for VNNI, and only these registers are touched. The compiler would split the
            // intrinsic into two instructions.
            unsafe {
                asm!(
                    "vpdpwssd {}, {}, {}",
                    inout(zmm_reg) sums,
                    in(zmm_reg) __m512i::from(term),
                    in(zmm_reg) __m512i::from(line),
                    options(pure, nomem, nostack, preserves_flags),
                );
            }
            sums.simd_into(avx512)
        });
    }
);

fearless_simd::kernel!(
    fn bytes_with_avx512<const ROWS: usize, const PANELS: usize>(avx512: Avx512, tile: &mut Tile<'_, ROWS, PANELS>) {
        tile.sum(avx512, |sums, term, line| {
            _mm512_dpbusd_epi32(sums.into(), term.into(), line.into()).simd_into(avx512)
        });
    }
);

/// Without every feature of the token, its operations would be calls.
#[target_feature(enable = "avxvnni,avx2,bmi1,bmi2,cmpxchg16b,f16c,fma,fxsr,lzcnt,movbe,popcnt,xsave")]
fn bytes_with_avx_vnni<const ROWS: usize, const PANELS: usize>(avx2: Avx2, tile: &mut Tile<'_, ROWS, PANELS>) {
    let add = |[sums, term, line]: [i32x8<Avx2>; 3]| {
        _mm256_dpbusd_avx_epi32(sums.into(), term.into(), line.into()).simd_into(avx2)
    };
    tile.sum(avx2, |sums, term, line| by_halves([sums, term, line], add));
}

#[target_feature(enable = "avx512vnni,avx512vl,avx2,bmi1,bmi2,cmpxchg16b,f16c,fma,fxsr,lzcnt,movbe,popcnt,xsave")]
fn bytes_with_narrow_avx512<const ROWS: usize, const PANELS: usize>(avx2: Avx2, tile: &mut Tile<'_, ROWS, PANELS>) {
    let add = |[sums, term, line]: [i32x8<Avx2>; 3]| {
        _mm256_dpbusd_epi32(sums.into(), term.into(), line.into()).simd_into(avx2)
    };
    tile.sum(avx2, |sums, term, line| by_halves([sums, term, line], add));
}
