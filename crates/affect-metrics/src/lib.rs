#![doc = include_str!("../README.md")]
#![warn(clippy::missing_errors_doc)]

mod bootstrap;
mod calibration;
mod confusion;
mod correlation;
mod cross_validation;
mod folds;
mod grid_search;
mod held_out;
mod k_fold;
mod mcnemar;
mod multi_label;
mod multinomial;
mod precision_recall;
mod scores;

pub use affect_core::{Context, Error, Groups, Pipeline, Progress, Result, ndarray, prelude};

pub use bootstrap::{Bootstrap, Interval};
pub use calibration::{ClassCalibration, calibration_error, class_calibration};
pub use confusion::ConfusionMatrix;
pub use correlation::pearson;
pub use cross_validation::{cross_apply, cross_validate, cross_validate_with};
pub use folds::{Folds, Split};
pub use grid_search::{GridSearch, GridSearchModel, Metric};
pub use held_out::{HeldOut, HeldOutFold};
pub use k_fold::KFold;
pub use mcnemar::{McNemar, mcnemar};
pub use multi_label::MultiLabelScores;
pub use precision_recall::{OperatingPoint, PrecisionRecall};
pub use scores::Scores;
