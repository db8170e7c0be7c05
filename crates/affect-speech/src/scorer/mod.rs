//! From rows of features to probabilities.
//!
//! Two [heads](head) score an utterance: one hears it alone, and one relative to its speaker's usual voice. Each has an
//! SVM for every block of features, but with [few labels](few_labels) the first is one model of all blocks. Held-out speakers give the [calibration]: the weight of each SVM, the [trust] in a
//! speaker's statistics that mixes the two heads, and how much [novelty] is usual.

mod calibration;
mod enrolment;
mod examples;
mod few_labels;
mod head;
mod novelty;
mod rehearsal;
mod scoring;
mod standard;
mod training;
mod trust;
pub mod version_1;
mod waves;

pub use enrolment::Enrolment;
pub use examples::Examples;
pub use few_labels::{Help, Ready};
pub use scoring::Scorer;
pub use standard::Standard;
pub use waves::Waves;
