//! The sizes past which this crate refuses its input, besides those of every `affect` crate.

pub use affect_core::limits::*;

/// The most weights in one model: hyperplanes times columns, or binary problems times support vectors.
///
/// A linear model of this size nearly fills the largest model file.
pub const MAX_WEIGHTS: usize = 250_000_000;

/// The highest degree of a polynomial kernel.
pub const MAX_DEGREE: u32 = 20;
