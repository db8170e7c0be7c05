//! The inner loops that the analyses share.
//!
//! A function that takes a `Simd` token is inlined into its caller, which `dispatch!` compiles once for each
//! instruction set. Transforms work on eight frames at once, one in each lane of a vector: the code then reads as
//! scalar code does, needs no shuffles, and gives a frame the same result whichever frames it travels with.

pub mod fft;
pub mod lanes;
pub mod slices;
pub mod window;

/// The numbers in one vector.
pub const LANES: usize = 8;

/// Seeded white noise between -1 and 1.
#[cfg(test)]
pub fn noise(len: usize, seed: u64) -> Vec<f32> {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..len).map(|_| 2.0 * rng.f32() - 1.0).collect()
}
