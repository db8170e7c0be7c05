#![doc = include_str!("../README.md")]

mod eigen;
mod k_means;
mod pca;
mod pfa;

pub use affect_core::{Context, Error, Pipeline, Result, Scaler, ndarray, prelude};

pub use pca::{MAX_RANK, Pca, PcaModel};
pub use pfa::{Pfa, PfaModel};
