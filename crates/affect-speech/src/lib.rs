#![doc = include_str!("../README.md")]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![warn(clippy::missing_errors_doc)]

mod acoustics;
mod block;
mod classifier;
mod detector;
mod encoder;
mod error;
mod extractor;
mod few_labels;
pub mod limits;
mod measurement;
mod model;
mod person;
#[cfg(feature = "bundled")]
mod ready;
mod recording;
mod scorer;
mod selection;
mod timeline;
mod training_set;
mod version_1;

pub use affect_core::{
    ClassName, Classes, Context, Emotion, Error, Groups, ModelInfo, NoAnswer, Prediction, Progress, Result, ndarray,
    prelude,
};
pub use affect_encoders::EncoderRecord;
#[cfg(feature = "encoders")]
pub use affect_encoders::SpeechEncoder;
pub use affect_metrics as metrics;
pub use affect_signal::{Audio, AudioReader, Error as AudioError, SAMPLE_RATE};

pub use block::FeatureBlock;
pub use classifier::SpeechClassifier;
pub use error::{RecordingError, RecordingFault};
pub use extractor::Extractor;
pub use measurement::Measurement;
pub use model::SpeechClassifierModel;
#[cfg(feature = "bundled")]
pub use model::suggest;
#[cfg(feature = "bundled")]
pub use ready::ready;
pub use recording::Recording;
pub use timeline::{Segment, Timeline};
