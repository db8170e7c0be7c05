//! The crate through its public API.

#[cfg(feature = "bundled")]
mod bundled;
mod classifier;
mod corpora;
mod custom_block;
#[cfg(feature = "encoders")]
mod encoder;
mod files;
mod limits;
mod other_targets;
mod samples;
mod writing;
