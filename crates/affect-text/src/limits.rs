//! The sizes past which this crate refuses its input, besides those of every `affect` crate.

pub use affect_core::limits::*;
pub use affect_profiles::MAX_SUGGESTIONS;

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

/// The most labelled texts with which a classifier learns from unlabelled texts too, or corrects the ready model.
///
/// Past this, or past [`MAX_FEW_CLASSES`], it learns from the labels alone.
pub const MAX_FEW_TEXTS: usize = 1_500;

/// The most classes with which it does.
pub const MAX_FEW_CLASSES: usize = 32;

/// The unlabelled texts that a classifier learns from. Of more, or of more than 2 MB, it takes an even sample.
pub const MAX_UNLABELLED_TEXTS: usize = 3_000;
