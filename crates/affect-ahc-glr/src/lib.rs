#![doc = include_str!("../README.md")]
#![warn(clippy::missing_errors_doc)]

mod agglomerative;
mod bounds;
mod cholesky;
mod cluster;
mod dendrogram;
mod glr;
pub mod limits;
mod linkage;
mod model;
mod scatter;
mod screen;
mod search;
mod stop;
mod triangle;
mod units;

pub use affect_core::{Context, Error, Groups, InstructionSet, Progress, Result, ndarray, prelude};

pub use agglomerative::Agglomerative;
pub use cluster::Cluster;
pub use dendrogram::{Dendrogram, Merge};
pub use linkage::{Linkage, Ward};
pub use model::AgglomerativeModel;
pub use scatter::Covariance;
pub use stop::Stop;
