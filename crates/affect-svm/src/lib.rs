#![doc = include_str!("../README.md")]
#![warn(clippy::missing_errors_doc)]

mod calibration;
mod kernel;
pub mod libsvm;
pub mod limits;
mod linear;
mod multiclass;
mod newton;
mod problem;
mod rows;

pub use affect_core::{
    Classes, Context, Error, Groups, InstructionSet, Pipeline, Result, Scaler, ScalerModel, SparseRows, ndarray,
    prelude,
};

pub use calibration::{
    Calibrated, CalibratedModel, Ceilings, Fusion, SigmoidCalibrator, SigmoidCalibratorModel, SoftmaxCalibrator,
    SoftmaxCalibratorModel, softmax,
};
pub use kernel::{Kernel, KernelSvm, KernelSvmModel};
pub use linear::{
    Hyperplanes, LinearSvm, LinearSvmModel, LinearSvr, LinearSvrModel, Loss, MultiLabelSvm, MultiLabelSvmModel,
    MultiTargetSvr, MultiTargetSvrModel,
};
pub use multiclass::{ClassWeights, Multiclass};
