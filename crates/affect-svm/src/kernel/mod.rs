//! Kernel machines, trained by sequential minimal optimisation (Fan, Chen and Lin 2005).

mod cache;
mod classifier;
mod expansion;
mod function;
mod points;
mod postings;
mod shrinking;
mod smo;
mod spread;
mod table;
mod tiles;
mod training;
mod whole;

pub use classifier::{KernelSvm, KernelSvmModel};
pub use function::Kernel;
pub(crate) use whole::dot_products;
