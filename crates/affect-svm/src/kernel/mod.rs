//! Kernel machines, trained by sequential minimal optimisation (Fan, Chen and Lin 2005).

mod classifier;
mod expansion;
mod function;
mod points;
mod smo;

pub use classifier::{KernelSvm, KernelSvmModel};
pub use function::Kernel;
