//! Which recordings to label next.

use affect_core::{Context, Error, Label, Result, Select};
use affect_profiles::unsure_rows;

use super::SpeechClassifierModel;
use crate::block::FeatureBlock;
use crate::limits::MAX_SUGGESTIONS;
use crate::recording::Recording;

impl<L: Label, B: FeatureBlock> SpeechClassifierModel<L, B> {
    /// The positions of the `count` `recordings` whose labels would teach this model most, the best first.
    ///
    /// They are close calls, typical of the other recordings and unlike each other. None that gets no answer is among
    /// them. Ask for a few dozen, label them, train again, and repeat; recordings that are
    /// [measured](crate::Extractor::measure_all) once serve every round.
    ///
    /// ```no_run
    /// use affect_speech::{Context, Recording, SpeechClassifierModel, prelude::*};
    ///
    /// let model: SpeechClassifierModel = SpeechClassifierModel::load("emotions.affect")?;
    /// let calls: Vec<_> = (0..2_000).map(|call| Recording::file(format!("calls/{call}.wav"))).collect();
    /// for call in model.suggest(&calls, 40, &Context::new())? {
    ///     println!("Please label calls/{call}.wav");
    /// }
    /// # Ok::<(), affect_speech::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `count` is past the [limit](MAX_SUGGESTIONS), the encoder cannot be opened, or `context` cancels the work.
    pub fn suggest(&self, recordings: &[Recording], count: usize, context: &Context<'_>) -> Result<Vec<usize>> {
        Error::check_at_most("suggestions", MAX_SUGGESTIONS, count)?;
        let (rows, measured) = self.measure_spoken(recordings, context)?;
        let predictions = self.classify_all_with(&measured, context)?;
        let features = |rows: &[usize]| {
            self.scorer.standardise(self.extractor.matrix(rows.iter().map(|&row| &measured[row]), &self.face_names)?)
        };
        Ok(rows.select_rows(&unsure_rows(&predictions, self.rule.priors(), count, features)?))
    }

    /// The positions of those `recordings` that can be read and hold speech, and the same measured.
    fn measure_spoken(&self, recordings: &[Recording], context: &Context<'_>) -> Result<(Vec<usize>, Vec<Recording>)> {
        let measured = self.extractor.measure_all(recordings, context)?.into_iter().enumerate();
        Ok(measured.filter_map(|(row, measured)| Some((row, measured.ok().filter(Recording::is_speech)?))).unzip())
    }
}

/// The positions of `count` `recordings` to label when there is no label yet: the middle one of each of their clusters.
///
/// The clusters are of the [`ready`](crate::ready) model's scores, so rare emotions get their turn. Recordings that
/// cannot be read or hold no speech are left out. Once there are labels, [`SpeechClassifierModel::suggest`] does better.
///
/// ```no_run
/// use affect_speech::{Context, Recording};
///
/// let calls: Vec<_> = (0..2_000).map(|call| Recording::file(format!("calls/{call}.wav"))).collect();
/// let first = affect_speech::suggest(&calls, 40, &Context::new())?;
/// # Ok::<(), affect_speech::Error>(())
/// ```
///
/// # Errors
///
/// If `count` is past the [limit](MAX_SUGGESTIONS), or `context` cancels the work.
#[cfg(feature = "bundled")]
pub fn suggest(recordings: &[Recording], count: usize, context: &Context<'_>) -> Result<Vec<usize>> {
    Error::check_at_most("suggestions", MAX_SUGGESTIONS, count)?;
    let ready = crate::ready();
    let sample = affect_core::spaced(recordings.len(), 2 * MAX_SUGGESTIONS);
    let (rows, measured) = ready.measure_spoken(&recordings.select_rows(&sample), context)?;
    let profiles = ready.scorer.even_logits(ready.extractor.matrix(measured.iter(), &[])?)?;
    Ok(sample.select_rows(&rows.select_rows(&affect_profiles::typical_rows(&profiles, count, context)?)))
}
