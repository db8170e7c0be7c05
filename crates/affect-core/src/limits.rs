//! The sizes past which every `affect` crate refuses its input.

/// The most classes in one problem. More nearly always means that the wrong column was taken for the labels.
pub const MAX_CLASSES: usize = 1_000;

/// The most columns in a matrix.
pub const MAX_COLUMNS: usize = 1 << 28;

/// The most cells in a dense matrix that a crate builds: 8 GiB of them.
pub const MAX_DENSE_CELLS: usize = 1 << 30;

/// The largest magnitude in a matrix. Below it, squares and their sums stay finite in single precision.
pub const MAX_MAGNITUDE: f64 = 1e15;

/// The largest model file, in bytes: 1 GiB.
pub const MAX_MODEL_BYTES: usize = 1 << 30;
