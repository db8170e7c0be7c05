//! The sizes past which this crate refuses its input.

pub use affect_profiles::MAX_SUGGESTIONS;

/// The longest [`Recording`](crate::Recording), in seconds: ten minutes, far more than one emotion lasts.
///
/// A [`Timeline`](crate::Timeline) takes audio of any length.
pub const MAX_RECORDING_SECONDS: usize = 600;

/// The most recordings to train on, or to enrol a speaker with.
pub const MAX_TRAINING_RECORDINGS: usize = 200_000;

/// The most features of a face, or of a [`FeatureBlock`](crate::FeatureBlock).
pub const MAX_BLOCK_FEATURES: usize = 100_000;

/// The most degraded [copies](crate::Extractor::copies) of a recording.
pub const MAX_COPIES: usize = 100;

/// The most labelled recordings with which a classifier learns from unlabelled ones too, or corrects the ready model.
///
/// Past this, or past [`MAX_FEW_CLASSES`], it learns from the labels alone.
pub const MAX_FEW_RECORDINGS: usize = 400;

/// The most classes with which it does.
pub const MAX_FEW_CLASSES: usize = 32;

/// The unlabelled recordings that a classifier learns from. Of more, it takes an even sample.
pub const MAX_UNLABELLED_RECORDINGS: usize = 3_000;
