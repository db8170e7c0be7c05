use std::fmt;

use serde::{Deserialize, Serialize};

/// Ekman's six basic emotions, and none of them: the classes of the bundled model. Each displays in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Emotion {
    /// Also annoyance and disapproval.
    Anger,
    /// Revulsion, physical or moral.
    Disgust,
    /// Also nervousness.
    Fear,
    /// Every pleasant feeling: also love, gratitude, amusement, admiration and hope.
    Joy,
    /// No emotion shows.
    Neutral,
    /// Also disappointment, grief, remorse and embarrassment.
    Sadness,
    /// Also confusion and curiosity.
    Surprise,
}

impl Emotion {
    /// All seven, in sorted order.
    pub const ALL: [Self; 7] =
        [Self::Anger, Self::Disgust, Self::Fear, Self::Joy, Self::Neutral, Self::Sadness, Self::Surprise];

    /// The name in lower case, such as "joy".
    pub fn name(self) -> &'static str {
        ["anger", "disgust", "fear", "joy", "neutral", "sadness", "surprise"][self as usize]
    }
}

impl fmt::Display for Emotion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The bundled English model. The first call decodes it, which takes a few milliseconds.
///
/// The [crate's front page](crate#the-bundled-model) says what it was trained on, how accurate it is, and what it
/// should not be used for.
///
/// ```
/// use affect_text::Emotion;
///
/// let prediction = affect_text::english().classify("I'm so scared of tomorrow")?;
/// assert_eq!(prediction.label(), Some(&Emotion::Fear));
/// # Ok::<(), affect_text::Error>(())
/// ```
#[cfg(feature = "bundled")]
pub fn english() -> &'static crate::TextClassifierModel<Emotion> {
    use std::sync::LazyLock;

    use affect_core::ModelFile;

    static MODEL: LazyLock<crate::TextClassifierModel<Emotion>> = LazyLock::new(|| {
        ModelFile::from_bytes(include_bytes!("../data/english.affect")).expect("the bundled model is sound")
    });
    &MODEL
}
