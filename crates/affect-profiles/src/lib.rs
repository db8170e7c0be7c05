#![doc = include_str!("../README.md")]

mod naive_bayes;
mod outcome;
mod profiles;
mod protocol;

pub use affect_ahc_glr::{Agglomerative, Dendrogram};
pub use affect_core::{Context, Error, Groups, Progress, Result, ndarray, prelude};
pub use affect_pfa::Pfa;
pub use affect_svm::KernelSvm;

pub use naive_bayes::{NaiveBayes, NaiveBayesModel};
pub use outcome::{HeldOutSpeaker, Outcome, System};
pub use profiles::{ClusterProfiles, EmotionProfiles, ProfileModel};
pub use protocol::Protocol;
