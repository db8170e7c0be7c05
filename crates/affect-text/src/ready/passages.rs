//! Reads a long message a few sentences at a time, so that length neither makes an emotion nor drowns one.

use std::ops::Range;

use affect_core::ndarray::{Array1, ArrayView2, Axis};
use affect_core::{Error, Result};
use serde::{Deserialize, Serialize};

use super::sign_off;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Passages {
    /// A message of up to so many bytes is one passage, since irony and contrast reach across its sentences.
    pub whole_bytes: usize,
    /// In a longer one, neighbouring sentences share a passage up to so many bytes.
    pub passage_bytes: usize,
    /// The index of the class that shows no emotion.
    pub neutral: usize,
    /// How many more passages the clearest one of each emotion counts for, if it is certain and no other emotion shows.
    pub lead: f64,
}

impl Passages {
    /// The bytes of each passage of `text`, up to its sign-off.
    pub fn split(&self, text: &str) -> Vec<Range<usize>> {
        let sentences = sign_off::sentences_before(text);
        let is_short = sentences.iter().map(Range::len).sum::<usize>() <= self.whole_bytes;
        let mut passages: Vec<Range<usize>> = Vec::new();
        for sentence in sentences {
            match passages.last_mut() {
                Some(passage) if is_short || sentence.end - passage.start <= self.passage_bytes => {
                    passage.end = sentence.end;
                }
                _ => passages.push(sentence),
            }
        }
        passages
    }

    /// What each passage counts for, given its `probabilities`. The shares sum to 1.
    ///
    /// Each counts once, and the clearest of each emotion counts for more, as far as it stands out from all that the
    /// passages show of other emotions. So one clear passage carries a calm mail. Among many mixed lines it is likelier
    /// a false alarm, and carries nothing.
    pub fn shares(&self, probabilities: ArrayView2<'_, f64>) -> Array1<f64> {
        let totals = probabilities.sum_axis(Axis(0));
        let felt = totals.sum() - totals[self.neutral];
        let mut weights = Array1::<f64>::ones(probabilities.nrows());
        for (class, column) in probabilities.columns().into_iter().enumerate() {
            let clearest = column.iter().enumerate().max_by(|a, b| a.1.total_cmp(b.1));
            if let Some((passage, probability)) = clearest.filter(|&(_, &p)| class != self.neutral && p > 0.0) {
                let focus = probability / (probability + (felt - totals[class]).max(0.0));
                weights[passage] += self.lead * (probability * focus).powi(2);
            }
        }
        &weights / weights.sum()
    }

    /// The probabilities of a message, if it has a passage. They are a mean, so never surer than its surest passage.
    pub fn pool(&self, probabilities: ArrayView2<'_, f64>) -> Option<Vec<f64>> {
        (!probabilities.is_empty()).then(|| self.shares(probabilities).dot(&probabilities).to_vec())
    }

    pub fn validate(&self, classes: usize) -> Result<()> {
        Error::check_at_least("classes", self.neutral.saturating_add(1), classes)?;
        Error::check_within("leads", 0.0..=1e6, [&self.lead])
    }
}
