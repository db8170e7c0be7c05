#![doc = include_str!("../README.md")]
#![warn(clippy::missing_errors_doc)]

mod eigen;
mod k_means;
pub mod limits;
mod pca;
mod pfa;
mod scatter;

pub use affect_core::{Context, Error, Pipeline, Progress, Result, Scaler, ndarray, prelude};

pub use pca::{Pca, PcaModel};
pub use pfa::{Pfa, PfaModel};
