use affect_core::Result;
use affect_signal::Audio;

/// Features of your own, which a classifier weighs beside the built-in ones.
///
/// The block is saved with the model, so a model that has one is loaded as `SpeechClassifierModel<Label, YourBlock>`.
///
/// ```
/// use affect_speech::{Audio, FeatureBlock, Result, SpeechClassifier};
///
/// #[derive(Clone, serde::Serialize, serde::Deserialize)]
/// struct Crest;
///
/// impl FeatureBlock for Crest {
///     fn names(&self) -> Vec<String> {
///         vec!["crest".into()]
///     }
///
///     fn measure(&self, speech: &Audio) -> Result<Vec<f64>> {
///         Ok(vec![speech.samples().iter().fold(0.0, |peak, sample| f64::from(sample.abs()).max(peak))])
///     }
/// }
///
/// let classifier = SpeechClassifier::new().block(Crest);
/// assert_eq!(classifier.extractor().names().last().unwrap(), "crest");
/// ```
pub trait FeatureBlock: Clone + Send + Sync {
    /// The name of each feature.
    fn names(&self) -> Vec<String>;

    /// One finite value for each name. They need no scaling.
    ///
    /// `speech` has no silence at its ends, and a root mean square of 0.05 whatever the recording's gain.
    ///
    /// # Errors
    ///
    /// Whatever the block reports, for which [`Error::stage`](crate::Error::stage) wraps an error of your own. The
    /// recording then counts as unusable, as it does if the values are not finite or not one for each name.
    fn measure(&self, speech: &Audio) -> Result<Vec<f64>>;
}

/// No features.
impl FeatureBlock for () {
    fn names(&self) -> Vec<String> {
        Vec::new()
    }

    fn measure(&self, _: &Audio) -> Result<Vec<f64>> {
        Ok(Vec::new())
    }
}
