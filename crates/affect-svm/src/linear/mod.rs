//! Linear machines, all trained by dual coordinate descent (Hsieh et al. 2008; Ho and Lin 2012 for regression).

mod classifier;
mod descent;
mod hyperplanes;
mod lane_step;
mod lanes;
mod layout;
mod multi_label;
mod objective;
mod packed;
mod prefetch;
mod primal;
mod regression;
mod route;
mod schedule;
mod solution;
mod solver;
mod space;
#[cfg(test)]
mod tests;
mod vectors;

pub use classifier::{LinearSvm, LinearSvmModel};
pub use hyperplanes::Hyperplanes;
pub use multi_label::{MultiLabelSvm, MultiLabelSvmModel};
pub use objective::Loss;
pub use regression::{LinearSvr, LinearSvrModel, MultiTargetSvr, MultiTargetSvrModel};
