#![cfg_attr(feature = "bundled", doc = include_str!("../README.md"))]
#![cfg_attr(not(feature = "bundled"), doc = "Text classifiers that train on your own labels and need no tuning.")]

mod batches;
mod classifier;
mod emotion;
#[cfg_attr(not(feature = "encoders"), path = "encoder/absent.rs")]
mod encoder;
mod features;
pub mod limits;
mod prediction;
mod regressor;
mod scoring;
mod settings;
mod tagger;
mod training;

pub use affect_core::{Classes, Context, Error, Groups, Progress, Result, ndarray, prelude};
pub use affect_metrics as metrics;

pub use batches::batches;
pub use classifier::{TextClassifier, TextClassifierModel};
pub use emotion::Emotion;
#[cfg(feature = "bundled")]
pub use emotion::english;
#[cfg(feature = "encoders")]
pub use encoder::Encoder;
pub use features::{Block, FeatureBlock, Features};
pub use prediction::Prediction;
pub use regressor::{TextRegressor, TextRegressorModel};
pub use scoring::Cue;
pub use settings::Settings;
pub use tagger::{TextTagger, TextTaggerModel};
