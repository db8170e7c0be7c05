//! The sizes past which this crate refuses its input.

/// The limit on the smaller of a matrix's row and column counts. Memory grows with its square, and time with its cube.
pub const MAX_RANK: usize = 10_000;
