//! The sizes past which this crate refuses its input.

/// The longest text, in bytes: 1 MiB.
pub const MAX_TEXT_BYTES: usize = 1 << 20;

/// The most pairs of neighbouring words. More means that `alpha` is so low that the clusters would run together.
pub const MAX_NEIGHBOUR_PAIRS: usize = 2_000_000;

/// The largest emotion list, in bytes: 16 MiB.
pub const MAX_LIST_BYTES: u64 = 1 << 24;
