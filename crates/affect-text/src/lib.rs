#![cfg_attr(feature = "bundled", doc = include_str!("../README.md"))]
#![cfg_attr(not(feature = "bundled"), doc = "Text classifiers that train on your own labels and need no tuning.")]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![warn(clippy::missing_errors_doc)]

mod answers;
mod any_model;
mod batches;
mod classifier;
mod encoder;
mod features;
pub mod limits;
mod ready;
mod regressor;
mod scoring;
mod sentences;
mod settings;
mod tagger;
mod training;
mod version_1;

pub use affect_core::{
    ClassName, Classes, Context, Emotion, Error, Groups, ModelInfo, NoAnswer, Prediction, Progress, Result, ndarray,
    prelude,
};
pub use affect_encoders::EncoderRecord;
pub use affect_metrics as metrics;

pub use any_model::TextModel;
pub use batches::batches;
#[cfg(feature = "bundled")]
pub use classifier::suggest;
pub use classifier::{TextClassifier, TextClassifierModel};
#[cfg(feature = "encoders")]
pub use encoder::Encoder;
pub use features::{Block, FeatureBlock, Features};
#[cfg(all(feature = "bundled", feature = "encoders"))]
pub use ready::multilingual;
#[doc(hidden)]
pub use ready::parts;
#[cfg(feature = "bundled")]
pub use ready::{english, english_without_encoder};
pub use regressor::{TextRegressor, TextRegressorModel};
pub use scoring::Cue;
pub use sentences::Sentence;
pub use settings::Settings;
pub use tagger::{TextTagger, TextTaggerModel};
