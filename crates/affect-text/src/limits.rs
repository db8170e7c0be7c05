//! The sizes past which this crate refuses its input, besides those of every `affect` crate.

pub use affect_core::limits::*;

/// The longest text, in bytes: 1 MiB, which is a long novel.
pub const MAX_TEXT_BYTES: usize = 1 << 20;

/// The most texts in one training set.
pub const MAX_TRAINING_ROWS: usize = 10_000_000;

/// The most bytes of text in one training set: 1 GiB.
pub const MAX_TRAINING_BYTES: usize = 1 << 30;

/// The most distinct features in one training set. A million short texts have about five million.
pub const MAX_FEATURES: usize = 100_000_000;

/// The most entries, of 8 bytes each, in the feature matrix of a training set.
///
/// A set that would pass it trains without its bulkiest blocks: first WordNet's, then the character n-grams.
pub const MAX_ENTRIES: usize = 400_000_000;

/// The most weights in a model: features times classes. The rarest features are left out to stay below it.
pub const MAX_WEIGHTS: usize = 50_000_000;
