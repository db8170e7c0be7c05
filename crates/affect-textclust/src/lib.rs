#![cfg_attr(feature = "bundled", doc = include_str!("../README.md"))]
#![cfg_attr(not(feature = "bundled"), doc = "Emotion recognition in short text with word clusters over WordNet.")]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![warn(clippy::missing_errors_doc)]

mod classifier;
mod clustering;
mod distance;
mod lexicon;
pub mod limits;
mod tokens;
mod vocabulary;
mod weighting;

pub use affect_core::{Context, Error, Pipeline, Progress, Result, SparseRows, ndarray, prelude};
pub use affect_svm as svm;
pub use affect_wordnet as wordnet;

pub use classifier::{ClusterClassifier, ClusterClassifierModel, Evidence, Features};
pub use clustering::{Cluster, WordClustering, WordClusteringModel};
pub use distance::{JiangConrath, Senses, WordDistance};
pub use lexicon::EmotionLexicon;
pub use weighting::Weighting;
