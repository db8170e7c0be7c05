use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Error;

/// Ekman's six basic emotions, and none of them: the classes of the ready-made models.
///
/// Each displays in lower case, and parses from its noun or its usual adjective in any case.
///
/// ```
/// use affect_core::Emotion;
///
/// assert_eq!("Angry".parse::<Emotion>()?, Emotion::Anger);
/// assert_eq!(Emotion::Anger.to_string(), "anger");
/// # Ok::<(), affect_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Emotion {
    /// From annoyance to rage.
    Anger,
    /// Revulsion, physical or moral.
    Disgust,
    /// From worry to terror.
    Fear,
    /// Every pleasant feeling.
    Joy,
    /// No emotion shows.
    Neutral,
    /// From disappointment to grief.
    Sadness,
    /// At something unexpected, whether good or bad.
    Surprise,
}

impl Emotion {
    /// All seven, in sorted order.
    pub const ALL: [Self; 7] =
        [Self::Anger, Self::Disgust, Self::Fear, Self::Joy, Self::Neutral, Self::Sadness, Self::Surprise];

    /// The name in lower case, such as "joy".
    pub fn name(self) -> &'static str {
        self.words()[0]
    }

    /// The emotion that a label of any type is named after: a string or an enum's variant that would parse as it.
    ///
    /// ```
    /// use affect_core::Emotion;
    ///
    /// assert_eq!(Emotion::of_label(&"Angry"), Some(Emotion::Anger));
    /// assert_eq!(Emotion::of_label(&Emotion::Joy), Some(Emotion::Joy));
    /// assert_eq!(Emotion::of_label(&3), None);
    /// ```
    pub fn of_label(label: &impl fmt::Debug) -> Option<Self> {
        format!("{label:?}").trim_matches('"').parse().ok()
    }

    /// The name, and the other words that corpora have for it.
    fn words(self) -> &'static [&'static str] {
        match self {
            Self::Anger => &["anger", "angry"],
            Self::Disgust => &["disgust", "disgusted"],
            Self::Fear => &["fear", "fearful", "afraid"],
            Self::Joy => &["joy", "joyful", "happy", "happiness"],
            Self::Neutral => &["neutral"],
            Self::Sadness => &["sadness", "sad"],
            Self::Surprise => &["surprise", "surprised"],
        }
    }
}

impl fmt::Display for Emotion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Emotion {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let is_named = |emotion: &Self| emotion.words().iter().any(|word| word.eq_ignore_ascii_case(name.trim()));
        Self::ALL.into_iter().find(is_named).ok_or_else(|| Error::unknown_class(format_args!("{name:?}"), Self::ALL))
    }
}
