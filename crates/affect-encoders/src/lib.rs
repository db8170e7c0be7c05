#![doc = include_str!("../README.md")]
#![cfg_attr(not(feature = "tokenizers"), allow(dead_code, reason = "parts of the shared code serve text alone"))]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![warn(clippy::missing_errors_doc)]

mod batches;
mod error;
mod files;
mod fingerprint;
mod hub;
mod kernels;
mod opening;
mod precision;
mod record;
mod saved;
mod small_bert;
mod source;
mod speech;
#[cfg(feature = "testing")]
#[doc(hidden)]
pub mod testing;
#[cfg(feature = "tokenizers")]
mod text;
mod transformer;

pub use affect_core::{Context, InstructionSet, Progress, ndarray, prelude};

pub use error::{Error, Result};
pub use precision::Precision;
pub use record::EncoderRecord;
pub use saved::SavedEncoder;
pub use small_bert::SmallBert;
pub use source::Source;
pub use speech::{SmallWhisper, SpeechEncoder, VoiceDetector};
#[cfg(feature = "tokenizers")]
pub use text::TextEncoder;
