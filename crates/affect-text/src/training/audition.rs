//! Decides on inner folds whether the bundled encoder earns its time and its place in the model's file.

use affect_core::{Context, Groups, Result, Select};

use super::design::Design;
use super::{EncoderChoice, Task, Trainer};
use crate::encoder::{AnyEncoder, SmallEncoder};
use crate::{Block, FeatureBlock};

/// The first trial encodes about so much text. An encoder helps most with few rows, so if it fails there it is out.
const FIRST_TRIAL_BYTES: usize = 60_000;

/// It takes at least so many rows, however long they are.
const FIRST_TRIAL_ROWS: usize = 200;

/// With more text than this, about 25,000 short rows, encoding would take longer than all the rest of training.
const MAX_BYTES: usize = 2_000_000;

/// The encoder takes as much room as so many features. Whoever asks for fewer wants a smaller model than that.
const SIZE_IN_FEATURES: usize = 200_000;

/// How far the encoder must lower a row's loss, and by how many standard errors more. Chosen on TweetEval's training
/// and validation tweets. Without the first, it would win tasks that the words solve, by being surer still.
const MIN_GAIN: f64 = 0.003;
const STANDARD_ERRORS: f64 = 0.25;

/// The standard errors by which it may fall short of that where it has the benefit of the doubt.
const DOUBT_IN_ERRORS: f64 = 3.0;

/// When the bundled encoder joins a model.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Entry {
    /// For English texts, where inner folds show a gain.
    OnMerit,
    /// Also where they are too few for folds, since the ready model comes with it.
    AlsoUntried,
    /// Unless folds show that it adds nothing. The classes are the ready model's, which says more than a few rows can.
    UnlessUseless,
    /// For any texts.
    Always,
}

impl<B: FeatureBlock> Trainer<B> {
    pub fn auditions(&self) -> bool {
        matches!(self.encoder, EncoderChoice::Bundled)
    }

    /// Whether a model may be as large as the bundled parts make it.
    pub fn has_room(&self) -> bool {
        self.max_features >= SIZE_IN_FEATURES
    }

    /// The bundled encoder, if it helps. Then `design` is left with its features for all `texts`, and otherwise with none.
    pub(super) fn audition<T: Task>(
        &self,
        texts: &[&str],
        task: &T,
        groups: Option<&Groups>,
        entry: Entry,
        design: &mut Design,
        context: &Context<'_>,
    ) -> Result<Option<AnyEncoder>> {
        let bytes: usize = texts.iter().map(|text| text.len()).sum();
        let encoder = (bytes <= MAX_BYTES && self.has_room()).then(SmallEncoder::bundled).flatten();
        let Some(encoder) = encoder else { return Ok(None) };
        let groups = match (entry, groups) {
            (Entry::OnMerit, None) => return Ok(None),
            (Entry::OnMerit | Entry::AlsoUntried | Entry::UnlessUseless, Some(groups)) => groups,
            _ => {
                design.set_encoded(&Vec::from_iter(0..texts.len()), encoder.encode(texts, context)?);
                return Ok(Some(AnyEncoder::Carried(encoder)));
            }
        };
        let errors = if entry == Entry::UnlessUseless { -DOUBT_IN_ERRORS } else { STANDARD_ERRORS };
        let mean_weight = task.weights().iter().sum::<f64>() / texts.len() as f64;
        let first_trial = (texts.len() * FIRST_TRIAL_BYTES / bytes.max(1)).max(FIRST_TRIAL_ROWS);
        // A first trial on most of the rows would save nothing.
        let sizes = (2 * first_trial < texts.len()).then_some(first_trial).into_iter().chain([texts.len()]);
        for size in sizes {
            let rows = self.sample(texts.len(), size);
            design.set_encoded(&rows, encoder.encode(&texts.select_rows(&rows), context)?);
            let with = design.feasible(self.settings.unwrap_or_default())?;
            let search = self.search(task, design, &rows, groups, with, context)?;
            let gain = search.map(|search| search.gain_over(with.weight(Block::Encoder, 0.0), context)).transpose()?;
            if gain.is_none_or(|gain| gain.mean <= MIN_GAIN * mean_weight + errors * gain.standard_error) {
                design.clear_encoded();
                return Ok(None);
            }
        }
        Ok(Some(AnyEncoder::Carried(encoder)))
    }
}
