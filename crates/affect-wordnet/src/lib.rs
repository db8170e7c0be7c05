#![cfg_attr(feature = "bundled", doc = include_str!("../README.md"))]
#![cfg_attr(not(feature = "bundled"), doc = "WordNet with lemmas, information content and word similarity.")]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![warn(clippy::missing_errors_doc)]

mod error;
mod folder;
pub mod graph;
mod information_content;
mod lemma;
pub mod limits;
mod morphology;
mod pos;
mod relation;
mod similarity;
mod stop_words;
mod store;
mod synset;
mod taxonomy;
mod wordnet;

pub use petgraph;

pub use error::{Error, Result};
pub use information_content::InformationContent;
pub use lemma::{Lemma, Sense};
pub use pos::Pos;
pub use relation::Relation;
pub use similarity::{Meaning, Nearest, Pair, Prepared, Similarity};
pub use stop_words::STOP_WORDS;
pub use synset::Synset;
pub use wordnet::WordNet;
