use affect_core::{Classes, Context, Error, Fit, Label, Result};
use affect_svm::LinearSvm;

use crate::limits::MAX_TRAINING_RECORDINGS;
use crate::recording::group_speakers;
use crate::scorer::{Blocks, Examples, Scorer};
use crate::{Extractor, FeatureBlock, Recording, SpeechClassifierModel};

/// Learns emotions, or any other classes, from labelled [`Recording`]s.
///
/// Name the speakers if you know them. The model then also learns how an utterance stands out from its speaker's
/// others, and calibrates its probabilities on speakers that were held out. Every recording must be readable and
/// hold speech; [`Extractor::measure_all`] finds those that do not.
///
/// ```no_run
/// use affect_speech::{Recording, SpeechClassifier, prelude::*};
///
/// let table = [("a.wav", "mia", "angry"), ("b.wav", "mia", "calm"), ("c.wav", "abe", "angry"), ("d.wav", "abe", "calm")];
/// let recordings = table.map(|(path, speaker, _)| Recording::file(path).speaker(speaker));
/// let labels = table.map(|(_, _, label)| label);
/// SpeechClassifier::new().fit(&recordings, &labels)?.save("emotions.affect")?;
/// # Ok::<(), affect_speech::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct SpeechClassifier<B = ()> {
    extractor: Extractor<B>,
    c: f64,
    balance: f64,
    seed: u64,
}

impl Default for SpeechClassifier {
    fn default() -> Self {
        Self { extractor: Extractor::new(), c: 0.7, balance: 1.0, seed: 0 }
    }
}

impl SpeechClassifier {
    /// The defaults, with which every published figure was measured.
    pub fn new() -> Self {
        Self::default()
    }
}

impl<B: FeatureBlock> SpeechClassifier<B> {
    /// Adds the features of a pretrained encoder. The model records which, and refuses other weights.
    ///
    /// ```no_run
    /// use affect_speech::{SpeechClassifier, SpeechEncoder};
    ///
    /// let classifier = SpeechClassifier::new().encoder(SpeechEncoder::open("openai/whisper-base")?);
    /// # Ok::<(), affect_speech::Error>(())
    /// ```
    #[cfg(feature = "encoders")]
    pub fn encoder(self, encoder: crate::SpeechEncoder) -> Self {
        Self { extractor: self.extractor.encoder(encoder), ..self }
    }

    /// Adds features of your own, in place of any block added before.
    pub fn block<C: FeatureBlock>(self, block: C) -> SpeechClassifier<C> {
        SpeechClassifier { extractor: self.extractor.block(block), c: self.c, balance: self.balance, seed: self.seed }
    }

    /// The SVMs' cost of an error, on rows that are scaled to about unit length. The default is 0.7.
    pub fn c(self, c: f64) -> Self {
        Self { c, ..self }
    }

    /// How far rare classes are made to count like common ones, from 0 to 1.
    ///
    /// At 1, the default, all classes count the same, which serves mean recall. At 0 all recordings do, and
    /// probabilities also reflect how common each class was in training.
    pub fn balance(self, balance: f64) -> Self {
        Self { balance, ..self }
    }

    /// The seed of the inner folds and of the solver. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// What turns recordings into this classifier's features.
    pub fn extractor(&self) -> &Extractor<B> {
        &self.extractor
    }
}

/// Groups in the context keep rows together in the inner folds, and serve as speakers if no recording names one.
impl<B: FeatureBlock, L: Label> Fit<[Recording], [L]> for SpeechClassifier<B> {
    type Model = SpeechClassifierModel<L, B>;

    fn fit_with(&self, recordings: &[Recording], labels: &[L], context: &Context<'_>) -> Result<Self::Model> {
        Error::check_positive("c", self.c)?;
        if !(0.0..=1.0).contains(&self.balance) {
            return Err(Error::parameter("balance", "from 0 to 1", self.balance));
        }
        Error::check_count("labels", recordings.len(), labels.len())?;
        Error::check_at_most("recordings", MAX_TRAINING_RECORDINGS, recordings.len())?;
        let (classes, class_of) = Classes::encode(labels)?;
        Error::check_at_least("classes", 2, classes.len())?;
        let weights = context.weights(labels.len())?.map_or_else(|| vec![1.0; labels.len()], <[f64]>::to_vec);

        let named = group_speakers(recordings.iter().map(|recording| recording.speaker.as_deref()));
        let groups = context.groups(labels.len())?.unwrap_or(&named);
        let speakers = if recordings.iter().any(|recording| recording.speaker.is_some()) { &named } else { groups };

        let face = recordings.iter().find_map(|recording| recording.face.as_ref());
        let face_names = face.map_or_else(Vec::new, |face| face.names.to_vec());
        self.extractor.validate(&face_names)?;
        let rows = self.extractor.matrix(recordings, &face_names, context)?;

        let examples =
            Examples { class_of, class_count: classes.len(), weights, speakers, groups }.balanced(self.balance);
        let (svm, blocks) = (LinearSvm::new().c(self.c), Blocks::new(self.extractor.widths(&face_names)));
        let scorer = Scorer::fit(rows, blocks, &examples, svm, self.seed, context)?;
        Ok(SpeechClassifierModel::new(classes, self.extractor.clone(), face_names, scorer))
    }
}
