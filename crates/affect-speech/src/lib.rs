#![doc = include_str!("../README.md")]

mod acoustics;
mod block;
mod classifier;
mod encoder;
mod extractor;
pub mod limits;
mod model;
mod prediction;
mod recording;
mod scorer;
mod timeline;

pub use affect_core::{Context, Error, Groups, Progress, Result, ndarray, prelude};
#[cfg(feature = "encoders")]
pub use affect_encoders::{EncoderRecord, SpeechEncoder};
pub use affect_metrics as metrics;
pub use affect_signal::{Audio, AudioReader, SAMPLE_RATE};

pub use block::FeatureBlock;
pub use classifier::SpeechClassifier;
pub use extractor::Extractor;
pub use model::SpeechClassifierModel;
pub use prediction::Prediction;
pub use recording::Recording;
pub use timeline::{Segment, Timeline};
