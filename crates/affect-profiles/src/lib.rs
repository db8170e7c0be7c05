#![doc = include_str!("../README.md")]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![warn(clippy::missing_errors_doc)]

mod few_labels;
mod naive_bayes;
#[cfg(feature = "protocol")]
mod outcome;
mod profiles;
#[cfg(feature = "protocol")]
mod protocol;
mod suggest;

pub use affect_ahc_glr::{Agglomerative, Dendrogram};
pub use affect_core::{Context, Emotion, Error, Groups, Progress, Result, ndarray, prelude};
#[cfg(feature = "protocol")]
pub use affect_pfa::Pfa;
pub use affect_svm::KernelSvm;

pub use few_labels::{FewLabels, FewLabelsModel, Profiled};
pub use naive_bayes::{NaiveBayes, NaiveBayesModel};
#[cfg(feature = "protocol")]
pub use outcome::{HeldOutSpeaker, Outcome, System};
pub use profiles::{ClusterProfiles, EmotionProfiles, ProfileModel};
#[cfg(feature = "protocol")]
pub use protocol::Protocol;
pub use suggest::{MAX_SUGGESTIONS, typical_rows, unsure_rows};
