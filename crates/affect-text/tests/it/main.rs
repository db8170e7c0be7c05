//! The crate through its public API.

#[cfg(feature = "bundled")]
mod bundled;
#[cfg(feature = "bundled")]
mod bundled_encoder;
mod classifier;
mod corpora;
mod custom_block;
#[cfg(feature = "encoders")]
mod encoder;
#[cfg(feature = "bundled")]
mod few_labels;
mod files;
mod limits;
mod long_texts;
#[cfg(feature = "bundled")]
mod messages;
mod other_targets;
mod samples;
mod writing;
