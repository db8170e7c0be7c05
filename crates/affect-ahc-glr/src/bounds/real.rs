//! The two precisions that bounds are worked out in.

use std::f64::consts::LN_2;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, f64x8};

/// One number for each member of a block.
pub(super) type Vector<T, S> = <T as Real>::Vector<S>;

/// `f32` or `f64`.
pub(crate) trait Real: SimdFloatElement + Into<f64> + Send + Sync {
    /// The most that one operation can be off by, relative to its result.
    const ROUNDING: f64;
    /// The same for [`of`](Self::of).
    const CONVERSION: f64;
    /// How many members make a block.
    const LANES: usize;
    /// How many terms bring the series of [`ln`] within [`LN_ROUNDINGS`].
    const LN_TERMS: usize;

    type Array: Copy + Default + AsRef<[Self]> + AsMut<[Self]> + Send + Sync;
    type Vector<S: Simd>: SimdFloat<S, Element = Self, Array = Self::Array>;

    fn of(value: f64) -> Self;

    /// The m from 1 to 2, and the whole e, with x = m·2ᵉ. Infinity gives the first power of 2 past the range.
    fn split<S: Simd>(x: Self::Vector<S>) -> (Self::Vector<S>, Self::Vector<S>);
}

macro_rules! real {
    ($float:ident, $vector:ident, lanes: $lanes:literal, conversion: $conversion:expr, ln_terms: $terms:literal) => {
        impl Real for $float {
            const ROUNDING: f64 = $float::EPSILON as f64 / 2.0;
            const CONVERSION: f64 = $conversion;
            const LANES: usize = $lanes;
            const LN_TERMS: usize = $terms;

            type Array = [$float; $lanes];
            type Vector<S: Simd> = $vector<S>;

            #[inline(always)]
            fn of(value: f64) -> Self {
                value as $float
            }

            #[inline(always)]
            fn split<S: Simd>(x: $vector<S>) -> ($vector<S>, $vector<S>) {
                const BITS: u32 = $float::MANTISSA_DIGITS - 1;
                // The last bit of this number's mantissa is worth 1, so an integer put there is added to it.
                const WHOLE: $float = (1_u64 << BITS) as $float;
                let mantissa = $vector::from_bits(x.to_bits() & ((1 << BITS) - 1) | $float::to_bits(1.0));
                let exponent = $vector::from_bits(x.to_bits() >> BITS | WHOLE.to_bits());
                (mantissa, exponent - (WHOLE + ($float::MAX_EXP - 1) as $float))
            }
        }
    };
}

real!(f32, f32x16, lanes: 16, conversion: Self::ROUNDING, ln_terms: 5);
real!(f64, f64x8, lanes: 8, conversion: 0.0, ln_terms: 15);

/// A [`Vector`] at rest: one cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(crate) struct Lanes<T: Real>(pub(super) T::Array);

impl<T: Real> Lanes<T> {
    #[inline(always)]
    pub(super) fn get(&self, lane: usize) -> f64 {
        self.0.as_ref()[lane].into()
    }

    #[inline(always)]
    pub(super) fn load<S: Simd>(&self, simd: S) -> Vector<T, S> {
        SimdBase::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub(super) fn store<S: Simd>(&mut self, vector: Vector<T, S>) {
        vector.store_array(&mut self.0);
    }
}

#[inline(always)]
pub(super) fn splat<T: Real, S: Simd>(simd: S, value: T) -> Vector<T, S> {
    SimdBase::splat(simd, value)
}

/// `a` and `b` in the precision `T`, held by `store`.
pub(super) fn convert<'a, T: Real>(store: &'a mut Vec<T>, a: &[f64], b: &[f64]) -> (&'a [T], &'a [T]) {
    store.clear();
    store.extend(a.iter().map(|&value| T::of(value)));
    store.extend(b.iter().map(|&value| T::of(value)));
    store.split_at(a.len())
}

/// The relative error of [`ln`] from 1 up, in units of [`Real::ROUNDING`].
pub(super) const LN_ROUNDINGS: f64 = 40.0;

/// The logarithm of positive numbers, by ln m = 2·(z + z³/3 + z⁵/5 + …) with z = (m − 1)/(m + 1).
#[inline(always)]
pub(super) fn ln<T: Real, S: Simd>(simd: S, x: Vector<T, S>) -> Vector<T, S> {
    let (mantissa, exponent) = T::split(x);
    let z = (mantissa - T::of(1.0)) / (mantissa + T::of(1.0));
    let coefficient = |term: usize| T::of(2.0 / (2 * term + 1) as f64);
    let mut series = splat(simd, coefficient(T::LN_TERMS - 1));
    for term in (0..T::LN_TERMS - 1).rev() {
        series = series.mul_add(z * z, coefficient(term));
    }
    exponent.mul_add(T::of(LN_2), series * z)
}

/// The logarithm of a product of factors from ½ up. An overflow can only lower it.
pub(super) struct LogProduct<T: Real, S: Simd> {
    sum: Vector<T, S>,
    product: Vector<T, S>,
    factors: usize,
}

impl<T: Real, S: Simd> LogProduct<T, S> {
    /// How many factors share a logarithm. In `f32`, that leaves room for each to be 2 million.
    const GROUP: usize = 6;

    #[inline(always)]
    pub(super) fn new(simd: S) -> Self {
        Self { sum: splat(simd, T::of(0.0)), product: splat(simd, T::of(1.0)), factors: 0 }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, simd: S, factor: Vector<T, S>) {
        if self.factors == Self::GROUP {
            (self.sum, self.product, self.factors) = (self.total(simd), splat(simd, T::of(1.0)), 0);
        }
        self.product *= factor;
        self.factors += 1;
    }

    #[inline(always)]
    pub(super) fn total(&self, simd: S) -> Vector<T, S> {
        self.sum + ln::<T, S>(simd, self.product)
    }
}
