//! Which texts to label next.

use affect_core::ndarray::Array2;
use affect_core::{Context, Error, Groups, Label, Result, Select};
use affect_profiles::unsure_rows;

use super::TextClassifierModel;
use crate::FeatureBlock;
use crate::encoder::{AnyEncoder, SmallEncoder};
use crate::limits::MAX_SUGGESTIONS;

impl<L: Label, B: FeatureBlock> TextClassifierModel<L, B> {
    /// The positions of the `count` `texts` whose labels would teach this model most, the best first.
    ///
    /// They are close calls, typical of the other texts and unlike each other. Of equal texts only the first counts, and
    /// none that gets no answer. Ask for a few dozen, label them, train again, and repeat.
    ///
    /// ```
    /// use affect_text::{Context, TextClassifier, prelude::*};
    ///
    /// let model = TextClassifier::new().fit(&["I love it", "I hate it"], &["joy", "anger"])?;
    /// let texts = ["I love it so much", "I love it and I hate it", "I hate it so much"];
    /// assert_eq!(model.suggest(&texts, 1, &Context::new())?, [1]);
    /// # Ok::<(), affect_text::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `count` is past the [limit](MAX_SUGGESTIONS), the encoder cannot be opened, or `context`
    /// cancels the work.
    pub fn suggest<S: AsRef<str>>(&self, texts: &[S], count: usize, context: &Context<'_>) -> Result<Vec<usize>> {
        among_distinct(texts, count, |texts| {
            let predictions = self.classify_all_with(texts, context)?;
            unsure_rows(&predictions, self.rule.priors(), count, |rows| self.points(&texts.select_rows(rows), context))
        })
    }

    /// Where texts lie near each other: among an encoder's features if one can read them, and else among their scores.
    fn points(&self, texts: &[&str], context: &Context<'_>) -> Result<Array2<f64>> {
        let own = self.scorer.encoder.as_ref().map(|weights| weights.encoder.clone());
        let bundled = || SmallEncoder::bundled().filter(|_| self.scorer.dictionary.is_english());
        match own.or_else(|| bundled().map(AnyEncoder::Carried)) {
            Some(encoder) => Ok(encoder.encode(texts, context)?.mapv(f64::from)),
            None => Ok(self.scorer.score(texts, context)?.values),
        }
    }
}

/// The positions of `count` `texts` to label when there is no label yet: the middle one of each of their clusters.
///
/// The clusters are of [`english`](crate::english)'s scores, so rare emotions get their turn. In another language the
/// texts are merely varied. Once there are labels, [`TextClassifierModel::suggest`] does better.
///
/// ```
/// use affect_text::Context;
///
/// let texts = ["I'm so happy", "What a happy day", "So happy for you", "This is terrifying", "I'm terrified"];
/// let [happy, afraid] = affect_text::suggest(&texts, 2, &Context::new())?[..] else { panic!() };
/// assert!(happy < 3 && afraid >= 3);
/// # Ok::<(), affect_text::Error>(())
/// ```
///
/// # Errors
///
/// If `count` is past the [limit](MAX_SUGGESTIONS), or `context` cancels the work.
#[cfg(feature = "bundled")]
pub fn suggest<S: AsRef<str>>(texts: &[S], count: usize, context: &Context<'_>) -> Result<Vec<usize>> {
    among_distinct(texts, count, |texts| {
        let sample = affect_core::spaced(texts.len(), 2 * MAX_SUGGESTIONS);
        let scores = crate::english().scorer.score(&texts.select_rows(&sample), context)?;
        let usable = Vec::from_iter((0..sample.len()).filter(|&row| scores.evidence[row].is_ok()));
        let typical = affect_profiles::typical_rows(&scores.values.select_rows(&usable), count, context)?;
        Ok(sample.select_rows(&usable.select_rows(&typical)))
    })
}

/// Lets `choose` pick `count` among the first copy of each text that is not blank.
fn among_distinct<S: AsRef<str>>(
    texts: &[S],
    count: usize,
    choose: impl FnOnce(&[&str]) -> Result<Vec<usize>>,
) -> Result<Vec<usize>> {
    Error::check_at_most("suggestions", MAX_SUGGESTIONS, count)?;
    let texts = Vec::from_iter(texts.iter().map(|text| text.as_ref().trim()));
    let firsts = Groups::new(&texts).members().into_iter().map(|copies| copies[0]);
    let firsts = Vec::from_iter(firsts.filter(|&row| !texts[row].is_empty()));
    Ok(firsts.select_rows(&choose(&texts.select_rows(&firsts))?))
}
