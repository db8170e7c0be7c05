//! Probabilities from scores.

mod calibrated;
mod likelihood;
mod sigmoid;
mod softmax;

pub use calibrated::{Calibrated, CalibratedModel};
pub use sigmoid::{SigmoidCalibrator, SigmoidCalibratorModel};
pub use softmax::{SoftmaxCalibrator, SoftmaxCalibratorModel};
