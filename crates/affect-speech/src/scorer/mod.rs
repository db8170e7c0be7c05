//! From rows of features to probabilities.
//!
//! Two [heads](head) score an utterance: one hears it alone, and one relative to its speaker's usual voice. Each
//! has an SVM for every [block](blocks) of features, whose scores are [fused](fusion) with weights learnt on
//! held-out speakers. [Trust](trust) in the speaker's statistics sets the mix of the two.

mod blocks;
mod enrolment;
mod fusion;
mod head;
mod scaling;
mod training;
mod trust;

use affect_core::ndarray::Array2;
use affect_core::{Error, Result};
use serde::{Deserialize, Serialize};

pub use blocks::Blocks;
pub use enrolment::Enrolment;
pub use training::Examples;

use fusion::{Fusion, softmax};
use head::Head;
use scaling::Scaling;
use trust::UsualSpeaker;

#[derive(Serialize, Deserialize)]
pub struct Scorer {
    blocks: Blocks,
    /// By the training set's statistics. It gives the "standard" rows that everything else takes.
    scaling: Scaling,
    alone: Head,
    /// Of the scores of `alone`.
    alone_fusion: Fusion,
    /// `None` if training had too few speakers with varied emotions; `alone` then takes the relative rows too.
    relative: Option<Relative>,
    usual: UsualSpeaker,
}

#[derive(Serialize, Deserialize)]
struct Relative {
    head: Head,
    /// Of the scores of both heads, those of `alone` first.
    fusion: Fusion,
}

/// A speaker's usual voice, and how sure we are of it.
#[derive(Serialize, Deserialize)]
struct Baseline {
    /// From standard rows to relative ones.
    scaling: Scaling,
    /// From 0 to 1.
    trust: f64,
}

impl Scorer {
    /// The number of features in a row.
    pub fn width(&self) -> usize {
        self.blocks.width()
    }

    /// Rows by classes, for `rows` that are all of one speaker.
    pub fn probabilities(&self, rows: Array2<f64>, enrolment: Option<&Enrolment>) -> Result<Array2<f64>> {
        let rows = self.scaling.apply(rows, &self.blocks);
        let logits = match enrolment {
            Some(enrolment) => enrolment.logits(self, &rows)?,
            None if rows.nrows() == 1 => self.alone_fusion.apply(&self.alone.scores(&rows, &self.blocks)?),
            None => self.logits(&rows, &self.baseline(&rows)?)?,
        };
        Ok(softmax(logits))
    }

    /// What the standard `rows` of one speaker show of their usual voice.
    fn baseline(&self, rows: &Array2<f64>) -> Result<Baseline> {
        let logits = self.alone_fusion.apply(&self.alone.scores(rows, &self.blocks)?);
        Ok(Baseline { scaling: Scaling::of_speaker(rows, &self.blocks), trust: self.usual.trust(logits) })
    }

    fn logits(&self, rows: &Array2<f64>, baseline: &Baseline) -> Result<Array2<f64>> {
        let mut scores = self.alone.scores(rows, &self.blocks)?;
        let alone = self.alone_fusion.apply(&scores);
        let rows = baseline.scaling.apply(rows.clone(), &self.blocks);
        let relative = match &self.relative {
            Some(Relative { head, fusion }) => {
                scores.extend(head.scores(&rows, &self.blocks)?);
                fusion.apply(&scores)
            }
            None => self.alone_fusion.apply(&self.alone.scores(&rows, &self.blocks)?),
        };
        Ok(alone * (1.0 - baseline.trust) + relative * baseline.trust)
    }

    /// Checks a loaded scorer against the `widths` of its model's sources of features.
    pub fn validate(&self, widths: &[usize], classes: usize) -> Result<()> {
        if self.blocks.widths() != widths {
            return Err(Error::Invalid(format!("it takes {:?} features, not {widths:?}", self.blocks.widths())));
        }
        self.scaling.validate(self.width())?;
        self.alone.validate(&self.blocks, classes)?;
        self.alone_fusion.validate(widths.len())?;
        if let Some(relative) = &self.relative {
            relative.head.validate(&self.blocks, classes)?;
            relative.fusion.validate(2 * widths.len())?;
        }
        self.usual.validate(classes)
    }
}
