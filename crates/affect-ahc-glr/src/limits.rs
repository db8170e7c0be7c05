//! The sizes past which this crate refuses its input.

/// The most rows, or groups of rows, that a clustering may start from.
///
/// Time grows with the square of their number, and this many take hours at twenty columns.
pub const MAX_LEAVES: usize = 1_000_000;

/// The farthest that a value may lie from its column's mean, in square roots of the ridge.
///
/// Past this, adding the ridge to the square of the value no longer changes an `f64`, and costs lose digits on the
/// way there. The default ridge is never that small.
pub const MAX_SPREAD: f64 = 1e8;
