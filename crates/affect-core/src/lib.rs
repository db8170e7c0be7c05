#![doc = include_str!("../README.md")]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![warn(clippy::missing_errors_doc)]

mod checks;
mod classes;
mod context;
mod decision;
mod emotion;
mod error;
mod exp;
mod fault;
mod groups;
pub mod limits;
mod matrix;
mod model_file;
mod output;
mod pipeline;
mod prediction;
mod scaling;
mod select;
mod simd;
mod sparse;
#[cfg(feature = "testing")]
pub mod testing;
mod traits;

pub use ndarray;

pub use classes::{ClassName, Classes, Label};
pub use context::{Context, Counter, Progress, ProgressFn};
pub use decision::DecisionRule;
pub use emotion::Emotion;
pub use error::{Error, Result};
pub use exp::power_of_two;
pub use fault::FileFault;
pub use groups::Groups;
pub use matrix::{Dense, Matrix, Rows};
pub use model_file::{FORMAT_VERSION, ModelFile, ModelInfo, check_model_output, load_with, migrate, saved_version};
pub use output::{check_output, write_atomically};
pub use pipeline::Pipeline;
pub use prediction::{NoAnswer, Prediction};
pub use scaling::{Scaler, ScalerModel, scale_within_groups};
pub use select::{Select, spaced};
pub use simd::InstructionSet;
pub use sparse::{SparseRow, SparseRows};
pub use traits::{Classify, Fit, Labelled, Predict, Recognise, Transform};

/// The traits whose methods fit, apply, save and load a model.
pub mod prelude {
    pub use crate::{Classify, Fit, Labelled, ModelFile, Predict, Recognise, Transform};
}
