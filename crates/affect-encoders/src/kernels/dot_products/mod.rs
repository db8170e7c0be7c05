//! The instructions that add several products of small integers to each sum.
//!
//! `fearless_simd` offers none of them, and can detect only those of AVX-512. So this module takes `unsafe`, for twice
//! the products in a cycle on x86 and four times on ARM.
#![allow(unsafe_code, reason = "each instruction follows its detection")]

#[cfg_attr(target_arch = "x86_64", path = "x86.rs")]
#[cfg_attr(target_arch = "aarch64", path = "arm.rs")]
#[cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), path = "none.rs")]
mod architecture;

use fearless_simd::prelude::*;

pub(crate) use architecture::has_byte_products;
pub(super) use architecture::multiply;

/// Applies `operation` to the low halves of some vectors, and to the high halves.
#[inline(always)]
#[allow(dead_code, reason = "some architectures have no such instructions")]
fn by_halves<S: Simd, Whole, Half>([a, b, c]: [Whole; 3], operation: impl Fn([Half; 3]) -> Half) -> Whole
where
    Whole: SimdSplit<S, Split = Half>,
    Half: SimdCombine<S, Combined = Whole>,
{
    let [a, b, c] = [a.split(), b.split(), c.split()];
    operation([a.0, b.0, c.0]).combine(operation([a.1, b.1, c.1]))
}
