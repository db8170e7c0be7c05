use std::collections::BTreeMap;
use std::fmt::{self, Display};

use affect_ahc_glr::Dendrogram;
use affect_core::ndarray::Array2;

/// What naive Bayes is given of each utterance. It prints as `EP`, `CP15`, `features` or `guide`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum System {
    /// Its emotion profile.
    EmotionProfile,
    /// Its profile over that many clusters.
    ClusterProfile(usize),
    /// The selected features themselves: a control that the paper lacks.
    Features,
    /// Its row of the [guide](crate::Protocol::guide), if there is one: what the clusters must beat to add anything.
    Guide,
}

impl Display for System {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::EmotionProfile => f.pad("EP"),
            Self::ClusterProfile(clusters) => f.pad(&format!("CP{clusters}")),
            Self::Features => f.pad("features"),
            Self::Guide => f.pad("guide"),
        }
    }
}

/// What a [`Protocol`](crate::Protocol) found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome<L> {
    /// The rows that were tested, in order: those of the test emotions, from speakers with at least two such rows.
    pub rows: Vec<usize>,
    /// The label of each of those rows.
    pub truth: Vec<L>,
    /// Each system's prediction for each of those rows.
    pub predictions: BTreeMap<System, Vec<L>>,
    /// The steps on the way, for each speaker who was tested.
    pub speakers: Vec<HeldOutSpeaker>,
}

/// The steps of a [`Protocol`](crate::Protocol) while one speaker was held out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HeldOutSpeaker {
    /// The speaker's rows that were tested.
    pub rows: Vec<usize>,
    /// The rows of all speakers who were not held out.
    pub training_rows: Vec<usize>,
    /// The clustering of those rows.
    pub dendrogram: Dendrogram,
    /// Each system's description of the tested rows.
    pub profiles: BTreeMap<System, Array2<f64>>,
}
