#![doc = include_str!("../README.md")]
#![warn(clippy::missing_errors_doc)]

mod columns;
mod corpus;
mod error;
mod features;
pub mod limits;
mod lines;
mod names;
mod open_face;
mod recordings;
mod source;
mod table;
mod texts;

pub use affect_core::ndarray;

pub use columns::Columns;
pub use corpus::{Corpus, Splits, crema_d, emodb, goemotions, iemocap, ravdess, semeval, tweeteval, xed};
pub use error::{Error, Result};
pub use features::{FeatureTable, LabelledFeatures};
pub use names::same_label;
pub use open_face::OpenFace;
pub use recordings::{LabelledRecordings, Recordings};
pub use source::Source;
pub use texts::{LabelledTexts, ScoredTexts, TextRow, Texts};
