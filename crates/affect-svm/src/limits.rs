//! The sizes past which this crate refuses its input, besides those of every `affect` crate.

pub use affect_core::limits::*;

/// The most weights in a linear model: hyperplanes times columns. That many nearly fill the largest model file.
pub const MAX_WEIGHTS: usize = 250_000_000;

/// The highest degree of a polynomial kernel.
pub const MAX_DEGREE: u32 = 20;

/// The most rows that a [`KernelSvm`](crate::KernelSvm) trains on. Its time grows with their square or faster.
pub const MAX_KERNEL_ROWS: usize = 1_000_000;
