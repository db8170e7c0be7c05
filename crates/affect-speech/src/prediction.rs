use std::fmt::{self, Display};
use std::sync::Arc;

use affect_core::{Classes, Label};

/// What a model says of one utterance. It prints as `angry (91%)` or `no speech`.
///
/// ```no_run
/// use affect_speech::{Recording, SpeechClassifierModel, prelude::*};
///
/// let model: SpeechClassifierModel = SpeechClassifierModel::load("emotions.affect")?;
/// let prediction = model.classify(&Recording::file("call.mp3"))?;
/// if prediction.probability("angry") > 0.8 {
///     println!("{prediction}: call a supervisor");
/// }
/// # Ok::<(), affect_speech::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Prediction<L = String> {
    classes: Arc<Classes<L>>,
    probabilities: Vec<f64>,
    chosen: Option<usize>,
}

impl<L: Label> Prediction<L> {
    pub(crate) fn new(classes: Arc<Classes<L>>, probabilities: Vec<f64>) -> Self {
        Self { chosen: Some(classes.best(&probabilities)), classes, probabilities }
    }

    pub(crate) fn no_speech(classes: Arc<Classes<L>>) -> Self {
        Self { chosen: None, probabilities: classes.priors(), classes }
    }
}

impl<L> Prediction<L> {
    /// The likeliest class, or `None` if there is no speech: silence, steady noise, tones, or under 0.2 s of sound.
    pub fn label(&self) -> Option<&L> {
        self.chosen.map(|class| &self.classes[class])
    }

    /// The probability of the [`label`](Self::label).
    pub fn confidence(&self) -> Option<f64> {
        self.chosen.map(|class| self.probabilities[class])
    }

    /// The probability of `label`; 0 if it is not among the model's classes.
    pub fn probability<Q: ?Sized>(&self, label: &Q) -> f64
    where
        L: PartialEq<Q>,
    {
        self.classes.iter().position(|class| class == label).map_or(0.0, |class| self.probabilities[class])
    }

    /// Each class, in sorted order, with its probability. Without speech, these are the class priors.
    pub fn probabilities(&self) -> impl ExactSizeIterator<Item = (&L, f64)> {
        self.classes.iter().zip(self.probabilities.iter().copied())
    }
}

impl<L: Display> Display for Prediction<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.label().zip(self.confidence()) {
            // No model is certain, however its probability rounds.
            Some((label, confidence)) => f.pad(&format!("{label} ({:.0}%)", 100.0 * confidence.min(0.99))),
            None => f.pad("no speech"),
        }
    }
}
